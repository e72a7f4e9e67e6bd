// A hull with every face moved inwards: the intersection of the moved half-spaces. Its corners are found by
// cutting a large square in each moved plane with all the others.
#include "collision/shape/shrink.h"

#include <math.h>

enum { MAX_PLANES = 2 * SN_HULL_MAX_VERTICES, MAX_CORNERS = MAX_PLANES + 4 };

// A triangle that is this close to another's plane belongs to the same face.
#define SAME_FACE_COSINE 0.999999f

typedef struct plane {
    sn_vec3 normal;
    float offset;
} plane;

typedef struct polygon {
    sn_vec3 corners[MAX_CORNERS];
    int count;
} polygon;

// Offsets are from `center`.
static int find_planes(const sn_shape *hull, sn_vec3 center, plane *planes)
{
    sn_triangle triangles[MAX_PLANES];
    sn_vec3 normals[3 * MAX_PLANES];
    sn_shape_get_triangles(hull, triangles, normals);
    int count = 0;
    for (int i = 0; i < sn_shape_triangle_count(hull); i++) {
        sn_vec3 normal = normals[(size_t)3 * i];
        int same = 0;
        while (same < count && sn_vec3_dot(planes[same].normal, normal) < SAME_FACE_COSINE)
            same++;
        if (same == count)
            planes[count++] =
                (plane){normal, sn_vec3_dot(normal, sn_vec3_sub(triangles[i].vertices[0], center))};
    }
    return count;
}

static polygon square_in(plane face, float half_side)
{
    sn_vec3 across = fabsf(face.normal.x) < 0.5f ? SN_VEC3_X : SN_VEC3_Y;
    sn_vec3 u = sn_vec3_scale(sn_vec3_normalize_or(sn_vec3_cross(face.normal, across), SN_VEC3_Z), half_side);
    sn_vec3 v = sn_vec3_cross(face.normal, u), middle = sn_vec3_scale(face.normal, face.offset);
    sn_vec3 low = sn_vec3_sub(middle, v), high = sn_vec3_add(middle, v);
    return (polygon){{sn_vec3_sub(low, u), sn_vec3_add(low, u), sn_vec3_add(high, u), sn_vec3_sub(high, u)},
                     4};
}

static void cut(polygon *outline, plane by)
{
    polygon kept;
    kept.count = 0;
    for (int i = 0; i < outline->count && kept.count + 2 <= MAX_CORNERS; i++) {
        sn_vec3 a = outline->corners[i], b = outline->corners[(i + 1) % outline->count];
        float above_a = sn_vec3_dot(by.normal, a) - by.offset,
              above_b = sn_vec3_dot(by.normal, b) - by.offset;
        if (above_a <= 0)
            kept.corners[kept.count++] = a;
        if ((above_a <= 0) != (above_b <= 0))
            kept.corners[kept.count++] = sn_vec3_lerp(a, b, above_a / (above_a - above_b));
    }
    for (int i = 0; i < kept.count; i++)
        outline->corners[i] = kept.corners[i];
    outline->count = kept.count;
}

sn_shape *sn_shape_create_shrunk(sn_heap *heap, const sn_shape *hull, float margin, sn_error *error)
{
    if (sn_shape_get_type(hull) != SN_SHAPE_HULL || !(margin >= 0)) {
        sn_fail(error, "only a hull can be shrunk, and not by less than 0");
        return NULL;
    }
    sn_vec3 center = sn_shape_mass_properties(hull).center;
    plane planes[MAX_PLANES];
    int plane_count = find_planes(hull, center, planes), point_count = 0;
    for (int i = 0; i < plane_count; i++)
        planes[i].offset -= margin;

    sn_vec3 *points = SN_HEAP_NEW(heap, sn_vec3, (size_t)plane_count * MAX_CORNERS);
    for (int i = 0; i < plane_count; i++) {
        polygon outline = square_in(planes[i], sn_shape_max_extent(hull));
        for (int other = 0; other < plane_count; other++)
            if (other != i)
                cut(&outline, planes[other]);
        for (int corner = 0; corner < outline.count; corner++)
            points[point_count++] = sn_vec3_add(center, outline.corners[corner]);
    }
    sn_shape *shrunk = point_count > 0 ? sn_shape_create_hull(heap, points, point_count, error) : NULL;
    sn_heap_free(heap, points);
    if (point_count == 0)
        sn_fail(error, "a shrink of %g leaves nothing of the hull: it must be under half of its thickness",
                (double)margin);
    return shrunk;
}

// A shape's surface as triangles, for drawing.
#include "collision/shape/shape.h"

enum { SLICES = 24, QUARTER_STEPS = 6, MAX_PROFILE = 2 * QUARTER_STEPS + 2 };

// Counts only, while `triangles` is NULL.
typedef struct writer {
    sn_triangle *triangles;
    sn_vec3 *normals;
    sn_transform place;
    int count;
} writer;

// A point of the outline that is turned about Y, with its normal; x is the distance from the axis.
typedef struct profile_point {
    sn_vec2 at, normal;
} profile_point;

// NULL normals make it flat.
static void write_triangle(writer *out, const sn_vec3 corners[3], const sn_vec3 *normals)
{
    for (int k = 0; k < 3 && out->triangles; k++) {
        out->triangles[out->count].vertices[k] = sn_transform_point(out->place, corners[k]);
        if (out->normals)
            out->normals[3 * out->count + k] =
                sn_quat_rotate(out->place.rotation, normals ? normals[k] : sn_triangle_normal(corners));
    }
    out->count++;
}

static sn_vec3 revolve(sn_vec2 point, int slice)
{
    float angle = 2 * SN_PI * (float)(slice % SLICES) / SLICES;
    return sn_v3(point.x * sn_sinf(angle), point.y, point.x * sn_cosf(angle));
}

static void write_band(writer *out, profile_point low, profile_point high)
{
    for (int slice = 0; slice < SLICES; slice++) {
        sn_vec3 at[5], normals[5];
        for (int k = 0; k < 5; k++) {
            profile_point point = k == 2 || k == 3 ? high : low;
            at[k] = revolve(point.at, slice + (k == 1 || k == 2));
            normals[k] = revolve(point.normal, slice + (k == 1 || k == 2));
        }
        if (low.at.x > 0)
            write_triangle(out, at, normals);
        if (high.at.x > 0)
            write_triangle(out, at + 2, normals + 2);
    }
}

static void write_rounded(writer *out, const sn_convex *convex)
{
    profile_point points[MAX_PROFILE];
    for (int i = 0; i < MAX_PROFILE; i++) {
        bool upper = i > QUARTER_STEPS;
        float angle = SN_PI / 2 * (float)(i - upper) / QUARTER_STEPS;
        sn_vec2 normal = {i == MAX_PROFILE - 1 ? 0 : sn_sinf(angle), -sn_cosf(angle)};
        float center = upper ? convex->half.y : -convex->half.y;
        points[i] = (profile_point){{normal.x * convex->radius, center + normal.y * convex->radius}, normal};
        if (i > 0 && (i != QUARTER_STEPS + 1 || convex->half.y > 0))
            write_band(out, points[i - 1], points[i]);
    }
}

static void write_cylinder(writer *out, float radius, float half)
{
    write_band(out, (profile_point){{0, -half}, {0, -1}}, (profile_point){{radius, -half}, {0, -1}});
    write_band(out, (profile_point){{radius, -half}, {1, 0}}, (profile_point){{radius, half}, {1, 0}});
    write_band(out, (profile_point){{radius, half}, {0, 1}}, (profile_point){{0, half}, {0, 1}});
}

static void write_polytope(writer *out, const sn_polytope *polytope)
{
    for (int face = 0; face < polytope->face_count; face++) {
        const uint8_t *loop = polytope->corners + polytope->face_starts[face];
        const sn_vec3 *at = polytope->vertices, normal = polytope->planes[face].normal;
        for (int i = 2; i < polytope->face_starts[face + 1] - polytope->face_starts[face]; i++)
            write_triangle(out, (sn_vec3[]){at[loop[0]], at[loop[i - 1]], at[loop[i]]},
                           (sn_vec3[]){normal, normal, normal});
    }
}

static void write_shape(writer *out, const sn_shape *shape)
{
    sn_small_polytope storage;
    switch (shape->type) {
    case SN_SHAPE_SPHERE:
    case SN_SHAPE_CAPSULE:
        write_rounded(out, &shape->convex);
        break;
    case SN_SHAPE_CYLINDER:
        write_cylinder(out, shape->convex.half.x, shape->convex.half.y);
        break;
    case SN_SHAPE_BOX:
    case SN_SHAPE_HULL:
        write_polytope(out, sn_convex_polytope(&shape->convex, &storage));
        break;
    case SN_SHAPE_COMPOUND:
        for (int i = 0; i < shape->part_count; i++) {
            out->place = shape->children[i].transform;
            write_shape(out, shape->children[i].shape);
        }
        break;
    default:
        for (int i = 0; i < shape->part_count; i++) {
            sn_vec3 corners[3];
            sn_surface_corners(shape, (uint32_t)i, corners);
            write_triangle(out, corners, NULL);
        }
    }
}

int sn_shape_triangle_count(const sn_shape *shape)
{
    if (!sn_shape_is_solid(shape))
        return shape->part_count;
    writer out = {0};
    write_shape(&out, shape);
    return out.count;
}

void sn_shape_get_triangles(const sn_shape *shape, sn_triangle *triangles, sn_vec3 *normals)
{
    write_shape(&(writer){triangles, normals, SN_TRANSFORM_IDENTITY, 0}, shape);
}

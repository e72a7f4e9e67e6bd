// Turns a hull's triangles into a polytope whose flat sides are single faces, so that they make one manifold.
#include "collision/convex/precise.h"
#include "collision/shape/face_outlines.h"
#include "collision/shape/quickhull.h"
#include "collision/shape/shape.h"
#include "core/hash.h"

#include <string.h>

enum { MAX_VERTICES = SN_HULL_MAX_VERTICES, MAX_TRIANGLES = 2 * SN_HULL_MAX_VERTICES };

typedef struct faces {
    int count;
    uint16_t starts[MAX_TRIANGLES + 1];
    uint8_t corners[3 * MAX_TRIANGLES];
    uint8_t triangle_of_edge[MAX_VERTICES][MAX_VERTICES]; // [from][to]
    int face_of_triangle[MAX_TRIANGLES];                  // -1 until it has one
} faces;

static sn_dvec3 triangle_area(const sn_hull_mesh *mesh, int triangle)
{
    const uint8_t *at = mesh->triangles[triangle];
    return sn_dvec3_area(sn_dvec3_from(mesh->vertices[at[0]]), sn_dvec3_from(mesh->vertices[at[1]]),
                         sn_dvec3_from(mesh->vertices[at[2]]));
}

// Returns the vertex that stands out least from its neighbours, or -1 if all are true corners.
static int find_false_corner(const sn_hull_mesh *mesh)
{
    sn_vec3 outward[MAX_VERTICES] = {0};
    for (int i = 0; i < mesh->triangle_count; i++) {
        sn_vec3 normal = sn_dvec3_round(sn_dvec3_normalize(triangle_area(mesh, i)));
        for (int k = 0; k < 3; k++)
            outward[mesh->triangles[i][k]] = sn_vec3_add(outward[mesh->triangles[i][k]], normal);
    }
    int flattest = -1;
    float least = mesh->tolerance / 2;
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        int vertex = mesh->triangles[i / 3][i % 3], neighbour = mesh->triangles[i / 3][(i + 1) % 3];
        sn_vec3 rise = sn_vec3_sub(mesh->vertices[vertex], mesh->vertices[neighbour]);
        // Between two neighbours on a line, or among them on a plane, it is level with one and no corner.
        float height = sn_vec3_dot(rise, sn_vec3_normalize(outward[vertex]));
        if (height < least) {
            least = height;
            flattest = vertex;
        }
    }
    return flattest;
}

static bool encloses(const sn_hull_mesh *mesh, sn_vec3 point)
{
    for (int i = 0; i < mesh->triangle_count; i++) {
        sn_vec3 normal = sn_dvec3_round(sn_dvec3_normalize(triangle_area(mesh, i)));
        if (sn_vec3_dot(normal, sn_vec3_sub(point, mesh->vertices[mesh->triangles[i][0]])) >
            2 * mesh->tolerance)
            return false;
    }
    return true;
}

// Points in the middle of a face or an edge can get in before the corners around them do.
static void drop_false_corners(sn_hull_mesh *mesh)
{
    for (int vertex; (vertex = find_false_corner(mesh)) >= 0;) {
        sn_vec3 rest[MAX_VERTICES];
        memcpy(rest, mesh->vertices, sizeof rest);
        rest[vertex] = rest[mesh->vertex_count - 1];
        sn_hull_mesh smaller = {0};
        if (!sn_quickhull(rest, mesh->vertex_count - 1, &smaller, NULL) ||
            !encloses(&smaller, mesh->vertices[vertex]))
            return;
        *mesh = smaller;
    }
}

static int far_corner(const sn_hull_mesh *mesh, int triangle, int from, int to)
{
    const uint8_t *at = mesh->triangles[triangle];
    return at[0] + at[1] + at[2] - from - to;
}

// Starts from one triangle, and takes in each neighbour that lies in its plane.
static void grow_face(const sn_hull_mesh *mesh, faces *out, int seed)
{
    uint8_t *loop = out->corners + out->starts[out->count];
    int size = 3;
    memcpy(loop, mesh->triangles[seed], 3);
    out->face_of_triangle[seed] = out->count;
    sn_dvec3 normal = sn_dvec3_normalize(triangle_area(mesh, seed));
    sn_dvec3 origin = sn_dvec3_from(mesh->vertices[loop[0]]);
    for (int i = 0; i < size;) {
        int from = loop[i], to = loop[(i + 1) % size];
        int across = out->triangle_of_edge[to][from], apex = far_corner(mesh, across, from, to);
        double height = sn_dvec3_dot(normal, sn_dvec3_sub(sn_dvec3_from(mesh->vertices[apex]), origin));
        if (out->face_of_triangle[across] >= 0 || fabs(height) > 2 * (double)mesh->tolerance ||
            sn_dvec3_dot(normal, sn_dvec3_normalize(triangle_area(mesh, across))) < 0.999 ||
            memchr(loop, apex, (size_t)size)) {
            i++;
            continue;
        }
        out->face_of_triangle[across] = out->count;
        memmove(loop + i + 2, loop + i + 1, (size_t)(size++ - i - 1));
        loop[i + 1] = (uint8_t)apex;
    }
    out->starts[out->count + 1] = (uint16_t)(out->starts[out->count] + size);
    out->count++;
}

static void merge_triangles(const sn_hull_mesh *mesh, faces *out)
{
    double areas[MAX_TRIANGLES];
    for (int i = 0; i < mesh->triangle_count; i++) {
        areas[i] = sn_dvec3_dot(triangle_area(mesh, i), triangle_area(mesh, i));
        out->face_of_triangle[i] = -1;
        for (int k = 0; k < 3; k++)
            out->triangle_of_edge[mesh->triangles[i][k]][mesh->triangles[i][(k + 1) % 3]] = (uint8_t)i;
    }
    for (;;) {
        int largest = -1;
        for (int i = 0; i < mesh->triangle_count; i++)
            if (out->face_of_triangle[i] < 0 && (largest < 0 || areas[i] > areas[largest]))
                largest = i;
        if (largest < 0)
            return;
        grow_face(mesh, out, largest);
    }
}

// Sums the tetrahedra between each triangle and a point inside.
static sn_mass_properties weigh(const sn_hull_mesh *mesh)
{
    sn_vec3 inside = SN_VEC3_ZERO;
    for (int i = 0; i < mesh->vertex_count; i++)
        inside = sn_vec3_add_scaled(inside, mesh->vertices[i], 1 / (float)mesh->vertex_count);
    sn_mass_properties mass = {0};
    for (int i = 0; i < mesh->triangle_count; i++) {
        sn_vec3 at[4] = {0};
        for (int k = 0; k < 3; k++) {
            at[k] = sn_vec3_sub(mesh->vertices[mesh->triangles[i][k]], inside);
            at[3] = sn_vec3_add(at[3], at[k]);
        }
        float volume = (float)(sn_dvec3_dot(sn_dvec3_from(at[0]), triangle_area(mesh, i)) / 6);
        mass.volume += volume;
        mass.center = sn_vec3_add_scaled(mass.center, at[3], volume / 4);
        for (int k = 0; k < 4; k++)
            mass.inertia = sn_mat3_add(mass.inertia, sn_mat3_scale(sn_offset_inertia(at[k]), volume / 20));
    }
    sn_vec3 offset = sn_vec3_scale(mass.center, 1 / mass.volume);
    mass.inertia = sn_mat3_add(mass.inertia, sn_mat3_scale(sn_offset_inertia(offset), -mass.volume));
    mass.center = sn_vec3_add(inside, offset);
    return mass;
}

static sn_face_plane fit_plane(const sn_hull_mesh *mesh, const faces *merged, int face)
{
    sn_dvec3 area = {0, 0, 0};
    for (int i = 0; i < mesh->triangle_count; i++)
        if (merged->face_of_triangle[i] == face)
            area = sn_dvec3_add(area, triangle_area(mesh, i));
    sn_face_plane plane = {sn_dvec3_round(sn_dvec3_normalize(area)), -SN_FAR};
    for (int i = 0; i < mesh->vertex_count; i++)
        plane.offset = sn_maxf(plane.offset, sn_vec3_dot(plane.normal, mesh->vertices[i]));
    return plane;
}

static int list_edges(const faces *merged, sn_polytope_edge *edges)
{
    int count = 0;
    for (int face = 0; face < merged->count; face++) {
        uint8_t from = merged->corners[merged->starts[face + 1] - 1];
        for (int i = merged->starts[face]; i < merged->starts[face + 1]; from = merged->corners[i++]) {
            uint8_t to = merged->corners[i];
            int other = merged->face_of_triangle[merged->triangle_of_edge[to][from]];
            if (from < to)
                edges[count++] = (sn_polytope_edge){{from, to}, {(uint8_t)face, (uint8_t)other}};
        }
    }
    return count;
}

static void list_spokes(const sn_polytope *hull, uint16_t *starts, uint16_t *spokes)
{
    uint16_t count = 0;
    for (int vertex = 0; vertex < hull->vertex_count; vertex++) {
        starts[vertex] = count;
        for (int end = 0; end < 2 * hull->edge_count; end++)
            if (hull->edges[end / 2].vertices[end % 2] == vertex)
                spokes[count++] = (uint16_t)end;
    }
    starts[hull->vertex_count] = count;
}

// How long they are is known only now, so they have a block of their own.
static void add_outlines(sn_heap *heap, sn_polytope *hull)
{
    uint8_t corners[MAX_TRIANGLES * MAX_VERTICES];
    uint16_t starts[MAX_TRIANGLES + 1] = {0};
    for (int face = 0; face < hull->face_count; face++)
        starts[face + 1] =
            (uint16_t)(starts[face] + sn_trace_face_outline(hull, face, corners + starts[face]));
    size_t head = (size_t)(hull->face_count + 1) * sizeof *starts, tail = starts[hull->face_count];
    char *block = sn_heap_alloc(heap, head + tail);
    hull->outline_starts = memcpy(block, starts, head);
    hull->outline_corners = memcpy(block + head, corners, tail);
}

static void *carve(char **cursor, const void *content, size_t size)
{
    void *start = *cursor;
    *cursor += size;
    return content ? memcpy(start, content, size) : start;
}

// One block, so that a pair's data is close together.
static const sn_polytope *pack(sn_heap *heap, const sn_hull_mesh *mesh, const faces *merged, sn_vec3 center)
{
    size_t vertices = (size_t)mesh->vertex_count, count = (size_t)merged->count,
           corners = merged->starts[count];
    size_t sizes[] = {(count + 3) / 4 * sizeof(sn_plane_lanes),
                      (vertices + 3) / 4 * sizeof(sn_point_lanes),
                      vertices * sizeof(sn_vec3),
                      count * sizeof(sn_face_plane),
                      corners / 2 * sizeof(sn_polytope_edge),
                      (count + 1) * sizeof(uint16_t),
                      (vertices + 1 + corners) * sizeof(uint16_t)};
    char *cursor = sn_heap_alloc(heap, sizeof(sn_polytope) + sizes[0] + sizes[1] + sizes[2] + sizes[3] +
                                           sizes[4] + sizes[5] + sizes[6] + corners);
    sn_polytope *hull = carve(&cursor, NULL, sizeof *hull);
    sn_plane_lanes *plane_lanes = carve(&cursor, NULL, sizes[0]);
    sn_point_lanes *vertex_lanes = carve(&cursor, NULL, sizes[1]);
    hull->vertices = carve(&cursor, mesh->vertices, sizes[2]);
    sn_face_plane *planes = carve(&cursor, NULL, sizes[3]);
    sn_polytope_edge *edges = carve(&cursor, NULL, sizes[4]);
    hull->face_starts = carve(&cursor, merged->starts, sizes[5]);
    uint16_t *spoke_starts = carve(&cursor, NULL, sizes[6]), *spokes = spoke_starts + vertices + 1;
    hull->corners = carve(&cursor, merged->corners, corners);

    for (int face = 0; face < merged->count; face++)
        planes[face] = fit_plane(mesh, merged, face);
    sn_pack_planes(planes, merged->count, plane_lanes);
    sn_pack_points(mesh->vertices, mesh->vertex_count, vertex_lanes);
    hull->vertex_count = mesh->vertex_count;
    hull->face_count = merged->count;
    hull->edge_count = list_edges(merged, edges);
    hull->center = center;
    hull->planes = planes;
    hull->plane_lanes = plane_lanes;
    hull->vertex_lanes = vertex_lanes;
    hull->edges = edges;
    hull->spoke_starts = spoke_starts;
    hull->spokes = spokes;
    hull->is_box = false;
    list_spokes(hull, spoke_starts, spokes);
    add_outlines(heap, hull);
    return hull;
}

sn_shape *sn_shape_create_hull(sn_heap *heap, const sn_vec3 *points, int count, sn_error *error)
{
    if (count < 4 || count > SN_HULL_MAX_POINTS) {
        sn_fail(error, "a hull needs from 4 to %d points to have a volume, not %d", SN_HULL_MAX_POINTS,
                count);
        return NULL;
    }
    sn_hull_mesh mesh = {0};
    if (!sn_shape_check_points(points, count, "hull", error) || !sn_quickhull(points, count, &mesh, error))
        return NULL;
    sn_shape *shape = sn_shape_allocate(heap, SN_SHAPE_HULL, (size_t)mesh.vertex_count * 160, error);
    if (!shape)
        return NULL;
    drop_false_corners(&mesh);
    faces merged = {0};
    merge_triangles(&mesh, &merged);
    shape->mass = weigh(&mesh);
    const sn_polytope *hull = shape->convex.hull = pack(heap, &mesh, &merged, shape->mass.center);

    shape->bounds = SN_AABB_EMPTY;
    for (int i = 0; i < hull->vertex_count; i++) {
        shape->bounds = sn_aabb_include(shape->bounds, hull->vertices[i]);
        shape->max_extent = sn_maxf(shape->max_extent, sn_vec3_distance(hull->vertices[i], hull->center));
        shape->radius = sn_maxf(shape->radius, sn_vec3_length(hull->vertices[i]));
    }
    float height;
    sn_polytope_separating_face(hull, &hull->center, 1, &height);
    shape->min_extent = sn_maxf(-height, SN_SHAPE_MIN_SIZE / 8);
    shape->hash = sn_hash_bytes(shape->hash, hull->vertices, (size_t)hull->vertex_count * sizeof(sn_vec3));
    return shape;
}

#include "collision/convex/polytope.h"

// Bits 0, 1 and 2 of a box vertex's index are set on the positive side of X, Y and Z. The faces are in the
// order -X, +X, -Y, +Y, -Z, +Z.
static const uint16_t box_face_starts[] = {0, 4, 8, 12, 16, 20, 24};
static const uint8_t box_corners[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
static const sn_polytope_edge box_edges[] = {
    {{0, 1}, {2, 4}}, {{2, 3}, {3, 4}}, {{4, 5}, {2, 5}}, {{6, 7}, {3, 5}},
    {{0, 2}, {0, 4}}, {{1, 3}, {1, 4}}, {{4, 6}, {0, 5}}, {{5, 7}, {1, 5}},
    {{0, 4}, {0, 2}}, {{1, 5}, {1, 2}}, {{2, 6}, {0, 3}}, {{3, 7}, {1, 3}},
};

static const uint16_t triangle_face_starts[] = {0, 3, 6};
static const uint8_t triangle_corners[] = {0, 1, 2, 2, 1, 0};
static const sn_polytope_edge triangle_edges[] = {{{0, 1}, {0, 1}}, {{1, 2}, {0, 1}}, {{2, 0}, {0, 1}}};

static void set_lane(sn_point_lanes *lanes, int lane, sn_vec3 point)
{
    lanes->x[lane] = point.x;
    lanes->y[lane] = point.y;
    lanes->z[lane] = point.z;
}

void sn_pack_planes(const sn_face_plane *planes, int count, sn_plane_lanes *lanes)
{
    for (int i = 0; i < ((count + 3) & ~3); i++) {
        sn_face_plane plane = planes[i < count ? i : count - 1];
        set_lane(&lanes[i / 4].normal, i % 4, plane.normal);
        lanes[i / 4].offset[i % 4] = plane.offset;
    }
}

void sn_pack_points(const sn_vec3 *points, int count, sn_point_lanes *lanes)
{
    for (int i = 0; i < ((count + 3) & ~3); i++)
        set_lane(&lanes[i / 4], i % 4, points[i < count ? i : count - 1]);
}

const sn_polytope *sn_box_polytope(sn_small_polytope *storage, sn_vec3 half_extents)
{
    float x = half_extents.x, y = half_extents.y, z = half_extents.z;
    *storage = (sn_small_polytope){
        .polytope = {8,
                     6,
                     12,
                     {0, 0, 0},
                     storage->vertices,
                     storage->planes,
                     storage->plane_lanes,
                     NULL,
                     box_face_starts,
                     box_corners,
                     box_edges},
        .vertices = {{-x, -y, -z},
                     {x, -y, -z},
                     {-x, y, -z},
                     {x, y, -z},
                     {-x, -y, z},
                     {x, -y, z},
                     {-x, y, z},
                     {x, y, z}},
        .planes = {{{-1, 0, 0}, x},
                   {{1, 0, 0}, x},
                   {{0, -1, 0}, y},
                   {{0, 1, 0}, y},
                   {{0, 0, -1}, z},
                   {{0, 0, 1}, z}},
        .plane_lanes = {{{{-1, 1, 0, 0}, {0, 0, -1, 1}, {0, 0, 0, 0}}, {x, x, y, y}},
                        {{{0, 0, 0, 0}, {0, 0, 0, 0}, {-1, 1, 1, 1}}, {z, z, z, z}}},
    };
    return &storage->polytope;
}

const sn_polytope *sn_triangle_polytope(sn_small_polytope *storage, const sn_vec3 corners[3], sn_vec3 normal)
{
    float offset = sn_vec3_dot(normal, corners[0]);
    storage->planes[0] = (sn_face_plane){normal, offset};
    storage->planes[1] = (sn_face_plane){sn_vec3_negate(normal), -offset};
    sn_pack_planes(storage->planes, 2, storage->plane_lanes);
    storage->polytope = (sn_polytope){
        .vertex_count = 3,
        .face_count = 2,
        .edge_count = 3,
        .center = sn_vec3_scale(sn_vec3_add(sn_vec3_add(corners[0], corners[1]), corners[2]), 1.0f / 3),
        .vertices = corners,
        .planes = storage->planes,
        .plane_lanes = storage->plane_lanes,
        .face_starts = triangle_face_starts,
        .corners = triangle_corners,
        .edges = triangle_edges,
    };
    return &storage->polytope;
}

int sn_polytope_support(const sn_polytope *polytope, sn_vec3 direction)
{
    float farthest = -SN_FAR;
    int best = 0;
    if (polytope->vertex_lanes) {
        sn_lane_search search = sn_lane_search_begin();
        for (int block = 0; block * 4 < polytope->vertex_count; block++)
            sn_lane_search_add(&search, sn_lanes_dot(&polytope->vertex_lanes[block], direction));
        best = sn_lane_search_end(&search, &farthest);
        return best < polytope->vertex_count ? best : polytope->vertex_count - 1;
    }
    for (int i = 0; i < polytope->vertex_count; i++) {
        float reach = sn_vec3_dot(polytope->vertices[i], direction);
        best = reach > farthest ? i : best;
        farthest = sn_maxf(reach, farthest);
    }
    return best;
}

int sn_polytope_facing(const sn_polytope *polytope, sn_vec3 direction)
{
    int vertex = sn_polytope_support(polytope, direction);
    int best = 0;
    float best_alignment = -SN_FAR;
    for (int i = 0; i < polytope->edge_count; i++) {
        sn_polytope_edge edge = polytope->edges[i];
        if (edge.vertices[0] != vertex && edge.vertices[1] != vertex)
            continue;
        for (int side = 0; side < 2; side++) {
            float alignment = sn_vec3_dot(polytope->planes[edge.faces[side]].normal, direction);
            best = alignment > best_alignment ? edge.faces[side] : best;
            best_alignment = sn_maxf(alignment, best_alignment);
        }
    }
    return best;
}

int sn_polytope_separating_face(const sn_polytope *polytope, const sn_vec3 *points, int count, float *height)
{
    sn_lane_search search = sn_lane_search_begin();
    for (int block = 0; block * 4 < polytope->face_count; block++) {
        const sn_plane_lanes *planes = &polytope->plane_lanes[block];
        sn_lanes lowest = sn_lanes_dot(&planes->normal, points[0]);
        for (int i = 1; i < count; i++)
            lowest = sn_lanes_min(lowest, sn_lanes_dot(&planes->normal, points[i]));
        sn_lane_search_add(&search, lowest - planes->offset);
    }
    int best = sn_lane_search_end(&search, height);
    return best < polytope->face_count ? best : polytope->face_count - 1;
}

bool sn_polytope_face_covers(const sn_polytope *polytope, int face, sn_vec3 point)
{
    int end = polytope->face_starts[face + 1];
    sn_vec3 normal = polytope->planes[face].normal;
    sn_vec3 from = polytope->vertices[polytope->corners[end - 1]];
    for (int i = polytope->face_starts[face]; i < end; i++) {
        sn_vec3 to = polytope->vertices[polytope->corners[i]];
        if (sn_vec3_dot(sn_vec3_cross(sn_vec3_sub(to, from), normal), sn_vec3_sub(point, from)) > 0)
            return false;
        from = to;
    }
    return true;
}

#include "collision/convex/polytope.h"

enum { MAX_FACE_BLOCKS = SN_HULL_MAX_VERTICES / 2 };
enum { FEW = 16 }; // faces or vertices, for which trying them all is quickest

// Bits 0, 1 and 2 of a box vertex's index are set on the positive side of X, Y and Z. The faces are in the
// order -X, +X, -Y, +Y, -Z, +Z.
static const uint16_t box_face_starts[] = {0, 4, 8, 12, 16, 20, 24};
static const uint8_t box_corners[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
static const sn_polytope_edge box_edges[] = {
    {{0, 1}, {2, 4}}, {{2, 3}, {4, 3}}, {{4, 5}, {5, 2}}, {{6, 7}, {3, 5}},
    {{0, 2}, {4, 0}}, {{1, 3}, {1, 4}}, {{4, 6}, {0, 5}}, {{5, 7}, {5, 1}},
    {{0, 4}, {0, 2}}, {{1, 5}, {2, 1}}, {{2, 6}, {3, 0}}, {{3, 7}, {1, 3}},
};
static const uint16_t box_spoke_starts[] = {0, 3, 6, 9, 12, 15, 18, 21, 24};
static const uint16_t box_spokes[] = {0, 8,  16, 1, 10, 18, 2, 9,  20, 3, 11, 22,
                                      4, 12, 17, 5, 14, 19, 6, 13, 21, 7, 15, 23};

static const uint16_t triangle_face_starts[] = {0, 3, 6};
static const uint8_t triangle_corners[] = {0, 1, 2, 2, 1, 0};
static const sn_polytope_edge triangle_edges[] = {{{0, 1}, {0, 1}}, {{1, 2}, {0, 1}}, {{2, 0}, {0, 1}}};
static const uint16_t triangle_spoke_starts[] = {0, 2, 4, 6};
static const uint16_t triangle_spokes[] = {0, 5, 2, 1, 4, 3};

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
    storage->polytope = (sn_polytope){8,
                                      6,
                                      12,
                                      {0, 0, 0},
                                      storage->vertices,
                                      storage->planes,
                                      storage->plane_lanes,
                                      storage->vertex_lanes,
                                      box_face_starts,
                                      box_corners,
                                      box_face_starts,
                                      box_corners,
                                      box_edges,
                                      box_spoke_starts,
                                      box_spokes,
                                      true};
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        storage->vertices[i] = sn_v3(i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z);
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++)
        storage->planes[i] =
            (sn_face_plane){sn_axis_vector(i / 2, i & 1 ? 1 : -1), sn_vec3_at(half_extents, i / 2)};
    storage->plane_lanes[0] = (sn_plane_lanes){{{-1, 1, 0, 0}, {0, 0, -1, 1}, {0, 0, 0, 0}}, {x, x, y, y}};
    storage->plane_lanes[1] = (sn_plane_lanes){{{0, 0, 0, 0}, {0, 0, 0, 0}, {-1, 1, 1, 1}}, {z, z, z, z}};
    storage->vertex_lanes[0] = (sn_point_lanes){{-x, x, -x, x}, {-y, -y, y, y}, {-z, -z, -z, -z}};
    storage->vertex_lanes[1] = (sn_point_lanes){{-x, x, -x, x}, {-y, -y, y, y}, {z, z, z, z}};
    return &storage->polytope;
}

const sn_polytope *sn_triangle_polytope(sn_small_polytope *storage, const sn_vec3 corners[3], sn_vec3 normal)
{
    float offset = sn_vec3_dot(normal, corners[0]);
    storage->planes[0] = (sn_face_plane){normal, offset};
    storage->planes[1] = (sn_face_plane){sn_vec3_negate(normal), -offset};
    sn_pack_planes(storage->planes, 2, storage->plane_lanes);
    storage->vertex_lanes[0] = sn_points_of(&corners[0], &corners[1], &corners[2], &corners[2]);
    storage->polytope = (sn_polytope){
        .vertex_count = 3,
        .face_count = 2,
        .edge_count = 3,
        .center = sn_vec3_scale(sn_vec3_add(sn_vec3_add(corners[0], corners[1]), corners[2]), 1.0f / 3),
        .vertices = corners,
        .planes = storage->planes,
        .plane_lanes = storage->plane_lanes,
        .vertex_lanes = storage->vertex_lanes,
        .face_starts = triangle_face_starts,
        .corners = triangle_corners,
        .outline_starts = triangle_face_starts,
        .outline_corners = triangle_corners,
        .edges = triangle_edges,
        .spoke_starts = triangle_spoke_starts,
        .spokes = triangle_spokes,
    };
    return &storage->polytope;
}

int sn_polytope_support(const sn_polytope *polytope, sn_vec3 direction)
{
    if (polytope->is_box)
        return (direction.x > 0) | (direction.y > 0) << 1 | (direction.z > 0) << 2;
    sn_lane_search search = sn_lane_search_begin();
    for (int block = 0; block * 4 < polytope->vertex_count; block++)
        sn_lane_search_add(&search, sn_points_along(polytope->vertex_lanes[block], direction));
    float farthest;
    return sn_mini(sn_lane_search_end(&search, &farthest), polytope->vertex_count - 1);
}

int sn_polytope_facing_at(const sn_polytope *polytope, int vertex, sn_vec3 direction)
{
    int best = 0;
    float best_alignment = -SN_FAR;
    for (int i = polytope->spoke_starts[vertex]; i < polytope->spoke_starts[vertex + 1]; i++) {
        int face = polytope->edges[polytope->spokes[i] / 2].faces[polytope->spokes[i] % 2];
        float alignment = sn_vec3_dot(polytope->planes[face].normal, direction);
        best += (face - best) & -(alignment > best_alignment); // a branch here could not be predicted
        best_alignment = sn_maxf(alignment, best_alignment);
    }
    return best;
}

int sn_polytope_facing(const sn_polytope *polytope, sn_vec3 direction)
{
    if (!polytope->is_box)
        return sn_polytope_facing_at(polytope, sn_polytope_support(polytope, direction), direction);
    int axis = sn_largest_axis(sn_vec3_abs(direction));
    return 2 * axis + (sn_vec3_at(direction, axis) > 0);
}

int sn_polytope_separating_face(const sn_polytope *polytope, const sn_vec3 *points, int count, float *height)
{
    sn_lane_search search = sn_lane_search_begin();
    for (int block = 0; block * 4 < polytope->face_count; block++) {
        const sn_plane_lanes *planes = &polytope->plane_lanes[block];
        sn_lanes lowest = sn_points_along(planes->normal, points[0]);
        for (int i = 1; i < count; i++)
            lowest = sn_lanes_min(lowest, sn_points_along(planes->normal, points[i]));
        sn_lane_search_add(&search, lowest - planes->offset);
    }
    return sn_mini(sn_lane_search_end(&search, height), polytope->face_count - 1);
}

// A face's height can be no more than that of any one vertex over it. So the face that is highest by the
// vertices so far gives the next vertex, until its own lowest is among them.
static int find_face_by_bounds(const sn_polytope *polytope, const sn_polytope *other,
                               const sn_placement *placement, float *height)
{
    sn_lanes bounds[MAX_FACE_BLOCKS];
    uint64_t is_tried[SN_HULL_MAX_VERTICES / 64] = {0};
    sn_vec3 point = sn_place_point(placement, other->center);
    for (bool is_first = true;; is_first = false) {
        sn_lane_search search = sn_lane_search_begin();
        for (int block = 0; block * 4 < polytope->face_count; block++) {
            const sn_plane_lanes *planes = &polytope->plane_lanes[block];
            sn_lanes heights = sn_points_along(planes->normal, point) - planes->offset;
            bounds[block] = is_first ? heights : sn_lanes_min(heights, bounds[block]);
            sn_lane_search_add(&search, bounds[block]);
        }
        int face = sn_mini(sn_lane_search_end(&search, height), polytope->face_count - 1);
        int vertex = sn_polytope_support(
            other, sn_unplace_vector(placement, sn_vec3_negate(polytope->planes[face].normal)));
        if (is_tried[vertex / 64] >> (vertex % 64) & 1)
            return face;
        is_tried[vertex / 64] |= (uint64_t)1 << (vertex % 64);
        point = sn_place_point(placement, other->vertices[vertex]);
    }
}

int sn_polytope_face_against(const sn_polytope *polytope, const sn_polytope *other,
                             const sn_placement *placement, float *height)
{
    if (!other->is_box && other->vertex_count > FEW && polytope->face_count > FEW)
        return find_face_by_bounds(polytope, other, placement, height);
    sn_lane_search search = sn_lane_search_begin();
    for (int block = 0; block * 4 < polytope->face_count; block++) {
        const sn_plane_lanes *planes = &polytope->plane_lanes[block];
        sn_lanes origin = sn_points_along(planes->normal, placement->origin) - planes->offset;
        sn_lane_search_add(
            &search, origin + sn_polytope_lowest_along(other, sn_unplace_vectors(placement, planes->normal)));
    }
    return sn_mini(sn_lane_search_end(&search, height), polytope->face_count - 1);
}

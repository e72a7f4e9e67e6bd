#include "collision/contact/nearby.h"

static sn_point_lanes mesh_corners(const sn_mesh_data *mesh, const uint32_t four[4], int corner)
{
    const sn_vec3 *at = mesh->vertices;
    const sn_mesh_triangle *of = mesh->triangles;
    return sn_points_of(&at[of[four[0]].corners[corner]], &at[of[four[1]].corners[corner]],
                        &at[of[four[2]].corners[corner]], &at[of[four[3]].corners[corner]]);
}

void sn_place_nearby(const sn_part_pair *pair, const uint32_t *triangles, int count, sn_nearby *nearby)
{
    const sn_shape *surface = pair->surface;
    bool is_mesh = surface->type == SN_SHAPE_MESH;
    nearby->pair = pair;
    nearby->triangles = triangles;
    nearby->count = count;
    for (int first = 0; first < count; first += 4) {
        sn_triangle_lanes *block = &nearby->blocks[first / 4];
        uint32_t four[4];
        sn_vec3 cells[4][3];
        for (int lane = 0; lane < 4; lane++)
            four[lane] = triangles[sn_mini(first + lane, count - 1)];
        for (int lane = 0; lane < 4 && !is_mesh; lane++)
            sn_surface_corners(surface, four[lane], cells[lane]);
        for (int k = 0; k < 3; k++)
            block->corners[k] =
                sn_place_points(&pair->surface_place, is_mesh ? mesh_corners(&surface->mesh, four, k)
                                                              : sn_points_of(&cells[0][k], &cells[1][k],
                                                                             &cells[2][k], &cells[3][k]));
        block->normal =
            sn_points_normalize(sn_points_cross(sn_points_sub(block->corners[1], block->corners[0]),
                                                sn_points_sub(block->corners[2], block->corners[0])));
    }
}

// Along one axis, whether each triangle lies wholly beyond the stretch that a core of this half extent
// sweeps.
static inline sn_lane_mask is_beyond(sn_lanes a, sn_lanes b, sn_lanes c, float half, float motion)
{
    return (sn_lanes_min(sn_lanes_min(a, b), c) > half + sn_maxf(motion, 0)) |
           (sn_lanes_max(sn_lanes_max(a, b), c) < sn_minf(motion, 0) - half);
}

// Whether a sphere or capsule, whose core stays at least `height` over each plane, passes outside a side.
static sn_lane_mask passes_beside(const sn_triangle_lanes *block, const sn_part_pair *pair, sn_lanes height,
                                  float reach)
{
    sn_lane_mask passes = {0};
    sn_lanes room = reach * reach - height * height;
    for (int k = 0; k < 3; k++) {
        sn_point_lanes corner = block->corners[k];
        sn_point_lanes outward =
            sn_points_cross(sn_points_sub(block->corners[(k + 1) % 3], corner), block->normal);
        // In units of the side's length.
        sn_lanes aside = sn_lanes_min(sn_points_along(outward, pair->motion), sn_lanes_splat(0)) -
                         sn_points_dot(outward, corner) - pair->convex.a->half.y * sn_lanes_abs(outward.y);
        passes |= (aside > 0) & (aside * aside > room * sn_points_dot(outward, outward));
    }
    return passes;
}

unsigned sn_lanes_in_reach(const sn_nearby *nearby, int block, float margin)
{
    const sn_convex *convex = nearby->pair->convex.a;
    if (convex->type == SN_CONVEX_HULL)
        return sn_used_lanes(nearby, block);
    const sn_triangle_lanes *four = &nearby->blocks[block];
    const sn_point_lanes *at = four->corners;
    sn_vec3 motion = nearby->pair->motion;
    float reach = convex->radius + margin;
    // A cylinder is taken for its box.
    sn_lanes height = sn_lanes_min(sn_points_along(four->normal, motion), sn_lanes_splat(0)) -
                      sn_points_dot(four->normal, at[0]) -
                      sn_points_along(sn_points_abs(four->normal), convex->half);
    sn_lane_mask is_out = height > reach;
    if (convex->type <= SN_CONVEX_CAPSULE)
        is_out |= passes_beside(four, nearby->pair, sn_lanes_max(height, sn_lanes_splat(0)), reach);
    is_out |= is_beyond(at[0].x, at[1].x, at[2].x, convex->half.x + reach, motion.x) |
              is_beyond(at[0].y, at[1].y, at[2].y, convex->half.y + reach, motion.y) |
              is_beyond(at[0].z, at[1].z, at[2].z, convex->half.z + reach, motion.z);
    return sn_used_lanes(nearby, block) & ~sn_lane_bits(is_out);
}

// From a point to each triangle's border, at its nearest.
static sn_point_lanes way_to_border(const sn_triangle_lanes *block, sn_vec3 from)
{
    sn_point_lanes point = sn_points_splat(from), best = block->normal;
    sn_lanes least = sn_lanes_splat(SN_FAR);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        sn_point_lanes corner = block->corners[k], side = sn_points_sub(block->corners[(k + 1) % 3], corner);
        sn_point_lanes way = sn_points_add_scaled(sn_points_sub(corner, point), side,
                                                  sn_segments_nearest_to(corner, side, point));
        sn_lanes squared = sn_points_dot(way, way);
        best = sn_points_select(squared < least, way, best);
        least = sn_lanes_min(squared, least);
    }
    return best;
}

// Looks along the way from the part's centre to each triangle's border.
static unsigned lanes_not_passed(const sn_nearby *nearby, int block, float margin)
{
    const sn_part_pair *pair = nearby->pair;
    const sn_triangle_lanes *four = &nearby->blocks[block];
    sn_point_lanes axis = sn_points_normalize(way_to_border(four, sn_convex_center(pair->convex.a)));
    sn_lanes nearest = sn_lanes_min(
        sn_lanes_min(sn_points_dot(axis, four->corners[0]), sn_points_dot(axis, four->corners[1])),
        sn_points_dot(axis, four->corners[2]));
    sn_lanes approach = sn_lanes_max(sn_points_along(axis, pair->motion), sn_lanes_splat(0));
    return ~sn_lane_bits(nearest - sn_convex_reaches(pair->convex.a, axis) - approach > margin);
}

uint64_t sn_lanes_to_collide(const sn_nearby *nearby, int first, float margin)
{
    uint64_t all = 0;
    for (int at = first; at < sn_mini(nearby->count, first + SN_TRIANGLE_RUN); at += 4) {
        uint64_t lanes = sn_lanes_in_reach(nearby, at / 4, margin);
        if (lanes && nearby->pair->convex.a->type > SN_CONVEX_CAPSULE)
            lanes &= lanes_not_passed(nearby, at / 4, margin);
        all |= lanes << (at - first);
    }
    return all;
}

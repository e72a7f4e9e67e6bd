#include "collision/contact/outline.h"

// The polygon that stands for a cylinder's cap, and the angle between its corners.
enum { CAP_CORNERS = 16 };
#define CAP_COSINE 0.92387953f
#define CAP_SINE 0.38268343f
#define CAP_SAGITTA 0.0192f // of the radius: how far the rim bulges beyond a side
#define MOST_MISS 0.0015f   // metres

static inline sn_lanes next_of(sn_lanes four, sn_lanes following)
{
    return (sn_lanes){four[1], four[2], four[3], following[0]};
}

static inline void join_corners(sn_outline *outline)
{
    for (int block = 0; block * 4 < outline->count; block++) {
        sn_point_lanes from = outline->corners[block];
        sn_point_lanes following = outline->corners[(block + 1) * 4 < outline->count ? block + 1 : 0];
        sn_point_lanes to = {next_of(from.x, following.x), next_of(from.y, following.y),
                             next_of(from.z, following.z)};
        outline->sides[block] = sn_points_sub(to, from);
    }
}

static inline void trace(const sn_vec3 *points, const uint8_t *order, int count, sn_vec3 normal,
                         const sn_placement *placement, sn_outline *outline)
{
    outline->count = count;
    outline->normal = placement ? sn_place_vector(placement, normal) : normal;
    for (int i = 0; i < count; i += 4) {
        const sn_vec3 *at[4];
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            at[k] = &points[order[(i + k) & -(i + k < count)]];
        sn_point_lanes four = sn_points_of(at[0], at[1], at[2], at[3]);
        outline->corners[i / 4] = placement ? sn_place_points(placement, four) : four;
    }
    join_corners(outline);
}

void sn_face_outline(const sn_polytope *polytope, int face, const sn_placement *placement,
                     sn_outline *outline)
{
    int first = polytope->outline_starts[face];
    trace(polytope->vertices, polytope->outline_corners + first, polytope->outline_starts[face + 1] - first,
          polytope->planes[face].normal, placement, outline);
}

void sn_segment_outline(sn_segment segment, sn_outline *outline)
{
    sn_vec3 end = sn_segment_point(segment, 1);
    outline->count = 2;
    outline->normal = SN_VEC3_ZERO;
    outline->corners[0] = sn_points_of(&segment.start, &end, &segment.start, &segment.start);
    join_corners(outline);
}

void sn_triangle_outline(const sn_vec3 corners[3], sn_vec3 normal, sn_outline *outline)
{
    outline->count = 3;
    outline->normal = normal;
    outline->corners[0] = sn_points_of(&corners[0], &corners[1], &corners[2], &corners[0]);
    join_corners(outline);
}

static void cylinder_outline(sn_vec3 half, const sn_placement *placement, sn_vec3 direction,
                             sn_outline *outline)
{
    static const uint8_t in_order[CAP_CORNERS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    float lean = sqrtf(direction.x * direction.x + direction.z * direction.z);
    // A cap's corners keep their places unless that would miss its lowest point by too much. That point races
    // round the rim of a leaning cap, and a contact that follows it a step late rocks the cap ever harder.
    bool is_side = lean > fabsf(direction.y);
    sn_vec3 rim = is_side || CAP_SAGITTA * half.x * lean > MOST_MISS
                      ? sn_v3(direction.x * half.x / lean, 0, direction.z * half.x / lean)
                      : sn_v3(half.x, 0, 0);
    if (is_side) {
        sn_vec3 ends[] = {{rim.x, -half.y, rim.z}, {rim.x, half.y, rim.z}};
        trace(ends, in_order, 2, SN_VEC3_ZERO, placement, outline);
        return;
    }
    sn_vec3 normal = sn_v3(0, copysignf(1, direction.y), 0), cap[CAP_CORNERS];
    for (int i = 0; i < CAP_CORNERS; i++) {
        cap[i] = sn_vec3_add_scaled(rim, normal, half.y);
        rim = sn_vec3_add_scaled(sn_vec3_scale(rim, CAP_COSINE), sn_vec3_cross(normal, rim), CAP_SINE);
    }
    trace(cap, in_order, CAP_CORNERS, normal, placement, outline);
}

void sn_support_outline(const sn_convex *convex, const sn_placement *placement, sn_vec3 direction,
                        sn_outline *outline)
{
    sn_vec3 local = sn_unplace_vector(placement, direction);
    sn_small_polytope storage;
    if (convex->type <= SN_CONVEX_CAPSULE) {
        sn_segment_outline(sn_convex_axis(convex, placement), outline);
    } else if (convex->type == SN_CONVEX_CYLINDER) {
        cylinder_outline(convex->half, placement, local, outline);
    } else {
        const sn_polytope *polytope =
            convex->type == SN_CONVEX_TRIANGLE
                ? sn_triangle_polytope(&storage, convex->corners, sn_triangle_normal(convex->corners))
                : sn_convex_polytope(convex, &storage);
        sn_face_outline(polytope, sn_polytope_facing(polytope, local), placement, outline);
    }
}

bool sn_outline_covers(const sn_outline *polygon, sn_vec3 point)
{
    unsigned outside = 0;
    for (int block = 0; block * 4 < polygon->count; block++) {
        sn_point_lanes outward = sn_points_cross(polygon->sides[block], sn_points_splat(polygon->normal));
        outside |= sn_lane_bits(
            sn_points_dot(outward, sn_points_sub(sn_points_splat(point), polygon->corners[block])) > 0);
    }
    return !outside;
}

// As sn_segments_nearest, for four sides at once.
sn_nearest_side sn_outline_nearest_side(const sn_outline *outline, sn_segment segment)
{
    sn_point_lanes start = sn_points_splat(segment.start), span = sn_points_splat(segment.span);
    sn_point_lanes points[SN_OUTLINE_BLOCKS], aways[SN_OUTLINE_BLOCKS];
    sn_lane_search search = sn_lane_search_begin();
    for (int block = 0; block * 4 < outline->count; block++) {
        sn_point_lanes corner = outline->corners[block], side = outline->sides[block];
        sn_point_lanes across = sn_points_cross(span, side);
        sn_lanes t =
            sn_lanes_saturate(sn_points_dot(sn_points_cross(sn_points_sub(corner, start), side), across) /
                              sn_lanes_max(sn_points_dot(across, across), sn_lanes_splat(1e-30f)));
        points[block] = sn_points_add_scaled(
            corner, side, sn_segments_nearest_to(corner, side, sn_points_add_scaled(start, span, t)));
        t = sn_segments_nearest_to(start, span, points[block]);
        aways[block] = sn_points_sub(sn_points_add_scaled(start, span, t), points[block]);
        sn_lane_search_add(&search, sn_lanes_select(search.index < outline->count,
                                                    -sn_points_dot(aways[block], aways[block]),
                                                    sn_lanes_splat(-SN_FAR)));
    }
    float nearness;
    int side = sn_lane_search_end(&search, &nearness);
    return (sn_nearest_side){side, sn_points_at(points, side), sn_points_at(aways, side)};
}

// The nearest points of a cylinder and another shape. GJK needs a dozen steps on a rim, so the other's facing
// side and its edges are tried first, in closed form. A guess counts only if the two shapes prove to end at
// its points along its normal.
#include "collision/contact/contact.h"

#define OUTERMOST 1e-5f // metres by which a shape may reach past a nearest point
#define SHALLOW 0.2f    // of the cylinder's least half extent: from deeper, another way out may be shorter
#define CROWDED 4.0f    // depths: an overlap this near both a rim and a corner has several ways out
#define UPRIGHT 1e-4f   // the sine below which an edge runs along the axis

enum { NEWTON_STEPS = 4 };

static inline sn_lanes with_sign(sn_lanes size, sn_lanes sign)
{
    return (sn_lanes)((sn_lane_mask)size ^ ((sn_lane_mask)sign & INT32_MIN));
}

static inline sn_lanes length_2d(sn_lanes x, sn_lanes y)
{
    return sn_lanes_sqrt(sn_lanes_max(x * x + y * y, sn_lanes_splat(1e-36f)));
}

// The normal of an ellipse's upper half where it is nearest to (x, y), for x >= 0. The half axes are `major`
// along x, and `minor`. Newton's method on the reciprocal of the secular equation, which is nearly linear.
static inline void normal_of_ellipse(float major, sn_lanes minor, sn_lanes x, sn_lanes y, sn_lanes normal[2])
{
    sn_lanes focus = sn_lanes_max(major * major - minor * minor, sn_lanes_splat(1e-7f * major * major));
    sn_lanes across = major * x, up = minor * y;
    sn_lanes root = sn_lanes_select(y > 0, sn_lanes_max(up, across - focus), sn_lanes_max(up, -0.5f * focus));
#pragma GCC unroll 4
    for (int i = 0; i < NEWTON_STEPS; i++) {
        sn_lanes over_x = 1.0f / (root + focus), over_y = 1.0f / root;
        sn_lanes cosine = across * over_x, sine = up * over_y, squared = cosine * cosine + sine * sine;
        sn_lanes next =
            root + (sn_lanes_sqrt(squared) - 1) * squared / (cosine * cosine * over_x + sine * sine * over_y);
        // Under the major axis there may be no root.
        root = sn_lanes_select((next * y > 0) & (next > -focus), next, root);
    }
    normal[0] = x / (root + focus);
    normal[1] = y / root;
    sn_lanes inverse = 1.0f / length_2d(normal[0], normal[1]);
    normal[0] *= inverse;
    normal[1] *= inverse;
}

// How far points are outside the cylinder, and which way.
static inline sn_lanes height_over(sn_vec3 half, sn_point_lanes points, sn_point_lanes *normals)
{
    sn_lanes zero = sn_lanes_splat(0), radial = length_2d(points.x, points.z);
    sn_lanes out = radial - half.x, up = sn_lanes_abs(points.y) - half.y;
    sn_lanes height = sn_lanes_select((out > 0) & (up > 0), length_2d(out, up), sn_lanes_max(out, up));
    if (normals) {
        sn_lanes wide = sn_lanes_select(height > 0, sn_lanes_max(out, zero),
                                        (sn_lanes)((out > up) & (sn_lane_mask)sn_lanes_splat(1)));
        sn_lanes tall = sn_lanes_select(height > 0, sn_lanes_max(up, zero), 1.0f - wide);
        *normals = sn_points_normalize(
            (sn_point_lanes){points.x / radial * wide, with_sign(tall, points.y), points.z / radial * wide});
    }
    return height;
}

// The nearest point of each of four segments, and the normal there. Seen along a segment, the cylinder is two
// ellipses and what lies between them.
static void nearest_on_segments(sn_vec3 half, sn_point_lanes start, sn_point_lanes span,
                                sn_point_lanes *points, sn_point_lanes *normals)
{
    sn_lanes zero = sn_lanes_splat(0), one = sn_lanes_splat(1), flat = length_2d(span.x, span.z);
    sn_lanes inverse = 1.0f / length_2d(flat, span.y), sine = flat * inverse, cosine = span.y * inverse;
    sn_lanes heading_x = span.x / flat, heading_z = span.z / flat;
    sn_lanes ahead = start.x * heading_x + start.z * heading_z,
             aside = start.z * heading_x - start.x * heading_z, over = start.y * sine - ahead * cosine;
    sn_lanes x = sn_lanes_abs(aside), y = sn_lanes_abs(over) - half.y * sine, normal[2];
    y = sn_lanes_select(sn_lanes_abs(y) < 1e-9f, sn_lanes_splat(1e-9f), y);
    sn_lanes minor = half.x * sn_lanes_max(sn_lanes_abs(cosine), sn_lanes_splat(1e-7f));
    normal_of_ellipse(half.x, minor, x, y, normal);
    sn_lanes reach = length_2d(half.x * normal[0], minor * normal[1]);
    sn_lane_mask is_on_side = (y < 0) & (x - half.x >= x * normal[0] + y * normal[1] - reach);

    sn_lanes sideways = with_sign(sn_lanes_select(is_on_side, one, normal[0]), aside),
             upwards = with_sign(sn_lanes_select(is_on_side, zero, normal[1]), over),
             forwards = -upwards * cosine;
    sn_lanes at_rim = (half.x * half.x * forwards / reach - ahead) * sine +
                      (with_sign(sn_lanes_splat(half.y), over) - start.y) * cosine;
    sn_lane_mask is_upright = sine < UPRIGHT;
    sn_lanes share = sn_lanes_select(is_upright, -start.y * cosine * inverse,
                                     sn_lanes_select(is_on_side, -ahead / flat, at_rim * inverse));
    *points = sn_points_add_scaled(start, span, sn_lanes_saturate(share));
    height_over(half, *points, normals);
    *normals = sn_points_select(~is_upright & (share > 0) & (share < 1),
                                (sn_point_lanes){forwards * heading_x - sideways * heading_z, upwards * sine,
                                                 forwards * heading_z + sideways * heading_x},
                                *normals);
}

// How near the second shape comes along each of four directions.
static sn_lanes lowest_of_b(const sn_convex_pair *pair, sn_point_lanes directions)
{
    sn_point_lanes own = sn_unplace_vectors(&pair->b_in_a, directions);
    sn_lanes origin = sn_points_along(directions, pair->b_in_a.origin);
    if (pair->b->type != SN_CONVEX_TRIANGLE)
        return origin - sn_convex_reaches(pair->b, sn_points_scale(own, sn_lanes_splat(-1)));
    const sn_vec3 *at = pair->b->corners;
    return origin + sn_lanes_min(sn_lanes_min(sn_points_along(own, at[0]), sn_points_along(own, at[1])),
                                 sn_points_along(own, at[2]));
}

static sn_separation separation_at(sn_vec3 on_a, sn_vec3 normal, float distance)
{
    return (sn_separation){distance, normal, on_a, sn_vec3_add_scaled(on_a, normal, distance)};
}

// The sides of an outline, grown by a radius. Keeps the widest gap that proves true, if it is at least
// `least`.
static bool meet_sides(const sn_convex_pair *pair, const sn_outline *outline, float radius, float least,
                       sn_separation *found)
{
    bool is_found = false;
    for (int block = 0; block * 4 < outline->count; block++) {
        sn_point_lanes points, normals;
        nearest_on_segments(pair->a->half, outline->corners[block], outline->sides[block], &points, &normals);
        sn_point_lanes from_start = sn_points_sub(points, outline->corners[block]),
                       from_end = sn_points_sub(from_start, outline->sides[block]);
        sn_lanes to_end = sn_lanes_sqrt(
            sn_lanes_min(sn_points_dot(from_start, from_start), sn_points_dot(from_end, from_end)));
        sn_lanes reach = sn_convex_reaches(pair->a, normals),
                 to_core = sn_points_dot(normals, points) - reach, gap = lowest_of_b(pair, normals) - reach;
        points = sn_points_add_scaled(points, normals, -to_core);
        sn_lane_mask is_true = (sn_lanes_abs(to_core - radius - gap) < OUTERMOST) &
                               (height_over(pair->a->half, points, NULL) < OUTERMOST) &
                               (sn_points_dot(normals, normals) > 0.5f);
        sn_lanes to_rim = length_2d(length_2d(points.x, points.z) - pair->a->half.x,
                                    sn_lanes_abs(points.y) - pair->a->half.y);
        is_true &= sn_lanes_max(to_end, to_rim) >= -CROWDED * gap;
        sn_lane_search widest = sn_lane_search_begin();
        sn_lane_search_add(&widest, sn_lanes_select(is_true, gap, sn_lanes_splat(-SN_FAR)));
        float distance;
        int lane = sn_lane_search_end(&widest, &distance);
        if (distance < least)
            continue;
        *found = separation_at(sn_points_at(&points, lane), sn_points_at(&normals, lane), least = distance);
        is_found = true;
    }
    return is_found;
}

// Where the cylinder is nearest to the plane of a face.
static sn_separation meet_plane(const sn_convex *cylinder, sn_vec3 face_normal, sn_vec3 in_plane)
{
    sn_vec3 normal = sn_vec3_negate(face_normal), lowest = sn_convex_support(cylinder, normal);
    return separation_at(lowest, normal, sn_vec3_dot(sn_vec3_sub(in_plane, lowest), normal));
}

static void outline_facing_side(const sn_convex_pair *pair, sn_outline *outline)
{
    sn_small_polytope storage;
    const sn_polytope *polytope =
        pair->b->type == SN_CONVEX_TRIANGLE
            ? sn_triangle_polytope(&storage, pair->b->corners, sn_triangle_normal(pair->b->corners))
            : sn_convex_polytope(pair->b, &storage);
    sn_lane_search widest = sn_lane_search_begin();
    for (int block = 0; block * 4 < polytope->face_count; block++) {
        sn_point_lanes normals = sn_place_vectors(&pair->b_in_a, polytope->plane_lanes[block].normal);
        sn_lane_search_add(&widest, -sn_points_along(normals, pair->b_in_a.origin) -
                                        polytope->plane_lanes[block].offset -
                                        sn_convex_reaches(pair->a, normals));
    }
    float gap;
    sn_face_outline(polytope, sn_mini(sn_lane_search_end(&widest, &gap), polytope->face_count - 1),
                    &pair->b_in_a, outline);
}

// From there, no way out over an edge is shorter.
static bool is_well_inside(const sn_outline *face, sn_vec3 point, float depth)
{
    return sn_vec3_length_squared(sn_outline_nearest_side(face, (sn_segment){point}).away) > depth * depth;
}

static bool meet_polytope(const sn_convex_pair *pair, sn_separation *found)
{
    sn_outline face;
    outline_facing_side(pair, &face);
    *found = meet_plane(pair->a, face.normal, sn_points_at(face.corners, 0));
    // A hull's outline may have corners that are not quite in its plane.
    found->distance = sn_convex_gap_along(pair, found->normal);
    return (sn_outline_covers(&face, found->point_a) &&
            (found->distance >= 0 || is_well_inside(&face, found->point_b, -found->distance))) ||
           meet_sides(pair, &face, 0, found->distance - OUTERMOST, found);
}

// A sphere, a capsule, or the side of a cylinder.
static bool meet_rod(const sn_convex_pair *pair, float least, sn_separation *found)
{
    sn_outline core;
    sn_segment_outline(sn_convex_axis(pair->b, &pair->b_in_a), &core);
    return meet_sides(pair, &core, pair->b->radius + pair->b->half.x, least, found) &&
           (pair->b->type != SN_CONVEX_CYLINDER ||
            fabsf(sn_unplace_point(&pair->b_in_a, found->point_b).y) < pair->b->half.y + OUTERMOST);
}

static sn_separation meet_cap(const sn_convex_pair *pair)
{
    const sn_placement *b = &pair->b_in_a;
    sn_vec3 normal = sn_vec3_scale(b->y, -copysignf(1, sn_vec3_dot(b->y, b->origin)));
    return meet_plane(pair->a, normal, sn_vec3_add_scaled(b->origin, normal, pair->b->half.y));
}

static bool is_on_cap(const sn_convex_pair *pair, const sn_separation *found)
{
    sn_vec3 own = sn_unplace_point(&pair->b_in_a, found->point_a);
    return sqrtf(own.x * own.x + own.z * own.z) <= pair->b->half.x + sn_minf(found->distance, 0);
}

// Either may meet the other with its cap or its side. Rim against rim is left to GJK.
static bool meet_cylinder(const sn_convex_pair *pair, sn_separation *found)
{
    sn_convex_pair both[2] = {*pair, {pair->b, pair->a, sn_placement_inverse(&pair->b_in_a)}};
    sn_separation caps[2] = {meet_cap(&both[0]), meet_cap(&both[1])};
    float least = sn_maxf(caps[0].distance, caps[1].distance) - OUTERMOST;
    for (int turn = 0; turn < 2; turn++) {
        *found = caps[turn];
        if (!(found->distance >= least && is_on_cap(&both[turn], found)) &&
            !meet_rod(&both[turn], least, found))
            continue;
        if (turn == 1)
            *found =
                separation_at(sn_place_point(&pair->b_in_a, found->point_b),
                              sn_vec3_negate(sn_place_vector(&pair->b_in_a, found->normal)), found->distance);
        return true;
    }
    return false;
}

sn_separation sn_contact_separation(const sn_convex_pair *pair)
{
    if (pair->a->type != SN_CONVEX_CYLINDER)
        return sn_convex_separation(pair);
    sn_separation found;
    bool is_found = pair->b->type <= SN_CONVEX_CAPSULE    ? meet_rod(pair, -SN_FAR / 2, &found)
                    : pair->b->type == SN_CONVEX_CYLINDER ? meet_cylinder(pair, &found)
                                                          : meet_polytope(pair, &found);
    if (!is_found || found.distance < -SHALLOW * sn_minf(pair->a->half.x, pair->a->half.y))
        return sn_convex_separation(pair);
    return separation_at(found.point_a, found.normal, found.distance);
}

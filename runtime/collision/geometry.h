// Small geometric pieces shared by the whole collision layer.
#pragma once

#include "collision/float4.h"

#include <sinew/core/math.h>

#include <stdbool.h>

#define SN_FAR 3e38f

static inline sn_vec3 sn_axis_vector(int axis, float length)
{
    return (sn_vec3){axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

static inline sn_lanes sn_lanes_from(sn_vec3 v)
{
    return (sn_lanes){v.x, v.y, v.z, 0};
}

static inline int sn_largest_axis(sn_vec3 v)
{
    if (v.x >= v.y && v.x >= v.z)
        return 0;
    return v.y >= v.z ? 1 : 2;
}

// The points p with dot(normal, p) == offset.
typedef struct sn_face_plane {
    sn_vec3 normal;
    float offset;
} sn_face_plane;

static inline float sn_height_above(sn_face_plane plane, sn_vec3 point)
{
    return sn_vec3_dot(plane.normal, point) - plane.offset;
}

// A rigid transform as a matrix, which is cheaper than a quaternion once it is applied a few times.
typedef struct sn_placement {
    sn_vec3 x, y, z; // the placed frame's axes
    sn_vec3 origin;
} sn_placement;

static inline sn_placement sn_placement_from(sn_transform transform)
{
    sn_mat3 axes = sn_mat3_from_quat(transform.rotation);
    return (sn_placement){axes.x, axes.y, axes.z, transform.position};
}

static inline sn_vec3 sn_place_vector(const sn_placement *placement, sn_vec3 v)
{
    sn_vec3 sum = sn_vec3_add_scaled(sn_vec3_scale(placement->x, v.x), placement->y, v.y);
    return sn_vec3_add_scaled(sum, placement->z, v.z);
}

static inline sn_vec3 sn_place_point(const sn_placement *placement, sn_vec3 point)
{
    return sn_vec3_add(sn_place_vector(placement, point), placement->origin);
}

static inline sn_vec3 sn_unplace_vector(const sn_placement *placement, sn_vec3 v)
{
    return (sn_vec3){sn_vec3_dot(placement->x, v), sn_vec3_dot(placement->y, v),
                     sn_vec3_dot(placement->z, v)};
}

static inline sn_vec3 sn_unplace_point(const sn_placement *placement, sn_vec3 point)
{
    return sn_unplace_vector(placement, sn_vec3_sub(point, placement->origin));
}

static inline sn_placement sn_placement_inverse(const sn_placement *p)
{
    return (sn_placement){{p->x.x, p->y.x, p->z.x},
                          {p->x.y, p->y.y, p->z.y},
                          {p->x.z, p->y.z, p->z.z},
                          sn_vec3_negate(sn_unplace_vector(p, p->origin))};
}

// `inner` is given in the frame that `outer` places.
static inline sn_placement sn_place_placement(const sn_placement *outer, const sn_placement *inner)
{
    return (sn_placement){sn_place_vector(outer, inner->x), sn_place_vector(outer, inner->y),
                          sn_place_vector(outer, inner->z), sn_place_point(outer, inner->origin)};
}

// Where `b` is, seen from `a`.
static inline sn_placement sn_placement_between(sn_transform a, sn_transform b)
{
    return sn_placement_from(sn_transform_relative(a, b));
}

// The half extents of the bounds of a placed box.
static inline sn_vec3 sn_place_extents(const sn_placement *placement, sn_vec3 half)
{
    sn_vec3 sum = sn_vec3_add_scaled(sn_vec3_scale(sn_vec3_abs(placement->x), half.x),
                                     sn_vec3_abs(placement->y), half.y);
    return sn_vec3_add_scaled(sum, sn_vec3_abs(placement->z), half.z);
}

static inline sn_aabb sn_place_box(const sn_placement *placement, sn_aabb box)
{
    return sn_aabb_around(sn_place_point(placement, sn_aabb_center(box)),
                          sn_place_extents(placement, sn_vec3_scale(sn_aabb_size(box), 0.5f)));
}

// The points start + t * span, for t from 0 to 1.
typedef struct sn_segment {
    sn_vec3 start, span;
} sn_segment;

static inline sn_segment sn_segment_between(sn_vec3 start, sn_vec3 end)
{
    return (sn_segment){start, sn_vec3_sub(end, start)};
}

static inline sn_vec3 sn_segment_point(sn_segment segment, float t)
{
    return sn_vec3_add_scaled(segment.start, segment.span, t);
}

// The t of the segment's point that is nearest to `point`.
static inline float sn_segment_nearest(sn_segment segment, sn_vec3 point)
{
    float along = sn_vec3_dot(sn_vec3_sub(point, segment.start), segment.span);
    float length_squared = sn_vec3_dot(segment.span, segment.span);
    if (along <= 0)
        return 0;
    return along >= length_squared ? 1 : along / length_squared;
}

// The t of each segment's point that is nearest to the other.
static inline void sn_segments_nearest(sn_segment a, sn_segment b, float *t_a, float *t_b)
{
    sn_vec3 across = sn_vec3_cross(a.span, b.span);
    float across_squared = sn_vec3_dot(across, across);
    float t = 0;
    if (across_squared > 1e-30f) {
        sn_vec3 gap = sn_vec3_sub(b.start, a.start);
        t = sn_clampf(sn_vec3_dot(sn_vec3_cross(gap, b.span), across) / across_squared, 0, 1);
    }
    *t_b = sn_segment_nearest(b, sn_segment_point(a, t));
    *t_a = sn_segment_nearest(a, sn_segment_point(b, *t_b));
}

static inline sn_vec3 sn_triangle_normal(const sn_vec3 corners[3])
{
    sn_vec3 area = sn_vec3_cross(sn_vec3_sub(corners[1], corners[0]), sn_vec3_sub(corners[2], corners[0]));
    float length = sn_vec3_length(area);
    return length > 0 ? sn_vec3_scale(area, 1 / length) : (sn_vec3){0, 1, 0};
}

// sn_aabb_overlaps without branches, for loops in which the answer cannot be predicted.
static inline bool sn_boxes_meet(const sn_aabb *a, const sn_aabb *b)
{
    // A box is six floats: its first four start with min, and its last four end with max.
    sn_lanes a_low = *(const sn_lanes *)&a->min.x, a_high = *(const sn_lanes *)&a->min.z;
    sn_lanes b_low = *(const sn_lanes *)&b->min.x, b_high = *(const sn_lanes *)&b->min.z;
    a_high = (sn_lanes){a_high[1], a_high[2], a_high[3], a_high[3]};
    b_high = (sn_lanes){b_high[1], b_high[2], b_high[3], b_high[3]};
    return (sn_lane_bits((a_low <= b_high) & (b_low <= a_high)) & 7) == 7;
}

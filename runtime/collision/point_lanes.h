// Four points or segments at a time.
#pragma once

#include "collision/geometry.h"

typedef struct sn_point_lanes {
    sn_lanes x, y, z;
} sn_point_lanes;

static inline sn_point_lanes sn_points_splat(sn_vec3 v)
{
    return (sn_point_lanes){sn_lanes_splat(v.x), sn_lanes_splat(v.y), sn_lanes_splat(v.z)};
}

static inline sn_point_lanes sn_points_of(const sn_vec3 *a, const sn_vec3 *b, const sn_vec3 *c,
                                          const sn_vec3 *d)
{
    return (sn_point_lanes){{a->x, b->x, c->x, d->x}, {a->y, b->y, c->y, d->y}, {a->z, b->z, c->z, d->z}};
}

// Point `index` of an array of lanes.
static inline sn_vec3 sn_points_at(const sn_point_lanes *points, int index)
{
    const sn_point_lanes *block = &points[index >> 2];
    return (sn_vec3){block->x[index & 3], block->y[index & 3], block->z[index & 3]};
}

static inline sn_point_lanes sn_points_add(sn_point_lanes a, sn_point_lanes b)
{
    return (sn_point_lanes){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sn_point_lanes sn_points_sub(sn_point_lanes a, sn_point_lanes b)
{
    return (sn_point_lanes){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sn_point_lanes sn_points_add_scaled(sn_point_lanes a, sn_point_lanes b, sn_lanes s)
{
    return (sn_point_lanes){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}

static inline sn_point_lanes sn_points_scale(sn_point_lanes a, sn_lanes s)
{
    return (sn_point_lanes){a.x * s, a.y * s, a.z * s};
}

static inline sn_point_lanes sn_points_select(sn_lane_mask mask, sn_point_lanes yes, sn_point_lanes no)
{
    return (sn_point_lanes){sn_lanes_select(mask, yes.x, no.x), sn_lanes_select(mask, yes.y, no.y),
                            sn_lanes_select(mask, yes.z, no.z)};
}

static inline sn_point_lanes sn_points_abs(sn_point_lanes a)
{
    return (sn_point_lanes){sn_lanes_abs(a.x), sn_lanes_abs(a.y), sn_lanes_abs(a.z)};
}

static inline sn_lanes sn_points_dot(sn_point_lanes a, sn_point_lanes b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Each point's dot product with one vector.
static inline sn_lanes sn_points_along(sn_point_lanes points, sn_vec3 v)
{
    return points.x * v.x + points.y * v.y + points.z * v.z;
}

// The zero vector stays zero.
static inline sn_point_lanes sn_points_normalize(sn_point_lanes a)
{
    return sn_points_scale(a,
                           1.0f / sn_lanes_sqrt(sn_lanes_max(sn_points_dot(a, a), sn_lanes_splat(1e-36f))));
}

static inline sn_point_lanes sn_points_cross(sn_point_lanes a, sn_point_lanes b)
{
    return (sn_point_lanes){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline sn_point_lanes sn_place_vectors(const sn_placement *p, sn_point_lanes v)
{
    return (sn_point_lanes){v.x * p->x.x + v.y * p->y.x + v.z * p->z.x,
                            v.x * p->x.y + v.y * p->y.y + v.z * p->z.y,
                            v.x * p->x.z + v.y * p->y.z + v.z * p->z.z};
}

static inline sn_point_lanes sn_place_points(const sn_placement *placement, sn_point_lanes points)
{
    return sn_points_add(sn_place_vectors(placement, points), sn_points_splat(placement->origin));
}

static inline sn_point_lanes sn_unplace_vectors(const sn_placement *placement, sn_point_lanes v)
{
    return (sn_point_lanes){sn_points_along(v, placement->x), sn_points_along(v, placement->y),
                            sn_points_along(v, placement->z)};
}

// As sn_segment_nearest.
static inline sn_lanes sn_segments_nearest_to(sn_point_lanes start, sn_point_lanes span,
                                              sn_point_lanes points)
{
    sn_lanes inverse = 1.0f / sn_lanes_max(sn_points_dot(span, span), sn_lanes_splat(1e-30f));
    return sn_lanes_saturate(sn_points_dot(sn_points_sub(points, start), span) * inverse);
}

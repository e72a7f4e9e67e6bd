// Geometric questions about one or two placed shapes. All are thread-safe and allocate nothing.
//
// Arguments must be finite, with unit rotations and unit directions. Results are in world space. In a query
// of two shapes either may be of any type, but two surfaces (meshes, height fields) never meet.
#pragma once

#include <sinew/collision/shape.h>

typedef struct sn_ray {
    sn_vec3 origin;
    sn_vec3 direction; // unit
    float length;
} sn_ray;

typedef struct sn_shape_hit {
    float distance;      // travelled before the hit
    sn_vec3 point;       // on the shape that was hit
    sn_vec3 normal;      // out of the shape that was hit
    sn_vec3 face_normal; // of the face that was hit: differs from `normal` when a cast meets an edge
    // The triangle of a mesh or height field, or the child of a compound, counted from 1 as they were given.
    // 0 for a convex shape.
    uint32_t part;
} sn_shape_hit;

// A ray that starts inside a convex shape does not hit it. Triangles are hit from both sides.
bool sn_shape_raycast(const sn_shape *shape, sn_transform transform, sn_ray ray, sn_shape_hit *hit);

// Moves `a` along `direction` until it touches `b`, stopping less than 0.2 mm short. If they touch or
// overlap at the start, that is a hit at distance 0 only when the motion leads deeper.
bool sn_shape_cast(const sn_shape *a, sn_transform transform_a, sn_vec3 direction, float distance,
                   const sn_shape *b, sn_transform transform_b, sn_shape_hit *hit);

bool sn_shape_overlap(const sn_shape *a, sn_transform transform_a, const sn_shape *b,
                      sn_transform transform_b);

typedef struct sn_closest_points {
    float distance; // 0 when the shapes overlap
    sn_vec3 point_a, point_b;
} sn_closest_points;

// False if the shapes are more than `max_distance` apart.
bool sn_shape_distance(const sn_shape *a, sn_transform transform_a, const sn_shape *b,
                       sn_transform transform_b, float max_distance, sn_closest_points *closest);

// The part of a shape, as in sn_shape_hit, that is nearest to a point; 0 if none is within `max_distance`.
uint32_t sn_shape_part_near(const sn_shape *shape, sn_transform transform, sn_vec3 point, float max_distance);

typedef struct sn_penetration {
    sn_vec3 normal; // moving `a` by normal * depth is the shortest way apart
    float depth;
    int point_count; // 1 to 4
    sn_vec3 points[4];
} sn_penetration;

// False if the shapes do not overlap. Exact for two convex shapes; with a compound or a surface it is the
// shortest of the ways apart that a search finds; where over 512 pairs of parts overlap, a way out of the
// shapes' bounds.
bool sn_shape_penetration(const sn_shape *a, sn_transform transform_a, const sn_shape *b,
                          sn_transform transform_b, sn_penetration *penetration);

typedef struct sn_contact_plane {
    sn_vec3 normal;      // out of `b`, towards `a`; never a ghost of a mesh's inner edge
    float separation;    // along the normal; negative when overlapping
    sn_vec3 point;       // on `b`
    sn_vec3 face_normal; // of the triangle or face of `b` at the point; at an edge, the face nearest `normal`
} sn_contact_plane;

// One plane for each triangle or convex part of `b` within `margin` of `a`; equal planes are merged, and
// the nearest are kept when there are more than `capacity`. Returns how many were written.
int sn_shape_contact_planes(const sn_shape *a, sn_transform transform_a, const sn_shape *b,
                            sn_transform transform_b, float margin, sn_contact_plane *planes, int capacity);

// A motion from fraction 0 to 1: the centre moves in a line and the rotation is a normalised lerp.
typedef struct sn_sweep {
    sn_vec3 local_center; // the point that the shape turns about, in its frame
    sn_vec3 center_start, center_end;
    sn_quat rotation_start, rotation_end;
} sn_sweep;

typedef struct sn_impact {
    float fraction;
    sn_vec3 point;
    sn_vec3 normal; // out of `b`, towards `a`
} sn_impact;

sn_transform sn_sweep_transform(const sn_sweep *sweep, float fraction);

// When to stop `a` so that it does not sink into or pass through `b`. Grazes shallower than a quarter of
// a's min extent, or 2 cm, are left to the contact solver, so sliding over a floor and its seams is never
// an impact. Shapes that start in contact are still stopped before a's centre enters `b`.
bool sn_shape_time_of_impact(const sn_shape *a, const sn_sweep *sweep_a, const sn_shape *b,
                             const sn_sweep *sweep_b, float max_fraction, sn_impact *impact);

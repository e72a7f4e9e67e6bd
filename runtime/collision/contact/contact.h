// Manifolds of two convex parts, in the frame of the first. The functions that return a float give a gap that
// the parts are at least apart, and leave the manifold without points if that is over the margin.
#pragma once

#include "collision/manifold.h"
#include "collision/part_pairs.h"

// Clipping one face by another can give as many corners as both have.
enum { SN_MAX_OUTLINE = 2 * SN_HULL_MAX_VERTICES };

// The part of a surface that faces the other shape: a point, a segment or a polygon.
typedef struct sn_outline {
    int count;
    sn_vec3 normal; // of a polygon, whose points run anticlockwise about it
    sn_vec3 points[SN_MAX_OUTLINE];
} sn_outline;

// `placement` may be NULL for none.
void sn_face_outline(const sn_polytope *polytope, int face, const sn_placement *placement,
                     sn_outline *outline);
// Adds the points of `incident`, grown by `radius`, that lie over the polygon `reference` and within the
// margin of it. The manifold's normal is the polygon's. Overwrites `incident`.
void sn_clip_outlines(const sn_outline *reference, sn_outline *incident, float radius, float margin,
                      sn_manifold *manifold);
// Keeps the deepest point and those that span the largest area with it. The manifold has its normal already.
void sn_reduce_points(const sn_manifold_point *points, int count, sn_manifold *manifold);

// A manifold of one point, from the points on the two surfaces.
static inline void sn_set_single_point(sn_manifold *manifold, sn_vec3 normal, sn_vec3 on_a, float separation)
{
    manifold->normal = normal;
    manifold->point_count = 1;
    manifold->points[0] = (sn_manifold_point){sn_vec3_add_scaled(on_a, normal, separation / 2), separation};
}

// Replaces a manifold's single point by two, if the segments, grown by their radii, lie side by side.
void sn_widen_along_segments(sn_segment a, float radius_a, sn_segment b, float radius_b, float margin,
                             sn_manifold *manifold);

// Any two convex shapes, of which `a` has the later or the same type.
float sn_collide_convex(const sn_convex_pair *pair, float margin, sn_pair_cache *cache,
                        sn_manifold *manifold);
// By GJK and EPA. `b` may be a triangle.
float sn_collide_general(const sn_convex_pair *pair, float margin, sn_manifold *manifold);
// The outline of a convex shape that is farthest in a direction, before it is grown by its radius.
void sn_support_outline(const sn_convex *convex, const sn_placement *placement, sn_vec3 direction,
                        sn_outline *outline);

typedef struct sn_polytope_pair {
    const sn_polytope *a, *b;
    const sn_placement *b_in_a;
} sn_polytope_pair;

// By the separating axis test.
float sn_collide_polytopes(const sn_polytope_pair *pair, float margin, sn_pair_cache *cache,
                           sn_manifold *manifold);

// A convex shape against the front of a surface's triangle, with no ghost contacts at inner edges.
void sn_collide_triangle(const sn_part_pair *pair, float margin, sn_manifold *manifold);

// Whichever of these suits the pair.
void sn_collide_parts(const sn_part_pair *pair, float margin, sn_manifold *manifold);

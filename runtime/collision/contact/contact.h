// Manifolds of two convex parts, in the frame of the first. The functions that return a float give a gap that
// the parts are at least apart, and leave the manifold without points if that is over the margin. Its normal
// is then the direction of that gap.
#pragma once

#include "collision/contact/outline.h"
#include "collision/part_pairs.h"

#define SN_PATCH_SLACK 0.002f // metres by which a patch may fall short of the deepest point

// Keeps the deepest point, to within 7 mm a metre, and those that span the largest area with it or, on a
// tilt, are next to touch. The manifold has its normal already. There are at most SN_HULL_MAX_VERTICES.
void sn_reduce_points(const sn_manifold_point *points, int count, sn_manifold *manifold);

// The same for points that need not lie between two planes.
void sn_reduce_uneven_points(const sn_manifold_point *points, int count, sn_manifold *manifold);

// A manifold of one point, from the points on the two surfaces.
static inline void sn_set_single_point(sn_manifold *manifold, sn_vec3 normal, sn_vec3 on_a, float separation)
{
    manifold->normal = normal;
    manifold->point_count = 1;
    manifold->points[0] = (sn_manifold_point){sn_vec3_add_scaled(on_a, normal, separation / 2), separation};
}

// Replaces a manifold's single point by a patch, unless that has missed the deepest point, at a rim or beyond
// the face's edge.
static inline void sn_prefer_patch(sn_manifold *manifold, const sn_manifold *patch)
{
    if (patch->point_count > 1 &&
        sn_manifold_separation(patch) < manifold->points[0].separation + SN_PATCH_SLACK)
        *manifold = *patch;
}

// Replaces a manifold's single point by two, if the segments, grown by their radii, lie side by side.
void sn_widen_along_segments(sn_segment a, float radius_a, sn_segment b, float radius_b, float margin,
                             sn_manifold *manifold);

// Any two convex shapes, of which `a` has the later or the same type.
float sn_collide_convex(const sn_convex_pair *pair, float margin, sn_manifold *manifold);
// As sn_convex_separation, and quicker if `a` is a cylinder.
sn_separation sn_contact_separation(const sn_convex_pair *pair);
// By that. `b` may be a triangle.
float sn_collide_general(const sn_convex_pair *pair, float margin, sn_manifold *manifold);

typedef struct sn_polytope_pair {
    const sn_polytope *a, *b;
    const sn_placement *b_in_a;
} sn_polytope_pair;

// By the separating axis test.
float sn_collide_polytopes(const sn_polytope_pair *pair, float margin, sn_manifold *manifold);

// Between small faces, clipping can miss the deepest point of an overlap.
static inline bool sn_misses_overlap(const sn_manifold *manifold, float gap)
{
    return gap < 0 && sn_manifold_separation(manifold) > gap + SN_PATCH_SLACK;
}

// A box or hull, and a sphere or capsule.
float sn_collide_polytope_rounded(const sn_convex_pair *pair, float margin, sn_manifold *manifold);

// A convex shape against the front of a surface's triangle, with no ghost contacts at inner edges. The gap
// is SN_FAR if the shape is behind the triangle, or cannot reach it before its neighbours.
float sn_collide_triangle(const sn_part_pair *pair, float margin, sn_manifold *manifold);

// A box or hull whose lowest corner is beside a triangle: the widest gap across an edge of each, with its
// direction but no points. It is -SN_FAR if no edge passes over a side.
sn_separation sn_border_axis(const sn_convex_pair *pair);

// Whether the surface really ends or bends away at the triangle's border, where this normal leaves it.
bool sn_is_normal_of_surface(const sn_part_pair *pair, sn_vec3 normal);

// Whichever of these suits the pair. For these two, the pair's motion adds to the margin.
float sn_collide_parts(const sn_part_pair *pair, float margin, sn_manifold *manifold);

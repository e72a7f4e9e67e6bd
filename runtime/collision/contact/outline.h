// The part of a surface that faces another shape: a point, a segment or a polygon.
#pragma once

#include "collision/convex/convex.h"
#include "collision/manifold.h"

enum { SN_OUTLINE_BLOCKS = SN_HULL_MAX_VERTICES / 4 };

// Side i runs from corner i to the next. Spare lanes have sides of no length, at the first corner.
typedef struct sn_outline {
    int count;
    sn_vec3 normal; // of a polygon, whose corners run anticlockwise about it
    sn_point_lanes corners[SN_OUTLINE_BLOCKS], sides[SN_OUTLINE_BLOCKS];
} sn_outline;

static inline sn_segment sn_outline_side(const sn_outline *outline, int side)
{
    return (sn_segment){sn_points_at(outline->corners, side), sn_points_at(outline->sides, side)};
}

// A placement may be NULL for none.
void sn_face_outline(const sn_polytope *polytope, int face, const sn_placement *placement,
                     sn_outline *outline);
void sn_segment_outline(sn_segment segment, sn_outline *outline);
void sn_triangle_outline(const sn_vec3 corners[3], sn_vec3 normal, sn_outline *outline);
// The outline of a convex shape that is farthest in a direction, before it is grown by its radius.
void sn_support_outline(const sn_convex *convex, const sn_placement *placement, sn_vec3 direction,
                        sn_outline *outline);

// Whether a point lies straight above or below the polygon.
bool sn_outline_covers(const sn_outline *polygon, sn_vec3 point);

typedef struct sn_nearest_side {
    int side;
    sn_vec3 point; // on that side
    sn_vec3 away;  // from there to the segment
} sn_nearest_side;

sn_nearest_side sn_outline_nearest_side(const sn_outline *outline, sn_segment segment);

// The points of `incident`, grown by `radius`, that lie over the polygon `reference` and within the margin of
// it. The manifold's normal is the polygon's.
void sn_clip_outlines(const sn_outline *reference, const sn_outline *incident, float radius, float margin,
                      sn_manifold *manifold);

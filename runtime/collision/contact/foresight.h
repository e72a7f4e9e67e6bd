// Contacts of two convex parts that are still apart. The solver takes a contact for a whole plane, and the
// plane between the nearest points is seldom the one at which the parts will meet, if they meet at all. So
// they are followed along their course, and the manifold is made where they first touch.
#pragma once

#include "collision/contact/contact.h"

// Two parts at some time in the step. Its frame turns with the first part, but does not travel with it.
typedef struct sn_meeting {
    sn_part_pair pair;
    float time; // as a fraction of the step
    sn_manifold manifold;
    sn_convex triangle; // what `pair` points to, if the second part is one
    sn_vec3 corners[3];
} sn_meeting;

typedef enum sn_forecast {
    SN_FORECAST_AS_NOW, // the present manifold serves
    SN_FORECAST_LATER,  // the course does not reach its plane
    SN_FORECAST_MEET,
    SN_FORECAST_MISS,
} sn_forecast;

// Nearer than this, two parts touch.
static inline float sn_touching_gap(const sn_course *course)
{
    return sn_minf(0.1f * course->tolerance, 1e-4f);
}

// A quick test that must pass for sn_foresee to be of use. The parts are `gap` apart along a direction in
// which they come nearer by `approach`, turning aside.
static inline bool sn_may_meet_later(const sn_shape_pair *shapes, float gap, float approach)
{
    const sn_course *course = shapes->course;
    return gap > sn_touching_gap(course) && gap < approach + sn_minf(course->turn, shapes->margin);
}

// `now` is the pair's manifold, whose normal is set even if it has no points.
sn_forecast sn_foresee(const sn_shape_pair *shapes, const sn_part_pair *pair, const sn_manifold *now,
                       sn_meeting *meeting);

// These two take manifolds in world axes.

// Gives a manifold that was made at a later time the separations that the solver will close by then.
void sn_backdate_manifold(const sn_shape_pair *shapes, float time, sn_manifold *manifold);
// Draws back the points that the course would reach, so that they stop only a body that leaves it.
void sn_clear_course(const sn_shape_pair *shapes, float clearance, sn_manifold *manifold);

// How a load changes the way that an animated character stands. It leans until its own weight balances the
// load, and its trunk rides on its legs as on a spring, which gives under more than it can lift.
#pragma once

#include "character/common/figure.h"
#include "character/pose/leg_ik.h"

// All in world space.
typedef struct sn_leaning {
    sn_vec3 carrying, hauling; // the sines of its lean from a weight, and against a sideways pull
    sn_vec3 trunk;             // metres from its feet to the point of its trunk that is pulled
    sn_vec3 trunk_velocity;
    sn_vec3 give; // metres from where the animation has that point
    int leg_count;
    sn_leg legs[SN_MAX_LEGS];
} sn_leaning;

void sn_begin_leaning(sn_leaning *leaning, const sn_model *model);

// What it has to balance, as shares of its weight. Both are zero in the air.
typedef struct sn_burden {
    sn_vec3 torque; // in metres: of the load's weight, about its feet
    sn_vec3 thrust; // of the ground on its feet, horizontally
    bool is_walking;
} sn_burden;

// On any thread, before the feet are planted.
void sn_lean(sn_leaning *leaning, sn_figure *figure, const sn_burden *burden, float dt);

// After they are: one of these three. `point` is where the pose has the trunk, and `strength` is the most
// that the legs accelerate it, in m/s^2. The first is for a new point.
void sn_take_up_trunk(sn_leaning *leaning, sn_figure *figure, sn_vec3 point);
void sn_suspend_trunk(sn_leaning *leaning, sn_figure *figure, sn_vec3 point, float strength, float dt);
void sn_relax_trunk(sn_leaning *leaning, sn_figure *figure, float dt);

// In place of those, for a body that physics has: the pose sinks while `excess`, the share of its weight by
// which its load is too heavy, is positive, and otherwise rises.
void sn_crouch_trunk(sn_leaning *leaning, sn_figure *figure, sn_vec3 point, float excess, float dt);

// After a step that has pulled the trunk up or down, by m/s and by metres.
void sn_press_trunk(sn_leaning *leaning, float change, float shift);

bool sn_is_upright(const sn_leaning *leaning);

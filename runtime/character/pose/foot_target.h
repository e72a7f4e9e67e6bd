// Where one foot should be in this tick: the ground under it, its lock, and the steps that it takes by
// itself.
#pragma once

#include "character/common/figure.h"
#include "character/controller/surroundings.h"
#include "character/pose/foot_state.h"

#define SN_FOOT_PROBE 0.65f  // of a leg's length: how far above and below the capsule a foot looks for ground
#define SN_MIN_GROUND_Y 0.5f // of a normal that a foot will rest on
#define SN_SHORT_LEG 0.4f    // of the height: a shorter leg looks as far as one of this length
#define SN_MAX_PROP 0.05f    // of the height: a belly, tail or cape lifts a body that has legs by no more
#define SN_ROUGH_TIME 0.5f   // seconds, for a person, for which ground that was uneven still counts as such

// What all of a character's feet share in a tick.
typedef struct sn_planting {
    sn_feet *feet;
    sn_figure *figure;
    const float *contacts, *swings; // from the clips: see sn_animator_motion
    sn_body_id ground;              // under the capsule, or null
    bool may_lock;
    const sn_surroundings *around;
    float dt; // seconds, divided by the figure's tempo
    bool on_ground;
    bool may_meet_steps;
    sn_vec3 carried;  // metres that the ground moved the figure in this tick
    float turned;     // radians that the figure turned relative to the ground in this tick
    sn_vec3 velocity; // over the ground
    sn_vec3 forward;
    sn_vec3 heading, model_heading; // the way that it moves, or zero
    float travel;                   // metres over the ground, this tick
    bool is_still, is_treading;     // treading is walking on the spot
    bool is_walking;                // its strides roughly match its speed
} sn_planting;

static inline float sn_leg_length(const sn_planting *work, const sn_foot *foot)
{
    return foot->leg.length * work->figure->scale;
}

// A short leg meets the same stairs as a long one, so it looks as far and moves as fast.
static inline float sn_stair_length(const sn_planting *work, const sn_foot *foot)
{
    return sn_maxf(sn_leg_length(work, foot), SN_SHORT_LEG * work->figure->height);
}

// Sets the foot's target, in the world.
void sn_aim_foot(const sn_planting *work, sn_foot *foot);

// The height, under a point, of the animation's floor as it leans with the body.
float sn_floor_under(const sn_planting *work, sn_vec3 point);

// Finds ground that a foot could rest on, within `range` metres above or below the body's floor at `point`.
bool sn_probe_ground(const sn_planting *work, sn_vec3 point, float range, sn_footing *ground);

// The same, within the range of a leg.
bool sn_probe_under_foot(const sn_planting *work, const sn_foot *foot, sn_vec3 point, sn_footing *ground);

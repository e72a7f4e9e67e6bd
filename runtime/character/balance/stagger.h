// A whole ragdoll that tries to stay on its feet, and to break its fall when it cannot.
#pragma once

#include "character/balance/carrying.h"
#include "character/balance/landing.h"
#include "character/balance/running.h"
#include "character/balance/support.h"
#include "character/balance/toes.h"
#include "character/balance/trim.h"
#include "character/balance/yielding.h"
#include <sinew/character/balance.h>

typedef enum sn_outcome {
    SN_UNDECIDED,
    SN_REGAINED, // the animation can take over
    SN_TOPPLED,  // it is going to fall
    SN_LANDED,   // the fall is over, and it can go limp
} sn_outcome;

typedef struct sn_stagger {
    sn_anatomy anatomy;
    bool has_begun, is_falling, is_hanging;
    bool is_hauled;     // by something light, which is then a hold and no load
    bool is_coupled;    // to another that balances, which holds it whatever that weighs
    bool has_hung;      // since its feet last touched the ground
    sn_footing footing; // under the foot that bears most
    float ground_friction;
    bool is_steady; // it would have been regained, but that something holds it
    sn_outcome outcome;
    float time;       // seconds since it began
    float quiet_time; // seconds since it was last disturbed
    float calm_time, still_time, lying_time;
    float arm_yield_time[2]; // see sn_absorb_with_arms

    bool is_running;   // `run` plans its gait
    sn_vec3 course;    // m/s: the wanted velocity, as far as legs can follow it
    bool is_overtaxed; // the game asks for more than that
    int first_foot;    // the side that was put down as it began, or -1
    sn_vec3 stride;    // m/s at which its clips step; set before each tick
    sn_pusher pusher;  // set before each tick
    float hip_turn;    // radians that it means its hips to be turned from the way that it faces
    sn_run run;
    sn_gait gait;
    sn_toes toes;
    sn_landing landing;
    sn_pendulum pendulum;
    sn_vec3 center; // of mass
    sn_assist assist;
    float alarm;               // from 0 to 1: how far the arms are out
    sn_vec3 way;               // horizontal: where it is being thrown
    sn_vec3 pull, pull_torque; // of joints to other things, smoothed
    float twist;               // radians about Y, of its pelvis from the way that the figure faces
    bool is_hauling_by_one_side;
    sn_carrying carrying;
    sn_trim trim;
    sn_vec3 approach; // m/s towards what it reaches for and cannot draw to itself
} sn_stagger;

// The ragdoll must be whole, and at full strength.
void sn_begin_stagger(sn_stagger *stagger, sn_ragdoll *ragdoll, const sn_environment *env,
                      const sn_figure *figure);

// On any thread, after sn_aim_limbs: replaces the limbs' drives, and sets `outcome`. It goes at the figure's
// `wanted_velocity`, and faces as the figure does.
void sn_steer_stagger(sn_stagger *stagger, const sn_balance_def *def, sn_ragdoll *ragdoll,
                      const sn_environment *env, const sn_figure *figure);

// In rad/s. A runner's feet swing the way that it faces, so it turns no faster than its path can bend.
float sn_fastest_turn(const sn_stagger *stagger, const sn_environment *env);

// Before the step, on the stepping thread.
void sn_apply_assist(const sn_stagger *stagger, const sn_ragdoll *ragdoll, const sn_environment *env);

// Where the figure stands so that `pose` matches the body: by the feet if it has come to rest on them, and
// otherwise by the hips.
sn_vec3 sn_place_to_resume(const sn_stagger *stagger, const sn_ragdoll *ragdoll, const sn_environment *env,
                           const sn_figure *figure, const sn_pose *pose);

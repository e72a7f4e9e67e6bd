// The way from the pose that a ragdoll ended in back to the animation.
#pragma once

#include "character/ragdoll/exposure.h"
#include "character/ragdoll/fitting.h"
#include "character/ragdoll/standing.h"

typedef struct sn_recovery {
    const sn_rig *rig;
    sn_pose from; // as physics left it
    float *mask;  // a partial ragdoll's joints, or NULL
    float time, fade;

    // The rest is for a whole body.
    bool is_rising;     // a get-up clip is playing
    bool is_upright;    // the animation has come to the end of that
    float upright_time; // seconds since then, for a person
    bool is_up;         // so has the body, and the fitting fades out
    float lying;        // 1 while the hips are on the ground, 0 once they are up
    float posed_lying;  // the same for the animation alone
    float least_left;   // seconds of the clip before it can be up
    float wait;         // seconds for which the clip waits for the blend
    float delay;        // seconds that the clip has to make up
    float overtime;     // seconds that the fitting has gone on since it was up
    float weight;       // of the fitting
    bool was_borne;     // at any time since it began
    float air_time;     // seconds, for a person, since it was last borne
    bool is_upset;      // it has lost its ground or its room, and cannot go on
    sn_fitting *fitting;
    sn_shuffle shuffle;
    sn_exposure exposure;
    sn_leashes leashes;            // as of the start of this tick
    sn_floor floor;                // through the ground under its limbs, smoothed; in model space
    float from_clearance;          // of `from` above that floor
    float heights[SN_MAX_LIMBS];   // see sn_fitting_input
    sn_vec3 detours[SN_MAX_LIMBS]; // see sn_blend_above_floor
} sn_recovery;

// How the figure meets the world.
typedef struct sn_recovery_ground {
    sn_body_id capsule; // may be null
    sn_vec3 carried;    // metres that the ground moved it in this tick
    bool is_touching;
    bool is_crushed; // something that moves leaves the capsule no room
} sn_recovery_ground;

// Both start from the figure's pose, and blend for `fade` seconds. The first blends only the limbs that are
// still free in `ragdoll`. The second is for a figure that has been moved to its site.
sn_recovery *sn_recovery_create_partial(const sn_environment *env, const sn_figure *figure,
                                        const sn_ragdoll *ragdoll, float fade);
sn_recovery *sn_recovery_create_whole(const sn_environment *env, const sn_figure *figure, const sn_rig *rig,
                                      sn_recovery_ground ground, const sn_site *site, float fade,
                                      bool is_rising);
void sn_recovery_destroy(sn_recovery *recovery, sn_heap *heap);

// Both run on any thread. The first lays a rising pose on the ground, and blends it with the ragdoll's. The
// second, once the feet are planted, fits the result to the scenery.
void sn_blend_recovery(sn_recovery *recovery, sn_figure *figure, float dt);
void sn_fit_recovery(sn_recovery *recovery, const sn_environment *env, sn_figure *figure,
                     sn_recovery_ground ground);

// For a get-up clip that no machine plays: it is not up before most of that has passed.
void sn_expect_clip(sn_recovery *recovery, float duration);

// Once a tick. Returns false when it is over.
bool sn_recovery_goes_on(sn_recovery *recovery, bool in_get_up_state);

// The seconds by which the animation should advance in a tick. A get-up clip waits for the hands to find
// their places, and makes that time up afterwards. It also waits for a shuffle, and is slower under a load.
float sn_pace_recovery(sn_recovery *recovery, const sn_figure *figure, float dt);

// Accepts NULL.
static inline bool sn_is_getting_up(const sn_recovery *recovery)
{
    return recovery && recovery->is_rising && !recovery->is_up;
}

// The blend from the pose that a ragdoll ended in back to the animation.
#pragma once

#include "character/ragdoll/state.h"

typedef struct sn_recovery {
    const sn_rig *rig;
    sn_pose from; // as physics left it
    float *mask;  // a partial ragdoll's joints, or NULL
    float time, fade;
    bool is_rising;                // a get-up clip is playing
    float lying;                   // 1 while the hips are on the ground, 0 once they are up
    sn_vec3 normal;                // of the ground, smoothed
    float from_clearance;          // of that pose above the floor
    sn_vec3 detours[SN_MAX_LIMBS]; // see sn_blend_above_floor
} sn_recovery;

typedef struct sn_recovery_ground {
    sn_vec3 normal;       // world space; up, in the air
    float capsule_radius; // metres, or 0 with no controller
} sn_recovery_ground;

// Both start from the figure's pose, and last `fade` seconds. The first blends only the limbs that are still
// free in `ragdoll`. The second is for a figure that has been moved to where it will stand.
sn_recovery *sn_recovery_create_partial(const sn_environment *env, const sn_figure *figure,
                                        const sn_ragdoll *ragdoll, float fade);
sn_recovery *sn_recovery_create_whole(const sn_environment *env, const sn_figure *figure, const sn_rig *rig,
                                      sn_recovery_ground ground, float fade, bool is_rising);
void sn_recovery_destroy(sn_recovery *recovery, sn_heap *heap);

// On any thread: lays a rising pose on the slope, and blends it with the ragdoll's.
void sn_blend_recovery(sn_recovery *recovery, sn_figure *figure, sn_recovery_ground ground, float dt);

bool sn_recovery_is_over(const sn_recovery *recovery, bool in_get_up_state);

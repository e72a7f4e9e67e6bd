// Plants feet on the ground, holds them still while they bear weight, and matches strides to speed.
#pragma once

#include "character/common/figure.h"
#include "character/controller/surroundings.h"
#include "character/pose/foot_state.h"
#include <sinew/animation/animator.h>

// `def` must have passed sn_check_legs. Free the result with sn_heap_free.
sn_feet *sn_feet_create(sn_heap *heap, const sn_model *model, sn_feet_def def);

// Forgets the ground and the locks, as after a teleport or a fall. `feet` may be NULL.
void sn_reset_feet(sn_feet *feet);

// Metres from the capsule that a foot may look for the ground. `feet` may be NULL.
static inline float sn_feet_reach(const sn_feet *feet, float scale)
{
    return feet ? feet->reach * scale : 0;
}

// Returns the playback rate at which the clips' strides cover `velocity`, which is relative to the ground.
float sn_match_stride(sn_feet *feet, const sn_figure *figure, const sn_animator_motion *motion,
                      sn_vec3 velocity);

typedef struct sn_planting_input {
    float dt;
    const sn_surroundings *around; // everything within sn_feet_reach
    const sn_animator_motion *motion;
    bool may_lock;    // feet that bear weight are held still
    float lying;      // 1 while the body lies on the ground, which turns planting off; 0 once it stands
    sn_vec3 velocity; // m/s, relative to the ground

    // From the controller. Zero suits a figure that has none.
    bool is_airborne;
    sn_body_id ground;
    sn_vec3 carried;    // metres that the ground moved the figure in this tick
    float carried_turn; // radians about Y, likewise
    float step_lag;     // metres from the figure up to a height that is smoothed over stairs
} sn_planting_input;

// Bends the legs and lowers the hips of the figure's pose, and sets its `pose_lag`.
void sn_plant_feet(sn_feet *feet, sn_figure *figure, const sn_planting_input *input);

// An IK goal: a chain of joints and a target in the world, solved on the pose in every tick.
#pragma once

#include "character/common/figure.h"
#include <sinew/character/goal.h>
#include <sinew/core/heap.h>

typedef struct sn_goal {
    sn_goal_id id;
    sn_goal_def def; // with its root filled in, and its own copy of the limits
    int middle;      // the elbow or knee of a two-bone goal
    sn_vec3 bend_hint;
    float miss;                       // of the last solve: metres, or radians for a look-at
    sn_look_memory look, look_before; // after and before this tick's solve
    sn_quat leader_rotation;          // in the world; the identity without a leader
    bool is_carried;                  // its leader is a character, or is attached to one
    sn_transform led; // if so, the target and that rotation as its own character last saw them
} sn_goal;

// Checks a definition, and fills in its root if it has none.
bool sn_resolve_goal(const sn_model *model, sn_goal_def *def, sn_error *error);

// Gives a goal a resolved definition. The goal owns its copy of `def.limits`.
void sn_define_goal(sn_goal *goal, sn_heap *heap, const sn_model *model, const sn_goal_def *def);

static inline bool sn_has_leader(const sn_goal_def *def)
{
    return !sn_handle_is_null(def->leader.body.handle) || !sn_handle_is_null(def->leader.character.handle);
}

// `again` is for a second solve in one tick, from the same pose as the first.
void sn_solve_goal(sn_goal *goal, sn_figure *figure, float dt, bool again);

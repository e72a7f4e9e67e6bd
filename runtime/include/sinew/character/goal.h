// IK goals: a character reaches for a point in the world on every tick, after its feet are planted. Goals are
// solved in the order of their creation, and end with their character.
#pragma once

#include <sinew/animation/ik.h>
#include <sinew/character/character.h>

typedef enum sn_goal_type { SN_GOAL_TWO_BONE, SN_GOAL_FABRIK, SN_GOAL_CCD, SN_GOAL_LOOK_AT } sn_goal_type;

// A body or a character for a goal to follow; null ids for neither. The goal is solved for where that is at
// the end of the tick. Once it is destroyed, the goal stays where it last was.
typedef struct sn_goal_leader {
    sn_body_id body;
    sn_character_id character;
    int joint;      // of the character; -1 for its feet
    sn_vec3 offset; // in the space of the body or joint; a character's scale applies
} sn_goal_leader;

typedef struct sn_goal_def {
    sn_character_id character;
    sn_goal_type type;
    int root, tip;  // joints; a root of -1 is two joints above the tip for two bones, and else the tip
    sn_vec3 target; // world space
    bool has_pole;
    sn_vec3 pole;                       // world space: the chain bends towards this point
    float weight;                       // 0 to 1
    float softness, min_bend, max_bend; // two bones: as in sn_two_bone_ik
    int iterations;                     // FABRIK and CCD: at most
    sn_vec3 forward;           // look-at: in the tip's own space; zero is the axis that faces +Z at rest
    float max_angle;           // look-at: radians from where the pose looks
    const sn_ik_limit *limits; // copied; not for two bones
    int limit_count;
    bool has_rotation;     // not for a look-at
    sn_quat rotation;      // of the tip: in world space, or in the leader's if there is one
    sn_goal_leader leader; // sets `target`
} sn_goal_def;

sn_goal_def sn_default_goal_def(void);

sn_goal_id sn_goal_create(sn_cast *cast, const sn_goal_def *def, sn_error *error);
void sn_goal_destroy(sn_cast *cast, sn_goal_id id);
bool sn_goal_is_alive(const sn_cast *cast, sn_goal_id id);

sn_goal_def sn_goal_describe(const sn_cast *cast, sn_goal_id id);
// Changes any option but the character.
bool sn_goal_update(sn_cast *cast, sn_goal_id id, const sn_goal_def *def, sn_error *error);

// How far the last solve fell short: metres, or radians for a look-at.
float sn_goal_miss(const sn_cast *cast, sn_goal_id id);

// Visits a character's goals in order: start from a null id, and stop at one.
sn_goal_id sn_character_next_goal(const sn_cast *cast, sn_character_id id, sn_goal_id after);

// Grips: a character's joint holds a body, another character or a point of the world, and pulls on both
// sides. The arm or leg that holds goes to physics for as long as it does. A joint of the trunk or head, an
// upper arm or a thigh straps the target to the body instead. A grip ends with either of its sides.
#pragma once

#include <sinew/character/character.h>

typedef struct sn_grip_def {
    sn_character_id character;
    int joint;
    // What it holds: one of these two, or with neither the world. A capsule or a limb stands for its
    // character.
    sn_body_id body;
    sn_character_id other;
    // Where, in world space. Without a point it is where the joint is if its limb touches the target or that
    // is the world, and otherwise the nearest point of the target. The two are drawn together by muscle.
    bool has_point;
    sn_vec3 point;
    float break_force; // N; above it the grip is destroyed and reported. 0 never breaks
} sn_grip_def;

sn_grip_id sn_grip_create(sn_cast *cast, const sn_grip_def *def, sn_error *error);
void sn_grip_destroy(sn_cast *cast, sn_grip_id id);
bool sn_grip_is_alive(const sn_cast *cast, sn_grip_id id);

// `point` is where the held point is now.
sn_grip_def sn_grip_describe(const sn_cast *cast, sn_grip_id id);

// Changes `point` and `break_force`.
bool sn_grip_update(sn_cast *cast, sn_grip_id id, const sn_grip_def *def, sn_error *error);

// N on the character that holds, during the last step.
sn_vec3 sn_grip_force(const sn_cast *cast, sn_grip_id id);

// Balance. A character whose definition turns it on is animated as any other until something disturbs it.
// Then its whole body goes to physics, where its muscles try to keep it on its feet.
#pragma once

#include <sinew/character/character.h>

typedef enum sn_stance {
    SN_STANCE_STEADY,
    SN_STANCE_STAGGERING,
    SN_STANCE_FALLING,
    SN_STANCE_DOWN,
    SN_STANCE_RISING,
} sn_stance;

// Every character has one. A whole ragdoll is falling or down, and then rising while it recovers.
sn_stance sn_character_stance(const sn_cast *cast, sn_character_id id);

// In the world. It fits the character's rig if nothing has yet.
sn_vec3 sn_character_center_of_mass(sn_cast *cast, sn_character_id id);

// Makes `def` replace the character's own while this state of the base layer is current. The state points to
// `def`, which must stay as it is until the machine has been created or updated. Call it once `kind` is set.
bool sn_make_balance_state(sn_state_def *state, const sn_balance_def *def, sn_error *error);

// A balancing character has no limbs until it is disturbed. This gives it limbs that follow its animation
// meanwhile, so that joints can be attached to them. It does nothing to any other character.
void sn_character_keep_limbs(sn_cast *cast, sn_character_id id);

// Hands a balancing character to physics now, so that forces on its limbs take effect. It does nothing to any
// other character.
void sn_character_disturb(sn_cast *cast, sn_character_id id);

// Whether that would do anything: it is staggering already, or it has balance and is on its feet.
bool sn_character_can_be_disturbed(const sn_cast *cast, sn_character_id id);

// For a push on a limb, before sn_character_disturb. If the character is in mid-stride and its next
// footfall can take the impulse up, applies it to the character as a whole and returns true.
bool sn_character_take_in_stride(sn_cast *cast, sn_character_id id, sn_vec3 impulse, sn_vec3 point);

// For overlays. All of it is in world space, and zero unless `is_active`.
typedef struct sn_balance_report {
    bool is_active; // physics has the body, and it is trying to stay up
    bool is_stepping;
    sn_vec3 center_of_mass;
    sn_vec3 capture_point; // where it would have to stand to come to rest
    sn_vec3 next_step;
    sn_vec3 assist_force, assist_torque; // N and N m
} sn_balance_report;

sn_balance_report sn_character_get_balance_report(const sn_cast *cast, sn_character_id id);

// Handing a character to physics and taking it back. Limbs, masses and limits are worked out from the
// skeleton and the skinned vertices; any of them can be overridden.
#pragma once

#include <sinew/animation/machine.h>
#include <sinew/character/character.h>

// Which members of an override count.
enum {
    SN_LIMB_RADIUS = 1 << 0,
    SN_LIMB_LENGTH = 1 << 1,
    SN_LIMB_MASS = 1 << 2,
    SN_LIMB_SWING = 1 << 3,
    SN_LIMB_TWIST = 1 << 4,
    SN_LIMB_HINGE = 1 << 5,
    SN_LIMB_AXIS = 1 << 6,
};

// Gives a joint a limb, or takes it away. Lengths are those of the model at scale 1, and angles are measured
// from the rest pose.
typedef struct sn_limb_override {
    int joint;
    bool removed;    // its vertices go to the limb above it
    uint32_t fields; // SN_LIMB_ bits
    float radius;
    float length; // tip to tip
    float mass;   // kg; the other limbs share the rest
    float swing;
    float twist[2];
    float hinge[2]; // makes its joint a hinge with these limits
    sn_vec3 axis;   // of the hinge, in model space at rest
} sn_limb_override;

enum { SN_MAX_RAGDOLL_PARTS = 24, SN_RAGDOLL_NAME_SIZE = 120 };

// A joint and all below it. It goes by name, so that one state of a machine serves many models.
typedef struct sn_ragdoll_part {
    char joint[SN_RAGDOLL_NAME_SIZE];
    int is_root;    // not 0: one of the roots. Otherwise it has a strength of its own
    float strength; // of a part that is not a root
} sn_ragdoll_part;

typedef struct sn_ragdoll_def {
    float strength;      // 0 is limp; 1 follows the animation with motors
    int root;            // only this joint's subtree, and the capsule stays; -1 for the whole body
    float fade;          // seconds to reach `strength` from the present one, if it is a ragdoll already
    float gravity_delay; // seconds without gravity at the start
    int part_count;      // filled by the two functions below
    sn_ragdoll_part parts[SN_MAX_RAGDOLL_PARTS];
} sn_ragdoll_def;

sn_ragdoll_def sn_default_ragdoll_def(void);

// Adds a root beside `root`. With any root, only the roots' subtrees go to physics.
bool sn_ragdoll_def_add_root(sn_ragdoll_def *def, const char *joint, sn_error *error);

// Gives a joint's subtree its own strength. Each limb takes the strength that is named nearest above it.
bool sn_ragdoll_def_add_strength(sn_ragdoll_def *def, const char *joint, float strength, sn_error *error);

// The limbs exist when it returns, in the animated pose and with its velocities. Call again to change.
bool sn_character_ragdoll(sn_cast *cast, sn_character_id id, const sn_ragdoll_def *def, sn_error *error);

// Makes a state of a machine start this ragdoll, in place of the `strength` and `gravity_delay` of
// `state->ragdoll`. The state points to `def`, which must stay as it is until the machine has been created or
// updated. Its `root` and `fade` must be the defaults: `state->ragdoll.root` names the joint, and the
// transition gives the fade.
bool sn_make_ragdoll_state(sn_state_def *state, const sn_ragdoll_def *def, sn_error *error);

typedef struct sn_recover_def {
    int clip;   // in the model: played once, lined up with the body. -1 blends to what is playing
    float fade; // seconds
} sn_recover_def;

sn_recover_def sn_default_recover_def(void);

typedef enum sn_recover_result { SN_RECOVER_REFUSED, SN_RECOVER_NO_ROOM, SN_RECOVER_DONE } sn_recover_result;

// Goes back to animation from where the body lies. Only SN_RECOVER_REFUSED fills `error`.
// SN_RECOVER_NO_ROOM also means that too much weight lies on it.
sn_recover_result sn_character_recover(sn_cast *cast, sn_character_id id, const sn_recover_def *def,
                                       sn_error *error);

bool sn_character_is_ragdoll(const sn_cast *cast, sn_character_id id);
bool sn_character_is_settled(const sn_cast *cast, sn_character_id id);
bool sn_character_is_face_up(const sn_cast *cast, sn_character_id id); // or sitting

// Limbs exist while it is a ragdoll, gets up or has hitboxes. Parents come before their children.
int sn_character_limb_count(const sn_cast *cast, sn_character_id id);
sn_body_id sn_character_limb_at(const sn_cast *cast, sn_character_id id, int index);

// A joint's limb or else its nearest ancestor's; null when there are no limbs.
sn_body_id sn_character_limb(const sn_cast *cast, sn_character_id id, int joint);

// Whether scripts' queries should pass over a body: the capsule of a character whose limbs answer for it, and
// limbs where the capsule does.
bool sn_cast_hides_from_queries(const sn_cast *cast, uint64_t owner);

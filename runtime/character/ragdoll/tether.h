// Limbs that are jointed to other things, on a character that is not a whole ragdoll.
//
// A hitbox is kinematic, so it would pull with any force. The one that a held limb hangs from becomes an
// anchor instead: a dynamic body with the character's mass, which is sent after the pose on every tick.
// Whatever keeps it from arriving is the pull on the character.
#pragma once

#include "character/ragdoll/state.h"

enum { SN_MAX_TIES = 12, SN_MAX_LINKS = 32 };

#define SN_TOO_HEAVY 1.25f // of its mass: it cannot lift more

// A joint to something else, and the body at its other end, which is null for the world.
typedef struct sn_tie {
    sn_joint_id joint;
    sn_body_id other;
    bool is_a;
} sn_tie;

// Writes a body's joints to anything but this figure, and returns how many.
int sn_find_ties(const sn_environment *env, const sn_figure *figure, sn_body_id body,
                 sn_tie ties[SN_MAX_TIES]);

// The dynamic bodies that are jointed to a ragdoll, directly or through each other.
typedef struct sn_links {
    sn_body_id bodies[SN_MAX_LINKS];
    int count;
    float mass;
    bool is_fixed; // the joints lead to something that is not dynamic too, or to too many bodies
} sn_links;

sn_links sn_find_links(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);
bool sn_is_linked(const sn_links *links, sn_body_id body);

// Whether a body is one of those, and goes where the figure does: it is loose, and not too heavy.
bool sn_is_portable(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                    sn_body_id body);

// Whether a body, such as its capsule, is pressed on by any of them.
bool sn_meets_links(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                    sn_body_id body);

// Whether a limb is jointed to anything fixed, or heavier than this share of the character.
bool sn_is_held_fast(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                     float share);

// Newtons with which its links pulled on it in the last step, beyond their weight and their inertia.
// `momentum` keeps theirs from one tick to the next.
float sn_pull_of_links(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                       sn_vec3 *momentum);

// The limbs that need to be anchors, as bits. Something light and loose, such as a lantern, needs none.
uint64_t sn_find_anchors(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// Makes exactly these limbs anchors, and the old ones hitboxes again. Those that are `led` pull with
// their own mass alone, and pass on no pull.
void sn_set_anchors(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, uint64_t anchors,
                    uint64_t led);

// Before the step, on the stepping thread. `gravity` is the acceleration along Y, or 0 on the ground.
void sn_drive_anchors(sn_ragdoll *ragdoll, const sn_environment *env, float gravity);

// What the last step's pull did to the character, in m/s and in metres.
typedef struct sn_tug {
    sn_vec3 change, shift;
} sn_tug;

sn_tug sn_read_anchors(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// N m about the figure's origin: of the vertical forces of its joints to other things, in the last step.
sn_vec3 sn_load_torque(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// The middle of the anchors, as the figure's pose has them. There must be some.
sn_vec3 sn_posed_anchors(const sn_ragdoll *ragdoll, const sn_figure *figure);

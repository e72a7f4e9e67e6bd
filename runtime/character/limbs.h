// A character's limbs in the world. A limb is either free, a dynamic body that is jointed to its parent, or a
// kinematic hitbox that follows the pose.
#pragma once

#include "character/rest.h"

#include <sinew/physics/joint.h>

// Friction and torque are measured against what a limb weighs on Earth, wherever it is.
#define SN_EARTH_GRAVITY 9.81f

typedef struct sn_limb {
    sn_body_id body;
    sn_joint_id joint; // null unless it is free and has a parent
    float mass;
    float inertia; // of it and all below it about its joint, at rest
    float moment;  // their mass times its distance from the joint

    // Its body in the animated pose: in the world for a hitbox, else in its parent's body.
    sn_transform target;
    sn_vec3 socket; // a detached limb's joint in its parent's, in model units
    // Its joint, as it was last given to the world.
    sn_transform frame, parent_frame;
    float swing, lower, upper;
    bool needs_refit;
    sn_joint_drive drive;
    sn_quat aim; // the drive's last target
    // Bits of the earlier limbs that the animation has put it inside: it passes through them while it has
    // motors.
    uint64_t crossed, passing;
    sn_vec3 velocity; // after the last step
    // Where the last pose had it and how it was moving, and the change of velocity that is due: see effort.h.
    sn_transform animated_place;
    sn_twist animated_twist, effort;
} sn_limb;

typedef struct sn_limbs {
    uint64_t free; // a bit for each limb
    int root;      // of a partial ragdoll, or -1
    bool by_machine;
    float strength, wanted_strength, strength_rate;
    bool has_drives;
    int poses_followed; // in a row, by the efforts
    float shock;        // from 1 to 0: how far a blow has slackened the muscles
    bool is_weightless;
    float gravity_delay; // seconds left of that
    sn_rest rest;
    bool was_awake;
    sn_footing footing; // under a whole ragdoll
    // In model space: where the character was before it moved under its hips. Joints above all limbs keep to
    // it.
    sn_vec3 origin;
    // The joints between and beyond free limbs keep these local transforms, which follow the animation as far
    // as the ragdoll has strength.
    sn_pose held;
    int count;
    sn_limb items[];
} sn_limbs;

static inline bool sn_limb_is_free(const sn_limbs *limbs, int index)
{
    return limbs && (limbs->free >> index & 1);
}

static inline bool sn_is_ragdoll(const sn_character *character)
{
    return character->limbs && character->limbs->free;
}

// Whether the animation has no say in the pose.
static inline bool sn_is_limp(const sn_character *character)
{
    return sn_is_whole_ragdoll(character) && character->limbs->strength == 0;
}

// limbs.c
void sn_need_rig(sn_cast *cast, sn_character *character);
void sn_release_rig(sn_cast *cast, sn_character *character);
// Makes exactly these limbs free, creating or destroying bodies as the character's `hitboxes` requires.
void sn_set_free_limbs(sn_cast *cast, sn_character *character, uint64_t free);
void sn_destroy_limbs(sn_cast *cast, sn_character *character);
void sn_refresh_limbs(sn_cast *cast, sn_character *character); // after a change of collision options
void sn_move_limbs(sn_cast *cast, sn_character *character, sn_transform motion);
void sn_set_weightless(sn_cast *cast, sn_limbs *limbs, bool is_weightless);
sn_transform sn_limb_center(const sn_character *character, int index);       // in its joint's space, scaled
sn_vec3 sn_limbs_center(const sn_cast *cast, const sn_character *character); // of mass
sn_transform sn_posed_limb(const sn_character *character, int index);

// muscles.c
void sn_join_limb(sn_cast *cast, sn_character *character, int index);
void sn_aim_limbs(const sn_cast *cast, sn_character *character); // any thread, on the animated pose
void sn_shock_muscles(const sn_character *character, float impulse);
void sn_drive_limbs(sn_cast *cast, sn_character *character);

// ragdoll.c
void sn_start_ragdoll(sn_cast *cast, sn_character *character, const sn_ragdoll_def *def);
void sn_fade_strength(const sn_cast *cast, sn_limbs *limbs);
void sn_pose_from_limbs(const sn_cast *cast, sn_character *character);
void sn_read_limbs(const sn_cast *cast, sn_character *character); // any thread, after the step
bool sn_lies_face_up(const sn_character *character);

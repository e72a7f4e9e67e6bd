// A ragdoll is one body for each limb of a rig. A limb is either free, a dynamic body that is jointed to its
// parent, or a kinematic hitbox that follows the pose. A character that only has hitboxes has a ragdoll with
// no free limb.
#pragma once

#include "character/common/bone_motion.h"
#include "character/common/footing.h"
#include "character/rig/rig.h"
#include <sinew/physics/joint.h>

// Friction and torque are measured against what a limb weighs on Earth, wherever it is.
#define SN_EARTH_gravityITY 9.81f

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

typedef struct sn_landing {
    float speed;     // m/s at which it came down
    float time_left; // for which a rebound is laid to that
    float parting;   // m/s of its centre of mass, away from the ground
} sn_landing;

typedef struct sn_settling {
    float lying_time;       // seconds that it has been limp on the ground, in one place
    sn_vec3 wander;         // how far it has moved over the ground in that time
    bool may_brake;         // drag is against the world, so it is of no use on ground that moves; nor on ice
    float stiffness, brake; // from 0 to 1, as the bodies and joints have them
    float down_time;        // seconds on the ground since it began to fall
    bool is_tipping;
    sn_landing landing;
    float still_time;
    bool settled, just_settled;
} sn_settling;

typedef struct sn_ragdoll {
    const sn_rig *rig;
    uint64_t free; // a bit for each limb
    int root;      // of a partial ragdoll, or -1

    float strength, wanted_strength, strength_rate;
    bool has_drives;
    int poses_followed; // in a row, by the efforts
    float shock;        // from 1 to 0: how far a blow has slackened the muscles
    bool is_weightless;
    float gravity_delay; // seconds left of that
    sn_settling settling;
    bool was_awake;
    sn_footing footing; // under a whole ragdoll
    // In model space: where the character was before it moved under its hips. Joints above all limbs keep to
    // it.
    sn_vec3 origin;
    // The joints between and beyond free limbs keep these local transforms, which follow the animation as far
    // as the ragdoll has strength.
    sn_pose held;
    int count;
    sn_limb limbs[];
} sn_ragdoll;

// These four accept NULL, which has no free limb.

static inline bool sn_limb_is_free(const sn_ragdoll *ragdoll, int index)
{
    return ragdoll && (ragdoll->free >> index & 1);
}

static inline bool sn_ragdoll_is_active(const sn_ragdoll *ragdoll)
{
    return ragdoll && ragdoll->free;
}

// Whether physics has the hips, and with them every limb.
static inline bool sn_ragdoll_is_whole(const sn_ragdoll *ragdoll)
{
    return sn_limb_is_free(ragdoll, 0);
}

// Whether the animation has no effect on the pose.
static inline bool sn_ragdoll_is_limp(const sn_ragdoll *ragdoll)
{
    return sn_ragdoll_is_whole(ragdoll) && ragdoll->strength == 0;
}

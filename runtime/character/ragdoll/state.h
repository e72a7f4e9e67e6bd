// A ragdoll is one body for each limb of a rig. A limb is either free, a dynamic body that is jointed to its
// parent, or a kinematic hitbox that follows the pose. A character that only has hitboxes has a ragdoll with
// no free limb.
#pragma once

#include "character/common/bone_motion.h"
#include "character/common/footing.h"
#include "character/rig/rig.h"
#include <sinew/physics/joint.h>

typedef struct sn_limb {
    sn_body_id body;
    sn_joint_id joint; // null unless it is free and has a parent
    float mass;
    float own_inertia; // the `min_inertia` of its body, kept while it is an anchor
    float inertia;     // kg m^2 about its joint, of this limb and all below it, in the rest pose
    float moment;      // kg m: the first moment of the same limbs' mass about that joint
    float held_inertia, held_torque; // that its muscle adds for what the hand below it wields

    // Where the animation has its body: in world space for a hitbox, and relative to its parent's body for a
    // jointed limb.
    sn_transform target;
    sn_vec3 socket; // a detached limb's joint, in its parent joint's space and in model units
    // Its joint, as it was last given to the world.
    sn_transform frame, parent_frame;
    float swing, lower, upper;
    bool needs_refit;
    float strength, wanted_strength, strength_rate; // of that joint's muscle
    bool is_tense;
    bool is_elastic;                  // its joint was last given the springs of a slumped body
    bool is_buckled;                  // its hull leaves out its loose skin: see sn_buckle_cloth
    float viscous_rolling;            // the part of its rolling resistance that sn_resist_rolling has added
    bool is_on_ice;                   // see sn_suit_limbs_to_ice
    float ice_friction, own_friction; // of its body: while it is, and otherwise
    float viscosity;                  // N m s/rad
    sn_joint_drive drive;
    sn_quat aim; // the drive's last target
    // Sets of earlier limbs, as bits. The animation has made it overlap those in `crossed`, so it must not
    // collide with them while it has motors. `passing` is that set as the world last got it.
    uint64_t crossed, passing;
    sn_vec3 velocity; // after the last step
    // For effort.h: its place and velocity in the last animated pose, and the change of velocity to apply.
    sn_transform animated_place;
    sn_twist animated_twist, effort;
} sn_limb;

typedef struct sn_settling {
    float still_time;
    bool settled, just_settled;
} sn_settling;

typedef struct sn_ragdoll {
    const sn_rig *rig;
    uint64_t free;    // a bit for each limb
    uint64_t lent;    // those that are free only for a grip's sake
    uint64_t buried;  // free limbs that pass through the level until they are out of it
    uint64_t anchors; // see tether.h
    uint64_t led;     // those of them that keep their own mass, since the pose goes where their ties are

    // The options that it was last given.
    int root, part_count;
    float wanted_strength;
    sn_ragdoll_part *parts;

    float strength;     // of its strongest free limb, or 0 if no muscle can pull
    int poses_followed; // consecutive poses that sn_plan_efforts has seen without a cut
    float shock;        // from 1 to 0: how far a blow has slackened the muscles
    bool is_solid;      // its hitboxes: see exposure.h
    bool is_slumped;    // see sn_watch_slump
    bool is_weightless;
    float gravity_delay; // seconds until gravity returns
    sn_settling settling;
    bool was_awake;
    sn_footing footing; // under a whole ragdoll
    // Model space: where the figure's origin was before the ragdoll moved it under the hips. Joints above the
    // first limb are offset by this.
    sn_vec3 origin;
    // Local transforms for the joints that have no limb of their own. They follow the animation at a rate
    // that grows with the ragdoll's strength.
    sn_pose held;
    int count;
    sn_limb limbs[];
} sn_ragdoll;

// These five accept NULL, which has no free limb.

static inline bool sn_limb_is_free(const sn_ragdoll *ragdoll, int index)
{
    return ragdoll && (ragdoll->free >> index & 1);
}

static inline bool sn_ragdoll_is_active(const sn_ragdoll *ragdoll)
{
    return ragdoll && ragdoll->free;
}

// Whether the game has made it a ragdoll, and not only a grip.
static inline bool sn_ragdoll_is_asked_for(const sn_ragdoll *ragdoll)
{
    return ragdoll && (ragdoll->free & ~ragdoll->lent);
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

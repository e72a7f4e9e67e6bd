// What a body is made of: the properties that it has with no help from its muscles. They alone slow a limp
// body and bring it to rest. None of them is a drag against the world, so it keeps its momentum in the air.
#pragma once

#include "character/ragdoll/state.h"

#define SN_SKIN_FRICTION 0.7f
// Flesh flattens where it bears a load, so the ground pushes this share of a limb's radius ahead of its axis.
// That is at rest: see sn_resist_rolling.
#define SN_FLESH_ROLLING_RESISTANCE 0.1f

// Torques in a joint, as multiples of sn_limb_weight.
#define SN_JOINT_FRICTION 0.04f
#define SN_TISSUE_YIELD 0.5f  // the most that viscosity gives, however fast the joint turns
#define SN_MUSCLE_POWER 80.0f // at full strength; it goes as the square of the strength

// The strength at which a shoulder gives about 70 N m, as a person's does.
#define SN_HUMAN_STRENGTH 0.28f

// 1/s, for a person: the rate at which a limb that swings freely loses its speed.
#define SN_JOINT_VISCOSITY 2.0f

// The passive stiffness of a slumped person's joints, as the frequency of the limbs that each carries: a few
// N m/rad at a shoulder. Without it the arms wind round the trunk and stay there, which makes a roller.
#define SN_TISSUE_HERTZ 0.4f

// N m: the torque that holds a limb and all below it out level on Earth, whatever the world's gravity.
static inline float sn_limb_weight(const sn_limb *limb)
{
    return 9.81f * limb->moment;
}

// A muscle that is weaker than the friction of its joint cannot turn it. It is left off, so that its clip
// does not keep the body awake.
static inline bool sn_muscle_can_pull(const sn_limb *limb)
{
    return SN_MUSCLE_POWER * limb->strength * limb->strength > SN_JOINT_FRICTION;
}

// Before the step. A limp body is slumped from when its trunk reaches the ground. Its slack flesh then
// spreads under it, and its joints are elastic. Until then they are not, so that it keeps the pose that it
// was given.
void sn_watch_slump(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// Before the step. Flesh is viscous, so the faster a limb rolls, the more it resists.
void sn_resist_rolling(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// Before the step. A cape or a robe is part of its limb's hull, which keeps it out of the floor. But cloth
// bears no load end on, so it leaves the hull when a limp body comes to stand on it, for as long as the body
// is limp.
void sn_buckle_cloth(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

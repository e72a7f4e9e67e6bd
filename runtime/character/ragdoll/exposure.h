// How loose bodies meet a figure that gets up. Its capsule already stands where it will, which keeps that
// place from other characters, and the pose is fitted round what lies at rest. But a body that moves, or that
// lies on the figure, passes through the capsule and meets the limbs. These are then solid: dynamic bodies
// that are sent after the pose, since kinematic ones would shoot out whatever they pinched. What they meet
// does not change the pose, so the figure goes back to physics just before a blow that it could not stand.
#pragma once

#include "character/ragdoll/scenery.h"
#include "character/ragdoll/state.h"

enum { SN_MAX_INTRUDERS = 32, SN_MAX_BYSTANDERS = 16 };

// The speed at which the capture point of a body that is half up leaves the ground under its hands and feet.
#define SN_TOPPLING_SPEED 1.0f // m/s, for a person

typedef struct sn_intruder {
    sn_body_id body;
    bool is_load; // it has lain on the figure, so its motion is the figure's doing and no blow
} sn_intruder;

typedef struct sn_exposure {
    sn_body_id capsule; // may be null
    sn_body_id hips;    // the first limb, while there are intruders
    int count, bystander_count;
    sn_intruder intruders[SN_MAX_INTRUDERS];
    sn_body_id bystanders[SN_MAX_BYSTANDERS]; // capsules and heavy scenery, which its limbs pass through
    sn_bedding bedding;
    float effort;   // from 0 to 1: the share of its strength that its burden takes
    float overload; // N s: by how much its burden has lately been more than its strength
    bool is_struck; // within the next two ticks, harder than it can stand; or borne down
} sn_exposure;

// Both are for the stepping thread. The first is for each tick, and `ground` is what the figure is on.
void sn_update_exposure(sn_exposure *exposure, sn_ragdoll *ragdoll, const sn_environment *env,
                        const sn_figure *figure, const sn_footing *ground);
void sn_end_exposure(sn_exposure *exposure, sn_ragdoll *ragdoll, const sn_environment *env);

// Before the step, for each limb while they are solid.
void sn_drive_solid_limb(const sn_limb *limb, const sn_environment *env, const sn_figure *figure);

// Whether a loose body lies on any limb, and does not bear the trunk.
bool sn_is_load(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                const sn_neighbour *other);

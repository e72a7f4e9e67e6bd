// A rig: the plan of a model's ragdoll. Which joints get limbs, their capsules and masses, and how they are
// jointed. Lengths are those of the model at scale 1. A joint's space here is rigid: its scale is left out.
#pragma once

#include <sinew/character/ragdoll.h>

enum { SN_MAX_AUTOMATIC_LIMBS = 18, SN_HULL_CORNERS = 64 };

typedef struct sn_rig_limb {
    int joint;
    int parent;    // an earlier limb; -1 for the first
    bool detached; // its joint is not below its parent's in the skeleton, as the feet of some rigs are not

    sn_transform center; // of its capsule, in its joint's space
    float radius, length;
    // Of the convex hull that it collides as, in the capsule's space and at rest. With none, it is the
    // capsule.
    sn_vec3 corners[SN_HULL_CORNERS];
    int corner_count;
    float fixed_mass;  // kg from an override, or 0
    float share;       // its fraction of the mass that overrides have not fixed
    uint64_t overlaps; // bits of the earlier limbs that it passes through

    // The joint's two frames. For a hinge, Z is its axis. For a cone, Z is along the bone in `frame`, and
    // along the cone's axis in `parent_frame`.
    sn_quat frame;        // in its joint's space
    sn_quat parent_frame; // in the space of its parent's joint
    bool is_hinge;
    float swing, lower, upper;
} sn_rig_limb;

typedef struct sn_rig {
    const sn_model *model;
    int users;
    int limb_count;
    int chest; // the limb at the other end of the trunk from the first
    // In the first limb's joint space: the directions that point up when it lies on its back, and when it
    // sits. `headwards` is zero except for a humanoid.
    sn_vec3 belly, headwards;
    signed char *carriers; // by joint: the limb that moves its skin, or -1. In the same allocation
    sn_rig_limb limbs[];
} sn_rig;

// The limb of a joint or of its nearest ancestor that has one; else the first.
int sn_rig_limb_of(const sn_rig *rig, int joint);

// The joint at the far end of a limb's bone; -1 if there is none, or several.
int sn_limb_end(const sn_rig *rig, int limb);

// Whether a limb is the first, the chest or between them.
bool sn_limb_is_trunk(const sn_rig *rig, int limb);

// The limb of exactly this joint, or -1.
int sn_rig_find_limb(const sn_rig *rig, int joint);

// The limbs at and below a joint, as bits; all of them for -1. A joint with no limb below it gives the limb
// that it is part of.
uint64_t sn_rig_limbs_under(const sn_rig *rig, int root);

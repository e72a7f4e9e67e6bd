// A rig: the plan of a model's ragdoll. Which joints get limbs, their capsules and masses, and how they are
// jointed. Lengths are those of the model at scale 1. A joint's space here is rigid: its scale is left out.
#pragma once

#include <sinew/character/ragdoll.h>
#include <sinew/core/context.h>

enum { SN_MAX_AUTOMATIC_LIMBS = 18 };

typedef struct sn_rig_limb {
    int joint;
    int parent;    // an earlier limb; -1 for the first
    bool detached; // its joint is not below its parent's in the skeleton, as the feet of some rigs are not

    sn_transform center; // of its capsule, in its joint's space
    float radius, length;
    float fixed_mass;  // kg from an override, or 0
    float share;       // of the mass that overrides leave
    uint64_t overlaps; // bits of the earlier limbs that it passes through

    // Z is the hinge's axis, or else lies along the bone and along the middle of its cone.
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
    // In the first limb's joint space: what is up when it lies on its back, and when it sits. Only a humanoid
    // sits.
    sn_vec3 belly, headwards;
    sn_rig_limb limbs[];
} sn_rig;

// The overrides must have passed sn_check_limb_overrides. Free the result with sn_heap_free.
sn_rig *sn_rig_create(const sn_context *context, const sn_model *model, const sn_limb_override *overrides,
                      int override_count);

bool sn_check_limb_overrides(const sn_character_def *def, sn_error *error);

// The limb of a joint or of its nearest ancestor that has one; else the first.
int sn_rig_limb_of(const sn_rig *rig, int joint);

// The line through a limb's capsule, in model space.
typedef struct sn_segment {
    sn_vec3 a, b;
} sn_segment;

struct sn_pose;
sn_segment sn_limb_segment(const sn_rig_limb *limb, const struct sn_pose *pose);

sn_vec3 sn_nearest_on_segment(sn_segment segment, sn_vec3 point);

// Those earlier limbs among `candidates`, its parent aside, that a limb touches. Both are sets of bits.
uint64_t sn_find_overlaps(const sn_rig *rig, const sn_segment *cores, int limb, uint64_t candidates);

// The rest is shared by the files that build a rig.

// The size and shape of a surface, in model space at rest. Sums of these describe the union.
typedef struct sn_flesh {
    double area;
    double sum[3], products[3][3]; // of positions, weighted by area
} sn_flesh;

// Fills one for each joint: the skin that it moves or, for a bare skeleton, tubes around its bones.
void sn_measure_flesh(const sn_model *model, sn_flesh *flesh);
void sn_flesh_add(sn_flesh *flesh, const sn_flesh *more);

// Sets a limb's capsule. `flesh` is all that it moves.
void sn_fit_limb(sn_rig *rig, int index, const sn_flesh *flesh);

// Sets the frames and limits of every limb's joint, once the capsules are known.
void sn_limit_limbs(sn_rig *rig, sn_scratch *scratch);
void sn_find_overlaps_at_rest(sn_rig *rig);

void sn_override_capsule(sn_rig_limb *limb, const sn_limb_override *override);
void sn_override_limits(sn_rig *rig, int index, const sn_limb_override *override);

typedef enum sn_limb_role {
    SN_ROLE_OTHER,
    SN_ROLE_HIPS,
    SN_ROLE_SPINE,
    SN_ROLE_CHEST,
    SN_ROLE_HEAD,
    SN_ROLE_UPPER_ARM,
    SN_ROLE_FOREARM,
    SN_ROLE_HAND,
    SN_ROLE_THIGH,
    SN_ROLE_SHIN,
    SN_ROLE_FOOT,
    SN_ROLE_COUNT,
} sn_limb_role;

// What a joint is in a humanoid; SN_ROLE_OTHER throughout any other model.
sn_limb_role sn_joint_role(const sn_model *model, int joint);

// The joint at the far end of a limb's bone; -1 if there is none, or several.
int sn_limb_end(const sn_rig *rig, int limb);

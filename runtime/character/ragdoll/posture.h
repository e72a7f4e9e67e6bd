// Whole-body inverse kinematics over a rig's limbs: the posture nearest to a wanted one that meets a list of
// demands on its points, by Gauss-Newton least squares. Lengths are those of a figure scaled to a person's
// height, in its model's axes, so that one set of weights suits every size.
#pragma once

#include "character/rig/rig.h"
#include <sinew/animation/pose.h>

// Where each limb's joint is.
typedef struct sn_posture {
    sn_transform joints[SN_MAX_LIMBS];
} sn_posture;

// Asks that a point of a limb have a certain coordinate along a direction.
typedef struct sn_demand {
    int limb;
    sn_vec3 point; // in the space of the limb's joint
    sn_vec3 direction;
    float goal;
    float weight;  // 1/m^2
    bool is_floor; // any greater coordinate will do
} sn_demand;

enum { SN_MAX_DEMANDS = 480 };

typedef struct sn_demands {
    int count;
    sn_demand items[SN_MAX_DEMANDS];
} sn_demands;

static inline void sn_add_demand(sn_demands *demands, sn_demand demand)
{
    if (demands->count < SN_MAX_DEMANDS)
        demands->items[demands->count++] = demand;
}

// A posture's lengths for each of the model's.
float sn_posture_scale(const sn_rig *rig);

// In the space of its joint.
static inline sn_vec3 sn_limb_middle(const sn_rig *rig, int limb)
{
    return sn_vec3_scale(rig->limbs[limb].center.position, sn_posture_scale(rig));
}

// The pose's model space must be up to date, and is left so.
void sn_read_posture(const sn_rig *rig, const sn_pose *pose, sn_posture *posture);
void sn_write_posture(const sn_rig *rig, const sn_posture *posture, sn_pose *pose);

// Gives `posture` the difference that `fitted` has from `unfitted`, joint by joint, times `share`.
void sn_carry_correction(const sn_rig *rig, sn_posture *posture, const sn_posture *unfitted,
                         const sn_posture *fitted, float share);

// The floats of working memory that sn_improve_posture needs.
int sn_posture_work_size(const sn_rig *rig);

// One step from `posture` towards the best. `steadiness` is, for each limb, the weight in 1/rad^2 with which
// it keeps the rotation that `animated` gives it, whatever the limbs above it do.
typedef struct sn_posture_problem {
    const sn_rig *rig;
    const sn_posture *wanted, *animated;
    const float *steadiness;
    const sn_demands *demands;
    float *work;
} sn_posture_problem;

void sn_improve_posture(const sn_posture_problem *problem, sn_posture *posture);

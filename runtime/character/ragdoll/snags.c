#include "character/ragdoll/snags.h"

static const float CAUGHT_LAG = 0.25f, FREED_LAG = 0.1f;
static const float PATIENCE = 0.2f; // seconds: a hand or foot that steps has caught up by then

static sn_vec3 middle_of(const sn_rig *rig, const sn_posture *posture, int limb)
{
    return sn_transform_point(posture->joints[limb], sn_limb_middle(rig, limb));
}

// A limb that the animation has beyond a wall is kept from there with good reason.
static bool is_place_in_reach(const sn_rig *rig, const sn_posture *fitted, const sn_posture *animated,
                              const sn_scenery *scenery, int limb)
{
    sn_surface hit;
    for (; limb > 0; limb = rig->limbs[limb].parent)
        if (sn_scenery_between(scenery, middle_of(rig, animated, rig->limbs[limb].parent),
                               middle_of(rig, animated, limb), &hit))
            return false;
    return !sn_scenery_between(scenery, middle_of(rig, fitted, 0), middle_of(rig, animated, 0), &hit);
}

uint64_t sn_find_snags(sn_snags *snags, const sn_rig *rig, const sn_posture *fitted,
                       const sn_posture *animated, const sn_scenery *scenery, float dt)
{
    int branches[SN_MAX_LIMBS] = {0}; // by limb: the first of its branch, or 0 in the trunk
    uint64_t lagging = 0, barred = 0, snagged = 0;
    for (int i = 1; i < rig->limb_count; i++) {
        if (sn_limb_is_trunk(rig, i))
            continue;
        int above = branches[rig->limbs[i].parent], branch = branches[i] = above > 0 ? above : i;
        float most = snags->times[branch] > PATIENCE ? FREED_LAG : CAUGHT_LAG;
        if (sn_vec3_distance(middle_of(rig, fitted, i), middle_of(rig, animated, i)) < most)
            continue;
        lagging |= (uint64_t)1 << branch;
        barred |= (uint64_t)!is_place_in_reach(rig, fitted, animated, scenery, i) << branch;
    }
    for (int i = 1; i < rig->limb_count; i++) {
        snags->times[i] = (lagging & ~barred) >> i & 1 ? snags->times[i] + dt : 0;
        snagged |= (uint64_t)(snags->times[branches[i]] > PATIENCE) << i;
    }
    return snagged;
}

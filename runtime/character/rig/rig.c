#include "character/rig/rig.h"
#include <sinew/animation/skeleton.h>

int sn_rig_find_limb(const sn_rig *rig, int joint)
{
    for (int i = 0; i < rig->limb_count; i++)
        if (rig->limbs[i].joint == joint)
            return i;
    return -1;
}

int sn_rig_limb_of(const sn_rig *rig, int joint)
{
    return joint < 0 ? 0 : sn_maxi(rig->carriers[joint], 0);
}

int sn_limb_end(const sn_rig *rig, int limb)
{
    int end = -1;
    for (int i = limb + 1; i < rig->limb_count; i++) {
        if (rig->limbs[i].parent != limb)
            continue;
        if (end >= 0)
            return -1;
        end = rig->limbs[i].joint;
    }
    return end;
}

uint64_t sn_rig_limbs_under(const sn_rig *rig, int root)
{
    uint64_t bits = 0;
    int top = root < 0 ? 0 : -1;
    for (int pass = 0; !bits; pass++) {
        if (pass > 0)
            top = sn_rig_limb_of(rig, root);
        for (int i = 0; i < rig->limb_count; i++) {
            const sn_rig_limb *limb = &rig->limbs[i];
            if (i == top || (limb->parent >= 0 && (bits >> limb->parent & 1)) ||
                (root >= 0 && sn_skeleton_is_under(rig->model->skeleton, limb->joint, root)))
                bits |= (uint64_t)1 << i;
        }
    }
    return bits;
}

bool sn_limb_is_trunk(const sn_rig *rig, int limb)
{
    return limb == 0 || limb == rig->chest ||
           sn_skeleton_is_under(rig->model->skeleton, rig->limbs[rig->chest].joint, rig->limbs[limb].joint);
}

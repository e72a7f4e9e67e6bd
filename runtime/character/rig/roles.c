#include "character/rig/roles.h"

sn_limb_role sn_joint_role(const sn_model *model, int joint)
{
    const sn_humanoid *body = &model->humanoid;
    if (!body->found)
        return SN_ROLE_OTHER;
    const int trunk[] = {body->hips, body->chest, body->spine, body->head};
    static const sn_limb_role trunk_roles[] = {SN_ROLE_HIPS, SN_ROLE_CHEST, SN_ROLE_SPINE, SN_ROLE_HEAD};
    for (int i = 0; i < 4; i++)
        if (joint == trunk[i])
            return trunk_roles[i];
    for (int side = 0; side < 2; side++) {
        const sn_humanoid_arm *arm = &body->arms[side];
        const sn_humanoid_leg *leg = &body->legs[side];
        const int joints[] = {arm->upper_arm, arm->forearm, arm->hand, leg->thigh, leg->shin, leg->foot};
        for (int i = 0; i < 6; i++)
            if (joint == joints[i])
                return (sn_limb_role)(SN_ROLE_UPPER_ARM + i);
    }
    return SN_ROLE_OTHER;
}

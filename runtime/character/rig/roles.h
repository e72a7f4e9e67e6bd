// The anatomical role of each joint of a humanoid.
#pragma once

#include <sinew/model/model.h>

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

static inline bool sn_is_lower_leg(const sn_model *model, int joint)
{
    sn_limb_role role = sn_joint_role(model, joint);
    return role == SN_ROLE_SHIN || role == SN_ROLE_FOOT;
}

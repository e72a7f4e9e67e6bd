#include "character/balance/toes.h"
#include "character/common/poses.h"
#include "character/common/upright.h"

static const float MOST_BEND = 0.9f;      // radians
static const float STRAIGHTENING = 0.05f; // seconds, for a person

void sn_plan_toes(sn_toes *toes, const sn_senses *senses)
{
    for (int side = 0; side < 2; side++) {
        const sn_foot_sense *foot = &senses->feet[side];
        sn_vec3 up = sn_quat_unrotate(foot->sole.rotation, foot->ground.normal);
        toes->bends[side] =
            foot->ground.is_touching && up.y > 0
                ? sn_clampf(sn_atan2f(-up.z, up.y), 0, MOST_BEND)
                : toes->bends[side] * sn_decay(senses->env->dt, STRAIGHTENING * senses->anatomy->tempo);
    }
}

void sn_bend_toes(const sn_toes *toes, const sn_anatomy *anatomy, const sn_ragdoll *ragdoll,
                  const sn_environment *env, sn_figure *figure)
{
    bool has_bent = false;
    for (int side = 0; side < 2; side++) {
        int joint = figure->model->humanoid.legs[side].toe;
        if (toes->bends[side] < 0.01f || joint < 0 ||
            sn_rig_limb_of(ragdoll->rig, joint) != anatomy->legs[side].end)
            continue;
        sn_quat foot = sn_body_transform(env->world, ragdoll->limbs[anatomy->legs[side].end].body).rotation;
        sn_quat sole = sn_quat_relative(figure->transform.rotation,
                                        sn_quat_mul(foot, anatomy->soles[side].frame.rotation));
        sn_quat bend = sn_quat_axis_angle(sn_quat_rotate(sole, SN_VEC3_X), -toes->bends[side]);
        sn_quat posed = sn_placed_joint(SN_TRANSFORM_IDENTITY, 1, &figure->pose, joint).rotation;
        sn_pose_place_joint(&figure->pose, joint, NULL, sn_quat_mul(bend, posed));
        has_bent = true;
    }
    if (has_bent)
        sn_pose_update(&figure->pose);
}

#include "animation/ik_chain.h"
#include "animation/skeleton.h"

sn_look_at_ik sn_default_look_at_ik(void)
{
    return (sn_look_at_ik){.max_angle = SN_PI, .weight = 1};
}

// The direction to the target, or the nearest one within the greatest angle of where the pose looked.
static sn_vec3 wanted_aim(const sn_look_at_ik *ik, sn_vec3 eye, sn_vec3 posed_aim)
{
    sn_vec3 turn = sn_quat_to_rotation_vector(sn_quat_between(posed_aim, sn_vec3_sub(ik->target, eye)));
    return sn_quat_rotate(sn_quat_from_rotation_vector(sn_vec3_clamp_length(turn, ik->max_angle)), posed_aim);
}

float sn_solve_look_at(const sn_look_at_ik *ik, sn_pose *pose)
{
    sn_vec3 forward = sn_vec3_normalize_or(
        ik->forward, sn_quat_unrotate(pose->skeleton->rest_model[ik->tip].rotation, SN_VEC3_Z));
    sn_chain chain;
    if (ik->weight > 0 && sn_chain_read(&chain, pose, ik->root, ik->tip, ik->limits, ik->limit_count)) {
        const sn_link *tip = &chain.links[chain.count - 1];
        sn_vec3 posed_aim = sn_quat_rotate(sn_pose_rotation(pose, ik->tip), forward);
        // Each joint takes an equal share of what is left. Then, from the tip up, each makes good what the
        // limits of the others held back.
        int turn_count = chain.has_limits ? 4 * chain.count : chain.count;
        for (int step = 0; step < turn_count; step++) {
            bool shares = step < chain.count;
            int link = shares ? step : chain.count - 1 - step % chain.count;
            sn_quat turn = sn_link_aim(&chain.links[link], sn_quat_rotate(tip->rotation, forward),
                                       wanted_aim(ik, tip->position, posed_aim));
            float share = shares ? 1 / (float)(chain.count - step) : 1;
            sn_chain_turn(&chain, link, sn_quat_slerp(SN_QUAT_IDENTITY, turn, share));
            sn_chain_update(&chain, link + 1, chain.count - 1);
        }
        sn_chain_write(&chain, pose, chain.count, ik->weight);
    }
    sn_quat miss = sn_quat_between(sn_quat_rotate(sn_pose_rotation(pose, ik->tip), forward),
                                   sn_vec3_sub(ik->target, sn_pose_position(pose, ik->tip)));
    return sn_quat_angle_between(SN_QUAT_IDENTITY, miss);
}

#include "character/balance/swing_effort.h"

static const float MOST_ACCELERATION = 200; // m/s^2
static const float STRAIGHT_DAMPING = 0.1f;

// The bones keep their lengths, which fixes the knee's acceleration along each. A straight knee would need it
// to be infinite, so this is the damped least-squares answer. The centripetal part is left to the drives.
static sn_vec3 knee_acceleration(const sn_vec3 places[3], sn_vec3 of_ankle)
{
    sn_vec3 mean = sn_vec3_scale(of_ankle, 0.5f), ways[2];
    float lacks[2];
    for (int i = 0; i < 2; i++) {
        ways[i] = sn_vec3_normalize(sn_vec3_sub(places[1], places[2 * i]));
        lacks[i] = (i ? 1 : -1) * sn_vec3_dot(mean, ways[i]);
    }
    float same = 1 + STRAIGHT_DAMPING, cosine = sn_vec3_dot(ways[0], ways[1]);
    for (int i = 0; i < 2; i++)
        mean = sn_vec3_add_scaled(mean, ways[i],
                                  (same * lacks[i] - cosine * lacks[!i]) / (same * same - cosine * cosine));
    return mean;
}

sn_swing_effort sn_effort_to_swing(const sn_stride *stride, const sn_senses *senses, int side)
{
    sn_swing_effort effort = {0};
    if (!stride->is_swinging)
        return effort;
    const sn_chain *leg = &senses->anatomy->legs[side];
    const int limbs[] = {leg->upper, leg->lower, leg->end};
    const sn_world *world = senses->env->world;
    sn_vec3 places[3], ankle = sn_vec3_clamp_length(stride->acceleration, MOST_ACCELERATION);
    for (int part = 0; part < 3; part++)
        places[part] = sn_joint_place(senses, limbs[part]);
    const sn_vec3 joints[] = {
        SN_VEC3_ZERO, sn_vec3_clamp_length(knee_acceleration(places, ankle), MOST_ACCELERATION), ankle};
    for (int part = 0; part < 2; part++) {
        const sn_limb *limb = &senses->ragdoll->limbs[limbs[part]];
        sn_vec3 bone = sn_vec3_sub(places[part + 1], places[part]);
        sn_vec3 turning = sn_vec3_scale(sn_vec3_cross(bone, sn_vec3_sub(joints[part + 1], joints[part])),
                                        1 / sn_vec3_length_squared(bone));
        effort.forces[part] = sn_vec3_scale(sn_vec3_lerp(joints[part], joints[part + 1], 0.5f), limb->mass);
        effort.torques[part] = sn_mat3_apply(sn_body_inertia(world, limb->body), turning);
    }
    effort.forces[2] = sn_vec3_scale(ankle, senses->ragdoll->limbs[leg->end].mass);
    return effort;
}

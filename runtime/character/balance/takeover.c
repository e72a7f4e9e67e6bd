#include "character/balance/takeover.h"
#include "character/balance/terrain.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"

// For a person.
static const float FASTEST_SWING = 2.5f; // m/s over the ground
static const float STAMP_TIME = 0.035f;  // seconds
// In leg lengths.
static const float MOST_DROP = 0.023f; // of the whole body, since a straight leg cannot reach down
static const float LEVEL = 0.015f;     // between the heights of two feet that are both down

// Changes the velocity of a foot and leaves that of the hip. Returns the momentum that this adds.
static sn_vec3 redirect_leg(const sn_senses *senses, int side, sn_vec3 change)
{
    const sn_chain *leg = &senses->anatomy->legs[side];
    const int limbs[] = {leg->upper, leg->lower, leg->end};
    sn_vec3 momentum = SN_VEC3_ZERO;
    for (int part = 0; part < 3; part++) {
        const sn_limb *limb = &senses->ragdoll->limbs[limbs[part]];
        sn_vec3 linear = change, angular = SN_VEC3_ZERO;
        if (part < 2) {
            sn_vec3 bone =
                sn_vec3_sub(sn_joint_place(senses, limbs[part + 1]), sn_joint_place(senses, limbs[part]));
            linear = sn_vec3_scale(change, part == 0 ? 0.25f : 0.75f);
            angular = sn_vec3_scale(sn_vec3_cross(bone, change), 0.5f / sn_vec3_length_squared(bone));
        }
        sn_body_add_velocity(senses->env->world, limb->body, linear, angular, NULL);
        momentum = sn_vec3_add_scaled(momentum, linear, limb->mass);
    }
    return momentum;
}

int sn_put_foot_down(const sn_anatomy *anatomy, const sn_ragdoll *ragdoll, const sn_environment *env,
                     sn_vec3 ground_velocity)
{
    sn_senses senses = {.anatomy = anatomy, .ragdoll = ragdoll, .env = env};
    for (int i = 0; i < ragdoll->count; i++)
        senses.limbs[i] = sn_body_transform(env->world, ragdoll->limbs[i].body);
    float gaps[2];
    sn_vec3 velocities[2];
    for (int side = 0; side < 2; side++) {
        int foot = anatomy->legs[side].end;
        senses.feet[side].sole = sn_transform_mul(senses.limbs[foot], anatomy->soles[side].frame);
        gaps[side] = sn_gap_under_sole(&senses, side);
        velocities[side] =
            sn_vec3_sub(sn_body_velocity(env->world, ragdoll->limbs[foot].body), ground_velocity);
    }
    int down = fabsf(gaps[0] - gaps[1]) < LEVEL * anatomy->leg_length
                   ? sn_vec3_length(velocities[1]) < sn_vec3_length(velocities[0])
                   : gaps[1] < gaps[0];
    if (isinf(gaps[down]))
        return -1;
    float drop = sn_clampf(gaps[down], 0, MOST_DROP * anatomy->leg_length);
    sn_ragdoll_teleport(ragdoll, env, (sn_transform){sn_v3(0, -drop, 0), SN_QUAT_IDENTITY});
    sn_vec3 stamp = sn_v3(0, -sn_maxf(gaps[down] - drop, 0) / (STAMP_TIME * anatomy->tempo), 0);
    sn_vec3 swing = sn_vec3_clamp_length(velocities[!down], FASTEST_SWING * anatomy->tempo);
    sn_vec3 added = sn_vec3_add(redirect_leg(&senses, down, sn_vec3_sub(stamp, velocities[down])),
                                redirect_leg(&senses, !down, sn_vec3_sub(swing, velocities[!down])));
    float rest = anatomy->mass;
    for (int i = 0; i < ragdoll->count; i++)
        rest -= anatomy->leg_limbs >> i & 1 ? ragdoll->limbs[i].mass : 0;
    for (int i = 0; i < ragdoll->count; i++)
        if (!(anatomy->leg_limbs >> i & 1))
            sn_body_add_velocity(env->world, ragdoll->limbs[i].body, sn_vec3_scale(sn_flat(added), -1 / rest),
                                 SN_VEC3_ZERO, NULL);
    return down;
}

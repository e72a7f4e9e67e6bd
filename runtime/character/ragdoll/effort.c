#include "character/ragdoll/effort.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"

static const float MAX_SPIN = 45;      // rad/s: anything faster is a cut between clips
static const float LEAST_SPIN = 1e-3f; // rad/s: a slighter change is not worth waking a limb for

static sn_twist twist_between(sn_transform from, sn_transform to, float dt)
{
    sn_vec3 turn = sn_tick_turn(from.rotation, to.rotation);
    return (sn_twist){sn_vec3_scale(sn_vec3_sub(to.position, from.position), 1 / dt),
                      sn_vec3_scale(turn, 1 / dt)};
}

static sn_mat3 point_inertia(float mass, sn_vec3 arm)
{
    sn_vec3 moment = sn_vec3_scale(arm, mass);
    return (sn_mat3){sn_vec3_cross(moment, sn_vec3_cross(SN_VEC3_X, arm)),
                     sn_vec3_cross(moment, sn_vec3_cross(SN_VEC3_Y, arm)),
                     sn_vec3_cross(moment, sn_vec3_cross(SN_VEC3_Z, arm))};
}

// Muscles are internal forces and conserve momentum, so the efforts' net linear and angular momentum is
// removed.
static void keep_momentum(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_vec3 center = sn_ragdoll_center_of_mass(ragdoll, env, figure), arms[SN_MAX_LIMBS];
    sn_vec3 linear = SN_VEC3_ZERO, angular = SN_VEC3_ZERO;
    sn_mat3 inertia = {0};
    float mass = 0;
    for (int i = 0; i < ragdoll->count; i++) {
        const sn_limb *limb = &ragdoll->limbs[i];
        sn_mat3 own = sn_body_inertia(env->world, limb->body);
        sn_vec3 arm = arms[i] = sn_vec3_sub(sn_body_transform(env->world, limb->body).position, center);
        sn_vec3 impulse = sn_vec3_scale(limb->effort.linear, limb->mass);
        mass += limb->mass;
        linear = sn_vec3_add(linear, impulse);
        angular = sn_vec3_add(
            angular, sn_vec3_add(sn_vec3_cross(arm, impulse), sn_mat3_apply(own, limb->effort.angular)));
        inertia = sn_mat3_add(inertia, sn_mat3_add(own, point_inertia(limb->mass, arm)));
    }
    linear = sn_vec3_scale(linear, 1 / mass);
    angular = sn_mat3_apply(sn_mat3_inverse(inertia), angular);
    for (int i = 0; i < ragdoll->count; i++) {
        sn_twist *effort = &ragdoll->limbs[i].effort;
        effort->linear = sn_vec3_sub(effort->linear, sn_vec3_add(linear, sn_vec3_cross(angular, arms[i])));
        effort->angular = sn_vec3_sub(effort->angular, angular);
    }
}

// Animated velocities are measured in the figure's frame, so that its own acceleration still sways a powered
// upper body. For a whole ragdoll they are measured in the frame of its first limb.
void sn_plan_efforts(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                     const sn_transform *posed, float tone)
{
    bool is_whole = sn_ragdoll_is_whole(ragdoll), is_cut = false;
    sn_transform frame = is_whole ? posed[0] : figure->transform;
    sn_quat to_world =
        is_whole ? sn_body_transform(env->world, ragdoll->limbs[0].body).rotation : frame.rotation;
    for (int i = 0; i < ragdoll->count; i++) {
        sn_limb *limb = &ragdoll->limbs[i];
        if (!sn_limb_is_free(ragdoll, i))
            continue;
        sn_transform place = sn_transform_relative(frame, posed[i]);
        sn_twist twist = twist_between(limb->animated_place, place, env->dt), last = limb->animated_twist;
        float strength = limb->strength * tone, share = strength * strength;
        limb->effort = (sn_twist){
            sn_quat_rotate(to_world, sn_vec3_scale(sn_vec3_sub(twist.linear, last.linear), share)),
            sn_quat_rotate(to_world, sn_vec3_scale(sn_vec3_sub(twist.angular, last.angular), share))};
        limb->animated_place = place;
        limb->animated_twist = twist;
        is_cut |= sn_vec3_length_squared(twist.angular) > MAX_SPIN * MAX_SPIN;
    }
    // An acceleration needs three consecutive poses.
    ragdoll->poses_followed = is_cut ? 1 : sn_mini(ragdoll->poses_followed + 1, 3);
    if (ragdoll->poses_followed < 3) {
        for (int i = 0; i < ragdoll->count; i++)
            ragdoll->limbs[i].effort = (sn_twist){0};
    } else if (is_whole) {
        keep_momentum(ragdoll, env, figure);
    }
}

void sn_make_effort(const sn_environment *env, const sn_limb *limb)
{
    if (sn_vec3_length_squared(limb->effort.angular) + sn_vec3_length_squared(limb->effort.linear) <
        LEAST_SPIN * LEAST_SPIN)
        return;
    SN_ON_BODY(
        env, limb->body,
        sn_body_add_velocity(env->world, limb->body, limb->effort.linear, limb->effort.angular, sn_refusal));
}

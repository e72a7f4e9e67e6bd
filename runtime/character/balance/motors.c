#include "character/balance/motors.h"
#include "character/ragdoll/muscles.h"

static const float STRAIGHTEST = 0.1f, MOST_BENT = 2.35f; // radians of a knee or elbow
static const float LEAST_INERTIA = 0.15f; // of its parent's: an ankle moves the shin as much as the foot

sn_reach sn_reach_for(const sn_ragdoll *ragdoll, const sn_chain *chain, sn_transform base, sn_vec3 target,
                      float least_bend, float swivel)
{
    const sn_limb *upper = &ragdoll->limbs[chain->upper], *lower = &ragdoll->limbs[chain->lower];
    sn_vec3 way = sn_vec3_sub(target, sn_transform_point(base, upper->parent_frame.position));

    // The two bones in the hinge's frames, where Z is its axis.
    sn_vec3 first = sn_vec3_negate(sn_transform_unpoint(lower->parent_frame, upper->frame.position));
    sn_vec3 second = sn_transform_unpoint(lower->frame, ragdoll->limbs[chain->end].parent_frame.position);
    float a = first.x * first.x + first.y * first.y, b = second.x * second.x + second.y * second.y;
    float along = first.z + second.z;
    float cosine = (sn_vec3_length_squared(way) - along * along - a - b) / sn_maxf(2 * sqrtf(a * b), 1e-12f);
    float straight =
        sn_atan2f(second.x * first.y - second.y * first.x, second.x * first.x + second.y * first.y);
    float bend = sn_clampf(sn_acosf(sn_clampf(cosine, -1, 1)), sn_maxf(least_bend, STRAIGHTEST), MOST_BENT);
    sn_quat hinge = sn_quat_axis_angle(SN_VEC3_Z, straight + bend);

    sn_quat socket = sn_quat_mul(base.rotation, upper->parent_frame.rotation);
    sn_quat to_hinge = sn_quat_relative(upper->frame.rotation, lower->parent_frame.rotation);
    sn_quat animated = sn_quat_mul(socket, upper->aim);
    sn_vec3 span =
        sn_quat_rotate(sn_quat_mul(animated, to_hinge), sn_vec3_add(first, sn_quat_rotate(hinge, second)));
    way = sn_vec3_normalize_or(way, SN_VEC3_Y);
    sn_quat turned = sn_quat_mul(sn_quat_axis_angle(way, swivel),
                                 sn_quat_mul(sn_quat_between(sn_vec3_normalize(span), way), animated));
    return (sn_reach){sn_quat_normalize(sn_quat_relative(socket, turned)), hinge,
                      sn_quat_mul(sn_quat_mul(turned, to_hinge),
                                  sn_quat_mul(hinge, sn_quat_inverse(lower->frame.rotation)))};
}

static sn_quat socket_of(const sn_senses *senses, int limb)
{
    return sn_quat_mul(senses->limbs[senses->ragdoll->rig->limbs[limb].parent].rotation,
                       senses->ragdoll->limbs[limb].parent_frame.rotation);
}

void sn_turn_aim(sn_motor *motors, const sn_senses *senses, int limb, sn_vec3 turn)
{
    sn_quat local = sn_quat_from_rotation_vector(sn_quat_unrotate(socket_of(senses, limb), turn));
    motors[limb].aim = sn_quat_mul(local, motors[limb].aim);
}

void sn_hold_still(sn_motor *motors, const sn_senses *senses, int limb)
{
    sn_quat frame = sn_quat_mul(senses->limbs[limb].rotation, senses->ragdoll->limbs[limb].frame.rotation);
    motors[limb].aim = sn_quat_relative(socket_of(senses, limb), frame);
    motors[limb].velocity = SN_VEC3_ZERO;
}

// A drive has no term for a plain torque. But its damper gives one in proportion to any speed that it lacks,
// so the torque is asked for as extra speed. It then shares the drive's bound, and is solved implicitly.
static sn_joint_drive drive_for(const sn_senses *senses, int index, const sn_motor *motor, sn_vec3 torque)
{
    const sn_anatomy *anatomy = senses->anatomy;
    const sn_limb *limbs = senses->ragdoll->limbs;
    float inertia = limbs[index].inertia, rate = motor->tension.rate / anatomy->tempo;
    if (anatomy->foot_limbs >> index & 1)
        inertia = sn_maxf(inertia, LEAST_INERTIA * limbs[senses->ragdoll->rig->limbs[index].parent].inertia);
    inertia += motor->added_inertia + limbs[index].held_inertia;
    float substep = senses->env->dt / (float)senses->env->substeps;
    float damper = inertia * rate * (2 * motor->tension.damping + substep * rate);
    float most = motor->tension.power * 9.81f * anatomy->mass * anatomy->height;
    sn_vec3 local = sn_quat_unrotate(socket_of(senses, index), sn_vec3_clamp_length(torque, most));
    return (sn_joint_drive){.target = sn_quat_normalize(motor->aim),
                            .velocity = sn_vec3_add_scaled(motor->velocity, local, 1 / damper),
                            .hertz = rate / (2 * SN_PI),
                            .damping = motor->tension.damping,
                            .max_torque = most,
                            .inertia = inertia};
}

// Each joint's torque cancels the forces on all the limbs below it: the transpose of the Jacobian.
void sn_set_motors(sn_ragdoll *ragdoll, const sn_senses *senses, const sn_motor *motors)
{
    sn_vec3 forces[SN_MAX_LIMBS], torques[SN_MAX_LIMBS]; // about each limb's centre
    for (int i = 0; i < ragdoll->count; i++) {
        forces[i] = motors[i].force;
        torques[i] = motors[i].torque;
    }
    for (int i = ragdoll->count - 1; i > 0; i--) {
        const sn_rig_limb *plan = &ragdoll->rig->limbs[i];
        sn_vec3 center = senses->limbs[i].position;
        sn_vec3 torque =
            sn_vec3_add(torques[i], sn_vec3_cross(sn_vec3_sub(center, sn_joint_place(senses, i)), forces[i]));
        sn_limb *limb = &ragdoll->limbs[i];
        limb->drive = drive_for(senses, i, &motors[i], sn_vec3_negate(torque));
        if (motors[i].may_strain)
            limb->needs_refit |= sn_widen_limits(limb, limb->drive.target, plan->is_hinge);

        sn_vec3 arm = sn_vec3_sub(center, senses->limbs[plan->parent].position);
        forces[plan->parent] = sn_vec3_add(forces[plan->parent], forces[i]);
        torques[plan->parent] =
            sn_vec3_add(torques[plan->parent], sn_vec3_add(torques[i], sn_vec3_cross(arm, forces[i])));
    }
}

#include "character/balance/flinch.h"
#include "character/balance/level.h"
#include "character/balance/running.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"

// Of its height.
static const float CENTER_HEIGHT = 0.55f;
static const float EASY_SHIFT = 0.1f; // of a footfall: about a foot's length, and half what a runner can do
static const float HIGH_FOOT = 0.12f; // over the other: more than a stair
static const float GRADE_SPAN = 0.6f; // several stairs
static const float TRUNK_GYRATION = 0.18f; // gives the trunk's inertia about the hips, with the whole mass
// For a person.
static const float WALKING_LIFT = 0.2f;            // seconds: metres that a foot is higher for each m/s
static const float RATE = 8, DAMPING_RATIO = 0.6f; // of the trunk on its muscles; rad/s
static const float TROT = 0.6f;                    // m/s of descent: a stair to each quick step
static const float FASTEST_SPIN = 4;               // rad/s
static const float UNSEEN = 1e-3f;                 // radians

static bool has_a_leg_up(const sn_figure *figure, float speed)
{
    const sn_humanoid *body = &figure->model->humanoid;
    if (!body->found || body->legs[SN_LEFT].foot < 0 || body->legs[SN_RIGHT].foot < 0)
        return false;
    float gap = sn_pose_position(&figure->pose, body->legs[SN_LEFT].foot).y -
                sn_pose_position(&figure->pose, body->legs[SN_RIGHT].foot).y;
    return fabsf(gap) * figure->scale > HIGH_FOOT * figure->height + WALKING_LIFT * sn_tempo(figure) * speed;
}

// Each foot is then caught rather than placed, as a runner's is.
static bool trots_downhill(const sn_controller *controller, const sn_environment *env,
                           const sn_figure *figure)
{
    float height = figure->height, speed = sn_vec3_length(controller->walked);
    sn_vec3 half = sn_vec3_scale(sn_vec3_normalize(controller->walked), 0.5f * GRADE_SPAN * height);
    sn_vec3 above = sn_raised(figure->transform.position, 0.5f * height), down = {0, -1, 0};
    sn_query_hit behind, ahead;
    return speed > 0 && sn_ray_to_level(controller, env, sn_vec3_sub(above, half), down, height, &behind) &&
           sn_ray_to_level(controller, env, sn_vec3_add(above, half), down, height, &ahead) &&
           behind.distance > 0 &&
           speed * (behind.point.y - ahead.point.y) > TROT * sn_tempo(figure) * GRADE_SPAN * height;
}

// A change of speed v moves the capture point by v / w (see pendulum.h), and a foot that is on its way down
// need only land that much farther.
float sn_stride_allowance(const sn_controller *controller, const sn_environment *env, const sn_figure *figure)
{
    float speed =
        sn_maxf(sn_vec3_length(controller->walked), sn_vec3_length(sn_flat(figure->wanted_velocity)));
    if ((speed <= SN_BRISK_WALK * sn_tempo(figure) && !has_a_leg_up(figure, speed) &&
         !trots_downhill(controller, env, figure)) ||
        sn_is_on_ice(&controller->footing, env))
        return 0;
    return EASY_SHIFT * figure->height * sqrtf(fabsf(env->gravity.y) / (CENTER_HEIGHT * figure->height));
}

static int waist_of(const sn_figure *figure)
{
    return figure->model->humanoid.found ? figure->model->humanoid.spine : -1;
}

void sn_flinch_at(sn_flinch *flinch, const sn_figure *figure, const sn_blow *blow)
{
    if (waist_of(figure) < 0)
        return;
    sn_vec3 arm = blow->has_point ? sn_vec3_sub(blow->point,
                                                sn_world_joint(figure, figure->model->humanoid.hips).position)
                                  : SN_VEC3_ZERO;
    float gyration = TRUNK_GYRATION * figure->height;
    sn_vec3 spin = sn_vec3_add_scaled(flinch->spin, sn_vec3_cross(arm, blow->impulse),
                                      1 / (figure->mass * gyration * gyration));
    flinch->spin = sn_vec3_clamp_length(spin, FASTEST_SPIN / sn_tempo(figure));
}

sn_vec3 sn_flinch_velocity(const sn_flinch *flinch, const sn_ragdoll *ragdoll, const sn_figure *figure)
{
    if (waist_of(figure) < 0)
        return SN_VEC3_ZERO;
    sn_vec3 waist = sn_world_joint(figure, waist_of(figure)).position, moment = SN_VEC3_ZERO;
    for (uint64_t left = sn_rig_limbs_under(ragdoll->rig, waist_of(figure)); left; left &= left - 1) {
        int limb = __builtin_ctzll(left);
        moment = sn_vec3_add_scaled(moment, sn_vec3_sub(sn_posed_limb(ragdoll, figure, limb).position, waist),
                                    ragdoll->limbs[limb].mass);
    }
    return sn_vec3_scale(sn_vec3_cross(flinch->spin, moment), 1 / figure->mass);
}

void sn_show_flinch(sn_flinch *flinch, sn_figure *figure, float dt)
{
    float rate = RATE / sn_tempo(figure);
    if (sn_vec3_length(flinch->angle) + sn_vec3_length(flinch->spin) / rate < UNSEEN ||
        waist_of(figure) < 0) {
        *flinch = (sn_flinch){0};
        return;
    }
    // Implicit Euler, which is stable at any tick rate.
    flinch->spin = sn_vec3_scale(sn_vec3_add_scaled(flinch->spin, flinch->angle, -rate * rate * dt),
                                 1 / (1 + rate * dt * (2 * DAMPING_RATIO + rate * dt)));
    flinch->angle = sn_vec3_add_scaled(flinch->angle, flinch->spin, dt);
    sn_pose_rotate(&figure->pose, waist_of(figure),
                   sn_quat_from_rotation_vector(sn_quat_unrotate(figure->transform.rotation, flinch->angle)));
}

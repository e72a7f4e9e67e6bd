#include "character/controller/traction.h"
#include "character/common/upright.h"

static const float SOLE_FRICTION = 0.7f;
static const float LIFT_OFF_SPEED = 0.05f; // m/s

sn_traction sn_begin_traction(const sn_controller *controller)
{
    return (sn_traction){.velocity = controller->walked};
}

void sn_end_traction(sn_traction *traction, sn_controller *controller)
{
    controller->knockback = sn_vec3_add(controller->knockback, traction->velocity);
    controller->written_walk = traction->velocity;
    traction->velocity = SN_VEC3_ZERO;
}

// The speed that gravity gives it in a tick.
static float fall_of(const sn_controller *controller, const sn_environment *env)
{
    return -env->gravity.y * controller->gravity_scale * env->dt;
}

// What the legs add to `velocity` in a tick. A pull upwards takes weight off the feet, and a load adds to it.
static sn_vec3 drive_for(const sn_traction *traction, const sn_controller *controller,
                         const sn_environment *env, const sn_figure *figure, sn_vec3 velocity)
{
    if (!sn_footing_is_ground(&controller->footing) ||
        !sn_body_is_alive(env->world, controller->footing.body))
        return SN_VEC3_ZERO;
    float friction = sqrtf(SOLE_FRICTION * sn_body_describe(env->world, controller->footing.body).friction);
    float most = sn_clampf(friction * (fall_of(controller, env) - traction->lift), 0,
                           controller->push_force / figure->mass * env->dt);
    return sn_vec3_clamp_length(sn_vec3_sub(traction->wanted, velocity), most);
}

sn_vec3 sn_travel_by_traction(sn_traction *traction, sn_controller *controller, const sn_environment *env,
                              const sn_figure *figure, sn_vec3 wanted)
{
    traction->velocity = sn_vec3_add(traction->velocity, controller->knockback);
    controller->knockback = controller->written_walk = SN_VEC3_ZERO;
    traction->wanted = sn_vec3_scale(sn_flat(wanted), 1 / env->dt);
    traction->drive = drive_for(traction, controller, env, figure, traction->velocity);
    return sn_raised(sn_vec3_scale(sn_vec3_add(traction->velocity, traction->drive), env->dt), wanted.y);
}

void sn_push_off_ground(const sn_traction *traction, const sn_controller *controller,
                        const sn_environment *env, const sn_figure *figure)
{
    const sn_footing *footing = &controller->footing;
    if (sn_body_get_type(env->world, footing->body) != SN_BODY_DYNAMIC ||
        sn_body_owner(env->world, footing->body))
        return;
    float mass = sn_minf(figure->mass, 4 * sn_body_mass(env->world, footing->body)); // as for its weight
    sn_body_apply_load(env->world, footing->body, sn_vec3_scale(traction->reaction, mass / env->dt),
                       footing->point, NULL);
}

void sn_add_contacts(const sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                     sn_vec3 *change, sn_vec3 *shift)
{
    if (controller->locked_bracing || !sn_is_pressed(controller, env))
        return;
    *change = sn_vec3_add(
        *change, sn_vec3_sub(sn_body_velocity(env->world, controller->body), controller->body_velocity));
    *shift =
        sn_vec3_add(*shift, sn_vec3_sub(sn_body_transform(env->world, controller->body).position,
                                        sn_mover_center(&controller->shape, figure->transform.position)));
}

void sn_take_pull(sn_traction *traction, sn_controller *controller, const sn_environment *env,
                  sn_figure *figure, sn_vec3 change, sn_vec3 shift)
{
    controller->bracing = 0;
    float fall = fall_of(controller, env);
    traction->lift = 0;
    if (!sn_footing_is_ground(&controller->footing)) {
        controller->rise_speed += change.y;
        figure->velocity.y = controller->rise_speed;
    } else if (change.y > fall + LIFT_OFF_SPEED) {
        sn_leave_ground(controller, change.y - fall);
    } else {
        traction->lift = change.y;
        shift.y = 0;
    }
    // The legs could not know the pull before the step, so they answer it now.
    sn_vec3 walked = sn_vec3_clamp_length(controller->walked,
                                          sn_vec3_length(sn_vec3_add(traction->velocity, traction->drive)));
    sn_vec3 adrift = sn_vec3_add(sn_vec3_sub(walked, traction->drive), sn_flat(change));
    sn_vec3 drive = drive_for(traction, controller, env, figure, adrift);
    traction->velocity = sn_vec3_clamp_length(sn_vec3_add(adrift, drive), SN_MAX_CHARACTER_SPEED);
    traction->reaction = sn_raised(sn_vec3_negate(drive), traction->lift);
    figure->velocity = sn_vec3_add(figure->velocity, sn_vec3_sub(traction->velocity, walked));
    controller->walked = traction->velocity;
    sn_controller_shove(controller, env, figure,
                        sn_vec3_add_scaled(shift, sn_vec3_sub(drive, traction->drive), 0.5f * env->dt));
}

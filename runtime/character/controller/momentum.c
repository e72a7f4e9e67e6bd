// A controller's momentum: what blows, jumps and the game give it, apart from its own walking.
#include "character/common/upright.h"
#include "character/controller/controller.h"

static const float LIFT_OFF_SPEED = 0.3f; // m/s: a slighter knock upwards leaves it on the ground
static const float SAME_SPEED = 1e-4f;    // m/s: the rounding of a velocity that was read and written back

sn_vec3 sn_velocity_of_ground(const sn_environment *env, const sn_footing *footing)
{
    return sn_ground_velocity_at(env->world, footing, footing->point);
}

void sn_leave_ground(sn_controller *controller, float speed)
{
    controller->rise_speed = speed + controller->ground_velocity.y;
    controller->ground_velocity.y = 0;
    controller->footing = (sn_footing){0};
    controller->wedged = controller->stuck = false;
}

void sn_controller_knock(sn_controller *controller, sn_vec3 change)
{
    controller->knockback =
        sn_vec3_clamp_length(sn_vec3_add(controller->knockback, sn_flat(change)), SN_MAX_CHARACTER_SPEED);
    if (!sn_footing_is_ground(&controller->footing))
        controller->rise_speed = sn_minf(controller->rise_speed + change.y, SN_MAX_CHARACTER_SPEED);
    else if (change.y > LIFT_OFF_SPEED)
        sn_leave_ground(controller, sn_minf(change.y, SN_MAX_CHARACTER_SPEED));
}

// On the ground, the speed that it already has is that of the slope or the stairs, and lifts nothing.
static void set_rise(sn_controller *controller, const sn_figure *figure, float speed, float least)
{
    float over_ground = speed - controller->ground_velocity.y;
    if (!sn_footing_is_ground(&controller->footing))
        controller->rise_speed = speed;
    else if (speed > figure->velocity.y + SAME_SPEED && over_ground > least)
        sn_leave_ground(controller, over_ground);
}

void sn_controller_set_vertical_speed(sn_controller *controller, const sn_figure *figure, float speed)
{
    set_rise(controller, figure, speed, SAME_SPEED);
}

bool sn_controller_set_velocity(sn_controller *controller, const sn_figure *figure, sn_vec3 velocity)
{
    sn_vec3 change = sn_flat(sn_vec3_sub(velocity, figure->velocity));
    bool is_changed = sn_vec3_length(change) > SAME_SPEED;
    if (fabsf(change.x) > SAME_SPEED)
        controller->written_axes.x = 1;
    if (fabsf(change.z) > SAME_SPEED)
        controller->written_axes.z = 1;
    // A blow from the last step has yet to show in the figure's velocity, and a stop cancels that too.
    bool stops_blow =
        sn_vec3_equal(sn_flat(velocity), SN_VEC3_ZERO) && !sn_vec3_equal(controller->knockback, SN_VEC3_ZERO);
    if (is_changed || stops_blow) {
        if (!sn_footing_is_ground(&controller->footing))
            controller->ground_velocity = SN_VEC3_ZERO;
        controller->knockback = sn_flat(sn_vec3_sub(velocity, controller->ground_velocity));
        controller->walked = controller->written_walk =
            sn_part_within(controller->walked, controller->knockback);
    }
    set_rise(controller, figure, velocity.y, LIFT_OFF_SPEED);
    return is_changed;
}

void sn_discount_walking(sn_controller *controller, sn_vec3 walk)
{
    controller->knockback =
        sn_vec3_sub(controller->knockback, sn_part_within(controller->written_walk, walk));
    controller->written_walk = SN_VEC3_ZERO;
}

void sn_keep_written_velocity(sn_controller *controller, sn_vec3 before)
{
    sn_vec3 gain = sn_vec3_sub(controller->ground_velocity, before);
    controller->knockback = sn_vec3_sub(controller->knockback, sn_vec3_mul(gain, controller->written_axes));
    controller->written_axes = SN_VEC3_ZERO;
}

void sn_board(sn_controller *controller, sn_vec3 ground_velocity)
{
    sn_vec3 gain = sn_flat(sn_vec3_sub(ground_velocity, controller->ground_velocity));
    controller->knockback = sn_vec3_sub(controller->knockback, sn_part_within(gain, controller->knockback));
    controller->ground_velocity = ground_velocity;
}

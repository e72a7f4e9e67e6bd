#include "character/pose/leaning.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/rig/proportions.h"

// Of its height.
static const float CENTER_HEIGHT = 0.56f, SHOULDER_HEIGHT = 0.8f;
static const float MAX_STRIDE = 0.1f; // that the feet go towards a pull: they stay within the capsule
static const float MAX_SINK = 0.36f, MAX_GIVE = 0.08f; // of the trunk: downwards, and any other way

static const float MAX_LEAN = 0.3f; // a sine
static const float STOOP = 0.9f;    // radians that the trunk bends forwards at the deepest
// For a person.
static const float LEAN_TIME = 0.3f, RELAX_TIME = 0.15f;     // seconds
static const float SPRING_RATE = 14;                         // rad/s, critically damped
static const float CROUCH_SPEED = 0.7f, RISING_SPEED = 0.3f; // m/s
static const float CROUCH_GAIN = 3;                          // m/s for a load of its own weight too many

void sn_begin_leaning(sn_leaning *leaning, const sn_model *model)
{
    sn_leg_def legs[SN_MAX_LEGS];
    *leaning = (sn_leaning){.leg_count = sn_find_legs(model, legs)};
    for (int i = 0; i < leaning->leg_count; i++)
        leaning->legs[i] = sn_measure_leg(model, legs[i]);
}

// Turns the whole pose about its origin and shifts it, and bends the legs to leave the feet moved by `stride`
// alone. All is in model space.
static void move_over_feet(const sn_leaning *leaning, sn_pose *pose, sn_transform motion, sn_vec3 stride)
{
    sn_vec3 ankles[SN_MAX_LEGS];
    for (int i = 0; i < leaning->leg_count; i++)
        ankles[i] = sn_vec3_add(sn_pose_position(pose, leaning->legs[i].joints.foot), stride);
    sn_tilt_roots(pose, motion.rotation);
    sn_shift_roots(pose, motion.position);
    sn_pose_update(pose);
    for (int i = 0; i < leaning->leg_count; i++)
        sn_bend_leg(&leaning->legs[i], pose, ankles[i], sn_quat_inverse(motion.rotation));
    sn_pose_update(pose);
}

// From 0 to 1.
static float how_far_sunk(const sn_leaning *leaning, const sn_figure *figure)
{
    return sn_clampf(-leaning->give.y / (MAX_SINK * figure->height), 0, 1);
}

// Standing still, it leans against a pull only by putting its feet towards it. If its shoulders went away,
// they would tighten what pulls.
void sn_lean(sn_leaning *leaning, sn_figure *figure, const sn_burden *burden, float dt)
{
    if (!figure->model->humanoid.found)
        return;
    float memory = sn_decay(dt / sn_tempo(figure), LEAN_TIME);
    float most = MAX_LEAN * sn_maxf(1 - 3 * how_far_sunk(leaning, figure), 0);
    sn_vec3 carrying =
        sn_vec3_scale(sn_vec3_cross(SN_VEC3_Y, burden->torque), 1 / (CENTER_HEIGHT * figure->height));
    sn_vec3 hauling = sn_vec3_clamp_length(
        burden->thrust, burden->is_walking ? most : sn_minf(most, MAX_STRIDE / SHOULDER_HEIGHT));
    leaning->carrying = sn_vec3_lerp(sn_vec3_clamp_length(carrying, 0.5f * most), leaning->carrying, memory);
    leaning->hauling = sn_vec3_lerp(hauling, leaning->hauling, memory);

    sn_quat rotation = figure->transform.rotation;
    sn_vec3 lean = sn_quat_unrotate(rotation, sn_vec3_add(leaning->carrying, leaning->hauling));
    sn_quat tilt = sn_quat_between(SN_VEC3_Y, sn_raised(lean, sqrtf(1 - sn_vec3_length_squared(lean))));
    sn_vec3 stride = sn_vec3_clamp_length(
        sn_vec3_scale(sn_quat_unrotate(rotation, leaning->hauling), -SHOULDER_HEIGHT), MAX_STRIDE);
    stride = sn_vec3_scale(stride, figure->height / figure->scale);
    float sink = 0; // so that the legs still reach
    for (int i = 0; i < leaning->leg_count; i++) {
        sn_vec3 ankle = sn_pose_position(&figure->pose, leaning->legs[i].joints.foot);
        sink = sn_maxf(sink, sn_quat_rotate(tilt, ankle).y - ankle.y);
    }
    move_over_feet(leaning, &figure->pose, (sn_transform){sn_raised(stride, -sink), tilt}, stride);
}

// Stairs move the figure in jumps, and its pose smoothly.
static sn_vec3 feet_of(const sn_figure *figure)
{
    return sn_raised(figure->transform.position, figure->pose_lag);
}

// A person who sinks bends forwards, with the hips going back.
static void give_way(const sn_leaning *leaning, sn_figure *figure)
{
    sn_vec3 to = sn_vec3_add(feet_of(figure), leaning->trunk);
    sn_vec3 from = sn_world_to_model(figure, sn_vec3_sub(to, leaning->give));
    float stoop = figure->model->humanoid.found ? STOOP * sn_smoothstep(how_far_sunk(leaning, figure)) : 0;
    sn_quat turn = sn_quat_axis_angle(sn_quat_rotate(sn_facing_rotation(figure->model), SN_VEC3_X), stoop);
    sn_vec3 shift = sn_vec3_sub(sn_world_to_model(figure, to), sn_quat_rotate(turn, from));
    move_over_feet(leaning, &figure->pose, (sn_transform){shift, turn}, SN_VEC3_ZERO);
}

void sn_take_up_trunk(sn_leaning *leaning, sn_figure *figure, sn_vec3 point)
{
    leaning->trunk = sn_vec3_add(sn_vec3_sub(point, feet_of(figure)), leaning->give);
    leaning->trunk_velocity = SN_VEC3_ZERO;
    give_way(leaning, figure);
}

// The spring is integrated implicitly, so that it is stable at any tick rate.
void sn_suspend_trunk(sn_leaning *leaning, sn_figure *figure, sn_vec3 point, float strength, float dt)
{
    sn_vec3 animated = sn_vec3_sub(point, feet_of(figure)), velocity = leaning->trunk_velocity;
    float rate = SPRING_RATE / sn_tempo(figure), damping = (1 + rate * dt) * (1 + rate * dt);
    sn_vec3 next = sn_vec3_add_scaled(velocity, sn_vec3_sub(animated, leaning->trunk), rate * rate * dt);
    sn_vec3 change = sn_vec3_sub(sn_vec3_scale(next, 1 / damping), velocity);
    velocity = sn_vec3_add(velocity, sn_vec3_clamp_length(change, strength * dt));

    sn_vec3 give = sn_vec3_sub(sn_vec3_add_scaled(leaning->trunk, velocity, dt), animated);
    float most = MAX_GIVE * figure->height,
          deepest = leaning->leg_count > 0 ? MAX_SINK * figure->height : most;
    leaning->give = sn_raised(sn_vec3_clamp_length(sn_flat(give), most), sn_clampf(give.y, -deepest, most));
    if (give.y < -deepest)
        velocity.y = sn_maxf(velocity.y, 0);
    leaning->trunk = sn_vec3_add(animated, leaning->give);
    leaning->trunk_velocity = velocity;
    give_way(leaning, figure);
}

void sn_relax_trunk(sn_leaning *leaning, sn_figure *figure, float dt)
{
    sn_vec3 give = sn_vec3_scale(leaning->give, sn_decay(dt / sn_tempo(figure), RELAX_TIME));
    leaning->trunk = sn_vec3_add(leaning->trunk, sn_vec3_sub(give, leaning->give));
    leaning->give = give;
    give_way(leaning, figure);
}

void sn_crouch_trunk(sn_leaning *leaning, sn_figure *figure, sn_vec3 point, float excess, float dt)
{
    float speed = sn_clampf(CROUCH_GAIN * excess, -RISING_SPEED, CROUCH_SPEED) * sn_tempo(figure);
    leaning->give = sn_v3(0, sn_clampf(leaning->give.y - speed * dt, -MAX_SINK * figure->height, 0), 0);
    sn_take_up_trunk(leaning, figure, point);
}

void sn_press_trunk(sn_leaning *leaning, float change, float shift)
{
    leaning->trunk_velocity.y += change;
    leaning->trunk.y += shift;
}

bool sn_is_upright(const sn_leaning *leaning)
{
    const float unseen = 1e-3f;
    return sn_vec3_length(leaning->carrying) + sn_vec3_length(leaning->hauling) +
               sn_vec3_length(leaning->give) <
           unseen;
}

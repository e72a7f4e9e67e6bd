#include "character/balance/swing.h"
#include "character/balance/crossing.h"
#include "character/balance/terrain.h"
#include "character/common/upright.h"

// In leg lengths.
static const float LEAST_LIFT = 0.06f, MOST_LIFT = 0.1f;
static const float CLEARANCE = 0.04f, FARTHEST_REACH = 0.56f; // over a stair, and from under the hip
static const float FOLDED = 0.4f, KNEE_ROOM = 0.25f;          // from a hip to its ankle, and under a knee
static const float KNEE_OUT = 0.8f, KNEE_NOTICE = 0.12f;      // radians, and seconds for a person
static const float LANDING_SPEED = 0.45f;                     // m/s, for a person
static const float APEX = 0.45f;                              // of the swing's duration
static const float EARLY = 0.06f;         // of that: the foot is over its place this much before it lands
static const float COMMITTED = 0.4f;      // of that: from then on it lands on time
static const float SLOWEST_SWING = 0.42f; // seconds, for a person
static const float AGILITY = 130;         // m/s^2 of a foot
static const float LATE_AGILITY = 60;     // of that, what is left for a change of mind once it is committed
static const float GLIDE = 0.2f;          // a foot that lags stays this much higher for each metre
static const float HURDLING = 60;         // m/s^2 upwards, to get over a riser

void sn_begin_swing(sn_stride *stride, const sn_senses *senses, int side, float duration)
{
    const sn_foot_sense *foot = &senses->feet[side];
    sn_body_id body = senses->ragdoll->limbs[senses->anatomy->legs[side].end].body;
    *stride = (sn_stride){.is_swinging = true,
                          .duration = duration,
                          .start_height = foot->ankle.y,
                          .ankle = foot->ankle,
                          .velocity = sn_body_point_velocity(senses->env->world, body, foot->ankle),
                          .rotation = foot->sole.rotation};
}

void sn_join_swing(sn_stride *stride, const sn_senses *senses, int side)
{
    sn_vec3 way = sn_vec3_normalize(sn_flat(sn_vec3_sub(senses->velocity, senses->ground.velocity)));
    float ahead = sn_vec3_dot(sn_vec3_sub(stride->ankle, senses->feet[side].hip), way);
    stride->time = 0.5f * stride->duration * sn_clampf(0.5f + ahead / senses->anatomy->leg_length, 0, 1);
    stride->start_height = sn_minf(stride->start_height, senses->feet[!side].ankle.y);
}

typedef struct path_point {
    float place, speed;
} path_point;

// One tick along the cubic that joins two states in `time`.
static path_point follow_cubic(path_point from, path_point to, float time, float dt)
{
    time = sn_maxf(time, 2 * dt);
    float mean = (to.place - from.place) / time, s = dt / time;
    float second = 3 * mean - 2 * from.speed - to.speed, third = from.speed + to.speed - 2 * mean;
    return (path_point){from.place + dt * (from.speed + s * (second + s * third)),
                        from.speed + s * (2 * second + 3 * s * third)};
}

static bool is_committed(const sn_stride *stride)
{
    return stride->time >= COMMITTED * stride->duration;
}

// A leg can accelerate its foot only so hard. Early in a swing it takes the time that the step needs, and
// late in one it lands as near as it can.
static sn_vec3 within_reach(sn_stride *stride, const sn_senses *senses, const sn_pendulum *pendulum, int side,
                            sn_vec3 landing)
{
    float tempo = senses->anatomy->tempo, left = sn_maxf(stride->duration - stride->time, 0);
    sn_vec3 sole =
        sn_vec3_sub(stride->ankle, sn_quat_rotate(stride->rotation, senses->anatomy->soles[side].ankle));
    sn_vec3 coasting = sn_flat(
        sn_vec3_add_scaled(sole, sn_vec3_sub(stride->velocity, pendulum->ground_velocity), 0.4f * left));
    if (is_committed(stride)) {
        sn_vec3 aim = stride->has_aim ? sn_vec3_add_scaled(stride->aim, sn_flat(pendulum->ground_velocity),
                                                           senses->env->dt)
                                      : coasting;
        landing = sn_vec3_add(
            aim, sn_vec3_clamp_length(sn_vec3_sub(landing, aim), LATE_AGILITY * left * senses->env->dt / 3));
    }
    sn_vec3 change = sn_vec3_sub(landing, coasting);
    float needed = sqrtf(6 * sn_vec3_length(change) / AGILITY);
    float longest = !is_committed(stride) ? SLOWEST_SWING * tempo : stride->allowed;
    left = sn_maxf(left, sn_minf(needed, longest - stride->time));
    stride->duration = sn_maxf(stride->duration, left > 0 ? stride->time + left : 0);
    stride->allowed = stride->duration;
    return sn_vec3_add(coasting, sn_vec3_clamp_length(change, AGILITY * left * left / 6 +
                                                                  0.02f * senses->anatomy->leg_length));
}

static void choose_landing(sn_stride *stride, const sn_senses *senses, const sn_pendulum *pendulum, int side,
                           sn_vec3 landing)
{
    landing = within_reach(stride, senses, pendulum, side, landing);
    sn_vec3 hip = sn_vec3_add_scaled(sn_flat(senses->feet[side].hip), pendulum->velocity,
                                     sn_maxf(stride->duration - stride->time, 0));
    stride->aim = sn_vec3_add(
        hip, sn_vec3_clamp_length(sn_vec3_sub(landing, hip), FARTHEST_REACH * senses->anatomy->leg_length));
    stride->has_aim = true;
    sn_foothold hold = sn_find_foothold(senses, side, stride->aim, pendulum->floor);
    stride->has_ground = hold.has_ground;
    stride->landing = hold.point;
    stride->normal = hold.normal;
    if (is_committed(stride)) // it keeps to the tread that it has chosen
        stride->aim = sn_flat(hold.point);
}

// How much farther the sole hangs under the ankle than it would if it were flat.
static float toe_drop(const sn_senses *senses, int side, sn_vec3 normal)
{
    const sn_sole *sole = &senses->anatomy->soles[side];
    sn_vec3 up = sn_quat_unrotate(senses->feet[side].sole.rotation, normal);
    float depth =
        sn_vec3_dot(sole->ankle, up) + fabsf(up.x) * sole->half_width + fabsf(up.z) * sole->half_length;
    return sn_maxf(depth - sole->ankle.y, 0);
}

// The change of velocity that takes the foot over a riser ahead of it, and keeps it off a tread that it is
// leaving.
static sn_vec3 clear_terrain(const sn_stride *stride, const sn_senses *senses, int side, sn_vec3 goal,
                             sn_vec3 velocity, sn_vec3 before)
{
    const sn_sole *sole = &senses->anatomy->soles[side];
    float dt = senses->env->dt, clearance = CLEARANCE * senses->anatomy->leg_length;
    sn_vec3 travel = sn_flat(sn_vec3_sub(goal, stride->ankle)), way = sn_vec3_normalize(travel);
    sn_vec3 middle =
        sn_vec3_sub(stride->ankle, sn_quat_rotate(senses->feet[side].sole.rotation, sole->ankle));
    middle.y = stride->ankle.y - sole->ankle.y - toe_drop(senses, side, SN_VEC3_Y);
    float speed = sn_vec3_dot(velocity, way), rising = velocity.y, slowed = speed;

    sn_hurdle hurdle = sn_find_hurdle(senses, side, middle, travel);
    if (hurdle.top > middle.y) {
        float room = sn_maxf(hurdle.distance - clearance, 0), rise = hurdle.top + clearance - middle.y;
        float soonest = (sqrtf(before.y * before.y + 2 * HURDLING * rise) - before.y) / HURDLING;
        slowed =
            sn_maxf(sn_minf(speed, room / soonest), sn_minf(speed, sn_vec3_dot(before, way) - AGILITY * dt));
        // As fast as it must rise to be over in time, and no faster than it can stop.
        float time = sn_maxf(
            room / sn_maxf(speed + 0.5f * sn_maxf(speed - sn_vec3_dot(before, way), 0) * soonest / dt, 1e-3f),
            dt);
        rising =
            sn_maxf(rising, sn_minf(sn_minf(rise / time, sqrtf(HURDLING * rise)), before.y + HURDLING * dt));
    }
    float ground = sn_ground_under(senses, side, middle, way);
    if (ground > stride->landing.y + sn_rise_along(stride->normal, sn_vec3_negate(travel)) + 1.5f * clearance)
        rising = sn_maxf(rising,
                         sn_minf((ground + clearance - middle.y) / (3 * dt), before.y + 2 * HURDLING * dt));
    return sn_raised(sn_vec3_scale(way, slowed - speed), rising - velocity.y);
}

// How far an ankle can rise before its knee is shut, or it passes its hip and turns the leg over.
static float headroom(const sn_senses *senses, int side, sn_vec3 ankle)
{
    sn_vec3 leg = sn_vec3_sub(senses->feet[side].hip, ankle);
    float folded = FOLDED * senses->anatomy->leg_length;
    return leg.y -
           sqrtf(sn_maxf(folded * folded - sn_vec3_length_squared(sn_flat(leg)), 0.15f * folded * folded));
}

// A knee passes half a leg under its hip. Where that is near the ground, as on a hasty climb, it turns out.
static void spare_knee(sn_stride *stride, const sn_senses *senses, const sn_pendulum *pendulum, int side)
{
    float length = senses->anatomy->leg_length, tempo = senses->anatomy->tempo;
    sn_vec3 hip = sn_vec3_add_scaled(senses->feet[side].hip, pendulum->velocity, KNEE_NOTICE * tempo);
    float room = sn_drop_to(senses, sn_raised(hip, -0.5f * length), INFINITY) / length;
    float out = (side == SN_LEFT ? -KNEE_OUT : KNEE_OUT) * sn_clampf(1.25f * (1 - room / KNEE_ROOM), 0, 1);
    stride->knee_out = sn_lerpf(out, stride->knee_out, sn_decay(senses->env->dt, KNEE_NOTICE / 3 * tempo));
}

void sn_advance_swing(sn_stride *stride, const sn_senses *senses, const sn_pendulum *pendulum, int side,
                      sn_vec3 landing)
{
    const sn_anatomy *anatomy = senses->anatomy;
    float dt = senses->env->dt, length = anatomy->leg_length;
    choose_landing(stride, senses, pendulum, side, landing);
    float left = stride->duration - stride->time;

    sn_vec3 animated = sn_quat_rotate(senses->feet[side].animated.rotation, SN_VEC3_X);
    sn_quat flat = sn_lying_flat(sn_yaw_rotation(sn_heading(animated) - 0.5f * SN_PI), stride->normal);
    stride->rotation = sn_quat_nlerp(stride->rotation, flat, dt / sn_maxf(0.5f * left, 2 * dt));
    sn_vec3 goal = sn_vec3_add(stride->landing, sn_quat_rotate(flat, anatomy->soles[side].ankle));
    goal.y += toe_drop(senses, side, stride->normal);

    // The path is planned on the moving ground.
    sn_vec3 ground = pendulum->ground_velocity, at = stride->ankle;
    sn_vec3 speed = sn_vec3_sub(stride->velocity, ground);
    float across = left - EARLY * stride->duration, rising = APEX * stride->duration - stride->time;
    path_point x = follow_cubic((path_point){at.x, speed.x}, (path_point){goal.x, 0}, across, dt);
    path_point z = follow_cubic((path_point){at.z, speed.z}, (path_point){goal.z, 0}, across, dt);
    path_point y = {at.y, speed.y};
    float landing_speed = LANDING_SPEED * anatomy->tempo;
    if (rising > dt) {
        float far = sn_minf(sn_vec3_length(sn_flat(sn_vec3_sub(goal, at))) / length, 1);
        float top = sn_maxf(stride->start_height, goal.y) + sn_lerpf(LEAST_LIFT, MOST_LIFT, far) * length;
        y = follow_cubic(y, (path_point){top, 0}, rising, dt);
    } else {
        float late = sn_minf(sn_maxf(2 * dt - left, 0) * landing_speed, 0.1f * length);
        late -= GLIDE * sn_vec3_length(sn_flat(sn_vec3_sub(senses->feet[side].ankle, at)));
        y = follow_cubic(y, (path_point){goal.y - late, -landing_speed}, left, dt);
    }
    sn_swerve swerve = senses->feet[!side].ground.is_touching
                           ? sn_swerve_round_leg(senses, side, at, speed, goal, across)
                           : (sn_swerve){0};
    sn_vec3 velocity = sn_vec3_add(sn_vec3_add(sn_v3(x.speed, y.speed, z.speed), swerve.velocity), ground);
    sn_vec3 dodge = clear_terrain(stride, senses, side, goal, sn_vec3_sub(velocity, ground), speed);
    velocity = sn_vec3_add(velocity, dodge);
    swerve.offset = sn_vec3_add_scaled(swerve.offset, dodge, 0.5f * dt);
    float excess = sn_maxf(velocity.y - senses->pelvis.linear.y - headroom(senses, side, at) / (3 * dt), 0);
    velocity.y -= excess;
    swerve.offset.y -= excess * dt;
    stride->acceleration = sn_vec3_scale(sn_vec3_sub(velocity, stride->velocity), 1 / dt);
    stride->velocity = velocity;
    stride->ankle =
        sn_vec3_add_scaled(sn_vec3_add(sn_v3(x.place, y.place, z.place), swerve.offset), ground, dt);
    spare_knee(stride, senses, pendulum, side);
    stride->start_height += ground.y * dt;
    stride->time += dt;
}

#include "character/balance/swing.h"
#include "character/common/upright.h"

// In leg lengths.
static const float LEAST_LIFT = 0.06f, MOST_LIFT = 0.1f;
static const float HIGHEST_STEP = 0.5f, DEEPEST_STEP = 0.55f, UNEVEN = 0.04f;
static const float LANDING_SPEED = 0.45f; // m/s, for a person
static const float APEX = 0.45f;          // of the swing's duration
static const float EARLY = 0.1f;          // of that: the foot is over its place this much before it lands
static const float COMMITTED = 0.4f;      // of that: from then on it lands on time
static const float SLOWEST_SWING = 0.42f; // seconds, for a person
static const float AGILITY = 130;         // m/s^2 of a foot
static const float LATE_AGILITY = 60;     // of that, what is left for a change of mind once it is committed
static const float GLIDE = 0.2f;          // a foot that lags stays this much higher for each metre
enum { RETREATS = 4 };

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

static bool is_foothold(const sn_senses *senses, const sn_pendulum *pendulum, sn_vec3 from, sn_vec3 place,
                        sn_query_hit *hit)
{
    float length = senses->anatomy->leg_length;
    sn_vec3 above = sn_raised(place, pendulum->floor + HIGHEST_STEP * length);
    sn_vec3 way = sn_flat(sn_vec3_sub(place, from));
    from.y = above.y;
    return !sn_probe(senses, from, sn_vec3_normalize(way),
                     sn_vec3_length(way) + senses->anatomy->soles[0].half_length, hit) &&
           sn_probe(senses, above, sn_v3(0, -1, 0), (HIGHEST_STEP + DEEPEST_STEP) * length, hit) &&
           hit->normal.y > 0.6f;
}

static bool is_level_with(const sn_stride *stride, const sn_senses *senses, sn_vec3 offset)
{
    float length = senses->anatomy->leg_length;
    sn_vec3 place = sn_vec3_add(stride->landing, sn_raised(offset, sn_rise_along(stride->normal, offset)));
    sn_query_hit hit;
    return sn_probe(senses, sn_raised(place, 0.3f * length), sn_v3(0, -1, 0), (0.3f + UNEVEN) * length,
                    &hit) &&
           hit.point.y < place.y + UNEVEN * length;
}

// The share of half a sole that would be over a drop or in a riser.
static float overhang_of(const sn_stride *stride, const sn_senses *senses, sn_vec3 half)
{
    if (is_level_with(stride, senses, half))
        return 0;
    float level = 0;
    for (int halving = 1; halving <= 3; halving++) {
        float farther = level + 1 / (float)(1 << halving);
        level = is_level_with(stride, senses, sn_vec3_scale(half, farther)) ? farther : level;
    }
    return 1 - level;
}

// It draws back towards the hip until there is ground, and then keeps the whole sole on one tread.
static void find_foothold(sn_stride *stride, const sn_senses *senses, const sn_pendulum *pendulum, int side,
                          sn_vec3 landing)
{
    sn_vec3 hip = sn_flat(senses->feet[side].hip);
    sn_query_hit hit;
    stride->has_ground = false;
    for (int i = 0; i < RETREATS && !stride->has_ground; i++)
        stride->has_ground =
            is_foothold(senses, pendulum, hip, sn_vec3_lerp(landing, hip, (float)i / (RETREATS - 1)), &hit);
    stride->landing = stride->has_ground ? hit.point : sn_raised(landing, pendulum->floor);
    stride->normal = stride->has_ground ? hit.normal : SN_VEC3_Y;
    if (!stride->has_ground)
        return;
    sn_vec3 toes =
        sn_quat_rotate(senses->heading, sn_v3(0, 0, 1.15f * senses->anatomy->soles[side].half_length));
    float overhang = overhang_of(stride, senses, toes) - overhang_of(stride, senses, sn_vec3_negate(toes));
    sn_vec3 shift = sn_vec3_scale(toes, -overhang);
    stride->landing = sn_vec3_add(stride->landing, sn_raised(shift, sn_rise_along(stride->normal, shift)));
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

// On its way past, a foot keeps this far from the other shin.
static sn_vec3 detour(const sn_stride *stride, const sn_senses *senses, int side, sn_vec3 goal)
{
    sn_vec3 path = sn_flat(sn_vec3_sub(goal, stride->ankle)), way = sn_vec3_normalize(path);
    sn_vec3 other = sn_flat(sn_vec3_sub(senses->feet[!side].ankle, stride->ankle));
    float along = sn_vec3_dot(other, way), room = 3 * senses->anatomy->soles[side].half_width;
    sn_vec3 aside = sn_vec3_add_scaled(other, way, -along);
    if (along <= 0 || along >= sn_vec3_length(path) || sn_vec3_length(aside) >= room)
        return SN_VEC3_ZERO;
    return sn_vec3_scale(sn_vec3_normalize(aside), -2 * (room - sn_vec3_length(aside)));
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
    if (stride->time >= COMMITTED * stride->duration) {
        sn_vec3 aim = stride->has_aim ? sn_vec3_add_scaled(stride->aim, sn_flat(pendulum->ground_velocity),
                                                           senses->env->dt)
                                      : coasting;
        landing = sn_vec3_add(
            aim, sn_vec3_clamp_length(sn_vec3_sub(landing, aim), LATE_AGILITY * left * senses->env->dt / 3));
    }
    sn_vec3 change = sn_vec3_sub(landing, coasting);
    float needed = sqrtf(6 * sn_vec3_length(change) / AGILITY);
    if (stride->time < COMMITTED * stride->duration)
        left = sn_maxf(left, sn_minf(needed, SLOWEST_SWING * tempo - stride->time));
    stride->duration = sn_maxf(stride->duration, left > 0 ? stride->time + left : 0);
    return sn_vec3_add(coasting, sn_vec3_clamp_length(change, AGILITY * left * left / 6 +
                                                                  0.02f * senses->anatomy->leg_length));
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

void sn_advance_swing(sn_stride *stride, const sn_senses *senses, const sn_pendulum *pendulum, int side,
                      sn_vec3 landing)
{
    const sn_anatomy *anatomy = senses->anatomy;
    float dt = senses->env->dt, left = stride->duration - stride->time, length = anatomy->leg_length;
    stride->aim = within_reach(stride, senses, pendulum, side, landing);
    stride->has_aim = true;
    find_foothold(stride, senses, pendulum, side, stride->aim);
    left = stride->duration - stride->time;

    sn_vec3 animated = sn_quat_rotate(senses->feet[side].animated.rotation, SN_VEC3_X);
    sn_quat flat = sn_lying_flat(sn_yaw_rotation(sn_heading(animated) - 0.5f * SN_PI), stride->normal);
    stride->rotation = sn_quat_nlerp(stride->rotation, flat, dt / sn_maxf(0.5f * left, 2 * dt));
    sn_vec3 goal = sn_vec3_add(stride->landing, sn_quat_rotate(flat, anatomy->soles[side].ankle));
    goal.y += toe_drop(senses, side, stride->normal);
    goal = sn_vec3_add(goal, detour(stride, senses, side, goal));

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
    sn_vec3 velocity = sn_vec3_add(sn_v3(x.speed, y.speed, z.speed), ground);
    stride->acceleration = sn_vec3_scale(sn_vec3_sub(velocity, stride->velocity), 1 / dt);
    stride->velocity = velocity;
    stride->ankle = sn_vec3_add_scaled(sn_v3(x.place, y.place, z.place), ground, dt);
    stride->start_height += ground.y * dt;
    stride->time += dt;
}

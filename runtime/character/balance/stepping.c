// A foot lands where the capture point is going to be, less the offset that keeps up the wanted velocity
// (Coros et al., 2010; Englsberger et al., 2011). The assist is asked only for what a step of a comfortable
// length cannot do.
#include "character/balance/stepping.h"
#include "character/balance/crossing.h"
#include "character/balance/flight.h"
#include "character/balance/hauling.h"
#include "character/balance/support.h"
#include "character/balance/swing.h"
#include "character/balance/terrain.h"
#include "character/common/upright.h"

// Seconds, for a person.
static const float EASY_SWING = 0.38f, HURRIED_SWING = 0.24f, LEAST_NOTICE = 0.1f, LOST_TIME = 0.08f;
static const float LONGEST_SHIFT = 0.6f, OVERDUE = 0.35f, LONGEST_WAIT = 0.08f;
static const float TRUST_TIME = 0.06f;   // for a foot to be trusted with the whole weight
static const float SLOWEST_WALK = 0.15f; // m/s, for a person
// In leg lengths.
static const float COMFORTABLE_STEP = 0.35f; // from where the foot would have landed anyway
static const float FARTHEST_STEP = 0.52f;    // from under the hip
static const float LONGEST_TRAIL = 0.76f;    // of a planted foot behind the hip
static const float LONGEST_STEP = 0.9f;      // from the other foot, beyond what its speed calls for
static const float CROSSING_COST = 0.15f; // the extra distance that it will step sooner than cross its legs
static const float QUICK_STEP = 0.7f;     // at speed, a swing lasts as long as the body takes to go this far
static const float WALKING_SHIFT = 0.15f; // of the capture point from one foot, for the other to lift
static const float SHORTFALL = 0.25f;     // that it leaves to the next step sooner than skip a stair
static const float UNTIDY = 0.07f;
static const float UNTIDY_TURN = 0.5f;  // radians
static const float TRAVEL_SHARE = 0.3f; // of its wanted travel, which lengthens the longest step
static const float DESPERATE = 0.8f;    // of a hurried swing, when it is thrown farther than it can step
static const float SWAY_SHARE = 0.45f;  // of the assist's reach, which it will use sooner than step
static const float BEARING = 0.3f,
                   READY = 0.45f;    // of its weight: on a foot that has landed, and to lift the other
static const float LANDED = 0.5f;    // m/s of sinking, for a person
static const float LANDING_SLIP = 1; // m/s, for a person
static const float CAPTURE_GAIN = 1;
enum { MOST_TIDY_STEPS = 2 };

static bool is_walking(const sn_senses *senses, const sn_pendulum *pendulum)
{
    return sn_vec3_length(pendulum->wanted_velocity) > SLOWEST_WALK * senses->anatomy->tempo;
}

static sn_vec3 place_of(const sn_senses *senses, int side)
{
    return sn_flat(senses->feet[side].sole.position);
}

static sn_vec3 outwards(const sn_senses *senses, int side)
{
    return sn_quat_rotate(senses->heading, sn_v3(side == SN_LEFT ? 1 : -1, 0, 0));
}

// Where a foot belongs, from the other.
static sn_vec3 home_of(const sn_senses *senses, const sn_pendulum *pendulum, int side)
{
    const sn_foot_sense *foot = &senses->feet[side], *other = &senses->feet[!side];
    if (!is_walking(senses, pendulum))
        return sn_flat(sn_vec3_sub(foot->animated.position, other->animated.position));
    float width =
        sn_maxf(sn_vec3_distance(foot->hip, other->hip), 3 * senses->anatomy->soles[side].half_width);
    return sn_vec3_scale(outwards(senses, side), width);
}

static void lift(sn_gait *gait, const sn_senses *senses, int side)
{
    gait->shift_time = gait->wait_time = 0;
    if (senses->feet[side].is_pinned)
        return;
    sn_begin_swing(&gait->legs[side], senses, side, EASY_SWING * senses->anatomy->tempo);
}

// Limbs that have just been made have no contacts yet, so it looks for the ground instead.
void sn_begin_gait(sn_gait *gait, sn_senses *senses, int down)
{
    *gait = (sn_gait){.last = -1};
    float speeds[2];
    for (int side = 0; side < 2; side++) {
        sn_foot_sense *foot = &senses->feet[side];
        sn_query_hit hit;
        if (!foot->ground.is_touching && sn_look_under_sole(senses, side, side == down, &hit)) {
            sn_footing footing = {hit.body, hit.point, hit.normal};
            foot->ground = (sn_underfoot){
                true,      0,          sn_body_describe(senses->env->world, hit.body).friction,
                hit.point, hit.normal, sn_ground_velocity_at(senses->env->world, &footing, hit.point),
                hit.body};
            senses->ground = foot->ground;
        }
        sn_body_id body = senses->ragdoll->limbs[senses->anatomy->legs[side].end].body;
        speeds[side] = sn_vec3_distance(sn_body_velocity(senses->env->world, body), foot->ground.velocity);
    }
    for (int side = 0; side < 2; side++) {
        bool is_moving = side != down && speeds[side] > senses->anatomy->tempo &&
                         speeds[side] > speeds[!side] && senses->feet[!side].ground.is_touching;
        if ((senses->feet[side].ground.is_touching && !is_moving) || senses->feet[side].is_pinned)
            continue;
        lift(gait, senses, side);
        sn_join_swing(&gait->legs[side], senses, side);
    }
    gait->is_airborne = !senses->ground.is_touching;
}

// A foot that only brushes the ground, or is still moving over it, goes on with its swing.
static bool has_landed(const sn_stride *stride, const sn_senses *senses, int side)
{
    const sn_underfoot *ground = &senses->feet[side].ground;
    if (ground->load > BEARING * senses->weight)
        return stride->time > 0.6f * stride->duration;
    return ground->is_touching && stride->time > 0.8f * stride->duration &&
           sn_vec3_length(senses->feet[side].slip) < LANDING_SLIP * senses->anatomy->tempo;
}

void sn_feel_feet(sn_gait *gait, const sn_senses *senses)
{
    for (int side = 0; side < 2; side++) {
        sn_stride *stride = &gait->legs[side];
        bool is_touching = senses->feet[side].ground.is_touching;
        if (stride->is_swinging && (senses->feet[side].is_pinned || has_landed(stride, senses, side))) {
            *stride = (sn_stride){0};
            gait->last = side;
            gait->is_landing |= gait->is_airborne;
            gait->is_airborne = false;
        }
        if (stride->is_swinging) {
            if (stride->time > stride->duration + OVERDUE * senses->anatomy->tempo) // it cannot reach there
                lift(gait, senses, side);
        } else {
            float gain = senses->weight * senses->env->dt / (TRUST_TIME * senses->anatomy->tempo);
            stride->trusted_load = sn_minf(senses->feet[side].ground.load, stride->trusted_load + gain);
            stride->lost_time = is_touching ? 0 : stride->lost_time + senses->env->dt;
            if (stride->lost_time > LOST_TIME * senses->anatomy->tempo)
                lift(gait, senses, side);
        }
    }
}

// The capture point, less what walking at the wanted velocity accounts for.
static sn_vec3 excess_capture(const sn_pendulum *pendulum)
{
    return sn_vec3_add_scaled(pendulum->capture, pendulum->wanted_velocity, -1 / pendulum->rate);
}

// It stays on the foot that is nearer to where it is going, unless the other would have to cross over.
static int choose_foot(const sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum)
{
    sn_vec3 goal = sn_vec3_add_scaled(pendulum->capture, pendulum->wanted_velocity, 0.3f / pendulum->rate);
    float costs[2];
    for (int side = 0; side < 2; side++) {
        sn_vec3 way = sn_vec3_sub(goal, place_of(senses, !side));
        float crossing = sn_maxf(-sn_vec3_dot(sn_vec3_normalize(way), outwards(senses, side)), 0);
        costs[side] = sn_vec3_length(way) + senses->anatomy->leg_length *
                                                (CROSSING_COST * crossing + (gait->last == side ? 0.1f : 0));
    }
    return senses->feet[0].is_pinned || (!senses->feet[1].is_pinned && costs[1] < costs[0]);
}

static bool is_untidy(const sn_senses *senses, const sn_pendulum *pendulum)
{
    sn_vec3 apart = sn_vec3_sub(place_of(senses, 0), place_of(senses, 1));
    bool is_turned = false;
    for (int side = 0; side < 2; side++)
        is_turned |= fabsf(sn_wrap_angle(sn_yaw_of(senses->feet[side].sole.rotation) -
                                         sn_yaw_of(senses->feet[side].animated.rotation))) > UNTIDY_TURN;
    return is_turned ||
           sn_vec3_distance(apart, home_of(senses, pendulum, 0)) > UNTIDY * senses->anatomy->leg_length;
}

static void steer_to(sn_gait *gait, const sn_pendulum *pendulum, sn_vec3 goal)
{
    gait->pressure =
        sn_vec3_add_scaled(pendulum->capture, sn_vec3_sub(pendulum->capture, goal), CAPTURE_GAIN);
}

// Over the feet, as the clips have the centre of mass over theirs.
static sn_vec3 resting_place(const sn_senses *senses)
{
    sn_vec3 animated =
        sn_vec3_lerp(senses->feet[0].animated.position, senses->feet[1].animated.position, 0.5f);
    sn_vec3 offset = sn_vec3_clamp_length(sn_flat(sn_vec3_sub(senses->animated_center, animated)),
                                          0.5f * senses->anatomy->soles[0].half_length);
    return sn_vec3_add(sn_vec3_lerp(place_of(senses, 0), place_of(senses, 1), 0.5f), offset);
}

// Steers the capture point to one foot, and says when that is near enough to lift the other.
static bool shift_weight(sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum, int lifted)
{
    const sn_anatomy *anatomy = senses->anatomy;
    sn_vec3 goal = sn_vec3_add_scaled(place_of(senses, !lifted), home_of(senses, pendulum, lifted), 0.15f);
    steer_to(gait, pendulum, goal);
    gait->shift_time += senses->env->dt;
    float near = (is_walking(senses, pendulum) ? WALKING_SHIFT : 0.04f) * anatomy->leg_length +
                 0.3f * pendulum->assist_reach;
    return sn_vec3_distance(pendulum->capture, goal) < near ||
           gait->shift_time > LONGEST_SHIFT * anatomy->tempo;
}

// With both feet down.
static void stand(sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum)
{
    float beyond = sn_vec3_distance(pendulum->capture, sn_nearest_support(gait, senses, pendulum->capture));
    float margin = 0.02f * senses->anatomy->leg_length;
    int side = choose_foot(gait, senses, pendulum);
    gait->is_tidying = false;
    gait->is_landing &= pendulum->ground_velocity.y - senses->velocity.y > LANDED * senses->anatomy->tempo;
    if (gait->is_landing)
        return;
    if (is_walking(senses, pendulum) ? beyond > margin || shift_weight(gait, senses, pendulum, side)
                                     : beyond > margin + SWAY_SHARE * pendulum->assist_reach) {
        gait->pressure = sn_vec3_lerp(pendulum->capture, excess_capture(pendulum), 0.6f);
        gait->wait_time += senses->env->dt;
        if (gait->legs[!side].trusted_load < READY * senses->weight &&
            gait->wait_time < LONGEST_WAIT * senses->anatomy->tempo)
            return;
        gait->tidy_steps = 0;
        lift(gait, senses, side);
        return;
    }
    if (is_walking(senses, pendulum))
        return;
    gait->is_settled = gait->tidy_steps >= MOST_TIDY_STEPS || !is_untidy(senses, pendulum);
    if (gait->is_settled) {
        steer_to(gait, pendulum, resting_place(senses));
        return;
    }
    side = sn_vec3_distance(pendulum->capture, place_of(senses, 1)) >
           sn_vec3_distance(pendulum->capture, place_of(senses, 0));
    if (gait->tidy_steps > 0 && gait->last >= 0)
        side = !gait->last;
    if (senses->feet[side].is_pinned)
        side = !side;
    if (shift_weight(gait, senses, pendulum, side)) {
        gait->is_tidying = true;
        gait->tidy_steps++;
        lift(gait, senses, side);
    }
}

static sn_vec3 within(sn_vec3 point, sn_vec3 center, float radius)
{
    return sn_vec3_add(center, sn_vec3_clamp_length(sn_vec3_sub(point, center), radius));
}

// The farther it has been thrown, or the faster it goes, the quicker the step.
static void hurry(sn_stride *stride, const sn_senses *senses, const sn_pendulum *pendulum, sn_vec3 base)
{
    const sn_anatomy *anatomy = senses->anatomy;
    float urgency = sn_vec3_distance(excess_capture(pendulum), base) / (0.7f * anatomy->leg_length);
    float duration = anatomy->tempo * sn_lerpf(EASY_SWING, HURRIED_SWING, sn_clampf(urgency - 0.2f, 0, 1));
    float speed = sn_maxf(sn_vec3_length(pendulum->velocity), 1e-3f);
    duration = sn_clampf(QUICK_STEP * anatomy->leg_length / speed, HURRIED_SWING * anatomy->tempo, duration);
    if (!sn_vec3_equal(pendulum->chaser_velocity, SN_VEC3_ZERO))
        duration = HURRIED_SWING * anatomy->tempo;
    duration *= sn_lerpf(1, DESPERATE, sn_clampf(2 * (urgency - 1.3f), 0, 1));
    stride->duration =
        sn_minf(stride->duration, sn_maxf(duration, stride->time + LEAST_NOTICE * anatomy->tempo));
}

// A foot must not be run over before it lifts again, which is `time` from now.
static sn_vec3 ahead_of_chaser(const sn_senses *senses, const sn_pendulum *pendulum, sn_vec3 landing,
                               float time)
{
    sn_vec3 way = sn_vec3_normalize(pendulum->chaser_velocity);
    sn_vec3 reached = sn_vec3_add_scaled(pendulum->chaser, pendulum->chaser_velocity, time);
    float lack =
        sn_vec3_dot(sn_vec3_sub(reached, landing), way) + 1.5f * senses->anatomy->soles[0].half_length;
    return sn_vec3_add_scaled(landing, way, sn_maxf(lack, 0));
}

// With one foot down: chooses the centre of pressure, and returns where the other is to land.
static sn_vec3 plan_landing(sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum, int side)
{
    sn_stride *stride = &gait->legs[side];
    float length = senses->anatomy->leg_length, rate = pendulum->rate;
    sn_vec3 base = place_of(senses, !side), home = home_of(senses, pendulum, side);
    hurry(stride, senses, pendulum, base);
    float left = sn_maxf(stride->duration - stride->time, 0), whole = sn_expf(rate * stride->duration);

    // In a steady gait, the foot lands at `usual` when the capture point is `lead` beyond it.
    sn_vec3 travel = sn_vec3_scale(pendulum->wanted_velocity, stride->duration);
    sn_vec3 usual = sn_vec3_add(base, sn_vec3_add(home, travel));
    sn_vec3 lead = sn_vec3_add_scaled(sn_vec3_scale(travel, 1 / (whole - 1)), home, -1 / (whole + 1));

    float growth = sn_expf(rate * sn_maxf(left, LEAST_NOTICE * senses->anatomy->tempo));
    sn_vec3 unaided = sn_vec3_add_scaled(base, sn_vec3_sub(pendulum->capture, base), growth);
    sn_vec3 easy =
        within(sn_vec3_sub(unaided, lead), usual, gait->is_tidying ? 0 : COMFORTABLE_STEP * length);
    float crossing = -sn_vec3_dot(sn_vec3_sub(easy, base), outwards(senses, side));
    easy = sn_vec3_add_scaled(easy, outwards(senses, side),
                              sn_maxf(crossing + 2.4f * senses->anatomy->soles[side].half_width, 0));
    sn_vec3 beside = sn_raised(sn_vec3_add(base, home), pendulum->floor);
    easy = sn_one_stair(senses, beside, easy);
    gait->pressure = sn_vec3_add_scaled(
        pendulum->capture, sn_vec3_sub(pendulum->capture, sn_vec3_add(easy, lead)), 1 / (growth - 1));

    sn_vec3 pressure =
        within(gait->pressure, sn_nearest_support(gait, senses, gait->pressure), pendulum->assist_reach);
    sn_vec3 away = sn_vec3_sub(pendulum->capture, pressure);
    growth = sn_expf(rate * left);
    sn_vec3 capture = sn_vec3_add_scaled(pressure, away, growth), landing = sn_vec3_sub(capture, lead);
    if (gait->is_tidying && sn_vec3_distance(landing, usual) < 0.15f * length)
        return usual;
    gait->is_tidying = false;

    landing = ahead_of_chaser(senses, pendulum, landing, left + stride->duration);
    landing = within(landing, sn_vec3_add_scaled(base, travel, TRAVEL_SHARE), LONGEST_STEP * length);
    // x(t) = p + (c - p) sinh(w t) + (x - p) exp(-w t)
    sn_vec3 center = sn_vec3_add_scaled(sn_vec3_add_scaled(pressure, away, 0.5f * (growth - 1 / growth)),
                                        sn_vec3_sub(pendulum->center, pressure), 1 / growth);
    sn_vec3 hip = sn_vec3_add_scaled(center, home, 0.4f);
    landing = within(landing, hip, FARTHEST_STEP * length);
    sn_vec3 shorter = sn_one_stair(senses, beside, landing);
    if (sn_vec3_distance(shorter, landing) < SHORTFALL * length)
        landing = shorter;
    return sn_clear_of_other_leg(senses, side, sn_short_of_load(senses, side, landing, pendulum->floor));
}

// With no foot down, the body flies on until this one lands.
static sn_vec3 plan_leap(const sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum, int side)
{
    const sn_stride *stride = &gait->legs[side];
    sn_vec3 hip = sn_flat(senses->feet[side].hip);
    sn_vec3 ahead = sn_vec3_add_scaled(sn_vec3_sub(excess_capture(pendulum), pendulum->center),
                                       pendulum->wanted_velocity, 0.4f * stride->duration);
    return sn_vec3_add(
        sn_vec3_add_scaled(hip, pendulum->velocity, sn_maxf(stride->duration - stride->time, 0)),
        sn_vec3_clamp_length(ahead, 0.8f * FARTHEST_STEP * senses->anatomy->leg_length));
}

static bool is_left_behind(const sn_senses *senses, const sn_pendulum *pendulum, int side)
{
    sn_vec3 trail = sn_flat(sn_vec3_sub(senses->feet[side].hip, senses->feet[side].ankle));
    return sn_vec3_length(trail) > LONGEST_TRAIL * senses->anatomy->leg_length &&
           sn_vec3_dot(trail, pendulum->velocity) > 0;
}

void sn_plan_steps(sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum)
{
    gait->is_settled = false;
    gait->pressure = pendulum->capture;
    if (sn_plan_flight(gait, senses, pendulum))
        return;
    if (!gait->legs[0].is_swinging && !gait->legs[1].is_swinging)
        stand(gait, senses, pendulum);
    for (int side = 0; side < 2; side++)
        if (!gait->legs[side].is_swinging && gait->legs[!side].is_swinging &&
            is_left_behind(senses, pendulum, side))
            lift(gait, senses, side);
    for (int side = 0; side < 2; side++) {
        if (!gait->legs[side].is_swinging)
            continue;
        sn_vec3 landing = gait->legs[!side].is_swinging ? plan_leap(gait, senses, pendulum, side)
                                                        : plan_landing(gait, senses, pendulum, side);
        sn_advance_swing(&gait->legs[side], senses, pendulum, side, landing);
    }
}

void sn_hold_gait(sn_gait *gait, const sn_senses *senses)
{
    for (int side = 0; side < 2; side++) {
        sn_begin_swing(&gait->legs[side], senses, side, HURRIED_SWING * senses->anatomy->tempo);
        gait->legs[side].time = 0.5f * gait->legs[side].duration;
    }
}

void sn_teleport_gait(sn_gait *gait, sn_transform motion)
{
    for (sn_stride *stride = gait->legs; stride < gait->legs + 2; stride++) {
        sn_vec3 ankle = sn_transform_point(motion, stride->ankle);
        stride->start_height += ankle.y - stride->ankle.y;
        stride->ankle = ankle;
        stride->rotation = sn_quat_mul(motion.rotation, stride->rotation);
    }
}

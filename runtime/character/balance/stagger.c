#include "character/balance/stagger.h"
#include "character/balance/legs.h"
#include "character/balance/reflexes.h"
#include "character/balance/terrain.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"

// Past any of these no step can save it.
static const float MOST_TILT = 1.15f;     // radians from its clips
static const float SQUAT_TILT = 1.45f;    // likewise, while it is over its feet
static const float LOWEST_HIPS = 0.62f;   // of their height in the clips
static const float SQUAT_HIPS = 0.42f;    // likewise, while it is over its feet
static const float FARTHEST_THROW = 1.6f; // of the capture point beyond the assist's reach, in leg lengths
static const float GIVE = 0.15f, HUNCH = 0.18f; // radians of lean: the way that it is thrown, and forwards
static const float STOOP = 1.6f;           // radians of lean, for hips that have sunk by all their height
static const float LANDING_HASTE = 2;      // a landing presses with several times its weight
static const float RUNNING_HASTE = 2;      // a runner's feet are down for under half the time
static const float FOOT_GRIP = 0.4f;       // of gravity: how hard steps can brake or turn it
static const float ONE_STEP_SPEED = 1;     // m/s, for a person: from less, one step stops it
static const float STOPPED = 0.2f;         // likewise
static const float FASTEST_STUMBLE = 2.7f; // m/s, for a person
static const float MOST_TWIST = 0.9f, TWIST_RATE = 4; // radians of the hips, and rad/s for a person
static const float SIDESTEP = 0.45f; // m/s, for a person: the fastest that needs no turn of the hips
// Seconds, for a person.
static const float LEAST_QUIET = 0.25f, CALM_TIME = 0.1f, LYING_TIME = 0.35f, STUCK_TIME = 1;
static const float LONGEST_REEL = 0.8f, LONGEST_BLOW = 0.3f;
static const float ALARM_RISE = 0.05f, ALARM_FALL = 0.3f, PULL_SMOOTHING = 0.15f;

// Capsules are fatter than a knee or an ankle, and harder than a belly. They would catch where real legs
// brush past each other, or press into the trunk.
static void let_legs_brush_past(const sn_anatomy *anatomy, sn_ragdoll *ragdoll)
{
    uint64_t trunk = 0;
    for (int i = anatomy->chest; i > 0; i = ragdoll->rig->limbs[i].parent)
        trunk |= (uint64_t)1 << i;
    for (int i = 1; i < ragdoll->count; i++) {
        uint64_t others = anatomy->leg_limbs >> i & 1 ? anatomy->leg_limbs | trunk
                                                      : (trunk >> i & 1 ? anatomy->leg_limbs : 0);
        ragdoll->limbs[i].crossed |= others & (((uint64_t)1 << i) - 1) & ~ragdoll->rig->limbs[i].overlaps;
    }
}

void sn_begin_stagger(sn_stagger *stagger, sn_ragdoll *ragdoll, const sn_environment *env,
                      const sn_figure *figure)
{
    *stagger = (sn_stagger){.anatomy = sn_measure_anatomy(ragdoll, figure),
                            .center = sn_ragdoll_center_of_mass(ragdoll, env, figure),
                            .ground_friction = 1,
                            .first_foot = -1,
                            .landing.speed = -1,
                            .pendulum.floor = figure->transform.position.y};
    const sn_anatomy *anatomy = &stagger->anatomy;
    sn_senses senses = {.anatomy = anatomy, .ragdoll = ragdoll, .env = env};
    for (int side = 0; side < 2 && anatomy->has_legs; side++)
        if (sn_is_on_toe_tips(&senses, side))
            sn_stiffen_toes(&stagger->anatomy.soles[side]);
    sn_fit_soles(anatomy, ragdoll, env, figure);
    let_legs_brush_past(anatomy, ragdoll);
}

static float find_floor(const sn_stagger *stagger, const sn_senses *senses)
{
    if (stagger->anatomy.has_legs && senses->ground.is_touching && !stagger->is_falling) {
        float sum = 0, count = 0;
        for (int side = 0; side < 2; side++) {
            const sn_foot_sense *foot = &senses->feet[side];
            if (stagger->gait.legs[side].is_swinging || !foot->ground.is_touching)
                continue;
            sum += foot->ground.point.y +
                   sn_rise_along(foot->ground.normal, sn_vec3_sub(foot->sole.position, foot->ground.point));
            count++;
        }
        if (count > 0)
            return sum / count;
    }
    sn_query_hit hit;
    float reach = 1.5f * stagger->anatomy.height;
    return sn_probe(senses, senses->center, sn_v3(0, -1, 0), reach, &hit) ? hit.point.y
                                                                          : senses->center.y - reach;
}

static void model_pendulum(sn_stagger *stagger, const sn_balance_def *def, const sn_senses *senses,
                           sn_vec3 wanted_velocity)
{
    const sn_anatomy *anatomy = senses->anatomy;
    const sn_underfoot *ground = &senses->ground;
    sn_pendulum *pendulum = &stagger->pendulum;
    pendulum->floor = find_floor(stagger, senses);
    pendulum->height =
        sn_clampf(senses->center.y - pendulum->floor, 0.5f * anatomy->height, 1.2f * anatomy->height);
    pendulum->rate = sqrtf(senses->gravity / pendulum->height);
    pendulum->wanted_velocity = sn_vec3_add(sn_flat(wanted_velocity), stagger->approach);
    if (anatomy->has_legs && !stagger->is_running && !stagger->gait.is_airborne) {
        // It climbs with the same power whatever it bears, and so more slowly.
        float burden = anatomy->mass / stagger->anatomy.mass;
        sn_vec3 walk = sn_vec3_clamp_length(pendulum->wanted_velocity, SN_BRISK_WALK * anatomy->tempo);
        pendulum->wanted_velocity = sn_vec3_scale(
            sn_mind_the_grade(senses, sn_vec3_scale(walk, burden), pendulum->floor), 1 / burden);
    }
    bool is_on_ice = ground->is_touching && ground->friction < SN_ICE;
    if (ground->is_touching) {
        pendulum->ground_velocity = ground->velocity;
        stagger->ground_friction = ground->friction;
    }
    if (is_on_ice) { // the feet slide along under it, and no step can change its speed
        pendulum->ground_velocity = sn_raised(sn_flat(senses->velocity), ground->velocity.y);
        pendulum->wanted_velocity = SN_VEC3_ZERO;
    }

    // A steady pull is leaned against as if the centre of mass lay that way.
    sn_vec3 pulled = sn_vec3_add_scaled(sn_tipping_of(stagger->pull_torque), sn_flat(stagger->pull),
                                        0.7f * pendulum->height);
    float weight = senses->weight + sn_maxf(-stagger->pull.y, 0);
    pendulum->center =
        sn_vec3_add(sn_flat(senses->center),
                    sn_vec3_clamp_length(sn_vec3_scale(pulled, 1 / weight), 0.3f * anatomy->leg_length));
    pendulum->velocity = sn_flat(sn_vec3_sub(senses->velocity, pendulum->ground_velocity));
    sn_adjust_trim(&stagger->trim, senses, pendulum, stagger->quiet_time,
                   !stagger->gait.is_settled && stagger->carrying.share == 1);
    pendulum->center = sn_vec3_add(pendulum->center, stagger->trim.offset);
    sn_vec3 unwound = sn_vec3_add_scaled(pendulum->velocity, sn_tipping_of(senses->spin),
                                         1 / (anatomy->mass * pendulum->height));
    pendulum->capture = sn_vec3_add_scaled(pendulum->center, unwound, 1 / pendulum->rate);

    float grip = is_on_ice ? 0 : sn_minf(ground->friction, sqrtf(ground->friction * SN_SOLE_FRICTION));
    pendulum->most_force =
        sn_minf(def->assist * stagger->anatomy.mass * senses->gravity, grip * ground->load);
    pendulum->most_torque = pendulum->most_force * pendulum->height;
    pendulum->assist_reach =
        2 * sn_minf(def->assist * (stagger->anatomy.mass / anatomy->mass), grip) * pendulum->height;
}

// How far the capture point is from where it would be if all were well.
static sn_vec3 throw_of(const sn_pendulum *pendulum)
{
    sn_vec3 ahead = sn_vec3_sub(pendulum->capture, pendulum->center);
    sn_vec3 wanted = sn_vec3_scale(pendulum->wanted_velocity, 1 / pendulum->rate);
    // Any speed up to the wanted one will do, since a controller reaches that at once.
    float share = sn_vec3_dot(ahead, wanted) / sn_maxf(sn_vec3_length_squared(wanted), 1e-9f);
    return sn_vec3_add_scaled(ahead, wanted, -sn_clampf(share, 0, 1));
}

static float hips_share(const sn_stagger *stagger, const sn_senses *senses)
{
    // On stairs it may have stepped up from a foot that is much lower.
    float floor = stagger->pendulum.floor;
    for (int side = 0; side < 2 && stagger->anatomy.has_legs; side++)
        floor = sn_minf(floor, senses->feet[side].sole.position.y);
    return (senses->limbs[0].position.y - floor) /
           sn_maxf(senses->animated_pelvis.position.y - senses->animated_floor, 1e-6f);
}

static bool is_low(const sn_stagger *stagger, const sn_senses *senses)
{
    return senses->center.y - stagger->pendulum.floor < 0.6f * stagger->anatomy.height;
}

// A grip goes slack whenever what it holds drops or turns back. It hangs on until it meets the ground.
static bool hangs(const sn_stagger *stagger, const sn_senses *senses)
{
    bool is_aloft = !senses->ground.is_touching && !is_low(stagger, senses);
    bool has_hold = senses->is_held && stagger->carrying.share == 0; // and not only a load that falls with it
    return has_hold && (stagger->pull.y > 0.5f * senses->weight || (stagger->is_hanging && is_aloft));
}

static bool has_toppled(const sn_stagger *stagger, const sn_senses *senses)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    const sn_pendulum *pendulum = &stagger->pendulum;
    float thrown = sn_vec3_length(throw_of(pendulum)) - pendulum->assist_reach;
    bool is_outrun =
        senses->ground.load > 0 && anatomy->has_legs && thrown > FARTHEST_THROW * anatomy->leg_length;
    float astray = anatomy->has_legs ? sn_clampf(2 * thrown / anatomy->leg_length, 0, 1) : 1;
    astray = sn_maxf(astray, stagger->landing.weakness); // only strong legs get up from a squat
    float most_tilt =
        senses->ground.load > 0.5f * senses->weight ? sn_lerpf(SQUAT_TILT, MOST_TILT, astray) : MOST_TILT;
    bool has_sunk = hips_share(stagger, senses) < sn_lerpf(SQUAT_HIPS, LOWEST_HIPS, astray);
    return !stagger->is_hanging && (senses->up.y < sn_cosf(most_tilt) || has_sunk || is_outrun);
}

// Whether the legs are where a walking clip has them, by a measure that eases the longer it has waited.
static bool is_in_step(const sn_stagger *stagger, const sn_senses *senses)
{
    const sn_foot_sense *feet = senses->feet;
    float gap = sn_vec3_distance(sn_vec3_sub(feet[0].sole.position, feet[1].sole.position),
                                 sn_vec3_sub(feet[0].animated.position, feet[1].animated.position));
    return gap < stagger->anatomy.leg_length * (0.2f + 2 * stagger->calm_time / stagger->anatomy.tempo);
}

// A railing or a crate can hold it at a slant, or keep a foot from its place, so that it would never be calm.
static bool is_stuck(sn_stagger *stagger, const sn_senses *senses)
{
    float tempo = stagger->anatomy.tempo;
    bool is_still = senses->ground.is_touching && !senses->is_held &&
                    sn_vec3_distance(senses->velocity, senses->ground.velocity) < 0.5f * STOPPED * tempo;
    stagger->still_time = is_still ? stagger->still_time + senses->env->dt : 0;
    return sn_minf(stagger->still_time, stagger->quiet_time) > STUCK_TIME * tempo;
}

static void judge_recovery(sn_stagger *stagger, const sn_senses *senses)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    const sn_pendulum *pendulum = &stagger->pendulum;
    float pace = sn_vec3_length(pendulum->wanted_velocity) / anatomy->tempo;
    bool is_moving = pace > 0.15f;
    float sliding = sn_vec3_length(sn_flat(sn_vec3_sub(pendulum->ground_velocity, senses->ground.velocity)));
    float error =
        sn_vec3_length(throw_of(pendulum)) * pendulum->rate + (senses->ground.is_touching ? sliding : 0);
    // One who hangs is at rest at whatever slant its grips and a wall leave it.
    bool is_upright = stagger->is_hanging ||
                      sn_vec3_length(sn_flat(senses->lean)) < (is_moving || senses->is_held ? 0.25f : 0.12f);
    bool is_calm = error < (is_moving ? 0.2f + 0.2f * pace : 0.1f) * anatomy->tempo && is_upright &&
                   sn_vec3_length(sn_flat(senses->trunk_spin)) * anatomy->tempo <
                       (is_moving ? 1.5f + 0.4f * pace : 0.6f) &&
                   (is_moving || !anatomy->has_legs || stagger->gait.is_settled ||
                    !senses->ground.is_touching || stagger->is_hanging);
    stagger->calm_time = is_calm ? stagger->calm_time + senses->env->dt : 0;
    bool is_ready = stagger->quiet_time > (stagger->is_running ? 0.5f : 1) * LEAST_QUIET * anatomy->tempo &&
                    stagger->calm_time > (stagger->is_running ? 0.3f : 1) * CALM_TIME * anatomy->tempo;
    // Once the blow itself is taken up, what the game asks beyond the legs is the controller's to do.
    is_ready |= stagger->is_overtaxed && is_calm && stagger->quiet_time > 2 * senses->env->dt;
    stagger->is_steady = senses->is_held && (stagger->is_steady ? stagger->alarm < 0.5f : is_ready);
    if (is_ready && !senses->is_held &&
        (!is_moving || !anatomy->has_legs || stagger->is_running || is_in_step(stagger, senses)))
        stagger->outcome = SN_REGAINED;
    if (is_stuck(stagger, senses))
        stagger->outcome = SN_REGAINED;
}

static void feel_alarm(sn_stagger *stagger, const sn_senses *senses)
{
    sn_vec3 thrown = throw_of(&stagger->pendulum);
    float alarm = sn_clampf(2.2f * sn_vec3_length(thrown) / stagger->anatomy.leg_length - 0.25f, 0, 1);
    float seconds = (alarm > stagger->alarm ? ALARM_RISE : ALARM_FALL) * stagger->anatomy.tempo;
    if (alarm > 0.5f * stagger->alarm)
        stagger->way = sn_vec3_normalize(sn_vec3_add_scaled(stagger->way, sn_vec3_normalize(thrown), 0.3f));
    stagger->alarm = sn_lerpf(alarm, stagger->alarm, sn_decay(senses->env->dt, seconds));
}

// The trunk leans the way that it is thrown, most of all forwards. It stoops in a squat.
static sn_vec3 give_way(const sn_stagger *stagger, const sn_senses *senses)
{
    sn_vec3 ahead = sn_quat_rotate(senses->heading, SN_VEC3_Z);
    float forwards = sn_vec3_dot(stagger->way, ahead);
    sn_vec3 tipping = sn_vec3_add_scaled(sn_vec3_scale(stagger->way, GIVE), ahead,
                                         HUNCH * (0.4f + 0.6f * sn_maxf(forwards, 0)));
    float squat = sn_maxf(0.88f - hips_share(stagger, senses), 0);
    return sn_torque_of(sn_vec3_add_scaled(sn_vec3_scale(tipping, stagger->alarm), ahead, STOOP * squat));
}

static void stay_up(sn_stagger *stagger, const sn_senses *senses, sn_motor *motors)
{
    sn_gait *gait = &stagger->gait;
    feel_alarm(stagger, senses);
    sn_follow_clips(motors, senses, stagger->anatomy.has_legs && senses->ground.is_touching ? 1 : 0);
    sn_throw_arms_out(motors, senses, stagger->alarm, stagger->way);
    if (stagger->anatomy.chest > 0) // the shoulders go on facing as the game asks
        sn_turn_aim(motors, senses, stagger->anatomy.chest, sn_v3(0, -0.5f * stagger->hip_turn, 0));
    if (stagger->anatomy.head > 0)
        sn_turn_aim(motors, senses, stagger->anatomy.head, sn_v3(0, -0.5f * stagger->hip_turn, 0));
    if (stagger->is_hanging)
        sn_hang_by_arms(motors, senses);
    else if (stagger->has_hung)
        sn_keep_arms_still(motors, senses);
    else if (!senses->ground.is_touching || gait->is_landing)
        sn_spare_walls(motors, senses);
    sn_bear_load(motors, senses, &stagger->carrying);
    if (!stagger->anatomy.has_legs) {
        stagger->assist = sn_plan_sway(senses, &stagger->pendulum);
        return;
    }
    sn_carriage carriage = {.load = -stagger->pull.y, .haste = 1};
    if (stagger->is_running) {
        carriage.haste = RUNNING_HASTE;
        carriage.lift = sn_minf(sn_plan_run(&stagger->run, gait, senses, &stagger->pendulum, stagger->stride),
                                2.5f * 9.81f);
    } else {
        sn_plan_steps(gait, senses, &stagger->pendulum);
        carriage.lean = give_way(stagger, senses);
        if (gait->is_landing)
            carriage.haste = LANDING_HASTE;
        carriage.lift = sn_plan_lift(gait, senses, &stagger->pendulum, stagger->alarm);
    }
    if (!senses->ground.is_touching && (stagger->is_hanging || sn_is_far_from_ground(gait))) {
        sn_hold_gait(gait, senses);
        return;
    }
    sn_support support = sn_plan_support(gait, senses, &stagger->pendulum, &carriage);
    stagger->assist = support.assist;
    for (int side = 0; side < 2; side++)
        sn_aim_leg(motors, senses, gait, &support, side);
}

static void fall(sn_stagger *stagger, const sn_senses *senses, sn_motor *motors)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    sn_vec3 tipping =
        sn_vec3_add_scaled(sn_flat(senses->up), sn_tipping_of(senses->trunk_spin), 0.1f * anatomy->tempo);
    stagger->way = sn_vec3_normalize_or(tipping, stagger->way);
    sn_follow_clips(motors, senses, 0);
    sn_brace(motors, senses, stagger->way);
    // While it is high up it may only be toppling slowly, unless it is upside down or something has stopped
    // it.
    sn_vec3 velocity = sn_vec3_sub(senses->velocity, stagger->pendulum.ground_velocity);
    bool is_over =
        is_low(stagger, senses) || senses->up.y < 0 || sn_vec3_length(velocity) < STOPPED * anatomy->tempo;
    if (fabsf(velocity.y) < anatomy->tempo)
        stagger->lying_time += (is_over ? 1 : 0.25f) * senses->env->dt;
    if (stagger->lying_time > LYING_TIME * anatomy->tempo)
        stagger->outcome = SN_LANDED;
}

// A runner needs all its footing to take up a blow, and has none to spare for braking or turning until then.
static bool is_reeling(const sn_stagger *stagger)
{
    return stagger->is_running && stagger->calm_time == 0 &&
           stagger->time < LONGEST_REEL * stagger->anatomy.tempo;
}

// A controller stops or turns at once, and a runner who tried that would fall. So it chases a velocity that
// changes only as fast as its legs can change it.
static sn_vec3 hold_course(sn_stagger *stagger, const sn_senses *senses, sn_vec3 wanted_velocity)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    sn_vec3 wanted = sn_flat(wanted_velocity), reachable = wanted;
    if (anatomy->has_legs && stagger->has_begun && !stagger->is_running)
        reachable = sn_vec3_clamp_length(wanted, SN_BRISK_WALK * anatomy->tempo);
    sn_vec3 change = sn_vec3_sub(reachable, stagger->course);
    float most = is_reeling(stagger) ? 0 : FOOT_GRIP * senses->gravity * senses->env->dt;
    bool lags =
        sn_vec3_length(stagger->course) > ONE_STEP_SPEED * anatomy->tempo && sn_vec3_length(change) > most;
    stagger->course = lags ? sn_vec3_add(stagger->course, sn_vec3_clamp_length(change, most)) : reachable;
    // A run's feet swing as its clips do, so they clear stairs but do not choose a tread.
    stagger->is_overtaxed =
        lags || (stagger->is_running &&
                 !sn_vec3_equal(sn_mind_the_grade(senses, wanted, stagger->pendulum.floor), wanted));
    // Nor can they keep up a run across the way that the clips step.
    stagger->is_overtaxed |=
        stagger->is_running && sn_vec3_dot(stagger->stride, wanted) <
                                   0.7f * sn_vec3_length(stagger->stride) * sn_vec3_length(wanted);
    return lags ? stagger->course : wanted;
}

float sn_fastest_turn(const sn_stagger *stagger, const sn_environment *env)
{
    float speed = sn_vec3_length(stagger->course);
    if (is_reeling(stagger))
        return 0;
    return stagger->is_running && speed > 0 ? FOOT_GRIP * fabsf(env->gravity.y) / speed : INFINITY;
}

// Planned steps stop a walker that is pushed on its way, but not one that was backing or going down a slope.
static bool must_break_into_run(const sn_stagger *stagger, const sn_senses *senses, sn_vec3 wanted)
{
    float tempo = stagger->anatomy.tempo;
    sn_vec3 way = sn_vec3_normalize(wanted);
    return stagger->time < LONGEST_BLOW * tempo && !senses->is_held && !stagger->gait.is_airborne &&
           sn_vec3_dot(stagger->pendulum.velocity, way) > FASTEST_STUMBLE * tempo &&
           (sn_quat_unrotate(senses->heading, way).z < -0.7f ||
            sn_vec3_dot(stagger->footing.normal, way) > 0.2f);
}

// It runs if it was running when it was disturbed, or was thrown into a run, for as long as it keeps its
// speed.
static void choose_gait(sn_stagger *stagger, sn_senses *senses, sn_vec3 wanted_velocity)
{
    sn_vec3 wanted = sn_flat(wanted_velocity),
            velocity = sn_vec3_sub(senses->velocity, stagger->pendulum.ground_velocity);
    float speed = sn_minf(sn_vec3_length(wanted), sn_vec3_dot(velocity, sn_vec3_normalize(wanted)));
    bool was_running = stagger->is_running;
    stagger->is_running =
        (was_running || !stagger->has_begun) && speed > SN_RUNNING_SPEED * stagger->anatomy.tempo;
    if (!stagger->has_begun) {
        stagger->run = sn_begin_run(senses);
    } else if (!was_running && must_break_into_run(stagger, senses, wanted)) {
        stagger->is_running = true;
        stagger->run = sn_begin_run(senses);
        stagger->course = sn_flat(velocity);
    }
    if (stagger->is_running)
        return;
    if (was_running || !stagger->has_begun)
        sn_begin_gait(&stagger->gait, senses, stagger->first_foot);
    else
        sn_feel_feet(&stagger->gait, senses);
}

// Legs that go fast to one side must cross at every other step. So it turns its hips the way that it goes, or
// away from it if that is backwards. Returns the figure as the legs are to see it.
static sn_figure turn_hips(sn_stagger *stagger, sn_ragdoll *ragdoll, const sn_environment *env,
                           const sn_figure *figure)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    sn_vec3 going =
        sn_quat_unrotate(sn_quat_mul(figure->transform.rotation, anatomy->facing), stagger->course);
    float haste = sn_clampf(fabsf(going.x) / anatomy->tempo / SIDESTEP - 1, 0, 1), goal = 0;
    if (anatomy->has_legs && !stagger->is_running && !stagger->is_falling && !stagger->is_hanging) {
        bool is_backing = going.z < (going.x * stagger->hip_turn < 0 ? 0.3f : -0.3f) * fabsf(going.x);
        goal = haste *
               sn_clampf(sn_heading(is_backing ? sn_vec3_negate(going) : going), -MOST_TWIST, MOST_TWIST);
    }
    stagger->hip_turn =
        sn_approach(stagger->hip_turn, goal, (1 - stagger->alarm) * TWIST_RATE / anatomy->tempo * env->dt);
    sn_figure turned = *figure;
    sn_quat turn = sn_yaw_rotation(stagger->hip_turn);
    turned.transform.rotation = sn_quat_mul(turn, figure->transform.rotation);
    ragdoll->limbs[0].target.rotation = sn_quat_mul(turn, ragdoll->limbs[0].target.rotation);
    return turned;
}

void sn_steer_stagger(sn_stagger *stagger, const sn_balance_def *def, sn_ragdoll *ragdoll,
                      const sn_environment *env, const sn_figure *figure)
{
    sn_senses senses;
    sn_figure turned = turn_hips(stagger, ragdoll, env, figure);
    sn_sense(&senses, &stagger->anatomy, ragdoll, env, &turned);
    sn_vec3 wanted = figure->wanted_velocity;
    if (stagger->anatomy.has_legs && !senses.is_held)
        wanted = sn_make_way(&stagger->pusher, figure, wanted);
    bool is_making_way = !sn_vec3_equal(wanted, figure->wanted_velocity);
    if (is_making_way)
        stagger->quiet_time = 0;
    stagger->pendulum.chaser = sn_flat(stagger->pusher.point);
    stagger->pendulum.chaser_velocity = is_making_way && sn_is_close_behind(&stagger->pusher, figure)
                                            ? sn_vec3_scale(stagger->pusher.way, stagger->pusher.speed)
                                            : SN_VEC3_ZERO;
    sn_vec3 course = hold_course(stagger, &senses, wanted);
    if (stagger->anatomy.has_legs && !stagger->is_falling)
        choose_gait(stagger, &senses, course);
    if (stagger->anatomy.has_legs)
        sn_plan_toes(&stagger->toes, &senses);
    if (!stagger->has_begun)
        stagger->landing.rise_speed = senses.velocity.y;
    sn_feel_landing(&stagger->landing, &senses, stagger->gait.is_airborne && !stagger->is_falling);
    stagger->has_begun = true;
    stagger->footing = (sn_footing){senses.ground.body, senses.ground.point, senses.ground.normal};
    stagger->time += env->dt;
    stagger->quiet_time += env->dt;
    stagger->center = senses.center;
    stagger->twist =
        sn_wrap_angle(sn_heading(senses.forward) - sn_yaw_of(senses.heading) + stagger->hip_turn);
    stagger->assist = (sn_assist){0};
    sn_anatomy laden = stagger->anatomy;
    if (!stagger->is_falling)
        sn_take_up_load(&stagger->carrying, &senses, &laden);
    float kept = sn_decay(env->dt, PULL_SMOOTHING * stagger->anatomy.tempo);
    stagger->pull = sn_vec3_lerp(senses.pull, stagger->pull, kept);
    stagger->pull_torque = sn_vec3_lerp(senses.pull_torque, stagger->pull_torque, kept);
    if (stagger->has_hung && !stagger->is_hanging) // what it has let go of must not skew its landing
        stagger->pull = stagger->pull_torque = SN_VEC3_ZERO;
    model_pendulum(stagger, def, &senses, course);
    stagger->is_hanging = hangs(stagger, &senses);
    stagger->has_hung = stagger->is_hanging || (stagger->has_hung && !senses.ground.is_touching);

    sn_motor motors[SN_MAX_LIMBS];
    if (!stagger->is_falling && has_toppled(stagger, &senses)) {
        stagger->is_falling = true;
        stagger->outcome = SN_TOPPLED;
    }
    if (stagger->is_falling) {
        fall(stagger, &senses, motors);
    } else {
        stay_up(stagger, &senses, motors);
        judge_recovery(stagger, &senses);
        if (!senses.is_held && senses.ground.is_touching && sn_is_cornered(&stagger->pusher, figure))
            stagger->outcome = SN_REGAINED;
    }
    for (int i = 0; i < ragdoll->count; i++)
        motors[i].tension.power *= 1 - stagger->landing.weakness;
    senses.anatomy = &stagger->anatomy; // a load makes it no stronger
    sn_set_motors(ragdoll, &senses, motors);
    // The legs no longer do what the clips do, so the clips' accelerations would only disturb them.
    for (int i = 0; i < ragdoll->count; i++)
        ragdoll->limbs[i].effort = (sn_twist){0};
}

void sn_apply_assist(const sn_stagger *stagger, const sn_ragdoll *ragdoll, const sn_environment *env)
{
    const sn_assist *assist = &stagger->assist;
    if (sn_vec3_equal(assist->force, SN_VEC3_ZERO) && sn_vec3_equal(assist->torque, SN_VEC3_ZERO))
        return;
    for (int i = 0; i < ragdoll->count; i++)
        sn_body_apply_force(env->world, ragdoll->limbs[i].body,
                            sn_vec3_scale(assist->force, ragdoll->limbs[i].mass / stagger->anatomy.mass),
                            NULL, NULL);
    sn_body_apply_torque(env->world, ragdoll->limbs[0].body, assist->torque, NULL);
}

sn_vec3 sn_place_to_resume(const sn_stagger *stagger, const sn_ragdoll *ragdoll, const sn_environment *env,
                           const sn_figure *figure, const sn_pose *pose)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    bool by_feet = anatomy->has_legs && stagger->gait.is_settled;
    sn_vec3 place = figure->transform.position, shift = SN_VEC3_ZERO;
    for (int side = 0; side < 2; side++) {
        int limb = by_feet ? anatomy->legs[side].end : 0;
        sn_transform joint =
            sn_placed_joint(figure->transform, figure->scale, pose, ragdoll->rig->limbs[limb].joint);
        sn_vec3 posed = sn_transform_point(joint, sn_limb_center(ragdoll, figure, limb).position);
        sn_vec3 real = sn_body_transform(env->world, ragdoll->limbs[limb].body).position;
        shift = sn_vec3_add_scaled(shift, sn_vec3_sub(real, posed), 0.5f);
    }
    place = sn_vec3_add(place, shift);
    if (fabsf(place.y - stagger->pendulum.floor) < 0.25f * anatomy->leg_length)
        place.y = stagger->pendulum.floor;
    return sn_inside_world(place);
}

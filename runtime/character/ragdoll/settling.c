#include "character/ragdoll/settling.h"
#include "character/common/upright.h"
#include "character/ragdoll/blows.h"
#include "character/ragdoll/landing.h"

// For a person; they scale with the character's tempo.
static const float STILL_SPEED = 0.09f, STIRRED_SPEED = 0.4f, TUMBLING_SPEED = 1.5f; // m/s
static const float STIFF_SLEEP_SPEED = 0.2f;
// Under the brake no limb really moves this fast. One that seems to is pinched, and jitters.
static const float BRAKED_SLEEP_SPEED = 1.5f;
static const float SETTLE_TIME = 0.3f;

// Seconds of lying, the same for any size. The brake comes off again, in case something is dragging the body.
static const float STIFFEN_FROM = 0.4f, STIFF_AT = 1.4f, BRAKE_FROM = 1.6f, BRAKED_AT = 2.1f,
                   BRAKE_UNTIL = 3.6f;

// Seconds on the ground. A body still upright after TIP_UNTIL is taken to be propped up. After a long fall,
// lying time runs HURRY times as fast.
static const float TIP_FROM = 0.3f, TIP_UNTIL = 2.5f, HURRY_FROM = 2.2f, HURRY_UNTIL = 5;
static const float HURRY = 2.5f;
static const float UPRIGHT = 0.3f;   // of the head's standing height
static const float TIP_FORCE = 0.3f; // of its weight
static const float ICY = 0.02f;      // the friction of ground that flesh does not stick to
static const float LEAST_WANDER = 0.005f, MAX_WANDER = 0.4f; // of the height

static const float STIFF_SPIN_DRAG = 2.4f, BRAKE_DRAG = 60;         // 1/s
static const float LOOSE_FRICTION = 0.035f, STIFF_FRICTION = 0.12f; // of the torque of a limb's weight

static void stir(sn_settling *settling)
{
    settling->lying_time = 0;
    settling->wander = SN_VEC3_ZERO;
}

void sn_restart_settling(sn_settling *settling)
{
    *settling = (sn_settling){.stiffness = settling->stiffness, .brake = settling->brake};
}

typedef struct body_motion {
    sn_vec3 velocity, drift; // of the centre of mass: in the world, and relative to its support
    float agitation;         // the limbs' root mean square speed relative to that support
} body_motion;

// Motion is measured against the ground for a whole ragdoll, and against the figure for a partial one.
static body_motion measure_motion(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    bool is_whole = sn_ragdoll_is_whole(ragdoll);
    sn_vec3 momentum = SN_VEC3_ZERO, relative_momentum = SN_VEC3_ZERO;
    float mass = 0, energy = 0;
    for (int i = 0; i < ragdoll->count; i++) {
        sn_limb *limb = &ragdoll->limbs[i];
        if (!sn_limb_is_free(ragdoll, i))
            continue;
        limb->velocity = sn_body_velocity(env->world, limb->body);
        sn_vec3 carried = figure->velocity;
        if (is_whole)
            carried = sn_body_point_velocity(env->world, ragdoll->footing.body,
                                             sn_body_transform(env->world, limb->body).position);
        sn_vec3 relative = sn_vec3_sub(limb->velocity, carried);
        mass += limb->mass;
        momentum = sn_vec3_add_scaled(momentum, limb->velocity, limb->mass);
        relative_momentum = sn_vec3_add_scaled(relative_momentum, relative, limb->mass);
        energy += limb->mass * sn_vec3_length_squared(relative);
    }
    return (body_motion){sn_vec3_scale(momentum, 1 / mass), sn_vec3_scale(relative_momentum, 1 / mass),
                         sqrtf(energy / mass)};
}

// Whether a humanoid's head is still up, as when it has sunk onto its heels.
static bool is_upright(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    const sn_rig *rig = ragdoll->rig;
    const sn_rig_limb *head = &rig->limbs[rig->chest];
    float standing = sn_transform_point(rig->model->joint_rests[head->joint], head->center.position).y -
                     rig->model->bounds.min.y;
    float height = sn_body_transform(env->world, ragdoll->limbs[rig->chest].body).position.y -
                   figure->transform.position.y;
    return rig->model->humanoid.found &&
           height / figure->scale - head->radius > UPRIGHT * (standing - head->radius);
}

static void time_lying(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                       body_motion motion)
{
    sn_settling *settling = &ragdoll->settling;
    float speed = motion.agitation / sn_tempo(figure);
    // Falls take longer on the moon.
    float dt = env->dt * sqrtf(sn_minf(fabsf(env->gravity.y) / SN_EARTH_gravityITY, 1));
    bool on_ground = sn_footing_is_ground(&ragdoll->footing);
    bool is_sliding = settling->lying_time > STIFF_AT && speed > STILL_SPEED &&
                      sn_vec3_length(motion.drift) > 0.99f * motion.agitation;
    settling->wander = sn_vec3_add_scaled(settling->wander, motion.drift, env->dt);
    settling->may_brake = on_ground && sn_vec3_distance(motion.velocity, motion.drift) < STILL_SPEED &&
                          sn_body_describe(env->world, ragdoll->footing.body).friction > ICY;
    bool is_falling_anew = !sn_ragdoll_is_limp(ragdoll) || ragdoll->is_weightless ||
                           (settling->settled && speed > STIRRED_SPEED);
    settling->down_time = is_falling_anew ? 0 : settling->down_time + (on_ground ? dt : 0);
    settling->is_tipping = false;
    if (is_falling_anew || is_sliding || sn_vec3_length(settling->wander) > MAX_WANDER * figure->height) {
        stir(settling);
    } else if (!on_ground || speed > TUMBLING_SPEED) {
        settling->lying_time = sn_minf(settling->lying_time, BRAKE_FROM);
    } else if (settling->down_time < TIP_UNTIL && is_upright(ragdoll, env, figure)) {
        settling->is_tipping = settling->down_time > TIP_FROM;
    } else {
        bool is_late = settling->down_time > HURRY_FROM && settling->down_time < HURRY_UNTIL &&
                       settling->lying_time < BRAKED_AT;
        settling->lying_time += is_late ? HURRY * dt : dt;
    }
}

void sn_watch_settling(sn_ragdoll *ragdoll, const sn_environment *env, sn_figure *figure)
{
    sn_settling *settling = &ragdoll->settling;
    body_motion motion = measure_motion(ragdoll, env, figure);
    if (sn_ragdoll_is_whole(ragdoll))
        figure->velocity = motion.velocity;
    time_lying(ragdoll, env, figure, motion);
    sn_watch_landing(ragdoll, env, figure, motion.drift);

    // Motors may keep limbs moving for ever, so with strength only the body as a whole has to be still.
    float speed =
        (ragdoll->strength > 0 ? 0.5f * sn_vec3_length(motion.drift) : motion.agitation) / sn_tempo(figure);
    bool is_asleep = sn_ragdoll_is_limp(ragdoll) && !ragdoll->is_weightless &&
                     !sn_body_is_awake(env->world, ragdoll->limbs[0].body);
    settling->still_time = speed < STILL_SPEED && !ragdoll->is_weightless && !settling->is_tipping
                               ? settling->still_time + env->dt
                               : 0;
    bool was_settled = settling->settled;
    settling->settled = was_settled ? speed < STIRRED_SPEED
                                    : is_asleep || settling->still_time > SETTLE_TIME * sn_tempo(figure);
    settling->just_settled = settling->settled && !was_settled;
    if (settling->just_settled && settling->lying_time > 0)
        settling->lying_time = sn_maxf(settling->lying_time, BRAKED_AT);
    if (is_asleep && settling->stiffness == 1) // so that the brake does not soften whatever wakes it
        settling->lying_time = BRAKE_UNTIL;
}

float sn_limb_friction(const sn_ragdoll *ragdoll, int index)
{
    return sn_lerpf(LOOSE_FRICTION, STIFF_FRICTION, ragdoll->settling.stiffness) * SN_EARTH_gravityITY *
           ragdoll->limbs[index].moment;
}

static float ramp(float time, float from, float to)
{
    return sn_clampf((time - from) / (to - from), 0, 1);
}

static void set_frictions(const sn_ragdoll *ragdoll, const sn_environment *env)
{
    for (int i = 1; i < ragdoll->count; i++) {
        sn_joint_id id = ragdoll->limbs[i].joint;
        sn_joint_def joint = sn_joint_describe(env->world, id);
        joint.friction = sn_limb_friction(ragdoll, i);
        sn_joint_update(env->world, id, &joint, NULL);
    }
}

static float brake_drag(const sn_settling *settling)
{
    return BRAKE_DRAG * settling->brake * settling->brake;
}

static float spin_drag(const sn_settling *settling)
{
    return STIFF_SPIN_DRAG * settling->stiffness * settling->stiffness + brake_drag(settling);
}

// Only the change in drag is applied, so that damping that a game has set on a limb is kept.
static void change_drags(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                         const sn_settling *was)
{
    const sn_settling *settling = &ragdoll->settling;
    float sleep_speed = sn_lerpf(sn_default_body_def().sleep_speed, STIFF_SLEEP_SPEED, settling->stiffness);
    if (settling->brake == 1 && settling->settled)
        sleep_speed = BRAKED_SLEEP_SPEED;
    for (int i = 0; i < ragdoll->count; i++) {
        sn_body_id id = ragdoll->limbs[i].body;
        sn_body_def body = sn_body_describe(env->world, id);
        body.linear_damping = sn_maxf(body.linear_damping + (brake_drag(settling) - brake_drag(was)), 0);
        body.angular_damping = sn_maxf(body.angular_damping + (spin_drag(settling) - spin_drag(was)), 0);
        body.sleep_speed = sleep_speed * sn_tempo(figure);
        sn_body_update(env->world, id, &body, NULL);
    }
}

// A stocky figure can balance on its capsules for seconds. A pair of opposite forces on head and hips tips it
// in the direction that it is drifting, or else in which it leans.
static void tip_over(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_body_id hips = ragdoll->limbs[0].body, head = ragdoll->limbs[ragdoll->rig->chest].body;
    sn_vec3 lean = sn_vec3_sub(sn_body_transform(env->world, head).position,
                               sn_body_transform(env->world, hips).position);
    // In a squat the trunk leans forward while the whole falls back.
    if (sn_vec3_length(sn_flat(ragdoll->settling.wander)) > LEAST_WANDER * figure->height)
        lean = ragdoll->settling.wander;
    float share = TIP_FORCE * ramp(ragdoll->settling.down_time, TIP_FROM, 3 * TIP_FROM);
    sn_vec3 force =
        sn_vec3_scale(sn_vec3_normalize(sn_flat(lean)), share * figure->mass * fabsf(env->gravity.y));
    sn_body_apply_force(env->world, head, force, NULL, NULL);
    sn_body_apply_force(env->world, hips, sn_vec3_negate(force), NULL, NULL);
}

void sn_stiffen_limbs(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_settling *settling = &ragdoll->settling, was = *settling;
    if (!sn_ragdoll_is_limp(ragdoll) || (settling->brake > 0 && sn_impulse_since_step(ragdoll, env) > 0))
        stir(settling);
    sn_absorb_rebound(ragdoll, env);
    if (settling->is_tipping && sn_ragdoll_is_limp(ragdoll))
        tip_over(ragdoll, env, figure);
    settling->stiffness = ramp(settling->lying_time, STIFFEN_FROM, STIFF_AT);
    settling->brake = settling->may_brake && settling->lying_time < BRAKE_UNTIL
                          ? ramp(settling->lying_time, BRAKE_FROM, BRAKED_AT)
                          : 0;
    if (settling->stiffness != was.stiffness)
        set_frictions(ragdoll, env);
    if (settling->stiffness != was.stiffness || settling->brake != was.brake || settling->just_settled)
        change_drags(ragdoll, env, figure, &was);
}

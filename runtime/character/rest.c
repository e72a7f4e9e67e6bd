#include "character/rest.h"

#include "character/blows.h"

// For a person; they scale with the character's tempo.
static const float STILL_SPEED = 0.09f, STIRRED_SPEED = 0.4f, TUMBLING_SPEED = 1.5f; // m/s
static const float STIFF_SLEEP_SPEED = 0.2f;
// Nothing falls so fast under the brake: what seems to is a pinched limb that trembles.
static const float BRAKED_SLEEP_SPEED = 1.5f;
static const float SETTLE_TIME = 0.3f;

// Seconds of lying, the same for any size. The brake comes off again, in case something is dragging the body.
static const float STIFFEN_FROM = 0.4f, STIFF_AT = 1.4f, BRAKE_FROM = 1.6f, BRAKED_AT = 2.1f,
                   BRAKE_UNTIL = 3.6f;

// Seconds on the ground. A body that stays upright for longer is propped up, and a long fall is made up for.
static const float TIP_FROM = 0.3f, TIP_UNTIL = 2.5f, HURRY_FROM = 2.2f, HURRY_UNTIL = 5;
static const float HURRY = 2.5f;
static const float UPRIGHT = 0.3f;   // of the head's standing height
static const float TIP_FORCE = 0.3f; // of its weight
static const float ICY = 0.02f;      // the friction of ground that flesh does not stick to
static const float LEAST_WANDER = 0.005f, MAX_WANDER = 0.4f; // of the height

static const float STIFF_SPIN_DRAG = 2.4f, BRAKE_DRAG = 60;         // 1/s
static const float LOOSE_FRICTION = 0.035f, STIFF_FRICTION = 0.12f; // of the torque of a limb's weight

static void stir(sn_rest *rest)
{
    rest->lying_time = 0;
    rest->wander = SN_VEC3_ZERO;
}

void sn_restart_rest(sn_rest *rest)
{
    *rest = (sn_rest){.stiffness = rest->stiffness, .brake = rest->brake};
}

typedef struct body_motion {
    sn_vec3 velocity, drift; // of the centre of mass: in the world, and against what carries it
    float agitation;         // the limbs' root mean square speed against that
} body_motion;

// What carries the limbs is the ground, or the rest of the character.
static body_motion measure_motion(const sn_cast *cast, const sn_character *character)
{
    sn_limbs *limbs = character->limbs;
    bool is_whole = sn_is_whole_ragdoll(character);
    sn_vec3 momentum = SN_VEC3_ZERO, relative_momentum = SN_VEC3_ZERO;
    float mass = 0, energy = 0;
    for (int i = 0; i < limbs->count; i++) {
        sn_limb *limb = &limbs->items[i];
        if (!sn_limb_is_free(limbs, i))
            continue;
        limb->velocity = sn_body_velocity(cast->world, limb->body);
        sn_vec3 carried = character->velocity;
        if (is_whole)
            carried = sn_body_point_velocity(cast->world, limbs->footing.body,
                                             sn_body_transform(cast->world, limb->body).position);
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
static bool is_upright(const sn_cast *cast, const sn_character *character)
{
    const sn_rig *rig = character->rig;
    const sn_rig_limb *head = &rig->limbs[rig->chest];
    float standing = sn_transform_point(rig->model->joint_rests[head->joint], head->center.position).y -
                     rig->model->bounds.min.y;
    float height = sn_body_transform(cast->world, character->limbs->items[rig->chest].body).position.y -
                   character->transform.position.y;
    return rig->model->humanoid.found &&
           height / character->def.scale - head->radius > UPRIGHT * (standing - head->radius);
}

static void time_lying(const sn_cast *cast, const sn_character *character, body_motion motion)
{
    sn_limbs *limbs = character->limbs;
    sn_rest *rest = &limbs->rest;
    float speed = motion.agitation / sn_tempo(character);
    // Falls take longer on the moon.
    float dt = cast->dt * sqrtf(sn_minf(fabsf(cast->gravity) / SN_EARTH_GRAVITY, 1));
    bool on_ground = sn_footing_is_ground(&limbs->footing);
    bool is_sliding = rest->lying_time > STIFF_AT && speed > STILL_SPEED &&
                      sn_vec3_length(motion.drift) > 0.99f * motion.agitation;
    rest->wander = sn_vec3_add_scaled(rest->wander, motion.drift, cast->dt);
    rest->may_brake = on_ground && sn_vec3_distance(motion.velocity, motion.drift) < STILL_SPEED &&
                      sn_body_describe(cast->world, limbs->footing.body).friction > ICY;
    bool is_falling_anew =
        !sn_is_limp(character) || limbs->is_weightless || (rest->settled && speed > STIRRED_SPEED);
    rest->down_time = is_falling_anew ? 0 : rest->down_time + (on_ground ? dt : 0);
    rest->is_tipping = false;
    if (is_falling_anew || is_sliding || sn_vec3_length(rest->wander) > MAX_WANDER * character->height) {
        stir(rest);
    } else if (!on_ground || speed > TUMBLING_SPEED) {
        rest->lying_time = sn_minf(rest->lying_time, BRAKE_FROM);
    } else if (rest->down_time < TIP_UNTIL && is_upright(cast, character)) {
        rest->is_tipping = rest->down_time > TIP_FROM;
    } else {
        bool is_late =
            rest->down_time > HURRY_FROM && rest->down_time < HURRY_UNTIL && rest->lying_time < BRAKED_AT;
        rest->lying_time += is_late ? HURRY * dt : dt;
    }
}

void sn_watch_for_rest(const sn_cast *cast, sn_character *character)
{
    sn_limbs *limbs = character->limbs;
    sn_rest *rest = &limbs->rest;
    body_motion motion = measure_motion(cast, character);
    if (sn_is_whole_ragdoll(character))
        character->velocity = motion.velocity;
    time_lying(cast, character, motion);
    sn_watch_landing(cast, character, motion.drift, &rest->landing);

    // Motors may keep limbs moving for ever, so with strength only the body as a whole has to be still.
    float speed =
        (limbs->strength > 0 ? 0.5f * sn_vec3_length(motion.drift) : motion.agitation) / sn_tempo(character);
    bool is_asleep = sn_is_limp(character) && !limbs->is_weightless &&
                     !sn_body_is_awake(cast->world, limbs->items[0].body);
    rest->still_time =
        speed < STILL_SPEED && !limbs->is_weightless && !rest->is_tipping ? rest->still_time + cast->dt : 0;
    bool was_settled = rest->settled;
    rest->settled = was_settled ? speed < STIRRED_SPEED
                                : is_asleep || rest->still_time > SETTLE_TIME * sn_tempo(character);
    rest->just_settled = rest->settled && !was_settled;
    if (rest->just_settled && rest->lying_time > 0)
        rest->lying_time = sn_maxf(rest->lying_time, BRAKED_AT);
    if (is_asleep && rest->stiffness == 1) // so that the brake does not soften whatever wakes it
        rest->lying_time = BRAKE_UNTIL;
}

float sn_limb_friction(const sn_character *character, int index)
{
    const sn_limbs *limbs = character->limbs;
    return sn_lerpf(LOOSE_FRICTION, STIFF_FRICTION, limbs->rest.stiffness) * SN_EARTH_GRAVITY *
           limbs->items[index].moment;
}

static float ramp(float time, float from, float to)
{
    return sn_clampf((time - from) / (to - from), 0, 1);
}

static void set_frictions(sn_cast *cast, const sn_character *character)
{
    for (int i = 1; i < character->limbs->count; i++) {
        sn_joint_id id = character->limbs->items[i].joint;
        sn_joint_def joint = sn_joint_describe(cast->world, id);
        joint.friction = sn_limb_friction(character, i);
        sn_joint_update(cast->world, id, &joint, NULL);
    }
}

static float brake_drag(const sn_rest *rest)
{
    return BRAKE_DRAG * rest->brake * rest->brake;
}

static float spin_drag(const sn_rest *rest)
{
    return STIFF_SPIN_DRAG * rest->stiffness * rest->stiffness + brake_drag(rest);
}

// Drag is added and taken away, so that what a game has given a limb stays.
static void change_drags(sn_cast *cast, const sn_character *character, const sn_rest *was)
{
    const sn_rest *rest = &character->limbs->rest;
    float sleep_speed = sn_lerpf(sn_default_body_def().sleep_speed, STIFF_SLEEP_SPEED, rest->stiffness);
    if (rest->brake == 1 && rest->settled)
        sleep_speed = BRAKED_SLEEP_SPEED;
    for (int i = 0; i < character->limbs->count; i++) {
        sn_body_id id = character->limbs->items[i].body;
        sn_body_def body = sn_body_describe(cast->world, id);
        body.linear_damping = sn_maxf(body.linear_damping + (brake_drag(rest) - brake_drag(was)), 0);
        body.angular_damping = sn_maxf(body.angular_damping + (spin_drag(rest) - spin_drag(was)), 0);
        body.sleep_speed = sleep_speed * sn_tempo(character);
        sn_body_update(cast->world, id, &body, NULL);
    }
}

// A stocky figure can balance on its capsules for seconds. This couple takes it on the way that it is going,
// or else leans.
static void tip_over(sn_cast *cast, const sn_character *character)
{
    sn_body_id hips = character->limbs->items[0].body,
               head = character->limbs->items[character->rig->chest].body;
    sn_vec3 lean = sn_vec3_sub(sn_body_transform(cast->world, head).position,
                               sn_body_transform(cast->world, hips).position);
    // In a squat the trunk leans forward while the whole falls back.
    if (sn_vec3_length(sn_flat(character->limbs->rest.wander)) > LEAST_WANDER * character->height)
        lean = character->limbs->rest.wander;
    float share = TIP_FORCE * ramp(character->limbs->rest.down_time, TIP_FROM, 3 * TIP_FROM);
    sn_vec3 force =
        sn_vec3_scale(sn_vec3_normalize(sn_flat(lean)), share * character->def.mass * fabsf(cast->gravity));
    sn_body_apply_force(cast->world, head, force, NULL, NULL);
    sn_body_apply_force(cast->world, hips, sn_vec3_negate(force), NULL, NULL);
}

void sn_stiffen_limbs(sn_cast *cast, sn_character *character)
{
    sn_rest *rest = &character->limbs->rest, was = *rest;
    if (!sn_is_limp(character) || (rest->brake > 0 && sn_impulse_since_step(cast, character->limbs) > 0))
        stir(rest);
    sn_absorb_rebound(cast, character, &rest->landing);
    if (rest->is_tipping && sn_is_limp(character))
        tip_over(cast, character);
    rest->stiffness = ramp(rest->lying_time, STIFFEN_FROM, STIFF_AT);
    rest->brake =
        rest->may_brake && rest->lying_time < BRAKE_UNTIL ? ramp(rest->lying_time, BRAKE_FROM, BRAKED_AT) : 0;
    if (rest->stiffness != was.stiffness)
        set_frictions(cast, character);
    if (rest->stiffness != was.stiffness || rest->brake != was.brake || rest->just_settled)
        change_drags(cast, character, &was);
}

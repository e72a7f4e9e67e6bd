#include "character/balance/carrying.h"
#include "character/balance/pendulum.h"
#include "character/balance/reflexes.h"
#include "character/common/parting.h"
#include "character/common/upright.h"

// Seconds, for a person.
static const float HOISTING_TIME = 0.6f, SHOULDERING_TIME = 0.15f, APART_TIME = 1, BEARING_TIME = 0.1f,
                   STOOPING_TIME = 0.3f;
static const float BORNE = 0.6f;    // of a load's weight: with less on it, it drags or shares the load
static const float TRAILING = 0.1f; // of that: with more on the ground, its hands drag it and do not hoist it
static const float CART =
    0.7f; // of its own mass: more than this, on the ground, it holds off and does not pick up
static const float HEAVIEST = 1.25f; // of its own mass: it bears no more
static const float FARTHEST = 1.1f;  // leg lengths between the two centres of mass: beyond that it dangles
static const float TRUNK_MOMENT = 0.25f; // about the hips, of its mass times a leg's length
static const float STOOP_SHARE = 0.6f;   // of the lean that would bring trunk and load over the hips
static const float MOST_STOOP = 0.35f;   // radians
static const float STEERING_GAIN = 1.6f, MOST_STEERING = 1.5f; // radians for each of slew, and in all
static const float STEERING_LEAD = 0.3f;                       // seconds, for a person

static void judge_share(sn_carrying *carrying, const sn_senses *senses)
{
    const sn_anatomy *anatomy = senses->anatomy;
    const sn_load *load = &senses->load;
    float dt = senses->env->dt / anatomy->tempo;
    if (!senses->is_held || load->mass == 0 || load->mass > HEAVIEST * anatomy->mass) {
        carrying->bearing = carrying->share = 0;
        carrying->is_trailing = false;
        return;
    }
    float weight = load->mass * senses->gravity;
    // In the air nothing weighs anything, so only what touches nothing else can be judged.
    if (!senses->ground.is_touching && load->propping > TRAILING * weight)
        return;
    // Friction between the two cannot be felt, and may hide the weight of a load that touches nothing else.
    carrying->bearing = sn_lerpf(sn_maxf(-senses->pull.y, weight - 2 * load->propping), carrying->bearing,
                                 sn_decay(dt, BEARING_TIME));
    bool is_borne =
        carrying->bearing > BORNE * weight && sn_vec3_length(load->offset) < FARTHEST * anatomy->leg_length;
    carrying->is_trailing = load->wearer < 0 && load->propping > TRAILING * weight;
    is_borne &=
        !carrying->is_trailing && senses->pull.y < SN_BURDEN * senses->weight; // or it is lifted by it
    float time = load->wearer < 0 ? HOISTING_TIME : SHOULDERING_TIME;
    carrying->share = sn_clampf(carrying->share + (is_borne ? dt : -dt) / time, 0, 1);
}

static void stoop(sn_carrying *carrying, sn_senses *senses)
{
    const sn_anatomy *anatomy = senses->anatomy;
    // From the hips, if it stood upright.
    sn_vec3 arm = sn_quat_unrotate(sn_quat_from_rotation_vector(sn_flat(senses->lean)),
                                   sn_vec3_sub(carrying->center, senses->limbs[0].position));
    float moment = TRUNK_MOMENT * anatomy->mass * anatomy->leg_length +
                   carrying->mass * sn_maxf(arm.y, TRUNK_MOMENT * anatomy->leg_length);
    sn_vec3 tipping =
        sn_vec3_clamp_length(sn_vec3_scale(sn_flat(arm), -STOOP_SHARE * carrying->mass / moment), MOST_STOOP);
    if (senses->load.wearer < 0)
        tipping = SN_VEC3_ZERO;
    carrying->stoop = sn_vec3_lerp(sn_torque_of(tipping), carrying->stoop,
                                   sn_decay(senses->env->dt, STOOPING_TIME * anatomy->tempo));
    senses->lean = sn_vec3_sub(senses->lean, carrying->stoop);
}

void sn_take_up_load(sn_carrying *carrying, sn_senses *senses, sn_anatomy *laden)
{
    const sn_load *load = &senses->load;
    judge_share(carrying, senses);
    float kept = sn_decay(senses->env->dt, APART_TIME * laden->tempo);
    carrying->closeness = load->is_against_it ? 1 : kept * carrying->closeness;
    float mass = carrying->mass = carrying->share * load->mass, part = mass / (laden->mass + mass);
    carrying->is_holding_off = load->is_in_both_hands && load->mass > CART * laden->mass && mass == 0;
    carrying->has_cart =
        carrying->is_holding_off && !load->is_someone && load->mass < SN_IMMOVABLE * laden->mass;
    carrying->has_door = load->is_mounted && senses->ground.is_touching && !load->is_stood_on;
    if (carrying->cleared.count > 0 || mass > 0)
        senses->load.obstacles.count = 0;
    carrying->center = sn_vec3_add(senses->center, load->offset);
    stoop(carrying, senses);
    if (mass == 0)
        return;
    sn_vec3 shift = sn_vec3_scale(load->offset, part);
    sn_vec3 arm = load->wearer < 0 ? load->offset : sn_vec3_sub(carrying->center, senses->limbs[0].position);
    senses->center = sn_vec3_add(senses->center, shift);
    senses->velocity = sn_vec3_add_scaled(senses->velocity, load->velocity, part);
    senses->spin = sn_vec3_add_scaled(senses->spin, sn_vec3_cross(shift, load->velocity), laden->mass);
    senses->weight += mass * senses->gravity;
    senses->pull = sn_vec3_scale(senses->pull, 1 - carrying->share);
    senses->pull_torque = sn_vec3_scale(senses->pull_torque, 1 - carrying->share);
    laden->mass += mass;
    laden->height += shift.y;
    laden->trunk_inertia += mass * sn_vec3_length_squared(arm);
    senses->anatomy = laden;
}

void sn_bear_load(sn_motor *motors, const sn_senses *senses, const sn_carrying *carrying)
{
    if (carrying->is_holding_off && senses->ground.is_touching)
        sn_hold_off(motors, senses);
    // On ice, arms that went back to their clips would draw it up against its hold.
    if ((senses->load.is_mounted && senses->ground.is_touching) ||
        (sn_holds_on_ice(senses) && carrying->mass == 0))
        sn_keep_at_arms_length(motors, senses);
    if (carrying->mass == 0)
        return;
    int wearer = senses->load.wearer;
    sn_vec3 weight = sn_v3(0, -carrying->mass * senses->gravity, 0);
    int limb = wearer < 0 ? senses->anatomy->chest : wearer;
    bool is_hoisted = wearer < 0 && senses->load.is_in_both_hands; // one arm only hangs under it
    if (is_hoisted)
        sn_carry_in_arms(motors, senses, sn_smoothstep(carrying->share), -weight.y, carrying->center);
    else if (senses->ground.is_touching) {
        sn_vec3 arm = sn_vec3_sub(carrying->center, senses->limbs[limb].position);
        motors[limb].force = sn_vec3_add(motors[limb].force, weight);
        motors[limb].torque = sn_vec3_add(motors[limb].torque, sn_vec3_cross(arm, weight));
    }
    for (; (wearer >= 0 || is_hoisted) && limb > 0; limb = senses->ragdoll->rig->limbs[limb].parent)
        motors[limb].added_inertia =
            carrying->mass *
            sn_vec3_length_squared(sn_vec3_sub(carrying->center, sn_joint_place(senses, limb)));
}

sn_vec3 sn_steer_cart(const sn_carrying *carrying, const sn_senses *senses, sn_vec3 velocity)
{
    sn_vec3 offset = sn_flat(senses->load.offset);
    if (!carrying->has_cart || sn_vec3_dot(velocity, sn_quat_rotate(senses->heading, SN_VEC3_Z)) <= 0 ||
        sn_vec3_dot(offset, sn_quat_rotate(senses->heading, SN_VEC3_Z)) <= 0)
        return velocity;
    sn_vec3 soon =
        sn_vec3_add_scaled(offset, sn_flat(senses->load.velocity), STEERING_LEAD * senses->anatomy->tempo);
    float slew = sn_wrap_angle(sn_heading(soon) - sn_heading(velocity));
    return sn_quat_rotate(sn_yaw_rotation(sn_clampf(STEERING_GAIN * slew, -MOST_STEERING, MOST_STEERING)),
                          velocity);
}

static void pass_through_legs(const sn_links *load, const sn_anatomy *anatomy, const sn_ragdoll *ragdoll,
                              const sn_environment *env, bool passes)
{
    for (int i = 0; i < load->count; i++)
        for (uint64_t left = anatomy->leg_limbs; left; left &= left - 1) {
            sn_body_id leg = ragdoll->limbs[__builtin_ctzll(left)].body;
            if (passes)
                sn_set_passing(env, load->bodies[i], leg, true);
            else
                sn_begin_parting(env, (sn_parting){leg, load->bodies[i], ragdoll->limbs[0].body});
        }
}

void sn_clear_legs(sn_carrying *carrying, const sn_links *load, const sn_anatomy *anatomy,
                   const sn_ragdoll *ragdoll, const sn_environment *env)
{
    bool is_same = load->count == carrying->cleared.count;
    for (int i = 0; i < load->count && is_same; i++)
        is_same = sn_handle_equal(load->bodies[i].handle, carrying->cleared.bodies[i].handle);
    if (is_same)
        return;
    pass_through_legs(&carrying->cleared, anatomy, ragdoll, env, false);
    pass_through_legs(load, anatomy, ragdoll, env, true);
    carrying->cleared = *load;
}

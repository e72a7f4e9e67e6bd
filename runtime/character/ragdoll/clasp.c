#include "character/ragdoll/clasp.h"
#include "character/common/upright.h"
#include <sinew/character/cast.h>
#include <sinew/physics/body.h>
#include <sinew/physics/inspect.h>

// For a person.
static const float CLOSED_GAP = 0.004f, SLIP = 0.06f;      // metres
static const float FREE_SPEED = 4.5f, LOADED_SPEED = 0.5f; // m/s: a muscle is slower under load
static const float CLOSING_TIME =
    0.08f; // seconds: it slows as it nears, so that it does not close with a jerk

static const float LONGEST_STRAP = 0.2f, STRAP_GYRATION = 0.2f; // metres
static const float UNTWISTING = 2; // 1/s: a hand turns the body that hangs by it, unless it holds a rope
static const float STALLED = 0.2f; // a strain
static const float STRAINING_TIME = 2, LIFT_TIME = 0.3f; // seconds
// Metres. These times the weight on it are the most torque of a strap, and of a hand that it hangs by.
static const float STRAP_LEVER = 0.6f, PALM_LEVER = 0.06f;
static const float STRAP_HERTZ = 8, PALM_SLIP = 0.3f; // the palm has all that torque at this many rad/s

static const float FINGERS = 3; // times the torque of the wrist, which gives before a hilt turns in the fist
static const float RIDING_SPEED = 0.06f; // m/s

static const float YIELD = 2.2f; // times its strength: the force at which it slips

static sn_transform frame_of(const sn_environment *env, sn_body_id body)
{
    return sn_body_is_alive(env->world, body) ? sn_body_transform(env->world, body) : SN_TRANSFORM_IDENTITY;
}

sn_vec3 sn_clasp_point(const sn_clasp *clasp, const sn_environment *env)
{
    return sn_transform_point(frame_of(env, clasp->held), clasp->held_point);
}

sn_vec3 sn_clasp_gap(const sn_clasp *clasp, const sn_environment *env)
{
    return sn_vec3_sub(sn_clasp_point(clasp, env),
                       sn_transform_point(frame_of(env, clasp->holder), clasp->holder_point));
}

static sn_quat turn_in_hand(const sn_clasp *clasp, const sn_environment *env)
{
    return sn_quat_relative(frame_of(env, clasp->held).rotation, frame_of(env, clasp->holder).rotation);
}

void sn_set_clasp_point(sn_clasp *clasp, const sn_environment *env, sn_vec3 point)
{
    clasp->held_point = sn_transform_unpoint(frame_of(env, clasp->held), point);
    clasp->held_rotation = turn_in_hand(clasp, env);
    sn_joint_destroy(env->world, clasp->joint);
}

// A grip resists turning as friction does, in proportion to the weight on it. So a pack keeps its place and a
// swing dies down, while a cart or a door turns freely.
static void resist_turning(sn_clasp *clasp, const sn_environment *env)
{
    float size = clasp->tempo * clasp->tempo;
    if (!clasp->is_strap && clasp->wrist_torque == 0) // it is wielded as the other hand leaves it
        clasp->held_rotation = turn_in_hand(clasp, env);
    sn_joint_drive drive = {.target = clasp->held_rotation, .damping = 1};
    if (clasp->is_strap && clasp->lift < 0 && !clasp->turns_freely) {
        drive.hertz = STRAP_HERTZ / clasp->tempo;
        drive.inertia = -clasp->lift / 9.81f * STRAP_GYRATION * STRAP_GYRATION * size * size;
        drive.max_torque = -clasp->lift * STRAP_LEVER * size;
    } else if (clasp->wrist_torque > 0) {
        drive.hertz = STRAP_HERTZ / clasp->tempo;
        drive.inertia = clasp->held_inertia;
        drive.max_torque = FINGERS * clasp->wrist_torque;
    } else if (!clasp->is_strap && clasp->lift > 0) {
        drive.max_torque = clasp->lift * PALM_LEVER * size;
        drive.viscosity = drive.max_torque * clasp->tempo / PALM_SLIP;
        if (!sn_body_is_alive(env->world, clasp->held) ||
            sn_body_get_type(env->world, clasp->held) != SN_BODY_DYNAMIC)
            drive.velocity = sn_quat_unrotate(frame_of(env, clasp->held).rotation,
                                              sn_v3(0, -UNTWISTING / clasp->tempo * clasp->twist, 0));
    }
    if (sn_body_is_awake(env->world, clasp->holder))
        SN_ON_JOINT(env, clasp->joint, sn_joint_set_drive(env->world, clasp->joint, &drive, sn_refusal));
}

static bool yields_before_breaking(const sn_clasp *clasp)
{
    return clasp->break_force == 0 || clasp->break_force > YIELD * clasp->strength;
}

// The rope pays out no more than SLIP of what it has drawn in.
static void draw_in(sn_clasp *clasp, const sn_environment *env, float gap, sn_joint_def *def)
{
    float force =
        (clasp->is_slipping ? YIELD : sn_lerpf(clasp->closing_share, 1, clasp->strain)) * clasp->strength;
    if (clasp->break_force > 0)
        force = sn_minf(force, 0.8f * clasp->break_force);
    float effort = sn_vec3_length(sn_joint_get_state(env->world, clasp->joint).force) / force;
    float time = CLOSING_TIME * clasp->tempo, reach = gap + SLIP * clasp->tempo * clasp->tempo;
    clasp->effort = sn_lerpf(sn_minf(effort, 1), clasp->effort, sn_decay(env->dt, time));
    clasp->strain =
        sn_clampf(clasp->strain + (2 * clasp->effort - 1) * env->dt / (STRAINING_TIME * clasp->tempo), 0, 1);
    float speed = sn_minf(sn_lerpf(FREE_SPEED, LOADED_SPEED, clasp->effort) * clasp->tempo,
                          gap / sn_maxf(time, 2 * env->dt));
    def->length = def->length > 0 && !clasp->pays_out ? sn_minf(def->length, reach) : reach;
    def->limited = !clasp->pays_out;
    def->lower = -def->length;
    def->upper = 0;
    def->motor = (sn_joint_motor){-speed, force, true};
}

typedef struct press_search {
    const sn_world *world;
    sn_handle wearer;
    bool is_pressed;
} press_search;

static void note_press(void *user, const sn_contact_info *contact)
{
    press_search *search = user;
    if (!sn_handle_equal(sn_owner_character(sn_body_owner(search->world, contact->b)).handle, search->wearer))
        return;
    for (uint32_t i = 0; i < contact->point_count; i++)
        search->is_pressed |= contact->points[i].force > 0;
}

// A strap that has drawn its load up against another part of the body is tied off there.
static void tie_off_if_blocked(sn_clasp *clasp, const sn_environment *env)
{
    if (!clasp->is_strap || clasp->is_closed || clasp->is_slipping ||
        !sn_body_is_alive(env->world, clasp->held) ||
        sn_vec3_length(sn_clasp_gap(clasp, env)) > LONGEST_STRAP * clasp->tempo * clasp->tempo)
        return;
    press_search search = {env->world, sn_owner_character(sn_body_owner(env->world, clasp->holder)).handle};
    sn_body_visit_contacts(env->world, clasp->held, note_press, &search);
    if (search.is_pressed || clasp->strain > STALLED)
        clasp->holder_point = sn_transform_unpoint(frame_of(env, clasp->holder), sn_clasp_point(clasp, env));
}

static void note_tread(void *user, const sn_contact_info *contact)
{
    for (uint32_t i = 0; i < contact->point_count; i++)
        *(float *)user += contact->points[i].force * fabsf(contact->normal.y);
}

// An animated ankle can be a little lower than the foot's shape lets it be. The grip and the ground would
// then fight for ever, so it rides down the foot.
static void ride_down(sn_clasp *clasp, const sn_environment *env)
{
    float tread = 0, step = RIDING_SPEED * clasp->tempo * env->dt, most = 0.25f * clasp->strength;
    if (clasp->play <= 0 || clasp->lift > -most || !sn_joint_is_alive(env->world, clasp->joint) ||
        sn_joint_get_state(env->world, clasp->joint).force.y > -most)
        return;
    sn_body_visit_contacts(env->world, clasp->holder, note_tread, &tread);
    if (tread < most)
        return;
    clasp->play -= step;
    clasp->holder_point = sn_vec3_add(
        clasp->holder_point, sn_quat_unrotate(frame_of(env, clasp->holder).rotation, sn_v3(0, -step, 0)));
    sn_joint_def def = sn_joint_describe(env->world, clasp->joint);
    def.frame_a.position = clasp->holder_point;
    sn_change_joint(env, clasp->joint, &def);
}

void sn_close_clasp(sn_clasp *clasp, const sn_environment *env)
{
    ride_down(clasp, env);
    tie_off_if_blocked(clasp, env);
    float gap = sn_vec3_length(sn_clasp_gap(clasp, env));
    bool is_joined = sn_joint_is_alive(env->world, clasp->joint);
    bool has_just_slipped = !is_joined && clasp->is_slipping;
    bool is_closed = (is_joined && clasp->is_closed) ||
                     (gap < CLOSED_GAP * clasp->tempo * clasp->tempo && !has_just_slipped);
    float limit = is_closed && yields_before_breaking(clasp) ? YIELD * clasp->strength : clasp->break_force;
    sn_joint_def def = sn_joint_describe(env->world, clasp->joint);
    if (is_joined)
        clasp->lift = sn_lerpf(sn_joint_get_state(env->world, clasp->joint).force.y, clasp->lift,
                               sn_decay(env->dt, LIFT_TIME * clasp->tempo));
    if (is_joined && clasp->is_closed && def.break_force == limit) {
        resist_turning(clasp, env);
        return;
    }
    if (!is_joined || is_closed != clasp->is_closed) {
        sn_joint_destroy(env->world, clasp->joint);
        is_joined = false;
        def = sn_default_joint_def(is_closed ? SN_JOINT_BALL : SN_JOINT_DISTANCE);
        def.length = 0;
        def.a = clasp->holder;
        def.b = clasp->held;
        def.collide = clasp->holds_ground;
        def.frame_a = (sn_transform){clasp->holder_point, SN_QUAT_IDENTITY};
        def.frame_b = (sn_transform){clasp->held_point, SN_QUAT_IDENTITY};
    }
    def.break_force = limit;
    clasp->is_closed = is_closed;
    clasp->is_slipping &= !is_closed;
    if (!is_closed)
        draw_in(clasp, env, gap, &def);
    if (is_joined)
        sn_change_joint(env, clasp->joint, &def);
    else
        clasp->joint = sn_make_joint(env, &def);
    clasp->is_joined = sn_joint_is_alive(env->world, clasp->joint);
}

bool sn_clasp_has_broken(sn_clasp *clasp, const sn_environment *env)
{
    if (!clasp->is_joined || sn_joint_is_alive(env->world, clasp->joint))
        return false;
    clasp->is_slipping = clasp->is_closed && yields_before_breaking(clasp);
    return !clasp->is_slipping;
}

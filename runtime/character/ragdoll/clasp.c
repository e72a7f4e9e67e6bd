#include "character/ragdoll/clasp.h"
#include "character/common/upright.h"
#include <sinew/physics/body.h>

// For a person.
static const float CLOSED_GAP = 0.004f, SLIP = 0.06f;      // metres
static const float FREE_SPEED = 4.5f, LOADED_SPEED = 0.5f; // m/s: a muscle is slower under load
static const float CLOSING_TIME =
    0.08f; // seconds: it slows as it nears, so that it does not close with a jerk

static const float YIELD = 2.2f; // times its strength: the force at which it slips

static sn_transform frame_of(const sn_environment *env, sn_body_id body)
{
    return sn_body_is_alive(env->world, body) ? sn_body_transform(env->world, body) : SN_TRANSFORM_IDENTITY;
}

sn_vec3 sn_clasp_point(const sn_clasp *clasp, const sn_environment *env)
{
    return sn_transform_point(frame_of(env, clasp->held), clasp->held_point);
}

void sn_set_clasp_point(sn_clasp *clasp, const sn_environment *env, sn_vec3 point)
{
    clasp->held_point = sn_transform_unpoint(frame_of(env, clasp->held), point);
    sn_joint_destroy(env->world, clasp->joint);
}

static bool yields_before_breaking(const sn_clasp *clasp)
{
    return clasp->break_force == 0 || clasp->break_force > YIELD * clasp->strength;
}

// The rope pays out no more than SLIP of what it has drawn in.
static void draw_in(sn_clasp *clasp, const sn_environment *env, float gap, sn_joint_def *def)
{
    float force = (clasp->is_slipping ? YIELD : clasp->closing_share) * clasp->strength;
    if (clasp->break_force > 0)
        force = sn_minf(force, 0.8f * clasp->break_force);
    float effort = sn_vec3_length(sn_joint_get_state(env->world, clasp->joint).force) / force;
    float time = CLOSING_TIME * clasp->tempo, reach = gap + SLIP * clasp->tempo * clasp->tempo;
    clasp->effort = sn_lerpf(sn_minf(effort, 1), clasp->effort, sn_decay(env->dt, time));
    float speed = sn_minf(sn_lerpf(FREE_SPEED, LOADED_SPEED, clasp->effort) * clasp->tempo,
                          gap / sn_maxf(time, 2 * env->dt));
    def->length = def->length > 0 && !clasp->pays_out ? sn_minf(def->length, reach) : reach;
    def->limited = !clasp->pays_out;
    def->lower = -def->length;
    def->upper = 0;
    def->motor = (sn_joint_motor){-speed, force, true};
}

void sn_close_clasp(sn_clasp *clasp, const sn_environment *env)
{
    float gap = sn_vec3_distance(sn_transform_point(frame_of(env, clasp->holder), clasp->holder_point),
                                 sn_clasp_point(clasp, env));
    bool is_joined = sn_joint_is_alive(env->world, clasp->joint);
    bool has_just_slipped = !is_joined && clasp->is_slipping;
    bool is_closed = (is_joined && clasp->is_closed) ||
                     (gap < CLOSED_GAP * clasp->tempo * clasp->tempo && !has_just_slipped);
    float limit = is_closed && yields_before_breaking(clasp) ? YIELD * clasp->strength : clasp->break_force;
    sn_joint_def def = sn_joint_describe(env->world, clasp->joint);
    if (is_joined && clasp->is_closed && def.break_force == limit)
        return;
    if (!is_joined || is_closed != clasp->is_closed) {
        sn_joint_destroy(env->world, clasp->joint);
        is_joined = false;
        def = sn_default_joint_def(is_closed ? SN_JOINT_BALL : SN_JOINT_DISTANCE);
        def.length = 0;
        def.a = clasp->holder;
        def.b = clasp->held;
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

#include "character/common/environment.h"
#include "character/common/parting.h"
#include "core/assert.h"
#include <sinew/physics/world.h>

void sn_refresh_environment(sn_environment *env, float dt)
{
    SN_ASSERT(dt > 0);
    sn_world_def world = sn_world_describe(env->world);
    env->dt = dt;
    env->substeps = world.substeps;
    env->gravity = world.gravity;
}

void sn_report_refusal(const sn_environment *env, const sn_error *error)
{
    if (!*env->has_warned)
        sn_warn("physics cannot follow a character, and leaves a part of it out: %s", error->message);
    *env->has_warned = true;
}

void sn_change_body(const sn_environment *env, sn_body_id body, const sn_body_def *def)
{
    SN_ON_BODY(env, body, sn_body_update(env->world, body, def, sn_refusal));
}

void sn_change_joint(const sn_environment *env, sn_joint_id joint, const sn_joint_def *def)
{
    SN_ON_JOINT(env, joint, sn_joint_update(env->world, joint, def, sn_refusal));
}

sn_joint_id sn_make_joint(const sn_environment *env, const sn_joint_def *def)
{
    sn_error error;
    sn_heap_open_reserve(env->heap);
    sn_joint_id joint = sn_joint_create(env->world, def, &error);
    sn_heap_close_reserve(env->heap);
    if (sn_handle_is_null(joint.handle) && sn_body_is_alive(env->world, def->a) &&
        (sn_handle_is_null(def->b.handle) || sn_body_is_alive(env->world, def->b)))
        sn_report_refusal(env, &error);
    return joint;
}

void sn_set_passing(const sn_environment *env, sn_body_id a, sn_body_id b, bool passes)
{
    sn_cancel_parting(env, a, b);
    SN_UNLESS_GONE(env, sn_body_is_alive(env->world, a) && sn_body_is_alive(env->world, b),
                   sn_body_ignore(env->world, a, b, passes, sn_refusal));
}

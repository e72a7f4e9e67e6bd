#include "character/ragdoll/ragdoll.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/muscles.h"
#include "character/ragdoll/readback.h"
#include "character/ragdoll/settling.h"
#include "core/assert.h"
#include "core/scratch.h"

static void set_limb_free(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, int index,
                          const sn_bone_motion *motion)
{
    sn_limb *limb = &ragdoll->limbs[index];
    sn_transform place = sn_posed_limb(ragdoll, figure, index);
    sn_twist twist = sn_bone_twist(motion, ragdoll->rig->limbs[index].joint,
                                   sn_limb_center(ragdoll, figure, index).position);
    sn_body_def def = sn_body_describe(env->world, limb->body);
    def.type = SN_BODY_DYNAMIC;
    def.contacts = SN_CONTACTS_ALL;
    def.position = place.position;
    def.rotation = place.rotation;
    def.velocity = limb->velocity = twist.linear;
    def.angular_velocity = twist.angular;
    def.gravity_scale = 1;
    sn_body_update(env->world, limb->body, &def, NULL);
    if (index > 0)
        sn_join_limb(ragdoll, env, figure, index);
}

static void catch_limb(sn_ragdoll *ragdoll, const sn_environment *env, int index)
{
    sn_limb *limb = &ragdoll->limbs[index];
    sn_joint_destroy(env->world, limb->joint);
    limb->joint = (sn_joint_id){0};
    limb->crossed = 0;
    sn_body_def def = sn_body_describe(env->world, limb->body);
    def.type = SN_BODY_KINEMATIC;
    def.contacts = SN_CONTACTS_NONE;
    def.velocity = def.angular_velocity = SN_VEC3_ZERO;
    sn_body_update(env->world, limb->body, &def, NULL);
}

void sn_ragdoll_set_free(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                         uint64_t free)
{
    SN_ASSERT((free & ~sn_rig_limbs_under(ragdoll->rig, -1)) == 0);
    if (free == ragdoll->free)
        return;
    size_t mark = sn_scratch_mark(env->context->scratch);
    sn_bone_motion motion = sn_measure_bone_motion(env, figure, sn_ragdoll_is_whole(ragdoll));
    for (int i = 0; i < ragdoll->count; i++) {
        if ((free & ~ragdoll->free) >> i & 1)
            set_limb_free(ragdoll, env, figure, i, &motion);
        else if ((ragdoll->free & ~free) >> i & 1)
            catch_limb(ragdoll, env, i);
    }
    sn_scratch_release(env->context->scratch, mark);
    ragdoll->free = free;
    ragdoll->poses_followed = 0;

    if (!ragdoll->held.local)
        ragdoll->held = sn_create_pose(env, figure->model, false);
    sn_pose_copy(&ragdoll->held, &figure->pose);
}

bool sn_ragdoll_start(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                      const sn_ragdoll_def *def, sn_footing footing)
{
    uint64_t free = sn_rig_limbs_under(ragdoll->rig, def->root);
    bool was_ragdoll = sn_ragdoll_is_active(ragdoll), was_whole = sn_ragdoll_is_whole(ragdoll);
    SN_ASSERT(!was_whole || (free & 1));
    sn_ragdoll_set_free(ragdoll, env, figure, free);

    ragdoll->root = free & 1 ? -1 : def->root;
    ragdoll->wanted_strength = def->strength;
    if (was_ragdoll && def->fade > 0)
        ragdoll->strength_rate = fabsf(def->strength - ragdoll->strength) / def->fade;
    else
        ragdoll->strength = def->strength;
    if (!was_ragdoll)
        ragdoll->is_weightless = false;
    if (was_ragdoll && (was_whole || !(free & 1)))
        return false;
    sn_restart_settling(&ragdoll->settling);
    ragdoll->was_awake = true;
    ragdoll->gravity_delay = def->gravity_delay;
    if (def->gravity_delay > 0)
        sn_set_weightless(ragdoll, env, true);
    if (!(free & 1))
        return false;
    sn_vec3 place = sn_place_under_limbs(ragdoll, env, figure, &ragdoll->footing);
    ragdoll->origin = sn_vec3_negate(sn_world_to_model(figure, place));
    ragdoll->footing = footing;
    return true;
}

void sn_fade_strength(sn_ragdoll *ragdoll, const sn_environment *env)
{
    ragdoll->strength =
        sn_approach(ragdoll->strength, ragdoll->wanted_strength, ragdoll->strength_rate * env->dt);
}

void sn_ragdoll_drive(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_drive_limbs(ragdoll, env);
    sn_stiffen_limbs(ragdoll, env, figure);
    if (ragdoll->is_weightless && ragdoll->gravity_delay < 0.5f * env->dt)
        sn_set_weightless(ragdoll, env, false);
    if (ragdoll->is_weightless)
        ragdoll->gravity_delay -= env->dt;
}

void sn_ragdoll_read(sn_ragdoll *ragdoll, const sn_environment *env, sn_figure *figure, bool must_pose)
{
    SN_ASSERT(sn_ragdoll_is_active(ragdoll));
    bool is_awake = sn_body_is_awake(env->world, ragdoll->limbs[0].body);
    bool is_frozen = !is_awake && !ragdoll->was_awake && sn_ragdoll_is_limp(ragdoll) && !must_pose;
    ragdoll->was_awake = is_awake;
    if (is_frozen && ragdoll->settling.settled) {
        ragdoll->settling.just_settled = false;
        return;
    }
    if (sn_ragdoll_is_whole(ragdoll))
        figure->transform.position = sn_place_under_limbs(ragdoll, env, figure, &ragdoll->footing);
    sn_pose_from_limbs(ragdoll, env, figure);
    sn_watch_settling(ragdoll, env, figure);
}

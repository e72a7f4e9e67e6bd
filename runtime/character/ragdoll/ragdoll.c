#include "character/ragdoll/ragdoll.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/muscles.h"
#include "character/ragdoll/options.h"
#include "character/ragdoll/readback.h"
#include "character/ragdoll/settling.h"
#include "character/ragdoll/tether.h"
#include "character/ragdoll/tissue.h"
#include "core/assert.h"
#include "core/scratch.h"

static void set_limb_free(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, int index,
                          const sn_bone_motion *motion)
{
    sn_limb *limb = &ragdoll->limbs[index];
    sn_refit_hull(ragdoll, env, figure, index);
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
    sn_change_body(env, limb->body, &def);
    if (index > 0)
        sn_join_limb(ragdoll, env, figure, index);
}

static void catch_limb(sn_ragdoll *ragdoll, const sn_environment *env, int index)
{
    sn_limb *limb = &ragdoll->limbs[index];
    sn_joint_destroy(env->world, limb->joint);
    limb->joint = (sn_joint_id){0};
    limb->crossed = 0;
    limb->is_tense = limb->is_elastic = false;
    sn_body_def def = sn_body_describe(env->world, limb->body);
    def.type = SN_BODY_KINEMATIC;
    def.contacts = SN_CONTACTS_NONE;
    def.velocity = def.angular_velocity = SN_VEC3_ZERO;
    sn_change_body(env, limb->body, &def);
}

void sn_ragdoll_set_free(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                         uint64_t free)
{
    SN_ASSERT((free & ~sn_rig_limbs_under(ragdoll->rig, -1)) == 0);
    ragdoll->lent = 0;
    if (free == ragdoll->free)
        return;
    sn_set_anchors(ragdoll, env, figure, 0, 0);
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
    ragdoll->buried &= free;
    ragdoll->poses_followed = 0;
    ragdoll->is_slumped = false;

    if (!ragdoll->held.local)
        ragdoll->held = sn_create_pose(env, figure->model, false);
    sn_pose_copy(&ragdoll->held, &figure->pose);
}

static void find_strongest(sn_ragdoll *ragdoll)
{
    ragdoll->strength = 0;
    for (int i = 0; i < ragdoll->count; i++)
        if (sn_limb_is_free(ragdoll, i) && sn_muscle_can_pull(&ragdoll->limbs[i]))
            ragdoll->strength = sn_maxf(ragdoll->strength, ragdoll->limbs[i].strength);
}

static void set_strengths(sn_ragdoll *ragdoll, const sn_ragdoll_def *def, float fade)
{
    float strengths[SN_MAX_LIMBS];
    sn_limb_strengths(def, ragdoll->rig, strengths);
    for (int i = 0; i < ragdoll->count; i++) {
        sn_limb *limb = &ragdoll->limbs[i];
        limb->wanted_strength = strengths[i];
        if (fade > 0)
            limb->strength_rate = fabsf(strengths[i] - limb->strength) / fade;
        else
            limb->strength = strengths[i];
    }
    find_strongest(ragdoll);
}

void sn_ragdoll_lend(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, uint64_t limbs)
{
    sn_ragdoll_set_free(ragdoll, env, figure, (ragdoll->free & ~ragdoll->lent) | limbs);
    ragdoll->lent = limbs;
    for (int i = 0; i < ragdoll->count; i++)
        if (limbs >> i & 1)
            ragdoll->limbs[i].strength = ragdoll->limbs[i].wanted_strength = SN_HUMAN_STRENGTH;
    find_strongest(ragdoll);
}

static void keep_options(sn_ragdoll *ragdoll, sn_heap *heap, const sn_ragdoll_def *def)
{
    ragdoll->root = def->root;
    ragdoll->wanted_strength = def->strength;
    ragdoll->part_count = def->part_count;
    sn_heap_free(heap, ragdoll->parts);
    ragdoll->parts = def->part_count > 0 ? SN_HEAP_NEW(heap, sn_ragdoll_part, def->part_count) : NULL;
    for (int i = 0; i < def->part_count; i++)
        ragdoll->parts[i] = def->parts[i];
}

sn_ragdoll_def sn_ragdoll_options_for(const sn_ragdoll *ragdoll, const sn_model *model)
{
    sn_ragdoll_def def = sn_default_ragdoll_def();
    def.strength = ragdoll->wanted_strength;
    def.root = sn_same_joint(ragdoll->rig->model, ragdoll->root, model);
    for (int i = 0; i < ragdoll->part_count; i++)
        if (sn_model_find_joint(model, ragdoll->parts[i].joint) >= 0)
            def.parts[def.part_count++] = ragdoll->parts[i];
    return def;
}

bool sn_ragdoll_start(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                      const sn_ragdoll_def *def, sn_footing footing)
{
    uint64_t free = sn_limbs_to_free(def, ragdoll->rig);
    bool was_ragdoll = sn_ragdoll_is_asked_for(ragdoll), was_whole = sn_ragdoll_is_whole(ragdoll);
    SN_ASSERT(!was_whole || (free & 1));
    sn_ragdoll_set_free(ragdoll, env, figure, free);

    keep_options(ragdoll, env->heap, def);
    set_strengths(ragdoll, def, was_ragdoll ? def->fade : 0);
    if (!was_ragdoll)
        ragdoll->is_weightless = false;
    if (was_ragdoll && (was_whole || !(free & 1)))
        return false;
    ragdoll->settling = (sn_settling){0};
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
    for (sn_limb *limb = ragdoll->limbs; limb < ragdoll->limbs + ragdoll->count; limb++)
        limb->strength = sn_approach(limb->strength, limb->wanted_strength, limb->strength_rate * env->dt);
    find_strongest(ragdoll);
}

void sn_ragdoll_drive(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_watch_slump(ragdoll, env, figure);
    if (sn_ragdoll_is_whole(ragdoll))
        sn_resist_rolling(ragdoll, env, figure);
    sn_buckle_cloth(ragdoll, env, figure);
    sn_drive_limbs(ragdoll, env, figure);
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

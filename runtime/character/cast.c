// Creating and destroying a cast, and its settings.
#include "character/records.h"
#include "core/assert.h"

static const float USUAL_DT = 1.0f / 60; // until the first tick

sn_cast *sn_cast_create(const sn_context *context, sn_world *world)
{
    sn_cast *cast = SN_HEAP_NEW(context->heap, sn_cast, 1);
    *cast = (sn_cast){.env = {.context = context,
                              .heap = context->heap,
                              .world = world,
                              .has_warned = &cast->has_warned,
                              .partings = &cast->partings}};
    sn_refresh_environment(&cast->env, USUAL_DT);
    return cast;
}

void sn_cast_destroy(sn_cast *cast)
{
    if (!cast)
        return;
    for (sn_character_id id = {0}; !sn_handle_is_null((id = sn_cast_next(cast, id)).handle);)
        sn_character_destroy(cast, id);
    SN_ASSERT(cast->rigs.count == 0);
    sn_roster_free(cast->env.heap, &cast->characters);
    sn_roster_free(cast->env.heap, &cast->goals);
    sn_roster_free(cast->env.heap, &cast->springs);
    sn_roster_free(cast->env.heap, &cast->attachments);
    sn_roster_free(cast->env.heap, &cast->grips);
    SN_ARRAY_FREE(cast->env.heap, &cast->needs);
    SN_ARRAY_FREE(cast->env.heap, &cast->rigs);
    SN_ARRAY_FREE(cast->env.heap, &cast->events);
    SN_ARRAY_FREE(cast->env.heap, &cast->pending);
    SN_ARRAY_FREE(cast->env.heap, &cast->visits);
    SN_ARRAY_FREE(cast->env.heap, &cast->partings.pairs);
    sn_heap_free(cast->env.heap, cast);
}

uint32_t sn_cast_count(const sn_cast *cast)
{
    return (uint32_t)cast->characters.pool.live_count;
}

sn_character_id sn_cast_next(const sn_cast *cast, sn_character_id after)
{
    return (sn_character_id){sn_roster_next(&cast->characters, after.handle)};
}

void sn_cast_set_viewpoint(sn_cast *cast, sn_vec3 point)
{
    cast->has_viewpoint = true;
    cast->viewpoint = point;
}

void sn_cast_set_pose_hook(sn_cast *cast, sn_pose_hook *hook, void *user)
{
    cast->pose_hook = hook;
    cast->pose_user = user;
}

void sn_cast_set_condition_hook(sn_cast *cast, sn_condition_hook *hook, void *user)
{
    cast->condition_hook = hook;
    cast->condition_user = user;
}

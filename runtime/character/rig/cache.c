#include "character/rig/cache.h"
#include "character/rig/build.h"
#include "core/assert.h"
#include "core/roster.h"

sn_rig *sn_rig_acquire(sn_rig_cache *cache, const sn_context *context, const sn_model *model,
                       const sn_limb_override *overrides, int override_count)
{
    bool is_shared = override_count == 0;
    sn_rig *rig = NULL;
    for (int i = 0; is_shared && i < cache->count; i++)
        if (cache->items[i]->model == model)
            rig = cache->items[i];
    if (!rig) {
        rig = sn_rig_create(context, model, overrides, override_count);
        if (is_shared)
            SN_ARRAY_PUSH(context->heap, cache, rig);
    }
    rig->users++;
    return rig;
}

void sn_rig_release(sn_rig_cache *cache, sn_heap *heap, sn_rig *rig)
{
    if (!rig)
        return;
    SN_ASSERT(rig->users > 0);
    if (--rig->users > 0)
        return;
    SN_UNLIST(cache, rig);
    sn_heap_free(heap, rig);
}

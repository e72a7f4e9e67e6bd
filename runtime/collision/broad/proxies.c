#include "collision/broad/proxies.h"

#include "core/assert.h"
#include "core/scratch.h"

// A proxy that has stretched the tree this often is given a new place in it.
enum { MAX_STRETCHES = 6 };

static sn_proxy_layer *layer_of(sn_broad_phase *broad_phase, uint32_t id)
{
    SN_ASSERT(id < (uint32_t)broad_phase->proxies.count && broad_phase->proxies.items[id].kind != 0);
    return &broad_phase->layers[broad_phase->proxies.items[id].kind == SN_PROXY_MOVING];
}

sn_broad_phase *sn_broad_phase_create(const sn_context *context, sn_broad_phase_method method)
{
    sn_broad_phase *broad_phase = SN_HEAP_NEW(context->heap, sn_broad_phase, 1);
    broad_phase->context = context;
    for (int i = 0; i < 2; i++)
        sn_tree_init(&broad_phase->layers[i].tree, context);
    sn_broad_phase_set_method(broad_phase, method);
    return broad_phase;
}

void sn_broad_phase_destroy(sn_broad_phase *broad_phase)
{
    sn_heap *heap = broad_phase->context->heap;
    if (broad_phase->index_type)
        broad_phase->index_type->destroy(broad_phase->index);
    for (int i = 0; i < 2; i++) {
        sn_tree_free(&broad_phase->layers[i].tree);
        SN_ARRAY_FREE(heap, &broad_phase->layers[i].waiting);
    }
    SN_ARRAY_FREE(heap, &broad_phase->proxies);
    SN_ARRAY_FREE(heap, &broad_phase->boxes);
    SN_ARRAY_FREE(heap, &broad_phase->searched_boxes);
    SN_ARRAY_FREE(heap, &broad_phase->links);
    SN_ARRAY_FREE(heap, &broad_phase->moved);
    SN_ARRAY_FREE(heap, &broad_phase->pairs);
    sn_heap_free(heap, broad_phase);
}

// Files the moving proxies among `ids` in the index. NULL stands for all ids below `count`.
static void update_index(sn_broad_phase *broad_phase, const uint32_t *ids, int count)
{
    if (!broad_phase->index_type)
        return;
    sn_scratch *scratch = broad_phase->context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    uint32_t *moving = SN_SCRATCH_NEW(scratch, uint32_t, count);
    int moving_count = 0;
    for (int i = 0; i < count; i++) {
        uint32_t id = ids ? ids[i] : (uint32_t)i;
        if (broad_phase->proxies.items[id].kind == SN_PROXY_MOVING)
            moving[moving_count++] = id;
    }
    broad_phase->index_type->update(broad_phase->index, moving, moving_count, broad_phase->boxes.items);
    sn_scratch_release(scratch, mark);
}

void sn_broad_phase_set_method(sn_broad_phase *broad_phase, sn_broad_phase_method method)
{
    static const sn_proxy_index_type *const types[] = {
        [SN_BROAD_PHASE_METHOD_TREE] = NULL,
        [SN_BROAD_PHASE_METHOD_SWEEP] = &sn_sweep_index,
        [SN_BROAD_PHASE_METHOD_GRID] = &sn_grid_index,
    };
    const sn_proxy_index_type *type = types[method];
    if (type == broad_phase->index_type)
        return;
    if (broad_phase->index_type)
        broad_phase->index_type->destroy(broad_phase->index);
    broad_phase->index_type = type;
    broad_phase->index = type ? type->create(broad_phase->context) : NULL;
    update_index(broad_phase, NULL, broad_phase->proxies.count);
}

static void mark_moved(sn_broad_phase *broad_phase, uint32_t id)
{
    if (broad_phase->proxies.items[id].moved)
        return;
    broad_phase->proxies.items[id].moved = true;
    SN_ARRAY_PUSH(broad_phase->context->heap, &broad_phase->moved, id);
}

static void start_waiting(sn_broad_phase *broad_phase, uint32_t id)
{
    sn_u32_array *waiting = &layer_of(broad_phase, id)->waiting;
    broad_phase->proxies.items[id].waiting = true;
    broad_phase->links.items[id] = (uint32_t)waiting->count;
    SN_ARRAY_PUSH(broad_phase->context->heap, waiting, id);
    broad_phase->waiting_count++;
}

void sn_broad_phase_add(sn_broad_phase *broad_phase, uint32_t id, sn_proxy_kind kind, sn_aabb box)
{
    sn_heap *heap = broad_phase->context->heap;
    while ((uint32_t)broad_phase->proxies.count <= id) {
        SN_ARRAY_PUSH(heap, &broad_phase->proxies, (sn_proxy){0});
        SN_ARRAY_PUSH(heap, &broad_phase->boxes, SN_AABB_EMPTY);
        SN_ARRAY_PUSH(heap, &broad_phase->searched_boxes, SN_AABB_EMPTY);
        SN_ARRAY_PUSH(heap, &broad_phase->links, SN_BVH_NONE);
    }
    SN_ASSERT(broad_phase->proxies.items[id].kind == 0);
    broad_phase->proxies.items[id].kind = (uint8_t)kind;
    broad_phase->proxies.items[id].stretches = 0;
    broad_phase->boxes.items[id] = box;
    start_waiting(broad_phase, id);
    sn_broad_phase_refresh(broad_phase, id);
}

void sn_broad_phase_remove(sn_broad_phase *broad_phase, uint32_t id)
{
    sn_proxy_layer *layer = layer_of(broad_phase, id);
    sn_proxy *proxy = &broad_phase->proxies.items[id];
    uint32_t *links = broad_phase->links.items;
    if (proxy->waiting) {
        SN_ASSERT(layer->waiting.items[links[id]] == id);
        uint32_t last = layer->waiting.items[--layer->waiting.count];
        layer->waiting.items[links[id]] = last;
        links[last] = links[id];
        broad_phase->waiting_count--;
    } else {
        sn_tree_remove(&layer->tree, links, id);
    }
    if (broad_phase->index_type)
        broad_phase->index_type->remove(broad_phase->index, id);
    *proxy = (sn_proxy){.moved = proxy->moved};
    broad_phase->boxes.items[id] = SN_AABB_EMPTY;
}

void sn_broad_phase_move(sn_broad_phase *broad_phase, uint32_t id, sn_aabb box)
{
    sn_proxy *proxy = &broad_phase->proxies.items[id];
    bool jumped = !sn_aabb_overlaps(box, broad_phase->boxes.items[id]);
    broad_phase->boxes.items[id] = box;
    mark_moved(broad_phase, id);
    if (proxy->waiting)
        return;
    proxy->stretches = (uint8_t)(jumped ? MAX_STRETCHES : sn_mini(proxy->stretches + 1, MAX_STRETCHES));
    sn_tree_stretch(&layer_of(broad_phase, id)->tree, broad_phase->links.items, id, box);
}

void sn_broad_phase_refresh(sn_broad_phase *broad_phase, uint32_t id)
{
    broad_phase->searched_boxes.items[id] = SN_AABB_EMPTY;
    mark_moved(broad_phase, id);
}

const sn_aabb *sn_broad_phase_boxes(const sn_broad_phase *broad_phase)
{
    return broad_phase->boxes.items;
}

// Building afresh gives a better tree than inserting, and for this many is no slower. A few at a time wear
// the tree too, until a ray takes half as long again.
static bool is_worth_rebuilding(const sn_tree *tree, int insertions)
{
    return insertions > tree->leaf_count / 4 + 4 || tree->insertions + insertions > tree->leaf_count / 2 + 16;
}

static void commit_layer(sn_broad_phase *broad_phase, sn_proxy_layer *layer, bool rebuild)
{
    uint32_t *links = broad_phase->links.items;
    if (rebuild)
        sn_tree_rebuild(&layer->tree, links, &layer->waiting, broad_phase->boxes.items);
    for (int i = 0; i < layer->waiting.count; i++) {
        uint32_t id = layer->waiting.items[i];
        broad_phase->proxies.items[id].waiting = false;
        if (!rebuild)
            sn_tree_insert(&layer->tree, links, id, broad_phase->boxes.items[id]);
    }
    broad_phase->waiting_count -= layer->waiting.count;
    layer->waiting.count = 0;
}

void sn_broad_phase_commit(sn_broad_phase *broad_phase)
{
    for (int i = 0; i < 2 && broad_phase->waiting_count > 0; i++) {
        sn_proxy_layer *layer = &broad_phase->layers[i];
        commit_layer(broad_phase, layer, is_worth_rebuilding(&layer->tree, layer->waiting.count));
    }
}

static bool needs_new_place(const sn_proxy *proxy, sn_proxy_kind kind)
{
    return proxy->kind == kind && proxy->stretches == MAX_STRETCHES;
}

static void mend_tree(sn_broad_phase *broad_phase, sn_proxy_kind kind)
{
    sn_proxy_layer *layer = &broad_phase->layers[kind == SN_PROXY_MOVING];
    sn_proxy *proxies = broad_phase->proxies.items;
    const sn_u32_array *moved = &broad_phase->moved;
    int strays = 0;
    for (int i = 0; i < moved->count; i++)
        strays += needs_new_place(&proxies[moved->items[i]], kind);

    bool rebuild = is_worth_rebuilding(&layer->tree, strays + layer->waiting.count);
    commit_layer(broad_phase, layer, rebuild);
    for (int i = 0; i < moved->count && strays > 0; i++) {
        uint32_t id = moved->items[i];
        if (rebuild && proxies[id].kind == kind) {
            proxies[id].stretches = 0;
        } else if (needs_new_place(&proxies[id], kind)) {
            proxies[id].stretches = 0;
            sn_tree_remove(&layer->tree, broad_phase->links.items, id);
            sn_tree_insert(&layer->tree, broad_phase->links.items, id, broad_phase->boxes.items[id]);
        }
    }
}

void sn_broad_phase_prepare_search(sn_broad_phase *broad_phase)
{
    sn_u32_array *moved = &broad_phase->moved;
    for (int i = moved->count - 1; i >= 0; i--) {
        sn_proxy *proxy = &broad_phase->proxies.items[moved->items[i]];
        if (proxy->kind == 0) {
            proxy->moved = false;
            SN_ARRAY_REMOVE_SWAP(moved, i);
        }
    }
    mend_tree(broad_phase, SN_PROXY_STATIC);
    mend_tree(broad_phase, SN_PROXY_MOVING);
    SN_ASSERT(broad_phase->waiting_count == 0);
    update_index(broad_phase, moved->items, moved->count);
}

static bool is_consistent(const sn_broad_phase *broad_phase, uint32_t id)
{
    sn_proxy proxy = broad_phase->proxies.items[id];
    const sn_u32_array *waiting = &broad_phase->layers[proxy.kind == SN_PROXY_MOVING].waiting;
    uint32_t link = broad_phase->links.items[id];
    if (proxy.waiting)
        return proxy.moved && link < (uint32_t)waiting->count && waiting->items[link] == id;
    if (proxy.kind == 0 || proxy.moved)
        return true;
    sn_aabb box = broad_phase->boxes.items[id], searched = broad_phase->searched_boxes.items[id];
    if (!sn_aabb_contains(box, searched) || !sn_aabb_contains(searched, box))
        return false;
    return proxy.kind == SN_PROXY_STATIC || !broad_phase->index_type ||
           broad_phase->index_type->holds(broad_phase->index, id, box);
}

bool sn_broad_phase_validate(const sn_broad_phase *broad_phase, sn_error *error)
{
    int counts[SN_PROXY_ANY] = {0}, moved = 0;
    for (int id = 0; id < broad_phase->proxies.count; id++) {
        if (!is_consistent(broad_phase, (uint32_t)id))
            return sn_fail(error, "proxy %d is not filed where it belongs", id);
        counts[broad_phase->proxies.items[id].kind]++;
        moved += broad_phase->proxies.items[id].moved;
    }
    if (moved != broad_phase->moved.count)
        return sn_fail(error, "%d proxies have moved, but %d are listed", moved, broad_phase->moved.count);
    for (int i = 0; i < 2; i++) {
        const sn_proxy_layer *layer = &broad_phase->layers[i];
        if (layer->tree.leaf_count + layer->waiting.count !=
            counts[i == 0 ? SN_PROXY_STATIC : SN_PROXY_MOVING])
            return sn_fail(error, "the %s tree has lost or gained proxies", i == 0 ? "static" : "moving");
        if (!sn_tree_validate(&layer->tree, broad_phase->links.items, broad_phase->boxes.items, error))
            return false;
    }
    return true;
}

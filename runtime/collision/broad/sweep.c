// Incremental sweep and prune: the boxes are kept sorted by where they start on one axis, and a box that
// moves shifts past only the neighbours it has overtaken.
#include "collision/broad/index.h"

#include "collision/geometry.h"
#include "collision/sort.h"
#include "core/array.h"
#include "core/scratch.h"

#define ABSENT 0xffffffffU

typedef struct entry {
    sn_aabb box;
    float start;
    uint32_t id; // ABSENT once removed, until the next sort
} entry;

typedef struct sweep {
    const sn_context *context;
    SN_ARRAY(entry) entries;
    sn_u32_array places; // by id
    int axis;
    float widest; // no box is longer on the axis
    int changes;  // removals and updates since the last sort
} sweep;

static void *create(const sn_context *context)
{
    sweep *self = SN_HEAP_NEW(context->heap, sweep, 1);
    self->context = context;
    return self;
}

static void destroy(void *index)
{
    sweep *self = index;
    sn_heap *heap = self->context->heap;
    SN_ARRAY_FREE(heap, &self->entries);
    SN_ARRAY_FREE(heap, &self->places);
    sn_heap_free(heap, self);
}

static void put(sweep *self, int place, entry item)
{
    self->entries.items[place] = item;
    if (item.id != ABSENT)
        self->places.items[item.id] = (uint32_t)place;
}

static entry make_entry(sweep *self, uint32_t id, sn_aabb box)
{
    self->widest = sn_maxf(self->widest, sn_vec3_at(sn_aabb_size(box), self->axis));
    return (entry){box, sn_vec3_at(box.min, self->axis), id};
}

// Returns how many places the entry moved.
static int shift_into_order(sweep *self, int from)
{
    const entry *entries = self->entries.items;
    entry item = entries[from];
    int to = from;
    for (; to > 0 && entries[to - 1].start > item.start; to--)
        put(self, to, entries[to - 1]);
    for (; to + 1 < self->entries.count && entries[to + 1].start < item.start; to++)
        put(self, to, entries[to + 1]);
    put(self, to, item);
    return to > from ? to - from : from - to;
}

// The axis on which a box's neighbours are the smallest share of all the boxes.
static int best_axis(const entry *entries, int count)
{
    sn_aabb starts = SN_AABB_EMPTY;
    sn_vec3 widest = sn_vec3_splat(1e-6f);
    for (int i = 0; i < count; i++) {
        starts = sn_aabb_include(starts, entries[i].box.min);
        widest = sn_vec3_max(widest, sn_aabb_size(entries[i].box));
    }
    sn_vec3 spread = sn_aabb_size(starts);
    return sn_largest_axis((sn_vec3){spread.x / widest.x, spread.y / widest.y, spread.z / widest.z});
}

static void sort_all(sweep *self)
{
    sn_scratch *scratch = self->context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    entry *live = SN_SCRATCH_NEW(scratch, entry, self->entries.count);
    int count = 0;
    for (int i = 0; i < self->entries.count; i++) {
        if (self->entries.items[i].id != ABSENT)
            live[count++] = self->entries.items[i];
    }
    self->axis = best_axis(live, count);
    self->widest = 0;
    self->changes = 0;
    self->entries.count = count;

    uint64_t *keys = SN_SCRATCH_NEW(scratch, uint64_t, 2 * count);
    for (int i = 0; i < count; i++)
        keys[i] = (uint64_t)sn_sortable_float(sn_vec3_at(live[i].box.min, self->axis)) << 32 | (uint32_t)i;
    sn_sort_keys(keys, keys + count, (size_t)count);
    for (int i = 0; i < count; i++) {
        const entry *item = &live[(uint32_t)keys[i]];
        put(self, i, make_entry(self, item->id, item->box));
    }
    sn_scratch_release(scratch, mark);
}

static int place_of(sweep *self, uint32_t id)
{
    sn_heap *heap = self->context->heap;
    while ((uint32_t)self->places.count <= id)
        SN_ARRAY_PUSH(heap, &self->places, ABSENT);
    if (self->places.items[id] != ABSENT)
        return (int)self->places.items[id];
    SN_ARRAY_PUSH(heap, &self->entries, (entry){.id = id});
    return self->entries.count - 1;
}

static void update(void *index, const uint32_t *ids, int count, const sn_aabb *boxes)
{
    sweep *self = index;
    // Shifting stops once it has cost as much as a sort would.
    int64_t budget = 4 * ((int64_t)self->entries.count + count);
    for (int i = 0; i < count; i++) {
        int place = place_of(self, ids[i]);
        put(self, place, make_entry(self, ids[i], boxes[ids[i]]));
        if (budget >= 0)
            budget -= shift_into_order(self, place);
    }
    // Sorting now and then also chooses the axis again and clears out what was removed.
    self->changes += count;
    if (budget < 0 || self->changes > 16 * (int64_t)self->entries.count)
        sort_all(self);
}

static void remove_proxy(void *index, uint32_t id)
{
    sweep *self = index;
    if (id >= (uint32_t)self->places.count || self->places.items[id] == ABSENT)
        return;
    entry *item = &self->entries.items[self->places.items[id]];
    *item = (entry){SN_AABB_EMPTY, item->start, ABSENT};
    self->places.items[id] = ABSENT;
    self->changes += 32;
}

static void query(const void *index, sn_aabb box, sn_proxy_visitor *visit, void *user)
{
    const sweep *self = index;
    const entry *entries = self->entries.items;
    float start = sn_vec3_at(box.min, self->axis), end = sn_vec3_at(box.max, self->axis);
    start -= self->widest + 1e-6f * (self->widest + fabsf(start));
    int first = 0;
    for (int last = self->entries.count; first < last;) {
        int middle = first + (last - first) / 2;
        if (entries[middle].start < start)
            first = middle + 1;
        else
            last = middle;
    }
    for (int i = first; i < self->entries.count && entries[i].start <= end; i++) {
        if (sn_boxes_meet(&entries[i].box, &box))
            visit(user, entries[i].id);
    }
}

static bool holds(const void *index, uint32_t id, sn_aabb box)
{
    const sweep *self = index;
    if (id >= (uint32_t)self->places.count || self->places.items[id] == ABSENT)
        return false;
    int place = (int)self->places.items[id];
    const entry *item = &self->entries.items[place];
    return item->id == id && item->start == sn_vec3_at(box.min, self->axis) &&
           sn_aabb_contains(item->box, box) && (place == 0 || item[-1].start <= item->start) &&
           (place + 1 == self->entries.count || item->start <= item[1].start);
}

const sn_proxy_index_type sn_sweep_index = {create, destroy, update, remove_proxy, query, holds};

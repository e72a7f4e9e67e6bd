// A spatial hash grid with a level for each power of two of size. A proxy is filed once: in the finest level
// whose cells are as large as it is, in the cell of its lowest corner.
#include "collision/broad/index.h"

#include "collision/geometry.h"
#include "core/array.h"

enum { LEVELS = 40, NONE = -1 };

#define FINEST_CELL 0x1p-4f

typedef struct cell {
    int32_t x, y, z, level;
} cell;

typedef struct member {
    sn_aabb box;
    cell home;          // its level is NONE while the proxy is absent
    int previous, next; // in its bucket
} member;

typedef struct grid {
    const sn_context *context;
    SN_ARRAY(member) members; // by id
    sn_int_array buckets;     // a power of two of them
    int level_counts[LEVELS];
    float level_widest[LEVELS];
    uint64_t used_levels;
} grid;

static void *create(const sn_context *context)
{
    grid *self = SN_HEAP_NEW(context->heap, grid, 1);
    self->context = context;
    return self;
}

static void destroy(void *index)
{
    grid *self = index;
    sn_heap *heap = self->context->heap;
    SN_ARRAY_FREE(heap, &self->members);
    SN_ARRAY_FREE(heap, &self->buckets);
    sn_heap_free(heap, self);
}

static float cell_size(int level)
{
    return FINEST_CELL * (float)((uint64_t)1 << level);
}

static int32_t round_down(float value)
{
    value = sn_clampf(value, -1e9f, 1e9f);
    int32_t whole = (int32_t)value;
    return whole - ((float)whole > value);
}

static cell cell_at(sn_vec3 point, int level)
{
    sn_vec3 scaled = sn_vec3_scale(point, 1 / cell_size(level));
    return (cell){round_down(scaled.x), round_down(scaled.y), round_down(scaled.z), level};
}

static cell home_of(sn_aabb box)
{
    float size = sn_vec3_largest(sn_aabb_size(box));
    int level = 0;
    while (level < LEVELS - 1 && cell_size(level) < size)
        level++;
    return cell_at(box.min, level);
}

static bool same_cell(cell a, cell b)
{
    return ((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z) | (a.level ^ b.level)) == 0;
}

// Cells that follow each other along X get buckets that do too.
static int *bucket_of(const grid *self, cell at)
{
    uint32_t hash =
        (uint32_t)at.y * 0x9e3779b1U + (uint32_t)at.z * 0x85ebca77U + (uint32_t)at.level * 0xc2b2ae3dU;
    return &self->buckets.items[((hash ^ hash >> 15) + (uint32_t)at.x) & (uint32_t)(self->buckets.count - 1)];
}

static void link_member(grid *self, int id)
{
    member *item = &self->members.items[id];
    int *bucket = bucket_of(self, item->home);
    item->previous = NONE;
    item->next = *bucket;
    if (*bucket != NONE)
        self->members.items[*bucket].previous = id;
    *bucket = id;
}

static void remove_proxy(void *index, uint32_t id)
{
    grid *self = index;
    if (id >= (uint32_t)self->members.count || self->members.items[id].home.level == NONE)
        return;
    member *item = &self->members.items[id];
    *(item->previous == NONE ? bucket_of(self, item->home) : &self->members.items[item->previous].next) =
        item->next;
    if (item->next != NONE)
        self->members.items[item->next].previous = item->previous;
    if (--self->level_counts[item->home.level] == 0) {
        self->used_levels &= ~((uint64_t)1 << item->home.level);
        self->level_widest[item->home.level] = 0;
    }
    item->home.level = NONE;
}

static void make_room(grid *self, uint32_t id)
{
    sn_heap *heap = self->context->heap;
    while ((uint32_t)self->members.count <= id)
        SN_ARRAY_PUSH(heap, &self->members, (member){.home.level = NONE});
    if (self->buckets.count >= 2 * self->members.count)
        return;
    int count = 64;
    while (count < 2 * self->members.count)
        count *= 2;
    SN_ARRAY_RESIZE(heap, &self->buckets, count);
    for (int i = 0; i < count; i++)
        self->buckets.items[i] = NONE;
    for (int i = 0; i < self->members.count; i++) {
        if (self->members.items[i].home.level != NONE)
            link_member(self, i);
    }
}

static void update(void *index, const uint32_t *ids, int count, const sn_aabb *boxes)
{
    grid *self = index;
    for (int i = 0; i < count; i++) {
        make_room(self, ids[i]);
        member *item = &self->members.items[ids[i]];
        item->box = boxes[ids[i]];
        cell home = home_of(item->box);
        if (!same_cell(home, item->home)) {
            remove_proxy(self, ids[i]);
            item->home = home;
            link_member(self, (int)ids[i]);
            self->level_counts[home.level]++;
            self->used_levels |= (uint64_t)1 << home.level;
        }
        float *widest = &self->level_widest[home.level];
        *widest = sn_maxf(*widest, sn_vec3_largest(sn_aabb_size(item->box)));
    }
}

typedef struct search {
    sn_aabb box;
    sn_proxy_visitor *visit;
    void *user;
} search;

static void search_cell(const grid *self, const search *wanted, cell at)
{
    for (int id = *bucket_of(self, at); id != NONE; id = self->members.items[id].next) {
        const member *item = &self->members.items[id];
        if (sn_boxes_meet(&item->box, &wanted->box) && same_cell(item->home, at))
            wanted->visit(wanted->user, (uint32_t)id);
    }
}

// Fails if the box covers more cells than there are proxies.
static bool search_level(const grid *self, const search *wanted, int level)
{
    sn_vec3 reach = sn_vec3_add_scaled(sn_vec3_splat(self->level_widest[level] * 1.00001f),
                                       sn_vec3_abs(wanted->box.min), 1e-6f);
    cell low = cell_at(sn_vec3_sub(wanted->box.min, reach), level), high = cell_at(wanted->box.max, level);
    float cells = (float)(high.x - low.x + 1) * (float)(high.y - low.y + 1) * (float)(high.z - low.z + 1);
    if (cells > (float)self->members.count)
        return false;
    for (int32_t z = low.z; z <= high.z; z++) {
        for (int32_t y = low.y; y <= high.y; y++) {
            for (int32_t x = low.x; x <= high.x; x++)
                search_cell(self, wanted, (cell){x, y, z, level});
        }
    }
    return true;
}

static void query(const void *index, sn_aabb box, sn_proxy_visitor *visit, void *user)
{
    const grid *self = index;
    search wanted = {box, visit, user};
    uint64_t too_fine = 0;
    for (uint64_t levels = self->used_levels; levels; levels &= levels - 1) {
        int level = __builtin_ctzll(levels);
        too_fine |= (uint64_t)!search_level(self, &wanted, level) << level;
    }
    for (int id = 0; too_fine && id < self->members.count; id++) {
        const member *item = &self->members.items[id];
        if (item->home.level != NONE && (too_fine >> item->home.level & 1) && sn_boxes_meet(&item->box, &box))
            visit(user, (uint32_t)id);
    }
}

static bool holds(const void *index, uint32_t id, sn_aabb box)
{
    const grid *self = index;
    if (id >= (uint32_t)self->members.count)
        return false;
    const member *item = &self->members.items[id];
    if (!same_cell(item->home, home_of(box)) || !sn_aabb_contains(item->box, box))
        return false;
    return (item->previous == NONE ? *bucket_of(self, item->home)
                                   : self->members.items[item->previous].next) == (int)id;
}

const sn_proxy_index_type sn_grid_index = {create, destroy, update, remove_proxy, query, holds};

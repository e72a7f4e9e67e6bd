// Finds new pairs without a table of the old ones: a pair is new if its boxes overlap now and did not at the
// last search. Each worker keeps its finds in its own scratch memory, and they are sorted before they are
// reported.
#include "collision/broad/proxies.h"

#include "collision/sort.h"
#include "core/jobs.h"
#include "core/scratch.h"

#include <string.h>

enum { USUAL_ROOM = SN_MAX_NEW_PAIRS_PER_PROXY + 16, GRAIN = 32 };

// A proxy that newly overlaps more than CROWD as large as itself would take time in proportion to them. It
// looks for them only among the ids within CROWD_REACH of its own, which are those that it would prefer.
enum { CROWD = 256, CROWD_REACH = 1024, IS_CROWDED = -1 };

typedef struct finds {
    int count;
    bool is_crowded;
    uint32_t *others; // NULL if there are more than usual: it searches again once its room is known
} finds;

typedef struct pair_job {
    const sn_broad_phase *broad_phase;
    sn_pair_filter *filter;
    void *user;
    finds *found;               // by place in the moved list
    const sn_bvh_node *unmoved; // the moving proxies near the crowded ones that make no search; or NULL
} pair_job;

// One proxy's search.
typedef struct search {
    const pair_job *job;
    uint32_t id;
    float size;
    uint32_t *others;
    int count, capacity;
    uint32_t peers[CROWD]; // the finds that count towards the limit
    int peer_count;
    int peers_seen; // with those whose pair it is
} search;

static float size_of(sn_aabb box)
{
    sn_vec3 size = sn_aabb_size(box);
    return size.x + size.y + size.z;
}

static void record(search *self, uint32_t other)
{
    if (self->count < self->capacity)
        self->others[self->count] = other;
    self->count++;
}

// Past the limit, the nearest ids are kept: a choice that does not depend on the order of discovery.
static uint64_t remoteness(uint32_t id, uint32_t other)
{
    return other > id ? 2 * (uint64_t)(other - id) : 2 * (uint64_t)(id - other) + 1;
}

// The first of the peers are a binary heap with the remotest on top.
static void sift_down(search *self, int at, uint32_t peer)
{
    for (int child = 2 * at + 1; child < SN_MAX_NEW_PAIRS_PER_PROXY; at = child, child = 2 * at + 1) {
        if (child + 1 < SN_MAX_NEW_PAIRS_PER_PROXY &&
            remoteness(self->id, self->peers[child + 1]) > remoteness(self->id, self->peers[child]))
            child++;
        if (remoteness(self->id, self->peers[child]) < remoteness(self->id, peer))
            break;
        self->peers[at] = self->peers[child];
    }
    self->peers[at] = peer;
}

static void keep_nearest_peers(search *self)
{
    if (self->peer_count <= SN_MAX_NEW_PAIRS_PER_PROXY)
        return;
    for (int at = SN_MAX_NEW_PAIRS_PER_PROXY / 2 - 1; at >= 0; at--)
        sift_down(self, at, self->peers[at]);
    for (int i = SN_MAX_NEW_PAIRS_PER_PROXY; i < self->peer_count; i++)
        if (remoteness(self->id, self->peers[i]) < remoteness(self->id, self->peers[0]))
            sift_down(self, 0, self->peers[i]);
    self->peer_count = SN_MAX_NEW_PAIRS_PER_PROXY;
}

static bool consider(void *user, uint32_t other)
{
    search *self = user;
    const pair_job *job = self->job;
    const sn_broad_phase *broad_phase = job->broad_phase;
    const sn_aabb *searched = broad_phase->searched_boxes.items;
    if (sn_boxes_meet(&searched[self->id], &searched[other]) || other == self->id)
        return true;

    // When both have moved, the pair belongs to the smaller.
    sn_proxy proxy = broad_phase->proxies.items[other];
    float size = size_of(broad_phase->boxes.items[other]);
    bool is_peer = proxy.kind == SN_PROXY_MOVING && size >= self->size;
    bool is_others = proxy.moved && (size < self->size || (size == self->size && other < self->id));
    if (is_others && !is_peer)
        return true;
    if (job->filter &&
        !job->filter(job->user, self->id < other ? self->id : other, self->id < other ? other : self->id))
        return true;
    if (!is_peer)
        record(self, other);
    else if (!is_others && self->peer_count < CROWD)
        self->peers[self->peer_count++] = other;
    return !is_peer || ++self->peers_seen <= CROWD;
}

static bool consider_if_smaller(void *user, uint32_t other)
{
    const search *self = user;
    return size_of(self->job->broad_phase->boxes.items[other]) >= self->size || consider(user, other);
}

static void search_crowd(search *self, sn_aabb box)
{
    const sn_broad_phase *broad_phase = self->job->broad_phase;
    for (uint32_t i = 2; i < 2 * CROWD_REACH && self->peer_count < SN_MAX_NEW_PAIRS_PER_PROXY; i++) {
        uint32_t other = i % 2 ? self->id - i / 2 : self->id + i / 2;
        if (other < (uint32_t)broad_phase->proxies.count &&
            broad_phase->proxies.items[other].kind == SN_PROXY_MOVING &&
            sn_boxes_meet(&box, &broad_phase->boxes.items[other]) &&
            size_of(broad_phase->boxes.items[other]) >= self->size)
            consider(self, other);
    }
    sn_bvh_query(self->job->unmoved, box, consider_if_smaller, self);
}

// Returns how many there are, even if they do not fit; or IS_CROWDED, if it was not known to be.
static int find_others(const pair_job *job, int place, uint32_t *others, int capacity)
{
    const sn_broad_phase *broad_phase = job->broad_phase;
    search self;
    self.job = job;
    self.id = broad_phase->moved.items[place];
    self.others = others;
    self.capacity = capacity;
    self.count = self.peer_count = self.peers_seen = 0;
    sn_aabb box = broad_phase->boxes.items[self.id];
    self.size = size_of(box);

    bool is_crowded = job->found[place].is_crowded;
    if (is_crowded)
        search_crowd(&self, box);
    else if (broad_phase->index_type)
        broad_phase->index_type->query(broad_phase->index, box, consider, &self);
    else
        sn_bvh_query(broad_phase->layers[1].tree.bvh.nodes, box, consider, &self);
    if (self.peers_seen > CROWD && !is_crowded)
        return IS_CROWDED;
    keep_nearest_peers(&self);
    if (broad_phase->proxies.items[self.id].kind == SN_PROXY_MOVING)
        sn_bvh_query(broad_phase->layers[0].tree.bvh.nodes, box, consider, &self);
    for (int i = 0; i < self.peer_count; i++)
        record(&self, self.peers[i]);
    return self.count;
}

static void search_moved(void *data, int begin, int end, int worker)
{
    const pair_job *job = data;
    sn_scratch *scratch = job->broad_phase->context->worker_scratch[worker];
    for (int place = begin; place < end; place++) {
        uint32_t others[USUAL_ROOM];
        finds *found = &job->found[place];
        if (job->unmoved && found->count != IS_CROWDED)
            continue;
        found->is_crowded = job->unmoved != NULL;
        found->count = find_others(job, place, others, USUAL_ROOM);
        if (found->count == IS_CROWDED)
            continue;
        found->others = found->count > USUAL_ROOM ? NULL : SN_SCRATCH_NEW(scratch, uint32_t, found->count);
        if (found->others)
            memcpy(found->others, others, (size_t)found->count * sizeof *others);
    }
}

typedef struct item_list {
    const sn_broad_phase *broad_phase;
    sn_bvh_item *items;
    int count;
} item_list;

static bool list_if_unmoved(void *user, uint32_t id)
{
    item_list *list = user;
    if (!list->broad_phase->proxies.items[id].moved)
        list->items[list->count++] = sn_bvh_item_from(list->broad_phase->boxes.items[id], id);
    return true;
}

// A crowded proxy must still find all the smaller ones that are not looking for it, so those get a tree of
// their own.
static void search_crowded(pair_job *job)
{
    const sn_broad_phase *broad_phase = job->broad_phase;
    sn_aabb region = SN_AABB_EMPTY;
    for (int place = 0; place < broad_phase->moved.count; place++)
        if (job->found[place].count == IS_CROWDED)
            region = sn_aabb_union(region, broad_phase->boxes.items[broad_phase->moved.items[place]]);
    if (region.min.x > region.max.x)
        return;
    sn_scratch *scratch = broad_phase->context->scratch;
    item_list list = {broad_phase, SN_SCRATCH_NEW(scratch, sn_bvh_item, broad_phase->proxies.count)};
    sn_bvh_query(broad_phase->layers[1].tree.bvh.nodes, region, list_if_unmoved, &list);
    sn_bvh tree = {SN_SCRATCH_NEW(scratch, sn_bvh_node, sn_bvh_max_nodes(list.count)), 0, SN_BVH_NONE};
    sn_bvh_build(&tree, sn_bvh_take_node(&tree, SN_BVH_NONE), list.items, list.count, NULL);
    job->unmoved = tree.nodes;
    sn_jobs_for(broad_phase->context->jobs, broad_phase->moved.count, GRAIN, search_moved, job);
}

// Leaves out all the finds of each proxy whose finds would take the count past `most`.
static sn_proxy_pairs admit_finds(const pair_job *job, int most)
{
    sn_proxy_pairs admitted = {0};
    for (int place = 0; place < job->broad_phase->moved.count; place++) {
        finds *found = &job->found[place];
        if (found->count > most - admitted.count) {
            admitted.is_short = true;
            admitted.left_out = job->broad_phase->moved.items[place];
            found->count = 0;
        } else if (!found->others) {
            found->others = SN_SCRATCH_NEW(job->broad_phase->context->scratch, uint32_t, found->count);
            find_others(job, place, found->others, found->count);
        }
        admitted.count += found->count;
    }
    return admitted;
}

// Returns the pairs as sorted keys, with the lower id in the high half.
static const uint64_t *list_keys(const pair_job *job, int count)
{
    const sn_u32_array *moved = &job->broad_phase->moved;
    uint64_t *keys = SN_SCRATCH_NEW(job->broad_phase->context->scratch, uint64_t, 2 * (size_t)count),
             *next = keys;
    for (int place = 0; place < moved->count; place++) {
        const uint32_t *others = job->found[place].others;
        uint64_t id = moved->items[place];
        for (int i = 0; i < job->found[place].count; i++)
            *next++ = id < others[i] ? id << 32 | others[i] : (uint64_t)others[i] << 32 | id;
    }
    sn_sort_keys(keys, next, (size_t)count);
    return keys;
}

static void forget_moves(sn_broad_phase *broad_phase)
{
    for (int place = 0; place < broad_phase->moved.count; place++) {
        uint32_t id = broad_phase->moved.items[place];
        broad_phase->proxies.items[id].moved = false;
        broad_phase->searched_boxes.items[id] = broad_phase->boxes.items[id];
    }
    broad_phase->moved.count = 0;
}

sn_proxy_pairs sn_broad_phase_find_new_pairs(sn_broad_phase *broad_phase, int most, sn_pair_filter *filter,
                                             void *user)
{
    if (broad_phase->moved.count == 0)
        return (sn_proxy_pairs){broad_phase->pairs.items, 0};
    sn_broad_phase_prepare_search(broad_phase);

    const sn_context *context = broad_phase->context;
    sn_scratch_marks marks = sn_scratch_mark_all(context);
    pair_job job = {broad_phase, filter, user,
                    SN_SCRATCH_NEW(context->scratch, finds, broad_phase->moved.count)};
    sn_jobs_for(context->jobs, broad_phase->moved.count, GRAIN, search_moved, &job);
    search_crowded(&job);
    sn_proxy_pairs found = admit_finds(&job, most);
    const uint64_t *keys = list_keys(&job, found.count);

    SN_ARRAY_RESIZE(context->heap, &broad_phase->pairs, found.count);
    for (int i = 0; i < found.count; i++)
        broad_phase->pairs.items[i] = (sn_proxy_pair){(uint32_t)(keys[i] >> 32), (uint32_t)keys[i]};
    sn_scratch_release_all(context, &marks);
    forget_moves(broad_phase);
    found.pairs = broad_phase->pairs.items;
    return found;
}

// The broad phase: which boxes have begun to overlap, and which lie along a ray or in a region.
//
// The caller chooses each proxy's box, fattened so that it seldom has to move. A proxy that does not move
// costs nothing. Every method reports the same pairs in the same order. Functions that take a const broad
// phase may run on many threads at once.
#pragma once

#include <sinew/collision/query.h>
#include <sinew/core/context.h>

// How moving proxies find each other. Static proxies, and all queries, always use four-wide trees.
typedef enum sn_broad_phase_method {
    SN_BROAD_PHASE_METHOD_TREE,
    SN_BROAD_PHASE_METHOD_SWEEP,
    SN_BROAD_PHASE_METHOD_GRID,
} sn_broad_phase_method;

// A bit set, for queries.
typedef enum sn_proxy_kind {
    SN_PROXY_STATIC = 1, // never paired with another static proxy
    SN_PROXY_MOVING = 2,
    SN_PROXY_ANY = 3,
} sn_proxy_kind;

// In one search, a proxy gains at most this many pairs with moving proxies as large as itself, so that
// thousands of bodies at one point cannot exhaust memory.
enum { SN_MAX_NEW_PAIRS_PER_PROXY = 64 };

typedef struct sn_broad_phase sn_broad_phase;

sn_broad_phase *sn_broad_phase_create(const sn_context *context, sn_broad_phase_method method);
void sn_broad_phase_destroy(sn_broad_phase *broad_phase);
// Proxies and their pairs are unaffected.
void sn_broad_phase_set_method(sn_broad_phase *broad_phase, sn_broad_phase_method method);

// A proxy's `id` is the caller's: a small index, such as a body's slot, that is not in use.
void sn_broad_phase_add(sn_broad_phase *broad_phase, uint32_t id, sn_proxy_kind kind, sn_aabb box);
void sn_broad_phase_remove(sn_broad_phase *broad_phase, uint32_t id);
void sn_broad_phase_move(sn_broad_phase *broad_phase, uint32_t id, sn_aabb box);
// The next search reports all of the proxy's pairs, as if it were new: for when its filter has changed.
void sn_broad_phase_refresh(sn_broad_phase *broad_phase, uint32_t id);
// Every proxy's box, by id. Valid until the next add.
const sn_aabb *sn_broad_phase_boxes(const sn_broad_phase *broad_phase);

// Builds added proxies into the trees, all at once. Queries are right without it but scan those proxies one
// by one, so call it before querying. With nothing added it only reads one number.
void sn_broad_phase_commit(sn_broad_phase *broad_phase);

typedef struct sn_proxy_pair {
    uint32_t a, b; // a < b
} sn_proxy_pair;

typedef struct sn_proxy_pairs {
    const sn_proxy_pair *pairs; // sorted by a, then b; valid until the next search
    int count;
    bool is_short;     // there were more than were asked for
    uint32_t left_out; // if so, a proxy whose pairs are missing
} sn_proxy_pairs;

// Runs on worker threads. Returns false to drop the pair.
typedef bool sn_pair_filter(void *user, uint32_t a, uint32_t b);

// The pairs whose boxes overlap now (touching counts) and did not at the last search. So a caller that,
// after every search, drops the pairs whose boxes are apart is never told of a pair it holds, except after
// a refresh. Reports `most` at most, and forgets the rest. `filter` may be NULL.
sn_proxy_pairs sn_broad_phase_find_new_pairs(sn_broad_phase *broad_phase, int most, sn_pair_filter *filter,
                                             void *user);

// Queries visit proxies in no promised order: break ties by id.

// Returns false to end the query.
typedef bool sn_proxy_visitor(void *user, uint32_t id);
void sn_broad_phase_query(const sn_broad_phase *broad_phase, sn_proxy_kind kinds, sn_aabb box,
                          sn_proxy_visitor *visit, void *user);

// Returns the length that is still of interest: `length` to go on, a hit's distance to look only for hits
// as near or nearer, or a negative number to end the cast.
typedef float sn_cast_visitor(void *user, uint32_t id, float length);
// Sweeps a box centred on the ray's origin along the ray, roughly near to far. Zero extents give a ray cast.
void sn_broad_phase_cast(const sn_broad_phase *broad_phase, sn_proxy_kind kinds, const sn_ray *ray,
                         sn_vec3 half_extents, sn_cast_visitor *visit, void *user);

// Checks every invariant of the structures, for tests and fuzzers.
bool sn_broad_phase_validate(const sn_broad_phase *broad_phase, sn_error *error);

// Questions about a world. They change nothing, so any number of threads may ask at once while no one
// changes the world. Where results tie, the body with the lower index wins.
// Directions are unit vectors and all numbers finite; otherwise nothing is found.
#pragma once

#include <sinew/collision/query.h>
#include <sinew/core/math.h>
#include <sinew/physics/ids.h>

#include <stdbool.h>
#include <stdint.h>

// A NULL filter is the default one: every body but sensors.
typedef struct sn_query_filter {
    uint64_t categories; // a body needs one of these bits
    bool sensors;        // whether sensors are found too
    const sn_body_id *except;
    uint32_t except_count;
    sn_body_id as_body; // unless null, finds only what this body's categories, group and joints let it hit
    bool (*accept)(void *user, sn_body_id body, uint64_t tag); // may be NULL; asked in no set order
    void *user;
} sn_query_filter;

typedef struct sn_query_hit {
    sn_body_id body;
    uint64_t tag;
    sn_vec3 point;
    sn_vec3 normal; // unit, out of the body that was hit
    float distance; // travelled along the direction
    uint32_t part;  // of the body's shape, as in sn_shape_hit
} sn_query_hit;

sn_query_filter sn_default_query_filter(void);

// Files the bodies created since the last step, which queries otherwise try one by one. It changes no result,
// costs nothing when there are none, and may not run beside a query.
void sn_world_prepare_queries(sn_world *world);

// The closest hit within `distance`. A ray that starts inside a solid does not hit it.
bool sn_world_raycast(const sn_world *world, sn_vec3 origin, sn_vec3 direction, float distance,
                      const sn_query_filter *filter, sn_query_hit *hit);

// Returns how many bodies the ray hits, and writes the first hit on each of the nearest `capacity`, in order.
uint32_t sn_world_raycast_all(const sn_world *world, sn_vec3 origin, sn_vec3 direction, float distance,
                              const sn_query_filter *filter, sn_query_hit *hits, uint32_t capacity);

// The first hit of a shape moved without turning. One that overlaps from the start hits at distance 0.
bool sn_world_shapecast(const sn_world *world, const sn_shape *shape, sn_transform start, sn_vec3 direction,
                        float distance, const sn_query_filter *filter, sn_query_hit *hit);

// Returns how many bodies overlap the shape, and writes the first `capacity` of them by index.
uint32_t sn_world_overlap(const sn_world *world, const sn_shape *shape, sn_transform transform,
                          const sn_query_filter *filter, sn_body_id *bodies, uint32_t capacity);

// Calls `visit` for each body whose fattened bounds overlap the box, in no set order, until it returns
// false.
void sn_world_visit_bounds(const sn_world *world, sn_aabb box, const sn_query_filter *filter,
                           bool (*visit)(void *user, sn_body_id body), void *user);

// Asks the contact filter, if either body wants it, as a step would; `normal` points towards a. For
// movers that do their own collision. Unlike the queries above, it is as thread-safe as the filter is.
bool sn_world_filter_accepts(const sn_world *world, sn_body_id a, sn_body_id b, sn_vec3 normal);

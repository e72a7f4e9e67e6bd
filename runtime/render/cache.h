// Values that are costly to make, by key, dropped when they have gone unused for a while.
#pragma once

#include "render/buffer.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct sn_cache_key {
    uint64_t owner, part;
} sn_cache_key;

// Set `release` and leave the rest zero.
typedef struct sn_cache {
    void (*release)(void *value);
    sn_buffer entries; // in order of key
    uint64_t frame;
} sn_cache;

// NULL when absent. Counts as a use.
void *sn_cache_find(sn_cache *cache, sn_cache_key key);

// The key must be absent. Returns `value`, or releases it and returns NULL when memory has run out.
void *sn_cache_add(sn_cache *cache, sn_cache_key key, void *value);

// Call it once a frame. Releases what has not been used for `max_idle_frames`.
void sn_cache_age(sn_cache *cache, uint64_t max_idle_frames);

// Releases everything. The cache can be used again.
void sn_cache_clear(sn_cache *cache);

#include "render/cache.h"

#include <string.h>

typedef struct entry {
    sn_cache_key key;
    void *value;
    uint64_t last_used;
} entry;

static bool key_is_before(sn_cache_key a, sn_cache_key b)
{
    return a.owner != b.owner ? a.owner < b.owner : a.part < b.part;
}

// The index of the first entry that is not before the key.
static size_t lower_bound(const sn_cache *cache, sn_cache_key key)
{
    const entry *entries = cache->entries.items;
    size_t low = 0, high = cache->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (key_is_before(entries[middle].key, key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void *sn_cache_find(sn_cache *cache, sn_cache_key key)
{
    entry *entries = cache->entries.items;
    size_t at = lower_bound(cache, key);
    if (at == cache->entries.count || key_is_before(key, entries[at].key))
        return NULL;
    entries[at].last_used = cache->frame;
    return entries[at].value;
}

void *sn_cache_add(sn_cache *cache, sn_cache_key key, void *value)
{
    size_t at = lower_bound(cache, key);
    if (!SN_BUFFER_ADD(&cache->entries, entry, 1)) {
        cache->release(value);
        return NULL;
    }
    entry *entries = cache->entries.items;
    memmove(entries + at + 1, entries + at, (cache->entries.count - 1 - at) * sizeof *entries);
    entries[at] = (entry){key, value, cache->frame};
    return value;
}

void sn_cache_age(sn_cache *cache, uint64_t max_idle_frames)
{
    entry *entries = cache->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < cache->entries.count; i++) {
        if (cache->frame - entries[i].last_used >= max_idle_frames)
            cache->release(entries[i].value);
        else
            entries[kept++] = entries[i];
    }
    cache->entries.count = kept;
    cache->frame++;
}

void sn_cache_clear(sn_cache *cache)
{
    sn_cache_age(cache, 0);
    sn_buffer_free(&cache->entries);
}

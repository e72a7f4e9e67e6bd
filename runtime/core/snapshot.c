// A snapshot is a list of reference-counted pages. Taking one compares the heap with the snapshot last taken
// or restored, and copies only the pages that differ.
#include <sinew/core/snapshot.h>

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/assert.h"
#include "core/heap_pages.h"
#include "core/system.h"

typedef struct page {
    unsigned char bytes[SN_PAGE_SIZE];
    size_t references;
    struct page *next_spare;
} page;

typedef struct slab {
    struct slab *next;
    page pages[];
} slab;

#define PAGES_PER_SLAB ((SN_HUGE_PAGE_SIZE - sizeof(slab)) / sizeof(page))

struct sn_snapshot {
    sn_snapshot *newer, *older;
    size_t page_count;
    page *pages[]; // NULL where the heap had free space
};

struct sn_snapshot_store {
    sn_heap *heap;
    sn_snapshot *newest;
    sn_snapshot *base; // most likely to match the heap; may be NULL
    page *spare;       // kept because copying into fresh memory is ten times slower
    size_t spare_count;
    slab *slabs;
    size_t bytes;
};

static size_t snapshot_size(size_t page_count)
{
    return sizeof(sn_snapshot) + page_count * sizeof(page *);
}

static void add_spare(sn_snapshot_store *store, page *spare)
{
    spare->next_spare = store->spare;
    store->spare = spare;
    store->spare_count++;
}

static bool add_slab(sn_snapshot_store *store)
{
    slab *added = sn_huge_page_alloc();
    if (!added)
        return false;
    added->next = store->slabs;
    store->slabs = added;
    for (size_t i = PAGES_PER_SLAB; i > 0; i--)
        add_spare(store, &added->pages[i - 1]);
    return true;
}

void sn_snapshot_store_prepare(sn_snapshot_store *store)
{
    if (store->spare_count < sn_heap_extent(store->heap) / SN_PAGE_SIZE)
        add_slab(store);
}

static page *copy_page(sn_snapshot_store *store, const unsigned char *bytes)
{
    if (!store->spare && !add_slab(store))
        return NULL;
    page *copy = store->spare;
    store->spare = copy->next_spare;
    store->spare_count--;
    memcpy(copy->bytes, bytes, SN_PAGE_SIZE);
    copy->references = 0;
    store->bytes += sizeof *copy;
    return copy;
}

static void release_pages(sn_snapshot_store *store, page **pages, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        SN_ASSERT(!pages[i] || pages[i]->references > 0);
        if (!pages[i] || --pages[i]->references > 0)
            continue;
        add_spare(store, pages[i]);
        store->bytes -= sizeof(page);
    }
}

static bool fill_pages(sn_snapshot_store *store, sn_snapshot *snapshot, const bool *is_free)
{
    const sn_snapshot *base = store->base;
    const unsigned char *bytes = sn_heap_pages(store->heap);
    for (size_t i = 0; i < snapshot->page_count; i++, bytes += SN_PAGE_SIZE) {
        snapshot->pages[i] = NULL;
        if (is_free[i])
            continue;
        page *earlier = base && i < base->page_count ? base->pages[i] : NULL;
        bool unchanged = earlier && memcmp(earlier->bytes, bytes, SN_PAGE_SIZE) == 0;
        snapshot->pages[i] = unchanged ? earlier : copy_page(store, bytes);
        if (!snapshot->pages[i]) {
            release_pages(store, snapshot->pages, i);
            return false;
        }
        snapshot->pages[i]->references++;
    }
    return true;
}

sn_snapshot *sn_snapshot_take(sn_snapshot_store *store)
{
    size_t extent = sn_heap_extent(store->heap);
    sn_snapshot *snapshot = malloc(snapshot_size(extent / SN_PAGE_SIZE));
    if (!snapshot)
        return NULL;
    snapshot->page_count = extent / SN_PAGE_SIZE;
    bool *is_free = calloc(snapshot->page_count, sizeof *is_free);
    if (is_free)
        sn_heap_flag_free_pages(store->heap, is_free);
    sn_heap_open_pages(store->heap, extent);
    bool filled = is_free && fill_pages(store, snapshot, is_free);
    sn_heap_close_pages(store->heap);
    free(is_free);
    if (!filled) {
        free(snapshot);
        return NULL;
    }
    snapshot->newer = NULL;
    snapshot->older = store->newest;
    if (store->newest)
        store->newest->newer = snapshot;
    store->newest = store->base = snapshot;
    store->bytes += snapshot_size(snapshot->page_count);
    return snapshot;
}

void sn_snapshot_restore(sn_snapshot_store *store, sn_snapshot *snapshot)
{
    unsigned char *bytes = sn_heap_pages(store->heap);
    sn_heap_open_pages(store->heap, snapshot->page_count * SN_PAGE_SIZE);
    for (size_t i = 0; i < snapshot->page_count; i++)
        if (snapshot->pages[i])
            memcpy(bytes + i * SN_PAGE_SIZE, snapshot->pages[i]->bytes, SN_PAGE_SIZE);
    sn_heap_close_pages(store->heap);
    store->base = snapshot;
}

void sn_snapshot_release(sn_snapshot_store *store, sn_snapshot *snapshot)
{
    if (!snapshot)
        return;
    release_pages(store, snapshot->pages, snapshot->page_count);
    if (snapshot->older)
        snapshot->older->newer = snapshot->newer;
    if (snapshot == store->newest)
        store->newest = snapshot->older;
    else
        snapshot->newer->older = snapshot->older;
    if (store->base == snapshot)
        store->base = store->newest;
    store->bytes -= snapshot_size(snapshot->page_count);
    free(snapshot);
}

sn_snapshot_store *sn_snapshot_store_create(sn_heap *heap)
{
    sn_snapshot_store *store = calloc(1, sizeof *store);
    if (store)
        store->heap = heap;
    return store;
}

void sn_snapshot_store_destroy(sn_snapshot_store *store)
{
    if (!store)
        return;
    while (store->newest)
        sn_snapshot_release(store, store->newest);
    SN_ASSERT(store->bytes == 0);
    while (store->slabs) {
        slab *next = store->slabs->next;
        sn_aligned_free(store->slabs);
        store->slabs = next;
    }
    free(store);
}

size_t sn_snapshot_store_bytes(const sn_snapshot_store *store)
{
    return store->bytes;
}

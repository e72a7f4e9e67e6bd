// A two-level segregated-fit allocator (Masmano et al., "TLSF"): constant time, with immediate coalescing.
//
// The reservation is one page of settings, which snapshots leave alone, then the arena's records, then blocks
// up to `top`. No two free blocks are neighbours, and the block before `top` is never free.
// Under AddressSanitizer everything but the payloads of live blocks is poisoned.
#include <sinew/core/heap.h>

#include <stdint.h>
#include <string.h>

#include "core/assert.h"
#include "core/heap_faults.h"
#include "core/heap_pages.h"
#include "core/sanitizer.h"
#include "core/system.h"

enum {
    ALIGNMENT = 16,
    HEADER_SIZE = 8,
    SMALLEST_BLOCK = 32, // a header, two links and a footer
    ROW_BITS = 4,
    BINS_PER_ROW = 1 << ROW_BITS,
    ROW_COUNT = 40,
    FIRST_ROW_END = ALIGNMENT * BINS_PER_ROW,
    IS_FREE = 1,
    FOLLOWS_FREE = 2,
};

// Freeing this much gives the pages back. Less would cost page faults to scripts, whose tables come and go in
// every tick; the engine's arrays seldom grow.
#define DISCARD_SIZE ((size_t)128 << 10)
#define OUTGROWN_DISCARD_SIZE ((size_t)16 << 10)

// Its reservation, and a block four times its size, must fit in a size_t and in the rows of bins.
#define LARGEST_LIMIT ((size_t)1 << (SIZE_MAX > UINT32_MAX ? 38 : 29))

// A free block ends with a copy of its size. The links are the start of a live block's payload.
typedef struct block {
    size_t size_and_flags;
    _Alignas(HEADER_SIZE) struct block *next_free; // the header is as long where a size_t is shorter
    struct block *previous_free;
} block;

_Static_assert(offsetof(block, next_free) == HEADER_SIZE, "a payload starts where its header ends");

typedef struct arena {
    char *top;
    size_t used;
    uint64_t filled_rows;
    uint32_t filled_bins[ROW_COUNT];
    block *bins[ROW_COUNT][BINS_PER_ROW];
} arena;

struct sn_heap {
    arena *arena;
    char *first_block, *end;
    char *highest_top;
    size_t committed; // bytes from the start of the reservation
    size_t limit;
    long successes_until_refusal;
    int reserve_depth;
};

typedef struct bin {
    int row, column;
} bin;

SN_MAY_TOUCH_POISON static size_t size_of(const block *b)
{
    return b->size_and_flags & ~(size_t)(ALIGNMENT - 1);
}

static block *block_at(void *start, size_t offset)
{
    return (block *)((char *)start + offset);
}

static block *block_of(void *payload)
{
    return (block *)((char *)payload - HEADER_SIZE);
}

static size_t block_size_for(size_t payload_size)
{
    if (payload_size > 4 * LARGEST_LIMIT)
        sn_fatal("out of memory: %zu bytes were asked for at once", payload_size);
    size_t size = (payload_size + HEADER_SIZE + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    return size < SMALLEST_BLOCK ? SMALLEST_BLOCK : size;
}

static int highest_bit(size_t size)
{
    return 63 - __builtin_clzll(size);
}

static bin bin_for(size_t size)
{
    if (size < FIRST_ROW_END)
        return (bin){0, (int)(size / ALIGNMENT)};
    int bit = highest_bit(size);
    return (bin){bit - highest_bit(FIRST_ROW_END) + 1, (int)(size >> (bit - ROW_BITS)) - BINS_PER_ROW};
}

SN_MAY_TOUCH_POISON static void link_free(arena *a, block *b, size_t size)
{
    SN_ASSERT(size >= SMALLEST_BLOCK && size % ALIGNMENT == 0);
    bin at = bin_for(size);
    block *head = a->bins[at.row][at.column];
    b->size_and_flags = size | IS_FREE;
    b->next_free = head;
    b->previous_free = NULL;
    if (head)
        head->previous_free = b;
    a->bins[at.row][at.column] = b;
    a->filled_bins[at.row] |= 1u << at.column;
    a->filled_rows |= (uint64_t)1 << at.row;
    block *after = block_at(b, size);
    ((size_t *)after)[-1] = size;
    after->size_and_flags |= FOLLOWS_FREE;
}

SN_MAY_TOUCH_POISON static void unlink_free(arena *a, block *b)
{
    SN_ASSERT(b->size_and_flags & IS_FREE);
    if (b->next_free)
        b->next_free->previous_free = b->previous_free;
    if (b->previous_free) {
        b->previous_free->next_free = b->next_free;
        return;
    }
    bin at = bin_for(size_of(b));
    a->bins[at.row][at.column] = b->next_free;
    if (!b->next_free && !(a->filled_bins[at.row] &= ~(1u << at.column)))
        a->filled_rows &= ~((uint64_t)1 << at.row);
}

static block *find_free(const arena *a, size_t size)
{
    // Rounded up to the next bin, any block of which is large enough.
    bin at = bin_for(size < FIRST_ROW_END ? size : size + ((size_t)1 << (highest_bit(size) - ROW_BITS)) - 1);
    uint32_t columns = a->filled_bins[at.row] & (~0u << at.column);
    if (!columns) {
        uint64_t rows = a->filled_rows & (~(uint64_t)0 << (at.row + 1));
        if (!rows)
            return NULL;
        at.row = __builtin_ctzll(rows);
        columns = a->filled_bins[at.row];
    }
    return a->bins[at.row][__builtin_ctz(columns)];
}

// With room for the header at `top` and for the rest of its page, which snapshots read.
static void commit_up_to(sn_heap *heap, const char *top)
{
    size_t needed = sn_round_to_commit_size((size_t)(top - (char *)heap) + SN_PAGE_SIZE);
    if (needed <= heap->committed)
        return;
    if (!sn_pages_commit((char *)heap + heap->committed, needed - heap->committed))
        sn_fatal("out of memory: the system would not give the simulation %zu MiB", needed >> 20);
    heap->committed = needed;
}

static void raise_top(sn_heap *heap, size_t size)
{
    arena *a = heap->arena;
    if (size > (size_t)(heap->end - a->top))
        sn_fatal("out of memory: the simulation outgrew its limit of %zu MiB and the reserve",
                 heap->limit >> 20);
    SN_POISON(a->top, size + HEADER_SIZE);
    a->top += size;
    if (a->top > heap->highest_top) {
        commit_up_to(heap, a->top);
        heap->highest_top = a->top;
    }
}

// Makes a live block of `size` at the start of `available` bytes that are followed by a live block.
SN_MAY_TOUCH_POISON static void carve(arena *a, block *b, size_t available, size_t size)
{
    SN_ASSERT(size <= available);
    if (available - size >= SMALLEST_BLOCK) {
        link_free(a, block_at(b, size), available - size);
    } else {
        size = available;
        block_at(b, size)->size_and_flags &= ~(size_t)FOLLOWS_FREE;
    }
    b->size_and_flags = size | (b->size_and_flags & FOLLOWS_FREE);
    a->used += size;
}

SN_MAY_TOUCH_POISON static void *allocate(sn_heap *heap, size_t payload_size)
{
    arena *a = heap->arena;
    size_t size = block_size_for(payload_size);
    block *b = find_free(a, size);
    if (b) {
        unlink_free(a, b);
        carve(a, b, size_of(b), size);
    } else {
        b = (block *)a->top;
        raise_top(heap, size);
        b->size_and_flags = size;
        a->used += size;
    }
    SN_UNPOISON(&b->next_free, payload_size);
    return &b->next_free;
}

SN_MAY_TOUCH_POISON static void release(sn_heap *heap, void *payload, size_t discard_size)
{
    arena *a = heap->arena;
    block *b = block_of(payload);
    SN_ASSERT((char *)b >= heap->first_block && (char *)b < heap->highest_top);
    if (b->size_and_flags & IS_FREE)
        sn_fatal("a block of the heap was freed twice");
    b->size_and_flags |= IS_FREE;
    size_t size = size_of(b);
    block *after = block_at(b, size);
    a->used -= size;
    SN_POISON(b, size);
    if (size >= discard_size)
        sn_pages_discard(payload, size - HEADER_SIZE);
    if (b->size_and_flags & FOLLOWS_FREE) {
        size_t before = ((size_t *)b)[-1];
        b = (block *)((char *)b - before);
        unlink_free(a, b);
        size += before;
    }
    if ((char *)after == a->top) {
        a->top = (char *)b;
        return;
    }
    if (after->size_and_flags & IS_FREE) {
        unlink_free(a, after);
        size += size_of(after);
    }
    link_free(a, b, size);
}

void sn_heap_free(sn_heap *heap, void *payload)
{
    if (payload)
        release(heap, payload, DISCARD_SIZE);
}

SN_MAY_TOUCH_POISON static bool resize_in_place(sn_heap *heap, block *b, size_t size)
{
    arena *a = heap->arena;
    size_t old_size = size_of(b);
    block *after = block_at(b, old_size);
    if (size <= old_size) {
        if (old_size - size < SMALLEST_BLOCK)
            return true;
        b->size_and_flags -= old_size - size;
        block_at(b, size)->size_and_flags = old_size - size;
        sn_heap_free(heap, &block_at(b, size)->next_free);
    } else if ((char *)after == a->top) {
        raise_top(heap, size - old_size);
        b->size_and_flags += size - old_size;
        a->used += size - old_size;
    } else if ((after->size_and_flags & IS_FREE) && old_size + size_of(after) >= size) {
        unlink_free(a, after);
        a->used -= old_size;
        carve(a, b, old_size + size_of(after), size);
    } else {
        return false;
    }
    return true;
}

static void *resize(sn_heap *heap, void *payload, size_t size, size_t discard_size)
{
    if (!payload)
        return allocate(heap, size);
    block *b = block_of(payload);
    if (resize_in_place(heap, b, block_size_for(size))) {
        SN_POISON(b, size_of(b));
        SN_UNPOISON(payload, size);
        return payload;
    }
    size_t old_size = size_of(b) - HEADER_SIZE;
    SN_UNPOISON(payload, old_size);
    void *moved = memcpy(allocate(heap, size), payload, old_size);
    release(heap, payload, discard_size);
    return moved;
}

void *sn_heap_resize(sn_heap *heap, void *payload, size_t size)
{
    return resize(heap, payload, size, DISCARD_SIZE);
}

void *sn_heap_outgrow(sn_heap *heap, void *payload, size_t size)
{
    return resize(heap, payload, size, OUTGROWN_DISCARD_SIZE);
}

bool sn_heap_admit(sn_heap *heap, size_t size, sn_error *error)
{
    if (heap->reserve_depth > 0)
        return true;
    bool refuse = heap->successes_until_refusal == 0;
    heap->successes_until_refusal -= heap->successes_until_refusal > 0;
    if (refuse || size > heap->limit || heap->arena->used > heap->limit - size)
        return sn_fail(error, "out of memory: the limit is %zu MiB", heap->limit >> 20);
    return true;
}

void *sn_heap_try_resize(sn_heap *heap, void *payload, size_t size)
{
    size_t old_size = payload ? size_of(block_of(payload)) - HEADER_SIZE : 0;
    if (size > old_size && !sn_heap_admit(heap, size - old_size, NULL))
        return NULL;
    return sn_heap_resize(heap, payload, size);
}

void *sn_heap_alloc(sn_heap *heap, size_t size)
{
    return memset(allocate(heap, size), 0, size);
}

char *sn_heap_copy_string(sn_heap *heap, const char *text)
{
    if (!text)
        return NULL;
    size_t size = strlen(text) + 1;
    return memcpy(allocate(heap, size), text, size);
}

// What lies beyond the limit is for the gaps between blocks, and for the reserve.
static size_t reservation_for(size_t limit)
{
#ifdef __EMSCRIPTEN__ // where address space is memory that the page has asked for
    return sn_round_to_commit_size(limit + limit / 2 + ((size_t)8 << 20));
#else
    return sn_round_to_commit_size(3 * limit + ((size_t)64 << 20));
#endif
}

static void explain_lack_of_room(size_t limit, sn_error *error)
{
    size_t allowed = sn_address_space_limit();
    if (limit > LARGEST_LIMIT)
        sn_fail(error, "the largest is %zu MiB", LARGEST_LIMIT >> 20);
    else if (allowed == SIZE_MAX)
        sn_fail(error, "it reserves %zu MiB", reservation_for(limit) >> 20);
    else
        sn_fail(error, "it reserves %zu MiB, and `ulimit -v` allows %zu MiB in all",
                reservation_for(limit) >> 20, allowed >> 20);
    sn_fail_within(error, "not enough address space for a memory limit of %zu MiB", limit >> 20);
}

sn_heap *sn_heap_create(size_t limit, sn_error *error)
{
    sn_heap *heap = limit <= LARGEST_LIMIT ? sn_pages_reserve(reservation_for(limit)) : NULL;
    if (!heap) {
        explain_lack_of_room(limit, error);
        return NULL;
    }
    if (!sn_pages_commit(heap, SN_COMMIT_SIZE)) {
        sn_pages_release(heap, reservation_for(limit));
        sn_fail(error, "out of memory");
        return NULL;
    }
    heap->committed = SN_COMMIT_SIZE;
    char *pages = (char *)heap + SN_PAGE_SIZE;
    heap->arena = (arena *)pages;
    heap->first_block = pages + (sizeof(arena) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT + HEADER_SIZE;
    heap->arena->top = heap->highest_top = heap->first_block;
    heap->end = (char *)heap + reservation_for(limit) - SN_PAGE_SIZE;
    heap->limit = limit;
    heap->successes_until_refusal = -1;
    return heap;
}

void sn_heap_destroy(sn_heap *heap)
{
    if (!heap)
        return;
    SN_UNPOISON(heap, (size_t)(heap->highest_top - (char *)heap) + SN_PAGE_SIZE);
    sn_pages_release(heap, reservation_for(heap->limit));
}

size_t sn_heap_limit(const sn_heap *heap)
{
    return heap->limit;
}

size_t sn_heap_used(const sn_heap *heap)
{
    return heap->arena->used;
}

size_t sn_heap_extent(const sn_heap *heap)
{
    return ((size_t)(heap->arena->top - (char *)heap->arena) + SN_PAGE_SIZE - 1) & ~(SN_PAGE_SIZE - 1);
}

SN_MAY_TOUCH_POISON void sn_heap_flag_free_pages(const sn_heap *heap, bool *flags)
{
    const arena *a = heap->arena;
    for (int row = bin_for(SN_PAGE_SIZE).row; row < ROW_COUNT; row++) {
        for (int column = 0; column < BINS_PER_ROW; column++) {
            for (const block *b = a->bins[row][column]; b; b = b->next_free) {
                size_t start = (size_t)((const char *)b - (const char *)a);
                size_t first = (start + sizeof *b + SN_PAGE_SIZE - 1) / SN_PAGE_SIZE;
                size_t footer = (start + size_of(b) - sizeof(size_t)) / SN_PAGE_SIZE;
                for (size_t i = first; i < footer; i++)
                    flags[i] = true;
            }
        }
    }
}

void sn_heap_open_reserve(sn_heap *heap)
{
    heap->reserve_depth++;
}

void sn_heap_close_reserve(sn_heap *heap)
{
    SN_ASSERT(heap->reserve_depth > 0);
    heap->reserve_depth--;
}

long sn_heap_refuse_after(sn_heap *heap, long successes)
{
    long left = heap->successes_until_refusal;
    heap->successes_until_refusal = successes;
    return left;
}

unsigned char *sn_heap_pages(sn_heap *heap)
{
    return (unsigned char *)heap->arena;
}

void sn_heap_open_pages(sn_heap *heap, size_t extent)
{
    SN_UNPOISON(heap->arena, extent);
}

SN_MAY_TOUCH_POISON void sn_heap_close_pages(sn_heap *heap)
{
#ifdef SN_ASAN
    char *top = heap->arena->top;
    for (block *b = (block *)heap->first_block; (char *)b < top; b = block_at(b, size_of(b)))
        SN_POISON(b, (b->size_and_flags & IS_FREE) ? size_of(b) : HEADER_SIZE);
    SN_POISON(top, (size_t)(heap->highest_top - top) + HEADER_SIZE);
#else
    (void)heap;
#endif
}

SN_MAY_TOUCH_POISON static size_t count_listed_blocks(const arena *a)
{
    size_t count = 0;
    for (int row = 0; row < ROW_COUNT; row++)
        for (int column = 0; column < BINS_PER_ROW; column++)
            if ((a->filled_rows >> row & 1) && (a->filled_bins[row] >> column & 1))
                for (const block *b = a->bins[row][column]; b; b = b->next_free)
                    count++;
    return count;
}

SN_MAY_TOUCH_POISON bool sn_heap_validate(const sn_heap *heap, sn_error *error)
{
    const arena *a = heap->arena;
    size_t used = 0, free_count = 0;
    bool after_free = false;
    for (block *b = (block *)heap->first_block; (char *)b != a->top; b = block_at(b, size_of(b))) {
        size_t size = size_of(b);
        bool is_free = b->size_and_flags & IS_FREE;
        if (size < SMALLEST_BLOCK || size > (size_t)(a->top - (char *)b))
            return sn_fail(error, "heap: a block has a bad size");
        if (after_free != ((b->size_and_flags & FOLLOWS_FREE) != 0) || (is_free && after_free))
            return sn_fail(error, "heap: a block is wrong about its neighbour");
        if (is_free && ((size_t *)block_at(b, size))[-1] != size)
            return sn_fail(error, "heap: a free block was overwritten");
        used += is_free ? 0 : size;
        free_count += is_free;
        after_free = is_free;
    }
    if (after_free || used != a->used || free_count != count_listed_blocks(a))
        return sn_fail(error, "heap: the totals do not match the blocks");
    return true;
}

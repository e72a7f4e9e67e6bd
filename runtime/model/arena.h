// Memory that is freed all at once, up to a limit: all that a model or a file being read holds.
#pragma once

#include <sinew/core/error.h>

#include <stddef.h>

typedef struct sn_arena {
    struct sn_arena_block *blocks;
    size_t used, limit; // bytes
    sn_error *error;    // told when an allocation fails
} sn_arena;

sn_arena sn_arena_make(size_t limit, sn_error *error);
void sn_arena_free(sn_arena *arena);

// Zeroed. Not NULL for a count of zero; NULL, with the arena's error set, past the limit or out of memory.
void *sn_arena_allocate(sn_arena *arena, size_t count, size_t size);
#define SN_ARENA_NEW(arena, type, count) ((type *)sn_arena_allocate(arena, (size_t)(count), sizeof(type)))

char *sn_arena_string(sn_arena *arena, const char *text);
char *sn_arena_format(sn_arena *arena, const char *format, ...) SN_PRINTF(2, 3);

#include "model/arena.h"

#include "core/assert.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// One malloc for each allocation: there are few, and sanitizers see where each ends.
typedef struct sn_arena_block {
    struct sn_arena_block *next;
    alignas(max_align_t) unsigned char bytes[];
} sn_arena_block;

sn_arena sn_arena_make(size_t limit, sn_error *error)
{
    return (sn_arena){.limit = limit, .error = error};
}

void sn_arena_free(sn_arena *arena)
{
    while (arena->blocks) {
        sn_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    arena->used = 0;
}

void *sn_arena_allocate(sn_arena *arena, size_t count, size_t size)
{
    SN_ASSERT(size > 0);
    size_t taken = arena->used + sizeof(sn_arena_block);
    if (taken > arena->limit || count > (arena->limit - taken) / size) {
        sn_fail(arena->error, "it would take more than %zu MiB of memory", arena->limit >> 20);
        return NULL;
    }
    sn_arena_block *block = calloc(1, sizeof *block + count * size);
    if (!block) {
        sn_fail(arena->error, "out of memory");
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    arena->used = taken + count * size;
    return block->bytes;
}

char *sn_arena_string(sn_arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = SN_ARENA_NEW(arena, char, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

char *sn_arena_format(sn_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = SN_ARENA_NEW(arena, char, size);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

// Looking things up by name, and keeping names.
#pragma once

#include <sinew/core/error.h>
#include <sinew/core/heap.h>

#include <stdbool.h>
#include <stddef.h>

// An array whose items each begin with a name, which may be NULL.
typedef struct sn_name_list {
    const void *items;
    size_t stride;
    int count;
} sn_name_list;

#define SN_NAME_LIST(items, count) ((sn_name_list){(items), sizeof *(items), (count)})

const char *sn_name_at(sn_name_list list, int index);

// Returns the index, or -1 with the error `"name" is not <what>` and the nearest name. `error` may be NULL.
int sn_name_find(sn_name_list list, const char *name, const char *what, sn_error *error);

// From malloc; NULL when out of memory.
char *sn_name_copy(const char *name);

// One heap copy of each name, kept until the pool is cleared: events that wait in a queue point into it.
typedef struct sn_name_pool {
    struct sn_pooled_name *first;
} sn_name_pool;

const char *sn_name_pool_add(sn_name_pool *pool, sn_heap *heap, const char *name); // NULL gives NULL
void sn_name_pool_clear(sn_name_pool *pool, sn_heap *heap);

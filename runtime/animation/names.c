#include "animation/names.h"

#include "core/hint.h"

#include <stdlib.h>
#include <string.h>

struct sn_pooled_name {
    struct sn_pooled_name *next;
    char text[];
};

const char *sn_name_at(sn_name_list list, int index)
{
    return *(const char *const *)((const char *)list.items + (size_t)index * list.stride);
}

int sn_name_find(sn_name_list list, const char *name, const char *what, sn_error *error)
{
    name = name ? name : "";
    for (int i = 0; i < list.count; i++)
        if (sn_name_at(list, i) && strcmp(sn_name_at(list, i), name) == 0)
            return i;
    if (!error)
        return -1;
    sn_hint hint = sn_hint_for(name);
    for (int i = 0; i < list.count; i++)
        if (sn_name_at(list, i))
            sn_hint_offer(&hint, sn_name_at(list, i));
    sn_fail(error, "\"%s\" is not %s%s", name, what,
            hint.nearest ? sn_hint_text(&hint) : " (there are none)");
    return -1;
}

char *sn_name_copy(const char *name)
{
    size_t size = strlen(name) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, name, size) : NULL;
}

const char *sn_name_pool_add(sn_name_pool *pool, sn_heap *heap, const char *name)
{
    if (!name)
        return NULL;
    for (struct sn_pooled_name *known = pool->first; known; known = known->next)
        if (strcmp(known->text, name) == 0)
            return known->text;
    size_t size = strlen(name) + 1;
    struct sn_pooled_name *added = sn_heap_alloc(heap, sizeof *added + size);
    added->next = pool->first;
    pool->first = added;
    return memcpy(added->text, name, size);
}

void sn_name_pool_clear(sn_name_pool *pool, sn_heap *heap)
{
    while (pool->first) {
        struct sn_pooled_name *next = pool->first->next;
        sn_heap_free(heap, pool->first);
        pool->first = next;
    }
}

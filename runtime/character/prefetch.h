// Fetches characters ahead of the loops over a crowd, which does not fit in the cache.
#pragma once

#include "character/records.h"
#include "core/prefetch.h"

// NULL for a slot that is empty, or past the last.
static inline sn_character *sn_character_in_slot(const sn_cast *cast, int slot)
{
    return slot < cast->characters.slots.count ? cast->characters.slots.items[slot] : NULL;
}

// Each pointer is prefetched `turns` iterations before it is dereferenced.
SN_FETCHES void sn_prefetch_animators(const sn_cast *cast, int slot, int turns, bool to_advance)
{
    const sn_character *character = sn_character_in_slot(cast, slot + 2 * turns);
    if (character)
        sn_prefetch_range(character->animator, (const char *)character->animator + SN_CACHE_LINE + 1);
    if ((character = sn_character_in_slot(cast, slot + turns)))
        sn_animator_prefetch(character->animator, to_advance);
}

SN_FETCHES void sn_prefetch_to_glance(const sn_cast *cast, int slot)
{
    const int turns = 4; // an iteration of that loop is shorter than a cache miss
    const sn_character *character = sn_character_in_slot(cast, slot + 3 * turns);
    if (character) {
        sn_prefetch_range(&character->figure.is_cut, &character->last_rotation);
        __builtin_prefetch(&character->orders.blow_count);
        __builtin_prefetch(&character->animator);
        sn_prefetch_range(&character->controller, &character->hidden_nodes);
    }
    sn_prefetch_animators(cast, slot, turns, false);
}

SN_FETCHES void sn_prefetch_to_animate(const sn_cast *cast, int slot)
{
    const sn_character *character = sn_character_in_slot(cast, slot + 3);
    if (character) {
        sn_prefetch_range(&character->figure, character->orders.blows);
        sn_prefetch_range(&character->animator, character + 1);
    }
    sn_prefetch_animators(cast, slot, 1, true);
    if ((character = sn_character_in_slot(cast, slot + 2)) && character->goals.count > 0)
        __builtin_prefetch(character->goals.items);
    character = sn_character_in_slot(cast, slot + 1);
    for (int i = 0; character && i < character->goals.count; i++)
        sn_prefetch_range(character->goals.items[i],
                          (const char *)character->goals.items[i] + SN_CACHE_LINE + 1);
}

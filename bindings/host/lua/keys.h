// The order of keys, which depends only on them: 1, 2, 3 and up, then the other numbers ascending, strings by
// their bytes, false, true, and objects from oldest to newest.
#pragma once

#include "host/lua/layout.h"

enum { RANK_INDEX, RANK_NUMBER, RANK_STRING, RANK_BOOLEAN, RANK_OBJECT };

typedef struct sort_key {
    uint64_t order; // within the rank; a tie is settled by the key itself
    raw_payload as;
    uint8_t tag, rank;
    uint32_t place; // in its table
} sort_key;

// It needs two free stack slots, and allocates nothing.
sort_key sort_key_of(lua_State *L, raw_value key, uint32_t place);

static inline raw_value value_of_key(const sort_key *key)
{
    return (raw_value){key->as, key->tag};
}

bool tied_key_comes_before(const sort_key *a, const sort_key *b);

static inline bool comes_before(const sort_key *a, const sort_key *b)
{
    if (a->rank != b->rank)
        return a->rank < b->rank;
    return a->order != b->order ? a->order < b->order : tied_key_comes_before(a, b);
}

// `spare` has room for half the keys.
void sort_keys(sort_key *keys, uint32_t count, sort_key *spare);

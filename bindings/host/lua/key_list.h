// The keys of a large table, in order, as they were at one moment. A list never changes, so a loop can go
// through it whatever happens to the table.
//
// A table's latest list is kept until the next collection, to save sorting again. No result depends on that.
#pragma once

#include "host/lua/layout.h"

// What one place of the table held.
typedef struct seen_key {
    raw_payload as;
    uint8_t tag;       // nil if it was empty
    uint32_t position; // in the order
} seen_key;

typedef struct listed_key {
    uint32_t place;
    uint32_t anchor; // its index in the list's user value, a table that keeps the keys alive
} listed_key;

// A userdata.
typedef struct key_list {
    uint32_t count, place_count;
    listed_key *order;
    seen_key seen[];
} key_list;

// The table is at a positive index in each of these.

// Pushes the list of its keys as they are now.
const key_list *key_list_push(lua_State *L, int table);

// Pushes its first key, or nil.
void key_list_push_first(lua_State *L, int table);

// True only if the table has no key that the list lacks.
bool key_list_covers(const key_list *list, const raw_table *table);

static inline raw_value key_at_position(const key_list *list, uint32_t position)
{
    const seen_key *seen = &list->seen[list->order[position].place];
    return (raw_value){seen->as, seen->tag};
}

// Pushes the key at a position of the list, which is at `index`, and its value if the table still has it.
bool key_list_push_moved_pair(lua_State *L, int table, int index, uint32_t position);

// The same, but quick when the key is where it was.
static inline bool key_list_push_pair(lua_State *L, int table, const raw_table *raw, int index,
                                      const key_list *list, uint32_t position)
{
    table_view view = view_of(raw);
    uint32_t place = list->order[position].place;
    if (place >= view.place_count || !is_filled(&view, place) ||
        !raw_is_identical(key_at_place(&view, place), key_at_position(list, position)))
        return key_list_push_moved_pair(L, table, index, position);
    raw_push(L, key_at_place(&view, place));
    raw_push(L, value_at_place(&view, place));
    return true;
}

#include "host/lua/key_list.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "host/lua/keys.h"
#include "host/lua/state.h"
#include "support/game.h"

static const char LATEST_LISTS_KEY = 0;

// With more new keys than this, a new list is cheaper than looking at each whenever the first key is wanted.
enum { MOST_NEW_KEYS_FOR_FIRST = 16 };

#define NO_PLACE UINT32_MAX

static table_view view_at(lua_State *L, int table)
{
    return view_of(raw_at(L, table).as.object);
}

static bool saw(const key_list *list, uint32_t place, raw_value key)
{
    return list && place < list->place_count && list->seen[place].as.bits == key.as.bits &&
           list->seen[place].tag == key.tag;
}

// How a table differs from a list.
typedef struct comparison {
    uint32_t same_count;
    uint32_t first_position; // of the keys that are where they were
    uint32_t new_count, new_places[MOST_NEW_KEYS_FOR_FIRST];
} comparison;

static bool note_new_place(comparison *found, uint32_t place, uint32_t most)
{
    if (found->new_count == most)
        return false;
    found->new_places[found->new_count++] = place;
    return true;
}

// False if more than `most_new` places hold a key that they did not. Inlined, each caller pays only for the
// figures that it reads.
__attribute__((always_inline)) static inline bool compare(const key_list *list, table_view view,
                                                          uint32_t most_new, comparison *found)
{
    if (!list || list->place_count != view.place_count)
        return false;
    uint32_t same = 0, first = UINT32_MAX;
    const seen_key *seen = list->seen;
    found->new_count = 0;
    for (uint32_t place = 0; place < view.array_size; place++, seen++) {
        if (raw_is_nil(view.array[place].tag))
            continue;
        if (seen->as.bits == place + 1 && seen->tag == TAG_INTEGER)
            same++, first = seen->position < first ? seen->position : first;
        else if (!note_new_place(found, place, most_new))
            return false;
    }
    const raw_node *end = view.nodes + (view.place_count - view.array_size);
#pragma GCC unroll 4
    for (const raw_node *node = view.nodes; node < end; node++, seen++) {
        if (raw_is_nil(node->value_tag))
            continue;
        if (seen->as.bits == node->key.bits && seen->tag == node->key_tag)
            same++, first = seen->position < first ? seen->position : first;
        else if (!note_new_place(found, (uint32_t)(seen - list->seen), most_new))
            return false;
    }
    found->same_count = same;
    found->first_position = first;
    return true;
}

bool key_list_covers(const key_list *list, const raw_table *table)
{
    table_view view = view_of(table);
    comparison found;
    if (view.array_size > 0 || view.place_count != list->place_count)
        return compare(list, view, 0, &found);
    const seen_key *seen = list->seen; // `next` asks at every step, and mostly finds each key where it was
#pragma GCC unroll 8
    for (const raw_node *node = view.nodes, *end = node + view.place_count; node < end; node++, seen++) {
        if (__builtin_expect(seen->as.bits == node->key.bits && seen->tag == node->key_tag, true))
            continue;
        if (!raw_is_nil(node->value_tag))
            return false;
    }
    return true;
}

// Making a list from the one before it, which may be NULL. Nothing here allocates from Lua, so no key dies.

typedef struct builder {
    key_list *list;
    sort_key *arrivals; // the keys in places that did not hold them before
    uint32_t arrival_count;
    uint32_t *buckets; // a hash table of one more than each arrival's index
    uint32_t bucket_mask;
} builder;

static void look_at_places(builder *making, const key_list *old, table_view view)
{
    uint32_t count = 0;
    for (uint32_t place = 0; place < view.place_count; place++) {
        raw_value key = is_filled(&view, place) ? key_at_place(&view, place) : (raw_value){0};
        making->list->seen[place].as = key.as;
        making->list->seen[place].tag = key.tag;
        if (key.tag != LUA_TNIL && !saw(old, place, key))
            making->arrivals[count++] = (sort_key){.as = key.as, .tag = key.tag, .place = place};
    }
    making->arrival_count = count;
}

static uint32_t *find_bucket(const builder *making, raw_value key)
{
    for (uint64_t probe = sn_hash_mix(key.as.bits);; probe++) {
        uint32_t *bucket = &making->buckets[probe & making->bucket_mask];
        if (*bucket == 0 || raw_is_identical(value_of_key(&making->arrivals[*bucket - 1]), key))
            return bucket;
    }
}

// Lua moves keys about as it adds others. Those keep their order, and are struck off the arrivals.
static void keep_old_keys(builder *making, const key_list *old)
{
    making->bucket_mask = 1;
    while (making->bucket_mask < 2 * making->arrival_count)
        making->bucket_mask = 2 * making->bucket_mask + 1;
    memset(making->buckets, 0, (making->bucket_mask + (size_t)1) * sizeof *making->buckets);
    for (uint32_t i = 0; i < making->arrival_count; i++)
        *find_bucket(making, value_of_key(&making->arrivals[i])) = i + 1;

    key_list *list = making->list;
    uint32_t count = 0;
    for (uint32_t position = 0; position < old->count; position++) {
        listed_key kept = old->order[position];
        raw_value key = key_at_position(old, position);
        if (!saw(list, kept.place, key)) {
            uint32_t found = *find_bucket(making, key);
            if (found == 0)
                continue;
            kept.place = making->arrivals[found - 1].place;
            making->arrivals[found - 1].place = NO_PLACE;
        }
        list->order[count++] = kept;
    }
    list->count = count;
}

static uint32_t count_before(lua_State *L, const key_list *list, uint32_t end, const sort_key *key)
{
    uint32_t begin = 0;
    while (begin < end) {
        uint32_t middle = begin + (end - begin) / 2;
        sort_key other = sort_key_of(L, key_at_position(list, middle), 0);
        if (comes_before(&other, key))
            begin = middle + 1;
        else
            end = middle;
    }
    return begin;
}

// The new keys have no anchors yet.
static void merge_new_keys(lua_State *L, builder *making)
{
    key_list *list = making->list;
    sort_key *keys = making->arrivals;
    uint32_t count = 0;
    for (uint32_t i = 0; i < making->arrival_count; i++)
        if (keys[i].place != NO_PLACE)
            keys[count++] = sort_key_of(L, value_of_key(&keys[i]), keys[i].place);
    sort_keys(keys, count, keys + count);

    uint32_t unmoved = list->count;
    list->count += count;
    for (; count > 0; count--) {
        uint32_t before = count_before(L, list, unmoved, &keys[count - 1]);
        memmove(list->order + before + count, list->order + before, (unmoved - before) * sizeof *list->order);
        list->order[before + count - 1] = (listed_key){.place = keys[count - 1].place};
        unmoved = before;
    }
}

static void fill(lua_State *L, key_list *list, const key_list *old, table_view view)
{
    size_t key_room = view.place_count + (size_t)view.place_count / 2,
           bucket_room = 4 * (size_t)view.place_count;
    builder making = {.list = list,
                      .arrivals = malloc(key_room * sizeof(sort_key) + bucket_room * sizeof(uint32_t))};
    if (!making.arrivals)
        luaL_error(L, "not enough memory");
    making.buckets = (uint32_t *)(making.arrivals + key_room);
    look_at_places(&making, old, view);
    if (old)
        keep_old_keys(&making, old);
    merge_new_keys(L, &making);
    free(making.arrivals);
}

// The anchors are on top of the stack. Adding to them may run an emergency collection, which can empty places
// of a weak table.
static void anchor_new_keys(lua_State *L, key_list *list, table_view view)
{
    uint32_t anchor_count = (uint32_t)lua_rawlen(L, -1);
    for (uint32_t position = 0; position < list->count; position++) {
        listed_key *key = &list->order[position];
        list->seen[key->place].position = position;
        if (key->anchor != 0 || !is_filled(&view, key->place))
            continue;
        raw_push(L, key_at_place(&view, key->place));
        lua_rawseti(L, -2, key->anchor = ++anchor_count);
    }
}

// Pushes the table of latest lists, and this table's or nil.
static const key_list *push_latest(lua_State *L, int table)
{
    push_registry_table(L, &LATEST_LISTS_KEY, "kv");
    lua_pushvalue(L, table);
    lua_rawget(L, -2);
    return lua_touserdata(L, -1);
}

// Lists share their anchors, which only grow, until most are of keys long gone. Returns whether it is so.
static bool push_anchors(lua_State *L, int old, uint32_t place_count)
{
    if (!lua_isnil(L, old)) {
        lua_getiuservalue(L, old, 1);
        if (lua_rawlen(L, -1) <= 4 * (size_t)place_count)
            return true;
        lua_pop(L, 1);
    }
    lua_createtable(L, (int)place_count, 0);
    return false;
}

// Replaces the list on top of the stack, above the table of latest lists.
static const key_list *renew(lua_State *L, int table)
{
    int old = lua_gettop(L);
    script_stream *stream = script_state_of(L)->stream;
    uint64_t serial = stream->next_serial;
    key_list *list;
    bool builds_on_old;
    do { // allocating may run a finalizer that changes the table
        lua_settop(L, old);
        uint32_t places = view_at(L, table).place_count;
        list = lua_newuserdatauv(L, sizeof *list + places * (sizeof(seen_key) + sizeof(listed_key)), 1);
        *list = (key_list){.place_count = places, .order = (listed_key *)(list->seen + places)};
        builds_on_old = push_anchors(L, old, places);
    } while (list->place_count != view_at(L, table).place_count);
    // When lists are made depends on the collector, so they use up no serials, unless a finalizer has too.
    if (stream->next_serial == serial + (builds_on_old ? 1 : 2))
        stream->next_serial = serial;

    fill(L, list, builds_on_old ? lua_touserdata(L, old) : NULL, view_at(L, table));
    anchor_new_keys(L, list, view_at(L, table));
    lua_setiuservalue(L, -2, 1);
    lua_replace(L, old);
    lua_pushvalue(L, table);
    lua_pushvalue(L, old);
    lua_rawset(L, old - 1);
    return list;
}

const key_list *key_list_push(lua_State *L, int table)
{
    comparison found;
    const key_list *list = push_latest(L, table);
    if (!compare(list, view_at(L, table), 0, &found) || found.same_count != list->count)
        list = renew(L, table);
    lua_remove(L, -2);
    return list;
}

void key_list_push_first(lua_State *L, int table)
{
    comparison found;
    const key_list *list = push_latest(L, table);
    if (!compare(list, view_at(L, table), MOST_NEW_KEYS_FOR_FIRST, &found)) {
        list = renew(L, table);
        found.first_position = found.new_count = 0;
    }
    table_view view = view_at(L, table);
    bool has_first = found.first_position < list->count;
    sort_key first = {0};
    if (has_first)
        first = sort_key_of(L, key_at_position(list, found.first_position), 0);
    for (uint32_t i = 0; i < found.new_count; i++, has_first = true) {
        sort_key other = sort_key_of(L, key_at_place(&view, found.new_places[i]), 0);
        if (!has_first || comes_before(&other, &first))
            first = other;
    }
    lua_pop(L, 2);
    raw_push(L, value_of_key(&first));
}

bool key_list_push_moved_pair(lua_State *L, int table, int index, uint32_t position)
{
    const key_list *list = lua_touserdata(L, index);
    lua_getiuservalue(L, index, 1);
    lua_rawgeti(L, -1, list->order[position].anchor);
    lua_copy(L, -1, -2);
    if (lua_rawget(L, table) != LUA_TNIL)
        return true;
    lua_pop(L, 2);
    return false;
}

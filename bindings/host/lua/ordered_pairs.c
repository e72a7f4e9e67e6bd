// `pairs` and `next`, in the order of keys.h. A loop goes through the keys that the table had when it began,
// and passes over those that have been cleared since.
#include <lauxlib.h>

#include "host/lua/key_list.h"
#include "host/lua/keys.h"
#include "host/lua/state.h"
#include "support/game.h"
#include "support/sorted_names.h"

enum {
    FEW_KEYS = 32,     // `pairs` sorts so many on the C stack, and `next` sees any that is added among them
    SEARCHED_KEYS = 8, // `next` looks through so many at every call
};

// The arguments of `next` and of every iterator.
enum { TABLE = 1, KEY };

static bool push_value_of_key(lua_State *L)
{
    raw_push(L, raw_top(L)[-1]);
    if (lua_rawget(L, TABLE) != LUA_TNIL)
        return true;
    lua_pop(L, 2);
    return false;
}

static int finish(lua_State *L)
{
    lua_pushnil(L);
    return 1;
}

// next

// It keeps a cursor for each larger table that it is part of the way through.
typedef struct cursor {
    const key_list *list; // its user value
    uint32_t passed;
} cursor;

enum { CURSORS = KEY + 1, CURSOR, CURSOR_LIST };

// A cursor keeps its table's keys alive, so that of a weak table lasts only until the next collection.
static void push_cursors(lua_State *L, const raw_table *table)
{
    static const char LASTING_KEY = 0, PASSING_KEY = 1;
    bool is_weak = table->metatable && luaL_getmetafield(L, TABLE, "__mode") != LUA_TNIL;
    if (is_weak)
        lua_pop(L, 1);
    push_registry_table(L, is_weak ? &PASSING_KEY : &LASTING_KEY, is_weak ? "kv" : "k");
}

// Pops it.
static void set_cursor(lua_State *L)
{
    lua_pushvalue(L, TABLE);
    lua_insert(L, -2);
    lua_rawset(L, CURSORS);
}

static void forget_cursor(lua_State *L)
{
    lua_settop(L, CURSORS);
    lua_pushnil(L);
    set_cursor(L);
}

static int advance(lua_State *L, const raw_table *table, cursor *at)
{
    lua_getiuservalue(L, CURSOR, 1);
    while (at->passed < at->list->count)
        if (key_list_push_pair(L, TABLE, table, CURSOR_LIST, at->list, at->passed++))
            return 2;
    forget_cursor(L);
    return finish(L);
}

static int start_cursor(lua_State *L, const raw_table *table, uint32_t passed)
{
    lua_settop(L, CURSORS);
    cursor *at = lua_newuserdatauv(L, sizeof *at, 1);
    *at = (cursor){key_list_push(L, TABLE), passed};
    lua_setiuservalue(L, CURSOR, 1);
    lua_pushvalue(L, CURSOR);
    set_cursor(L);
    return advance(L, table, at);
}

// The key may be equal to the cursor's and yet have other bits.
static bool stands_on_equal_key(lua_State *L, const cursor *at)
{
    lua_getiuservalue(L, CURSOR, 1);
    lua_getiuservalue(L, CURSOR_LIST, 1);
    lua_rawgeti(L, -1, at->list->order[at->passed - 1].anchor);
    bool is_equal = lua_rawequal(L, -1, KEY);
    lua_settop(L, CURSOR);
    return is_equal;
}

// Looks at every key for the first that comes after `key`, which may be nil.
static int search(lua_State *L, const raw_table *table, raw_value key)
{
    bool from_start = raw_is_nil(key.tag);
    sort_key previous = from_start ? (sort_key){0} : sort_key_of(L, key, 0), best = {0};
    table_view view = view_of(table);
    uint32_t count = 0, passed = 0;
    for (uint32_t place = 0; place < view.place_count; place++) {
        if (!is_filled(&view, place))
            continue;
        sort_key candidate = sort_key_of(L, key_at_place(&view, place), place);
        if (!from_start && !comes_before(&previous, &candidate))
            passed++;
        else if (count == passed || comes_before(&candidate, &best))
            best = candidate;
        count++;
    }
    if (count == passed)
        return finish(L);
    if (count > SEARCHED_KEYS && !from_start) // asking for the first key seldom starts a traversal
        return start_cursor(L, table, passed);
    raw_push(L, value_of_key(&best));
    raw_push(L, value_at_place(&view, best.place));
    return 2;
}

// For two short strings that differ.
static inline bool name_comes_before(const raw_string *a, const raw_string *b)
{
    const unsigned char *text = (const unsigned char *)a->text, *other = (const unsigned char *)b->text;
    for (; *text == *other; text++, other++)
        if (*text == 0)
            return tied_key_comes_before(
                &(sort_key){.as.object = (void *)a, .tag = TAG_SHORT_STRING, .rank = RANK_STRING},
                &(sort_key){.as.object = (void *)b, .tag = TAG_SHORT_STRING, .rank = RANK_STRING});
    return *text < *other;
}

// Does as `search` for a small table whose keys are all short strings, and otherwise returns 0.
static int search_names(lua_State *L, const raw_table *table, raw_value key)
{
    const raw_string *previous = key.tag == TAG_SHORT_STRING ? key.as.object : NULL;
    if (table->array_limit != 0 || 1u << table->log2_node_count > (previous ? SEARCHED_KEYS : FEW_KEYS) ||
        !(previous || raw_is_nil(key.tag)))
        return 0;
    const raw_node *best = NULL, *end = table->nodes + (1u << table->log2_node_count);
    for (const raw_node *node = table->nodes; node < end; node++) {
        if (raw_is_nil(node->value_tag))
            continue;
        if (node->key_tag != TAG_SHORT_STRING)
            return 0;
        const raw_string *name = node->key.object;
        if (name != previous && (!previous || name_comes_before(previous, name)) &&
            (!best || name_comes_before(name, best->key.object)))
            best = node;
    }
    if (!best)
        return finish(L);
    raw_push(L, (raw_value){best->key, best->key_tag});
    raw_push(L, (raw_value){best->value, best->value_tag});
    return 2;
}

static int ordered_next(lua_State *L)
{
    if (lua_gettop(L) != KEY)
        lua_settop(L, KEY);
    if (raw_top(L)[-2].tag != TAG_TABLE)
        luaL_checktype(L, TABLE, LUA_TTABLE);
    const raw_table *table = raw_top(L)[-2].as.object;
    raw_value key = raw_top(L)[-1];
    push_cursors(L, table);
    raw_push(L, (raw_value){{.object = (void *)table}, TAG_TABLE});
    if (lua_rawget(L, CURSORS) != LUA_TNIL) {
        cursor *at = lua_touserdata(L, CURSOR);
        bool is_on_key =
            raw_is_identical(key, key_at_position(at->list, at->passed - 1)) || stands_on_equal_key(L, at);
        if (is_on_key && (at->list->count > FEW_KEYS || key_list_covers(at->list, table)))
            return advance(L, table, at);
        forget_cursor(L);
    }
    int result_count = search_names(L, table, key);
    if (result_count > 0)
        return result_count;
    bool from_start = raw_is_nil(key.tag);
    if (from_start || (key.tag == TAG_INTEGER && key.as.integer > 0 && key.as.integer < LUA_MAXINTEGER)) {
        lua_pushinteger(L, from_start ? 1 : key.as.integer + 1);
        if (push_value_of_key(L))
            return 2;
    }
    if (from_start && view_of(table).place_count > FEW_KEYS) {
        key_list_push_first(L, TABLE);
        return push_value_of_key(L) ? 2 : finish(L);
    }
    int is_whole = 0;
    lua_Integer whole = key.tag == TAG_FLOAT ? lua_tointegerx(L, KEY, &is_whole) : 0;
    return search(L, table, is_whole ? (raw_value){{.integer = whole}, TAG_INTEGER} : key);
}

// pairs

// An iterator's upvalues are the table, then either a length, or how many keys it has passed and a list of
// keys or the keys themselves. The manual says that `pairs` returns `next`, so when an iterator is asked
// anything but how to go on, it leaves that to `next`.
enum { ITERATED_TABLE, ITERATED_LENGTH, ITERATED_PASSED = ITERATED_LENGTH, ITERATED_KEYS };

// The running iterator, or NULL if its arguments are not its own table and a key.
static raw_closure *iterator_of(lua_State *L)
{
    if (lua_gettop(L) != KEY)
        return NULL;
    const raw_value *frame = raw_top(L) - KEY - 1;
    raw_closure *self = frame->as.object;
    return raw_is_identical(frame[TABLE], self->upvalues[ITERATED_TABLE]) ? self : NULL;
}

// The last key is all the position that it needs.
static int iterate_sequence(lua_State *L)
{
    const raw_closure *self = iterator_of(L);
    raw_value key = raw_top(L)[-1];
    if (!self || !(raw_is_nil(key.tag) || (key.tag == TAG_INTEGER && key.as.integer > 0)))
        return ordered_next(L);
    for (lua_Integer last = raw_is_nil(key.tag) ? 0 : key.as.integer;
         last < self->upvalues[ITERATED_LENGTH].as.integer;) {
        raw_push(L, (raw_value){{.integer = ++last}, TAG_INTEGER});
        if (lua_rawgeti(L, TABLE, last) != LUA_TNIL)
            return 2;
        lua_pop(L, 2);
    }
    return finish(L);
}

static int iterate_few(lua_State *L)
{
    raw_closure *self = iterator_of(L);
    if (!self)
        return ordered_next(L);
    lua_Integer *passed = &self->upvalues[ITERATED_PASSED].as.integer;
    const raw_value *keys = self->upvalues + ITERATED_KEYS, given = raw_top(L)[-1];
    if (!(*passed == 0 ? raw_is_nil(given.tag) : raw_is_identical(given, keys[*passed - 1])))
        return ordered_next(L);
    for (lua_Integer i = *passed; i < self->upvalue_count - ITERATED_KEYS; i++) {
        raw_push(L, keys[i]);
        if (push_value_of_key(L)) {
            *passed = i + 1;
            return 2;
        }
    }
    return finish(L);
}

static int iterate_many(lua_State *L)
{
    raw_closure *self = iterator_of(L);
    if (!self)
        return ordered_next(L);
    const int index = lua_upvalueindex(ITERATED_KEYS + 1);
    const key_list *list = lua_touserdata(L, index);
    lua_Integer *passed = &self->upvalues[ITERATED_PASSED].as.integer;
    raw_value given = raw_top(L)[-1];
    if (!(*passed == 0 ? raw_is_nil(given.tag)
                       : raw_is_identical(given, key_at_position(list, (uint32_t)*passed - 1))))
        return ordered_next(L);
    for (uint32_t i = (uint32_t)*passed; i < list->count; i++) {
        if (key_list_push_pair(L, TABLE, self->upvalues[ITERATED_TABLE].as.object, index, list, i)) {
            *passed = i + 1;
            return 2;
        }
    }
    return finish(L);
}

// Whether its keys are exactly 1 to `length`.
static bool is_sequence(table_view view, lua_Unsigned length)
{
    uint32_t count = 0;
    for (uint32_t place = view.array_size; place < view.place_count; place++) {
        if (!is_filled(&view, place))
            continue;
        raw_value key = key_at_place(&view, place);
        if (key.tag != TAG_INTEGER || key.as.bits - 1 >= length)
            return false;
        count++;
    }
    for (uint32_t place = 0; place < view.array_size; place++)
        if (is_filled(&view, place) != (place < length))
            return false;
    return count == (length > view.array_size ? length - view.array_size : 0);
}

// Pushes the keys in order if they are few, and returns how many. Otherwise it returns -1.
static int push_few_keys(lua_State *L, const raw_table *table)
{
    sort_key keys[FEW_KEYS], spare[FEW_KEYS / 2];
    uint32_t count = 0;
    if (view_of(table).place_count > LUA_MINSTACK / 2)
        luaL_checkstack(L, FEW_KEYS + LUA_MINSTACK, NULL);
    table_view view = view_of(table);
    for (uint32_t place = 0; place < view.place_count; place++) {
        if (!is_filled(&view, place))
            continue;
        if (count == FEW_KEYS)
            return -1;
        keys[count++].place = place;
    }
    for (uint32_t i = 0; i < count; i++)
        keys[i] = sort_key_of(L, key_at_place(&view, keys[i].place), 0);
    sort_keys(keys, count, spare);
    for (uint32_t i = 0; i < count; i++)
        raw_push(L, value_of_key(&keys[i]));
    return (int)count;
}

static void push_iterator(lua_State *L, raw_value table)
{
    lua_Unsigned length = lua_rawlen(L, TABLE);
    bool is_list = length > 0 && is_sequence(view_of(table.as.object), length);
    raw_push(L, table);
    raw_push(L, (raw_value){{.bits = is_list ? length : 0}, TAG_INTEGER});
    int count = is_list ? 0 : push_few_keys(L, table.as.object);
    if (count >= 0) {
        lua_pushcclosure(L, is_list ? iterate_sequence : iterate_few, ITERATED_KEYS + count);
        return;
    }
    key_list_push(L, TABLE);
    lua_pushcclosure(L, iterate_many, ITERATED_KEYS + 1);
}

static int return_three(lua_State *L, int status, lua_KContext context)
{
    (void)L, (void)status, (void)context;
    return 3;
}

static int ordered_pairs(lua_State *L)
{
    luaL_checkany(L, TABLE);
    if (luaL_getmetafield(L, TABLE, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, TABLE);
        lua_callk(L, 1, 3, 0, return_three);
        return 3;
    }
    raw_value table = raw_at(L, TABLE);
    if (table.tag != TAG_TABLE)
        luaL_checktype(L, TABLE, LUA_TTABLE);
    push_iterator(L, table);
    raw_push(L, table);
    lua_pushnil(L);
    return 3;
}

void ordered_pairs_open(lua_State *L)
{
    lua_register(L, "pairs", ordered_pairs);
    lua_register(L, "next", ordered_next);
    set_ordered_next(L, ordered_next);
}

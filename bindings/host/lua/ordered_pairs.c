// `pairs` and `next` in an order that depends only on the keys: 1, 2, 3 and up, then the other numbers
// ascending, strings by their bytes, false, true, and objects from oldest to newest.
#include <lauxlib.h>
#include <string.h>

#include "host/lua/state.h"
#include "support/game.h"

typedef enum key_rank { RANK_INDEX, RANK_NUMBER, RANK_STRING, RANK_BOOLEAN, RANK_OBJECT } key_rank;

typedef struct key {
    key_rank rank;
    int slot;       // where the key itself is kept meanwhile
    uint64_t order; // within the rank; ties are settled by what follows
    const char *text;
    uint64_t rest; // the length of `text`, or for a number what its double could not hold
} key;

enum {
    FEW_KEYS = 32,           // sorted on the C stack, and by `next` not at all
    INSERTION_SORT_RUN = 12, // below this, merging costs more than it saves
};

#define SIGN_BIT (UINT64_C(1) << 63)

static uint64_t order_of_number(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static uint64_t order_of_text(const char *text, size_t length)
{
    uint64_t order = 0;
    for (size_t i = 0; i < sizeof order && i < length; i++)
        order |= (uint64_t)(unsigned char)text[i] << (56 - 8 * i);
    return order;
}

static key key_at(lua_State *L, int index)
{
    switch (lua_type(L, index)) {
    case LUA_TSTRING: {
        size_t length;
        const char *text = lua_tolstring(L, index, &length);
        return (key){.rank = RANK_STRING, .order = order_of_text(text, length), .text = text, .rest = length};
    }
    case LUA_TNUMBER: {
        int is_integer;
        lua_Integer integer = lua_tointegerx(L, index, &is_integer);
        if (is_integer && integer > 0)
            return (key){.rank = RANK_INDEX, .order = (uint64_t)integer};
        double number = is_integer ? (double)integer : lua_tonumber(L, index);
        return (key){.rank = RANK_NUMBER, .order = order_of_number(number), .rest = (uint64_t)integer};
    }
    case LUA_TBOOLEAN:
        return (key){.rank = RANK_BOOLEAN, .order = (uint64_t)lua_toboolean(L, index)};
    default:
        return (key){.rank = RANK_OBJECT, .order = (uintptr_t)lua_topointer(L, index)}; // its serial
    }
}

static bool comes_before(const key *a, const key *b)
{
    if (a->rank != b->rank)
        return a->rank < b->rank;
    if (a->order != b->order)
        return a->order < b->order;
    int sign = a->text ? memcmp(a->text, b->text, a->rest < b->rest ? a->rest : b->rest) : 0;
    return sign != 0 ? sign < 0 : a->rest < b->rest;
}

// `spare` has room for half the keys.
static void sort_keys(key *keys, int count, key *spare)
{
    if (count <= INSERTION_SORT_RUN) {
        for (int i = 1; i < count; i++) {
            key moving = keys[i];
            int at = i;
            for (; at > 0 && comes_before(&moving, &keys[at - 1]); at--)
                keys[at] = keys[at - 1];
            keys[at] = moving;
        }
        return;
    }
    int half = count / 2;
    sort_keys(keys, half, spare);
    sort_keys(keys + half, count - half, spare);
    memcpy(spare, keys, (size_t)half * sizeof *keys);
    for (int left = 0, right = half, out = 0; left < half; out++)
        keys[out] = right < count && comes_before(&keys[right], &spare[left]) ? keys[right++] : spare[left++];
}

// Returns how many keys there are, and whether they are exactly 1 to that many.
static int count_keys(lua_State *L, int table, bool *is_sequence)
{
    lua_Unsigned length = lua_rawlen(L, table);
    int count = 0;
    *is_sequence = true;
    for (lua_pushnil(L); lua_next(L, table); count++) {
        lua_pop(L, 1);
        *is_sequence =
            *is_sequence && lua_isinteger(L, -1) && (lua_Unsigned)lua_tointeger(L, -1) - 1 < length;
    }
    *is_sequence = *is_sequence && (lua_Unsigned)count == length;
    return count;
}

// Pushes the keys in order if they are few, above the same keys unsorted. Otherwise it returns -1.
static int push_few_keys(lua_State *L, int table)
{
    key keys[FEW_KEYS];
    key spare[FEW_KEYS / 2];
    int base = lua_gettop(L);
    int count = 0;
    luaL_checkstack(L, 2 * FEW_KEYS + LUA_MINSTACK, NULL);
    for (lua_pushnil(L); lua_next(L, table); count++) {
        if (count == FEW_KEYS) {
            lua_settop(L, base);
            return -1;
        }
        lua_copy(L, -2, -1);
        keys[count] = key_at(L, -1);
        keys[count].slot = base + 1 + count;
    }
    sort_keys(keys, count, spare);
    for (int i = 0; i < count; i++)
        lua_pushvalue(L, keys[i].slot);
    return count;
}

// Pushes a list of the keys of the table at `index`, in order.
static void push_ordered_keys(lua_State *L, int index)
{
    int table = lua_absindex(L, index);
    bool is_sequence;
    int capacity = count_keys(L, table, &is_sequence);
    lua_createtable(L, capacity, 0);
    lua_createtable(L, capacity, 0);
    int sorted = lua_gettop(L) - 1;
    int unsorted = sorted + 1;
    key *keys = lua_newuserdatauv(L, ((size_t)capacity + (size_t)capacity / 2) * sizeof(key), 0);

    // Allocating may have run the collector, and with it a finalizer that changed the table.
    int count = 0;
    for (lua_pushnil(L); count < capacity && lua_next(L, table); count++) {
        lua_copy(L, -2, -1);
        keys[count] = key_at(L, -1);
        keys[count].slot = count + 1;
        lua_rawseti(L, unsorted, count + 1);
    }
    sort_keys(keys, count, keys + capacity);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, unsorted, keys[i].slot);
        lua_rawseti(L, sorted, i + 1);
    }
    lua_settop(L, sorted);
}

// The iterators hold the table, how far they have come, and then a length, a list of keys or the keys
// themselves. They pass over keys that have been cleared since the loop began. The manual says that `pairs`
// returns `next`, so when they are asked anything but how to go on, they leave it to `next`.
#define ITERATED_TABLE lua_upvalueindex(1)
#define ITERATED_POSITION lua_upvalueindex(2)
#define ITERATED_KEYS lua_upvalueindex(3)

static int ordered_next(lua_State *L);

// Whether the arguments are the iterator's table, and the key at `last`, which it returned last.
static bool goes_on_from(lua_State *L, int last)
{
    return lua_rawequal(L, 2, last) && lua_rawequal(L, 1, ITERATED_TABLE);
}

static bool begins(lua_State *L)
{
    return lua_isnoneornil(L, 2) && lua_rawequal(L, 1, ITERATED_TABLE);
}

static bool push_value_of_key(lua_State *L, int table)
{
    lua_pushvalue(L, -1);
    if (lua_rawget(L, table) != LUA_TNIL)
        return true;
    lua_pop(L, 2);
    return false;
}

static int stop_at(lua_State *L, lua_Integer position)
{
    lua_pushinteger(L, position);
    lua_replace(L, ITERATED_POSITION);
    return 2;
}

static int finish(lua_State *L)
{
    lua_pushnil(L);
    return 1;
}

// The last key is all the position that it needs.
static int iterate_sequence(lua_State *L)
{
    lua_Integer length = lua_tointeger(L, ITERATED_KEYS), last = lua_tointeger(L, 2);
    if (!(last > 0 ? lua_rawequal(L, 1, ITERATED_TABLE) : begins(L)))
        return ordered_next(L);
    while (last < length) {
        lua_pushinteger(L, ++last);
        if (lua_rawgeti(L, 1, last) != LUA_TNIL)
            return 2;
        lua_pop(L, 2);
    }
    return finish(L);
}

static int iterate_few(lua_State *L)
{
    int position = (int)lua_tointeger(L, ITERATED_POSITION);
    if (!(position == 0 ? begins(L) : goes_on_from(L, ITERATED_KEYS - (position - 1))))
        return ordered_next(L);
    for (int i = position; !lua_isnone(L, ITERATED_KEYS - i); i++) {
        lua_pushvalue(L, ITERATED_KEYS - i); // upvalue indices count downwards
        if (push_value_of_key(L, ITERATED_TABLE))
            return stop_at(L, i + 1);
    }
    return finish(L);
}

static int iterate_many(lua_State *L)
{
    lua_Integer position = lua_tointeger(L, ITERATED_POSITION);
    lua_settop(L, 2);
    lua_rawgeti(L, ITERATED_KEYS, position); // nil at first
    if (!goes_on_from(L, 3))
        return ordered_next(L);
    for (lua_Integer i = position + 1; lua_rawgeti(L, ITERATED_KEYS, i) != LUA_TNIL; i++)
        if (push_value_of_key(L, ITERATED_TABLE))
            return stop_at(L, i);
    return finish(L);
}

static void push_iterator(lua_State *L, int table)
{
    bool is_sequence = false;
    int count = lua_rawlen(L, table) > 0 ? count_keys(L, table, &is_sequence) : 0;
    if (!is_sequence && count <= FEW_KEYS && (count = push_few_keys(L, table)) >= 0) {
        lua_pushvalue(L, table);
        lua_pushinteger(L, 0);
        lua_rotate(L, -count - 2, 2);
        lua_pushcclosure(L, iterate_few, count + 2);
        return;
    }
    lua_pushvalue(L, table);
    lua_pushinteger(L, 0);
    if (is_sequence)
        lua_pushinteger(L, count);
    else
        push_ordered_keys(L, table);
    lua_pushcclosure(L, is_sequence ? iterate_sequence : iterate_many, 3);
}

static int return_three(lua_State *L, int status, lua_KContext context)
{
    (void)L, (void)status, (void)context;
    return 3;
}

static int ordered_pairs(lua_State *L)
{
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, return_three);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    push_iterator(L, 1);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

// `next` keeps a cursor for each large table that it is part of the way through: the list of its keys, with
// the position last returned at index 0.
enum { NEXT_TABLE = 1, NEXT_KEY, CURSORS, NEXT_CURSOR };
enum { CURSOR_POSITION = 0 };

// A cursor keeps its table's keys alive, so that of a weak table lasts only until the next collection.
static void push_cursors(lua_State *L)
{
    static const char LASTING_KEY = 0, PASSING_KEY = 1;
    bool is_weak = luaL_getmetafield(L, NEXT_TABLE, "__mode") != LUA_TNIL;
    lua_settop(L, NEXT_KEY);
    push_registry_table(L, is_weak ? &PASSING_KEY : &LASTING_KEY, is_weak ? "kv" : "k");
}

static void remember_cursor(lua_State *L)
{
    lua_pushvalue(L, NEXT_TABLE);
    lua_pushvalue(L, NEXT_CURSOR);
    lua_rawset(L, CURSORS);
}

static void forget_cursor(lua_State *L)
{
    lua_pushnil(L);
    lua_replace(L, NEXT_CURSOR);
    remember_cursor(L);
}

// The cursor's position if it stands on the key, otherwise -1.
static lua_Integer cursor_position(lua_State *L)
{
    lua_rawgeti(L, NEXT_CURSOR, CURSOR_POSITION);
    lua_Integer position = lua_tointeger(L, -1);
    lua_rawgeti(L, NEXT_CURSOR, position);
    bool on_key = lua_rawequal(L, -1, NEXT_KEY);
    lua_pop(L, 2);
    return on_key ? position : -1;
}

static int advance_cursor(lua_State *L, lua_Integer position)
{
    while (lua_rawgeti(L, NEXT_CURSOR, ++position) != LUA_TNIL) {
        if (push_value_of_key(L, NEXT_TABLE)) {
            lua_pushinteger(L, position);
            lua_rawseti(L, NEXT_CURSOR, CURSOR_POSITION);
            return 2;
        }
    }
    forget_cursor(L);
    return finish(L);
}

// Pushes the first key after the given one, or nil. Returns how many keys do not come after it.
static int push_successor(lua_State *L, int *count)
{
    bool from_start = lua_isnil(L, NEXT_KEY);
    key previous = key_at(L, NEXT_KEY);
    key best = {0};
    int passed = 0;
    lua_pushnil(L);
    int result = lua_gettop(L);
    for (lua_pushnil(L), *count = 0; lua_next(L, NEXT_TABLE); ++*count) {
        lua_pop(L, 1);
        key candidate = key_at(L, -1);
        if (!from_start && !comes_before(&previous, &candidate)) {
            passed++;
        } else if (*count == passed || comes_before(&candidate, &best)) {
            best = candidate;
            lua_copy(L, -1, result);
        }
    }
    return passed;
}

static bool push_next_index(lua_State *L)
{
    lua_Integer index = lua_isinteger(L, NEXT_KEY) ? lua_tointeger(L, NEXT_KEY) : 0;
    if ((index <= 0 && !lua_isnil(L, NEXT_KEY)) || index == LUA_MAXINTEGER)
        return false;
    lua_pushinteger(L, index + 1);
    return push_value_of_key(L, NEXT_TABLE);
}

static int ordered_next(lua_State *L)
{
    luaL_checktype(L, NEXT_TABLE, LUA_TTABLE);
    lua_settop(L, NEXT_KEY);
    push_cursors(L);
    lua_pushvalue(L, NEXT_TABLE);
    if (lua_rawget(L, CURSORS) != LUA_TNIL) {
        lua_Integer position = cursor_position(L);
        if (position >= 0)
            return advance_cursor(L, position);
        forget_cursor(L);
    }
    if (push_next_index(L))
        return 2;

    int count;
    int passed = push_successor(L, &count);
    if (lua_isnil(L, -1))
        return 1;
    if (count <= FEW_KEYS || lua_isnil(L, NEXT_KEY)) // asking for the first key seldom starts a traversal
        return push_value_of_key(L, NEXT_TABLE) ? 2 : finish(L);
    push_ordered_keys(L, NEXT_TABLE);
    lua_replace(L, NEXT_CURSOR);
    remember_cursor(L);
    return advance_cursor(L, passed);
}

void ordered_pairs_open(lua_State *L)
{
    lua_register(L, "pairs", ordered_pairs);
    lua_register(L, "next", ordered_next);
}

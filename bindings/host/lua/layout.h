// How Lua 5.4 lays out values, tables and C closures in memory. That is private to Lua, but the same in all
// its 5.4 releases, and script_open checks it. Ordered tables need it: finding out whether a table has a new
// key takes about 10 instructions a key this way, and over 100 through lua_next.
//
// Nothing here writes to a table.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The low four bits are the value's LUA_T type.
enum {
    TAG_TYPE_BITS = 15,
    TAG_COLLECTABLE = 64,
    TAG_TRUE = LUA_TBOOLEAN | 16,
    TAG_INTEGER = LUA_TNUMBER,
    TAG_FLOAT = LUA_TNUMBER | 16,
    TAG_SHORT_STRING = LUA_TSTRING | TAG_COLLECTABLE,
    TAG_LONG_STRING = TAG_SHORT_STRING | 16,
    TAG_TABLE = LUA_TTABLE | TAG_COLLECTABLE,
    TAG_THREAD = LUA_TTHREAD | TAG_COLLECTABLE,
};

typedef union raw_payload {
    uint64_t bits;
    lua_Integer integer;
    lua_Number number;
    void *object;
} raw_payload;

typedef struct raw_value {
    raw_payload as;
    uint8_t tag;
} raw_value;

typedef struct raw_node {
    raw_payload value;
    uint8_t value_tag, key_tag;
    int next;
    raw_payload key;
} raw_node;

#define RAW_OBJECT_HEADER \
    void *next_object;    \
    uint8_t type, marked

typedef struct raw_table {
    RAW_OBJECT_HEADER;
    uint8_t flags, log2_node_count;
    unsigned array_limit;
    const raw_value *array;
    const raw_node *nodes, *last_free;
    const struct raw_table *metatable;
} raw_table;

typedef struct raw_string {
    RAW_OBJECT_HEADER;
    uint8_t extra, short_length;
    unsigned hash;
    size_t long_length;
    char text[];
} raw_string;

typedef struct raw_closure {
    RAW_OBJECT_HEADER;
    uint8_t upvalue_count;
    void *gray_list;
    lua_CFunction function;
    raw_value upvalues[];
} raw_closure;

typedef struct raw_thread {
    RAW_OBJECT_HEADER;
    uint8_t status, allows_hooks;
    unsigned short call_count;
    raw_value *top;
} raw_thread;

static inline bool raw_is_nil(uint8_t tag)
{
    return (tag & TAG_TYPE_BITS) == LUA_TNIL;
}

// The same bits, which equal long strings, for one, need not have.
static inline bool raw_is_identical(raw_value a, raw_value b)
{
    bool is_short =
        sizeof a.as.object < sizeof a.as.bits && (a.tag & TAG_COLLECTABLE); // the rest is left over
    return (is_short ? a.as.object == b.as.object : a.as.bits == b.as.bits) && a.tag == b.tag;
}

static inline size_t raw_string_length(raw_value string)
{
    const raw_string *header = string.as.object;
    return string.tag == TAG_SHORT_STRING ? header->short_length : header->long_length;
}

// Just above the stack's last value. It moves when Lua allocates.
static inline raw_value *raw_top(lua_State *L)
{
    return ((raw_thread *)L)->top;
}

static inline raw_value raw_at(lua_State *L, int positive_index)
{
    return raw_top(L)[positive_index - 1 - lua_gettop(L)];
}

// The value must be alive, and the stack must have room.
static inline void raw_push(lua_State *L, raw_value value)
{
    raw_value *slot = ((raw_thread *)L)->top++;
    slot->as = value.as;
    slot->tag = value.tag;
}

// A table's places are the slots of its array and then its nodes. A view lasts until Lua next allocates.
typedef struct table_view {
    const raw_value *array;
    const raw_node *nodes;
    uint32_t array_size, place_count;
} table_view;

static inline table_view view_of(const raw_table *table)
{
    enum { LIMIT_IS_NOT_SIZE = 128 }; // the size is then the next power of two
    uint32_t size = table->array_limit;
    if ((table->flags & LIMIT_IS_NOT_SIZE) && size > 1)
        size = 2u << (31 - __builtin_clz(size - 1));
    return (table_view){table->array, table->nodes, size, size + (1u << table->log2_node_count)};
}

static inline raw_value value_at_place(const table_view *view, uint32_t place)
{
    if (place < view->array_size)
        return (raw_value){view->array[place].as, view->array[place].tag};
    const raw_node *node = &view->nodes[place - view->array_size];
    return (raw_value){node->value, node->value_tag};
}

static inline bool is_filled(const table_view *view, uint32_t place)
{
    return !raw_is_nil(value_at_place(view, place).tag);
}

// Of a place that is filled.
static inline raw_value key_at_place(const table_view *view, uint32_t place)
{
    if (place < view->array_size)
        return (raw_value){{.integer = place + 1}, TAG_INTEGER};
    const raw_node *node = &view->nodes[place - view->array_size];
    return (raw_value){node->key, node->key_tag};
}

// Whether this build of Lua agrees with all the above.
bool layout_is_as_expected(lua_State *L);

#include "host/lua/layout.h"

#include <string.h>

static int do_nothing(lua_State *L)
{
    (void)L;
    return 0;
}

static bool top_is(lua_State *L, uint8_t tag)
{
    return raw_top(L)[-1].tag == tag;
}

static bool string_agrees(lua_State *L, const char *text, uint8_t tag)
{
    const char *stored = lua_pushstring(L, text);
    raw_value value = raw_top(L)[-1];
    return value.tag == tag && ((const raw_string *)value.as.object)->text == stored &&
           raw_string_length(value) == strlen(text);
}

static bool closure_agrees(lua_State *L)
{
    lua_pushinteger(L, 7);
    lua_pushcclosure(L, do_nothing, 1);
    const raw_closure *closure = raw_top(L)[-1].as.object;
    return closure->function == do_nothing && closure->upvalue_count == 1 &&
           closure->upvalues[0].as.integer == 7;
}

// Each value is twice its key. Taking the length of the half-filled array lowers its limit below its size.
static bool table_agrees(lua_State *L)
{
    static const int KEYS[] = {1, 2, 3, 4, 5, 8, -1, -2};
    enum { KEY_COUNT = sizeof KEYS / sizeof *KEYS };
    lua_createtable(L, 8, 2);
    for (int i = 0; i < KEY_COUNT; i++) {
        lua_pushinteger(L, 2 * (lua_Integer)KEYS[i]);
        lua_rawseti(L, -2, KEYS[i]);
        lua_rawlen(L, -1);
    }
    if (!top_is(L, TAG_TABLE))
        return false;
    const raw_table *table = raw_top(L)[-1].as.object;
    table_view view = view_of(table);
    int found = 0;
    for (uint32_t place = 0; view.place_count == 10 && place < view.place_count; place++)
        found += is_filled(&view, place) && key_at_place(&view, place).tag == TAG_INTEGER &&
                 value_at_place(&view, place).as.integer == 2 * key_at_place(&view, place).as.integer;
    return found == KEY_COUNT && !table->metatable;
}

bool layout_is_as_expected(lua_State *L)
{
    int top = lua_gettop(L);
    const raw_value *before = raw_top(L);
    lua_pushnumber(L, 0.5);
    bool agrees = raw_top(L) == before + 1 && top_is(L, TAG_FLOAT) && before->as.number == 0.5;
    lua_pushboolean(L, true);
    agrees = agrees && top_is(L, TAG_TRUE) && string_agrees(L, "short", TAG_SHORT_STRING) &&
             string_agrees(L, "a string that is too long for Lua to look for its equal", TAG_LONG_STRING) &&
             closure_agrees(L) && table_agrees(L);
    lua_settop(L, top);
    return agrees;
}

// Finds where the game's data holds certain strings. It stays out of metatables and C functions, where the
// engine's own tables are, and out of coroutines.
#include <lauxlib.h>

#include "host/lua/allocator.h"
#include "host/reload/native.h"

enum { WORDS = 1, ROOTS, MEMORY, PENDING, FOUND };

// An object is searched where it is met, while it is in the cache, unless that is deeper than this.
enum { MAX_DEPTH = 24, SLOTS_PER_DEPTH = 4 };

typedef struct search {
    lua_State *L;
    lua_Integer pending_count, found_count;
    int depth;
} search;

static void search_top(search *self, int type);

// Pops a value, and returns whether it is one of the words.
static bool take(search *self)
{
    lua_State *L = self->L;
    int type = lua_type(L, -1);
    uint64_t serial;
    bool is_word = type == LUA_TSTRING && lua_rawget(L, WORDS) != LUA_TNIL;
    bool may_hold = type == LUA_TTABLE || (type == LUA_TFUNCTION && !lua_iscfunction(L, -1));
    if (type == LUA_TUSERDATA) {
        may_hold = lua_getiuservalue(L, -1, 1) != LUA_TNONE;
        lua_pop(L, 1);
    }
    if (may_hold && allocator_visit(L, -1, &serial)) {
        if (self->depth < MAX_DEPTH) {
            search_top(self, type);
        } else {
            lua_pushvalue(L, -1);
            lua_rawseti(L, PENDING, ++self->pending_count);
        }
    }
    lua_pop(L, 1);
    return is_word;
}

static void search_top(search *self, int type)
{
    lua_State *L = self->L;
    int object = lua_gettop(L);
    bool has_word = false;
    self->depth++;
    if (type == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, object);) {
            has_word |= take(self);
            lua_pushvalue(L, -1);
            has_word |= take(self);
        }
    } else if (type == LUA_TFUNCTION) {
        const char *name;
        for (int i = 1; (name = lua_getupvalue(L, object, i)) != NULL; i++) {
            has_word |= take(self);
            lua_pushstring(L, name);
            has_word |= take(self);
        }
    } else {
        for (int i = 1; lua_getiuservalue(L, object, i) != LUA_TNONE; i++)
            has_word |= take(self);
        lua_pop(L, 1);
    }
    self->depth--;
    if (has_word) {
        lua_pushvalue(L, object);
        lua_rawseti(L, FOUND, ++self->found_count);
    }
}

static int find_holders(lua_State *L)
{
    for (int i = WORDS; i <= MEMORY; i++)
        luaL_checktype(L, i, LUA_TTABLE);
    lua_settop(L, MEMORY);
    luaL_checkstack(L, MAX_DEPTH * SLOTS_PER_DEPTH + LUA_MINSTACK, NULL);
    lua_newtable(L);
    lua_newtable(L);
    search self = {.L = L};
    uint64_t serial;
    allocator_begin_walk(L);
    allocator_visit(L, MEMORY, &serial);
    for (lua_Integer i = 1; lua_rawgeti(L, ROOTS, i) != LUA_TNIL; i++)
        take(&self);
    for (lua_settop(L, FOUND); self.pending_count > 0; lua_pop(L, 1))
        search_top(&self, lua_rawgeti(L, PENDING, self.pending_count--));
    return 1;
}

void search_register(lua_State *L)
{
    lua_pushcfunction(L, find_holders);
    lua_setfield(L, -2, "find_holders");
}

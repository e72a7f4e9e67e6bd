// sinew.scope: collects what a function, its tasks and its handlers create, to end it all at once.
#include "game/open.h"
#include "game/task.h"
#include "support/check.h"
#include "support/game.h"
#include "support/object.h"
#include "support/owner.h"

enum { SCOPE_OWNER = OBJECT_FIRST_SLOT, SCOPE_SLOT_END };

// Destroying a scope recurses into the scopes inside it, so their depth is limited.
enum { MAX_NESTING = 200 };
static const char DEPTH_KEY = 0;

static const object_kind SCOPE_KIND;

static int sinew_scope(lua_State *L)
{
    check_may_change(L);
    lua_Integer depth = 1;
    owner_push_current(L);
    if (lua_istable(L, -1) && !owner_has_ended(L, -1) && lua_rawgetp(L, -1, &DEPTH_KEY) == LUA_TNUMBER)
        depth += lua_tointeger(L, -1);
    if (depth > MAX_NESTING)
        raise_error(L, "scopes cannot be nested more than %d deep", MAX_NESTING);

    object_push_new(L, &SCOPE_KIND);
    lua_newtable(L);
    lua_pushinteger(L, depth);
    lua_rawsetp(L, -2, &DEPTH_KEY);
    lua_setiuservalue(L, -2, SCOPE_OWNER);
    object_activate(L, -1, SN_HANDLE_NULL);
    return 1;
}

// The stack holds the guard, and then the function's results.
static int finish_run(lua_State *L, int status, lua_KContext context)
{
    (void)status, (void)context;
    return lua_gettop(L) - 1;
}

static int scope_run(lua_State *L)
{
    check_self_to_change(L, &SCOPE_KIND);
    check_function(L, 2, "what a scope runs");
    // Only a task saves and restores the current owner when it yields.
    lua_KFunction continuation = is_task_thread(L) ? finish_run : NULL;
    owner_push_guard(L);
    lua_getiuservalue(L, 1, SCOPE_OWNER);
    lua_insert(L, -2);
    lua_replace(L, 1);
    lua_toclose(L, 1);
    owner_set_current(L);
    lua_callk(L, lua_gettop(L) - 2, LUA_MULTRET, 0, continuation);
    return finish_run(L, LUA_OK, 0);
}

static void destroy_scope(lua_State *L, int index)
{
    lua_getiuservalue(L, index, SCOPE_OWNER);
    owner_end(L, -1);
}

static const object_kind SCOPE_KIND = {
    .name = "scope",
    .slot_count = SCOPE_SLOT_END - OBJECT_FIRST_SLOT,
    .methods = (const luaL_Reg[]){{"run", scope_run}, {0}},
    .destroy = destroy_scope,
};

void open_scopes(lua_State *L)
{
    object_kind_register(L, &SCOPE_KIND);
    module_add(L, NULL, (const luaL_Reg[]){{"scope", sinew_scope}, {0}}, NULL);
}

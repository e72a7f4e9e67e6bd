#include "character/ragdoll_options.h"

#include "support/check.h"
#include "support/sorted_names.h"

static void add_root(lua_State *L, int index, sn_ragdoll_def *def)
{
    sn_error error;
    check_success(L, sn_ragdoll_def_add_root(def, check_string(L, index, "root"), &error), &error);
}

static void read_roots(lua_State *L, int index, sn_ragdoll_def *def)
{
    if (!lua_istable(L, index)) {
        add_root(L, index, def);
        return;
    }
    int count = check_list(L, index, "root", SN_MAX_RAGDOLL_PARTS);
    if (count == 0)
        raise_error(L, "root must name at least one joint");
    for (int i = 1; i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i);
        add_root(L, lua_gettop(L), def);
    }
}

// Pushes a table of the entries that have names, and reads the first item.
static void split_strengths(lua_State *L, int index, sn_ragdoll_def *def)
{
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) == 1) {
            def->strength = check_float_in(L, lua_gettop(L), "strength", 0, 1);
            continue;
        }
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, -5);
    }
}

static void read_strengths(lua_State *L, int index, sn_ragdoll_def *def)
{
    if (!lua_istable(L, index)) {
        def->strength = check_float_in(L, index, "strength", 0, 1);
        return;
    }
    split_strengths(L, index, def);
    int named = lua_gettop(L), count = push_sorted_names(L, named, "strength");
    for (int i = 1; i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, named + 1, i);
        const char *joint = lua_tostring(L, -1);
        lua_rawget(L, named);
        sn_error error;
        float strength = check_float(L, lua_gettop(L), "a joint's strength");
        check_success(L, sn_ragdoll_def_add_strength(def, joint, strength, &error), &error);
    }
    lua_pop(L, 2);
}

void read_ragdoll_parts(lua_State *L, ragdoll_options *options)
{
    if (options->root)
        read_roots(L, options->root, &options->def);
    if (options->strength)
        read_strengths(L, options->strength, &options->def);
}

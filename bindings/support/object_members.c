// Reading and setting an object's members. Its kind's members table holds a function for each method, light
// userdata for each property, and the row number of each option.
#include <string.h>

#include "core/assert.h"
#include "support/check.h"
#include "support/events.h"
#include "support/game.h"
#include "support/object.h"

// The metamethods have these upvalues.
enum { MEMBERS = 1, KIND };

typedef struct def_buffer {
    alignas(16) unsigned char bytes[OBJECT_MAX_DEF_SIZE];
} def_buffer;

static object *check_any_self(lua_State *L, const object_kind *kind)
{
    object *self = to_object(L, 1, kind);
    return self ? self : check_object(L, 1, kind, "self");
}

static int get_kind(lua_State *L)
{
    lua_pushstring(L, check_any_self(L, NULL)->kind->name);
    return 1;
}

static int get_alive(lua_State *L)
{
    lua_pushboolean(L, object_is_alive(L, lua_touserdata(L, 1)));
    return 1;
}

static int get_name(lua_State *L)
{
    lua_getiuservalue(L, 1, OBJECT_NAME);
    return 1;
}

static int set_name(lua_State *L)
{
    if (!lua_isnil(L, 3))
        check_string(L, 3, "name");
    lua_setiuservalue(L, 1, OBJECT_NAME);
    return 0;
}

// Made on first use: most bodies never need one.
static int get_data(lua_State *L)
{
    if (lua_getiuservalue(L, 1, OBJECT_DATA) == LUA_TNIL) {
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, 1, OBJECT_DATA);
    }
    return 1;
}

static int set_data(lua_State *L)
{
    check_table(L, 3, "data");
    lua_setiuservalue(L, 1, OBJECT_DATA);
    return 0;
}

static int get_character(lua_State *L)
{
    lua_getiuservalue(L, 1, OBJECT_CHARACTER);
    return 1;
}

static int method_destroy(lua_State *L)
{
    object *self = check_any_self(L, NULL);
    if (!self->kind->destroy)
        raise_type_error(L, 1, "self", "an engine object");
    if (!self->destroyed)
        check_may_change(L);
    object_destroy(L, 1);
    return 0;
}

static const object_kind *kind_of_closure(lua_State *L)
{
    return lua_touserdata(L, lua_upvalueindex(KIND));
}

static const option *describe_for_option(lua_State *L, const object_kind *kind, def_buffer *def)
{
    const option *row = &kind->options[lua_tointeger(L, -1)];
    lua_pop(L, 1);
    SN_ASSERT(kind->describe && row->offset < sizeof def->bytes);
    check_object(L, 1, kind, "self");
    memset(def, 0, sizeof *def);
    kind->describe(L, 1, def);
    return row;
}

static int get_option(lua_State *L, const object_kind *kind)
{
    def_buffer def;
    const option *row = describe_for_option(L, kind, &def);
    row->type->push(L, row, def.bytes + row->offset);
    return 1;
}

static int object_index(lua_State *L)
{
    lua_pushvalue(L, 2);
    int found = lua_rawget(L, lua_upvalueindex(MEMBERS));
    if (found == LUA_TFUNCTION)
        return 1;
    const object_kind *kind = kind_of_closure(L);
    if (found == LUA_TNUMBER)
        return get_option(L, kind);
    if (found == LUA_TNIL)
        raise_unknown_member(L, lua_upvalueindex(MEMBERS), 2, kind->name);
    const property *member = lua_touserdata(L, -1);
    if (member->outlives)
        check_any_self(L, kind);
    else
        check_object(L, 1, kind, "self");
    return member->get(L);
}

static int set_option(lua_State *L, const object_kind *kind)
{
    def_buffer def;
    const option *row = describe_for_option(L, kind, &def);
    if (row->fixed || !kind->update)
        raise_error(L, "%s.%s cannot be changed once it is made", kind->name, row->name);
    check_may_change(L);
    if (lua_isnil(L, 3) && !row->type->takes_nil)
        raise_error(L, "%s.%s cannot be nil", kind->name, row->name);
    row->type->read(L, 3, row, def.bytes + row->offset);
    kind->update(L, 1, &def);
    return 0;
}

static int object_newindex(lua_State *L)
{
    lua_settop(L, 3);
    const object_kind *kind = kind_of_closure(L);
    lua_pushvalue(L, 2);
    int found = lua_rawget(L, lua_upvalueindex(MEMBERS));
    if (found == LUA_TNUMBER)
        return set_option(L, kind);
    if (found == LUA_TNIL)
        raise_unknown_member(L, lua_upvalueindex(MEMBERS), 2, kind->name);
    const property *member = lua_touserdata(L, -1);
    if (!member || !member->set)
        raise_error(L, "%s.%s is read-only", kind->name, lua_tostring(L, 2));
    check_self_to_change(L, kind);
    lua_settop(L, 3);
    return member->set(L);
}

static int object_tostring(lua_State *L)
{
    const object *self = check_any_self(L, kind_of_closure(L));
    const char *state = object_is_alive(L, self) ? "" : " (destroyed)";
    if (lua_getiuservalue(L, 1, OBJECT_NAME) == LUA_TSTRING)
        lua_pushfstring(L, "%s \"%s\"%s", self->kind->name, lua_tostring(L, -1), state);
    else if (!sn_handle_is_null(self->handle))
        lua_pushfstring(L, "%s #%I%s", self->kind->name, (lua_Integer)self->handle.index + 1, state);
    else
        lua_pushfstring(L, "%s%s", self->kind->name, state);
    return 1;
}

static void add_members(lua_State *L, const luaL_Reg *methods, const property *properties)
{
    if (methods)
        luaL_setfuncs(L, methods, 0);
    for (; properties && properties->name; properties++) {
        lua_pushlightuserdata(L, (void *)properties);
        lua_setfield(L, -2, properties->name);
    }
}

static void push_members(lua_State *L, const object_kind *kind)
{
    static const property of_all[] = {{"kind", get_kind, .outlives = true}, {0}};
    static const property of_engine_objects[] = {
        {"alive", get_alive, .outlives = true},
        {"name", get_name, set_name, .outlives = true},
        {"data", get_data, set_data, .outlives = true},
        {"character", get_character, .outlives = true},
        {0},
    };
    lua_newtable(L);
    for (int i = 0; kind->options && kind->options[i].name; i++) {
        if (!kind->options[i].type->push)
            continue;
        lua_pushinteger(L, i);
        lua_setfield(L, -2, kind->options[i].name);
    }
    add_members(L, NULL, of_all);
    if (kind->destroy)
        add_members(L, (const luaL_Reg[]){{"destroy", method_destroy}, {0}}, of_engine_objects);
    if (kind->events)
        add_members(L, (const luaL_Reg[]){{"on", object_on}, {0}}, NULL);
    add_members(L, kind->methods, kind->properties);
}

void object_kind_register(lua_State *L, const object_kind *kind)
{
    static const luaL_Reg metamethods[] = {
        {"__index", object_index}, {"__newindex", object_newindex}, {"__tostring", object_tostring}, {0}};
    SN_ASSERT(!kind->update || kind->describe); // setting an option reads the others first
    push_new_metatable(L, kind->name);
    push_members(L, kind);
    catalogue_members(L, kind->name, -1);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "members");
    lua_pushlightuserdata(L, (void *)kind);
    luaL_setfuncs(L, metamethods, 2);
    if (kind->metamethods)
        luaL_setfuncs(L, kind->metamethods, 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, kind);
}

void object_kind_extend(lua_State *L, const object_kind *kind, const luaL_Reg *methods,
                        const property *properties)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, kind);
    lua_getfield(L, -1, "members");
    add_members(L, methods, properties);
    lua_pop(L, 2);
}

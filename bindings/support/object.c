// The life of objects. Each kind has a table of its living objects by handle index. A destroyed object moves
// to a table by whole handle, where the next step's events still find it.
#include "support/object.h"

#include <stdio.h>
#include <string.h>

#include "core/assert.h"
#include "support/check.h"
#include "support/game.h"
#include "support/owner.h"

// Tables from kind to table of objects.
static const char LIVING_KEY = 0, DESTROYED_KEY = 1, DESTROYED_EARLIER_KEY = 2;

static void push_objects_of(lua_State *L, const void *key, const object_kind *kind)
{
    push_registry_table(L, key, NULL);
    if (lua_rawgetp(L, -1, kind) != LUA_TTABLE) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, kind);
    }
    lua_remove(L, -2);
}

static lua_Integer living_key(sn_handle handle)
{
    return (lua_Integer)handle.index + 1;
}

static lua_Integer destroyed_key(sn_handle handle)
{
    return (lua_Integer)((uint64_t)handle.generation << 32 | handle.index);
}

static void file_under(lua_State *L, int index, const void *table, lua_Integer key)
{
    const object *self = lua_touserdata(L, index);
    push_objects_of(L, table, self->kind);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, key);
    lua_pop(L, 1);
}

static bool push_if_filed(lua_State *L, const void *table, lua_Integer key, const object_kind *kind,
                          sn_handle handle)
{
    push_objects_of(L, table, kind);
    lua_rawgeti(L, -1, key);
    const object *found = lua_touserdata(L, -1);
    if (found && sn_handle_equal(found->handle, handle)) {
        lua_remove(L, -2);
        return true;
    }
    lua_pop(L, 2);
    return false;
}

object *object_push_new(lua_State *L, const object_kind *kind)
{
    luaL_checkstack(L, LUA_MINSTACK, kind->name);
    size_t size = sizeof(object) + kind->payload_size;
    int slots = kind->destroy || kind->slot_count > 0 ? OBJECT_FIRST_SLOT - 1 + kind->slot_count : 0;
    object *self = memset(lua_newuserdatauv(L, size, slots), 0, size);
    self->tag = OBJECT_TAG;
    self->kind = kind;
    lua_rawgetp(L, LUA_REGISTRYINDEX, kind);
    SN_ASSERT(lua_istable(L, -1)); // the kind has been registered
    lua_setmetatable(L, -2);
    return self;
}

void object_register(lua_State *L, int index, sn_handle handle)
{
    index = lua_absindex(L, index);
    SN_ASSERT(to_object(L, index, NULL));
    object *self = lua_touserdata(L, index);
    self->handle = handle;
    if (sn_handle_is_null(handle))
        return;
    if (!object_is_alive(L, self)) {
        file_under(L, index, &DESTROYED_KEY, destroyed_key(handle));
        return;
    }
    push_objects_of(L, &LIVING_KEY, self->kind);
    if (lua_rawgeti(L, -1, living_key(handle)) != LUA_TNIL) { // the runtime ended it, and has reused its slot
        const object *previous = lua_touserdata(L, -1);
        file_under(L, lua_gettop(L), &DESTROYED_KEY, destroyed_key(previous->handle));
    }
    lua_pop(L, 2);
    file_under(L, index, &LIVING_KEY, living_key(handle));
}

void object_activate(lua_State *L, int index, sn_handle handle)
{
    index = lua_absindex(L, index);
    object_register(L, index, handle);
    owner_adopt(L, index);
}

bool object_push_by_handle(lua_State *L, const object_kind *kind, sn_handle handle)
{
    if (push_if_filed(L, &LIVING_KEY, living_key(handle), kind, handle) ||
        push_if_filed(L, &DESTROYED_KEY, destroyed_key(handle), kind, handle) ||
        push_if_filed(L, &DESTROYED_EARLIER_KEY, destroyed_key(handle), kind, handle))
        return true;
    lua_pushnil(L);
    return false;
}

void objects_forget_destroyed(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &DESTROYED_KEY);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &DESTROYED_EARLIER_KEY);
    lua_pushboolean(L, false);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &DESTROYED_KEY);
}

bool object_is_alive(lua_State *L, const object *self)
{
    return !self->destroyed && (!self->kind->exists || self->kind->exists(L, self));
}

static _Noreturn void raise_wrong_kind(lua_State *L, int index, const object_kind *kind, const char *what)
{
    const char *name = kind ? kind->name : "engine object";
    const char *advice = strcmp(what, "self") == 0 ? " (call methods with a colon)" : "";
    char expected[96];
    snprintf(expected, sizeof expected, "%s %s%s", strchr("aeio", name[0]) ? "an" : "a", name, advice);
    raise_type_error(L, index, what, expected);
}

object *check_object(lua_State *L, int index, const object_kind *kind, const char *what)
{
    object *self = to_object(L, index, kind);
    if (!self)
        raise_wrong_kind(L, index, kind, what);
    if (object_is_alive(L, self))
        return self;
    if (lua_getiuservalue(L, index, OBJECT_NAME) == LUA_TSTRING)
        raise_error(L, "the %s \"%.100s\" has been destroyed", self->kind->name, lua_tostring(L, -1));
    raise_error(L, "the %s has been destroyed", self->kind->name);
}

object *check_self_to_change(lua_State *L, const object_kind *kind)
{
    check_may_change(L);
    return check_object(L, 1, kind, "self");
}

void object_destroy(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    object *self = lua_touserdata(L, index);
    SN_ASSERT(to_object(L, index, NULL) && self->kind->destroy);
    if (self->destroyed)
        return;
    luaL_checkstack(L, LUA_MINSTACK, "destroy");
    int top = lua_gettop(L);
    bool is_filed = !sn_handle_is_null(self->handle) &&
                    push_if_filed(L, &LIVING_KEY, living_key(self->handle), self->kind, self->handle);
    if (is_filed) {
        file_under(L, index, &DESTROYED_KEY, destroyed_key(self->handle));
        push_objects_of(L, &LIVING_KEY, self->kind);
        lua_pushnil(L);
        lua_rawseti(L, -2, living_key(self->handle));
    }
    self->destroyed = true;
    self->heard_events = 0;
    lua_pushnil(L);
    lua_setiuservalue(L, index, OBJECT_HANDLERS);
    self->kind->destroy(L, index);
    lua_settop(L, top);
}

void object_set_labels(lua_State *L, int index, object_labels labels)
{
    index = lua_absindex(L, index);
    if (labels.name) {
        lua_pushstring(L, labels.name);
        lua_setiuservalue(L, index, OBJECT_NAME);
    }
    if (labels.data) {
        lua_pushvalue(L, labels.data);
        lua_setiuservalue(L, index, OBJECT_DATA);
    }
}

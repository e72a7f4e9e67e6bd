#include "character/machine.h"

#include "character/machine_options.h"
#include "character/open.h"
#include "support/check.h"
#include "support/game.h"

enum { SLOT_CONDITIONS = OBJECT_FIRST_SLOT, SLOT_CALLBACKS, SLOT_END };

static const char MACHINES_KEY = 0; // by name

static sn_machine **machine_in(object *self)
{
    return (sn_machine **)self->payload;
}

sn_machine *check_machine(lua_State *L, int index, const char *what)
{
    return *machine_in(check_object(L, index, &MACHINE_KIND, what));
}

bool push_machine_condition(lua_State *L, int index, int callback)
{
    lua_getiuservalue(L, index, SLOT_CONDITIONS);
    bool found = lua_rawgeti(L, -1, callback) == LUA_TFUNCTION;
    lua_remove(L, -2);
    return found;
}

bool push_state_callback(lua_State *L, int index, const char *layer, const char *state, state_callback which)
{
    int top = lua_gettop(L);
    lua_getiuservalue(L, index, SLOT_CALLBACKS);
    bool found = lua_getfield(L, -1, layer ? layer : "") == LUA_TTABLE &&
                 lua_getfield(L, -1, state) == LUA_TTABLE &&
                 lua_rawgeti(L, -1, (int)which + 1) == LUA_TFUNCTION;
    lua_insert(L, top + 1);
    lua_settop(L, top + 1);
    return found;
}

static void warn(void *user, const char *message)
{
    lua_State *L = user;
    if (game_of(L)->silent)
        return;
    push_script_location(L);
    sn_warn("%s%s", lua_tostring(L, -1), message);
    lua_pop(L, 1);
}

// Leaves what read_machine returns on the stack. An error also says where in the definition it is.
static sn_machine_def read_definition(lua_State *L, const char *name, int definition)
{
    machine_reader reader = {0};
    lua_pushcfunction(L, read_machine);
    lua_pushvalue(L, definition);
    lua_pushlightuserdata(L, &reader);
    if (lua_pcall(L, 2, 3, 0) != LUA_OK) {
        if (lua_type(L, -1) == LUA_TSTRING)
            lua_pushfstring(L, "%s, in %s%sstate machine \"%s\"", lua_tostring(L, -1), reader.part,
                            reader.layer, name);
        lua_error(L);
    }
    reader.def.warn = warn;
    reader.def.warn_user = L;
    return reader.def;
}

static int sinew_state_machine(lua_State *L)
{
    enum { NAME = 1, DEFINITION, CONDITIONS, CALLBACKS, BUFFERS, MACHINES, SELF };
    check_may_change(L);
    const char *name = check_string(L, NAME, "a state machine's name");
    check_table(L, DEFINITION, "a state machine's definition");
    lua_settop(L, DEFINITION);
    sn_machine_def def = read_definition(L, name, DEFINITION);
    push_registry_table(L, &MACHINES_KEY, NULL);
    sn_error error;
    if (lua_getfield(L, MACHINES, name) != LUA_TNIL) {
        check_success(L, sn_machine_redefine(check_machine(L, SELF, "self"), &def, &error), &error);
    } else {
        lua_pop(L, 1);
        sn_machine **machine = machine_in(object_push_new(L, &MACHINE_KIND));
        *machine = sn_machine_create(heap_of(L), name, &def, &error);
        check_success(L, *machine != NULL, &error);
        object_set_labels(L, SELF, (object_labels){name});
        lua_pushvalue(L, SELF);
        lua_setfield(L, MACHINES, name);
    }
    lua_pushvalue(L, CONDITIONS);
    lua_setiuservalue(L, SELF, SLOT_CONDITIONS);
    lua_pushvalue(L, CALLBACKS);
    lua_setiuservalue(L, SELF, SLOT_CALLBACKS);
    return 1;
}

static int get_name(lua_State *L)
{
    lua_pushstring(L, sn_machine_name(check_machine(L, 1, "self")));
    return 1;
}

const object_kind MACHINE_KIND = {
    .name = "state_machine",
    .payload_size = sizeof(sn_machine *),
    .slot_count = SLOT_END - OBJECT_FIRST_SLOT,
    .properties = (const property[]){{"name", get_name}, {0}},
};

void open_machines(lua_State *L)
{
    object_kind_register(L, &MACHINE_KIND);
    module_add(L, NULL, (const luaL_Reg[]){{"state_machine", sinew_state_machine}, {0}}, NULL);
}

// The one Lua value of each entry of the model store.
#include "model/model_value.h"

#include "support/check.h"
#include "support/game.h"

// Values by their entry and by their model, and all of them in a list.
static const char VALUES_KEY = 0, LIST_KEY = 1;

model_value *check_model_value(lua_State *L, int index, const char *what)
{
    if (lua_type(L, index) == LUA_TSTRING)
        raise_error(L, "%s must be a model, not a string; load a file with sinew.model(\"%.200s\")", what,
                    lua_tostring(L, index));
    return (model_value *)check_object(L, index, &MODEL_KIND, what)->payload;
}

const sn_model *check_model(lua_State *L, int index, const char *what)
{
    return check_model_value(L, index, what)->model;
}

const sn_model *to_model(lua_State *L, int index)
{
    return to_object(L, index, &MODEL_KIND) ? check_model(L, index, "model") : NULL;
}

sn_clip_events *model_clip_events(lua_State *L, int index)
{
    return check_model_value(L, index, "model")->events;
}

static bool push_filed_value(lua_State *L, const void *key)
{
    push_registry_table(L, &VALUES_KEY, NULL);
    bool found = lua_rawgetp(L, -1, key) != LUA_TNIL;
    lua_remove(L, -2);
    return found;
}

static void file_value(lua_State *L, int index, const void *key)
{
    push_registry_table(L, &VALUES_KEY, NULL);
    lua_pushvalue(L, index);
    lua_rawsetp(L, -2, key);
    lua_pop(L, 1);
}

bool push_model(lua_State *L, const sn_model *model)
{
    return push_filed_value(L, model);
}

void push_model_values(lua_State *L)
{
    push_registry_table(L, &LIST_KEY, NULL);
}

model_store *model_store_of(lua_State *L)
{
    game *self = game_of(L);
    if (!self->models)
        self->models = model_store_create(self->watch_file, self->watch_user);
    if (!self->models)
        raise_error(L, "out of memory");
    return self->models;
}

void model_value_refresh(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    model_value *self = check_model_value(L, index, "model");
    const sn_model *model = model_entry_model(self->entry);
    file_value(L, index, model);
    if (model->clip_set && self->events) {
        sn_clip_events_rebind(self->events, model->clip_set);
    } else if (model->clip_set) {
        sn_error error;
        self->events = sn_clip_events_create(heap_of(L), model->clip_set, &error);
        check_success(L, self->events != NULL, &error);
    }
    self->model = model;
    model_entry_warn(self->entry);
}

void push_model_entry(lua_State *L, model_entry *entry, const sn_error *error)
{
    check_success(L, entry != NULL, error);
    luaL_checkstack(L, LUA_MINSTACK, "a model");
    if (push_filed_value(L, entry))
        return;
    lua_pop(L, 1);
    ((model_value *)object_push_new(L, &MODEL_KIND)->payload)->entry = entry;
    int index = lua_gettop(L);
    model_value_refresh(L, index);
    push_model_values(L);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
    file_value(L, index, entry);
}

#include "support/material_option.h"

#include <string.h>

#include "core/hint.h"
#include "sorted_names.h"
#include "support/check.h"
#include "support/game.h"
#include "support/object.h"

static sn_handle check_material(lua_State *L, int index, const char *what)
{
    return check_object(L, index, game_of(L)->material_kind, what)->handle;
}

static void read_one(lua_State *L, int index, const option *row, void *value)
{
    *(sn_handle *)value = check_material(L, index, row->name);
}

static void read_table(lua_State *L, int index, sn_material_choice *choice)
{
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        count++;
    sn_named_materials *list = push_buffer(L, 1, sizeof *list + count * sizeof *list->items);
    for (lua_pushnil(L); next_in_order(L, index); lua_pop(L, 1)) {
        if (!to_object(L, -1, game_of(L)->material_kind))
            raise_error(L, "material must be one that sinew.material{ ... } made, or a table of those");
        sn_handle material = check_material(L, lua_gettop(L), "material");
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) == 1) {
            choice->all = material;
            continue;
        }
        const char *name = check_string(L, lua_gettop(L) - 1, "a key of material");
        if (strlen(name) >= SN_MESH_NAME_SIZE)
            raise_error(L, "a key of material may have at most %d bytes", SN_MESH_NAME_SIZE - 1);
        memcpy(list->items[list->count].name, name, strlen(name));
        list->items[list->count++].material = material;
    }
    choice->by_name = list->count > 0 ? list : NULL;
}

static void read_choice(lua_State *L, int index, const option *row, void *value)
{
    sn_material_choice *choice = value;
    *choice = (sn_material_choice){0};
    if (lua_istable(L, index))
        read_table(L, index, choice);
    else if (!lua_isnil(L, index))
        choice->all = check_material(L, index, row->name);
}

// Nil for one that has been destroyed.
static void push_material(lua_State *L, sn_handle material)
{
    if (object_push_by_handle(L, game_of(L)->material_kind, material) && to_object(L, -1, NULL)->destroyed) {
        lua_pop(L, 1);
        lua_pushnil(L);
    }
}

static void push_choice(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_material_choice *choice = value;
    push_material(L, choice->all);
    if (!choice->by_name)
        return;
    lua_newtable(L);
    lua_insert(L, -2);
    lua_rawseti(L, -2, 1);
    for (int i = 0; i < choice->by_name->count; i++) {
        push_material(L, choice->by_name->items[i].material);
        lua_setfield(L, -2, choice->by_name->items[i].name);
    }
}

const option_type OPTION_MATERIALS = {read_choice, push_choice, .takes_nil = true};
const option_type OPTION_ONE_MATERIAL = {read_one};

// Offers each name to the hint, if there is one.
static bool has_name(const sn_model *model, const char *wanted, sn_hint *hint)
{
    for (int i = 0; i < model->node_count + model->material_count; i++) {
        const char *name =
            i < model->node_count ? model->nodes[i].name : model->materials[i - model->node_count].name;
        if (name && strcmp(name, wanted) == 0)
            return true;
        if (name && hint)
            sn_hint_offer(hint, name);
    }
    return false;
}

void check_material_names(lua_State *L, const sn_material_choice *choice, const sn_model *model)
{
    sn_named_materials *list = choice->by_name;
    if (!list || list->is_checked)
        return;
    if (!model)
        raise_error(L, "material names meshes, but there is no model");
    const char *unknown = NULL; // the first in alphabetical order, since a table's own order varies
    for (int i = 0; i < list->count; i++)
        if (!has_name(model, list->items[i].name, NULL) &&
            (!unknown || strcmp(list->items[i].name, unknown) < 0))
            unknown = list->items[i].name;
    if (unknown) {
        sn_hint hint = sn_hint_for(unknown);
        has_name(model, unknown, &hint);
        raise_error(L, "%s has no mesh or material \"%s\"%s", model->name, unknown, sn_hint_text(&hint));
    }
    list->is_checked = true;
}

#include "character/balance.h"

#include <sinew/character/balance.h>

#include "character/character.h"
#include "character/open.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

const option BALANCE_OPTIONS[] = {
    {"assist", &OPTION_FLOAT, offsetof(sn_balance_def, assist), &RANGE_NOT_NEGATIVE},
    {"brace", &OPTION_BOOLEAN, offsetof(sn_balance_def, brace)},
    {0},
};

static void read_balance(lua_State *L, int index, const option *row, void *value)
{
    sn_balance_def *def = value;
    sn_balance_def defaults = sn_default_character_def().balance;
    // Member by member, because a machine compares the padding too.
    def->assist = defaults.assist;
    def->brace = defaults.brace;
    def->enabled = lua_toboolean(L, index);
    if (lua_istable(L, index))
        read_options(L, index, row->name, BALANCE_OPTIONS, def);
    else if (!lua_isboolean(L, index) && !lua_isnil(L, index))
        raise_type_error(L, index, row->name, "true, false or a table of options");
}

static void push_balance(lua_State *L, const option *row, const void *value)
{
    const sn_balance_def *def = value;
    sn_balance_def defaults = sn_default_character_def().balance;
    if (def->enabled && (def->assist != defaults.assist || def->brace != defaults.brace))
        OPTION_TABLE.push(L, row, value);
    else
        lua_pushboolean(L, def->enabled);
}

const option_type OPTION_BALANCE = {read_balance, push_balance, .takes_nil = true};

static int get_stance(lua_State *L)
{
    static const char *const names[] = {"steady", "staggering", "falling", "down", "rising"};
    lua_pushstring(L, names[sn_character_stance(cast_of(L), character_at(L, 1))]);
    return 1;
}

static int get_center_of_mass(lua_State *L)
{
    push_vec3(L, sn_character_center_of_mass(cast_of(L), character_at(L, 1)));
    return 1;
}

void open_balance(lua_State *L)
{
    static const luaL_Reg methods[] = {{0}};
    static const property properties[] = {
        {"stance", get_stance}, {"center_of_mass", get_center_of_mass}, {0}};
    object_kind_extend(L, &CHARACTER_KIND, methods, properties);
}

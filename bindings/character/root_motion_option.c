#include "character/root_motion_option.h"

#include <string.h>

#include "support/check.h"
#include "support/options.h"

static void read_use(lua_State *L, int index, const option *row, void *value)
{
    if (lua_isboolean(L, index))
        *(sn_root_use *)value = lua_toboolean(L, index) ? SN_ROOT_MOVE : SN_ROOT_DISCARD;
    else if (lua_type(L, index) == LUA_TSTRING && strcmp(lua_tostring(L, index), "pose") == 0)
        *(sn_root_use *)value = SN_ROOT_POSE;
    else
        raise_type_error(L, index, row->name, "true, false or \"pose\"");
}

static void push_use(lua_State *L, const option *row, const void *value)
{
    (void)row;
    sn_root_use use = *(const sn_root_use *)value;
    if (use == SN_ROOT_POSE)
        lua_pushliteral(L, "pose");
    else
        lua_pushboolean(L, use != SN_ROOT_DISCARD);
}

static const option_type OPTION_USE = {read_use, push_use};

static const option PARTS[] = {
    {"travel", &OPTION_USE, offsetof(sn_root_parts, travel)},
    {"turn", &OPTION_USE, offsetof(sn_root_parts, turn)},
    {"lift", &OPTION_USE, offsetof(sn_root_parts, lift)},
    {0},
};

bool check_root_motion(lua_State *L, int index, sn_root_parts *parts)
{
    *parts = (sn_root_parts){SN_ROOT_DEFAULT};
    if (lua_isboolean(L, index))
        return lua_toboolean(L, index);
    if (!lua_istable(L, index))
        raise_type_error(L, index, "root_motion", "a boolean, or a table of travel, turn and lift");
    *parts = (sn_root_parts){SN_ROOT_MOVE, SN_ROOT_MOVE, SN_ROOT_POSE};
    read_options(L, index, "root_motion", PARTS, parts);
    return true;
}

void push_root_motion(lua_State *L, bool is_on, sn_root_parts parts)
{
    if (is_on && parts.lift != SN_ROOT_DEFAULT)
        OPTION_TABLE.push(L, &(option){.detail = PARTS}, &parts);
    else
        lua_pushboolean(L, is_on);
}

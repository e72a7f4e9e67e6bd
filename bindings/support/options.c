#include "support/options.h"

#include <float.h>
#include <lauxlib.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "core/hint.h"
#include "support/check.h"
#include "support/vectors.h"

const option_range RANGE_NOT_NEGATIVE = {0, FLT_MAX};
const option_range RANGE_POSITIVE = {1e-9f, FLT_MAX};
const option_range RANGE_ZERO_TO_ONE = {0, 1};

static bool has_row(const option *rows, const char *name, size_t length)
{
    for (; rows->name; rows++)
        if (strcmp(rows->name, name) == 0)
            return strlen(name) == length;
    return false;
}

// Of several unknown keys the first in alphabetical order is named, since a table's own order varies.
static void refuse_unknown_keys(lua_State *L, int index, const char *what, const option *rows,
                                bool allow_list)
{
    const char *unknown = NULL;
    bool has_unnamed = false;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING) {
            has_unnamed |= !(allow_list && lua_isinteger(L, -2));
            continue;
        }
        size_t length;
        const char *key = lua_tolstring(L, -2, &length);
        if (!has_row(rows, key, length) && (!unknown || strcmp(key, unknown) < 0))
            unknown = key;
    }
    if (unknown) {
        sn_hint hint = sn_hint_for(unknown);
        for (; rows->name; rows++)
            sn_hint_offer(&hint, rows->name);
        raise_error(L, "%s has no option \"%.100s\"%s", what, unknown, sn_hint_text(&hint));
    }
    if (has_unnamed)
        raise_error(L, "%s takes named options, such as { %s = ... }, and not a list", what, rows->name);
}

static void read_rows(lua_State *L, int index, const char *what, const option *rows, void *def,
                      bool allow_list)
{
    index = lua_absindex(L, index);
    if (!lua_istable(L, index)) {
        char subject[160];
        snprintf(subject, sizeof subject, "the options of %s", what);
        raise_type_error(L, index, subject, "a table");
    }
    luaL_checkstack(L, LUA_MINSTACK, what);
    refuse_unknown_keys(L, index, what, rows, allow_list);
    for (const option *row = rows; row->name; row++) {
        lua_pushstring(L, row->name);
        if (lua_rawget(L, index) != LUA_TNIL) {
            luaL_checkstack(L, LUA_MINSTACK, what);
            row->type->read(L, lua_gettop(L), row, (char *)def + row->offset);
        } else if (row->required) {
            raise_error(L, "%s needs the option \"%s\"", what, row->name);
        } else {
            lua_pop(L, 1);
        }
    }
}

void read_options(lua_State *L, int index, const char *what, const option *rows, void *def)
{
    read_rows(L, index, what, rows, def, false);
}

void opt_options(lua_State *L, int index, const char *what, const option *rows, void *def)
{
    if (!lua_isnoneornil(L, index))
        read_rows(L, index, what, rows, def, false);
}

void read_options_beside_list(lua_State *L, int index, const char *what, const option *rows, void *def)
{
    read_rows(L, index, what, rows, def, true);
}

static void read_boolean(lua_State *L, int index, const option *row, void *value)
{
    *(bool *)value = check_boolean(L, index, row->name);
}

static void push_boolean(lua_State *L, const option *row, const void *value)
{
    (void)row;
    lua_pushboolean(L, *(const bool *)value);
}

static void read_float(lua_State *L, int index, const option *row, void *value)
{
    const option_range *range = row->detail;
    *(float *)value = range ? check_float_in(L, index, row->name, range->low, range->high)
                            : check_float(L, index, row->name);
}

static void push_float_option(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_float(L, *(const float *)value);
}

static int clamp_to_int(double value)
{
    return value < INT_MIN ? INT_MIN : (value > INT_MAX ? INT_MAX : (int)value);
}

static void read_int(lua_State *L, int index, const option *row, void *value)
{
    option_range range = row->detail ? *(const option_range *)row->detail : (option_range){-FLT_MAX, FLT_MAX};
    *(int *)value =
        check_int_in(L, index, row->name, clamp_to_int(ceilf(range.low)), clamp_to_int(range.high));
}

static void push_int(lua_State *L, const option *row, const void *value)
{
    (void)row;
    lua_pushinteger(L, *(const int *)value);
}

static void read_string(lua_State *L, int index, const option *row, void *value)
{
    *(const char **)value = check_string(L, index, row->name);
}

static void push_string(lua_State *L, const option *row, const void *value)
{
    (void)row;
    lua_pushstring(L, *(const char *const *)value);
}

static void read_choice(lua_State *L, int index, const option *row, void *value)
{
    *(int *)value = check_choice(L, index, row->name, row->detail);
}

static void push_choice(lua_State *L, const option *row, const void *value)
{
    lua_pushstring(L, ((const char *const *)row->detail)[*(const int *)value]);
}

static void read_vec3(lua_State *L, int index, const option *row, void *value)
{
    *(sn_vec3 *)value = check_vec3(L, index, row->name);
}

static void push_vec3_option(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_vec3(L, *(const sn_vec3 *)value);
}

static void read_quat(lua_State *L, int index, const option *row, void *value)
{
    *(sn_quat *)value = check_quat(L, index, row->name);
}

static void push_quat_option(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_quat(L, *(const sn_quat *)value);
}

static void read_table(lua_State *L, int index, const option *row, void *value)
{
    read_options(L, index, row->name, row->detail, value);
}

static void push_table(lua_State *L, const option *row, const void *value)
{
    lua_newtable(L);
    for (const option *inner = row->detail; inner->name; inner++) {
        if (!inner->type->push)
            continue;
        inner->type->push(L, inner, (const char *)value + inner->offset);
        lua_setfield(L, -2, inner->name);
    }
}

static void read_any(lua_State *L, int index, const option *row, void *value)
{
    (void)L, (void)row;
    *(int *)value = index;
}

static void read_any_table(lua_State *L, int index, const option *row, void *value)
{
    check_table(L, index, row->name);
    *(int *)value = index;
}

static void read_function(lua_State *L, int index, const option *row, void *value)
{
    check_function(L, index, row->name);
    *(int *)value = index;
}

const option_type OPTION_BOOLEAN = {read_boolean, push_boolean};
const option_type OPTION_FLOAT = {read_float, push_float_option};
const option_type OPTION_INT = {read_int, push_int};
const option_type OPTION_STRING = {read_string, push_string};
const option_type OPTION_CHOICE = {read_choice, push_choice};
const option_type OPTION_VEC3 = {read_vec3, push_vec3_option};
const option_type OPTION_QUAT = {read_quat, push_quat_option};
const option_type OPTION_TABLE = {read_table, push_table};
const option_type OPTION_ANY = {read_any};
const option_type OPTION_ANY_TABLE = {read_any_table};
const option_type OPTION_FUNCTION = {read_function};

#include "support/color.h"

#include "support/check.h"

#include <stdio.h>
#include <string.h>

static sn_color check_color_table(lua_State *L, int index, const char *what)
{
    float parts[4] = {0, 0, 0, 1};
    lua_Unsigned count = lua_rawlen(L, index);
    if (count != 3 && count != 4)
        raise_error(L, "%s must be { r, g, b } or { r, g, b, a }", what);
    for (int i = 0; i < (int)count; i++) {
        bool is_number = lua_rawgeti(L, index, i + 1) == LUA_TNUMBER;
        lua_Number part = lua_tonumber(L, -1);
        if (!is_number || !(part >= 0 && part <= 1))
            raise_error(L, "%s: part %d must be a number from 0 to 1", what, i + 1);
        parts[i] = (float)part;
        lua_pop(L, 1);
    }
    return (sn_color){parts[0], parts[1], parts[2], parts[3]};
}

sn_color check_color(lua_State *L, int index, const char *what)
{
    index = lua_absindex(L, index);
    if (lua_istable(L, index))
        return check_color_table(L, index, what);
    if (lua_type(L, index) != LUA_TSTRING)
        raise_type_error(L, index, what, "a colour such as \"#c87\" or { 0.8, 0.5, 0.4 }");

    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    sn_color color = {0};
    if (strlen(text) != length || !sn_color_parse(text, &color))
        raise_error(L, "%s is \"%.40s\", which is not a colour: write \"#rgb\", \"#rrggbb\" or \"#rrggbbaa\"",
                    what, text);
    return color;
}

// Nil goes back to the automatic colour.
static void check_appearance_color(lua_State *L, int index, sn_appearance *look)
{
    bool given = !lua_isnoneornil(L, index);
    look->color = given ? check_color(L, index, "color") : sn_default_appearance().color;
    look->has_color = given;
    memset(look->color_text, 0, sizeof look->color_text);
    if (lua_type(L, index) == LUA_TSTRING)
        (void)snprintf(look->color_text, sizeof look->color_text, "%s", lua_tostring(L, index));
}

static void push_color(lua_State *L, sn_color color)
{
    push_floats(L, (const float[]){color.r, color.g, color.b, color.a}, 4);
}

// In the form in which it was given, or nil.
static void push_appearance_color(lua_State *L, const sn_appearance *look)
{
    if (!look->has_color)
        lua_pushnil(L);
    else if (look->color_text[0])
        lua_pushstring(L, look->color_text);
    else
        push_color(L, look->color);
}

static void read_color_option(lua_State *L, int index, const option *row, void *value)
{
    *(sn_color *)value = check_color(L, index, row->name);
}

static void push_color_option(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_color(L, *(const sn_color *)value);
}

static void read_appearance_option(lua_State *L, int index, const option *row, void *value)
{
    (void)row;
    check_appearance_color(L, index, value);
}

static void push_appearance_option(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_appearance_color(L, value);
}

static void read_written_option(lua_State *L, int index, const option *row, void *value)
{
    sn_written_color color = {.is_given = !lua_isnil(L, index)};
    if (color.is_given)
        color.value = check_color(L, index, row->name);
    if (lua_type(L, index) == LUA_TSTRING)
        (void)snprintf(color.text, sizeof color.text, "%s", lua_tostring(L, index));
    *(sn_written_color *)value = color;
}

static void push_written_option(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_written_color *color = value;
    if (!color->is_given)
        lua_pushnil(L);
    else if (color->text[0])
        lua_pushstring(L, color->text);
    else
        push_color(L, color->value);
}

const option_type OPTION_WRITTEN_COLOR = {read_written_option, push_written_option};
const option_type OPTION_WRITTEN_COLOR_OR_NIL = {read_written_option, push_written_option, .takes_nil = true};
const option_type OPTION_COLOR = {read_color_option, push_color_option};
const option_type OPTION_APPEARANCE_COLOR = {read_appearance_option, push_appearance_option,
                                             .takes_nil = true};

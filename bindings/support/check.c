#include "support/check.h"

#include <float.h>
#include <lauxlib.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/hint.h"

// The scripts inside the executable have chunk names that start with this.
#define BUILT_IN_SOURCE "sinew"

bool is_built_in_script(const char *source)
{
    size_t length = strlen(BUILT_IN_SOURCE);
    return strncmp(source, BUILT_IN_SOURCE, length) == 0 && (source[length] == '.' || source[length] == '/');
}

void push_script_location(lua_State *L)
{
    lua_Debug frame;
    int fallback = -1;
    for (int level = 0; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline <= 0)
            continue;
        if (!is_built_in_script(frame.short_src)) {
            fallback = level;
            break;
        }
        fallback = fallback < 0 ? level : fallback;
    }
    luaL_where(L, fallback);
}

void raise_error(lua_State *L, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    luaL_checkstack(L, 3, NULL);
    push_script_location(L);
    lua_pushstring(L, message);
    lua_concat(L, 2);
    lua_error(L);
    abort(); // lua_error does not return, but is not declared so
}

void raise_type_error(lua_State *L, int index, const char *what, const char *expected)
{
    index = lua_absindex(L, index);
    int type = lua_type(L, index);
    if (type == LUA_TNONE || type == LUA_TNIL)
        raise_error(L, "%s must be %s, not nil", what, expected);
    if (type == LUA_TNUMBER && isnan(lua_tonumber(L, index)))
        raise_error(L, "%s must be %s, not NaN", what, expected);
    if (type == LUA_TNUMBER)
        raise_error(L, "%s must be %s, not %.9g", what, expected, lua_tonumber(L, index));
    if (type == LUA_TSTRING)
        raise_error(L, "%s must be %s, not the string \"%.40s\"", what, expected, lua_tostring(L, index));
    const char *name =
        luaL_getmetafield(L, index, "__name") == LUA_TSTRING ? lua_tostring(L, -1) : lua_typename(L, type);
    raise_error(L, "%s must be %s, not %s %s", what, expected, strchr("aeio", name[0]) ? "an" : "a", name);
}

double check_number(lua_State *L, int index, const char *what)
{
    if (lua_type(L, index) != LUA_TNUMBER)
        raise_type_error(L, index, what, "a number");
    double value = lua_tonumber(L, index);
    if (!isfinite(value))
        raise_type_error(L, index, what, "a finite number");
    return value;
}

void raise_not_a_float(lua_State *L, int index, const char *what)
{
    raise_error(L, "%s is too large: %.9g", what, check_number(L, index, what));
}

float check_float_in(lua_State *L, int index, const char *what, float low, float high)
{
    float value = check_float(L, index, what);
    if (value < low && high >= FLT_MAX)
        raise_error(L, "%s must be at least %g, not %g", what, low, value);
    if (value < low || value > high)
        raise_error(L, "%s must be from %g to %g, not %g", what, low, high, value);
    return value;
}

float opt_float(lua_State *L, int index, const char *what, float fallback)
{
    return lua_isnoneornil(L, index) ? fallback : check_float(L, index, what);
}

int check_int_in(lua_State *L, int index, const char *what, int low, int high)
{
    double value = check_number(L, index, what);
    if (value < low || value > high || floor(value) != value)
        raise_error(L, "%s must be a whole number from %d to %d, not %.9g", what, low, high, value);
    return (int)value;
}

bool check_boolean(lua_State *L, int index, const char *what)
{
    if (!lua_isboolean(L, index))
        raise_type_error(L, index, what, "true or false");
    return lua_toboolean(L, index);
}

const char *check_string(lua_State *L, int index, const char *what)
{
    if (lua_type(L, index) != LUA_TSTRING)
        raise_type_error(L, index, what, "a string");
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length)
        raise_error(L, "%s must not contain a zero byte", what);
    return text;
}

void check_function(lua_State *L, int index, const char *what)
{
    if (!lua_isfunction(L, index))
        raise_type_error(L, index, what, "a function");
}

void check_table(lua_State *L, int index, const char *what)
{
    if (!lua_istable(L, index))
        raise_type_error(L, index, what, "a table");
}

int check_list(lua_State *L, int index, const char *what, int limit)
{
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        raise_type_error(L, index, what, "a list");
    luaL_checkstack(L, 4, what);
    lua_Integer count = 0, lowest = 1, highest = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        lowest = key < lowest ? key : lowest;
        highest = key > highest ? key : highest;
        count++;
    }
    if (lowest < 1 || highest != count)
        raise_error(L, "%s must be a list, with no gaps and no named keys", what);
    if (count > limit)
        raise_error(L, "%s has %lld entries, and the limit is %d", what, (long long)count, limit);
    return (int)count;
}

int check_choice(lua_State *L, int index, const char *what, const char *const *names)
{
    const char *name = check_string(L, index, what);
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    sn_hint hint = sn_hint_for(name);
    for (int i = 0; names[i]; i++)
        sn_hint_offer(&hint, names[i]);
    raise_error(L, "\"%.100s\" is not a valid %s%s", name, what, sn_hint_text(&hint));
}

void check_floats(lua_State *L, int index, const char *what, const char *form, float *out, int count)
{
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        raise_type_error(L, index, what, form);
    if (lua_rawlen(L, index) != (lua_Unsigned)count)
        raise_error(L, "%s must be %s, not a list of %llu", what, form,
                    (unsigned long long)lua_rawlen(L, index));
    for (int i = 0; i < count; i++) {
        bool is_number = lua_rawgeti(L, index, i + 1) == LUA_TNUMBER;
        double value = lua_tonumber(L, -1);
        if (!is_number || !(fabs(value) <= FLT_MAX)) {
            char part[160];
            snprintf(part, sizeof part, "%s[%d]", what, i + 1);
            check_float(L, -1, part);
        }
        out[i] = (float)value;
        lua_pop(L, 1);
    }
}

void push_float(lua_State *L, float value)
{
    // Seven significant digits, which is all that a float can be trusted with.
    double scale = 1e7;
    while (scale > 1 && fabsf(value) * scale >= 1e7)
        scale /= 10;
    double decimal = round(value * scale) / scale;
    lua_pushnumber(L, (float)decimal == value ? decimal : value);
}

void push_floats(lua_State *L, const float *values, int count)
{
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        push_float(L, values[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

void *push_buffer(lua_State *L, size_t count, size_t item_size)
{
    return memset(lua_newuserdatauv(L, count * item_size, 0), 0, count * item_size);
}

static int push_bytes(lua_State *L)
{
    lua_pushlstring(L, lua_touserdata(L, 1), (size_t)lua_tointeger(L, 2));
    return 1;
}

bool try_push_bytes(lua_State *L, const void *bytes, size_t size)
{
    lua_pushcfunction(L, push_bytes);
    lua_pushlightuserdata(L, (void *)bytes);
    lua_pushinteger(L, (lua_Integer)size);
    return lua_pcall(L, 2, 1, 0) == LUA_OK;
}

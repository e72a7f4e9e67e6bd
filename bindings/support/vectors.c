#include "support/vectors.h"

#include <float.h>
#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

#include <sinew/physics/world.h>

#include "support/check.h"
#include "support/game.h"
#include "support/members.h"

// Told apart by size and tag, which is several times faster than comparing metatables.
enum { VECTOR_TAG = 0x56656374 };

typedef struct vector_value {
    uint32_t tag;
    float parts[];
} vector_value;

static const struct {
    const char *name, *components;
    int count;
} TYPES[] = {{"vec3", "xyz", 3}, {"quat", "xyzw", 4}};

static size_t size_of(vector_type type)
{
    return sizeof(vector_value) + TYPES[type].count * sizeof(float);
}

static inline const float *to_parts(lua_State *L, int index, vector_type type)
{
    const vector_value *value = lua_touserdata(L, index);
    return value && lua_rawlen(L, index) == size_of(type) && value->tag == VECTOR_TAG ? value->parts : NULL;
}

static inline void *push_parts(lua_State *L, vector_type type)
{
    vector_value *value = lua_newuserdatauv(L, size_of(type), 0);
    value->tag = VECTOR_TAG;
    lua_rawgeti(L, LUA_REGISTRYINDEX, game_of(L)->vector_metatables[type]);
    lua_setmetatable(L, -2);
    return value->parts;
}

const sn_vec3 *to_vec3(lua_State *L, int index)
{
    return (const sn_vec3 *)to_parts(L, index, VECTOR_VEC3);
}

const sn_quat *to_quat(lua_State *L, int index)
{
    return (const sn_quat *)to_parts(L, index, VECTOR_QUAT);
}

void push_vec3(lua_State *L, sn_vec3 v)
{
    if (!sn_vec3_is_finite(v))
        raise_error(L, "the result is too large for a vec3");
    *(sn_vec3 *)push_parts(L, VECTOR_VEC3) = v;
}

void push_quat(lua_State *L, sn_quat q)
{
    if (!sn_quat_is_finite(q))
        raise_error(L, "the result is too large for a quat");
    *(sn_quat *)push_parts(L, VECTOR_QUAT) = q;
}

void push_vec3_list(lua_State *L, const sn_vec3 *items, int count)
{
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        push_vec3(L, items[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

sn_vec3 check_vec3(lua_State *L, int index, const char *what)
{
    const sn_vec3 *v = to_vec3(L, index);
    if (v)
        return *v;
    float parts[3];
    check_floats(L, index, what, "a vec3 or { x, y, z }", parts, 3);
    return sn_v3(parts[0], parts[1], parts[2]);
}

sn_vec3 opt_vec3(lua_State *L, int index, const char *what, sn_vec3 fallback)
{
    return lua_isnoneornil(L, index) ? fallback : check_vec3(L, index, what);
}

// In double precision, where no float's square overflows. A vector that is already of unit length keeps its
// bits.
static void normalize(lua_State *L, float *parts, int count, const char *what)
{
    double length_squared = 0;
    for (int i = 0; i < count; i++)
        length_squared += (double)parts[i] * parts[i];
    if (length_squared == 0)
        raise_error(L, "%s must not be zero", what);
    if (fabs(length_squared - 1) > 4 * FLT_EPSILON)
        for (int i = 0; i < count; i++)
            parts[i] = (float)(parts[i] / sqrt(length_squared));
}

sn_vec3 check_direction(lua_State *L, int index, const char *what)
{
    sn_vec3 v = check_vec3(L, index, what);
    float parts[] = {v.x, v.y, v.z};
    normalize(L, parts, 3, what);
    return sn_v3(parts[0], parts[1], parts[2]);
}

sn_quat check_quat(lua_State *L, int index, const char *what)
{
    const float *held = to_parts(L, index, VECTOR_QUAT);
    float parts[4];
    if (held)
        memcpy(parts, held, sizeof parts);
    else
        check_floats(L, index, what, "a quat or { x, y, z, w }", parts, 4);
    normalize(L, parts, 4, what);
    return (sn_quat){parts[0], parts[1], parts[2], parts[3]};
}

sn_quat opt_quat(lua_State *L, int index, const char *what, sn_quat fallback)
{
    return lua_isnoneornil(L, index) ? fallback : check_quat(L, index, what);
}

sn_vec3 check_position(lua_State *L, int index, const char *what)
{
    sn_vec3 position = check_vec3(L, index, what);
    if (sn_vec3_largest(sn_vec3_abs(position)) > SN_MAX_COORDINATE)
        raise_error(L, "%s must be within %g m of the origin along each axis", what, SN_MAX_COORDINATE);
    return position;
}

sn_transform check_transform(lua_State *L, int index)
{
    sn_vec3 position = check_position(L, index, "position");
    return (sn_transform){position, opt_quat(L, index + 1, "rotation", SN_QUAT_IDENTITY)};
}

static vector_type type_of_closure(lua_State *L)
{
    return (vector_type)lua_tointeger(L, lua_upvalueindex(1));
}

static const float *check_self(lua_State *L)
{
    const float *parts = to_parts(L, 1, type_of_closure(L));
    if (!parts)
        raise_type_error(L, 1, "self", type_of_closure(L) == VECTOR_VEC3 ? "a vec3" : "a quat");
    return parts;
}

// The members table holds each method, and the name of each component for the hints.
static inline int index_vector(lua_State *L, vector_type type)
{
    size_t length = 0;
    const char *name = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : NULL;
    int place = length != 1 ? -1 : name[0] == 'w' ? 3 : name[0] - 'x';
    if (place >= 0 && place < TYPES[type].count && name[0] <= 'z') {
        const float *parts = to_parts(L, 1, type);
        lua_pushnumber(L, (parts ? parts : check_self(L))[place]);
        return 1;
    }
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(2)) == LUA_TNIL)
        raise_unknown_member(L, lua_upvalueindex(2), 2, TYPES[type].name);
    return 1;
}

static int index_vec3(lua_State *L)
{
    return index_vector(L, VECTOR_VEC3);
}

static int index_quat(lua_State *L)
{
    return index_vector(L, VECTOR_QUAT);
}

static int vector_newindex(lua_State *L)
{
    const char *name = TYPES[type_of_closure(L)].name;
    raise_error(L, "a %s is immutable: make a new one with sinew.%s(...) and assign that", name, name);
}

static int vector_equal(lua_State *L)
{
    vector_type type = type_of_closure(L);
    const float *a = to_parts(L, 1, type), *b = to_parts(L, 2, type);
    bool equal = a && b;
    for (int i = 0; equal && i < TYPES[type].count; i++)
        equal = a[i] == b[i];
    lua_pushboolean(L, equal);
    return 1;
}

static int vector_unpack(lua_State *L)
{
    const float *parts = check_self(L);
    int count = TYPES[type_of_closure(L)].count;
    for (int i = 0; i < count; i++)
        lua_pushnumber(L, parts[i]);
    return count;
}

static int vector_tostring(lua_State *L)
{
    const float *parts = check_self(L);
    char text[96];
    int length = snprintf(text, sizeof text, "%s(", TYPES[type_of_closure(L)].name);
    for (int i = 0; i < TYPES[type_of_closure(L)].count; i++)
        length += snprintf(text + length, sizeof text - length, "%s%.7g", i > 0 ? ", " : "", parts[i] + 0.0);
    lua_pushfstring(L, "%s)", text);
    return 1;
}

void vector_type_define(lua_State *L, vector_type type, const luaL_Reg *metamethods, const luaL_Reg *methods)
{
    const luaL_Reg shared[] = {{"__index", type == VECTOR_VEC3 ? index_vec3 : index_quat},
                               {"__newindex", vector_newindex},
                               {"__eq", vector_equal},
                               {"__tostring", vector_tostring},
                               {0}};
    push_new_metatable(L, TYPES[type].name);
    luaL_setfuncs(L, metamethods, 0);
    lua_pushinteger(L, type);
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_pushinteger(L, type);
    lua_pushcclosure(L, vector_unpack, 1);
    lua_setfield(L, -2, "unpack");
    for (int i = 0; i < TYPES[type].count; i++) {
        lua_pushlstring(L, &TYPES[type].components[i], 1);
        lua_pushinteger(L, i);
        lua_rawset(L, -3);
    }
    catalogue_members(L, TYPES[type].name, -1);
    luaL_setfuncs(L, shared, 2);
    game_of(L)->vector_metatables[type] = luaL_ref(L, LUA_REGISTRYINDEX);
}

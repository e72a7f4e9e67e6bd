// The immutable vec3 and quat values. Neither ever holds NaN or infinity.
#pragma once

#include <lua.h>

#include <sinew/core/math.h>

// These also take { x, y, z } and { x, y, z, w }.
sn_vec3 check_vec3(lua_State *L, int index, const char *what);
sn_vec3 opt_vec3(lua_State *L, int index, const char *what, sn_vec3 fallback);
// Of unit length; the zero vector is refused.
sn_vec3 check_direction(lua_State *L, int index, const char *what);
// Of unit length; the zero quaternion is refused.
sn_quat check_quat(lua_State *L, int index, const char *what);
sn_quat opt_quat(lua_State *L, int index, const char *what, sn_quat fallback);

// A point within the limits of the world, where the geometry's arithmetic cannot overflow.
sn_vec3 check_position(lua_State *L, int index, const char *what);
// Such a position at `index`, and after it a rotation, which may be nil.
sn_transform check_transform(lua_State *L, int index);

// NULL unless the value is a vec3, or a quat.
const sn_vec3 *to_vec3(lua_State *L, int index);
const sn_quat *to_quat(lua_State *L, int index);

void push_vec3(lua_State *L, sn_vec3 v);
void push_quat(lua_State *L, sn_quat q);
void push_vec3_list(lua_State *L, const sn_vec3 *items, int count);

// Each ends a function that returns one value.
static inline int return_vec3(lua_State *L, sn_vec3 v)
{
    push_vec3(L, v);
    return 1;
}

static inline int return_quat(lua_State *L, sn_quat q)
{
    push_quat(L, q);
    return 1;
}

// For vec3.c and quat.c: gives a type its operators and methods.
typedef enum vector_type { VECTOR_VEC3, VECTOR_QUAT } vector_type;
struct luaL_Reg;
void vector_type_define(lua_State *L, vector_type type, const struct luaL_Reg *metamethods,
                        const struct luaL_Reg *methods);

#include "maths/open.h"
#include "support/check.h"
#include "support/members.h"
#include "support/vectors.h"

static sn_vec3 check_self(lua_State *L)
{
    return check_vec3(L, 1, "the first vector");
}

static sn_vec3 check_other(lua_State *L)
{
    return check_vec3(L, 2, "the second vector");
}

// In double precision, so that no product of two components overflows.
static double dot(sn_vec3 a, sn_vec3 b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

// A number stands for itself in all three components.
static sn_vec3 check_factor(lua_State *L, int index)
{
    if (lua_type(L, index) == LUA_TNUMBER)
        return sn_vec3_splat(check_float(L, index, "the factor"));
    return check_vec3(L, index, "what multiplies or divides a vec3");
}

static int vec3_new(lua_State *L)
{
    if (lua_gettop(L) == 0)
        return return_vec3(L, SN_VEC3_ZERO);
    if (lua_gettop(L) == 1 && lua_type(L, 1) != LUA_TNUMBER)
        return return_vec3(L, check_vec3(L, 1, "the argument"));
    float x = check_float(L, 1, "x"), y = check_float(L, 2, "y"), z = check_float(L, 3, "z");
    return return_vec3(L, sn_v3(x, y, z));
}

static int vec3_add(lua_State *L)
{
    sn_vec3 a = check_self(L);
    return return_vec3(L, sn_vec3_add(a, check_other(L)));
}

static int vec3_subtract(lua_State *L)
{
    sn_vec3 a = check_self(L);
    return return_vec3(L, sn_vec3_sub(a, check_other(L)));
}

static int vec3_multiply(lua_State *L)
{
    sn_vec3 a = check_factor(L, 1);
    return return_vec3(L, sn_vec3_mul(a, check_factor(L, 2)));
}

static int vec3_divide(lua_State *L)
{
    sn_vec3 a = check_factor(L, 1), b = check_factor(L, 2);
    if (b.x == 0 || b.y == 0 || b.z == 0)
        raise_error(L, "a vec3 cannot be divided by zero");
    return return_vec3(L, sn_v3(a.x / b.x, a.y / b.y, a.z / b.z));
}

static int vec3_negate(lua_State *L)
{
    return return_vec3(L, sn_vec3_negate(check_self(L)));
}

static int vec3_length(lua_State *L)
{
    sn_vec3 v = check_self(L);
    return return_number(L, sqrt(dot(v, v)));
}

static int vec3_normalized(lua_State *L)
{
    sn_vec3 v = check_self(L);
    return return_vec3(L, sn_vec3_equal(v, SN_VEC3_ZERO) ? v : check_direction(L, 1, "self"));
}

static int vec3_dot(lua_State *L)
{
    sn_vec3 a = check_self(L);
    return return_number(L, dot(a, check_other(L)));
}

static int vec3_cross(lua_State *L)
{
    sn_vec3 a = check_self(L);
    return return_vec3(L, sn_vec3_cross(a, check_other(L)));
}

static int vec3_distance(lua_State *L)
{
    sn_vec3 a = check_self(L), b = check_other(L);
    double x = (double)a.x - b.x, y = (double)a.y - b.y, z = (double)a.z - b.z;
    return return_number(L, sqrt(x * x + y * y + z * z));
}

static int vec3_lerp(lua_State *L)
{
    sn_vec3 a = check_self(L), b = check_other(L);
    float t = check_float(L, 3, "t");
    return return_vec3(L, t == 1 ? b : sn_vec3_lerp(a, b, t));
}

static int vec3_horizontal(lua_State *L)
{
    sn_vec3 v = check_self(L);
    return return_vec3(L, sn_v3(v.x, 0, v.z));
}

void open_vec3(lua_State *L)
{
    static const luaL_Reg operators[] = {{"__add", vec3_add},      {"__sub", vec3_subtract},
                                         {"__mul", vec3_multiply}, {"__div", vec3_divide},
                                         {"__unm", vec3_negate},   {0}};
    static const luaL_Reg methods[] = {{"length", vec3_length},
                                       {"normalized", vec3_normalized},
                                       {"dot", vec3_dot},
                                       {"cross", vec3_cross},
                                       {"distance", vec3_distance},
                                       {"lerp", vec3_lerp},
                                       {"horizontal", vec3_horizontal},
                                       {0}};
    vector_type_define(L, VECTOR_VEC3, operators, methods);
    module_add(L, NULL, (const luaL_Reg[]){{"vec3", vec3_new}, {0}}, NULL);
}

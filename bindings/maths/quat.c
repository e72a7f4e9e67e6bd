#include "maths/open.h"
#include "support/check.h"
#include "support/members.h"
#include "support/vectors.h"

static const char *const EULER_ORDERS[] = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx", "xyx",
                                           "xzx", "yxy", "yzy", "zxz", "zyz", NULL};

static sn_quat check_self(lua_State *L)
{
    return check_quat(L, 1, "the first rotation");
}

static sn_quat check_other(lua_State *L)
{
    return check_quat(L, 2, "the second rotation");
}

static sn_euler_order opt_order(lua_State *L, int index)
{
    const char *name =
        lua_isnoneornil(L, index) ? "yxz" : EULER_ORDERS[check_choice(L, index, "Euler order", EULER_ORDERS)];
    sn_euler_order order;
    sn_euler_order_parse(name, &order);
    return order;
}

// This is the __call of the table sinew.quat, which is therefore argument 1.
static int quat_new(lua_State *L)
{
    int count = lua_gettop(L) - 1;
    if (count <= 0)
        return return_quat(L, SN_QUAT_IDENTITY);
    if (count == 1 && lua_type(L, 2) != LUA_TNUMBER)
        return return_quat(L, check_quat(L, 2, "the argument"));
    float x = check_float(L, 2, "x"), y = check_float(L, 3, "y"), z = check_float(L, 4, "z"),
          w = check_float(L, 5, "w");
    if (x == 0 && y == 0 && z == 0 && w == 0)
        raise_error(L, "a quat must not be zero; sinew.quat() is no rotation");
    return return_quat(L, (sn_quat){x, y, z, w});
}

static int quat_axis_angle(lua_State *L)
{
    sn_vec3 axis = check_direction(L, 1, "axis");
    return return_quat(L, sn_quat_axis_angle(axis, check_float(L, 2, "angle")));
}

static int quat_look(lua_State *L)
{
    sn_vec3 direction = check_direction(L, 1, "direction");
    return return_quat(
        L, sn_quat_look(direction, lua_isnoneornil(L, 2) ? SN_VEC3_Y : check_direction(L, 2, "up")));
}

static int quat_between(lua_State *L)
{
    sn_vec3 from = check_direction(L, 1, "from");
    return return_quat(L, sn_quat_between(from, check_direction(L, 2, "to")));
}

static int quat_euler(lua_State *L)
{
    float a = check_float(L, 1, "the first angle"), b = check_float(L, 2, "the second angle"),
          c = check_float(L, 3, "the third angle");
    return return_quat(L, sn_quat_from_euler(sn_v3(a, b, c), opt_order(L, 4)));
}

static int quat_multiply(lua_State *L)
{
    sn_quat q = check_self(L);
    if (to_quat(L, 2) || (lua_istable(L, 2) && lua_rawlen(L, 2) == 4))
        return return_quat(L, sn_quat_mul(q, check_other(L)));
    return return_vec3(L, sn_quat_rotate(q, check_vec3(L, 2, "what a quat turns")));
}

static int quat_inverse(lua_State *L)
{
    return return_quat(L, sn_quat_inverse(check_self(L)));
}

static int quat_slerp(lua_State *L)
{
    sn_quat a = check_self(L), b = check_other(L);
    return return_quat(L, sn_quat_slerp(a, b, check_float_in(L, 3, "t", -1e6f, 1e6f)));
}

static int quat_angle_to(lua_State *L)
{
    sn_quat a = check_self(L);
    return return_number(L, sn_quat_angle_between(a, check_other(L)));
}

static int quat_to_euler(lua_State *L)
{
    sn_quat q = check_self(L);
    sn_vec3 angles = sn_quat_to_euler(q, opt_order(L, 2));
    lua_pushnumber(L, angles.x);
    lua_pushnumber(L, angles.y);
    lua_pushnumber(L, angles.z);
    return 3;
}

void open_quat(lua_State *L)
{
    static const luaL_Reg operators[] = {{"__mul", quat_multiply}, {0}};
    static const luaL_Reg methods[] = {{"inverse", quat_inverse},
                                       {"slerp", quat_slerp},
                                       {"angle_to", quat_angle_to},
                                       {"to_euler", quat_to_euler},
                                       {0}};
    static const luaL_Reg constructors[] = {{"axis_angle", quat_axis_angle},
                                            {"look", quat_look},
                                            {"between", quat_between},
                                            {"euler", quat_euler},
                                            {0}};
    vector_type_define(L, VECTOR_QUAT, operators, methods);
    module_add(L, "quat", constructors, NULL);
    lua_getfield(L, -1, "quat");
    lua_getmetatable(L, -1);
    lua_pushcfunction(L, quat_new);
    lua_setfield(L, -2, "__call");
    lua_pop(L, 2);
}

// physics.collide and collide_2d: the minimum translation that separates two shapes, with no world involved.
#include <sinew/collision/collide_2d.h>
#include <sinew/collision/query.h>

#include "physics/open.h"
#include "physics/shape.h"
#include "support/check.h"
#include "support/vectors.h"

static int physics_collide(lua_State *L)
{
    const sn_shape *a = check_shape(L, 1, "the first shape"), *b = check_shape(L, 4, "the second shape");
    sn_transform transform_a = check_transform(L, 2), transform_b = check_transform(L, 5);
    if (!sn_shape_is_solid(a) && !sn_shape_is_solid(b))
        raise_error(L, "two meshes or height fields cannot collide, since neither has an inside");
    sn_penetration overlap;
    if (!sn_shape_penetration(a, transform_a, b, transform_b, &overlap)) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 3);
    push_vec3(L, overlap.normal);
    lua_setfield(L, -2, "normal");
    lua_pushnumber(L, overlap.depth);
    lua_setfield(L, -2, "depth");
    push_vec3_list(L, overlap.points, overlap.point_count);
    lua_setfield(L, -2, "points");
    return 1;
}

typedef struct circle_options {
    int center;
    float radius;
} circle_options;

static sn_figure_2d check_circle(lua_State *L, int index, const char *what)
{
    static const option rows[] = {
        {"center", &OPTION_ANY, offsetof(circle_options, center), .required = true},
        {"radius", &OPTION_FLOAT, offsetof(circle_options, radius), &RANGE_POSITIVE, .required = true},
        {0},
    };
    circle_options options = {0};
    read_options(L, index, what, rows, &options);
    float parts[2];
    check_floats(L, options.center, "center", "{ x, y }", parts, 2);
    sn_vec2 *center = push_buffer(L, 1, sizeof *center);
    *center = (sn_vec2){parts[0], parts[1]};
    return (sn_figure_2d){center, 1, options.radius};
}

static sn_figure_2d check_figure(lua_State *L, int index, const char *what)
{
    if (!lua_istable(L, index))
        raise_type_error(L, index, what, "a list of { x, y }, or { center = { x, y }, radius = r }");
    sn_figure_2d figure = {0};
    if (lua_rawlen(L, index) == 0)
        figure = check_circle(L, index, what);
    else
        figure.points = check_points_2d(L, index, what, &figure.count);
    sn_error error;
    if (!sn_figure_2d_check(&figure, &error))
        raise_error(L, "%s: %s", what, error.message);
    return figure;
}

static int physics_collide_2d(lua_State *L)
{
    lua_settop(L, 2);
    sn_figure_2d a = check_figure(L, 1, "the first figure");
    sn_figure_2d b = check_figure(L, 2, "the second figure");
    sn_penetration_2d overlap;
    if (!sn_collide_2d(&a, &b, &overlap)) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushnumber(L, overlap.normal.x);
    lua_pushnumber(L, overlap.normal.y);
    lua_pushnumber(L, overlap.depth);
    return 3;
}

void open_collide(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"collide", physics_collide}, {"collide_2d", physics_collide_2d}, {0}};
    module_add(L, "physics", functions, NULL);
}

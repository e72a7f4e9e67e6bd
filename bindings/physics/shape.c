#include "physics/shape.h"

#include <stdio.h>

#include "collision/shape/shrink.h"
#include "core/assert.h"
#include "model/model.h"
#include "physics/open.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

static const char VALUES_KEY = 0; // each shape's Lua value, by its address
static const object_kind SHAPE_KIND;

typedef struct shape_value {
    sn_shape *shape;   // NULL until it is made, and once it has been released
    bool seems_unused; // its finalizer has run once, and nothing has used it since
} shape_value;

static shape_value *value_of(const object *self)
{
    return (shape_value *)self->payload;
}

sn_shape *check_shape(lua_State *L, int index, const char *what)
{
    shape_value *value = value_of(check_object(L, index, &SHAPE_KIND, what));
    value->seems_unused = false;
    return value->shape;
}

// Gives the empty value on top of the stack its shape. The value takes over the caller's reference.
static void fill_value(lua_State *L, sn_shape *shape)
{
    SN_ASSERT(shape && !value_of(lua_touserdata(L, -1))->shape);
    value_of(lua_touserdata(L, -1))->shape = shape;
    push_registry_table(L, &VALUES_KEY, "v");
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, shape);
    lua_pop(L, 1);
}

void set_part(lua_State *L, const char *field, uint32_t part)
{
    if (part == 0)
        return;
    lua_pushinteger(L, part);
    lua_setfield(L, -2, field);
}

static int return_shape(lua_State *L, sn_shape *shape, const sn_error *error)
{
    check_success(L, shape != NULL, error);
    fill_value(L, shape);
    return 1;
}

// The shape must belong to a living body, so that no finalizer can free it during this call.
static void push_shape(lua_State *L, const sn_shape *shape)
{
    push_registry_table(L, &VALUES_KEY, "v");
    bool is_known = lua_rawgetp(L, -1, shape) != LUA_TNIL;
    lua_remove(L, -2);
    if (is_known)
        return;
    lua_pop(L, 1);
    object_push_new(L, &SHAPE_KIND);
    fill_value(L, sn_shape_retain((sn_shape *)shape));
}

// Pushes the value that return_shape fills.
static sn_heap *begin_shape(lua_State *L)
{
    object_push_new(L, &SHAPE_KIND);
    return heap_of(L);
}

static const char *item_name(char name[static 96], const char *list, int index)
{
    snprintf(name, 96, "%s[%d]", list, index + 1);
    return name;
}

static sn_vec3 *check_points(lua_State *L, int index, int limit, int *count)
{
    *count = check_list(L, index, "points", limit);
    sn_vec3 *points = push_buffer(L, *count, sizeof *points);
    for (int i = 0; i < *count; i++) {
        char name[96];
        lua_rawgeti(L, index, i + 1);
        points[i] = check_vec3(L, -1, item_name(name, "points", i));
        lua_pop(L, 1);
    }
    return points;
}

sn_vec2 *check_points_2d(lua_State *L, int index, const char *what, int *count)
{
    *count = check_list(L, index, what, SN_POLYGON_MAX_POINTS);
    sn_vec2 *points = push_buffer(L, *count, sizeof *points);
    for (int i = 0; i < *count; i++) {
        char name[96];
        float parts[2];
        lua_rawgeti(L, index, i + 1);
        check_floats(L, -1, item_name(name, what, i), "{ x, y }", parts, 2);
        points[i] = (sn_vec2){parts[0], parts[1]};
        lua_pop(L, 1);
    }
    return points;
}

static uint32_t *check_triangles(lua_State *L, int index, int point_count, int *count)
{
    *count = check_list(L, index, "triangles", SN_MESH_MAX_TRIANGLES);
    uint32_t *indices = push_buffer(L, *count, 3 * sizeof *indices);
    for (int i = 0; i < *count; i++) {
        char name[96];
        float corners[3];
        lua_rawgeti(L, index, i + 1);
        check_floats(L, -1, item_name(name, "triangles", i), "three indices of points", corners, 3);
        for (int k = 0; k < 3; k++) {
            if (corners[k] < 1 || corners[k] > (float)point_count || floorf(corners[k]) != corners[k])
                raise_error(L, "%s has the index %g, but the points go from 1 to %d", name, corners[k],
                            point_count);
            indices[3 * i + k] = (uint32_t)corners[k] - 1;
        }
        lua_pop(L, 1);
    }
    return indices;
}

static int physics_sphere(lua_State *L)
{
    float radius = check_float(L, 1, "radius");
    sn_error error;
    return return_shape(L, sn_shape_create_sphere(begin_shape(L), radius, &error), &error);
}

static int physics_box(lua_State *L)
{
    float width = check_float(L, 1, "width"), height = check_float(L, 2, "height"),
          depth = check_float(L, 3, "depth");
    sn_error error;
    return return_shape(L, sn_shape_create_box(begin_shape(L), sn_v3(width, height, depth), &error), &error);
}

static int round_shape(lua_State *L, sn_shape *(*create)(sn_heap *, float, float, sn_error *))
{
    float radius = check_float(L, 1, "radius"), height = check_float(L, 2, "height");
    sn_error error;
    return return_shape(L, create(begin_shape(L), radius, height, &error), &error);
}

static int physics_capsule(lua_State *L)
{
    return round_shape(L, sn_shape_create_capsule);
}

static int physics_cylinder(lua_State *L)
{
    return round_shape(L, sn_shape_create_cylinder);
}

static int shape_of_model(lua_State *L, sn_shape_type type)
{
    const sn_model *model = check_model(L, 1, "the argument, unless it is a list of points,");
    int slot = type == SN_SHAPE_HULL ? MODEL_SLOT_HULL : MODEL_SLOT_MESH;
    if (lua_getiuservalue(L, 1, slot) != LUA_TNIL)
        return 1;
    sn_heap *heap = begin_shape(L);
    sn_model_triangles surface;
    if (!sn_model_triangles_create(model, &surface))
        raise_error(L, "out of memory");
    sn_error error;
    sn_shape *shape = NULL;
    if (surface.triangle_count == 0)
        sn_fail(&error, "the model has no mesh to make a shape from");
    else if (type == SN_SHAPE_HULL)
        shape = sn_shape_create_hull(heap, surface.points, surface.point_count, &error);
    else
        shape = sn_shape_create_mesh(heap, surface.points, surface.point_count, surface.indices,
                                     surface.triangle_count, &error);
    sn_model_triangles_destroy(&surface);
    return_shape(L, shape, &error);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, slot);
    return 1;
}

static int push_hull(lua_State *L)
{
    if (!lua_istable(L, 1))
        return shape_of_model(L, SN_SHAPE_HULL);
    int count;
    const sn_vec3 *points = check_points(L, 1, SN_HULL_MAX_POINTS, &count);
    sn_error error;
    return return_shape(L, sn_shape_create_hull(begin_shape(L), points, count, &error), &error);
}

typedef struct hull_options {
    float shrink;
} hull_options;

static int physics_hull(lua_State *L)
{
    static const option rows[] = {
        {"shrink", &OPTION_FLOAT, offsetof(hull_options, shrink), &RANGE_NOT_NEGATIVE}, {0}};
    hull_options options = {0};
    lua_settop(L, 2);
    if (lua_istable(L, 2)) // it has always ignored a second result, as in physics.hull(model:triangles())
        read_options_beside_list(L, 2, "physics.hull", rows, &options);
    push_hull(L);
    if (options.shrink == 0)
        return 1;
    const sn_shape *hull = check_shape(L, -1, "the hull");
    sn_error error;
    return return_shape(L, sn_shape_create_shrunk(begin_shape(L), hull, options.shrink, &error), &error);
}

static int physics_mesh(lua_State *L)
{
    if (!lua_istable(L, 1))
        return shape_of_model(L, SN_SHAPE_MESH);
    lua_settop(L, 2);
    int point_count, triangle_count;
    const sn_vec3 *points = check_points(L, 1, 3 * SN_MESH_MAX_TRIANGLES, &point_count);
    const uint32_t *indices = check_triangles(L, 2, point_count, &triangle_count);
    sn_error error;
    return return_shape(
        L, sn_shape_create_mesh(begin_shape(L), points, point_count, indices, triangle_count, &error),
        &error);
}

typedef struct heightfield_options {
    int heights;
    float cell;
} heightfield_options;

static int physics_heightfield(lua_State *L)
{
    static const option rows[] = {
        {"heights", &OPTION_ANY_TABLE, offsetof(heightfield_options, heights), .required = true},
        {"cell", &OPTION_FLOAT, offsetof(heightfield_options, cell)},
        {0},
    };
    heightfield_options options = {.cell = 1};
    read_options(L, 1, "physics.heightfield", rows, &options);
    int row_count = check_list(L, options.heights, "heights", SN_HEIGHTFIELD_MAX_SIDE);
    lua_rawgeti(L, options.heights, 1);
    int column_count = check_list(L, -1, "heights[1]", SN_HEIGHTFIELD_MAX_SIDE);
    float *heights = push_buffer(L, (size_t)row_count * column_count, sizeof *heights);
    char form[64], name[96];
    snprintf(form, sizeof form, "a list of %d heights, like the first row", column_count);
    for (int row = 0; row < row_count; row++) {
        lua_rawgeti(L, options.heights, row + 1);
        check_floats(L, -1, item_name(name, "heights", row), form, heights + (size_t)row * column_count,
                     column_count);
        lua_pop(L, 1);
    }
    sn_error error;
    return return_shape(
        L,
        sn_shape_create_heightfield(begin_shape(L), heights, column_count, row_count, options.cell, &error),
        &error);
}

static int physics_compound(lua_State *L)
{
    static const option rows[] = {
        {"shape", &OPTION_SHAPE, offsetof(sn_shape_child, shape), .required = true},
        {"position", &OPTION_VEC3, offsetof(sn_shape_child, transform.position)},
        {"rotation", &OPTION_QUAT, offsetof(sn_shape_child, transform.rotation)},
        {0},
    };
    int count = check_list(L, 1, "the parts of a compound", SN_COMPOUND_MAX_CHILDREN);
    sn_shape_child *children = push_buffer(L, count, sizeof *children);
    for (int i = 0; i < count; i++) {
        char name[96];
        children[i].transform = SN_TRANSFORM_IDENTITY;
        lua_rawgeti(L, 1, i + 1);
        read_options(L, -1, item_name(name, "physics.compound", i), rows, &children[i]);
    }
    sn_error error;
    return return_shape(L, sn_shape_create_compound(begin_shape(L), children, count, &error), &error);
}

static int physics_prism(lua_State *L)
{
    float depth = check_float(L, 2, "depth");
    int count;
    const sn_vec2 *points = check_points_2d(L, 1, "points", &count);
    sn_error error;
    return return_shape(L, sn_shape_create_prism(begin_shape(L), points, count, depth, &error), &error);
}

static int get_type(lua_State *L)
{
    lua_pushstring(L, sn_shape_type_name(sn_shape_get_type(check_shape(L, 1, "self"))));
    return 1;
}

static int get_size(lua_State *L)
{
    return return_vec3(L, sn_shape_size(check_shape(L, 1, "self")));
}

static int get_volume(lua_State *L)
{
    return return_number(L, sn_shape_mass_properties(check_shape(L, 1, "self")).volume);
}

static int shape_equal(lua_State *L)
{
    const object *a = to_object(L, 1, &SHAPE_KIND), *b = to_object(L, 2, &SHAPE_KIND);
    const sn_shape *first = a ? value_of(a)->shape : NULL, *second = b ? value_of(b)->shape : NULL;
    lua_pushboolean(L, first && second && sn_shape_hash(first) == sn_shape_hash(second));
    return 1;
}

// Another finalizer may have resurrected the value, and this one may run in the middle of a call that is
// using it. So the shape is released only when it is finalized a second time, with no use in between.
static int shape_collect(lua_State *L)
{
    const object *self = to_object(L, 1, &SHAPE_KIND);
    shape_value *value = self ? value_of(self) : NULL;
    if (value && value->seems_unused) {
        sn_shape_release(heap_of(L), value->shape);
        value->shape = NULL;
    } else if (value) {
        value->seems_unused = true;
        lua_getmetatable(L, 1);
        lua_setmetatable(L, 1); // marks it for finalization again
    }
    return 0;
}

static bool shape_exists(lua_State *L, const object *self)
{
    (void)L;
    return value_of(self)->shape != NULL;
}

static const object_kind SHAPE_KIND = {
    .name = "shape",
    .payload_size = sizeof(shape_value),
    .properties = (const property[]){{"type", get_type}, {"size", get_size}, {"volume", get_volume}, {0}},
    .metamethods = (const luaL_Reg[]){{"__eq", shape_equal}, {"__gc", shape_collect}, {0}},
    .exists = shape_exists,
};

static void read_shape(lua_State *L, int index, const option *row, void *value)
{
    *(sn_shape **)value = check_shape(L, index, row->name);
}

static void push_shape_option(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_shape(L, *(const sn_shape *const *)value);
}

const option_type OPTION_SHAPE = {read_shape, push_shape_option};

void open_shapes(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"sphere", physics_sphere},
        {"box", physics_box},
        {"capsule", physics_capsule},
        {"cylinder", physics_cylinder},
        {"hull", physics_hull},
        {"mesh", physics_mesh},
        {"heightfield", physics_heightfield},
        {"compound", physics_compound},
        {"prism", physics_prism},
        {0},
    };
    object_kind_register(L, &SHAPE_KIND);
    module_add(L, "physics", functions, NULL);
}

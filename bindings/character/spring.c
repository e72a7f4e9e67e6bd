// character:spring, and the value that it returns.
#include <sinew/character/spring.h>

#include "character/character.h"
#include "character/open.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

typedef struct spring_options {
    sn_spring_def def;
    const sn_model *model;
    object_labels labels;
} spring_options;

static void read_root(lua_State *L, int index, const option *row, void *value)
{
    spring_options *options = value;
    options->def.root = check_joint(L, index, options->model, row->name);
}

static void push_root(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const spring_options *options = value;
    lua_pushstring(L, sn_skeleton_joint_name(options->model->skeleton, options->def.root));
}

// A number is a multiple of the world's gravity, and a vector replaces it.
static void read_gravity(lua_State *L, int index, const option *row, void *value)
{
    sn_spring_def *def = value;
    bool is_scale = lua_type(L, index) == LUA_TNUMBER;
    def->gravity_scale = is_scale ? check_float(L, index, row->name) : 0;
    def->pull = is_scale ? SN_VEC3_ZERO : check_vec3(L, index, row->name);
}

static void push_gravity(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_spring_def *def = value;
    if (sn_vec3_equal(def->pull, SN_VEC3_ZERO))
        push_float(L, def->gravity_scale);
    else
        push_vec3(L, def->pull);
}

static void read_max_angle(lua_State *L, int index, const option *row, void *value)
{
    sn_spring_def *def = value;
    def->has_max_angle = !lua_isnil(L, index);
    def->max_angle = def->has_max_angle ? check_float(L, index, row->name) : 0;
}

static void push_max_angle(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_spring_def *def = value;
    push_float(L, def->has_max_angle ? def->max_angle : SN_PI);
}

static const option_type OPTION_MAX_ANGLE = {read_max_angle, push_max_angle, .takes_nil = true};
static const option_type OPTION_ROOT = {read_root, push_root};
static const option_type OPTION_GRAVITY = {read_gravity, push_gravity};

#define DEF(field) offsetof(spring_options, def.field)

static const option SPRING_OPTIONS[] = {
    {"root", &OPTION_ROOT, 0, .required = true, .fixed = true},
    {"hertz", &OPTION_FLOAT, DEF(hertz)},
    {"damping", &OPTION_FLOAT, DEF(damping)},
    {"drag", &OPTION_FLOAT, DEF(drag)},
    {"gravity", &OPTION_GRAVITY, offsetof(spring_options, def)},
    {"radius", &OPTION_FLOAT, DEF(radius)},
    {"collide", &OPTION_BOOLEAN, DEF(collide)},
    {"max_angle", &OPTION_MAX_ANGLE, offsetof(spring_options, def)},
    {"max_distance", &OPTION_FLOAT, DEF(max_distance)},
    OBJECT_LABEL_OPTIONS(spring_options, labels),
    {0},
};

static sn_spring_id spring_at(lua_State *L, int index)
{
    return (sn_spring_id){((const object *)lua_touserdata(L, index))->handle};
}

static void describe_spring(lua_State *L, int index, void *def)
{
    spring_options *options = def;
    options->def = sn_spring_describe(cast_of(L), spring_at(L, index));
    options->model = sn_character_model(cast_of(L), options->def.character);
}

static void update_spring(lua_State *L, int index, const void *def)
{
    const spring_options *options = def;
    sn_error error;
    check_success(L, sn_spring_update(cast_of(L), spring_at(L, index), &options->def, &error), &error);
}

static void destroy_spring(lua_State *L, int index)
{
    sn_spring_destroy(cast_of(L), spring_at(L, index));
}

static bool spring_exists(lua_State *L, const object *self)
{
    return sn_spring_is_alive(cast_of(L), (sn_spring_id){self->handle});
}

static const object_kind SPRING_KIND = {
    .name = "spring",
    .options = SPRING_OPTIONS,
    .describe = describe_spring,
    .update = update_spring,
    .destroy = destroy_spring,
    .exists = spring_exists,
};

static int character_spring(lua_State *L)
{
    spring_options options = {.def = sn_default_spring_def()};
    options.def.character = check_character_to_change(L);
    options.model = sn_character_model(cast_of(L), options.def.character);
    read_options(L, 2, "spring", SPRING_OPTIONS, &options);

    object_push_new(L, &SPRING_KIND);
    object_set_labels(L, -1, options.labels);
    sn_error error;
    sn_spring_id spring = sn_spring_create(cast_of(L), &options.def, &error);
    check_success(L, !sn_handle_is_null(spring.handle), &error);
    object_activate(L, -1, spring.handle);
    return 1;
}

void open_springs(lua_State *L)
{
    object_kind_register(L, &SPRING_KIND);
    object_kind_extend(L, &CHARACTER_KIND, (const luaL_Reg[]){{"spring", character_spring}, {0}}, NULL);
}

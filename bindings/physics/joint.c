#include "physics/joint.h"

#include <string.h>

#include <sinew/physics/joint.h>

#include "physics/body.h"
#include "physics/open.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

enum { SLOT_A = OBJECT_FIRST_SLOT, SLOT_B, SLOT_END };

typedef struct joint_options {
    sn_joint_def def;
    int a, b, anchor, anchor_b, axis, up, length; // stack indices, or 0
    object_labels labels;
} joint_options;

static const char *const TYPE_NAMES[] = {"ball",     "hinge", "slider", "fixed",
                                         "distance", "cone",  "wheel",  NULL};

#define DEF(field) offsetof(joint_options, def.field)

static const option MOTOR_OPTIONS[] = {
    {"speed", &OPTION_FLOAT, DEF(motor.speed)},
    {"max_force", &OPTION_FLOAT, DEF(motor.max_force), &RANGE_NOT_NEGATIVE},
    {0},
};

// A spring has a frequency or a stiffness: setting one drops the other. These take the whole of the options.

static void read_hertz(lua_State *L, int index, const option *row, void *value)
{
    sn_joint_spring *spring = &((sn_joint_def *)value)->spring;
    spring->hertz = check_float_in(L, index, row->name, RANGE_NOT_NEGATIVE.low, RANGE_NOT_NEGATIVE.high);
    spring->stiffness = 0;
}

static void read_stiffness(lua_State *L, int index, const option *row, void *value)
{
    sn_joint_spring *spring = &((sn_joint_def *)value)->spring;
    spring->stiffness = check_float_in(L, index, row->name, RANGE_NOT_NEGATIVE.low, RANGE_NOT_NEGATIVE.high);
    spring->hertz = 0;
}

static void push_if(lua_State *L, bool is_there, float value)
{
    if (is_there)
        push_float(L, value);
    else
        lua_pushnil(L);
}

static void push_hertz(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_joint_spring *spring = &((const sn_joint_def *)value)->spring;
    push_if(L, spring->stiffness == 0, spring->hertz);
}

static void push_stiffness(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_joint_spring *spring = &((const sn_joint_def *)value)->spring;
    push_if(L, spring->stiffness > 0, spring->stiffness);
}

static const option_type OPTION_HERTZ = {read_hertz, push_hertz};
static const option_type OPTION_STIFFNESS = {read_stiffness, push_stiffness};

static const option SPRING_OPTIONS[] = {
    {"hertz", &OPTION_HERTZ},
    {"stiffness", &OPTION_STIFFNESS},
    {"damping", &OPTION_FLOAT, DEF(spring.damping), &RANGE_NOT_NEGATIVE},
    {"target", &OPTION_FLOAT, DEF(spring.target)},
    {0},
};

static sn_joint_id joint_at(lua_State *L, int index)
{
    return (sn_joint_id){((const object *)lua_touserdata(L, index))->handle};
}

static void describe_joint(lua_State *L, int index, void *def)
{
    ((joint_options *)def)->def = sn_joint_describe(world_of(L), joint_at(L, index));
}

static void update_joint(lua_State *L, int index, const void *def)
{
    sn_error error;
    check_success(
        L, sn_joint_update(world_of(L), joint_at(L, index), &((const joint_options *)def)->def, &error),
        &error);
}

static bool joint_exists(lua_State *L, const object *self)
{
    return sn_joint_is_alive(world_of(L), (sn_joint_id){self->handle});
}

// joint.motor and joint.spring are views of the joint, so that `joint.motor.speed = 2` takes effect.
static const object_kind MOTOR_KIND = {.name = "motor",
                                       .options = MOTOR_OPTIONS,
                                       .describe = describe_joint,
                                       .update = update_joint,
                                       .exists = joint_exists};
static const object_kind SPRING_KIND = {.name = "joint_spring",
                                        .options = SPRING_OPTIONS,
                                        .describe = describe_joint,
                                        .update = update_joint,
                                        .exists = joint_exists};

// The types below take the whole options struct as their value.

static void require_type(lua_State *L, const sn_joint_def *def, bool applies, const char *name)
{
    if (!applies)
        raise_error(L, "a \"%s\" joint takes no \"%s\"", TYPE_NAMES[def->type], name);
}

static bool has_range(const sn_joint_def *def, const option *row)
{
    if (strcmp(row->name, "twist") == 0)
        return def->type == SN_JOINT_CONE;
    return def->type == SN_JOINT_HINGE || def->type == SN_JOINT_SLIDER || def->type == SN_JOINT_DISTANCE ||
           def->type == SN_JOINT_WHEEL;
}

static void read_range(lua_State *L, int index, const option *row, void *value)
{
    sn_joint_def *def = value;
    require_type(L, def, has_range(def, row), row->name);
    def->limited = !lua_isnil(L, index);
    if (!def->limited)
        return;
    float range[2];
    check_floats(L, index, row->name, "{ low, high }", range, 2);
    def->lower = range[0];
    def->upper = range[1];
}

static void push_range(lua_State *L, const option *row, const void *value)
{
    const sn_joint_def *def = value;
    if (def->limited && has_range(def, row))
        push_floats(L, (const float[]){def->lower, def->upper}, 2);
    else
        lua_pushnil(L);
}

static void read_swing(lua_State *L, int index, const option *row, void *value)
{
    sn_joint_def *def = value;
    require_type(L, def, def->type == SN_JOINT_CONE, row->name);
    def->swing = check_float(L, index, row->name);
}

static void push_swing(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_joint_def *def = value;
    push_if(L, def->type == SN_JOINT_CONE, def->swing);
}

static void read_steer(lua_State *L, int index, const option *row, void *value)
{
    sn_joint_def *def = value;
    require_type(L, def, def->type == SN_JOINT_WHEEL, row->name);
    def->steer = check_float(L, index, row->name);
}

static void push_steer(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_joint_def *def = value;
    push_if(L, def->type == SN_JOINT_WHEEL, def->steer);
}

static void read_motor(lua_State *L, int index, const option *row, void *value)
{
    sn_joint_def *def = value;
    if (lua_isnil(L, index)) {
        def->motor = (sn_joint_motor){0};
        return;
    }
    require_type(L, def, def->type != SN_JOINT_FIXED, row->name);
    if (to_object(L, index, &MOTOR_KIND)) {
        def->motor = sn_joint_describe(world_of(L), joint_at(L, index)).motor;
        return;
    }
    if (!def->motor.is_fitted)
        def->motor = (sn_joint_motor){.max_force = -1, .is_fitted = true};
    read_options(L, index, row->name, MOTOR_OPTIONS, value);
    if (def->motor.max_force < 0)
        raise_error(L, "motor needs the option \"max_force\"");
}

static bool has_spring(const sn_joint_def *def)
{
    return def->spring.hertz > 0 || def->spring.stiffness > 0;
}

static bool has_key(lua_State *L, int table, const char *key)
{
    bool is_there = lua_getfield(L, table, key) != LUA_TNIL;
    lua_pop(L, 1);
    return is_there;
}

static void read_spring(lua_State *L, int index, const option *row, void *value)
{
    sn_joint_def *def = value;
    if (lua_isnil(L, index)) {
        def->spring = (sn_joint_spring){0};
    } else if (to_object(L, index, &SPRING_KIND)) {
        def->spring = sn_joint_describe(world_of(L), joint_at(L, index)).spring;
    } else {
        if (lua_istable(L, index) && has_key(L, index, "hertz") && has_key(L, index, "stiffness"))
            raise_error(L, "a spring takes \"hertz\" or \"stiffness\", not both");
        if (!has_spring(def))
            def->spring = (sn_joint_spring){.hertz = 4, .damping = 0.7f};
        read_options(L, index, row->name, SPRING_OPTIONS, value);
    }
}

// A property's getter finds the joint at index 1.
static void push_view(lua_State *L, const object_kind *kind, bool is_on)
{
    if (is_on)
        object_push_new(L, kind)->handle = joint_at(L, 1).handle;
    else
        lua_pushnil(L);
}

static void push_motor(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_view(L, &MOTOR_KIND, ((const sn_joint_def *)value)->motor.is_fitted);
}

static void push_spring(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_view(L, &SPRING_KIND, has_spring(value));
}

static void read_break_force(lua_State *L, int index, const option *row, void *value)
{
    *(float *)value = lua_isnil(L, index)
                          ? 0
                          : check_float_in(L, index, row->name, RANGE_POSITIVE.low, RANGE_POSITIVE.high);
}

static void push_break_force(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_if(L, *(const float *)value > 0, *(const float *)value);
}

// The type comes first among the rows, since it decides the defaults of the others.
static void read_type(lua_State *L, int index, const option *row, void *value)
{
    *(sn_joint_def *)value =
        sn_default_joint_def((sn_joint_type)check_choice(L, index, "joint type", row->detail));
}

static void push_type(lua_State *L, const option *row, const void *value)
{
    OPTION_CHOICE.push(L, row, &((const sn_joint_def *)value)->type);
}

static const option_type OPTION_JOINT_TYPE = {read_type, push_type};
static const option_type OPTION_RANGE = {read_range, push_range, .takes_nil = true};
static const option_type OPTION_SWING = {read_swing, push_swing};
static const option_type OPTION_STEER = {read_steer, push_steer};
static const option_type OPTION_MOTOR = {read_motor, push_motor, .takes_nil = true};
static const option_type OPTION_SPRING = {read_spring, push_spring, .takes_nil = true};
const option_type OPTION_BREAK_FORCE = {read_break_force, push_break_force, .takes_nil = true};

static const option JOINT_OPTIONS[] = {
    {"type", &OPTION_JOINT_TYPE, 0, TYPE_NAMES, .fixed = true},
    {"a", &OPTION_ANY, offsetof(joint_options, a), .required = true},
    {"b", &OPTION_ANY, offsetof(joint_options, b)},
    {"anchor", &OPTION_ANY, offsetof(joint_options, anchor)},
    {"anchor_b", &OPTION_ANY, offsetof(joint_options, anchor_b)},
    {"axis", &OPTION_ANY, offsetof(joint_options, axis)},
    {"up", &OPTION_ANY, offsetof(joint_options, up)},
    {"length", &OPTION_ANY, offsetof(joint_options, length)},
    {"limits", &OPTION_RANGE},
    {"twist", &OPTION_RANGE},
    {"swing", &OPTION_SWING},
    {"steer", &OPTION_STEER},
    {"motor", &OPTION_MOTOR},
    {"spring", &OPTION_SPRING},
    {"friction", &OPTION_FLOAT, DEF(friction)},
    {"damping", &OPTION_FLOAT, DEF(damping)},
    {"break_force", &OPTION_BREAK_FORCE, DEF(break_force)},
    {"collide", &OPTION_BOOLEAN, DEF(collide)},
    OBJECT_LABEL_OPTIONS(joint_options, labels),
    {0},
};

static sn_vec3 anchor_or_origin(lua_State *L, int index, const char *what, sn_body_id body)
{
    return index ? check_vec3(L, index, what) : sn_body_transform(world_of(L), body).position;
}

static void place_joint(lua_State *L, joint_options *options)
{
    sn_joint_def *def = &options->def;
    bool is_distance = def->type == SN_JOINT_DISTANCE;
    require_type(L, def, is_distance || !options->anchor_b, "anchor_b");
    require_type(L, def, is_distance || !options->length, "length");
    require_type(L, def, def->type == SN_JOINT_WHEEL || !options->up, "up");
    if (is_distance && !options->b && !options->anchor_b)
        raise_error(L, "a distance joint to the world needs \"anchor_b\", the point that it hangs from");
    def->a = check_body(L, options->a, "a");
    if (options->b)
        def->b = check_body(L, options->b, "b");
    sn_vec3 anchor = anchor_or_origin(L, options->anchor, "anchor", def->a);
    sn_vec3 anchor_b = is_distance ? anchor_or_origin(L, options->anchor_b, "anchor_b", def->b) : anchor;
    sn_vec3 axis = options->axis                 ? check_direction(L, options->axis, "axis")
                   : def->type == SN_JOINT_WHEEL ? SN_VEC3_X
                                                 : SN_VEC3_Y;
    sn_error error;
    check_success(L, sn_joint_def_place(world_of(L), def, anchor, anchor_b, axis, &error), &error);
    if (def->type == SN_JOINT_WHEEL)
        sn_joint_def_place_up(world_of(L), def,
                              options->up ? check_direction(L, options->up, "up") : SN_VEC3_Y);
    if (options->length)
        def->length = check_float(L, options->length, "length");
}

static int physics_joint(lua_State *L)
{
    check_may_change(L);
    joint_options options = {.def = sn_default_joint_def(SN_JOINT_BALL)};
    read_options(L, 1, "physics.joint", JOINT_OPTIONS, &options);
    place_joint(L, &options);

    object_push_new(L, &JOINT_KIND);
    object_set_labels(L, -1, options.labels);
    lua_pushvalue(L, options.a);
    lua_setiuservalue(L, -2, SLOT_A);
    if (options.b) {
        lua_pushvalue(L, options.b);
        lua_setiuservalue(L, -2, SLOT_B);
    }
    sn_error error;
    sn_joint_id joint = sn_joint_create(world_of(L), &options.def, &error);
    check_success(L, !sn_handle_is_null(joint.handle), &error);
    object_activate(L, -1, joint.handle);
    return 1;
}

static sn_joint_state own_state(lua_State *L)
{
    return sn_joint_get_state(world_of(L), joint_at(L, 1));
}

static int return_slot(lua_State *L, int slot)
{
    lua_getiuservalue(L, 1, slot);
    return 1;
}

static int get_a(lua_State *L)
{
    return return_slot(L, SLOT_A);
}

static int get_b(lua_State *L)
{
    return return_slot(L, SLOT_B);
}

static int get_angle(lua_State *L)
{
    return return_number(L, own_state(L).angle);
}

static int get_swing_angle(lua_State *L)
{
    return return_number(L, own_state(L).swing);
}

static int get_offset(lua_State *L)
{
    return return_number(L, own_state(L).offset);
}

static int get_speed(lua_State *L)
{
    return return_number(L, own_state(L).speed);
}

static int get_force(lua_State *L)
{
    return return_vec3(L, own_state(L).force);
}

static int get_torque(lua_State *L)
{
    return return_vec3(L, own_state(L).torque);
}

static int get_anchor(lua_State *L)
{
    return return_vec3(L, own_state(L).frame_a.position);
}

static int get_anchor_b(lua_State *L)
{
    return return_vec3(L, own_state(L).frame_b.position);
}

static int get_axis(lua_State *L)
{
    return return_vec3(L, sn_quat_rotate(own_state(L).frame_b.rotation, SN_VEC3_Z));
}

static int get_up(lua_State *L)
{
    sn_joint_def def = sn_joint_describe(world_of(L), joint_at(L, 1));
    // Steering turns b's frame about it, and so leaves it where it is.
    return def.type == SN_JOINT_WHEEL ? return_vec3(L, sn_quat_rotate(own_state(L).frame_b.rotation, def.up))
                                      : 0;
}

static int get_length(lua_State *L)
{
    push_float(L, sn_joint_describe(world_of(L), joint_at(L, 1)).length);
    return 1;
}

static int set_length(lua_State *L)
{
    joint_options options;
    describe_joint(L, 1, &options);
    require_type(L, &options.def, options.def.type == SN_JOINT_DISTANCE, "length");
    options.def.length = check_float(L, 3, "length");
    update_joint(L, 1, &options);
    return 0;
}

static void destroy_joint(lua_State *L, int index)
{
    sn_joint_destroy(world_of(L), joint_at(L, index));
}

static const property PROPERTIES[] = {
    {"a", get_a, .outlives = true},
    {"b", get_b, .outlives = true},
    {"angle", get_angle},
    {"swing_angle", get_swing_angle},
    {"offset", get_offset},
    {"speed", get_speed},
    {"force", get_force},
    {"torque", get_torque},
    {"anchor", get_anchor},
    {"anchor_b", get_anchor_b},
    {"axis", get_axis},
    {"up", get_up},
    {"length", get_length, set_length},
    {0},
};

const object_kind JOINT_KIND = {
    .name = "joint",
    .slot_count = SLOT_END - OBJECT_FIRST_SLOT,
    .properties = PROPERTIES,
    .events = (const char *const[]){"break", NULL},
    .options = JOINT_OPTIONS,
    .describe = describe_joint,
    .update = update_joint,
    .destroy = destroy_joint,
    .exists = joint_exists,
};

void open_joints(lua_State *L)
{
    object_kind_register(L, &JOINT_KIND);
    object_kind_register(L, &MOTOR_KIND);
    object_kind_register(L, &SPRING_KIND);
    module_add(L, "physics", (const luaL_Reg[]){{"joint", physics_joint}, {0}}, NULL);
}

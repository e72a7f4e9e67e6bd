#include "physics/body.h"

#include <sinew/character/balance.h>
#include <sinew/character/cast.h>
#include <sinew/character/character.h>

#include "model/model.h"
#include "physics/body_options.h"
#include "physics/collision_filter.h"
#include "physics/open.h"
#include "support/check.h"
#include "support/events.h"
#include "support/game.h"
#include "support/material_option.h"
#include "support/vectors.h"

enum { SLOT_GROUP = OBJECT_FIRST_SLOT, SLOT_MODEL, SLOT_BONE, SLOT_END };

static const char *const EVENT_NAMES[] = {"contact", "separate", "enter", "exit",   "filter",
                                          "sleep",   "wake",     "lost",  "impact", NULL};

static sn_appearances *appearances_of(lua_State *L)
{
    return sn_simulation_appearances(game_of(L)->simulation);
}

// Unchecked: for a value that is known to be a body, as in a property's getter.
static sn_body_id body_at(lua_State *L, int index)
{
    return (sn_body_id){((const object *)lua_touserdata(L, index))->handle};
}

sn_body_id check_body(lua_State *L, int index, const char *what)
{
    return (sn_body_id){check_object(L, index, &BODY_KIND, what)->handle};
}

static sn_body_id check_body_to_change(lua_State *L)
{
    return (sn_body_id){check_self_to_change(L, &BODY_KIND)->handle};
}

void push_body(lua_State *L, sn_body_id body, uint64_t owner)
{
    if (object_push_by_handle(L, &BODY_KIND, body.handle))
        return;
    lua_pop(L, 1);
    object_push_new(L, &BODY_KIND);
    sn_character_id character = sn_owner_character(owner);
    if (!sn_handle_is_null(character.handle)) {
        object_push_by_handle(L, game_of(L)->character_kind, character.handle);
        lua_setiuservalue(L, -2, OBJECT_CHARACTER);
    }
    const sn_model *model = sn_character_model(cast_of(L), character);
    if (model && sn_owner_joint(owner) >= 0) {
        lua_pushstring(L, sn_skeleton_joint_name(model->skeleton, sn_owner_joint(owner)));
        lua_setiuservalue(L, -2, SLOT_BONE);
    }
    object_register(L, -1, body.handle);
}

void push_collider(lua_State *L, sn_body_id body, uint64_t owner)
{
    if (sn_owner_is_capsule(owner))
        object_push_by_handle(L, game_of(L)->character_kind, sn_owner_character(owner).handle);
    else
        push_body(L, body, owner);
}

static void describe_body(lua_State *L, int index, void *def)
{
    body_options *options = def;
    options->def = sn_body_describe(world_of(L), body_at(L, index));
    options->look = sn_body_appearance(appearances_of(L), body_at(L, index).handle);
}

static void update_body(lua_State *L, int index, const void *def)
{
    const body_options *options = def;
    check_material_names(L, &options->look.materials, options->look.model);
    sn_error error;
    check_success(L, sn_body_update(world_of(L), body_at(L, index), &options->def, &error), &error);
    sn_set_body_appearance(appearances_of(L), body_at(L, index).handle, options->look);
    keep_group(L, index, SLOT_GROUP, options->def.group);
}

static int physics_body(lua_State *L)
{
    check_may_change(L);
    body_options options = {.def = sn_default_body_def(), .look = sn_default_appearance()};
    read_options(L, 1, "physics.body", BODY_OPTIONS, &options);
    if (options.model)
        options.look.model = check_model(L, options.model, "model");
    check_material_names(L, &options.look.materials, options.look.model);

    object_push_new(L, &BODY_KIND);
    object_set_labels(L, -1, options.labels);
    keep_group(L, -1, SLOT_GROUP, options.def.group);
    if (options.model) {
        lua_pushvalue(L, options.model);
        lua_setiuservalue(L, -2, SLOT_MODEL);
    }
    sn_error error;
    sn_body_id body = sn_body_create(world_of(L), &options.def, &error);
    check_success(L, !sn_handle_is_null(body.handle), &error);
    if (!sn_appearance_is_default(&options.look))
        sn_set_body_appearance(appearances_of(L), body.handle, options.look);
    object_activate(L, -1, body.handle);
    return 1;
}

static inline int return_xyz(lua_State *L, sn_vec3 v)
{
    lua_pushnumber(L, v.x);
    lua_pushnumber(L, v.y);
    lua_pushnumber(L, v.z);
    return 3;
}

typedef bool vector_setter(sn_world *world, sn_body_id body, sn_vec3 value, sn_error *error);

static int apply_vector(lua_State *L, vector_setter *set, sn_body_id body, sn_vec3 value)
{
    sn_error error;
    check_success(L, set(world_of(L), body, value, &error), &error);
    return 0;
}

static int teleport(lua_State *L, sn_transform transform)
{
    sn_error error;
    check_success(L, sn_body_teleport(world_of(L), body_at(L, 1), transform, &error), &error);
    return 0;
}

static sn_transform transform_as_drawn(lua_State *L, sn_body_id body)
{
    sn_transform before = sn_body_previous_transform(world_of(L), body);
    return sn_transform_lerp(before, sn_body_transform(world_of(L), body), game_of(L)->alpha);
}

// In sinew.draw, the transform is interpolated between the last two ticks.
static inline sn_transform transform_of(lua_State *L, sn_body_id body)
{
    return game_of(L)->alpha < 1 ? transform_as_drawn(L, body) : sn_body_transform(world_of(L), body);
}

static sn_transform own_transform(lua_State *L)
{
    return transform_of(L, body_at(L, 1));
}

static int get_position(lua_State *L)
{
    return return_vec3(L, own_transform(L).position);
}

static int set_position(lua_State *L)
{
    return teleport(L, (sn_transform){check_vec3(L, 3, "position"), own_transform(L).rotation});
}

static int get_rotation(lua_State *L)
{
    return return_quat(L, own_transform(L).rotation);
}

static int set_rotation(lua_State *L)
{
    return teleport(L, (sn_transform){own_transform(L).position, check_quat(L, 3, "rotation")});
}

static int get_velocity(lua_State *L)
{
    return return_vec3(L, sn_body_velocity(world_of(L), body_at(L, 1)));
}

static int set_velocity(lua_State *L)
{
    return apply_vector(L, sn_body_set_velocity, body_at(L, 1), check_vec3(L, 3, "velocity"));
}

static int get_angular_velocity(lua_State *L)
{
    return return_vec3(L, sn_body_angular_velocity(world_of(L), body_at(L, 1)));
}

static int set_angular_velocity(lua_State *L)
{
    return apply_vector(L, sn_body_set_angular_velocity, body_at(L, 1), check_vec3(L, 3, "angular_velocity"));
}

static int get_center_of_mass(lua_State *L)
{
    return return_vec3(L, sn_body_center_of_mass(world_of(L), body_at(L, 1)));
}

static int get_inertia(lua_State *L)
{
    sn_mat3 inertia = sn_body_inertia(world_of(L), body_at(L, 1));
    push_vec3_list(L, (const sn_vec3[]){inertia.x, inertia.y, inertia.z}, 3);
    return 1;
}

static int get_mass(lua_State *L)
{
    push_float(L, sn_body_mass(world_of(L), body_at(L, 1)));
    return 1;
}

static int set_mass(lua_State *L)
{
    body_options options;
    describe_body(L, 1, &options);
    options.def.mass = check_float_in(L, 3, "mass", RANGE_POSITIVE.low, RANGE_POSITIVE.high);
    update_body(L, 1, &options);
    return 0;
}

static int get_awake(lua_State *L)
{
    lua_pushboolean(L, sn_body_is_awake(world_of(L), body_at(L, 1)));
    return 1;
}

static int set_awake(lua_State *L)
{
    sn_error error;
    check_success(L, sn_body_set_awake(world_of(L), body_at(L, 1), check_boolean(L, 3, "awake"), &error),
                  &error);
    return 0;
}

static int get_model(lua_State *L)
{
    lua_getiuservalue(L, 1, SLOT_MODEL);
    return 1;
}

static int set_model(lua_State *L)
{
    sn_appearance look = sn_body_appearance(appearances_of(L), body_at(L, 1).handle);
    look.model = lua_isnil(L, 3) ? NULL : check_model(L, 3, "model");
    sn_set_body_appearance(appearances_of(L), body_at(L, 1).handle, look);
    lua_setiuservalue(L, 1, SLOT_MODEL);
    return 0;
}

static int get_bone(lua_State *L)
{
    lua_getiuservalue(L, 1, SLOT_BONE);
    return 1;
}

// The limb of a balancing character follows its animation until something pushes it. The push is checked
// first, so that one which is refused changes nothing.
static void disturb_owner(lua_State *L, sn_body_id body, const sn_push *push)
{
    uint64_t owner = sn_body_owner(world_of(L), body);
    if (!owner || !sn_character_can_be_disturbed(cast_of(L), sn_owner_character(owner)))
        return;
    sn_error error;
    check_success(L, sn_body_check_push(world_of(L), body, push, &error), &error);
    sn_character_disturb(cast_of(L), sn_owner_character(owner));
}

static bool owner_takes_in_stride(lua_State *L, sn_body_id body, const sn_push *push)
{
    uint64_t owner = sn_body_owner(world_of(L), body);
    if (!owner || sn_owner_is_capsule(owner) || !sn_body_check_push(world_of(L), body, push, NULL))
        return false;
    float seconds =
        push->is_impulse ? 1 : (float)(1 / sn_simulation_get_settings(game_of(L)->simulation).tick_rate);
    return sn_character_take_in_stride(
        cast_of(L), sn_owner_character(owner), sn_vec3_scale(push->linear, seconds),
        push->point ? *push->point : sn_body_center_of_mass(world_of(L), body));
}

static int apply_push(lua_State *L, sn_body_id body, const sn_push *push)
{
    if (owner_takes_in_stride(L, body, push))
        return 0;
    disturb_owner(L, body, push);
    sn_error error;
    check_success(L,
                  push->is_impulse
                      ? sn_body_apply_impulse(world_of(L), body, push->linear, push->point, &error)
                      : sn_body_apply_force(world_of(L), body, push->linear, push->point, &error),
                  &error);
    return 0;
}

static int push_at_point(lua_State *L, bool is_impulse, const char *what)
{
    sn_body_id body = check_body_to_change(L);
    sn_vec3 push = check_vec3(L, 2, what), point = opt_vec3(L, 3, "the point", SN_VEC3_ZERO);
    return apply_push(
        L, body, &(sn_push){push, .point = lua_isnoneornil(L, 3) ? NULL : &point, .is_impulse = is_impulse});
}

static int twist_body(lua_State *L, bool is_impulse, const char *what)
{
    sn_body_id body = check_body_to_change(L);
    sn_push push = {.angular = check_vec3(L, 2, what), .is_impulse = is_impulse};
    disturb_owner(L, body, &push);
    return apply_vector(L, is_impulse ? sn_body_apply_angular_impulse : sn_body_apply_torque, body,
                        push.angular);
}

static int body_apply_impulse(lua_State *L)
{
    return push_at_point(L, true, "the impulse");
}

static int body_apply_force(lua_State *L)
{
    return push_at_point(L, false, "the force");
}

static int body_apply_force_xyz(lua_State *L)
{
    sn_body_id body = check_body_to_change(L);
    float x = check_float(L, 2, "x"), y = check_float(L, 3, "y"), z = check_float(L, 4, "z");
    return apply_push(L, body, &(sn_push){.linear = sn_v3(x, y, z)});
}

static int body_apply_torque(lua_State *L)
{
    return twist_body(L, false, "the torque");
}

static int body_apply_angular_impulse(lua_State *L)
{
    return twist_body(L, true, "the angular impulse");
}

static int body_move_to(lua_State *L)
{
    sn_body_id body = check_body_to_change(L);
    sn_transform target = own_transform(L);
    target.position = check_vec3(L, 2, "position");
    target.rotation = opt_quat(L, 3, "rotation", target.rotation);
    sn_error error;
    check_success(
        L,
        sn_body_move_to(world_of(L), body, target, (float)sn_simulation_dt(game_of(L)->simulation), &error),
        &error);
    return 0;
}

static int body_to_world(lua_State *L)
{
    sn_transform transform = transform_of(L, check_body(L, 1, "self"));
    return return_vec3(L, sn_transform_point(transform, check_vec3(L, 2, "the point")));
}

static int body_to_local(lua_State *L)
{
    sn_transform transform = transform_of(L, check_body(L, 1, "self"));
    return return_vec3(L, sn_transform_unpoint(transform, check_vec3(L, 2, "the point")));
}

static int body_velocity_at(lua_State *L)
{
    sn_body_id body = check_body(L, 1, "self");
    return return_vec3(L, sn_body_point_velocity(world_of(L), body, check_vec3(L, 2, "the point")));
}

static int body_position_xyz(lua_State *L)
{
    return return_xyz(L, transform_of(L, check_body(L, 1, "self")).position);
}

static int body_velocity_xyz(lua_State *L)
{
    return return_xyz(L, sn_body_velocity(world_of(L), check_body(L, 1, "self")));
}

static void destroy_body(lua_State *L, int index)
{
    sn_body_destroy(world_of(L), body_at(L, index));
}

static bool body_exists(lua_State *L, const object *self)
{
    return sn_body_is_alive(world_of(L), (sn_body_id){self->handle});
}

// The world reports only what has a handler. A limb always reports its contacts, which its character needs.
static void ask_for_events(lua_State *L, int index)
{
    const object *self = lua_touserdata(L, index);
    sn_body_def def = sn_body_describe(world_of(L), body_at(L, index));
    if (def.owner == 0)
        def.wants = 0;
    if (object_hears(self, BODY_CONTACT) || object_hears(self, BODY_SEPARATE))
        def.wants |= SN_WANT_CONTACT;
    if (object_hears(self, BODY_ENTER) || object_hears(self, BODY_EXIT))
        def.wants |= SN_WANT_SENSOR;
    if (object_hears(self, BODY_SLEEP) || object_hears(self, BODY_WAKE))
        def.wants |= SN_WANT_SLEEP;
    if (object_hears(self, BODY_FILTER))
        def.wants |= SN_WANT_FILTER;
    def.wants &= ~(uint32_t)SN_WANT_IMPACT;
    if (object_hears(self, BODY_IMPACT))
        def.wants |= SN_WANT_IMPACT;
    sn_error error;
    check_success(L, sn_body_update(world_of(L), body_at(L, index), &def, &error), &error);
}

static const luaL_Reg METHODS[] = {
    {"apply_impulse", body_apply_impulse}, {"apply_angular_impulse", body_apply_angular_impulse},
    {"apply_force", body_apply_force},     {"apply_force_xyz", body_apply_force_xyz},
    {"apply_torque", body_apply_torque},   {"move_to", body_move_to},
    {"to_world", body_to_world},           {"to_local", body_to_local},
    {"velocity_at", body_velocity_at},     {"position_xyz", body_position_xyz},
    {"velocity_xyz", body_velocity_xyz},   {0},
};

// The first four are also options. As properties they skip sn_body_describe, and so are faster.
static const property PROPERTIES[] = {
    {"position", get_position, set_position},
    {"rotation", get_rotation, set_rotation},
    {"velocity", get_velocity, set_velocity},
    {"angular_velocity", get_angular_velocity, set_angular_velocity},
    {"mass", get_mass, set_mass},
    {"awake", get_awake, set_awake},
    {"model", get_model, set_model},
    {"center_of_mass", get_center_of_mass},
    {"inertia", get_inertia},
    {"bone", get_bone, .outlives = true},
    {0},
};

const object_kind BODY_KIND = {
    .name = "body",
    .slot_count = SLOT_END - OBJECT_FIRST_SLOT,
    .methods = METHODS,
    .properties = PROPERTIES,
    .events = EVENT_NAMES,
    .options = BODY_OPTIONS,
    .describe = describe_body,
    .update = update_body,
    .destroy = destroy_body,
    .exists = body_exists,
    .handlers_changed = ask_for_events,
};

void open_bodies(lua_State *L)
{
    object_kind_register(L, &BODY_KIND);
    module_add(L, "physics", (const luaL_Reg[]){{"body", physics_body}, {0}}, NULL);
}

#include "character/character.h"

#include <sinew/character/inspect.h>

#include "character/character_options.h"
#include "character/open.h"
#include "core/hint.h"
#include "physics/body.h"
#include "physics/collision_filter.h"
#include "support/check.h"
#include "support/events.h"
#include "support/game.h"
#include "support/material_option.h"
#include "support/vectors.h"

static const char *const EVENT_NAMES[] = {"contact", "separate", "filter", "state",   "event", "land",
                                          "settle",  "pose",     "crush",  "stagger", "fall",  NULL};

static sn_appearances *appearances_of(lua_State *L)
{
    return sn_simulation_appearances(game_of(L)->simulation);
}

sn_character_id character_at(lua_State *L, int index)
{
    return (sn_character_id){((const object *)lua_touserdata(L, index))->handle};
}

sn_character_id check_character(lua_State *L, int index, const char *what)
{
    return (sn_character_id){check_object(L, index, &CHARACTER_KIND, what)->handle};
}

sn_character_id check_character_to_change(lua_State *L)
{
    return (sn_character_id){check_self_to_change(L, &CHARACTER_KIND)->handle};
}

bool push_character(lua_State *L, sn_character_id character)
{
    return object_push_by_handle(L, &CHARACTER_KIND, character.handle);
}

int check_joint(lua_State *L, int index, const sn_model *model, const char *what)
{
    sn_error error;
    int joint = sn_skeleton_find(model->skeleton, check_string(L, index, what), &error);
    check_success(L, joint >= 0, &error);
    return joint;
}

static void keep_values(lua_State *L, int index, const character_options *options)
{
    index = lua_absindex(L, index);
    keep_group(L, index, CHARACTER_SLOT_GROUP, options->def.group);
    if (options->model) {
        lua_pushvalue(L, options->model);
        lua_setiuservalue(L, index, CHARACTER_SLOT_MODEL);
    }
    if (options->machine) {
        lua_pushvalue(L, options->machine);
        lua_setiuservalue(L, index, CHARACTER_SLOT_MACHINE);
    }
}

static void describe_character(lua_State *L, int index, void *def)
{
    character_options *options = def;
    options->def = sn_character_describe(cast_of(L), character_at(L, index));
    options->look = sn_character_appearance(appearances_of(L), character_at(L, index).handle);
}

static void update_character(lua_State *L, int index, const void *def)
{
    const character_options *options = def;
    check_material_names(L, &options->look.materials, options->def.model);
    sn_error error;
    check_success(L, sn_character_update(cast_of(L), character_at(L, index), &options->def, &error), &error);
    sn_set_character_appearance(appearances_of(L), character_at(L, index).handle, options->look);
    keep_values(L, index, options);
}

static int sinew_character(lua_State *L)
{
    check_may_change(L);
    character_options options = {.def = sn_default_character_def(), .look = sn_default_appearance()};
    read_options(L, 1, "sinew.character", CHARACTER_OPTIONS, &options);
    check_material_names(L, &options.look.materials, options.def.model);

    object_push_new(L, &CHARACTER_KIND);
    object_set_labels(L, -1, options.labels);
    keep_values(L, -1, &options);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, -2, OBJECT_CHARACTER);
    sn_error error;
    sn_character_id character = sn_character_create(cast_of(L), &options.def, &error);
    check_success(L, !sn_handle_is_null(character.handle), &error);
    if (!sn_appearance_is_default(&options.look))
        sn_set_character_appearance(appearances_of(L), character.handle, options.look);
    object_activate(L, -1, character.handle);
    return 1;
}

static int sinew_characters(lua_State *L)
{
    lua_createtable(L, (int)sn_cast_count(cast_of(L)), 0);
    int count = 0;
    for (sn_character_id id = sn_cast_next(cast_of(L), (sn_character_id){SN_HANDLE_NULL});
         !sn_handle_is_null(id.handle); id = sn_cast_next(cast_of(L), id)) {
        push_character(L, id);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static sn_transform own_transform(lua_State *L)
{
    if (game_of(L)->phase == PHASE_DRAW)
        return sn_character_transform_at(cast_of(L), character_at(L, 1), game_of(L)->alpha);
    return sn_character_transform(cast_of(L), character_at(L, 1));
}

static int place(lua_State *L, sn_transform transform)
{
    sn_error error;
    check_success(L, sn_character_place(cast_of(L), character_at(L, 1), transform, &error), &error);
    return 0;
}

static int get_position(lua_State *L)
{
    return return_vec3(L, own_transform(L).position);
}

static int set_position(lua_State *L)
{
    return place(L, (sn_transform){check_vec3(L, 3, "position"), own_transform(L).rotation});
}

static int get_rotation(lua_State *L)
{
    push_quat(L, own_transform(L).rotation);
    return 1;
}

static int set_rotation(lua_State *L)
{
    return place(L, (sn_transform){own_transform(L).position, check_quat(L, 3, "rotation")});
}

static int get_yaw(lua_State *L)
{
    sn_vec3 forward = sn_quat_rotate(own_transform(L).rotation, SN_VEC3_Z);
    lua_pushnumber(L, sn_atan2(forward.x, forward.z));
    return 1;
}

static int set_yaw(lua_State *L)
{
    return place(L, (sn_transform){own_transform(L).position,
                                   sn_quat_axis_angle(SN_VEC3_Y, check_float(L, 3, "yaw"))});
}

static int get_velocity(lua_State *L)
{
    return return_vec3(L, sn_character_velocity(cast_of(L), character_at(L, 1)));
}

static int set_velocity(lua_State *L)
{
    sn_error error;
    check_success(
        L, sn_character_set_velocity(cast_of(L), character_at(L, 1), check_vec3(L, 3, "velocity"), &error),
        &error);
    return 0;
}

static int get_walk_velocity(lua_State *L)
{
    return return_vec3(L, sn_character_walk_velocity(cast_of(L), character_at(L, 1)));
}

static int get_vertical_speed(lua_State *L)
{
    push_float(L, sn_character_velocity(cast_of(L), character_at(L, 1)).y);
    return 1;
}

static int set_vertical_speed(lua_State *L)
{
    float speed = check_float(L, 3, "vertical_speed");
    sn_error error;
    check_success(L, sn_character_set_vertical_speed(cast_of(L), character_at(L, 1), speed, &error), &error);
    return 0;
}

static int get_crouched(lua_State *L)
{
    lua_pushboolean(L, sn_character_is_crouched(cast_of(L), character_at(L, 1)));
    return 1;
}

static int get_grounded(lua_State *L)
{
    lua_pushboolean(L, sn_character_is_grounded(cast_of(L), character_at(L, 1)));
    return 1;
}

static int get_ground(lua_State *L)
{
    sn_body_id ground = sn_character_ground(cast_of(L), character_at(L, 1));
    if (sn_body_is_alive(world_of(L), ground))
        push_collider(L, ground, sn_body_owner(world_of(L), ground));
    else
        lua_pushnil(L);
    return 1;
}

static int get_ground_normal(lua_State *L)
{
    if (sn_handle_is_null(sn_character_ground(cast_of(L), character_at(L, 1)).handle))
        lua_pushnil(L);
    else
        push_vec3(L, sn_character_ground_normal(cast_of(L), character_at(L, 1)));
    return 1;
}

static int get_smooth_position(lua_State *L)
{
    return return_vec3(L, sn_character_focus(cast_of(L), character_at(L, 1), game_of(L)->alpha));
}

static int get_height(lua_State *L)
{
    push_float(L, sn_character_height(cast_of(L), character_at(L, 1)));
    return 1;
}

static const option MOVE_OPTIONS[] = {{"momentum", &OPTION_BOOLEAN, 0}, {0}};

static int character_move(lua_State *L)
{
    sn_character_id character = check_character_to_change(L);
    sn_vec3 velocity = check_vec3(L, 2, "the velocity");
    bool has_momentum = false;
    if (lua_istable(L, 3))
        read_options(L, 3, "character:move", MOVE_OPTIONS, &has_momentum);
    sn_error error;
    bool ok = has_momentum ? sn_character_move_with_momentum(cast_of(L), character, velocity, &error)
                           : sn_character_move(cast_of(L), character, velocity, &error);
    check_success(L, ok, &error);
    return 0;
}

static int character_face(lua_State *L)
{
    sn_character_id character = check_character_to_change(L);
    sn_vec3 direction = check_vec3(L, 2, "the direction");
    float rate = opt_float(L, 3, "the rate", INFINITY);
    sn_error error;
    check_success(L, sn_character_face(cast_of(L), character, direction, rate, &error), &error);
    return 0;
}

static int character_jump(lua_State *L)
{
    sn_character_id character = check_character_to_change(L);
    sn_error error;
    check_success(L, sn_character_jump(cast_of(L), character, check_float(L, 2, "the speed"), &error),
                  &error);
    return 0;
}

static int character_apply_impulse(lua_State *L)
{
    sn_character_id character = check_character_to_change(L);
    sn_vec3 impulse = check_vec3(L, 2, "the impulse"), point = opt_vec3(L, 3, "the point", SN_VEC3_ZERO);
    sn_error error;
    check_success(L,
                  sn_character_apply_impulse(cast_of(L), character, impulse,
                                             lua_isnoneornil(L, 3) ? NULL : &point, &error),
                  &error);
    return 0;
}

static int character_joint(lua_State *L)
{
    sn_character_id character = check_character(L, 1, "self");
    int joint = check_joint(L, 2, sn_character_model(cast_of(L), character), "the joint");
    sn_transform transform = sn_character_joint_at(cast_of(L), character, joint, game_of(L)->alpha);
    push_vec3(L, transform.position);
    push_quat(L, sn_quat_normalize(transform.rotation));
    return 2;
}

static int check_node(lua_State *L, int index, const sn_model *model)
{
    const char *name = check_string(L, index, "the node");
    int node = sn_model_find_mesh_node(model, name);
    node = node >= 0 ? node : sn_model_find_node(model, name);
    if (node >= 0)
        return node;
    sn_hint hint = sn_hint_for(name);
    for (int i = 0; i < model->node_count; i++)
        sn_hint_offer(&hint, model->nodes[i].name);
    raise_error(L, "the model has no node \"%.100s\"%s", name, sn_hint_text(&hint));
}

static int character_set_visible(lua_State *L)
{
    sn_character_id character = check_character_to_change(L);
    int node = check_node(L, 2, sn_character_model(cast_of(L), character));
    bool visible = check_boolean(L, 3, "whether it is visible");
    sn_error error;
    check_success(L, sn_character_set_visible(cast_of(L), character, node, visible, &error), &error);
    return 0;
}

static void destroy_character(lua_State *L, int index)
{
    sn_character_destroy(cast_of(L), character_at(L, index));
}

static void ask_for_events(lua_State *L, int index)
{
    const object *self = lua_touserdata(L, index);
    sn_character_def def = sn_character_describe(cast_of(L), character_at(L, index));
    def.wants = 0;
    if (object_hears(self, CHARACTER_CONTACT) || object_hears(self, CHARACTER_SEPARATE))
        def.wants |= SN_WANT_CONTACT;
    if (object_hears(self, CHARACTER_FILTER))
        def.wants |= SN_WANT_FILTER;
    if (object_hears(self, CHARACTER_POSE))
        def.wants |= SN_WANT_POSE;
    sn_error error;
    check_success(L, sn_character_update(cast_of(L), character_at(L, index), &def, &error), &error);
}

static const luaL_Reg METHODS[] = {
    {"move", character_move},
    {"face", character_face},
    {"jump", character_jump},
    {"apply_impulse", character_apply_impulse},
    {"joint", character_joint},
    {"set_visible", character_set_visible},
    {0},
};

static const property PROPERTIES[] = {
    {"position", get_position, set_position},
    {"rotation", get_rotation, set_rotation},
    {"yaw", get_yaw, set_yaw},
    {"velocity", get_velocity, set_velocity},
    {"vertical_speed", get_vertical_speed, set_vertical_speed},
    {"walk_velocity", get_walk_velocity},
    {"crouched", get_crouched},
    {"grounded", get_grounded},
    {"ground", get_ground},
    {"ground_normal", get_ground_normal},
    {"smooth_position", get_smooth_position},
    {"height", get_height},
    {0},
};

const object_kind CHARACTER_KIND = {
    .name = "character",
    .slot_count = CHARACTER_SLOT_END - OBJECT_FIRST_SLOT,
    .methods = METHODS,
    .properties = PROPERTIES,
    .events = EVENT_NAMES,
    .options = CHARACTER_OPTIONS,
    .describe = describe_character,
    .update = update_character,
    .destroy = destroy_character,
    .handlers_changed = ask_for_events,
};

void open_characters(lua_State *L)
{
    object_kind_register(L, &CHARACTER_KIND);
    game_of(L)->character_kind = &CHARACTER_KIND;
    module_add(L, NULL,
               (const luaL_Reg[]){{"character", sinew_character}, {"characters", sinew_characters}, {0}},
               NULL);
}

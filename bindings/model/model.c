// A model's methods and properties.
#include "model/model_value.h"

#include "animation/names.h"
#include "core/hint.h"
#include "model/open.h"
#include "support/check.h"
#include "support/fields.h"
#include "support/game.h"
#include "support/vectors.h"

typedef struct added_event {
    sn_clip_events *events;
    int id;
} added_event;

static void destroy_clip_event(lua_State *L, int index)
{
    const added_event *event = (const added_event *)((object *)lua_touserdata(L, index))->payload;
    sn_clip_events_remove(event->events, event->id);
}

static const object_kind CLIP_EVENT_KIND = {
    .name = "clip_event", .payload_size = sizeof(added_event), .destroy = destroy_clip_event};

static const sn_model *check_self(lua_State *L)
{
    return check_model(L, 1, "self");
}

// Raises the error for a name that is not among a model's.
static _Noreturn void refuse_name(lua_State *L, const sn_model *model, const char *what, const char *name,
                                  sn_name_list known)
{
    sn_hint hint = sn_hint_for(name);
    for (int i = 0; i < known.count; i++)
        sn_hint_offer(&hint, sn_name_at(known, i));
    raise_error(L, "%s has no %s \"%.100s\"%s", model->name, what, name, sn_hint_text(&hint));
}

int check_clip(lua_State *L, int index, const sn_model *model)
{
    const char *name = check_string(L, index, "clip");
    int clip = sn_model_find_clip(model, name);
    if (clip < 0)
        refuse_name(L, model, "clip", name, SN_NAME_LIST(model->clips, model->clip_count));
    return clip;
}

static void set_trs(lua_State *L, sn_trs trs)
{
    set_vec3(L, "position", trs.position);
    set_vec3(L, "scale", trs.scale);
    push_quat(L, trs.rotation);
    lua_setfield(L, -2, "rotation");
}

static int model_duration(lua_State *L)
{
    const sn_model *model = check_self(L);
    push_float(L, sn_clip_duration(model->clips[check_clip(L, 2, model)].clip));
    return 1;
}

static int model_velocity(lua_State *L)
{
    const sn_model *model = check_self(L);
    return return_vec3(L, sn_clip_set_velocity(model->clip_set, check_clip(L, 2, model)));
}

static int model_add_event(lua_State *L)
{
    check_may_change(L);
    const model_value *self = check_model_value(L, 1, "self");
    int clip = check_clip(L, 2, self->model);
    float time = check_float(L, 3, "time");
    const char *name = check_string(L, 4, "the event's name");
    added_event *event = (added_event *)object_push_new(L, &CLIP_EVENT_KIND)->payload;
    sn_error error;
    *event = (added_event){self->events, sn_clip_events_add(self->events, clip, time, name, &error)};
    check_success(L, event->id != 0, &error);
    object_activate(L, -1, SN_HANDLE_NULL);
    return 1;
}

typedef struct clip_moment {
    int clip;
    float time;
} clip_moment;

// The clip and time at indices 2 and 3, or the rest pose without a clip.
static clip_moment check_moment(lua_State *L, const sn_model *model)
{
    int clip = lua_isnoneornil(L, 2) ? SN_NO_CLIP : check_clip(L, 2, model);
    return (clip_moment){clip, clip == SN_NO_CLIP ? 0 : check_float(L, 3, "time")};
}

// Pushes a buffer of every joint's matrix.
static const sn_affine *push_sampled_joints(lua_State *L, const sn_model *model, clip_moment at)
{
    sn_affine *joints = push_buffer(L, model->joint_count, sizeof *joints);
    if (!sn_model_sample(model, at.clip, at.time, joints))
        raise_error(L, "out of memory");
    return joints;
}

// The __index of a sample, for the nodes that are not joints. Its upvalues are the model and the joints'
// matrices.
static int sample_node(lua_State *L)
{
    const sn_model *model = lua_touserdata(L, lua_upvalueindex(1));
    const sn_affine *joints = lua_touserdata(L, lua_upvalueindex(2));
    int node = lua_type(L, 2) == LUA_TSTRING ? sn_model_find_node(model, lua_tostring(L, 2)) : -1;
    if (node < 0)
        return 0;
    sn_affine matrix = sn_model_node_matrix(model, node, joints);
    lua_createtable(L, 0, 3);
    set_trs(L, sn_affine_to_trs(&matrix));
    return 1;
}

static int model_sample(lua_State *L)
{
    const sn_model *model = check_self(L);
    const sn_affine *joints = push_sampled_joints(L, model, check_moment(L, model));
    lua_createtable(L, 0, model->joint_count);
    for (int i = 0; i < model->joint_count; i++) {
        lua_createtable(L, 0, 3);
        set_trs(L, sn_affine_to_trs(&joints[i]));
        lua_setfield(L, -2, sn_skeleton_joint_name(model->skeleton, i));
    }
    lua_createtable(L, 0, 1);
    lua_pushlightuserdata(L, (void *)model);
    lua_pushvalue(L, -4);
    lua_pushcclosure(L, sample_node, 2);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    return 1;
}

static int model_triangles(lua_State *L)
{
    const sn_model *model = check_self(L);
    clip_moment at = check_moment(L, model);
    const sn_affine *joints = push_sampled_joints(L, model, at);
    float weights[SN_MAX_MORPHS];
    sn_model_sample_morphs(model, at.clip, at.time, weights);
    lua_newtable(L);
    lua_newtable(L);
    lua_Integer point_count = 0, triangle_count = 0;
    for (const sn_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (int i = 0; i < mesh->triangle_count; i++) {
            lua_createtable(L, 3, 0);
            for (int corner = 0; corner < 3; corner++) {
                lua_pushinteger(L, point_count + mesh->indices[3 * i + corner] + 1);
                lua_rawseti(L, -2, corner + 1);
            }
            lua_rawseti(L, -2, ++triangle_count);
        }
        sn_vec3 *points = push_buffer(L, (size_t)mesh->vertex_count, sizeof *points);
        sn_model_skin_mesh(model, mesh, weights, joints, points);
        for (int i = 0; i < mesh->vertex_count; i++) {
            push_vec3(L, points[i]);
            lua_rawseti(L, -4, ++point_count);
        }
        lua_pop(L, 1);
    }
    return 2;
}

static int model_nodes(lua_State *L)
{
    const sn_model *model = check_self(L);
    lua_createtable(L, model->node_count, 0);
    for (int i = 0; i < model->node_count; i++) {
        const sn_node *node = &model->nodes[i];
        lua_createtable(L, 0, 7);
        lua_pushstring(L, node->name);
        lua_setfield(L, -2, "name");
        lua_pushstring(L, node->parent < 0 ? NULL : model->nodes[node->parent].name);
        lua_setfield(L, -2, "parent");
        if (node->parent >= 0) {
            lua_pushinteger(L, node->parent + 1);
            lua_setfield(L, -2, "parent_index");
        }
        set_trs(L, sn_affine_to_trs(&node->rest));
        lua_pushboolean(L, node->has_mesh);
        lua_setfield(L, -2, "has_mesh");
        push_properties(L, node->properties);
        lua_setfield(L, -2, "properties");
        lua_rawseti(L, -2, i + 1);
    }
    add_node_fixtures(L, model);
    add_node_clips(L, model);
    return 1;
}

static int model_part(lua_State *L)
{
    const model_value *self = check_model_value(L, 1, "self");
    const char *name = check_string(L, 2, "node");
    if (sn_model_find_node(self->model, name) < 0)
        refuse_name(L, self->model, "node", name, SN_NAME_LIST(self->model->nodes, self->model->node_count));
    sn_error error;
    model_recipe recipe = {.base = self->entry, .part = name, .scale = 1};
    push_model_entry(L, model_store_get(model_store_of(L), &recipe, &error), &error);
    return 1;
}

static int get_name(lua_State *L)
{
    lua_pushstring(L, check_self(L)->name);
    return 1;
}

// Pushes a list of the names in an array of structs, each of which has its name as its first field.
static int return_names(lua_State *L, sn_name_list names)
{
    lua_createtable(L, names.count, 0);
    for (int i = 0; i < names.count; i++) {
        lua_pushstring(L, sn_name_at(names, i));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int get_joints(lua_State *L)
{
    const sn_model *model = check_self(L);
    lua_createtable(L, model->joint_count, 0);
    for (int i = 0; i < model->joint_count; i++) {
        lua_pushstring(L, sn_skeleton_joint_name(model->skeleton, i));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int get_clips(lua_State *L)
{
    const sn_model *model = check_self(L);
    return return_names(L, SN_NAME_LIST(model->clips, model->clip_count));
}

// Each name once, however many meshes have it.
static int get_morphs(lua_State *L)
{
    const sn_model *model = check_self(L);
    lua_newtable(L);
    for (int i = 0, count = 0; i < model->morph_count; i++) {
        if (sn_model_find_morph(model, model->morphs[i].name) == i) {
            lua_pushstring(L, model->morphs[i].name);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

static int get_warnings(lua_State *L)
{
    const sn_model *model = check_self(L);
    return return_names(L, SN_NAME_LIST(model->warnings, model->warning_count));
}

static int get_bounds(lua_State *L)
{
    sn_aabb bounds = check_self(L)->bounds;
    lua_createtable(L, 0, 2);
    set_vec3(L, "min", bounds.min);
    set_vec3(L, "max", bounds.max);
    return 1;
}

static int get_size(lua_State *L)
{
    sn_aabb bounds = check_self(L)->bounds;
    return return_vec3(L, sn_vec3_sub(bounds.max, bounds.min));
}

static int get_humanoid(lua_State *L)
{
    const sn_model *model = check_self(L);
    if (!model->humanoid.found)
        return lua_pushnil(L), 1;
    lua_newtable(L);
    for (int role = 0; role < SN_HUMANOID_ROLE_COUNT; role++) {
        int joint = sn_humanoid_joint(&model->humanoid, role);
        lua_pushstring(L, joint < 0 ? NULL : sn_skeleton_joint_name(model->skeleton, joint));
        lua_setfield(L, -2, sn_humanoid_role_name(role));
    }
    return 1;
}

static int model_tostring(lua_State *L)
{
    lua_pushfstring(L, "model \"%s\"", check_self(L)->name);
    return 1;
}

const object_kind MODEL_KIND = {
    .name = "model",
    .payload_size = sizeof(model_value),
    .slot_count = MODEL_SLOT_END - OBJECT_FIRST_SLOT,
    .methods = (const luaL_Reg[]){{"duration", model_duration},
                                  {"velocity", model_velocity},
                                  {"add_event", model_add_event},
                                  {"sample", model_sample},
                                  {"triangles", model_triangles},
                                  {"nodes", model_nodes},
                                  {"part", model_part},
                                  {"piece", model_piece},
                                  {"place", model_place},
                                  {0}},
    .properties = (const property[]){{"name", get_name},
                                     {"joints", get_joints},
                                     {"clips", get_clips},
                                     {"morphs", get_morphs},
                                     {"bounds", get_bounds},
                                     {"size", get_size},
                                     {"humanoid", get_humanoid},
                                     {"warnings", get_warnings},
                                     {0}},
    .metamethods = (const luaL_Reg[]){{"__tostring", model_tostring}, {0}},
};

void open_models(lua_State *L)
{
    if (game_of(L)->models)
        model_store_expire(game_of(L)->models);
    object_kind_register(L, &MODEL_KIND);
    object_kind_register(L, &CLIP_EVENT_KIND);
    module_add(L, NULL, (const luaL_Reg[]){{"model", model_new}, {0}}, NULL);
}

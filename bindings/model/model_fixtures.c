// What model:nodes() tells of lights, cameras and materials, in the forms that the rest of the API takes.
#include "model/model_value.h"

#include "simulation/lights.h"
#include "support/check.h"
#include "support/fields.h"
#include "support/vectors.h"

void push_properties(lua_State *L, const char *json)
{
    push_json(L, json);
    if (!lua_istable(L, -1)) {
        lua_pop(L, 1);
        lua_newtable(L);
    }
}

static void set_number(lua_State *L, const char *key, float value)
{
    push_float(L, value);
    lua_setfield(L, -2, key);
}

static sn_vec3 forward_of(const sn_node *node)
{
    return sn_vec3_normalize_or(sn_affine_direction(&node->rest, sn_v3(0, 0, -1)), sn_v3(0, 0, -1));
}

// Returns the intensity that goes with it: a colour brighter than white is moved into that.
static float set_light_color(lua_State *L, const char *key, const sn_node_light *light)
{
    const float *rgb = light->color;
    float peak = sn_maxf(1, sn_vec3_largest(sn_v3(rgb[0], rgb[1], rgb[2])));
    sn_color color = sn_color_from_linear((const float[]){rgb[0] / peak, rgb[1] / peak, rgb[2] / peak});
    push_floats(L, (const float[]){color.r, color.g, color.b}, 3);
    lua_setfield(L, -2, key);
    return light->intensity * peak / SN_LUMENS_PER_WATT;
}

static void add_sun(lua_State *L, const sn_node *node)
{
    lua_newtable(L);
    float irradiance = set_light_color(L, "sun_color", &node->light);
    set_number(L, "sun_strength", sn_minf(irradiance / SN_SUN_IRRADIANCE, SN_MAX_SUN_STRENGTH));
    set_vec3(L, "sun_direction", sn_vec3_negate(forward_of(node)));
    lua_setfield(L, -2, "sun");
}

static void add_light(lua_State *L, const sn_node *node)
{
    const sn_node_light *light = &node->light;
    lua_newtable(L);
    lua_pushstring(L, light->type == SN_NODE_LIGHT_SPOT ? "spot" : "point");
    lua_setfield(L, -2, "type");
    set_vec3(L, "position", sn_affine_point(&node->rest, SN_VEC3_ZERO));
    set_number(L, "intensity", sn_minf(set_light_color(L, "color", light), SN_MAX_LIGHT_INTENSITY));
    if (light->range > 0)
        set_number(L, "range", sn_clampf(light->range, SN_MIN_LIGHT_RANGE, SN_MAX_LIGHT_RANGE));
    if (light->type == SN_NODE_LIGHT_SPOT) {
        set_vec3(L, "direction", forward_of(node));
        set_number(L, "angle", sn_minf(light->outer_angle, SN_PI / 2));
        set_number(L, "inner_angle", sn_minf(light->inner_angle, SN_PI / 2));
    }
    lua_setfield(L, -2, "light");
}

static void add_camera(lua_State *L, const sn_node *node)
{
    lua_newtable(L);
    set_vec3(L, "position", sn_affine_point(&node->rest, SN_VEC3_ZERO));
    set_vec3(L, "forward", forward_of(node));
    set_vec3(L, "up", sn_vec3_normalize_or(sn_affine_direction(&node->rest, SN_VEC3_Y), SN_VEC3_Y));
    if (node->camera.fov > 0)
        set_number(L, "fov", node->camera.fov);
    else
        set_number(L, "orthographic", node->camera.height);
    if (node->camera.aspect > 0)
        set_number(L, "aspect", node->camera.aspect);
    lua_setfield(L, -2, "camera");
}

static void add_material(lua_State *L, const sn_model *model, const sn_mesh *mesh)
{
    const sn_material *material = &model->materials[mesh->material];
    lua_rawgeti(L, -1, mesh->node + 1);
    lua_getfield(L, -1, "materials");
    lua_createtable(L, 0, 3);
    lua_pushstring(L, material->name);
    lua_setfield(L, -2, "name");
    push_properties(L, material->properties);
    lua_setfield(L, -2, "properties");
    lua_pushinteger(L, mesh->triangle_count);
    lua_setfield(L, -2, "triangle_count");
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 2);
}

void add_node_fixtures(lua_State *L, const sn_model *model)
{
    for (int i = 0; i < model->node_count; i++) {
        const sn_node *node = &model->nodes[i];
        lua_rawgeti(L, -1, i + 1);
        lua_newtable(L);
        lua_setfield(L, -2, "materials");
        if (node->light.type == SN_NODE_LIGHT_DIRECTIONAL)
            add_sun(L, node);
        else if (node->light.type != SN_NODE_LIGHT_NONE)
            add_light(L, node);
        if (node->camera.fov > 0 || node->camera.height > 0)
            add_camera(L, node);
        lua_pop(L, 1);
    }
    for (int i = 0; i < model->mesh_count; i++)
        add_material(L, model, &model->meshes[i]);
}

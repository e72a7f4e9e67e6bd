#include "model/model_definition.h"

#include <string.h>

#include <sinew/model/limits.h>

#include "support/check.h"
#include "support/color.h"
#include "support/material_option.h"
#include "support/options.h"
#include "support/sorted_names.h"
#include "support/vectors.h"

typedef struct mesh_fields {
    const char *name;
    sn_color color;
    float roughness, metallic;
    sn_handle material;
    bool smooth;
    int positions, normals, colors, triangles, weights, joint, morphs;
} mesh_fields;

static const option MESH_FIELDS[] = {
    {"name", &OPTION_STRING, offsetof(mesh_fields, name)},
    {"color", &OPTION_COLOR, offsetof(mesh_fields, color)},
    {"roughness", &OPTION_FLOAT, offsetof(mesh_fields, roughness), &RANGE_ZERO_TO_ONE},
    {"metallic", &OPTION_FLOAT, offsetof(mesh_fields, metallic), &RANGE_ZERO_TO_ONE},
    {"material", &OPTION_ONE_MATERIAL, offsetof(mesh_fields, material)},
    {"smooth", &OPTION_BOOLEAN, offsetof(mesh_fields, smooth)},
    {"positions", &OPTION_ANY_TABLE, offsetof(mesh_fields, positions), .required = true},
    {"normals", &OPTION_ANY_TABLE, offsetof(mesh_fields, normals)},
    {"colors", &OPTION_ANY_TABLE, offsetof(mesh_fields, colors)},
    {"triangles", &OPTION_ANY_TABLE, offsetof(mesh_fields, triangles), .required = true},
    {"weights", &OPTION_ANY_TABLE, offsetof(mesh_fields, weights)},
    {"joint", &OPTION_ANY, offsetof(mesh_fields, joint)},
    {"morphs", &OPTION_ANY_TABLE, offsetof(mesh_fields, morphs)},
    {0},
};

static void read_vertex_colors(lua_State *L, int list, const char *label, sn_vertex *vertices, int count)
{
    check_one_for_each(L, list, label, count, "positions");
    const char *each = push_part_label(L, label, "each one");
    for (int i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        float parts[4];
        sn_color_to_linear(check_color(L, -1, each), parts);
        for (int part = 0; part < 4; part++)
            vertices[i].color[part] = (uint8_t)lroundf(255 * parts[part]);
    }
}

static void read_vertices(const model_definition *self, const mesh_fields *fields, const char *label,
                          sn_source_mesh *mesh)
{
    lua_State *L = self->L;
    int count =
        check_list(L, fields->positions, push_part_label(L, label, "positions"), SN_MAX_MODEL_VERTICES);
    if (fields->normals)
        check_one_for_each(L, fields->normals, push_part_label(L, label, "normals"), count, "positions");
    const char *position = push_part_label(L, label, "each position"),
               *normal = push_part_label(L, label, "each normal");
    sn_vertex *vertices = definition_new_array(self, count, sizeof *vertices);
    for (int i = 0, top = lua_gettop(L); i < count; i++, lua_settop(L, top)) {
        lua_rawgeti(L, fields->positions, i + 1);
        vertices[i] = (sn_vertex){check_vec3(L, -1, position), .color = {255, 255, 255, 255}};
        if (fields->normals) {
            lua_rawgeti(L, fields->normals, i + 1);
            vertices[i].normal = check_direction(L, -1, normal);
        }
    }
    if (fields->colors)
        read_vertex_colors(L, fields->colors, push_part_label(L, label, "colors"), vertices, count);
    mesh->vertices = vertices;
    mesh->vertex_count = count;
    mesh->normals =
        fields->normals ? SN_NORMALS_GIVEN : (fields->smooth ? SN_NORMALS_SMOOTH : SN_NORMALS_FLAT);
}

static void read_triangles(const model_definition *self, int list, const char *label, sn_source_mesh *mesh)
{
    lua_State *L = self->L;
    mesh->triangle_count =
        check_list(L, list, push_part_label(L, label, "triangles"), SN_MAX_MODEL_TRIANGLES);
    const char *corner_label = push_part_label(L, label, "a triangle's corner");
    uint32_t *indices = definition_new_array(self, mesh->triangle_count, 3 * sizeof *indices);
    for (int i = 0; i < mesh->triangle_count; i++, lua_pop(L, 1)) {
        if (lua_rawgeti(L, list, i + 1) != LUA_TTABLE || lua_rawlen(L, -1) != 3)
            raise_error(L, "%s: triangles[%d] must be three indices of positions, such as { 1, 2, 3 }", label,
                        i + 1);
        for (int corner = 0; corner < 3; corner++, lua_pop(L, 1)) {
            lua_rawgeti(L, -1, corner + 1);
            indices[3 * i + corner] = (uint32_t)check_int_in(L, -1, corner_label, 1, mesh->vertex_count) - 1;
        }
    }
    mesh->indices = indices;
}

// Kept in the order of the joints, since a table's own order varies.
static void read_vertex_weights(const model_definition *self, int table, const char *label,
                                sn_influences *out)
{
    lua_State *L = self->L;
    if (!lua_istable(L, table))
        raise_type_error(L, table, label, "a table such as { hips = 0.7, spine = 0.3 }");
    int count = 0;
    for (lua_pushnil(L); next_in_order(L, table); lua_pop(L, 1)) {
        int joint = definition_check_joint(self, -2, label), at = count++;
        if (count > SN_MAX_INFLUENCES)
            raise_error(L, "%s may name at most %d joints", label, SN_MAX_INFLUENCES);
        for (; at > 0 && out->bones[at - 1] > joint; at--) {
            out->bones[at] = out->bones[at - 1];
            out->weights[at] = out->weights[at - 1];
        }
        out->bones[at] = (uint16_t)joint;
        out->weights[at] = check_float_in(L, -1, label, 0, SN_MAX_MODEL_NUMBER);
    }
}

static void read_weights(const model_definition *self, const mesh_fields *fields, const char *label,
                         sn_source_mesh *mesh)
{
    lua_State *L = self->L;
    if (fields->weights && fields->joint)
        raise_error(L, "%s takes weights or a joint, not both", label);
    int joint =
        fields->joint ? definition_check_joint(self, fields->joint, push_part_label(L, label, "joint")) : 0;
    if (fields->weights)
        check_one_for_each(L, fields->weights, push_part_label(L, label, "weights"), mesh->vertex_count,
                           "positions");
    const char *each = push_part_label(L, label, "a vertex's weights");
    sn_influences *influences = definition_new_array(self, mesh->vertex_count, sizeof *influences);
    for (int i = 0; i < mesh->vertex_count; i++) {
        if (fields->joint) {
            influences[i] = (sn_influences){{(uint16_t)joint}, {1}};
            continue;
        }
        lua_rawgeti(L, fields->weights, i + 1);
        read_vertex_weights(self, lua_gettop(L), each, &influences[i]);
        lua_pop(L, 1);
    }
    mesh->influences = influences;
    mesh->skin = 0;
}

static sn_material material_of(const mesh_fields *fields)
{
    sn_material material = sn_default_material();
    sn_color color = fields->color;
    sn_color_to_linear(color, material.color);
    material.alpha_mode = color.a < 1 ? SN_ALPHA_BLEND : SN_ALPHA_OPAQUE;
    material.roughness = fields->roughness;
    material.metallic = fields->metallic;
    material.tag = sn_material_tag(fields->material);
    return material;
}

// One skin, of every joint, serves all the meshes.
static void add_skin(const model_definition *self, sn_model_source *source)
{
    int *joints = definition_new_array(self, self->joint_count, sizeof *joints);
    for (int i = 0; i < self->joint_count; i++)
        joints[i] = i;
    sn_source_skin *skin = definition_new_array(self, 1, sizeof *skin);
    *skin = (sn_source_skin){.nodes = joints, .node_count = self->joint_count};
    source->skins = skin;
    source->skin_count = 1;
}

void definition_read_meshes(const model_definition *self, int list, sn_model_source *source)
{
    lua_State *L = self->L;
    sn_source_mesh *meshes = definition_new_array(self, source->mesh_count, sizeof *meshes);
    sn_material *materials = definition_new_array(self, source->mesh_count, sizeof *materials);
    for (int i = 0, top = lua_gettop(L); i < source->mesh_count; i++, lua_settop(L, top)) {
        mesh_fields fields = {.color = {1, 1, 1, 1}, .roughness = sn_default_material().roughness};
        const char *label = lua_pushfstring(L, "meshes[%d]", i + 1);
        lua_rawgeti(L, list, i + 1);
        read_options(L, -1, label, MESH_FIELDS, &fields);
        meshes[i] = (sn_source_mesh){.node = self->joint_count + i, .skin = -1, .material = i};
        self->nodes[meshes[i].node] =
            (sn_source_node){definition_keep_name(self, fields.name), -1, SN_TRS_IDENTITY};
        materials[i] = material_of(&fields);
        read_vertices(self, &fields, label, &meshes[i]);
        read_triangles(self, fields.triangles, label, &meshes[i]);
        if (fields.weights || fields.joint)
            read_weights(self, &fields, label, &meshes[i]);
        if (fields.morphs)
            definition_read_targets(self, fields.morphs, label, &meshes[i], source);
        if (meshes[i].skin == 0 && source->skin_count == 0)
            add_skin(self, source);
    }
    source->meshes = meshes;
    source->materials = materials;
    source->material_count = source->mesh_count;
}

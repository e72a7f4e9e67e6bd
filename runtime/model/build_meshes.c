// Brings every mesh into one of the model's two forms: static in model space, or skinned to the shared bones.
#include "model/builder.h"

#include "model/build_morphs.h"
#include "model/influences.h"
#include "model/normals.h"
#include "model/source_check.h"

#include <math.h>
#include <string.h>

typedef struct mesh_builder {
    sn_model_builder *builder;
    sn_bone *bones; // room for most_bones
    int bone_count;
    sn_affine *joint_rests; // as the skeleton has them, with its scales folded away
    int *skin_bones;        // for the skin in hand: the bone of each of its nodes, or -1 before it is needed
} mesh_builder;

static bool place_joints(mesh_builder *meshes)
{
    const sn_model *model = meshes->builder->model;
    meshes->joint_rests = SN_ARENA_NEW(meshes->builder->scratch, sn_affine, model->joint_count);
    for (int i = 0; meshes->joint_rests && i < model->joint_count; i++) {
        int parent = sn_skeleton_parent(model->skeleton, i);
        sn_affine local = sn_affine_from_trs(sn_skeleton_rest_local(model->skeleton, i));
        meshes->joint_rests[i] = parent < 0 ? local : sn_affine_mul(&meshes->joint_rests[parent], &local);
    }
    return meshes->joint_rests != NULL;
}

// From a node's space to its carrier's. It multiplies down from the carrier, as a joint that rests at scale 0
// has no inverse.
static sn_affine node_to_carrier(const sn_model_builder *builder, int node)
{
    sn_affine matrix = SN_AFFINE_IDENTITY;
    for (; builder->plans[node].joint < 0; node = builder->source->nodes[node].parent) {
        sn_trs local = builder->source->nodes[node].local;
        local.rotation = sn_quat_normalize(local.rotation);
        sn_affine step = sn_affine_from_trs(local);
        matrix = sn_affine_mul(&step, &matrix);
    }
    float scale = builder->plans[node].above.scale * builder->plans[node].own_scale;
    sn_affine folded = {{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}}};
    return sn_affine_mul(&folded, &matrix);
}

static bool affines_equal(const sn_affine *a, const sn_affine *b)
{
    for (int i = 0; i < 12; i++)
        if (a->m[i / 4][i % 4] != b->m[i / 4][i % 4])
            return false;
    return true;
}

static int add_bone(mesh_builder *meshes, int joint, sn_affine inverse_bind)
{
    for (int i = 0; i < meshes->bone_count; i++)
        if (meshes->bones[i].joint == joint && affines_equal(&meshes->bones[i].inverse_bind, &inverse_bind))
            return i;
    if (meshes->bone_count == SN_MAX_MODEL_BONES) {
        sn_fail(meshes->builder->error, "its skins have more than %d bones in all", SN_MAX_MODEL_BONES);
        return -1;
    }
    meshes->bones[meshes->bone_count] =
        (sn_bone){joint, inverse_bind, sn_affine_mul(&meshes->joint_rests[joint], &inverse_bind)};
    return meshes->bone_count++;
}

// From the vertices to the space of one of a skin's nodes.
static sn_affine skin_inverse_bind(const sn_model_builder *builder, const sn_source_skin *skin, int index)
{
    if (skin->inverse_binds)
        return skin->inverse_binds[index];
    sn_affine to_node = sn_affine_inverse(&builder->plans[skin->nodes[index]].rest);
    sn_affine to_model = sn_affine_from_trs(builder->storage->root);
    return sn_affine_mul(&to_node, &to_model);
}

static int skin_bone(mesh_builder *meshes, const sn_source_skin *skin, int index)
{
    if (meshes->skin_bones[index] < 0) {
        sn_affine to_node = skin_inverse_bind(meshes->builder, skin, index);
        sn_affine to_joint = node_to_carrier(meshes->builder, skin->nodes[index]);
        meshes->skin_bones[index] = add_bone(meshes, meshes->builder->plans[skin->nodes[index]].carrier,
                                             sn_affine_mul(&to_joint, &to_node));
    }
    return meshes->skin_bones[index];
}

// Heaviest first and summing to 1. A vertex with no weight at all goes with the skin's first joint.
static sn_influences clean_influences(const sn_influences *raw)
{
    sn_influences clean = {0};
    for (int i = 0; i < SN_MAX_INFLUENCES; i++)
        sn_influences_add(&clean, raw->bones[i], raw->weights[i]);
    if (sn_influences_normalize(&clean) == 0)
        clean.weights[0] = 1;
    return clean;
}

static void transform_tangent(const sn_affine *matrix, int8_t tangent[4])
{
    sn_vec3 moved = sn_affine_direction(matrix, sn_v3(tangent[0], tangent[1], tangent[2]));
    moved = sn_vec3_normalize_or(moved, SN_VEC3_ZERO);
    for (int axis = 0; axis < 3; axis++)
        tangent[axis] = (int8_t)roundf(127 * sn_vec3_at(moved, axis));
    tangent[3] = (tangent[3] < 0) == (sn_affine_determinant(matrix) < 0) ? 127 : -127;
}

// Exporters leave NaN in the normals and texture coordinates of degenerate faces.
static sn_vertex transform_vertex(const sn_affine *matrix, sn_vertex vertex)
{
    vertex.position = sn_affine_point(matrix, vertex.position);
    vertex.normal = sn_affine_normal(matrix, vertex.normal);
    if (!sn_floats_are_in_range(vertex.uv, sizeof vertex.uv))
        vertex.uv[0] = vertex.uv[1] = 0;
    if (!sn_floats_are_in_range(vertex.second_uv, sizeof vertex.second_uv))
        vertex.second_uv[0] = vertex.second_uv[1] = 0;
    if (vertex.tangent[3] != 0)
        transform_tangent(matrix, vertex.tangent);
    return vertex;
}

// The arrays of a mesh, while they are being filled.
typedef struct mesh_arrays {
    sn_vertex *vertices;
    sn_influences *influences;
    sn_vec3 *rest_positions;
    sn_affine *matrices; // what each vertex was transformed by; NULL without morph targets
    bool is_mirrored;
} mesh_arrays;

static void place_vertex(const sn_source_mesh *from, int index, const sn_affine *matrix, mesh_arrays *to)
{
    to->vertices[index] = transform_vertex(matrix, from->vertices[index]);
    if (to->matrices)
        to->matrices[index] = *matrix;
}

static bool fill_skinned(mesh_builder *meshes, const sn_source_mesh *from, mesh_arrays *to)
{
    const sn_source_skin *skin = &meshes->builder->source->skins[from->skin];
    for (int i = 0; i < skin->node_count; i++)
        meshes->skin_bones[i] = -1;
    for (int v = 0; v < from->vertex_count; v++) {
        sn_influences *influences = &to->influences[v];
        sn_influences clean = clean_influences(&from->influences[v]);
        place_vertex(from, v, &SN_AFFINE_IDENTITY, to);
        for (int i = 0; i < SN_MAX_INFLUENCES && clean.weights[i] > 0; i++) {
            int bone = skin_bone(meshes, skin, clean.bones[i]);
            if (bone < 0)
                return false;
            sn_influences_add(influences, (uint16_t)bone, clean.weights[i]);
            sn_vec3 position = sn_affine_point(&meshes->bones[bone].rest, to->vertices[v].position);
            to->rest_positions[v] =
                sn_vec3_add(to->rest_positions[v], sn_vec3_scale(position, clean.weights[i]));
        }
    }
    to->is_mirrored = sn_affine_determinant(&meshes->bones[to->influences[0].bones[0]].rest) < 0;
    return true;
}

// A skinned mesh that has lost its joints, to `exclude` or to being a part, stays as it is at rest.
static void fill_frozen(const sn_model_builder *builder, const sn_source_mesh *from, mesh_arrays *to)
{
    const sn_source_skin *skin = &builder->source->skins[from->skin];
    for (int v = 0; v < from->vertex_count; v++) {
        sn_influences clean = clean_influences(&from->influences[v]);
        sn_affine blend = {0};
        for (int i = 0; i < SN_MAX_INFLUENCES && clean.weights[i] > 0; i++) {
            sn_affine inverse_bind = skin_inverse_bind(builder, skin, clean.bones[i]);
            sn_affine matrix =
                sn_affine_mul(&builder->plans[skin->nodes[clean.bones[i]]].rest, &inverse_bind);
            for (int e = 0; e < 12; e++)
                blend.m[e / 4][e % 4] += matrix.m[e / 4][e % 4] * clean.weights[i];
        }
        place_vertex(from, v, &blend, to);
        to->rest_positions[v] = to->vertices[v].position;
        if (v == 0)
            to->is_mirrored = sn_affine_determinant(&blend) < 0;
    }
}

// A mesh below a joint has its vertices in that joint's space, so that all such meshes share one bone.
static bool fill_rigid(mesh_builder *meshes, const sn_source_mesh *from, mesh_arrays *to)
{
    const sn_node_plan *plan = &meshes->builder->plans[from->node];
    sn_affine matrix = to->influences ? node_to_carrier(meshes->builder, from->node) : plan->rest;
    int bone = to->influences ? add_bone(meshes, plan->carrier, SN_AFFINE_IDENTITY) : 0;
    if (bone < 0)
        return false;
    for (int v = 0; v < from->vertex_count; v++) {
        place_vertex(from, v, &matrix, to);
        to->rest_positions[v] = sn_affine_point(&plan->rest, from->vertices[v].position);
        if (to->influences)
            to->influences[v] = (sn_influences){.bones = {(uint16_t)bone}, .weights = {1}};
    }
    to->is_mirrored = sn_affine_determinant(&plan->rest) < 0;
    return true;
}

static bool skin_has_its_joints(const sn_model_builder *builder, const sn_source_mesh *mesh)
{
    const sn_source_skin *skin = &builder->source->skins[mesh->skin];
    for (int v = 0; v < mesh->vertex_count; v++) {
        sn_influences clean = clean_influences(&mesh->influences[v]);
        for (int i = 0; i < SN_MAX_INFLUENCES && clean.weights[i] > 0; i++)
            if (builder->plans[skin->nodes[clean.bones[i]]].carrier < 0)
                return false;
    }
    return true;
}

static const uint32_t *reverse_triangles(const sn_source_mesh *mesh, sn_arena *arena)
{
    size_t count = (size_t)mesh->triangle_count * 3;
    uint32_t *indices = SN_ARENA_NEW(arena, uint32_t, count);
    for (size_t i = 0; indices && i < count; i++)
        indices[i] = mesh->indices[i - i % 3 + (2 - i % 3)];
    return indices;
}

static bool measure(sn_model_builder *builder, sn_mesh *mesh)
{
    if (!sn_floats_are_in_range(mesh->rest_positions, (size_t)mesh->vertex_count * sizeof(sn_vec3)))
        return sn_fail(builder->error, "mesh \"%s\" is too large: over 1e9 m",
                       builder->nodes[mesh->node].name);
    mesh->bounds = SN_AABB_EMPTY;
    for (int v = 0; v < mesh->vertex_count; v++) {
        mesh->bounds = sn_aabb_include(mesh->bounds, mesh->rest_positions[v]);
        while (mesh->influences && mesh->influence_count < SN_MAX_INFLUENCES &&
               mesh->influences[v].weights[mesh->influence_count] > 0)
            mesh->influence_count++;
    }
    return true;
}

static bool build_mesh(mesh_builder *meshes, const sn_source_mesh *source, sn_mesh *mesh)
{
    sn_model_builder *builder = meshes->builder;
    sn_source_mesh from = *source;
    bool morphs = from.target_count > 0;
    if (morphs && !sn_apply_default_weights(builder, &from))
        return false;
    if (from.normals != SN_NORMALS_GIVEN && !sn_source_mesh_make_normals(&from, builder->arena))
        return false;
    const sn_node_plan *plan = &builder->plans[from.node];
    bool moves = from.skin >= 0 ? skin_has_its_joints(builder, &from) : plan->carrier >= 0;
    mesh_arrays to = {0};
    to.vertices = SN_ARENA_NEW(builder->arena, sn_vertex, from.vertex_count);
    to.rest_positions = SN_ARENA_NEW(builder->arena, sn_vec3, from.vertex_count);
    to.influences = moves ? SN_ARENA_NEW(builder->arena, sn_influences, from.vertex_count) : NULL;
    to.matrices = morphs ? SN_ARENA_NEW(builder->scratch, sn_affine, from.vertex_count) : NULL;
    if (!to.vertices || !to.rest_positions || (moves && !to.influences) || (morphs && !to.matrices))
        return false;
    if (from.skin >= 0 && !moves)
        fill_frozen(builder, &from, &to);
    else if (!(from.skin >= 0 ? fill_skinned : fill_rigid)(meshes, &from, &to))
        return false;

    *mesh = (sn_mesh){
        .node = plan->node,
        .material = from.material < 0 ? builder->source->material_count : from.material,
        .joint = from.skin < 0 ? plan->carrier : -1,
        .vertex_count = from.vertex_count,
        .triangle_count = from.triangle_count,
        .vertices = to.vertices,
        .influences = to.influences,
        .rest_positions = to.rest_positions,
        .indices = to.is_mirrored ? reverse_triangles(&from, builder->arena) : from.indices,
        .has_own_normals = source->normals == SN_NORMALS_GIVEN,
    };
    return mesh->indices && measure(builder, mesh) &&
           (!morphs || sn_build_targets(builder, source, &from, to.matrices, meshes->bones, mesh));
}

// The source's, and one more for meshes that have none.
static bool list_materials(sn_model_builder *builder)
{
    int count = builder->source->material_count;
    sn_material *materials = SN_ARENA_NEW(builder->arena, sn_material, count + 1);
    if (!materials)
        return false;
    for (int i = 0; i < count; i++)
        materials[i] = builder->source->materials[i];
    materials[count] = sn_default_material();
    builder->model->materials = materials;
    builder->model->material_count = count + 1;
    builder->model->images = builder->source->images;
    builder->model->image_count = builder->source->image_count;
    return true;
}

static sn_aabb bounds_of(const sn_model *model)
{
    if (model->mesh_count == 0 && model->joint_count == 0)
        return (sn_aabb){0};
    sn_aabb bounds = SN_AABB_EMPTY;
    for (int i = 0; i < model->mesh_count; i++)
        bounds = sn_aabb_union(bounds, model->meshes[i].bounds);
    for (int i = 0; model->mesh_count == 0 && i < model->joint_count; i++)
        bounds = sn_aabb_include(bounds, model->joint_rests[i].position);
    return bounds;
}

static int most_bones(const sn_model_source *source)
{
    int count = source->mesh_count;
    for (int i = 0; i < source->skin_count && count < SN_MAX_MODEL_BONES; i++)
        count += source->skins[i].node_count;
    return sn_mini(count, SN_MAX_MODEL_BONES);
}

bool sn_build_meshes(sn_model_builder *builder)
{
    sn_model *model = builder->model;
    mesh_builder meshes = {.builder = builder};
    meshes.bones = SN_ARENA_NEW(builder->scratch, sn_bone, most_bones(builder->source));
    meshes.skin_bones = SN_ARENA_NEW(builder->scratch, int, most_bones(builder->source));
    sn_mesh *built = SN_ARENA_NEW(builder->arena, sn_mesh, builder->source->mesh_count);
    if (!meshes.bones || !meshes.skin_bones || !built || !place_joints(&meshes) || !list_materials(builder))
        return false;
    for (int i = 0; i < builder->source->mesh_count; i++) {
        const sn_source_mesh *from = &builder->source->meshes[i];
        if (builder->plans[from->node].is_kept && from->triangle_count > 0 &&
            !build_mesh(&meshes, from, &built[model->mesh_count++]))
            return false;
    }
    sn_bone *bones = SN_ARENA_NEW(builder->arena, sn_bone, meshes.bone_count);
    if (!bones)
        return false;
    model->bones = memcpy(bones, meshes.bones, (size_t)meshes.bone_count * sizeof *bones);
    model->bone_count = meshes.bone_count;
    model->meshes = built;
    model->bounds = bounds_of(model);
    return true;
}

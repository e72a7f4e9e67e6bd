#include "model/piece.h"

#include "animation/track.h"
#include "model/builder.h"
#include "model/source_check.h"

#include <math.h>

// A node's scale is worked out from its matrix, so it has rounding errors that depend on its rotation.
enum { SCALE_BITS = 17 };
#define SHEAR_NOISE 1e-5f
#define KEY_NOISE 1e-5f

static float round_scale(float scale)
{
    int exponent;
    float fraction = frexpf(scale, &exponent);
    return ldexpf(roundf(ldexpf(fraction, SCALE_BITS)), exponent - SCALE_BITS);
}

static bool only_scales(const sn_affine *matrix)
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (row != column &&
                fabsf(matrix->m[row][column]) > SHEAR_NOISE * fabsf(matrix->m[column][column]))
                return false;
    return true;
}

// Collision drops such triangles, and a hit's triangle must be counted as the piece counts them.
static bool drop_collapsed_triangles(sn_source_mesh *mesh, sn_arena *arena)
{
    uint32_t *kept = SN_ARENA_NEW(arena, uint32_t, (size_t)mesh->triangle_count * 3);
    if (!kept)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i += 3) {
        const uint32_t *corners = mesh->indices + i;
        sn_vec3 a = mesh->vertices[corners[0]].position, b = mesh->vertices[corners[1]].position,
                c = mesh->vertices[corners[2]].position;
        if (sn_vec3_equal(a, b) || sn_vec3_equal(b, c) || sn_vec3_equal(c, a))
            continue;
        for (int corner = 0; corner < 3; corner++)
            kept[count++] = corners[corner];
    }
    mesh->indices = kept;
    mesh->triangle_count = (int)(count / 3);
    return true;
}

// A built mesh at rest, in model space.
static bool freeze(const sn_model *model, const sn_mesh *built, sn_arena *arena, sn_source_mesh *mesh)
{
    sn_vertex *vertices = SN_ARENA_NEW(arena, sn_vertex, built->vertex_count);
    for (int i = 0; vertices && i < built->vertex_count; i++) {
        vertices[i] = built->vertices[i];
        vertices[i].position = built->rest_positions[i];
        if (built->influences) {
            const sn_affine *bone = &model->bones[built->influences[i].bones[0]].rest;
            vertices[i].normal = sn_affine_normal(bone, vertices[i].normal);
            vertices[i].tangent[3] = 0; // the renderer then derives one
        }
    }
    *mesh = (sn_source_mesh){
        .skin = -1,
        .material = built->material < model->storage->source.material_count ? built->material : -1,
        .vertices = vertices,
        .indices = built->indices,
        .vertex_count = built->vertex_count,
        .triangle_count = built->triangle_count,
    };
    return vertices != NULL;
}

static bool is_plain(const sn_model *model, int node)
{
    const sn_model_source *whole = &model->storage->source;
    for (const sn_source_mesh *mesh = whole->meshes; mesh < whole->meshes + whole->mesh_count; mesh++)
        if (mesh->node == model->storage->source_nodes[node] && (mesh->skin >= 0 || mesh->target_count > 0))
            return false;
    return true;
}

static int count_meshes(const sn_model *model, int node)
{
    int count = 0;
    for (int i = 0; i < model->mesh_count; i++)
        count += model->meshes[i].node == node;
    return count;
}

// Each of these two fills count_meshes() of them.
static void share_meshes(const sn_model *model, int node, sn_source_mesh *meshes)
{
    const sn_model_source *whole = &model->storage->source;
    for (const sn_source_mesh *mesh = whole->meshes; mesh < whole->meshes + whole->mesh_count; mesh++) {
        if (mesh->node == model->storage->source_nodes[node] && mesh->triangle_count > 0) {
            *meshes = *mesh;
            meshes++->influences = NULL;
        }
    }
}

static bool freeze_meshes(const sn_model *model, int node, sn_arena *arena, sn_source_mesh *meshes)
{
    for (int i = 0; i < model->mesh_count; i++)
        if (model->meshes[i].node == node && !freeze(model, &model->meshes[i], arena, meshes++))
            return false;
    return true;
}

bool sn_describe_piece(const sn_model *model, int origin, const int *nodes, int node_count, sn_arena *arena,
                       sn_model_source *piece)
{
    int mesh_count = 0;
    for (int i = 0; i < node_count; i++)
        mesh_count += count_meshes(model, nodes[i]);
    sn_source_node *members = SN_ARENA_NEW(arena, sn_source_node, node_count);
    sn_source_mesh *meshes = SN_ARENA_NEW(arena, sn_source_mesh, mesh_count);
    if (!members || !meshes)
        return false;
    const sn_model_source *whole = &model->storage->source;
    *piece = (sn_model_source){.name = model->name,
                               .root = SN_TRS_IDENTITY,
                               .nodes = members,
                               .node_count = node_count,
                               .meshes = meshes,
                               .mesh_count = mesh_count,
                               .materials = whole->materials,
                               .material_count = whole->material_count,
                               .images = whole->images,
                               .image_count = whole->image_count};

    sn_trs place = sn_affine_to_trs(&model->nodes[origin].rest);
    sn_quat turn_back = sn_quat_inverse(place.rotation);
    sn_trs to_origin = {sn_quat_rotate(turn_back, sn_vec3_negate(place.position)), turn_back, SN_VEC3_ONE};
    sn_affine undo = sn_affine_from_trs(to_origin), own = sn_affine_mul(&undo, &model->nodes[origin].rest);
    for (int i = 0; i < node_count; i++) {
        members[i] = (sn_source_node){.parent = -1, .local = to_origin};
        if (nodes[i] == origin && only_scales(&own) && is_plain(model, origin)) {
            members[i].local = SN_TRS_IDENTITY;
            members[i].local.scale =
                sn_v3(round_scale(own.m[0][0]), round_scale(own.m[1][1]), round_scale(own.m[2][2]));
            share_meshes(model, origin, meshes);
        } else if (!freeze_meshes(model, nodes[i], arena, meshes)) {
            return false;
        }
        for (int left = count_meshes(model, nodes[i]); left > 0; left--, meshes++) {
            meshes->node = i;
            if (!drop_collapsed_triangles(meshes, arena))
                return false;
        }
    }
    return true;
}

// Exporters that sample their animations also write tracks that hold one value.
static bool changes(const sn_track *track)
{
    size_t width = track->channel == SN_TRACK_ROTATION ? 4 : 3;
    size_t stride = track->curve == SN_TRACK_CUBIC ? 3 * width : width;
    for (size_t i = stride; i < sn_track_float_count(track); i++)
        if (fabsf(track->values[i] - track->values[i % stride]) > KEY_NOISE)
            return true;
    return false;
}

void sn_model_find_keyed_nodes(const sn_model *model, int clip, uint8_t *channels)
{
    const sn_clip_def *def = &model->storage->clip_defs[clip];
    for (const sn_track *track = def->tracks; track < def->tracks + def->track_count; track++)
        if (changes(track))
            channels[model->joint_nodes[track->joint]] |= (uint8_t)(1u << track->channel);
}

static sn_affine local_during(const sn_model *model, int joint, const sn_clip_def *def, float time)
{
    sn_trs local = sn_skeleton_rest_local(model->skeleton, joint);
    for (const sn_track *track = def->tracks; track < def->tracks + def->track_count; track++) {
        if (track->joint != joint)
            continue;
        float value[4];
        sn_track_evaluate(track, (sn_key_time){time}, value);
        if (track->channel == SN_TRACK_ROTATION)
            local.rotation = (sn_quat){value[0], value[1], value[2], value[3]};
        else
            *(track->channel == SN_TRACK_POSITION ? &local.position : &local.scale) =
                sn_v3(value[0], value[1], value[2]);
    }
    return sn_affine_from_trs(local);
}

// Whether one matrix is the other but for a turn, a move and an even scale. Six lengths settle that.
static bool is_similar(const sn_affine *a, const sn_affine *b)
{
    const sn_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {0, 1, 1}, {1, 0, 1}};
    float least = INFINITY, most = 0;
    for (int i = 0; i < 6; i++) {
        float ratio =
            sn_vec3_length(sn_affine_direction(a, axes[i])) / sn_vec3_length(sn_affine_direction(b, axes[i]));
        least = fminf(least, ratio);
        most = fmaxf(most, ratio);
    }
    return most <= 1.002f * least;
}

int sn_model_find_stretcher(const sn_model *model, int node, int clip)
{
    enum { SAMPLES = 31 }; // a prime, so that they do not all fall on quarter turns
    const sn_affine even = SN_AFFINE_IDENTITY;
    int stretcher = -1;
    for (int above = model->nodes[node].parent; above >= 0 && !is_similar(&model->nodes[above].rest, &even);
         above = model->nodes[above].parent)
        stretcher = above;
    for (int i = 0; stretcher >= 0 && i <= SAMPLES; i++) {
        sn_affine place = sn_model_place_node(model, node, clip,
                                              model->storage->clip_defs[clip].duration * (float)i / SAMPLES);
        if (!is_similar(&place, &model->nodes[node].rest))
            return stretcher;
    }
    return -1;
}

sn_affine sn_model_place_node(const sn_model *model, int node, int clip, float time)
{
    int own = -1;
    for (int above = node; above >= 0 && own < 0; above = model->nodes[above].parent)
        own = model->nodes[above].joint;
    if (own < 0)
        return model->nodes[node].rest;
    const sn_clip_def *def = &model->storage->clip_defs[clip];
    time = sn_clampf(time, 0, def->duration);
    sn_affine joints[SN_MAX_JOINTS]; // only its own is read
    joints[own] = SN_AFFINE_IDENTITY;
    for (int joint = own; joint >= 0; joint = sn_skeleton_parent(model->skeleton, joint)) {
        sn_affine local = local_during(model, joint, def, time);
        joints[own] = sn_affine_mul(&local, &joints[own]);
    }
    return sn_model_node_matrix(model, node, joints);
}

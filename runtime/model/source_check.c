#include "model/source_check.h"

#include "animation/morph_track.h"

#include <sinew/model/limits.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LABEL_SIZE = 96 };

#define NOT_A_NUMBER "a number that is NaN, infinite or over 1e9"

bool sn_floats_are_in_range(const void *floats, size_t size)
{
    bool in_range = true;
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + at, sizeof value);
        in_range &= fabsf(value) <= SN_MAX_MODEL_NUMBER;
    }
    return in_range;
}

size_t sn_track_float_count(const sn_track *track)
{
    size_t width = track->channel == SN_TRACK_ROTATION ? 4 : 3;
    return (size_t)track->key_count * width * (track->curve == SN_TRACK_CUBIC ? 3 : 1);
}

static const char *label(char *buffer, const char *name, int index)
{
    if (name && name[0])
        snprintf(buffer, LABEL_SIZE, "%s", name);
    else
        snprintf(buffer, LABEL_SIZE, "#%d", index);
    return buffer;
}

static bool is_index(int index, int count)
{
    return index >= 0 && index < count;
}

static bool check_count(long long count, int limit, const char *what, sn_error *error)
{
    return (count >= 0 && count <= limit) ||
           sn_fail(error, "it has %lld %s, and the limit is %d", count, what, limit);
}

static bool check_sizes(const sn_model_source *source, sn_error *error)
{
    long long triangles = 0, vertices = 0;
    for (int i = 0; i < source->mesh_count; i++) {
        triangles += source->meshes[i].triangle_count;
        vertices += source->meshes[i].vertex_count;
    }
    return check_count(source->node_count, SN_MAX_MODEL_NODES, "nodes", error) &&
           check_count(source->mesh_count, SN_MAX_MODEL_MESHES, "meshes", error) &&
           check_count(source->clip_count, SN_MAX_MODEL_CLIPS, "clips", error) &&
           check_count(triangles, SN_MAX_MODEL_TRIANGLES, "triangles", error) &&
           check_count(vertices, SN_MAX_MODEL_VERTICES, "vertices", error);
}

static bool is_too_long(const char *name)
{
    return name && strlen(name) > SN_MAX_MODEL_NAME_BYTES;
}

static bool is_spring_in_range(const sn_source_spring *spring)
{
    const float most = 1e4f;
    const float values[] = {spring->stiffness, spring->damping, spring->drag, spring->radius,
                            sn_vec3_length(spring->pull)};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (!(values[i] >= 0 && values[i] <= most))
            return false;
    return true;
}

static bool check_node(const sn_model_source *source, int index, sn_error *error)
{
    const sn_source_node *node = &source->nodes[index];
    char name[LABEL_SIZE];
    if (is_too_long(node->name))
        return sn_fail(error, "the name of node %d is longer than %d bytes", index, SN_MAX_MODEL_NAME_BYTES);
    if (node->parent != -1 && !is_index(node->parent, source->node_count))
        return sn_fail(error, "the parent of node \"%s\" does not exist", label(name, node->name, index));
    if (!sn_floats_are_in_range(&node->local, sizeof node->local))
        return sn_fail(error, "the transform of node \"%s\" has " NOT_A_NUMBER,
                       label(name, node->name, index));
    if (node->spring && !is_spring_in_range(node->spring))
        return sn_fail(error, "the spring of node \"%s\" has a setting that is negative or far too large",
                       label(name, node->name, index));
    const sn_node_light *light = &node->light;
    const float numbers[] = {light->color[0],     light->color[1],    light->color[2],    light->intensity,
                             light->range,        light->inner_angle, light->outer_angle, node->camera.fov,
                             node->camera.aspect, node->camera.height};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (!(numbers[i] >= 0 && numbers[i] <= SN_MAX_MODEL_NUMBER))
            return sn_fail(error,
                           "the light or camera of node \"%s\" has a number that is negative or over 1e9",
                           label(name, node->name, index));
    return true;
}

static bool check_skin(const sn_model_source *source, int index, sn_error *error)
{
    const sn_source_skin *skin = &source->skins[index];
    if (skin->node_count < 0 || skin->node_count > SN_MAX_MODEL_BONES)
        return check_count(skin->node_count, SN_MAX_JOINTS, "joints in a skin", error);
    for (int i = 0; i < skin->node_count; i++)
        if (!is_index(skin->nodes[i], source->node_count))
            return sn_fail(error, "joint %d of skin %d does not exist", i, index);
    if (skin->inverse_binds &&
        !sn_floats_are_in_range(skin->inverse_binds, (size_t)skin->node_count * sizeof(sn_affine)))
        return sn_fail(error, "an inverse bind matrix of skin %d has " NOT_A_NUMBER, index);
    return true;
}

static bool check_influences(const sn_source_mesh *mesh, int joint_count, const char *name, sn_error *error)
{
    if (!mesh->influences || joint_count <= 0)
        return sn_fail(error, "mesh \"%s\" has a skin, but no weights or no joints", name);
    for (int v = 0; v < mesh->vertex_count; v++) {
        const sn_influences *influences = &mesh->influences[v];
        if (!sn_floats_are_in_range(influences->weights, sizeof influences->weights))
            return sn_fail(error, "a weight of mesh \"%s\" is " NOT_A_NUMBER, name);
        for (int i = 0; i < SN_MAX_INFLUENCES; i++)
            if (influences->weights[i] > 0 && influences->bones[i] >= joint_count)
                return sn_fail(error, "vertex %d of mesh \"%s\" uses joint %d, out of bounds in a skin of %d",
                               v, name, influences->bones[i], joint_count);
    }
    return true;
}

static bool check_morph(const sn_model_source *source, int index, sn_error *error)
{
    const sn_morph *morph = &source->morphs[index];
    if (is_too_long(morph->name))
        return sn_fail(error, "the name of morph %d is longer than %d bytes", index, SN_MAX_MODEL_NAME_BYTES);
    if (!is_index(morph->node, source->node_count))
        return sn_fail(error, "the node of morph %d does not exist", index);
    return sn_floats_are_in_range(&morph->default_weight, sizeof(float)) ||
           sn_fail(error, "the weight of morph %d is " NOT_A_NUMBER, index);
}

static bool check_target(const sn_model_source *source, const sn_source_mesh *mesh,
                         const sn_morph_target *target, const char *name, sn_error *error)
{
    if (!is_index(target->morph, source->morph_count) || source->morphs[target->morph].node != mesh->node)
        return sn_fail(error, "mesh \"%s\" has a target for morph %d, which its node lacks", name,
                       target->morph);
    for (int i = 0; i < target->offset_count; i++) {
        const sn_morph_offset *offset = &target->offsets[i];
        if (offset->vertex >= (uint32_t)mesh->vertex_count)
            return sn_fail(error,
                           "a morph target of mesh \"%s\" moves vertex %u, out of bounds in %d vertices",
                           name, offset->vertex, mesh->vertex_count);
        if (!sn_floats_are_in_range(&offset->position, sizeof offset->position))
            return sn_fail(error, "a morph target of mesh \"%s\" has " NOT_A_NUMBER, name);
    }
    return true;
}

static bool check_mesh(const sn_model_source *source, int index, sn_error *error)
{
    const sn_source_mesh *mesh = &source->meshes[index];
    if (!is_index(mesh->node, source->node_count) || mesh->vertex_count < 0 || mesh->triangle_count < 0 ||
        (mesh->skin != -1 && !is_index(mesh->skin, source->skin_count)) ||
        (mesh->material != -1 && !is_index(mesh->material, source->material_count)))
        return sn_fail(error, "the node, skin or material of mesh %d does not exist", index);
    char name[LABEL_SIZE];
    label(name, source->nodes[mesh->node].name, mesh->node);
    for (int v = 0; v < mesh->vertex_count; v++)
        if (!sn_floats_are_in_range(&mesh->vertices[v].position, sizeof(sn_vec3)))
            return sn_fail(error, "vertex %d of mesh \"%s\" has " NOT_A_NUMBER, v, name);
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++)
        if (mesh->indices[i] >= (uint32_t)mesh->vertex_count)
            return sn_fail(error, "triangle %zu of mesh \"%s\" uses vertex %u, out of bounds in %d vertices",
                           i / 3, name, mesh->indices[i], mesh->vertex_count);
    for (int i = 0; i < mesh->target_count; i++)
        if (!check_target(source, mesh, &mesh->targets[i], name, error))
            return false;
    return mesh->skin < 0 || check_influences(mesh, source->skins[mesh->skin].node_count, name, error);
}

static bool check_material(const sn_model_source *source, int index, sn_error *error)
{
    const sn_material *material = &source->materials[index];
    float factors[] = {material->metallic, material->roughness, material->alpha_cutoff};
    if (material->image != -1 && !is_index(material->image, source->image_count))
        return sn_fail(error, "the image of material %d does not exist", index);
    if (!sn_floats_are_in_range(material->color, sizeof material->color) ||
        !sn_floats_are_in_range(material->emissive, sizeof material->emissive) ||
        !sn_floats_are_in_range(factors, sizeof factors))
        return sn_fail(error, "material %d has " NOT_A_NUMBER, index);
    for (const sn_material_map *map = material->maps; map < material->maps + SN_MAP_COUNT; map++) {
        if (map->is_used && !is_index(map->image, source->image_count))
            return sn_fail(error, "an image of material %d does not exist", index);
        if (!sn_floats_are_in_range(map->uv_matrix, sizeof map->uv_matrix) ||
            !sn_floats_are_in_range(&map->strength, sizeof map->strength))
            return sn_fail(error, "material %d has " NOT_A_NUMBER, index);
    }
    return true;
}

static bool check_image(const sn_model_source *source, int index, sn_error *error)
{
    const sn_image *image = &source->images[index];
    if (image->width < 1 || image->height < 1 || image->width > SN_MAX_IMAGE_SIDE ||
        image->height > SN_MAX_IMAGE_SIDE)
        return sn_fail(error, "image %d is %d by %d pixels, and a side may have 1 to %d", index, image->width,
                       image->height, SN_MAX_IMAGE_SIDE);
    return true;
}

static bool check_track(const sn_model_source *source, const sn_track *track, const char *clip,
                        sn_error *error)
{
    if (!is_index(track->joint, source->node_count) || track->key_count < 1)
        return sn_fail(error, "clip \"%s\" has a track with no node or no keys", clip);
    char name[LABEL_SIZE];
    label(name, source->nodes[track->joint].name, track->joint);
    if (!sn_floats_are_in_range(track->times, (size_t)track->key_count * sizeof(float)) ||
        !sn_floats_are_in_range(track->values, sn_track_float_count(track) * sizeof(float)))
        return sn_fail(error, "clip \"%s\": a key of \"%s\" has " NOT_A_NUMBER, clip, name);
    for (int key = 1; key < track->key_count; key++)
        if (track->times[key] < track->times[key - 1])
            return sn_fail(error,
                           "clip \"%s\": the keys of \"%s\" are unsorted: one at %g s follows one at %g s",
                           clip, name, (double)track->times[key], (double)track->times[key - 1]);
    return true;
}

static bool check_clip(const sn_model_source *source, int index, sn_error *error)
{
    const sn_clip_def *clip = &source->clips[index];
    char name[LABEL_SIZE];
    label(name, clip->name, index);
    if (is_too_long(clip->name))
        return sn_fail(error, "the name of clip %d is longer than %d bytes", index, SN_MAX_MODEL_NAME_BYTES);
    for (int i = 0; i < clip->event_count; i++)
        if (!clip->events[i].name)
            return sn_fail(error, "clip \"%s\" has an event with no name", name);
    for (int i = 0; i < clip->track_count; i++)
        if (!check_track(source, &clip->tracks[i], name, error))
            return false;
    for (int i = 0; i < clip->morph_track_count; i++)
        if (!sn_morph_track_check(&clip->morph_tracks[i], source->morph_count, error))
            return sn_fail_within(error, "clip \"%s\"", name);
    return true;
}

static bool check_each(const sn_model_source *source, int count,
                       bool (*check)(const sn_model_source *, int, sn_error *), sn_error *error)
{
    for (int i = 0; i < count; i++)
        if (!check(source, i, error))
            return false;
    return true;
}

bool sn_source_check(const sn_model_source *source, sn_error *error)
{
    if (!sn_floats_are_in_range(&source->root, sizeof source->root) || !(source->root.scale.x > 0))
        return sn_fail(error, "its unit of length is not a positive number");
    return check_sizes(source, error) && check_each(source, source->node_count, check_node, error) &&
           check_each(source, source->skin_count, check_skin, error) &&
           check_each(source, source->morph_count, check_morph, error) &&
           check_each(source, source->mesh_count, check_mesh, error) &&
           check_each(source, source->material_count, check_material, error) &&
           check_each(source, source->image_count, check_image, error) &&
           check_each(source, source->clip_count, check_clip, error);
}

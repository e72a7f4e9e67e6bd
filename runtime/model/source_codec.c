// One set of functions walks a source in either direction, so that the reader cannot drift from the writer.
// When writing they are given copies of the structs, and never change what those point to.
#include "model/source_codec.h"

#include "animation/morph_track.h"
#include "model/source_check.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are stored as they lie in memory");
_Static_assert(sizeof(sn_vertex) == 48 && sizeof(sn_influences) == 48 && sizeof(sn_trs) == 40 &&
                   sizeof(sn_morph_offset) == 28,
               "these are stored whole: they must have no padding, and a change needs a new version");

enum {
    FIRST_VERSION_WITH_MORPHS = 2,
    FIRST_VERSION_WITH_SPRINGS = 3,
    FIRST_VERSION_WITH_LIGHTS_AND_MAPS = 4,
    FIRST_VERSION_WITH_ORTHOGRAPHIC_CAMERAS = 5
};

typedef struct source_codec {
    sn_arena *arena;      // set when reading
    const uint8_t *input; // when reading
    uint8_t *output;      // when writing; NULL while only measuring
    size_t at, size;
    int version;
    bool failed;
} source_codec;

static void damaged(source_codec *codec)
{
    if (!codec->failed && codec->arena)
        sn_fail(codec->arena->error, "it is damaged or cut short, at byte %zu", codec->at);
    codec->failed = true;
}

static void put(source_codec *codec, const void *data, size_t size)
{
    if (codec->output && size > 0)
        memcpy(codec->output + codec->at, data, size);
    codec->at += size;
}

static void field(source_codec *codec, void *data, size_t size)
{
    if (!codec->arena) {
        put(codec, data, size);
    } else if (codec->failed || size > codec->size - codec->at) {
        damaged(codec);
    } else {
        memcpy(data, codec->input + codec->at, size);
        codec->at += size;
    }
}

#define FIELD(codec, value) field(codec, &(value), sizeof(value))

// For flags, enums and counts, each of which is from 0 to `most`.
static int bounded(source_codec *codec, int value, int most)
{
    FIELD(codec, value);
    if (value < 0 || value > most)
        damaged(codec);
    return codec->failed ? 0 : value;
}

// Every element takes at least `stored_size` bytes of the input, so a false count allocates nothing.
static void *allocate(source_codec *codec, size_t count, size_t size, size_t stored_size)
{
    if (count > (codec->size - codec->at) / stored_size)
        damaged(codec);
    void *memory = codec->failed ? NULL : sn_arena_allocate(codec->arena, count, size);
    codec->failed = memory == NULL;
    return memory;
}

static const void *array(source_codec *codec, const void *data, size_t count, size_t size)
{
    if (!codec->arena) {
        put(codec, data, count * size);
        return data;
    }
    void *memory = allocate(codec, count, size, size);
    if (memory)
        field(codec, memory, count * size);
    return memory;
}

static const void *optional_array(source_codec *codec, const void *data, size_t count, size_t size)
{
    return bounded(codec, data != NULL, 1) ? array(codec, data, count, size) : NULL;
}

static const char *string(source_codec *codec, const char *text)
{
    size_t size = (size_t)bounded(codec, text ? (int)strlen(text) + 1 : 0, INT32_MAX);
    text = size > 0 ? array(codec, text, size, 1) : NULL;
    if (text && text[size - 1] != '\0')
        damaged(codec);
    return text;
}

typedef union list_item {
    sn_source_node node;
    sn_source_skin skin;
    sn_source_mesh mesh;
    sn_material material;
    sn_image image;
    sn_track track;
    sn_morph morph;
    sn_morph_target target;
    sn_morph_track morph_track;
    sn_clip_event_def event;
    sn_clip_def clip;
    const char *text;
} list_item;

static const void *list(source_codec *codec, const void *items, int *count, size_t size,
                        void (*walk)(struct source_codec *, list_item *))
{
    *count = bounded(codec, *count, INT32_MAX);
    uint8_t *read = codec->arena ? allocate(codec, (size_t)*count, size, sizeof(int)) : NULL;
    for (size_t i = 0; i < (size_t)*count && !codec->failed; i++) {
        list_item one;
        memcpy(&one, (read ? read : (const uint8_t *)items) + i * size, size);
        walk(codec, &one);
        if (read)
            memcpy(read + i * size, &one, size);
    }
    return codec->arena ? read : items;
}

#define LIST(codec, items, count, walk) ((items) = list(codec, items, &(count), sizeof *(items), walk))

static const sn_source_spring *optional_spring(source_codec *codec, const sn_source_spring *given)
{
    if (!bounded(codec, given != NULL, 1))
        return NULL;
    sn_source_spring spring = given ? *given : (sn_source_spring){0};
    FIELD(codec, spring.stiffness);
    FIELD(codec, spring.damping);
    FIELD(codec, spring.drag);
    FIELD(codec, spring.pull);
    FIELD(codec, spring.radius);
    spring.collide = bounded(codec, spring.collide, 1);
    if (!codec->arena || codec->failed)
        return given;
    sn_source_spring *read = SN_ARENA_NEW(codec->arena, sn_source_spring, 1);
    codec->failed = read == NULL;
    return read ? memcpy(read, &spring, sizeof spring) : NULL;
}

static void walk_node(source_codec *codec, list_item *item)
{
    sn_source_node *node = &item->node;
    node->name = string(codec, node->name);
    FIELD(codec, node->parent);
    FIELD(codec, node->local);
    node->properties = string(codec, node->properties);
    node->is_joint = bounded(codec, node->is_joint, 1);
    node->is_left_out = bounded(codec, node->is_left_out, 1);
    if (codec->version >= FIRST_VERSION_WITH_SPRINGS) {
        node->role = string(codec, node->role);
        node->spring = optional_spring(codec, node->spring);
    }
    if (codec->version < FIRST_VERSION_WITH_LIGHTS_AND_MAPS)
        return;
    node->light.type = (sn_node_light_type)bounded(codec, (int)node->light.type, SN_NODE_LIGHT_DIRECTIONAL);
    FIELD(codec, node->light.color);
    FIELD(codec, node->light.intensity);
    FIELD(codec, node->light.range);
    FIELD(codec, node->light.inner_angle);
    FIELD(codec, node->light.outer_angle);
    FIELD(codec, node->camera.fov);
    FIELD(codec, node->camera.aspect);
    if (codec->version >= FIRST_VERSION_WITH_ORTHOGRAPHIC_CAMERAS)
        FIELD(codec, node->camera.height);
}

static void walk_skin(source_codec *codec, list_item *item)
{
    sn_source_skin *skin = &item->skin;
    skin->node_count = bounded(codec, skin->node_count, INT32_MAX);
    skin->nodes = array(codec, skin->nodes, (size_t)skin->node_count, sizeof(int));
    skin->inverse_binds =
        optional_array(codec, skin->inverse_binds, (size_t)skin->node_count, sizeof(sn_affine));
}

static void walk_morph(source_codec *codec, list_item *item)
{
    item->morph.name = string(codec, item->morph.name);
    FIELD(codec, item->morph.node);
    FIELD(codec, item->morph.default_weight);
}

static void walk_target(source_codec *codec, list_item *item)
{
    sn_morph_target *target = &item->target;
    FIELD(codec, target->morph);
    target->offset_count = bounded(codec, target->offset_count, INT32_MAX);
    target->offsets = array(codec, target->offsets, (size_t)target->offset_count, sizeof(sn_morph_offset));
}

// Those of earlier versions end after their colour.
static const sn_vertex *walk_vertices(source_codec *codec, const sn_vertex *vertices, size_t count)
{
    if (codec->version >= FIRST_VERSION_WITH_LIGHTS_AND_MAPS)
        return array(codec, vertices, count, sizeof(sn_vertex));
    sn_vertex *read = allocate(codec, count, sizeof(sn_vertex), offsetof(sn_vertex, second_uv));
    for (size_t i = 0; read && i < count; i++)
        field(codec, &read[i], offsetof(sn_vertex, second_uv));
    return read;
}

static void walk_mesh(source_codec *codec, list_item *item)
{
    sn_source_mesh *mesh = &item->mesh;
    FIELD(codec, mesh->node);
    FIELD(codec, mesh->skin);
    FIELD(codec, mesh->material);
    mesh->normals = (sn_source_normals)bounded(codec, (int)mesh->normals, SN_NORMALS_SMOOTH);
    mesh->vertex_count = bounded(codec, mesh->vertex_count, INT32_MAX);
    mesh->triangle_count = bounded(codec, mesh->triangle_count, INT32_MAX);
    mesh->vertices = walk_vertices(codec, mesh->vertices, (size_t)mesh->vertex_count);
    mesh->influences =
        optional_array(codec, mesh->influences, (size_t)mesh->vertex_count, sizeof(sn_influences));
    mesh->indices = array(codec, mesh->indices, (size_t)mesh->triangle_count * 3, sizeof(uint32_t));
    if (codec->version >= FIRST_VERSION_WITH_MORPHS)
        LIST(codec, mesh->targets, mesh->target_count, walk_target);
}

static void walk_map(source_codec *codec, sn_material_map *map)
{
    map->is_used = bounded(codec, map->is_used, 1);
    if (!map->is_used)
        return;
    map->nearest = bounded(codec, map->nearest, 1);
    map->uses_second_uv = bounded(codec, map->uses_second_uv, 1);
    FIELD(codec, map->image);
    for (int axis = 0; axis < 2; axis++)
        map->wrap[axis] = (sn_wrap_mode)bounded(codec, (int)map->wrap[axis], SN_WRAP_MIRROR);
    FIELD(codec, map->uv_matrix);
    FIELD(codec, map->strength);
}

static void walk_material(source_codec *codec, list_item *item)
{
    sn_material *material = &item->material;
    FIELD(codec, material->color);
    FIELD(codec, material->emissive);
    FIELD(codec, material->metallic);
    FIELD(codec, material->roughness);
    FIELD(codec, material->image);
    FIELD(codec, material->alpha_cutoff);
    for (int axis = 0; axis < 2; axis++)
        material->wrap[axis] = (sn_wrap_mode)bounded(codec, (int)material->wrap[axis], SN_WRAP_MIRROR);
    material->alpha_mode = (sn_alpha_mode)bounded(codec, (int)material->alpha_mode, SN_ALPHA_BLEND);
    material->nearest = bounded(codec, material->nearest, 1);
    material->double_sided = bounded(codec, material->double_sided, 1);
    material->unlit = bounded(codec, material->unlit, 1);
    if (codec->version < FIRST_VERSION_WITH_LIGHTS_AND_MAPS)
        return;
    for (int kind = 0; kind < SN_MAP_COUNT; kind++)
        walk_map(codec, &material->maps[kind]);
    material->name = string(codec, material->name);
    material->properties = string(codec, material->properties);
    FIELD(codec, material->tag);
}

static void walk_image(source_codec *codec, list_item *item)
{
    sn_image *image = &item->image;
    image->width = bounded(codec, image->width, INT32_MAX);
    image->height = bounded(codec, image->height, INT32_MAX);
    image->pixels = array(codec, image->pixels, (size_t)image->width * (size_t)image->height, 4);
}

static void walk_track(source_codec *codec, list_item *item)
{
    sn_track *track = &item->track;
    FIELD(codec, track->joint);
    track->channel = (sn_track_channel)bounded(codec, (int)track->channel, SN_TRACK_SCALE);
    track->curve = (sn_track_curve)bounded(codec, (int)track->curve, SN_TRACK_CUBIC);
    track->key_count = bounded(codec, track->key_count, INT32_MAX);
    track->times = array(codec, track->times, (size_t)track->key_count, sizeof(float));
    track->values = array(codec, track->values, sn_track_float_count(track), sizeof(float));
}

static void walk_morph_track(source_codec *codec, list_item *item)
{
    sn_morph_track *track = &item->morph_track;
    FIELD(codec, track->morph);
    track->curve = (sn_track_curve)bounded(codec, (int)track->curve, SN_TRACK_CUBIC);
    track->key_count = bounded(codec, track->key_count, INT32_MAX);
    track->times = array(codec, track->times, (size_t)track->key_count, sizeof(float));
    track->values = array(codec, track->values, sn_morph_track_float_count(track), sizeof(float));
}

static void walk_event(source_codec *codec, list_item *item)
{
    FIELD(codec, item->event.time);
    item->event.name = string(codec, item->event.name);
}

static void walk_clip(source_codec *codec, list_item *item)
{
    sn_clip_def *clip = &item->clip;
    clip->name = string(codec, clip->name);
    FIELD(codec, clip->duration);
    LIST(codec, clip->tracks, clip->track_count, walk_track);
    LIST(codec, clip->events, clip->event_count, walk_event);
    if (codec->version >= FIRST_VERSION_WITH_MORPHS)
        LIST(codec, clip->morph_tracks, clip->morph_track_count, walk_morph_track);
}

static void walk_text(source_codec *codec, list_item *item)
{
    item->text = string(codec, item->text);
}

static void walk_source(source_codec *codec, sn_model_source *source)
{
    char magic[sizeof SN_SOURCE_MAGIC - 1];
    memcpy(magic, SN_SOURCE_MAGIC, sizeof magic);
    int version = SN_SOURCE_FORMAT_VERSION;
    FIELD(codec, magic);
    FIELD(codec, version);
    if (memcmp(magic, SN_SOURCE_MAGIC, sizeof magic) != 0)
        damaged(codec);
    if (!codec->failed && codec->arena && (version < 1 || version > SN_SOURCE_FORMAT_VERSION))
        codec->failed = !sn_fail(codec->arena->error,
                                 "it is a converted model of version %d, and this Sinew reads 1 to %d",
                                 version, SN_SOURCE_FORMAT_VERSION);
    codec->version = version;
    source->name = string(codec, source->name);
    FIELD(codec, source->root);
    LIST(codec, source->nodes, source->node_count, walk_node);
    LIST(codec, source->skins, source->skin_count, walk_skin);
    LIST(codec, source->meshes, source->mesh_count, walk_mesh);
    LIST(codec, source->materials, source->material_count, walk_material);
    LIST(codec, source->images, source->image_count, walk_image);
    LIST(codec, source->clips, source->clip_count, walk_clip);
    LIST(codec, source->warnings, source->warning_count, walk_text);
    if (version >= FIRST_VERSION_WITH_MORPHS)
        LIST(codec, source->morphs, source->morph_count, walk_morph);
}

uint8_t *sn_source_encode(const sn_model_source *source, size_t *size)
{
    sn_model_source copy = *source;
    source_codec measure = {0};
    walk_source(&measure, &copy);
    source_codec write = {.output = measure.failed ? NULL : malloc(measure.at)};
    if (write.output)
        walk_source(&write, &copy);
    *size = write.at;
    return write.output;
}

bool sn_source_decode(const uint8_t *bytes, size_t size, sn_arena *arena, sn_model_source *source)
{
    source_codec read = {.arena = arena, .input = bytes, .size = size};
    *source = sn_default_model_source();
    walk_source(&read, source);
    if (read.at != size)
        damaged(&read);
    return !read.failed;
}

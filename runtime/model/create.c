// A model's life: from a source through the builder's stages, to being freed.
#include "model/builder.h"

#include "model/source_check.h"
#include "model/source_codec.h"

#include <sinew/animation/clip_set.h>

#include <math.h>
#include <stdlib.h>

// Outside these sizes, in metres, something with a skin was probably exported in the wrong unit.
#define SMALLEST_LIKELY_FIGURE 0.05f
#define LARGEST_LIKELY_FIGURE 20.0f

sn_model_source sn_default_model_source(void)
{
    return (sn_model_source){.name = "model", .root = SN_TRS_IDENTITY};
}

sn_material sn_default_material(void)
{
    return (sn_material){.color = {1, 1, 1, 1}, .roughness = 0.8f, .image = -1, .alpha_cutoff = 0.5f};
}

sn_material_map sn_default_material_map(int image)
{
    return (sn_material_map){
        .is_used = true, .image = image, .uv_matrix = {{1, 0, 0}, {0, 1, 0}}, .strength = 1};
}

sn_model_options sn_default_model_options(void)
{
    return (sn_model_options){.scale = 1};
}

static void warn_of_size(sn_model_builder *builder)
{
    const sn_model *model = builder->model;
    bool is_figure = model->joint_count > 1 && (builder->source->skin_count > 0 || model->mesh_count == 0);
    sn_vec3 size = sn_vec3_sub(model->bounds.max, model->bounds.min);
    float longest = fmaxf(size.x, fmaxf(size.y, size.z));
    if (is_figure && longest > 0 && (longest < SMALLEST_LIKELY_FIGURE || longest > LARGEST_LIKELY_FIGURE))
        SN_BUILDER_WARN(builder,
                        "it is %.3g m %s; if it was not made in metres, load it with a scale, such as 0.01 "
                        "for centimetres",
                        (double)longest, longest == size.y ? "tall" : "long");
}

static void warn_of_facing(sn_model_builder *builder)
{
    float facing = sn_model_facing(builder->model);
    if (facing != 0)
        SN_BUILDER_WARN(builder, "it does not face +Z, as characters must; turn it with yaw = math.rad(%.0f)",
                        (double)(-facing * 180 / SN_PI));
}

static bool run_stages(sn_model_builder *builder)
{
    for (int i = 0; !builder->whole && i < builder->source->warning_count; i++)
        if (builder->source->warnings[i])
            SN_BUILDER_WARN(builder, "%s", builder->source->warnings[i]);
    if (!sn_build_nodes(builder) || !sn_build_skeleton(builder) || !sn_build_morphs(builder) ||
        !sn_build_meshes(builder) || !sn_build_humanoid(builder) || !sn_build_clips(builder) ||
        !sn_graft_loose_parts(builder) || !sn_build_outline(builder) || !sn_build_borrowed_clips(builder) ||
        !sn_build_springs(builder) || !sn_build_clip_set(builder))
        return false;
    warn_of_size(builder);
    warn_of_facing(builder);
    builder->model->warnings = builder->storage->warnings.texts;
    builder->model->warning_count = builder->storage->warnings.count;
    return true;
}

// `builder` comes with its source, options and error set. The model takes over `arena`.
static sn_model *build(sn_model_builder builder, sn_arena *arena, const char *name, sn_trs root)
{
    arena->error = builder.error;
    sn_model *model = SN_ARENA_NEW(arena, sn_model, 1);
    struct sn_model_storage *storage = SN_ARENA_NEW(arena, struct sn_model_storage, 1);
    const char *kept_name = sn_arena_string(arena, name);
    if (!model || !storage || !kept_name) {
        sn_arena_free(arena);
        return NULL;
    }
    *storage = (struct sn_model_storage){.arena = *arena, .source = *builder.source, .root = root};
    storage->yaw = builder.options->yaw + (builder.whole ? builder.whole->storage->yaw : 0);
    storage->is_part = builder.whole && (builder.part_node >= 0 || builder.whole->storage->is_part);
    *model = (sn_model){.name = kept_name, .storage = storage};

    sn_arena scratch = sn_arena_make(SN_MAX_MODEL_BYTES, builder.error);
    builder.model = model;
    builder.storage = storage;
    builder.arena = &storage->arena;
    builder.scratch = &scratch;
    bool ok = run_stages(&builder);
    sn_arena_free(&scratch);
    storage->arena.error = NULL;
    if (ok)
        return model;
    sn_model_destroy(model);
    return NULL;
}

static bool check_options(const sn_model_options *options, sn_error *error)
{
    if (!(options->scale >= 1e-6f && options->scale <= 1e6f))
        return sn_fail(error, "the scale must be from 1e-6 to 1e6, not %g", (double)options->scale);
    return fabsf(options->yaw) <= 1e6f || sn_fail(error, "the yaw must be from -1e6 to 1e6");
}

static sn_trs place_root(sn_trs root, const sn_model_options *options)
{
    sn_quat turn = sn_quat_axis_angle(SN_VEC3_Y, options->yaw);
    return (sn_trs){sn_quat_rotate(turn, sn_vec3_scale(root.position, options->scale)),
                    sn_quat_mul(turn, root.rotation), sn_vec3_splat(root.scale.x * options->scale)};
}

sn_model *sn_model_adopt(const sn_model_source *source, sn_arena *arena, const sn_model_options *options,
                         sn_error *error)
{
    sn_model_options defaults = sn_default_model_options();
    options = options ? options : &defaults;
    if (!check_options(options, error) || !sn_source_check(source, error)) {
        sn_arena_free(arena);
        return NULL;
    }
    sn_trs root = source->root;
    root.rotation = sn_quat_normalize(root.rotation);
    sn_model_builder builder = {.source = source, .options = options, .error = error};
    return build(builder, arena, source->name ? source->name : "model", place_root(root, options));
}

sn_model *sn_model_create(const sn_model_source *source, const sn_model_options *options, sn_error *error)
{
    if (!sn_source_check(source, error))
        return NULL;
    // Encoding and decoding is a deep copy.
    size_t size;
    uint8_t *bytes = sn_source_encode(source, &size);
    sn_arena arena = sn_arena_make(SN_MAX_MODEL_BYTES, error);
    sn_model_source copy;
    bool copied = bytes ? sn_source_decode(bytes, size, &arena, &copy) : sn_fail(error, "out of memory");
    free(bytes);
    if (copied)
        return sn_model_adopt(&copy, &arena, options, error);
    sn_arena_free(&arena);
    return NULL;
}

// Puts the clips that `model` has borrowed before those that `options` asks for.
static bool keep_borrowed_clips(const sn_model *model, sn_model_options *options, sn_arena *arena)
{
    int first = model->storage->own_clip_count, count = model->clip_count - first;
    if (count == 0)
        return true;
    sn_clip_rename *kept = SN_ARENA_NEW(arena, sn_clip_rename, count);
    sn_borrowed_clips *borrowed = SN_ARENA_NEW(arena, sn_borrowed_clips, options->borrowed_count + 1);
    if (!kept || !borrowed)
        return false;
    for (int i = 0; i < count; i++)
        kept[i] = (sn_clip_rename){model->clips[first + i].name, model->clips[first + i].name};
    borrowed[0] = (sn_borrowed_clips){model, kept, count, .only_renamed = true};
    for (int i = 0; i < options->borrowed_count; i++)
        borrowed[i + 1] = options->borrowed[i];
    options->borrowed = borrowed;
    options->borrowed_count++;
    return true;
}

sn_model *sn_model_create_variant(const sn_model *model, const sn_model_options *options, sn_error *error)
{
    sn_model_options merged = *options;
    sn_arena arena = sn_arena_make(SN_MAX_MODEL_BYTES, error);
    if (!check_options(options, error) || !keep_borrowed_clips(model, &merged, &arena)) {
        sn_arena_free(&arena);
        return NULL;
    }
    sn_model_builder builder = {.source = &model->storage->source,
                                .options = &merged,
                                .whole = model,
                                .part_node = -1,
                                .error = error};
    return build(builder, &arena, model->name, place_root(model->storage->root, options));
}

sn_model *sn_model_create_part(const sn_model *model, int node, sn_error *error)
{
    if (node < 0 || node >= model->node_count) {
        sn_fail(error, "it has no node %d", node);
        return NULL;
    }
    sn_trs place = sn_affine_to_trs(&model->nodes[node].rest), root = model->storage->root;
    sn_quat turn_back = sn_quat_inverse(place.rotation);
    root.position = sn_quat_rotate(turn_back, sn_vec3_sub(root.position, place.position));
    root.rotation = sn_quat_mul(turn_back, root.rotation);

    sn_model_options options = sn_default_model_options();
    sn_model_builder builder = {.source = &model->storage->source,
                                .options = &options,
                                .whole = model,
                                .part_node = node,
                                .error = error};
    sn_arena arena = sn_arena_make(SN_MAX_MODEL_BYTES, error);
    const char *name = sn_arena_format(&arena, "%s: %s", model->name, model->nodes[node].name);
    return name ? build(builder, &arena, name, root) : NULL;
}

size_t sn_model_size(const sn_model *model)
{
    return model->storage->arena.used + model->storage->clip_bytes;
}

void sn_model_destroy(sn_model *model)
{
    if (!model)
        return;
    struct sn_model_storage *storage = model->storage;
    sn_clip_set_destroy(storage->clip_set);
    for (int i = 0; i < model->clip_count; i++)
        sn_clip_destroy(storage->clips[i]);
    sn_skeleton_destroy(storage->skeleton);
    sn_arena arena = storage->arena; // it holds the storage
    sn_arena_free(&arena);
}

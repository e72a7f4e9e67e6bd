// Moves the source's tracks into the skeleton's space, and makes the clips.
#include "model/builder.h"

#include "model/build_morphs.h"
#include "model/legs.h"
#include "model/source_check.h"

#include <sinew/animation/clip_set.h>

#include <string.h>

// Folding is linear in a track's values, so a cubic key's tangents take it too, less the translation.
static void fold_value(const sn_node_plan *plan, sn_track_channel channel, bool is_tangent, const float *in,
                       float *out)
{
    if (channel == SN_TRACK_ROTATION) {
        sn_quat rotation = sn_quat_mul(plan->above.rotation, (sn_quat){in[0], in[1], in[2], in[3]});
        memcpy(out, &rotation, sizeof rotation);
        return;
    }
    sn_vec3 value = {in[0], in[1], in[2]};
    if (channel == SN_TRACK_SCALE) {
        value = is_tangent ? sn_vec3_scale(value, 1 / plan->own_scale) : sn_plan_joint_scale(plan, value);
    } else {
        value = sn_quat_rotate(plan->above.rotation, sn_vec3_scale(value, plan->above.scale));
        value = is_tangent ? value : sn_vec3_add(plan->above.position, value);
    }
    memcpy(out, &value, sizeof value);
}

static bool fold_track(sn_model_builder *builder, const sn_track *from, sn_track *track)
{
    const sn_node_plan *plan = &builder->plans[from->joint];
    size_t count = sn_track_float_count(from), width = from->channel == SN_TRACK_ROTATION ? 4 : 3;
    float *values = SN_ARENA_NEW(builder->arena, float, count);
    if (!values)
        return false;
    for (size_t at = 0; at < count; at += width)
        fold_value(plan, from->channel, from->curve == SN_TRACK_CUBIC && at / width % 3 != 1,
                   from->values + at, values + at);
    *track = *from;
    track->joint = plan->joint;
    track->values = values;
    return true;
}

bool sn_builder_add_clip(sn_model_builder *builder, const sn_clip_def *def)
{
    sn_clip *clip = sn_clip_create(builder->model->skeleton, def, builder->error);
    if (!clip)
        return false;
    int index = builder->model->clip_count++;
    builder->storage->clips[index] = clip;
    builder->storage->clip_defs[index] = *def;
    builder->clips[index] = (sn_model_clip){sn_clip_name(clip), clip};

    // Resampling can make much of little. The clip set holds a second copy of each clip, without its root
    // motion.
    builder->storage->clip_bytes += 2 * sn_clip_size(clip);
    if (builder->arena->used + builder->storage->clip_bytes > builder->arena->limit)
        return sn_fail(builder->error, "its clips would take more than %zu MiB of memory",
                       builder->arena->limit >> 20);
    return true;
}

// The instances of a keyframed object each have a clip of the same name, and a level tells them apart.
static bool is_of_an_instance(const sn_model_builder *builder, int index)
{
    const sn_clip_def *clips = builder->source->clips, *clip = &clips[index];
    if (!clip->name || clip->track_count == 0 || builder->plans[clip->tracks[0].joint].is_bone)
        return false;
    for (const sn_clip_def *other = clips; other < clip; other++)
        for (int i = 0; other->name && i < other->track_count; i++)
            if (other->tracks[i].joint == clip->tracks[0].joint && strcmp(other->name, clip->name) == 0)
                return false;
    return true;
}

static const char *clip_name(sn_model_builder *builder, int index)
{
    const char *name = builder->source->clips[index].name;
    if (!name || !name[0])
        name = sn_arena_format(builder->arena, "#%d", index);
    while (name && sn_model_find_clip(builder->model, name) >= 0) {
        if (!is_of_an_instance(builder, index))
            SN_BUILDER_WARN(
                builder, "more than one clip is named \"%.100s\"; the others get \"#\" and their index added",
                name);
        name = sn_arena_format(builder->arena, "%s#%d", name, index);
    }
    return name;
}

static bool build_clip(sn_model_builder *builder, int index)
{
    const sn_clip_def *from = &builder->source->clips[index];
    sn_track *tracks = SN_ARENA_NEW(builder->arena, sn_track, from->track_count);
    sn_clip_def def = *from;
    def.name = clip_name(builder, index);
    def.tracks = tracks;
    def.track_count = 0;
    if (!tracks || !def.name || !sn_keep_morph_tracks(builder, &def))
        return false;
    for (int i = 0; i < from->track_count; i++)
        if (builder->plans[from->tracks[i].joint].joint >= 0 &&
            !fold_track(builder, &from->tracks[i], &tracks[def.track_count++]))
            return false;
    bool moves_only_other_parts =
        builder->storage->is_part && def.track_count == 0 && def.morph_track_count == 0;
    return moves_only_other_parts || sn_builder_add_clip(builder, &def);
}

bool sn_build_clips(sn_model_builder *builder)
{
    long long capacity = builder->source->clip_count;
    for (int i = 0; i < builder->options->borrowed_count; i++)
        capacity += builder->options->borrowed[i].model->clip_count;
    if (capacity > SN_MAX_MODEL_CLIPS)
        return sn_fail(builder->error, "it would have %lld clips, and the limit is %d", capacity,
                       SN_MAX_MODEL_CLIPS);
    builder->model->clips = builder->clips = SN_ARENA_NEW(builder->arena, sn_model_clip, capacity);
    builder->storage->clips = SN_ARENA_NEW(builder->arena, sn_clip *, capacity);
    builder->storage->clip_defs = SN_ARENA_NEW(builder->arena, sn_clip_def, capacity);
    if (!builder->clips || !builder->storage->clips || !builder->storage->clip_defs)
        return false;
    for (int i = 0; builder->model->skeleton && i < builder->source->clip_count; i++)
        if (!sn_clip_gives_way(builder, builder->model, builder->source->clips[i].name) &&
            !build_clip(builder, i))
            return false;
    builder->storage->own_clip_count = builder->model->clip_count;
    return true;
}

// The first foot is one on the left.
static void name_creature(const sn_model *model, sn_clip_set_def *def)
{
    sn_model_leg legs[SN_MAX_MODEL_LEGS];
    int count = sn_model_legs(model, legs);
    def->foot_count = sn_mini(count, SN_MAX_FEET);
    for (int i = 0; i < def->foot_count; i++) {
        def->feet[i] = legs[i].foot;
        if (model->joint_rests[def->feet[0]].position.x < 0 &&
            model->joint_rests[legs[i].foot].position.x > 0) {
            def->feet[i] = def->feet[0];
            def->feet[0] = legs[i].foot;
        }
    }
}

bool sn_build_clip_set(sn_model_builder *builder)
{
    sn_model *model = builder->model;
    if (!model->skeleton)
        return true;
    sn_clip_set_def def = sn_default_clip_set_def();
    def.skeleton = model->skeleton;
    def.clips = (const sn_clip *const *)builder->storage->clips;
    def.clip_count = model->clip_count;
    def.morphs = sn_list_set_morphs(builder);
    if (!def.morphs)
        return false;
    def.morph_count = model->morph_count;
    def.hips = model->humanoid.hips;
    const sn_humanoid_leg *legs = model->humanoid.legs;
    if (legs[SN_LEFT].foot >= 0 && legs[SN_RIGHT].foot >= 0) {
        def.feet[0] = legs[SN_LEFT].foot;
        def.feet[1] = legs[SN_RIGHT].foot;
        def.foot_count = 2;
    } else if (!model->humanoid.found) {
        name_creature(model, &def);
    }
    model->clip_set = builder->storage->clip_set = sn_clip_set_create(&def, builder->error);
    return model->clip_set != NULL;
}

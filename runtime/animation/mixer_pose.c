// Blends a mixer's voices into a pose, as a running mean: each clip goes in by its share of the weight so
// far.
#include "animation/kernels.h"
#include "animation/mixer.h"
#include "animation/skeleton.h"

typedef struct sample {
    const sn_set_clip *clip;
    const sn_voice *voice;
    const sn_voice_clip *playing;
    sn_clip_cursor cursor;
    float weight;
} sample;

typedef struct sample_list {
    sample items[SN_MAX_VOICES * SN_MAX_BLEND_SHARES];
    int count;
    bool has_frozen;      // the frozen pose comes before them
    unsigned edits;       // of any of them
    float total, missing; // the shares that have a pose, and that let the layer below through
} sample_list;

// All are sought before any is sampled, so that the processor can work on them side by side.
static inline void list_samples(const sn_mixer *mixer, sample_list *list)
{
    float shares[SN_MAX_VOICES], total = 0, missing = 0;
    sn_mixer_share_out(mixer, false, shares);
    sample *end = list->items;
    unsigned edits = 0;
    list->has_frozen = false;
    for (int i = 0; i < mixer->voice_count; i++) {
        const sn_voice *voice = &mixer->voices[i];
        if (!(shares[i] > 0))
            continue;
        if (voice->frozen) {
            total = shares[i] * mixer->frozen.coverage;
            missing = shares[i] - total;
            list->has_frozen = true;
        } else if (voice->clip_count == 0) {
            missing += shares[i];
        }
        for (const sn_voice_clip *playing = voice->clips; playing < voice->clips + voice->clip_count;
             playing++) {
            const sn_set_clip *clip = &mixer->set->clips[playing->clip];
            float weight = shares[i] * playing->weight;
            total += weight;
            edits |= playing->edits;
            *end++ = (sample){clip, voice, playing,
                              sn_clip_seek(clip->clip, sn_phase_in_clip(voice, playing)), weight / total};
        }
    }
    list->count = (int)(end - list->items);
    list->edits = edits;
    list->total = total;
    list->missing = missing;
}

static void begin_pose(const sn_mixer *mixer, const sample_list *list, sn_pose *pose)
{
    if (list->has_frozen)
        sn_pose_copy(pose, &(sn_pose){pose->skeleton, mixer->frozen.pose, NULL, pose->simd});
}

// The usual case, with no pose in between. Returns false if it finds that some joint needs a winding.
static bool blend_directly(const sn_mixer *mixer, const sample_list *list, sn_pose *pose)
{
    begin_pose(mixer, list, pose);
    for (const sample *next = list->items; next < list->items + list->count; next++)
        if (SN_WIDE_PICK(pose->simd, sn_kernel_sample)(pose, next->clip->clip, &next->cursor, next->weight))
            return false;
    return true;
}

static void subtract_reference(const sn_mixer *mixer, const sample *from, sn_pose *pose)
{
    const sn_clip *clip = from->clip->clip;
    sn_pose reference = sn_rest_pose(pose->skeleton, pose->simd);
    if (clip->key_stride > 0)
        reference = (sn_pose){pose->skeleton, clip->first, NULL, pose->simd};
    sn_pose_block blocks[SN_MAX_POSE_BLOCKS];
    if (from->playing->edits & SN_EDIT_MIRROR) {
        sn_pose image = {pose->skeleton, blocks, NULL, pose->simd};
        sn_pose_copy(&image, &reference);
        sn_mirror_pose(&mixer->set->mirror, &image);
        reference = image;
    }
    SN_WIDE_PICK(pose->simd, sn_kernel_subtract)(pose, reference.local);
}

static uint32_t blend_id(const sample *of)
{
    return (uint32_t)of->voice->serial << 16 | (uint32_t)of->playing->clip << 1 |
           (of->playing->edits & SN_EDIT_MIRROR);
}

static void blend_by_way_of_poses(const sn_mixer *mixer, const sample_list *list, sn_pose *pose,
                                  sn_windings *windings)
{
    begin_pose(mixer, list, pose);
    sn_pose_block blocks[SN_MAX_POSE_BLOCKS];
    for (const sample *next = list->items; next < list->items + list->count; next++) {
        sn_pose own = {pose->skeleton, blocks, NULL, pose->simd};
        sn_pose *into = next->weight < 1 ? &own : pose;
        sn_sample_edited(mixer->set, next->clip, next->cursor, next->playing->edits, into);
        if (mixer->additive)
            subtract_reference(mixer, next, into);
        if (into != pose)
            sn_blend_wound(pose, into, next->weight, NULL, windings, blend_id(next));
    }
}

float sn_mixer_evaluate_wound(const sn_mixer *mixer, sn_pose *pose, sn_windings *windings)
{
    sample_list list;
    list_samples(mixer, &list);
    if (!(list.total > 0))
        return 0;
    if (mixer->additive || list.edits || windings->count > 0 || !blend_directly(mixer, &list, pose))
        blend_by_way_of_poses(mixer, &list, pose, windings);
    if (sn_inertia_is_active(&mixer->inertia))
        sn_inertia_apply(&mixer->inertia, pose);
    return sn_maxf(1 - list.missing, 0);
}

float sn_mixer_evaluate(const sn_mixer *mixer, sn_pose *pose)
{
    sn_windings windings;
    sn_mixer_recall(mixer, &windings);
    return sn_mixer_evaluate_wound(mixer, pose, &windings);
}

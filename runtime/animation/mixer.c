#include "animation/mixer.h"

#include "animation/kernels.h"
#include "animation/skeleton.h"
#include "core/hash.h"

#include <string.h>

// The time over which speeds are measured when a fade starts.
static const float PROBE_SECONDS = 1.0f / 120;

static size_t pose_size(const sn_mixer *mixer)
{
    return sn_pose_size(mixer->set->skeleton, false);
}

static size_t frozen_size(const sn_mixer *mixer)
{
    return pose_size(mixer) + (size_t)mixer->set->morph_count * sizeof(sn_morph_mix);
}

static sn_pose pose_over(const sn_mixer *mixer, sn_pose_block *blocks)
{
    return (sn_pose){mixer->set->skeleton, blocks, NULL, sn_simd_best()};
}

static float fade_weight(const sn_voice *voice)
{
    return voice->age >= voice->fade ? 1 : sn_smoothstep(voice->age / voice->fade);
}

// The area under smoothstep, which goes on at 1.
static double fade_area(double t)
{
    return t < 1 ? t * t * t * (1 - t / 2) : t - 0.5;
}

// Over the last advance, so that the distance covered in a fade does not depend on the tick rate.
static float mean_fade_weight(const sn_voice *voice)
{
    if (voice->last_age >= voice->fade || voice->age == voice->last_age)
        return fade_weight(voice);
    double from = (double)voice->last_age / voice->fade, to = (double)voice->age / voice->fade;
    return (float)((fade_area(to) - fade_area(from)) / (to - from));
}

void sn_mixer_share_out_fades(const sn_mixer *mixer, bool of_motion, float shares[SN_MAX_VOICES])
{
    float left = 1;
    for (int i = mixer->voice_count - 1; i > 0; i--) {
        const sn_voice *voice = &mixer->voices[i];
        shares[i] = left * (of_motion ? mean_fade_weight(voice) : (voice->inertial ? 1 : fade_weight(voice)));
        left -= shares[i];
    }
    shares[0] = left;
}

void sn_mixer_share_out_morphs(const sn_mixer *mixer, float shares[SN_MAX_VOICES])
{
    shares[0] = 1;
    for (int i = mixer->voice_count - 1; i > 0; i--) {
        shares[i] = shares[0] * fade_weight(&mixer->voices[i]);
        shares[0] -= shares[i];
    }
}

static void drop_oldest(sn_mixer *mixer, int count)
{
    mixer->voice_count -= count;
    memmove(mixer->voices, mixer->voices + count, (size_t)mixer->voice_count * sizeof(sn_voice));
}

static void drop_covered_voices(sn_mixer *mixer)
{
    for (int i = mixer->voice_count - 1; i > 0; i--) {
        if (mixer->voices[i].age >= mixer->voices[i].fade) {
            drop_oldest(mixer, i);
            return;
        }
    }
}

void sn_mixer_advance(sn_mixer *mixer, double seconds)
{
    drop_covered_voices(mixer);
    float passed = (float)fabs(seconds);
    mixer->last_seconds = (float)seconds;
    mixer->inertia.age = sn_minf(mixer->inertia.age + passed, mixer->inertia.duration);
    for (int i = 0; i < mixer->voice_count; i++) {
        sn_voice *voice = &mixer->voices[i];
        voice->last_age = voice->age;
        voice->age += voice->age < voice->fade ? passed : 0;
        for (int k = 0; k < voice->clip_count; k++) {
            sn_voice_clip *clip = &voice->clips[k];
            clip->last_phase = clip->phase;
            clip->phase += clip->rate * seconds;
            if (voice->loop)
                continue;
            clip->phase = clip->phase > 0 ? (clip->phase < 1 ? clip->phase : 1) : 0;
            voice->was_at_rest = seconds != 0 ? clip->phase == clip->last_phase : voice->was_at_rest;
        }
    }
}

// The merged pose stands still from now on, but it is the oldest, and so counts least.
static void merge_oldest_voices(sn_mixer *mixer, sn_heap *heap)
{
    sn_mixer oldest = *mixer;
    oldest.voice_count = 2;
    oldest.inertia.duration = oldest.inertia.age = 0;
    sn_pose_block blocks[SN_MAX_POSE_BLOCKS];
    sn_pose pose = pose_over(mixer, blocks);
    sn_pose_set_rest(&pose);
    mixer->frozen.coverage = sn_mixer_evaluate(&oldest, &pose);
    sn_morph_mix morphs[SN_MAX_MORPHS];
    sn_mixer_mix_morphs(&oldest, morphs);
    sn_mixer_advance(&oldest, PROBE_SECONDS);
    sn_animator_motion motion = sn_mixer_motion(&oldest);
    motion.root = (sn_root_motion){sn_vec3_scale(motion.root.travel, 1 / PROBE_SECONDS),
                                   motion.root.turn / PROBE_SECONDS};
    mixer->frozen.motion = motion;
    drop_oldest(mixer, 1);
    mixer->voices[0] = (sn_voice){.frozen = true};
    if (!mixer->frozen.pose)
        mixer->frozen.pose = sn_heap_alloc(heap, frozen_size(mixer));
    memcpy(mixer->frozen.pose, blocks, pose_size(mixer));
    memcpy(sn_frozen_morphs(mixer), morphs, (size_t)mixer->set->morph_count * sizeof *morphs);
}

// Writes how one mixer's pose differs from another's. Returns false unless both cover their layer.
static bool find_difference(const sn_mixer *from, const sn_mixer *to, sn_pose_block *difference)
{
    sn_pose_block blocks[SN_MAX_POSE_BLOCKS];
    sn_pose pose = pose_over(from, difference), reference = pose_over(from, blocks);
    if (sn_mixer_evaluate(from, &pose) < 1 || sn_mixer_evaluate(to, &reference) < 1)
        return false;
    SN_WIDE_PICK(pose.simd, sn_kernel_subtract)(&pose, blocks);
    return true;
}

static bool start_inertia(sn_mixer *mixer, sn_heap *heap, const sn_voice *voice, float direction)
{
    sn_mixer old = *mixer;
    sn_mixer alone = {mixer->set, mixer->additive, .voice_count = 1, .voices = {*voice}};
    sn_pose_block now[SN_MAX_POSE_BLOCKS], soon[SN_MAX_POSE_BLOCKS];
    if (!find_difference(&old, &alone, now))
        return false;
    sn_mixer_advance(&old, direction * PROBE_SECONDS);
    sn_mixer_advance(&alone, direction * PROBE_SECONDS);
    if (!find_difference(&old, &alone, soon))
        return false;
    sn_pose_block *offsets = mixer->inertia.offsets;
    offsets = offsets ? offsets : sn_heap_alloc(heap, 2 * pose_size(mixer));
    mixer->inertia = (sn_inertia){offsets, voice->fade, 0};
    sn_inertia_measure(&mixer->inertia, now, soon, mixer->set->skeleton->block_count, PROBE_SECONDS);
    return true;
}

void sn_mixer_make_room(sn_mixer *mixer, sn_heap *heap)
{
    if (!mixer->windings)
        mixer->windings = SN_HEAP_NEW(heap, sn_windings, 1);
}

void sn_mixer_start(sn_mixer *mixer, sn_heap *heap, const sn_voice *voice, float direction)
{
    drop_covered_voices(mixer);
    sn_voice *left = sn_mixer_top(mixer);
    left->hands_on = !left->loop && !left->was_at_rest;
    uint8_t serial = (uint8_t)(left->serial + 1);
    if (voice->fade == 0) {
        mixer->voice_count = 0;
        mixer->inertia.duration = mixer->inertia.age = 0;
    } else {
        sn_mixer_make_room(mixer, heap);
    }
    if (mixer->voice_count == SN_MAX_VOICES)
        merge_oldest_voices(mixer, heap);
    bool inertial = voice->inertial && voice->fade > 0 && start_inertia(mixer, heap, voice, direction);
    mixer->voices[mixer->voice_count++] = *voice;
    sn_mixer_top(mixer)->inertial = inertial;
    sn_mixer_top(mixer)->serial = serial;
}

void sn_mixer_settle(sn_mixer *mixer, sn_heap *heap)
{
    drop_oldest(mixer, mixer->voice_count - 1);
    sn_heap_free(heap, mixer->frozen.pose);
    sn_heap_free(heap, mixer->inertia.offsets);
    mixer->frozen = (sn_frozen_voice){0};
    mixer->inertia = (sn_inertia){0};
    sn_heap_free(heap, mixer->windings);
    mixer->windings = NULL;
    mixer->is_wound = false;
}

int sn_mixer_playing(const sn_mixer *mixer, sn_playing_clip *clips, int capacity)
{
    float shares[SN_MAX_VOICES];
    sn_mixer_share_out(mixer, false, shares);
    int count = 0;
    for (int i = mixer->voice_count - 1; i >= 0; i--) {
        const sn_voice *voice = &mixer->voices[i];
        for (int k = 0; k < voice->clip_count && shares[i] > 0 && count < capacity; k++) {
            const sn_set_clip *clip = &mixer->set->clips[voice->clips[k].clip];
            float time = (float)sn_phase_in_clip(voice, &voice->clips[k]) * clip->duration;
            clips[count++] = (sn_playing_clip){clip->name, time, shares[i] * voice->clips[k].weight};
        }
    }
    return count;
}

uint64_t sn_mixer_hash(const sn_mixer *mixer, uint64_t seed)
{
    for (int i = 0; i < mixer->voice_count; i++) {
        const sn_voice *voice = &mixer->voices[i];
        float numbers[] = {voice->fade,     voice->age,  voice->stride_rate,
                           voice->inertial, voice->loop, voice->moves};
        seed = SN_HASH_VALUE(seed, numbers);
        seed = sn_hash_bytes(seed, voice->clips, (size_t)voice->clip_count * sizeof(sn_voice_clip));
        if (voice->frozen)
            seed = SN_HASH_VALUE(sn_hash_bytes(seed, mixer->frozen.pose, frozen_size(mixer)),
                                 mixer->frozen.motion);
    }
    if (sn_inertia_is_active(&mixer->inertia))
        seed = SN_HASH_VALUE(sn_hash_bytes(seed, mixer->inertia.offsets, 2 * pose_size(mixer)),
                             mixer->inertia.age);
    for (int i = 0; mixer->is_wound && mixer->windings && i < mixer->windings->count; i++)
        seed = SN_HASH_VALUE(seed, mixer->windings->items[i].turn);
    return seed;
}

size_t sn_mixer_heap_size(const sn_mixer *mixer)
{
    return (mixer->frozen.pose ? frozen_size(mixer) : 0) +
           (mixer->inertia.offsets ? 2 * pose_size(mixer) : 0) + (mixer->windings ? sizeof(sn_windings) : 0);
}

// A mixer makes one layer's pose from a stack of voices, each fading in over those below it. It knows nothing
// of states: a voice that is no longer on top plays on as it last was.
#pragma once

#include <sinew/animation/animator.h>

#include "animation/blend_space.h"
#include "animation/clip_set.h"
#include "animation/inertia.h"
#include "animation/winding.h"

#include <string.h>

enum { SN_MAX_VOICES = 4 };

// One clip in a voice. Phase 1 is the clip's end; in a loop it counts on through the cycles.
typedef struct sn_voice_clip {
    int16_t clip;
    uint16_t edits; // SN_EDIT_ bits
    float weight;
    double phase, last_phase;
    double rate; // phase per second
} sn_voice_clip;

// The parts of root motion that move the body.
enum { SN_MOVES_TRAVEL = 1, SN_MOVES_TURN = 2, SN_MOVES_LIFT = 4 };

typedef struct sn_voice {
    float fade, age, last_age; // seconds
    bool inertial;             // its pose takes over at once, and only its root motion fades in
    bool frozen;               // the mixer's frozen pose, in place of clips
    bool loop;
    bool was_at_rest; // its clip had ended before the last advance
    bool hands_on;    // it was still playing when the next voice started
    uint8_t moves;    // SN_MOVES_ bits
    uint8_t serial;   // tells it from the mixer's other voices
    float stride_rate;
    int clip_count; // with none, it lets through what is under the layer
    sn_voice_clip clips[SN_MAX_BLEND_SHARES];
} sn_voice;

// What a mixer makes of one morph's weight under it: that times 1 - `coverage`, plus `sum`.
typedef struct sn_morph_mix {
    float sum, coverage;
} sn_morph_mix;

// What the oldest voices were doing when they were merged to make room.
typedef struct sn_frozen_voice {
    sn_pose_block *pose; // followed by an sn_morph_mix for each morph
    float coverage;
    sn_animator_motion motion; // per second
} sn_frozen_voice;

typedef struct sn_mixer {
    const sn_clip_set *set;
    bool additive; // its pose is a difference
    bool is_wound; // its last evaluation left windings, whether or not it had room to keep them
    int voice_count;
    float last_seconds;
    sn_inertia inertia;
    sn_voice voices[SN_MAX_VOICES]; // oldest first; at least one
    sn_frozen_voice frozen;
    sn_windings *windings; // NULL until it fades or needs them
} sn_mixer;

static inline sn_voice *sn_mixer_top(sn_mixer *mixer)
{
    return &mixer->voices[mixer->voice_count - 1];
}

// Each voice's share of the pose, or of the motion. They sum to 1.
void sn_mixer_share_out_fades(const sn_mixer *mixer, bool of_motion, float shares[SN_MAX_VOICES]);

// Weights have no inertia, so an inertial fade crosses them over as any other does.
void sn_mixer_share_out_morphs(const sn_mixer *mixer, float shares[SN_MAX_VOICES]);

static inline void sn_mixer_share_out(const sn_mixer *mixer, bool of_motion, float shares[SN_MAX_VOICES])
{
    shares[0] = 1;
    if (mixer->voice_count > 1)
        sn_mixer_share_out_fades(mixer, of_motion, shares);
}

static inline double sn_phase_in_clip(const sn_voice *voice, const sn_voice_clip *clip)
{
    return voice->loop ? clip->phase - floor(clip->phase) : clip->phase;
}

// Fades to a voice over its `fade`. `direction` is -1 if time runs backwards, and else 1.
void sn_mixer_start(sn_mixer *mixer, sn_heap *heap, const sn_voice *voice, float direction);

// Ends every fade, and frees what they held.
void sn_mixer_settle(sn_mixer *mixer, sn_heap *heap);

// Negative seconds play the clips backwards; fades go on.
void sn_mixer_advance(sn_mixer *mixer, double seconds);

// Returns how much of the pose counts, from 0 to 1. At 0 it is left unwritten.
// `windings` must start as the mixer's, which sn_mixer_recall gives, and is brought up to date.
float sn_mixer_evaluate_wound(const sn_mixer *mixer, sn_pose *pose, sn_windings *windings);
float sn_mixer_evaluate(const sn_mixer *mixer, sn_pose *pose);

// Writes one for each morph of the set.
void sn_mixer_mix_morphs(const sn_mixer *mixer, sn_morph_mix *mixes);

static inline sn_morph_mix *sn_frozen_morphs(const sn_mixer *mixer)
{
    return (sn_morph_mix *)(mixer->frozen.pose + sn_pose_block_count(mixer->set->skeleton));
}

static inline void sn_mixer_recall(const sn_mixer *mixer, sn_windings *windings)
{
    if (mixer->is_wound && mixer->windings)
        *windings = *mixer->windings;
    else
        windings->count = 0;
}

// Keeps the windings of an evaluation for the next step's. It cannot allocate, so the first are lost, and
// sn_mixer_make_room follows in the next step: windings begin well before they matter.
static inline void sn_mixer_remember(sn_mixer *mixer, sn_windings *windings)
{
    if (windings->count > 0) {
        sn_windings_age(windings, fabsf(mixer->last_seconds));
        if (mixer->windings) {
            memcpy(mixer->windings->items, windings->items, (size_t)windings->count * sizeof(sn_winding));
            mixer->windings->count = windings->count;
        }
    }
    mixer->is_wound = windings->count > 0;
}

static inline bool sn_mixer_lacks_room(const sn_mixer *mixer)
{
    return mixer->is_wound && !mixer->windings;
}

void sn_mixer_make_room(sn_mixer *mixer, sn_heap *heap);

// Each is of the last advance.
sn_root_motion sn_mixer_root_motion(const sn_mixer *mixer);
sn_animator_motion sn_mixer_motion(const sn_mixer *mixer);

int sn_mixer_playing(const sn_mixer *mixer, sn_playing_clip *clips, int capacity);
uint64_t sn_mixer_hash(const sn_mixer *mixer, uint64_t seed);
size_t sn_mixer_heap_size(const sn_mixer *mixer);

// A mixer makes one layer's pose from a stack of voices, each fading in over those below it. It knows nothing
// of states: a voice that is no longer on top plays on as it last was.
#pragma once

#include <sinew/animation/animator.h>

#include "animation/blend_space.h"
#include "animation/clip_set.h"
#include "animation/inertia.h"

enum { SN_MAX_VOICES = 4 };

// One clip in a voice. Phase 1 is the clip's end; in a loop it counts on through the cycles.
typedef struct sn_voice_clip {
    int clip;
    float weight;
    double phase, last_phase;
    double rate; // phase per second
} sn_voice_clip;

typedef struct sn_voice {
    float fade, age, last_age; // seconds
    bool inertial;             // its pose takes over at once, and only its root motion fades in
    bool frozen;               // the mixer's frozen pose, in place of clips
    bool loop, root_motion;
    float stride_rate;
    int clip_count; // with none, it lets through what is under the layer
    sn_voice_clip clips[SN_MAX_BLEND_SHARES];
} sn_voice;

// What the oldest voices were doing when they were merged to make room.
typedef struct sn_frozen_voice {
    sn_pose_block *pose;
    float coverage;
    sn_animator_motion motion; // per second
} sn_frozen_voice;

typedef struct sn_mixer {
    const sn_clip_set *set;
    bool additive; // its pose is a difference
    int voice_count;
    float last_seconds;
    sn_inertia inertia;
    sn_voice voices[SN_MAX_VOICES]; // oldest first; at least one
    sn_frozen_voice frozen;
} sn_mixer;

static inline sn_voice *sn_mixer_top(sn_mixer *mixer)
{
    return &mixer->voices[mixer->voice_count - 1];
}

// Fades to a voice over its `fade`. `direction` is -1 if time runs backwards, and else 1.
void sn_mixer_start(sn_mixer *mixer, sn_heap *heap, const sn_voice *voice, float direction);

// Ends every fade, and frees what they held.
void sn_mixer_settle(sn_mixer *mixer, sn_heap *heap);

// Negative seconds play the clips backwards; fades go on.
void sn_mixer_advance(sn_mixer *mixer, double seconds);

// Returns how much of the pose counts, from 0 to 1. At 0 it is left unwritten.
float sn_mixer_evaluate(const sn_mixer *mixer, sn_pose *pose);
sn_root_motion sn_mixer_root_motion(const sn_mixer *mixer);
sn_animator_motion sn_mixer_motion(const sn_mixer *mixer);

int sn_mixer_playing(const sn_mixer *mixer, sn_playing_clip *clips, int capacity);
uint64_t sn_mixer_hash(const sn_mixer *mixer, uint64_t seed);
size_t sn_mixer_heap_size(const sn_mixer *mixer);

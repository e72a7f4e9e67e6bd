// Mixes sounds into stereo samples. It knows no device, and no thread but its caller's.
#pragma once

#include "platform/sound.h"

#include <sinew/core/math.h>

enum { SN_MIXER_RATE = 48000, SN_MIXER_CHANNELS = 64 };

// What a channel should be playing.
typedef struct sn_voice {
    const sn_sound *sound; // NULL for nothing; it must outlive the mixer
    uint64_t id;           // not 0; another id, or another sound, starts the channel again
    double start;          // seconds into the sound, if it does start
    float gain[2];         // left and right
    float pitch;           // 2 is an octave higher, and twice as fast
    bool loop;
    bool paused; // it fades, and then keeps its place
} sn_voice;

typedef struct sn_mixer sn_mixer;

// NULL when memory has run out.
sn_mixer *sn_mixer_create(void);
void sn_mixer_destroy(sn_mixer *mixer);

// Gains glide to their new values, and a voice that is taken away fades, so that nothing clicks.
void sn_mixer_set(sn_mixer *mixer, int index, const sn_voice *voice);

// Writes the next `frame_count` pairs of samples, none beyond -1 or 1.
void sn_mixer_mix(sn_mixer *mixer, float *samples, int frame_count);

// Scales a voice's gains for a source at `offset` from the listener, whose right is the unit vector `right`.
// Within `range` metres it is at full volume, and beyond, its amplitude falls as one over the distance.
void sn_voice_place(sn_voice *voice, sn_vec3 offset, sn_vec3 right, float range);

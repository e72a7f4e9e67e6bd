#include "platform/mixer.h"

#include <stdlib.h>
#include <string.h>

#define GLIDE_PER_FRAME (1.0f / 480) // a gain of 1 is crossed in 10 ms
#define KNEE 0.8f                    // above it, a loud mix is squeezed and not clipped
#define WIDEST_PAN 0.8f              // a sound at one side still reaches the other ear

typedef struct channel {
    sn_voice voice;
    sn_sound_reader *reader; // NULL once it is silent
    float gain[2];
    float frames[2][2]; // the two of the sound that the output lies between
    double fraction;    // of the way from one to the other
} channel;

struct sn_mixer {
    channel channels[SN_MIXER_CHANNELS];
};

sn_mixer *sn_mixer_create(void)
{
    return calloc(1, sizeof(sn_mixer));
}

static void silence(channel *self)
{
    sn_sound_reader_destroy(self->reader);
    self->reader = NULL;
}

void sn_mixer_destroy(sn_mixer *mixer)
{
    for (int i = 0; mixer && i < SN_MIXER_CHANNELS; i++)
        silence(&mixer->channels[i]);
    free(mixer);
}

void sn_mixer_set(sn_mixer *mixer, int index, const sn_voice *voice)
{
    channel *self = &mixer->channels[index];
    if (!voice->sound) {
        self->voice = (sn_voice){self->voice.sound, .pitch = self->voice.pitch, .loop = self->voice.loop};
        return;
    }
    if (voice->sound != self->voice.sound || voice->id != self->voice.id) {
        silence(self);
        *self = (channel){.fraction = 2};
        if (voice->start < sn_sound_duration(voice->sound))
            self->reader = sn_sound_reader_create(voice->sound);
        if (self->reader && voice->start > 0)
            sn_sound_reader_seek(self->reader, voice->start);
        else if (!voice->paused)
            memcpy(self->gain, voice->gain, sizeof self->gain); // a sound's own attack is kept
    }
    self->voice = *voice;
}

static bool advance(channel *self)
{
    memcpy(self->frames[0], self->frames[1], sizeof self->frames[0]);
    if (sn_sound_reader_next(self->reader, self->frames[1]))
        return true;
    if (!self->voice.loop)
        return false;
    sn_sound_reader_seek(self->reader, 0);
    return sn_sound_reader_next(self->reader, self->frames[1]);
}

static bool is_quiet(const channel *self)
{
    return self->gain[0] == 0 && self->gain[1] == 0;
}

static void add_channel(channel *self, float *samples, int frame_count)
{
    double step = (double)self->voice.pitch / SN_MIXER_RATE; // seconds of the sound
    for (int i = 0; i < frame_count && !(self->voice.paused && is_quiet(self)); i++) {
        while (self->fraction >= 1) {
            self->fraction -= 1;
            if (!advance(self)) {
                silence(self);
                return;
            }
        }
        for (int side = 0; side < 2; side++) {
            float wanted = self->voice.paused ? 0 : self->voice.gain[side];
            self->gain[side] += sn_clampf(wanted - self->gain[side], -GLIDE_PER_FRAME, GLIDE_PER_FRAME);
            *samples++ += self->gain[side] *
                          sn_lerpf(self->frames[0][side], self->frames[1][side], (float)self->fraction);
        }
        self->fraction += step * sn_sound_reader_rate(self->reader);
    }
    if (self->voice.id == 0 && is_quiet(self))
        silence(self);
}

void sn_mixer_mix(sn_mixer *mixer, float *samples, int frame_count)
{
    memset(samples, 0, 2 * (size_t)frame_count * sizeof *samples);
    for (int i = 0; i < SN_MIXER_CHANNELS; i++)
        if (mixer->channels[i].reader)
            add_channel(&mixer->channels[i], samples, frame_count);
    for (int i = 0; i < 2 * frame_count; i++) {
        float over = fabsf(samples[i]) - KNEE;
        if (over > 0)
            samples[i] = copysignf(KNEE + over / (1 + over / (1 - KNEE)), samples[i]);
    }
}

void sn_voice_place(sn_voice *voice, sn_vec3 offset, sn_vec3 right, float range)
{
    float distance = sn_vec3_length(offset), loudness = range / fmaxf(distance, range);
    // The two gains' squares always sum to 2, so that moving across changes no loudness.
    float pan = WIDEST_PAN * sn_vec3_dot(offset, right) / fmaxf(distance, 1);
    voice->gain[0] *= loudness * sqrtf(1 - pan);
    voice->gain[1] *= loudness * sqrtf(1 + pan);
}

// Sound files of a sine wave, made in memory.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define TONE_AMPLITUDE 0.5

typedef struct tone_file {
    uint8_t *bytes; // for the caller to free
    size_t size;
} tone_file;

// In stereo, the right channel is silent.
tone_file tone_as_wav(double hertz, double seconds, int rate, int channels, int bits);
tone_file tone_as_ogg(double hertz, double seconds, int rate, int channels);
tone_file tone_in_ogg_channel(double hertz, double seconds, int rate, int channels, int channel);

// One Ogg file after another, of another rate. It takes both.
tone_file tone_chain(tone_file first, tone_file second);

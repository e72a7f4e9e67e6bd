// Sounds from WAV and Ogg Vorbis files. A sound is immutable, and any number of readers may play it at once.
#pragma once

#include <sinew/core/error.h>

#include <stddef.h>
#include <stdint.h>

// An Ogg file that is longer than this stays compressed, and is decoded as it plays.
#define SN_STREAMED_SECONDS 10

typedef struct sn_sound sn_sound;
typedef struct sn_sound_reader sn_sound_reader;

// Copies what it needs. The error says what is wrong, and leaves naming the file to the caller.
sn_sound *sn_sound_decode(const void *bytes, size_t size, sn_error *error);
void sn_sound_destroy(sn_sound *sound);

int sn_sound_rate(const sn_sound *sound); // frames a second
double sn_sound_duration(const sn_sound *sound);
bool sn_sound_is_streamed(const sn_sound *sound);

// NULL when memory has run out. The sound must outlive it.
sn_sound_reader *sn_sound_reader_create(const sn_sound *sound);
void sn_sound_reader_destroy(sn_sound_reader *reader);
void sn_sound_reader_seek(sn_sound_reader *reader, double seconds);

// The next frame, left and right, from -1 to 1. False at the end.
bool sn_sound_reader_next(sn_sound_reader *reader, float frame[2]);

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
// Copies the frames, each of which is a left and a right sample.
sn_sound *sn_sound_from_frames(const int16_t *frames, size_t count, int rate, sn_error *error);
void sn_sound_destroy(sn_sound *sound);

double sn_sound_duration(const sn_sound *sound);
bool sn_sound_is_streamed(const sn_sound *sound);

// NULL when memory has run out. The sound must outlive it.
sn_sound_reader *sn_sound_reader_create(const sn_sound *sound);
void sn_sound_reader_destroy(sn_sound_reader *reader);
void sn_sound_reader_seek(sn_sound_reader *reader, double seconds);

// Frames a second, where it has got to: each link of a chained Ogg file has its own.
int sn_sound_reader_rate(const sn_sound_reader *reader);

// The next frame, left and right, from -1 to 1. False at the end.
bool sn_sound_reader_next(sn_sound_reader *reader, float frame[2]);

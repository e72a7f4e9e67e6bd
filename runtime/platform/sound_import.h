// MP3, FLAC and Opus, through libsndfile. It is loaded when such a file is met, and a pack holds them as Ogg
// Vorbis, so players do without it. The errors leave naming the file to the caller.
#pragma once

#include "core/bytes.h"
#include "platform/sound.h"

// Whether a file is named as a sound, and holds neither WAV nor Ogg Vorbis.
bool sn_sound_needs_import(const char *path, const void *bytes, size_t size);

// Decodes the whole file.
sn_sound *sn_sound_import(const void *bytes, size_t size, sn_error *error);

// Writes it as Ogg Vorbis with the same rate and the same number of frames, so that it lasts exactly as long.
bool sn_sound_convert(const void *bytes, size_t size, sn_writer *ogg, sn_error *error);

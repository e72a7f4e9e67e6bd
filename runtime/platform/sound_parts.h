// Finds the sounds in a file that was made by joining several. libsndfile would end after the first.
#pragma once

#include "core/bytes.h"

typedef struct sn_sound_part {
    size_t size; // of the first
    size_t next; // where the second begins, or else the file's size
} sn_sound_part;

sn_sound_part sn_sound_first_part(const uint8_t *bytes, size_t size);

// Where the next page that begins an Ogg stream with this packet is, from `at` on, or else `size`.
size_t sn_find_ogg_stream(const uint8_t *bytes, size_t size, size_t at, const char *packet);

// If a part is FLAC in Ogg, which libsndfile does not read, writes it as plain FLAC and returns true.
bool sn_unwrap_ogg_flac(const uint8_t *bytes, size_t size, sn_writer *flac);

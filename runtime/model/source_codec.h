// A model's source as bytes: the format of the converted-model cache, and what a script-built model is hashed
// as.
//
// "SINEWMDL", a version, then every field in order: little-endian, an array after its count.
#pragma once

#include "model/arena.h"

#include <sinew/model/source.h>

// Raise it when the layout, or anything that a converter writes, changes: older caches are then made again.
// Older versions are still read, since packed games hold them. Version 2 added morphs, version 3 roles and
// springs, version 4 lights, cameras and the maps of materials, and version 5 orthographic cameras.
enum { SN_SOURCE_FORMAT_VERSION = 5 };

#define SN_SOURCE_MAGIC "SINEWMDL"

// Returns bytes to free(), or NULL when out of memory. One source always gives the same bytes.
uint8_t *sn_source_encode(const sn_model_source *source, size_t *size);

// The bytes are untrusted, and what comes out still needs sn_source_check. Failure is told to the arena's
// error.
bool sn_source_decode(const uint8_t *bytes, size_t size, sn_arena *arena, sn_model_source *source);

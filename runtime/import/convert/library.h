// Assimp itself: its functions, and its version, which need not be the one that Sinew was compiled against.
#pragma once

#include <sinew/core/error.h>

#include <assimp/cimport.h>
#include <stdint.h>

#define SN_ASSIMP_VERSION(major, minor, patch) \
    ((uint32_t)(major)*1000000 + (uint32_t)(minor)*1000 + (uint32_t)(patch))

typedef struct sn_assimp {
    __typeof__(aiCreatePropertyStore) *create_properties;
    __typeof__(aiSetImportPropertyInteger) *set_integer;
    __typeof__(aiImportFileExWithProperties) *import;
    __typeof__(aiGetErrorString) *last_error;
    uint32_t version;
} sn_assimp;

// For the child process. Refuses a version whose structures Sinew does not know.
bool sn_assimp_load(sn_assimp *assimp, sn_error *error);

// The bytes from one key of a rotation to the next, which differ between versions.
size_t sn_assimp_rotation_key_size(uint32_t version);

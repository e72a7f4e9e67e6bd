// Model files: glTF 2.0 (.gltf, .glb), FBX, BVH and OBJ. They are untrusted data.
// Draco, meshopt and WebP are read by the sinew command alone.
#pragma once

#include <sinew/core/error.h>
#include <sinew/model/source.h>

typedef struct sn_import_options {
    sn_model_options model;
    const char *name;         // what the model and errors call the file; NULL for its path
    const char *game_folder;  // a model may name files in its own folder and in this one; NULL for none
    const char *cache_folder; // keeps converted FBX, BVH and OBJ files; NULL converts them every time

    // Told of each file that the result depends on, with its sn_model_file_hash. May be NULL.
    void (*on_file)(void *user, const char *path, uint64_t hash);
    void *user;
} sn_import_options;

sn_import_options sn_default_import_options(void);

// `options` may be NULL. Returns NULL with an error that names the file and the cause.
sn_model *sn_model_load(const char *path, const sn_import_options *options, sn_error *error);

// A digest of a file's contents, or 0 if it cannot be read.
uint64_t sn_model_file_hash(const char *path);

// FBX, BVH and OBJ are converted by Assimp, which is loaded only when one is met, in a child process.
bool sn_model_needs_conversion(const char *path);

// Converts such a file, textures included, to bytes that sn_model_load reads without Assimp under any name.
// Returns memory to free(), or NULL with an error that names the file.
void *sn_model_convert(const char *path, const sn_import_options *options, size_t *size, sn_error *error);

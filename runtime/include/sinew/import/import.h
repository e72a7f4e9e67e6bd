// Model files: glTF 2.0 (.gltf, .glb), FBX, BVH and OBJ. They are untrusted data.
#pragma once

#include <sinew/core/error.h>
#include <sinew/model/source.h>

typedef struct sn_import_options {
    sn_model_options model;
    const char *game_folder;  // a model may name files in its own folder and in this one; NULL for none
    const char *cache_folder; // keeps converted FBX, BVH and OBJ files; NULL converts them every time
} sn_import_options;

sn_import_options sn_import_options_default(void);

// `options` may be NULL. Returns NULL with an error that names the file and the cause.
sn_model *sn_model_load(const char *path, const sn_import_options *options, sn_error *error);

// What the reader of any format works with: the file's place, the scene being filled, and its warnings.
#pragma once

#include "model/arena.h"
#include "model/warnings.h"

#include <sinew/import/import.h>

// Bytes that something else owns.
typedef struct sn_span {
    const uint8_t *data;
    size_t size;
} sn_span;

typedef struct sn_importer {
    const char *path;
    const sn_import_options *options;
    sn_arena *arena; // holds all that `source` points to
    sn_model_source source;
    sn_warnings warnings;
    size_t bytes_read;         // of the file and those it names
    size_t pixel_bytes;        // of the images tried
    size_t bytes_decompressed; // by Draco and meshopt
    bool used_decoders;        // of import/decoders/
    sn_error *error;
} sn_importer;

#define SN_IMPORTER_WARN(importer, ...) sn_warnings_add(&(importer)->warnings, (importer)->arena, __VA_ARGS__)

// The most memory that the input so far can honestly need, so that a small file gets little.
size_t sn_importer_memory_limit(const sn_importer *importer);

// Reads a file that the model names, into `arena`. It must lie in the model's folder or the game's. The
// error does not repeat its name.
bool sn_importer_read_named_file(sn_importer *importer, const char *name, sn_arena *arena, sn_span *bytes,
                                 sn_error *error);

// Decodes an image into the importer's arena. The error says what is wrong, not with which image.
bool sn_importer_decode_image(sn_importer *importer, sn_span encoded, sn_image *image, sn_error *error);

// Skips a UTF-8 byte-order mark. Refuses UTF-16, and says so.
bool sn_importer_check_text(sn_span *text, sn_error *error);

// Never 0, which stands for a file that cannot be read.
uint64_t sn_importer_hash(sn_span bytes);

// Makes the warnings part of the source.
bool sn_importer_finish(sn_importer *importer);

bool sn_import_gltf(sn_importer *importer, sn_span file);

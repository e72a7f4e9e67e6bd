// What a conversion made, and from which files: the child process's answer, and the file in the cache.
//
//   "SINEWCNV", u64 checksum of all that follows, u64 key, u64 count,
//   that many of { u64 hash, name, zero byte }, then the source as "model/source_codec.h" writes it.
#pragma once

#include "import/importer.h"
#include "platform/file.h"

enum { SN_MAX_RECORD_FILES = 4096 };

// A file that the model names, such as a material library or a texture.
typedef struct sn_record_file {
    const char *name; // as the model gives it
    uint64_t hash;    // 0 if it could not be read
} sn_record_file;

// Of the model's own bytes, its format, and the versions of Sinew and Assimp.
uint64_t sn_record_key(sn_span file, int format, uint32_t assimp_version);

bool sn_record_write(uint64_t key, const sn_record_file *files, int file_count, const sn_model_source *source,
                     sn_bytes *record, sn_error *error);

// Fills the importer's source, unless the record is damaged, has another key, or a file of its list has
// changed.
bool sn_record_read(sn_importer *importer, sn_span record, uint64_t key);

// Sets the checksum to match the rest.
void sn_record_seal(uint8_t *record, size_t size);

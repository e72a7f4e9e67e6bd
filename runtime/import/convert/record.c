#include "import/convert/record.h"

#include "core/hash.h"
#include "model/source_codec.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC "SINEWCNV"

// Raised when the same file converts to other numbers, so that the cache does not keep the old ones.
enum { CONVERSION_VERSION = 7 };

typedef struct record_header {
    char magic[8];
    uint64_t checksum, key, file_count;
} record_header;

uint64_t sn_record_key(sn_span file, int format, uint32_t assimp_version)
{
    int versions[] = {format, (int)assimp_version, SN_SOURCE_FORMAT_VERSION, CONVERSION_VERSION};
    return sn_hash_string(SN_HASH_VALUE(sn_importer_hash(file), versions), SN_VERSION);
}

static uint64_t checksum(const uint8_t *record, size_t size)
{
    return sn_hash_bytes(0, record + offsetof(record_header, key), size - offsetof(record_header, key));
}

void sn_record_seal(uint8_t *record, size_t size)
{
    if (size < sizeof(record_header))
        return;
    uint64_t sum = checksum(record, size);
    memcpy(record + offsetof(record_header, checksum), &sum, sizeof sum);
}

static uint8_t *append(uint8_t *at, const void *data, size_t size)
{
    return (uint8_t *)memcpy(at, data, size) + size;
}

bool sn_record_write(uint64_t key, const sn_record_file *files, int file_count, const sn_model_source *source,
                     sn_bytes *record, sn_error *error)
{
    size_t source_size;
    uint8_t *encoded = sn_source_encode(source, &source_size);
    size_t size = sizeof(record_header) + source_size;
    for (int i = 0; i < file_count; i++)
        size += sizeof files[i].hash + strlen(files[i].name) + 1;
    *record = (sn_bytes){encoded ? calloc(1, size + 1) : NULL, size};
    if (record->data) {
        record_header header = {.key = key, .file_count = (uint64_t)file_count};
        memcpy(header.magic, MAGIC, sizeof header.magic);
        uint8_t *at = append(record->data, &header, sizeof header);
        for (int i = 0; i < file_count; i++)
            at = append(append(at, &files[i].hash, sizeof files[i].hash), files[i].name,
                        strlen(files[i].name) + 1);
        append(at, encoded, source_size);
        sn_record_seal(record->data, size);
    }
    free(encoded);
    return record->data || sn_fail(error, "out of memory");
}

static uint64_t hash_of_named_file(sn_importer *importer, const char *name)
{
    sn_arena scratch = sn_arena_make(0, NULL);
    sn_span bytes;
    uint64_t hash =
        sn_importer_read_named_file(importer, name, &scratch, &bytes, NULL) ? sn_importer_hash(bytes) : 0;
    sn_arena_free(&scratch);
    return hash;
}

// Moves `rest` past one entry of the list.
static bool file_is_unchanged(sn_importer *importer, sn_span *rest)
{
    uint64_t hash;
    const uint8_t *end =
        rest->size > sizeof hash ? memchr(rest->data + sizeof hash, 0, rest->size - sizeof hash) : NULL;
    if (!end)
        return false;
    memcpy(&hash, rest->data, sizeof hash);
    const char *name = (const char *)rest->data + sizeof hash;
    *rest = (sn_span){end + 1, rest->size - (size_t)(end + 1 - rest->data)};
    return hash == hash_of_named_file(importer, name);
}

bool sn_record_read(sn_importer *importer, sn_span record, uint64_t key)
{
    record_header header = {0};
    if (record.size >= sizeof header)
        memcpy(&header, record.data, sizeof header);
    if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0 || header.key != key ||
        header.file_count > SN_MAX_RECORD_FILES || header.checksum != checksum(record.data, record.size))
        return sn_fail(importer->error, "its converted form is damaged or out of date");

    sn_span rest = {record.data + sizeof header, record.size - sizeof header};
    for (uint64_t i = 0; i < header.file_count; i++)
        if (!file_is_unchanged(importer, &rest))
            return sn_fail(importer->error, "a file that it names changed while it was being read");
    importer->arena->limit = SN_MAX_MODEL_BYTES; // decoding allocates only what the record holds
    return sn_source_decode(rest.data, rest.size, importer->arena, &importer->source);
}

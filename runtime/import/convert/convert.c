#include "import/convert/convert.h"

#include "core/hash.h"
#include "import/convert/conversion.h"
#include "import/convert/library.h"
#include "platform/child.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SECONDS_FOR_ANY_FILE = 10, BYTES_PER_SECOND = 1 << 20 };

#define MEMORY_FOR_ANY_FILE ((size_t)1 << 30)
#define MEMORY_PER_BYTE 32

sn_convert_format sn_convert_format_of(const char *path)
{
    if (sn_path_has_extension(path, ".fbx"))
        return SN_CONVERT_FBX;
    if (sn_path_has_extension(path, ".bvh"))
        return SN_CONVERT_BVH;
    return sn_path_has_extension(path, ".obj") ? SN_CONVERT_OBJ : SN_CONVERT_NONE;
}

// Named for the model's path, so that saving a model again replaces its entry and the cache does not grow.
static bool cache_path(const sn_importer *importer, char path[SN_PATH_SIZE])
{
    char model[SN_PATH_SIZE], name[32];
    if (!importer->options->cache_folder || !sn_path_absolute(model, importer->path, NULL))
        return false;
    snprintf(name, sizeof name, "%016" PRIx64 ".model", sn_hash_string(0, model));
    return sn_path_join(path, importer->options->cache_folder, name, NULL);
}

static bool read_cache(sn_importer *importer, const char *path, uint64_t key)
{
    sn_bytes record;
    if (!sn_file_read(path, SN_MAX_MODEL_BYTES, &record, NULL))
        return false;
    size_t bytes_read = importer->bytes_read;
    bool ok = sn_record_read(importer, (sn_span){record.data, record.size}, key);
    sn_bytes_free(&record);
    importer->bytes_read = bytes_read;
    return ok;
}

// All that the child process is given.
typedef struct request {
    char path[SN_PATH_SIZE], game_folder[SN_PATH_SIZE]; // the folder is empty if there is none
    size_t size;
    uint8_t file[]; // followed by a zero byte
} request;

static bool convert_in_child(void *user, sn_bytes *record, sn_error *error)
{
    const request *asked = user;
    sn_import_options options = {.game_folder = asked->game_folder[0] ? asked->game_folder : NULL};
    sn_arena arena = sn_arena_make(SN_MAX_MODEL_BYTES, error);
    sn_importer importer = {.path = asked->path,
                            .options = &options,
                            .arena = &arena,
                            .source = sn_default_model_source(),
                            .bytes_read = asked->size,
                            .error = error};
    sn_conversion own = {.importer = &importer,
                         .file = {asked->file, asked->size},
                         .format = sn_convert_format_of(asked->path),
                         .files = SN_ARENA_NEW(&arena, sn_record_file, SN_MAX_RECORD_FILES)};
    bool ok = own.files && sn_conversion_import(&own) && sn_conversion_read_scene(&own) &&
              sn_importer_finish(&importer) &&
              sn_record_write(sn_record_key(own.file, (int)own.format, own.assimp_version), own.files,
                              own.file_count, &importer.source, record, error);
    sn_arena_free(&arena);
    return ok;
}

static bool convert(const sn_importer *importer, sn_span file, sn_bytes *record, sn_error *error)
{
    const char *game_folder = importer->options->game_folder;
    size_t size = sizeof(request) + file.size + 1;
    request *asked = calloc(1, size);
    if (!asked)
        return sn_fail(error, "out of memory");
    snprintf(asked->path, sizeof asked->path, "%s", importer->path);
    snprintf(asked->game_folder, sizeof asked->game_folder, "%s", game_folder ? game_folder : "");
    asked->size = file.size;
    memcpy(asked->file, file.data, file.size);

    char progress[64];
    snprintf(progress, sizeof progress, "converting %s", sn_path_name(importer->path));
    sn_child_task task = {
        .name = "Assimp",
        .progress = progress,
        .run = convert_in_child,
        .user = asked,
        .user_size = size,
        .seconds = SECONDS_FOR_ANY_FILE + (int)(file.size / BYTES_PER_SECOND),
        .memory = MEMORY_FOR_ANY_FILE + MEMORY_PER_BYTE * file.size,
        .result_size = SN_MAX_MODEL_BYTES,
    };
    bool converted = sn_child_run(&task, record, error);
    free(asked);
    return converted;
}

static bool tell_version(void *user, sn_bytes *result, sn_error *error)
{
    (void)user;
    sn_assimp assimp = {0};
    if (!sn_assimp_load(&assimp, error))
        return false;
    *result = (sn_bytes){malloc(sizeof assimp.version), sizeof assimp.version};
    if (result->data)
        memcpy(result->data, &assimp.version, result->size);
    return result->data || sn_fail(error, "out of memory");
}

// A child is asked, so that this process never loads Assimp. That is slow, so the answer is kept.
static bool find_assimp_version(uint32_t *version, sn_error *error)
{
    static _Atomic uint32_t known;
    *version = known;
    if (*version != 0)
        return true;
    sn_child_task task = {.name = "Assimp",
                          .run = tell_version,
                          .seconds = SECONDS_FOR_ANY_FILE,
                          .memory = MEMORY_FOR_ANY_FILE,
                          .result_size = SN_MAX_MODEL_NAME_BYTES};
    sn_bytes answer = {0};
    if (!sn_child_run(&task, &answer, error))
        return false;
    if (answer.size == sizeof *version)
        memcpy(version, answer.data, sizeof *version);
    sn_bytes_free(&answer);
    known = *version;
    return true;
}

bool sn_import_converted(sn_importer *importer, sn_span file)
{
    sn_convert_format format = sn_convert_format_of(importer->path);
    uint32_t version;
    if (!find_assimp_version(&version, importer->error))
        return false;
    uint64_t key = sn_record_key(file, (int)format, version);
    char cached[SN_PATH_SIZE];
    bool has_cache = cache_path(importer, cached);
    if (has_cache && read_cache(importer, cached, key))
        return true;

    sn_bytes record = {0};
    sn_error error;
    if (!convert(importer, file, &record, &error))
        return sn_fail(
            importer->error, "%s%s", error.message,
            format == SN_CONVERT_FBX ? "; Blender can convert FBX to glTF, which Sinew reads itself" : "");
    bool ok = sn_record_read(importer, (sn_span){record.data, record.size}, key);
    // A cache that cannot be written costs only time.
    if (ok && has_cache && sn_folder_create(importer->options->cache_folder, NULL))
        sn_file_write(cached, record.data, record.size, NULL);
    sn_bytes_free(&record);
    return ok;
}

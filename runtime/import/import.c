#include "import/import.h"

#include "core/lfs.h"
#include "import/convert/convert.h"
#include "model/builder.h"
#include "model/source_codec.h"
#include "platform/file.h"

#include <string.h>

sn_import_options sn_default_import_options(void)
{
    return (sn_import_options){.model = sn_default_model_options()};
}

bool sn_model_needs_conversion(const char *path)
{
    return sn_convert_format_of(path) != SN_CONVERT_NONE;
}

uint64_t sn_model_file_hash(const char *path)
{
    sn_bytes file;
    if (!sn_file_read(path, SN_MAX_MODEL_FILE_BYTES, &file, NULL))
        return 0;
    uint64_t hash = sn_importer_hash((sn_span){file.data, file.size});
    sn_bytes_free(&file);
    return hash;
}

static bool starts_with(sn_span file, const char *magic)
{
    return file.size >= strlen(magic) && memcmp(file.data, magic, strlen(magic)) == 0;
}

static bool is_gltf(const char *path, sn_span file)
{
    return starts_with(file, "glTF") || sn_path_has_extension(path, ".gltf") ||
           sn_path_has_extension(path, ".glb");
}

static bool read_source(sn_importer *importer, sn_span file)
{
    const char *path = importer->path;
    if (file.size == 0)
        return sn_fail(importer->error, "it is empty");
    if (!sn_check_not_lfs_pointer(file.data, file.size, importer->error))
        return false;
    if (starts_with(file, SN_SOURCE_MAGIC))
        return sn_source_decode(file.data, file.size, importer->arena, &importer->source);
    if (is_gltf(path, file))
        return sn_import_gltf(importer, file) && sn_importer_finish(importer);
    if (sn_model_needs_conversion(path))
        return sn_import_converted(importer, file);
    return sn_fail(importer->error,
                   "it is not a kind of model that Sinew reads: .gltf, .glb, .vrm, .fbx, .bvh or .obj");
}

typedef struct imported {
    sn_model_source source;
    bool used_decoders;
} imported;

// The source is in `arena`, which the caller frees whatever the result.
static bool import_source(const char *path, sn_span file, const sn_import_options *options, sn_arena *arena,
                          imported *result)
{
    sn_importer importer = {.path = path,
                            .options = options,
                            .arena = arena,
                            .source = sn_default_model_source(),
                            .bytes_read = file.size,
                            .error = arena->error};
    if (options->on_file)
        options->on_file(options->user, path, sn_importer_hash(file));
    arena->limit = sn_importer_memory_limit(&importer);
    bool ok = read_source(&importer, file);
    arena->limit = SN_MAX_MODEL_BYTES;
    *result = (imported){importer.source, importer.used_decoders};
    return ok;
}

static const char *name_of(const char *path, const sn_import_options *options)
{
    return options && options->name ? options->name : path;
}

sn_model *sn_model_load_bytes(const char *path, sn_span file, const sn_import_options *options,
                              sn_error *error)
{
    sn_import_options defaults = sn_default_import_options();
    options = options ? options : &defaults;
    sn_arena arena = sn_arena_make(0, error);
    imported read;
    sn_model *model = NULL;
    if (import_source(path, file, options, &arena, &read)) {
        read.source.name = name_of(path, options);
        model = sn_model_adopt(&read.source, &arena, &options->model, error);
    } else {
        sn_arena_free(&arena);
    }
    if (!model)
        sn_fail_within(error, "%s", name_of(path, options));
    return model;
}

sn_model *sn_model_load(const char *path, const sn_import_options *options, sn_error *error)
{
    sn_bytes file;
    if (!sn_file_read(path, SN_MAX_MODEL_FILE_BYTES, &file, error)) {
        sn_fail_within(error, "%s", name_of(path, options));
        return NULL;
    }
    sn_model *model = sn_model_load_bytes(path, (sn_span){file.data, file.size}, options, error);
    sn_bytes_free(&file);
    return model;
}

void *sn_model_convert(const char *path, const sn_import_options *options, size_t *size, sn_error *error)
{
    sn_import_options defaults = sn_default_import_options();
    sn_bytes file = {0};
    sn_arena arena = sn_arena_make(0, error);
    imported read;
    void *bytes = NULL;
    if (sn_file_read(path, SN_MAX_MODEL_FILE_BYTES, &file, error) &&
        import_source(path, (sn_span){file.data, file.size}, options ? options : &defaults, &arena, &read)) {
        bytes = sn_source_encode(&read.source, size);
        if (!bytes)
            sn_fail(error, "out of memory");
    }
    sn_arena_free(&arena);
    sn_bytes_free(&file);
    if (!bytes)
        sn_fail_within(error, "%s", name_of(path, options));
    return bytes;
}

bool sn_model_needs_decoders(const char *path, sn_span file, const sn_import_options *options)
{
    sn_arena arena = sn_arena_make(0, NULL);
    imported read;
    bool needs =
        is_gltf(path, file) && import_source(path, file, options, &arena, &read) && read.used_decoders;
    sn_arena_free(&arena);
    return needs;
}

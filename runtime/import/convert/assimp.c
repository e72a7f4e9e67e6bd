// Has Assimp parse a file. It reads only through us, so it reaches only what a model may name.
#include "import/convert/conversion.h"

#include "import/convert/library.h"
#include "import/convert/text.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <locale.h>
#include <string.h>

typedef struct open_file {
    struct aiFile callbacks;
    sn_span bytes;
    size_t at;
} open_file;

typedef struct file_system {
    struct aiFileIO callbacks;
    sn_conversion *conversion;
    const char *model_name; // what Assimp is told to open
    sn_span model;
} file_system;

bool sn_conversion_read_file(sn_conversion *conversion, const char *name, sn_span *bytes, sn_error *error)
{
    sn_importer *importer = conversion->importer;
    const char *kept_name = sn_arena_string(importer->arena, name);
    if (!kept_name || conversion->file_count == SN_MAX_RECORD_FILES)
        return sn_fail(error, "the model names more than %d files", SN_MAX_RECORD_FILES);
    bool ok = sn_importer_read_named_file(importer, name, importer->arena, bytes, error);
    importer->arena->limit = SN_MAX_MODEL_BYTES; // the process has its own cap
    conversion->files[conversion->file_count++] =
        (sn_record_file){kept_name, ok ? sn_importer_hash(*bytes) : 0};
    return ok;
}

static size_t read_bytes(struct aiFile *callbacks, char *buffer, size_t size, size_t count)
{
    open_file *file = (open_file *)callbacks;
    size_t available = size > 0 ? (file->bytes.size - file->at) / size : 0;
    count = count < available ? count : available;
    memcpy(buffer, file->bytes.data + file->at, size * count);
    file->at += size * count;
    return count;
}

static size_t tell(struct aiFile *callbacks)
{
    return ((open_file *)callbacks)->at;
}

static size_t file_size(struct aiFile *callbacks)
{
    return ((open_file *)callbacks)->bytes.size;
}

static enum aiReturn seek(struct aiFile *callbacks, size_t offset, enum aiOrigin origin)
{
    open_file *file = (open_file *)callbacks;
    size_t at = offset;
    if (origin != aiOrigin_SET)
        at += origin == aiOrigin_CUR ? file->at : file->bytes.size;
    if (at > file->bytes.size)
        return aiReturn_FAILURE;
    file->at = at;
    return aiReturn_SUCCESS;
}

static bool read_material_library(sn_conversion *conversion, const char *name, sn_span *bytes)
{
    // When a library is missing, Assimp tries other spellings and names. The warning is for the one that was
    // meant.
    bool is_first = conversion->file_count == 0;
    sn_error error = {"out of memory"};
    if (sn_conversion_read_file(conversion, name, bytes, &error) &&
        sn_respell_mtl(conversion->importer, bytes, &error))
        return true;
    if (is_first)
        SN_IMPORTER_WARN(conversion->importer, "the materials of \"%.200s\" are left out: %s", name,
                         error.message);
    return false;
}

static struct aiFile *open_named(struct aiFileIO *callbacks, const char *name, const char *mode)
{
    file_system *system = (file_system *)callbacks;
    while (strncmp(name, "./", 2) == 0)
        name += 2;
    open_file *file = SN_ARENA_NEW(system->conversion->importer->arena, open_file, 1);
    if (!file || mode[0] != 'r')
        return NULL;
    file->callbacks = (struct aiFile){
        .ReadProc = read_bytes, .TellProc = tell, .FileSizeProc = file_size, .SeekProc = seek};
    file->bytes = system->model;
    bool found = strcmp(name, system->model_name) == 0 ||
                 read_material_library(system->conversion, name, &file->bytes);
    return found ? &file->callbacks : NULL;
}

static void close_file(struct aiFileIO *callbacks, struct aiFile *file)
{
    (void)callbacks;
    (void)file; // it is the arena's
}

static bool prepare_text(sn_conversion *conversion, sn_span *model)
{
    sn_importer *importer = conversion->importer;
    if (conversion->format == SN_CONVERT_FBX) // binary, or text whose indentation is harmless
        return sn_importer_check_text(model, importer->error);
    return (conversion->format == SN_CONVERT_BVH ? sn_respell_bvh : sn_respell_obj)(importer, model,
                                                                                    importer->error);
}

static bool fail_with_reason(const char *reason, const char *model_name, sn_error *error)
{
    if (strstr(reason, "bad_alloc") || strstr(reason, "length_error"))
        return sn_fail(error, "Assimp would need more memory than a file of its size may take");
    bool has_line = strncmp(reason, model_name, strlen(model_name)) == 0 && reason[strlen(model_name)] == ':';
    reason += has_line ? strlen(model_name) + 1 : 0;
    int length = (int)strcspn(reason, "\r\n");
    length -= length > 0 && reason[length - 1] == '.';
    return sn_fail(error, "Assimp cannot read it: %s%.*s", has_line ? "line " : "", sn_mini(length, 300),
                   reason);
}

bool sn_conversion_import(sn_conversion *conversion)
{
    static const char *const names[] = {
        [SN_CONVERT_FBX] = "model.fbx", [SN_CONVERT_BVH] = "model.bvh", [SN_CONVERT_OBJ] = "model.obj"};
    file_system system = {
        {open_named, close_file, NULL}, conversion, names[conversion->format], conversion->file};
    sn_assimp assimp = {0};
    setlocale(LC_ALL, "C");
    if (!prepare_text(conversion, &system.model) || !sn_assimp_load(&assimp, conversion->importer->error))
        return false;
    conversion->assimp_version = assimp.version;
    // If it is damaged, Assimp can say more about where.
    bool is_whole = conversion->format != SN_CONVERT_FBX ||
                    sn_fbx_open(&conversion->fbx, conversion->importer, &system.model);

    struct aiPropertyStore *properties = assimp.create_properties();
    assimp.set_integer(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    assimp.set_integer(properties, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, 0);
    assimp.set_integer(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    conversion->scene = assimp.import(system.model_name, 0, &system.callbacks, properties);
    if (!conversion->scene || !conversion->scene->mRootNode)
        return fail_with_reason(assimp.last_error(), system.model_name, conversion->importer->error);
    return is_whole || sn_fail(conversion->importer->error, "its records are damaged or cut short");
}

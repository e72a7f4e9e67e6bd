#include "host/command/packed_page.h"

#include "core/array.h"
#include "host/command/pack_format.h"
#include "host/command/packed_program.h"

#include <string.h>

#define GAME_FILE "game.pack"
#define SIZE_MARK "@BYTES@" // in page.js, for what the loading bar has to count

enum { WASM, SCRIPT, PAGE };

static const char *const RUNTIME_FILES[] = {
    [WASM] = "sinew.wasm", [SCRIPT] = "page.js", [PAGE] = "index.html", "sinew.js", "licences.txt"};

enum { RUNTIME_FILE_COUNT = SN_COUNT_OF(RUNTIME_FILES) };

bool packed_page_is_present(const char *path)
{
    char game[SN_PATH_SIZE];
    return sn_path_join(game, path, GAME_FILE, NULL) && pack_is_present(game);
}

static void note_entry(void *is_empty, const char *name)
{
    *(bool *)is_empty &= name[0] == '.';
}

bool packed_page_check_output(const char *path, sn_error *error)
{
    sn_file_kind kind = sn_file_kind_of(path);
    if (kind == SN_FILE_MISSING || packed_page_is_present(path))
        return true;
    bool is_empty = true;
    return (kind == SN_FILE_FOLDER && sn_folder_list(path, note_entry, &is_empty, NULL) && is_empty) ||
           sn_fail(error, "%s exists and is neither an empty folder nor a packed game: choose another name",
                   path);
}

static bool read_runtime(const char *runtime, sn_bytes files[RUNTIME_FILE_COUNT], sn_error *error)
{
    char folder[SN_PATH_SIZE], path[SN_PATH_SIZE];
    sn_path_folder(folder, runtime);
    for (int i = 0; i < RUNTIME_FILE_COUNT; i++) {
        if (!sn_path_join(path, folder, RUNTIME_FILES[i], error))
            return false;
        if (!sn_file_read(path, PACK_MAX_SIZE, &files[i], error))
            return sn_fail_within(error, "%s", path);
    }
    return (packed_program_has_stamp(&files[WASM]) && strstr((const char *)files[SCRIPT].data, SIZE_MARK)) ||
           sn_fail(error, "%s is not a runtime of this version of Sinew: build it again with ./dev runtimes",
                   folder);
}

static void fill_in_size(sn_writer *script, const char *template, size_t download_size)
{
    const char *mark = strstr(template, SIZE_MARK), *rest = mark + strlen(SIZE_MARK);
    char number[32];
    snprintf(number, sizeof number, "%zu", download_size);
    sn_write_bytes(script, template, (size_t)(mark - template));
    sn_write_bytes(script, number, strlen(number));
    sn_write_bytes(script, rest, strlen(rest));
}

static bool holds(const char *folder, const char *name)
{
    char path[SN_PATH_SIZE];
    return sn_path_join(path, folder, name, NULL) && sn_file_kind_of(path) == SN_FILE_REGULAR;
}

static bool write_into(const char *folder, const char *name, const void *data, size_t size, sn_error *error)
{
    char path[SN_PATH_SIZE];
    return sn_path_join(path, folder, name, error) &&
           (sn_file_write(path, data, size, error) || sn_fail_within(error, "%s", name));
}

// The game goes first, so that a folder that is left half written can be packed into again.
static bool write_folder(const sn_bytes files[RUNTIME_FILE_COUNT], const sn_writer *archive, const char *path,
                         size_t *size, sn_error *error)
{
    sn_writer game = {0}, script = {0};
    pack_append(&game, archive);
    fill_in_size(&script, (const char *)files[SCRIPT].data, files[WASM].size + game.size);
    bool written = (!(game.failed || script.failed) || sn_fail(error, "there is not enough memory")) &&
                   sn_folder_create(path, error) && write_into(path, GAME_FILE, game.data, game.size, error);
    *size = game.size;
    for (int i = 0; i < RUNTIME_FILE_COUNT && written; i++) {
        sn_bytes file = i == SCRIPT ? (sn_bytes){script.data, script.size} : files[i];
        bool is_kept = i == PAGE && holds(path, RUNTIME_FILES[i]); // the developer may have changed it
        written = is_kept || write_into(path, RUNTIME_FILES[i], file.data, file.size, error);
        *size += file.size;
    }
    sn_writer_free(&game);
    sn_writer_free(&script);
    return written || sn_fail_within(error, "cannot write %s", path);
}

bool packed_page_write(const char *runtime, const sn_writer *archive, const char *path, size_t *size,
                       sn_error *error)
{
    sn_bytes files[RUNTIME_FILE_COUNT] = {0};
    bool written = read_runtime(runtime, files, error) && write_folder(files, archive, path, size, error);
    for (int i = 0; i < RUNTIME_FILE_COUNT; i++)
        sn_bytes_free(&files[i]);
    return written;
}

// sinew pack: gathers a game's files, and puts them with a runtime.
#include <sinew/import/import.h>

#include "core/system.h"
#include "host/command/commands.h"
#include "host/command/pack_format.h"
#include "host/command/pack_navmeshes.h"
#include "host/command/packed_page.h"
#include "host/command/packed_program.h"
#include "host/command/runtimes.h"
#include "host/lua/modules.h"
#include "import/image_format.h"
#include "import/import.h"
#include "model/source_codec.h"
#include "platform/program.h"
#include "platform/progress.h"
#include "platform/sound_import.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

// This also stops the search at a symbolic link that leads back to its own folder.
enum { MAX_FOLDER_DEPTH = 32 };

typedef struct packer {
    const game_files *game;
    sn_writer archive;
    const char *folder; // being walked, within the game's
    int depth, file_count;
    double start;
    bool failed;
    bool names_navmesh; // some script does, and only then is the game run
    sn_error *error;
} packer;

// Players should not be the first to meet a syntax error.
static bool check_script(const char *name, const sn_bytes *text, sn_error *error)
{
    const char *bytes = (const char *)text->data, *end = bytes + text->size;
    const char *code = modules_text_start(name, bytes, text->size, error);
    if (!code)
        return false;
    char chunk_name[SN_PATH_SIZE];
    snprintf(chunk_name, sizeof chunk_name, "@%s", name);
    lua_State *L = luaL_newstate();
    if (!L)
        return sn_fail(error, "there is not enough memory");
    bool compiles = luaL_loadbufferx(L, code, (size_t)(end - code), chunk_name, "t") == LUA_OK ||
                    sn_fail(error, "%s", lua_tostring(L, -1));
    lua_close(L);
    return compiles;
}

// What a conversion leaves out, such as a texture that is named in the wrong case, is not in the pack.
static void report_model_warnings(const char *name, const sn_bytes *converted)
{
    sn_arena arena = sn_arena_make(SN_MAX_MODEL_BYTES, NULL);
    sn_model_source source = sn_default_model_source();
    bool decoded = sn_source_decode(converted->data, converted->size, &arena, &source);
    for (int i = 0; decoded && i < source.warning_count; i++) {
        sn_progress_clear();
        report("warning: %s: %s", name, source.warnings[i]);
    }
    sn_arena_free(&arena);
}

static bool read_for_players(const packer *self, const char *path, const char *name, sn_bytes *bytes)
{
    if (!sn_file_read(path, PACK_MAX_SIZE, bytes, self->error))
        return sn_fail_within(self->error, "%s", name);
    sn_import_options import = sn_default_import_options();
    import.name = name;
    import.game_folder = self->game->folder;
    if (sn_model_needs_conversion(path) ||
        sn_model_needs_decoders(path, (sn_span){bytes->data, bytes->size}, &import)) {
        sn_bytes_free(bytes);
        bytes->data = sn_model_convert(path, &import, &bytes->size, self->error);
        if (bytes->data)
            report_model_warnings(name, bytes);
        return bytes->data != NULL;
    }
    sn_bytes png;
    if (sn_image_is_webp(bytes->data, bytes->size) &&
        sn_image_convert_to_png(bytes->data, bytes->size, &png, NULL)) {
        sn_bytes_free(bytes);
        *bytes = png;
    }
    return !sn_path_has_extension(name, ".lua") || check_script(name, bytes, self->error);
}

// One that cannot be converted cannot be played here either, so the game may well not use it.
static void add_sound(sn_writer *archive, const char *name, const sn_bytes *file)
{
    sn_writer ogg = {0};
    sn_error error;
    if (sn_sound_convert(file->data, file->size, &ogg, &error)) {
        pack_add_file(archive, name, ogg.data, ogg.size);
    } else {
        sn_progress_clear();
        report("warning: players will not be able to play %s: %s", name, error.message);
        pack_add_file(archive, name, file->data, file->size);
    }
    sn_writer_free(&ogg);
}

static bool add_file(packer *self, const char *path, const char *name)
{
    sn_bytes bytes = {0};
    sn_progress_show(self->start, "packing %s", name);
    bool read = read_for_players(self, path, name, &bytes);
    if (read && sn_sound_needs_import(name, bytes.data, bytes.size))
        add_sound(&self->archive, name, &bytes);
    else if (read)
        pack_add_file(&self->archive, name, bytes.data, bytes.size);
    if (read && sn_path_has_extension(name, ".lua") && strstr((const char *)bytes.data, ".navmesh"))
        self->names_navmesh = true;
    sn_bytes_free(&bytes);
    self->file_count++;
    if (read && (self->archive.size > PACK_MAX_SIZE / 2 || self->archive.failed))
        return sn_fail(self->error, "the game's folder is too large: the limit is 2 GiB");
    return read;
}

static bool add_folder(packer *self, const char *path, const char *name);

// Hidden files, tests and earlier packs are left out.
static void visit(void *user, const char *entry)
{
    packer *self = user;
    char name[SN_PATH_SIZE], path[SN_PATH_SIZE];
    snprintf(name, sizeof name, "%s%s%s", self->folder, *self->folder ? "/" : "", entry);
    bool is_main = strcmp(name, self->game->main_file) == 0;
    if (self->failed || (!is_main && (entry[0] == '.' || sn_path_has_extension(entry, "_test.lua"))))
        return;
    self->failed = !sn_path_join(path, self->game->folder, name, self->error);
    sn_file_kind kind = self->failed ? SN_FILE_MISSING : sn_file_kind_of(path);
    if (kind == SN_FILE_FOLDER && !packed_page_is_present(path))
        self->failed = !add_folder(self, path, name);
    else if (kind == SN_FILE_REGULAR && !pack_is_present(path))
        self->failed = !add_file(self, path, name);
}

static bool add_folder(packer *self, const char *path, const char *name)
{
    if (self->depth == MAX_FOLDER_DEPTH)
        return sn_fail(self->error, "its folders nest too deeply: does a link lead back to its own folder?");
    const char *outer = self->folder;
    self->folder = name;
    self->depth++;
    size_t size_before = self->archive.size;
    bool listed = sn_folder_list(path, visit, self, self->error) || sn_fail_within(self->error, "%s", path);
    if (name[0] && self->archive.size == size_before)
        pack_add_empty_folder(&self->archive, name);
    self->depth--;
    self->folder = outer;
    return listed && !self->failed;
}

// With no --target and no runtime for this system and processor, the game gets a copy of this program.
static bool choose_runtime(const options *given, const pack_target **target, char runtime[SN_PATH_SIZE],
                           sn_error *error)
{
    if (given->target != NOT_GIVEN)
        return runtime_find(*target = pack_target_at(given->target), runtime, error);
    char own[SN_PATH_SIZE];
    if (!sn_program_path(own, error))
        return false;
    *target = pack_own_target();
    if (*target && runtime_find(*target, runtime, NULL) &&
        strcmp(packed_program_processor(runtime), packed_program_processor(own)) == 0)
        return true;
    *target = NULL;
    memcpy(runtime, own, sizeof own);
    return true;
}

static void print_library(const char *name)
{
    printf("  %s\n", name);
}

static void print_needs(const pack_target *target, const char *runtime, const char *output)
{
    if (!target) {
        puts("Players need OpenGL 3.3 and these system libraries:");
        sn_program_libraries(print_library);
        if (pack_own_target())
            printf("With --target %s they need none of them.\n", pack_own_target()->name);
        return;
    }
    const char *processor = packed_program_processor(runtime);
    printf("Players need %s%s%s.\n", target->needs, processor[0] ? ", on " : "", processor);
    if (sn_path_has_extension(target->runtime, ".exe") && !sn_path_has_extension(output, ".exe"))
        report("Windows starts only a program whose name ends in .exe: rename %s", output);
}

exit_code command_pack(const options *given)
{
    if (!given->output) {
        report("usage: sinew pack GAME -o FILE [--target " PACK_TARGET_NAMES "]");
        return EXIT_USAGE;
    }
    game_files game;
    const pack_target *target = NULL;
    char runtime[SN_PATH_SIZE];
    sn_error error;
    size_t size = 0;
    packer self = {.game = &game, .start = sn_clock_seconds(), .error = &error};
    bool packed = find_game(&game, given->operands[0], &error) &&
                  choose_runtime(given, &target, runtime, &error) &&
                  (target ? target->check_output : packed_program_check_output)(given->output, &error);
    if (packed) {
        pack_begin(&self.archive, game.name, game.main_file);
        packed = add_folder(&self, game.folder, "") ||
                 sn_fail_within(&error, "cannot pack %s", given->operands[0]);
        if (packed && self.names_navmesh)
            pack_add_navmeshes(&self.archive, &game, given);
        packed = packed && (target ? target->write : packed_program_write)(runtime, &self.archive,
                                                                           given->output, &size, &error);
    }
    sn_writer_free(&self.archive);
    sn_progress_clear();
    if (!packed) {
        report("%s", error.message);
        return EXIT_ERROR;
    }
    printf("Packed %d file%s into %s, of %.1f MiB. ", self.file_count, self.file_count == 1 ? "" : "s",
           given->output, (double)size / 0x1p20);
    print_needs(target, runtime, given->output);
    return EXIT_OK;
}

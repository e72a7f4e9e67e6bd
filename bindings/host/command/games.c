// The commands that find a game and play it: run, demo and view, and a packed game's own start.
#include "core/hint.h"
#include "host/bundle.h"
#include "host/command/commands.h"
#include "host/command/pack_format.h"
#include "platform/disk.h"
#include "platform/program.h"

#include <errno.h>
#include <string.h>

enum { DEMO_NAME_SIZE = 64 };

static exit_code fail(const sn_error *error)
{
    report("%s", error->message);
    return EXIT_ERROR;
}

bool find_game(game_files *files, const char *path, sn_error *error)
{
    char full[SN_PATH_SIZE], main_path[SN_PATH_SIZE];
    if (!sn_path_absolute(full, path, error))
        return false;
    sn_file_kind kind = sn_file_kind_of(full);
    if (kind == SN_FILE_MISSING)
        return sn_fail(error, "cannot find the game %s: there is no such file or folder", path);
    if (!sn_path_join(main_path, full, kind == SN_FILE_FOLDER ? "main.lua" : ".", error))
        return false;
    if (sn_file_kind_of(main_path) != SN_FILE_REGULAR)
        return sn_fail(error, "%s is not a game: %s", path,
                       kind == SN_FILE_FOLDER ? "it has no main.lua"
                                              : "it is neither a folder nor a Lua file");

    sn_path_folder(files->folder, main_path);
    snprintf(files->main_file, sizeof files->main_file, "%s", sn_path_name(main_path));
    bool is_main = strcmp(files->main_file, "main.lua") == 0;
    const char *name = is_main ? sn_path_name(files->folder) : files->main_file;
    size_t length = strlen(name) - (sn_path_has_extension(name, ".lua") ? strlen(".lua") : 0);
    snprintf(files->name, sizeof files->name, "%.*s", (int)length, name);
    return true;
}

exit_code command_run(const options *given)
{
    game_files files;
    sn_error error;
    return find_game(&files, given->operands[0], &error) ? play(&files, given, false) : fail(&error);
}

static exit_code play_embedded(const sn_embedded_file *list, const char *name, const options *given)
{
    char folder[SN_PATH_SIZE], prefix[SN_PATH_SIZE];
    game_files files;
    sn_error error;
    snprintf(prefix, sizeof prefix, "%s/", name);
    if (!sn_temporary_folder_create(folder, &error))
        return fail(&error);
    bool found = bundle_write_embedded(list, prefix, folder, &error) && find_game(&files, folder, &error);
    snprintf(files.name, sizeof files.name, "%s", name);
    exit_code code = found ? play(&files, given, false) : fail(&error);
    sn_temporary_folder_remove(folder);
    return code;
}

// Copies the name of the demo whose main file this is.
static bool is_demo(const sn_embedded_file *file, char name[DEMO_NAME_SIZE])
{
    const char *slash = strchr(file->path, '/');
    if (!slash || strcmp(slash, "/main.lua") != 0)
        return false;
    snprintf(name, DEMO_NAME_SIZE, "%.*s", (int)(slash - file->path), file->path);
    return true;
}

// A demo describes itself in the comment on its first line.
static void list_demos(void)
{
    char name[DEMO_NAME_SIZE];
    for (const sn_embedded_file *file = sn_embedded_demos; file->path; file++) {
        if (!is_demo(file, name))
            continue;
        const char *summary =
            strncmp(file->bytes, "--", 2) == 0 ? file->bytes + strspn(file->bytes, "- ") : "";
        printf("%-12s %.*s\n", name, (int)strcspn(summary, "\r\n"), summary);
    }
}

static bool check_demo(const char *wanted, sn_error *error)
{
    char name[DEMO_NAME_SIZE], nearest[DEMO_NAME_SIZE] = "";
    sn_hint hint = sn_hint_for(wanted);
    for (const sn_embedded_file *file = sn_embedded_demos; file->path; file++) {
        if (!is_demo(file, name))
            continue;
        if (strcmp(name, wanted) == 0)
            return true;
        sn_hint_offer(&hint, name);
        if (hint.nearest == name)
            hint.nearest = memcpy(nearest, name, sizeof nearest);
    }
    return sn_fail(error, "there is no demo \"%s\"%s; sinew demo lists them", wanted, sn_hint_text(&hint));
}

// A build inside the source tree plays the tree's own demos, so that they can be edited while they run.
static bool find_demo_source(game_files *files, const char *name)
{
    char program[SN_PATH_SIZE], demos[SN_PATH_SIZE], path[SN_PATH_SIZE];
    return sn_program_path(program, NULL) && sn_path_join(path, program, "../../bindings/host", NULL) &&
           sn_file_kind_of(path) == SN_FILE_FOLDER && sn_path_join(demos, program, "../../demos", NULL) &&
           sn_path_join(path, demos, name, NULL) && find_game(files, path, NULL);
}

// A demo's own folder is not where the user is, so arguments that name a file there are made absolute.
static exit_code play_demo(const char *name, const options *given)
{
    enum { MOST_PATHS = 4 };
    char paths[MOST_PATHS][SN_PATH_SIZE];
    const char *arguments[MAX_OPERANDS];
    options playing = *given;
    playing.arguments = arguments;
    playing.argument_count = given->argument_count < MAX_OPERANDS ? given->argument_count : MAX_OPERANDS;
    for (int i = 0; i < playing.argument_count; i++) {
        bool is_file = i < MOST_PATHS && sn_path_absolute(paths[i], given->arguments[i], NULL) &&
                       sn_file_kind_of(paths[i]) == SN_FILE_REGULAR;
        arguments[i] = is_file ? paths[i] : given->arguments[i];
    }
    game_files files;
    return find_demo_source(&files, name) ? play(&files, &playing, false)
                                          : play_embedded(sn_embedded_demos, name, &playing);
}

exit_code command_demo(const options *given)
{
    sn_error error;
    if (given->operand_count == 0 && given->copy) {
        report("usage: sinew demo NAME --copy DIR");
        return EXIT_USAGE;
    }
    if (given->operand_count == 0) {
        list_demos();
        return EXIT_OK;
    }
    const char *name = given->operands[0];
    if (!check_demo(name, &error)) {
        report("%s", error.message);
        return EXIT_USAGE;
    }
    if (given->copy)
        return start_project(sn_embedded_demos, name, given->copy);
    return play_demo(name, given);
}

exit_code command_view(const options *given)
{
    char model[SN_PATH_SIZE];
    sn_error error;
    if (!sn_path_absolute(model, given->operands[0], &error))
        return fail(&error);
    const char *arguments[MAX_OPERANDS] = {model};
    options viewing = *given;
    viewing.arguments = arguments;
    viewing.argument_count = 1;
    for (int i = 0; i < given->argument_count && viewing.argument_count < MAX_OPERANDS; i++)
        arguments[viewing.argument_count++] = given->arguments[i];
    return play_embedded(sn_embedded_scripts, "view", &viewing);
}

// The game's folder has the program's own path, so no file on disk can be inside it.
static exit_code play_in_place(const options *given, const char *program, pack_contents *contents)
{
    char main_file[SN_PATH_SIZE];
    game_files files;
    sn_error error;
    sn_mount(program, contents->files, contents->file_count);
    bool found =
        sn_path_join(main_file, program, contents->main_file, &error) && find_game(&files, main_file, &error);
    snprintf(files.name, sizeof files.name, "%s", contents->name);
    exit_code code = found ? play(&files, given, true) : fail(&error);
    sn_unmount();
    return code;
}

exit_code command_play_packed(const options *given, const char *program)
{
    size_t size = (size_t)sn_disk_status_of(program).size;
    const void *bytes = sn_disk_map(program, size);
    if (!bytes) {
        report("cannot read %s: %s", program, strerror(errno));
        return EXIT_ERROR;
    }
    char folder[SN_PATH_SIZE];
    pack_contents contents;
    sn_error error;
    bool is_whole = pack_read((sn_reader){.data = bytes, .size = size}, &contents, &error) &&
                    sn_path_absolute(folder, program, &error);
    exit_code code = is_whole ? play_in_place(given, folder, &contents) : fail(&error);
    pack_contents_free(&contents);
    sn_disk_unmap(bytes, size);
    return code;
}

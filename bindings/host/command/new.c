// Starting a project: sinew new, and sinew demo NAME --copy DIR.
#include "host/bundle.h"
#include "host/command/commands.h"
#include "platform/program.h"

#include <string.h>

// So that the editor finds a sinew that is not on the PATH.
static bool note_command(const char *folder, sn_error *error)
{
    char program[SN_PATH_SIZE], note[SN_PATH_SIZE];
    return sn_program_path(program, error) && sn_path_join(note, folder, "command", error) &&
           sn_file_write(note, program, strlen(program), error);
}

// It leaves the folder empty if it cannot write everything.
static bool fill_project(const sn_embedded_file *list, const char *prefix, const char *folder,
                         sn_error *error)
{
    char hidden[SN_PATH_SIZE], types[SN_PATH_SIZE];
    if (!sn_path_join(hidden, folder, ".sinew", error) || !sn_path_join(types, hidden, "types", error))
        return false;
    if (bundle_write_embedded(list, prefix, folder, error) &&
        bundle_write_embedded(sn_embedded_scripts, "editor/", folder, error) &&
        bundle_write_embedded(sn_embedded_scripts, "types/", types, error) && note_command(hidden, error))
        return true;
    bundle_remove_embedded(list, prefix, folder);
    bundle_remove_embedded(sn_embedded_scripts, "editor/", folder);
    bundle_remove_embedded(sn_embedded_scripts, "types/", types);
    sn_file_remove(types);
    sn_file_remove(hidden);
    return false;
}

exit_code start_project(const sn_embedded_file *list, const char *name, const char *folder)
{
    char prefix[SN_PATH_SIZE];
    sn_error error;
    snprintf(prefix, sizeof prefix, "%s/", name);
    if (!bundle_make_empty_folder(folder, &error) || !fill_project(list, prefix, folder, &error)) {
        report("%s", error.message);
        return EXIT_ERROR;
    }
    const char *quote = strchr(folder, ' ') ? "\"" : "";
    printf("Made %s. Play it, and edit its main.lua while it runs:\n\n  sinew run %s%s%s\n", folder, quote,
           folder, quote);
    return EXIT_OK;
}

exit_code command_new(const options *given)
{
    return start_project(sn_embedded_scripts, "template", given->operands[0]);
}

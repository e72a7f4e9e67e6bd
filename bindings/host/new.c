// Starting a project: sinew new, and sinew demo NAME --copy DIR.
#include "host/bundle.h"
#include "host/commands.h"

exit_code start_project(const sn_embedded_file *list, const char *name, const char *folder)
{
    char prefix[SN_PATH_SIZE], types[SN_PATH_SIZE];
    sn_error error;
    snprintf(prefix, sizeof prefix, "%s/", name);
    bool made = bundle_make_empty_folder(folder, &error) &&
                bundle_write_embedded(list, prefix, folder, &error) &&
                bundle_write_embedded(sn_embedded_scripts, "editor/", folder, &error) &&
                sn_path_join(types, folder, ".sinew/types", &error) &&
                bundle_write_embedded(sn_embedded_scripts, "types/", types, &error);
    if (!made) {
        report("%s", error.message);
        return EXIT_ERROR;
    }
    printf("Made %s. Play it, and edit its main.lua while it runs:\n\n  sinew run %s\n  sinew test %s\n",
           folder, folder, folder);
    return EXIT_OK;
}

exit_code command_new(const options *given)
{
    return start_project(sn_embedded_scripts, "template", given->operands[0]);
}

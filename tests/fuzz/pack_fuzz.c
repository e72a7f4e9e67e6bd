// Packed games: the input as a whole executable, and as an archive under a right trailer. Nothing may be
// written outside the folder that it is unpacked into.
#include "fuzz.h"

#include "host/command/pack_format.h"
#include "platform/program.h"

#include <stdlib.h>
#include <string.h>

static void check_only_game(void *user, const char *name)
{
    (void)user;
    if (strcmp(name, "game") != 0)
        abort();
}

static void unpack(const uint8_t *data, size_t size)
{
    char parent[SN_PATH_SIZE], folder[SN_PATH_SIZE];
    pack_contents contents;
    sn_error error;
    if (!sn_temporary_folder_create(parent, &error) || !sn_path_join(folder, parent, "game", &error))
        abort();
    if (pack_unpack((sn_reader){.data = data, .size = size}, folder, &contents, &error) &&
        !sn_path_is_inside(contents.main_file, folder))
        abort();
    sn_folder_list(parent, check_only_game, NULL, &error);
    sn_temporary_folder_remove(parent);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    unpack(data, size);
    sn_writer archive = {0}, executable = {0};
    sn_write_bytes(&archive, data, size);
    pack_append(&executable, &archive);
    unpack(executable.data, executable.size);
    sn_writer_free(&archive);
    sn_writer_free(&executable);
    return 0;
}

// Packed games: the input as a whole executable, and as an archive under a right trailer. No file may be
// outside the game's folder, and each must be found there.
#include "fuzz.h"

#include "host/command/pack_format.h"

#include <stdlib.h>
#include <string.h>

#define FOLDER "/packed"

static void check_file(const sn_mounted_file *file)
{
    char path[SN_PATH_SIZE];
    sn_bytes bytes = {0};
    if (!sn_path_join(path, FOLDER, file->path, NULL))
        return;
    bool is_folder = file->path[strlen(file->path) - 1] == '/';
    if (!sn_path_is_inside(path, FOLDER) || !(is_folder ? sn_file_kind_of(path) != SN_FILE_MISSING
                                                        : sn_file_read(path, PACK_MAX_SIZE, &bytes, NULL)))
        abort();
    sn_bytes_free(&bytes);
}

static void unpack(const uint8_t *data, size_t size)
{
    pack_contents contents;
    if (pack_read((sn_reader){.data = data, .size = size}, &contents, NULL)) {
        sn_mount(FOLDER, contents.files, contents.file_count);
        for (size_t i = 0; i < contents.file_count; i++)
            check_file(&contents.files[i]);
        sn_unmount();
    }
    pack_contents_free(&contents);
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

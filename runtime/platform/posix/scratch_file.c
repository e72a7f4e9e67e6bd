// POSIX cannot open a file again once it has no name, so a kill leaves these behind.
#include "platform/scratch_file.h"

#include <stdlib.h>
#include <unistd.h>

FILE *sn_scratch_file_create(char path[SN_PATH_SIZE])
{
    snprintf(path, SN_PATH_SIZE, "/tmp/sinew-XXXXXX");
    int file = mkstemp(path);
    return file < 0 ? NULL : fdopen(file, "w");
}

void sn_scratch_file_destroy(FILE *holder, const char *path)
{
    fclose(holder);
    unlink(path);
}

FILE *sn_scratch_file_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

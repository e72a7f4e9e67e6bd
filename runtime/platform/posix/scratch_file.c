// POSIX cannot open a file again once it has no name, so a kill leaves these behind.
#include "platform/scratch_file.h"

#include "platform/posix/temporary.h"

#include <unistd.h>

FILE *sn_scratch_file_create(char path[SN_PATH_SIZE])
{
    return sn_temporary_file_create(path);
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

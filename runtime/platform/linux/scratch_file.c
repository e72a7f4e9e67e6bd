#include "platform/scratch_file.h"

#include "platform/file.h"

FILE *sn_scratch_file_create(char path[SN_PATH_SIZE])
{
    FILE *holder = sn_temporary_stream();
    if (holder)
        snprintf(path, SN_PATH_SIZE, "/proc/self/fd/%d", fileno(holder));
    return holder;
}

void sn_scratch_file_destroy(FILE *holder, const char *path)
{
    (void)path;
    fclose(holder);
}

FILE *sn_scratch_file_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

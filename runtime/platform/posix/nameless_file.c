// POSIX has none, so a kill during a write leaves a .tmp file until the next write.
#include "platform/posix/nameless_file.h"

int sn_nameless_file_open(const char *folder)
{
    (void)folder;
    return -1;
}

bool sn_nameless_file_link(int file, const char *path)
{
    (void)file, (void)path;
    return false;
}

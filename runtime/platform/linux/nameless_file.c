#include "platform/posix/nameless_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int sn_nameless_file_open(const char *folder)
{
    return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
}

bool sn_nameless_file_link(int file, const char *path)
{
    char handle[32];
    snprintf(handle, sizeof handle, "/proc/self/fd/%d", file);
    return linkat(AT_FDCWD, handle, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

#include "platform/descriptor.h"

#include <errno.h>
#include <unistd.h>

// Windows and macOS take no more than an int's worth at once.
static unsigned piece_of(size_t size)
{
    return size < 1u << 30 ? (unsigned)size : 1u << 30;
}

bool sn_descriptor_write(int file, const void *data, size_t size)
{
    for (size_t written = 0; written < size;) {
        ssize_t count = write(file, (const char *)data + written, piece_of(size - written));
        if (count < 0 && errno != EINTR)
            return false;
        written += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool sn_descriptor_read(int file, void *data, size_t size, size_t *done)
{
    for (size_t at = 0; at < size;) {
        ssize_t count = read(file, (char *)data + at, piece_of(size - at));
        if (count == 0 || (count < 0 && errno != EINTR))
            return count == 0;
        at += count > 0 ? (size_t)count : 0;
        *done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

#include "platform/path.h"

#include "platform/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

// Appends the parts of a path to a resolved one.
static bool append_parts(char path[SN_PATH_SIZE], const char *parts)
{
    size_t length = strlen(path);
    while (*parts) {
        size_t size = strcspn(parts, "/\\");
        size_t last = (size_t)(sn_path_name(path) - path);
        bool goes_up = size == 2 && strncmp(parts, "..", 2) == 0;
        if (goes_up && length > 0 && strcmp(path + last, "..") != 0) {
            length = last > 1 ? last - 1 : last;
        } else if (size > 1 || (size == 1 && *parts != '.')) {
            if (length + size + 2 > SN_PATH_SIZE)
                return false;
            if (length > 0 && path[length - 1] != '/')
                path[length++] = '/';
            memcpy(path + length, parts, size);
            length += size;
        }
        path[length] = '\0';
        parts += size + (parts[size] != '\0');
    }
    return true;
}

bool sn_path_join(char out[SN_PATH_SIZE], const char *folder, const char *path, sn_error *error)
{
    if (is_separator(path[0]))
        folder = "/";
    char joined[SN_PATH_SIZE] = {is_separator(folder[0]) ? '/' : '\0'};
    if (!append_parts(joined, folder) || !append_parts(joined, path))
        return sn_fail(error, "the path is longer than %d bytes", SN_PATH_SIZE - 2);
    snprintf(out, SN_PATH_SIZE, "%s", joined[0] ? joined : ".");
    return true;
}

bool sn_path_absolute(char out[SN_PATH_SIZE], const char *path, sn_error *error)
{
    char current[SN_PATH_SIZE] = "/";
    if (!is_separator(path[0]) && !getcwd(current, sizeof current))
        return sn_fail(error, "cannot find the current folder: %s", strerror(errno));
    return sn_path_join(out, current, path, error);
}

bool sn_path_follow_links(char out[SN_PATH_SIZE], const char *path)
{
    return realpath(path, out) != NULL;
}

void sn_path_folder(char out[SN_PATH_SIZE], const char *path)
{
    size_t length = (size_t)(sn_path_name(path) - path);
    if (length == 0)
        path = ".";
    length = length > 1 ? length - 1 : 1;
    length = length < SN_PATH_SIZE ? length : SN_PATH_SIZE - 1;
    memmove(out, path, length);
    out[length] = '\0';
}

const char *sn_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool sn_path_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), extension_length = strlen(extension);
    return length >= extension_length && strcasecmp(path + length - extension_length, extension) == 0;
}

bool sn_path_is_inside(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

void sn_path_unused(char out[SN_PATH_SIZE], const char *path, const char *suffix)
{
    int length = snprintf(out, SN_PATH_SIZE, "%s%s", path, suffix);
    for (int number = 2; length < SN_PATH_SIZE && sn_file_kind_of(out) != SN_FILE_MISSING; number++)
        length = snprintf(out, SN_PATH_SIZE, "%s%s%d", path, suffix, number);
}

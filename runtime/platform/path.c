#include "platform/path.h"

#include "platform/disk.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#ifdef _WIN32
static const bool IS_WINDOWS = true;
#else
static const bool IS_WINDOWS = false;
#endif

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

// The bytes that make a path absolute: "/", and on Windows also "C:/" and the "//" before a server.
static size_t root_length(const char *path)
{
    if (IS_WINDOWS && isalpha((unsigned char)path[0]) && path[1] == ':')
        return 2 + is_separator(path[2]);
    return is_separator(path[0]) ? 1 + (IS_WINDOWS && is_separator(path[1])) : 0;
}

// The length of everything before the name, without the slash unless that is part of the root.
static size_t folder_length(const char *path)
{
    size_t length = (size_t)(sn_path_name(path) - path), root = root_length(path);
    return length > root ? length - 1 : root;
}

// Appends the parts of a path to a resolved one.
static bool append_parts(char path[SN_PATH_SIZE], const char *parts)
{
    size_t length = strlen(path);
    while (*parts) {
        size_t size = strcspn(parts, "/\\");
        bool goes_up = size == 2 && strncmp(parts, "..", 2) == 0;
        if (goes_up && length > 0 && strcmp(sn_path_name(path), "..") != 0) {
            length = folder_length(path);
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
    if (root_length(path) > 0) {
        folder = path;
        path = "";
    }
    char joined[SN_PATH_SIZE] = "";
    size_t root = root_length(folder);
    if (root > 0 && folder[1] == ':' && !is_separator(folder[0])) // editors differ on the drive's case
        snprintf(joined, sizeof joined, "%c:/", toupper((unsigned char)folder[0]));
    else
        memset(joined, '/', root);
    if (!append_parts(joined, folder + root) || !append_parts(joined, path))
        return sn_fail(error, "the path is longer than %d bytes", SN_PATH_SIZE - 2);
    snprintf(out, SN_PATH_SIZE, "%s", joined[0] ? joined : ".");
    return true;
}

void sn_path_folder(char out[SN_PATH_SIZE], const char *path)
{
    size_t length = folder_length(path);
    if (length == 0) {
        path = ".";
        length = 1;
    }
    length = length < SN_PATH_SIZE ? length : SN_PATH_SIZE - 1;
    memmove(out, path, length);
    out[length] = '\0';
}

const char *sn_path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && !(IS_WINDOWS && name[-1] == '\\'))
        name--;
    return name;
}

bool sn_path_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), extension_length = strlen(extension);
    return length >= extension_length && strcasecmp(path + length - extension_length, extension) == 0;
}

bool sn_path_is_inside(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    length -= length > 0 && folder[length - 1] == '/'; // a root
    return (IS_WINDOWS ? strncasecmp : strncmp)(path, folder, length) == 0 &&
           (path[length] == '/' || path[length] == '\0');
}

void sn_path_unused(char out[SN_PATH_SIZE], const char *path, const char *suffix)
{
    int length = snprintf(out, SN_PATH_SIZE, "%s%s", path, suffix);
    for (int number = 2; length < SN_PATH_SIZE && sn_file_kind_of(out) != SN_FILE_MISSING; number++)
        length = snprintf(out, SN_PATH_SIZE, "%s%s%d", path, suffix, number);
}

// Windows gives a case only to characters of up to three bytes. Any other byte stands for itself.
static uint32_t next_in_upper_case(const char **text)
{
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0] >= 'a' && bytes[0] <= 'z' ? bytes[0] - 'a' + 'A' : bytes[0];
    if (bytes[0] >= 0xC2 && bytes[0] < 0xE0 && bytes[1] >> 6 == 2) {
        *text += 1;
        return sn_disk_upper_case((bytes[0] & 0x1Fu) << 6 | (bytes[1] & 0x3Fu));
    }
    if (bytes[0] >> 4 == 0xE && bytes[1] >> 6 == 2 && bytes[2] >> 6 == 2) {
        *text += 2;
        return sn_disk_upper_case((bytes[0] & 0xFu) << 12 | (bytes[1] & 0x3Fu) << 6 | (bytes[2] & 0x3Fu));
    }
    return 0x10000u + bytes[0];
}

const char *sn_path_after_any_case(const char *path, const char *start)
{
    while (*start)
        if (!*path || next_in_upper_case(&path) != next_in_upper_case(&start))
            return NULL;
    return path;
}

bool sn_path_equals_any_case(const char *a, const char *b)
{
    const char *rest = sn_path_after_any_case(a, b);
    return rest && !*rest;
}

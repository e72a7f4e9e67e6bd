// Paths, which are UTF-8 with forward slashes. On Windows an absolute one starts with "C:/" or "//server/".
#pragma once

#include <sinew/core/error.h>

#define SN_PATH_SIZE 4096

// Joins a path to a folder, unless it is absolute. Backslashes become slashes, and "." and ".." are resolved.
bool sn_path_join(char out[SN_PATH_SIZE], const char *folder, const char *path, sn_error *error);

// Resolves a path against the current folder.
bool sn_path_absolute(char out[SN_PATH_SIZE], const char *path, sn_error *error);

// The absolute path with its symbolic links followed. False if there is no such file.
bool sn_path_follow_links(char out[SN_PATH_SIZE], const char *path);

// The first of PATH + SUFFIX, PATH + SUFFIX + "2" and so on that names no file.
void sn_path_unused(char out[SN_PATH_SIZE], const char *path, const char *suffix);

// Everything before the last slash; "." if there is none.
void sn_path_folder(char out[SN_PATH_SIZE], const char *path);

// Everything after the last slash.
const char *sn_path_name(const char *path);

// Whether the path ends in an extension such as ".glb", in either case.
bool sn_path_has_extension(const char *path, const char *extension);

// Whether a path is the folder or below it. Both are absolute and resolved.
bool sn_path_is_inside(const char *path, const char *folder);

// What follows `start` in the path, in any letter case of any alphabet, or NULL if the path starts otherwise.
const char *sn_path_after_any_case(const char *path, const char *start);
bool sn_path_equals_any_case(const char *a, const char *b);

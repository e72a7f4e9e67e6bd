// The running program and the folders that belong to it.
#pragma once

#include "platform/file.h"

// The path of the executable.
bool sn_program_path(char out[SN_PATH_SIZE], sn_error *error);

// Calls `visit` with each shared library that the executable names, such as "libSDL2-2.0.so.0".
void sn_program_libraries(void (*visit)(const char *name));

bool sn_file_make_executable(const char *path, sn_error *error);

// Where this user's saved games go. It may not exist yet.
bool sn_user_data_folder(char out[SN_PATH_SIZE], sn_error *error);

// A folder for files that can be made again. It may not exist yet. False if this user has no home.
bool sn_user_cache_folder(char out[SN_PATH_SIZE], const char *name);

// Makes a new, empty folder that only this user can enter.
bool sn_temporary_folder_create(char out[SN_PATH_SIZE], sn_error *error);

// Deletes it with all that it holds. Links are deleted, never followed.
void sn_temporary_folder_remove(const char *path);

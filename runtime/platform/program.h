// The running program and the folders that belong to it.
#pragma once

#include "platform/file.h"

// The first thing that main() calls. On Windows a child process does its task here, and does not return.
void sn_program_start(void);

// Shows the message in a box if the program has no standard error that anyone could have read it on, as when
// a game is started by a click on Windows.
void sn_program_alert(const char *title, const char *message);

// The path of the executable.
bool sn_program_path(char out[SN_PATH_SIZE], sn_error *error);

// Calls `visit` with each shared library that the executable needs and that may not be part of the system,
// such as "libSDL2-2.0.so.0".
void sn_program_libraries(void (*visit)(const char *name));

// Where this user's saved games go. It may not exist yet.
bool sn_user_data_folder(char out[SN_PATH_SIZE], sn_error *error);

// A folder for files that can be made again. It may not exist yet. False if this user has no home.
bool sn_user_cache_folder(char out[SN_PATH_SIZE], const char *name);

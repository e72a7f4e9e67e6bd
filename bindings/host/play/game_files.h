#pragma once

#include "platform/file.h"

// Where a game is on disk.
typedef struct game_files {
    char folder[SN_PATH_SIZE];    // absolute
    char main_file[SN_PATH_SIZE]; // within the folder
    char name[256]; // of the window and of the folder for saved games, unless the game sets those
} game_files;

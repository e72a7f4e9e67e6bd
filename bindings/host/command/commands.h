// The commands of `sinew`. Each gets its parsed options, reports its own errors and returns the exit code.
#pragma once

#include "core/embedded.h"
#include "host/command/options.h"
#include "host/report.h"
#include "platform/file.h"

exit_code command_run(const options *given);
exit_code command_demo(const options *given);
exit_code command_new(const options *given);
exit_code command_test(const options *given);
exit_code command_pack(const options *given);
exit_code command_info(const options *given);
exit_code command_view(const options *given);

// Runs the game that is packed into this program.
exit_code command_play_packed(const options *given, const char *program);

// Where a game is on disk.
typedef struct game_files {
    char folder[SN_PATH_SIZE];    // absolute
    char main_file[SN_PATH_SIZE]; // within the folder
    char name[256]; // of the window and of the folder for saved games, unless the game sets those
} game_files;

// `path` is a folder with main.lua, or one Lua file.
bool find_game(game_files *files, const char *path, sn_error *error);

// Runs a game until it ends.
exit_code play(const game_files *files, const options *given, bool packed);

// Makes a new folder from the embedded files under `name`, with editor settings.
exit_code start_project(const sn_embedded_file *list, const char *name, const char *folder);

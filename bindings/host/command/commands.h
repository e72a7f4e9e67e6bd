// The commands of `sinew`. Each gets its parsed options, reports its own errors and returns the exit code.
#pragma once

#include "core/embedded.h"
#include "host/command/options_parser.h"
#include "host/play/play.h"
#include "host/report.h"
#include "platform/file.h"

exit_code command_run(const options *given);
exit_code command_demo(const options *given);
exit_code command_debug(const options *given);
exit_code command_new(const options *given);
exit_code command_test(const options *given);
exit_code command_pack(const options *given);
exit_code command_info(const options *given);
exit_code command_view(const options *given);

// Runs the game that is packed into this program.
exit_code command_play_packed(const options *given, const char *program);

// `path` is a folder with main.lua, or one Lua file.
bool find_game(game_files *files, const char *path, sn_error *error);

// Makes a new folder from the embedded files under `name`, with editor settings.
exit_code start_project(const sn_embedded_file *list, const char *name, const char *folder);

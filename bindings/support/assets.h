// Images and sounds are loaded again when their files are saved.
#pragma once

#include <lua.h>

// Call it when a file has been loaded. Pops a function, which is called with the path each time the file is
// saved, and again whenever a rewind goes back to before that save. If it raises an error, the save is
// undone. A path may be given any number of functions. In a run that never reloads, this only pops.
void watch_asset(lua_State *L, const char *absolute_path);

// Where the reloader leaves the function that does the work.
#define ASSET_WATCHER "sinew.watch_asset"

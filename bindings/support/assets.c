#include "support/assets.h"

void watch_asset(lua_State *L, const char *absolute_path)
{
    if (lua_getfield(L, LUA_REGISTRYINDEX, ASSET_WATCHER) == LUA_TNIL) {
        lua_pop(L, 2);
        return;
    }
    lua_pushstring(L, absolute_path);
    lua_rotate(L, -3, -1);
    lua_call(L, 2, 0);
}

// sinew.debug.
#include "game/open.h"
#include "render/overlays.h"
#include "support/check.h"
#include "support/game.h"
#include "support/members.h"

static int debug_show(lua_State *L)
{
    int overlay = check_choice(L, 1, "overlay", sn_overlay_names);
    bool on = lua_isnone(L, 2) || check_boolean(L, 2, "on");
    // Overlays do not rewind, so a tick that is run again must leave them as the developer has set them.
    if (!game_of(L)->silent)
        sn_overlays_show(game_of(L)->overlays, (sn_overlay)overlay, on);
    return 0;
}

void open_debug(lua_State *L)
{
    static const luaL_Reg functions[] = {{"show", debug_show}, {0}};
    module_add(L, "debug", functions, NULL);
}

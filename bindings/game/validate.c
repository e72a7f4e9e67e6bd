// sinew.validate: the engine checks its own records.
#include <sinew/character/cast.h>
#include <sinew/physics/world.h>

#include "game/open.h"
#include "support/check.h"
#include "support/game.h"
#include "support/members.h"

static int sinew_validate(lua_State *L)
{
    if (game_of(L)->phase == PHASE_STEP)
        raise_error(L, "sinew.validate cannot be called from inside the step");
    sn_error error;
    if (!sn_heap_validate(heap_of(L), &error) || !sn_world_validate(world_of(L), &error) ||
        !sn_cast_validate(cast_of(L), &error))
        raise_error(L, "the engine's state is damaged, which is a bug in Sinew: %s", error.message);
    return 0;
}

void open_validate(lua_State *L)
{
    module_add(L, NULL, (const luaL_Reg[]){{"validate", sinew_validate}, {0}}, NULL);
}

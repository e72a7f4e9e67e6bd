// physics.configure and physics.bodies.
#include <sinew/character/cast.h>
#include <sinew/character/ragdoll.h>
#include <sinew/physics/inspect.h>
#include <sinew/physics/world.h>

#include "physics/body.h"
#include "physics/open.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

static const char *const BROAD_PHASE_NAMES[] = {"tree", "sweep", "grid", NULL};

static int physics_configure(lua_State *L)
{
    static const option rows[] = {
        {"gravity", &OPTION_VEC3, offsetof(sn_world_def, gravity)},
        {"broad_phase", &OPTION_CHOICE, offsetof(sn_world_def, broad_phase), BROAD_PHASE_NAMES},
        {"extent", &OPTION_FLOAT, offsetof(sn_world_def, extent)},
        {0},
    };
    check_may_change(L);
    sn_world_def def = sn_world_describe(world_of(L));
    read_options(L, 1, "physics.configure", rows, &def);
    sn_error error;
    check_success(L, sn_world_update(world_of(L), &def, &error), &error);
    return 0;
}

static int get_gravity(lua_State *L)
{
    return return_vec3(L, sn_world_describe(world_of(L)).gravity);
}

static int physics_bodies(lua_State *L)
{
    lua_newtable(L);
    int count = 0;
    sn_body_id body;
    for (uint32_t cursor = 0; sn_world_next_body(world_of(L), &cursor, &body);) {
        uint64_t owner = sn_body_owner(world_of(L), body);
        if (sn_owner_is_capsule(owner) || sn_cast_hides_from_queries(cast_of(L), owner))
            continue;
        push_body(L, body, owner);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

void open_world(lua_State *L)
{
    static const luaL_Reg functions[] = {{"configure", physics_configure}, {"bodies", physics_bodies}, {0}};
    static const property properties[] = {{"gravity", get_gravity}, {0}};
    module_add(L, "physics", functions, properties);
}

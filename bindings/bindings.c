#include "bindings.h"

#include "character/character.h"
#include "character/open.h"
#include "core/array.h"
#include "core/assert.h"
#include "game/open.h"
#include "maths/open.h"
#include "model/open.h"
#include "navigation/open.h"
#include "physics/open.h"
#include "physics/physics_events.h"
#include "presentation/open.h"
#include "support/events.h"
#include "support/game.h"

static void (*const OPENERS[])(lua_State *L) = {
    open_vec3,
    open_quat,
    open_models,
    open_shapes,
    open_bodies,
    open_joints,
    open_physics_events,
    open_world,
    open_queries,
    open_collide,
    open_characters,
    open_ragdolls,
    open_balance,
    open_skins,
    open_springs,
    open_grips,
    open_attachments,
    open_machines,
    open_character_animation,
    open_character_pose,
    open_goals,
    open_tasks,
    open_scopes,
    open_scenes,
    open_navmeshes,
    open_agents,
    open_validate,
    open_input,
    open_camera,
    open_gfx,
    open_gfx_2d,
    open_gfx_sprites,
    open_environment,
    open_lights,
    open_materials,
    open_particles,
    open_audio,
    open_rumble,
    open_debug,
};

int bindings_open(lua_State *L)
{
    raise_step_error(L); // raises nothing here, but makes the registry entry that will hold an error
    object_kind_register(L, &SUBSCRIPTION_KIND);
    push_sinew_module(L);
    int top = lua_gettop(L);
    for (int i = 0; i < SN_COUNT_OF(OPENERS); i++) {
        OPENERS[i](L);
        SN_ASSERT(lua_gettop(L) == top);
    }
    return 0;
}

int bindings_deliver_events(lua_State *L)
{
    SN_ASSERT(game_of(L)->phase == PHASE_PLAY);
    raise_step_error(L);
    deliver_physics_events(L);
    deliver_character_events(L);
    deliver_agent_events(L);
    objects_forget_destroyed(L);
    return 0;
}

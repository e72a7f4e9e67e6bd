// navmesh:agent, and the value that it returns.
#include "navigation/navmesh_value.h"

#include "character/character.h"
#include "navigation/open.h"
#include "physics/body.h"
#include "presentation/look_options.h"
#include "support/check.h"
#include "support/events.h"
#include "support/game.h"
#include "support/vectors.h"

// A character may be this much larger than its mesh was made for before there is a warning.
#define TOLERATED_MISFIT 1.15f

typedef struct agent_options {
    sn_agent_def def;
    int goal;
    object_labels labels;
} agent_options;

static const option_range RANGE_SPEED = {0, 1000}, RANGE_ACCELERATION = {0.01f, 1e6f},
                          RANGE_DISTANCE = {0, 1e5f};
static const char *const STATE_NAMES[] = {"idle",    "walking", "jumping", "riding",
                                          "waiting", "arrived", "stuck"};

#define DEF(field) offsetof(agent_options, def.field)

static const option AGENT_OPTIONS[] = {
    {"speed", &OPTION_FLOAT, DEF(speed), &RANGE_SPEED},
    {"acceleration", &OPTION_FLOAT, DEF(acceleration), &RANGE_ACCELERATION},
    {"turn_rate", &OPTION_FLOAT, DEF(turn_rate), &RANGE_SPEED},
    {"stop_distance", &OPTION_FLOAT_OR_NIL, DEF(stop_distance), &RANGE_DISTANCE},
    {"avoid", &OPTION_BOOLEAN, DEF(avoids)},
    {"goal", &OPTION_ANY, offsetof(agent_options, goal)},
    OBJECT_LABEL_OPTIONS(agent_options, labels),
    {0},
};

static sn_agent *agent_at(lua_State *L, int index)
{
    return sn_navigation_agent(game_of(L)->navigation, ((const object *)lua_touserdata(L, index))->handle);
}

static int get_goal(lua_State *L)
{
    sn_nav_goal goal = agent_at(L, 1)->goal;
    if (!goal.is_set)
        lua_pushnil(L);
    else if (!sn_handle_is_null(goal.character.handle))
        push_character(L, goal.character);
    else if (!sn_handle_is_null(goal.body.handle))
        object_push_by_handle(L, &BODY_KIND, goal.body.handle);
    else
        push_vec3(L, goal.point);
    return 1;
}

static int set_goal(lua_State *L)
{
    sn_agent_set_goal(agent_at(L, 1), lua_isnil(L, 3) ? (sn_nav_goal){0} : check_goal(L, 3, "goal"));
    return 0;
}

static int get_state(lua_State *L)
{
    lua_pushstring(L, STATE_NAMES[agent_at(L, 1)->state]);
    return 1;
}

static int get_velocity(lua_State *L)
{
    return return_vec3(L, agent_at(L, 1)->velocity);
}

static int get_lift(lua_State *L)
{
    const sn_agent *agent = agent_at(L, 1);
    sn_body_id lift = agent->ride.lift;
    if (agent->state == SN_AGENT_WAITING && agent->corridor.ending == SN_ENDS_AT_LINK)
        lift =
            sn_nav_map_lift(sn_roster_find(&game_of(L)->navigation->maps, agent->map), agent->corridor.link);
    object_push_by_handle(L, &BODY_KIND, lift.handle);
    return 1;
}

static void describe_agent(lua_State *L, int index, void *def)
{
    ((agent_options *)def)->def = agent_at(L, index)->def;
}

static void update_agent(lua_State *L, int index, const void *def)
{
    agent_at(L, index)->def = ((const agent_options *)def)->def;
}

static void destroy_agent(lua_State *L, int index)
{
    sn_navigation_remove_agent(game_of(L)->navigation, ((const object *)lua_touserdata(L, index))->handle);
}

static bool agent_exists(lua_State *L, const object *self)
{
    return sn_navigation_agent(game_of(L)->navigation, self->handle) != NULL;
}

static const object_kind AGENT_KIND = {
    .name = "agent",
    .properties = (const property[]){{"goal", get_goal, set_goal},
                                     {"state", get_state},
                                     {"velocity", get_velocity},
                                     {"lift", get_lift},
                                     {0}},
    .events = (const char *const[]){"arrive", "stuck", "jump", NULL},
    .options = AGENT_OPTIONS,
    .describe = describe_agent,
    .update = update_agent,
    .destroy = destroy_agent,
    .exists = agent_exists,
};

// Once for each map, or a crowd would repeat it.
static void warn_of_misfit(lua_State *L, sn_controller_def own, sn_nav_map *map)
{
    sn_walker meant = map->walker;
    const char *misfit = own.radius > TOLERATED_MISFIT * meant.radius             ? "radius"
                         : own.height > TOLERATED_MISFIT * meant.height           ? "height"
                         : TOLERATED_MISFIT * own.step_height < meant.step_height ? "step_height"
                         : TOLERATED_MISFIT * own.max_slope < meant.max_slope     ? "max_slope"
                                                                                  : NULL;
    if (!misfit || map->has_warned)
        return;
    map->has_warned = true;
    push_script_location(L);
    lua_pushfstring(
        L, "the navmesh leads where this character cannot go: give it the %s of the character's controller",
        misfit);
    lua_concat(L, 2);
    lua_warning(L, lua_tostring(L, -1), 0);
}

static int navmesh_agent(lua_State *L)
{
    sn_handle map = check_self_to_change(L, &NAVMESH_KIND)->handle;
    sn_character_id character = check_character(L, 2, "the character");
    lua_settop(L, 3);
    agent_options options = {.def = sn_default_agent_def()};
    opt_options(L, 3, "navmesh:agent", AGENT_OPTIONS, &options);
    sn_nav_goal goal = options.goal ? check_goal(L, options.goal, "goal") : (sn_nav_goal){0};
    sn_controller_def controller = sn_character_describe(cast_of(L), character).controller;
    if (!controller.enabled)
        raise_error(L, "an agent needs a character that has a controller");
    sn_navigation *navigation = game_of(L)->navigation;
    warn_of_misfit(L, controller, sn_roster_find(&navigation->maps, map));

    object_push_new(L, &AGENT_KIND);
    object_set_labels(L, -1, options.labels);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, OBJECT_CHARACTER);
    sn_error error;
    check_success(L, sn_heap_admit(heap_of(L), sizeof(sn_agent), &error), &error);
    sn_handle agent = sn_navigation_add_agent(navigation, map, character, &options.def);
    sn_agent_set_goal(sn_navigation_agent(navigation, agent), goal);
    object_activate(L, -1, agent);
    return 1;
}

void deliver_agent_events(lua_State *L)
{
    const sn_navigation *navigation = game_of(L)->navigation;
    sn_handle handle = SN_HANDLE_NULL;
    while (handle = sn_roster_next(&navigation->agents, handle), !sn_handle_is_null(handle)) {
        uint32_t events = ((const sn_agent *)sn_roster_find(&navigation->agents, handle))->events;
        for (int event = 0; events >> event; event++) {
            if (!(events >> event & 1) || !sn_navigation_agent(navigation, handle))
                continue;
            if (object_push_by_handle(L, &AGENT_KIND, handle))
                object_emit(L, -1, event, 0);
            lua_pop(L, 1);
        }
    }
}

void open_agents(lua_State *L)
{
    object_kind_register(L, &AGENT_KIND);
    object_kind_extend(L, &NAVMESH_KIND, (const luaL_Reg[]){{"agent", navmesh_agent}, {0}}, NULL);
}

// The functions of `sinew` that concern the game as a whole: its settings, its clock and its end.
#include <sinew/character/cast.h>
#include <sinew/physics/world.h>

#include "core/array.h"
#include "host/play/host.h"
#include "host/play/open.h"
#include "host/play/saves.h"
#include "simulation/input_state.h"
#include "support/check.h"
#include "support/fields.h"
#include "support/members.h"
#include "support/options.h"
#include "support/watchdog.h"

#include <inttypes.h>
#include <string.h>

#define MIN_TIME_SCALE 0.001
#define MAX_TIME_SCALE 1000.0

typedef struct config_def {
    float tick_rate, script_timeout;
    int substeps, max_ticks_per_frame, width, height;
    const char *title, *identity;
} config_def;

static config_def read_config(lua_State *L)
{
    static const option_range TICKS_PER_FRAME = {1, 1000}, WINDOW_SIZE = {1, MAX_WINDOW_SIZE};
    static const option rows[] = {
        {"tick_rate", &OPTION_FLOAT, offsetof(config_def, tick_rate)},
        {"substeps", &OPTION_INT, offsetof(config_def, substeps)},
        {"max_ticks_per_frame", &OPTION_INT, offsetof(config_def, max_ticks_per_frame), &TICKS_PER_FRAME},
        {"title", &OPTION_STRING, offsetof(config_def, title)},
        {"width", &OPTION_INT, offsetof(config_def, width), &WINDOW_SIZE},
        {"height", &OPTION_INT, offsetof(config_def, height), &WINDOW_SIZE},
        {"identity", &OPTION_STRING, offsetof(config_def, identity)},
        {"script_timeout", &OPTION_FLOAT, offsetof(config_def, script_timeout), &RANGE_NOT_NEGATIVE},
        {0},
    };
    const game_settings *settings = host_of(L)->settings;
    sn_simulation_settings stepping = sn_simulation_get_settings(game_of(L)->simulation);
    config_def def = {.tick_rate = (float)stepping.tick_rate,
                      .script_timeout = NOT_GIVEN,
                      .substeps = stepping.substeps,
                      .max_ticks_per_frame = settings->max_ticks_per_frame,
                      .width = settings->width,
                      .height = settings->height};
    read_options(L, 1, "sinew.config", rows, &def);
    return def;
}

static int game_config(lua_State *L)
{
    host *self = host_of(L);
    check_may_change(L);
    if (self->ticking)
        raise_error(L, "sinew.config cannot be called during a tick: call it at the top level of main.lua");
    config_def def = read_config(L);
    sn_error error;
    if (def.identity && !saves_check_name(def.identity, &error))
        raise_error(L, "sinew.config: identity: %s", error.message);
    sn_simulation_settings stepping = {def.tick_rate, def.substeps};
    if (!sn_simulation_configure(game_of(L)->simulation, stepping, &error))
        raise_error(L, "sinew.config: %s", error.message);

    game_settings *settings = self->settings;
    if (def.width != settings->width || def.height != settings->height)
        sn_simulation_input(game_of(L)->simulation)->viewport =
            (sn_input_vector){(float)def.width, (float)def.height};
    settings->width = def.width;
    settings->height = def.height;
    settings->max_ticks_per_frame = def.max_ticks_per_frame;
    if (def.title)
        snprintf(settings->title, sizeof settings->title, "%s", def.title);
    if (def.identity)
        snprintf(settings->identity, sizeof settings->identity, "%s", def.identity);
    if (def.script_timeout >= 0)
        watchdog_set_limit(L, def.script_timeout);
    return 0;
}

static int game_tick(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)sn_simulation_tick(game_of(L)->simulation));
    return 1;
}

static int game_dt(lua_State *L)
{
    lua_pushnumber(L, sn_simulation_dt(game_of(L)->simulation));
    return 1;
}

static int game_time(lua_State *L)
{
    lua_pushnumber(L, sn_simulation_time(game_of(L)->simulation));
    return 1;
}

static int game_set_paused(lua_State *L)
{
    check_may_change(L);
    sn_simulation_set_paused(game_of(L)->simulation, check_boolean(L, 1, "on"));
    return 0;
}

static int game_is_paused(lua_State *L)
{
    lua_pushboolean(L, sn_simulation_paused(game_of(L)->simulation));
    return 1;
}

static int game_set_time_scale(lua_State *L)
{
    check_may_change(L);
    double scale = check_number(L, 1, "the time scale");
    if (scale < MIN_TIME_SCALE || scale > MAX_TIME_SCALE)
        raise_error(L, "the time scale must be from %g to %g, not %g%s", MIN_TIME_SCALE, MAX_TIME_SCALE,
                    scale, scale == 0 ? "; sinew.set_paused stops the world" : "");
    host_of(L)->settings->time_scale = scale;
    return 0;
}

static int game_time_scale(lua_State *L)
{
    lua_pushnumber(L, host_of(L)->settings->time_scale);
    return 1;
}

static int game_quit(lua_State *L)
{
    int code = lua_isnoneornil(L, 1) ? EXIT_OK : check_int_in(L, 1, "the exit code", 0, UINT8_MAX);
    if (!game_of(L)->silent)
        host_of(L)->exit_code = code;
    return 0;
}

static int game_hash(lua_State *L)
{
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, sn_simulation_hash(game_of(L)->simulation));
    lua_pushstring(L, digits);
    return 1;
}

// Times and sizes differ from run to run. They go through the journal, so that a game that acts on them still
// replays.
static void set_measurements(lua_State *L)
{
    static const char *const TIMES[] = {"script_ms", "animation_ms", "physics_ms", "collector_ms",
                                        "history_ms"};
    static const char *const SIZES[] = {"garbage_bytes", "lua_bytes", "heap_bytes", "history_bytes"};
    host *self = host_of(L);
    const sn_tick_profile *last = &self->profile;
    const float times[] = {last->script_ms, last->animation_ms, last->physics_ms, last->collector_ms,
                           last->history_ms};
    const uint64_t sizes[] = {last->garbage_bytes, last->lua_bytes, last->heap_bytes, last->history_bytes};

    uint8_t bytes[sizeof times + 2 * sizeof sizes];
    sn_reader stored;
    if (!host_recall(self, "stats", &stored)) {
        sn_writer out = {.data = bytes, .capacity = sizeof bytes};
        for (int i = 0; i < SN_COUNT_OF(times); i++)
            sn_write_float(&out, times[i]);
        for (int i = 0; i < SN_COUNT_OF(sizes); i++)
            sn_write_varint(&out, sizes[i]);
        host_remember(self, "stats", bytes, out.size);
        stored = (sn_reader){.data = bytes, .size = out.size};
    }
    for (int i = 0; i < SN_COUNT_OF(TIMES); i++) {
        lua_pushnumber(L, sn_read_float(&stored));
        lua_setfield(L, -2, TIMES[i]);
    }
    for (int i = 0; i < SN_COUNT_OF(SIZES); i++)
        set_integer(L, SIZES[i], sn_read_varint(&stored));
}

static int game_stats(lua_State *L)
{
    enum { FIELD_COUNT = 16 };
    sn_world_stats world = sn_world_get_stats(world_of(L));
    lua_createtable(L, 0, FIELD_COUNT);
    set_integer(L, "bodies", world.bodies);
    set_integer(L, "awake", world.awake);
    set_integer(L, "pairs", world.pairs);
    set_integer(L, "contacts", world.contacts);
    set_integer(L, "joints", world.joints);
    set_integer(L, "characters", sn_cast_count(cast_of(L)));
    set_measurements(L);
    return 1;
}

static int get_version(lua_State *L)
{
    lua_pushliteral(L, SN_VERSION);
    return 1;
}

void open_game(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"config", game_config},
        {"tick", game_tick},
        {"time", game_time},
        {"dt", game_dt},
        {"set_paused", game_set_paused},
        {"is_paused", game_is_paused},
        {"set_time_scale", game_set_time_scale},
        {"time_scale", game_time_scale},
        {"quit", game_quit},
        {"hash", game_hash},
        {"stats", game_stats},
        {0},
    };
    static const property properties[] = {{"version", get_version}, {0}};
    module_add(L, NULL, functions, properties);
}

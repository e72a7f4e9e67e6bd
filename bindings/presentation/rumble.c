// input.rumble. As with voices, what the motors should do is plain data in the heap, timed by the tick.
#include "presentation/rumble.h"

#include "presentation/open.h"
#include "support/check.h"
#include "support/members.h"
#include "support/options.h"

static const char RUMBLES_KEY = 0;
static const option_range RANGE_SECONDS = {0, 3600}, RANGE_PAD = {1, SN_MAX_PADS};

typedef struct rumble {
    float low, high, seconds;
    int pad;       // 0 for all
    uint64_t tick; // at which it began
} rumble;

static const option RUMBLE_OPTIONS[] = {
    {"low", &OPTION_FLOAT, offsetof(rumble, low), &RANGE_ZERO_TO_ONE},
    {"high", &OPTION_FLOAT, offsetof(rumble, high), &RANGE_ZERO_TO_ONE},
    {"seconds", &OPTION_FLOAT, offsetof(rumble, seconds), &RANGE_SECONDS},
    {"pad", &OPTION_INT, offsetof(rumble, pad), &RANGE_PAD},
    {0},
};

// One for each controller.
static rumble *rumbles_of(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &RUMBLES_KEY);
    rumble *all = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return all;
}

static rumble rumble_now(const game *self, int pad)
{
    rumble latest = rumbles_of(self->L)[pad - 1];
    double passed =
        (double)(sn_simulation_tick(self->simulation) - latest.tick) * sn_simulation_dt(self->simulation);
    return (float)passed < latest.seconds ? latest : (rumble){0};
}

static int input_rumble(lua_State *L)
{
    check_may_change(L);
    float strength = check_float_in(L, 1, "strength", 0, 1);
    rumble wanted = {1, 1, 0.2f, .tick = sn_simulation_tick(game_of(L)->simulation)};
    opt_options(L, 2, "input.rumble", RUMBLE_OPTIONS, &wanted);
    wanted.low *= strength;
    wanted.high *= strength;
    for (int pad = 1; pad <= SN_MAX_PADS; pad++)
        if (wanted.pad == 0 || wanted.pad == pad)
            rumbles_of(L)[pad - 1] = wanted;
    return 0;
}

void rumble_update(game *self, sn_events *events, bool paused)
{
    for (int pad = 1; self->L && pad <= SN_MAX_PADS; pad++) {
        rumble felt = paused ? (rumble){0} : rumble_now(self, pad);
        sn_events_rumble(events, pad, felt.low, felt.high);
    }
}

void open_rumble(lua_State *L)
{
    push_buffer(L, SN_MAX_PADS, sizeof(rumble));
    lua_rawsetp(L, LUA_REGISTRYINDEX, &RUMBLES_KEY);
    module_add(L, "input", (const luaL_Reg[]){{"rumble", input_rumble}, {0}}, NULL);
}

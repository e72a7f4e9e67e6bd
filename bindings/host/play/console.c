#include "host/play/console.h"

#include "core/array.h"
#include "core/hint.h"
#include "host/lua/modules.h"
#include "host/play/frames.h"
#include "host/report.h"

#include <errno.h>
#include <inttypes.h>
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t"

// Lua

// A line is an expression if it can be one, as in Lua's own interpreter.
static int evaluate(lua_State *L)
{
    const char *line = lua_touserdata(L, 1);
    const char *expression = lua_pushfstring(L, "return %s", line);
    if (luaL_loadbufferx(L, expression, strlen(expression), "=console", "t") != LUA_OK &&
        luaL_loadbufferx(L, line, strlen(line), "=console", "t") != LUA_OK)
        return lua_error(L);
    int first = lua_gettop(L);
    lua_call(L, 0, LUA_MULTRET);
    luaL_checkstack(L, LUA_MINSTACK, "too many results");
    for (int i = first, last = lua_gettop(L); i <= last; i++) {
        size_t size;
        const char *text = luaL_tolstring(L, i, &size);
        fwrite(text, 1, size, stdout);
        putchar(i == last ? '\n' : '\t');
        lua_pop(L, 1);
    }
    return 0;
}

static bool give_to_player(void *devices, const sn_input_event *events, int count)
{
    return player_inject(devices, events, count);
}

static void run_lua(timeline *line, char *text)
{
    game *running = &line->instance->game;
    lua_State *L = running->L;
    lua_pushcfunction(L, evaluate);
    lua_pushlightuserdata(L, text);
    bool is_recording = line->inputs->recording.path != NULL;
    uint64_t hash = is_recording ? sn_simulation_hash(running->simulation) : 0;
    timeline_note_edit(line);
    running->divert_input = give_to_player;
    running->divert_user = line->player;
    bool succeeded = script_call(L, 1, 0);
    running->divert_input = NULL;
    if (is_recording && sn_simulation_hash(running->simulation) != hash)
        report(
            "this line has changed the world, and the recording holds no code: its replay will diverge here");
    if (succeeded)
        return;
    problem error;
    problem_take(&error, L);
    problem_report(&error);
}

// Commands

typedef enum operand_kind { NOTHING, OPTIONAL_COUNT, COUNT, PATH } operand_kind;

typedef struct operand {
    const char *text;
    uint64_t count;
} operand;

typedef struct console_command {
    const char *name, *usage, *summary;
    operand_kind takes;
    bool needs_game;
    void (*run)(console *self, operand given);
} console_command;

static void step(console *self, operand given)
{
    run_set_paused(self->control, true);
    run_dismiss_error(self->control);
    stepper_run_until(self->stepper, timeline_tick(self->timeline) + given.count);
}

static void pause_game(console *self, operand given)
{
    (void)given;
    run_set_paused(self->control, true);
}

static void play_on(console *self, operand given)
{
    (void)given;
    run_set_paused(self->control, false);
}

static void go_to_tick(console *self, uint64_t tick, bool is_beyond_start)
{
    if (!self->timeline->history) {
        report("there is no history to go through: it was turned off with --history 0");
        return;
    }
    run_set_paused(self->control, true);
    timeline_seek(self->timeline, tick);
    if (is_beyond_start || tick < timeline_first_tick(self->timeline) ||
        tick > timeline_last_tick(self->timeline))
        report("history holds ticks %" PRIu64 " to %" PRIu64 ": now at tick %" PRIu64,
               timeline_first_tick(self->timeline), timeline_last_tick(self->timeline),
               timeline_tick(self->timeline));
}

static void rewind_game(console *self, operand given)
{
    bool is_beyond_start = given.count > timeline_tick(self->timeline);
    go_to_tick(self, is_beyond_start ? 0 : timeline_tick(self->timeline) - given.count, is_beyond_start);
}

static void seek(console *self, operand given)
{
    go_to_tick(self, given.count, false);
}

static void reload(console *self, operand given)
{
    (void)given;
    timeline_reload(self->timeline);
}

static void restart(console *self, operand given)
{
    (void)given;
    if (timeline_restart(self->timeline))
        run_resume(self->control);
}

static void rerun(console *self, operand given)
{
    (void)given;
    if (timeline_rerun(self->timeline))
        run_resume(self->control);
}

static void screenshot(console *self, operand given)
{
    frame_save(self->display, self->control, timeline_playback(self->timeline), 1, given.text);
}

static void quit(console *self, operand given)
{
    (void)given;
    host_quit(&self->timeline->instance->host);
}

static void help(console *self, operand given);

static const console_command COMMANDS[] = {
    {":step", "[N]", "pause, and run one tick or N", OPTIONAL_COUNT, true, step},
    {":pause", "", "stop running ticks", NOTHING, false, pause_game},
    {":play", "", "go on running them", NOTHING, true, play_on},
    {":rewind", "N", "pause, and go back N ticks", COUNT, true, rewind_game},
    {":seek", "TICK", "pause, and go to a tick that has been played", COUNT, true, seek},
    {":reload", "", "apply saved files now", NOTHING, false, reload},
    {":restart", "", "start again on today's code", NOTHING, false, restart},
    {":rerun", "", "restart, and replay the inputs up to this tick", NOTHING, false, rerun},
    {":screenshot", "FILE", "save the picture as a PNG file", PATH, false, screenshot},
    {":quit", "", "end the game", NOTHING, false, quit},
    {":help", "", "list these commands; any other line is Lua", NOTHING, false, help},
};

static void help(console *self, operand given)
{
    (void)self, (void)given;
    for (int i = 0; i < SN_COUNT_OF(COMMANDS); i++)
        printf("%-11s %-5s %s\n", COMMANDS[i].name, COMMANDS[i].usage, COMMANDS[i].summary);
}

static const console_command *find_command(const char *name)
{
    sn_hint hint = sn_hint_for(name);
    for (int i = 0; i < SN_COUNT_OF(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i].name) == 0)
            return &COMMANDS[i];
        sn_hint_offer(&hint, COMMANDS[i].name);
    }
    report("there is no console command \"%s\"%s", name, sn_hint_text(&hint));
    return NULL;
}

static bool parse_operand(operand_kind kind, const char *text, operand *given)
{
    *given = (operand){.text = text, .count = 1};
    if (!*text)
        return kind == NOTHING || kind == OPTIONAL_COUNT;
    if (kind == NOTHING || kind == PATH)
        return kind == PATH;
    char *end;
    errno = 0;
    long long count = strtoll(text, &end, 10);
    given->count = (uint64_t)count;
    return count >= 0 && !*end && !errno;
}

static void run_command(console *self, char *line)
{
    for (char *end = line + strlen(line); strchr(SPACES, end[-1]);)
        *--end = '\0';
    char *name_end = line + strcspn(line, SPACES);
    const char *rest = name_end + strspn(name_end, SPACES);
    *name_end = '\0';

    operand given;
    const console_command *chosen = find_command(line);
    if (!chosen)
        return;
    if (!parse_operand(chosen->takes, rest, &given))
        report("usage: %s %s", chosen->name, chosen->usage);
    else if (chosen->needs_game && !run_is_loaded(self->control))
        report("the game is not running: fix it, then :reload");
    else
        chosen->run(self, given);
}

void console_run_line(console *self, char *line)
{
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    line += strspn(line, SPACES);
    if (line[0] == ':' && line[1] != ':') // two colons start a label
        run_command(self, line);
    else if (line[0])
        run_lua(self->timeline, line);
    fflush(stdout);
}

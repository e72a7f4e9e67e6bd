#include "host/play/console.h"

#include "core/array.h"
#include "core/hint.h"
#include "host/lua/modules.h"
#include "host/play/display.h"
#include "host/play/loop.h"
#include "host/play/problem.h"
#include "host/play/timeline.h"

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

static bool give_to_player(game *scripts, const sn_input_event *events, int count)
{
    return player_inject(&scripts->host->player, events, count);
}

static void run_lua(host *self, char *line)
{
    lua_State *L = self->game.L;
    lua_pushcfunction(L, evaluate);
    lua_pushlightuserdata(L, line);
    uint64_t hash = self->recording.path ? sn_simulation_hash(self->game.simulation) : 0;
    self->edited = true;
    self->game.divert_input = give_to_player;
    bool succeeded = script_call(L, 1, 0);
    self->game.divert_input = NULL;
    if (self->recording.path && sn_simulation_hash(self->game.simulation) != hash)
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
    void (*run)(host *self, operand given);
} console_command;

static void step(host *self, operand given)
{
    timeline_set_paused(self, true);
    timeline_dismiss_error(self);
    loop_step(self, given.count);
}

static void pause_game(host *self, operand given)
{
    (void)given;
    timeline_set_paused(self, true);
}

static void play_on(host *self, operand given)
{
    (void)given;
    timeline_set_paused(self, false);
}

static void go_to_tick(host *self, uint64_t tick, bool is_beyond_start)
{
    if (!self->history) {
        report("there is no history to go through: it was turned off with --history 0");
        return;
    }
    timeline_set_paused(self, true);
    timeline_seek(self, tick);
    if (is_beyond_start || tick < timeline_first_tick(self) || tick > timeline_last_tick(self))
        report("history holds ticks %" PRIu64 " to %" PRIu64 ": now at tick %" PRIu64,
               timeline_first_tick(self), timeline_last_tick(self), host_tick(self));
}

static void rewind_game(host *self, operand given)
{
    bool is_beyond_start = given.count > host_tick(self);
    go_to_tick(self, is_beyond_start ? 0 : host_tick(self) - given.count, is_beyond_start);
}

static void seek(host *self, operand given)
{
    go_to_tick(self, given.count, false);
}

static void reload(host *self, operand given)
{
    (void)given;
    timeline_reload(self);
}

static void restart(host *self, operand given)
{
    (void)given;
    if (timeline_restart(self))
        timeline_resume(self);
}

static void rerun(host *self, operand given)
{
    (void)given;
    if (timeline_rerun(self))
        timeline_resume(self);
}

static void screenshot(host *self, operand given)
{
    display_save_frame(self, 1, given.text);
}

static void quit(host *self, operand given)
{
    (void)given;
    self->quitting = true;
}

static void help(host *self, operand given);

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

static void help(host *self, operand given)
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

static void run_command(host *self, char *line)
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
    else if (chosen->needs_game && !self->started)
        report("the game is not running: fix it, then :reload");
    else
        chosen->run(self, given);
}

bool console_read(console *self, host *target, double seconds)
{
    if (!self->has_prompted && sn_is_terminal(stdin) && sn_is_terminal(stderr))
        fputs("> ", stderr);
    self->has_prompted = true;
    char *line = sn_read_line(&self->reader, seconds);
    if (!line)
        return false;
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    line += strspn(line, SPACES);
    if (line[0] == ':' && line[1] != ':') // two colons start a label
        run_command(target, line);
    else if (line[0])
        run_lua(target, line);
    fflush(stdout);
    self->has_prompted = false;
    return true;
}

bool console_has_ended(const console *self)
{
    return sn_line_reader_finished(&self->reader);
}

void console_free(console *self)
{
    sn_line_reader_free(&self->reader);
}

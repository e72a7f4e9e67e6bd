#include "host/play/console.h"

#include "core/array.h"
#include "core/hint.h"
#include "host/lua/modules.h"
#include "host/play/console_lua.h"
#include "host/play/frames.h"
#include "host/play/tuner.h"
#include "host/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

static const char *file_in_scope(const console *self)
{
    return self->file[0] ? self->file : self->timeline->instance->files.main_file;
}

// Commands

typedef enum operand_kind { NOTHING, OPTIONAL_COUNT, COUNT, OPTIONAL_TEXT, TEXT } operand_kind;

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

static void inspect(console *self, operand given)
{
    console_lua_run(self->timeline, file_in_scope(self), given.text, true);
}

static void enter_file(console *self, operand given)
{
    if (*given.text)
        console_lua_find_file(self->timeline, given.text, self->file);
    else
        print_output("%s\n", file_in_scope(self));
}

static void tune(console *self, operand given)
{
    tuner_command(self->timeline, given.text);
}

static void write_tuned(console *self, operand given)
{
    (void)given;
    tuner_write(self->timeline);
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
    {":inspect", "EXPRESSION", "print a table or an object by its contents", TEXT, false, inspect},
    {":in", "[FILE]", "let lines see the locals of that file", OPTIONAL_TEXT, false, enter_file},
    {":tune", "[NAME [VALUE]]", "list the values of sinew.tune, or change one", OPTIONAL_TEXT, true, tune},
    {":write", "", "write the tuned values into the source", NOTHING, true, write_tuned},
    {":screenshot", "FILE", "save the picture as a PNG file", TEXT, false, screenshot},
    {":quit", "", "end the game", NOTHING, false, quit},
    {":help", "", "list these commands; any other line is Lua", NOTHING, false, help},
};

static void help(console *self, operand given)
{
    (void)self, (void)given;
    for (int i = 0; i < SN_COUNT_OF(COMMANDS); i++)
        print_output("%-11s %-14s %s\n", COMMANDS[i].name, COMMANDS[i].usage, COMMANDS[i].summary);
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
        return kind == NOTHING || kind == OPTIONAL_COUNT || kind == OPTIONAL_TEXT;
    if (kind != COUNT && kind != OPTIONAL_COUNT)
        return kind != NOTHING;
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

static bool is_command(const char *line)
{
    return line[0] == ':' && line[1] != ':'; // two colons start a label
}

void console_run_line(console *self, char *line)
{
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    line += strspn(line, SPACES);
    if (is_command(line))
        run_command(self, line);
    else if (line[0])
        console_lua_run(self->timeline, file_in_scope(self), line, false);
    fflush(stdout);
}

// Completion

static void add_word(sn_writer *words, const char *word)
{
    sn_write_bytes(words, word, strlen(word));
    sn_write_bytes(words, "\n", 1);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void complete_command(console *self, const char *text, const char *command)
{
    const char *name_end = command + strcspn(command, SPACES);
    const char *word = *name_end ? name_end + strspn(name_end, SPACES) : command;
    const tunables *all = self->timeline->instance->host.tunables;
    sn_writer words = {0};
    for (int i = 0; word == command && i < SN_COUNT_OF(COMMANDS); i++)
        add_word(&words, COMMANDS[i].name);
    for (int i = 0; starts_with(command, ":tune ") && i < all->all.count; i++)
        if (all->all.items[i].is_offered)
            add_word(&words, all->all.items[i].plain.name);
    bool takes_lua = starts_with(command, ":inspect ");
    bool has_choices = words.size > 0 || takes_lua || starts_with(command, ":in ");
    sn_write_bytes(&words, "", 1);
    if (has_choices && !words.failed)
        console_lua_complete(self->timeline, file_in_scope(self), text, (size_t)(word - text),
                             takes_lua ? NULL : (const char *)words.data);
    sn_writer_free(&words);
}

void console_serve_window(console *self)
{
    char text[SN_CONSOLE_LINE_SIZE];
    sn_console_wish wish = sn_overlays_take_wish(self->timeline->instance->game.overlays, text);
    if (wish == SN_CONSOLE_RUN)
        console_run_line(self, text);
    else if (wish == SN_CONSOLE_COMPLETE && is_command(text + strspn(text, SPACES)))
        complete_command(self, text, text + strspn(text, SPACES));
    else if (wish == SN_CONSOLE_COMPLETE)
        console_lua_complete(self->timeline, file_in_scope(self), text, 0, NULL);
}

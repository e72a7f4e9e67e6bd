#include "host/play/problem.h"

#include "host/lua/modules.h"
#include "host/report.h"
#include "support/game.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Finds the line that a message starting with "file:line:" is about.
static int find_source_line(lua_State *L)
{
    problem *self = lua_touserdata(L, 1);
    const char *colon = strchr(self->text, ':');
    if (!colon || !isdigit((unsigned char)colon[1]))
        return 0;
    long line = strtol(colon + 1, NULL, 10);
    modules_push_source_line(L, lua_pushlstring(L, self->text, (size_t)(colon - self->text)), (int)line);
    const char *source = lua_tostring(L, -1);
    if (source)
        snprintf(self->source_line, sizeof self->source_line, "%ld | %s", line,
                 source + strspn(source, " \t"));
    return 0;
}

// Adds a likely cause to two of Lua's own messages: out of memory, and an unexpected byte.
static void explain(problem *self, lua_State *L)
{
    size_t length = strlen(self->text), room = sizeof self->text - length;
    const char *symbol = strstr(self->text, " near '<\\");
    if (strcmp(self->text, "not enough memory") == 0)
        snprintf(self->text + length, room, ": the limit, for Lua and the simulation together, is %zu MiB",
                 sn_heap_limit(heap_of(L)) >> 20);
    if (!symbol || strtol(strchr(symbol, '\\') + 1, NULL, 10) < 128)
        return;
    problem plain = *self;
    int end = (int)((size_t)(symbol - self->text) + strcspn(symbol, "\n"));
    snprintf(self->text, sizeof self->text,
             "%.*s; the line has a character that is not ASCII, such as a non-breaking space or a curly "
             "quote, outside a string or comment%s",
             end, plain.text, plain.text + end);
}

void problem_take(problem *self, lua_State *L)
{
    int top = lua_gettop(L) - 1;
    bool is_text = lua_type(L, -1) == LUA_TSTRING;
    snprintf(self->text, sizeof self->text, "%s", is_text ? lua_tostring(L, -1) : "an error with no message");
    explain(self, L);
    self->source_line[0] = '\0';
    lua_pushcfunction(L, find_source_line);
    lua_pushlightuserdata(L, self);
    lua_pcall(L, 1, 0, 0);
    lua_settop(L, top);
}

void problem_report(const problem *self)
{
    report("%s", self->text);
}

void problem_show(const problem *self, sn_overlays *overlays, const char *advice)
{
    problem_report(self);
    problem parts = *self;
    char *traceback = strstr(parts.text, "\nstack traceback:");
    if (traceback)
        *traceback++ = '\0';
    sn_overlays_show_error(overlays, parts.text, parts.source_line[0] ? parts.source_line : NULL, traceback,
                           advice);
}

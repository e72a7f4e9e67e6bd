#include "host/problem.h"

#include "host/lua/modules.h"

#include <ctype.h>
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

void problem_take(problem *self, lua_State *L)
{
    int top = lua_gettop(L) - 1;
    bool is_text = lua_type(L, -1) == LUA_TSTRING;
    snprintf(self->text, sizeof self->text, "%s", is_text ? lua_tostring(L, -1) : "an error with no message");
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

void problem_show(const problem *self, sn_debugger *debugger, const char *advice)
{
    problem_report(self);
    problem parts = *self;
    char *traceback = strstr(parts.text, "\nstack traceback:");
    if (traceback)
        *traceback++ = '\0';
    sn_debugger_show_error(debugger, parts.text, parts.source_line[0] ? parts.source_line : NULL, traceback,
                           advice);
}

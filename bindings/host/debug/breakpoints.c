#include "host/debug/breakpoints.h"

#include <lauxlib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/bytes.h"
#include "core/system.h"
#include "host/lua/modules.h"
#include "host/reload/bytecode.h"
#include "platform/file.h"

enum { LARGEST_SCRIPT = 64 << 20 };

static void free_breakpoint(breakpoint *self)
{
    free(self->path);
    free(self->condition);
    free(self->message);
}

void breakpoints_free(breakpoints *all)
{
    for (int i = 0; i < all->count; i++)
        free_breakpoint(&all->items[i]);
    free(all->items);
    *all = (breakpoints){0};
}

// A file that has been deleted keeps the path that it is given.
static void resolve(char out[SN_PATH_SIZE], const char *path)
{
    if (!sn_path_follow_links(out, path))
        snprintf(out, SN_PATH_SIZE, "%s", path);
}

void breakpoints_clear_file(breakpoints *all, const char *path)
{
    char real[SN_PATH_SIZE];
    resolve(real, path);
    int kept = 0;
    for (int i = 0; i < all->count; i++) {
        if (strcmp(all->items[i].path, real) == 0)
            free_breakpoint(&all->items[i]);
        else
            all->items[kept++] = all->items[i];
    }
    all->count = kept;
}

// Finding lines with code. This uses a Lua state of its own, outside the game's heap.

static void write_bytes(void *writer, const void *bytes, size_t size)
{
    sn_write_bytes(writer, bytes, size);
}

static int write_dump(lua_State *L, const void *bytes, size_t size, void *writer)
{
    (void)L;
    sn_write_bytes(writer, bytes, size);
    return 0;
}

// Pops a function.
static int first_line_from(lua_State *L, int line)
{
    lua_Debug function;
    lua_getinfo(L, ">L", &function);
    int first = INT_MAX;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        int active = (int)lua_tointeger(L, -2);
        first = active >= line && active < first ? active : first;
    }
    lua_pop(L, 1);
    return first;
}

// Lua lists the lines of a closure, so each function of the chunk on top of the stack is lifted out of it.
// INT_MAX if no line has code.
static int first_line_of_chunk_from(lua_State *L, int line)
{
    enum { SMALLEST_FUNCTION = 12 }; // in bytes of a dump
    sn_writer dump = {0};
    lua_dump(L, write_dump, &dump, false);
    int capacity = (int)(dump.size / SMALLEST_FUNCTION) + 1, first = first_line_from(L, line);
    bytecode_function *functions = calloc((size_t)capacity, sizeof *functions);
    uint64_t *tags = calloc((size_t)capacity, sizeof *tags);
    bytecode code;
    if (!functions || !tags || !bytecode_read(&code, dump.data, dump.size, functions, capacity))
        first = line;
    for (int i = 1; first != line && i < code.function_count; i++) {
        sn_writer factory = {0};
        bytecode_write_factory(&code, i, &(bytecode_writer){"@", tags, write_bytes, &factory});
        bool lifted = luaL_loadbufferx(L, (const char *)factory.data, factory.size, "@", "b") == LUA_OK &&
                      lua_pcall(L, 0, 1, 0) == LUA_OK;
        int found = lifted ? first_line_from(L, line) : line;
        first = found < first ? found : first;
        sn_writer_free(&factory);
    }
    free(tags);
    free(functions);
    sn_writer_free(&dump);
    return first;
}

// In a file that is not valid Lua, such as one that is half edited, the line stays as it is.
static bool move_to_code(lua_State *L, const char *path, int *line, sn_error *error)
{
    sn_bytes bytes;
    if (!sn_file_read(path, LARGEST_SCRIPT, &bytes, error))
        return sn_fail_within(error, "%s", path);
    const char *file = (const char *)bytes.data, *text = modules_text_start(path, file, bytes.size, NULL);
    if (text && luaL_loadbufferx(L, text, bytes.size - (size_t)(text - file), "@", "t") == LUA_OK)
        *line = first_line_of_chunk_from(L, *line);
    sn_bytes_free(&bytes);
    return *line != INT_MAX || sn_fail(error, "there is no code on this line or after it");
}

static bool check_expression(lua_State *L, const char *text, const char *name, sn_error *error)
{
    const char *code = lua_pushfstring(L, "return %s", text);
    return luaL_loadbufferx(L, code, strlen(code), name, "t") == LUA_OK ||
           sn_fail(error, "%s", lua_tostring(L, -1));
}

static bool read_hit_condition(breakpoint *self, const char *text, sn_error *error)
{
    text += strspn(text, " ");
    size_t length = strspn(text, "=>%");
    char sign[3] = "", *end;
    memcpy(sign, text, length < sizeof sign ? length : 0);
    long long count = strtoll(text + length, &end, 10);
    bool is_exact = length == 0 || strcmp(sign, "==") == 0, is_after = strcmp(sign, ">") == 0;
    bool is_periodic = strcmp(sign, "%") == 0;
    if (count < 1 || count > INT_MAX || end[strspn(end, " ")] ||
        !(is_exact || is_after || is_periodic || strcmp(sign, ">=") == 0))
        return sn_fail(error, "a hit count is written as 5, >= 5, > 5 or %% 5");
    self->first_hit = count + is_after;
    self->last_hit = is_exact ? count : INT64_MAX;
    self->every = is_periodic ? count : 1;
    return true;
}

bool breakpoint_count_hit(breakpoint *self)
{
    self->hits++;
    return self->hits >= self->first_hit && self->hits <= self->last_hit && self->hits % self->every == 0;
}

// Turns `hp is {hp}` into the list `"hp is ", (hp), ""`, which it pushes.
static const char *push_message_parts(lua_State *L, const char *message)
{
    luaL_Buffer parts;
    luaL_buffinit(L, &parts);
    luaL_addchar(&parts, '"');
    int depth = 0;
    for (const char *at = message; *at; at++) {
        if (*at == '{' && depth++ == 0) {
            luaL_addstring(&parts, "\", (");
        } else if (*at == '}' && depth > 0 && --depth == 0) {
            luaL_addstring(&parts, "), \"");
        } else {
            if (depth == 0 && strchr("\"\\\n", *at))
                luaL_addchar(&parts, '\\');
            luaL_addchar(&parts, *at);
        }
    }
    luaL_addchar(&parts, '"');
    luaL_pushresult(&parts);
    return lua_tostring(L, -1);
}

static const char *unless_blank(const char *text)
{
    return text && text[strspn(text, " \t\r\n")] ? text : NULL;
}

const breakpoint *breakpoints_add(breakpoints *all, const char *path, int line, breakpoint_options given,
                                  sn_error *error)
{
    const char *condition = unless_blank(given.condition), *hits = unless_blank(given.hit_condition);
    lua_State *L = luaL_newstate();
    breakpoint *grown = realloc(all->items, ((size_t)all->count + 1) * sizeof *grown);
    if (!L || !grown)
        sn_fatal("there is no memory left for a breakpoint");
    all->items = grown;
    const char *message = unless_blank(given.log_message) ? push_message_parts(L, given.log_message) : NULL;
    breakpoint added = {.line = line, .last_hit = INT64_MAX, .every = 1};
    bool is_valid = move_to_code(L, path, &added.line, error) &&
                    (!condition || check_expression(L, condition, "=condition", error)) &&
                    (!message || check_expression(L, message, "=message", error)) &&
                    (!hits || read_hit_condition(&added, hits, error));
    if (is_valid) {
        char real[SN_PATH_SIZE];
        resolve(real, path);
        added.id = ++all->last_id;
        added.path = strdup(real);
        added.condition = condition ? strdup(condition) : NULL;
        added.message = message ? strdup(message) : NULL;
        grown[all->count++] = added;
    }
    lua_close(L);
    return is_valid ? &grown[all->count - 1] : NULL;
}

static bool is_in_source(const breakpoint *self, const char *game_folder, const char *source)
{
    char path[SN_PATH_SIZE], real[SN_PATH_SIZE];
    if (!sn_path_join(path, game_folder, source + strlen("@"), NULL))
        return false;
    return strcmp(path, self->path) == 0 ||
           (sn_path_follow_links(real, path) && strcmp(real, self->path) == 0);
}

breakpoint *breakpoints_find(breakpoints *all, const breakpoint *previous, const char *game_folder,
                             const lua_Debug *event)
{
    for (int i = previous ? (int)(previous - all->items) + 1 : 0; i < all->count; i++)
        if (all->items[i].line == event->currentline &&
            is_in_source(&all->items[i], game_folder, event->source))
            return &all->items[i];
    return NULL;
}

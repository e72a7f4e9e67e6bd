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

static bool check_condition(lua_State *L, const char *condition, sn_error *error)
{
    const char *code = lua_pushfstring(L, "return %s", condition);
    return luaL_loadbufferx(L, code, strlen(code), "=condition", "t") == LUA_OK ||
           sn_fail(error, "%s", lua_tostring(L, -1));
}

const breakpoint *breakpoints_add(breakpoints *all, const char *path, int line, const char *condition,
                                  sn_error *error)
{
    if (condition && !condition[strspn(condition, " \t\r\n")])
        condition = NULL;
    lua_State *L = luaL_newstate();
    breakpoint *grown = realloc(all->items, ((size_t)all->count + 1) * sizeof *grown);
    if (!L || !grown)
        sn_fatal("there is no memory left for a breakpoint");
    all->items = grown;
    bool is_valid =
        move_to_code(L, path, &line, error) && (!condition || check_condition(L, condition, error));
    lua_close(L);
    if (!is_valid)
        return NULL;
    char real[SN_PATH_SIZE];
    resolve(real, path);
    grown[all->count] =
        (breakpoint){++all->last_id, line, strdup(real), condition ? strdup(condition) : NULL};
    return &grown[all->count++];
}

static bool is_in_source(const breakpoint *self, const char *game_folder, const char *source)
{
    char path[SN_PATH_SIZE], real[SN_PATH_SIZE];
    if (!sn_path_join(path, game_folder, source + strlen("@"), NULL))
        return false;
    return strcmp(path, self->path) == 0 ||
           (sn_path_follow_links(real, path) && strcmp(real, self->path) == 0);
}

const breakpoint *breakpoints_find(const breakpoints *all, const breakpoint *previous,
                                   const char *game_folder, const lua_Debug *event)
{
    for (int i = previous ? (int)(previous - all->items) + 1 : 0; i < all->count; i++)
        if (all->items[i].line == event->currentline &&
            is_in_source(&all->items[i], game_folder, event->source))
            return &all->items[i];
    return NULL;
}

// Makes `io` and `os` fit a game that can be rewound: paths resolve against the game's folder, a handle
// survives a snapshot, and a tick that runs again writes nothing.
//
// The stock functions still do the reading and writing. Just before one runs, the handle is given a live
// stream at the position it remembers.
#include <errno.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

#include "host/lua/modules.h"
#include "host/lua/state.h"
#include "host/report.h"
#include "platform/mount.h"
#include "platform/progress.h"
#include "support/check.h"

typedef struct file_handle {
    luaL_Stream stream; // `f` is valid only during a call
    uint64_t id;
    long position;       // negative for a pipe
    char reopen_mode[4]; // empty if it cannot be opened again
    bool is_pipe;
    char path[];
} file_handle;

#define STOCK_FUNCTION lua_upvalueindex(1)
#define DEFAULT_FILE_GETTER lua_upvalueindex(2) // io.input or io.output; nil for a method

static open_files *files_of(lua_State *L)
{
    return &script_state_of(L)->host->files;
}

static int call_stock(lua_State *L)
{
    return lua_tocfunction(L, STOCK_FUNCTION)(L);
}

static int close_handle(lua_State *L)
{
    const file_handle *handle = lua_touserdata(L, 1);
    errno = 0;
    int status = open_files_close(files_of(L), handle->id);
    return handle->is_pipe ? luaL_execresult(L, status) : luaL_fileresult(L, status == 0, NULL);
}

// It counts as closed until it is given a stream.
static file_handle *push_handle(lua_State *L, const char *path)
{
    size_t size = sizeof(file_handle) + strlen(path) + 1;
    file_handle *handle = memset(lua_newuserdatauv(L, size, 0), 0, size);
    memcpy(handle->path, path, strlen(path));
    luaL_setmetatable(L, LUA_FILEHANDLE);
    return handle;
}

static void add_stream(lua_State *L, file_handle *handle, FILE *stream)
{
    open_file file = {.stream = stream,
                      .position = ftell(stream),
                      .is_pipe = handle->is_pipe,
                      .can_reopen = handle->reopen_mode[0] != '\0'};
    handle->id = open_files_add(files_of(L), file);
}

// After the stock function has used the stream. The handle may be NULL.
static void note_position(lua_State *L, file_handle *handle)
{
    open_file *file = handle ? open_files_find(files_of(L), handle->id) : NULL;
    if (file)
        handle->position = file->position = ftell(file->stream);
}

static int give_stream(lua_State *L, file_handle *handle, FILE *stream, const char *name)
{
    if (!stream)
        return luaL_fileresult(L, 0, name);
    handle->stream = (luaL_Stream){.f = stream, .closef = close_handle};
    add_stream(L, handle, stream);
    note_position(L, handle);
    return 1;
}

static bool is_valid_mode(const char *mode)
{
    if (mode[0] == '\0' || !strchr("rwa", mode[0]))
        return false;
    const char *rest = mode + (mode[1] == '+' ? 2 : 1);
    return rest[0] == '\0' || strcmp(rest, "b") == 0;
}

static int open_file_named(lua_State *L, int index, const char *mode)
{
    const char *name = luaL_checkstring(L, index);
    file_handle *handle = push_handle(L, modules_push_path(L, name));
    bool truncates = mode[0] == 'w';
    snprintf(handle->reopen_mode, sizeof handle->reopen_mode, "%s", truncates ? "r+b" : mode);
    if (truncates && script_is_silent(L)) { // it was emptied when this tick first ran
        handle->stream.closef = close_handle;
        return 1;
    }
    if (mode[0] == 'a' && script_is_silent(L) &&
        sn_file_kind_of(handle->path) == SN_FILE_MISSING) // as when `pack` starts a game
        return give_stream(L, handle, sn_temporary_stream(), name);
    return give_stream(L, handle, sn_file_open(handle->path, mode), name);
}

static void open_or_raise(lua_State *L, int index, const char *mode)
{
    if (open_file_named(L, index, mode) != 1)
        luaL_error(L, "%s", lua_tostring(L, -2));
    lua_replace(L, index);
}

static int io_open(lua_State *L)
{
    const char *mode = luaL_optstring(L, 2, "r");
    luaL_argcheck(L, is_valid_mode(mode), 2, "invalid mode");
    return open_file_named(L, 1, mode);
}

static int io_popen(lua_State *L)
{
    const char *command = luaL_checkstring(L, 1);
    const char *mode = luaL_optstring(L, 2, "r");
    luaL_argcheck(L, strcmp(mode, "r") == 0 || strcmp(mode, "w") == 0, 2, "invalid mode");
    file_handle *handle = push_handle(L, "");
    handle->is_pipe = !script_is_silent(L);
    if (!handle->is_pipe) // the command ran when this tick first did
        return give_stream(L, handle, sn_temporary_stream(), command);
    fflush(NULL);
    return give_stream(L, handle, popen(command, mode), command); // NOLINT(cert-env33-c): the script asked
}

static int io_tmpfile(lua_State *L)
{
    file_handle *handle = push_handle(L, "");
    return give_stream(L, handle, sn_temporary_stream(), NULL);
}

static void reopen(lua_State *L, file_handle *handle)
{
    if (handle->reopen_mode[0] == '\0')
        raise_error(L, "this pipe or temporary file has been closed, by a rewind or because %d were open",
                    OPEN_FILE_LIMIT);
    FILE *stream = sn_file_open(handle->path, handle->reopen_mode);
    if (!stream)
        raise_error(L, "%s: %s", handle->path, strerror(errno));
    add_stream(L, handle, stream);
}

// Returns NULL for a closed file, which the stock function will refuse, and for the standard streams.
static file_handle *attach(lua_State *L, int index)
{
    file_handle *handle = luaL_checkudata(L, index, LUA_FILEHANDLE);
    if (handle->stream.closef != close_handle)
        return NULL;
    if (!open_files_find(files_of(L), handle->id))
        reopen(L, handle);
    open_file *file = open_files_find(files_of(L), handle->id);
    if (handle->position >= 0 && handle->position != file->position)
        fseek(file->stream, file->position = handle->position, SEEK_SET);
    handle->stream.f = file->stream;
    return handle;
}

// Pushes the file that the running function is to work on. The default one is also held by the registry.
static void push_subject(lua_State *L)
{
    if (lua_isfunction(L, DEFAULT_FILE_GETTER)) {
        lua_pushvalue(L, DEFAULT_FILE_GETTER);
        lua_call(L, 0, 1);
    } else {
        luaL_checkudata(L, 1, LUA_FILEHANDLE);
        lua_pushvalue(L, 1);
    }
}

static int use_file(lua_State *L)
{
    push_subject(L);
    file_handle *handle = attach(L, -1);
    lua_pop(L, 1);
    int result_count = call_stock(L);
    note_position(L, handle);
    return result_count;
}

static void echo_arguments(lua_State *L)
{
    push_subject(L);
    const luaL_Stream *file = luaL_checkudata(L, -1, LUA_FILEHANDLE);
    bool is_standard = file->closef && (file->f == stdout || file->f == stderr);
    lua_pop(L, 1);
    for (int i = 1; is_standard && i <= lua_gettop(L); i++) {
        size_t size;
        lua_pushvalue(L, i);
        const char *text = lua_tolstring(L, -1, &size);
        if (text)
            echo_output(text, size);
        lua_pop(L, 1);
    }
}

static int write_file(lua_State *L)
{
    if (!script_is_silent(L)) {
        sn_progress_clear();
        echo_arguments(L);
        return use_file(L);
    }
    int last = lua_gettop(L);
    push_subject(L);
    file_handle *handle = luaL_checkudata(L, -1, LUA_FILEHANDLE);
    if (!handle->stream.closef) {
        lua_settop(L, last);
        return call_stock(L); // which refuses a closed file
    }
    for (int i = lua_isfunction(L, DEFAULT_FILE_GETTER) ? 1 : 2; i <= last; i++) {
        char digits[64];
        size_t length;
        if (lua_type(L, i) == LUA_TNUMBER && !lua_isinteger(L, i)) // written without the ".0" of tostring
            length = (size_t)snprintf(digits, sizeof digits, LUA_NUMBER_FMT, lua_tonumber(L, i));
        else
            luaL_checklstring(L, i, &length);
        if (handle->stream.closef == close_handle && handle->position >= 0)
            handle->position += (long)length;
    }
    return 1;
}

// The upvalues are the stock iterator, its file, and whether to close that at its end.
static int read_next_line(lua_State *L)
{
    file_handle *handle = attach(L, lua_upvalueindex(2));
    lua_settop(L, 0);
    lua_pushvalue(L, STOCK_FUNCTION);
    lua_call(L, 0, LUA_MULTRET);
    note_position(L, handle);
    if (handle && lua_gettop(L) == 0 && lua_toboolean(L, lua_upvalueindex(3))) {
        handle->stream.closef = NULL;
        open_files_close(files_of(L), handle->id);
    }
    return lua_gettop(L);
}

static void push_line_reader(lua_State *L, bool closes)
{
    call_stock(L);
    lua_getupvalue(L, -1, 1);
    lua_pushboolean(L, closes);
    lua_pushcclosure(L, read_next_line, 3);
}

static int file_lines(lua_State *L)
{
    push_line_reader(L, false);
    return 1;
}

// The stock function is the method. The loop closes a file that was opened here, as its fourth value.
static int io_lines(lua_State *L)
{
    int count = lua_gettop(L) > 0 ? lua_gettop(L) : 1;
    lua_settop(L, count);
    bool opens = !lua_isnil(L, 1);
    if (opens) {
        open_or_raise(L, 1, "r");
    } else {
        push_subject(L);
        lua_replace(L, 1);
    }
    lua_settop(L, count);
    push_line_reader(L, opens);
    if (!opens)
        return 1;
    lua_pushnil(L);
    lua_pushnil(L);
    lua_getupvalue(L, -3, 2);
    return 4;
}

static int io_input(lua_State *L)
{
    if (lua_isstring(L, 1))
        open_or_raise(L, 1, "r");
    return call_stock(L);
}

static int io_output(lua_State *L)
{
    if (lua_isstring(L, 1))
        open_or_raise(L, 1, "w");
    return call_stock(L);
}

static int os_execute(lua_State *L)
{
    return script_is_silent(L) && !lua_isnoneornil(L, 1) ? luaL_execresult(L, 0) : call_stock(L);
}

static int os_remove(lua_State *L)
{
    const char *path = modules_push_path(L, luaL_checkstring(L, 1));
    return luaL_fileresult(L, script_is_silent(L) || sn_file_remove(path), path);
}

static int os_rename(lua_State *L)
{
    const char *from = luaL_checkstring(L, 1), *to = luaL_checkstring(L, 2);
    from = modules_push_path(L, from);
    to = modules_push_path(L, to);
    return luaL_fileresult(L, script_is_silent(L) || sn_file_rename(from, to), NULL);
}

// Puts the whole path in place of the first argument. Returns whether that is a file in the mount, which the
// stock functions cannot open.
static bool resolve_script(lua_State *L)
{
    if (!lua_isstring(L, 1))
        return false;
    sn_place place;
    sn_mount_find(modules_push_path(L, lua_tostring(L, 1)), &place);
    lua_replace(L, 1);
    return place.file || (place.is_inside && place.on_disk[0]);
}

// Like luaL_loadfilex, it skips a byte order mark and a first line that starts with #.
static bool load_mounted(lua_State *L, const char *mode)
{
    const char *name = lua_pushfstring(L, "@%s", lua_tostring(L, 1));
    sn_bytes file;
    sn_error error;
    check_success(L, sn_file_read(name + 1, SIZE_MAX - 1, &file, &error), &error);
    const char *start = (const char *)file.data, *end = start + file.size;
    size_t mark = strlen(BYTE_ORDER_MARK);
    start += file.size >= mark && memcmp(start, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    if (start < end && *start == '#')
        while (start < end && *start != '\n')
            start++;
    bool loaded = luaL_loadbufferx(L, start, (size_t)(end - start), name, mode) == LUA_OK;
    sn_bytes_free(&file);
    lua_remove(L, -2);
    return loaded;
}

static int load_file(lua_State *L)
{
    if (!resolve_script(L))
        return call_stock(L);
    bool has_environment = !lua_isnone(L, 3);
    if (!load_mounted(L, luaL_optstring(L, 2, NULL))) {
        luaL_pushfail(L);
        lua_insert(L, -2);
        return 2;
    }
    if (has_environment) {
        lua_pushvalue(L, 3);
        if (!lua_setupvalue(L, -2, 1))
            lua_pop(L, 1);
    }
    return 1;
}

static int count_file_results(lua_State *L, int status, lua_KContext context)
{
    (void)status, (void)context;
    return lua_gettop(L) - 1;
}

static int do_file(lua_State *L)
{
    if (!resolve_script(L))
        return call_stock(L);
    lua_settop(L, 1);
    if (!load_mounted(L, NULL))
        return lua_error(L);
    lua_callk(L, 0, LUA_MULTRET, 0, count_file_results);
    return count_file_results(L, LUA_OK, 0);
}

// Another locale would change how numbers are written and how strings compare, from one machine to the next.
static int os_setlocale(lua_State *L)
{
    const char *name = luaL_optstring(L, 1, "");
    lua_pushstring(L, name[0] == '\0' || strcmp(name, "C") == 0 ? "C" : NULL);
    return 1;
}

// Replaces table[name] with a closure over the stock function and, if one is named, io[getter].
static void wrap(lua_State *L, int table, const char *name, lua_CFunction wrapper, const char *getter)
{
    lua_getfield(L, table, name);
    if (getter)
        lua_getfield(L, table, getter);
    else
        lua_pushnil(L);
    lua_pushcclosure(L, wrapper, 2);
    lua_setfield(L, table, name);
}

void portable_io_open(lua_State *L)
{
    int io = lua_gettop(L) + 1;
    int os = io + 1;
    int globals = io + 2;
    int methods = io + 4;
    lua_getglobal(L, LUA_IOLIBNAME);
    lua_getglobal(L, LUA_OSLIBNAME);
    lua_pushglobaltable(L);
    luaL_getmetatable(L, LUA_FILEHANDLE);
    lua_getfield(L, -1, "__index");

    lua_getfield(L, methods, "lines");
    lua_setfield(L, io, "lines");
    wrap(L, io, "lines", io_lines, "input");
    wrap(L, io, "read", use_file, "input");
    wrap(L, io, "write", write_file, "output");
    wrap(L, io, "flush", use_file, "output");
    wrap(L, io, "input", io_input, NULL);
    wrap(L, io, "output", io_output, NULL);
    wrap(L, io, "open", io_open, NULL);
    wrap(L, io, "popen", io_popen, NULL);
    wrap(L, io, "tmpfile", io_tmpfile, NULL);

    wrap(L, methods, "lines", file_lines, NULL);
    wrap(L, methods, "read", use_file, NULL);
    wrap(L, methods, "write", write_file, NULL);
    wrap(L, methods, "flush", use_file, NULL);
    wrap(L, methods, "seek", use_file, NULL);
    wrap(L, methods, "setvbuf", use_file, NULL);

    wrap(L, os, "execute", os_execute, NULL);
    wrap(L, os, "setlocale", os_setlocale, NULL);
    wrap(L, os, "remove", os_remove, NULL);
    wrap(L, os, "rename", os_rename, NULL);
    wrap(L, globals, "dofile", do_file, NULL);
    wrap(L, globals, "loadfile", load_file, NULL);
    lua_settop(L, io - 1);
}

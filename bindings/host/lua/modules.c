#include "host/lua/modules.h"

#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

#include "host/bundle.h"
#include "host/lua/state.h"
#include "support/check.h"
#include "support/game.h"
#include "support/members.h"
#include "support/owner.h"

#define BUILT_IN_PREFIX "sinew."
#define SEARCH_PATH "?.lua;?/init.lua"

// The folder; each file's text by its name; and the modules whose top level is running.
static const char FOLDER_KEY = 0, TEXTS_KEY = 1, RUNNING_KEY = 2;

void modules_set_folder(lua_State *L, const char *folder)
{
    lua_pushstring(L, folder);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY);
}

const char *modules_push_path(lua_State *L, const char *path)
{
    char full[SN_PATH_SIZE];
    lua_rawgetp(L, LUA_REGISTRYINDEX, &FOLDER_KEY);
    const char *folder = lua_tostring(L, -1);
    if (path[0] == '\0') // this, and one that is too long, are left for the system to refuse
        lua_pushliteral(L, "");
    else if (sn_path_join(full, folder, path, NULL))
        lua_pushstring(L, full);
    else
        lua_pushfstring(L, "%s/%s", path[0] == '/' ? "" : folder, path);
    lua_remove(L, -2);
    return lua_tostring(L, -1);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

const char *modules_text_start(const char *name, const char *bytes, size_t size, sn_error *error)
{
    bool has_wide_mark = starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff");
    if (has_wide_mark || (size >= 2 && (bytes[0] == '\0' || bytes[1] == '\0'))) {
        sn_fail(error, "%s is saved as UTF-16; save it as UTF-8", name);
        return NULL;
    }
    const char *start = bytes + (starts_with(bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    return *start == '#' ? start + strcspn(start, "\r\n") : start;
}

void modules_push_text(lua_State *L, const char *name, const char *bytes, size_t size)
{
    sn_error error;
    const char *start = modules_text_start(name, bytes, size, &error);
    check_success(L, start != NULL, &error);
    lua_pushlstring(L, start, size - (size_t)(start - bytes));
    push_registry_table(L, &TEXTS_KEY, NULL);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

void modules_push_source_line(lua_State *L, const char *name, int line)
{
    push_registry_table(L, &TEXTS_KEY, NULL);
    lua_getfield(L, -1, name);
    const char *text = line > 0 ? lua_tostring(L, -1) : NULL;

    for (; text && line > 1; line--) {
        text += strcspn(text, "\r\n");
        text = *text == '\0' ? NULL : text + (starts_with(text, "\r\n") ? 2 : 1);
    }
    if (text)
        lua_pushlstring(L, text, strcspn(text, "\r\n"));
    else
        lua_pushnil(L);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

// The upvalues of a loader. The path is nil for a built-in module.
enum { LOADER_FILE = 1, LOADER_PATH, LOADER_TEXT, LOADER_UPVALUES = LOADER_TEXT };

static int close_running_mark(lua_State *L)
{
    push_registry_table(L, &RUNNING_KEY, NULL);
    lua_rawgeti(L, 1, 1);
    lua_pushnil(L);
    lua_rawset(L, -3);
    return 0;
}

// Marks the file as running until the loader returns or fails.
static void push_running_mark(lua_State *L, const char *file)
{
    push_registry_table(L, &RUNNING_KEY, NULL);
    if (lua_getfield(L, -1, file) != LUA_TNIL)
        raise_error(L, "%s is required again before it has finished loading: these files require each other",
                    file);
    lua_createtable(L, 1, 1);
    lua_pushstring(L, file);
    lua_rawseti(L, -2, 1);
    lua_pushcfunction(L, close_running_mark);
    lua_setfield(L, -2, "__close");
    lua_pushvalue(L, -1);
    lua_setmetatable(L, -2);
    lua_toclose(L, -1);
    lua_pushboolean(L, true);
    lua_setfield(L, -4, file);
}

// Takes the module's name, or nil for the main file.
static int run_file(lua_State *L)
{
    size_t size;
    const char *file = lua_tostring(L, lua_upvalueindex(LOADER_FILE));
    const char *text = lua_tolstring(L, lua_upvalueindex(LOADER_TEXT), &size);
    lua_settop(L, 1);
    push_running_mark(L, file);
    owner_push_guard(L); // a module outlives the scope that first asks for it
    lua_toclose(L, -1);
    lua_pushboolean(L, false);
    owner_set_current(L);

    const char *chunk_name = lua_pushfstring(L, "@%s", file);
    bool has_runner = lua_getfield(L, LUA_REGISTRYINDEX, MODULES_RUNNER) != LUA_TNIL;
    if (!has_runner && luaL_loadbufferx(L, text, size, chunk_name, "t") != LUA_OK)
        return lua_error(L);
    int given = has_runner ? LOADER_UPVALUES : 1;
    lua_pushvalue(L, 1);
    for (int i = 1; i <= given; i++)
        lua_pushvalue(L, lua_upvalueindex(i));
    lua_call(L, 1 + given, 1);
    return 1;
}

static bool push_game_loader(lua_State *L, const char *file, sn_error *error)
{
    lua_pushstring(L, file);
    const char *path = modules_push_path(L, file);
    const sn_bytes *bytes = sources_text(script_state_of(L)->host->sources, path, error);
    if (!bytes && sn_file_kind_of(path) == SN_FILE_REGULAR)
        raise_error(L, "cannot read %s: %s", file, error->message);
    if (!bytes) {
        lua_pop(L, 2);
        return false;
    }
    modules_push_text(L, file, (const char *)bytes->data, bytes->size);
    lua_pushcclosure(L, run_file, LOADER_UPVALUES);
    return true;
}

static bool push_built_in_loader(lua_State *L, const char *file, sn_error *error)
{
    const sn_embedded_file *found = sn_embedded_find(sn_embedded_scripts, file + strlen(BUILT_IN_PREFIX));
    if (!found)
        return sn_fail(error, "not part of Sinew");
    lua_pushstring(L, file);
    lua_pushnil(L);
    lua_pushlstring(L, found->bytes, found->size);
    lua_pushcclosure(L, run_file, LOADER_UPVALUES);
    return true;
}

typedef bool file_finder(lua_State *L, const char *file, sn_error *error);

// Tries each of the patterns, as in package.path. Returns the first file that `find` accepts, with whatever
// that has pushed on top of the stack, or else pushes a list of the misses and returns NULL.
static const char *find_by_patterns(lua_State *L, const char *stem, const char *patterns, file_finder *find)
{
    lua_pushliteral(L, "");
    for (int misses = lua_gettop(L); *patterns != '\0'; patterns += strspn(patterns, ";")) {
        size_t length = strcspn(patterns, ";");
        const char *file = luaL_gsub(L, lua_pushlstring(L, patterns, length), "?", stem);
        patterns += length;
        sn_error error;
        if (find(L, file, &error))
            return file;
        const char *before = lua_tostring(L, misses);
        lua_pushfstring(L, "%s%s%s: %s", before, before[0] ? "\n\t" : "", file, error.message);
        lua_replace(L, misses);
        lua_settop(L, misses);
    }
    return NULL;
}

// An entry of package.searchers, with `package` as its upvalue.
static int search(lua_State *L)
{
    const char *name = check_string(L, 1, "a module's name");
    bool is_built_in = starts_with(name, BUILT_IN_PREFIX);
    const char *stem = luaL_gsub(L, name, ".", "/");
    lua_getfield(L, lua_upvalueindex(1), "path");
    const char *patterns = is_built_in ? SEARCH_PATH : check_string(L, -1, "package.path");
    const char *file =
        find_by_patterns(L, stem, patterns, is_built_in ? push_built_in_loader : push_game_loader);
    if (!file)
        return 1;
    // So that `clips = { require("sinew.mannequin") }` is a list of one.
    lua_pushstring(L, is_built_in ? NULL : file);
    return 2;
}

static bool is_file(lua_State *L, const char *file, sn_error *error)
{
    return sn_file_kind_of(modules_push_path(L, file)) == SN_FILE_REGULAR || sn_fail(error, "no such file");
}

static int package_searchpath(lua_State *L)
{
    const char *name = luaL_checkstring(L, 1), *patterns = luaL_checkstring(L, 2);
    const char *separator = luaL_optstring(L, 3, "."), *replacement = luaL_optstring(L, 4, "/");
    const char *stem = separator[0] ? luaL_gsub(L, name, separator, replacement) : name;
    const char *file = find_by_patterns(L, stem, patterns, is_file);
    lua_pushstring(L, file);
    if (file)
        return 1;
    lua_insert(L, -2);
    return 2;
}

static int run_main(lua_State *L)
{
    const char *file = lua_touserdata(L, 1);
    sn_error error;
    if (!push_game_loader(L, file, &error))
        raise_error(L, "cannot read %s: %s", file, error.message);
    lua_call(L, 0, 0);
    return 0;
}

bool modules_run_main(lua_State *L, const char *path)
{
    lua_pushcfunction(L, run_main);
    lua_pushlightuserdata(L, (void *)path);
    return script_call(L, 1, 0);
}

static int call_once(lua_State *L)
{
    check_function(L, 1, "what to run once");
    lua_settop(L, 1);
    lua_call(L, 0, 0);
    return 0;
}

static int watch_file(lua_State *L)
{
    const char *file = check_string(L, 1, "the file to watch");
    check_function(L, 2, "what to call with its text");
    sn_error error;
    const sn_bytes *bytes =
        sources_text(script_state_of(L)->host->sources, modules_push_path(L, file), &error);
    if (!bytes)
        raise_error(L, "cannot read %s: %s", file, error.message);
    lua_settop(L, 2);
    lua_pushlstring(L, (const char *)bytes->data, bytes->size);
    lua_call(L, 1, 0);
    return 0;
}

void modules_add_api(lua_State *L)
{
    static const luaL_Reg functions[] = {{"once", call_once}, {"watch", watch_file}, {0}};
    module_add(L, NULL, functions, NULL);
}

// A C module keeps state outside the heap, so none can be loaded.
void modules_open(lua_State *L)
{
    int package = lua_gettop(L) + 1;
    modules_set_folder(L, ".");
    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_pushliteral(L, SEARCH_PATH);
    lua_setfield(L, package, "path");
    lua_pushliteral(L, "");
    lua_setfield(L, package, "cpath");
    lua_pushnil(L);
    lua_setfield(L, package, "loadlib");
    lua_pushcfunction(L, package_searchpath);
    lua_setfield(L, package, "searchpath");

    lua_createtable(L, 2, 0);
    lua_getfield(L, package, "searchers");
    lua_rawgeti(L, -1, 1); // the one for package.preload
    lua_rawseti(L, package + 1, 1);
    lua_pushvalue(L, package);
    lua_pushcclosure(L, search, 1);
    lua_rawseti(L, package + 1, 2);
    lua_pop(L, 1);
    lua_setfield(L, package, "searchers");
    lua_pop(L, 1);
}

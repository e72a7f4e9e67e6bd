// sinew.storage. What a game loads goes through the journal, so a rewind or a replay sees what the first run
// saw, and neither writes anything. A test's saves stay in its own Lua state.
#include "host/play/host.h"
#include "host/play/open.h"
#include "host/play/save_codec.h"
#include "host/play/saves.h"
#include "host/report.h"
#include "support/call.h"
#include "support/check.h"
#include "support/members.h"

#include <errno.h>
#include <string.h>

static const char TEST_SAVES_KEY = 0;

// The result of a load is a string: empty if there is no save, an encoded table, or this letter and an error
// message.
enum { UNREADABLE = '!' };

static const char *check_name(lua_State *L, const char *function)
{
    sn_error error;
    const char *name = check_string(L, 1, "the name");
    if (!saves_check_name(name, &error))
        raise_error(L, "%s: %s", function, error.message);
    return name;
}

static bool find_path(const host *self, const char *name, char path[SN_PATH_SIZE], sn_error *error)
{
    const char *identity = self->settings->identity[0] ? self->settings->identity : self->game_name;
    return saves_path(path, identity, name, error);
}

static bool may_write(lua_State *L)
{
    return !game_of(L)->silent && host_of(L)->storage == STORAGE_ON_DISK;
}

static sn_reader to_reader(lua_State *L, int index)
{
    sn_reader bytes = {0};
    bytes.data = (const uint8_t *)lua_tolstring(L, index, &bytes.size);
    return bytes;
}

// Keeps the value on top of the stack as a test's save of the name at index 1.
static void keep_for_test(lua_State *L)
{
    push_registry_table(L, &TEST_SAVES_KEY, NULL);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

static int storage_save(lua_State *L)
{
    host *self = host_of(L);
    check_may_change(L);
    const char *name = check_name(L, "storage.save");
    check_table(L, 2, "what is saved");
    save_encode(L, 2);
    if (self->storage == STORAGE_IN_LUA)
        keep_for_test(L);
    char path[SN_PATH_SIZE];
    sn_error error;
    if (may_write(L) && !(find_path(self, name, path, &error) && saves_write(path, to_reader(L, -1), &error)))
        raise_error(L, "cannot save \"%s\": %s", name, error.message);
    return 0;
}

static int storage_delete(lua_State *L)
{
    host *self = host_of(L);
    check_may_change(L);
    const char *name = check_name(L, "storage.delete");
    lua_pushnil(L);
    if (self->storage == STORAGE_IN_LUA)
        keep_for_test(L);
    char path[SN_PATH_SIZE];
    if (may_write(L) && find_path(self, name, path, NULL) && remove(path) != 0 && errno != ENOENT)
        raise_error(L, "cannot delete \"%s\": %s", name, strerror(errno));
    return 0;
}

static void push_from_disk(lua_State *L, const char *name)
{
    char path[SN_PATH_SIZE];
    sn_error error;
    sn_bytes file;
    sn_reader table;
    if (!find_path(host_of(L), name, path, NULL) || sn_file_kind_of(path) == SN_FILE_MISSING) {
        lua_pushliteral(L, "");
    } else if (saves_read(path, &file, &table, &error)) {
        bool pushed = try_push_bytes(L, table.data, table.size);
        sn_bytes_free(&file);
        if (!pushed)
            lua_error(L);
    } else {
        report("cannot load the saved game %s: %s; it will not be overwritten", path, error.message);
        lua_pushfstring(L, "%c%s", UNREADABLE, error.message);
    }
}

static void push_found(lua_State *L, const char *name)
{
    host *self = host_of(L);
    const char *key = lua_pushfstring(L, "storage %s", name);
    sn_reader found;
    if (self->storage == STORAGE_IN_LUA) {
        push_registry_table(L, &TEST_SAVES_KEY, NULL);
        lua_getfield(L, -1, name);
    } else if (host_recall(self, key, &found)) {
        lua_pushlstring(L, (const char *)found.data, found.size);
    } else {
        push_from_disk(L, name);
        found = to_reader(L, -1);
        host_remember(self, key, found.data, found.size);
    }
}

static int storage_load(lua_State *L)
{
    const char *name = check_name(L, "storage.load");
    push_found(L, name);
    sn_reader found = to_reader(L, -1);
    if (found.size > 0 && save_decode(L, found))
        return 1;
    lua_pushnil(L);
    if (found.size == 0)
        return 1;
    lua_pushfstring(L, "cannot load \"%s\": %s", name,
                    found.data[0] == UNREADABLE ? (const char *)found.data + 1 : "it is damaged");
    return 2;
}

void open_storage(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"save", storage_save}, {"load", storage_load}, {"delete", storage_delete}, {0}};
    module_add(L, "storage", functions, NULL);
}

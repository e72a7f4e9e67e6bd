// Saved games: the file's header, and the table behind it whether or not its hash is right. What loads must
// save and load again.
#include "fuzz.h"

#include "host/command/commands.h"
#include "host/play/instance.h"
#include "host/play/save_codec.h"
#include "host/play/saves.h"

#include <stdlib.h>

enum { HEADER_SIZE = 20 };

static lua_State *open_state(void)
{
    static options given;
    static game_files files = {.folder = "/"};
    static instance *tested;
    if (tested)
        return tested->game.L;
    options_parse(&given, (const char *const[]){"--threads=1"}, 1, OPTIONS_ENGINE, NULL);
    tested = instance_create(&files, &given, false, NULL);
    if (!tested || !instance_open_lua(tested))
        abort();
    return tested->game.L;
}

static int round_trip(lua_State *L)
{
    if (!save_decode(L, *(const sn_reader *)lua_touserdata(L, 1)))
        return 0;
    save_encode(L, -1);
    sn_reader again = {0};
    again.data = (const uint8_t *)lua_tolstring(L, -1, &again.size);
    if (!save_decode(L, again))
        abort();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sn_reader file = {.data = data, .size = size}, table;
    sn_error error;
    if (!saves_unwrap(file, &table, &error)) {
        table = file;
        sn_read_bytes(&table, HEADER_SIZE);
    }
    lua_State *L = open_state();
    lua_pushcfunction(L, round_trip);
    lua_pushlightuserdata(L, &table);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK)
        abort();
    lua_gc(L, LUA_GCSTEP, 0);
    return 0;
}

// A compiled file as the reloader sees it: it can be loaded with tags, and any function can be lifted out of
// it.
#include <lauxlib.h>

#include "host/reload/bytecode.h"
#include "host/reload/native.h"

#define CHUNK_TYPE "sinew.reload.chunk"

typedef struct chunk {
    bytecode code; // over the string in the first user value
    bytecode_function functions[];
} chunk;

static int read_chunk(lua_State *L)
{
    size_t size;
    const char *dump = luaL_checklstring(L, 1, &size);
    lua_Integer count = luaL_checkinteger(L, 2);
    luaL_argcheck(L, count > 0 && (size_t)count < size, 2, "out of range");
    chunk *compiled = lua_newuserdatauv(L, sizeof(chunk) + (size_t)count * sizeof(bytecode_function), 1);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    luaL_setmetatable(L, CHUNK_TYPE);
    if (!bytecode_read(&compiled->code, dump, size, compiled->functions, (int)count) ||
        compiled->code.function_count != count)
        return luaL_error(L, "this build of Lua has a bytecode format that Sinew cannot read");
    return 1;
}

static const bytecode *check_code(lua_State *L)
{
    return &((const chunk *)luaL_checkudata(L, 1, CHUNK_TYPE))->code;
}

static int check_function_index(lua_State *L, int argument)
{
    lua_Integer index = luaL_checkinteger(L, argument);
    luaL_argcheck(L, index >= 0 && index < check_code(L)->function_count, argument, "no such function");
    return (int)index;
}

static int chunk_parent(lua_State *L)
{
    lua_pushinteger(L, check_code(L)->functions[check_function_index(L, 2)].parent);
    return 1;
}

static int chunk_variable(lua_State *L)
{
    int function = check_function_index(L, 2);
    lua_Integer upvalue = luaL_checkinteger(L, 3);
    bytecode_variable variable;
    if (upvalue < 1 || upvalue > UINT8_MAX ||
        !bytecode_find_variable(check_code(L), function, (int)upvalue - 1, &variable))
        return 0;
    lua_pushlstring(L, variable.name, variable.name_length);
    lua_pushinteger(L, variable.owner);
    lua_pushinteger(L, (lua_Integer)variable.owner * INT32_MAX + variable.local);
    return 3;
}

static void add_to_buffer(void *buffer, const void *bytes, size_t size)
{
    luaL_addlstring(buffer, bytes, size);
}

static int chunk_load(lua_State *L)
{
    const bytecode *code = check_code(L);
    int function = check_function_index(L, 2);
    const char *chunk_name = luaL_checkstring(L, 3);
    luaL_checktype(L, 4, LUA_TTABLE);
    uint64_t *tags = lua_newuserdatauv(L, (size_t)code->function_count * sizeof *tags, 0);
    for (int i = function; i <= function + code->functions[function].descendants; i++) {
        lua_rawgeti(L, 4, i);
        tags[i] = (uint64_t)lua_tointeger(L, -1);
        lua_pop(L, 1);
    }

    luaL_Buffer dump;
    luaL_buffinit(L, &dump);
    bytecode_writer writer = {
        .chunk_name = chunk_name, .tags = tags, .write = add_to_buffer, .context = &dump};
    if (function == 0)
        bytecode_write_chunk(code, &writer);
    else
        bytecode_write_factory(code, function, &writer);
    if (luaL_loadbufferx(L, luaL_buffaddr(&dump), luaL_bufflen(&dump), chunk_name, "b") != LUA_OK)
        return lua_error(L);
    return 1;
}

uint64_t chunk_tag_of(lua_State *L, int index)
{
    if (!lua_isfunction(L, index) || lua_iscfunction(L, index))
        return 0;
    lua_Debug function;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">S", &function);
    return bytecode_tag(function.source, function.srclen);
}

static int tag_of(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)chunk_tag_of(L, 1));
    return 1;
}

void chunk_register(lua_State *L)
{
    static const luaL_Reg METHODS[] = {
        {"parent", chunk_parent}, {"variable", chunk_variable}, {"load", chunk_load}, {NULL, NULL}};
    static const luaL_Reg FUNCTIONS[] = {{"read_chunk", read_chunk}, {"tag_of", tag_of}, {NULL, NULL}};
    luaL_newmetatable(L, CHUNK_TYPE);
    luaL_newlib(L, METHODS);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    luaL_setfuncs(L, FUNCTIONS, 0);
}

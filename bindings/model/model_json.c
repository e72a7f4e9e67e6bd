// A node's custom properties, from JSON to Lua.
#include "model/model_value.h"

#include <cJSON.h>
#include <math.h>

enum { MAX_DEPTH = 64 };

static void push_value(lua_State *L, const cJSON *value, int depth)
{
    luaL_checkstack(L, LUA_MINSTACK, "a node's properties");
    double number = value->valuedouble;
    if (cJSON_IsBool(value)) {
        lua_pushboolean(L, cJSON_IsTrue(value));
    } else if (cJSON_IsNumber(value) && number == floor(number) && fabs(number) < 0x1p53) {
        lua_pushinteger(L, (lua_Integer)number);
    } else if (cJSON_IsNumber(value) && isfinite(number)) {
        lua_pushnumber(L, number);
    } else if (cJSON_IsString(value)) {
        lua_pushstring(L, value->valuestring);
    } else if ((cJSON_IsArray(value) || cJSON_IsObject(value)) && depth < MAX_DEPTH) {
        lua_newtable(L);
        lua_Integer count = 0;
        for (const cJSON *item = value->child; item; item = item->next) {
            push_value(L, item, depth + 1);
            if (cJSON_IsArray(value))
                lua_rawseti(L, -2, ++count);
            else
                lua_setfield(L, -2, item->string);
        }
    } else {
        lua_pushnil(L);
    }
}

static int push_document(lua_State *L)
{
    push_value(L, lua_touserdata(L, 1), 0);
    return 1;
}

void push_json(lua_State *L, const char *text)
{
    cJSON *document = text ? cJSON_Parse(text) : NULL;
    if (!document) {
        lua_pushnil(L);
        return;
    }
    lua_pushcfunction(L, push_document);
    lua_pushlightuserdata(L, document);
    int status = lua_pcall(L, 1, 1, 0); // so that running out of memory does not leak the document
    cJSON_Delete(document);
    if (status != LUA_OK)
        lua_error(L);
}

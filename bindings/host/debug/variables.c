#include "host/debug/variables.h"

#include <ctype.h>
#include <string.h>

#include "host/lua/key_list.h"
#include "host/reload/reload.h"

enum {
    LONGEST_TEXT = 2000, // bytes of a string that are shown
    LONGEST_TEXT_IN_TABLE = 40,
    FIELDS_IN_SUMMARY = 6,
    LONGEST_UNPAGED_LIST = 100, // the editor asks for a longer one a page at a time
    MOST_CHILDREN = 10000,
};

// A reference is an id times KIND_COUNT, plus one of these.
enum { KIND_VALUE, KIND_LOCALS, KIND_UPVALUES, KIND_FILE_LOCALS, KIND_COUNT };

// Text

static void push_quoted(lua_State *L, int index, size_t longest)
{
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    luaL_addchar(&out, '"');
    for (size_t i = 0; i < length && i < longest; i++) {
        unsigned char byte = (unsigned char)text[i];
        char piece[8];
        if (byte == '"' || byte == '\\' || byte == '\n')
            snprintf(piece, sizeof piece, "\\%c", byte == '\n' ? 'n' : byte);
        else
            snprintf(piece, sizeof piece, byte < ' ' ? "\\%03d" : "%c", byte);
        luaL_addstring(&out, piece);
    }
    luaL_addstring(&out, length > longest ? "\"..." : "\"");
    luaL_pushresult(&out);
}

static int call_tostring(lua_State *L)
{
    luaL_tolstring(L, 1, NULL);
    return 1;
}

// Any value but a plain table. A __tostring that fails shows its error.
static void push_simple_text(lua_State *L, int index, size_t longest)
{
    lua_Debug function;
    if (lua_type(L, index) == LUA_TSTRING) {
        push_quoted(L, index, longest);
    } else if (lua_isfunction(L, index)) {
        lua_pushvalue(L, index);
        lua_getinfo(L, ">S", &function);
        lua_pushfstring(L, function.what[0] == 'C' ? "function" : "function %s:%d", function.short_src,
                        function.linedefined);
    } else {
        lua_pushcfunction(L, call_tostring);
        lua_pushvalue(L, index);
        if (lua_pcall(L, 1, 1, 0) == LUA_OK)
            return;
        lua_pushfstring(L, "(__tostring failed: %s)",
                        lua_isstring(L, -1) ? lua_tostring(L, -1) : "no message");
        lua_remove(L, -2);
    }
}

static bool is_plain_table(lua_State *L, int index)
{
    if (!lua_istable(L, index))
        return false;
    if (luaL_getmetafield(L, index, "__tostring") == LUA_TNIL)
        return true;
    lua_pop(L, 1);
    return false;
}

static bool is_name(lua_State *L, int index)
{
    if (lua_type(L, index) != LUA_TSTRING)
        return false;
    size_t length, i = 0;
    const unsigned char *text = (const unsigned char *)lua_tolstring(L, index, &length);
    while (isalnum(text[i]) || text[i] == '_')
        i++;
    return i == length && length > 0 && !isdigit(text[0]);
}

// As in a table constructor.
static const char *push_key_text(lua_State *L, int key)
{
    if (is_name(L, key))
        return lua_pushstring(L, lua_tostring(L, key));
    push_simple_text(L, key, LONGEST_TEXT_IN_TABLE);
    lua_pushfstring(L, "[%s]", lua_tostring(L, -1));
    lua_remove(L, -2);
    return lua_tostring(L, -1);
}

static void push_summary(lua_State *L, int table)
{
    const key_list *keys = key_list_push(L, table);
    int list = lua_gettop(L), text = list + 1, key = text + 1, value = key + 1;
    lua_pushliteral(L, "{");
    for (uint32_t i = 0; i < keys->count && i < FIELDS_IN_SUMMARY; i++, lua_settop(L, text)) {
        if (!key_list_push_moved_pair(L, table, list, i))
            continue;
        bool is_item = lua_isinteger(L, key) && lua_tointeger(L, key) == i + 1;
        const char *name = is_item ? "" : push_key_text(L, key);
        if (is_plain_table(L, value))
            lua_pushliteral(L, "{...}");
        else
            push_simple_text(L, value, LONGEST_TEXT_IN_TABLE);
        lua_pushfstring(L, "%s%s %s%s%s", lua_tostring(L, text), i > 0 ? "," : "", name, is_item ? "" : " = ",
                        lua_tostring(L, -1));
        lua_replace(L, text);
    }
    lua_pushstring(L, keys->count == 0 ? "}" : keys->count > FIELDS_IN_SUMMARY ? ", ... }" : " }");
    lua_concat(L, 2);
    lua_remove(L, list);
}

const char *push_description(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (is_plain_table(L, index))
        push_summary(L, index);
    else
        push_simple_text(L, index, LONGEST_TEXT);
    return lua_tostring(L, -1);
}

// Parts

// Pushes one value: the members of a vector or an engine object, if that is what this is.
static bool push_members(lua_State *L, int index)
{
    int result = lua_gettop(L) + 1;
    bool found = lua_type(L, index) == LUA_TUSERDATA &&
                 lua_getfield(L, LUA_REGISTRYINDEX, "sinew.members") == LUA_TTABLE &&
                 luaL_getmetafield(L, index, "__name") != LUA_TNIL && lua_rawget(L, result) == LUA_TTABLE;
    if (found)
        lua_replace(L, result);
    lua_settop(L, result);
    return found;
}

void add_type_and_reference(lua_State *L, int index, cJSON *object)
{
    index = lua_absindex(L, index);
    bool has_parts = push_members(L, index) || lua_istable(L, index);
    lua_pop(L, 1);
    cJSON_AddStringToObject(object, "type", luaL_typename(L, index));
    cJSON_AddNumberToObject(object, "variablesReference",
                            has_parts ? inspection_keep_value(L, index) * KIND_COUNT + KIND_VALUE : 0);
    if (lua_istable(L, index) && lua_rawlen(L, index) > LONGEST_UNPAGED_LIST)
        cJSON_AddNumberToObject(object, "indexedVariables", (double)lua_rawlen(L, index));
}

// Pops the value.
static void add_variable(lua_State *L, cJSON *variables, const char *name)
{
    cJSON *variable = append_object(variables);
    cJSON_AddStringToObject(variable, "name", name);
    add_type_and_reference(L, -1, variable);
    cJSON_AddStringToObject(variable, "value", push_description(L, -1));
    lua_pop(L, 2);
}

static bool is_hidden_by_later_local(lua_State *thread, lua_Debug *record, int local, const char *name)
{
    for (const char *later; (later = lua_getlocal(thread, record, ++local));) {
        lua_pop(thread, 1);
        if (strcmp(later, name) == 0)
            return true;
    }
    return false;
}

static void add_locals(lua_State *L, cJSON *variables, call_frame frame)
{
    lua_Debug record;
    check_frame(L, frame, &record);
    char label[256];
    const char *name;
    for (int i = 1; (name = lua_getlocal(frame.thread, &record, i)); i++) {
        lua_xmove(frame.thread, L, 1);
        if (name[0] == '(') { // Lua's own temporaries
            lua_pop(L, 1);
            continue;
        }
        bool is_hidden = is_hidden_by_later_local(frame.thread, &record, i, name);
        snprintf(label, sizeof label, is_hidden ? "%s (shadowed, local %d)" : "%s", name, i);
        add_variable(L, variables, label);
    }
    for (int i = 1; i <= MOST_CHILDREN && lua_getlocal(frame.thread, &record, -i); i++) {
        lua_xmove(frame.thread, L, 1);
        snprintf(label, sizeof label, "...[%d]", i);
        add_variable(L, variables, label);
    }
}

// Those of the frame's function, or of the one that captures the locals of its file.
static void add_upvalues(lua_State *L, cJSON *variables, call_frame frame, int kind)
{
    lua_Debug record;
    check_frame(L, frame, &record);
    lua_getinfo(frame.thread, "fS", &record);
    lua_xmove(frame.thread, L, 1);
    if (kind == KIND_FILE_LOCALS)
        reload_push_window(L, record.source + strlen("@"));
    int function = lua_gettop(L);
    const char *name;
    for (int i = 1; lua_isfunction(L, function) && (name = lua_getupvalue(L, function, i));
         i++, lua_settop(L, function))
        if (strcmp(name, "_ENV") != 0)
            add_variable(L, variables, name);
}

// The editor may ask for the items of a list, for the other fields, or for both; and for a part of those.
static void add_fields(lua_State *L, cJSON *variables, int table, const cJSON *arguments)
{
    const char *filter = text_field(arguments, "filter");
    bool wants_items = !filter || strcmp(filter, "indexed") == 0, wants_others = !filter || !wants_items;
    int skipped = int_field(arguments, "start", 0), room = int_field(arguments, "count", 0);
    room = room > 0 && room < MOST_CHILDREN ? room : MOST_CHILDREN;
    lua_Unsigned length = lua_rawlen(L, table);
    const key_list *keys = key_list_push(L, table);
    int list = lua_gettop(L), key = list + 1;
    for (uint32_t i = 0; i < keys->count && room > 0; i++, lua_settop(L, list)) {
        if (!key_list_push_moved_pair(L, table, list, i))
            continue;
        bool is_item = lua_isinteger(L, key) && (lua_Unsigned)lua_tointeger(L, key) - 1 < length;
        if (!(is_item ? wants_items : wants_others) || skipped-- > 0)
            continue;
        const char *name = push_key_text(L, key);
        lua_pushvalue(L, key + 1);
        add_variable(L, variables, name);
        room--;
    }
    if (wants_others && room > 0 && lua_getmetatable(L, table))
        add_variable(L, variables, "(metatable)");
}

static int get_member(lua_State *L)
{
    lua_gettable(L, 1);
    return 1;
}

// It leaves out methods, and what cannot be read, such as most of an object that has been destroyed.
static void add_properties(lua_State *L, cJSON *variables, int object)
{
    if (!push_members(L, object))
        return;
    int members = lua_gettop(L), list = members + 1, key = list + 1;
    const key_list *keys = key_list_push(L, members);
    for (uint32_t i = 0; i < keys->count; i++, lua_settop(L, list)) {
        if (!key_list_push_moved_pair(L, members, list, i) || lua_isfunction(L, -1))
            continue;
        lua_pushcfunction(L, get_member);
        lua_pushvalue(L, object);
        lua_pushvalue(L, key);
        if (lua_pcall(L, 2, 1, 0) == LUA_OK)
            add_variable(L, variables, lua_tostring(L, key));
    }
}

int answer_variables(lua_State *L)
{
    const question *asked = lua_touserdata(L, 1);
    int reference = int_field(asked->arguments, "variablesReference", 0), id = reference / KIND_COUNT;
    cJSON *variables = cJSON_AddArrayToObject(asked->answer, "variables");
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    if (reference % KIND_COUNT == KIND_LOCALS) {
        add_locals(L, variables, inspection_frame(asked->inspection, id));
    } else if (reference % KIND_COUNT != KIND_VALUE) {
        add_upvalues(L, variables, inspection_frame(asked->inspection, id), reference % KIND_COUNT);
    } else {
        inspection_push_value(L, id);
        if (lua_istable(L, -1))
            add_fields(L, variables, lua_gettop(L), asked->arguments);
        else
            add_properties(L, variables, lua_gettop(L));
    }
    return 0;
}

static cJSON *add_scope(cJSON *scopes, const char *name, int id, int kind)
{
    cJSON *scope = append_object(scopes);
    cJSON_AddStringToObject(scope, "name", name);
    cJSON_AddNumberToObject(scope, "variablesReference", id * KIND_COUNT + kind);
    cJSON_AddBoolToObject(scope, "expensive", kind == KIND_VALUE);
    return scope;
}

int answer_scopes(lua_State *L)
{
    const question *asked = lua_touserdata(L, 1);
    int id = int_field(asked->arguments, "frameId", 0);
    inspection_frame(asked->inspection, id);
    cJSON *scopes = cJSON_AddArrayToObject(asked->answer, "scopes");
    cJSON_AddStringToObject(add_scope(scopes, "Locals", id, KIND_LOCALS), "presentationHint", "locals");
    add_scope(scopes, "Upvalues", id, KIND_UPVALUES);
    add_scope(scopes, "File", id, KIND_FILE_LOCALS);
    lua_pushglobaltable(L);
    add_scope(scopes, "Globals", inspection_keep_value(L, -1), KIND_VALUE);
    return 0;
}

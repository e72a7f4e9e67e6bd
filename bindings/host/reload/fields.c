// How a text uses names as fields, and the shapes of the tables that it gives them to.
#include <lauxlib.h>

#include "host/reload/native.h"
#include "host/reload/scanned.h"

static bool is_field(const scanned *text, int index)
{
    return text->tokens[index].kind == TOKEN_NAME && !token_is_variable(text->tokens, text->count, index) &&
           !is_at(text, index - 1, "::");
}

static void push_token(lua_State *L, const token *word)
{
    lua_pushlstring(L, word->text, (size_t)word->length);
}

static int list_fields(lua_State *L)
{
    scanned text = scan(L);
    lua_newtable(L);
    for (int i = 0, count = 0; i < text.count; i++) {
        if (is_field(&text, i)) {
            push_token(L, &text.tokens[i]);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

// As `hp` is in `{ hp = 1 }`.
static bool is_key(const scanned *text, int index)
{
    return is_field(text, index) && !is_at(text, index - 1, ".") && !is_at(text, index - 1, ":");
}

// As `x` is in `self.x = 1` and in `self.x, self.y = 1, 2`, but not in `self.x = self.x + 1`.
static bool is_given(const scanned *text, int index)
{
    const token *tokens = text->tokens;
    if (!is_at(text, index - 1, ".") || is_at(text, tokens[index].enclosing, "{"))
        return false;
    int at = index + 1;
    while (at + 2 < text->count && tokens[at + 1].kind == TOKEN_NAME &&
           (is_at(text, at, ",") || (at > index + 1 && is_at(text, at, "."))))
        at += 2;
    if (!is_at(text, at, "="))
        return false;
    for (at++; at < text->count && tokens[at].line == tokens[index].line; at++) {
        if (is_at(text, at, "=") && tokens[at].enclosing == tokens[index].enclosing)
            break;
        if (at >= index + 4 && tokens[at].enclosing >= tokens[index].enclosing &&
            are_alike(text, at, index) && are_alike(text, at - 2, index - 2))
            return false;
        if (is_at(text, at, "end") || is_at(text, at, "return") || is_at(text, at, ";"))
            break;
    }
    return true;
}

// These add to the set on top of the stack.

static void add_key(lua_State *L, const token *word)
{
    push_token(L, word);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
}

static void add_keys_of_constructor(lua_State *L, const scanned *text, int brace)
{
    for (int i = brace + 1; i < text->tokens[brace].partner; i = text->tokens[i].partner + 1)
        if (is_key(text, i))
            add_key(L, &text->tokens[i]);
}

// All that a function gives to one variable. Returns whether it also makes the table.
static bool add_keys_of_receiver(lua_State *L, const scanned *text, int function, int receiver)
{
    bool is_made = false;
    for (int i = function + 1; i < (function < 0 ? text->count : text->tokens[function].partner); i++) {
        if (is_at(text, i, "function"))
            i = text->tokens[i].partner;
        if (!are_alike(text, i, receiver))
            continue;
        int brace = is_at(text, i + 2, "setmetatable") ? i + 4 : i + 2;
        if (is_at(text, i + 1, "=") && is_at(text, brace, "{")) {
            add_keys_of_constructor(L, text, brace);
            is_made = true;
        } else if (i + 2 < text->count && is_given(text, i + 2)) {
            add_key(L, &text->tokens[i + 2]);
        }
    }
    return is_made;
}

static void push_shape(lua_State *L, const scanned *text, int index)
{
    int function = function_around(text, index);
    bool is_made = true;
    lua_newtable(L);
    lua_newtable(L);
    if (is_key(text, index))
        add_keys_of_constructor(L, text, text->tokens[index].enclosing);
    else
        is_made = add_keys_of_receiver(L, text, function, index - 2);
    lua_setfield(L, -2, "keys");
    lua_pushboolean(L, is_made);
    lua_setfield(L, -2, "is_made");
    if (function >= 0) {
        lua_pushinteger(L, text->tokens[function].text - text->source);
        lua_setfield(L, -2, "function_offset");
    }
    lua_pushinteger(L, text->tokens[index].line);
    lua_setfield(L, -2, "line");
}

static int shapes(lua_State *L)
{
    const char *field = luaL_checkstring(L, 2);
    scanned text = scan(L);
    lua_newtable(L);
    for (int i = 0, count = 0; i < text.count; i++) {
        if (is_at(&text, i, field) && (is_key(&text, i) || is_given(&text, i))) {
            push_shape(L, &text, i);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

void fields_register(lua_State *L)
{
    static const luaL_Reg FUNCTIONS[] = {{"list_fields", list_fields}, {"shapes", shapes}, {NULL, NULL}};
    luaL_setfuncs(L, FUNCTIONS, 0);
}

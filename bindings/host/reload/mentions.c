// The words that a text uses, to tell whether code that has run could have read a value that has changed.
#include <lauxlib.h>

#include "host/reload/native.h"
#include "host/reload/scanned.h"

// A table that is used as a whole may have any of its fields read, as in `ipairs(level)` or `level[i]`.
enum { AS_VARIABLE = 1, AS_FIELD = 2, AS_A_WHOLE = 4 };

// What a summary adds: whether a use is outside every condition, and above that the number of uses.
enum { ALWAYS = 8, ONE_USE = 16 };

enum { TEXT = 1, OFFSETS, TOKENS, USES };

// A name, or a string without its quotes. Its length is 0 for any other token.
static token word_of(const token *source)
{
    token word = *source;
    if (word.kind == TOKEN_STRING && word.text[0] != '[') {
        word.text++;
        word.length -= 2;
    } else if (word.kind != TOKEN_NAME) {
        word.length = 0;
    }
    return word;
}

static int use_of(const scanned *text, int index)
{
    static const char *const SELECTORS[] = {".", ":", "(", "{", "=", NULL};
    const token *word = &text->tokens[index];
    bool is_variable = token_is_variable(text->tokens, text->count, index);
    if (word->kind == TOKEN_NAME && !is_variable && is_at(text, index + 1, "="))
        return 0;                   // a field that is only written
    if (word->kind == TOKEN_STRING) // it may name a module, as well as a field
        return AS_A_WHOLE |
               (is_at(text, index + 1, "]") || is_at(text, word->enclosing - 1, "rawget") ? AS_FIELD : 0);
    bool is_selected = index + 1 < text->count && token_is_one_of(word + 1, SELECTORS);
    bool is_metatable = is_at(text, word->enclosing - 1, "setmetatable");
    return (is_variable ? AS_VARIABLE : AS_FIELD) | (is_selected || is_metatable ? 0 : AS_A_WHOLE);
}

static void add_uses(lua_State *L, const scanned *text, int first, int end)
{
    for (int i = first; i < end; i++) {
        token word = word_of(&text->tokens[i]);
        if (is_at(text, i, "function")) {
            i = text->tokens[i].partner;
        } else if (word.length > 0) {
            lua_pushlstring(L, word.text, (size_t)word.length);
            lua_pushvalue(L, -1);
            lua_rawget(L, USES);
            lua_pushinteger(L, lua_tointeger(L, -1) | use_of(text, i));
            lua_replace(L, -2);
            lua_rawset(L, USES);
        }
    }
}

static bool is_wanted(lua_State *L, lua_Integer offset)
{
    bool is_there = lua_rawgeti(L, OFFSETS, offset) != LUA_TNIL;
    lua_pop(L, 1);
    return is_there;
}

static int mentions(lua_State *L)
{
    luaL_checktype(L, OFFSETS, LUA_TTABLE);
    lua_settop(L, OFFSETS);
    scanned text = scan(L);
    lua_newtable(L);
    if (is_wanted(L, -1))
        add_uses(L, &text, 0, text.count);
    for (int i = 0; i < text.count; i++) {
        if (!is_at(&text, i, "function") || !is_wanted(L, text.tokens[i].text - text.source))
            continue;
        int parameters = i;
        while (parameters < text.count - 1 && !is_at(&text, parameters, "("))
            parameters++;
        add_uses(L, &text, text.tokens[parameters].partner, text.tokens[i].partner);
    }
    return 1;
}

// Whether an `=` stores to something other than a new local or a new table.
static bool is_store(const scanned *text, int equals)
{
    int at = equals - 1;
    while (at > 1 && is_at(text, at - 1, ","))
        at -= 2;
    return !is_at(text, text->tokens[equals].enclosing, "{") && !is_at(text, at - 1, "local") &&
           !is_at(text, at - 1, "for") && !is_at(text, at, ">");
}

// As `make` is in `x = x or kinds.make()`.
static bool is_short_circuited(const scanned *text, int index)
{
    while (is_at(text, index - 1, ".") || is_at(text, index - 1, ":"))
        index -= 2;
    return is_at(text, index - 1, "or") || is_at(text, index - 1, "and");
}

static void push_summary(lua_State *L, const scanned *text, int function)
{
    int end = text->tokens[function].partner, first = function;
    while (first < end && !is_at(text, first, "("))
        first++;
    int depth = 0, outermost_if = 0; // its depth, or 0 outside any
    bool stores = false, returns = false;
    lua_createtable(L, 0, 3);
    lua_newtable(L);
    for (int i = text->tokens[first].partner; i < end; i++) {
        token word = word_of(&text->tokens[i]);
        if (word.length > 0) {
            int use = use_of(text, i);
            if (use == 0)
                continue;
            use |= outermost_if == 0 && !is_short_circuited(text, i) ? ALWAYS : 0;
            lua_pushlstring(L, word.text, (size_t)word.length);
            lua_pushvalue(L, -1);
            lua_rawget(L, -3);
            lua_pushinteger(L, (lua_tointeger(L, -1) | use) + ONE_USE);
            lua_replace(L, -2);
            lua_rawset(L, -3);
        } else if (text->tokens[i].kind != TOKEN_KEYWORD) {
            stores = stores || (is_at(text, i, "=") && is_store(text, i));
        } else if (is_at(text, i, "function")) {
            i = text->tokens[i].partner;
        } else if (is_at(text, i, "then") && outermost_if == 0) {
            outermost_if = depth;
        } else if (is_at(text, i, "if") || is_at(text, i, "do")) {
            depth++;
        } else if (is_at(text, i, "end")) {
            outermost_if = depth-- == outermost_if ? 0 : outermost_if;
        } else if (is_at(text, i, "return")) {
            returns = returns || !is_at(text, i + 1, "end");
        }
    }
    lua_setfield(L, -2, "uses");
    lua_pushboolean(L, returns && !stores);
    lua_setfield(L, -2, "only_answers");
    lua_pushinteger(L, text->tokens[end].text - text->source);
    lua_setfield(L, -2, "stop");
}

static int summarize(lua_State *L)
{
    scanned text = scan(L);
    lua_newtable(L);
    for (int i = 0; i < text.count; i++) {
        if (text.tokens[i].kind == TOKEN_KEYWORD && is_at(&text, i, "function")) {
            push_summary(L, &text, i);
            lua_rawseti(L, -2, text.tokens[i].text - text.source);
        }
    }
    return 1;
}

static int count_word(lua_State *L)
{
    const char *wanted = luaL_checkstring(L, 2);
    scanned text = scan(L);
    lua_Integer count = 0;
    for (int i = 0; i < text.count; i++) {
        token word = word_of(&text.tokens[i]);
        count += word.length > 0 && token_is(&word, wanted);
    }
    lua_pushinteger(L, count);
    return 1;
}

void mentions_register(lua_State *L)
{
    static const luaL_Reg FUNCTIONS[] = {
        {"mentions", mentions}, {"summarize", summarize}, {"count_word", count_word}, {NULL, NULL}};
    luaL_setfuncs(L, FUNCTIONS, 0);
}

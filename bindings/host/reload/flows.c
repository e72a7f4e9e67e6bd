// Where the functions of a text put the values that they read under certain names.
#include <lauxlib.h>

#include "host/reload/native.h"
#include "host/reload/scanned.h"
#include "support/fields.h"

enum { TEXT = 1, WORDS, TOKENS, FLOWS };

typedef struct reading {
    lua_State *L;
    const scanned *text;
    int word, function; // tokens
    bool is_plain;      // the value is passed on as it is
} reading;

static bool is_name(const scanned *text, int index)
{
    return index >= 0 && index < text->count && text->tokens[index].kind == TOKEN_NAME;
}

static bool is_among(const scanned *text, int index, const char *const *words)
{
    return index >= 0 && index < text->count && token_is_one_of(&text->tokens[index], words);
}

static bool ends_operand(const scanned *text, int index)
{
    static const char *const ENDS[] = {")", "]", "}", "nil", "true", "false", "...", NULL};
    token_kind kind = text->tokens[index].kind;
    return (kind != TOKEN_KEYWORD && kind != TOKEN_SYMBOL) || is_among(text, index, ENDS);
}

// The token before the expression that another is in, at the same depth.
static int before_expression(const scanned *text, int index)
{
    static const char *const KEYWORDS[] = {"and", "or", "not", "nil", "true", "false", NULL};
    static const char *const SEPARATORS[] = {",", ";", "=", NULL};
    int at = index - 1;
    for (; at > text->tokens[index].enclosing; at = text->tokens[at].partner - 1) {
        bool is_keyword = text->tokens[at].kind == TOKEN_KEYWORD && !is_among(text, at, KEYWORDS);
        if (is_keyword || is_among(text, at, SEPARATORS) || (is_name(text, at + 1) && ends_operand(text, at)))
            break;
    }
    return at;
}

// As `range` is in `defs[kind].range` and `def.range or 1`.
static bool is_whole_expression(const scanned *text, int index)
{
    static const char *const ENDS[] = {",", ";", ")", "}", NULL};
    int before = before_expression(text, index);
    for (int at = index - 1; at > before; at = text->tokens[at].partner - 1)
        if (!is_name(text, at) && !is_at(text, at, ".") && !is_at(text, at, "]"))
            return false;
    const token *next = &text->tokens[index + 1];
    return next->kind == TOKEN_SYMBOL ? token_is_one_of(next, ENDS)
                                      : next->kind != TOKEN_STRING && !token_is(next, "and");
}

static void set_word(lua_State *L, const char *key, const token *word)
{
    lua_pushlstring(L, word->text, (size_t)word->length);
    lua_setfield(L, -2, key);
}

// Leaves the flow on the stack.
static void add_flow(const reading *read, const char *kind, int name)
{
    lua_State *L = read->L;
    const scanned *text = read->text;
    lua_createtable(L, 0, 8);
    lua_pushstring(L, kind);
    lua_setfield(L, -2, "kind");
    set_word(L, "word", &text->tokens[read->word]);
    set_word(L, "name", &text->tokens[name]);
    set_integer(L, "line", text->tokens[name].line);
    set_integer(L, "function_offset", text->tokens[read->function].text - text->source);
    set_flag(L, "reads_variable", token_is_variable(text->tokens, text->count, read->word));
    set_flag(L, "is_plain", read->is_plain);
    lua_pushvalue(L, -1);
    lua_rawseti(L, FLOWS, (lua_Integer)lua_rawlen(L, FLOWS) + 1);
}

static bool is_captured(const reading *read, int name)
{
    const scanned *text = read->text;
    for (int i = name + 1; i < text->tokens[read->function].partner; i++)
        if (are_alike(text, i, name) && token_is_variable(text->tokens, text->count, i) &&
            function_around(text, i) != read->function)
            return true;
    return false;
}

// As in `self.x = self.x + speed`, which only moves a value on.
static bool is_step(const reading *read, int name, int equals)
{
    for (int i = equals + 1; i < read->word; i++)
        if (are_alike(read->text, i, name) && is_at(read->text, name - 1, ".") &&
            are_alike(read->text, i - 2, name - 2))
            return true;
    return false;
}

static void add_assignment(const reading *read, int equals, int position)
{
    const scanned *text = read->text;
    int count = 1, before = before_expression(text, equals);
    for (; is_at(text, before, ","); count++)
        before = before_expression(text, before);
    if (is_at(text, before, "for")) {
        add_flow(read, "limit", equals - 1);
        return;
    }
    int after = equals;
    for (; count > position; count--)
        after = before_expression(text, after);
    int name = is_at(text, after - 1, ">") ? after - 4 : after - 1;
    if (count < position || !is_name(text, name) || is_step(read, name, equals))
        return;
    bool is_local = is_at(text, before, "local");
    add_flow(read, is_local ? "local" : is_at(text, name - 1, ".") ? "field" : "variable", name);
    if (is_local && is_captured(read, name))
        set_flag(read->L, "is_captured", true);
}

static void add_key(const reading *read, int key)
{
    const scanned *text = read->text;
    int before = text->tokens[key].enclosing - 1, callee = is_at(text, before, "(") ? before - 1 : before;
    add_flow(read, "field", key);
    if (is_name(text, callee))
        set_word(read->L, "callee", &text->tokens[callee]);
}

static void add_return(const reading *read)
{
    int name = read->function;
    while (!is_at(read->text, name + 1, "("))
        name++;
    if (is_name(read->text, name))
        add_flow(read, "return", name);
}

// Goes outwards through the brackets around a word, to the statement or the table that takes its value.
static void follow(reading *read)
{
    const scanned *text = read->text;
    for (int at = read->word;; at = text->tokens[at].enclosing, read->is_plain = false) {
        int open = text->tokens[at].enclosing, before = before_expression(text, at), position = 1;
        if (is_at(text, open, "{")) {
            if (!is_at(text, before, "=") || !is_name(text, before - 1))
                continue;
            add_key(read, before - 1);
            return;
        }
        for (; is_at(text, before, ","); position++)
            before = before_expression(text, before);
        if (is_at(text, open, "(") && is_name(text, open - 1)) {
            add_flow(read, "argument", open - 1);
            set_integer(read->L, "position", position);
            set_flag(read->L, "is_method_call", is_at(text, open - 2, ":"));
            if ((is_at(text, open - 2, ".") || is_at(text, open - 2, ":")) && is_name(text, open - 3))
                set_word(read->L, "receiver", &text->tokens[open - 3]);
            lua_pop(read->L, 1);
        }
        if (is_at(text, open, "(") || is_at(text, open, "["))
            continue;
        if (is_at(text, before, "="))
            add_assignment(read, before, position);
        else if (is_at(text, before, "return"))
            add_return(read);
        return;
    }
}

static int flows(lua_State *L)
{
    luaL_checktype(L, WORDS, LUA_TTABLE);
    lua_settop(L, WORDS);
    scanned text = scan(L);
    lua_newtable(L);
    for (int i = 0; i < text.count; i++, lua_settop(L, FLOWS)) {
        if (!is_name(&text, i) || is_at(&text, i + 1, "="))
            continue;
        lua_pushlstring(L, text.tokens[i].text, (size_t)text.tokens[i].length);
        int function = lua_rawget(L, WORDS) == LUA_TNIL ? -1 : function_around(&text, i);
        if (function >= 0)
            follow(&(reading){L, &text, i, function, is_whole_expression(&text, i)});
    }
    return 1;
}

static bool is_assigned(const scanned *text, int index)
{
    int at = index + 1;
    bool may_be_listed = is_at(text, index - 1, ".") && !is_at(text, text->tokens[index].enclosing, "{");
    while (may_be_listed && is_name(text, at + 1) &&
           (is_at(text, at, ",") || (at > index + 1 && is_at(text, at, "."))))
        at += 2;
    return is_at(text, at, "=");
}

static int count_writes(lua_State *L)
{
    const char *field = luaL_checkstring(L, 2);
    scanned text = scan(L);
    lua_Integer count = 0;
    for (int i = 0; i < text.count; i++)
        count += is_at(&text, i, field) && !token_is_variable(text.tokens, text.count, i) &&
                 is_assigned(&text, i) && function_around(&text, i) >= 0;
    lua_pushinteger(L, count);
    return 1;
}

void flows_register(lua_State *L)
{
    static const luaL_Reg FUNCTIONS[] = {{"flows", flows}, {"count_writes", count_writes}, {NULL, NULL}};
    luaL_setfuncs(L, FUNCTIONS, 0);
}

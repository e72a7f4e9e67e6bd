// Describes the functions of a source text by what a person would know them by: the name they are given, or
// the call they are written in, and their body. Blanks, comments, commas and kinds of quote do not count.
#include <lauxlib.h>
#include <string.h>

#include "core/hash.h"
#include "host/reload/native.h"
#include "host/reload/tokens.h"
#include "support/fields.h"

// Where an expression stands. The loose form survives a change of numbers and of where a call's result goes.
typedef struct role {
    uint64_t exact, loose;
    int title_first, title_last; // the tokens that name it in a warning; none if first > last
    bool is_named;
} role;

typedef struct outliner {
    const char *source;
    const token *tokens;
    int count;
    uint64_t *values;  // by token: a hash of a <const> local's value where it is named, else 0
    role *table_roles; // by the index of the opening brace; `exact` is 0 until it is known
} outliner;

static bool is_at(const outliner *text, int index, const char *word)
{
    return index >= 0 && index < text->count && token_is(&text->tokens[index], word);
}

static bool is_kind(const outliner *text, int index, token_kind kind)
{
    return index >= 0 && index < text->count && text->tokens[index].kind == kind;
}

// Compilers number the names that they make up, such as `_12_`, and any edit before one changes its number.
static size_t length_without_number(const token *word)
{
    size_t length = (size_t)word->length, stem = length - 1;
    if (word->kind != TOKEN_NAME || word->text[stem] != '_')
        return length;
    while (stem > 0 && word->text[stem - 1] >= '0' && word->text[stem - 1] <= '9')
        stem--;
    return stem > 0 && stem < length - 1 && word->text[stem - 1] == '_' ? stem : length;
}

static uint64_t hash_token(uint64_t hash, const token *word)
{
    if (token_is(word, ",") || token_is(word, ";"))
        return hash;
    if (word->kind == TOKEN_STRING && word->text[0] != '[')
        return sn_hash_bytes(hash + 1, word->text + 1, (size_t)word->length - 2);
    return sn_hash_bytes(hash, word->text, length_without_number(word));
}

// Leaves out the bodies of functions, so that editing one does not rename its neighbours.
static void add_tokens(const outliner *text, role *to, int first, int last)
{
    static const token DOT = {.text = ".", .length = 1, .kind = TOKEN_SYMBOL};
    for (int i = first; i <= last; i++) {
        const token *word = is_at(text, i, ":") ? &DOT : &text->tokens[i];
        to->exact = hash_token(to->exact, word);
        if (word->kind != TOKEN_NUMBER && !token_is(word, "-"))
            to->loose = hash_token(to->loose, word);
        if (token_is(word, "function"))
            i = word->partner;
    }
}

static bool ends_prefix_expression(const outliner *text, int index)
{
    return is_kind(text, index, TOKEN_NAME) || is_at(text, index, ")") || is_at(text, index, "]");
}

// Walks back over an expression such as `a.b[c]:d(e)` from its last token to its first.
static int expression_start(const outliner *text, int last)
{
    for (;;) {
        int first = text->tokens[last].partner;
        bool is_name = is_kind(text, first, TOKEN_NAME);
        if (is_name && first >= 2 && (is_at(text, first - 1, ".") || is_at(text, first - 1, ":")))
            last = first - 2;
        else if (!is_name && ends_prefix_expression(text, first - 1))
            last = first - 1;
        else
            return first;
    }
}

static role role_of(outliner *text, int first);

static role role_of_call(outliner *text, int arguments)
{
    int callee = expression_start(text, arguments - 1);
    role call = {.exact = role_of(text, callee).exact, .title_first = callee, .title_last = arguments - 1};
    add_tokens(text, &call, callee, arguments - 1);
    return call;
}

// A table that has no name of its own is known by the strings in it: `{ from = "air", to = "move", ... }`.
static role role_of_table(outliner *text, int brace)
{
    role *table = &text->table_roles[brace];
    if (table->exact != 0)
        return *table;
    *table = ends_prefix_expression(text, brace - 1) ? role_of_call(text, brace) : role_of(text, brace);
    if (is_at(text, brace - 1, "=") || is_at(text, brace - 1, "return"))
        return *table;
    table->is_named = false;
    uint64_t strings = 0, numbers = 0; // summed, so that the order of the fields does not matter
    for (int i = brace + 1; i < text->tokens[brace].partner; i = text->tokens[i].partner + 1) {
        uint64_t key = is_at(text, i - 1, "=") ? hash_token(0, &text->tokens[i - 2]) : 0;
        strings += is_kind(text, i, TOKEN_STRING) ? hash_token(key, &text->tokens[i]) : 0;
        numbers += is_kind(text, i, TOKEN_NUMBER) ? hash_token(key, &text->tokens[i]) : 0;
    }
    table->exact = sn_hash_mix(table->exact + strings + numbers);
    table->loose = sn_hash_mix(table->loose + strings);
    return *table;
}

static role role_of_target(outliner *text, int equals)
{
    int enclosing = text->tokens[equals].enclosing;
    bool is_field = is_at(text, enclosing, "{");
    int last = is_at(text, equals - 1, ">") ? equals - 4 : equals - 1; // before a <const> or <close>
    int first = expression_start(text, last);
    while (!is_field && first >= 2 && is_at(text, first - 1, ","))
        first = expression_start(text, first - 2);
    role target = is_field ? role_of_table(text, enclosing) : (role){.is_named = true};
    add_tokens(text, &target, first, last);
    target.title_first = first;
    target.title_last = last;
    return target;
}

// Of the expression that starts at token `first`.
static role role_of(outliner *text, int first)
{
    int enclosing = text->tokens[first].enclosing;
    if (is_at(text, first - 1, "="))
        return role_of_target(text, first - 1);
    role found = {.exact = 1, .loose = 1, .title_first = 1};
    if (is_at(text, enclosing, "{")) {
        found = role_of_table(text, enclosing);
        found.is_named = false;
    } else if (is_at(text, enclosing, "(") && ends_prefix_expression(text, enclosing - 1)) {
        found = role_of_call(text, enclosing);
        add_tokens(text, &found, enclosing + 1, first - 1);
        if (is_kind(text, enclosing + 1, TOKEN_STRING))
            found.title_last = enclosing + 1;
    } else if (is_at(text, first - 1, "or") && ends_prefix_expression(text, first - 2)) {
        found = role_of(text, expression_start(text, first - 2)); // x = x or function
    } else if (is_at(text, first - 1, "return")) {
        add_tokens(text, &found, first - 1, first - 1);
    }
    return found;
}

static void push_title(lua_State *L, const outliner *text, const role *function)
{
    luaL_Buffer title;
    luaL_buffinit(L, &title);
    for (int i = function->title_first; i <= function->title_last && luaL_bufflen(&title) < 60; i++)
        luaL_addlstring(&title, text->tokens[i].text, (size_t)text->tokens[i].length);
    if (function->title_last > function->title_first && is_at(text, function->title_last - 1, "(") &&
        is_kind(text, function->title_last, TOKEN_STRING))
        luaL_addchar(&title, ')');
    luaL_pushresult(&title);
}

// Adds a list of names, such as `a, b <const>`, to the set on top of the stack.
static void add_names(lua_State *L, const outliner *text, int first)
{
    for (int i = first; is_kind(text, i, TOKEN_NAME); i += 2) {
        lua_pushlstring(L, text->tokens[i].text, (size_t)text->tokens[i].length);
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
        if (is_at(text, i + 1, "<"))
            i += 3;
        if (!is_at(text, i + 1, ","))
            return;
    }
}

// Pushes the set of locals that a block declares outside any inner block. Returns where its `return` is, or
// `end`.
static int push_locals(lua_State *L, const outliner *text, int first, int end)
{
    lua_newtable(L);
    int i = first;
    for (; i < end && !is_at(text, i, "return"); i = text->tokens[i].partner + 1)
        if (is_at(text, i, "local"))
            add_names(L, text, is_at(text, i + 1, "function") ? i + 2 : i + 1);
    return i;
}

static bool ends_operand(const outliner *text, int index)
{
    static const char *const WORDS[] = {")", "]", "}", "end", "nil", "true", "false", "...", NULL};
    return (!is_kind(text, index, TOKEN_SYMBOL) && !is_kind(text, index, TOKEN_KEYWORD)) ||
           token_is_one_of(&text->tokens[index], WORDS);
}

// A hash of the start of what follows the names of a `local`, or 0 if they are given nothing.
static uint64_t hash_first_value(const outliner *text, int name, bool *is_simple)
{
    enum { MAX_TOKENS = 64 };
    int equals = name;
    while (is_at(text, equals + 1, ",") || is_at(text, equals + 1, "<"))
        equals += is_at(text, equals + 1, ",") ? 2 : 3;
    uint64_t hash = 0;
    *is_simple = true;
    if (!is_at(text, ++equals, "="))
        return hash;
    for (int i = equals + 1; i < text->count && i < equals + MAX_TOKENS; i++) {
        bool is_word = is_kind(text, i, TOKEN_NAME) || is_kind(text, i, TOKEN_KEYWORD);
        if (is_word && ends_operand(text, i - 1) && !is_at(text, i, "and") && !is_at(text, i, "or"))
            break;
        hash = hash_token(hash + text->values[i], &text->tokens[i]);
        if (is_at(text, i, "{") || is_at(text, i, "function")) {
            *is_simple = false;
            break;
        }
    }
    return hash;
}

// The compiler puts the value of a <const> local into each function that names it.
static void find_constants(outliner *text)
{
    for (int i = 0; i < text->count; i++) {
        bool is_simple;
        if (!is_at(text, i + 1, "<") || !is_at(text, i + 2, "const") || !is_at(text, i + 3, ">"))
            continue;
        uint64_t value = hash_first_value(text, i, &is_simple);
        const token *name = &text->tokens[i];
        for (int use = i + 1; is_simple && use < text->count; use++) {
            const token *word = &text->tokens[use];
            if (word->length == name->length && memcmp(word->text, name->text, (size_t)name->length) == 0 &&
                token_is_variable(text->tokens, text->count, use))
                text->values[use] = value;
        }
    }
}

// Of the tokens from `first` up to `end`, leaving out the parameters and bodies of functions.
static uint64_t hash_own_statements(const outliner *text, int first, int end)
{
    uint64_t hash = 0;
    for (int i = first, function = -1; i < end; i++) {
        uint64_t word = hash_token(0, &text->tokens[i]) + text->values[i];
        hash = word == 0 ? hash : sn_hash_mix(hash + 1) ^ word;
        if (is_at(text, i, "function")) {
            function = i;
        } else if (function >= 0 && is_at(text, i, "(")) {
            i = text->tokens[function].partner;
            function = -1;
        }
    }
    return hash;
}

static void push_function(lua_State *L, outliner *text, int keyword)
{
    int parameters = keyword + 1;
    while (parameters < text->count && !is_at(text, parameters, "("))
        parameters++;
    role function = {.title_first = keyword + 1, .title_last = parameters - 1, .is_named = true};
    if (parameters > keyword + 1)
        add_tokens(text, &function, keyword + 1, parameters - 1);
    else
        function = role_of(text, keyword);

    // A renamed function that calls itself has changed no more than its name.
    uint64_t own_name = function.is_named ? hash_token(0, &text->tokens[function.title_last]) : 0;
    uint64_t body = is_at(text, parameters - 2, ":"); // the hidden parameter `self`
    bool has_nested = false;
    for (int i = parameters; i < text->tokens[keyword].partner; i++) {
        uint64_t word = hash_token(0, &text->tokens[i]);
        if (word == 0)
            continue;
        word = word == own_name && is_at(text, i + 1, "(") ? 0 : word;
        body = sn_hash_mix(body + 1) ^ word;
        has_nested |= is_at(text, i, "function");
    }

    lua_createtable(L, 0, 14);
    set_integer(L, "own",
                is_at(text, parameters - 2, ":") +
                    hash_own_statements(text, parameters, text->tokens[keyword].partner));
    set_integer(L, "offset", (uint64_t)(text->tokens[keyword].text - text->source));
    set_integer(L, "label", function.exact);
    set_integer(L, "loose_label", function.loose);
    set_integer(L, "body", body);
    set_integer(L, "line", (uint64_t)text->tokens[keyword].line);
    lua_pushboolean(L, function.is_named);
    lua_setfield(L, -2, "is_named");
    push_title(L, text, &function);
    lua_setfield(L, -2, "title");
    if (!has_nested)
        return; // with no function inside it, its locals matter to no one
    push_locals(L, text, parameters, text->tokens[keyword].partner);
    add_names(L, text, parameters + 1);
    lua_pushboolean(L, true);
    lua_setfield(L, -2, "self");
    lua_setfield(L, -2, "locals");
}

static void push_return(lua_State *L, const outliner *text, int keyword)
{
    if (keyword >= text->count) {
        lua_pushnil(L);
        return;
    }
    const token *word = &text->tokens[keyword];
    lua_createtable(L, 0, 3);
    set_integer(L, "after", (uint64_t)(word->text + word->length - text->source));
    uint64_t functions_before = 0;
    for (int i = 0; i < keyword; i++)
        functions_before += is_at(text, i, "function");
    set_integer(L, "functions_before", functions_before);
    lua_pushboolean(L, keyword + 1 < text->count && !is_at(text, keyword + 1, ";"));
    lua_setfield(L, -2, "has_values");
}

static void push_top_level(lua_State *L, const outliner *text)
{
    lua_newtable(L);
    set_integer(L, "own", hash_own_statements(text, 0, text->count));
    set_integer(L, "offset", (uint64_t)-1);
    set_integer(L, "line", 1);
}

// The token of the first name that the keyword at `index` declares, or -1.
static int first_declared(const outliner *text, int index)
{
    if (!is_kind(text, index, TOKEN_KEYWORD))
        return -1;
    if (is_at(text, index, "local") || is_at(text, index, "for"))
        return index + (is_at(text, index + 1, "function") ? 2 : 1);
    if (!is_at(text, index, "function"))
        return -1;
    while (index < text->count && !is_at(text, index, "("))
        index++;
    return index + 1;
}

static void push_declarations(lua_State *L, const outliner *text)
{
    int names = lua_gettop(L) + 2, values = names + 1;
    lua_newtable(L);
    lua_newtable(L);
    lua_newtable(L);
    for (int keyword = 0, count = 0; keyword < text->count; keyword++) {
        for (int i = first_declared(text, keyword); is_kind(text, i, TOKEN_NAME); i += 2) {
            bool is_simple;
            lua_pushlstring(L, text->tokens[i].text, (size_t)text->tokens[i].length);
            lua_rawseti(L, names, ++count);
            lua_pushinteger(L, (lua_Integer)hash_first_value(text, i, &is_simple));
            lua_rawseti(L, values, count);
            i += is_at(text, i + 1, "<") ? 3 : 0;
            if (!is_at(text, i + 1, ","))
                break;
        }
    }
    lua_setfield(L, names - 1, "values");
    lua_setfield(L, names - 1, "names");
}

// The table at `renames` keeps the strings that the tokens then point into.
static void rename_variables(lua_State *L, int renames, token *tokens, int count)
{
    for (int i = 0; i < count; i++) {
        if (!token_is_variable(tokens, count, i))
            continue;
        lua_pushlstring(L, tokens[i].text, (size_t)tokens[i].length);
        if (lua_rawget(L, renames) == LUA_TSTRING) {
            tokens[i].text = lua_tostring(L, -1);
            tokens[i].length = (int)lua_rawlen(L, -1);
        }
        lua_pop(L, 1);
    }
}

static int outline(lua_State *L)
{
    size_t length;
    lua_settop(L, 2);
    outliner text = {.source = luaL_checklstring(L, 1, &length)};
    text.count = tokens_read(text.source, length, NULL);
    size_t count = (size_t)text.count;
    token *tokens = lua_newuserdatauv(L, count * sizeof *tokens, 0);
    text.table_roles = lua_newuserdatauv(L, count * sizeof(role), 0);
    text.values = lua_newuserdatauv(L, count * sizeof *text.values, 0);
    tokens_read(text.source, length, tokens);
    text.tokens = tokens;
    for (int i = 0; i < text.count; i++)
        text.table_roles[i].exact = text.values[i] = 0;
    if (lua_istable(L, 2))
        rename_variables(L, 2, tokens, text.count);
    find_constants(&text);

    lua_newtable(L);
    for (int i = 0, functions = 0; i < text.count; i++) {
        if (is_at(&text, i, "function")) {
            push_function(L, &text, i);
            lua_rawseti(L, -2, ++functions);
        }
    }
    push_return(L, &text, push_locals(L, &text, 0, text.count));
    push_top_level(L, &text);
    push_declarations(L, &text);
    return 5;
}

void outline_register(lua_State *L)
{
    lua_pushcfunction(L, outline);
    lua_setfield(L, -2, "outline");
}

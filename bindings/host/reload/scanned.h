// The tokens of a text that a function of the reloader is given.
#pragma once

#include <lauxlib.h>

#include "host/reload/tokens.h"

typedef struct scanned {
    const char *source;
    token *tokens;
    int count;
} scanned;

// Reads the first argument, and pushes the storage of the tokens.
static inline scanned scan(lua_State *L)
{
    size_t length;
    scanned text = {.source = luaL_checklstring(L, 1, &length)};
    text.count = tokens_read(text.source, length, NULL);
    text.tokens = lua_newuserdatauv(L, (size_t)text.count * sizeof(token), 0);
    tokens_read(text.source, length, text.tokens);
    return text;
}

static inline bool is_at(const scanned *text, int index, const char *word)
{
    return index >= 0 && index < text->count && token_is(&text->tokens[index], word);
}

static inline bool are_alike(const scanned *text, int index, int other)
{
    const token *a = &text->tokens[index], *b = &text->tokens[other];
    return a->length == b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

// The `function` around a token, or -1.
static inline int function_around(const scanned *text, int index)
{
    do
        index = text->tokens[index].enclosing;
    while (index >= 0 && !is_at(text, index, "function"));
    return index;
}

// Splits Lua source that the compiler has accepted into tokens, and pairs its brackets and blocks.
#pragma once

#include <stdbool.h>
#include <string.h>

typedef enum token_kind { TOKEN_NAME, TOKEN_KEYWORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL } token_kind;

typedef struct token {
    const char *text; // points into the source
    int length;
    token_kind kind;
    int line;
    int enclosing; // the innermost bracket, `function`, `if`, `do` or `repeat` open around it, or -1
    int partner;   // for one of those, what closes it, and the reverse; for any other token, itself
} token;

// Returns how many tokens the text has, and fills `tokens` unless it is NULL. The text ends in a zero byte.
int tokens_read(const char *text, size_t length, token *tokens);

// Whether it is that keyword or symbol.
static inline bool token_is(const token *candidate, const char *text)
{
    return candidate->text[0] == text[0] && (size_t)candidate->length == strlen(text) &&
           memcmp(candidate->text, text, strlen(text)) == 0;
}

// The list ends with NULL.
bool token_is_one_of(const token *candidate, const char *const *words);

// Whether it names a local or a global, and not a field.
bool token_is_variable(const token *tokens, int count, int index);

#include "host/reload/tokens.h"

#include <string.h>

typedef struct scanner {
    const char *at, *end;
    int line;
} scanner;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_newline(char c)
{
    return c == '\n' || c == '\r';
}

// Moves one character on. As for the compiler, "\r\n" and "\n\r" are one line break each.
static void advance(scanner *in)
{
    if (in->at == in->end)
        return;
    char c = *in->at++;
    if (is_newline(c)) {
        in->line++;
        if (is_newline(*in->at) && *in->at != c)
            in->at++;
    }
}

// The length of a long bracket such as "[==[" at `at`, or 0.
static size_t long_bracket(const char *at, char bracket)
{
    if (*at != bracket)
        return 0;
    size_t level = strspn(at + 1, "=");
    return at[level + 1] == bracket ? level + 2 : 0;
}

static void skip_long_string(scanner *in, size_t bracket_length)
{
    in->at += bracket_length;
    while (in->at < in->end && long_bracket(in->at, ']') != bracket_length)
        advance(in);
    if (in->at < in->end)
        in->at += bracket_length;
}

static void skip_short_string(scanner *in)
{
    char quote = *in->at++;
    while (in->at < in->end && *in->at != quote) {
        if (*in->at == '\\')
            advance(in);
        advance(in);
    }
    advance(in);
}

static void skip_number(scanner *in)
{
    char exponent = in->at[0] == '0' && (in->at[1] | 0x20) == 'x' ? 'p' : 'e';
    while (is_letter(*in->at) || is_digit(*in->at) || *in->at == '.') {
        bool has_sign = (in->at[0] | 0x20) == exponent && (in->at[1] == '+' || in->at[1] == '-');
        in->at += has_sign ? 2 : 1;
    }
}

static void skip_symbol(scanner *in)
{
    char first = *in->at++;
    if (first == '.' && *in->at == '.')
        in->at += in->at[1] == '.' ? 2 : 1;
    else if ((*in->at == '=' && strchr("=~<>", first)) || (*in->at == first && strchr("<>/:", first)))
        in->at++;
}

static void skip_blanks_and_comments(scanner *in)
{
    while (in->at < in->end) {
        if (in->at[0] == '-' && in->at[1] == '-') {
            in->at += 2;
            size_t bracket_length = long_bracket(in->at, '[');
            if (bracket_length > 0)
                skip_long_string(in, bracket_length);
            else
                while (in->at < in->end && !is_newline(*in->at))
                    in->at++;
        } else if ((unsigned char)*in->at <= ' ') {
            advance(in);
        } else {
            return;
        }
    }
}

static token_kind skip_token(scanner *in)
{
    size_t bracket_length = long_bracket(in->at, '[');
    if (is_letter(*in->at)) {
        while (is_letter(*in->at) || is_digit(*in->at))
            in->at++;
        return TOKEN_NAME;
    }
    if (is_digit(in->at[0]) || (in->at[0] == '.' && is_digit(in->at[1]))) {
        skip_number(in);
        return TOKEN_NUMBER;
    }
    if (bracket_length > 0) {
        skip_long_string(in, bracket_length);
        return TOKEN_STRING;
    }
    if (*in->at == '"' || *in->at == '\'') {
        skip_short_string(in);
        return TOKEN_STRING;
    }
    skip_symbol(in);
    return TOKEN_SYMBOL;
}

bool token_is_one_of(const token *candidate, const char *const *words)
{
    for (; *words; words++)
        if (token_is(candidate, *words))
            return true;
    return false;
}

bool token_is_variable(const token *tokens, int count, int index)
{
    const token *word = &tokens[index];
    if (word->kind != TOKEN_NAME || (index > 0 && (token_is(word - 1, ".") || token_is(word - 1, ":"))))
        return false;
    bool is_in_table = word->enclosing >= 0 && token_is(&tokens[word->enclosing], "{");
    return !(is_in_table && index + 1 < count && token_is(word + 1, "="));
}

static const char *const KEYWORDS[] = {
    "and",   "break", "do",  "else", "elseif", "end",    "false", "for",  "function", "goto",  "if", "in",
    "local", "nil",   "not", "or",   "repeat", "return", "then",  "true", "until",    "while", NULL};
static const char *const OPENERS[] = {"(", "[", "{", "function", "if", "do", "repeat", NULL};
static const char *const CLOSERS[] = {")", "]", "}", "end", "until", NULL};

// Returns what is open after the token.
static int nest(token *tokens, int index, int open)
{
    token *current = &tokens[index];
    current->enclosing = open;
    current->partner = index;
    if (current->kind != TOKEN_KEYWORD && current->kind != TOKEN_SYMBOL)
        return open;
    if (token_is_one_of(current, OPENERS))
        return index;
    if (open >= 0 && token_is_one_of(current, CLOSERS)) {
        current->partner = open;
        current->enclosing = tokens[open].enclosing;
        tokens[open].partner = index;
    }
    return current->enclosing;
}

int tokens_read(const char *text, size_t length, token *tokens)
{
    scanner in = {.at = text, .end = text + length, .line = 1};
    int count = 0;
    int open = -1;
    for (skip_blanks_and_comments(&in); in.at < in.end; skip_blanks_and_comments(&in), count++) {
        token next = {.text = in.at, .line = in.line};
        next.kind = skip_token(&in);
        if (!tokens)
            continue;
        next.length = (int)(in.at - next.text);
        if (next.kind == TOKEN_NAME && token_is_one_of(&next, KEYWORDS))
            next.kind = TOKEN_KEYWORD;
        tokens[count] = next;
        open = nest(tokens, count, open);
    }
    return count;
}

#include "host/play/tuned_literal.h"

#include "host/lua/modules.h"
#include "host/reload/tokens.h"

#include <ctype.h>
#include <inttypes.h>
#include <lauxlib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_EXACT_INTEGER 0x1p53

// A number with its sign, a boolean or a string. A colour's table has one for each part.
typedef struct literal_part {
    const token *minus, *body;
} literal_part;

typedef struct literal {
    literal_part parts[4];
    int count;
    sn_tuned_value value;
} literal;

// Reading. The tokens end with empty ones, so that looking ahead is safe.

enum { LOOK_AHEAD = 4 };

static bool is_short_string(const token *candidate)
{
    return candidate->kind == TOKEN_STRING && candidate->text[0] != '[' && candidate->length >= 2;
}

static bool is_call_for(const token *callee, const char *name)
{
    const token *first = callee + 2;
    return callee->kind == TOKEN_NAME && token_is(callee + 1, "(") && is_short_string(first) &&
           (size_t)first->length == strlen(name) + 2 && memcmp(first->text + 1, name, strlen(name)) == 0 &&
           token_is(callee + 3, ",");
}

// Returns the start of the default. The function may go by another name on the line that the game called
// from.
static const token *find_default(const token *tokens, int count, const tunable *value, sn_error *error)
{
    for (int by_line = 0; by_line < 2; by_line++) {
        const token *found = NULL;
        for (const token *callee = tokens; callee < tokens + count; callee++) {
            if (!is_call_for(callee, value->plain.name) ||
                !(by_line ? callee->line == value->line : token_is(callee, "tune")))
                continue;
            if (found) {
                sn_fail(error, "lines %d and %d of %s both give it a default; keep one call", found->line,
                        callee->line, value->file);
                return NULL;
            }
            found = callee;
        }
        if (found)
            return found + LOOK_AHEAD;
    }
    sn_fail(error, "%s has no call of sinew.tune with that name in quotes", value->file);
    return NULL;
}

// Each returns the token after what it has read, or NULL if that is something else.

static const token *read_number(const token *at, literal *found)
{
    const token *minus = token_is(at, "-") ? at++ : NULL;
    if (at->kind != TOKEN_NUMBER || found->count == SN_COUNT_OF(found->parts))
        return NULL;
    found->value.parts[found->count] = strtod(at->text, NULL) * (minus ? -1 : 1);
    found->parts[found->count++] = (literal_part){minus, at};
    return at + 1;
}

static const token *read_color_table(const token *at, literal *found)
{
    for (at++; at && at->kind == TOKEN_NUMBER;) {
        at = read_number(at, found);
        if (at && (token_is(at, ",") || token_is(at, ";")))
            at++;
    }
    found->value.kind = found->count == 4 ? SN_TUNED_RGBA : SN_TUNED_RGB;
    return at && token_is(at, "}") && found->count >= 3 ? at + 1 : NULL;
}

static const token *read_literal(const token *at, literal *found)
{
    *found = (literal){.value.kind = SN_TUNED_NUMBER};
    if (token_is(at, "{"))
        return read_color_table(at, found);
    if (at->kind != TOKEN_KEYWORD && !is_short_string(at))
        return read_number(at, found);
    found->parts[found->count++].body = at;
    if (at->kind == TOKEN_KEYWORD) {
        found->value = (sn_tuned_value){SN_TUNED_BOOLEAN, {token_is(at, "true")}};
        return token_is(at, "true") || token_is(at, "false") ? at + 1 : NULL;
    }
    char text[16];
    snprintf(text, sizeof text, "%.*s", at->length - 2, at->text + 1);
    return sn_tuned_parse_color(text, &found->value) ? at + 1 : NULL;
}

// Writing

typedef struct splice {
    sn_writer *out;
    const char *copied; // the source up to here has been written
} splice;

static void replace(splice *self, const token *old, const char *text)
{
    sn_write_bytes(self->out, self->copied, (size_t)(old->text - self->copied));
    sn_write_bytes(self->out, text, strlen(text));
    self->copied = old->text + old->length;
}

static bool has_any(const token *old, const char *characters)
{
    return strcspn(old->text, characters) < (size_t)old->length;
}

// A float stays a float, and a hexadecimal integer stays one while the number is whole.
static void spell_magnitude(double number, const token *old, char text[SN_TUNED_TEXT_SIZE])
{
    bool is_hex = has_any(old, "xX"), is_float = has_any(old, is_hex ? ".pP" : ".eE");
    if (is_float || number != floor(number) || number > LARGEST_EXACT_INTEGER)
        sn_format_exactly(number, text);
    else if (!is_hex)
        snprintf(text, SN_TUNED_TEXT_SIZE, "%.0f", number);
    else
        snprintf(text, SN_TUNED_TEXT_SIZE, has_any(old, "abcdef") ? "%.2s%0*" PRIx64 : "%.2s%0*" PRIX64,
                 old->text, sn_mini(old->length - 2, 16), (uint64_t)number);
    if (is_float && !strpbrk(text, ".e"))
        snprintf(text + strlen(text), sizeof ".0", ".0");
}

// The sign is a token of its own, and a comment may stand between the two.
static void write_number(splice *self, literal_part old, double number)
{
    char text[1 + SN_TUNED_TEXT_SIZE] = "-";
    spell_magnitude(fabs(number), old.body, text + 1);
    if (old.minus && number >= 0)
        replace(self, old.minus, "");
    replace(self, old.body, number < 0 && !old.minus ? text : text + 1);
}

static void write_word(splice *self, const token *old, const sn_tuned_value *value)
{
    char word[SN_TUNED_TEXT_SIZE], text[SN_TUNED_TEXT_SIZE + 2];
    sn_tuned_format(value, word);
    for (char *letter = word; *letter && has_any(old, "ABCDEF"); letter++)
        *letter = (char)toupper((unsigned char)*letter);
    snprintf(text, sizeof text, "%c%s%c", old->text[0], word, old->text[0]);
    replace(self, old, old->kind == TOKEN_STRING ? text : word);
}

static bool rewrite(const token *tokens, int count, const tunable *value, splice *edit, sn_error *error)
{
    const token *start = find_default(tokens, count, value, error);
    if (!start)
        return false;
    literal old;
    const token *after = read_literal(start, &old);
    if (!after || !(token_is(after, ",") || token_is(after, ")")))
        return sn_fail(error, "its default at %s:%d is not a literal", value->file, start[-1].line);
    if (!sn_tuned_equal(&old.value, &value->plain.given))
        return sn_fail(error, "its default at %s:%d is not the one that the game has loaded", value->file,
                       start->line);
    const sn_tuned_value *wanted = &value->plain.tuned;
    for (int i = 0; i < old.count; i++) {
        if (old.parts[i].body->kind != TOKEN_NUMBER)
            write_word(edit, old.parts[i].body, wanted);
        else if (wanted->parts[i] != old.value.parts[i])
            write_number(edit, old.parts[i], wanted->parts[i]);
    }
    return true;
}

bool tuned_literal_replace(const char *bytes, size_t size, const tunable *value, sn_writer *out,
                           sn_error *error)
{
    const char *text = modules_text_start(value->file, bytes, size, error);
    if (!text)
        return false;
    size_t length = size - (size_t)(text - bytes);
    lua_State *compiler = luaL_newstate();
    bool compiles = compiler && luaL_loadbufferx(compiler, text, length, "", "t") == LUA_OK;
    if (compiler)
        lua_close(compiler);
    if (!compiles)
        return sn_fail(error, "%s does not compile as it is saved", value->file);

    int count = tokens_read(text, length, NULL);
    token *tokens = malloc((size_t)(count + LOOK_AHEAD) * sizeof *tokens);
    if (!tokens)
        return sn_fail(error, "there is not enough memory");
    tokens_read(text, length, tokens);
    for (int i = 0; i < LOOK_AHEAD; i++)
        tokens[count + i] = (token){.text = "", .kind = TOKEN_SYMBOL};
    splice edit = {out, bytes};
    bool rewritten = rewrite(tokens, count, value, &edit, error);
    free(tokens);
    sn_write_bytes(out, edit.copied, size - (size_t)(edit.copied - bytes));
    return rewritten && (!out->failed || sn_fail(error, "there is not enough memory"));
}

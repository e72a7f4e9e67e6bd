#include "render/game_shader.h"

#include "render/buffer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = 256 << 10, MAX_NAMES = 1024 };

// A word, a number, or one mark. Its length is 0 at the end of the text.
typedef struct token {
    const char *start;
    size_t length;
} token;

static bool is_word_part(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_word(token word)
{
    return is_word_part(*word.start) && !isdigit((unsigned char)*word.start);
}

static bool is(token word, const char *text)
{
    return strlen(text) == word.length && memcmp(word.start, text, word.length) == 0;
}

static bool is_one_of(token mark, const char *marks)
{
    return mark.length == 1 && strchr(marks, *mark.start);
}

static token token_after(token previous)
{
    const char *at = previous.start + previous.length;
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            break;
        }
    }
    size_t length = *at != '\0';
    while (is_word_part(*at) && is_word_part(at[length]))
        length++;
    return (token){at, length};
}

static token token_after_directive(token hash)
{
    const char *at = hash.start;
    for (; *at && *at != '\n'; at++)
        if (*at == '\\')
            at += at[1] == '\r' && at[2] == '\n' ? 2 : at[1] == '\n';
    return token_after((token){at, 0});
}

// They stand where a name does in `precision highp float;` and `const vec2[2] corners`.
static bool is_built_in_type(token word)
{
    static const char *const types[] = {"float", "int",   "uint",  "bool", "vec2", "vec3", "vec4",
                                        "ivec2", "ivec3", "ivec4", "mat2", "mat3", "mat4", "sampler2D"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (is(word, types[i]))
            return true;
    return false;
}

static bool declares(const sn_game_shader *shader, token word)
{
    for (int i = 0; i < shader->name_count; i++)
        if (is(word, shader->names[i]))
            return true;
    return false;
}

bool sn_game_shader_declares(const sn_game_shader *shader, const char *name)
{
    return declares(shader, (token){name, strlen(name)});
}

static bool add_name(sn_game_shader *shader, token word, sn_error *error)
{
    if (shader->name_count == MAX_NAMES)
        return sn_fail(error, "it declares more than %d names", MAX_NAMES);
    char *name = calloc(word.length + 1, 1);
    if (!name)
        return sn_fail(error, "there is not enough memory for it");
    shader->names[shader->name_count++] = memcpy(name, word.start, word.length);
    return true;
}

static bool find_names(sn_game_shader *shader, const char *text, sn_error *error)
{
    int depth = 0;
    bool in_initializer = false;
    token before = {text, 0};
    for (token at = token_after(before), next; at.length > 0; at = next) {
        next = is(at, "#") ? token_after_directive(at) : token_after(at);
        if (is(at, "#"))
            continue;
        depth += is_one_of(at, "({[") - is_one_of(at, ")}]");
        if (depth == 0 && is_one_of(at, "=,;"))
            in_initializer = is(at, "=");
        bool is_declared = depth == 0 && !in_initializer && is_word(at) && is_one_of(next, "(;=[,{") &&
                           before.length > 0 && (is_word(before) || is_one_of(before, "]},"));
        if (is_declared && !is_built_in_type(at) && !declares(shader, at) && !add_name(shader, at, error))
            return false;
        before = at;
    }
    return true;
}

static bool append(sn_buffer *buffer, const char *text, size_t length)
{
    char *room = SN_BUFFER_ADD(buffer, char, length);
    return room && memcpy(room, text, length);
}

// The vertex stage has stand-ins for the two that only a pixel has.
static bool needs_prefix(const sn_game_shader *shader, token word)
{
    return is_word(word) &&
           (declares(shader, word) || is(word, "gl_FragCoord") || is(word, "gl_FrontFacing"));
}

// A field keeps its name, where it is declared and after a dot.
static bool prefix_names(sn_game_shader *shader, const char *text, sn_error *error)
{
    sn_buffer out = {0};
    const char *copied = text;
    bool in_struct = false, ok = true;
    token before = {text, 0};
    for (token at = token_after(before), next; at.length > 0 && ok; before = at, at = next) {
        next = token_after(at);
        in_struct = is(at, "struct") || (in_struct && !is(at, "}"));
        shader->discards |= is(at, "discard");
        shader->reads_depth |= is(at, "scene_depth");
        if (is(before, ".") || (in_struct && is_one_of(next, ";,[")) || !needs_prefix(shader, at))
            continue;
        ok = append(&out, copied, (size_t)(at.start - copied)) &&
             append(&out, SN_GAME_PREFIX, strlen(SN_GAME_PREFIX));
        copied = at.start;
    }
    ok = ok && append(&out, copied, strlen(copied)) && append(&out, "\n", 2);
    shader->text = out.items;
    return ok || sn_fail(error, "there is not enough memory for it");
}

sn_game_shader *sn_game_shader_create(const char *name, const char *text, size_t size,
                                      const sn_game_shader *earlier, sn_error *error)
{
    if (size > MAX_BYTES || (size > 0 && memchr(text, '\0', size))) {
        sn_fail(error, "it is not GLSL of at most %d KiB, saved as UTF-8", MAX_BYTES >> 10);
        return NULL;
    }
    sn_game_shader *shader = calloc(1, sizeof *shader);
    char *copy = calloc(size + 1, 1);
    if (shader)
        *shader = (sn_game_shader){name, earlier, .names = (char **)calloc(MAX_NAMES, sizeof(char *))};
    bool ok = shader && shader->names && copy;
    if (!ok)
        sn_fail(error, "there is not enough memory for it");
    // WebGL refuses bytes outside ASCII, even those of a byte-order mark. They can mean nothing in GLSL.
    for (size_t i = 0; ok && i < size; i++)
        copy[i] = (char)((unsigned char)text[i] < 128 ? text[i] : ' ');
    ok = ok && find_names(shader, copy, error) && prefix_names(shader, copy, error);
    free(copy);
    if (!ok) {
        sn_game_shader_destroy(shader);
        return NULL;
    }
    shader->displaces = sn_game_shader_declares(shader, "displace");
    return shader;
}

void sn_game_shader_destroy(sn_game_shader *shader)
{
    if (!shader)
        return;
    for (int i = 0; i < shader->name_count; i++)
        free(shader->names[i]);
    free((void *)shader->names);
    free(shader->text);
    free(shader);
}

// Drivers write "0:12(5): error: ...", "0(12) : error C1008: ..." or "ERROR: 0:12: ...".
void sn_game_shader_explain(const sn_game_shader *shader, const char *log, sn_error *error)
{
    char line[400];
    const char *chosen = log;
    for (const char *at = log; *at; at += strcspn(at, "\n"), at += *at == '\n') {
        const char *lower = strstr(at, "error"), *upper = strstr(at, "ERROR"), *end = at + strcspn(at, "\n");
        if ((lower && lower < end) || (upper && upper < end)) {
            chosen = at;
            break;
        }
    }
    size_t length = 0;
    for (; *chosen && *chosen != '\n' && length + 1 < sizeof line; line[length++] = *chosen++)
        if (strncmp(chosen, SN_GAME_PREFIX, strlen(SN_GAME_PREFIX)) == 0 &&
            is_word_part(chosen[strlen(SN_GAME_PREFIX)]))
            chosen += strlen(SN_GAME_PREFIX);
    line[length] = '\0';

    char *rest = line + strcspn(line, "0123456789");
    rest += strspn(rest, "0123456789");
    long number = *rest ? strtol(rest + 1, &rest, 10) : 0;
    if (number < SN_GAME_FIRST_LINE) {
        sn_fail(error, "%s: %s", shader->name, line);
        return;
    }
    rest += strspn(rest, "0123456789(): ");
    rest += strncmp(rest, "error: ", 7) == 0 ? 7 : 0;
    sn_fail(error, "%s:%ld: %s", shader->name, number - SN_GAME_FIRST_LINE + 1, rest);
}

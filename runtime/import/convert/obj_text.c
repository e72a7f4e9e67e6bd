// Wavefront OBJ files and their material libraries.
#include "import/convert/text.h"

#include "core/array.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void put_line_unless_comment(sn_rewriter *self, const char *line)
{
    if (line[0] && line[0] != '#') {
        sn_rewriter_put(self, line);
        sn_rewriter_put(self, "\n");
    }
}

// Assimp passes over a vertex with a number like ".5", or with other than three or six numbers, and the faces
// then take the wrong vertices.
static bool put_vertex(sn_rewriter *self, char *line, sn_error *error)
{
    const char *keyword = sn_next_word(&line, " "), *words[6];
    int count = 0;
    for (const char *word; count < 6 && (word = sn_next_word(&line, " "));)
        words[count++] = word;
    bool is_position = strcmp(keyword, "v") == 0;
    if (is_position && (count < 3 || !sn_starts_as_number(words[0]) || !sn_starts_as_number(words[1]) ||
                        !sn_starts_as_number(words[2])))
        return sn_fail(error, "line %d: a vertex needs three numbers", self->line_number);

    sn_rewriter_put(self, keyword);
    for (int i = 0; i < (count == 5 ? 3 : count); i++) {
        sn_rewriter_put_word(self, words[i][0] == '-' ? "-" : "");
        const char *digits = words[i] + (words[i][0] == '-' || words[i][0] == '+');
        sn_rewriter_put(self, digits[0] == '.' ? "0" : "");
        sn_rewriter_put(self, digits);
    }
    sn_rewriter_put(self, "\n");
    return true;
}

static bool starts_with(const char *line, const char *start)
{
    return strncmp(line, start, strlen(start)) == 0;
}

bool sn_respell_obj(sn_importer *importer, sn_span *text, sn_error *error)
{
    sn_rewriter self;
    if (!sn_rewriter_begin(&self, importer, *text, error))
        return false;
    bool has_vertices = false;
    for (char *line; (line = sn_rewriter_next_line(&self));) {
        bool is_vertex = starts_with(line, "v ") || starts_with(line, "vn ") || starts_with(line, "vt ");
        char *comment = is_vertex || starts_with(line, "f ") ? strstr(line, " #") : NULL;
        if (comment)
            *comment = '\0';
        has_vertices |= is_vertex;
        bool goes_on = strchr(line, '\\') != NULL;
        if (!is_vertex || goes_on)
            put_line_unless_comment(&self, line);
        else if (!put_vertex(&self, line, error))
            return false;
    }
    *text = sn_rewriter_result(&self);
    return has_vertices || sn_fail(error, "it is not a Wavefront OBJ model: it has no vertices");
}

// Whether a texture's option, such as "-s 1 1 1", has a first or second number that is not the plain one.
static bool has_option(const char *line, const char *option, double plain)
{
    const char *numbers = strstr(line, option);
    if (!numbers || !sn_starts_as_number(numbers += strlen(option)))
        return false;
    char *rest;
    return strtod(numbers, &rest) != plain ||
           (*rest == ' ' && sn_starts_as_number(rest + 1) && strtod(rest, NULL) != plain);
}

static bool is_keyword(const char *line, const char *keyword)
{
    return strncasecmp(line, keyword, strlen(keyword)) == 0 &&
           (line[strlen(keyword)] == ' ' || !line[strlen(keyword)]);
}

// Maya writes options after the file's name, where Assimp takes them for part of it. Returns the space before
// them.
static char *find_late_options(char *rest)
{
    static const char *const options[] = {"-bm",     "-s",      "-o",     "-t",       "-mm",    "-clamp",
                                          "-blendu", "-blendv", "-boost", "-imfchan", "-texres"};
    bool follows_name = false;
    for (char *at = rest; *at; at++) {
        follows_name |= at[0] == '.' && isalpha((unsigned char)at[1]);
        for (size_t i = 0; follows_name && *at == ' ' && i < SN_COUNT_OF(options); i++)
            if (is_keyword(at + 1, options[i]))
                return at;
    }
    return NULL;
}

static void put_texture(sn_rewriter *self, sn_importer *importer, char *line)
{
    if (has_option(line, " -s ", 1) || has_option(line, " -o ", 0))
        SN_IMPORTER_WARN(importer, SN_IGNORED_TILING);
    char *late = find_late_options(line);
    if (late) {
        *late = '\0';
        sn_rewriter_put(self, sn_next_word(&line, " "));
        sn_rewriter_put_word(self, late + 1);
        sn_rewriter_put(self, " ");
    }
    put_line_unless_comment(self, line ? line : "");
}

// Maya has no `d`, and writes the opacity of each colour as `Tf`.
static void put_filter_as_opacity(sn_rewriter *self, char *numbers)
{
    double sum = 0;
    int count = 0;
    for (const char *word; count < 3 && (word = sn_next_word(&numbers, " ")) && sn_starts_as_number(word);
         count++)
        sum += strtod(word, NULL);
    if (sum > 0 && sum < count) {
        char line[24];
        snprintf(line, sizeof line, "d 0.%03d", (int)(1000 * sum / count));
        put_line_unless_comment(self, line);
    }
}

// Assimp knows a keyword by its first letters, and fails on such as `aniso`, so it gets only those that are
// used.
bool sn_respell_mtl(sn_importer *importer, sn_span *text, sn_error *error)
{
    sn_rewriter self;
    if (!sn_rewriter_begin(&self, importer, *text, error))
        return false;
    bool has_opacity = false;
    for (char *line; (line = sn_rewriter_next_line(&self));) {
        bool is_opacity = is_keyword(line, "d") || is_keyword(line, "Tr"),
             is_new = is_keyword(line, "newmtl");
        has_opacity = is_opacity || (has_opacity && !is_new);
        if (strncasecmp(line, "map_", 4) == 0 || is_keyword(line, "bump") || is_keyword(line, "norm") ||
            is_keyword(line, "disp"))
            put_texture(&self, importer, line);
        else if (is_keyword(line, "Tf") && !has_opacity)
            put_filter_as_opacity(&self, line + strlen("Tf"));
        else if (is_new || is_opacity || is_keyword(line, "Kd") || is_keyword(line, "Ke"))
            put_line_unless_comment(&self, line);
    }
    *text = sn_rewriter_result(&self);
    return true;
}

#include "import/convert/text.h"

#include <ctype.h>
#include <string.h>

#define NON_BREAKING_SPACE "\xc2\xa0"
#define OLD_END_OF_FILE '\x1a'

enum { SPARE_BYTES = 64 };

static bool has_at(sn_span text, size_t at, const char *bytes)
{
    return text.size - at >= strlen(bytes) && memcmp(text.data + at, bytes, strlen(bytes)) == 0;
}

static void copy_with_plain_spacing(sn_span text, char *copy)
{
    bool in_line = false, after_space = false;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t c = text.data[i];
        bool is_wide_space = c >= 0x80 && has_at(text, i, NON_BREAKING_SPACE);
        if (c == '\n' || c == '\r') {
            i += has_at(text, i, "\r\n");
            *copy++ = '\n';
            in_line = after_space = false;
        } else if (is_wide_space || isspace(c) || c == '\0' || c == OLD_END_OF_FILE) {
            i += is_wide_space;
            after_space = in_line;
        } else {
            if (after_space)
                *copy++ = ' ';
            *copy++ = (char)c;
            in_line = true;
            after_space = false;
        }
    }
    *copy = '\n';
}

bool sn_rewriter_begin(sn_rewriter *self, sn_importer *importer, sn_span text, sn_error *error)
{
    if (!sn_importer_check_text(&text, error))
        return false;
    *self = (sn_rewriter){.rest = SN_ARENA_NEW(importer->arena, char, text.size + 2)};
    self->start = self->end = SN_ARENA_NEW(importer->arena, char, 2 * text.size + SPARE_BYTES);
    if (!self->rest || !self->start)
        return sn_fail(error, "there is no memory for it");
    copy_with_plain_spacing(text, self->rest);
    return true;
}

sn_span sn_rewriter_result(const sn_rewriter *self)
{
    return (sn_span){(const uint8_t *)self->start, (size_t)(self->end - self->start)};
}

char *sn_cut_at(char **rest, const char *separators)
{
    char *piece = *rest, *end = piece ? strpbrk(piece, separators) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end)
        *end = '\0';
    return piece;
}

char *sn_rewriter_next_line(sn_rewriter *self)
{
    self->line_number++;
    return *self->rest ? sn_cut_at(&self->rest, "\n") : NULL;
}

char *sn_next_word(char **line, const char *separators)
{
    char *word = sn_cut_at(line, separators);
    while (word && !*word)
        word = sn_cut_at(line, separators);
    return word;
}

bool sn_starts_as_number(const char *word)
{
    word += *word == '-' || *word == '+';
    return isdigit((unsigned char)word[*word == '.' || *word == ',']);
}

void sn_rewriter_put(sn_rewriter *self, const char *text)
{
    size_t length = strlen(text);
    self->end = (char *)memcpy(self->end, text, length + 1) + length;
}

void sn_rewriter_put_word(sn_rewriter *self, const char *word)
{
    if (self->end > self->start && self->end[-1] != '\n')
        sn_rewriter_put(self, " ");
    sn_rewriter_put(self, word);
}

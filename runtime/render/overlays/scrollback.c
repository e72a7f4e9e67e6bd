#include "render/overlays/scrollback.h"

#include "render/utf8.h"

#include <string.h>

enum { TAB_WIDTH = 4 };

static void drop_older_half(sn_scrollback *lines)
{
    size_t dropped = lines->size / 2;
    const char *line_end = memchr(lines->text + dropped, '\n', dropped / 2);
    if (line_end)
        dropped = (size_t)(line_end + 1 - lines->text);
    lines->size -= dropped;
    memmove(lines->text, lines->text + dropped, lines->size);
    memmove(lines->roles, lines->roles + dropped, lines->size);
}

static void add_byte(sn_scrollback *lines, sn_text_role role, char byte)
{
    if (lines->size == SN_SCROLLBACK_SIZE)
        drop_older_half(lines);
    lines->text[lines->size] = byte;
    lines->roles[lines->size++] = (uint8_t)role;
}

void sn_scrollback_add(sn_scrollback *lines, sn_text_role role, const char *text, size_t length)
{
    if (lines->size > 0 && lines->text[lines->size - 1] != '\n' && lines->roles[lines->size - 1] != role)
        add_byte(lines, role, '\n');
    for (size_t i = 0; i < length; i++) {
        for (int space = 0; text[i] == '\t' && space < TAB_WIDTH; space++)
            add_byte(lines, role, ' ');
        if (text[i] != '\t' && text[i] != '\r')
            add_byte(lines, role, text[i]);
    }
}

size_t sn_row_end(const char *text, size_t size, size_t start, int columns, size_t *next)
{
    size_t end = start;
    for (int column = 0; column < columns && end < size && text[end] != '\n'; column++)
        sn_utf8_next(text, size, &end);
    *next = end + (end < size && text[end] == '\n');
    return end;
}

int sn_row_count(const char *text, size_t size, int columns)
{
    int count = 0;
    for (size_t start = 0; start < size; count++)
        sn_row_end(text, size, start, columns, &start);
    return count;
}

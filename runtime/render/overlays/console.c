// The console that drops from the top of the picture: its keys, its completions and its look.
#include "render/overlays/tools.h"
#include "render/utf8.h"

#include <stdio.h>
#include <string.h>

#define HEIGHT_SHARE 0.5f
#define PROMPT "> "
#define HINT "Lua, or :help. Tab completes, Up recalls, Page Up scrolls, Esc closes"

enum { ROWS_PER_NOTCH = 3, MAX_LISTED = 120 };

sn_rect sn_console_area(const sn_overlays *overlays)
{
    float rows = fmaxf(floorf(overlays->area.height * HEIGHT_SHARE / SN_PEN_ROW), 3);
    float height = overlays->shown[SN_OVERLAY_CONSOLE] ? rows * SN_PEN_ROW + 2 * SN_PEN_MARGIN : 0;
    return (sn_rect){0, 0, overlays->area.width, height};
}

static int column_count(const sn_overlays *overlays)
{
    return sn_maxi((int)((overlays->area.width - 2 * SN_PEN_MARGIN) / SN_PEN_COLUMN), 20);
}

// Of the line being typed and the scrollback together.
static int row_count(const sn_overlays *overlays)
{
    return (int)((sn_console_area(overlays).height - 2 * SN_PEN_MARGIN) / SN_PEN_ROW);
}

void sn_overlays_print(sn_overlays *overlays, sn_text_role role, const char *text, size_t length)
{
    sn_console *console = &overlays->console;
    sn_scrollback_add(&console->lines, role, text, length);
    if (console->rows_back > 0) // what is being read stays where it is
        console->rows_back += sn_row_count(text, length, column_count(overlays));
}

static void print_string(sn_overlays *overlays, sn_text_role role, const char *text)
{
    sn_overlays_print(overlays, role, text, strlen(text));
}

// Input

void sn_console_scroll(sn_overlays *overlays, float notches)
{
    overlays->console.rows_back = sn_maxi(overlays->console.rows_back + (int)(notches * ROWS_PER_NOTCH), 0);
}

static void finish_line(sn_overlays *overlays)
{
    sn_console *console = &overlays->console;
    print_string(overlays, SN_TEXT_ECHO, PROMPT);
    print_string(overlays, SN_TEXT_ECHO, console->editor.text);
    print_string(overlays, SN_TEXT_ECHO, "\n");
    sn_line_enter(&console->editor);
    console->rows_back = 0;
}

static void ask(sn_console *console, sn_console_wish wish, size_t length)
{
    console->wish = wish;
    memcpy(console->asked, console->editor.text, length);
    console->asked[length] = '\0';
}

static bool is(const sn_key *key, const char *name)
{
    return strcmp(key->name, name) == 0;
}

void sn_console_key(sn_overlays *overlays, const sn_key *key)
{
    sn_console *console = &overlays->console;
    int page = sn_maxi(row_count(overlays) - 2, 1);
    if (is(key, "return") || is(key, "keypad_enter")) {
        if (key->shift) {
            sn_overlays_type(overlays, "\n");
            return;
        }
        ask(console, SN_CONSOLE_RUN, strlen(console->editor.text));
        finish_line(overlays);
    } else if (is(key, "tab")) {
        ask(console, SN_CONSOLE_COMPLETE, console->editor.cursor);
    } else if (is(key, "pageup") || is(key, "pagedown")) {
        console->rows_back = sn_maxi(console->rows_back + (is(key, "pageup") ? page : -page), 0);
    } else if (key->control && is(key, "c")) {
        finish_line(overlays);
    } else if (key->control && is(key, "l")) {
        console->lines.size = 0;
    } else {
        sn_line_edit(&console->editor, key);
    }
}

bool sn_overlays_type(sn_overlays *overlays, const char *text)
{
    if (!overlays->shown[SN_OVERLAY_CONSOLE] || overlays->key_types_nothing)
        return overlays->key_types_nothing;
    sn_line_editor *editor = &overlays->console.editor;
    size_t length = strlen(text);
    if (sn_utf8_first_invalid(text, length) < length)
        print_string(overlays, SN_TEXT_REPORT, "that text is not UTF-8\n");
    else if (!sn_line_replace(editor, editor->cursor, text, length))
        print_string(overlays, SN_TEXT_REPORT, "that would make the line too long: put it in a file\n");
    return true;
}

sn_console_wish sn_overlays_take_wish(sn_overlays *overlays, char text[SN_CONSOLE_LINE_SIZE])
{
    sn_console_wish wish = overlays->console.wish;
    overlays->console.wish = SN_CONSOLE_NOTHING;
    if (wish != SN_CONSOLE_NOTHING)
        memcpy(text, overlays->console.asked, SN_CONSOLE_LINE_SIZE);
    return wish;
}

// Completion

static const char *next_choice(const char *choice)
{
    return choice + strcspn(choice, "\n") + 1;
}

static void list_choices(sn_overlays *overlays, const char *choices, int count, int widest)
{
    int columns = sn_maxi(column_count(overlays) / (widest + 2), 1), listed = sn_mini(count, MAX_LISTED);
    char cell[256];
    for (int i = 0; i < listed; i++, choices = next_choice(choices)) {
        bool ends_row = (i + 1) % columns == 0 || i + 1 == listed;
        snprintf(cell, sizeof cell, "%-*.*s%s", ends_row ? 0 : widest + 2, (int)strcspn(choices, "\n"),
                 choices, ends_row ? "\n" : "");
        print_string(overlays, SN_TEXT_HINT, cell);
    }
    snprintf(cell, sizeof cell, "and %d more\n", count - listed);
    if (count > listed)
        print_string(overlays, SN_TEXT_HINT, cell);
    overlays->console.rows_back = 0;
}

void sn_overlays_complete(sn_overlays *overlays, size_t from, const char *choices)
{
    sn_line_editor *editor = &overlays->console.editor;
    size_t shared = strcspn(choices, "\n");
    int count = 0, widest = 0;
    for (const char *choice = choices; *choice; choice = next_choice(choice), count++) {
        size_t same = 0;
        while (same < shared && choice[same] == choices[same])
            same++;
        shared = same;
        widest = sn_maxi(widest, (int)strcspn(choice, "\n"));
    }
    shared = sn_utf8_first_invalid(choices, shared);
    if (from + shared > editor->cursor)
        sn_line_replace(editor, from, choices, shared);
    else if (count > 1)
        list_choices(overlays, choices, count, widest);
}

// Drawing

static sn_color color_of(sn_text_role role)
{
    const sn_color colors[] = {[SN_TEXT_OUTPUT] = SN_INK_TEXT,
                               [SN_TEXT_REPORT] = SN_INK_WARNING,
                               [SN_TEXT_ECHO] = SN_INK_ACCENT,
                               [SN_TEXT_HINT] = SN_INK_DIM};
    return colors[role];
}

static void draw_row(sn_draw_list *list, const char *text, size_t length, float y, sn_color color)
{
    sn_text_style style = sn_pen_text_style(list, color);
    sn_draw_text(list, text, length, SN_PEN_MARGIN, y, &style);
}

static void draw_scrollback(sn_overlays *overlays, sn_draw_list *list, int rows)
{
    sn_console *console = &overlays->console;
    const sn_scrollback *lines = &console->lines;
    int columns = column_count(overlays), total = sn_row_count(lines->text, lines->size, columns);
    console->rows_back = sn_mini(console->rows_back, sn_maxi(total - rows, 0));
    int first = total - console->rows_back - rows;
    float top = SN_PEN_MARGIN / 2;
    size_t start = 0, next;
    for (int row = 0; row < first + rows; row++, start = next) {
        size_t end = sn_row_end(lines->text, lines->size, start, columns, &next);
        if (row >= first)
            draw_row(list, lines->text + start, end - start, top + (float)(row - first) * SN_PEN_ROW,
                     color_of(lines->roles[start]));
    }
    if (total <= rows)
        return;
    float track = (float)rows * SN_PEN_ROW, thumb = fmaxf(track * (float)rows / (float)total, SN_PEN_ROW);
    float y = top + (track - thumb) * (float)first / (float)(total - rows);
    sn_draw_rect(list, (sn_rect){overlays->area.width - 7, y, 4, thumb}, 2, (sn_color){1, 1, 1, 0.3f});
}

// Draws the rows that lead up to the cursor, and as many after it as fit. Returns how many it drew.
static int draw_line(const sn_overlays *overlays, sn_draw_list *list, float bottom)
{
    const sn_line_editor *editor = &overlays->console.editor;
    char text[sizeof PROMPT + SN_CONSOLE_LINE_SIZE]; // the cursor may stand on a space past the end
    size_t size = (size_t)snprintf(text, sizeof text, PROMPT "%s ", editor->text);
    size_t cursor = strlen(PROMPT) + editor->cursor;
    for (char *blank = strpbrk(text, "\t\r"); blank; blank = strpbrk(blank, "\t\r"))
        *blank = ' ';
    int columns = column_count(overlays);
    int rows = sn_mini(sn_row_count(text, size, columns), sn_maxi(row_count(overlays) / 2, 1));
    int first = sn_maxi(sn_row_count(text, cursor + 1, columns) - rows, 0);
    float top = bottom - (float)rows * SN_PEN_ROW - SN_PEN_MARGIN;
    sn_draw_rect(list, (sn_rect){0, top, overlays->area.width, bottom - top}, 0, sn_rgb(0x1d2733));
    size_t start = 0, next;
    for (int row = 0; row < first + rows; row++, start = next) {
        size_t end = sn_row_end(text, size, start, columns, &next);
        float y = top + SN_PEN_MARGIN / 2 + (float)(row - first) * SN_PEN_ROW;
        if (row >= first)
            draw_row(list, text + start, end - start, y, SN_INK_TEXT);
        if (cursor < start || cursor >= next)
            continue;
        float x =
            sn_font_lay_out(list->mono_font, SN_PEN_TEXT_SIZE, text + start, cursor - start, NULL, NULL);
        sn_draw_rect(list, (sn_rect){SN_PEN_MARGIN + x - 1, y - 1, 2, SN_PEN_ROW}, 0, SN_INK_ACCENT);
        if (!editor->text[0])
            sn_pen_print(list, SN_PEN_MARGIN + x + SN_PEN_COLUMN, y, sn_rgb(0x6b7989), HINT);
    }
    return rows;
}

void sn_console_draw(sn_overlays *overlays, sn_draw_list *list)
{
    sn_rect area = sn_console_area(overlays);
    sn_draw_rect(list, area, 0, sn_color_with_alpha(sn_rgb(0x10161e), overlays->error.shown ? 1 : 0.92f));
    draw_scrollback(overlays, list, row_count(overlays) - draw_line(overlays, list, area.height));
    sn_draw_rect(list, (sn_rect){0, area.height, area.width, 2}, 0, SN_INK_ACCENT);
}

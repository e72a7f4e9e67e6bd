// The list of keys, toasts and the error panel.
#include "render/overlays/tools.h"

#include <stdio.h>
#include <string.h>

#define TOAST_SECONDS 2.5f
#define LETTERS_READ_PER_SECOND 20.0f
#define TOAST_FADE_SECONDS 0.4f

enum { KEYED_OVERLAYS = SN_OVERLAY_CONSOLE + 1 };

static const char *const OVERLAY_HELP[KEYED_OVERLAYS] = {
    "this list",
    "orange awake, blue asleep, green static",
    "as the broad phase sees them",
    "yellow touching, red deep",
    "anchors, axes and limits",
    "bones and their axes",
    "targets: green reached, red missed",
    "trails: a planted foot that slides is red",
    "transitions, weights and parameters",
    "time, garbage and memory",
    "pause, step and rewind; with it shown:",
    "sinew.tune's values; Enter writes them",
    "Lua and commands; try :help",
};

static const char TIMELINE_HELP[] = "    P          pause or play\n"
                                    "    , .        one tick back or on; ten with Shift\n"
                                    "    - =        slower or faster\n"
                                    "    C          free camera: W A S D Q E, right drag\n"
                                    "    R          rerun: replay the inputs on today's code\n"
                                    "    click      inspect a body; drag to pull it";

enum { TIMELINE_HELP_ROWS = 6 };

enum { HELP_COLUMNS = 59, HELP_ROWS = KEYED_OVERLAYS + TIMELINE_HELP_ROWS + 2 };

void sn_overlay_help(const sn_overlays *overlays, sn_draw_list *list)
{
    sn_rect panel = {0, 0, HELP_COLUMNS * SN_PEN_COLUMN + 2 * SN_PEN_MARGIN,
                     HELP_ROWS * SN_PEN_ROW + 2 * SN_PEN_MARGIN};
    panel.x = fmaxf((overlays->area.width - panel.width) / 2, 0);
    panel.y = fmaxf((overlays->area.height - panel.height) / 2, 0);
    sn_pen_panel(list, panel);
    float x = panel.x + SN_PEN_MARGIN, y = panel.y + SN_PEN_MARGIN;
    for (int i = 0; i < KEYED_OVERLAYS; i++) {
        char key[8] = "`";
        if (i != SN_OVERLAY_CONSOLE)
            snprintf(key, sizeof key, "F%d", i + 1);
        sn_pen_print(list, x, y, overlays->shown[i] ? SN_INK_GOOD : SN_INK_TEXT, "%s%-3s %s",
                     overlays->needs_control[i] ? "Ctrl+" : "", key, sn_overlay_names[i]);
        sn_pen_print(list, x + 17 * SN_PEN_COLUMN, y, SN_INK_DIM, "%s", OVERLAY_HELP[i]);
        y += SN_PEN_ROW;
        if (i == SN_OVERLAY_TIMELINE) {
            sn_pen_print(list, x + 2 * SN_PEN_COLUMN, y, SN_INK_DIM, "%s", TIMELINE_HELP);
            y += TIMELINE_HELP_ROWS * SN_PEN_ROW;
        }
    }
    sn_pen_print(list, x, y, overlays->shown[SN_OVERLAY_NAVIGATION] ? SN_INK_GOOD : SN_INK_TEXT, "Shift+F8");
    sn_pen_print(list, x + 17 * SN_PEN_COLUMN, y, SN_INK_DIM, "navigation: meshes, and agents' paths");
    y += SN_PEN_ROW;
    sn_pen_print(list, x, y, SN_INK_TEXT, "Alt+Enter");
    sn_pen_print(list, x + 17 * SN_PEN_COLUMN, y, SN_INK_DIM, "full screen");
}

// Tabs, with which Lua indents tracebacks, have no glyph.
static void copy_text(char *copy, size_t size, const char *text)
{
    snprintf(copy, size, "%s", text ? text : "");
    for (char *tab = strchr(copy, '\t'); tab; tab = strchr(tab, '\t'))
        *tab = ' ';
}

void sn_overlays_toast(sn_overlays *overlays, const char *text)
{
    copy_text(overlays->toast, sizeof overlays->toast, text);
    overlays->toast_seconds =
        text && *text ? fmaxf(TOAST_SECONDS, (float)strlen(overlays->toast) / LETTERS_READ_PER_SECOND) : 0;
}

void sn_overlays_show_error(sn_overlays *overlays, const char *message, const char *source_line,
                            const char *traceback, const char *advice)
{
    overlays->error.shown = true;
    overlays->toast_seconds = 0;
    copy_text(overlays->error.message, sizeof overlays->error.message, message);
    copy_text(overlays->error.source_line, sizeof overlays->error.source_line, source_line);
    copy_text(overlays->error.traceback, sizeof overlays->error.traceback, traceback);
    copy_text(overlays->error.advice, sizeof overlays->error.advice, advice);
}

void sn_overlays_clear_error(sn_overlays *overlays)
{
    overlays->error.shown = false;
}

static void draw_toast(const sn_overlays *overlays, sn_draw_list *list)
{
    float opacity = fminf(overlays->toast_seconds / TOAST_FADE_SECONDS, 1);
    float wrap = fmaxf(overlays->area.width - 2 * SN_PEN_MARGIN - 32, 100), middle = overlays->area.width / 2;
    float top = SN_PEN_MARGIN, width, height;
    sn_text_style style = {list->default_font, 16, sn_color_with_alpha(SN_INK_TEXT, opacity), .wrap = wrap};
    for (const char *line = overlays->toast; *line != '\0'; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        sn_font_measure(style.font, style.size, line, length, wrap, &width, &height);
        sn_draw_rect(list, (sn_rect){middle - width / 2 - 16, top, width + 32, height + 14}, 16,
                     sn_color_with_alpha(sn_rgb(0x10161e), 0.86f * opacity));
        sn_draw_text(list, line, length, middle - width / 2, top + 7, &style);
        style.color = sn_color_with_alpha(SN_INK_WARNING, opacity);
        top += height + 18;
        line += length;
    }
}

// It takes only the top of the picture, since what the game was doing is often the clue.
static void draw_error(const sn_overlays *overlays, sn_draw_list *list)
{
    enum { PART_COUNT = 4 };
    const float inset = 2 * SN_PEN_MARGIN, wrap = fmaxf(overlays->area.width - 2 * inset, 100);
    const struct {
        const char *text;
        sn_text_style style;
    } parts[PART_COUNT] = {
        {overlays->error.message, {list->default_font, 19, SN_INK_TEXT, .wrap = wrap}},
        {overlays->error.source_line, {list->mono_font, 15, SN_INK_WARNING, .wrap = wrap}},
        {overlays->error.advice, {list->default_font, 15, SN_INK_ACCENT, .wrap = wrap}},
        {overlays->error.traceback, {list->mono_font, SN_PEN_TEXT_SIZE, SN_INK_DIM, .wrap = wrap}},
    };
    float tops[PART_COUNT + 1] = {inset};
    for (int i = 0; i < PART_COUNT; i++) {
        float width, height;
        sn_font_measure(parts[i].style.font, parts[i].style.size, parts[i].text, strlen(parts[i].text), wrap,
                        &width, &height);
        tops[i + 1] = tops[i] + (parts[i].text[0] ? height + SN_PEN_MARGIN : 0);
    }
    float bottom = tops[PART_COUNT] + SN_PEN_MARGIN;
    sn_draw_rect(list, (sn_rect){0, 0, overlays->area.width, bottom}, 0,
                 sn_color_with_alpha(sn_rgb(0x1c1216), 0.94f));
    sn_draw_rect(list, (sn_rect){0, bottom, overlays->area.width, 3}, 0, SN_INK_BAD);
    for (int i = 0; i < PART_COUNT; i++)
        sn_draw_text(list, parts[i].text, strlen(parts[i].text), inset, tops[i], &parts[i].style);
}

void sn_notices_draw(const sn_overlays *overlays, sn_draw_list *list)
{
    bool can_fade = overlays->frame_seconds > 0; // not without real frames
    if (overlays->error.shown)
        draw_error(overlays, list);
    else if (overlays->toast_seconds > 0 && can_fade)
        draw_toast(overlays, list);
}

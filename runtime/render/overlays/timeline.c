// The bar along the bottom: its buttons, their keys, and the slider through history.
#include "render/overlays/tools.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define PANEL_HEIGHT 68.0f
#define BUTTON_HEIGHT 24.0f
#define SLOWEST (1.0f / 32)
#define FASTEST 4.0f

enum { LONG_STEP = 10 };

typedef enum command { STEP_BACK, PAUSE, STEP, SLOWER, FASTER, FREE_CAMERA, RERUN, COMMAND_COUNT } command;

static const struct {
    const char *key, *label;
    float width;
} COMMANDS[COMMAND_COUNT] = {{",", "◀ ,", 44},      {"p", "pause P", 74},  {".", ". ▶", 44},
                             {"-", "slower -", 80}, {"=", "faster =", 80}, {"c", "camera C", 80},
                             {"r", "rerun R", 74}};

static const struct {
    const char *name;
    uint32_t color;
} MARKS[] = {[SN_MARK_RELOAD] = {"reload", 0x4ade80},
             [SN_MARK_HAND_OFF] = {"hand-off", 0xe879f9},
             [SN_MARK_ERROR] = {"error", 0xff4040}};

static sn_rect panel_area(const sn_overlays *overlays)
{
    return (sn_rect){SN_PEN_MARGIN, overlays->area.height - PANEL_HEIGHT - SN_PEN_MARGIN,
                     overlays->area.width - 2 * SN_PEN_MARGIN, PANEL_HEIGHT};
}

static sn_rect slider_area(const sn_overlays *overlays)
{
    sn_rect panel = panel_area(overlays);
    return (sn_rect){panel.x + SN_PEN_MARGIN, panel.y + 36, fmaxf(panel.width - 2 * SN_PEN_MARGIN, 1), 28};
}

static sn_rect button_area(const sn_overlays *overlays, command which)
{
    sn_rect panel = panel_area(overlays);
    float x = panel.x + SN_PEN_MARGIN;
    for (int i = 0; i < (int)which; i++)
        x += COMMANDS[i].width + 4;
    return (sn_rect){x, panel.y + 8, COMMANDS[which].width, BUTTON_HEIGHT};
}

// Several presses may come in one frame, so each acts on what those before it asked for.
static void seek(sn_overlays *overlays, int64_t tick, int64_t last)
{
    sn_playback *playback = &overlays->playback;
    playback->tick = tick < playback->first_tick ? playback->first_tick : tick > last ? last : tick;
    playback->paused = true;
    overlays->request.seek = overlays->request.pause = true;
    overlays->request.play = false;
    overlays->request.tick = playback->tick;
}

static void run(sn_overlays *overlays, command which)
{
    sn_playback *playback = &overlays->playback;
    int64_t step = overlays->shift ? LONG_STEP : 1;
    switch (which) {
    case STEP_BACK:
    case STEP:
        seek(overlays, playback->tick + (which == STEP ? step : -step), playback->last_tick + 1);
        break;
    case PAUSE:
        playback->paused = !playback->paused;
        overlays->request.pause = playback->paused;
        overlays->request.play = !playback->paused;
        break;
    case SLOWER:
    case FASTER:
        playback->speed = sn_clampf(playback->speed * (which == FASTER ? 2 : 0.5f), SLOWEST, FASTEST);
        overlays->request.speed = playback->speed;
        break;
    case RERUN:
        overlays->request.rerun = true;
        break;
    default:
        overlays->camera.mode = overlays->camera.mode == SN_FREE_OFF ? SN_FREE_ON : SN_FREE_OFF;
    }
}

bool sn_timeline_key(sn_overlays *overlays, const char *name)
{
    for (command which = 0; which < COMMAND_COUNT; which++) {
        if (strcmp(name, COMMANDS[which].key) == 0) {
            run(overlays, which);
            return true;
        }
    }
    return false;
}

void sn_timeline_scrub(sn_overlays *overlays)
{
    const sn_playback *playback = &overlays->playback;
    sn_rect slider = slider_area(overlays);
    double share = (double)((overlays->pointer.x - slider.x) / slider.width);
    seek(overlays,
         playback->first_tick + llround(share * (double)(playback->last_tick - playback->first_tick)),
         playback->last_tick);
}

bool sn_timeline_click(sn_overlays *overlays)
{
    if (!sn_rect_contains(panel_area(overlays), overlays->pointer))
        return false;
    for (command which = 0; which < COMMAND_COUNT; which++)
        if (sn_rect_contains(button_area(overlays, which), overlays->pointer))
            run(overlays, which);
    overlays->scrubbing = overlays->pointer.y >= slider_area(overlays).y;
    if (overlays->scrubbing)
        sn_timeline_scrub(overlays);
    return true;
}

void sn_timeline_unmark(sn_overlays *overlays, sn_mark kind, int64_t first, int64_t last)
{
    int kept = 0;
    for (int i = 0; i < overlays->mark_count; i++) {
        sn_timeline_mark mark = overlays->marks[i];
        if (mark.kind != kind || mark.tick < first || mark.tick > last)
            overlays->marks[kept++] = mark;
    }
    overlays->mark_count = kept;
}

void sn_overlays_mark(sn_overlays *overlays, sn_mark mark, int64_t tick)
{
    sn_timeline_unmark(overlays, mark, tick, tick);
    if (overlays->mark_count == SN_MAX_MARKS)
        memmove(overlays->marks, overlays->marks + 1,
                (size_t)--overlays->mark_count * sizeof *overlays->marks);
    overlays->marks[overlays->mark_count++] = (sn_timeline_mark){mark, tick};
}

static void draw_button(const sn_overlays *overlays, sn_draw_list *list, command which)
{
    sn_rect area = button_area(overlays, which);
    bool paused = which == PAUSE && overlays->playback.paused;
    bool lit = paused || (which == FREE_CAMERA && overlays->camera.mode != SN_FREE_OFF);
    sn_draw_rect(list, area, 4,
                 lit ? sn_rgb(0x1f6fa8)
                     : (sn_color){1, 1, 1, sn_rect_contains(area, overlays->pointer) ? 0.24f : 0.12f});
    sn_text_style style = sn_pen_text_style(list, SN_INK_TEXT);
    style.align = SN_ALIGN_CENTER;
    const char *label = paused ? "play P" : COMMANDS[which].label;
    sn_draw_text(list, label, strlen(label), area.x + area.width / 2, area.y + 4, &style);
}

static float place_of(const sn_playback *playback, sn_rect slider, int64_t tick)
{
    int64_t span = playback->last_tick - playback->first_tick;
    return slider.x + slider.width * (span > 0 ? (float)(tick - playback->first_tick) / (float)span : 1);
}

static void draw_slider(const sn_overlays *overlays, sn_draw_list *list)
{
    const sn_playback *playback = &overlays->playback;
    sn_rect slider = slider_area(overlays);
    float now = place_of(playback, slider, playback->tick), middle = slider.y + slider.height / 2;
    sn_draw_rect(list, (sn_rect){slider.x, middle - 3, slider.width, 6}, 3, (sn_color){1, 1, 1, 0.2f});
    sn_draw_rect(list, (sn_rect){slider.x, middle - 3, now - slider.x, 6}, 3, SN_INK_ACCENT);
    for (int i = 0; i < overlays->mark_count; i++) {
        sn_timeline_mark mark = overlays->marks[i];
        if (mark.tick >= playback->first_tick && mark.tick <= playback->last_tick)
            sn_draw_rect(list, (sn_rect){place_of(playback, slider, mark.tick) - 1, middle - 10, 3, 20}, 0,
                         sn_rgb(MARKS[mark.kind].color));
    }
    sn_draw_rect(list, (sn_rect){now - 7, middle - 7, 14, 14}, 7, SN_INK_TEXT);
}

void sn_timeline_draw(const sn_overlays *overlays, sn_draw_list *list)
{
    const sn_playback *playback = &overlays->playback;
    sn_rect panel = panel_area(overlays), last = button_area(overlays, COMMAND_COUNT - 1);
    sn_pen_panel(list, panel);
    for (command which = 0; which < COMMAND_COUNT; which++)
        draw_button(overlays, list, which);
    draw_slider(overlays, list);

    char status[96];
    int length = snprintf(status, sizeof status, "tick %" PRId64 " of %" PRId64 "  %.2f s  speed %g",
                          playback->tick, playback->last_tick,
                          (double)playback->tick / (double)playback->tick_rate, (double)playback->speed);
    float left = last.x + last.width + SN_PEN_MARGIN, right = panel.x + panel.width;
    sn_pen_print(list, left, last.y + 4, SN_INK_TEXT, "%s", status);
    for (int kind = SN_MARK_ERROR; kind >= 0; kind--) {
        right -= (float)(strlen(MARKS[kind].name) + 3) * SN_PEN_COLUMN;
        if (right > left + (float)length * SN_PEN_COLUMN)
            sn_pen_print(list, right, last.y + 4, sn_rgb(MARKS[kind].color), "▎%s", MARKS[kind].name);
    }
}

// The panel of sinew.tune: a slider for each number, a switch for each boolean, and a slider for each part of
// a colour.
#include "render/overlays/tools.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PANEL_WIDTH 420.0f
#define ROW_HEIGHT 24.0f
#define HEADER_HEIGHT 38.0f
#define FOOTER_HEIGHT 28.0f
#define TIMELINE_HEIGHT 80.0f // which the panel stays clear of
#define BUTTON_WIDTH 192.0f
#define SLIDER_WIDTH 160.0f
#define SLIDER_GAP 8.0f
#define FEWEST_STEPS 50 // across a slider
#define COLOR_STEP 0.01

enum { NAME_COLUMNS = 18 };

// Layout

static float top_of_panel(const sn_overlays *overlays)
{
    return sn_console_area(overlays).height + SN_PEN_MARGIN;
}

static int visible_rows(const sn_overlays *overlays)
{
    float room = overlays->area.height - top_of_panel(overlays) - HEADER_HEIGHT - FOOTER_HEIGHT -
                 SN_PEN_MARGIN - (overlays->shown[SN_OVERLAY_TIMELINE] ? TIMELINE_HEIGHT : 0);
    return sn_mini(overlays->tuning.count, sn_maxi((int)(room / ROW_HEIGHT), 1));
}

static int first_row(const sn_overlays *overlays)
{
    return sn_mini(overlays->tuning.scrolled, overlays->tuning.count - visible_rows(overlays));
}

static sn_rect panel_area(const sn_overlays *overlays)
{
    return (sn_rect){fmaxf(overlays->area.width - PANEL_WIDTH - SN_PEN_MARGIN, 0), top_of_panel(overlays),
                     PANEL_WIDTH, HEADER_HEIGHT + (float)visible_rows(overlays) * ROW_HEIGHT + FOOTER_HEIGHT};
}

static sn_rect button_area(const sn_overlays *overlays)
{
    sn_rect panel = panel_area(overlays);
    return (sn_rect){panel.x + panel.width - BUTTON_WIDTH - SN_PEN_MARGIN, panel.y + 8, BUTTON_WIDTH, 24};
}

static sn_rect row_area(const sn_overlays *overlays, int row)
{
    sn_rect panel = panel_area(overlays);
    return (sn_rect){panel.x, panel.y + HEADER_HEIGHT + (float)(row - first_row(overlays)) * ROW_HEIGHT,
                     panel.width, ROW_HEIGHT};
}

static bool is_color(const sn_tunable *tunable)
{
    return tunable->given.kind == SN_TUNED_RGB || tunable->given.kind == SN_TUNED_RGBA;
}

// A colour's swatch comes before its sliders.
static sn_rect slider_area(const sn_overlays *overlays, int row, int part)
{
    const sn_tunable *tunable = &overlays->tuning.rows[row].tunable;
    sn_rect area = row_area(overlays, row);
    float swatch = is_color(tunable) ? ROW_HEIGHT : 0;
    float pitch = (SLIDER_WIDTH - swatch + SLIDER_GAP) / (float)sn_tuned_part_count(tunable->given.kind);
    area.x += SN_PEN_MARGIN + (NAME_COLUMNS + 1) * SN_PEN_COLUMN + swatch + (float)part * pitch;
    area.width = pitch - SLIDER_GAP;
    return area;
}

// Finds the row under the pointer, and the part whose slider is there or -1.
static bool find_pointer(const sn_overlays *overlays, int *row, int *part)
{
    int end = first_row(overlays) + visible_rows(overlays);
    for (*row = first_row(overlays); *row < end; ++*row)
        if (sn_rect_contains(row_area(overlays, *row), overlays->pointer))
            break;
    if (*row == end)
        return false;
    for (*part = sn_tuned_part_count(overlays->tuning.rows[*row].tunable.given.kind) - 1; *part >= 0;
         --*part) {
        sn_rect slider = slider_area(overlays, *row, *part);
        if (fabsf(overlays->pointer.x - slider.x - slider.width / 2) <= (slider.width + SLIDER_GAP) / 2)
            break;
    }
    return true;
}

// Values

typedef struct scale {
    double low, high, step;
} scale;

// With no range, a slider has the default at its middle. Steps are powers of ten, to give short literals.
static scale scale_of(const sn_tunable *tunable)
{
    if (tunable->given.kind != SN_TUNED_NUMBER)
        return (scale){0, 1, COLOR_STEP};
    double given = tunable->given.parts[0], reach = given == 0 ? 1 : fabs(given);
    bool has_range = tunable->low < tunable->high;
    scale along = {has_range ? fmin(tunable->low, given) : given - reach,
                   has_range ? fmax(tunable->high, given) : given + reach};
    along.step = pow(10, floor(log10((along.high - along.low) / FEWEST_STEPS)));
    return along;
}

static double nearest_step(double number, double step)
{
    char text[32];
    snprintf(text, sizeof text, "%.12g", round(number / step) * step + 0.0); // 0.3, and not 3 * 0.1
    return strtod(text, NULL);
}

static void set_part(sn_tuning_row *row, int part, double number)
{
    sn_tuned_value value = *sn_tunable_value(&row->tunable);
    if (value.parts[part] == number || !isfinite(number))
        return;
    value.parts[part] = number;
    row->tunable.tuned = value;
    row->is_changed = true;
}

static void nudge(sn_tuning_row *row, int part, double steps)
{
    const sn_tunable *tunable = &row->tunable;
    scale along = scale_of(tunable);
    double number = nearest_step(sn_tunable_value(tunable)->parts[part] + steps * along.step, along.step);
    bool is_bounded = is_color(tunable) || tunable->low < tunable->high;
    set_part(row, part, is_bounded ? fmin(fmax(number, along.low), along.high) : number);
}

void sn_overlays_set_tunable(sn_overlays *overlays, int index, const sn_tunable *tunable)
{
    if (tunable)
        overlays->tuning.rows[index] = (sn_tuning_row){*tunable};
    overlays->tuning.count = index + (tunable != NULL);
}

bool sn_overlays_take_tuning(sn_overlays *overlays, sn_tuning *change)
{
    for (int i = 0; i < overlays->tuning.count; i++) {
        sn_tuning_row *row = &overlays->tuning.rows[i];
        if (!row->is_changed)
            continue;
        row->is_changed = false;
        memcpy(change->name, row->tunable.name, sizeof change->name);
        change->value = row->tunable.tuned;
        return true;
    }
    return false;
}

// Input

bool sn_tuning_has_pointer(const sn_overlays *overlays)
{
    return overlays->shown[SN_OVERLAY_TUNING] && sn_rect_contains(panel_area(overlays), overlays->pointer);
}

void sn_tuning_drag(sn_overlays *overlays)
{
    sn_tuning_panel *panel = &overlays->tuning;
    if (panel->dragged_row >= panel->count)
        return;
    sn_tuning_row *row = &panel->rows[panel->dragged_row];
    if (row->tunable.given.kind == SN_TUNED_BOOLEAN ||
        panel->dragged_part >= sn_tuned_part_count(row->tunable.given.kind))
        return; // a save has changed the list
    sn_rect slider = slider_area(overlays, panel->dragged_row, panel->dragged_part);
    scale along = scale_of(&row->tunable);
    double share = (double)((overlays->pointer.x - slider.x) / slider.width);
    double number = nearest_step(along.low + share * (along.high - along.low), along.step);
    set_part(row, panel->dragged_part, fmin(fmax(number, along.low), along.high));
}

void sn_tuning_click(sn_overlays *overlays, bool is_left)
{
    sn_tuning_panel *panel = &overlays->tuning;
    int index, part;
    if (is_left && sn_rect_contains(button_area(overlays), overlays->pointer))
        overlays->request.write_tuned = true;
    if (!find_pointer(overlays, &index, &part))
        return;
    sn_tuning_row *row = &panel->rows[index];
    if (!is_left) {
        row->is_changed |= row->tunable.tuned.kind != SN_TUNED_NOTHING;
        row->tunable.tuned = (sn_tuned_value){0};
    } else if (row->tunable.given.kind == SN_TUNED_BOOLEAN) {
        set_part(row, 0, 1 - sn_tunable_value(&row->tunable)->parts[0]);
    } else if (part >= 0) {
        panel->is_dragging = true;
        panel->dragged_row = index;
        panel->dragged_part = part;
        sn_tuning_drag(overlays);
    }
}

bool sn_tuning_key(sn_overlays *overlays, const sn_key *key)
{
    if (strcmp(key->name, "return") == 0) {
        overlays->request.write_tuned |= !key->is_repeat;
        return true;
    }
    int index, part, direction = (strcmp(key->name, "right") == 0) - (strcmp(key->name, "left") == 0);
    if (direction == 0 || !find_pointer(overlays, &index, &part))
        return false;
    sn_tuning_row *row = &overlays->tuning.rows[index];
    if (row->tunable.given.kind == SN_TUNED_BOOLEAN)
        set_part(row, 0, direction > 0);
    else if (part >= 0 || !is_color(&row->tunable))
        nudge(row, sn_maxi(part, 0), direction * (key->shift ? 10 : 1));
    return true;
}

void sn_tuning_scroll(sn_overlays *overlays, float notches)
{
    overlays->tuning.scrolled = sn_maxi(first_row(overlays) - (int)notches, 0);
}

// Drawing

static float place_on(sn_rect slider, scale along, double number)
{
    return slider.x + slider.width * (float)fmin(fmax((number - along.low) / (along.high - along.low), 0), 1);
}

static void draw_slider(sn_draw_list *list, sn_rect slider, const sn_tunable *tunable, int part)
{
    static const uint32_t PART_COLORS[] = {0xff5d5d, 0x4ade80, 0x5b8cff, 0xcbd5e1};
    scale along = scale_of(tunable);
    float x = place_on(slider, along, sn_tunable_value(tunable)->parts[part]);
    float middle = slider.y + slider.height / 2;
    sn_draw_rect(list, (sn_rect){slider.x, middle - 2, slider.width, 4}, 2, (sn_color){1, 1, 1, 0.2f});
    sn_draw_rect(list, (sn_rect){slider.x, middle - 2, x - slider.x, 4}, 2,
                 is_color(tunable) ? sn_rgb(PART_COLORS[part]) : SN_INK_ACCENT);
    sn_draw_rect(list, (sn_rect){place_on(slider, along, tunable->given.parts[part]) - 1, middle - 6, 2, 12},
                 0, SN_INK_DIM);
    sn_draw_rect(list, (sn_rect){x - 3, middle - 7, 6, 14}, 3, SN_INK_TEXT);
}

static void draw_switch(sn_draw_list *list, sn_rect area, bool on)
{
    sn_draw_rect(list, (sn_rect){area.x, area.y + 4, 32, 16}, 8,
                 on ? SN_INK_ACCENT : (sn_color){1, 1, 1, 0.2f});
    sn_draw_rect(list, (sn_rect){area.x + (on ? 18.0f : 2.0f), area.y + 6, 12, 12}, 6, SN_INK_TEXT);
}

static void draw_swatch(sn_draw_list *list, sn_rect first_slider, const sn_tuned_value *value)
{
    const double *parts = value->parts;
    sn_color color = {(float)parts[0], (float)parts[1], (float)parts[2],
                      value->kind == SN_TUNED_RGBA ? (float)parts[3] : 1};
    float x = first_slider.x - ROW_HEIGHT, y = first_slider.y + 3;
    sn_draw_rect(list, (sn_rect){x, y, 18, 18}, 4, SN_INK_DIM);
    sn_draw_rect(list, (sn_rect){x + 1, y + 1, 16, 16}, 3, color);
}

static void draw_row(const sn_overlays *overlays, sn_draw_list *list, int row)
{
    const sn_tunable *tunable = &overlays->tuning.rows[row].tunable;
    const sn_tuned_value *value = sn_tunable_value(tunable);
    sn_rect area = row_area(overlays, row);
    if (sn_rect_contains(area, overlays->pointer))
        sn_draw_rect(list, area, 0, (sn_color){1, 1, 1, 0.06f});

    sn_color ink = tunable->tuned.kind == SN_TUNED_NOTHING ? SN_INK_TEXT : SN_INK_WARNING;
    size_t next, length = strlen(tunable->name);
    bool fits = sn_row_end(tunable->name, length, 0, NAME_COLUMNS, &next) == length;
    int shown = (int)sn_row_end(tunable->name, length, 0, NAME_COLUMNS - !fits, &next);
    sn_pen_print(list, area.x + SN_PEN_MARGIN, area.y + 4, ink, "%.*s%s", shown, tunable->name,
                 fits ? "" : "…");

    if (value->kind == SN_TUNED_BOOLEAN)
        draw_switch(list, slider_area(overlays, row, 0), value->parts[0] != 0);
    for (int part = 0; value->kind != SN_TUNED_BOOLEAN && part < sn_tuned_part_count(value->kind); part++)
        draw_slider(list, slider_area(overlays, row, part), tunable, part);
    if (is_color(tunable))
        draw_swatch(list, slider_area(overlays, row, 0), value);

    char text[SN_TUNED_TEXT_SIZE];
    if (value->kind == SN_TUNED_NUMBER)
        snprintf(text, sizeof text, "%.5g", value->parts[0]);
    else
        sn_tuned_format(value, text);
    sn_text_style style = sn_pen_text_style(list, ink);
    style.align = SN_ALIGN_RIGHT;
    sn_draw_text(list, text, strlen(text), area.x + area.width - SN_PEN_MARGIN, area.y + 4, &style);
}

static const char *advice(const sn_overlays *overlays)
{
    int row, part;
    if (overlays->tuning.count == 0)
        return "Try: local speed = sinew.tune(\"speed\", 5, 0, 10)";
    if (find_pointer(overlays, &row, &part) && overlays->tuning.rows[row].tunable.needs_restart)
        return "Only the start reads this: :restart to see it";
    return "← → nudge    right click resets";
}

void sn_tuning_draw(const sn_overlays *overlays, sn_draw_list *list)
{
    int count = overlays->tuning.count, first = first_row(overlays), end = first + visible_rows(overlays);
    sn_rect panel = panel_area(overlays), button = button_area(overlays);
    sn_pen_panel(list, panel);
    if (end - first < count)
        sn_pen_print(list, panel.x + SN_PEN_MARGIN, button.y + 4, SN_INK_TEXT, "tuning  %d to %d of %d",
                     first + 1, end, count);
    else
        sn_pen_print(list, panel.x + SN_PEN_MARGIN, button.y + 4, SN_INK_TEXT, "tuning");
    for (int row = first; row < end; row++)
        draw_row(overlays, list, row);
    sn_pen_print(list, panel.x + SN_PEN_MARGIN, panel.y + panel.height - FOOTER_HEIGHT + 5, SN_INK_DIM, "%s",
                 advice(overlays));

    bool has_changes = false;
    for (int row = 0; row < count; row++)
        has_changes |= overlays->tuning.rows[row].tunable.tuned.kind != SN_TUNED_NOTHING;
    sn_draw_rect(list, button, 4, has_changes ? sn_rgb(0x1f6fa8) : (sn_color){1, 1, 1, 0.12f});
    sn_text_style style = sn_pen_text_style(list, has_changes ? SN_INK_TEXT : SN_INK_DIM);
    style.align = SN_ALIGN_CENTER;
    static const char LABEL[] = "Enter: write to source";
    sn_draw_text(list, LABEL, strlen(LABEL), button.x + button.width / 2, button.y + 4, &style);
}

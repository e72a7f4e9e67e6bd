// The small figures that overlays are made of, in the world and on the screen.
#pragma once

#include "render/draw_items.h"

#include <sinew/core/error.h>

#define SN_INK_TEXT sn_rgb(0xf2f5f8)
#define SN_INK_DIM sn_rgb(0x9aa7b5)
#define SN_INK_ACCENT sn_rgb(0x5cc8ff)
#define SN_INK_GOOD sn_rgb(0x4ade80)
#define SN_INK_WARNING sn_rgb(0xffd23f)
#define SN_INK_BAD sn_rgb(0xff4040)
#define SN_INK_SPECIAL sn_rgb(0xe879f9)

// Of the tools' text, in window units. The font is monospaced.
#define SN_PEN_TEXT_SIZE 13.0f
#define SN_PEN_COLUMN 7.83f
#define SN_PEN_ROW 17.0f
#define SN_PEN_MARGIN 12.0f

static inline sn_line_style sn_pen_on_top(sn_color color, float width)
{
    return (sn_line_style){color, width, true};
}

static inline bool sn_rect_contains(sn_rect area, sn_vec2 point)
{
    return point.x >= area.x && point.x < area.x + area.width && point.y >= area.y &&
           point.y < area.y + area.height;
}

// The points center + x cos(angle) + y sin(angle), from one angle to another.
void sn_pen_arc(sn_draw_list *list, sn_vec3 center, sn_vec3 x, sn_vec3 y, float from, float to,
                sn_line_style style);
void sn_pen_box(sn_draw_list *list, sn_transform transform, sn_aabb box, sn_line_style style);
void sn_pen_shape(sn_draw_list *list, const sn_shape *shape, sn_transform transform, sn_line_style style);

// These are never hidden by what is in front of them.
void sn_pen_dot(sn_draw_list *list, sn_vec3 point, float size, sn_color color);
void sn_pen_arrow(sn_draw_list *list, sn_vec3 from, sn_vec3 offset, sn_color color);
void sn_pen_axes(sn_draw_list *list, sn_transform frame, float length);

// Whether a point is in the picture, or within `margin` window units of it, and where.
bool sn_pen_project(const sn_draw_list *list, sn_vec3 point, float margin, sn_vec2 *at);

void sn_pen_panel(sn_draw_list *list, sn_rect area);
sn_text_style sn_pen_text_style(const sn_draw_list *list, sn_color color);
void sn_pen_print(sn_draw_list *list, float x, float y, sn_color color, const char *format, ...)
    SN_PRINTF(5, 6);

// Text on a panel of its own, centred above a point of the world.
void sn_pen_label(sn_draw_list *list, sn_vec3 point, sn_color color, const char *format, ...) SN_PRINTF(4, 5);

#include "render/overlays/pen.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CIRCLE_SEGMENTS = 24, MAX_WIRE_TRIANGLES = 50000, MAX_TEXT = 512 };

void sn_pen_arc(sn_draw_list *list, sn_vec3 center, sn_vec3 x, sn_vec3 y, float from, float to,
                sn_line_style style)
{
    to = sn_clampf(to, from - 2 * SN_PI, from + 2 * SN_PI);
    int segments = 1 + (int)(fabsf(to - from) / (2 * SN_PI) * (CIRCLE_SEGMENTS - 1));
    sn_vec3 previous = center;
    for (int i = 0; i <= segments; i++) {
        float angle = sn_lerpf(from, to, (float)i / (float)segments);
        sn_vec3 point = sn_vec3_add_scaled(sn_vec3_add_scaled(center, x, cosf(angle)), y, sinf(angle));
        if (i > 0)
            sn_draw_line(list, previous, point, style);
        previous = point;
    }
}

void sn_pen_box(sn_draw_list *list, sn_transform transform, sn_aabb box, sn_line_style style)
{
    sn_vec3 center = sn_aabb_center(box), half = sn_vec3_scale(sn_aabb_size(box), 0.5f), corners[8];
    for (int i = 0; i < 8; i++) {
        sn_vec3 signs = {i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f};
        corners[i] = sn_transform_point(transform, sn_vec3_add(center, sn_vec3_mul(half, signs)));
    }
    for (int i = 0; i < 8; i++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (!(i & axis))
                sn_draw_line(list, corners[i], corners[i | axis], style);
}

// A sphere, a capsule or a cylinder.
static void draw_round_shape(sn_draw_list *list, const sn_shape *shape, sn_transform transform,
                             sn_line_style style)
{
    float radius = sn_shape_radius(shape);
    bool capped = sn_shape_get_type(shape) != SN_SHAPE_CYLINDER;
    float half_length = sn_shape_size(shape).y / 2 - (capped ? radius : 0);
    sn_vec3 x = sn_quat_rotate(transform.rotation, sn_v3(radius, 0, 0));
    sn_vec3 z = sn_quat_rotate(transform.rotation, sn_v3(0, 0, radius));
    for (int end = 0; end < 2; end++) {
        sn_vec3 outwards = sn_quat_rotate(transform.rotation, sn_v3(0, end ? -1.0f : 1.0f, 0));
        sn_vec3 center = sn_vec3_add_scaled(transform.position, outwards, half_length);
        if (end == 0 || half_length > 0)
            sn_pen_arc(list, center, x, z, 0, 2 * SN_PI, style);
        for (int i = 0; i < 2; i++) {
            sn_vec3 across = i ? x : z;
            sn_vec3 rim = sn_vec3_add_scaled(center, across, end ? -1.0f : 1.0f);
            if (capped)
                sn_pen_arc(list, center, across, sn_vec3_scale(outwards, radius), 0, SN_PI, style);
            if (half_length > 0)
                sn_draw_line(list, rim, sn_vec3_add_scaled(rim, outwards, -2 * half_length), style);
        }
    }
}

static void draw_triangles(sn_draw_list *list, const sn_shape *shape, sn_transform transform,
                           sn_line_style style)
{
    const sn_mesh *mesh = sn_draw_list_shape_mesh(list, shape);
    for (int i = 0; mesh && i < 3 * sn_mini(mesh->triangle_count, MAX_WIRE_TRIANGLES); i++) {
        sn_vec3 from = mesh->vertices[mesh->indices[i]].position;
        sn_vec3 to = mesh->vertices[mesh->indices[i % 3 == 2 ? i - 2 : i + 1]].position;
        sn_draw_line(list, sn_transform_point(transform, from), sn_transform_point(transform, to), style);
    }
}

static void draw_part(sn_draw_list *list, const sn_shape *shape, sn_transform transform, sn_line_style style)
{
    if (sn_shape_get_type(shape) == SN_SHAPE_BOX)
        sn_pen_box(list, transform, sn_shape_local_bounds(shape), style);
    else if (sn_shape_radius(shape) > 0)
        draw_round_shape(list, shape, transform, style);
    else
        draw_triangles(list, shape, transform, style);
}

void sn_pen_shape(sn_draw_list *list, const sn_shape *shape, sn_transform transform, sn_line_style style)
{
    if (sn_shape_child_count(shape) == 0)
        draw_part(list, shape, transform, style);
    for (int i = 0; i < sn_shape_child_count(shape); i++) {
        sn_shape_child child = sn_shape_get_child(shape, i);
        draw_part(list, child.shape, sn_transform_mul(transform, child.transform), style);
    }
}

void sn_pen_dot(sn_draw_list *list, sn_vec3 point, float size, sn_color color)
{
    sn_draw_line(list, point, point, sn_pen_on_top(color, size));
}

void sn_pen_arrow(sn_draw_list *list, sn_vec3 from, sn_vec3 offset, sn_color color)
{
    float length = sn_vec3_length(offset), head = fminf(0.3f * length, 0.1f);
    if (length < 1e-3f)
        return;
    sn_vec3 tip = sn_vec3_add(from, offset), base = sn_vec3_add_scaled(tip, offset, -head / length);
    sn_vec3 side = sn_vec3_normalize(sn_vec3_cross(offset, sn_vec3_sub(tip, list->view.position)));
    sn_line_style style = sn_pen_on_top(color, 2);
    sn_draw_line(list, from, tip, style);
    sn_draw_line(list, tip, sn_vec3_add_scaled(base, side, head / 2), style);
    sn_draw_line(list, tip, sn_vec3_add_scaled(base, side, -head / 2), style);
}

void sn_pen_axes(sn_draw_list *list, sn_transform frame, float length)
{
    const sn_vec3 tips[3] = {{length, 0, 0}, {0, length, 0}, {0, 0, length}};
    const uint32_t colors[3] = {0xff4d4d, 0x3ddc5f, 0x3d7bff};
    for (int i = 0; i < 3; i++)
        sn_draw_line(list, frame.position, sn_transform_point(frame, tips[i]),
                     sn_pen_on_top(sn_rgb(colors[i]), 1.5f));
}

bool sn_pen_project(const sn_draw_list *list, sn_vec3 point, float margin, sn_vec2 *at)
{
    float width = (float)list->width, height = (float)list->height;
    return sn_view_to_screen(&list->view, width, height, point, &at->x, &at->y) && at->x > -margin &&
           at->x < width + margin && at->y > -margin && at->y < height + margin;
}

void sn_pen_panel(sn_draw_list *list, sn_rect area)
{
    sn_draw_rect(list, area, 6, sn_color_with_alpha(sn_rgb(0x10161e), 0.86f));
}

sn_text_style sn_pen_text_style(const sn_draw_list *list, sn_color color)
{
    return (sn_text_style){.font = list->mono_font, .size = SN_PEN_TEXT_SIZE, .color = color};
}

void sn_pen_print(sn_draw_list *list, float x, float y, sn_color color, const char *format, ...)
{
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sn_text_style style = sn_pen_text_style(list, color);
    sn_draw_text(list, text, strlen(text), x, y, &style);
}

void sn_pen_label(sn_draw_list *list, sn_vec3 point, sn_color color, const char *format, ...)
{
    sn_vec2 at;
    if (!sn_pen_project(list, point, 0, &at))
        return;
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    float width, height;
    sn_font_measure(list->mono_font, SN_PEN_TEXT_SIZE, text, strlen(text), 0, &width, &height);
    sn_rect area = {at.x - width / 2 - 6, fmaxf(at.y - height - 14, 0), width + 12, height + 8};
    sn_pen_panel(list, area);
    sn_pen_print(list, area.x + 6, area.y + 4, color, "%s", text);
}

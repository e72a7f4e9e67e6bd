// A core context has no wide lines, so each one is clipped and projected here, and drawn as a quad.
#include "render/gl/canvas.h"

#include <cglm/cglm.h>

#include <string.h>

// Lines come this share of their distance nearer, so that one that lies on a surface shows.
#define DEPTH_BIAS 0.004f

// Cuts the line to the view, with a margin for its width. Returns false when nothing is left.
static bool clip(vec4 from, vec4 to)
{
    static const float planes[5][4] = {
        {0, 0, 1, 1}, {1, 0, 0, 1.1f}, {-1, 0, 0, 1.1f}, {0, 1, 0, 1.1f}, {0, -1, 0, 1.1f}};
    for (int i = 0; i < 5; i++) {
        vec4 plane = {planes[i][0], planes[i][1], planes[i][2], planes[i][3]};
        float from_inside = glm_vec4_dot(plane, from), to_inside = glm_vec4_dot(plane, to);
        if (from_inside < 0 && to_inside < 0)
            return false;
        if (from_inside < 0 || to_inside < 0)
            glm_vec4_lerp(from, to, from_inside / (from_inside - to_inside), from_inside < 0 ? from : to);
    }
    return from[3] > 0 && to[3] > 0;
}

static void project(mat4 view_projection, const sn_view *view, sn_vec3 point, vec4 out)
{
    point = sn_vec3_lerp(point, sn_view_eye_for(view, point), DEPTH_BIAS);
    glm_mat4_mulv(view_projection, (vec4){point.x, point.y, point.z, 1}, out);
}

void sn_canvas_add_line(sn_canvas *canvas, sn_vec3 from, sn_vec3 to, float width, sn_color color)
{
    // In pixels. A line of no length still shows, as a square dot.
    float dx = (to.x - from.x) * canvas->width, dy = (to.y - from.y) * canvas->height;
    float length = sqrtf(dx * dx + dy * dy);
    dx = length > 1e-3f ? dx / length : 1;
    dy = length > 1e-3f ? dy / length : 0;
    float half_width = fmaxf(width * canvas->scale, 1) / 2;

    sn_flat_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        sn_vec3 end = i < 2 ? from : to;
        float along = i < 2 ? -half_width : half_width;
        float across = i == 0 || i == 3 ? -half_width - 0.5f : half_width + 0.5f;
        corners[i] =
            (sn_flat_vertex){.position = {end.x + (dx * along - dy * across) * 2 / canvas->width,
                                          end.y + (dy * along + dx * across) * 2 / canvas->height, end.z},
                             .uv = {across, half_width}};
    }
    sn_canvas_add_quad(canvas, corners, color);
}

static sn_vec3 to_device(const vec4 point)
{
    return sn_v3(point[0] / point[3], point[1] / point[3], point[2] / point[3]);
}

static void add_line(sn_canvas *canvas, mat4 view_projection, const sn_line_item *line)
{
    vec4 from, to;
    project(view_projection, &canvas->frame->list->view, line->from, from);
    project(view_projection, &canvas->frame->list->view, line->to, to);
    if (clip(from, to))
        sn_canvas_add_line(canvas, to_device(from), to_device(to), line->style.width, line->style.color);
}

void sn_canvas_draw_lines(sn_canvas *canvas, bool on_top)
{
    mat4 view_projection;
    memcpy(view_projection, canvas->frame->uniforms.view_projection, sizeof view_projection);
    canvas->variant = SN_VARIANT_LINES | (on_top ? 0U : SN_VARIANT_IN_SCENE);
    const sn_line_item *lines = canvas->frame->list->lines.items;
    for (size_t i = 0; i < canvas->frame->list->lines.count; i++)
        if (lines[i].style.on_top == on_top)
            add_line(canvas, view_projection, &lines[i]);
    sn_canvas_flush(canvas);
}

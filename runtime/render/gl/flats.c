// What is drawn over the world. Text, rectangles and images are snapped to the pixels of the target, so that
// they stay crisp.
#include "render/gl/canvas.h"

#include <math.h>

typedef struct text_pen {
    sn_canvas *canvas;
    sn_font *font;
    float pixel_size;
    float x, baseline; // of the line, in pixels
    sn_color color;
    bool halo;
} text_pen;

// `area` is in pixels and `source` in texture coordinates.
static void add_turned(sn_canvas *canvas, sn_rect area, float rotation, sn_rect source, sn_color color)
{
    float cosine = rotation != 0 ? cosf(rotation) : 1, sine = rotation != 0 ? sinf(rotation) : 0;
    sn_flat_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        float u = i == 1 || i == 2 ? 1 : 0, v = i >= 2 ? 1 : 0;
        float dx = (u - 0.5f) * area.width, dy = (v - 0.5f) * area.height;
        float x = area.x + area.width / 2 + dx * cosine - dy * sine;
        float y = area.y + area.height / 2 + dx * sine + dy * cosine;
        corners[i] = (sn_flat_vertex){.position = {2 * x / canvas->width - 1, 1 - 2 * y / canvas->height, 0},
                                      .uv = {source.x + u * source.width, source.y + v * source.height}};
    }
    sn_canvas_add_quad(canvas, corners, color);
}

static void add_from_atlas(sn_canvas *canvas, sn_rect area, sn_rect texels, sn_color color)
{
    if (area.width <= 0 || area.height <= 0 || area.x > canvas->width || area.y > canvas->height ||
        area.x + area.width < 0 || area.y + area.height < 0)
        return;
    sn_rect source = {texels.x / SN_ATLAS_SIZE, texels.y / SN_ATLAS_SIZE, texels.width / SN_ATLAS_SIZE,
                      texels.height / SN_ATLAS_SIZE};
    add_turned(canvas, area, 0, source, color);
}

static sn_rect to_pixels(const sn_canvas *canvas, sn_rect rect)
{
    float left = roundf(rect.x * canvas->scale), top = roundf(rect.y * canvas->scale);
    return (sn_rect){left, top, roundf((rect.x + rect.width) * canvas->scale) - left,
                     roundf((rect.y + rect.height) * canvas->scale) - top};
}

// In nine pieces: the corners, and between them the middle of the sprite, stretched.
static void draw_rect(sn_canvas *canvas, const sn_flat_item *item)
{
    sn_rect area = to_pixels(canvas, item->rect);
    float radius = floorf(fminf(item->fill.radius * canvas->scale, fminf(area.width, area.height) / 2));
    float texels = fminf(fmaxf(radius, 0), SN_ATLAS_LARGEST);
    sn_sprite sprite = sn_atlas_corners(&canvas->atlas, (int)texels);

    const float xs[4] = {0, radius, area.width - radius, area.width};
    const float ys[4] = {0, radius, area.height - radius, area.height};
    const float starts[3] = {0, texels + 1, texels + 2}, spans[3] = {texels, 0, texels};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            sn_rect piece = {area.x + xs[column], area.y + ys[row], xs[column + 1] - xs[column],
                             ys[row + 1] - ys[row]};
            sn_rect source = {(float)sprite.x + starts[column], (float)sprite.y + starts[row], spans[column],
                              spans[row]};
            add_from_atlas(canvas, piece, source, item->fill.color);
        }
    }
}

static void draw_glyph(void *user, uint32_t glyph, float offset)
{
    const text_pen *pen = user;
    float x = pen->x + offset;
    if (x < -2 * pen->pixel_size || x > pen->canvas->width + pen->pixel_size)
        return;
    float drawn_size = fminf(pen->pixel_size, SN_ATLAS_LARGEST), zoom = pen->pixel_size / drawn_size;
    sn_sprite sprite = sn_atlas_glyph(&pen->canvas->atlas, pen->font, glyph, drawn_size, x, pen->halo);
    sn_rect texels = {(float)sprite.x, (float)sprite.y, (float)sprite.width, (float)sprite.height};
    sn_rect area = {floorf(x) + (float)sprite.left * zoom, pen->baseline - (float)sprite.top * zoom,
                    texels.width * zoom, texels.height * zoom};
    add_from_atlas(pen->canvas, area, texels, pen->color);
}

static void draw_text_line(text_pen pen, const sn_text_style *style, const char *text, size_t length)
{
    if (style->align != SN_ALIGN_LEFT) {
        float width = sn_font_lay_out(pen.font, pen.pixel_size, text, length, NULL, NULL);
        pen.x -= style->align == SN_ALIGN_CENTER ? width / 2 : width;
    }
    if (style->shadow) {
        text_pen shadow = pen;
        shadow.halo = true;
        shadow.color = (sn_color){0.03f, 0.06f, 0.12f, 0.55f * pen.color.a * pen.color.a};
        sn_font_lay_out(pen.font, pen.pixel_size, text, length, draw_glyph, &shadow);
    }
    sn_font_lay_out(pen.font, pen.pixel_size, text, length, draw_glyph, &pen);
}

static void draw_text(sn_canvas *canvas, const sn_flat_item *item)
{
    const sn_text_style *style = &item->text.style;
    const char *text = (const char *)canvas->frame->list->characters.items + item->text.offset;
    text_pen pen = {canvas, style->font, style->size * canvas->scale, item->rect.x * canvas->scale,
                    0,      style->color};
    float baseline = item->rect.y + sn_font_ascent(style->font, style->size);

    for (size_t left = item->text.length, next = 0; left > 0; text += next, left -= next) {
        size_t length = sn_font_break_line(style->font, style->size, text, left, style->wrap, &next);
        pen.baseline = roundf(baseline * canvas->scale);
        if (pen.baseline > canvas->height + 2 * pen.pixel_size)
            break;
        if (pen.baseline > -pen.pixel_size)
            draw_text_line(pen, style, text, length);
        baseline += sn_font_line_height(style->font, style->size);
    }
}

static void draw_image(sn_canvas *canvas, const sn_flat_item *item)
{
    const sn_image *image = item->picture.image;
    const sn_image_style *style = &item->picture.style;
    float width = (float)image->width, height = (float)image->height;
    sn_rect source = {style->source.x / width, style->source.y / height, style->source.width / width,
                      style->source.height / height};
    add_turned(canvas, to_pixels(canvas, item->rect), style->rotation, source, style->tint);
}

static sn_vec3 to_device(const sn_canvas *canvas, sn_vec2 point)
{
    return sn_v3(2 * point.x * canvas->scale / canvas->width - 1,
                 1 - 2 * point.y * canvas->scale / canvas->height, 0);
}

// It shares the shader of strokes, as the inside of a wide one.
static void draw_triangle(sn_canvas *canvas, const sn_flat_item *item)
{
    sn_flat_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        sn_vec3 at = to_device(canvas, item->figure.points[i % 3]);
        corners[i] = (sn_flat_vertex){.position = {at.x, at.y, 0}, .uv = {0, 1}};
    }
    sn_canvas_add_quad(canvas, corners, item->figure.color);
}

static unsigned variant_of(const sn_flat_item *item)
{
    if (item->kind == SN_FLAT_STROKE || item->kind == SN_FLAT_TRIANGLE)
        return SN_VARIANT_LINES;
    return item->kind == SN_FLAT_IMAGE ? SN_VARIANT_TEXTURED : 0;
}

static bool share_a_batch(const sn_flat_item *a, const sn_flat_item *b)
{
    if (a->kind != SN_FLAT_IMAGE || b->kind != SN_FLAT_IMAGE)
        return variant_of(a) == variant_of(b);
    return a->picture.image == b->picture.image && a->picture.style.nearest == b->picture.style.nearest;
}

static void start_batch(sn_canvas *canvas, const sn_flat_item *item)
{
    static const sn_wrap_mode clamped[2] = {SN_WRAP_CLAMP, SN_WRAP_CLAMP};
    sn_canvas_flush(canvas);
    canvas->variant = variant_of(item);
    if (item->kind == SN_FLAT_IMAGE)
        sn_bind_image(canvas->frame->uploads, item->picture.image, SN_IMAGE_FLAT, clamped,
                      item->picture.style.nearest);
}

void sn_canvas_draw_flats(sn_canvas *canvas)
{
    const sn_flat_item *items = canvas->frame->list->flats.items;
    for (size_t i = 0; i < canvas->frame->list->flats.count; i++) {
        if (i == 0 || !share_a_batch(&items[i - 1], &items[i]))
            start_batch(canvas, &items[i]);
        switch (items[i].kind) {
        case SN_FLAT_RECT:
            draw_rect(canvas, &items[i]);
            break;
        case SN_FLAT_TEXT:
            draw_text(canvas, &items[i]);
            break;
        case SN_FLAT_IMAGE:
            draw_image(canvas, &items[i]);
            break;
        case SN_FLAT_STROKE:
            sn_canvas_add_line(canvas, to_device(canvas, items[i].figure.points[0]),
                               to_device(canvas, items[i].figure.points[1]), items[i].figure.width,
                               items[i].figure.color);
            break;
        case SN_FLAT_TRIANGLE:
            draw_triangle(canvas, &items[i]);
            break;
        }
    }
    sn_canvas_flush(canvas);
}

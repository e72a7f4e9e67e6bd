// sinew.gfx: text, figures and images over the world.
#include <string.h>

#include "physics/shape.h"
#include "presentation/gfx.h"
#include "presentation/media.h"
#include "presentation/open.h"
#include "render/utf8.h"
#include "support/check.h"
#include "support/color.h"

// A point beside the camera's plane is projected very far out, so such numbers are clamped and not refused.
#define FARTHEST 1e7f

static const option_range RANGE_PIXELS = {0, FARTHEST};

static float check_pixels(lua_State *L, int index, const char *what)
{
    return sn_clampf(check_float(L, index, what), -FARTHEST, FARTHEST);
}

static sn_vec2 check_point(lua_State *L, int index)
{
    float x = check_pixels(L, index, "x");
    return (sn_vec2){x, check_pixels(L, index + 1, "y")};
}

static const char *check_text(lua_State *L, size_t *length)
{
    if (!lua_isstring(L, 1))
        raise_type_error(L, 1, "text", "a string or a number");
    const char *text = lua_tolstring(L, 1, length);
    size_t invalid = sn_utf8_first_invalid(text, *length);
    if (invalid < *length)
        raise_error(L, "text is not valid UTF-8: byte %zu is 0x%02x", invalid + 1,
                    (unsigned char)text[invalid]);
    return text;
}

static void read_font(lua_State *L, int index, const option *row, void *value)
{
    const char *name = check_string(L, index, row->name);
    if (strcmp(name, "sans") == 0 || strcmp(name, "mono") == 0)
        *(sn_font **)value = media_built_in_font(L, name[0] == 'm' ? SN_FONT_MONO : SN_FONT_SANS);
    else
        *(sn_font **)value = check_media(L, index, MEDIA_FONT, row->name)->font;
}

static sn_text_style opt_text_style(lua_State *L, int index, const char *what)
{
    static const option_type font = {read_font};
    static const option_range range_size = {1, 2000};
    static const char *const alignments[] = {"left", "center", "right", NULL};
    static const option rows[] = {
        {"size", &OPTION_FLOAT, offsetof(sn_text_style, size), &range_size},
        {"color", &OPTION_COLOR, offsetof(sn_text_style, color)},
        {"align", &OPTION_CHOICE, offsetof(sn_text_style, align), alignments},
        {"font", &font, offsetof(sn_text_style, font)},
        {"wrap", &OPTION_FLOAT, offsetof(sn_text_style, wrap), &RANGE_PIXELS},
        {"shadow", &OPTION_BOOLEAN, offsetof(sn_text_style, shadow)},
        {0},
    };
    sn_text_style style = sn_default_text_style();
    opt_options(L, index, what, rows, &style);
    return style;
}

static int gfx_text(lua_State *L)
{
    sn_draw_list *list = check_draw_list(L, "gfx.text");
    size_t length;
    const char *text = check_text(L, &length);
    sn_vec2 at = check_point(L, 2);
    sn_text_style style = opt_text_style(L, 4, "gfx.text");
    sn_draw_text(list, text, length, at.x, at.y, &style);
    return 0;
}

static int gfx_text_size(lua_State *L)
{
    size_t length;
    const char *text = check_text(L, &length);
    sn_text_style style = opt_text_style(L, 2, "gfx.text_size");
    float width, height;
    sn_font_measure(style.font ? style.font : media_built_in_font(L, SN_FONT_SANS), style.size, text, length,
                    style.wrap, &width, &height);
    push_float(L, width);
    push_float(L, height);
    return 2;
}

typedef struct figure_style {
    sn_color color;
    float radius, width;
} figure_style;

static const option COLOR_OPTIONS[] = {{"color", &OPTION_COLOR, offsetof(figure_style, color)}, {0}};

static figure_style opt_figure_style(lua_State *L, int index, const char *what, const option *rows)
{
    figure_style style = {sn_rgb(0xffffff), .width = 2};
    opt_options(L, index, what, rows, &style);
    return style;
}

static int gfx_rect(lua_State *L)
{
    static const option rows[] = {{"color", &OPTION_COLOR, offsetof(figure_style, color)},
                                  {"radius", &OPTION_FLOAT, offsetof(figure_style, radius), &RANGE_PIXELS},
                                  {0}};
    sn_draw_list *list = check_draw_list(L, "gfx.rect");
    sn_vec2 at = check_point(L, 1);
    float width = check_pixels(L, 3, "width"), height = check_pixels(L, 4, "height");
    figure_style style = opt_figure_style(L, 5, "gfx.rect", rows);
    sn_draw_rect(list, (sn_rect){at.x, at.y, width, height}, style.radius, style.color);
    return 0;
}

static int gfx_circle(lua_State *L)
{
    sn_draw_list *list = check_draw_list(L, "gfx.circle");
    sn_vec2 at = check_point(L, 1);
    float radius = check_float_in(L, 3, "radius", 0, FARTHEST);
    sn_color color = opt_figure_style(L, 4, "gfx.circle", COLOR_OPTIONS).color;
    sn_draw_rect(list, (sn_rect){at.x - radius, at.y - radius, 2 * radius, 2 * radius}, radius, color);
    return 0;
}

static int gfx_line_2d(lua_State *L)
{
    static const option rows[] = {{"color", &OPTION_COLOR, offsetof(figure_style, color)},
                                  {"width", &OPTION_FLOAT, offsetof(figure_style, width), &RANGE_LINE_WIDTH},
                                  {0}};
    sn_draw_list *list = check_draw_list(L, "gfx.line_2d");
    sn_vec2 from = check_point(L, 1), to = check_point(L, 3);
    figure_style style = opt_figure_style(L, 5, "gfx.line_2d", rows);
    sn_draw_stroke(list, from, to, style.width, style.color);
    return 0;
}

static int gfx_polygon(lua_State *L)
{
    sn_draw_list *list = check_draw_list(L, "gfx.polygon");
    sn_color color = opt_figure_style(L, 2, "gfx.polygon", COLOR_OPTIONS).color;
    int count;
    const sn_vec2 *points = check_points_2d(L, 1, "points", &count);
    sn_vec2 fan[3] = {0};
    for (int i = 0; i < count; i++) {
        fan[1] = fan[2];
        fan[i == 0 ? 0 : 2] = (sn_vec2){sn_clampf((float)points[i].x, -FARTHEST, FARTHEST),
                                        sn_clampf((float)points[i].y, -FARTHEST, FARTHEST)};
        if (i >= 2)
            sn_draw_triangle(list, fan[0], fan[1], fan[2], color);
    }
    return 0;
}

static void read_source(lua_State *L, int index, const option *row, void *value)
{
    float numbers[4];
    check_floats(L, index, row->name, "{ x, y, width, height }", numbers, 4);
    for (int i = 0; i < 4; i++)
        numbers[i] = sn_clampf(numbers[i], -FARTHEST, FARTHEST);
    if (fabsf(numbers[2]) < 1e-3f || fabsf(numbers[3]) < 1e-3f)
        raise_error(L, "%s must have a width and a height", row->name);
    *(sn_rect *)value = (sn_rect){numbers[0], numbers[1], numbers[2], numbers[3]};
}

const option_type OPTION_IMAGE_SOURCE = {read_source};

typedef struct image_def {
    sn_image_style style;
    float width, height; // negative until given
} image_def;

static int gfx_image(lua_State *L)
{
    static const option rows[] = {
        {"width", &OPTION_FLOAT, offsetof(image_def, width), &RANGE_PIXELS},
        {"height", &OPTION_FLOAT, offsetof(image_def, height), &RANGE_PIXELS},
        {"source", &OPTION_IMAGE_SOURCE, offsetof(image_def, style.source)},
        {"color", &OPTION_COLOR, offsetof(image_def, style.tint)},
        {"rotation", &OPTION_FLOAT, offsetof(image_def, style.rotation)},
        {"nearest", &OPTION_BOOLEAN, offsetof(image_def, style.nearest)},
        {0},
    };
    sn_draw_list *list = check_draw_list(L, "gfx.image");
    const sn_image *image = check_media(L, 1, MEDIA_IMAGE, "path")->image;
    sn_vec2 at = check_point(L, 2);
    image_def def = {{{0, 0, (float)image->width, (float)image->height}, sn_rgb(0xffffff)}, -1, -1};
    opt_options(L, 4, "gfx.image", rows, &def);
    // One side alone keeps the proportions.
    float width = fabsf(def.style.source.width), height = fabsf(def.style.source.height);
    float scale = def.width >= 0 ? def.width / width : def.height >= 0 ? def.height / height : 1;
    sn_draw_image(list, image,
                  (sn_rect){at.x, at.y, scale * width, def.height >= 0 ? def.height : scale * height},
                  &def.style);
    return 0;
}

static int gfx_image_size(lua_State *L)
{
    const sn_image *image = check_media(L, 1, MEDIA_IMAGE, "path")->image;
    lua_pushinteger(L, image->width);
    lua_pushinteger(L, image->height);
    return 2;
}

void open_gfx_2d(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"text", gfx_text},     {"text_size", gfx_text_size},   {"rect", gfx_rect},
        {"circle", gfx_circle}, {"line_2d", gfx_line_2d},       {"polygon", gfx_polygon},
        {"image", gfx_image},   {"image_size", gfx_image_size}, {0},
    };
    module_add(L, "gfx", functions, NULL);
}

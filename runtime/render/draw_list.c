#include "render/draw_items.h"

#include <stdlib.h>
#include <string.h>

enum { SHAPE_IDLE_FRAMES = 300 };

sn_draw_list *sn_draw_list_create(void)
{
    sn_draw_list *list = calloc(1, sizeof *list);
    if (!list)
        return NULL;
    list->shape_meshes.release = free;
    list->default_font = sn_font_create_built_in(SN_FONT_SANS);
    list->mono_font = sn_font_create_built_in(SN_FONT_MONO);
    if (!list->default_font || !list->mono_font) {
        sn_draw_list_destroy(list);
        return NULL;
    }
    sn_draw_list_begin(list, 1, 1);
    return list;
}

void sn_draw_list_destroy(sn_draw_list *list)
{
    if (!list)
        return;
    sn_buffer *buffers[] = {&list->meshes,        &list->bones,        &list->lines,         &list->flats,
                            &list->characters,    &list->joints,       &list->hidden_meshes, &list->morphed,
                            &list->morph_weights, &list->surfaces,     &list->uniforms,      &list->lights,
                            &list->sprites,       &list->sprite_groups};
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++)
        sn_buffer_free(buffers[i]);
    sn_cache_clear(&list->shape_meshes);
    sn_font_destroy(list->default_font);
    sn_font_destroy(list->mono_font);
    free(list);
}

void sn_draw_list_begin(sn_draw_list *list, int width, int height)
{
    list->width = sn_maxi(width, 1);
    list->height = sn_maxi(height, 1);
    list->environment = sn_default_environment();
    sn_draw_list_set_view(list, sn_default_view());
    list->meshes.count = list->bones.count = list->lines.count = 0;
    list->flats.count = list->characters.count = list->morphed.count = 0;
    list->surfaces.count = list->uniforms.count = list->lights.count = 0;
    list->sprites.count = list->sprite_groups.count = 0;
    list->time = 0;
    sn_cache_age(&list->shape_meshes, SHAPE_IDLE_FRAMES);
}

void sn_draw_list_set_view(sn_draw_list *list, sn_view view)
{
    list->view = view;
    list->eye_is_inside = false;
}

void sn_draw_list_set_environment(sn_draw_list *list, const sn_environment *environment)
{
    list->environment = *environment;
}

sn_view sn_draw_list_view(const sn_draw_list *list)
{
    return list->view;
}

sn_rect sn_draw_list_area(const sn_draw_list *list)
{
    return (sn_rect){0, 0, (float)list->width, (float)list->height};
}

void sn_draw_line(sn_draw_list *list, sn_vec3 from, sn_vec3 to, sn_line_style style)
{
    sn_line_item *item = SN_BUFFER_ADD(&list->lines, sn_line_item, 1);
    if (item)
        *item = (sn_line_item){from, to, style};
}

static void add_flat(sn_draw_list *list, const sn_flat_item *flat)
{
    sn_flat_item *item = SN_BUFFER_ADD(&list->flats, sn_flat_item, 1);
    if (item)
        *item = *flat;
}

void sn_draw_rect(sn_draw_list *list, sn_rect rect, float corner_radius, sn_color color)
{
    rect = (sn_rect){rect.x + fminf(rect.width, 0), rect.y + fminf(rect.height, 0), fabsf(rect.width),
                     fabsf(rect.height)};
    add_flat(list, &(sn_flat_item){SN_FLAT_RECT, rect, .fill = {color, corner_radius}});
}

sn_text_style sn_default_text_style(void)
{
    return (sn_text_style){.size = 20, .color = {1, 1, 1, 1}, .shadow = true};
}

void sn_draw_text(sn_draw_list *list, const char *text, size_t length, float x, float y,
                  const sn_text_style *style)
{
    sn_flat_item item = {SN_FLAT_TEXT, {x, y}, .text = {list->characters.count, length, *style}};
    if (!style->font)
        item.text.style.font = list->default_font;
    char *copy = length > 0 ? SN_BUFFER_ADD(&list->characters, char, length) : NULL;
    if (copy) {
        memcpy(copy, text, length);
        add_flat(list, &item);
    }
}

void sn_draw_image(sn_draw_list *list, const sn_image *image, sn_rect rect, const sn_image_style *style)
{
    add_flat(list, &(sn_flat_item){SN_FLAT_IMAGE, rect, .picture = {image, *style}});
}

void sn_draw_stroke(sn_draw_list *list, sn_vec2 from, sn_vec2 to, float width, sn_color color)
{
    add_flat(list, &(sn_flat_item){SN_FLAT_STROKE, .figure = {{from, to}, color, width}});
}

void sn_draw_triangle(sn_draw_list *list, sn_vec2 a, sn_vec2 b, sn_vec2 c, sn_color color)
{
    add_flat(list, &(sn_flat_item){SN_FLAT_TRIANGLE, .figure = {{a, b, c}, color}});
}

#include "render/sprite_quads.h"

#include <stdlib.h>
#include <string.h>

typedef struct ranked {
    uint32_t key, index;
} ranked;

static struct sn_quad_end make_end(sn_vec3 middle, sn_vec3 upward, float u, float v, const float color[4],
                                   sn_blend blend)
{
    float alpha = color[3];
    return (struct sn_quad_end){
        middle,
        u,
        upward,
        v,
        {color[0] * alpha, color[1] * alpha, color[2] * alpha, blend == SN_BLEND_ADDITIVE ? 0 : alpha}};
}

static sn_quad face_view(const sn_sprite_item *sprite, sn_view_axes axes, const sn_view *view, sn_blend blend)
{
    sn_vec3 right = axes.right, up = axes.up;
    if (!sn_vec3_equal(sprite->streak, SN_VEC3_ZERO)) {
        sn_vec3 ray = sn_vec3_normalize_or(
            sn_vec3_sub(sprite->position, sn_view_eye_for(view, sprite->position)), axes.forward);
        right = sn_vec3_normalize_or(sn_vec3_reject(sprite->streak, ray), right);
        up = sn_vec3_cross(right, ray);
    } else if (sprite->rotation != 0) {
        float cosine = cosf(sprite->rotation), sine = sinf(sprite->rotation);
        right = sn_vec3_add_scaled(sn_vec3_scale(axes.right, cosine), axes.up, -sine);
        up = sn_vec3_add_scaled(sn_vec3_scale(axes.up, cosine), axes.right, sine);
    }
    up = sn_vec3_scale(up, sprite->size.y / 2);
    right = sn_vec3_scale(right, sprite->size.x / 2);
    sn_vec3 back = sn_vec3_sub(sn_vec3_sub(sprite->position, sprite->streak), right);
    sn_vec3 front = sn_vec3_add(sprite->position, right);
    sn_rect source = sprite->source;
    return (sn_quad){
        {make_end(back, up, source.x, source.y, sprite->color, blend),
         make_end(front, up, source.x + source.width, source.y + source.height, sprite->color, blend)}};
}

// A radix sort, by the upper 24 bits of the squared distance. Returns NULL when memory has run out.
static const ranked *sort_far_to_near(sn_buffer *scratch, const sn_sprite_item *sprites, size_t count,
                                      const sn_view *view)
{
    scratch->count = 0;
    ranked *from = SN_BUFFER_ADD(scratch, ranked, 2 * count);
    if (!from)
        return NULL;
    ranked *to = from + count;
    for (size_t i = 0; i < count; i++) {
        float squared =
            sn_vec3_distance_squared(sprites[i].position, sn_view_eye_for(view, sprites[i].position));
        memcpy(&from[i].key, &squared, sizeof squared);
        from[i] = (ranked){~from[i].key, (uint32_t)i};
    }
    for (int shift = 8; shift < 32; shift += 8) {
        uint32_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i].key >> shift & 255) + 1]++;
        for (int digit = 0; digit < 256; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            to[starts[from[i].key >> shift & 255]++] = from[i];
        ranked *swapped = from;
        from = to;
        to = swapped;
    }
    return from;
}

static void add_sprites(sn_sprite_quads *self, const sn_draw_list *list, const sn_sprite_group *group,
                        sn_quad *quads)
{
    const sn_sprite_item *sprites = (const sn_sprite_item *)list->sprites.items + group->first;
    sn_view_axes axes = sn_view_get_axes(&list->view);
    if (group->style.upright)
        axes.up = SN_VEC3_Y;
    bool order_matters = group->count > 1 && group->style.blend != SN_BLEND_ADDITIVE;
    const ranked *order =
        order_matters ? sort_far_to_near(&self->order, sprites, group->count, &list->view) : NULL;
    for (size_t i = 0; i < group->count; i++)
        quads[i] = face_view(&sprites[order ? order[i].index : i], axes, &list->view, group->style.blend);
}

// Neighbouring quads share their ends. With no image, a trail is the middle of the dot, drawn out.
static void add_trail(const sn_draw_list *list, const sn_sprite_group *group, sn_quad *quads)
{
    const sn_sprite_item *points = (const sn_sprite_item *)list->sprites.items + group->first;
    sn_vec3 side = SN_VEC3_ZERO;
    for (size_t i = 0, last = group->count - 1; i <= last; i++) {
        sn_vec3 along = sn_vec3_sub(points[i + (i < last)].position, points[i - (i > 0)].position);
        sn_vec3 ray = sn_vec3_sub(points[i].position, sn_view_eye_for(&list->view, points[i].position));
        side = sn_vec3_normalize_or(sn_vec3_cross(along, ray), side);
        struct sn_quad_end end =
            make_end(points[i].position, sn_vec3_scale(side, points[i].size.x / 2),
                     group->style.image ? points[i].source.x : 0.5f, 0, points[i].color, group->style.blend);
        if (i < last)
            quads[i].ends[0] = end;
        end.v = 1;
        if (i > 0)
            quads[i - 1].ends[1] = end;
    }
}

static float distance_to(const sn_draw_list *list, const sn_sprite_group *group)
{
    const sn_sprite_item *sprites = (const sn_sprite_item *)list->sprites.items + group->first;
    sn_aabb bounds = SN_AABB_EMPTY;
    for (size_t i = 0; i < group->count; i++)
        bounds = sn_aabb_include(bounds, sprites[i].position);
    sn_vec3 middle = sn_aabb_center(bounds);
    return sn_vec3_distance(middle, sn_view_eye_for(&list->view, middle));
}

static int compare_runs(const void *left, const void *right)
{
    const sn_quad_run *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? 1 : -1;
    return (a->group > b->group) - (a->group < b->group);
}

static void swap_buffers(sn_buffer *a, sn_buffer *b)
{
    sn_buffer held = *a;
    *a = *b;
    *b = held;
}

// Until now, a run's rank is its distance. Each is cut into a run for every layer that it has quads in.
static void split_into_layers(sn_sprite_quads *self, const sn_panes *panes)
{
    self->layers.count = self->spare_quads.count = self->spare_runs.count = 0;
    const sn_quad *quads = self->quads.items;
    const sn_quad_run *runs = self->runs.items;
    uint8_t *layers = SN_BUFFER_ADD(&self->layers, uint8_t, self->quads.count);
    sn_quad *moved = SN_BUFFER_ADD(&self->spare_quads, sn_quad, self->quads.count);
    if (!layers || !moved)
        return;
    for (size_t i = 0; i < self->quads.count; i++) {
        const struct sn_quad_end *ends = quads[i].ends;
        layers[i] = (uint8_t)sn_panes_layer(panes, sn_vec3_lerp(ends[0].middle, ends[1].middle, 0.5f),
                                            sn_vec3_length(ends[0].upward));
    }
    size_t next = 0;
    for (int layer = 0; layer <= panes->count; layer++) {
        for (const sn_quad_run *run = runs; run < runs + self->runs.count; run++) {
            size_t first = next;
            for (size_t i = run->first; i < run->first + run->count; i++)
                if (layers[i] == layer)
                    moved[next++] = quads[i];
            sn_quad_run *part = next > first ? SN_BUFFER_ADD(&self->spare_runs, sn_quad_run, 1) : NULL;
            if (part)
                *part = (sn_quad_run){run->group, sn_panes_rank(panes, layer, (float)run->rank), first,
                                      next - first};
        }
    }
    swap_buffers(&self->quads, &self->spare_quads);
    swap_buffers(&self->runs, &self->spare_runs);
}

void sn_sprite_quads_fill(sn_sprite_quads *quads, const sn_draw_list *list, const sn_panes *panes)
{
    quads->quads.count = quads->runs.count = 0;
    const sn_sprite_group *groups = list->sprite_groups.items;
    sn_quad_run *runs = SN_BUFFER_ADD(&quads->runs, sn_quad_run, list->sprite_groups.count);
    if (!runs)
        return;
    for (size_t i = 0; i < quads->runs.count; i++)
        runs[i] = (sn_quad_run){&groups[i], (double)distance_to(list, &groups[i])};
    qsort(runs, quads->runs.count, sizeof *runs, compare_runs);
    for (sn_quad_run *run = runs; run < runs + quads->runs.count; run++) {
        run->first = quads->quads.count;
        sn_quad *added = SN_BUFFER_ADD(&quads->quads, sn_quad, run->group->count - run->group->is_trail);
        run->count = quads->quads.count - run->first;
        if (added && run->group->is_trail)
            add_trail(list, run->group, added);
        else if (added)
            add_sprites(quads, list, run->group, added);
    }
    if (panes->count > 0)
        split_into_layers(quads, panes);
    else
        for (size_t i = 0; i < quads->runs.count; i++)
            runs[i].rank = sn_panes_rank(panes, 0, (float)runs[i].rank);
}

void sn_sprite_quads_free(sn_sprite_quads *quads)
{
    sn_buffer_free(&quads->quads);
    sn_buffer_free(&quads->runs);
    sn_buffer_free(&quads->order);
    sn_buffer_free(&quads->layers);
    sn_buffer_free(&quads->spare_quads);
    sn_buffer_free(&quads->spare_runs);
}

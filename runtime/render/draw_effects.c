// Turns lights, particles, billboards and trails into the items of a draw list.
#include "render/draw_items.h"
#include "simulation/lights.h"
#include "simulation/particles.h"

#include <sinew/simulation/simulation.h>

#include <string.h>

// A light with no range ends where it would show a white wall this bright, as in Blender's Eevee.
#define FAINTEST 0.01f

static void add_light(sn_draw_list *list, const sn_simulation *simulation, const sn_light *light, float alpha)
{
    const sn_light_def *def = &light->def;
    float color[4];
    sn_color_to_linear(def->color.value, color);
    sn_vec3 power = sn_vec3_scale(sn_v3(color[0], color[1], color[2]), def->intensity);
    float shown = sn_vec3_largest(power) * list->environment.exposure / SN_PI;
    sn_light_item *item = def->enabled && shown > 0 ? SN_BUFFER_ADD(&list->lights, sn_light_item, 1) : NULL;
    if (!item)
        return;
    sn_mount mount = def->mount;
    if (mount.kind == light->previous.kind && sn_handle_equal(mount.parent, light->previous.parent)) {
        mount.position = sn_vec3_lerp(light->previous.position, mount.position, alpha);
        mount.offset = sn_vec3_lerp(light->previous.offset, mount.offset, alpha);
        mount.direction = sn_vec3_normalize_or(
            sn_vec3_lerp(light->previous.direction, mount.direction, alpha), mount.direction);
    }
    float range = def->range < 0 ? sqrtf(shown / FAINTEST) : def->range;
    *item = (sn_light_item){.position = sn_mount_position(simulation, &mount, alpha),
                            .range = sn_clampf(range, SN_MIN_LIGHT_RANGE, SN_MAX_LIGHT_RANGE),
                            .radius = def->radius,
                            .power = power,
                            .direction = sn_mount_direction(simulation, &mount, alpha),
                            .angle = def->type == SN_LIGHT_SPOT ? def->angle : SN_PI,
                            .inner_angle = def->inner_angle < 0 ? 0.75f * def->angle : def->inner_angle,
                            .shadows = def->shadows};
}

void sn_draw_lights(sn_draw_list *list, const sn_simulation *simulation, float alpha)
{
    const sn_roster *lights = &sn_simulation_appearances(simulation)->lights;
    for (sn_handle id = {0}; !sn_handle_is_null(id = sn_roster_next(lights, id));) {
        const sn_light *light = sn_light_find(simulation, id);
        if (light)
            add_light(list, simulation, light, alpha);
    }
}

void sn_sprite_color(sn_color color, float brightness, float linear[4])
{
    sn_color_to_linear(color, linear);
    for (int i = 0; i < 3; i++)
        linear[i] *= brightness;
}

static void mix_colors(const float *from, const float *to, float share, float *mixed)
{
    for (int i = 0; i < 4; i++)
        mixed[i] = sn_lerpf(from[i], to[i], share);
}

// The sprites from `first` on become a group.
static bool add_group(sn_draw_list *list, size_t first, const sn_sprite_style *style, bool is_trail)
{
    size_t count = list->sprites.count - first;
    sn_sprite_group *group = count > 0 ? SN_BUFFER_ADD(&list->sprite_groups, sn_sprite_group, 1) : NULL;
    if (group)
        *group = (sn_sprite_group){first, count, *style, is_trail};
    return group != NULL;
}

void sn_draw_billboard(sn_draw_list *list, const sn_sprite_item *sprite, const sn_sprite_style *style)
{
    sn_sprite_item *item = SN_BUFFER_ADD(&list->sprites, sn_sprite_item, 1);
    if (!item)
        return;
    *item = *sprite;
    add_group(list, list->sprites.count - 1, style, false);
}

sn_sprite_item *sn_draw_trail_begin(sn_draw_list *list, int count, const sn_sprite_style *style)
{
    size_t first = list->sprites.count;
    sn_sprite_item *points = count >= 2 ? SN_BUFFER_ADD(&list->sprites, sn_sprite_item, (size_t)count) : NULL;
    if (!points || !add_group(list, first, style, true))
        return NULL;
    return memset(points, 0, (size_t)count * sizeof *points);
}

void sn_draw_trail_end(sn_draw_list *list, const sn_trail_look *look)
{
    const sn_sprite_group *group =
        (sn_sprite_group *)list->sprite_groups.items + list->sprite_groups.count - 1;
    sn_sprite_item *points = (sn_sprite_item *)list->sprites.items + group->first;
    for (size_t i = 1; i < group->count; i++)
        points[i].source.x =
            points[i - 1].source.x + sn_vec3_distance(points[i - 1].position, points[i].position);
    float length = sn_maxf(points[group->count - 1].source.x, 1e-9f);
    for (size_t i = 0; i < group->count; i++) {
        float share = points[i].source.x /= length;
        points[i].size.x = sn_lerpf(look->widths[0], look->widths[1], share);
        mix_colors(look->colors[0], look->colors[1], share, points[i].color);
    }
}

// What the particles of a batch have in common.
typedef struct batch_view {
    const sn_particle_batch *batch;
    const int *frames;
    sn_vec3 across, up; // with its direction, these are orthonormal
    float lowest_cosine;
    float colors[2][4];
} batch_view;

// Evenly over the cap of the sphere about the batch's direction that reaches down to a cosine.
static sn_vec3 pick_direction(const batch_view *view, float lowest_cosine, const float chances[2])
{
    float cosine = sn_lerpf(1, lowest_cosine, chances[0]), sine = sqrtf(sn_maxf(1 - cosine * cosine, 0));
    float turn = 2 * SN_PI * chances[1];
    sn_vec3 aside = sn_vec3_add_scaled(sn_vec3_scale(view->across, cosf(turn)), view->up, sinf(turn));
    return sn_vec3_add_scaled(sn_vec3_scale(view->batch->direction, cosine), aside, sine);
}

// The exact solution of v' = a - drag v. With x = drag * age, the distances per unit of first velocity and
// of acceleration are age (1 - e^-x) / x and age^2 (x - 1 + e^-x) / x^2, which need their series near 0.
static void fly(const sn_particle_batch *batch, sn_vec3 velocity, float age, sn_sprite_item *sprite)
{
    float x = batch->style.drag * age;
    float second = x < 0.1f ? 0.5f - x * (1.0f / 6 - x / 24) : (x - 1 + expf(-x)) / (x * x);
    float first = x < 0.1f ? 1 - x * second : (1 - expf(-x)) / x;
    sprite->position = sn_vec3_add_scaled(sprite->position, velocity, age * first);
    sprite->position = sn_vec3_add_scaled(sprite->position, batch->acceleration, age * age * second);
    velocity = sn_vec3_add_scaled(sn_vec3_scale(velocity, 1 - x * first), batch->acceleration, age * first);
    sprite->streak = sn_vec3_scale(velocity, batch->style.stretch);
}

static sn_rect frame_at(const int frames[2], float share)
{
    int frame = sn_mini((int)(share * (float)(frames[0] * frames[1])), frames[0] * frames[1] - 1);
    int column = frame % frames[0], row = frame / frames[0];
    float width = 1 / (float)frames[0], height = 1 / (float)frames[1];
    return (sn_rect){(float)column * width, (float)row * height, width, height};
}

// False if it is not alive.
static bool find_particle(const batch_view *view, int index, double time, sn_sprite_item *sprite)
{
    const sn_particle_batch *batch = view->batch;
    const sn_particle_style *style = &batch->style;
    float flight[4], looks[4], start[4], age = sn_particle_age(batch, index, time);
    sn_particle_chances(batch, index, 0, flight);
    float lifetime = sn_spread_at(style->lifetime, flight[0]), share = age / lifetime;
    if (age < 0 || age >= lifetime)
        return false;

    sprite->position = sn_vec3_lerp(batch->from, batch->to, sn_particle_place(batch, index));
    if (style->radius > 0) {
        sn_particle_chances(batch, index, 2, start);
        sprite->position = sn_vec3_add_scaled(sprite->position, pick_direction(view, -1, start),
                                              style->radius * cbrtf(start[2]));
    }
    sn_vec3 direction = pick_direction(view, view->lowest_cosine, flight + 2);
    fly(batch, sn_vec3_scale(direction, sn_spread_at(style->speed, flight[1])), age, sprite);

    sn_particle_chances(batch, index, 1, looks);
    float size = sn_spread_at(style->size, looks[0]);
    if (style->end_size.low >= 0)
        size = sn_lerpf(size, sn_spread_at(style->end_size, looks[0]), share);
    sprite->size = (sn_vec2){size, size};
    bool spins = style->spin.low != 0 || style->spin.high != 0;
    sprite->rotation = spins ? 2 * SN_PI * looks[1] + sn_spread_at(style->spin, looks[2]) * age : 0;
    sprite->source = frame_at(view->frames, share);
    mix_colors(view->colors[0], view->colors[1], share, sprite->color);
    return true;
}

static void add_batch(sn_draw_list *list, const sn_emitter *emitter, const sn_particle_batch *batch)
{
    const sn_particle_style *style = &batch->style;
    batch_view view = {batch, emitter->def.frames, sn_vec3_perpendicular(batch->direction),
                       .lowest_cosine = cosf(style->spread)};
    view.up = sn_vec3_cross(batch->direction, view.across);
    sn_sprite_color(style->color.value, style->brightness, view.colors[0]);
    sn_sprite_color(style->end_color.is_given ? style->end_color.value
                                              : sn_color_with_alpha(style->color.value, 0),
                    style->brightness, view.colors[1]);

    sn_sprite_item *sprites = SN_BUFFER_ADD(&list->sprites, sn_sprite_item, (size_t)batch->count);
    if (!sprites)
        return;
    int alive = 0;
    for (int i = 0; i < batch->count; i++)
        alive += find_particle(&view, i, list->time, &sprites[alive]);
    list->sprites.count -= (size_t)(batch->count - alive);
}

void sn_draw_particles(sn_draw_list *list, const sn_simulation *simulation)
{
    const sn_roster *emitters = &sn_simulation_appearances(simulation)->emitters;
    for (sn_handle id = {0}; !sn_handle_is_null(id = sn_roster_next(emitters, id));) {
        const sn_emitter *emitter = sn_roster_find(emitters, id);
        const sn_emitter_def *def = &emitter->def;
        size_t first = list->sprites.count;
        for (int i = 0; i < emitter->batches.count; i++)
            add_batch(list, emitter, &emitter->batches.items[i]);
        add_group(list, first,
                  &(sn_sprite_style){def->image ? *def->image : NULL, def->blend, def->lit, def->nearest},
                  false);
    }
}

// The table has a texel for each cell, with the first and the end of its entries; then the lights; then the
// entries, four to a texel, each of which is the place of a light's first texel.
#include "render/gl/lights.h"

#include <string.h>

typedef struct stored_light {
    sn_vec3 position;
    float inverse_squared_range;
    sn_vec3 cone_axis; // a ray's share of the beam is its dot product with this, plus the offset
    float cone_offset;
    sn_vec3 power;
    float shadow_strength;
    float shadow_lookup[4];
} stored_light;

enum { TEXELS_PER_LIGHT = sizeof(stored_light) / sizeof(float[4]) };

static stored_light store_light(const sn_light_item *light, const sn_local_shadows *shadows)
{
    stored_light stored = {light->position, 1 / (light->range * light->range), .cone_offset = 1,
                           .power = light->power};
    if (light->angle < SN_PI) {
        float scale = 1 / sn_maxf(cosf(light->inner_angle) - cosf(light->angle), 0.001f);
        stored.cone_axis = sn_vec3_scale(light->direction, scale);
        stored.cone_offset = -cosf(light->angle) * scale;
    }
    for (const sn_light_shadow *cube = shadows->cubes; cube < shadows->cubes + SN_MAX_SHADOWED_LIGHTS;
         cube++) {
        if (cube->light == light) {
            stored.shadow_strength = cube->strength;
            memcpy(stored.shadow_lookup, cube->lookup, sizeof cube->lookup);
        }
    }
    return stored;
}

void sn_light_table_upload(sn_light_table *lights, const sn_frame *frame, const sn_local_shadows *shadows)
{
    if (!(frame->variant & SN_VARIANT_LIGHTS))
        return;
    const sn_light_grid *grid = &lights->grid;
    sn_light_grid_fill(&lights->grid, frame->list);
    size_t first_entry = 4 * (SN_GRID_CELLS + TEXELS_PER_LIGHT * frame->list->lights.count);
    size_t texels = (first_entry + grid->lights.count + 3) / 4;
    lights->floats.count = 0;
    float *floats = SN_BUFFER_ADD(&lights->floats, float, 4 * texels);
    if (!floats)
        return;
    memset(floats, 0, texels * sizeof(float[4]));
    for (size_t cell = 0; cell < SN_GRID_CELLS; cell++)
        for (size_t end = 0; end < 2; end++)
            floats[4 * cell + end] = (float)(first_entry + grid->starts[cell + end]);
    for (size_t i = 0; i < frame->list->lights.count; i++) {
        stored_light stored = store_light((const sn_light_item *)frame->list->lights.items + i, shadows);
        memcpy(floats + 4 * (SN_GRID_CELLS + TEXELS_PER_LIGHT * i), &stored, sizeof stored);
    }
    for (size_t i = 0; i < grid->lights.count; i++)
        floats[first_entry + i] =
            (float)(SN_GRID_CELLS + TEXELS_PER_LIGHT * ((const uint16_t *)grid->lights.items)[i]);
    sn_table_upload(&lights->table, SN_UNIT_LIGHTS, floats, texels);
}

void sn_light_table_free(sn_light_table *lights)
{
    sn_light_grid_free(&lights->grid);
    sn_buffer_free(&lights->floats);
    sn_table_free(&lights->table);
}

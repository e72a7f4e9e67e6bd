// Shadow maps: the sun's cascades, the maps that keep the sky's light out of rooms, and a cube of six for
// each of the nearest lights. A map is drawn again only when its light or one of its casters has changed.
#pragma once

#include "render/gl/meshes.h"

enum { SN_MAX_SHADOWED_LIGHTS = 8, SN_MAX_SHADOW_LAYERS = SN_SKY_DIRECTIONS + 6 * SN_MAX_SHADOWED_LIGHTS };

typedef enum sn_shadow_source { SN_FROM_SUN, SN_FROM_SKY, SN_FROM_LIGHT } sn_shadow_source;

// An array of them. All zero is an empty one.
typedef struct sn_shadow_maps {
    GLuint framebuffer, texture;
    int size, layers;
    uint64_t contents[SN_MAX_SHADOW_LAYERS]; // a hash of what each holds
    sn_buffer casters;                       // const sn_mesh_item *: of the one to be drawn next
} sn_shadow_maps;

// Makes room for at least that many, on a texture unit.
void sn_shadow_maps_reserve(sn_shadow_maps *maps, int unit, int size, int layers);
void sn_shadow_maps_free(sn_shadow_maps *maps);

// Drawing takes the casters that have been added, and may leave its own framebuffer bound.
void sn_shadow_maps_add_caster(sn_shadow_maps *maps, const sn_mesh_item *item);
void sn_shadow_maps_draw(sn_shadow_maps *maps, sn_mesh_passes *passes, const sn_frame *frame, int layer,
                         const float *map_from_world, sn_shadow_source source);

void sn_draw_sun_shadows(sn_shadow_maps *maps, sn_mesh_passes *passes, const sn_frame *frame);

typedef struct sn_light_shadow {
    const sn_light_item *light; // NULL for a cube that is not in use
    sn_vec3 position;           // where its light last was
    float strength;             // below 1 as it is about to give way to another light's
    float lookup[3];            // as cube_shadow takes it, in lighting.glsl
} sn_light_shadow;

// All zero is a new one.
typedef struct sn_local_shadows {
    sn_shadow_maps maps; // the sky's, and then the cubes
    sn_light_shadow cubes[SN_MAX_SHADOWED_LIGHTS];
    sn_buffer nearby; // const sn_mesh_item *: the casters in one light's range
} sn_local_shadows;

void sn_draw_local_shadows(sn_local_shadows *shadows, sn_mesh_passes *passes, const sn_frame *frame);
void sn_local_shadows_free(sn_local_shadows *shadows);

// How one mesh is drawn: its model's material, with a game's laid over it.
#pragma once

#include "render/game_shader.h"
#include "simulation/materials.h"

// The base colour's comes after the maps.
enum { SN_LAYER_COLOR = SN_MAP_COUNT, SN_LAYER_COUNT };

typedef struct sn_surface_layer {
    const sn_image *image; // NULL for none
    sn_material_map map;
} sn_surface_layer;

typedef struct sn_surface {
    // These two name it, and are only compared.
    const sn_material *own;
    const sn_game_material *game;

    float color[4], emissive[3]; // linear
    float roughness, metallic, cutoff;
    sn_blend blend;
    bool unlit, double_sided, shadows;
    bool is_physical; // even under simple lighting
    sn_surface_layer layers[SN_LAYER_COUNT];
    const sn_game_shader *shader;
    uint32_t uniforms; // with a shader: its place in the draw list's
} sn_surface;

// `model` and `own` are NULL for a shape, and `game` may be NULL. It leaves `uniforms` to the caller.
sn_surface sn_surface_make(const sn_model *model, const sn_material *own, const sn_game_material *game);

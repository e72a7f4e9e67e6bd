#include "render/surface.h"

#include <sinew/model/source.h>

#include <string.h>

static const sn_material shape_material = {
    .color = {1, 1, 1, 1}, .roughness = 0.55f, .image = -1, .alpha_cutoff = 0.5f};

static void take_own(sn_surface *surface, const sn_model *model, const sn_material *own)
{
    memcpy(surface->color, own->color, sizeof own->color);
    memcpy(surface->emissive, own->emissive, sizeof own->emissive);
    surface->roughness = own->roughness;
    surface->metallic = own->metallic;
    surface->cutoff = own->alpha_cutoff;
    surface->blend = (sn_blend)own->alpha_mode;
    surface->unlit = own->unlit;
    if (own->unlit) // as glTF has it; a game's emission still shows
        memset(surface->emissive, 0, sizeof surface->emissive);
    if (!model)
        return;
    if (own->image >= 0) {
        sn_surface_layer *layer = &surface->layers[SN_LAYER_COLOR];
        *layer = (sn_surface_layer){&model->images[own->image], sn_default_material_map(own->image)};
        layer->map.nearest = own->nearest;
        memcpy(layer->map.wrap, own->wrap, sizeof own->wrap);
    }
    for (int kind = 0; kind < SN_MAP_COUNT; kind++) {
        if (own->maps[kind].is_used) {
            surface->layers[kind] =
                (sn_surface_layer){&model->images[own->maps[kind].image], own->maps[kind]};
            surface->is_physical = true;
        }
    }
}

static void lay_images_over(sn_surface *surface, const sn_game_material_def *def)
{
    for (int kind = 0; kind < SN_LAYER_COUNT; kind++) {
        sn_image_file file = kind == SN_LAYER_COLOR ? def->image : def->maps[kind];
        sn_surface_layer *layer = &surface->layers[kind];
        if (file)
            *layer = (sn_surface_layer){*file, sn_default_material_map(0)};
        layer->map.nearest |= def->nearest;
        for (int column = 0; column < 3; column++) {
            layer->map.uv_matrix[0][column] *= def->tiling.x;
            layer->map.uv_matrix[1][column] *= def->tiling.y;
        }
    }
    surface->layers[SN_MAP_NORMAL].map.strength *= def->normal_strength;
}

// A factor that is left out beside its image leaves the image as it is.
static void lay_over(sn_surface *surface, const sn_game_material_def *def)
{
    if (def->color.is_given)
        sn_color_to_linear(def->color.value, surface->color);
    if (def->emission.is_given || def->maps[SN_MAP_EMISSION]) {
        float linear[4];
        sn_color_to_linear(def->emission.is_given ? def->emission.value : sn_rgb(0xffffff), linear);
        memcpy(surface->emissive, linear, sizeof surface->emissive);
        surface->layers[SN_MAP_EMISSION].image = NULL;
    }
    for (int i = 0; i < 3; i++)
        surface->emissive[i] *= def->emission_strength;
    if (def->roughness >= 0 || def->maps[SN_MAP_ROUGHNESS])
        surface->roughness = def->roughness >= 0 ? def->roughness : 1;
    if (def->metallic >= 0)
        surface->metallic = def->metallic;
    if (def->blend != SN_BLEND_NOT_GIVEN) {
        surface->blend = def->blend;
        surface->cutoff = def->cutoff;
    } else if (def->color.is_given && def->color.value.a < 1) {
        surface->blend = SN_BLEND_ALPHA;
    }
    surface->unlit |= def->unlit;
    surface->double_sided |= def->double_sided;
    surface->shadows = def->shadows && surface->blend != SN_BLEND_ADDITIVE;
    surface->is_physical = true;
    surface->shader = def->shader ? *def->shader : NULL;
    lay_images_over(surface, def);
}

sn_surface sn_surface_make(const sn_model *model, const sn_material *own, const sn_game_material *game)
{
    sn_surface surface = {own, game, .double_sided = own && own->double_sided, .shadows = true};
    if (own && !(game && sn_game_material_replaces(&game->def)))
        take_own(&surface, model, own);
    else
        take_own(&surface, NULL, &shape_material);
    if (game)
        lay_over(&surface, &game->def);
    return surface;
}

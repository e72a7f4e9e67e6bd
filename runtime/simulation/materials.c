#include "simulation/materials.h"

#include <string.h>

sn_game_material_def sn_default_game_material_def(void)
{
    return (sn_game_material_def){.roughness = -1,
                                  .metallic = -1,
                                  .emission_strength = 1,
                                  .normal_strength = 1,
                                  .cutoff = 0.5f,
                                  .tiling = {1, 1},
                                  .blend = SN_BLEND_NOT_GIVEN,
                                  .shadows = true};
}

static sn_handle find_named(const sn_named_materials *list, const char *name)
{
    for (int i = 0; name && i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0)
            return list->items[i].material;
    return SN_HANDLE_NULL;
}

sn_handle sn_choose_material(const sn_material_choice *choice, const sn_model *model, const sn_mesh *mesh)
{
    const sn_material *own = &model->materials[mesh->material];
    sn_handle found = choice->by_name ? find_named(choice->by_name, own->name) : SN_HANDLE_NULL;
    for (int node = mesh->node; choice->by_name && node >= 0 && sn_handle_is_null(found);
         node = model->nodes[node].parent)
        found = find_named(choice->by_name, model->nodes[node].name);
    if (sn_handle_is_null(found))
        found = choice->all;
    return sn_handle_is_null(found) ? (sn_handle){(uint32_t)own->tag, (uint32_t)(own->tag >> 32)} : found;
}

// Morphing is done here, once a frame, and not in the vertex shader. It then costs only the vertices that the
// weights in use move, plus one copy of the mesh, and every shadow cascade shares the result.
#include "render/draw_items.h"

void sn_morph_item(sn_draw_list *list, sn_mesh_item *item, const float *weights, float scale)
{
    const sn_mesh *mesh = item->mesh;
    bool is_changed = false;
    float reach = 0;
    for (int i = 0; i < mesh->target_count; i++) {
        int morph = mesh->targets[i].morph;
        float change = fabsf(weights[morph] - item->model->morphs[morph].default_weight);
        is_changed |= change > 0;
        reach += change * mesh->target_reaches[i];
    }
    size_t first = list->morphed.count;
    sn_vertex *vertices =
        is_changed ? SN_BUFFER_ADD(&list->morphed, sn_vertex, (size_t)mesh->vertex_count) : NULL;
    if (!vertices)
        return;
    sn_model_morph_mesh(item->model, mesh, weights, vertices);
    item->key.owner = SN_KEY_MORPHED_MESH;
    item->first_morphed = (uint32_t)first;
    item->radius += reach * scale;
}

#include "character/records.h"
#include "core/scratch.h"
#include <sinew/character/inspect.h>
#include <sinew/character/morph.h>
#include <sinew/character/skin.h>

sn_skin_size sn_character_skin_size(const sn_cast *cast, sn_character_id id)
{
    const sn_model *model = sn_character_model(cast, id);
    sn_skin_size size = {0};
    for (int i = 0; model && i < model->mesh_count; i++) {
        if (sn_character_is_node_visible(cast, id, model->meshes[i].node)) {
            size.point_count += model->meshes[i].vertex_count;
            size.triangle_count += model->meshes[i].triangle_count;
        }
    }
    return size;
}

void sn_character_triangles(const sn_cast *cast, sn_character_id id, sn_vec3 *points, uint32_t *indices)
{
    const sn_character *character = sn_find_character(cast, id);
    if (!character)
        return;
    const sn_model *model = character->def.model;
    sn_scratch *scratch = cast->env.context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    sn_affine *joints = SN_SCRATCH_NEW(scratch, sn_affine, model->joint_count);
    sn_character_joint_matrices(cast, id, 1, joints);
    float *weights = SN_SCRATCH_NEW(scratch, float, model->morph_count);
    sn_character_morph_weights(cast, id, 1, weights);
    uint32_t count = 0;
    for (const sn_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        if (!sn_character_is_node_visible(cast, id, mesh->node))
            continue;
        for (int i = 0; indices && i < 3 * mesh->triangle_count; i++)
            *indices++ = count + mesh->indices[i];
        sn_vec3 *own = points + count;
        sn_model_skin_mesh(model, mesh, weights, joints, own);
        for (int i = 0; !mesh->influences && i < mesh->vertex_count; i++)
            own[i] = sn_model_to_world(&character->figure, own[i]);
        count += (uint32_t)mesh->vertex_count;
    }
    sn_scratch_release(scratch, mark);
}

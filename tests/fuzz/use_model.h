// Uses all of a model that loaded, as a game would, so that the sanitizers see a bad index or size in it.
#pragma once

#include <sinew/animation/clip_set.h>
#include <sinew/model/source.h>

#include <stdlib.h>

static inline void pose_meshes(const sn_model *model, int clip)
{
    sn_affine *joints = calloc((size_t)model->joint_count + 1, sizeof *joints);
    if (!joints || !sn_model_sample(model, clip, 0.3f, joints))
        abort();
    for (const sn_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        if (mesh->material < 0 || mesh->material >= model->material_count ||
            model->materials[mesh->material].image >= model->image_count)
            abort();
        for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++) {
            if (mesh->indices[i] >= (uint32_t)mesh->vertex_count)
                abort();
            sn_model_skin_vertex(model, mesh, (int)mesh->indices[i], joints);
        }
    }
    free(joints);
}

// Destroys it too. NULL is allowed.
static inline void use_model(sn_model *model)
{
    if (!model)
        return;
    pose_meshes(model, model->clip_count - 1);
    if (model->clip_count > 0)
        sn_clip_set_motion(model->clip_set, 0, 0.25, 1.5);
    sn_model_triangles triangles;
    if (sn_model_triangles_create(model, &triangles))
        sn_model_triangles_destroy(&triangles);
    sn_model_destroy(sn_model_create_part(model, model->node_count / 2, NULL));
    if (model->clip_count > 0) {
        sn_clip_rename rename = {model->clips[0].name, "borrowed"};
        sn_borrowed_clips borrowed = {model, &rename, 1, .only_renamed = true};
        sn_model_options options = {.scale = 2, .borrowed = &borrowed, .borrowed_count = 1};
        sn_model_destroy(sn_model_create_variant(model, &options, NULL));
    }
    sn_model_destroy(model);
}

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
    float weights[SN_MAX_MORPHS];
    sn_model_sample_morphs(model, clip, 0.3f, weights);
    for (const sn_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        if (mesh->material < 0 || mesh->material >= model->material_count ||
            model->materials[mesh->material].image >= model->image_count)
            abort();
        for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++) {
            if (mesh->indices[i] >= (uint32_t)mesh->vertex_count)
                abort();
            sn_model_skin_vertex(model, mesh, (int)mesh->indices[i], joints);
        }
        sn_vertex *vertices = calloc((size_t)mesh->vertex_count, sizeof *vertices);
        if (!vertices)
            abort();
        sn_model_morph_mesh(model, mesh, weights, vertices);
        free(vertices);
    }
    free(joints);
}

static inline void lend_first_clip(const sn_model *lender, const sn_model *model)
{
    if (lender->clip_count == 0)
        return;
    sn_clip_rename rename = {lender->clips[0].name, "borrowed"};
    sn_borrowed_clips borrowed = {lender, &rename, 1, .only_renamed = true};
    sn_model_options options = {.scale = 2, .borrowed = &borrowed, .borrowed_count = 1};
    sn_model_destroy(sn_model_create_variant(model, &options, NULL));
}

// The least that is a humanoid, with a clip that holds its rest pose.
static inline sn_model *create_stick_figure(void)
{
    static const struct {
        const char *name;
        int parent;
        float x, y;
    } joints[] = {
        {"pelvis", -1, 0, 1},    {"trunk", 0, 0, 0.4f},    {"head", 1, 0, 0.3f},     {"arm_l", 1, 0.2f, 0},
        {"elbow_l", 3, 0.3f, 0}, {"arm_r", 1, -0.2f, 0},   {"elbow_r", 5, -0.3f, 0}, {"femur_l", 0, 0.1f, 0},
        {"knee_l", 7, 0, -0.5f}, {"femur_r", 0, -0.1f, 0}, {"knee_r", 9, 0, -0.5f},
    };
    enum { COUNT = sizeof joints / sizeof *joints };
    sn_source_node nodes[COUNT];
    for (int i = 0; i < COUNT; i++) {
        nodes[i] = (sn_source_node){joints[i].name, joints[i].parent, SN_TRS_IDENTITY, .is_joint = true};
        nodes[i].local.position = sn_v3(joints[i].x, joints[i].y, 0);
    }
    sn_model_source source = sn_default_model_source();
    source.nodes = nodes;
    source.node_count = COUNT;
    source.clips = &(sn_clip_def){.name = "still", .duration = 0.1f};
    source.clip_count = 1;
    sn_model *model = sn_model_create(&source, NULL, NULL);
    if (!model || !model->humanoid.found)
        abort();
    return model;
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
    lend_first_clip(model, model);
    if (model->humanoid.found) {
        sn_model *other = create_stick_figure();
        lend_first_clip(model, other);
        lend_first_clip(other, model);
        sn_model_destroy(other);
    }
    sn_model_destroy(model);
}

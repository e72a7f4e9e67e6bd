// Where a mesh's vertices go: morphed first, then skinned.
#include <sinew/model/model.h>

#include "model/normals.h"

#include <string.h>

static sn_vec3 skin_point(const sn_model *model, const sn_mesh *mesh, int vertex, sn_vec3 position,
                          const sn_affine *joints)
{
    if (!mesh->influences)
        return position;
    const sn_influences *influences = &mesh->influences[vertex];
    sn_vec3 sum = {0, 0, 0};
    for (int i = 0; i < SN_MAX_INFLUENCES && influences->weights[i] > 0; i++) {
        const sn_bone *bone = &model->bones[influences->bones[i]];
        sn_vec3 moved = sn_affine_point(&joints[bone->joint], sn_affine_point(&bone->inverse_bind, position));
        sum = sn_vec3_add(sum, sn_vec3_scale(moved, influences->weights[i]));
    }
    return sum;
}

sn_vec3 sn_model_skin_vertex(const sn_model *model, const sn_mesh *mesh, int vertex, const sn_affine *joints)
{
    return skin_point(model, mesh, vertex, mesh->vertices[vertex].position, joints);
}

// A mesh's vertices hold the default weight already.
static float added_weight(const sn_model *model, const sn_morph_target *target, const float *weights)
{
    return weights ? weights[target->morph] - model->morphs[target->morph].default_weight : 0;
}

void sn_model_skin_mesh(const sn_model *model, const sn_mesh *mesh, const float *weights,
                        const sn_affine *joints, sn_vec3 *points)
{
    for (int i = 0; i < mesh->vertex_count; i++)
        points[i] = mesh->vertices[i].position;
    for (int t = 0; t < mesh->target_count; t++) {
        const sn_morph_target *target = &mesh->targets[t];
        float weight = added_weight(model, target, weights);
        for (int i = 0; weight != 0 && i < target->offset_count; i++) {
            sn_vec3 *point = &points[target->offsets[i].vertex];
            *point = sn_vec3_add_scaled(*point, target->offsets[i].position, weight);
        }
    }
    for (int i = 0; i < mesh->vertex_count; i++)
        points[i] = skin_point(model, mesh, i, points[i], joints);
}

void sn_model_morph_mesh(const sn_model *model, const sn_mesh *mesh, const float *weights,
                         sn_vertex *vertices)
{
    memcpy(vertices, mesh->vertices, (size_t)mesh->vertex_count * sizeof *vertices);
    for (int t = 0; t < mesh->target_count; t++) {
        const sn_morph_target *target = &mesh->targets[t];
        float weight = added_weight(model, target, weights);
        for (int i = 0; weight != 0 && i < target->offset_count; i++) {
            sn_vertex *vertex = &vertices[target->offsets[i].vertex];
            vertex->position = sn_vec3_add_scaled(vertex->position, target->offsets[i].position, weight);
            vertex->normal = sn_vec3_add_scaled(vertex->normal, target->offsets[i].normal, weight);
        }
    }
    if (mesh->has_own_normals)
        return;
    sn_sum_face_normals(vertices, mesh->vertex_count, mesh->indices, mesh->triangle_count);
    // The triangles were wound for after skinning, so a bone that mirrors would turn these normals inwards.
    if (mesh->influences && sn_affine_determinant(&model->bones[mesh->influences[0].bones[0]].rest) < 0)
        for (int i = 0; i < mesh->vertex_count; i++)
            vertices[i].normal = sn_vec3_scale(vertices[i].normal, -1);
}

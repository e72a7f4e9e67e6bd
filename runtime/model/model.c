// Questions about a finished model.
#include <sinew/model/model.h>

#include <sinew/animation/clip.h>

#include "animation/names.h"

#include <stdlib.h>
#include <string.h>

static int find_named_node(const sn_model *model, const char *name, bool needs_mesh)
{
    for (int i = 0; i < model->node_count; i++)
        if ((model->nodes[i].has_mesh || !needs_mesh) && strcmp(model->nodes[i].name, name) == 0)
            return i;
    return -1;
}

int sn_model_find_node(const sn_model *model, const char *name)
{
    int joint = sn_model_find_joint(model, name);
    return joint >= 0 ? model->joint_nodes[joint] : find_named_node(model, name, false);
}

int sn_model_find_mesh_node(const sn_model *model, const char *name)
{
    int node = find_named_node(model, name, true);
    return node >= 0 ? node : sn_model_find_node(model, name);
}

int sn_model_find_joint(const sn_model *model, const char *name)
{
    return model->skeleton ? sn_skeleton_find(model->skeleton, name, NULL) : -1;
}

int sn_model_find_clip(const sn_model *model, const char *name)
{
    return sn_name_find(SN_NAME_LIST(model->clips, model->clip_count), name, NULL, NULL);
}

int sn_model_find_morph(const sn_model *model, const char *name)
{
    return sn_name_find(SN_NAME_LIST(model->morphs, model->morph_count), name, NULL, NULL);
}

bool sn_model_node_is_under(const sn_model *model, int node, int ancestor)
{
    while (node > ancestor)
        node = model->nodes[node].parent;
    return node == ancestor;
}

float sn_model_facing(const sn_model *model)
{
    if (!model->humanoid.found)
        return 0;
    const sn_humanoid_leg *legs = model->humanoid.legs;
    sn_vec3 left = sn_vec3_sub(model->joint_rests[legs[SN_LEFT].thigh].position,
                               model->joint_rests[legs[SN_RIGHT].thigh].position);
    return roundf(sn_atan2f(-left.z, left.x) / (SN_PI / 2)) * (SN_PI / 2);
}

bool sn_model_sample(const sn_model *model, int clip, float time, sn_affine *joints)
{
    if (!model->skeleton)
        return true;
    void *memory = malloc(sn_pose_size(model->skeleton, false));
    if (!memory)
        return false;
    sn_pose pose = sn_pose_init(model->skeleton, SN_SIMD_SCALAR, memory, false);
    if (clip >= 0)
        sn_clip_sample(model->clips[clip].clip, time, &pose);
    for (int i = 0; i < model->joint_count; i++) {
        int parent = sn_skeleton_parent(model->skeleton, i);
        sn_affine local = sn_affine_from_trs(sn_pose_local(&pose, i));
        joints[i] = parent < 0 ? local : sn_affine_mul(&joints[parent], &local);
    }
    free(memory);
    return true;
}

void sn_model_sample_morphs(const sn_model *model, int clip, float time, float *weights)
{
    for (int i = 0; i < model->morph_count; i++)
        weights[i] = model->morphs[i].default_weight;
    if (clip >= 0)
        sn_clip_sample_morphs(model->clips[clip].clip, time, weights);
}

sn_affine sn_model_node_matrix(const sn_model *model, int node, const sn_affine *joints)
{
    int joint = -1;
    for (int above = node; above >= 0 && joint < 0; above = model->nodes[above].parent)
        joint = model->nodes[above].joint;
    if (joint < 0)
        return model->nodes[node].rest;
    sn_affine rest = sn_affine_from_trs(sn_skeleton_rest_model(model->skeleton, joint));
    sn_affine to_joint = sn_affine_inverse(&rest),
              offset = sn_affine_mul(&to_joint, &model->nodes[node].rest);
    return sn_affine_mul(&joints[joint], &offset);
}

// The spring bones that a file asks for, in the terms of a character's.
#include "model/builder.h"

// The mean over a joint and those below it, in model space. A lone joint continues its parent's bone.
static float bone_length(const sn_model *model, int root)
{
    int count;
    const int *joints = sn_skeleton_subtree(model->skeleton, root, &count);
    float total = 0;
    for (int i = count > 1; i < count; i++) {
        int parent = sn_skeleton_parent(model->skeleton, joints[i]);
        total += sn_vec3_distance(model->joint_rests[joints[i]].position,
                                  model->joint_rests[parent < 0 ? joints[i] : parent].position);
    }
    const float shortest = 1e-3f; // of the model's size
    return sn_maxf(total / (float)sn_maxi(count - 1, 1),
                   shortest * sn_vec3_largest(sn_aabb_size(model->bounds)));
}

static sn_model_spring convert(const sn_model_builder *builder, int root, const sn_source_spring *given)
{
    float scale = builder->storage->root.scale.x;
    float omega = sqrtf(given->stiffness * scale / sn_maxf(bone_length(builder->model, root), 1e-6f));
    return (sn_model_spring){.root = root,
                             .hertz = omega / (2 * SN_PI),
                             .damping = omega > 0 ? given->damping / (2 * omega) : 0,
                             .drag = given->drag,
                             .pull = sn_vec3_scale(given->pull, scale),
                             .radius = given->radius * scale,
                             .collide = given->collide};
}

// A spring swings all below its root, so one that starts inside another adds nothing.
bool sn_build_springs(sn_model_builder *builder)
{
    sn_model *model = builder->model;
    sn_model_spring *springs = NULL;
    for (int joint = 0; joint < model->joint_count; joint++) {
        const sn_source_spring *given = sn_source_of_joint(builder, joint)->spring;
        for (int i = 0; given && springs && i < model->spring_count; i++)
            given = sn_skeleton_is_under(model->skeleton, joint, springs[i].root) ? NULL : given;
        if (!given)
            continue;
        if (!springs &&
            !(springs = SN_ARENA_NEW(builder->arena, sn_model_spring, model->joint_count - joint)))
            return false;
        springs[model->spring_count++] = convert(builder, joint, given);
    }
    model->springs = springs;
    return true;
}

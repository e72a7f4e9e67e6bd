// Makes the skeleton from the nodes that move, folding everything else into them.
//
// A uniform scale commutes with every transform, so it can be pushed down the hierarchy: out of a joint, into
// its children's offsets and its inverse bind matrix. A static node that only moves, turns and scales
// uniformly is multiplied into the joints below it. Neither changes where any joint or vertex ends up.
#include "model/builder.h"

#include "core/assert.h"

#include <math.h>
#include <string.h>

// Exporters write scales such as 0.9999998; anything this close is taken as exact.
#define SCALE_NOISE 5e-5f

static bool is_uniform(sn_vec3 scale)
{
    return scale.x > 1e-9f && fabsf(scale.y - scale.x) <= SCALE_NOISE * scale.x &&
           fabsf(scale.z - scale.x) <= SCALE_NOISE * scale.x;
}

static float snap_to_one(float value)
{
    return fabsf(value - 1) <= SCALE_NOISE ? 1 : value;
}

sn_vec3 sn_plan_joint_scale(const sn_node_plan *plan, sn_vec3 scale)
{
    return (sn_vec3){snap_to_one(scale.x / plan->own_scale), snap_to_one(scale.y / plan->own_scale),
                     snap_to_one(scale.z / plan->own_scale)};
}

static void mark_moving_nodes(sn_model_builder *builder)
{
    const sn_model_source *source = builder->source;
    for (int i = 0; i < source->node_count; i++) {
        const sn_source_node *node = &source->nodes[builder->order[i]];
        sn_node_plan *plan = &builder->plans[builder->order[i]];
        plan->swings = node->spring || (node->parent >= 0 && builder->plans[node->parent].swings);
        plan->is_joint = node->is_joint || plan->swings;
    }
    for (int i = 0; i < source->skin_count; i++)
        for (int j = 0; j < source->skins[i].node_count; j++)
            builder->plans[source->skins[i].nodes[j]].is_joint = true;
    for (int i = 0; i < source->node_count; i++)
        builder->plans[i].is_bone = builder->plans[i].is_joint;
    for (int i = 0; i < source->clip_count; i++)
        for (int j = 0; j < source->clips[i].track_count; j++)
            builder->plans[source->clips[i].tracks[j].joint].is_joint = true;
}

// Clips and characters need a skeleton, so where only morphs move, the first node with one is a joint.
static void mark_morphing_node(sn_model_builder *builder)
{
    for (int i = 0; i < builder->source->node_count; i++)
        if (builder->plans[i].is_kept && builder->plans[i].is_joint)
            return;
    for (int i = 0; i < builder->source->morph_count; i++) {
        sn_node_plan *plan = &builder->plans[builder->source->morphs[i].node];
        if (plan->is_kept) {
            plan->is_joint = true;
            return;
        }
    }
}

// A stretched or mirrored node cannot be folded, so above a joint it has to be one itself.
static int choose_joints(sn_model_builder *builder, bool *has_joint_below)
{
    mark_moving_nodes(builder);
    mark_morphing_node(builder);
    int count = 0;
    for (int i = builder->source->node_count - 1; i >= 0; i--) {
        int index = builder->order[i];
        const sn_source_node *node = &builder->source->nodes[index];
        sn_node_plan *plan = &builder->plans[index];
        plan->is_joint =
            plan->is_kept && (plan->is_joint || (has_joint_below[index] && !is_uniform(node->local.scale)));
        if (node->parent >= 0)
            has_joint_below[node->parent] |= plan->is_joint || has_joint_below[index];
        count += plan->is_joint;
    }
    return count;
}

static sn_similarity apply(sn_similarity above, sn_trs local, float scale)
{
    sn_vec3 offset = sn_quat_rotate(above.rotation, sn_vec3_scale(local.position, above.scale));
    return (sn_similarity){sn_vec3_add(above.position, offset),
                           sn_quat_mul(above.rotation, sn_quat_normalize(local.rotation)),
                           above.scale * scale};
}

// From a node's own space to that of its carrier.
static sn_similarity below(const sn_node_plan *plan, sn_trs local)
{
    if (plan->is_joint)
        return (sn_similarity){{0, 0, 0}, {0, 0, 0, 1}, plan->above.scale * plan->own_scale};
    return apply(plan->above, local, plan->own_scale);
}

static const char *unique_name(sn_model_builder *builder, const sn_skeleton_joint *joints, int count,
                               int node)
{
    const char *name = builder->plans[node].name;
    for (int i = 0; name && i < count; i++) {
        if (strcmp(joints[i].name, name) == 0) {
            const char *unique = sn_arena_format(builder->arena, "%s#%d", name, node);
            if (builder->plans[node].is_bone) // the instances of a level's objects share their names
                SN_BUILDER_WARN(
                    builder,
                    "more than one joint is named \"%.100s\"; the others get \"#\" and their index added",
                    name);
            name = unique;
            i = -1;
        }
    }
    return name;
}

static bool fold_nodes(sn_model_builder *builder, sn_skeleton_joint *joints, int *joint_nodes)
{
    const sn_source_node *nodes = builder->source->nodes;
    sn_trs root = builder->storage->root;
    int count = 0;
    for (int i = 0; i < builder->source->node_count; i++) {
        int index = builder->order[i], parent = nodes[index].parent;
        sn_node_plan *plan = &builder->plans[index];
        sn_trs local = nodes[index].local;
        plan->above = parent < 0 ? (sn_similarity){root.position, root.rotation, root.scale.x}
                                 : below(&builder->plans[parent], nodes[parent].local);
        plan->own_scale = is_uniform(local.scale) ? snap_to_one(local.scale.x) : 1;
        SN_ASSERT(parent < 0 || builder->plans[parent].carrier < count);
        plan->carrier = parent < 0 ? -1 : builder->plans[parent].carrier;
        plan->joint = -1;
        if (!plan->is_joint)
            continue;

        const char *name = unique_name(builder, joints, count, index);
        if (!name)
            return false;
        sn_similarity rest = apply(plan->above, local, 1);
        joints[count] = (sn_skeleton_joint){
            name, plan->carrier, {rest.position, rest.rotation, sn_plan_joint_scale(plan, local.scale)}};
        joint_nodes[count] = plan->node;
        builder->nodes[plan->node].name = name;
        builder->nodes[plan->node].joint = plan->joint = plan->carrier = count++;
    }
    return true;
}

bool sn_build_skeleton(sn_model_builder *builder)
{
    bool *has_joint_below = SN_ARENA_NEW(builder->scratch, bool, builder->source->node_count);
    if (!has_joint_below)
        return false;
    int count = choose_joints(builder, has_joint_below);
    if (count > SN_MAX_JOINTS)
        return sn_fail(builder->error, "it has %d joints and animated nodes, and the limit is %d", count,
                       SN_MAX_JOINTS);

    sn_skeleton_joint *joints = SN_ARENA_NEW(builder->scratch, sn_skeleton_joint, count);
    int *joint_nodes = SN_ARENA_NEW(builder->arena, int, count);
    sn_transform *rests = SN_ARENA_NEW(builder->arena, sn_transform, count);
    if (!joints || !joint_nodes || !rests || !fold_nodes(builder, joints, joint_nodes))
        return false;
    if (count == 0)
        return true;
    sn_model *model = builder->model;
    model->skeleton = builder->storage->skeleton = sn_skeleton_create(joints, count, builder->error);
    if (!model->skeleton)
        return false;
    for (int i = 0; i < count; i++) {
        sn_trs rest = sn_skeleton_rest_model(model->skeleton, i);
        rests[i] = (sn_transform){rest.position, rest.rotation};
    }
    model->joint_nodes = joint_nodes;
    model->joint_rests = rests;
    model->joint_count = count;
    return true;
}

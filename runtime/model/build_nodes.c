// Orders, places and names the source's nodes, and chooses those to keep.
#include "model/builder.h"

#include "core/hint.h"
#include "model/source_check.h"

#include <string.h>

static bool name_nodes(sn_model_builder *builder)
{
    for (int i = 0; i < builder->source->node_count; i++) {
        const char *name = builder->source->nodes[i].name;
        builder->plans[i].name = name && name[0] ? name : sn_arena_format(builder->arena, "#%d", i);
        if (!builder->plans[i].name)
            return false;
    }
    return true;
}

static bool refuse_ancestry(sn_model_builder *builder, int node)
{
    const sn_source_node *nodes = builder->source->nodes;
    int above = node;
    for (int steps = 0; steps < builder->source->node_count && above >= 0; steps++)
        above = nodes[above].parent;
    if (above >= 0)
        return sn_fail(builder->error, "its hierarchy has a cycle: \"%s\" is its own ancestor",
                       builder->plans[above].name);
    return sn_fail(builder->error, "\"%s\" is nested more than %d deep", builder->plans[node].name,
                   SN_MAX_MODEL_DEPTH);
}

// Keeps the source's order wherever it has parents first.
static bool order_nodes(sn_model_builder *builder)
{
    const sn_source_node *nodes = builder->source->nodes;
    int *depths = SN_ARENA_NEW(builder->scratch, int, builder->source->node_count);
    if (!depths)
        return false;
    int count = 0;
    for (int i = 0; i < builder->source->node_count; i++) {
        int waiting[SN_MAX_MODEL_DEPTH + 1], waiting_count = 0;
        for (int node = i; node >= 0 && !builder->plans[node].is_ordered; node = nodes[node].parent) {
            if (waiting_count > SN_MAX_MODEL_DEPTH)
                return refuse_ancestry(builder, i);
            waiting[waiting_count++] = node;
        }
        while (waiting_count > 0) {
            int node = waiting[--waiting_count];
            depths[node] = nodes[node].parent < 0 ? 0 : depths[nodes[node].parent] + 1;
            if (depths[node] > SN_MAX_MODEL_DEPTH)
                return refuse_ancestry(builder, node);
            builder->plans[node].is_ordered = true;
            builder->order[count++] = node;
        }
    }
    return true;
}

static bool place_nodes(sn_model_builder *builder)
{
    sn_affine root = sn_affine_from_trs(builder->storage->root);
    for (int i = 0; i < builder->source->node_count; i++) {
        const sn_source_node *node = &builder->source->nodes[builder->order[i]];
        sn_node_plan *plan = &builder->plans[builder->order[i]];
        sn_trs local = node->local;
        local.rotation = sn_quat_normalize(local.rotation);
        sn_affine matrix = sn_affine_from_trs(local);
        plan->rest = sn_affine_mul(node->parent < 0 ? &root : &builder->plans[node->parent].rest, &matrix);
        if (!sn_floats_are_in_range(&plan->rest, sizeof plan->rest))
            return sn_fail(builder->error, "\"%s\" is too large or too far away: over 1e9 m", plan->name);
    }
    return true;
}

// Where a mesh shares a joint's name, it is the mesh that someone means to leave out.
static bool exclude(sn_model_builder *builder, const char *name)
{
    bool found = false;
    for (int i = 0; i < builder->source->mesh_count; i++) {
        sn_node_plan *plan = &builder->plans[builder->source->meshes[i].node];
        if (strcmp(plan->name, name) == 0) {
            plan->is_kept = false;
            found = true;
        }
    }
    if (found)
        return true;
    sn_hint hint = sn_hint_for(name);
    for (int i = 0; i < builder->source->node_count; i++) {
        sn_hint_offer(&hint, builder->plans[i].name);
        if (strcmp(builder->plans[i].name, name) == 0) {
            builder->plans[i].is_kept = false;
            found = true;
        }
    }
    return found || sn_fail(builder->error, "it has no node \"%s\" to exclude%s", name, sn_hint_text(&hint));
}

static bool choose_nodes(sn_model_builder *builder)
{
    const sn_model *whole = builder->whole;
    for (int i = 0; !whole && i < builder->source->node_count; i++)
        builder->plans[i].is_kept = !builder->source->nodes[i].is_left_out;
    for (int i = 0; whole && i < whole->node_count; i++)
        builder->plans[whole->storage->source_nodes[i]].is_kept =
            sn_model_node_is_under(whole, i, builder->part_node);
    // A part's root is kept though its parent is not.
    int part_root = whole && builder->storage->is_part
                        ? whole->storage->source_nodes[builder->part_node < 0 ? 0 : builder->part_node]
                        : -1;
    for (int i = 0; i < builder->options->excluded_count; i++)
        if (!exclude(builder, builder->options->excluded[i]))
            return false;
    for (int i = 0; i < builder->source->node_count; i++) {
        int node = builder->order[i], parent = builder->source->nodes[node].parent;
        builder->plans[node].is_kept &= parent < 0 || node == part_root || builder->plans[parent].is_kept;
    }
    return true;
}

static bool list_nodes(sn_model_builder *builder)
{
    const sn_model_source *source = builder->source;
    sn_node *nodes = SN_ARENA_NEW(builder->arena, sn_node, source->node_count);
    int *source_nodes = SN_ARENA_NEW(builder->arena, int, source->node_count);
    if (!nodes || !source_nodes)
        return false;
    int count = 0;
    for (int i = 0; i < source->node_count; i++) {
        const sn_source_node *from = &source->nodes[builder->order[i]];
        sn_node_plan *plan = &builder->plans[builder->order[i]];
        plan->node = plan->is_kept ? count++ : -1;
        if (!plan->is_kept)
            continue;
        sn_node *node = &nodes[plan->node];
        *node =
            (sn_node){.name = plan->name, .joint = -1, .rest = plan->rest, .properties = from->properties};
        node->light = from->light;
        node->camera = from->camera;
        node->parent = from->parent < 0 ? -1 : builder->plans[from->parent].node;
        node->local = node->parent < 0 ? sn_affine_to_trs(&plan->rest) : from->local;
        node->local.rotation = sn_quat_normalize(node->local.rotation);
        source_nodes[plan->node] = builder->order[i];
    }
    for (int i = 0; i < source->mesh_count; i++)
        if (builder->plans[source->meshes[i].node].is_kept)
            nodes[builder->plans[source->meshes[i].node].node].has_mesh = true;
    builder->model->nodes = builder->nodes = nodes;
    builder->model->node_count = count;
    builder->storage->source_nodes = source_nodes;
    return true;
}

bool sn_build_nodes(sn_model_builder *builder)
{
    builder->plans = SN_ARENA_NEW(builder->scratch, sn_node_plan, builder->source->node_count);
    builder->order = SN_ARENA_NEW(builder->scratch, int, builder->source->node_count);
    return builder->plans && builder->order && name_nodes(builder) && order_nodes(builder) &&
           place_nodes(builder) && choose_nodes(builder) && list_nodes(builder);
}

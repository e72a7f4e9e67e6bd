#include "collision/broad/tree.h"

#include "core/assert.h"
#include "core/scratch.h"

// An insertion that goes deeper has the lopsided part of the tree rebuilt.
enum { MAX_DEPTH = 30 };

static void reserve_nodes(sn_tree *tree, int extra)
{
    int needed = tree->bvh.node_count + extra;
    if (needed > tree->node_capacity)
        tree->bvh.nodes = sn_array_grow(tree->context->heap, tree->bvh.nodes, &tree->node_capacity, needed,
                                        sizeof(sn_bvh_node));
}

static void free_node(sn_tree *tree, uint32_t index)
{
    tree->bvh.nodes[index].parent_link = tree->bvh.first_free;
    tree->bvh.first_free = index;
}

static void start_empty(sn_tree *tree, int leaf_count)
{
    tree->bvh.node_count = 0;
    tree->bvh.first_free = SN_BVH_NONE;
    reserve_nodes(tree, sn_bvh_max_nodes(leaf_count));
    sn_bvh_take_node(&tree->bvh, SN_BVH_NONE);
}

void sn_tree_init(sn_tree *tree, const sn_context *context)
{
    *tree = (sn_tree){.context = context};
    start_empty(tree, 0);
}

void sn_tree_free(sn_tree *tree)
{
    sn_heap_free(tree->context->heap, tree->bvh.nodes);
}

static sn_aabb box_at(const sn_tree *tree, uint32_t link)
{
    return sn_bvh_lane_box(&tree->bvh.nodes[link / 4], link % 4);
}

static bool holds_leaf(const sn_tree *tree, const uint32_t *links, uint32_t id)
{
    return tree->bvh.nodes[links[id] / 4].children[links[id] % 4] == (id | SN_BVH_LEAF);
}

static void put_child(sn_tree *tree, uint32_t *links, uint32_t link, uint32_t child, sn_aabb box)
{
    sn_bvh_node *node = &tree->bvh.nodes[link / 4];
    node->children[link % 4] = child;
    sn_bvh_set_lane_box(node, link % 4, box);
    if (!(child & SN_BVH_LEAF))
        tree->bvh.nodes[child].parent_link = link;
    else if (child != SN_BVH_NONE)
        links[child & ~SN_BVH_LEAF] = link;
}

static unsigned unused_lanes(const sn_bvh_node *node)
{
    return sn_lane_bits(*(const sn_lane_mask *)node->children == -1);
}

static int count_leaves(const sn_tree *tree, uint32_t child)
{
    if (child & SN_BVH_LEAF)
        return child != SN_BVH_NONE;
    int count = 0;
    for (int lane = 0; lane < 4; lane++)
        count += count_leaves(tree, tree->bvh.nodes[child].children[lane]);
    return count;
}

// Frees a subtree's nodes, its own last, and lists its leaves. Returns the end of the list.
static sn_bvh_item *dissolve(sn_tree *tree, uint32_t index, sn_bvh_item *items)
{
    const sn_bvh_node *node = &tree->bvh.nodes[index];
    for (uint32_t lane = 0; lane < 4; lane++) {
        uint32_t child = node->children[lane];
        if (!(child & SN_BVH_LEAF))
            items = dissolve(tree, child, items);
        else if (child != SN_BVH_NONE)
            *items++ = sn_bvh_item_from(sn_bvh_lane_box(node, lane), child & ~SN_BVH_LEAF);
    }
    free_node(tree, index);
    return items;
}

void sn_tree_rebuild(sn_tree *tree, uint32_t *links, const sn_u32_array *new_ids, const sn_aabb *boxes)
{
    sn_scratch *scratch = tree->context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    tree->leaf_count += new_ids->count;
    tree->insertions = 0;
    sn_bvh_item *items = SN_SCRATCH_NEW(scratch, sn_bvh_item, tree->leaf_count);
    sn_bvh_item *added = dissolve(tree, 0, items);
    SN_ASSERT(added - items + new_ids->count == tree->leaf_count);
    for (int i = 0; i < new_ids->count; i++)
        added[i] = sn_bvh_item_from(boxes[new_ids->items[i]], new_ids->items[i]);
    start_empty(tree, tree->leaf_count);
    sn_bvh_build(&tree->bvh, 0, items, tree->leaf_count, links);
    SN_ASSERT(tree->bvh.node_count <= tree->node_capacity);
    sn_scratch_release(scratch, mark);
}

// Rebuilds the lowest subtree that is far taller than its leaves call for, as a scapegoat tree does, which
// keeps insertions logarithmic on average whatever their order.
static void rebalance_above(sn_tree *tree, uint32_t *links, uint32_t index)
{
    int count = count_leaves(tree, index);
    for (int height = 0; index != 0 && (height < 8 || count >> (height * 2 / 3) > 0); height++) {
        uint32_t link = tree->bvh.nodes[index].parent_link;
        index = link / 4;
        for (uint32_t lane = 0; lane < 4; lane++)
            count += lane == link % 4 ? 0 : count_leaves(tree, tree->bvh.nodes[index].children[lane]);
    }
    sn_scratch *scratch = tree->context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    sn_bvh_item *items = SN_SCRATCH_NEW(scratch, sn_bvh_item, count);
    uint32_t parent_link = tree->bvh.nodes[index].parent_link;
    reserve_nodes(tree, sn_bvh_max_nodes(count));
    dissolve(tree, index, items);
    sn_bvh_build(&tree->bvh, sn_bvh_take_node(&tree->bvh, parent_link), items, count, links);
    SN_ASSERT(tree->bvh.node_count <= tree->node_capacity);
    sn_scratch_release(scratch, mark);
}

static sn_lanes half_areas(const sn_lanes size[3])
{
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

// The lane that takes the box for the least added surface. An unused lane adds none, but a subtree that
// holds the box already is better still, since that keeps the upper nodes for large things.
static uint32_t cheapest_lane(const sn_bvh_node *node, sn_aabb box)
{
    sn_lanes size[3], grown[3];
    for (int axis = 0; axis < 3; axis++) {
        sn_lanes low = node->bounds[0][axis], high = node->bounds[1][axis];
        size[axis] = sn_lanes_max(high - low, sn_lanes_splat(0));
        grown[axis] = sn_lanes_max(high, sn_lanes_splat(sn_vec3_at(box.max, axis))) -
                      sn_lanes_min(low, sn_lanes_splat(sn_vec3_at(box.min, axis)));
    }
    sn_lanes before = half_areas(size), after = half_areas(grown);
    uint32_t best = 0;
    float best_cost = SN_FAR;
    for (uint32_t lane = 0; lane < 4; lane++) {
        // Joining a leaf makes a new node, all of whose surface is added. Ties go to the smaller subtree.
        float cost = node->children[lane] & SN_BVH_LEAF ? after[lane] : after[lane] - 0.99f * before[lane];
        cost = node->children[lane] == SN_BVH_NONE ? cost * 0.99f : cost;
        best = cost < best_cost ? lane : best;
        best_cost = sn_minf(cost, best_cost);
    }
    return best;
}

void sn_tree_insert(sn_tree *tree, uint32_t *links, uint32_t id, sn_aabb box)
{
    reserve_nodes(tree, 1);
    tree->leaf_count++;
    tree->insertions++;
    uint32_t index = 0;
    int depth = 0;
    for (;; depth++) {
        sn_bvh_node *node = &tree->bvh.nodes[index];
        uint32_t lane = cheapest_lane(node, box), link = index * 4 + lane, child = node->children[lane];
        if (child == SN_BVH_NONE) {
            put_child(tree, links, link, id | SN_BVH_LEAF, box);
            break;
        }
        sn_aabb old_box = sn_bvh_lane_box(node, lane);
        sn_bvh_set_lane_box(node, lane, sn_aabb_union(old_box, box));
        if (child & SN_BVH_LEAF) {
            index = node->children[lane] = sn_bvh_take_node(&tree->bvh, link);
            put_child(tree, links, index * 4, child, old_box);
            put_child(tree, links, index * 4 + 1, id | SN_BVH_LEAF, box);
            break;
        }
        index = child;
    }
    if (depth > MAX_DEPTH)
        rebalance_above(tree, links, index);
}

static sn_aabb node_box(const sn_bvh_node *node)
{
    return sn_aabb_union(sn_aabb_union(sn_bvh_lane_box(node, 0), sn_bvh_lane_box(node, 1)),
                         sn_aabb_union(sn_bvh_lane_box(node, 2), sn_bvh_lane_box(node, 3)));
}

static void shrink_above(sn_tree *tree, uint32_t index)
{
    while (index != 0) {
        uint32_t link = tree->bvh.nodes[index].parent_link;
        sn_aabb box = node_box(&tree->bvh.nodes[index]);
        if (sn_aabb_contains(box, box_at(tree, link)))
            return;
        index = link / 4;
        sn_bvh_set_lane_box(&tree->bvh.nodes[index], link % 4, box);
    }
}

void sn_tree_remove(sn_tree *tree, uint32_t *links, uint32_t id)
{
    SN_ASSERT(holds_leaf(tree, links, id));
    uint32_t index = links[id] / 4;
    put_child(tree, links, links[id], SN_BVH_NONE, (sn_aabb){sn_vec3_splat(SN_FAR), sn_vec3_splat(-SN_FAR)});
    tree->leaf_count--;

    const sn_bvh_node *node = &tree->bvh.nodes[index];
    uint64_t used = ~unused_lanes(node) & 15;
    if (index != 0 && (used & (used - 1)) == 0) {
        uint32_t lane = (uint32_t)sn_pop_bit(&used), link = node->parent_link;
        put_child(tree, links, link, node->children[lane], sn_bvh_lane_box(node, lane));
        free_node(tree, index);
        index = link / 4;
    }
    shrink_above(tree, index);
}

void sn_tree_stretch(sn_tree *tree, const uint32_t *links, uint32_t id, sn_aabb box)
{
    SN_ASSERT(holds_leaf(tree, links, id));
    sn_bvh_node *nodes = tree->bvh.nodes;
    uint32_t link = links[id];
    sn_bvh_set_lane_box(&nodes[link / 4], link % 4, box);
    for (link = nodes[link / 4].parent_link; link != SN_BVH_NONE; link = nodes[link / 4].parent_link) {
        sn_aabb above = box_at(tree, link);
        if (sn_aabb_contains(above, box))
            return;
        sn_bvh_set_lane_box(&nodes[link / 4], link % 4, sn_aabb_union(above, box));
    }
}

static bool validate_node(const sn_tree *tree, uint32_t index, const uint32_t *links, const sn_aabb *boxes,
                          sn_error *error)
{
    const sn_bvh_node *node = &tree->bvh.nodes[index];
    if (index != 0 && __builtin_popcount(unused_lanes(node)) > 2)
        return sn_fail(error, "tree node %u has fewer than two children", index);
    for (uint32_t lane = 0; lane < 4; lane++) {
        uint32_t child = node->children[lane], id = child & ~SN_BVH_LEAF, link = index * 4 + lane;
        sn_aabb box = sn_bvh_lane_box(node, lane);
        bool right;
        if (child == SN_BVH_NONE)
            right = box.min.x > box.max.x;
        else if (child & SN_BVH_LEAF)
            right = links[id] == link && sn_aabb_contains(box, boxes[id]) && sn_aabb_contains(boxes[id], box);
        else
            right = tree->bvh.nodes[child].parent_link == link &&
                    sn_aabb_contains(box, node_box(&tree->bvh.nodes[child]));
        if (!right)
            return sn_fail(error, "child %u of tree node %u has a wrong box or link", lane, index);
        if (!(child & SN_BVH_LEAF) && !validate_node(tree, child, links, boxes, error))
            return false;
    }
    return true;
}

bool sn_tree_validate(const sn_tree *tree, const uint32_t *links, const sn_aabb *boxes, sn_error *error)
{
    if (!validate_node(tree, 0, links, boxes, error))
        return false;
    int leaves = count_leaves(tree, 0);
    return leaves == tree->leaf_count ||
           sn_fail(error, "a tree has %d leaves, not %d", leaves, tree->leaf_count);
}

// A four-wide hierarchy whose leaves come, go and move.
//
// A lane's box holds everything below it, but after moves it may be larger than it need be. Every node but
// the root has at least two children.
#pragma once

#include "collision/bvh.h"
#include "core/array.h"

#include <sinew/core/context.h>

typedef struct sn_tree {
    const sn_context *context;
    sn_bvh bvh;
    int node_capacity;
    int leaf_count;
    int insertions; // since the last build
} sn_tree;

// In all of these, `links` holds each leaf's place, by id. Several trees can share the array.

void sn_tree_init(sn_tree *tree, const sn_context *context);
void sn_tree_free(sn_tree *tree);

void sn_tree_insert(sn_tree *tree, uint32_t *links, uint32_t id, sn_aabb box);
void sn_tree_remove(sn_tree *tree, uint32_t *links, uint32_t id);
// Leaves the leaf where it is and grows the boxes above it: cheap, but it wears the tree.
void sn_tree_stretch(sn_tree *tree, const uint32_t *links, uint32_t id, sn_aabb box);
// Builds the tree afresh, from its leaves and some new ones whose boxes are boxes[id].
void sn_tree_rebuild(sn_tree *tree, uint32_t *links, const sn_u32_array *new_ids, const sn_aabb *boxes);

bool sn_tree_validate(const sn_tree *tree, const uint32_t *links, const sn_aabb *boxes, sn_error *error);

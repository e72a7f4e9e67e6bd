// The broad phase's state.
#pragma once

#include "collision/broad/index.h"
#include "collision/broad/tree.h"

typedef struct sn_proxy {
    uint8_t kind;      // an sn_proxy_kind, or 0 while the id is unused
    uint8_t stretches; // moves since the tree last chose its place
    bool moved;        // it is in the moved list; this outlasts a removal, so no id is listed twice
    bool waiting;      // it is in its layer's waiting list, not its tree, and its link is its place there
} sn_proxy;

// The proxies of one kind.
typedef struct sn_proxy_layer {
    sn_tree tree;
    sn_u32_array waiting;
} sn_proxy_layer;

struct sn_broad_phase {
    const sn_context *context;
    int waiting_count;
    sn_proxy_layer layers[2]; // static, moving

    SN_ARRAY(sn_proxy) proxies; // this and the next three are by id
    SN_ARRAY(sn_aabb) boxes;
    SN_ARRAY(sn_aabb) searched_boxes; // as they were at the last search; empty for a new proxy
    sn_u32_array links;

    sn_u32_array moved; // since the last search
    SN_ARRAY(sn_proxy_pair) pairs;

    const sn_proxy_index_type *index_type; // NULL when the moving tree finds the pairs
    void *index;
};

// Drops removed proxies from the moved list, and brings the trees and the index up to date with the rest.
void sn_broad_phase_prepare_search(sn_broad_phase *broad_phase);

// The alternatives to the tree for finding which moving proxies overlap a box.
#pragma once

#include "collision/broad_phase.h"

typedef struct sn_proxy_index_type {
    void *(*create)(const sn_context *context);
    void (*destroy)(void *index);
    // Adds or moves proxies, whose boxes are boxes[id]. No id is listed twice.
    void (*update)(void *index, const uint32_t *ids, int count, const sn_aabb *boxes);
    // The id need not be in the index.
    void (*remove)(void *index, uint32_t id);
    // Visits each overlapping proxy once, whatever the visitor returns. Thread-safe.
    void (*query)(const void *index, sn_aabb box, sn_proxy_visitor *visit, void *user);
    // Whether the proxy is filed where its box belongs.
    bool (*holds)(const void *index, uint32_t id, sn_aabb box);
} sn_proxy_index_type;

extern const sn_proxy_index_type sn_sweep_index;
extern const sn_proxy_index_type sn_grid_index;

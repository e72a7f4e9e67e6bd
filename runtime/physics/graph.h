// Links between pairs of bodies, with a list of its links for each body. All zeros is an empty graph.
#pragma once

#include "core/array.h"

#define SN_NONE 0xffffffffU

// An end names one side of a link: the link's index times two, plus the side.
typedef struct sn_link {
    uint32_t bodies[2]; // SN_NONE for a side that is the world
    uint32_t next[2], previous[2];
    uint32_t value; // the owner's
} sn_link;

typedef struct sn_link_list {
    uint32_t first, count;
} sn_link_list;

typedef struct sn_graph {
    SN_ARRAY(sn_link) links;
    SN_ARRAY(sn_link_list) lists; // by body; may be shorter
    sn_u32_array free_links;
} sn_graph;

uint32_t sn_graph_link(sn_heap *heap, sn_graph *graph, uint32_t a, uint32_t b, uint32_t value);
void sn_graph_unlink(sn_heap *heap, sn_graph *graph, uint32_t link);
void sn_graph_free(sn_heap *heap, sn_graph *graph);
// Some link between two bodies, or SN_NONE. Walks a's list, unless b's is much shorter.
uint32_t sn_graph_find(const sn_graph *graph, uint32_t a, uint32_t b);

static inline uint32_t sn_graph_degree(const sn_graph *graph, uint32_t body)
{
    return body < (uint32_t)graph->lists.count ? graph->lists.items[body].count : 0;
}

static inline uint32_t sn_graph_first(const sn_graph *graph, uint32_t body)
{
    return body < (uint32_t)graph->lists.count ? graph->lists.items[body].first : SN_NONE;
}

static inline uint32_t sn_graph_next(const sn_graph *graph, uint32_t end)
{
    return end == SN_NONE ? SN_NONE : graph->links.items[end / 2].next[end % 2];
}

static inline uint32_t sn_graph_other(const sn_graph *graph, uint32_t end)
{
    return graph->links.items[end / 2].bodies[1 - end % 2];
}

static inline uint32_t sn_graph_value(const sn_graph *graph, uint32_t end)
{
    return graph->links.items[end / 2].value;
}

// Walks a body's ends. The link at `end` may be removed on the way.
// NOLINTBEGIN(bugprone-macro-parentheses): `end` is declared
#define SN_FOR_EACH(end, graph, body)                                                                        \
    for (uint32_t end = sn_graph_first(graph, body), end##_next = sn_graph_next(graph, end); end != SN_NONE; \
         end = end##_next, end##_next = sn_graph_next(graph, end))
// NOLINTEND(bugprone-macro-parentheses)

#include "physics/graph.h"

#include <stddef.h>

uint32_t sn_graph_link(sn_heap *heap, sn_graph *graph, uint32_t a, uint32_t b, uint32_t value)
{
    uint32_t index = (uint32_t)graph->links.count;
    if (graph->free_links.count > 0)
        index = graph->free_links.items[--graph->free_links.count];
    else
        SN_ARRAY_PUSH(heap, &graph->links, (sn_link){0});
    sn_link *link = &graph->links.items[index];
    *link = (sn_link){{a, b}, {SN_NONE, SN_NONE}, {SN_NONE, SN_NONE}, value};
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t body = link->bodies[side];
        if (body == SN_NONE)
            continue;
        while ((uint32_t)graph->lists.count <= body)
            SN_ARRAY_PUSH(heap, &graph->lists, (sn_link_list){SN_NONE, 0});
        sn_link_list *list = &graph->lists.items[body];
        link->next[side] = list->first;
        if (list->first != SN_NONE)
            graph->links.items[list->first / 2].previous[list->first % 2] = 2 * index + side;
        *list = (sn_link_list){2 * index + side, list->count + 1};
    }
    return index;
}

void sn_graph_unlink(sn_heap *heap, sn_graph *graph, uint32_t link)
{
    sn_link *links = graph->links.items;
    for (int side = 0; side < 2; side++) {
        if (links[link].bodies[side] == SN_NONE)
            continue;
        sn_link_list *list = &graph->lists.items[links[link].bodies[side]];
        uint32_t next = links[link].next[side], previous = links[link].previous[side];
        *(previous == SN_NONE ? &list->first : &links[previous / 2].next[previous % 2]) = next;
        if (next != SN_NONE)
            links[next / 2].previous[next % 2] = previous;
        list->count--;
    }
    SN_ARRAY_PUSH(heap, &graph->free_links, link);
}

void sn_graph_free(sn_heap *heap, sn_graph *graph)
{
    SN_ARRAY_FREE(heap, &graph->links);
    SN_ARRAY_FREE(heap, &graph->lists);
    SN_ARRAY_FREE(heap, &graph->free_links);
}

uint32_t sn_graph_find(const sn_graph *graph, uint32_t a, uint32_t b)
{
    // Callers try one a with many b, so its list is the likelier to be in the cache.
    bool from_a = sn_graph_degree(graph, a) <= 4 * sn_graph_degree(graph, b);
    SN_FOR_EACH (end, graph, from_a ? a : b)
        if (sn_graph_other(graph, end) == (from_a ? b : a))
            return end / 2;
    return SN_NONE;
}

#include "physics/solver/machine/elimination.h"

#include <sinew/core/math.h>

#include "core/assert.h"

typedef struct graph_edge {
    int ends[2], next[2]; // in the list of each end
    int next_in_bucket;
    int block;
} graph_edge;

typedef struct graph {
    graph_edge *edges;
    int edge_count;
    int *buckets, bucket_count;
    int *firsts, *degrees; // by node. The lists keep their eliminated neighbours, and the degrees do not
    int *queue, queued;
    bool *is_queued;
    sn_elimination *plan;
    int eliminated, products_left;
} graph;

static int *filled(sn_scratch *scratch, int count, int value)
{
    int *values = SN_SCRATCH_NEW(scratch, int, count);
    for (int i = 0; i < count; i++)
        values[i] = value;
    return values;
}

// Adds the edge if it is not there.
static graph_edge *edge_between(graph *self, int a, int b)
{
    int low = sn_mini(a, b), high = sn_maxi(a, b);
    int *bucket = &self->buckets[((uint32_t)low * 40503U + (uint32_t)high) % (uint32_t)self->bucket_count];
    for (int at = *bucket; at >= 0; at = self->edges[at].next_in_bucket)
        if (self->edges[at].ends[0] == low && self->edges[at].ends[1] == high)
            return &self->edges[at];
    int index = self->edge_count++;
    self->edges[index] = (graph_edge){{low, high}, {self->firsts[low], self->firsts[high]}, *bucket};
    *bucket = self->firsts[low] = self->firsts[high] = index;
    self->degrees[low]++;
    self->degrees[high]++;
    return &self->edges[index];
}

static void offer(graph *self, int node, int most_neighbours)
{
    if (self->plan->places[node] >= 0 || self->is_queued[node] || self->degrees[node] > most_neighbours)
        return;
    self->is_queued[node] = true;
    self->queue[self->queued++ % self->plan->node_count] = node;
}

// Its neighbours become its column, and each other's neighbours.
static bool eliminate(graph *self, int node, int most_neighbours)
{
    sn_elimination *plan = self->plan;
    int degree = self->degrees[node], *column = plan->rows + plan->block_count, count = 0;
    self->products_left -= degree * (degree + 1) / 2;
    if (self->products_left < 0)
        return false;
    for (int at = self->firsts[node]; at >= 0;) {
        const graph_edge *edge = &self->edges[at];
        int side = edge->ends[1] == node;
        if (plan->places[edge->ends[!side]] < 0)
            column[count++] = edge->ends[!side];
        at = edge->next[side];
    }
    SN_ASSERT(count == degree);
    plan->places[node] = self->eliminated++;
    plan->block_count += count;
    plan->column_starts[self->eliminated] = plan->block_count;
    for (int i = 0; i < count; i++) {
        self->degrees[column[i]]--;
        for (int j = 0; j < i; j++)
            edge_between(self, column[i], column[j]);
    }
    for (int i = 0; i < count; i++)
        offer(self, column[i], most_neighbours);
    return true;
}

static bool find_order(graph *self)
{
    int count = self->plan->node_count;
    for (int most_neighbours = 1, taken = 0; self->eliminated < count; most_neighbours++) {
        for (int node = 0; node < count; node++)
            offer(self, node, most_neighbours);
        while (taken < self->queued) {
            int node = self->queue[taken++ % count];
            self->is_queued[node] = false;
            if (self->degrees[node] <= most_neighbours && !eliminate(self, node, most_neighbours))
                return false;
        }
    }
    return true;
}

static void number_blocks(graph *self, const int *nodes)
{
    sn_elimination *plan = self->plan;
    for (int place = 0; place < plan->node_count; place++) {
        int first = plan->column_starts[place], end = plan->column_starts[place + 1];
        for (int i = first; i < end; i++) {
            int row = plan->places[plan->rows[i]], at = i;
            for (; at > first && plan->rows[at - 1] > row; at--)
                plan->rows[at] = plan->rows[at - 1];
            plan->rows[at] = row;
        }
        for (int i = first; i < end; i++) {
            edge_between(self, nodes[place], nodes[plan->rows[i]])->block = i;
            plan->block_edges[i] = 0;
        }
    }
    int *update = plan->updates;
    for (int place = 0; place < plan->node_count; place++)
        for (int i = plan->column_starts[place]; i < plan->column_starts[place + 1]; i++)
            for (int j = plan->column_starts[place]; j < i; j++, update++) {
                *update = edge_between(self, nodes[plan->rows[i]], nodes[plan->rows[j]])->block;
                plan->block_edges[*update]++;
            }
}

bool sn_plan_elimination(sn_scratch *scratch, int node_count, const sn_edge *edges, int edge_count,
                         int most_products, sn_elimination *plan)
{
    // No more is filled in than if every node had every other for a neighbour.
    double full = (double)node_count * node_count * node_count / 6 + node_count;
    most_products = full < most_products ? (int)full : most_products;
    *plan = (sn_elimination){.node_count = node_count,
                             .places = filled(scratch, node_count, -1),
                             .column_starts = filled(scratch, node_count + 1, 0),
                             .rows = SN_SCRATCH_NEW(scratch, int, most_products),
                             .updates = SN_SCRATCH_NEW(scratch, int, most_products),
                             .block_edges = SN_SCRATCH_NEW(scratch, int, most_products),
                             .edge_blocks = filled(scratch, edge_count, -1)};
    size_t mark = sn_scratch_mark(scratch);
    graph self = {.edges = SN_SCRATCH_NEW(scratch, graph_edge, edge_count + most_products),
                  .buckets = filled(scratch, 2 * edge_count + 1, -1),
                  .bucket_count = 2 * edge_count + 1,
                  .firsts = filled(scratch, node_count, -1),
                  .degrees = filled(scratch, node_count, 0),
                  .queue = SN_SCRATCH_NEW(scratch, int, node_count),
                  .is_queued = SN_SCRATCH_NEW_ZEROED(scratch, bool, node_count),
                  .plan = plan,
                  .products_left = most_products};
    for (int i = 0; i < edge_count; i++)
        if (edges[i].a >= 0 && edges[i].b >= 0)
            edge_between(&self, edges[i].a, edges[i].b);

    bool is_affordable = find_order(&self);
    if (is_affordable) {
        int *nodes = self.queue;
        for (int node = 0; node < node_count; node++)
            nodes[plan->places[node]] = node;
        number_blocks(&self, nodes);
        for (int i = 0; i < edge_count; i++)
            if (edges[i].a >= 0 && edges[i].b >= 0) {
                plan->edge_blocks[i] = edge_between(&self, edges[i].a, edges[i].b)->block;
                plan->block_edges[plan->edge_blocks[i]]++;
            }
    }
    sn_scratch_release(scratch, mark);
    return is_affordable;
}

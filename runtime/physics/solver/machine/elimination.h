// The order in which a sparse symmetric matrix is factored, and the entries that this fills in. The matrix
// has one row of blocks for each node of a graph, and a block off the diagonal for each edge.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/scratch.h"

typedef struct sn_edge {
    int32_t a, b; // a negative end is no node, and the edge then needs no block
} sn_edge;

// Nodes go by their place in the order. Blocks are those below the diagonal, column by column.
typedef struct sn_elimination {
    int node_count, block_count;
    int *places;        // by node, as it was numbered in the edges
    int *column_starts; // one more than there are nodes
    int *rows;          // by block; they rise within a column
    int *updates;       // for each two blocks of a column, in order, the block that their product goes into
    int *block_edges;   // by block: how many edges and products go into it
    int *edge_blocks;   // by edge; -1 if it has none
} sn_elimination;

// Eliminates the nodes with the fewest neighbours first, so that a tree fills in nothing. Returns false if
// factoring would take more than `most_products` products of two blocks.
bool sn_plan_elimination(sn_scratch *scratch, int node_count, const sn_edge *edges, int edge_count,
                         int most_products, sn_elimination *plan);

// A node's curves, or a morph's, as keys that are straight between them.
#pragma once

#include "import/fbx/node.h"

// The part of the file's time that a clip plays, in seconds.
typedef struct sn_fbx_span {
    double start, stop;
    double frame_rate;
} sn_fbx_span;

typedef struct sn_fbx_times {
    double *items; // in the file's time, ascending
    int count;
} sn_fbx_times;

// The times at which to sample. Their items are NULL when out of memory.
sn_fbx_times sn_fbx_times_of_node(const sn_fbx_node *node, sn_fbx_span span, sn_arena *arena);
sn_fbx_times sn_fbx_times_of_curve(const sn_fbx_curve *curve, sn_fbx_span span, sn_arena *arena);

// Blend shapes. A geometry has channels, and a channel has one shape, or several that it passes through in
// turn.
#pragma once

#include "import/fbx/document.h"

typedef struct sn_fbx_shape {
    const sn_fbx_object *channel;
    bool has_in_betweens;
    sn_morph_offset *offsets; // of the geometry's points, in their order
    int offset_count;
} sn_fbx_shape;

// Those of a model's geometry, and what is needed to tell which of its points a vertex is.
typedef struct sn_fbx_shapes {
    sn_fbx_shape *items;
    int count;
    sn_fbx_numbers points, corners;
} sn_fbx_shapes;

// `model` may be NULL. Fails only when out of memory.
bool sn_fbx_read_shapes(const sn_fbx *fbx, const sn_fbx_object *model, sn_fbx_shapes *shapes);

// Finds the point of each vertex, for vertices that are the corners of some of the geometry's polygons, in
// their order.
bool sn_fbx_match_points(const sn_fbx_shapes *shapes, const sn_vertex *vertices, size_t count,
                         uint32_t *points);

// NULL if the shape does not move the point.
const sn_morph_offset *sn_fbx_offset_of(const sn_fbx_shape *shape, uint32_t point);

sn_morph sn_fbx_morph_of(const sn_fbx_shape *shape, int node);

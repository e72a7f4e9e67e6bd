// Cuts a polygon into triangles. Every version of Assimp drops or overlaps some of a concave one's.
#pragma once

#include <sinew/model/model.h>

// Room to work in, for one corner.
typedef struct sn_polygon_corner {
    double x, y;
    unsigned before, after;
} sn_polygon_corner;

// Writes the indices of count - 2 triangles, wound as the polygon is. It may touch itself, as one with a slit
// to a hole does.
void sn_triangulate(const sn_vertex *vertices, const unsigned *polygon, unsigned count,
                    sn_polygon_corner *corners, uint32_t *triangles);

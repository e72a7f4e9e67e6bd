// Normals for a mesh that came without them.
#pragma once

#include "model/arena.h"

#include <sinew/model/source.h>

// Points `mesh` at new arrays in `arena` that have them. They are not yet of unit length.
bool sn_source_mesh_make_normals(sn_source_mesh *mesh, sn_arena *arena);

// Sets each normal to the sum of those of the faces around its vertex, weighted by their areas.
void sn_sum_face_normals(sn_vertex *vertices, int vertex_count, const uint32_t *indices, int triangle_count);

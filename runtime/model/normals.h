// Normals for a mesh that came without them.
#pragma once

#include "model/arena.h"

#include <sinew/model/source.h>

// Points `mesh` at new arrays in `arena` that have them. They are not yet of unit length.
bool sn_source_mesh_make_normals(sn_source_mesh *mesh, sn_arena *arena);

// Meshes for collision shapes. Each is one block of memory, to be passed to free(); NULL when there is none.
#pragma once

#include <sinew/collision/shape.h>
#include <sinew/model/model.h>

// From -1 to 1 along each axis.
sn_mesh *sn_mesh_create_cube(void);
sn_mesh *sn_mesh_create_cylinder(void);

// Of radius 1. Its equator is doubled, with no vertex at y = 0, so that it can be stretched into a capsule.
sn_mesh *sn_mesh_create_sphere(void);

// The shape's own triangles.
sn_mesh *sn_mesh_create_from_shape(const sn_shape *shape);

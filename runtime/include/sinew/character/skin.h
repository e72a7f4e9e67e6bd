// A character's meshes as they are drawn on this tick: morphed, skinned, in the world, and without the hidden
// ones.
#pragma once

#include <sinew/character/character.h>

typedef struct sn_skin_size {
    int point_count, triangle_count;
} sn_skin_size;

sn_skin_size sn_character_skin_size(const sn_cast *cast, sn_character_id id);

// Writes a point for each vertex, mesh by mesh, and three indices into them for each triangle, anticlockwise.
// `indices` may be NULL.
void sn_character_triangles(const sn_cast *cast, sn_character_id id, sn_vec3 *points, uint32_t *indices);

// Quick answers about level height fields, where the cell under a point is known without a search. They agree
// with the general queries, which cost ten times as much.
#pragma once

#include "character/controller/neighbour.h"

// Whether it is a height field that has not been turned.
bool sn_is_terrain(const sn_neighbour *neighbour);

// The ground straight below or above a point; `distance` is the point's height over it. False near the edge.
bool sn_terrain_under(const sn_neighbour *terrain, sn_vec3 point, sn_surface *ground);

// What a sphere would touch first if it came down from above; `distance` is how far `center` is above that
// place. False if it cannot tell: near the edge, over many cells, or near a face whose normal has less Y than
// `min_y`.
bool sn_terrain_under_sphere(const sn_neighbour *terrain, sn_vec3 center, float radius, float min_y,
                             sn_surface *ground);

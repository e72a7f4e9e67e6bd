// The polygons that an agent has yet to cross, as far as its goal or its next link. Steering by them, and not
// by fixed corners, keeps a path valid when the agent is pushed aside.
#pragma once

#include "core/array.h"
#include "navigation/map.h"

typedef enum sn_corridor_end {
    SN_ENDS_AT_GOAL,
    SN_ENDS_AT_LINK,
    SN_ENDS_SHORT, // as near as the ground leads
} sn_corridor_end;

// All zeros is none.
typedef struct sn_corridor {
    sn_u32_array polygons; // the first is the one that `place` is on
    sn_vec3 place;         // the agent's, on the mesh
    sn_vec3 end, landing;  // the second only for a link
    int link;              // its index in the bake
    sn_corridor_end ending;
    bool reaches_goal; // perhaps by way of links
} sn_corridor;

// Leaves it empty if there is no ground anywhere near `from`.
void sn_corridor_plan(sn_corridor *corridor, const sn_nav_map *map, const sn_context *context, sn_vec3 from,
                      sn_vec3 to);

// Moves `place` over the mesh towards where the agent now is.
void sn_corridor_follow(sn_corridor *corridor, const sn_nav_map *map, sn_heap *heap, sn_vec3 position);

// Writes the first corners, starting with `place`, and returns their count.
int sn_corridor_corners(const sn_corridor *corridor, const sn_nav_map *map, sn_nav_point *corners,
                        int capacity);

// What the edges of the mesh leave of a short move from `place`.
sn_vec3 sn_corridor_limit(const sn_corridor *corridor, const sn_nav_map *map, sn_vec3 move);

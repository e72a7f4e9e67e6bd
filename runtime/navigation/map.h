// A navigation mesh as a game has it: with its doors, which open and shut. It lives in the heap.
#pragma once

#include <sinew/core/context.h>

#include "core/array.h"
#include "navigation/survey.h"

typedef struct sn_nav_door {
    sn_body_id body;
    sn_vec3 middle; // of someone who stands in its doorway
} sn_nav_door;

typedef struct sn_nav_map {
    sn_navmesh *mesh; // outside the heap: it must outlive every snapshot
    sn_walker walker;
    float cell;
    bool has_warned; // of a character that it does not suit
    sn_shape *probe; // a door is shut while it overlaps this in its doorway
    sn_nav_door doors[SN_MAX_DOORS];
    int door_count;
    uint64_t shut_doors;
    SN_ARRAY(sn_body_id) lifts; // for each link; null for a jump
    uint32_t version;           // changes with the mesh
} sn_nav_map;

// Gives a zeroed map its mesh, or any other a new one. `doors` are the bodies of the survey's, and `lifts`
// those of its links.
void sn_nav_map_set_mesh(sn_nav_map *map, sn_heap *heap, sn_navmesh *mesh, const sn_survey *survey,
                         const sn_body_id *doors, const sn_body_id *lifts);

// Null for a jump.
static inline sn_body_id sn_nav_map_lift(const sn_nav_map *map, int link)
{
    return link < map->lifts.count ? map->lifts.items[link] : (sn_body_id){0};
}

// Tells the mesh which doors are shut now. Call it before asking anything of the mesh.
void sn_nav_map_prepare(sn_nav_map *map, const sn_world *world);

// The ground at, beside or under a point: within a height sideways and a height and a half vertically. The
// polygon is 0 if there is none.
sn_nav_spot sn_nav_map_locate(const sn_nav_map *map, sn_vec3 point);

// Where a short walk towards a point ends, along the edges that are in the way.
sn_nav_spot sn_nav_map_slide(const sn_nav_map *map, sn_nav_spot from, sn_vec3 to);

// Writes the first `capacity` corners from one point to another, both included. Returns how many it wrote,
// which is 0 if there is no way.
int sn_nav_map_path(const sn_nav_map *map, sn_scratch *scratch, sn_vec3 from, sn_vec3 to,
                    sn_nav_point *corners, int capacity);

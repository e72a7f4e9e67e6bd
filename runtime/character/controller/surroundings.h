// The bodies near one character, gathered once a tick so that its many queries skip the broad phase.
// Kinematic bodies are seen where the coming step will leave them.
#pragma once

#include "character/controller/neighbour.h"

enum { SN_MAX_NEIGHBOURS = 256, SN_MAX_SURFACES_OF_BODY = 16 };

typedef struct sn_surroundings {
    const sn_world *world;
    sn_aabb bounds; // nothing is known of what is outside
    float dt;       // seconds ahead at which kinematic bodies are seen
    int count;
    uint32_t wants;                             // of all the neighbours together
    sn_neighbour neighbours[SN_MAX_NEIGHBOURS]; // by body index
} sn_surroundings;

// Level bodies are static or kinematic: they stop a character. Loose ones are dynamic, and may give way.
typedef enum sn_neighbour_kinds { SN_NEAR_LEVEL = 1, SN_NEAR_LOOSE = 2, SN_NEAR_ALL = 3 } sn_neighbour_kinds;

typedef struct sn_surroundings_query {
    sn_aabb bounds;
    sn_body_id as_body; // finds what this body can hit; may be null
    uint64_t self;      // the owner number of the character's capsule: none of its parts are found
    float dt;
} sn_surroundings_query;

void sn_surroundings_gather(sn_surroundings *around, const sn_world *world,
                            const sn_surroundings_query *query);
void sn_surroundings_remove(sn_surroundings *around, int index);
void sn_surroundings_skip(sn_surroundings *around, sn_body_id body); // if it is there
const sn_neighbour *sn_surroundings_find(const sn_surroundings *around, sn_body_id body);

// Both write the surfaces within `margin` of an upright shape, nearest first, and return how many.
int sn_neighbour_surfaces(const sn_neighbour *neighbour, const sn_shape *shape, sn_vec3 center, float margin,
                          sn_surface *surfaces, int capacity);
int sn_surroundings_surfaces(const sn_surroundings *around, sn_neighbour_kinds kinds, const sn_shape *shape,
                             sn_vec3 center, float margin, sn_surface *surfaces, int capacity);

bool sn_neighbour_raycast(const sn_neighbour *neighbour, sn_ray ray, sn_surface *hit);

// The nearest hit. It passes through characters.
bool sn_surroundings_raycast(const sn_surroundings *around, sn_neighbour_kinds kinds, sn_ray ray,
                             sn_surface *hit);

static inline sn_ray sn_ray_down(sn_vec3 origin, float length)
{
    return (sn_ray){origin, {0, -1, 0}, length};
}

static inline bool sn_neighbour_is(const sn_neighbour *neighbour, sn_neighbour_kinds kinds)
{
    return kinds & (neighbour->type == SN_BODY_DYNAMIC ? SN_NEAR_LOOSE : SN_NEAR_LEVEL);
}

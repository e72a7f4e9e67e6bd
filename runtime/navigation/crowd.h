// Keeps walkers out of each other's way, by sampling reciprocal velocity obstacles (van den Berg, Lin and
// Manocha, ICRA 2008). A crowd is made afresh for each tick, in scratch memory.
#pragma once

#include <sinew/core/context.h>
#include <sinew/core/math.h>

enum { SN_MAX_NEIGHBOURS = 6 };

typedef struct sn_pedestrian {
    sn_vec3 position, velocity;
    float radius, height;
    bool gives_way; // it is avoiding others too
    void *agent;    // the caller's own
    int next;       // in its cell of the grid
} sn_pedestrian;

typedef struct sn_crowd {
    sn_pedestrian *pedestrians; // those with a radius of 0 are absent
    int count;
    int *cells;
    uint32_t cell_mask;
    float range;
} sn_crowd;

sn_crowd sn_crowd_make(sn_scratch *scratch, sn_pedestrian *pedestrians, int count);

typedef struct sn_neighbours {
    const sn_pedestrian *items[SN_MAX_NEIGHBOURS]; // nearest first
    int count;
} sn_neighbours;

// `except` may be NULL.
sn_neighbours sn_crowd_neighbours(const sn_crowd *crowd, const sn_pedestrian *self,
                                  const sn_pedestrian *except);

// The horizontal velocity that best trades `wanted` against meeting a neighbour within `horizon` seconds.
sn_vec3 sn_avoid(const sn_pedestrian *self, const sn_neighbours *neighbours, sn_vec3 wanted, float horizon);

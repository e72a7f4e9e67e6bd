// The triangles of a surface that are near one convex part, four at a time and in that part's frame.
#pragma once

#include "collision/contact/contact.h"

enum { SN_TRIANGLE_RUN = 64 }; // as many as a word has bits

// Spare lanes repeat the last triangle.
typedef struct sn_triangle_lanes {
    sn_point_lanes corners[3], normal;
} sn_triangle_lanes;

typedef struct sn_nearby {
    const sn_part_pair *pair; // without a second part
    const uint32_t *triangles;
    int count;
    sn_triangle_lanes blocks[SN_TRIANGLE_BATCH / 4];
} sn_nearby;

void sn_place_nearby(const sn_part_pair *pair, const uint32_t *triangles, int count, sn_nearby *nearby);

// A bit for each lane of a block that holds a triangle of its own.
static inline unsigned sn_used_lanes(const sn_nearby *nearby, int block)
{
    return (1U << sn_mini(nearby->count - 4 * block, 4)) - 1;
}

// Of those, the ones that the part's motion may bring within the margin.
unsigned sn_lanes_in_reach(const sn_nearby *nearby, int block, float margin);
// The same after a closer look, for the run of triangles that starts at `first`.
uint64_t sn_lanes_to_collide(const sn_nearby *nearby, int first, float margin);

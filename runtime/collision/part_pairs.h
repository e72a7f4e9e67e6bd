// Two shapes of any types as the pairs of convex parts that are near each other.
#pragma once

#include "collision/shape/shape.h"

#define SN_IDENTITY_PLACEMENT ((sn_placement){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

// Everything is in the frame of the first part.
typedef struct sn_part_pair {
    sn_convex_pair convex;
    sn_placement frame; // of the first part: in world axes, from the origin of shape A
    sn_vec3 motion;     // of the first part
    uint32_t part_a, part_b;
    // If the second part is a triangle, whose corners are then already placed:
    const sn_shape *surface;
    sn_placement surface_place;
} sn_part_pair;

enum { SN_TRIANGLE_BATCH = 256 };

typedef struct sn_part_search {
    const sn_shape *a, *b; // `a` is a solid
    sn_transform transform_a, transform_b;
    float margin;
    sn_vec3 motion; // of `a`, in world space: parts along the way count as near
    bool (*visit)(void *user, const sn_part_pair *pair); // returns false to stop
    void *user;
    // If not NULL, this takes a surface's triangles instead, in batches. The pair has no second part.
    // `is_all` if its first part has no other batch.
    void (*visit_triangles)(void *user, const sn_part_pair *pair, const uint32_t *triangles, int count,
                            bool is_all);
    const float
        *travel; // if not NULL, the metres of the motion still of interest, which the visitor may lower
} sn_part_search;

// Returns false if the visitor did.
bool sn_visit_part_pairs(const sn_part_search *search);

// Part `index` of a solid: a compound's child, or the convex shape itself.
static inline sn_shape_child sn_solid_part(const sn_shape *solid, uint32_t index)
{
    return solid->nodes ? solid->children[index] : (sn_shape_child){(sn_shape *)solid, SN_TRANSFORM_IDENTITY};
}

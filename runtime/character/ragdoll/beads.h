// How a posture's skin meets the scenery. Each limb is a string of beads along its core. A bead finds the
// surfaces near its centre, and the skin round it is measured against their planes.
#pragma once

#include "character/ragdoll/posture.h"
#include "character/ragdoll/scenery.h"

// In the space of its limb's joint.
typedef struct sn_bead {
    int limb;
    sn_vec3 center;
    float radius;                 // stands in for skin where the model's outline has none
    float extent;                 // from its centre to the farthest of its skin
    int first_point, point_count; // of its skin
} sn_bead;

typedef struct sn_beads {
    sn_shape *probe;
    sn_bead *items;
    int count;
    uint64_t snagged; // a bit for each limb that passes through thin things: see snags.h
    const struct sn_outline_point **sources;
    sn_vec3 *points;
} sn_beads;

sn_beads sn_create_beads(sn_heap *heap, const sn_rig *rig, const sn_figure *figure);
void sn_destroy_beads(sn_beads *beads, sn_heap *heap);

// Follows the joints that have no limb, such as toes. `posture` is that of the pose.
void sn_skin_beads(sn_beads *beads, const sn_rig *rig, const sn_pose *pose, const sn_posture *posture);

// The nearest that a limb is to anything that could bear it.
typedef struct sn_bearing {
    float gap;     // infinite if there is nothing near
    sn_vec3 point; // of the skin, in the space of the limb's joint
    sn_vec3 normal;
} sn_bearing;

// Adds demands that keep the skin from going deeper than `slack` into anything, and finds each limb's
// bearing. Either `demands` or `bearings` may be NULL.
void sn_meet_scenery(const sn_beads *beads, const sn_posture *posture, const sn_scenery *scenery, float slack,
                     sn_demands *demands, sn_bearing *bearings);

// Adds demands that keep a limb's skin `gap` from what is too steep to bear it.
void sn_keep_off_walls(const sn_beads *beads, const sn_posture *posture, const sn_scenery *scenery, int limb,
                       float gap, float weight, sn_demands *demands);

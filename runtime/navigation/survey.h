// From bodies to the data of a navigation mesh.
#pragma once

#include <sinew/physics/body.h>

#include "navigation/navmesh.h"

// As a character's controller has them.
typedef struct sn_walker {
    float radius, height, step_height; // metres
    float max_slope;                   // radians
} sn_walker;

typedef struct sn_placed_shape {
    const sn_shape *shape;
    sn_transform transform;
} sn_placed_shape;

typedef struct sn_survey {
    sn_walker walker;
    float cell; // metres; 0 chooses one from the walker and the size of the ground
    const sn_placed_shape *solids;
    const sn_placed_shape *doors; // where they are shut
    const sn_nav_link *links;
    int solid_count, door_count, link_count;
} sn_survey;

// A digest of all that a bake depends on, which is the same on every system.
uint64_t sn_survey_key(const sn_survey *survey);

// The width of the voxels that a bake will use.
float sn_survey_cell(const sn_survey *survey);

// Returns data for sn_navmesh_create and free(), or NULL with the cause.
uint8_t *sn_survey_bake(const sn_survey *survey, size_t *size, sn_error *error);

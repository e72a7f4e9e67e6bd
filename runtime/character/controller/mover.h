// Collide and slide for an upright capsule: a function of where it is, what is around it and where it wants
// to go. It changes nothing else, so any thread may run it.
#pragma once

#include "character/common/footing.h"
#include "character/controller/surroundings.h"

typedef struct sn_mover_shape {
    sn_shape *capsule;
    sn_shape *sole; // a sphere: the capsule's lower end
    float radius, height, step_height;
    float min_ground_y;  // the least Y of a normal that can be stood on
    float max_gradient;  // the rise over run of that slope
    float min_step_mass; // a loose body lighter than this is pushed, not stepped onto
} sn_mover_shape;

typedef struct sn_mover {
    const sn_surroundings *around;
    const sn_mover_shape *shape;
    sn_vec3 position; // of the feet
    sn_footing footing;
    bool wedged;     // its footing is between surfaces that are each too steep to stand on
    bool may_tunnel; // it was teleported, so it has no side of the level to keep to

    // What the moves so far have met.
    sn_vec3 wall;  // the horizontal normal of the last wall that deflected it, or zero
    float stepped; // metres climbed on steps: the change of height beyond that of the slope
    bool hit_ceiling;
    bool blocked; // a stride found no place to go
} sn_mover;

static inline sn_vec3 sn_mover_center(const sn_mover_shape *shape, sn_vec3 feet)
{
    return sn_v3(feet.x, feet.y + 0.5f * shape->height, feet.z);
}

// The farthest that one call moves it, in metres.
float sn_mover_reach(const sn_mover_shape *shape);

// How many strides a distance is cut into.
int sn_mover_strides(const sn_mover_shape *shape, float distance);

// The overlap that counts as none, in metres.
float sn_mover_tolerance(const sn_mover *mover);

// Follows the ground if it has a footing, and then `move` must be horizontal. Otherwise it flies, and may
// land.
void sn_mover_move(sn_mover *mover, sn_vec3 move);

// Takes the ground as its footing if there is any between `above` and `below` its feet.
bool sn_mover_drop(sn_mover *mover, float above, float below);

// How deep it is in the level, in metres.
float sn_mover_depth(const sn_mover *mover);

// Moves out of the level that has pushed into it. False, with nothing changed, if it has nowhere to go.
bool sn_mover_give_way(sn_mover *mover);

// The same, by at most `leeway`, for a mover that was clear when it had the shape `smaller`.
bool sn_mover_make_room(sn_mover *mover, const sn_mover_shape *smaller, float leeway);

// Leaves whatever level it is inside, by the shortest way that it finds within `reach`.
bool sn_mover_escape(sn_mover *mover, float reach);

// Whether it would step onto a surface that it walked into.
bool sn_mover_can_mount(const sn_mover *mover, const sn_surface *surface);

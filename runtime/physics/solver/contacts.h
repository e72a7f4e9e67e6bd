// Contact patches, eight to a block. Each point has a row along the normal; the patch as a whole has two rows
// of sliding friction at its centre and one of twisting friction. Levers are fixed for the step, and
// separations follow the bodies' movement to first order, which is exact for whatever rolls.
//
// The points of a patch are solved together, by a few Jacobi sweeps over the small matrix that couples them.
// Taken one after another, the first would get more than its share, and that bias is what topples a tall
// stack.
#pragma once

#include "physics/solver/lanes.h"

typedef struct contact_point {
    sn_lane_vec3s lever; // its anchor on a, crossed with the normal
    sn_lane_floats first_separation, separation, impulse;
    sn_lane_floats inverse_mass;
    sn_lane_floats give;   // the speed at which a unit impulse lets it sink, while it is soft
    sn_lane_floats share;  // a mass that is safe for all points to use at once
    sn_lane_floats radius; // from the centre of friction
} contact_point;

// A block's kind is the most points that any of its patches has.
typedef struct contact_block {
    sn_block head;
    sn_lane_vec3s normal;
    sn_lane_vec3s lever_offset; // from a point's lever on a to its lever on b
    sn_lane_vec3s inverse_mass_a, inverse_mass_b;
    sn_lane_symmetrics inverse_inertia_a, inverse_inertia_b;
    sn_lane_floats rate, mass_scale;
    sn_lane_floats jam_give; // the speed at which a unit impulse lets a jammed contact sink
    sn_lane_floats friction, step_impulse, approach_speed;
    sn_lane_vec3s tangents[2], center_a, center_b;
    sn_lane_floats slide_mass[3], slide_impulses[2]; // the mass is a symmetric 2 by 2
    sn_lane_floats slip_mass;                        // the least that it is in any direction
    sn_lane_floats twist_mass, twist_impulse, slide_per_twist[2];
    contact_point points[];
    // After the points come the coupling of each two of them, and then the drag if it has any.
} contact_block;

enum { PATCH_DRAGS = SN_PATCH_CONVEYS | SN_PATCH_RESISTS_ROLLING };

typedef struct contact_drag {
    sn_lane_floats surface_speeds[2];
    sn_lane_floats rolling_lever;
    sn_lane_symmetrics rolling_mass;
    sn_lane_vec3s rolling_impulse;
} contact_drag;

INLINE size_t size_without_drag(int count)
{
    return sizeof(contact_block) + (size_t)count * sizeof(contact_point) +
           (size_t)(count * (count - 1) / 2) * sizeof(sn_lane_floats);
}

INLINE contact_drag *drag_of(contact_block *block)
{
    return (contact_drag *)((char *)block + size_without_drag(block->head.kind));
}

// Every kernel is compiled for each number of points, so that its loops unroll.
#define UNROLLED(i, count) _Pragma("GCC unroll 4") for (int(i) = 0; (i) < (count); (i)++)
#define WITH_POINT_COUNT(block, function, ...)                   \
    ((block)->head.kind == 1   ? function(block, 1, __VA_ARGS__) \
     : (block)->head.kind == 2 ? function(block, 2, __VA_ARGS__) \
     : (block)->head.kind == 3 ? function(block, 3, __VA_ARGS__) \
                               : function(block, 4, __VA_ARGS__))

SN_FETCHES void fetch_next(const contact_block *block, int count, int lane, int part, int parts)
{
    fetch_ahead(&block->head, size_without_drag(count), lane, part, parts);
}

// The speed that point i gains from a unit impulse at point j, for i > j.
INLINE float *coupling(contact_block *block, int count, int i, int j)
{
    return (float *)&block->points[count] + (i * (i - 1) / 2 + j) * SN_LANES;
}

// How fast each point's surfaces part for these velocities, or how far for these movements.
INLINE void measure_parting(contact_block *block, int count, int lane, twist a, twist b, sn_wide *parting)
{
    sn_wide common = dot(get3(block->normal, lane), sub(b.linear, a.linear)) +
                     dot(get3(block->lever_offset, lane), b.angular);
    wide3 spin = sub(b.angular, a.angular);
    UNROLLED (i, count)
        parting[i] = common + dot(get3(block->points[i].lever, lane), spin);
}

void SN_WIDE_NAME(sn_prepare_contacts)(const sn_solver *solver, sn_block *const *blocks, int begin, int end);
void SN_WIDE_NAME(sn_store_contacts)(const sn_solver *solver, sn_block *const *blocks, int begin, int end);

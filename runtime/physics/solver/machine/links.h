// The two kinds of link, and which terms each has.
#pragma once

#include "physics/solver/machine/machine.h"

typedef struct sn_joint_link {
    sn_machine_link base;
    sn_joint_type type;
    bool rubs;                                  // its pin has friction in proportion to its load
    sn_row *limits[2], *swing, *motor, *spring; // NULL for what no lane has
    sn_bundle *muscle, *friction, *flex[2], *sway;
    SN_LANE_ALIGNED sn_lane_vec3s first_levers[2], center_offset; // when the step began
    sn_lane_quats first_frames[2];
    sn_lane_vec3s first_slide_axis;
    sn_lane_vec3s reaches[2]; // how far the anchor is from each principal axis of a and b
    sn_lane_floats length, lower, upper, swing_limit, motor_speed, push_speed, strength, spring_rates[2];
    sn_lane_quats target;
    sn_lane_vec3s target_velocity, muscle_velocity; // in b's frame, and in the world
    sn_lane_floats angle, offset, swing_room;
    sn_lane_floats pull;      // the size of its last linear impulse
    sn_lane_floats is_kinked; // in this substep
    sn_lane_floats sway_mass;
    sn_lane_vec3s assumed_swing; // of a rope: its ends' motion across it
    sn_lane_twists bends;        // what the arcs add to its motion in this substep
    sn_lane_twists sum;          // of the step's impulses
} sn_joint_link;

// Its first rows are its points.
typedef struct sn_patch_link {
    sn_machine_link base;
    int point_count;
    sn_row *twist;
    sn_bundle *slide, *roll;
    SN_LANE_ALIGNED sn_lane_floats first_separations[SN_MANIFOLD_MAX_POINTS],
        separations[SN_MANIFOLD_MAX_POINTS];
    sn_lane_floats radii[SN_MANIFOLD_MAX_POINTS]; // from the centre of friction, which is the anchor
    sn_lane_vec3s first_levers[2];
    sn_lane_floats friction, rolling_lever, step_impulse, approach_speed;
} sn_patch_link;

// Joints of one type, or patches: one for each machine of a batch.
typedef struct sn_link_source {
    const sn_constraint *constraints[SN_LANES];
    int count;
    bool is_patch, has_loops;
} sn_link_source;

// A link has the terms that any of its lanes needs. They follow it in memory.
size_t sn_link_size(const sn_link_source *source);
// Also moves `memory` past it.
sn_machine_link *sn_make_link(const sn_step *step, const sn_link_source *source, char **memory);

// The joint of a grip. While its two points are apart it is a rope that a motor draws in, so that closing the
// gap takes no more force than a muscle has; then it is a ball joint. A jerk opens it by a few centimetres
// again, which stands for the give of a shoulder: rigid limbs would stop a walker within one tick.
#pragma once

#include "character/common/environment.h"
#include <sinew/physics/joint.h>

typedef struct sn_clasp {
    sn_body_id holder, held;          // a null `held` is the world
    sn_vec3 holder_point, held_point; // each in its body's space
    float break_force;
    float strength;      // N
    float closing_share; // of that, with which it begins to close
    float strain;        // from 0 to 1: how far it has gone from that to all its strength
    bool is_strap;       // it keeps what hangs from it at `held_rotation`, from the holder
    bool turns_freely;   // no torque can turn what it holds, so a strap would only twist its wearer
    bool holds_ground;   // which stays solid to the holder
    sn_quat held_rotation;
    float wrist_torque; // N m with which a hand keeps what it wields at `held_rotation`, or 0
    float held_inertia; // of that, about the point
    float twist;        // radians about Y by which the holder has turned from the way that it wants to face
    float lift;         // N: its upward force on the holder, smoothed
    bool pays_out;      // it slips any distance, for a side that no force can stop
    float tempo;        // see sn_tempo
    float effort;       // the share of that which it has lately needed
    float play;         // metres that it may still ride down a foot which it holds into the ground
    sn_joint_id joint;
    bool is_joined, is_closed, is_slipping;
} sn_clasp;

// Once a tick, and after a change: creates the joint, or brings it up to date.
void sn_close_clasp(sn_clasp *clasp, const sn_environment *env);

// After the step: whether that has broken it.
bool sn_clasp_has_broken(sn_clasp *clasp, const sn_environment *env);

// From the holder's point to the held one.
sn_vec3 sn_clasp_gap(const sn_clasp *clasp, const sn_environment *env);

// Where the held point is, in the world.
sn_vec3 sn_clasp_point(const sn_clasp *clasp, const sn_environment *env);
void sn_set_clasp_point(sn_clasp *clasp, const sn_environment *env, sn_vec3 point);

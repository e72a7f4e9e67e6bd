// What a world stores for each body, pair, contact patch and joint. Wide kernels gather some of these four
// floats at a time, so fields that share a line of a declaration group must stay together.
#pragma once

#include <sinew/physics/body.h>
#include <sinew/physics/joint.h>

#include "collision/manifold.h"

#include <stddef.h>

// Where a field starts, in floats.
#define SN_FLOAT_OFFSET(type, field) ((int)(offsetof(type, field) / sizeof(float)))

enum { SN_UNWEIGHED = -1 };

typedef struct sn_body {
    // All that a query reads comes first, so that it waits for few cache lines.
    uint64_t category, tag;
    uint32_t generation;
    bool sensor, enabled, can_sleep, bullet;
    const sn_shape *shape;
    sn_vec3 position; // of the shape's origin
    sn_quat rotation;
    sn_vec3 velocity, angular_velocity;
    float turn_reach; // how far the surface can move for each radian: 0 for a sphere

    sn_vec3 center; // of mass
    float min_extent, max_extent;
    float friction, restitution;
    uint8_t type, contacts, locks, wants;
    bool may_rock; // it is dynamic, and may have a round part that is not centred on its mass
    uint32_t group, assembly;
    uint32_t turn_odometer; // the part of its mark's odometer that is from turning
    uint64_t ignores;

    sn_vec3 local_center;
    sn_vec3 moments;   // of inertia, about the principal axes
    sn_quat principal; // turns those axes into the body's
    float mass;
    float linear_damping, angular_damping, gravity_scale;
    sn_vec3 force, torque;
    sn_transform previous;
    sn_vec3 previous_velocity; // when the last step began
    bool is_supported;         // in that step it neither fell freely nor bounced
    float sleep_speed, still_time;

    uint32_t island;         // while asleep, the first body of its island; else SN_NONE
    uint32_t next_in_island; // or SN_NONE
    bool has_target, is_mass_given;
    sn_transform target; // of a kinematic body
    float density, min_inertia;
    uint64_t owner;
    sn_vec3 surface_velocity, mass_offset;
    float rolling_resistance, impact_speed;
} sn_body;

// The little that the walk over all pairs needs of a body, apart so that it stays in the cache.
//
// The odometer counts how far any point of the surface may have moved, in units of SN_ODOMETER_UNIT, and
// wraps. A pair needs no look until its two odometers have used up the gap between the bodies.
typedef struct sn_body_mark {
    uint32_t odometer;
    uint32_t odometer_ahead; // what it will read after the next step
    int32_t awake_index;     // its place in the awake list, and so in the solver; -1 if it has none
    uint16_t moved_at;       // the search that follows the last change of its fattened box
    bool is_dynamic : 1, is_kinematic : 1;
    bool is_refreshed : 1; // the next search will report pairs that it has already
    bool may_be_embedded : 1, was_embedded : 1, is_snagged : 1; // see overlaps.c
    int8_t refinement; // of its island, in the last step that had contacts; or SN_UNWEIGHED
} sn_body_mark;

#define SN_ODOMETER_UNIT 0x1p-20f // metres

enum {
    SN_PAIR_SENSOR = 1 << 0,   // body a is the sensor
    SN_PAIR_WATCHED = 1 << 1,  // someone wants its events
    SN_PAIR_FILTERED = 1 << 2, // someone wants the contact filter asked
    SN_PAIR_PASSING = 1 << 3,  // the filter said no
    SN_PAIR_TOUCHING = 1 << 4, // and this has been reported
    SN_PAIR_BOUNCY = 1 << 5,
    SN_PAIR_STALE = 1 << 6, // its patches serve no further step: they are forecasts, or a body was changed
    SN_PAIR_DRAGS = 1 << 7, // a body has rolling resistance or a surface velocity
};

// Two bodies whose fattened boxes overlap.
typedef struct sn_pair {
    uint32_t a, b;
    uint32_t due;   // the sum of the odometers past which it needs a new look
    uint32_t patch; // the first, or SN_NONE
    uint32_t link;
    uint8_t flags;
    uint8_t point_count; // of the first patch, plus SN_MORE_PATCHES if there are more
    int16_t axis[3]; // the direction in which b was last found, in a's axes, at any scale; zero if unknown
} sn_pair;

enum { SN_MORE_PATCHES = 0x80 };

// A manifold with its impulses, which are those of one substep.
typedef struct sn_patch {
    sn_vec3 normal; // from a to b
    float friction;
    struct {
        sn_vec3 anchor; // from a's centre of mass, in world axes
        float separation;
    } points[SN_MANIFOLD_MAX_POINTS]; // unused ones repeat the first, far away
    float impulses[SN_MANIFOLD_MAX_POINTS];
    sn_vec3 friction_impulse;
    float twist_impulse;
    sn_vec3 center_offset; // a's centre of mass from b's, at the time of the contact
    float restitution;
    float step_impulse;   // along the normal, over the whole of the last step
    float approach_speed; // at the start of that step
    float bounce_impulse; // so far in the step that is being solved
    uint32_t next;        // of the pair, or of the free list
    int point_count;
    uint32_t turned;          // the sum of the bodies' turn odometers when it was made
    sn_vec3 surface_velocity; // of b's surface over a's, apart from the motion of the bodies
    float rolling_lever;      // the most torque against rolling, over the normal force
    sn_vec3 rolling_impulse;
    float bounce_speed; // of its fastest bounce since impacts.c last looked
    sn_contact_source source;
} sn_patch;

// The features of a patch as a constraint.
enum {
    SN_PATCH_RESISTS_ROLLING = 1 << 0,
    SN_PATCH_CONVEYS = 1 << 1,
    SN_PATCH_OF_LONER = 1 << 2,   // its island has only the one body
    SN_PATCH_MAY_RECOIL = 1 << 3, // see solver/recoil.h
};

#define SN_UNUSED_SEPARATION 1e6f

// A joint's options in the solver's terms. See solver/joints.h for what they mean.
typedef struct sn_joint_tuning {
    sn_vec3 anchor_a; // from the centre of mass, in the body's axes
    float length;
    sn_vec3 anchor_b;
    float swing;
    float rate, mass_scale, impulse_scale; // the softness of what it holds rigid
    float is_springy;                      // 1 if that softness is meant, and stays in the relaxing pass
    sn_quat frame_a, frame_b;
    float lower, upper, motor_speed, max_motor_impulse;
    float spring_scale, spring_compliance, spring_rate, max_spring_impulse;
    sn_quat target;          // x alone, for a spring on the coordinate
    sn_vec3 target_velocity; // likewise
    float max_friction_impulse;
    float spring_stiffness, spring_damping; // as given, if the stiffness is
    float spring_per_mass;                  // the slope for each unit of mass, if only the frequency is
    float unused;
    sn_vec3 slide_axis; // in b's axes
    float unused_too;
} sn_joint_tuning;

#define SN_NO_LIMIT 1e9f  // of a coordinate
#define SN_NO_BOUND 1e18f // of an impulse

// Impulses are those of one substep, on body a, in world axes.
typedef struct sn_joint_impulses {
    sn_vec3 pin;
    float push_speed; // the fastest that it closes a gap: low at first
    sn_vec3 force;    // the mean of the last step, N
    float unused;
    sn_vec3 lock;
    float swing;
    sn_vec3 spring; // x alone, for a spring on the coordinate
    float motor;
    sn_vec3 friction;
    float angle;    // of a hinge, whole turns included
    sn_vec3 torque; // N m
    float unused_too;
    float lower, upper;
    float strength; // the impulse at which it snaps in the middle of a step; 0 once it has
    float unused_also;
} sn_joint_impulses;

enum {
    SN_JOINT_HAS_LOCK = 1 << 0,     // holds two or three angular axes
    SN_JOINT_HAS_AXIS = 1 << 1,     // a limit, motor or spring on its coordinate
    SN_JOINT_HAS_SWING = 1 << 2,    // a cone's limit
    SN_JOINT_HAS_MUSCLE = 1 << 3,   // a spring about all three axes
    SN_JOINT_HAS_FRICTION = 1 << 4, // about all three axes
    SN_JOINT_CAN_BREAK = 1 << 5,
    SN_JOINT_MAY_JAM = 1 << 6,    // a body has locked axes, so some of its rows may be impossible to meet
    SN_JOINT_HAS_LIMITS = 1 << 7, // these three are on its coordinate
    SN_JOINT_HAS_MOTOR = 1 << 8,  // or friction
    SN_JOINT_HAS_SPRING = 1 << 9,
    SN_JOINT_FLEXES = 1 << 10,        // a fixed joint with a spring
    SN_JOINT_HAS_STIFFNESS = 1 << 11, // its spring is given by that, not by a frequency
    SN_JOINT_IS_LIMP = 1 << 12,       // a cone with no drive or spring, as in a ragdoll
    SN_JOINT_RUNS = 1 << 13,          // its motor has a speed and a force
};

// Its definition, as it was given. See joint_options.c.
typedef struct sn_joint_options {
    struct sn_joint_extras *extras; // its motor, spring and the like; NULL while those are the defaults
    uint64_t tag;
    sn_body_id a, b;
    sn_transform frame_a, frame_b;
    float length, lower, upper, swing;
    bool limited, collide, has_motor;
} sn_joint_options;

typedef struct sn_joint {
    uint32_t a, b; // b is SN_NONE for the world
    uint8_t type;
    uint16_t features;
    uint32_t serial; // counts the world's joints as they are made

    uint32_t link, shield; // its links in the graphs of joints and of shielded pairs; SN_NONE for no shield
    float levers[2];       // the lengths of its anchors
    sn_joint_impulses impulses;
    sn_joint_tuning tuning;
    sn_joint_options options;
} sn_joint;

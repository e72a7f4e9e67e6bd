// Joints. Each has a frame on either body, and its axis is the frames' Z. Every angle, offset and
// rotation is that of a's frame relative to b's, so in a ragdoll `a` is the child.
// Given an id that is not alive, a function that reads returns zeros and one that writes is refused.
#pragma once

#include <sinew/core/error.h>
#include <sinew/core/math.h>
#include <sinew/physics/ids.h>

#include <stdbool.h>
#include <stdint.h>

typedef enum sn_joint_type {
    SN_JOINT_BALL,     // the frames' origins stay together
    SN_JOINT_HINGE,    // and they turn about the axis only; its coordinate is that angle
    SN_JOINT_SLIDER,   // no turning; its coordinate is the offset along the axis
    SN_JOINT_FIXED,    // no motion at all
    SN_JOINT_DISTANCE, // its coordinate is the distance between the origins, less `length`
    SN_JOINT_CONE,     // a ball whose swing is limited; its coordinate is the twist about the axis
    SN_JOINT_WHEEL, // a spins about the axis, and slides and steers about `up`; its coordinate is that offset
} sn_joint_type;

// Moves the coordinate of a hinge, slider or distance joint, twists a ball or cone, or spins a wheel.
typedef struct sn_joint_motor {
    float speed;     // rad/s or m/s
    float max_force; // N m or N; at 0 it does nothing
    bool is_fitted;  // there is a motor even while its speed and force are 0
} sn_joint_motor;

// Pulls the coordinate of a hinge, slider, distance joint or wheel towards `target`. Pulls a ball or cone
// towards a twist of `target` with no swing, and makes a fixed joint flexible.
typedef struct sn_joint_spring {
    float hertz;   // 0 is off, unless there is a stiffness
    float damping; // ratio: 1 is critical
    float target;
    float stiffness; // N/m or N m/rad; if it is not 0, it replaces hertz
} sn_joint_spring;

// A muscle: turns a ball, cone or hinge towards a rotation. While on, it replaces the spring.
typedef struct sn_joint_drive {
    sn_quat target;   // a's frame in b's; a hinge uses the part about its axis
    sn_vec3 velocity; // rad/s in b's frame: how the target is turning, so that the joint does not lag
    float hertz;      // 0 is off, unless there is a viscosity
    float damping;    // ratio: 1 is critical
    float max_torque; // N m
    float inertia;    // kg m^2 that hertz refers to, say of a whole limb; 0 for the two bodies alone
    // N m s/rad: drag on any turning, even with no hertz. It shares max_torque, and with hertz it needs
    // inertia.
    float viscosity;
} sn_joint_drive;

typedef struct sn_joint_def {
    sn_joint_type type;
    sn_body_id a, b;               // a null b is the world
    sn_transform frame_a, frame_b; // in each body's own space
    float length;                  // distance joint; it is rigid unless it has limits, a spring or a motor
    bool limited;                  // whether the coordinate stays within lower and upper
    float lower, upper;            // angles within -pi to pi, except for a hinge
    float swing;                   // cone: the largest angle between the two axes, 0 to pi
    sn_joint_motor motor;
    sn_joint_spring spring;
    sn_joint_drive drive;
    float friction;    // N m, or N: dry friction against whatever motion is free. A motor replaces it
    float damping;     // 1/s: viscous drag on that motion. A spring or drive replaces it
    float break_force; // N; above it the joint is destroyed and reported. 0 never breaks
    bool collide;      // whether a and b still collide
    uint64_t tag;      // the caller's own; comes back in events
    sn_vec3 up;        // wheel: in b's frame. With no limits and no spring it does not slide
    float steer;       // wheel: radians about `up`
} sn_joint_def;

typedef struct sn_joint_state {
    sn_transform frame_a, frame_b; // world space; a wheel's frame_b is steered
    float angle;                   // twist about the axis; a hinge or wheel counts whole turns
    float swing;                   // between the two axes
    float offset;                  // coordinate of a slider, distance joint or wheel
    float speed;                   // of the coordinate, or of a wheel's spin
    sn_vec3 force, torque;         // on a during the last step, world space; the torque is about the anchor
} sn_joint_state;

sn_joint_def sn_default_joint_def(sn_joint_type type);

// Sets the frames of `def`, whose bodies are chosen, from world-space anchors and an axis, so that the
// present pose is the zero one, and `length` to the distance between the anchors. The anchors are the
// same point except for a distance joint.
bool sn_joint_def_place(const sn_world *world, sn_joint_def *def, sn_vec3 anchor_a, sn_vec3 anchor_b,
                        sn_vec3 axis, sn_error *error);

// Then sets a wheel's `up` from a direction in the world.
void sn_joint_def_place_up(const sn_world *world, sn_joint_def *def, sn_vec3 up);

// A gap or a limit that is broken at the start is closed gently.
sn_joint_id sn_joint_create(sn_world *world, const sn_joint_def *def, sn_error *error);
void sn_joint_destroy(sn_world *world, sn_joint_id id);
bool sn_joint_is_alive(const sn_world *world, sn_joint_id id);

sn_joint_def sn_joint_describe(const sn_world *world, sn_joint_id id);

// Changes any option but the type and the bodies, and wakes the bodies.
bool sn_joint_update(sn_world *world, sn_joint_id id, const sn_joint_def *def, sn_error *error);

// Cheap enough for every tick. Wakes the bodies only if the drive has changed.
bool sn_joint_set_drive(sn_world *world, sn_joint_id id, const sn_joint_drive *drive, sn_error *error);

sn_joint_state sn_joint_get_state(const sn_world *world, sn_joint_id id);

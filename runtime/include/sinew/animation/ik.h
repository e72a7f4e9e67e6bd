// Inverse kinematics. Each solver takes a pose whose model space is up to date and leaves it so. They only
// turn joints, so bones keep their length. Points and axes are in model space unless they say otherwise; a
// weight of 0 leaves the pose alone and 1 solves fully. Joints may have any scale.
#pragma once

#include <sinew/animation/pose.h>

enum { SN_MAX_CHAIN_JOINTS = 64 };

// Bends a limb so that its tip reaches for a target. Each joint lies below the one before, with or without
// others, such as twist joints, between them.
typedef struct sn_two_bone_ik {
    int root, middle, tip;
    sn_vec3 target;
    bool has_pole;            // without one, the limb keeps the side that it bends to
    sn_vec3 pole;             // the middle joint bends towards this point
    sn_vec3 bend_hint;        // the direction in which the middle joint leaves a straight limb; may be zero
    float softness;           // the share of its length over which the limb eases into full stretch
    float min_bend, max_bend; // radians at the middle joint, where 0 is straight
    float weight;
} sn_two_bone_ik;

sn_two_bone_ik sn_default_two_bone_ik(void);

// Rewrites the local rotations of root and middle. Returns how far the tip is from the target, in metres.
float sn_solve_two_bone_ik(const sn_two_bone_ik *ik, sn_pose *pose);

// How far a joint may turn from its rest rotation.
typedef struct sn_ik_limit {
    int joint;
    bool is_hinge;
    float swing;     // a ball joint: radians in any direction
    sn_vec3 axis;    // a hinge: a unit vector in the joint's own space
    float low, high; // a hinge: radians about the axis
} sn_ik_limit;

// Turns `root` and every joint from there to the parent of `tip`: at most SN_MAX_CHAIN_JOINTS with the tip.
typedef struct sn_chain_ik {
    int root, tip;
    sn_vec3 target;
    bool has_pole;
    sn_vec3 pole; // the chain bows towards this point
    const sn_ik_limit *limits;
    int limit_count;
    int iterations;  // at most
    float tolerance; // metres
    float weight;
} sn_chain_ik;

sn_chain_ik sn_default_chain_ik(void);

// Each returns how far the tip is from the target, in metres. FABRIK spreads the bend; CCD curls the tip
// first.
float sn_solve_fabrik(const sn_chain_ik *ik, sn_pose *pose);
float sn_solve_ccd(const sn_chain_ik *ik, sn_pose *pose);

// What a look-at keeps from one tick to the next. Start it as zeros.
typedef struct sn_look_memory {
    bool is_known;
    bool is_swinging, keeps_aim; // its yaw is catching up after a jump; and its aim is exact meanwhile
    float bearing, elevation;    // of the target, in radians
    float yaw, speed;            // of the tip
    float miss;
} sn_look_memory;

// Aims `tip` at a target by yaw and pitch, so that it stays level, and shares the turn among the joints from
// `root`, which may be the tip itself.
typedef struct sn_look_at_ik {
    int root, tip;
    sn_vec3 target;
    sn_vec3 forward; // in the tip's own space; zero is the axis that faces +Z at rest
    float max_angle; // radians from where the pose looks
    const sn_ik_limit *limits;
    int limit_count;
    float weight;
    // With a memory, the tip swings from one side to the other as the target passes behind. With NULL it
    // jumps.
    sn_look_memory *memory;
    float dt; // seconds since the memory was last used
} sn_look_at_ik;

sn_look_at_ik sn_default_look_at_ik(void);

// Returns the angle by which the aim misses.
float sn_solve_look_at(const sn_look_at_ik *ik, sn_pose *pose);

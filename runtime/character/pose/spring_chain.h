// The physics of spring bones. Each bone's far end is a particle on a damped spring to where the pose would
// have it. Everything is in metres along the world's axes, from an anchor that moves steadily during the
// tick.
#pragma once

#include "character/rig/overlaps.h"
#include <sinew/character/spring.h>

// A bone as the pose has it, with no swing.
typedef struct sn_posed_bone {
    sn_vec3 joint, to_tip;
} sn_posed_bone;

typedef struct sn_spring_bone {
    int joint, child;       // the child is -1 for a leaf
    int parent;             // among the spring's bones; -1 for the first
    int depth;              // how many of them are above it
    sn_vec3 tip;            // of a leaf, in its joint's space
    sn_segment rest;        // in model space
    sn_posed_bone from, to; // at the start and the end of the tick
    uint64_t near;          // bits of the obstacles that it may meet in this tick

    sn_vec3 position, velocity; // of the particle
    sn_vec3 target;             // of its spring
    sn_vec3 base;               // its joint, as the bones above have swung
    sn_quat swing;              // from the pose, with that of the bones above
} sn_spring_bone;

// A limb's capsule, widened by the spring's radius.
typedef struct sn_spring_obstacle {
    sn_segment from, to; // at the start and the end of the tick
    sn_segment rest;     // in model space
    float radius;
} sn_spring_obstacle;

typedef struct sn_spring_chain {
    const sn_spring_def *def;
    sn_spring_bone *bones; // parents first
    const sn_spring_obstacle *obstacles;
    int bone_count, obstacle_count;
    float scale;          // of the model
    sn_vec3 acceleration; // gravity, wind, and the drag of the anchor's own speed
} sn_spring_chain;

// Puts the bones at rest in the pose of the tick's end, as far as the obstacles allow.
void sn_spring_chain_start(const sn_spring_chain *chain);
void sn_spring_chain_step(const sn_spring_chain *chain, float dt);

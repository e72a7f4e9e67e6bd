// The inside of a clip set: each clip with what was found by studying it.
#pragma once

#include <sinew/animation/clip_set.h>

#include "animation/clip.h"

// The joints that matter to locomotion.
typedef struct sn_body_plan {
    int hips;  // or SN_NO_JOINT
    int trunk; // the lowest joint that may carry root motion, or SN_NO_JOINT
    int feet[SN_MAX_FEET];
    int foot_count;
    float size; // metres: the length of a leg, or a stand-in for it. Every threshold scales with it
} sn_body_plan;

sn_body_plan sn_find_body_plan(const sn_clip_set_def *def);

// A place on the ground and a heading, which may be past a full turn.
typedef struct sn_ground_frame {
    float x, z, yaw;
} sn_ground_frame;

typedef struct sn_gait {
    int strides;      // footfalls of the first foot in one cycle; 0 if the clip does not step
    float footfall;   // the phase of the first of them
    bool walks;       // it steps, and covers ground
    sn_vec3 velocity; // over the ground
    // How planted each foot is, from 0 to 255, at even phases from 0 to 1.
    uint8_t (*contacts)[SN_MAX_FEET];
    int contact_count;
} sn_gait;

typedef struct sn_set_clip {
    const char *name;
    const sn_clip *clip; // in place
    const sn_clip *authored;
    float duration;
    sn_ground_frame *path; // one for each key, where authored = path * in place; NULL without root motion
    sn_gait gait;
} sn_set_clip;

struct sn_clip_set {
    const sn_skeleton *skeleton;
    sn_body_plan plan;
    sn_set_clip *clips;
    int clip_count;
};

// Each fills in its part of `clip`, using `pose` as scratch. They return false when out of memory.
bool sn_extract_root_motion(sn_set_clip *clip, const sn_body_plan *plan, sn_pose *pose);
bool sn_study_gait(sn_set_clip *clip, const sn_body_plan *plan, sn_pose *pose);

sn_root_motion sn_path_motion(const sn_set_clip *clip, double from, double to);

// Adds `weight` times each foot's contact at a phase.
void sn_gait_add_contacts(const sn_gait *gait, double phase, float weight, float contacts[SN_MAX_FEET]);

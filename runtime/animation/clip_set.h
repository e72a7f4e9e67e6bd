// The inside of a clip set: each clip with what was found by studying it.
#pragma once

#include <sinew/animation/clip_set.h>

#include "animation/clip.h"
#include "animation/mirror.h"

// The joints that matter to locomotion.
typedef struct sn_body_plan {
    int hips;  // or SN_NO_JOINT
    int trunk; // the lowest joint that may carry root motion, or SN_NO_JOINT
    int feet[SN_MAX_FEET];
    int foot_count;
    float size; // metres: the length of a leg, or a stand-in for it. Every threshold scales with it
} sn_body_plan;

sn_body_plan sn_find_body_plan(const sn_clip_set_def *def);

#define SN_STILL_ANGLE 1e-3f // radians: a smaller turn is an exporter's noise

// A place on the ground and a heading, which may be past a full turn.
typedef struct sn_ground_frame {
    float x, z, yaw;
} sn_ground_frame;

typedef struct sn_gait {
    int strides;       // footfalls of the first foot in one cycle; 0 if the clip does not step
    float footfall[2]; // the phase of the first of them: as authored, and mirrored
    bool walks;        // it steps, and covers ground
    sn_vec3 velocity;  // over the ground
    // How planted each foot is, from 0 to 255, at even phases from 0 to 1.
    uint8_t (*contacts)[SN_MAX_FEET];
    float (*swings)[SN_MAX_FEET]; // at the same phases: metres to its next footfall. NULL unless it walks
    int contact_count;
} sn_gait;

// How a clip's pose is to differ from the one that plays in place.
enum {
    SN_EDIT_MIRROR = 1,
    SN_EDIT_KEEP_TRAVEL = 2,
    SN_EDIT_KEEP_TURN = 4,
    SN_EDIT_KEEP_POSTURE = 8, // keeps a turn that is only part of the pose, as in a spin or an aiming stance
    SN_EDIT_TAKE_LIFT = 16,
    SN_EDIT_DROP_TURN = 32, // with SN_EDIT_KEEP_TRAVEL: the character does not turn under that travel
};

typedef struct sn_set_clip {
    const char *name;
    const sn_clip *clip; // in place
    const sn_clip *authored;
    float duration;
    sn_ground_frame *path; // one for each key, where authored = path * in place; NULL without root motion
    sn_gait gait;
    unsigned edits; // those of SN_EDIT_ that would change it
    sn_vec3 pivot;  // what the path turns about, in the in-place clip
    bool is_cycle;  // it has a path, and its limbs end as they began
    float *lift;    // metres above the first key, for each key; NULL if it keeps its level
} sn_set_clip;

struct sn_clip_set {
    const sn_skeleton *skeleton;
    sn_body_plan plan;
    sn_set_clip *clips;
    int clip_count;
    sn_mirror mirror;
    const sn_set_morph *morphs;
    int morph_count;
};

// The index of the foot that takes a foot's place in a mirrored clip.
int sn_opposite_foot(const sn_clip_set *set, int foot);

// Each fills in its part of `clip`, using `pose` as scratch. They return false when out of memory.
bool sn_extract_root_motion(sn_set_clip *clip, const sn_body_plan *plan, sn_pose *pose);
bool sn_extract_lift(sn_set_clip *clip, const sn_body_plan *plan, sn_pose *pose);
bool sn_study_gait(sn_set_clip *clip, const sn_clip_set *set, sn_pose *pose);

// Whether the turn of a clip, which has been studied, leaves its heading as it was.
bool sn_turn_is_posture(const sn_set_clip *clip, const sn_body_plan *plan);

// Each is between two phases, and counts the whole cycles between them.
sn_root_motion sn_path_motion(const sn_set_clip *clip, double from, double to);
sn_vec3 sn_path_travel_unturned(const sn_set_clip *clip, double from,
                                double to); // for a body that does not turn
float sn_path_lift(const sn_set_clip *clip, double from, double to);

// Writes a pose's local transforms, with some of SN_EDIT_.
void sn_sample_edited(const sn_clip_set *set, const sn_set_clip *clip, sn_clip_cursor cursor, unsigned edits,
                      sn_pose *pose);

// Adds `weight` times each foot's contact and swing at a phase.
void sn_gait_add_contacts(const sn_gait *gait, double phase, float weight, float contacts[SN_MAX_FEET],
                          float swings[SN_MAX_FEET]);

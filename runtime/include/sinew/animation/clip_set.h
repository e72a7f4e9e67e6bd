// A skeleton's named clips, with what is found by studying them: root motion, footfalls and travel speed.
// A set is immutable and outside the heap. The events that a game adds to its clips are in the heap.
#pragma once

#include <sinew/animation/clip.h>
#include <sinew/core/heap.h>

enum { SN_MAX_FEET = 4, SN_NO_CLIP = -1 };

typedef struct sn_set_morph {
    float default_weight;
    int opposite; // the morph that takes its place in a mirrored clip: itself, if it is on neither side
} sn_set_morph;

typedef struct sn_clip_set_def {
    const sn_skeleton *skeleton;
    const sn_clip *const *clips; // with distinct names. They and the skeleton must outlive the set
    int clip_count;
    int hips;                   // SN_NO_JOINT: found from the names
    int feet[SN_MAX_FEET];      // ankles, the left first
    int foot_count;             // 0: found from the names
    const sn_set_morph *morphs; // those that the clips may animate. They must outlive the set
    int morph_count;
} sn_clip_set_def;

// Travel and turning about +Y, in the model space of where it began. Y is zero unless lift was asked for.
typedef struct sn_root_motion {
    sn_vec3 travel;
    float turn; // radians
} sn_root_motion;

typedef struct sn_clip_set sn_clip_set;

sn_clip_set_def sn_default_clip_set_def(void);
sn_clip_set *sn_clip_set_create(const sn_clip_set_def *def, sn_error *error);
void sn_clip_set_destroy(sn_clip_set *set);

// Returns the clip's index, or SN_NO_CLIP with an error that suggests the nearest name. `error` may be NULL.
int sn_clip_set_find(const sn_clip_set *set, const char *name, sn_error *error);

// The joints whose contacts an animator reports, in that order.
const int *sn_clip_set_feet(const sn_clip_set *set, int *count);

// The root motion between two phases of a looping clip. Phase 1 is its end; any whole cycles between count.
sn_root_motion sn_clip_set_motion(const sn_clip_set *set, int clip, double from, double to);

// The mean velocity over the ground at which the clip's feet do not slide, also for a clip made in place.
sn_vec3 sn_clip_set_velocity(const sn_clip_set *set, int clip);

// The events of a set's clips: at first, those that the clips were built with.
typedef struct sn_clip_events sn_clip_events;

sn_clip_events *sn_clip_events_create(sn_heap *heap, const sn_clip_set *set, sn_error *error);
void sn_clip_events_destroy(sn_clip_events *events);

// Returns an id for sn_clip_events_remove, or 0 with an error.
int sn_clip_events_add(sn_clip_events *events, int clip, float time, const char *name, sn_error *error);
void sn_clip_events_remove(sn_clip_events *events, int id);

// Moves to the set of a reloaded model. Added events follow their clip's name, and go if it is gone.
void sn_clip_events_rebind(sn_clip_events *events, const sn_clip_set *set);

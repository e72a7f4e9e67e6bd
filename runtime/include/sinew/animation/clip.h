// A clip: a skeleton's motion as whole poses at shared key times. Immutable, and outside the heap.
//
// Source tracks are resampled at an even rate, chosen per clip so that the keys match the source. A clip that
// no even rate can match, because it has steps or stray key times, keeps one table of times for all its
// joints.
#pragma once

#include <sinew/animation/pose.h>

typedef enum sn_track_channel { SN_TRACK_POSITION, SN_TRACK_ROTATION, SN_TRACK_SCALE } sn_track_channel;
typedef enum sn_track_curve { SN_TRACK_LINEAR, SN_TRACK_STEP, SN_TRACK_CUBIC } sn_track_curve;

// One channel of one joint, with glTF's meaning. It holds its first and last values outside its times.
typedef struct sn_track {
    int joint;
    sn_track_channel channel;
    sn_track_curve curve;
    int key_count;
    const float *times;  // seconds, never decreasing: two keys at one time are a jump
    const float *values; // 3 a key, or 4 for a rotation. A cubic key is in-tangent, value, out-tangent
} sn_track;

enum { SN_MAX_MORPHS = 4096 };

// The weight of one morph over time. Its keys are as in an sn_track, with one number for a value.
typedef struct sn_morph_track {
    int morph;
    sn_track_curve curve;
    int key_count;
    const float *times, *values;
} sn_morph_track;

typedef struct sn_clip_event_def {
    float time; // seconds, from 0 to the duration
    const char *name;
} sn_clip_event_def;

typedef struct sn_clip_def {
    const char *name;
    float duration;         // seconds; 0 for a single pose
    const sn_track *tracks; // a channel without one stays at rest; of two for one channel, the last counts
    int track_count;
    const sn_clip_event_def *events;
    int event_count;
    const sn_morph_track *morph_tracks; // of two for one morph, the last counts
    int morph_track_count;
} sn_clip_def;

typedef struct sn_clip sn_clip;

// Copies what it needs, and trusts none of it. The skeleton must outlive the clip.
sn_clip *sn_clip_create(const sn_skeleton *skeleton, const sn_clip_def *def, sn_error *error);
void sn_clip_destroy(sn_clip *clip);

const char *sn_clip_name(const sn_clip *clip);
float sn_clip_duration(const sn_clip *clip);
size_t sn_clip_size(const sn_clip *clip); // bytes
int sn_clip_key_count(const sn_clip *clip);
float sn_clip_key_time(const sn_clip *clip, int key);

// Writes the local transforms as authored, root motion included. Time is clamped to the clip.
void sn_clip_sample(const sn_clip *clip, float time, sn_pose *pose);
// The same for one key. A jump is two keys at one time, of which the time alone gives the second.
void sn_clip_sample_key(const sn_clip *clip, int key, sn_pose *pose);

// Writes the weights of the morphs that the clip has tracks for, and leaves the others.
void sn_clip_sample_morphs(const sn_clip *clip, float time, float *weights);

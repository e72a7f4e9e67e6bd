// Source tracks: checking them, evaluating them exactly, and choosing the key times that match them.
#pragma once

#include <sinew/animation/clip.h>

// A jump is two keys at one time: the first holds the value just before it.
typedef struct sn_key_time {
    float time;
    bool before_jump;
} sn_key_time;

bool sn_track_check(const sn_track *track, const sn_skeleton *skeleton, sn_error *error);
bool sn_track_is_constant(const sn_track *track);

// Writes 3 floats, or a unit quaternion.
void sn_track_evaluate(const sn_track *track, sn_key_time at, float value[4]);

// Whether the value changes at once between a key and the next.
bool sn_track_jumps_after(const sn_track *track, int key);

typedef struct sn_key_times {
    sn_key_time *keys; // from malloc: the first is at 0 and the last at the duration
    int count;
    bool even;
} sn_key_times;

// Returns false if the tracks need more than `max_count` keys, or memory runs out.
bool sn_choose_key_times(const sn_skeleton *skeleton, const sn_clip_def *def, int max_count,
                         sn_key_times *times);

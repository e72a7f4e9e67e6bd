// The inside of a clip. A key holds only the rows that move; the others are kept once.
#pragma once

#include "animation/morph_track.h"
#include "animation/track.h"

enum { SN_CONSTANT_ROWS = -1 };

// Where a block's rows begin in a key, in floats; or SN_CONSTANT_ROWS.
typedef struct sn_clip_block {
    int rotation, position, scale;
} sn_clip_block;

struct sn_clip {
    char *name;
    const sn_skeleton *skeleton;
    float duration;
    int block_count;
    int key_count;
    int key_stride;        // floats
    bool even;             // else `times` is searched
    float *times;          // one per key
    float *keys;           // a joint's neighbouring rotations are under 0.6 rad apart, on the same side
    sn_clip_block *blocks; // one per block
    sn_pose_block *first;  // the first key in full
    uint64_t resting;      // as in sn_pose, for every key
    sn_clip_event_def *events;
    int event_count;
    sn_morph_tracks morphs;
};

// A time in a clip: `t` of the way from one key to the next.
typedef struct sn_clip_cursor {
    int key, next;
    float t;
} sn_clip_cursor;

sn_clip_cursor sn_clip_search(const sn_clip *clip, float time);

// `phase` runs from 0 to 1 over the clip.
static inline sn_clip_cursor sn_clip_seek(const sn_clip *clip, double phase)
{
    int last = clip->key_count - 1;
    if (phase >= 1)
        return (sn_clip_cursor){last, last, 0};
    if (!(phase > 0))
        return (sn_clip_cursor){0, 0, 0};
    if (!clip->even)
        return sn_clip_search(clip, (float)(phase * clip->duration));
    double place = phase * last;
    int key = (int)place < last ? (int)place : last - 1;
    return (sn_clip_cursor){key, key + 1, (float)(place - key)};
}

// Writes a pose's local transforms.
void sn_clip_sample_at(const sn_clip *clip, sn_clip_cursor cursor, sn_pose *pose);

// A copy of a clip, without its events or morph tracks, whose keys have each been passed through `edit`.
typedef void sn_key_editor(void *user, int key, sn_pose *pose);
sn_clip *sn_clip_create_edited(const sn_clip *clip, sn_key_editor *edit, void *user);

bool sn_clip_event_check(sn_clip_event_def event, float duration, sn_error *error);

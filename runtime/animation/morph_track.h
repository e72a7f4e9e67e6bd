// A clip's tracks of morph weights. They are few, so they are kept as authored and evaluated exactly.
#pragma once

#include <sinew/animation/clip.h>

typedef struct sn_morph_tracks {
    sn_morph_track *items; // one block from malloc, with their keys; at most one for each morph
    int count;
    bool moves;  // some weight changes over time
    size_t size; // bytes
} sn_morph_tracks;

size_t sn_morph_track_float_count(const sn_morph_track *track);
bool sn_morph_track_check(const sn_morph_track *track, int morph_count, sn_error *error);
float sn_morph_track_evaluate(const sn_morph_track *track, float time);

// The tracks must have passed the check. Returns false when out of memory.
bool sn_morph_tracks_copy(sn_morph_tracks *copy, const sn_morph_track *tracks, int count);

// The inside of a set's events, and which of them a playhead passes.
#pragma once

#include "animation/clip_set.h"
#include "animation/names.h"
#include "core/array.h"

typedef struct sn_clip_event {
    const char *name;
    int clip;
    float time;
    int id; // 0 for one that the clip was built with
} sn_clip_event;

struct sn_clip_events {
    sn_heap *heap;
    const sn_clip_set *set;
    SN_ARRAY(sn_clip_event) list; // by clip, then time, then the order of adding
    sn_name_pool names;
    int last_id;
};

// The events of one clip, in order.
const sn_clip_event *sn_clip_events_of(const sn_clip_events *events, int clip, int *count);

static inline double sn_clip_event_phase(const sn_clip_set *set, const sn_clip_event *event)
{
    float duration = set->clips[event->clip].duration;
    return duration > 0 ? (double)event->time / duration : 0;
}

// A stretch of a clip between two phases, in either direction. In a loop it may span many cycles.
typedef struct sn_passage {
    int clip;
    bool loop;
    double from, to;
} sn_passage;

// Calls `hear`, which may be NULL, for each event on the way, in order. Returns whether there was any.
typedef void sn_event_listener(void *user, const char *name);
bool sn_clip_events_pass(const sn_clip_events *events, sn_passage passage, sn_event_listener *hear,
                         void *user);

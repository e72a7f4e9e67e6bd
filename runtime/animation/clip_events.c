#include "animation/clip_events.h"

#include <limits.h>
#include <string.h>

enum { MAX_ADDED_EVENTS = 65536, MAX_PASSED_CYCLES = 1024 };

// The number of events that come before, or with, one at this place.
static int count_up_to(const sn_clip_events *events, int clip, float time)
{
    int low = 0;
    int high = events->list.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        const sn_clip_event *event = &events->list.items[middle];
        if (event->clip < clip || (event->clip == clip && event->time <= time))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(sn_clip_events *events, sn_clip_event event)
{
    event.time = sn_minf(event.time, events->set->clips[event.clip].duration);
    int place = count_up_to(events, event.clip, event.time);
    SN_ARRAY_PUSH(events->heap, &events->list, event);
    sn_clip_event *slot = &events->list.items[place];
    memmove(slot + 1, slot, (size_t)(events->list.count - 1 - place) * sizeof event);
    *slot = event;
}

static void insert_authored(sn_clip_events *events)
{
    for (int clip = 0; clip < events->set->clip_count; clip++) {
        const sn_clip *authored = events->set->clips[clip].authored;
        for (int i = 0; i < authored->event_count; i++)
            insert(events, (sn_clip_event){authored->events[i].name, clip, authored->events[i].time, 0});
    }
}

sn_clip_events *sn_clip_events_create(sn_heap *heap, const sn_clip_set *set, sn_error *error)
{
    size_t size = sizeof(sn_clip_events);
    for (int clip = 0; clip < set->clip_count; clip++)
        size += (size_t)set->clips[clip].authored->event_count * sizeof(sn_clip_event);
    if (!sn_heap_admit(heap, size, error))
        return NULL;
    sn_clip_events *events = SN_HEAP_NEW(heap, sn_clip_events, 1);
    events->heap = heap;
    events->set = set;
    insert_authored(events);
    return events;
}

void sn_clip_events_destroy(sn_clip_events *events)
{
    if (!events)
        return;
    SN_ARRAY_FREE(events->heap, &events->list);
    sn_name_pool_clear(&events->names, events->heap);
    sn_heap_free(events->heap, events);
}

static bool check_event(const sn_clip_events *events, int clip, sn_clip_event_def event, sn_error *error)
{
    if (clip < 0 || clip >= events->set->clip_count)
        return sn_fail(error, "there is no clip %d", clip);
    if (!sn_clip_event_check(event, events->set->clips[clip].duration, error))
        return sn_fail_within(error, "clip \"%s\"", events->set->clips[clip].name);
    if (events->list.count >= MAX_ADDED_EVENTS || events->last_id == INT_MAX)
        return sn_fail(error, "a model has at most %d clip events", MAX_ADDED_EVENTS);
    return sn_heap_admit(events->heap, sizeof(sn_clip_event) + strlen(event.name), error);
}

int sn_clip_events_add(sn_clip_events *events, int clip, float time, const char *name, sn_error *error)
{
    if (!check_event(events, clip, (sn_clip_event_def){time, name}, error))
        return 0;
    name = sn_name_pool_add(&events->names, events->heap, name);
    insert(events, (sn_clip_event){name, clip, time, ++events->last_id});
    return events->last_id;
}

void sn_clip_events_remove(sn_clip_events *events, int id)
{
    int kept = 0;
    for (int i = 0; i < events->list.count; i++)
        if (id == 0 || events->list.items[i].id != id)
            events->list.items[kept++] = events->list.items[i];
    events->list.count = kept;
}

void sn_clip_events_rebind(sn_clip_events *events, const sn_clip_set *set)
{
    sn_clip_events old = *events;
    events->set = set;
    memset(&events->list, 0, sizeof events->list);
    insert_authored(events);
    for (int i = 0; i < old.list.count; i++) {
        sn_clip_event event = old.list.items[i];
        event.clip = sn_clip_set_find(set, old.set->clips[event.clip].name, NULL);
        if (event.id != 0 && event.clip != SN_NO_CLIP)
            insert(events, event);
    }
    SN_ARRAY_FREE(old.heap, &old.list);
}

const sn_clip_event *sn_clip_events_of(const sn_clip_events *events, int clip, int *count)
{
    int first = count_up_to(events, clip, -1);
    *count = count_up_to(events, clip, INFINITY) - first;
    return *count > 0 ? &events->list.items[first] : NULL;
}

// An event sounds as the playhead leaves its place, except at the far end of the clip, where it sounds on
// arrival. So neither a start nor a stop loses one or adds one.
bool sn_clip_events_pass(const sn_clip_events *events, sn_passage passage, sn_event_listener *hear,
                         void *user)
{
    int count;
    const sn_clip_event *list = sn_clip_events_of(events, passage.clip, &count);
    bool forwards = passage.to > passage.from, found = false;
    double sign = forwards ? 1 : -1, from = sign * passage.from, to = sign * passage.to;
    double first = passage.loop ? (forwards ? floor(passage.from) : ceil(passage.from) - 1) : 0;
    int cycles = passage.loop ? (int)fmin(fabs(floor(passage.to) - first) + 1, MAX_PASSED_CYCLES) : 1;
    for (int cycle = 0; cycle < cycles; cycle++) {
        for (int i = 0; i < count; i++) {
            const sn_clip_event *event = &list[forwards ? i : count - 1 - i];
            double phase = sn_clip_event_phase(events->set, event);
            double place = sign * (first + sign * cycle + phase);
            bool passed =
                phase == (forwards ? 1 : 0) ? from < place && place <= to : from <= place && place < to;
            if (passed && hear)
                hear(user, event->name);
            found |= passed;
        }
    }
    return found;
}

// Chooses a clip's key times. Each track asks for its own keys, and for more wherever a straight line between
// two would stray from it. If all of those lie on an even grid, the clip takes the grid.
#include "animation/skeleton.h"
#include "animation/track.h"

#include <stdlib.h>
#include <string.h>

// The cosine of half of 0.6 rad: the widest turn between keys for which the sampler's series is exact.
static const float MIN_KEY_COSINE = 0.9553365f;
static const float ROTATION_TOLERANCE = 1.5e-4f; // radians
static const float RELATIVE_TOLERANCE = 1e-4f;   // of the skeleton's size, or of a scale
static const float GRID_TOLERANCE = 1e-3f;       // of the gap between keys
static const float SAME_TIME = 1e-6f;            // seconds
enum { MAX_HALVINGS = 10 };

typedef struct key_list {
    sn_key_time *keys;
    int count, capacity, max_count;
    float duration;
    bool failed;
} key_list;

static int compare_keys(const void *left, const void *right)
{
    const sn_key_time *a = left;
    const sn_key_time *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (int)b->before_jump - (int)a->before_jump;
}

static void sort_and_merge(key_list *list)
{
    qsort(list->keys, (size_t)list->count, sizeof *list->keys, compare_keys);
    int kept = 1;
    for (int i = 1; i < list->count; i++) {
        sn_key_time key = list->keys[i];
        sn_key_time last = list->keys[kept - 1];
        bool is_needed = key.before_jump || last.before_jump || key.time == list->duration;
        if (is_needed ? compare_keys(&key, &last) != 0 : key.time - last.time > SAME_TIME)
            list->keys[kept++] = key;
    }
    list->count = kept;
    list->failed |= kept > list->max_count;
}

static void make_room(key_list *list)
{
    if (list->count > 0)
        sort_and_merge(list);
    if (list->failed || list->count < list->capacity / 2)
        return;
    int capacity = list->capacity ? list->capacity * 2 : 1024;
    sn_key_time *keys = realloc(list->keys, (size_t)capacity * sizeof *keys);
    if (!keys) {
        list->failed = true;
        return;
    }
    list->keys = keys;
    list->capacity = capacity;
}

static void add_key(key_list *list, float time, bool before_jump)
{
    if (time < 0 || time > list->duration || (before_jump && time == 0))
        return;
    if (!list->failed && list->count == list->capacity)
        make_room(list);
    if (!list->failed)
        list->keys[list->count++] = (sn_key_time){time, before_jump};
}

static float skeleton_size(const sn_skeleton *skeleton)
{
    float size = 0;
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        size = sn_maxf(size, sn_vec3_length(skeleton->rest_model[joint].position));
    return size > 0 ? sn_clampf(size, 0.01f, 1) : 1;
}

static float tolerance_of(const sn_track *track, const sn_skeleton *skeleton, float size)
{
    if (track->channel == SN_TRACK_ROTATION)
        return ROTATION_TOLERANCE / 2; // a quaternion moves half as far as it turns
    if (track->channel == SN_TRACK_SCALE)
        return RELATIVE_TOLERANCE;
    int parent = skeleton->parents[track->joint];
    float scale = parent == SN_NO_JOINT ? 1 : fabsf(skeleton->rest_model[parent].scale.x);
    return RELATIVE_TOLERANCE * size / sn_maxf(scale, 1e-6f);
}

static sn_quat evaluate(const sn_track *track, float time, bool before_jump)
{
    float value[4] = {0};
    sn_track_evaluate(track, (sn_key_time){time, before_jump}, value);
    return (sn_quat){value[0], value[1], value[2], value[3]};
}

// Positions and scales travel in the first three numbers of a quaternion.
static bool strays(const sn_track *track, sn_quat from, sn_quat to, float t, sn_quat exact, float tolerance)
{
    sn_quat line = {from.x + (to.x - from.x) * t, from.y + (to.y - from.y) * t, from.z + (to.z - from.z) * t,
                    0};
    float sign = 1;
    if (track->channel == SN_TRACK_ROTATION) {
        line = sn_quat_slerp(from, to, t);
        sign = sn_quat_dot(line, exact) < 0 ? -1.0f : 1.0f;
    }
    sn_quat miss = {line.x - sign * exact.x, line.y - sign * exact.y, line.z - sign * exact.z,
                    line.w - sign * exact.w};
    float rounding = 1e-6f * sqrtf(sn_quat_dot(exact, exact));
    return sqrtf(sn_quat_dot(miss, miss)) > tolerance + rounding;
}

static bool line_matches(const sn_track *track, float start, float end, float tolerance)
{
    sn_quat from = evaluate(track, start, false);
    sn_quat to = evaluate(track, end, true);
    if (track->channel == SN_TRACK_ROTATION && fabsf(sn_quat_dot(from, to)) < MIN_KEY_COSINE)
        return false;
    for (int quarter = 1; track->curve == SN_TRACK_CUBIC && quarter <= 3; quarter++) {
        float t = (float)quarter / 4;
        if (strays(track, from, to, t, evaluate(track, start + (end - start) * t, false), tolerance))
            return false;
    }
    return true;
}

static void refine(key_list *list, const sn_track *track, float start, float end, float tolerance,
                   int halvings)
{
    if (list->failed || halvings == MAX_HALVINGS || end - start <= 2 * SAME_TIME ||
        line_matches(track, start, end, tolerance))
        return;
    float middle = start + (end - start) / 2;
    add_key(list, middle, false);
    refine(list, track, start, middle, tolerance, halvings + 1);
    refine(list, track, middle, end, tolerance, halvings + 1);
}

static bool have_same_times(const sn_track *a, const sn_track *b)
{
    return a->key_count == b->key_count &&
           memcmp(a->times, b->times, (size_t)a->key_count * sizeof(float)) == 0;
}

static void add_track(key_list *list, const sn_track *track, bool times_are_listed, float tolerance)
{
    bool may_stray = track->curve == SN_TRACK_CUBIC ||
                     (track->curve == SN_TRACK_LINEAR && track->channel == SN_TRACK_ROTATION);
    for (int key = 0; key < track->key_count && !list->failed; key++) {
        if (!times_are_listed)
            add_key(list, track->times[key], false);
        if (key + 1 == track->key_count)
            break;
        if (sn_track_jumps_after(track, key))
            add_key(list, track->times[key + 1], true);
        else if (may_stray)
            refine(list, track, sn_maxf(track->times[key], 0), sn_minf(track->times[key + 1], list->duration),
                   tolerance, 0);
    }
}

static bool fits_grid(const key_list *list, int intervals)
{
    for (int i = 0; i < list->count; i++) {
        double place = (double)list->keys[i].time / list->duration * intervals;
        if (list->keys[i].before_jump || fabs(place - floor(place + 0.5)) > GRID_TOLERANCE)
            return false;
    }
    return true;
}

// Returns the intervals of the coarsest grid that holds every key, or 0. A search costs little, so a grid is
// not worth many more keys than the list has.
static int find_grid(const key_list *list)
{
    int most = list->count + list->count / 2 + 8;
    int tries = 64;
    for (int intervals = list->count - 1; intervals < most && intervals < list->max_count && tries > 0;
         intervals++, tries--)
        if (fits_grid(list, intervals))
            return intervals;
    return 0;
}

static bool take_grid(key_list *list, int intervals)
{
    sn_key_time *keys = realloc(list->keys, (size_t)(intervals + 1) * sizeof *keys);
    if (!keys)
        return false;
    for (int i = 0; i <= intervals; i++)
        keys[i] = (sn_key_time){(float)((double)list->duration * i / intervals), false};
    list->keys = keys;
    list->count = intervals + 1;
    return true;
}

bool sn_choose_key_times(const sn_skeleton *skeleton, const sn_clip_def *def, int max_count,
                         sn_key_times *times)
{
    key_list list = {.max_count = max_count, .duration = def->duration};
    add_key(&list, 0, false);
    add_key(&list, def->duration, false);
    float size = skeleton_size(skeleton);
    const sn_track *listed = NULL;
    for (int i = 0; i < def->track_count; i++) {
        const sn_track *track = &def->tracks[i];
        if (sn_track_is_constant(track))
            continue;
        add_track(&list, track, listed && have_same_times(listed, track),
                  tolerance_of(track, skeleton, size));
        listed = track;
    }
    if (!list.failed)
        sort_and_merge(&list);
    if (list.failed) {
        free(list.keys);
        return false;
    }
    int intervals = list.count > 1 ? find_grid(&list) : 0;
    times->even = intervals > 0 && take_grid(&list, intervals);
    times->keys = list.keys;
    times->count = list.count;
    return true;
}

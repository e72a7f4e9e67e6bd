#include "animation/morph_track.h"

#include <stdlib.h>
#include <string.h>

static const float MAX_KEY_VALUE = 1e9f;

size_t sn_morph_track_float_count(const sn_morph_track *track)
{
    return (size_t)track->key_count * (track->curve == SN_TRACK_CUBIC ? 3 : 1);
}

static const float *value_of(const sn_morph_track *track, int key)
{
    return track->values + (track->curve == SN_TRACK_CUBIC ? 3 * (size_t)key + 1 : (size_t)key);
}

static bool are_in_range(const float *numbers, size_t count)
{
    bool in_range = true;
    for (size_t i = 0; i < count; i++)
        in_range &= fabsf(numbers[i]) <= MAX_KEY_VALUE;
    return in_range;
}

bool sn_morph_track_check(const sn_morph_track *track, int morph_count, sn_error *error)
{
    if (track->morph < 0 || track->morph >= morph_count)
        return sn_fail(error, "a track animates morph %d, which does not exist", track->morph);
    if ((unsigned)track->curve > SN_TRACK_CUBIC || track->key_count < 1 || !track->times || !track->values)
        return sn_fail(error, "a track of morph weights has no keys, or an unknown curve");
    if (!are_in_range(track->times, (size_t)track->key_count) ||
        !are_in_range(track->values, sn_morph_track_float_count(track)))
        return sn_fail(error, "a key of a morph's weight has a number that is NaN, infinite or over 1e9");
    for (int key = 1; key < track->key_count; key++)
        if (track->times[key] < track->times[key - 1])
            return sn_fail(error,
                           "the keys of a morph's weight are unsorted: one at %g s follows one at %g s",
                           (double)track->times[key], (double)track->times[key - 1]);
    return true;
}

float sn_morph_track_evaluate(const sn_morph_track *track, float time)
{
    int key = 0; // the last at or before the time, or else the first
    for (int count = track->key_count; count > 1; count -= count / 2)
        key += track->times[key + count / 2] <= time ? count / 2 : 0;
    const float *from = value_of(track, key);
    if (time <= track->times[key] || key == track->key_count - 1 || track->curve == SN_TRACK_STEP)
        return *from;
    const float *to = value_of(track, key + 1);
    float span = track->times[key + 1] - track->times[key], t = (time - track->times[key]) / span;
    if (track->curve == SN_TRACK_LINEAR)
        return sn_lerpf(*from, *to, t);
    float out_tangent = from[1], in_tangent = to[-1];
    return sn_lerpf(*from, *to, sn_smoothstep(t)) +
           span * t * (1 - t) * (out_tangent * (1 - t) - in_tangent * t);
}

static bool is_constant(const sn_morph_track *track)
{
    for (int key = 0; key < track->key_count; key++) {
        const float *value = value_of(track, key);
        if (*value != *value_of(track, 0) ||
            (track->curve == SN_TRACK_CUBIC && (value[-1] != 0 || value[1] != 0)))
            return false;
    }
    return true;
}

static const float *append(float **end, const float *numbers, size_t count)
{
    *end += count;
    return memcpy(*end - count, numbers, count * sizeof *numbers);
}

bool sn_morph_tracks_copy(sn_morph_tracks *copy, const sn_morph_track *tracks, int count)
{
    *copy = (sn_morph_tracks){0};
    if (count == 0)
        return true;
    for (int i = 0; i < count; i++)
        copy->size += sizeof *tracks +
                      ((size_t)tracks[i].key_count + sn_morph_track_float_count(&tracks[i])) * sizeof(float);
    copy->items = malloc(copy->size);
    if (!copy->items)
        return false;
    float *end = (float *)(copy->items + count);
    bool has_track[SN_MAX_MORPHS] = {0};
    for (int i = count - 1; i >= 0; i--) {
        sn_morph_track track = tracks[i];
        if (has_track[track.morph])
            continue;
        has_track[track.morph] = true;
        track.times = append(&end, track.times, (size_t)track.key_count);
        track.values = append(&end, track.values, sn_morph_track_float_count(&track));
        copy->items[copy->count++] = track;
        copy->moves |= !is_constant(&track);
    }
    return true;
}

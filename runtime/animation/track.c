#include "animation/track.h"

#include <string.h>

// Far beyond any real rig, and small enough that squares and tangents stay finite.
static const float MAX_KEY_VALUE = 1e9f;

static const char *const CHANNEL_NAMES[] = {"position", "rotation", "scale"};

static int width_of(const sn_track *track)
{
    return track->channel == SN_TRACK_ROTATION ? 4 : 3;
}

static int stride_of(const sn_track *track)
{
    return width_of(track) * (track->curve == SN_TRACK_CUBIC ? 3 : 1);
}

static const float *value_of(const sn_track *track, int key)
{
    return track->values + (size_t)key * (size_t)stride_of(track) +
           (track->curve == SN_TRACK_CUBIC ? width_of(track) : 0);
}

static sn_quat quat_of(const float *value)
{
    return (sn_quat){value[0], value[1], value[2], value[3]};
}

// Returns what is wrong with a key, or NULL.
static const char *find_fault(const sn_track *track, int key)
{
    if (!(fabsf(track->times[key]) <= MAX_KEY_VALUE))
        return "has a time that is not finite or too large";
    if (key > 0 && track->times[key] < track->times[key - 1])
        return "is earlier than the one before: the keys are unsorted";
    const float *numbers = track->values + (size_t)key * (size_t)stride_of(track);
    for (int i = 0; i < stride_of(track); i++)
        if (!(fabsf(numbers[i]) <= MAX_KEY_VALUE))
            return "has a value that is not finite or too large";
    if (track->channel != SN_TRACK_ROTATION)
        return NULL;
    sn_quat rotation = quat_of(value_of(track, key));
    return sn_quat_dot(rotation, rotation) < 1e-12f ? "is a zero quaternion" : NULL;
}

bool sn_track_check(const sn_track *track, const sn_skeleton *skeleton, sn_error *error)
{
    if (track->joint < 0 || track->joint >= sn_skeleton_joint_count(skeleton))
        return sn_fail(error, "a track moves joint %d, which the skeleton lacks", track->joint);
    const char *joint = sn_skeleton_joint_name(skeleton, track->joint);
    if ((unsigned)track->channel > SN_TRACK_SCALE || (unsigned)track->curve > SN_TRACK_CUBIC)
        return sn_fail(error, "a track of \"%s\" has an unknown channel or curve", joint);
    const char *channel = CHANNEL_NAMES[track->channel];
    if (track->key_count < 1 || !track->times || !track->values)
        return sn_fail(error, "the %s track of \"%s\" has no keys", channel, joint);
    for (int key = 0; key < track->key_count; key++) {
        const char *fault = find_fault(track, key);
        if (fault)
            return sn_fail(error, "%s key %d of \"%s\" %s", channel, key + 1, joint, fault);
    }
    return true;
}

static bool keys_are_equal(const sn_track *track, int a, int b)
{
    for (int i = 0; i < width_of(track); i++)
        if (value_of(track, a)[i] != value_of(track, b)[i])
            return false;
    return true;
}

static bool tangents_are_flat(const sn_track *track, int key)
{
    const float *value = value_of(track, key);
    int width = width_of(track);
    for (int i = 0; i < width; i++)
        if (value[i - width] != 0 || value[i + width] != 0)
            return false;
    return true;
}

bool sn_track_is_constant(const sn_track *track)
{
    for (int key = 0; key < track->key_count; key++)
        if (!keys_are_equal(track, 0, key) ||
            (track->curve == SN_TRACK_CUBIC && !tangents_are_flat(track, key)))
            return false;
    return true;
}

bool sn_track_jumps_after(const sn_track *track, int key)
{
    bool at_once = track->curve == SN_TRACK_STEP || track->times[key] == track->times[key + 1];
    return at_once && !keys_are_equal(track, key, key + 1);
}

static int count_keys_passed(const sn_track *track, sn_key_time at)
{
    int low = 0;
    int high = track->key_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (at.before_jump ? track->times[middle] < at.time : track->times[middle] <= at.time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void interpolate_cubic(const sn_track *track, int key, float t, float value[4])
{
    const float *from = value_of(track, key);
    const float *to = value_of(track, key + 1);
    int width = width_of(track);
    float span = track->times[key + 1] - track->times[key];
    float rest = 1 - t;
    for (int i = 0; i < width; i++)
        value[i] = from[i] + (to[i] - from[i]) * t * t * (3 - 2 * t) +
                   span * t * rest * (from[i + width] * rest - to[i - width] * t);
}

static void interpolate_linear(const sn_track *track, int key, float t, float value[4])
{
    const float *from = value_of(track, key);
    const float *to = value_of(track, key + 1);
    if (track->channel == SN_TRACK_ROTATION) {
        sn_quat rotation = sn_quat_slerp(sn_quat_normalize(quat_of(from)), sn_quat_normalize(quat_of(to)), t);
        memcpy(value, &rotation, sizeof rotation);
        return;
    }
    for (int i = 0; i < 3; i++)
        value[i] = from[i] + (to[i] - from[i]) * t;
}

void sn_track_evaluate(const sn_track *track, sn_key_time at, float value[4])
{
    int passed = count_keys_passed(track, at);
    int key = passed > 0 ? passed - 1 : 0;
    bool held = passed == 0 || passed == track->key_count || track->curve == SN_TRACK_STEP;
    if (held || at.time == track->times[key]) {
        memcpy(value, value_of(track, key), (size_t)width_of(track) * sizeof(float));
    } else {
        float t = (at.time - track->times[key]) / (track->times[key + 1] - track->times[key]);
        if (track->curve == SN_TRACK_CUBIC)
            interpolate_cubic(track, key, t, value);
        else
            interpolate_linear(track, key, t, value);
    }
    if (track->channel == SN_TRACK_ROTATION) {
        sn_quat rotation = sn_quat_normalize(quat_of(value));
        memcpy(value, &rotation, sizeof rotation);
    }
}

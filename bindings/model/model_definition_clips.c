#include "model/model_definition.h"

#include <limits.h>
#include <string.h>

#include <sinew/model/limits.h>

#include "support/check.h"
#include "support/options.h"
#include "support/sorted_names.h"
#include "support/vectors.h"

enum { MAX_KEYS = 1 << 20, MAX_EVENTS = 4096 };

typedef struct clip_fields {
    float duration;
    int tracks, morphs, events;
} clip_fields;

typedef struct track_fields {
    int times, values[3]; // by sn_track_channel
    sn_track_curve curve;
} track_fields;

static const option CLIP_FIELDS[] = {
    {"duration", &OPTION_FLOAT, offsetof(clip_fields, duration), &RANGE_NOT_NEGATIVE},
    {"tracks", &OPTION_ANY_TABLE, offsetof(clip_fields, tracks)},
    {"morphs", &OPTION_ANY_TABLE, offsetof(clip_fields, morphs)},
    {"events", &OPTION_ANY_TABLE, offsetof(clip_fields, events)},
    {0},
};

static const char *const CHANNEL_NAMES[] = {"positions", "rotations", "scales"};

static const option TRACK_FIELDS[] = {
    {"times", &OPTION_ANY_TABLE, offsetof(track_fields, times), .required = true},
    {"positions", &OPTION_ANY_TABLE, offsetof(track_fields, values[SN_TRACK_POSITION])},
    {"rotations", &OPTION_ANY_TABLE, offsetof(track_fields, values[SN_TRACK_ROTATION])},
    {"scales", &OPTION_ANY_TABLE, offsetof(track_fields, values[SN_TRACK_SCALE])},
    {"curve", &OPTION_CHOICE, offsetof(track_fields, curve), (const char *const[]){"linear", "step", NULL}},
    {0},
};

static const float *read_key_values(const model_definition *self, int list, const sn_track *track,
                                    const char *label)
{
    lua_State *L = self->L;
    size_t width = track->channel == SN_TRACK_ROTATION ? 4 : 3;
    check_one_for_each(L, list, label, track->key_count, "times");
    float *values = definition_new_array(self, track->key_count, width * sizeof *values);
    const char *each = push_part_label(L, label, "each one");
    for (int i = 0; i < track->key_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        if (track->channel == SN_TRACK_ROTATION) {
            sn_quat rotation = check_quat(L, -1, each);
            memcpy(values + i * width, &rotation, sizeof rotation);
        } else {
            sn_vec3 vector = check_vec3(L, -1, each);
            memcpy(values + i * width, &vector, sizeof vector);
        }
    }
    return values;
}

const float *definition_read_times(const model_definition *self, int list, const char *label, int *count)
{
    lua_State *L = self->L;
    const char *times_label = push_part_label(L, label, "times"),
               *each = push_part_label(L, label, "each time");
    int key_count = *count = check_list(L, list, times_label, MAX_KEYS);
    if (key_count == 0)
        raise_error(L, "%s is empty", times_label);
    float *times = definition_new_array(self, key_count, sizeof *times);
    for (int i = 0; i < key_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        times[i] = check_float_in(L, -1, each, 0, SN_MAX_MODEL_NUMBER);
    }
    return times;
}

// Writes a track for each channel that the table on top of the stack has, and returns how many.
static int read_tracks_of_joint(const model_definition *self, int joint, const char *label, sn_track *tracks)
{
    lua_State *L = self->L;
    track_fields fields = {0};
    read_options(L, -1, label, TRACK_FIELDS, &fields);
    int key_count, count = 0;
    const float *times = definition_read_times(self, fields.times, label, &key_count);
    for (int channel = 0; channel < 3; channel++) {
        if (!fields.values[channel])
            continue;
        sn_track *track = &tracks[count++];
        *track = (sn_track){joint, channel, fields.curve, key_count, times};
        track->values = read_key_values(self, fields.values[channel], track,
                                        push_part_label(L, label, CHANNEL_NAMES[channel]));
    }
    if (count == 0)
        raise_error(L, "%s needs positions, rotations or scales", label);
    return count;
}

static void read_tracks(const model_definition *self, int table, const char *label, sn_clip_def *clip)
{
    lua_State *L = self->L;
    int count = push_sorted_names(L, table, push_part_label(L, label, "tracks")), names = lua_gettop(L);
    sn_track *tracks = definition_new_array(self, 3 * (size_t)count, sizeof *tracks);
    for (int i = 0; i < count; i++, lua_settop(L, names)) {
        lua_rawgeti(L, names, i + 1);
        int joint = definition_check_joint(self, -1, label);
        const char *track_label = lua_pushfstring(L, "%s: track \"%s\"", label, self->nodes[joint].name);
        lua_pushvalue(L, -2);
        lua_rawget(L, table);
        clip->track_count += read_tracks_of_joint(self, joint, track_label, tracks + clip->track_count);
    }
    clip->tracks = tracks;
}

static void read_events(const model_definition *self, int list, const char *label, sn_clip_def *clip)
{
    lua_State *L = self->L;
    clip->event_count = check_list(L, list, push_part_label(L, label, "events"), MAX_EVENTS);
    sn_clip_event_def *events = definition_new_array(self, clip->event_count, sizeof *events);
    for (int i = 0, top = lua_gettop(L); i < clip->event_count; i++, lua_settop(L, top)) {
        const char *event_label = lua_pushfstring(L, "%s: events[%d]", label, i + 1);
        if (lua_rawgeti(L, list, i + 1) != LUA_TTABLE || check_list(L, -1, event_label, INT_MAX) != 2)
            raise_error(L, "%s must be { time, name }", event_label);
        int event = lua_gettop(L);
        lua_rawgeti(L, event, 1);
        lua_rawgeti(L, event, 2);
        events[i].time = check_float(L, event + 1, push_part_label(L, event_label, "its time"));
        events[i].name = definition_keep_name(
            self, check_string(L, event + 2, push_part_label(L, event_label, "its name")));
    }
    clip->events = events;
}

static float last_key_time(const sn_clip_def *clip)
{
    float last = 0;
    for (int i = 0; i < clip->track_count; i++)
        last = fmaxf(last, clip->tracks[i].times[clip->tracks[i].key_count - 1]);
    for (int i = 0; i < clip->morph_track_count; i++)
        last = fmaxf(last, clip->morph_tracks[i].times[clip->morph_tracks[i].key_count - 1]);
    return last;
}

void definition_read_clips(const model_definition *self, int table, sn_model_source *source)
{
    lua_State *L = self->L;
    source->clip_count = push_sorted_names(L, table, "clips");
    if (source->clip_count > 0 && self->joint_count == 0 && source->morph_count == 0)
        raise_error(L, "a model with clips needs joints or morphs");
    sn_clip_def *clips = definition_new_array(self, source->clip_count, sizeof *clips);
    for (int i = 0, names = lua_gettop(L); i < source->clip_count; i++, lua_settop(L, names)) {
        sn_clip_def *clip = &clips[i];
        lua_rawgeti(L, names, i + 1);
        clip->name = definition_keep_name(self, lua_tostring(L, -1));
        const char *label = lua_pushfstring(L, "clip \"%s\"", clip->name);
        lua_pushvalue(L, -2);
        lua_rawget(L, table);
        clip_fields fields = {.duration = -1};
        read_options(L, -1, label, CLIP_FIELDS, &fields);
        if (fields.tracks)
            read_tracks(self, fields.tracks, label, clip);
        if (fields.morphs)
            definition_read_morph_tracks(self, fields.morphs, label, source, clip);
        if (fields.events)
            read_events(self, fields.events, label, clip);
        clip->duration = fields.duration < 0 ? last_key_time(clip) : fields.duration;
    }
    source->clips = clips;
}

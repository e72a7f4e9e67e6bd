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
    int tracks, events;
} clip_fields;

typedef struct track_fields {
    int times, values[3]; // by sn_track_channel
    sn_track_curve curve;
} track_fields;

static const option CLIP_FIELDS[] = {
    {"duration", &OPTION_FLOAT, offsetof(clip_fields, duration), &RANGE_NOT_NEGATIVE},
    {"tracks", &OPTION_ANY_TABLE, offsetof(clip_fields, tracks)},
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

// Writes a track for each channel that the table on top of the stack has, and returns how many.
static int read_tracks_of_joint(const model_definition *self, int joint, const char *label, sn_track *tracks)
{
    lua_State *L = self->L;
    track_fields fields = {0};
    read_options(L, -1, label, TRACK_FIELDS, &fields);
    const char *times_label = push_part_label(L, label, "times"),
               *each = push_part_label(L, label, "each time");
    int key_count = check_list(L, fields.times, times_label, MAX_KEYS), count = 0;
    if (key_count == 0)
        raise_error(L, "%s is empty", times_label);
    float *times = definition_new_array(self, key_count, sizeof *times);
    for (int i = 0; i < key_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, fields.times, i + 1);
        times[i] = check_float_in(L, -1, each, 0, SN_MAX_MODEL_NUMBER);
    }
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

void definition_read_clips(const model_definition *self, int table, sn_model_source *source)
{
    lua_State *L = self->L;
    source->clip_count = push_sorted_names(L, table, "clips");
    if (source->clip_count > 0 && self->joint_count == 0)
        raise_error(L, "a model with clips needs joints");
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
        if (fields.events)
            read_events(self, fields.events, label, clip);
        clip->duration = fmaxf(fields.duration, 0);
        for (int j = 0; fields.duration < 0 && j < clip->track_count; j++)
            clip->duration = fmaxf(clip->duration, clip->tracks[j].times[clip->tracks[j].key_count - 1]);
    }
    source->clips = clips;
}

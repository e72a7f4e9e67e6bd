#include "model/model_definition.h"

#include <string.h>

#include "animation/names.h"
#include "support/check.h"
#include "support/options.h"
#include "support/sorted_names.h"
#include "support/vectors.h"

typedef struct track_fields {
    int times, weights;
    sn_track_curve curve;
} track_fields;

static const option TRACK_FIELDS[] = {
    {"times", &OPTION_ANY_TABLE, offsetof(track_fields, times), .required = true},
    {"weights", &OPTION_ANY_TABLE, offsetof(track_fields, weights), .required = true},
    {"curve", &OPTION_CHOICE, offsetof(track_fields, curve), (const char *const[]){"linear", "step", NULL}},
    {0},
};

// Pushes the label of the entry with one of a table's sorted names, then its value. Returns the name.
static const char *push_entry(const model_definition *self, int table, int names, int index,
                              const char *label)
{
    lua_State *L = self->L;
    lua_rawgeti(L, names, index + 1);
    const char *name = definition_keep_name(self, lua_tostring(L, -1));
    lua_pushfstring(L, "%s: morph \"%s\"", label, name);
    lua_pushvalue(L, -2);
    lua_rawget(L, table);
    return name;
}

static sn_morph_target read_target(const model_definition *self, int list, const char *label,
                                   int vertex_count)
{
    lua_State *L = self->L;
    check_one_for_each(L, list, label, vertex_count, "positions");
    const char *each = push_part_label(L, label, "each offset");
    sn_morph_offset *offsets = definition_new_array(self, vertex_count, sizeof *offsets);
    int count = 0;
    for (int i = 0; i < vertex_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        offsets[count] = (sn_morph_offset){(uint32_t)i, check_vec3(L, -1, each)};
        count += !sn_vec3_equal(offsets[count].position, SN_VEC3_ZERO);
    }
    return (sn_morph_target){.offsets = offsets, .offset_count = count};
}

void definition_read_targets(const model_definition *self, int table, const char *label, sn_source_mesh *mesh,
                             sn_model_source *source)
{
    lua_State *L = self->L;
    int count = push_sorted_names(L, table, push_part_label(L, label, "morphs")), names = lua_gettop(L);
    if (count > SN_MAX_MORPHS - source->morph_count)
        raise_error(L, "a model's meshes may have %d morphs in all", SN_MAX_MORPHS);
    sn_morph *morphs = source->morphs ? (sn_morph *)source->morphs
                                      : definition_new_array(self, SN_MAX_MORPHS, sizeof *morphs);
    sn_morph_target *targets = definition_new_array(self, count, sizeof *targets);
    for (int i = 0; i < count; i++, lua_settop(L, names)) {
        morphs[source->morph_count] = (sn_morph){push_entry(self, table, names, i, label), mesh->node};
        targets[i] = read_target(self, lua_gettop(L), lua_tostring(L, -2), mesh->vertex_count);
        targets[i].morph = source->morph_count++;
    }
    source->morphs = morphs;
    mesh->targets = targets;
    mesh->target_count = count;
}

// Of the table on top of the stack.
static sn_morph_track read_track(const model_definition *self, const char *label)
{
    lua_State *L = self->L;
    track_fields fields = {0};
    read_options(L, -1, label, TRACK_FIELDS, &fields);
    sn_morph_track track = {.curve = fields.curve};
    track.times = definition_read_times(self, fields.times, label, &track.key_count);
    check_one_for_each(L, fields.weights, push_part_label(L, label, "weights"), track.key_count, "times");
    const char *each = push_part_label(L, label, "each weight");
    float *values = definition_new_array(self, track.key_count, sizeof *values);
    for (int i = 0; i < track.key_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, fields.weights, i + 1);
        values[i] = check_float(L, -1, each);
    }
    track.values = values;
    return track;
}

void definition_read_morph_tracks(const model_definition *self, int table, const char *label,
                                  const sn_model_source *source, sn_clip_def *clip)
{
    lua_State *L = self->L;
    int count = push_sorted_names(L, table, push_part_label(L, label, "morphs")), names = lua_gettop(L);
    sn_morph_track *tracks = definition_new_array(self, source->morph_count, sizeof *tracks);
    for (int i = 0; i < count; i++, lua_settop(L, names)) {
        const char *name = push_entry(self, table, names, i, label);
        sn_error error;
        if (sn_name_find(SN_NAME_LIST(source->morphs, source->morph_count), name, "a morph of any mesh",
                         &error) < 0)
            raise_error(L, "%s: %s", label, error.message);
        sn_morph_track track = read_track(self, lua_tostring(L, -2));
        for (track.morph = 0; track.morph < source->morph_count; track.morph++)
            if (strcmp(source->morphs[track.morph].name, name) == 0)
                tracks[clip->morph_track_count++] = track;
    }
    clip->morph_tracks = tracks;
}

// Points the morph tracks of a model's own clips, and of borrowed ones, at its morphs, and pairs those for
// mirroring.
#include "model/build_morphs.h"

#include "animation/joint_name.h"
#include "animation/morph_track.h"

#include <string.h>

bool sn_keep_morph_tracks(sn_model_builder *builder, sn_clip_def *def)
{
    sn_morph_track *tracks = SN_ARENA_NEW(builder->arena, sn_morph_track, def->morph_track_count);
    int count = 0;
    for (int i = 0; tracks && i < def->morph_track_count; i++) {
        tracks[count] = def->morph_tracks[i];
        tracks[count].morph = builder->morphs[tracks[count].morph];
        count += tracks[count].morph >= 0;
    }
    def->morph_tracks = tracks;
    def->morph_track_count = count;
    return tracks != NULL;
}

// The lender's morph with that name on a node of that name, or -1.
static int find_twin(const sn_model *lender, const char *name, const char *node)
{
    for (int i = 0; i < lender->morph_count; i++)
        if (strcmp(lender->morphs[i].name, name) == 0 &&
            strcmp(lender->nodes[lender->morphs[i].node].name, node) == 0)
            return i;
    return -1;
}

// A morph follows its twin if it has one, and else any morph of its name.
static const sn_morph_track *find_track(const sn_model *lender, const sn_clip_def *clip, const char *name,
                                        const char *node)
{
    int twin = find_twin(lender, name, node);
    for (int i = clip->morph_track_count - 1; i >= 0; i--) {
        int morph = clip->morph_tracks[i].morph;
        if (twin >= 0 ? morph == twin : strcmp(lender->morphs[morph].name, name) == 0)
            return &clip->morph_tracks[i];
    }
    return NULL;
}

static const float *copy_floats(sn_arena *arena, const float *floats, size_t count)
{
    float *copy = SN_ARENA_NEW(arena, float, count);
    return copy ? memcpy(copy, floats, count * sizeof *copy) : NULL;
}

bool sn_borrow_morph_tracks(sn_model_builder *builder, const sn_model *lender, const sn_clip_def *from,
                            sn_clip_def *def)
{
    if (from->morph_track_count == 0)
        return true;
    const sn_model *model = builder->model;
    sn_morph_track *tracks = SN_ARENA_NEW(builder->arena, sn_morph_track, model->morph_count);
    def->morph_tracks = tracks;
    for (int i = 0; tracks && i < model->morph_count; i++) {
        const sn_morph_track *lent =
            find_track(lender, from, model->morphs[i].name, model->nodes[model->morphs[i].node].name);
        if (!lent)
            continue;
        sn_morph_track track = {i, lent->curve, lent->key_count};
        track.times = copy_floats(builder->arena, lent->times, (size_t)lent->key_count);
        track.values = copy_floats(builder->arena, lent->values, sn_morph_track_float_count(lent));
        if (!track.times || !track.values)
            return false;
        tracks[def->morph_track_count++] = track;
    }
    return tracks != NULL;
}

// A name's key has no digits, so "brow1_L" and "brow2_L" take their opposites in order.
const sn_set_morph *sn_list_set_morphs(sn_model_builder *builder)
{
    const sn_model *model = builder->model;
    sn_set_morph *morphs = SN_ARENA_NEW(builder->arena, sn_set_morph, model->morph_count);
    sn_joint_name *names = SN_ARENA_NEW(builder->scratch, sn_joint_name, model->morph_count);
    if (!morphs || !names)
        return NULL;
    for (int i = 0; i < model->morph_count; i++) {
        morphs[i] = (sn_set_morph){model->morphs[i].default_weight, i};
        names[i] = sn_joint_name_parse(model->morphs[i].name);
        for (int other = 0; other < i && names[i].side >= 0 && morphs[i].opposite == i; other++) {
            if (morphs[other].opposite == other && model->morphs[other].node == model->morphs[i].node &&
                names[other].side == 1 - names[i].side && strcmp(names[other].key, names[i].key) == 0) {
                morphs[i].opposite = other;
                morphs[other].opposite = i;
            }
        }
    }
    return morphs;
}

bool sn_models_share_a_morph(const sn_model *a, const sn_model *b)
{
    for (int i = 0; i < a->morph_count; i++)
        if (sn_model_find_morph(b, a->morphs[i].name) >= 0)
            return true;
    return false;
}

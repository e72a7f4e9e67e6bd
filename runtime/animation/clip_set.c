#include "animation/clip_set.h"

#include "animation/names.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CLIPS = 16384 };

sn_clip_set_def sn_default_clip_set_def(void)
{
    return (sn_clip_set_def){.hips = SN_NO_JOINT};
}

static bool check_def(const sn_clip_set_def *def, sn_error *error)
{
    if (!def->skeleton)
        return sn_fail(error, "a clip set needs a skeleton");
    if (def->clip_count < 0 || def->clip_count > MAX_CLIPS)
        return sn_fail(error, "a model has at most %d clips, not %d", MAX_CLIPS, def->clip_count);
    int joint_count = sn_skeleton_joint_count(def->skeleton);
    if (def->hips < SN_NO_JOINT || def->hips >= joint_count)
        return sn_fail(error, "the hips are joint %d, which the skeleton lacks", def->hips);
    if (def->foot_count < 0 || def->foot_count > SN_MAX_FEET)
        return sn_fail(error, "a clip set has at most %d feet, not %d", SN_MAX_FEET, def->foot_count);
    for (int foot = 0; foot < def->foot_count; foot++)
        if (def->feet[foot] < 0 || def->feet[foot] >= joint_count)
            return sn_fail(error, "a foot is joint %d, which the skeleton lacks", def->feet[foot]);
    if (def->morph_count < 0 || def->morph_count > SN_MAX_MORPHS)
        return sn_fail(error, "a clip set has at most %d morphs, not %d", SN_MAX_MORPHS, def->morph_count);
    for (int i = 0; i < def->morph_count; i++)
        if (def->morphs[i].opposite < 0 || def->morphs[i].opposite >= def->morph_count)
            return sn_fail(error, "the opposite of morph %d does not exist", i);
    for (int i = 0; i < def->clip_count; i++) {
        const sn_clip *clip = def->clips[i];
        for (int track = 0; track < clip->morphs.count; track++)
            if (clip->morphs.items[track].morph >= def->morph_count)
                return sn_fail(error, "clip \"%s\" animates a morph that the set lacks", clip->name);
        if (clip->skeleton != def->skeleton)
            return sn_fail(error, "clip \"%s\" was built for another skeleton", clip->name);
        for (int other = 0; other < i; other++)
            if (strcmp(def->clips[other]->name, clip->name) == 0)
                return sn_fail(error, "two clips are named \"%s\"", clip->name);
    }
    return true;
}

int sn_opposite_foot(const sn_clip_set *set, int foot)
{
    for (int other = 0; other < set->plan.foot_count; other++)
        if (set->plan.feet[other] == set->mirror.joints[set->plan.feet[foot]].partner)
            return other;
    return foot;
}

static unsigned possible_edits(const sn_set_clip *clip, const sn_body_plan *plan)
{
    unsigned edits = SN_EDIT_MIRROR | (clip->lift ? SN_EDIT_TAKE_LIFT : 0);
    if (!clip->path)
        return edits;
    bool turns = false;
    for (int key = 0; key < clip->clip->key_count; key++)
        turns |= fabsf(clip->path[key].yaw) > SN_STILL_ANGLE;
    if (turns)
        edits |= SN_EDIT_KEEP_TURN | SN_EDIT_DROP_TURN |
                 (sn_turn_is_posture(clip, plan) ? SN_EDIT_KEEP_POSTURE : 0);
    return edits | SN_EDIT_KEEP_TRAVEL;
}

static bool study_clips(sn_clip_set *set, const sn_clip_set_def *def, void *pose_memory)
{
    sn_pose pose = sn_pose_init(def->skeleton, sn_simd_best(), pose_memory, true);
    for (int i = 0; i < def->clip_count; i++) {
        const sn_clip *authored = def->clips[i];
        sn_set_clip *clip = &set->clips[set->clip_count++];
        *clip = (sn_set_clip){authored->name, authored, authored, authored->duration};
        if (!sn_extract_root_motion(clip, &set->plan, &pose) || !sn_extract_lift(clip, &set->plan, &pose) ||
            !sn_study_gait(clip, set, &pose))
            return false;
        clip->edits = possible_edits(clip, &set->plan);
    }
    return true;
}

sn_clip_set *sn_clip_set_create(const sn_clip_set_def *def, sn_error *error)
{
    if (!check_def(def, error))
        return NULL;
    sn_clip_set *set = calloc(1, sizeof *set);
    void *pose_memory = malloc(sn_pose_size(def->skeleton, true));
    if (set)
        *set = (sn_clip_set){def->skeleton, sn_find_body_plan(def),
                             calloc((size_t)def->clip_count + 1, sizeof(sn_set_clip)), .morphs = def->morphs,
                             .morph_count = def->morph_count};
    bool built = set && set->clips && pose_memory && sn_mirror_build(&set->mirror, def->skeleton) &&
                 study_clips(set, def, pose_memory);
    free(pose_memory);
    if (built)
        return set;
    sn_clip_set_destroy(set);
    sn_fail(error, "out of memory for a clip set");
    return NULL;
}

void sn_clip_set_destroy(sn_clip_set *set)
{
    if (!set)
        return;
    for (int i = 0; i < set->clip_count; i++) {
        sn_set_clip *clip = &set->clips[i];
        if (clip->clip != clip->authored)
            sn_clip_destroy((sn_clip *)clip->clip);
        free(clip->path);
        free(clip->lift);
        free(clip->gait.contacts);
        free(clip->gait.swings);
    }
    free(set->clips);
    free(set->mirror.joints);
    free(set);
}

int sn_clip_set_find(const sn_clip_set *set, const char *name, sn_error *error)
{
    return sn_name_find(SN_NAME_LIST(set->clips, set->clip_count), name, "a clip of the model", error);
}

const int *sn_clip_set_feet(const sn_clip_set *set, int *count)
{
    *count = set->plan.foot_count;
    return set->plan.feet;
}

sn_root_motion sn_clip_set_motion(const sn_clip_set *set, int clip, double from, double to)
{
    return set->clips[clip].path ? sn_path_motion(&set->clips[clip], from, to) : (sn_root_motion){0};
}

sn_vec3 sn_clip_set_velocity(const sn_clip_set *set, int clip)
{
    return set->clips[clip].gait.velocity;
}

// Builds a clip from a function that poses each key: once to see which rows move, and again to store them.
#include "animation/clip.h"
#include "animation/names.h"
#include "animation/pose_access.h"
#include "animation/skeleton.h"
#include "core/system.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_KEY_BLOCKS = 1 << 20, // keys times blocks: half an hour of 32 joints at 120 Hz
    MAX_EVENTS = 4096,
    ROTATION_FLOATS = 4 * SN_POSE_LANES,
    VECTOR_FLOATS = 3 * SN_POSE_LANES,
    KEY_ALIGNMENT = 32,
};

static const float MAX_DURATION = 86400;

// Exporters leave noise in the last bits of channels that do not move.
static bool rows_differ(const void *left, const void *right, int count)
{
    const float *a = left;
    const float *b = right;
    bool differ = false;
    for (int i = 0; i < count; i++)
        differ |= fabsf(a[i] - b[i]) > 2e-6f * sn_maxf(fabsf(a[i]), 0.1f);
    return differ;
}

static int place_rows(sn_clip *clip, bool moves, int count)
{
    if (!moves)
        return SN_CONSTANT_ROWS;
    clip->key_stride += count;
    return clip->key_stride - count;
}

static void find_resting_blocks(sn_clip *clip)
{
    clip->resting = SN_ALL_RESTING;
    for (int i = 0; i < clip->block_count; i++) {
        sn_pose_block *first = &clip->first[i];
        const sn_pose_block *rest = &clip->skeleton->rest_local[i];
        if (clip->blocks[i].position || rows_differ(first->position, rest->position, VECTOR_FLOATS) ||
            clip->blocks[i].scale || rows_differ(first->scale, rest->scale, VECTOR_FLOATS)) {
            clip->resting &= ~sn_block_bit(i);
        } else {
            memcpy(first->position, rest->position, sizeof rest->position);
            memcpy(first->scale, rest->scale, sizeof rest->scale);
        }
    }
}

static void find_moving_rows(sn_clip *clip, sn_key_editor *pose_key, void *user, sn_pose *pose)
{
    pose_key(user, 0, pose);
    memcpy(clip->first, pose->local, (size_t)clip->block_count * sizeof(sn_pose_block));
    for (int key = 1; key < clip->key_count; key++) {
        pose_key(user, key, pose);
        for (int i = 0; i < clip->block_count; i++) {
            const sn_pose_block *first = &clip->first[i];
            clip->blocks[i].rotation |=
                rows_differ(first->rotation, pose->local[i].rotation, ROTATION_FLOATS);
            clip->blocks[i].position |= rows_differ(first->position, pose->local[i].position, VECTOR_FLOATS);
            clip->blocks[i].scale |= rows_differ(first->scale, pose->local[i].scale, VECTOR_FLOATS);
        }
    }
    find_resting_blocks(clip);
    for (int i = 0; i < clip->block_count; i++) {
        sn_clip_block *block = &clip->blocks[i];
        block->rotation = place_rows(clip, block->rotation, ROTATION_FLOATS);
        block->position = place_rows(clip, block->position, VECTOR_FLOATS);
        block->scale = place_rows(clip, block->scale, VECTOR_FLOATS);
    }
}

// Puts each rotation on the side of the key before, so that sampling needs no test.
static void align_rotations(float *rows, const float *before)
{
    for (int lane = 0; lane < SN_POSE_LANES; lane++) {
        float dot = 0;
        for (int i = lane; i < ROTATION_FLOATS; i += SN_POSE_LANES)
            dot += rows[i] * before[i];
        for (int i = lane; dot < 0 && i < ROTATION_FLOATS; i += SN_POSE_LANES)
            rows[i] = -rows[i];
    }
}

static void store_key(sn_clip *clip, int key, const sn_pose_block *pose)
{
    float *rows = clip->keys + (size_t)key * (size_t)clip->key_stride;
    for (int i = 0; i < clip->block_count; i++) {
        sn_clip_block block = clip->blocks[i];
        if (block.rotation != SN_CONSTANT_ROWS) {
            memcpy(rows + block.rotation, pose[i].rotation, sizeof pose[i].rotation);
            if (key > 0)
                align_rotations(rows + block.rotation, rows + block.rotation - clip->key_stride);
        }
        if (block.position != SN_CONSTANT_ROWS)
            memcpy(rows + block.position, pose[i].position, sizeof pose[i].position);
        if (block.scale != SN_CONSTANT_ROWS)
            memcpy(rows + block.scale, pose[i].scale, sizeof pose[i].scale);
    }
}

static bool fill_keys(sn_clip *clip, sn_key_editor *pose_key, void *user)
{
    void *memory = malloc(sn_pose_size(clip->skeleton, true));
    if (!memory)
        return false;
    sn_pose pose = sn_pose_init(clip->skeleton, sn_simd_best(), memory, true);
    find_moving_rows(clip, pose_key, user, &pose);
    size_t size = (size_t)clip->key_count * (size_t)clip->key_stride * sizeof(float);
    clip->keys = sn_aligned_alloc(KEY_ALIGNMENT, size ? size : KEY_ALIGNMENT);
    for (int key = 0; clip->keys && size > 0 && key < clip->key_count; key++) {
        pose_key(user, key, &pose);
        store_key(clip, key, pose.local);
    }
    free(memory);
    return clip->keys != NULL;
}

static sn_clip *allocate_clip(const sn_skeleton *skeleton, const char *name, float duration, int key_count)
{
    sn_clip *clip = calloc(1, sizeof *clip);
    if (!clip)
        return NULL;
    clip->name = sn_name_copy(name);
    clip->skeleton = skeleton;
    clip->duration = duration;
    clip->block_count = skeleton->block_count;
    clip->key_count = key_count;
    clip->times = calloc((size_t)key_count, sizeof(float));
    clip->blocks = calloc((size_t)clip->block_count, sizeof(sn_clip_block));
    clip->first = sn_aligned_alloc(KEY_ALIGNMENT, (size_t)clip->block_count * sizeof(sn_pose_block));
    if (clip->name && clip->times && clip->blocks && clip->first)
        return clip;
    sn_clip_destroy(clip);
    return NULL;
}

typedef struct track_source {
    const sn_clip_def *def;
    const sn_key_time *times;
} track_source;

// Only the tracks write to the pose, so the other channels stay at rest from key to key.
static void pose_from_tracks(void *user, int key, sn_pose *pose)
{
    const track_source *source = user;
    pose->resting = 0;
    for (int i = 0; i < source->def->track_count; i++) {
        const sn_track *track = &source->def->tracks[i];
        float value[4];
        sn_track_evaluate(track, source->times[key], value);
        sn_vec3 vector = {value[0], value[1], value[2]};
        if (track->channel == SN_TRACK_ROTATION)
            sn_lane_set_rotation(pose->local, track->joint,
                                 (sn_quat){value[0], value[1], value[2], value[3]});
        else if (track->channel == SN_TRACK_POSITION)
            sn_lane_set_position(pose->local, track->joint, vector);
        else
            sn_lane_set_scale(pose->local, track->joint, vector);
    }
}

static bool copy_events(sn_clip *clip, const sn_clip_def *def)
{
    clip->events = calloc((size_t)def->event_count + 1, sizeof *clip->events);
    for (int i = 0; clip->events && i < def->event_count; i++) {
        char *name = sn_name_copy(def->events[i].name);
        if (!name)
            return false;
        clip->events[clip->event_count++] = (sn_clip_event_def){def->events[i].time, name};
    }
    return clip->events != NULL;
}

static bool check_def(const sn_skeleton *skeleton, const sn_clip_def *def, sn_error *error)
{
    if (!(def->duration >= 0 && def->duration <= MAX_DURATION))
        return sn_fail(error, "its duration must be from 0 to %g seconds, not %g", (double)MAX_DURATION,
                       (double)def->duration);
    if (def->track_count < 0 || def->track_count > 6 * skeleton->joint_count)
        return sn_fail(error, "%d tracks are too many for %d joints", def->track_count,
                       skeleton->joint_count);
    for (int i = 0; i < def->track_count; i++)
        if (!sn_track_check(&def->tracks[i], skeleton, error))
            return false;
    if (def->morph_track_count < 0)
        return sn_fail(error, "it cannot have %d morph tracks", def->morph_track_count);
    for (int i = 0; i < def->morph_track_count; i++)
        if (!sn_morph_track_check(&def->morph_tracks[i], SN_MAX_MORPHS, error))
            return false;
    if (def->event_count < 0 || def->event_count > MAX_EVENTS)
        return sn_fail(error, "it has %d events, and the limit is %d", def->event_count, MAX_EVENTS);
    for (int i = 0; i < def->event_count; i++)
        if (!sn_clip_event_check(def->events[i], def->duration, error))
            return false;
    return true;
}

bool sn_clip_event_check(sn_clip_event_def event, float duration, sn_error *error)
{
    if (!event.name)
        return sn_fail(error, "an event has no name");
    if (!(event.time >= 0 && event.time <= duration * (1 + 1e-6f)))
        return sn_fail(error, "event \"%s\" is at %g seconds, outside the clip's 0 to %g", event.name,
                       (double)event.time, (double)duration);
    return true;
}

static sn_clip *build(const sn_skeleton *skeleton, const sn_clip_def *def, sn_error *error)
{
    int max_keys = MAX_KEY_BLOCKS / skeleton->block_count;
    sn_key_times times;
    if (!sn_choose_key_times(skeleton, def, max_keys, &times)) {
        sn_fail(error, "it needs more than %d keys, the limit for %d joints", max_keys,
                skeleton->joint_count);
        return NULL;
    }
    sn_clip *clip = allocate_clip(skeleton, def->name, def->duration, times.count);
    track_source source = {def, times.keys};
    if (clip && copy_events(clip, def) &&
        sn_morph_tracks_copy(&clip->morphs, def->morph_tracks, def->morph_track_count) &&
        fill_keys(clip, pose_from_tracks, &source)) {
        clip->even = times.even;
        for (int key = 0; key < times.count; key++)
            clip->times[key] = times.keys[key].time;
    } else {
        sn_fail(error, "out of memory");
        sn_clip_destroy(clip);
        clip = NULL;
    }
    free(times.keys);
    return clip;
}

sn_clip *sn_clip_create(const sn_skeleton *skeleton, const sn_clip_def *def, sn_error *error)
{
    if (!def->name) {
        sn_fail(error, "a clip has no name");
        return NULL;
    }
    sn_clip *clip = check_def(skeleton, def, error) ? build(skeleton, def, error) : NULL;
    if (!clip)
        sn_fail_within(error, "clip \"%s\"", def->name);
    return clip;
}

typedef struct edited_source {
    const sn_clip *clip;
    sn_key_editor *edit;
    void *user;
} edited_source;

static void pose_from_edit(void *user, int key, sn_pose *pose)
{
    const edited_source *source = user;
    sn_clip_sample_key(source->clip, key, pose);
    source->edit(source->user, key, pose);
}

sn_clip *sn_clip_create_edited(const sn_clip *clip, sn_key_editor *edit, void *user)
{
    sn_clip *copy = allocate_clip(clip->skeleton, clip->name, clip->duration, clip->key_count);
    edited_source source = {clip, edit, user};
    if (!copy || !fill_keys(copy, pose_from_edit, &source)) {
        sn_clip_destroy(copy);
        return NULL;
    }
    copy->even = clip->even;
    memcpy(copy->times, clip->times, (size_t)clip->key_count * sizeof(float));
    return copy;
}

void sn_clip_destroy(sn_clip *clip)
{
    if (!clip)
        return;
    for (int i = 0; i < clip->event_count; i++)
        free((void *)clip->events[i].name);
    free(clip->events);
    free(clip->morphs.items);
    free(clip->name);
    free(clip->times);
    sn_aligned_free(clip->keys);
    free(clip->blocks);
    sn_aligned_free(clip->first);
    free(clip);
}

#include "animation/clip.h"

#include "animation/kernels.h"
#include "core/assert.h"

const char *sn_clip_name(const sn_clip *clip)
{
    return clip->name;
}

float sn_clip_duration(const sn_clip *clip)
{
    return clip->duration;
}

size_t sn_clip_size(const sn_clip *clip)
{
    return sizeof *clip + (size_t)clip->key_count * (size_t)(clip->key_stride + 1) * sizeof(float) +
           (size_t)clip->block_count * (sizeof(sn_pose_block) + sizeof(sn_clip_block)) + clip->morphs.size;
}

int sn_clip_key_count(const sn_clip *clip)
{
    return clip->key_count;
}

float sn_clip_key_time(const sn_clip *clip, int key)
{
    SN_ASSERT(key >= 0 && key < clip->key_count);
    return clip->times[key];
}

// Finds the last key at or before the time, so that a jump has happened at its own time.
sn_clip_cursor sn_clip_search(const sn_clip *clip, float time)
{
    SN_ASSERT(clip->key_count > 0);
    int key = 0;
    for (int count = clip->key_count; count > 1; count -= count / 2)
        key += clip->times[key + count / 2] <= time ? count / 2 : 0;
    if (key == clip->key_count - 1)
        return (sn_clip_cursor){key, key, 0};
    return (sn_clip_cursor){key, key + 1,
                            (time - clip->times[key]) / (clip->times[key + 1] - clip->times[key])};
}

void sn_clip_sample_at(const sn_clip *clip, sn_clip_cursor cursor, sn_pose *pose)
{
    SN_ASSERT(clip->block_count == sn_pose_block_count(pose->skeleton));
    SN_WIDE_PICK(pose->simd, sn_kernel_sample)(pose, clip, &cursor, 1);
}

void sn_clip_sample(const sn_clip *clip, float time, sn_pose *pose)
{
    double phase = clip->duration > 0 ? (double)time / clip->duration : 0;
    sn_clip_sample_at(clip, sn_clip_seek(clip, phase), pose);
}

void sn_clip_sample_key(const sn_clip *clip, int key, sn_pose *pose)
{
    SN_ASSERT(key >= 0 && key < clip->key_count);
    sn_clip_sample_at(clip, (sn_clip_cursor){key, key, 0}, pose);
}

void sn_clip_sample_morphs(const sn_clip *clip, float time, float *weights)
{
    for (int i = 0; i < clip->morphs.count; i++) {
        const sn_morph_track *track = &clip->morphs.items[i];
        weights[track->morph] = sn_morph_track_evaluate(track, sn_clampf(time, 0, clip->duration));
    }
}

// Samples a clip into a pose, or blends it in on the way.
#include "animation/interpolation.h"
#include "animation/kernels.h"
#include "animation/rows.h"
#include "animation/skeleton.h"

// Slerp weighs a key by sin(t a) / sin(a). With y = cos(a) - 1 that is the series
//     t (1 + y (t^2 - 1) / 3 (1 + y (t^2 - 4) / 10 (1 + ...)))
// (Eberly, "A Fast and Accurate Algorithm for Computing SLERP"). Neighbouring keys are so close that three
// terms are within 2e-6, and the result needs no normalising.
typedef struct key_weight {
    sn_wide constant, linear, square;
} key_weight;

SN_WIDE_INLINE key_weight key_weight_at(float t)
{
    float linear = t * (t * t - 1) * (1.0f / 3);
    return (key_weight){sn_wide_splat(t), sn_wide_splat(linear), sn_wide_splat(linear * (t * t - 4) * 0.1f)};
}

SN_WIDE_INLINE sn_wide_quat slerp_keys(sn_wide_quat a, sn_wide_quat b, key_weight from, key_weight to)
{
    sn_wide y = dot(a, b) - 1.0f;
    return mix(a, from.constant + y * (from.linear + y * from.square), b,
               to.constant + y * (to.linear + y * to.square));
}

typedef struct key_pair {
    const float *from, *to;
    sn_wide t;
    key_weight from_weight, to_weight;
} key_pair;

SN_WIDE_INLINE key_pair keys_at(const sn_clip *clip, const sn_clip_cursor *cursor)
{
    return (key_pair){clip->keys + (size_t)cursor->key * (size_t)clip->key_stride,
                      clip->keys + (size_t)cursor->next * (size_t)clip->key_stride, sn_wide_splat(cursor->t),
                      key_weight_at(1 - cursor->t), key_weight_at(cursor->t)};
}

SN_WIDE_INLINE sn_wide_quat sample_quat(const key_pair *keys, int offset, int lane, const float *constant)
{
    if (offset == SN_CONSTANT_ROWS)
        return load_quat(constant);
    return slerp_keys(load_quat(keys->from + offset + lane), load_quat(keys->to + offset + lane),
                      keys->from_weight, keys->to_weight);
}

SN_WIDE_INLINE sn_wide_vec3 sample_vec3(const key_pair *keys, int offset, int lane, const float *constant)
{
    if (offset == SN_CONSTANT_ROWS)
        return load_vec3(constant);
    return lerp(load_vec3(keys->from + offset + lane), load_vec3(keys->to + offset + lane), keys->t);
}

// In a crowd the matrices that are written next are cold. Memory keeps up only if it is asked at an even
// pace, so their second half is fetched here, and their first while the pose before was updated.
SN_WIDE_INLINE void sample_rotations(const sn_pose *pose, const sn_clip *clip, const key_pair *keys)
{
    const int count = clip->block_count;
    const sn_clip_block *blocks = clip->blocks;
    const sn_pose_block *first = clip->first;
    sn_pose_block *out = pose->local;
    const sn_joint_matrix *cold = pose->model ? pose->model + (size_t)count * ROW / 2 : NULL;
    for (int i = 0; i < count; i++) {
        if (cold) {
#pragma GCC unroll 4
            for (int k = 0; k < ROW / 2; k++)
                __builtin_prefetch(cold++, 1);
        }
        for (int lane = 0; lane < ROW; lane += SN_WIDTH)
            store_quat(ROWS(out[i].rotation, lane),
                       sample_quat(keys, blocks[i].rotation, lane, ROWS(first[i].rotation, lane)));
    }
}

// As one loop, each turn would be so long a chain that the processor could not overlap it with the next.
SN_WIDE_INLINE bool blend_rotations(sn_pose_block *out, const sn_clip *clip, const key_pair *keys,
                                    float weight)
{
    struct {
        _Alignas(32) float rotation[4][ROW];
        float from[ROW], to[ROW];
    } steps[SN_MAX_POSE_BLOCKS];
    const int count = clip->block_count;
    const sn_clip_block *blocks = clip->blocks;
    const sn_pose_block *first = clip->first;
    for (int i = 0; i < count; i++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            sn_wide_quat q = sample_quat(keys, blocks[i].rotation, lane, ROWS(first[i].rotation, lane));
            store_quat(ROWS(steps[i].rotation, lane), q);
            sn_wide_store(steps[i].to + lane, dot(load_quat(ROWS(out[i].rotation, lane)), q));
        }
    }
    blend_weight blend = blend_weight_at(sn_wide_splat(weight));
    sn_wide least = sn_wide_splat(1);
    for (int i = 0; i < count; i++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            sn_wide cosine = sn_wide_load(steps[i].to + lane);
            least = sn_wide_min(least, sn_wide_abs(cosine));
            factors by = slerp_factors(cosine, blend);
            sn_wide_store(steps[i].from + lane, by.from);
            sn_wide_store(steps[i].to + lane, by.to);
        }
    }
    for (int i = 0; i < count; i++)
        for (int lane = 0; lane < ROW; lane += SN_WIDTH)
            store_quat(ROWS(out[i].rotation, lane),
                       mix(load_quat(ROWS(out[i].rotation, lane)), sn_wide_load(steps[i].from + lane),
                           load_quat(ROWS(steps[i].rotation, lane)), sn_wide_load(steps[i].to + lane)));
    return any_opposed(least);
}

SN_WIDE_INLINE void move_towards(float *rows, sn_wide_vec3 goal, float weight)
{
    store_vec3(rows, weight < 1 ? lerp(load_vec3(rows), goal, sn_wide_splat(weight)) : goal);
}

SN_WIDE_INLINE void sample_vectors(sn_pose_block *out, sn_clip_block block, const sn_pose_block *first,
                                   const key_pair *keys, float weight)
{
    for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
        move_towards(ROWS(out->position, lane),
                     sample_vec3(keys, block.position, lane, ROWS(first->position, lane)), weight);
        move_towards(ROWS(out->scale, lane), sample_vec3(keys, block.scale, lane, ROWS(first->scale, lane)),
                     weight);
    }
}

bool SN_WIDE_NAME(sn_kernel_sample)(sn_pose *pose, const sn_clip *clip, const sn_clip_cursor *cursor,
                                    float weight)
{
    key_pair keys = keys_at(clip, cursor);
    sn_pose_block *out = pose->local;
    uint64_t resting = pose->resting & clip->resting;
    pose->resting = weight < 1 ? resting : clip->resting;
    uint64_t every_block = SN_ALL_RESTING >> sn_maxi(SN_BLOCK_BITS - clip->block_count, 0);
    for (uint64_t moving = ~resting & every_block; moving; moving &= moving - 1)
        for (int i = __builtin_ctzll(moving); i < clip->block_count; i += SN_BLOCK_BITS)
            sample_vectors(&out[i], clip->blocks[i], &clip->first[i], &keys, weight);
    if (weight < 1)
        return blend_rotations(out, clip, &keys, weight);
    sample_rotations(pose, clip, &keys);
    return false;
}

#include "animation/kernels.h"

#include "animation/rows.h"
#include "animation/skeleton.h"

SN_WIDE_INLINE sn_wide_vec3 lerp(sn_wide_vec3 a, sn_wide_vec3 b, sn_wide t)
{
    return sn_wide_vec3_add_scaled(a, sn_wide_vec3_sub(b, a), t);
}

SN_WIDE_INLINE sn_wide_quat mix(sn_wide_quat a, sn_wide s, sn_wide_quat b, sn_wide t)
{
    return (sn_wide_quat){a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t};
}

SN_WIDE_INLINE sn_wide dot(sn_wide_quat a, sn_wide_quat b)
{
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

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

// Any two rotations: a normalised lerp whose weight is corrected by a cubic in their cosine. The fit is from
// Kapoulkine, "Approximating slerp", and is within 8e-4 rad.
typedef struct blend_weight {
    sn_wide t, c0, c1, c2, c3;
} blend_weight;

SN_WIDE_INLINE blend_weight blend_weight_at(sn_wide t)
{
    sn_wide off_centre = t - 0.5f;
    sn_wide b = t * off_centre * (t - 1.0f);
    sn_wide a = b * off_centre * off_centre;
    return (blend_weight){t, t + (1.0904f * a + 0.848013f * b), -3.2452f * a - 1.06021f * b,
                          3.55645f * a + 0.215638f * b, -1.43519f * a};
}

// What two unit rotations are multiplied by, so that their sum is the blend and a unit itself.
typedef struct factors {
    sn_wide from, to;
} factors;

SN_WIDE_INLINE factors slerp_factors(sn_wide cosine, blend_weight weight)
{
    sn_wide d = sn_wide_abs(cosine);
    sn_wide t = (weight.c0 + d * weight.c1) + (d * d) * (weight.c2 + d * weight.c3), s = 1.0f - t;
    sn_wide scale = 1.0f / sn_wide_sqrt(1.0f + s * (t * (d + d - 2.0f)));
    return (factors){s * scale, sn_wide_select(sn_wide_less(cosine, sn_wide_zero()), -t, t) * scale};
}

SN_WIDE_INLINE sn_wide_quat slerp_any(sn_wide_quat a, sn_wide_quat b, blend_weight weight)
{
    factors by = slerp_factors(dot(a, b), weight);
    return mix(a, by.from, b, by.to);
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
#pragma GCC unroll 4
        for (int k = 0; k < ROW / 2; k++)
            if (cold)
                __builtin_prefetch(cold++, 1);
        for (int lane = 0; lane < ROW; lane += SN_WIDTH)
            store_quat(ROWS(out[i].rotation, lane),
                       sample_quat(keys, blocks[i].rotation, lane, ROWS(first[i].rotation, lane)));
    }
}

// As one loop, each turn would be so long a chain that the processor could not overlap it with the next.
SN_WIDE_INLINE void blend_rotations(sn_pose_block *out, const sn_clip *clip, const key_pair *keys,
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
    for (int i = 0; i < count; i++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            factors by = slerp_factors(sn_wide_load(steps[i].to + lane), blend);
            sn_wide_store(steps[i].from + lane, by.from);
            sn_wide_store(steps[i].to + lane, by.to);
        }
    }
    for (int i = 0; i < count; i++)
        for (int lane = 0; lane < ROW; lane += SN_WIDTH)
            store_quat(ROWS(out[i].rotation, lane),
                       mix(load_quat(ROWS(out[i].rotation, lane)), sn_wide_load(steps[i].from + lane),
                           load_quat(ROWS(steps[i].rotation, lane)), sn_wide_load(steps[i].to + lane)));
}

SN_WIDE_INLINE void move_towards(float *rows, sn_wide_vec3 goal, float weight)
{
    store_vec3(rows, weight < 1 ? lerp(load_vec3(rows), goal, sn_wide_splat(weight)) : goal);
}

void SN_WIDE_NAME(sn_kernel_sample)(sn_pose *pose, const sn_clip *clip, const sn_clip_cursor *cursor,
                                    float weight)
{
    key_pair keys = keys_at(clip, cursor);
    sn_pose_block *out = pose->local;
    uint64_t resting = pose->resting & clip->resting;
    pose->resting = weight < 1 ? resting : clip->resting;
    for (int i = 0, count = clip->block_count; i < count; i++) {
        for (int lane = 0; lane < ROW && !(resting & sn_block_bit(i)); lane += SN_WIDTH) {
            const sn_pose_block *first = &clip->first[i];
            move_towards(ROWS(out[i].position, lane),
                         sample_vec3(&keys, clip->blocks[i].position, lane, ROWS(first->position, lane)),
                         weight);
            move_towards(ROWS(out[i].scale, lane),
                         sample_vec3(&keys, clip->blocks[i].scale, lane, ROWS(first->scale, lane)), weight);
        }
    }
    if (weight < 1)
        blend_rotations(out, clip, &keys, weight);
    else
        sample_rotations(pose, clip, &keys);
}

void SN_WIDE_NAME(sn_kernel_blend)(sn_pose *pose, const sn_pose *from, const sn_pose *to, float weight,
                                   const float *mask)
{
    blend_weight blend = blend_weight_at(sn_wide_splat(weight));
    uint64_t resting = from->resting & to->resting;
    for (int block = 0; block < pose->skeleton->block_count; block++) {
        sn_pose_block *out = &pose->local[block];
        const sn_pose_block *a = sn_vector_block(from, block), *b = sn_vector_block(to, block);
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            if (mask)
                blend = blend_weight_at(sn_wide_load(mask + (size_t)block * ROW + lane) * weight);
            store_quat(ROWS(out->rotation, lane),
                       slerp_any(load_quat(ROWS(from->local[block].rotation, lane)),
                                 load_quat(ROWS(to->local[block].rotation, lane)), blend));
            if (pose->resting & resting & sn_block_bit(block))
                continue;
            store_vec3(ROWS(out->position, lane),
                       lerp(load_vec3(ROWS(a->position, lane)), load_vec3(ROWS(b->position, lane)), blend.t));
            store_vec3(ROWS(out->scale, lane),
                       lerp(load_vec3(ROWS(a->scale, lane)), load_vec3(ROWS(b->scale, lane)), blend.t));
        }
    }
    pose->resting = resting;
}

void SN_WIDE_NAME(sn_kernel_subtract)(sn_pose *pose, const sn_pose_block *reference)
{
    sn_pose_block *out = pose->local;
    pose->resting = 0;
    for (int block = 0; block < pose->skeleton->block_count; block++, out++, reference++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            float *rows = ROWS(out->rotation, lane);
            store_quat(rows,
                       sn_wide_quat_mul(sn_wide_quat_inverse(load_quat(ROWS(reference->rotation, lane))),
                                        load_quat(rows)));
            rows = ROWS(out->position, lane);
            store_vec3(rows, sn_wide_vec3_sub(load_vec3(rows), load_vec3(ROWS(reference->position, lane))));
            rows = ROWS(out->scale, lane);
            store_vec3(rows, sn_wide_vec3_sub(load_vec3(rows), load_vec3(ROWS(reference->scale, lane))));
        }
    }
}

SN_WIDE_INLINE void add_to_lane(sn_pose_block *block, int lane, sn_wide_quat turn, sn_wide_vec3 move,
                                sn_wide_vec3 growth)
{
    float *rows = ROWS(block->rotation, lane);
    store_quat(rows, sn_wide_quat_mul(load_quat(rows), turn));
    rows = ROWS(block->position, lane);
    store_vec3(rows, sn_wide_vec3_add(load_vec3(rows), move));
    rows = ROWS(block->scale, lane);
    store_vec3(rows, sn_wide_vec3_add(load_vec3(rows), growth));
}

void SN_WIDE_NAME(sn_kernel_add)(sn_pose *pose, const sn_pose_block *difference, float weight,
                                 const float *mask)
{
    sn_wide_quat identity = {sn_wide_zero(), sn_wide_zero(), sn_wide_zero(), sn_wide_splat(1)};
    sn_pose_block *out = pose->local;
    pose->resting = 0;
    for (int block = 0; block < pose->skeleton->block_count; block++, out++, difference++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            sn_wide t = sn_wide_splat(weight);
            if (mask)
                t = t * sn_wide_load(mask + (size_t)block * ROW + lane);
            add_to_lane(out, lane,
                        slerp_any(identity, load_quat(ROWS(difference->rotation, lane)), blend_weight_at(t)),
                        sn_wide_vec3_scale(load_vec3(ROWS(difference->position, lane)), t),
                        sn_wide_vec3_scale(load_vec3(ROWS(difference->scale, lane)), t));
        }
    }
}

SN_WIDE_INLINE sn_wide_vec3 offset_at(const float *offset, const float *rate, float amount, float seconds)
{
    return sn_wide_vec3_add_scaled(sn_wide_vec3_scale(load_vec3(offset), sn_wide_splat(amount)),
                                   load_vec3(rate), sn_wide_splat(seconds));
}

void SN_WIDE_NAME(sn_kernel_offset)(sn_pose *pose, const sn_pose_block *offsets, float amount, float seconds)
{
    const sn_pose_block *rates = offsets + pose->skeleton->block_count;
    sn_pose_block *out = pose->local;
    pose->resting = 0;
    for (int block = 0; block < pose->skeleton->block_count; block++, out++, offsets++, rates++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            sn_wide_vec3 p =
                offset_at(ROWS(offsets->rotation, lane), ROWS(rates->rotation, lane), amount, seconds);
            sn_wide scale = 2.0f / (1.0f + sn_wide_vec3_dot(p, p));
            add_to_lane(
                out, lane, (sn_wide_quat){p.x * scale, p.y * scale, p.z * scale, scale - 1.0f},
                offset_at(ROWS(offsets->position, lane), ROWS(rates->position, lane), amount, seconds),
                offset_at(ROWS(offsets->scale, lane), ROWS(rates->scale, lane), amount, seconds));
        }
    }
}

#include "animation/kernels.h"

#include "animation/rows.h"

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

SN_WIDE_INLINE sn_wide_quat slerp_any(sn_wide_quat a, sn_wide_quat b, blend_weight weight)
{
    sn_wide cosine = dot(a, b);
    sn_wide d = sn_wide_abs(cosine);
    sn_wide t = (weight.c0 + d * weight.c1) + (d * d) * (weight.c2 + d * weight.c3);
    sn_wide_quat q = mix(a, 1.0f - t, b, sn_wide_select(sn_wide_less(cosine, sn_wide_zero()), -t, t));
    return sn_wide_quat_scale(q, 1.0f / sn_wide_sqrt(dot(q, q)));
}

typedef struct key_pair {
    const float *from, *to;
    sn_wide t;
} key_pair;

SN_WIDE_INLINE sn_wide_vec3 sample_vec3(key_pair keys, int offset, int lane, const float *constant)
{
    if (offset == SN_CONSTANT_ROWS)
        return load_vec3(constant);
    return lerp(load_vec3(keys.from + offset + lane), load_vec3(keys.to + offset + lane), keys.t);
}

// Fetches a block's matrices into the cache while its arithmetic goes on. In a crowd they are cold, and they
// are written next.
SN_WIDE_INLINE void warm(const sn_joint_matrix *matrices)
{
#pragma GCC unroll 8
    for (int i = 0; i < ROW; i++)
        __builtin_prefetch(matrices + i, 1);
}

SN_WIDE_INLINE void sample_blocks(const sn_clip *clip, sn_clip_cursor cursor, bool blends, float weight,
                                  const sn_pose *pose, uint8_t *moved)
{
    key_pair keys = {clip->keys + (size_t)cursor.key * (size_t)clip->key_stride,
                     clip->keys + (size_t)cursor.next * (size_t)clip->key_stride, sn_wide_splat(cursor.t)};
    key_weight from = key_weight_at(1 - cursor.t);
    key_weight to = key_weight_at(cursor.t);
    blend_weight blend = blend_weight_at(sn_wide_splat(weight));
    const sn_pose_block *first = clip->first;
    sn_pose_block *out = pose->local;
    const sn_joint_matrix *model = pose->model;
    const sn_clip_block *end = clip->blocks + clip->block_count;
    for (const sn_clip_block *next = clip->blocks; next < end; next++, first++, out++, moved++) {
        sn_clip_block block = *next;
        int parts = blends ? *moved | block.moved : block.moved;
        *moved = (uint8_t)parts;
        if (!blends && model)
            warm(model + (next - clip->blocks) * ROW);
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            sn_wide_quat rotation = block.rotation == SN_CONSTANT_ROWS
                                        ? load_quat(ROWS(first->rotation, lane))
                                        : slerp_keys(load_quat(keys.from + block.rotation + lane),
                                                     load_quat(keys.to + block.rotation + lane), from, to);
            float *rows = ROWS(out->rotation, lane);
            store_quat(rows, blends ? slerp_any(load_quat(rows), rotation, blend) : rotation);
            if (!blends || (parts & SN_MOVED_POSITION)) {
                sn_wide_vec3 position = sample_vec3(keys, block.position, lane, ROWS(first->position, lane));
                rows = ROWS(out->position, lane);
                store_vec3(rows, blends ? lerp(load_vec3(rows), position, blend.t) : position);
            }
            if (!blends || (parts & SN_MOVED_SCALE)) {
                sn_wide_vec3 scale = sample_vec3(keys, block.scale, lane, ROWS(first->scale, lane));
                rows = ROWS(out->scale, lane);
                store_vec3(rows, blends ? lerp(load_vec3(rows), scale, blend.t) : scale);
            }
        }
    }
}

void SN_WIDE_NAME(sn_kernel_sample)(const sn_clip *clip, sn_clip_cursor cursor, float weight,
                                    const sn_pose *pose, uint8_t *moved)
{
    if (weight < 1)
        sample_blocks(clip, cursor, true, weight, pose, moved);
    else
        sample_blocks(clip, cursor, false, 1, pose, moved);
}

void SN_WIDE_NAME(sn_kernel_blend)(sn_pose_block *out, const sn_pose_block *from, const sn_pose_block *to,
                                   float weight, const float *mask, int block_count)
{
    blend_weight blend = blend_weight_at(sn_wide_splat(weight));
    for (int block = 0; block < block_count; block++, out++, from++, to++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            if (mask)
                blend = blend_weight_at(sn_wide_load(mask + (size_t)block * ROW + lane) * weight);
            store_quat(ROWS(out->rotation, lane), slerp_any(load_quat(ROWS(from->rotation, lane)),
                                                            load_quat(ROWS(to->rotation, lane)), blend));
            store_vec3(ROWS(out->position, lane), lerp(load_vec3(ROWS(from->position, lane)),
                                                       load_vec3(ROWS(to->position, lane)), blend.t));
            store_vec3(ROWS(out->scale, lane),
                       lerp(load_vec3(ROWS(from->scale, lane)), load_vec3(ROWS(to->scale, lane)), blend.t));
        }
    }
}

void SN_WIDE_NAME(sn_kernel_subtract)(sn_pose_block *pose, const sn_pose_block *reference, int block_count)
{
    for (int block = 0; block < block_count; block++, pose++, reference++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            float *rows = ROWS(pose->rotation, lane);
            store_quat(rows,
                       sn_wide_quat_mul(sn_wide_quat_inverse(load_quat(ROWS(reference->rotation, lane))),
                                        load_quat(rows)));
            rows = ROWS(pose->position, lane);
            store_vec3(rows, sn_wide_vec3_sub(load_vec3(rows), load_vec3(ROWS(reference->position, lane))));
            rows = ROWS(pose->scale, lane);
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

void SN_WIDE_NAME(sn_kernel_add)(sn_pose_block *pose, const sn_pose_block *difference, float weight,
                                 const float *mask, int block_count)
{
    sn_wide_quat identity = {sn_wide_zero(), sn_wide_zero(), sn_wide_zero(), sn_wide_splat(1)};
    for (int block = 0; block < block_count; block++, pose++, difference++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            sn_wide t = sn_wide_splat(weight);
            if (mask)
                t = t * sn_wide_load(mask + (size_t)block * ROW + lane);
            add_to_lane(pose, lane,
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

void SN_WIDE_NAME(sn_kernel_offset)(sn_pose_block *pose, const sn_pose_block *offsets, float amount,
                                    float seconds, int block_count)
{
    const sn_pose_block *rates = offsets + block_count;
    for (int block = 0; block < block_count; block++, pose++, offsets++, rates++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            sn_wide_vec3 p =
                offset_at(ROWS(offsets->rotation, lane), ROWS(rates->rotation, lane), amount, seconds);
            sn_wide scale = 2.0f / (1.0f + sn_wide_vec3_dot(p, p));
            add_to_lane(
                pose, lane, (sn_wide_quat){p.x * scale, p.y * scale, p.z * scale, scale - 1.0f},
                offset_at(ROWS(offsets->position, lane), ROWS(rates->position, lane), amount, seconds),
                offset_at(ROWS(offsets->scale, lane), ROWS(rates->scale, lane), amount, seconds));
        }
    }
}

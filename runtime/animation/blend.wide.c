// Blends poses, and adds and subtracts their differences.
#include "animation/interpolation.h"
#include "animation/kernels.h"
#include "animation/rows.h"
#include "animation/skeleton.h"

SN_WIDE_INLINE sn_wide_quat slerp_any(sn_wide_quat a, sn_wide_quat b, blend_weight weight)
{
    factors by = slerp_factors(dot(a, b), weight);
    return mix(a, by.from, b, by.to);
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

bool SN_WIDE_NAME(sn_kernel_any_opposed)(const sn_pose *pose, const sn_pose_block *other)
{
    sn_wide least = sn_wide_splat(1);
    for (int block = 0; block < pose->skeleton->block_count; block++)
        for (int lane = 0; lane < ROW; lane += SN_WIDTH)
            least = sn_wide_min(least, sn_wide_abs(dot(load_quat(ROWS(pose->local[block].rotation, lane)),
                                                       load_quat(ROWS(other[block].rotation, lane)))));
    return any_opposed(least);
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

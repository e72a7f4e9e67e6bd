// Local to model space. Local matrices are made eight at a time and never transposed: the product with the
// parent broadcasts each of their numbers.
#include "animation/kernels.h"
#include "animation/matrix.h"
#include "animation/rows.h"
#include "animation/skeleton.h"
#include "core/prefetch.h"

enum { BLOCK_FLOATS = SN_MATRIX_ROWS * SN_POSE_LANES };

#if defined(SN_WIDE_AVX2)

// Two columns of the product are made at once. Each vector holds a number of the first for four joints, then
// the same number of the second, so that one permute broadcasts both.
enum { HALF = SN_POSE_LANES / 2, PAIRS = SN_MATRIX_ROWS / 2 };

SN_WIDE_INLINE void store_matrices(float *block, int lane, const sn_wide m[SN_MATRIX_ROWS])
{
    (void)lane;
#pragma GCC unroll 6
    for (size_t pair = 0; pair < PAIRS; pair++) {
        size_t row = pair < 3 ? pair : pair + 3;
        sn_wide_store(block + pair * ROW, _mm256_permute2f128_ps(m[row], m[row + 3], 0x20));
        sn_wide_store(block + (pair + PAIRS) * ROW, _mm256_permute2f128_ps(m[row], m[row + 3], 0x31));
    }
}

SN_WIDE_INLINE sn_wide twice(const float *column)
{
    __m128 once = _mm_loadu_ps(column);
    return _mm256_set_m128(once, once);
}

SN_WIDE_INLINE void place_joint(sn_joint_matrix *out, const sn_joint_matrix *parent, const float *matrices,
                                const sn_joint_link *link)
{
    __m256i pick = _mm256_set1_epi32(link->half_block_lane);
    const float *pairs = (const float *)((const char *)matrices + link->half_block_offset);
    sn_wide m[PAIRS];
#pragma GCC unroll 6
    for (size_t pair = 0; pair < PAIRS; pair++)
        m[pair] = _mm256_permutevar_ps(sn_wide_load(pairs + pair * ROW), pick);
    sn_wide x = twice(parent->columns[0]), y = twice(parent->columns[1]), z = twice(parent->columns[2]);
    // Adding -0 changes no number, not even the sign of a zero.
    sn_wide w = _mm256_blend_ps(sn_wide_splat(-0.0f), sn_wide_load(&parent->columns[0][0] + ROW), 0xf0);
    sn_wide_store((float *)out, x * m[0] + y * m[1] + z * m[2]);
    sn_wide_store((float *)out + ROW, (x * m[3] + y * m[4]) + (z * m[5] + w));
}

#else

SN_WIDE_INLINE void store_matrices(float *block, int lane, const sn_wide m[SN_MATRIX_ROWS])
{
#pragma GCC unroll 12
    for (size_t row = 0; row < SN_MATRIX_ROWS; row++)
        sn_wide_store(block + row * ROW + lane, m[row]);
}

SN_WIDE_INLINE void place_joint(sn_joint_matrix *out, const sn_joint_matrix *parent, const float *matrices,
                                const sn_joint_link *link)
{
    sn_matrix_append_local(out, parent, matrices + link->lane_floats, ROW);
}

#endif

// The lines that sampling is going to write.
SN_WIDE_INLINE void fetch_block(const sn_pose *pose, int block)
{
    const char *start = (const char *)(pose->local + block);
#pragma GCC unroll 5
    for (size_t offset = 0; offset < sizeof *pose->local; offset += SN_CACHE_LINE)
        if (offset < sizeof pose->local->rotation || !(pose->resting & sn_block_bit(block)))
            __builtin_prefetch(start + offset, 1);
}

void SN_WIDE_NAME(sn_kernel_to_model)(const sn_pose *pose, const sn_pose *next)
{
    _Alignas(32) float matrices[SN_MAX_JOINTS * SN_MATRIX_ROWS];
    const sn_pose view = *pose, upcoming = *next;
    const sn_skeleton *skeleton = view.skeleton;
    for (int block = 0, count = skeleton->block_count; block < count; block++) {
        const sn_pose_block *vectors = sn_vector_block(&view, block);
        fetch_block(&upcoming, block);
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            sn_wide_quat q = load_quat(ROWS(view.local[block].rotation, lane));
            sn_wide_vec3 position = load_vec3(ROWS(vectors->position, lane));
            sn_wide_vec3 scale = load_vec3(ROWS(vectors->scale, lane));
            sn_wide m[SN_MATRIX_ROWS];
            SN_LOCAL_MATRIX(sn_wide, m, q, position, scale);
            store_matrices(matrices + (size_t)block * BLOCK_FLOATS, lane, m);
        }
    }
    const sn_joint_link *link = skeleton->by_depth;
    const sn_joint_link *roots_end = link + skeleton->root_count;
    const sn_joint_link *end = link + skeleton->joint_count;
    for (; link < roots_end; link++)
        place_joint(&view.model[link->joint], &SN_MATRIX_IDENTITY, matrices, link);
        // Half of the next pose's matrices: sampling fetches the rest.
#pragma GCC unroll 2
    for (const char *ahead = (const char *)next->model; link < end;
         link++, ahead += sizeof *next->model / 2) {
        __builtin_prefetch(ahead, 1);
        place_joint((sn_joint_matrix *)((char *)view.model + link->offset),
                    (sn_joint_matrix *)((char *)view.model + link->parent_offset), matrices, link);
    }
}

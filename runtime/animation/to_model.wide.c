// Local to model space. Local matrices are made eight at a time and never transposed: the product with the
// parent broadcasts each of their numbers.
#include "animation/kernels.h"
#include "animation/matrix.h"
#include "animation/rows.h"
#include "animation/skeleton.h"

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

SN_WIDE_INLINE void place_root(sn_joint_matrix *out, const float *matrices, const sn_joint_link *link)
{
    const float *pairs = matrices + link->half_block_floats + link->joint % HALF;
    for (size_t column = 0; column < 4; column++)
        for (size_t row = 0; row < 4; row++)
            out->columns[column][row] =
                row < 3 ? pairs[(column / 2 * 3 + row) * ROW + column % 2 * HALF] : column == 3;
}

SN_WIDE_INLINE sn_wide twice(const float *column)
{
    __m128 once = _mm_loadu_ps(column);
    return _mm256_set_m128(once, once);
}

SN_WIDE_INLINE void place_child(sn_joint_matrix *out, const sn_joint_matrix *parent, const float *matrices,
                                const sn_joint_link *link)
{
    _Alignas(32) static const int picks[HALF][ROW] = {{0, 0, 0, 0, 4, 4, 4, 4},
                                                      {1, 1, 1, 1, 5, 5, 5, 5},
                                                      {2, 2, 2, 2, 6, 6, 6, 6},
                                                      {3, 3, 3, 3, 7, 7, 7, 7}};
    __m256i pick = _mm256_load_si256((const __m256i *)((const int *)picks + link->quarter_floats));
    const float *pairs = matrices + link->half_block_floats;
    sn_wide m[PAIRS];
#pragma GCC unroll 6
    for (size_t pair = 0; pair < PAIRS; pair++)
        m[pair] = _mm256_permutevar8x32_ps(sn_wide_load(pairs + pair * ROW), pick);
    sn_wide x = twice(parent->columns[0]), y = twice(parent->columns[1]), z = twice(parent->columns[2]);
    // Adding -0 changes no number, not even the sign of a zero.
    sn_wide w = _mm256_insertf128_ps(sn_wide_splat(-0.0f), _mm_loadu_ps(parent->columns[3]), 1);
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

SN_WIDE_INLINE void place_root(sn_joint_matrix *out, const float *matrices, const sn_joint_link *link)
{
    sn_matrix_from_local(out, matrices + link->lane_floats, ROW);
}

SN_WIDE_INLINE void place_child(sn_joint_matrix *out, const sn_joint_matrix *parent, const float *matrices,
                                const sn_joint_link *link)
{
    sn_matrix_append_local(out, parent, matrices + link->lane_floats, ROW);
}

#endif

void SN_WIDE_NAME(sn_kernel_to_model)(const sn_skeleton *skeleton, const sn_pose_block *local,
                                      sn_joint_matrix *model, const sn_pose_block *next)
{
    _Alignas(32) float matrices[SN_MAX_JOINTS * SN_MATRIX_ROWS];
    size_t block_count = (size_t)skeleton->block_count;
    for (size_t block = 0; block < block_count; block++) {
        for (int lane = 0; lane < ROW; lane += SN_WIDTH) {
            sn_wide_quat q = load_quat(ROWS(local[block].rotation, lane));
            sn_wide_vec3 position = load_vec3(ROWS(local[block].position, lane));
            sn_wide_vec3 scale = load_vec3(ROWS(local[block].scale, lane));
            sn_wide m[SN_MATRIX_ROWS];
            SN_LOCAL_MATRIX(sn_wide, m, q, position, scale);
            store_matrices(matrices + block * BLOCK_FLOATS, lane, m);
        }
    }
    const sn_joint_link *link = skeleton->by_depth;
    const sn_joint_link *roots_end = link + skeleton->root_count;
    const sn_joint_link *end = link + skeleton->joint_count;
    for (; link < roots_end; link++)
        place_root(&model[link->joint], matrices, link);
    const size_t stride = sizeof *next / SN_POSE_LANES;
    for (const char *ahead = (const char *)next; link < end; link++, ahead += stride) {
        __builtin_prefetch(ahead, 1, 3);
        place_child((sn_joint_matrix *)((char *)model + link->offset),
                    (sn_joint_matrix *)((char *)model + link->parent_offset), matrices, link);
    }
}

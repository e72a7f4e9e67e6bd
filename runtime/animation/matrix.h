// Joint matrices, a column at a time. The kernels and the single-joint updates share it, and so their bits.
#pragma once

#include <sinew/animation/pose.h>

#include <string.h>

typedef float sn_column __attribute__((vector_size(16)));

static inline sn_column sn_column_load(const float *from)
{
    sn_column column;
    memcpy(&column, from, sizeof column);
    return column;
}

static inline void sn_column_store(float *to, sn_column column)
{
    memcpy(to, &column, sizeof column);
}

// The parent of a root.
static const sn_joint_matrix SN_MATRIX_IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

// A local matrix is twelve floats, `stride` apart: three axes, then the position.
static inline void sn_matrix_append_local(sn_joint_matrix *out, const sn_joint_matrix *parent,
                                          const float *local, size_t stride)
{
    sn_column x = sn_column_load(parent->columns[0]);
    sn_column y = sn_column_load(parent->columns[1]);
    sn_column z = sn_column_load(parent->columns[2]);
    sn_column w = sn_column_load(parent->columns[3]);
    sn_column_store(out->columns[0], x * local[0] + y * local[stride] + z * local[2 * stride]);
    sn_column_store(out->columns[1], x * local[3 * stride] + y * local[4 * stride] + z * local[5 * stride]);
    sn_column_store(out->columns[2], x * local[6 * stride] + y * local[7 * stride] + z * local[8 * stride]);
    sn_column_store(out->columns[3],
                    (x * local[9 * stride] + y * local[10 * stride]) + (z * local[11 * stride] + w));
}

// Fills `m` with a local matrix, from floats or from wide values of them.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and plain names
#define SN_LOCAL_MATRIX(type, m, q, position, scale)         \
    do {                                                     \
        type x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z; \
        type xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;    \
        type xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;    \
        type wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;    \
        m[0] = (1.0f - (yy + zz)) * scale.x;                 \
        m[1] = (xy + wz) * scale.x;                          \
        m[2] = (xz - wy) * scale.x;                          \
        m[3] = (xy - wz) * scale.y;                          \
        m[4] = (1.0f - (xx + zz)) * scale.y;                 \
        m[5] = (yz + wx) * scale.y;                          \
        m[6] = (xz + wy) * scale.z;                          \
        m[7] = (yz - wx) * scale.z;                          \
        m[8] = (1.0f - (xx + yy)) * scale.z;                 \
        m[9] = position.x;                                   \
        m[10] = position.y;                                  \
        m[11] = position.z;                                  \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

static inline sn_mat3 sn_matrix_axes(const sn_joint_matrix *matrix)
{
    const float(*c)[4] = matrix->columns;
    return (sn_mat3){{c[0][0], c[0][1], c[0][2]}, {c[1][0], c[1][1], c[1][2]}, {c[2][0], c[2][1], c[2][2]}};
}

// Whether it changes angles, as a scale that is not uniform does, and yet can be inverted.
static inline bool sn_matrix_distorts(const sn_joint_matrix *matrix)
{
    sn_mat3 m = sn_matrix_axes(matrix);
    float square = sn_vec3_length_squared(m.x);
    float error = fabsf(sn_vec3_length_squared(m.y) - square) + fabsf(sn_vec3_length_squared(m.z) - square) +
                  fabsf(sn_vec3_dot(m.x, m.y)) + fabsf(sn_vec3_dot(m.y, m.z)) + fabsf(sn_vec3_dot(m.z, m.x));
    return error > 2e-4f * square && fabsf(sn_mat3_determinant(m)) > 1e-24f;
}

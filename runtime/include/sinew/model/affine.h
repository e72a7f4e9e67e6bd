// Affine transforms: what files hold where a position, a rotation and a scale are not enough.
#pragma once

#include <sinew/animation/skeleton.h>
#include <sinew/core/math.h>

// The top three rows of a 4x4 matrix that multiplies column vectors: m[row][3] is the translation.
typedef struct sn_affine {
    float m[3][4];
} sn_affine;

#define SN_AFFINE_IDENTITY ((sn_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

sn_affine sn_affine_from_trs(sn_trs trs);

// Drops any shear. A mirror comes out as a negative scale along X.
sn_trs sn_affine_to_trs(const sn_affine *affine);

// Applies b, then a.
sn_affine sn_affine_mul(const sn_affine *a, const sn_affine *b);

// The identity, if there is no inverse.
sn_affine sn_affine_inverse(const sn_affine *affine);

// Negative for a mirror.
float sn_affine_determinant(const sn_affine *affine);

sn_vec3 sn_affine_point(const sn_affine *affine, sn_vec3 point);
sn_vec3 sn_affine_direction(const sn_affine *affine, sn_vec3 direction);

// The unit normal of a surface after the transform.
sn_vec3 sn_affine_normal(const sn_affine *affine, sn_vec3 normal);

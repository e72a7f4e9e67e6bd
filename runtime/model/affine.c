#include <sinew/model/affine.h>

#include <math.h>

static sn_vec3 column(const sn_affine *affine, int index)
{
    return (sn_vec3){affine->m[0][index], affine->m[1][index], affine->m[2][index]};
}

static sn_affine from_columns(sn_vec3 x, sn_vec3 y, sn_vec3 z, sn_vec3 origin)
{
    return (sn_affine){{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

sn_affine sn_affine_from_trs(sn_trs trs)
{
    return from_columns(sn_quat_rotate(trs.rotation, (sn_vec3){trs.scale.x, 0, 0}),
                        sn_quat_rotate(trs.rotation, (sn_vec3){0, trs.scale.y, 0}),
                        sn_quat_rotate(trs.rotation, (sn_vec3){0, 0, trs.scale.z}), trs.position);
}

static sn_vec3 unit_or_zero(sn_vec3 v, float length)
{
    return length > 0 ? (sn_vec3){v.x / length, v.y / length, v.z / length} : (sn_vec3){0, 0, 0};
}

sn_trs sn_affine_to_trs(const sn_affine *affine)
{
    sn_vec3 axes[3];
    float lengths[3];
    for (int i = 0; i < 3; i++) {
        lengths[i] = sn_vec3_length(column(affine, i));
        axes[i] = unit_or_zero(column(affine, i), lengths[i]);
    }
    for (int i = 0; i < 3; i++) // a flattened axis still has a direction
        if (lengths[i] == 0)
            axes[i] = sn_vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    float handedness = sn_vec3_dot(axes[0], sn_vec3_cross(axes[1], axes[2]));
    if (handedness < 0) {
        axes[0] = sn_vec3_scale(axes[0], -1);
        lengths[0] = -lengths[0];
    }
    sn_quat rotation = fabsf(handedness) > 1e-6f ? sn_quat_from_mat3((sn_mat3){axes[0], axes[1], axes[2]})
                                                 : (sn_quat){0, 0, 0, 1};
    return (sn_trs){column(affine, 3), sn_quat_normalize(rotation), {lengths[0], lengths[1], lengths[2]}};
}

sn_affine sn_affine_mul(const sn_affine *a, const sn_affine *b)
{
    return from_columns(sn_affine_direction(a, column(b, 0)), sn_affine_direction(a, column(b, 1)),
                        sn_affine_direction(a, column(b, 2)), sn_affine_point(a, column(b, 3)));
}

// The inverse transposed, times the determinant.
static sn_affine cofactors(const sn_affine *affine)
{
    sn_vec3 x = column(affine, 0), y = column(affine, 1), z = column(affine, 2);
    return from_columns(sn_vec3_cross(y, z), sn_vec3_cross(z, x), sn_vec3_cross(x, y), (sn_vec3){0, 0, 0});
}

sn_affine sn_affine_inverse(const sn_affine *affine)
{
    float determinant = sn_affine_determinant(affine);
    if (!(fabsf(determinant) > 1e-30f))
        return SN_AFFINE_IDENTITY;
    sn_affine transposed = cofactors(affine), inverse;
    for (int row = 0; row < 3; row++) {
        sn_vec3 r = sn_vec3_scale(column(&transposed, row), 1 / determinant);
        inverse.m[row][0] = r.x;
        inverse.m[row][1] = r.y;
        inverse.m[row][2] = r.z;
        inverse.m[row][3] = -sn_vec3_dot(r, column(affine, 3));
    }
    return inverse;
}

float sn_affine_determinant(const sn_affine *affine)
{
    return sn_vec3_dot(column(affine, 0), sn_vec3_cross(column(affine, 1), column(affine, 2)));
}

sn_vec3 sn_affine_point(const sn_affine *affine, sn_vec3 point)
{
    return sn_vec3_add(sn_affine_direction(affine, point), column(affine, 3));
}

sn_vec3 sn_affine_direction(const sn_affine *affine, sn_vec3 direction)
{
    const float(*m)[4] = affine->m;
    return (sn_vec3){m[0][0] * direction.x + m[0][1] * direction.y + m[0][2] * direction.z,
                     m[1][0] * direction.x + m[1][1] * direction.y + m[1][2] * direction.z,
                     m[2][0] * direction.x + m[2][1] * direction.y + m[2][2] * direction.z};
}

sn_vec3 sn_affine_normal(const sn_affine *affine, sn_vec3 normal)
{
    sn_affine matrix = cofactors(affine);
    sn_vec3 turned = sn_affine_direction(&matrix, normal);
    float length = sn_vec3_length(turned);
    if (!(length > 0 && length < INFINITY))
        return (sn_vec3){0, 1, 0};
    return sn_vec3_scale(unit_or_zero(turned, length), sn_affine_determinant(affine) < 0 ? -1.0f : 1.0f);
}

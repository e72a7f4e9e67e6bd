#include <sinew/core/math.h>

sn_quat sn_quat_axis_angle(sn_vec3 unit_axis, float angle)
{
    sn_vec3 v = sn_vec3_scale(unit_axis, sn_sinf(angle / 2));
    return (sn_quat){v.x, v.y, v.z, sn_cosf(angle / 2)};
}

sn_quat sn_quat_from_rotation_vector(sn_vec3 v)
{
    float angle = sn_vec3_length(v);
    if (angle < 1e-4f) // sin(angle / 2) is angle / 2 to the last bit
        return (sn_quat){v.x / 2, v.y / 2, v.z / 2, 1};
    return sn_quat_axis_angle(sn_vec3_scale(v, 1 / angle), angle);
}

sn_vec3 sn_quat_to_rotation_vector(sn_quat q)
{
    sn_vec3 v = q.w < 0 ? sn_vec3_negate(sn_quat_vector(q)) : sn_quat_vector(q);
    float sine = sn_vec3_length(v);
    return sn_vec3_scale(v, sine < 1e-4f ? 2 : 2 * sn_atan2f(sine, fabsf(q.w)) / sine);
}

float sn_quat_angle_between(sn_quat a, sn_quat b)
{
    // An arc cosine of the dot product would lose every angle under 0.0007.
    sn_quat turn = sn_quat_relative(a, b);
    return 2 * sn_atan2f(sn_vec3_length(sn_quat_vector(turn)), fabsf(turn.w));
}

sn_quat sn_quat_slerp(sn_quat a, sn_quat b, float t)
{
    sn_vec3 turn = sn_quat_to_rotation_vector(sn_quat_relative(a, b));
    return sn_quat_normalize(sn_quat_mul(a, sn_quat_from_rotation_vector(sn_vec3_scale(turn, t))));
}

sn_quat sn_quat_between(sn_vec3 from, sn_vec3 to)
{
    from = sn_vec3_normalize(from);
    to = sn_vec3_normalize(to);
    if (sn_vec3_equal(from, SN_VEC3_ZERO) || sn_vec3_equal(to, SN_VEC3_ZERO))
        return SN_QUAT_IDENTITY;
    // From the sum, which stays accurate for nearly opposite directions where 1 + dot(from, to) does not.
    sn_vec3 sum = sn_vec3_add(from, to);
    float sum_squared = sn_vec3_length_squared(sum);
    if (sum_squared < 1e-12f) {
        sn_vec3 axis = sn_vec3_normalize_or(sn_vec3_reject(SN_VEC3_Y, from), SN_VEC3_X);
        axis = fabsf(from.y) < 0.9f ? axis : sn_vec3_perpendicular(from); // half turns keep things upright
        return (sn_quat){axis.x, axis.y, axis.z, 0};
    }
    sn_vec3 axis = sn_vec3_cross(from, sum);
    return sn_quat_normalize((sn_quat){axis.x, axis.y, axis.z, sum_squared / 2});
}

sn_quat sn_quat_look(sn_vec3 direction, sn_vec3 up)
{
    sn_vec3 z = sn_vec3_normalize_or(direction, SN_VEC3_Z);
    sn_vec3 x = sn_vec3_cross(sn_vec3_normalize_or(up, SN_VEC3_Y), z);
    if (sn_vec3_length_squared(x) < 1e-10f)
        return sn_quat_between(SN_VEC3_Z, z);
    x = sn_vec3_normalize(sn_vec3_reject(x, z));
    return sn_quat_from_mat3((sn_mat3){x, sn_vec3_cross(z, x), z});
}

float sn_quat_twist_angle(sn_quat q, sn_vec3 unit_axis)
{
    float along = sn_vec3_dot(sn_quat_vector(q), unit_axis);
    return 2 * sn_atan2f(q.w < 0 ? -along : along, fabsf(q.w));
}

sn_quat sn_quat_from_mat3(sn_mat3 m)
{
    // Each row is the quaternion times four times one of its components: take that of the largest.
    float trace = m.x.x + m.y.y + m.z.z;
    sn_quat q;
    if (trace > 0)
        q = (sn_quat){m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + trace};
    else if (m.x.x >= m.y.y && m.x.x >= m.z.z)
        q = (sn_quat){1 + 2 * m.x.x - trace, m.x.y + m.y.x, m.z.x + m.x.z, m.y.z - m.z.y};
    else if (m.y.y >= m.z.z)
        q = (sn_quat){m.x.y + m.y.x, 1 + 2 * m.y.y - trace, m.y.z + m.z.y, m.z.x - m.x.z};
    else
        q = (sn_quat){m.z.x + m.x.z, m.y.z + m.z.y, 1 + 2 * m.z.z - trace, m.x.y - m.y.x};
    return sn_quat_normalize(q);
}

sn_mat3 sn_mat3_inverse(sn_mat3 m)
{
    sn_mat3 cofactors = {sn_vec3_cross(m.y, m.z), sn_vec3_cross(m.z, m.x), sn_vec3_cross(m.x, m.y)};
    float determinant = sn_vec3_dot(m.x, cofactors.x);
    return sn_mat3_scale(sn_mat3_transpose(cofactors), isnormal(determinant) ? 1 / determinant : 0);
}

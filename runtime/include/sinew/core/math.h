// Vectors, rotations and boxes for the simulation, passed by value.
//
// Every function gives the same bits on every compiler and SIMD path, which cglm's quaternions do not, and
// files built for AVX2 may include this header, where cglm would change its struct layout.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include <sinew/core/trig.h>

#define SN_PI 3.14159265358979323846f

typedef struct sn_vec2 {
    float x, y;
} sn_vec2;

typedef struct sn_vec3 {
    float x, y, z;
} sn_vec3;

typedef struct sn_quat {
    float x, y, z, w;
} sn_quat;

// The fields are columns: the images of the X, Y and Z axes.
typedef struct sn_mat3 {
    sn_vec3 x, y, z;
} sn_mat3;

// Rotates, then moves.
typedef struct sn_transform {
    sn_vec3 position;
    sn_quat rotation;
} sn_transform;

typedef struct sn_aabb {
    sn_vec3 min, max;
} sn_aabb;

#define SN_VEC3_ZERO ((sn_vec3){0, 0, 0})
#define SN_VEC3_ONE ((sn_vec3){1, 1, 1})
#define SN_VEC3_X ((sn_vec3){1, 0, 0})
#define SN_VEC3_Y ((sn_vec3){0, 1, 0})
#define SN_VEC3_Z ((sn_vec3){0, 0, 1})
#define SN_QUAT_IDENTITY ((sn_quat){0, 0, 0, 1})
#define SN_MAT3_IDENTITY ((sn_mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
#define SN_TRANSFORM_IDENTITY ((sn_transform){{0, 0, 0}, {0, 0, 0, 1}})
// Contains nothing; its union with any box is that box.
#define SN_AABB_EMPTY ((sn_aabb){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

// Compare and select, as the SIMD instructions do: fminf and fmaxf disagree with them on -0.
static inline float sn_minf(float a, float b)
{
    return a < b ? a : b;
}
static inline float sn_maxf(float a, float b)
{
    return a > b ? a : b;
}
static inline float sn_clampf(float x, float low, float high)
{
    return sn_minf(sn_maxf(x, low), high);
}
static inline float sn_lerpf(float a, float b, float t)
{
    return a + (b - a) * t;
}
static inline int sn_mini(int a, int b)
{
    return a < b ? a : b;
}
static inline int sn_maxi(int a, int b)
{
    return a > b ? a : b;
}
static inline int sn_clampi(int x, int low, int high)
{
    return sn_mini(sn_maxi(x, low), high);
}

// Rises from 0 to 1 with zero slope at both ends; t is clamped.
static inline float sn_smoothstep(float t)
{
    t = sn_clampf(t, 0, 1);
    return t * t * (3 - 2 * t);
}

// The same direction as an angle in [-pi, pi].
static inline float sn_wrap_angle(float angle)
{
    return fabsf(angle) < SN_PI ? angle : remainderf(angle, 2 * SN_PI);
}

static inline sn_vec3 sn_v3(float x, float y, float z)
{
    return (sn_vec3){x, y, z};
}
static inline sn_vec3 sn_vec3_splat(float s)
{
    return sn_v3(s, s, s);
}
static inline sn_vec3 sn_vec3_add(sn_vec3 a, sn_vec3 b)
{
    return sn_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline sn_vec3 sn_vec3_sub(sn_vec3 a, sn_vec3 b)
{
    return sn_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline sn_vec3 sn_vec3_mul(sn_vec3 a, sn_vec3 b)
{
    return sn_v3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline sn_vec3 sn_vec3_scale(sn_vec3 v, float s)
{
    return sn_v3(v.x * s, v.y * s, v.z * s);
}
static inline sn_vec3 sn_vec3_negate(sn_vec3 v)
{
    return sn_v3(-v.x, -v.y, -v.z);
}
static inline sn_vec3 sn_vec3_abs(sn_vec3 v)
{
    return sn_v3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}
static inline float sn_vec3_dot(sn_vec3 a, sn_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline float sn_vec3_length_squared(sn_vec3 v)
{
    return sn_vec3_dot(v, v);
}
static inline float sn_vec3_length(sn_vec3 v)
{
    return sqrtf(sn_vec3_dot(v, v));
}
static inline float sn_vec3_distance(sn_vec3 a, sn_vec3 b)
{
    return sn_vec3_length(sn_vec3_sub(a, b));
}
static inline float sn_vec3_distance_squared(sn_vec3 a, sn_vec3 b)
{
    return sn_vec3_length_squared(sn_vec3_sub(a, b));
}
static inline bool sn_vec3_equal(sn_vec3 a, sn_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
static inline bool sn_vec3_is_finite(sn_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}
static inline float sn_vec3_at(sn_vec3 v, int axis)
{
    return axis == 0 ? v.x : (axis == 1 ? v.y : v.z);
}
static inline float sn_vec3_smallest(sn_vec3 v)
{
    return sn_minf(v.x, sn_minf(v.y, v.z));
}
static inline float sn_vec3_largest(sn_vec3 v)
{
    return sn_maxf(v.x, sn_maxf(v.y, v.z));
}

// a + b * s
static inline sn_vec3 sn_vec3_add_scaled(sn_vec3 a, sn_vec3 b, float s)
{
    return sn_vec3_add(a, sn_vec3_scale(b, s));
}
static inline sn_vec3 sn_vec3_lerp(sn_vec3 a, sn_vec3 b, float t)
{
    return sn_vec3_add_scaled(a, sn_vec3_sub(b, a), t);
}
static inline sn_vec3 sn_vec3_min(sn_vec3 a, sn_vec3 b)
{
    return sn_v3(sn_minf(a.x, b.x), sn_minf(a.y, b.y), sn_minf(a.z, b.z));
}
static inline sn_vec3 sn_vec3_max(sn_vec3 a, sn_vec3 b)
{
    return sn_v3(sn_maxf(a.x, b.x), sn_maxf(a.y, b.y), sn_maxf(a.z, b.z));
}
static inline sn_vec3 sn_vec3_cross(sn_vec3 a, sn_vec3 b)
{
    return sn_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// The fallback stands in for a vector too short to have a direction.
static inline sn_vec3 sn_vec3_normalize_or(sn_vec3 v, sn_vec3 fallback)
{
    float length_squared = sn_vec3_dot(v, v);
    return length_squared > 1e-30f ? sn_vec3_scale(v, 1 / sqrtf(length_squared)) : fallback;
}

// The zero vector normalizes to zero.
static inline sn_vec3 sn_vec3_normalize(sn_vec3 v)
{
    return sn_vec3_normalize_or(v, SN_VEC3_ZERO);
}

// What is left of v without its part along a unit vector.
static inline sn_vec3 sn_vec3_reject(sn_vec3 v, sn_vec3 unit)
{
    return sn_vec3_add_scaled(v, unit, -sn_vec3_dot(v, unit));
}

static inline sn_vec3 sn_vec3_clamp_length(sn_vec3 v, float limit)
{
    float length_squared = sn_vec3_dot(v, v);
    return length_squared > limit * limit ? sn_vec3_scale(v, limit / sqrtf(length_squared)) : v;
}

// Some unit vector at right angles to a unit vector.
static inline sn_vec3 sn_vec3_perpendicular(sn_vec3 unit)
{
    return sn_vec3_normalize(fabsf(unit.x) > 0.5f ? sn_v3(unit.y, -unit.x, 0) : sn_v3(0, unit.z, -unit.y));
}

static inline sn_vec3 sn_quat_vector(sn_quat q)
{
    return sn_v3(q.x, q.y, q.z);
}
static inline float sn_quat_dot(sn_quat a, sn_quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
static inline bool sn_quat_equal(sn_quat a, sn_quat b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}
static inline sn_quat sn_quat_scale(sn_quat q, float s)
{
    return (sn_quat){q.x * s, q.y * s, q.z * s, q.w * s};
}
static inline bool sn_quat_is_finite(sn_quat q)
{
    return sn_vec3_is_finite(sn_quat_vector(q)) && isfinite(q.w);
}

// Of a unit quaternion.
static inline sn_quat sn_quat_inverse(sn_quat q)
{
    return (sn_quat){-q.x, -q.y, -q.z, q.w};
}

// Turns by b, then by a.
static inline sn_quat sn_quat_mul(sn_quat a, sn_quat b)
{
    return (sn_quat){
        a.w * b.x + a.x * b.w + (a.y * b.z - a.z * b.y), a.w * b.y + a.y * b.w + (a.z * b.x - a.x * b.z),
        a.w * b.z + a.z * b.w + (a.x * b.y - a.y * b.x), a.w * b.w - (a.x * b.x + a.y * b.y + a.z * b.z)};
}

// b as seen from a: inverse(a) * b.
static inline sn_quat sn_quat_relative(sn_quat a, sn_quat b)
{
    return sn_quat_mul(sn_quat_inverse(a), b);
}

// The zero quaternion normalizes to the identity.
static inline sn_quat sn_quat_normalize(sn_quat q)
{
    float length_squared = sn_quat_dot(q, q);
    return length_squared > 1e-30f ? sn_quat_scale(q, 1 / sqrtf(length_squared)) : SN_QUAT_IDENTITY;
}

static inline sn_vec3 sn_quat_rotate(sn_quat q, sn_vec3 v)
{
    sn_vec3 axis = sn_quat_vector(q);
    return sn_vec3_add_scaled(v, sn_vec3_cross(axis, sn_vec3_add_scaled(sn_vec3_cross(axis, v), v, q.w)), 2);
}

static inline sn_vec3 sn_quat_unrotate(sn_quat q, sn_vec3 v)
{
    return sn_quat_rotate(sn_quat_inverse(q), v);
}

// The shortest way, at an uneven rate: for nearby rotations.
static inline sn_quat sn_quat_nlerp(sn_quat a, sn_quat b, float t)
{
    float s = 1 - t;
    t = sn_quat_dot(a, b) < 0 ? -t : t;
    return sn_quat_normalize(
        (sn_quat){a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t});
}

// The shortest way, at an even rate.
sn_quat sn_quat_slerp(sn_quat a, sn_quat b, float t);
sn_quat sn_quat_axis_angle(sn_vec3 unit_axis, float angle);
// A rotation vector is the axis times the angle. The one returned is at most pi long.
sn_quat sn_quat_from_rotation_vector(sn_vec3 v);
sn_vec3 sn_quat_to_rotation_vector(sn_quat q);
// The angle of the shortest turn from a to b, in [0, pi].
float sn_quat_angle_between(sn_quat a, sn_quat b);
// The shortest turn from one direction to another, of any lengths; the identity if either is zero.
sn_quat sn_quat_between(sn_vec3 from, sn_vec3 to);
// Aims +Z along a direction, with +Y as near to up as it can be.
sn_quat sn_quat_look(sn_vec3 direction, sn_vec3 up);
// The signed angle of q's twist about a unit axis, in [-pi, pi].
float sn_quat_twist_angle(sn_quat q, sn_vec3 unit_axis);
// The matrix must be a rotation.
sn_quat sn_quat_from_mat3(sn_mat3 m);

// Three turns, each about an axis (0 is X) that the earlier turns have carried along.
typedef struct sn_euler_order {
    int first, second, third;
} sn_euler_order;

// Accepts the twelve orders, such as "yxz" and "zxz".
bool sn_euler_order_parse(const char *name, sn_euler_order *order);
sn_quat sn_quat_from_euler(sn_vec3 angles, sn_euler_order order);
// At gimbal lock the third angle is zero.
sn_vec3 sn_quat_to_euler(sn_quat q, sn_euler_order order);

static inline sn_mat3 sn_mat3_from_quat(sn_quat q)
{
    float xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    float xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    float wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return (sn_mat3){{1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)},
                     {2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)},
                     {2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy)}};
}

static inline sn_mat3 sn_mat3_diagonal(sn_vec3 d)
{
    return (sn_mat3){{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}};
}
static inline sn_mat3 sn_mat3_add(sn_mat3 a, sn_mat3 b)
{
    return (sn_mat3){sn_vec3_add(a.x, b.x), sn_vec3_add(a.y, b.y), sn_vec3_add(a.z, b.z)};
}
static inline sn_mat3 sn_mat3_scale(sn_mat3 m, float s)
{
    return (sn_mat3){sn_vec3_scale(m.x, s), sn_vec3_scale(m.y, s), sn_vec3_scale(m.z, s)};
}
static inline sn_mat3 sn_mat3_transpose(sn_mat3 m)
{
    return (sn_mat3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
static inline float sn_mat3_determinant(sn_mat3 m)
{
    return sn_vec3_dot(m.x, sn_vec3_cross(m.y, m.z));
}
static inline sn_vec3 sn_mat3_apply(sn_mat3 m, sn_vec3 v)
{
    return sn_vec3_add_scaled(sn_vec3_add_scaled(sn_vec3_scale(m.x, v.x), m.y, v.y), m.z, v.z);
}
static inline sn_vec3 sn_mat3_apply_transposed(sn_mat3 m, sn_vec3 v)
{
    return sn_v3(sn_vec3_dot(m.x, v), sn_vec3_dot(m.y, v), sn_vec3_dot(m.z, v));
}
static inline sn_mat3 sn_mat3_mul(sn_mat3 a, sn_mat3 b)
{
    return (sn_mat3){sn_mat3_apply(a, b.x), sn_mat3_apply(a, b.y), sn_mat3_apply(a, b.z)};
}

// All zeros for a singular matrix.
sn_mat3 sn_mat3_inverse(sn_mat3 m);

static inline sn_vec3 sn_transform_point(sn_transform t, sn_vec3 p)
{
    return sn_vec3_add(t.position, sn_quat_rotate(t.rotation, p));
}
static inline sn_vec3 sn_transform_unpoint(sn_transform t, sn_vec3 p)
{
    return sn_quat_unrotate(t.rotation, sn_vec3_sub(p, t.position));
}

// Applies b, then a.
static inline sn_transform sn_transform_mul(sn_transform a, sn_transform b)
{
    return (sn_transform){sn_transform_point(a, b.position), sn_quat_mul(a.rotation, b.rotation)};
}

// b as seen from a: inverse(a) * b.
static inline sn_transform sn_transform_relative(sn_transform a, sn_transform b)
{
    return (sn_transform){sn_transform_unpoint(a, b.position), sn_quat_relative(a.rotation, b.rotation)};
}
static inline sn_transform sn_transform_inverse(sn_transform t)
{
    return (sn_transform){sn_quat_unrotate(t.rotation, sn_vec3_negate(t.position)),
                          sn_quat_inverse(t.rotation)};
}
static inline sn_transform sn_transform_lerp(sn_transform a, sn_transform b, float t)
{
    return (sn_transform){sn_vec3_lerp(a.position, b.position, t), sn_quat_nlerp(a.rotation, b.rotation, t)};
}

static inline sn_vec3 sn_aabb_center(sn_aabb box)
{
    return sn_vec3_scale(sn_vec3_add(box.min, box.max), 0.5f);
}
static inline sn_vec3 sn_aabb_size(sn_aabb box)
{
    return sn_vec3_sub(box.max, box.min);
}
static inline sn_aabb sn_aabb_around(sn_vec3 center, sn_vec3 half_size)
{
    return (sn_aabb){sn_vec3_sub(center, half_size), sn_vec3_add(center, half_size)};
}
static inline sn_aabb sn_aabb_union(sn_aabb a, sn_aabb b)
{
    return (sn_aabb){sn_vec3_min(a.min, b.min), sn_vec3_max(a.max, b.max)};
}
static inline sn_aabb sn_aabb_include(sn_aabb box, sn_vec3 p)
{
    return sn_aabb_union(box, (sn_aabb){p, p});
}
static inline sn_aabb sn_aabb_grow(sn_aabb box, float margin)
{
    return (sn_aabb){sn_vec3_sub(box.min, sn_vec3_splat(margin)),
                     sn_vec3_add(box.max, sn_vec3_splat(margin))};
}

static inline bool sn_aabb_overlaps(sn_aabb a, sn_aabb b)
{
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline bool sn_aabb_contains(sn_aabb outer, sn_aabb inner)
{
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z;
}

// The box around a box that has been moved and turned.
static inline sn_aabb sn_aabb_transform(sn_aabb box, sn_transform t)
{
    sn_mat3 m = sn_mat3_from_quat(t.rotation);
    sn_mat3 reach = {sn_vec3_abs(m.x), sn_vec3_abs(m.y), sn_vec3_abs(m.z)};
    sn_vec3 center = sn_vec3_add(t.position, sn_mat3_apply(m, sn_aabb_center(box)));
    return sn_aabb_around(center, sn_mat3_apply(reach, sn_vec3_scale(sn_aabb_size(box), 0.5f)));
}

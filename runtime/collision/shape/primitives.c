#include "collision/shape/shape.h"
#include "core/hash.h"

static bool check_size(float size, const char *what, sn_error *error)
{
    if (size >= SN_SHAPE_MIN_SIZE && size <= SN_SHAPE_MAX_SIZE)
        return true;
    return sn_fail(error, "%s must be positive, from %g to %g m, not %g", what, (double)SN_SHAPE_MIN_SIZE,
                   (double)SN_SHAPE_MAX_SIZE, (double)size);
}

// `gyration` is the inertia of a unit mass of that shape.
static sn_shape *create(sn_heap *heap, sn_convex convex, float volume, sn_vec3 gyration, sn_error *error)
{
    sn_shape *shape = sn_shape_allocate(heap, (sn_shape_type)convex.type, 0, error);
    if (!shape)
        return NULL;
    sn_vec3 half = sn_vec3_add(convex.half, sn_vec3_splat(convex.radius));
    sn_vec3 corner = convex.type == SN_CONVEX_CYLINDER ? sn_v3(half.x, half.y, 0) : convex.half;
    shape->convex = convex;
    shape->bounds = sn_aabb_around(SN_VEC3_ZERO, half);
    shape->min_extent = sn_vec3_smallest(half);
    shape->max_extent = shape->radius = sn_vec3_length(corner) + convex.radius;
    shape->mass =
        (sn_mass_properties){volume, SN_VEC3_ZERO, sn_mat3_diagonal(sn_vec3_scale(gyration, volume))};
    shape->hash = SN_HASH_VALUE(shape->hash, half);
    return shape;
}

static float sphere_volume(float radius)
{
    return 4.0f / 3 * SN_PI * radius * radius * radius;
}

static sn_vec3 cylinder_gyration(float radius, float height)
{
    float across = (3 * radius * radius + height * height) / 12;
    return sn_v3(across, radius * radius / 2, across);
}

sn_shape *sn_shape_create_sphere(sn_heap *heap, float radius, sn_error *error)
{
    if (!check_size(radius, "a sphere's radius", error))
        return NULL;
    return create(heap, (sn_convex){SN_CONVEX_SPHERE, radius}, sphere_volume(radius),
                  sn_vec3_splat(0.4f * radius * radius), error);
}

sn_shape *sn_shape_create_box(sn_heap *heap, sn_vec3 size, sn_error *error)
{
    if (!check_size(size.x, "a box's width", error) || !check_size(size.y, "a box's height", error) ||
        !check_size(size.z, "a box's depth", error))
        return NULL;
    sn_vec3 squares = sn_vec3_scale(sn_vec3_mul(size, size), 1.0f / 12);
    return create(heap, (sn_convex){SN_CONVEX_BOX, 0, sn_vec3_scale(size, 0.5f)}, size.x * size.y * size.z,
                  sn_v3(squares.y + squares.z, squares.x + squares.z, squares.x + squares.y), error);
}

sn_shape *sn_shape_create_capsule(sn_heap *heap, float radius, float height, sn_error *error)
{
    if (!check_size(radius, "a capsule's radius", error) || !check_size(height, "a capsule's height", error))
        return NULL;
    if (height < 2 * radius * (1 - 1e-6f)) {
        sn_fail(error,
                "a capsule's height is tip to tip, so it must be at least twice the radius (%g), not %g",
                (double)(2 * radius), (double)height);
        return NULL;
    }
    float length = sn_maxf(height - 2 * radius, 0);
    float caps = sphere_volume(radius), shaft = SN_PI * radius * radius * length, volume = caps + shaft;
    float along = 0.4f * radius * radius, across = along + length * length / 4 + 3 * length * radius / 8;
    sn_vec3 gyration =
        sn_vec3_lerp(cylinder_gyration(radius, length), sn_v3(across, along, across), caps / volume);
    return create(heap, (sn_convex){SN_CONVEX_CAPSULE, radius, {0, length / 2, 0}}, volume, gyration, error);
}

sn_shape *sn_shape_create_cylinder(sn_heap *heap, float radius, float height, sn_error *error)
{
    if (!check_size(radius, "a cylinder's radius", error) ||
        !check_size(height, "a cylinder's height", error))
        return NULL;
    return create(heap, (sn_convex){SN_CONVEX_CYLINDER, 0, {radius, height / 2, radius}},
                  SN_PI * radius * radius * height, cylinder_gyration(radius, height), error);
}

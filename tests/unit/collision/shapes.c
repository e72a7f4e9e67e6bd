#include "collision/shapes.h"

enum { MAX_TRIANGLES = 256 };

static sn_shape *random_surface(sn_heap *heap, sn_random *random, sn_shape_type type)
{
    float heights[25];
    for (int i = 0; i < 25; i++)
        heights[i] = sn_random_range(random, -0.2f, 0.2f);
    sn_shape *field = sn_shape_create_heightfield(heap, heights, 5, 5, 0.5f, NULL);
    if (type == SN_SHAPE_HEIGHTFIELD)
        return field;
    sn_triangle triangles[32];
    uint32_t indices[96];
    sn_shape_get_triangles(field, triangles, NULL);
    for (uint32_t i = 0; i < 96; i++)
        indices[i] = i;
    return sn_shape_create_mesh(heap, (const sn_vec3 *)triangles, 96, indices, 32, NULL);
}

static sn_shape *random_shape(sn_heap *heap, sn_random *random, sn_shape_type type)
{
    sn_vec3 size = sn_vec3_add(sn_random_vec3(random, 0.4f), sn_vec3_splat(0.7f)), points[20];
    sn_shape_child children[3];
    switch (type) {
    case SN_SHAPE_SPHERE:
        return sn_shape_create_sphere(heap, size.x / 2, NULL);
    case SN_SHAPE_CAPSULE:
        return sn_shape_create_capsule(heap, size.x / 3, size.x + size.y, NULL);
    case SN_SHAPE_BOX:
        return sn_shape_create_box(heap, size, NULL);
    case SN_SHAPE_CYLINDER:
        return sn_shape_create_cylinder(heap, size.x / 2, size.y, NULL);
    case SN_SHAPE_HULL:
        for (int i = 0; i < 20; i++)
            points[i] = sn_vec3_mul(sn_random_vec3(random, 0.6f), size);
        return sn_shape_create_hull(heap, points, 20, NULL);
    case SN_SHAPE_COMPOUND:
        for (int i = 0; i < 3; i++) {
            placed part =
                random_placed(heap, random, (sn_shape_type)sn_random_index(random, CONVEX_TYPES), 0.5f);
            children[i] = (sn_shape_child){part.shape, part.at};
        }
        return sn_shape_create_compound(heap, children, 3, NULL);
    default:
        return random_surface(heap, random, type);
    }
}

placed random_placed(sn_heap *heap, sn_random *random, sn_shape_type type, float spread)
{
    placed made = {random_shape(heap, random, type)};
    assert_non_null(made.shape);
    made.at.position = sn_random_vec3(random, spread);
    made.at.rotation = sn_random_rotation(random);
    return made;
}

float reach_along(placed shape, sn_vec3 direction)
{
    sn_vec3 d = sn_quat_unrotate(shape.at.rotation, direction),
            half = sn_vec3_scale(sn_shape_size(shape.shape), 0.5f);
    float origin = sn_vec3_dot(shape.at.position, direction), radius = sn_shape_radius(shape.shape),
          farthest = -INFINITY;
    switch (sn_shape_get_type(shape.shape)) {
    case SN_SHAPE_SPHERE:
    case SN_SHAPE_CAPSULE:
        return origin + radius + (half.y - radius) * fabsf(d.y);
    case SN_SHAPE_CYLINDER:
        return origin + radius * hypotf(d.x, d.z) + half.y * fabsf(d.y);
    case SN_SHAPE_BOX:
        return origin + sn_vec3_dot(half, sn_vec3_abs(d));
    default: {
        static const sn_shape *drawn[2];
        static sn_triangle triangles[2][MAX_TRIANGLES];
        static uint64_t hashes[2];
        static int last;
        int slot = drawn[0] == shape.shape ? 0 : (drawn[1] == shape.shape ? 1 : 1 - last);
        if (hashes[slot] != sn_shape_hash(shape.shape))
            sn_shape_get_triangles(shape.shape, triangles[slot], NULL);
        drawn[last = slot] = shape.shape;
        hashes[slot] = sn_shape_hash(shape.shape);
        for (int i = 3 * sn_shape_triangle_count(shape.shape) - 1; i >= 0; i--)
            farthest = sn_maxf(farthest, sn_vec3_dot(triangles[slot][i / 3].vertices[i % 3], d));
        return origin + farthest;
    }
    }
}

static float gap_along(placed a, placed b, sn_vec3 direction)
{
    return -reach_along(b, sn_vec3_negate(direction)) - reach_along(a, direction);
}

float search_separation(placed a, placed b)
{
    sn_random random = {1};
    sn_vec3 best = SN_VEC3_Y;
    float widest = gap_along(a, b, best), step = 0.3f;
    for (int i = 0; i < 1600; i++) {
        sn_vec3 direction = sn_random_direction(&random);
        if (i >= 600) {
            direction = sn_vec3_normalize(sn_vec3_add_scaled(best, direction, step));
            step *= 0.994f;
        }
        float gap = gap_along(a, b, direction);
        best = gap > widest ? direction : best;
        widest = sn_maxf(gap, widest);
    }
    return widest;
}

float height_over(placed solid, sn_vec3 point)
{
    sn_vec3 p = sn_transform_unpoint(solid.at, point), half = sn_vec3_scale(sn_shape_size(solid.shape), 0.5f);
    float radius = sn_shape_radius(solid.shape), height = INFINITY;
    sn_triangle triangles[MAX_TRIANGLES];
    sn_vec3 normals[3 * MAX_TRIANGLES];
    switch (sn_shape_get_type(solid.shape)) {
    case SN_SHAPE_SPHERE:
    case SN_SHAPE_CAPSULE:
        return sn_vec3_distance(p, sn_v3(0, sn_clampf(p.y, radius - half.y, half.y - radius), 0)) - radius;
    case SN_SHAPE_CYLINDER:
        return sn_maxf(hypotf(p.x, p.z) - radius, fabsf(p.y) - half.y);
    case SN_SHAPE_COMPOUND:
        for (int i = 0; i < sn_shape_child_count(solid.shape); i++) {
            sn_shape_child child = sn_shape_get_child(solid.shape, i);
            height = sn_minf(height, height_over((placed){child.shape, child.transform}, p));
        }
        return height;
    default:
        sn_shape_get_triangles(solid.shape, triangles, normals);
        height = -INFINITY;
        for (int i = 0; i < sn_shape_triangle_count(solid.shape); i++)
            height = sn_maxf(height, sn_vec3_dot(normals[3 * i], sn_vec3_sub(p, triangles[i].vertices[0])));
        return height;
    }
}

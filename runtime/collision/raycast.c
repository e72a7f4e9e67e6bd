// Rays against each kind of shape, in the shape's own frame. A function that finds a nearer hit shortens the
// ray to it and sets the normal.
#include "collision/raycast.h"

static bool accept(sn_ray *ray, float distance, sn_vec3 normal, sn_vec3 *hit_normal)
{
    if (!(distance >= 0 && distance <= ray->length))
        return false;
    ray->length = distance;
    *hit_normal = normal;
    return true;
}

// Where a line enters and leaves a sphere at the origin; `direction` may have any length. Going through the
// nearest point keeps the precision when the origin is far away.
static inline bool cross_sphere(sn_vec3 origin, sn_vec3 direction, float radius, float *enter, float *leave)
{
    float scale = sn_vec3_length_squared(direction);
    if (scale < 1e-14f) {
        *enter = -SN_FAR;
        *leave = SN_FAR;
        return sn_vec3_length_squared(origin) <= radius * radius;
    }
    float nearest = -sn_vec3_dot(origin, direction) / scale;
    float slack = radius * radius - sn_vec3_length_squared(sn_vec3_add_scaled(origin, direction, nearest));
    if (slack < 0)
        return false;
    float half = sqrtf(slack / scale);
    *enter = nearest - half;
    *leave = nearest + half;
    return true;
}

static sn_vec3 flatten(sn_vec3 v)
{
    return sn_v3(v.x, 0, v.z);
}

static bool cast_sphere(sn_vec3 center, float radius, sn_ray *ray, sn_vec3 *normal)
{
    sn_vec3 origin = sn_vec3_sub(ray->origin, center);
    float enter, leave;
    return cross_sphere(origin, ray->direction, radius, &enter, &leave) &&
           accept(ray, enter, sn_vec3_normalize(sn_vec3_add_scaled(origin, ray->direction, enter)), normal);
}

static bool cast_capsule(const sn_convex *capsule, sn_ray *ray, sn_vec3 *normal)
{
    float enter, leave, half = capsule->half.y;
    if (!cross_sphere(flatten(ray->origin), flatten(ray->direction), capsule->radius, &enter, &leave))
        return false;
    sn_vec3 entry = sn_vec3_add_scaled(ray->origin, ray->direction, sn_maxf(enter, 0));
    if (fabsf(entry.y) <= half)
        return accept(ray, enter, sn_vec3_normalize(flatten(entry)), normal);
    return cast_sphere(sn_v3(0, copysignf(half, entry.y), 0), capsule->radius, ray, normal);
}

// Narrows the stretch from *enter to *leave to a slab; returns whether that moved *enter.
static inline bool cross_slab(float origin, float direction, float half, float *enter, float *leave)
{
    float inverse = 1 / copysignf(sn_maxf(fabsf(direction), 1e-20f), direction);
    float near = (-copysignf(half, inverse) - origin) * inverse;
    bool is_later = near > *enter;
    *leave = sn_minf(*leave, (copysignf(half, inverse) - origin) * inverse);
    *enter = is_later ? near : *enter;
    return is_later;
}

static bool cast_cylinder(sn_vec3 half, sn_ray *ray, sn_vec3 *normal)
{
    float enter, leave;
    if (!cross_sphere(flatten(ray->origin), flatten(ray->direction), half.x, &enter, &leave))
        return false;
    bool hits_cap = cross_slab(ray->origin.y, ray->direction.y, half.y, &enter, &leave);
    sn_vec3 outward = hits_cap ? sn_v3(0, -ray->direction.y, 0)
                               : flatten(sn_vec3_add_scaled(ray->origin, ray->direction, enter));
    return enter <= leave && accept(ray, enter, sn_vec3_normalize(outward), normal);
}

static bool cast_box(sn_vec3 half, sn_ray *ray, sn_vec3 *normal)
{
    float enter = -SN_FAR, leave = SN_FAR;
    cross_slab(ray->origin.x, ray->direction.x, half.x, &enter, &leave);
    int axis = cross_slab(ray->origin.y, ray->direction.y, half.y, &enter, &leave);
    axis = cross_slab(ray->origin.z, ray->direction.z, half.z, &enter, &leave) ? 2 : axis;
    return enter <= leave &&
           accept(ray, enter, sn_axis_vector(axis, -copysignf(1, sn_vec3_at(ray->direction, axis))), normal);
}

static bool cast_hull(const sn_polytope *hull, sn_ray *ray, sn_vec3 *normal)
{
    sn_lane_search entry = sn_lane_search_begin();
    sn_lanes leaves = sn_lanes_splat(SN_FAR), far = leaves, tiny = sn_lanes_splat(1e-20f);
    for (int block = 0; block * 4 < hull->face_count; block++) {
        const sn_plane_lanes *planes = &hull->plane_lanes[block];
        sn_lanes speed = sn_points_along(planes->normal, ray->direction);
        sn_lane_mask enters = speed < -tiny;
        speed = sn_lanes_select(enters, speed, sn_lanes_max(speed, tiny));
        sn_lanes time = (planes->offset - sn_points_along(planes->normal, ray->origin)) / speed;
        sn_lane_search_add(&entry, sn_lanes_select(enters, time, -far));
        leaves = sn_lanes_min(leaves, sn_lanes_select(enters, far, time));
    }
    float enter;
    int face = sn_mini(sn_lane_search_end(&entry, &enter), hull->face_count - 1);
    return sn_lane_bits(leaves < enter) == 0 && accept(ray, enter, hull->planes[face].normal, normal);
}

static sn_lanes next_corner(sn_lanes corners)
{
    return (sn_lanes){corners[1], corners[2], corners[0], corners[1]};
}

// A ray among the parts of a shape.
typedef struct part_cast {
    sn_point_lanes origin, direction; // the ray's, in every lane
    const sn_shape *shape;
    sn_ray *ray;
    sn_vec3 *normal;
    uint32_t part; // that was hit, or SN_NO_PART
} part_cast;

// Each edge's test gives the same number, negated, for the triangle across it, so no ray slips between them.
static inline __attribute__((always_inline)) float
cast_triangle(part_cast *self, uint32_t part, const sn_vec3 *a, const sn_vec3 *b, const sn_vec3 *c)
{
    sn_ray *ray = self->ray;
    sn_point_lanes to = sn_points_sub(sn_points_of(a, b, c, a), self->origin);
    to = sn_points_add_scaled(to, self->direction, -sn_points_dot(to, self->direction));
    sn_point_lanes next = {next_corner(to.x), next_corner(to.y), next_corner(to.z)};
    sn_lanes sides = sn_points_dot(sn_points_cross(to, next), self->direction);
    unsigned left = sn_lane_bits(sides > 0), right = sn_lane_bits(sides < 0);
    if (left * right != 0) // one branch, where && would be two that cannot be predicted
        return ray->length;
    sn_vec3 front = sn_triangle_normal((sn_vec3[]){*a, *b, *c});
    float speed = sn_vec3_dot(front, ray->direction);
    if (fabsf(speed) < 1e-9f || (speed < 0 ? left : right))
        return ray->length;
    float distance = sn_vec3_dot(front, sn_vec3_sub(*a, ray->origin)) / speed;
    if (accept(ray, distance, speed < 0 ? front : sn_vec3_negate(front), self->normal))
        self->part = part;
    return ray->length;
}

// These visitors need not be told the length, which is the ray's.

static float cast_mesh_triangle(void *user, uint32_t part, float length)
{
    (void)length;
    part_cast *self = user;
    const sn_vec3 *vertices = self->shape->mesh.vertices;
    const uint32_t *corners = self->shape->mesh.triangles[part].corners;
    return cast_triangle(self, part, &vertices[corners[0]], &vertices[corners[1]], &vertices[corners[2]]);
}

static float cast_field_triangle(void *user, uint32_t part, float length)
{
    (void)length;
    part_cast *self = user;
    sn_vec3 corners[3];
    sn_surface_corners(self->shape, part, corners);
    return cast_triangle(self, part, &corners[0], &corners[1], &corners[2]);
}

static float cast_child(void *user, uint32_t part, float length)
{
    (void)length;
    part_cast *self = user;
    const sn_shape_child *child = &self->shape->children[part];
    if (!sn_ray_passes_by(self->ray, child->shape, child->transform.position) &&
        sn_shape_stop_ray(child->shape, &child->transform, self->ray, self->normal, &(uint32_t){0}))
        self->part = part;
    return self->ray->length;
}

static bool cast_parts(const sn_shape *shape, sn_ray *ray, sn_vec3 *normal, uint32_t *part)
{
    part_cast parts = {
        sn_points_splat(ray->origin), sn_points_splat(ray->direction), shape, ray, NULL, SN_NO_PART};
    parts.normal = normal;
    if (shape->type == SN_SHAPE_HEIGHTFIELD)
        sn_shape_cast_parts(shape, ray, SN_VEC3_ZERO, cast_field_triangle, &parts);
    else
        sn_bvh_cast(shape->nodes, ray, SN_VEC3_ZERO,
                    shape->type == SN_SHAPE_MESH ? cast_mesh_triangle : cast_child, &parts);
    if (parts.part == SN_NO_PART)
        return false;
    *part = sn_part_number(shape, parts.part);
    return true;
}

static bool cast_local(const sn_shape *shape, sn_ray *ray, sn_vec3 *normal, uint32_t *part)
{
    switch (shape->type) {
    case SN_SHAPE_CAPSULE:
        return cast_capsule(&shape->convex, ray, normal);
    case SN_SHAPE_BOX:
        return cast_box(shape->convex.half, ray, normal);
    case SN_SHAPE_HULL:
        return cast_hull(shape->convex.hull, ray, normal);
    case SN_SHAPE_CYLINDER:
        return cast_cylinder(shape->convex.half, ray, normal);
    default:
        return cast_parts(shape, ray, normal, part);
    }
}

bool sn_shape_stop_ray(const sn_shape *shape, const sn_transform *transform, sn_ray *ray, sn_vec3 *normal,
                       uint32_t *part)
{
    if (shape->type == SN_SHAPE_SPHERE)
        return cast_sphere(transform->position, shape->convex.radius, ray, normal);
    sn_vec3 local_normal = SN_VEC3_ZERO;
    if (transform->rotation.x == 0 && transform->rotation.y == 0 &&
        transform->rotation.z == 0) { // as levels are
        sn_ray local = {sn_vec3_sub(ray->origin, transform->position), ray->direction, ray->length};
        // Adding zero clears the sign of a negative zero.
        return cast_local(shape, &local, &local_normal, part) &&
               accept(ray, local.length, sn_vec3_add(local_normal, SN_VEC3_ZERO), normal);
    }
    sn_placement frame = sn_placement_from(*transform);
    sn_ray local = {sn_unplace_point(&frame, ray->origin), sn_unplace_vector(&frame, ray->direction),
                    ray->length};
    return cast_local(shape, &local, &local_normal, part) &&
           accept(ray, local.length, sn_place_vector(&frame, local_normal), normal);
}

bool sn_shape_raycast(const sn_shape *shape, sn_transform transform, sn_ray ray, sn_shape_hit *hit)
{
    sn_vec3 normal;
    uint32_t part = 0;
    if (!sn_shape_stop_ray(shape, &transform, &ray, &normal, &part))
        return false;
    *hit = (sn_shape_hit){ray.length, sn_vec3_add_scaled(ray.origin, ray.direction, ray.length), normal,
                          normal, part};
    return true;
}

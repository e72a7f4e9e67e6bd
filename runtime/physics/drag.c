// What a surface does to another beyond sliding friction: it resists rolling, or moves like a conveyor.
#include "collision/shape/shape.h"
#include "physics/world.h"

// Zero unless it is a dynamic sphere, capsule or cylinder.
static float round_radius(const sn_body *body)
{
    sn_shape_type type = sn_shape_get_type(body->shape);
    if (body->type != SN_BODY_DYNAMIC)
        return 0;
    if (type == SN_SHAPE_SPHERE || type == SN_SHAPE_CAPSULE)
        return body->shape->convex.radius;
    return type == SN_SHAPE_CYLINDER ? body->shape->convex.half.x : 0;
}

// That of the smaller round body. With none, the height over the patch of the body that resists more.
static float rolling_radius(const sn_body *a, const sn_body *b, const sn_patch *patch)
{
    float of_a = round_radius(a), of_b = round_radius(b);
    if (of_a + of_b > 0)
        return of_a > 0 && of_b > 0 ? sn_minf(of_a, of_b) : of_a + of_b;
    bool b_rolls = a->type != SN_BODY_DYNAMIC ||
                   (b->type == SN_BODY_DYNAMIC && b->rolling_resistance > a->rolling_resistance);
    sn_vec3 anchor = patch->points[0].anchor;
    return fabsf(sn_vec3_dot(b_rolls ? sn_vec3_add(anchor, patch->center_offset) : anchor, patch->normal));
}

void sn_add_drag(const sn_body *a, const sn_body *b, sn_patch *patch)
{
    patch->rolling_lever =
        sn_maxf(a->rolling_resistance, b->rolling_resistance) * rolling_radius(a, b, patch);
    sn_vec3 velocity = sn_vec3_sub(sn_quat_rotate(b->rotation, b->surface_velocity),
                                   sn_quat_rotate(a->rotation, a->surface_velocity));
    patch->surface_velocity = sn_vec3_reject(velocity, patch->normal);
}

uint8_t sn_apply_drag(sn_world *world, const sn_pair *pair, const sn_patch *patch)
{
    bool conveys = !sn_vec3_equal(patch->surface_velocity, SN_VEC3_ZERO);
    bool is_loaded =
        (patch->impulses[0] + patch->impulses[1]) + (patch->impulses[2] + patch->impulses[3]) > 0;
    if (conveys && is_loaded && patch->friction > 0)
        world->bodies.items[pair->a].still_time = world->bodies.items[pair->b].still_time = 0;
    return (uint8_t)((conveys ? SN_PATCH_CONVEYS : 0) |
                     (patch->rolling_lever > 0 ? SN_PATCH_RESISTS_ROLLING : 0));
}

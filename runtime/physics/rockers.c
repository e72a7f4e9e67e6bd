// A round surface whose centre is above the centre of mass rights its body, like a roly-poly. The lever that
// does so turns with the body. Taken at the start of a step it would lag, and each swing would be wider than
// the last, so it is taken at the middle.
#include "collision/part_pairs.h"
#include "collision/shape/shape.h"
#include "physics/world.h"

// Of the surface where its normal is `outward`; zero unless it is round there.
static float radius_at(const sn_body *body, uint32_t part, sn_vec3 outward)
{
    sn_shape_child child = sn_solid_part(body->shape, part);
    if (child.shape->convex.type != SN_CONVEX_CYLINDER)
        return child.shape->convex.radius;
    sn_vec3 axis = sn_quat_rotate(sn_quat_mul(body->rotation, child.transform.rotation), SN_VEC3_Y);
    return fabsf(sn_vec3_dot(axis, outward)) < 0.1f ? child.shape->convex.half.x : 0;
}

// Writes how far the lever will have moved. False if the body does not rock on this point.
static bool lead_lever(const sn_body *body, uint32_t part, sn_vec3 anchor, sn_vec3 outward, float time,
                       sn_vec3 *lead)
{
    if (!body->may_rock)
        return false;
    float radius = radius_at(body, part, outward);
    sn_vec3 to_middle = sn_vec3_add_scaled(anchor, outward, -radius);
    if (radius == 0 || sn_vec3_dot(to_middle, outward) > -0.001f * radius)
        return false;
    sn_quat turn = sn_quat_from_rotation_vector(sn_vec3_scale(body->angular_velocity, time));
    *lead = sn_vec3_sub(sn_quat_rotate(turn, to_middle), to_middle);
    return true;
}

bool sn_lead_rockers(const sn_world *world, const sn_pair *pair, sn_patch *patch)
{
    if (patch->point_count > 2 || patch->source.time > 0)
        return false;
    sn_vec3 anchor = sn_vec3_lerp(patch->points[0].anchor, patch->points[1].anchor, 0.5f), leads[2] = {0};
    float time = 0.5f * world->dt * (1 - 1 / (float)world->def.substeps); // the mean start of a substep
    bool a_rocks = lead_lever(&world->bodies.items[pair->a], patch->source.parts[0], anchor, patch->normal,
                              time, &leads[0]);
    bool b_rocks =
        lead_lever(&world->bodies.items[pair->b], patch->source.parts[1],
                   sn_vec3_add(anchor, patch->center_offset), sn_vec3_negate(patch->normal), time, &leads[1]);
    for (int i = 0; i < SN_MANIFOLD_MAX_POINTS; i++)
        patch->points[i].anchor = sn_vec3_add(patch->points[i].anchor, leads[0]);
    patch->center_offset = sn_vec3_add(patch->center_offset, sn_vec3_sub(leads[1], leads[0]));
    return a_rocks || b_rocks;
}

#include "collision/geometry.h"
#include "physics/world.h"

// Jacobi's method, on the rotation itself so that it stays one.
static sn_quat find_principal_axes(sn_mat3 inertia, sn_vec3 *moments)
{
    sn_quat turn = SN_QUAT_IDENTITY;
    for (int i = 0; i < 24; i++) {
        sn_mat3 axes = sn_mat3_from_quat(turn);
        sn_mat3 seen = sn_mat3_mul(sn_mat3_transpose(axes), sn_mat3_mul(inertia, axes));
        sn_vec3 products = {seen.y.z, seen.z.x, seen.x.y};
        *moments = sn_v3(seen.x.x, seen.y.y, seen.z.z);
        int axis = sn_largest_axis(sn_vec3_abs(products));
        float product = sn_vec3_at(products, axis);
        if (fabsf(product) <= 1e-6f * sn_vec3_largest(*moments))
            break;
        float difference = sn_vec3_at(*moments, (axis + 1) % 3) - sn_vec3_at(*moments, (axis + 2) % 3);
        float angle = 0.5f * sn_atan2f(difference < 0 ? -2 * product : 2 * product, fabsf(difference));
        turn = sn_quat_normalize(sn_quat_mul(turn, sn_quat_axis_angle(sn_axis_vector(axis, 1), angle)));
    }
    return turn;
}

void sn_weigh_body(sn_body *body)
{
    sn_mass_properties unit = sn_shape_mass_properties(body->shape);
    body->local_center = sn_vec3_add(unit.center, body->mass_offset);
    body->min_extent = sn_shape_min_extent(body->shape);
    body->max_extent = sn_shape_max_extent(body->shape) + sn_vec3_length(body->mass_offset);
    bool is_same_when_turned = sn_shape_get_type(body->shape) == SN_SHAPE_SPHERE &&
                               sn_vec3_equal(body->mass_offset, SN_VEC3_ZERO) &&
                               sn_vec3_equal(body->surface_velocity, SN_VEC3_ZERO);
    body->turn_reach = is_same_when_turned ? 0 : body->max_extent;
    body->may_rock = body->type == SN_BODY_DYNAMIC &&
                     (!sn_vec3_equal(body->mass_offset, SN_VEC3_ZERO) || !sn_shape_is_convex(body->shape));
    if (!body->is_mass_given)
        body->mass = body->density * unit.volume;
    else if (unit.volume > 0)
        body->density = body->mass / unit.volume;

    sn_vec3 gyration;
    body->principal =
        find_principal_axes(sn_mat3_scale(unit.inertia, unit.volume > 0 ? 1 / unit.volume : 0), &gyration);
    // About its own axis a needle has next to no inertia, and rounding would spin it without bound. So it
    // would a body whose centre of mass is far outside it.
    float least =
        sn_maxf(body->min_inertia,
                1e-4f * body->mass * (sn_vec3_largest(gyration) + sn_vec3_length_squared(body->mass_offset)));
    body->moments = sn_vec3_max(sn_vec3_scale(gyration, body->mass), sn_vec3_splat(least));
}

static sn_vec3 unlocked(sn_vec3 v, unsigned locks)
{
    return sn_v3(locks & 1 ? 0 : v.x, locks & 2 ? 0 : v.y, locks & 4 ? 0 : v.z);
}

sn_vec3 sn_inverse_mass(const sn_body *body)
{
    return body->type == SN_BODY_DYNAMIC ? unlocked(sn_vec3_splat(1 / body->mass), body->locks)
                                         : SN_VEC3_ZERO;
}

sn_mat3 sn_inverse_inertia(const sn_body *body, sn_vec3 moments)
{
    unsigned locks = body->locks / SN_LOCK_RX;
    if (body->type != SN_BODY_DYNAMIC || locks == 7)
        return (sn_mat3){0};

    sn_mat3 inverse = sn_mat3_diagonal(sn_vec3_splat(1 / moments.x));
    if (moments.x != moments.y || moments.x != moments.z) {
        sn_mat3 axes = sn_mat3_from_quat(sn_quat_mul(body->rotation, body->principal));
        sn_mat3 scaled = {sn_vec3_scale(axes.x, 1 / moments.x), sn_vec3_scale(axes.y, 1 / moments.y),
                          sn_vec3_scale(axes.z, 1 / moments.z)};
        inverse = sn_mat3_mul(scaled, sn_mat3_transpose(axes));
    }
    // A lock is a constraint: what it holds back changes how the other axes respond.
    for (int axis = 0; locks >> axis; axis++) {
        if (!(locks >> axis & 1))
            continue;
        sn_vec3 column = sn_mat3_apply(inverse, sn_axis_vector(axis, 1));
        sn_vec3 share = sn_vec3_scale(column, -1 / sn_vec3_at(column, axis));
        inverse =
            sn_mat3_add(inverse, (sn_mat3){sn_vec3_scale(column, share.x), sn_vec3_scale(column, share.y),
                                           sn_vec3_scale(column, share.z)});
    }
    if (!locks)
        return inverse;
    return (sn_mat3){unlocked(inverse.x, locks & 1 ? 7 : locks), unlocked(inverse.y, locks & 2 ? 7 : locks),
                     unlocked(inverse.z, locks & 4 ? 7 : locks)};
}

void sn_restrict_velocity(sn_body *body)
{
    unsigned locks = body->type == SN_BODY_STATIC ? ~0U : (body->type == SN_BODY_DYNAMIC ? body->locks : 0);
    body->velocity = unlocked(sn_vec3_clamp_length(body->velocity, SN_MAX_SPEED), locks);
    body->angular_velocity =
        unlocked(sn_vec3_clamp_length(body->angular_velocity, SN_MAX_SPEED), locks / SN_LOCK_RX);
}

#include "character/common/parting.h"
#include <sinew/collision/query.h>

static bool is_same(sn_body_id a, sn_body_id b)
{
    return sn_handle_equal(a.handle, b.handle);
}

void sn_cancel_parting(const sn_environment *env, sn_body_id a, sn_body_id b)
{
    for (int i = env->partings->pairs.count - 1; i >= 0; i--) {
        const sn_parting *pair = &env->partings->pairs.items[i];
        if ((is_same(pair->limb, a) && is_same(pair->other, b)) ||
            (is_same(pair->limb, b) && is_same(pair->other, a)))
            SN_ARRAY_REMOVE_SWAP(&env->partings->pairs, i);
    }
}

void sn_begin_parting(const sn_environment *env, sn_parting parting)
{
    sn_cancel_parting(env, parting.limb, parting.other);
    SN_ARRAY_PUSH(env->heap, &env->partings->pairs, parting);
}

// A limb would never leave a floor or a wall by itself. Those cannot snag it either, as they push it out
// towards its own body.
static bool backs_it(const sn_world *world, const sn_parting *pair, const sn_contact_plane *plane)
{
    const float least_level = 0.7f;
    sn_vec3 inwards = sn_vec3_sub(sn_body_transform(world, pair->trunk).position, plane->point);
    bool is_firm = sn_body_get_type(world, pair->other) != SN_BODY_DYNAMIC ||
                   (plane->normal.y > least_level &&
                    sn_body_mass(world, pair->other) > sn_body_mass(world, pair->trunk));
    return is_firm && sn_vec3_dot(inwards, plane->normal) > 0;
}

static bool is_entangled(const sn_world *world, const sn_parting *pair)
{
    enum { MOST = 4 };
    if (!sn_body_is_alive(world, pair->limb) || !sn_body_is_alive(world, pair->other) ||
        !sn_body_is_alive(world, pair->trunk))
        return false;
    sn_contact_plane planes[MOST];
    int count = sn_shape_contact_planes(
        sn_body_shape(world, pair->limb), sn_body_transform(world, pair->limb),
        sn_body_shape(world, pair->other), sn_body_transform(world, pair->other), pair->gap, planes, MOST);
    for (int i = 0; i < count; i++)
        if (!backs_it(world, pair, &planes[i]))
            return true;
    return false;
}

static bool is_any_entangled(const sn_environment *env, const sn_parting *like)
{
    for (int i = 0; i < env->partings->pairs.count; i++) {
        const sn_parting *pair = &env->partings->pairs.items[i];
        if (is_same(pair->trunk, like->trunk) && is_same(pair->other, like->other) &&
            is_entangled(env->world, pair))
            return true;
    }
    return false;
}

void sn_finish_partings(const sn_environment *env)
{
    for (int i = env->partings->pairs.count - 1; i >= 0; i--) {
        sn_parting pair = env->partings->pairs.items[i];
        if (!is_any_entangled(env, &pair))
            sn_set_passing(env, pair.limb, pair.other, false);
    }
}

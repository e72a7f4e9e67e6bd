#include "animation/ik_chain.h"

#include "animation/skeleton.h"

sn_quat sn_within_limit(const sn_ik_limit *limit, sn_quat rest, sn_quat local)
{
    if (!limit)
        return local;
    sn_quat turn = sn_quat_relative(rest, local);
    if (limit->is_hinge) {
        float middle = (limit->low + limit->high) / 2;
        float angle = middle + sn_wrap_angle(sn_quat_twist_angle(turn, limit->axis) - middle);
        turn = sn_quat_axis_angle(limit->axis, sn_clampf(angle, limit->low, limit->high));
    } else {
        turn = sn_quat_from_rotation_vector(
            sn_vec3_clamp_length(sn_quat_to_rotation_vector(turn), limit->swing));
    }
    return sn_quat_mul(rest, turn);
}

static void read_link(sn_chain *chain, int index, const sn_pose *pose)
{
    sn_link *link = &chain->links[index];
    const sn_trs *rest = pose->skeleton->rest_model;
    int parent = pose->skeleton->parents[link->joint];
    link->position = sn_pose_position(pose, link->joint);
    link->rotation = sn_pose_rotation(pose, link->joint);
    link->rest = sn_quat_relative(parent == SN_NO_JOINT ? SN_QUAT_IDENTITY : rest[parent].rotation,
                                  rest[link->joint].rotation);
    if (index == 0) {
        chain->base = parent == SN_NO_JOINT ? SN_QUAT_IDENTITY : sn_pose_rotation(pose, parent);
    } else {
        link[-1].bone = sn_quat_unrotate(link[-1].rotation, sn_vec3_sub(link->position, link[-1].position));
        chain->length += sn_vec3_length(link[-1].bone);
    }
    link->posed = sn_quat_relative(index == 0 ? chain->base : link[-1].rotation, link->rotation);
    link->local = sn_within_limit(link->limit, link->rest, link->posed);
}

bool sn_chain_read(sn_chain *chain, const sn_pose *pose, int root, int tip, const sn_ik_limit *limits,
                   int limit_count)
{
    if (!sn_skeleton_is_under(pose->skeleton, tip, root))
        return false;
    const int *parents = pose->skeleton->parents;
    chain->count = 1;
    for (int joint = tip; joint != root; joint = parents[joint])
        chain->count++;
    if (chain->count > SN_MAX_CHAIN_JOINTS)
        return false;
    chain->length = 0;
    chain->has_limits = false;
    for (int i = chain->count - 1, joint = tip; i >= 0; i--, joint = parents[joint]) {
        chain->links[i] = (sn_link){joint};
        for (int k = 0; k < limit_count; k++)
            chain->links[i].limit = limits[k].joint == joint ? &limits[k] : chain->links[i].limit;
        chain->has_limits |= chain->links[i].limit != NULL;
    }
    for (int i = 0; i < chain->count; i++)
        read_link(chain, i, pose);
    sn_chain_update(chain, 0, chain->count - 1);
    return isfinite(chain->length);
}

void sn_chain_update(sn_chain *chain, int first, int last)
{
    for (int i = first; i <= last; i++) {
        sn_link *link = &chain->links[i];
        link->rotation = sn_quat_mul(i == 0 ? chain->base : link[-1].rotation, link->local);
        if (i > 0)
            link->position = sn_vec3_add(link[-1].position, sn_quat_rotate(link[-1].rotation, link[-1].bone));
    }
}

void sn_chain_turn(sn_chain *chain, int link, sn_quat turn)
{
    sn_link *self = &chain->links[link];
    sn_quat parent = link == 0 ? chain->base : self[-1].rotation;
    self->local =
        sn_within_limit(self->limit, self->rest,
                        sn_quat_normalize(sn_quat_relative(parent, sn_quat_mul(turn, self->rotation))));
    self->rotation = sn_quat_mul(parent, self->local);
}

sn_quat sn_link_aim(const sn_link *link, sn_vec3 from, sn_vec3 to)
{
    if (!link->limit || !link->limit->is_hinge)
        return sn_quat_between(from, to);
    sn_vec3 axis = sn_quat_rotate(link->rotation, link->limit->axis);
    from = sn_vec3_reject(from, axis);
    return sn_quat_axis_angle(axis,
                              sn_atan2f(sn_vec3_dot(sn_vec3_cross(from, to), axis), sn_vec3_dot(from, to)));
}

void sn_chain_write(sn_chain *chain, sn_pose *pose, int count, float weight)
{
    for (int i = 0; i < count && weight < 1; i++)
        chain->links[i].local = sn_quat_slerp(chain->links[i].posed, chain->links[i].local, weight);
    sn_chain_update(chain, 0, count - 1);
    for (int i = 0; i < count; i++)
        if (sn_quat_is_finite(chain->links[i].rotation))
            sn_pose_place_joint(pose, chain->links[i].joint, NULL, chain->links[i].rotation);
    sn_pose_update_subtree(pose, chain->links[0].joint);
}

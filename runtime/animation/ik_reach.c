// FABRIK and CCD. Each gives a chain its shape quickly and then crawls, worst near full stretch and against
// limits, so both finish with damped least squares, which closes the last gap in a few steps.
#include "animation/ik_chain.h"
#include "animation/ik_scaled.h"

// Of the chain's length: a chain and a target that are nearer than this to one line are on it.
static const float IN_LINE = 1e-3f;
static const float BOW_ANGLE = 0.3f;
static const float CCD_CURL = 1; // radians in one pass, over the whole chain

typedef void chain_pass(sn_chain *chain, sn_vec3 target);

sn_chain_ik sn_default_chain_ik(void)
{
    return (sn_chain_ik){.iterations = 24, .tolerance = 1e-4f, .weight = 1};
}

static float miss_of(const sn_chain *chain, sn_vec3 target)
{
    return sn_vec3_distance(sn_chain_tip(chain), target);
}

static void point_bone(sn_chain *chain, int index, sn_vec3 point)
{
    sn_link *link = &chain->links[index];
    sn_vec3 bone = sn_quat_rotate(link->rotation, link->bone);
    sn_chain_turn(chain, index, sn_link_aim(link, bone, sn_vec3_sub(point, link->position)));
    sn_chain_update(chain, index + 1, index + 1);
}

// Aristidou and Lasenby, "FABRIK: A fast, iterative solver for the Inverse Kinematics problem".
static void fabrik_pass(sn_chain *chain, sn_vec3 target)
{
    sn_vec3 points[SN_MAX_CHAIN_JOINTS];
    points[chain->count - 1] = target;
    for (int i = chain->count - 2; i > 0; i--) {
        const sn_link *link = &chain->links[i];
        sn_vec3 back = sn_vec3_normalize(sn_vec3_sub(link->position, points[i + 1]));
        points[i] = sn_vec3_add_scaled(points[i + 1], back, sn_vec3_length(link->bone));
    }
    for (int i = 0; i < chain->count - 1; i++)
        point_bone(chain, i, points[i + 1]);
}

// A joint turns only a little in each pass, or the last few would knot themselves before the rest moved.
static void ccd_pass(sn_chain *chain, sn_vec3 target)
{
    float most = CCD_CURL / (float)(chain->count - 1);
    sn_vec3 tip = sn_chain_tip(chain);
    for (int i = chain->count - 2; i >= 0; i--) {
        sn_link *link = &chain->links[i];
        sn_vec3 arm = sn_vec3_sub(tip, link->position);
        sn_vec3 own_arm = sn_quat_unrotate(link->rotation, arm);
        sn_vec3 spin =
            sn_quat_to_rotation_vector(sn_link_aim(link, arm, sn_vec3_sub(target, link->position)));
        sn_chain_turn(chain, i, sn_quat_from_rotation_vector(sn_vec3_clamp_length(spin, most)));
        tip = sn_vec3_add(link->position, sn_quat_rotate(link->rotation, own_arm));
    }
    sn_chain_update(chain, 0, chain->count - 1);
}

// The part of a rotation vector that a joint can turn by.
static sn_vec3 allowed_spin(const sn_link *link, sn_vec3 spin)
{
    if (!link->limit || !link->limit->is_hinge)
        return spin;
    sn_vec3 axis = sn_quat_rotate(link->rotation, link->limit->axis);
    return sn_vec3_scale(axis, sn_vec3_dot(axis, spin));
}

// Whether a joint is against its limit, and a spin would only press it harder.
static bool is_stopped(const sn_link *link, sn_vec3 spin)
{
    const float margin = 1e-4f;
    const sn_ik_limit *limit = link->limit;
    if (!limit)
        return false;
    sn_quat turn = sn_quat_relative(link->rest, link->local);
    spin = sn_quat_unrotate(link->rotation, spin);
    if (!limit->is_hinge) {
        sn_vec3 turned = sn_quat_to_rotation_vector(turn);
        return sn_vec3_length(turned) > limit->swing - margin &&
               sn_vec3_dot(sn_vec3_normalize(turned), sn_vec3_normalize(spin)) > 0.7f;
    }
    float stop = sn_vec3_dot(spin, limit->axis) > 0 ? limit->high : limit->low;
    return fabsf(sn_wrap_angle(sn_quat_twist_angle(turn, limit->axis) - stop)) < margin;
}

// Writes each joint's share of J^T (J J^T + damping)^-1 gap, in units of the chain's length.
static void find_spins(const sn_chain *chain, sn_vec3 target, float damping, sn_vec3 *spins)
{
    float unit = 1 / chain->length;
    sn_vec3 gap = sn_vec3_scale(sn_vec3_sub(target, sn_chain_tip(chain)), unit);
    sn_vec3 arms[SN_MAX_CHAIN_JOINTS];
    for (int i = 0; i < chain->count - 1; i++)
        arms[i] = sn_vec3_scale(sn_vec3_sub(sn_chain_tip(chain), chain->links[i].position), unit);
    // A joint that the answer presses against its limit is left out, and the rest are asked again.
    for (bool again = true; again;) {
        sn_mat3 response = sn_mat3_diagonal(sn_vec3_splat(damping));
        for (int i = 0; i < chain->count - 1; i++) {
            const sn_link *link = &chain->links[i];
            sn_mat3 own = {sn_vec3_cross(allowed_spin(link, sn_vec3_cross(arms[i], SN_VEC3_X)), arms[i]),
                           sn_vec3_cross(allowed_spin(link, sn_vec3_cross(arms[i], SN_VEC3_Y)), arms[i]),
                           sn_vec3_cross(allowed_spin(link, sn_vec3_cross(arms[i], SN_VEC3_Z)), arms[i])};
            response = sn_mat3_add(response, own);
        }
        sn_vec3 pull = sn_mat3_apply(sn_mat3_inverse(response), gap);
        again = false;
        for (int i = 0; i < chain->count - 1; i++) {
            spins[i] = allowed_spin(&chain->links[i], sn_vec3_cross(arms[i], pull));
            if (sn_vec3_length_squared(spins[i]) > 0 && is_stopped(&chain->links[i], spins[i])) {
                arms[i] = SN_VEC3_ZERO;
                again = true;
            }
        }
    }
}

static void save_shape(const sn_chain *chain, sn_quat *locals)
{
    for (int i = 0; i < chain->count; i++)
        locals[i] = chain->links[i].local;
}

static void restore_shape(sn_chain *chain, const sn_quat *locals)
{
    for (int i = 0; i < chain->count; i++)
        chain->links[i].local = locals[i];
    sn_chain_update(chain, 0, chain->count - 1);
}

// Levenberg and Marquardt's rule: damp less after a step that helps, and undo one that does not.
static void close_gap(sn_chain *chain, const sn_chain_ik *ik)
{
    float miss = miss_of(chain, ik->target);
    float damping = sn_clampf(miss / chain->length, 1e-5f, 1);
    for (int step = 0; step < ik->iterations && miss > ik->tolerance; step++) {
        sn_quat before[SN_MAX_CHAIN_JOINTS];
        sn_vec3 spins[SN_MAX_CHAIN_JOINTS];
        save_shape(chain, before);
        find_spins(chain, ik->target, damping, spins);
        for (int i = chain->count - 2; i >= 0; i--)
            sn_chain_turn(chain, i, sn_quat_from_rotation_vector(spins[i]));
        sn_chain_update(chain, 0, chain->count - 1);
        float now = miss_of(chain, ik->target);
        damping = now < miss ? sn_maxf(damping / 4, 1e-6f) : damping * 8;
        if (now < miss)
            miss = now;
        else
            restore_shape(chain, before);
    }
}

// From the line between root and tip towards the joints, summed.
static sn_vec3 bulge_of(const sn_chain *chain, sn_vec3 line)
{
    sn_vec3 sum = SN_VEC3_ZERO;
    for (int i = 1; i < chain->count - 1; i++)
        sum = sn_vec3_add(sum, sn_vec3_sub(chain->links[i].position, chain->links[0].position));
    return sn_vec3_reject(sum, line);
}

static void turn_root(sn_chain *chain, sn_quat turn)
{
    sn_chain_turn(chain, 0, turn);
    sn_chain_update(chain, 1, chain->count - 1);
}

static sn_vec3 line_of(const sn_chain *chain)
{
    return sn_vec3_normalize_or(sn_vec3_sub(sn_chain_tip(chain), chain->links[0].position), SN_VEC3_Y);
}

static void face_pole(sn_chain *chain, sn_vec3 pole)
{
    sn_vec3 line = line_of(chain);
    sn_vec3 bulge = bulge_of(chain, line);
    sn_vec3 side = sn_vec3_reject(sn_vec3_sub(pole, chain->links[0].position), line);
    if (sn_minf(sn_vec3_length(bulge), sn_vec3_length(side)) > IN_LINE * chain->length)
        turn_root(chain, sn_quat_axis_angle(line, sn_atan2f(sn_vec3_dot(sn_vec3_cross(bulge, side), line),
                                                            sn_vec3_dot(bulge, side))));
}

// No solver can shorten a straight chain along its own line, so give it a slight curve to work from.
static void bow_if_straight(sn_chain *chain, const sn_chain_ik *ik)
{
    sn_vec3 root = chain->links[0].position, line = line_of(chain);
    float off_line = sn_vec3_length(sn_vec3_reject(sn_vec3_sub(ik->target, root), line));
    for (int i = 1; i < chain->count - 1; i++)
        off_line += sn_vec3_length(sn_vec3_reject(sn_vec3_sub(chain->links[i].position, root), line));
    if (off_line > IN_LINE * chain->length)
        return;
    sn_vec3 side = ik->has_pole ? sn_vec3_sub(ik->pole, root) : SN_VEC3_Z;
    sn_vec3 axis = sn_vec3_normalize_or(sn_vec3_cross(side, line), sn_vec3_perpendicular(line));
    for (int i = chain->count - 2; i >= 0; i--) {
        float angle = i == 0 ? -BOW_ANGLE / 2 : BOW_ANGLE / (float)(chain->count - 1);
        sn_chain_turn(chain, i, sn_quat_axis_angle(axis, angle));
    }
    sn_chain_update(chain, 0, chain->count - 1);
}

static void reach(sn_chain *chain, const sn_chain_ik *ik, chain_pass *pass)
{
    if (ik->has_pole)
        turn_root(chain, sn_link_aim(&chain->links[0], line_of(chain),
                                     sn_vec3_sub(ik->target, chain->links[0].position)));
    if (miss_of(chain, ik->target) > ik->tolerance)
        bow_if_straight(chain, ik);
    if (ik->has_pole)
        face_pole(chain, ik->pole);
    for (int i = 0; i < ik->iterations && miss_of(chain, ik->target) > ik->tolerance; i++)
        pass(chain, ik->target);
    close_gap(chain, ik);
    if (ik->has_pole && !chain->links[0].limit)
        face_pole(chain, ik->pole);
}

// Limits can trap a chain, as when a straight knee is asked to bend the wrong way. Hinges that start from the
// middle of their range usually find the way round.
static void retry_from_mid_range(sn_chain *chain, const sn_chain_ik *ik)
{
    sn_quat first[SN_MAX_CHAIN_JOINTS];
    save_shape(chain, first);
    float first_miss = miss_of(chain, ik->target);
    for (int i = 0; i < chain->count - 1; i++) {
        sn_link *link = &chain->links[i];
        const sn_ik_limit *limit = link->limit;
        link->local = limit ? link->rest : link->posed;
        if (limit && limit->is_hinge)
            link->local =
                sn_quat_mul(link->rest, sn_quat_axis_angle(limit->axis, (limit->low + limit->high) / 2));
    }
    sn_chain_update(chain, 0, chain->count - 1);
    close_gap(chain, ik);
    close_gap(chain, ik);
    if (!(miss_of(chain, ik->target) < first_miss / 2))
        restore_shape(chain, first);
}

static void solve_rigid(const sn_chain_ik *ik, sn_pose *pose, chain_pass *pass)
{
    sn_chain chain;
    if (ik->weight > 0 && sn_chain_read(&chain, pose, ik->root, ik->tip, ik->limits, ik->limit_count) &&
        chain.length > 0) {
        bool too_far = sn_vec3_distance(chain.links[0].position, ik->target) >= chain.length;
        for (int i = 0; i < chain.count - 1 && too_far; i++)
            point_bone(&chain, i, ik->target);
        if (!too_far || chain.has_limits)
            reach(&chain, ik, pass);
        if (chain.has_limits && miss_of(&chain, ik->target) > ik->tolerance)
            retry_from_mid_range(&chain, ik);
        sn_chain_write(&chain, pose, chain.count - 1, ik->weight);
    }
}

static float solve(const sn_chain_ik *ik, sn_pose *pose, chain_pass *pass)
{
    sn_scaled_chain scaled;
    if (ik->weight > 0 && sn_scaled_chain_begin(&scaled, pose, ik->root, ik->tip)) {
        sn_chain_ik inner = *ik;
        inner.target = sn_scaled_chain_point(&scaled, ik->target);
        inner.pole = sn_scaled_chain_point(&scaled, ik->pole);
        inner.weight = 1;
        solve_rigid(&inner, pose, pass);
        sn_scaled_chain_refine(&scaled, inner.target, SN_NO_JOINT, ik->limits, ik->limit_count);
        sn_scaled_chain_end(&scaled, ik->weight);
    } else {
        solve_rigid(ik, pose, pass);
    }
    return sn_vec3_distance(sn_pose_position(pose, ik->tip), ik->target);
}

float sn_solve_fabrik(const sn_chain_ik *ik, sn_pose *pose)
{
    return solve(ik, pose, fabrik_pass);
}

float sn_solve_ccd(const sn_chain_ik *ik, sn_pose *pose)
{
    return solve(ik, pose, ccd_pass);
}

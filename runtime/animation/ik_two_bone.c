#include "animation/ik_scaled.h"

// A limb whose middle is nearer than this share of its length to the line from root to tip is too straight
// for its own shape to say which way it bends.
static const float NEARLY_STRAIGHT = 0.02f;

sn_two_bone_ik sn_default_two_bone_ik(void)
{
    return (sn_two_bone_ik){.max_bend = SN_PI, .weight = 1};
}

static float span_at_bend(float upper, float lower, float bend)
{
    if (bend <= 0 || bend >= SN_PI)
        return bend <= 0 ? upper + lower : fabsf(upper - lower);
    return sqrtf(sn_maxf(upper * upper + lower * lower + 2 * upper * lower * sn_cosf(bend), 0));
}

// How far from the root the tip is to be. A soft limb nears its full length ever more slowly, so that its
// middle joint does not snap straight.
static float choose_span(const sn_two_bone_ik *ik, float upper, float lower, float distance)
{
    float longest = span_at_bend(upper, lower, ik->min_bend);
    float soft = sn_clampf(ik->softness, 0, 1) * longest;
    if (soft > 0 && distance > longest - soft)
        distance = longest - soft * sn_expf((longest - soft - distance) / soft);
    return sn_clampf(distance, span_at_bend(upper, lower, ik->max_bend), longest);
}

// The unit vector from the line between root and tip towards the middle joint.
static sn_vec3 choose_side(const sn_two_bone_ik *ik, sn_vec3 root, sn_vec3 upper, sn_vec3 line, float length)
{
    sn_vec3 side = sn_vec3_reject(upper, line);
    float doubt = NEARLY_STRAIGHT * length - sn_vec3_length(side);
    if (doubt <= 0)
        return sn_vec3_normalize(side);
    sn_vec3 hint = sn_vec3_normalize(sn_vec3_reject(ik->bend_hint, line));
    if (ik->has_pole && sn_vec3_equal(hint, SN_VEC3_ZERO))
        hint = sn_vec3_normalize(sn_vec3_reject(sn_vec3_sub(ik->pole, root), line));
    if (sn_vec3_equal(hint, SN_VEC3_ZERO))
        side = sn_vec3_add_scaled(side, sn_vec3_reject(SN_VEC3_Z, line), 1e-4f * length);
    side = sn_vec3_reject(sn_vec3_normalize(sn_vec3_add_scaled(side, hint, doubt)), line);
    return sn_vec3_length_squared(side) > 0.25f ? sn_vec3_normalize(side) : sn_vec3_perpendicular(line);
}

// The turn about a unit axis from one unit vector at right angles to it towards a point, if that is off it.
static sn_quat turn_about(sn_vec3 axis, sn_vec3 from, sn_vec3 to)
{
    float cosine = sn_vec3_dot(from, to), sine = sn_vec3_dot(sn_vec3_cross(axis, from), to);
    float radius = sqrtf(cosine * cosine + sine * sine);
    if (!(radius > 1e-5f * sn_vec3_length(to)))
        return SN_QUAT_IDENTITY;
    // Two forms of the tangent of the half angle, each accurate on its own side.
    float along = cosine > 0 ? sine : radius - cosine, w = cosine > 0 ? radius + cosine : sine;
    return sn_quat_normalize((sn_quat){axis.x * along, axis.y * along, axis.z * along, w});
}

// The turn between two vectors of the same length. It is not normalised: the solver's time goes on waiting
// for square roots and divisions.
static inline sn_quat turn_between(sn_vec3 from, sn_vec3 to, float length)
{
    sn_vec3 sum = sn_vec3_add(from, to), axis = sn_vec3_cross(from, sum);
    float square = length * length, w = sn_vec3_length_squared(sum) / 2;
    if (!(w > 0.01f * square && square > 1e-12f))
        return sn_quat_between(from, to);
    return sn_quat_scale((sn_quat){axis.x, axis.y, axis.z, w}, 1 / square);
}

static sn_quat weighted(sn_quat turn, float weight)
{
    return weight < 1 ? sn_quat_slerp(SN_QUAT_IDENTITY, sn_quat_normalize(turn), weight) : turn;
}

// First bends the limb where it is, then swings it to the target as one piece, then twists it to the pole.
// Returns where the tip is meant to be, which is short of the target if the limb may not reach that.
static sn_vec3 solve_rigid(const sn_two_bone_ik *ik, sn_pose *pose)
{
    sn_vec3 root = sn_pose_position(pose, ik->root), tip = sn_pose_position(pose, ik->tip);
    sn_vec3 upper = sn_vec3_sub(sn_pose_position(pose, ik->middle), root);
    sn_vec3 lower = sn_vec3_sub(sn_vec3_sub(tip, root), upper);
    sn_vec3 reach = sn_vec3_sub(ik->target, root);
    float a = sn_vec3_length(upper), b = sn_vec3_length(lower), distance = sn_vec3_length(reach);
    if (!(ik->weight > 0 && a + b > 0 && isfinite(a + b + distance)))
        return tip;

    sn_vec3 line =
        sn_vec3_normalize_or(sn_vec3_sub(tip, root), sn_vec3_perpendicular(sn_vec3_normalize(upper)));
    sn_vec3 side = choose_side(ik, root, upper, line, a + b);
    float span = sn_maxf(choose_span(ik, a, b, distance), 1e-5f * (a + b));
    float along = sn_clampf(((a - b) * (a + b) + span * span) / (2 * span), -a, a);
    sn_vec3 bent_upper =
        sn_vec3_add_scaled(sn_vec3_scale(line, along), side, sqrtf((a - along) * (a + along)));
    sn_quat upper_turn = turn_between(upper, bent_upper, a);
    sn_quat lower_turn = turn_between(lower, sn_vec3_sub(sn_vec3_scale(line, span), bent_upper), b);

    sn_vec3 aim = distance > 1e-5f * (a + b) ? sn_vec3_scale(reach, 1 / distance) : line;
    sn_quat swing = sn_quat_normalize(turn_between(line, aim, 1));
    if (ik->has_pole)
        swing = sn_quat_mul(turn_about(aim, sn_quat_rotate(swing, side), sn_vec3_sub(ik->pole, root)), swing);

    sn_pose_turn_local(pose, ik->middle, weighted(sn_quat_relative(upper_turn, lower_turn), ik->weight));
    sn_pose_rotate(pose, ik->root, weighted(sn_quat_mul(swing, upper_turn), ik->weight));
    return sn_vec3_add_scaled(root, aim, span);
}

static void face_pole(const sn_two_bone_ik *ik, sn_pose *pose)
{
    sn_vec3 root = sn_pose_position(pose, ik->root);
    sn_vec3 line = sn_vec3_normalize(sn_vec3_sub(sn_pose_position(pose, ik->tip), root));
    sn_vec3 side =
        sn_vec3_normalize(sn_vec3_reject(sn_vec3_sub(sn_pose_position(pose, ik->middle), root), line));
    sn_pose_turn_local(pose, ik->root, turn_about(line, side, sn_vec3_sub(ik->pole, root)));
}

static void solve_scaled(const sn_two_bone_ik *ik, sn_scaled_chain *chain)
{
    sn_two_bone_ik inner = *ik;
    inner.target = sn_scaled_chain_point(chain, ik->target);
    inner.pole = sn_scaled_chain_point(chain, ik->pole);
    inner.bend_hint = sn_mat3_apply(chain->to_parent, ik->bend_hint);
    inner.weight = 1;
    sn_vec3 meant = solve_rigid(&inner, chain->pose);
    bool is_held_back = ik->softness > 0 || ik->min_bend > 0 || ik->max_bend < SN_PI;
    sn_scaled_chain_refine(chain, is_held_back ? meant : inner.target, ik->middle, NULL, 0);
    if (ik->has_pole)
        face_pole(&inner, chain->pose);
    sn_scaled_chain_end(chain, ik->weight);
}

float sn_solve_two_bone_ik(const sn_two_bone_ik *ik, sn_pose *pose)
{
    sn_scaled_chain scaled;
    if (ik->weight > 0 && sn_scaled_chain_begin(&scaled, pose, ik->root, ik->tip))
        solve_scaled(ik, &scaled);
    else
        solve_rigid(ik, pose);
    return sn_vec3_distance(sn_pose_position(pose, ik->tip), ik->target);
}

// Capsules are fitted to the mean and covariance of a surface. These moments need no list of points, add up
// when joints are merged, and are little affected by a stray ear or buckle.
#include "character/rig/shapes.h"
#include "character/common/upright.h"
#include "character/rig/proportions.h"
#include "character/rig/roles.h"
#include "model/outline.h"
#include <sinew/animation/skeleton.h>

// A uniform distribution from -a to a has a standard deviation of a / sqrt(3). So has a sphere's surface.
static const float REACH_PER_DEVIATION = 1.732f;

// Radii for a skeleton with no skin, as shares of its height.
static const float BARE_RADII[SN_ROLE_COUNT] = {
    [SN_ROLE_OTHER] = 0.03f,    [SN_ROLE_HIPS] = 0.06f,  [SN_ROLE_SPINE] = 0.058f,
    [SN_ROLE_CHEST] = 0.062f,   [SN_ROLE_HEAD] = 0.055f, [SN_ROLE_UPPER_ARM] = 0.028f,
    [SN_ROLE_FOREARM] = 0.023f, [SN_ROLE_HAND] = 0.02f,  [SN_ROLE_THIGH] = 0.043f,
    [SN_ROLE_SHIN] = 0.031f,    [SN_ROLE_FOOT] = 0.024f,
};

static void add_point(sn_flesh *flesh, sn_vec3 point, double area)
{
    double p[3] = {point.x, point.y, point.z};
    flesh->area += area;
    for (int i = 0; i < 3; i++) {
        flesh->sum[i] += area * p[i];
        for (int k = 0; k < 3; k++)
            flesh->products[i][k] += area * p[i] * p[k];
    }
}

void sn_flesh_add(sn_flesh *flesh, const sn_flesh *more)
{
    flesh->area += more->area;
    for (int i = 0; i < 3; i++) {
        flesh->sum[i] += more->sum[i];
        for (int k = 0; k < 3; k++)
            flesh->products[i][k] += more->products[i][k];
    }
}

// Three points, each halfway from the centre to a corner, have exactly the moments of their triangle.
static void add_mesh(const sn_model *model, const sn_mesh *mesh, sn_flesh *flesh)
{
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->indices[(size_t)3 * t];
        sn_vec3 a = mesh->rest_positions[corners[0]], b = mesh->rest_positions[corners[1]];
        sn_vec3 c = mesh->rest_positions[corners[2]];
        sn_vec3 center = sn_vec3_scale(sn_vec3_add(sn_vec3_add(a, b), c), 1.0f / 3);
        float area = 0.5f * sn_vec3_length(sn_vec3_cross(sn_vec3_sub(b, a), sn_vec3_sub(c, a)));
        for (int k = 0; k < 3; k++) {
            int joint = model->bones[mesh->influences[corners[k]].bones[0]].joint;
            add_point(&flesh[joint], sn_vec3_lerp(center, mesh->rest_positions[corners[k]], 0.5f), area / 3);
        }
    }
}

static bool is_bare(const sn_model *model)
{
    for (int i = 0; i < model->mesh_count; i++)
        if (model->meshes[i].influences)
            return false;
    return true;
}

// A humanoid's root joint lies on the floor under the body, so the line from it to the hips is not a bone.
static bool is_bone(const sn_model *model, int parent)
{
    if (parent < 0)
        return false;
    if (sn_skeleton_parent(model->skeleton, parent) >= 0 || sn_joint_role(model, parent) != SN_ROLE_OTHER)
        return true;
    return !model->humanoid.found;
}

static void add_bones(const sn_model *model, sn_flesh *flesh)
{
    for (int joint = 0; joint < model->joint_count; joint++) {
        int parent = sn_skeleton_parent(model->skeleton, joint);
        if (!is_bone(model, parent))
            continue;
        sn_vec3 from = model->joint_rests[parent].position, to = model->joint_rests[joint].position;
        // The two Gauss points of a line.
        add_point(&flesh[parent], sn_vec3_lerp(from, to, 0.2113f), 0.5f * sn_vec3_distance(from, to));
        add_point(&flesh[parent], sn_vec3_lerp(from, to, 0.7887f), 0.5f * sn_vec3_distance(from, to));
    }
}

void sn_measure_flesh(const sn_model *model, sn_flesh *flesh)
{
    if (is_bare(model)) {
        add_bones(model, flesh);
        return;
    }
    for (int i = 0; i < model->mesh_count; i++)
        if (sn_is_body_mesh(model, &model->meshes[i]))
            add_mesh(model, &model->meshes[i], flesh);
}

typedef struct spread {
    sn_vec3 mean;
    sn_mat3 covariance;
} spread;

static spread spread_of(const sn_flesh *flesh)
{
    double mean[3];
    sn_vec3 columns[3];
    for (int i = 0; i < 3; i++)
        mean[i] = flesh->sum[i] / flesh->area;
    for (int i = 0; i < 3; i++)
        columns[i] = sn_v3((float)(flesh->products[i][0] / flesh->area - mean[i] * mean[0]),
                           (float)(flesh->products[i][1] / flesh->area - mean[i] * mean[1]),
                           (float)(flesh->products[i][2] / flesh->area - mean[i] * mean[2]));
    return (spread){sn_v3((float)mean[0], (float)mean[1], (float)mean[2]),
                    {columns[0], columns[1], columns[2]}};
}

static float variance_along(const spread *s, sn_vec3 axis)
{
    return sn_maxf(sn_vec3_dot(axis, sn_mat3_apply(s->covariance, axis)), 0);
}

static sn_vec3 longest_axis(const spread *s)
{
    sn_vec3 axis = sn_vec3_normalize(sn_v3(0.3f, 0.8f, 0.5f));
    for (int i = 0; i < 32; i++)
        axis = sn_vec3_normalize_or(sn_mat3_apply(s->covariance, axis), axis);
    return axis;
}

static bool is_trunk(sn_limb_role role)
{
    return role == SN_ROLE_HIPS || role == SN_ROLE_SPINE || role == SN_ROLE_CHEST;
}

static sn_vec3 left_of(const sn_model *model)
{
    return sn_quat_rotate(sn_facing_rotation(model), SN_VEC3_X);
}

typedef struct capsule {
    sn_vec3 center, axis;
    float radius, length;
} capsule;

static capsule fit_along(const spread *s, sn_vec3 axis)
{
    float along = variance_along(s, axis);
    float across = sn_maxf(s->covariance.x.x + s->covariance.y.y + s->covariance.z.z - along, 0);
    // A long tube has `across` equal to its radius squared; a sphere, two thirds of that.
    float roundness = sn_minf(0.5f * across / sn_maxf(along, 1e-12f), 1);
    return (capsule){s->mean, axis, sqrtf(across * (1 + 0.5f * roundness)),
                     2 * REACH_PER_DEVIATION * sqrtf(along)};
}

// A trunk of capsules that lie across it is flat, so that a body comes to rest on its back or front.
static capsule fit_trunk(const spread *s, sn_vec3 left)
{
    float width = sqrtf(variance_along(s, left)), height = sqrtf(variance_along(s, SN_VEC3_Y));
    float depth = sqrtf(variance_along(s, sn_vec3_cross(left, SN_VEC3_Y)));
    if (height > 1.4f * width)
        return fit_along(s, SN_VEC3_Y);
    return (capsule){s->mean, left, 1.45f * depth, sn_maxf(3.2f * width, 3.6f * depth)};
}

static capsule fit_bare(const sn_rig *rig, int index, const spread *s, float height)
{
    sn_limb_role role = sn_joint_role(rig->model, rig->limbs[index].joint);
    capsule fit = fit_along(s, is_trunk(role) ? left_of(rig->model) : longest_axis(s));
    fit.radius = BARE_RADII[role] * height;
    if (is_trunk(role))
        fit.length = 2.8f * fit.radius;
    return fit;
}

void sn_fit_limb(sn_rig *rig, int index, const sn_flesh *flesh)
{
    const sn_model *model = rig->model;
    sn_rig_limb *limb = &rig->limbs[index];
    sn_transform rest = model->joint_rests[limb->joint];
    sn_limb_role role = sn_joint_role(model, limb->joint);
    float height = sn_model_height(model);
    int end = sn_limb_end(rig, index);
    sn_vec3 tip = end >= 0 ? model->joint_rests[end].position : rest.position;
    sn_vec3 bone = sn_vec3_sub(tip, rest.position);
    float bone_length = sn_vec3_length(bone);

    capsule fit = {sn_vec3_lerp(rest.position, tip, 0.5f), sn_vec3_normalize_or(bone, SN_VEC3_Y),
                   BARE_RADII[role] * height, bone_length};
    if (flesh->area > 0) {
        spread s = spread_of(flesh);
        if (is_bare(model))
            fit = fit_bare(rig, index, &s, height);
        else if (is_trunk(role))
            fit = fit_trunk(&s, left_of(model));
        else
            fit = fit_along(&s, bone_length > 1e-3f * height ? fit.axis : longest_axis(&s));
    }
    fit.radius = sn_maxf(fit.radius, 0.015f * height);
    bool is_long_bone = !is_trunk(role) && end >= 0 && sn_vec3_dot(fit.axis, bone) != 0;
    if (is_long_bone) // it must cover its joints, or they would sink into the floor
        fit.length = sn_maxf(fit.length, fabsf(sn_vec3_dot(fit.axis, bone)) + fit.radius);
    if (role == SN_ROLE_FOOT && !is_bare(model)) { // a foot is flatter than a capsule
        fit.axis = sn_vec3_normalize_or(sn_flat(fit.axis), SN_VEC3_Z);
        fit.center.y = sn_maxf(fit.center.y, model->bounds.min.y + fit.radius);
    }
    limb->center =
        sn_transform_relative(rest, (sn_transform){fit.center, sn_quat_between(SN_VEC3_Y, fit.axis)});
    limb->radius = fit.radius;
    limb->length = sn_maxf(fit.length, 2 * fit.radius);
}

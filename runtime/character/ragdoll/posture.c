// The unknowns are a shift of the whole body and a small turn of each limb about its joint. A demand involves
// only a limb and those above it, so the normal equations have the shape of the tree, and factor with no
// fill-in from the leaves (Featherstone, "Efficient factorization of the joint-space inertia matrix", 2005).
#include "character/ragdoll/posture.h"
#include "character/common/poses.h"
#include "character/rig/proportions.h"
#include <string.h>

enum { MAX_UNKNOWNS = 3 * (SN_MAX_LIMBS + 1), FREE_PASSES = 3, PASSES = 6 };

// What it costs to leave the wanted posture: in 1/m^2 for the hips, and in 1/rad^2 for a joint, by the share
// of the body that it carries.
static const float SLIDE_WEIGHT = 80, RISE_WEIGHT = 12;
static const float LEAST_TURN_WEIGHT = 0.15f, TURN_WEIGHT = 5;
static const float LIMIT_WEIGHT = 60;                  // 1/rad^2, beyond a limit or off a hinge's axis
static const float MAX_TURN = 0.35f, MAX_SHIFT = 0.1f; // in a step: the linear model holds no farther

float sn_posture_scale(const sn_rig *rig)
{
    return 1.8f / sn_model_height(rig->model);
}

void sn_read_posture(const sn_rig *rig, const sn_pose *pose, sn_posture *posture)
{
    float scale = sn_posture_scale(rig);
    for (int i = 0; i < rig->limb_count; i++)
        posture->joints[i] = sn_placed_joint(SN_TRANSFORM_IDENTITY, scale, pose, rig->limbs[i].joint);
}

void sn_write_posture(const sn_rig *rig, const sn_posture *posture, sn_pose *pose)
{
    float scale = 1 / sn_posture_scale(rig);
    signed char limb_at[SN_MAX_JOINTS];
    memset(limb_at, -1, (size_t)rig->model->joint_count);
    for (int i = 0; i < rig->limb_count; i++)
        limb_at[rig->limbs[i].joint] = (signed char)i;
    for (int joint = 0; joint < rig->model->joint_count; joint++) {
        int i = (int)limb_at[joint];
        if (i < 0) {
            sn_pose_update_joint(pose, joint);
            continue;
        }
        sn_vec3 position = sn_vec3_scale(posture->joints[i].position, scale);
        sn_pose_place_joint(pose, joint, i == 0 || rig->limbs[i].detached ? &position : NULL,
                            posture->joints[i].rotation);
    }
}

// A limb's joint in its parent's space.
static sn_transform local_of(const sn_rig *rig, const sn_posture *posture, int limb)
{
    return limb == 0 ? posture->joints[0]
                     : sn_transform_relative(posture->joints[rig->limbs[limb].parent], posture->joints[limb]);
}

static void assemble(const sn_rig *rig, const sn_transform *locals, sn_posture *posture)
{
    for (int i = 0; i < rig->limb_count; i++) {
        sn_transform joint =
            i == 0 ? locals[0] : sn_transform_mul(posture->joints[rig->limbs[i].parent], locals[i]);
        posture->joints[i] = (sn_transform){joint.position, sn_quat_normalize(joint.rotation)};
    }
}

void sn_carry_correction(const sn_rig *rig, sn_posture *posture, const sn_posture *unfitted,
                         const sn_posture *fitted, float share)
{
    sn_transform locals[SN_MAX_LIMBS];
    for (int i = 0; i < rig->limb_count; i++) {
        sn_transform from = local_of(rig, unfitted, i), to = local_of(rig, fitted, i);
        sn_quat turn = sn_quat_nlerp(SN_QUAT_IDENTITY, sn_quat_relative(from.rotation, to.rotation), share);
        locals[i] = local_of(rig, posture, i);
        locals[i].rotation = sn_quat_mul(locals[i].rotation, turn);
        locals[i].position =
            sn_vec3_add_scaled(locals[i].position, sn_vec3_sub(to.position, from.position), share);
    }
    assemble(rig, locals, posture);
}

static int unknown_count(const sn_rig *rig)
{
    return 3 * (rig->limb_count + 1);
}

int sn_posture_work_size(const sn_rig *rig)
{
    return 2 * unknown_count(rig) * (unknown_count(rig) + 1);
}

// The lower triangle of a matrix, followed by the right-hand side. Unknowns 0 to 2 are the shift.
typedef struct equations {
    int count;
    const int *above; // by unknown: the next towards the root, or -1
    float *matrix, *side;
} equations;

// One linear equation: its terms, from the leaf towards the root, should sum to `value`.
typedef struct equation {
    int count;
    int unknowns[MAX_UNKNOWNS];
    float factors[MAX_UNKNOWNS];
    float value;
} equation;

// `limb` is -1 for the shift.
static void add_terms(equation *row, int limb, sn_vec3 factors)
{
    for (int axis = 2; axis >= 0; axis--) {
        row->unknowns[row->count] = 3 * (limb + 1) + axis;
        row->factors[row->count++] = sn_vec3_at(factors, axis);
    }
}

static void accumulate(const equations *system, const equation *row, float weight)
{
    for (int i = 0; i < row->count; i++) {
        float *line = system->matrix + (ptrdiff_t)row->unknowns[i] * system->count;
        float factor = weight * row->factors[i];
        system->side[row->unknowns[i]] += factor * row->value;
        for (int k = i; k < row->count; k++)
            line[row->unknowns[k]] += factor * row->factors[k];
    }
}

static void ask_of_joint(const equations *system, int limb, sn_vec3 axis, float value, float weight)
{
    equation row;
    row.count = 0;
    row.value = value;
    add_terms(&row, limb, axis);
    accumulate(system, &row, weight);
}

static void solve(const equations *system)
{
    const int *above = system->above;
    float *x = system->side;
    for (int k = system->count - 1; k >= 0; k--) {
        float *line = system->matrix + (ptrdiff_t)k * system->count;
        for (int i = above[k]; i >= 0; i = above[i]) {
            float ratio = line[i] / line[k], *other = system->matrix + (ptrdiff_t)i * system->count;
            for (int j = i; j >= 0; j = above[j])
                other[j] -= ratio * line[j];
            line[i] = ratio;
            x[i] -= ratio * x[k];
        }
        x[k] /= line[k];
    }
    for (int k = 0; k < system->count; k++)
        for (int i = above[k]; i >= 0; i = above[i])
            x[k] -= system->matrix[(ptrdiff_t)k * system->count + i] * x[i];
}

static const sn_vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static sn_vec3 turn_between(sn_quat from, sn_quat to)
{
    return sn_quat_to_rotation_vector(sn_quat_mul(to, sn_quat_inverse(from)));
}

// The turn that gives a limb the rotation, relative to its parent, that it has in `other`.
static sn_vec3 turn_to_match(const sn_rig *rig, const sn_posture *posture, const sn_posture *other, int limb)
{
    sn_quat local = local_of(rig, other, limb).rotation;
    return turn_between(posture->joints[limb].rotation,
                        limb == 0 ? local
                                  : sn_quat_mul(posture->joints[rig->limbs[limb].parent].rotation, local));
}

static sn_quat socket_frame(const sn_rig *rig, const sn_posture *posture, int limb)
{
    return sn_quat_mul(posture->joints[rig->limbs[limb].parent].rotation, rig->limbs[limb].parent_frame);
}

static sn_quat limb_frame(const sn_rig *rig, const sn_posture *posture, int limb)
{
    return sn_quat_mul(posture->joints[limb].rotation, rig->limbs[limb].frame);
}

static sn_vec3 hinge_axis(const sn_rig *rig, const sn_posture *posture, int limb)
{
    return sn_quat_rotate(socket_frame(rig, posture, limb), SN_VEC3_Z);
}

static void ask_for_wanted(const sn_posture_problem *problem, const sn_posture *posture,
                           const equations *system)
{
    const sn_rig *rig = problem->rig;
    float carried[SN_MAX_LIMBS] = {0};
    sn_vec3 shift = sn_vec3_sub(problem->wanted->joints[0].position, posture->joints[0].position);
    for (int axis = 0; axis < 3; axis++)
        ask_of_joint(system, -1, AXES[axis], sn_vec3_at(shift, axis), axis == 1 ? RISE_WEIGHT : SLIDE_WEIGHT);
    for (int i = rig->limb_count - 1; i >= 0; i--) {
        const sn_rig_limb *plan = &rig->limbs[i];
        carried[i] += plan->share;
        if (i > 0)
            carried[plan->parent] += carried[i];
        sn_vec3 turn = turn_to_match(rig, posture, problem->wanted, i);
        for (int axis = 0; axis < 3; axis++)
            ask_of_joint(system, i, AXES[axis], sn_vec3_at(turn, axis),
                         LEAST_TURN_WEIGHT + TURN_WEIGHT * carried[i]);
        for (int axis = 0; i > 0 && plan->is_hinge && axis < 2; axis++) {
            sn_vec3 across = sn_quat_rotate(socket_frame(rig, posture, i), AXES[axis]);
            ask_of_joint(system, i, across, sn_vec3_dot(turn, across), LIMIT_WEIGHT);
        }
    }
}

static void ask_for_steadiness(const sn_posture_problem *problem, const sn_posture *posture,
                               const equations *system)
{
    for (int i = 0; i < problem->rig->limb_count; i++) {
        if (problem->steadiness[i] == 0)
            continue;
        sn_vec3 turn = turn_between(posture->joints[i].rotation, problem->animated->joints[i].rotation);
        for (int axis = 0; axis < 3; axis++) {
            equation row;
            row.count = 0;
            row.value = sn_vec3_at(turn, axis);
            for (int limb = i; limb >= 0; limb = problem->rig->limbs[limb].parent)
                add_terms(&row, limb, AXES[axis]);
            accumulate(system, &row, problem->steadiness[i]);
        }
    }
}

// A limit lets a joint turn about `axis` by `room` radians at most. Each joint has two.
typedef struct limit {
    sn_vec3 axis;
    float room;
} limit;

// Limits give way to an animation that goes beyond them.
static void find_limits(const sn_posture_problem *problem, const sn_posture *posture, int limb,
                        limit limits[2])
{
    const sn_rig *rig = problem->rig;
    const sn_rig_limb *plan = &rig->limbs[limb];
    sn_quat socket = socket_frame(rig, posture, limb), frame = limb_frame(rig, posture, limb);
    sn_quat aim = sn_quat_relative(socket, frame);
    sn_quat animated = sn_quat_relative(socket_frame(rig, problem->animated, limb),
                                        limb_frame(rig, problem->animated, limb));
    float twist = sn_quat_twist_angle(aim, SN_VEC3_Z),
          animated_twist = sn_quat_twist_angle(animated, SN_VEC3_Z);
    sn_vec3 axis = hinge_axis(rig, posture, limb);
    if (plan->is_hinge) {
        twist = animated_twist + sn_wrap_angle(twist - animated_twist);
        limits[0] = (limit){axis, sn_maxf(plan->upper, animated_twist) - twist};
        limits[1] = (limit){sn_vec3_negate(axis), twist - sn_minf(plan->lower, animated_twist)};
        return;
    }
    sn_vec3 bone = sn_quat_rotate(frame, SN_VEC3_Z);
    float most = sn_maxf(plan->swing, sn_acosf(sn_quat_rotate(animated, SN_VEC3_Z).z));
    limits[0] =
        (limit){sn_vec3_normalize(sn_vec3_cross(axis, bone)), most - sn_acosf(sn_vec3_dot(axis, bone))};
    limits[1] = (limit){SN_VEC3_ZERO, INFINITY};
}

static void linearise(const sn_rig *rig, const sn_posture *posture, const sn_demand *demand, equation *row)
{
    sn_vec3 point = sn_transform_point(posture->joints[demand->limb], demand->point);
    row->count = 0;
    row->value = demand->goal - sn_vec3_dot(point, demand->direction);
    for (int limb = demand->limb; limb >= 0; limb = rig->limbs[limb].parent)
        add_terms(row, limb,
                  sn_vec3_cross(sn_vec3_sub(point, posture->joints[limb].position), demand->direction));
    add_terms(row, -1, demand->direction);
}

static sn_vec3 part_of(const float *step, int limb)
{
    const float *part = step + (ptrdiff_t)3 * (limb + 1);
    return sn_v3(part[0], part[1], part[2]);
}

static bool falls_short(const equation *row, const float *step)
{
    float sum = 0;
    for (int i = 0; i < row->count; i++)
        sum += row->factors[i] * step[row->unknowns[i]];
    return sum < row->value;
}

// The floors and limits that bind. They are found by trial: those that one solution breaks bind in the next.
typedef struct active_set {
    bool floors[SN_MAX_DEMANDS], limits[SN_MAX_LIMBS][2];
    bool may_release; // turned off after a few passes, so that they cannot go round in a circle
    bool has_changed;
} active_set;

static bool binds(active_set *set, bool *flag, bool is_broken)
{
    is_broken |= *flag && !set->may_release;
    set->has_changed |= is_broken != *flag;
    return *flag = is_broken;
}

static void ask_for_bounds(const sn_posture_problem *problem, const sn_posture *posture, limit (*limits)[2],
                           const float *step, active_set *set, const equations *system)
{
    for (int i = 0; i < problem->demands->count; i++) {
        const sn_demand *demand = &problem->demands->items[i];
        if (!demand->is_floor)
            continue;
        equation row;
        linearise(problem->rig, posture, demand, &row);
        if (binds(set, &set->floors[i], falls_short(&row, step)))
            accumulate(system, &row, demand->weight);
    }
    for (int i = 1; i < problem->rig->limb_count; i++)
        for (int k = 0; k < 2; k++)
            if (binds(set, &set->limits[i][k],
                      sn_vec3_dot(part_of(step, i), limits[i][k].axis) > limits[i][k].room))
                ask_of_joint(system, i, limits[i][k].axis, limits[i][k].room, LIMIT_WEIGHT);
}

static void take_step(const sn_posture_problem *problem, const float *step, sn_posture *posture)
{
    const sn_rig *rig = problem->rig;
    float excess = sn_maxf(sn_vec3_length(part_of(step, -1)) / MAX_SHIFT, 1);
    for (int i = 0; i < rig->limb_count; i++)
        excess = sn_maxf(excess, sn_vec3_length(part_of(step, i)) / MAX_TURN);
    if (!isfinite(excess))
        return;
    sn_transform locals[SN_MAX_LIMBS];
    for (int i = 0; i < rig->limb_count; i++) {
        sn_quat turned =
            sn_quat_mul(sn_quat_from_rotation_vector(sn_vec3_scale(part_of(step, i), 1 / excess)),
                        posture->joints[i].rotation);
        locals[i] =
            i == 0 ? (sn_transform){sn_vec3_add_scaled(posture->joints[0].position, part_of(step, -1),
                                                       1 / excess),
                                    turned}
                   : (sn_transform){local_of(rig, problem->wanted, i).position,
                                    sn_quat_relative(posture->joints[rig->limbs[i].parent].rotation, turned)};
    }
    assemble(rig, locals, posture);
}

void sn_improve_posture(const sn_posture_problem *problem, sn_posture *posture)
{
    const sn_rig *rig = problem->rig;
    int count = unknown_count(rig), above[MAX_UNKNOWNS];
    for (int k = 0; k < count; k++)
        above[k] = k % 3 > 0 || k < 6 ? k - 1 : 3 * (rig->limbs[k / 3 - 1].parent + 1) + 2;
    size_t cells = (size_t)count * (size_t)count, size = (cells + (size_t)count) * sizeof(float);
    equations fixed = {count, above, problem->work, problem->work + cells};
    equations trial = {count, above, fixed.side + count, fixed.side + count + cells};
    memset(fixed.matrix, 0, size);
    ask_for_wanted(problem, posture, &fixed);
    ask_for_steadiness(problem, posture, &fixed);
    for (int i = 0; i < problem->demands->count; i++) {
        if (problem->demands->items[i].is_floor)
            continue;
        equation row;
        linearise(rig, posture, &problem->demands->items[i], &row);
        accumulate(&fixed, &row, problem->demands->items[i].weight);
    }
    limit limits[SN_MAX_LIMBS][2];
    for (int i = 1; i < rig->limb_count; i++)
        find_limits(problem, posture, i, limits[i]);

    float step[MAX_UNKNOWNS] = {0};
    active_set set = {0};
    for (int pass = 0; pass < PASSES; pass++) {
        set.may_release = pass < FREE_PASSES;
        set.has_changed = pass == 0;
        memcpy(trial.matrix, fixed.matrix, size);
        ask_for_bounds(problem, posture, limits, step, &set, &trial);
        if (!set.has_changed)
            break;
        solve(&trial);
        memcpy(step, trial.side, (size_t)count * sizeof(float));
    }
    take_step(problem, step, posture);
}

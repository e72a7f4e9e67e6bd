// One joint of a pose in model space: reading it from its matrix, and moving it there.
#include <sinew/animation/pose.h>

#include "animation/matrix.h"
#include "animation/pose_access.h"
#include "animation/skeleton.h"
#include "core/assert.h"

static sn_vec3 column(const sn_pose *pose, int joint, int index)
{
    SN_ASSERT(pose->model && joint >= 0 && joint < pose->skeleton->joint_count);
    const float *numbers = pose->model[joint].columns[index];
    return sn_v3(numbers[0], numbers[1], numbers[2]);
}

static sn_mat3 axes_of(const sn_pose *pose, int joint)
{
    return (sn_mat3){column(pose, joint, 0), column(pose, joint, 1), column(pose, joint, 2)};
}

sn_vec3 sn_pose_position(const sn_pose *pose, int joint)
{
    return column(pose, joint, 3);
}

// For a joint scaled to nothing, whose matrix has no axes.
static sn_quat product_of_rotations(const sn_pose *pose, int joint)
{
    sn_quat rotation = SN_QUAT_IDENTITY;
    for (; joint != SN_NO_JOINT; joint = pose->skeleton->parents[joint])
        rotation = sn_quat_mul(sn_lane_rotation(pose->local, joint), rotation);
    return sn_quat_normalize(rotation);
}

sn_quat sn_pose_rotation(const sn_pose *pose, int joint)
{
    sn_mat3 axes = axes_of(pose, joint);
    float determinant = sn_mat3_determinant(axes);
    if (!(fabsf(determinant) > 1e-24f && fabsf(determinant) < 1e24f))
        return product_of_rotations(pose, joint);
    if (determinant < 0)
        axes = sn_mat3_scale(axes, -1);
    sn_vec3 y = sn_vec3_normalize(axes.y);
    sn_vec3 z = sn_vec3_normalize(sn_vec3_cross(axes.x, axes.y));
    return sn_quat_from_mat3((sn_mat3){sn_vec3_cross(y, z), y, z});
}

sn_trs sn_pose_model(const sn_pose *pose, int joint)
{
    sn_mat3 axes = axes_of(pose, joint);
    sn_vec3 scale = {sn_vec3_length(axes.x), sn_vec3_length(axes.y), sn_vec3_length(axes.z)};
    return (sn_trs){sn_pose_position(pose, joint), sn_pose_rotation(pose, joint),
                    sn_mat3_determinant(axes) < 0 ? sn_vec3_negate(scale) : scale};
}

static sn_quat parent_rotation(const sn_pose *pose, int joint)
{
    int parent = pose->skeleton->parents[joint];
    return parent == SN_NO_JOINT ? SN_QUAT_IDENTITY : sn_pose_rotation(pose, parent);
}

static void write_position(sn_pose *pose, int joint, sn_vec3 position)
{
    int parent = pose->skeleton->parents[joint];
    if (parent != SN_NO_JOINT)
        position = sn_mat3_apply(sn_mat3_inverse(axes_of(pose, parent)),
                                 sn_vec3_sub(position, sn_pose_position(pose, parent)));
    pose->resting &= ~sn_block_bit(joint / SN_POSE_LANES);
    sn_lane_set_position(pose->local, joint, position);
}

// The half turn that negative scales put between a joint's local rotation and the one read from its matrix.
static sn_quat turn_of_scale(sn_vec3 scale)
{
    bool x = scale.x < 0, y = scale.y < 0, z = scale.z < 0;
    if (x == y && y == z)
        return SN_QUAT_IDENTITY;
    return (sn_quat){y == z ? 1.0f : 0, x == z ? 1.0f : 0, x == y ? 1.0f : 0, 0};
}

// Undoes sn_pose_rotation under a parent that shears: the Y axis points as asked, and X is in the plane
// asked.
static sn_quat rotation_under_shear(sn_mat3 parent, sn_quat rotation)
{
    sn_mat3 inverse = sn_mat3_inverse(sn_mat3_determinant(parent) < 0 ? sn_mat3_scale(parent, -1) : parent);
    sn_mat3 axes = sn_mat3_mul(inverse, sn_mat3_from_quat(rotation));
    sn_vec3 y = sn_vec3_normalize(axes.y), z = sn_vec3_normalize(sn_vec3_cross(sn_vec3_normalize(axes.x), y));
    return sn_quat_from_mat3((sn_mat3){sn_vec3_cross(y, z), y, z});
}

static void write_rotation(sn_pose *pose, int joint, sn_quat rotation)
{
    int parent = pose->skeleton->parents[joint];
    sn_quat local = parent != SN_NO_JOINT && sn_matrix_distorts(&pose->model[parent])
                        ? rotation_under_shear(axes_of(pose, parent), rotation)
                        : sn_quat_relative(parent_rotation(pose, joint), rotation);
    local = sn_quat_mul(local, turn_of_scale(sn_pose_local(pose, joint).scale));
    sn_lane_set_rotation(pose->local, joint, sn_quat_normalize(local));
}

void sn_pose_set_position(sn_pose *pose, int joint, sn_vec3 position)
{
    write_position(pose, joint, position);
    sn_pose_update_subtree(pose, joint);
}

// The axis of a turn, as the joint's parent sees it. A mirror reverses the sense of a turn.
static sn_vec3 axis_in_parent(const sn_pose *pose, int joint, sn_vec3 axis)
{
    int parent = pose->skeleton->parents[joint];
    if (parent == SN_NO_JOINT)
        return axis;
    sn_mat3 axes = axes_of(pose, parent);
    sn_vec3 squares = {sn_vec3_length_squared(axes.x), sn_vec3_length_squared(axes.y),
                       sn_vec3_length_squared(axes.z)};
    if (!(sn_vec3_largest(squares) < 1.0001f * sn_vec3_smallest(squares)))
        return sn_quat_unrotate(sn_pose_rotation(pose, parent), axis);
    float sense = sn_mat3_determinant(axes) < 0 ? -1 : 1;
    return sn_vec3_scale(sn_mat3_apply_transposed(axes, axis), sense / sqrtf(squares.x));
}

void sn_pose_turn_local(sn_pose *pose, int joint, sn_quat turn)
{
    sn_vec3 axis = axis_in_parent(pose, joint, sn_quat_vector(turn));
    sn_quat local =
        sn_quat_mul((sn_quat){axis.x, axis.y, axis.z, turn.w}, sn_lane_rotation(pose->local, joint));
    sn_lane_set_rotation(pose->local, joint, sn_quat_normalize(local));
}

void sn_pose_rotate_joint(sn_pose *pose, int joint, sn_quat turn)
{
    sn_pose_turn_local(pose, joint, turn);
    sn_pose_update_joint(pose, joint);
}

void sn_pose_rotate(sn_pose *pose, int joint, sn_quat turn)
{
    sn_pose_turn_local(pose, joint, turn);
    sn_pose_update_subtree(pose, joint);
}

void sn_pose_place_joint(sn_pose *pose, int joint, const sn_vec3 *position, sn_quat rotation)
{
    if (position)
        write_position(pose, joint, *position);
    write_rotation(pose, joint, rotation);
    sn_pose_update_joint(pose, joint);
}

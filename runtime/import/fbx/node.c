#include "import/fbx/node.h"

#include "import/fbx/skin.h"

#include <math.h>

// Scales closer than this are one scale: baked clips have such noise, and the difference cannot be seen.
#define UNIFORM_SCALE 1e-3f

// Each order of FBX's, from the axis that turns first.
static sn_quat from_euler(sn_vec3 degrees, int order)
{
    static const int axes[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
    sn_quat rotation = SN_QUAT_IDENTITY;
    for (int i = 0; i < 3; i++) {
        int axis = axes[order][i];
        float radians = fmodf(sn_vec3_at(degrees, axis), 720) * (SN_PI / 180);
        rotation = sn_quat_mul(sn_quat_axis_angle(sn_v3(axis == 0, axis == 1, axis == 2), radians), rotation);
    }
    return rotation;
}

static void set_constants(sn_fbx_curve *curves, sn_vec3 value)
{
    for (int axis = 0; axis < 3; axis++)
        curves[axis].constant = sn_vec3_at(value, axis);
}

static int choice(const sn_fbx_object *model, const char *name, int count, int fallback)
{
    double number = sn_fbx_number(model, name, fallback);
    return number >= 0 && number < count ? (int)number : fallback;
}

sn_fbx_node sn_fbx_node_of(const sn_fbx_object *model, const sn_fbx_node *parent)
{
    static const sn_fbx_object plain;
    sn_fbx_node node = {.model = model,
                        .parent = parent,
                        .pre_rotation = SN_QUAT_IDENTITY,
                        .post_rotation = SN_QUAT_IDENTITY};
    model = model ? model : &plain;
    node.inheritance = parent ? (sn_fbx_inheritance)choice(model, "InheritType", 3, SN_FBX_SCALE_AS_USUAL)
                              : SN_FBX_SCALE_AS_USUAL;
    if (sn_fbx_number(model, "RotationActive", 1) != 0 &&
        sn_fbx_number(model, "RotationSpaceForLimitOnly", 0) == 0) {
        node.rotation_order = choice(model, "RotationOrder", 6, 0);
        node.pre_rotation = from_euler(sn_fbx_vector(model, "PreRotation", 0), 0);
        node.post_rotation = from_euler(sn_fbx_vector(model, "PostRotation", 0), 0);
    }
    node.rotation_offset = sn_fbx_vector(model, "RotationOffset", 0);
    node.rotation_pivot = sn_fbx_vector(model, "RotationPivot", 0);
    node.scaling_offset = sn_fbx_vector(model, "ScalingOffset", 0);
    node.scaling_pivot = sn_fbx_vector(model, "ScalingPivot", 0);
    set_constants(node.curves + SN_FBX_TRANSLATION, sn_fbx_vector(model, "Lcl Translation", 0));
    set_constants(node.curves + SN_FBX_ROTATION, sn_fbx_vector(model, "Lcl Rotation", 0));
    set_constants(node.curves + SN_FBX_SCALING, sn_fbx_vector(model, "Lcl Scaling", 1));
    return node;
}

bool sn_fbx_node_read_curves(sn_fbx_node *node, const sn_fbx *fbx, const sn_fbx_object *stack)
{
    return !node->model ||
           (sn_fbx_read_curves(fbx, stack, node->model, "Lcl Translation", node->curves + SN_FBX_TRANSLATION,
                               3) &&
            sn_fbx_read_curves(fbx, stack, node->model, "Lcl Rotation", node->curves + SN_FBX_ROTATION, 3) &&
            sn_fbx_read_curves(fbx, stack, node->model, "Lcl Scaling", node->curves + SN_FBX_SCALING, 3));
}

static sn_vec3 vector_at(const sn_fbx_curve *curves, double time)
{
    return sn_v3(sn_fbx_curve_at(&curves[0], time), sn_fbx_curve_at(&curves[1], time),
                 sn_fbx_curve_at(&curves[2], time));
}

// What a node takes from those above it, to apply along its own axes.
static sn_vec3 inherited_scale(const sn_fbx_node *node, double time)
{
    sn_vec3 scale = sn_vec3_splat(1);
    for (; node->inheritance != SN_FBX_SCALE_AS_USUAL; node = node->parent)
        if (node->inheritance == SN_FBX_SCALE_ALONG_OWN_AXES)
            scale = sn_vec3_mul(scale, vector_at(node->parent->curves + SN_FBX_SCALING, time));
    return scale;
}

// T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1, as the FBX SDK's manual gives it.
static sn_trs own_transform(const sn_fbx_node *node, double time)
{
    sn_vec3 scale = vector_at(node->curves + SN_FBX_SCALING, time);
    sn_quat turn = from_euler(vector_at(node->curves + SN_FBX_ROTATION, time), node->rotation_order);
    sn_quat rotation =
        sn_quat_mul(sn_quat_mul(node->pre_rotation, turn), sn_quat_inverse(node->post_rotation));
    sn_vec3 scaled = sn_vec3_add(node->scaling_offset,
                                 sn_vec3_sub(node->scaling_pivot, sn_vec3_mul(scale, node->scaling_pivot)));
    sn_vec3 turned = sn_vec3_add(node->rotation_pivot,
                                 sn_quat_rotate(rotation, sn_vec3_sub(scaled, node->rotation_pivot)));
    sn_vec3 offset = sn_vec3_add(node->rotation_offset, turned);
    return (sn_trs){sn_vec3_add(vector_at(node->curves + SN_FBX_TRANSLATION, time), offset), rotation, scale};
}

// What a parent has scaled to nothing stays so.
static float reciprocal(float scale)
{
    return fabsf(scale) > 1e-6f ? 1 / scale : 1;
}

sn_fbx_pose sn_fbx_split_pose_at(const sn_fbx_node *node, double time)
{
    sn_fbx_pose pose = {own_transform(node, time), sn_vec3_splat(1)};
    if (node->inheritance == SN_FBX_SCALE_AS_USUAL)
        return pose;
    sn_vec3 parent = sn_vec3_mul(vector_at(node->parent->curves + SN_FBX_SCALING, time),
                                 inherited_scale(node->parent, time));
    pose.compensation = sn_v3(reciprocal(parent.x), reciprocal(parent.y), reciprocal(parent.z));
    pose.local.scale = sn_vec3_mul(pose.local.scale, inherited_scale(node, time));
    return pose;
}

sn_fbx_pose sn_fbx_pose_at(const sn_fbx_node *node, double time)
{
    sn_fbx_pose pose = sn_fbx_split_pose_at(node, time);
    sn_vec3 undo = pose.compensation;
    sn_mat3 turn = sn_mat3_from_quat(pose.local.rotation), scale = sn_mat3_diagonal(undo);
    sn_mat3 difference = sn_mat3_add(sn_mat3_mul(scale, turn), sn_mat3_scale(sn_mat3_mul(turn, scale), -1));
    for (int axis = 0; axis < 3; axis++) {
        sn_vec3 column = sn_mat3_apply(difference, sn_v3(axis == 0, axis == 1, axis == 2));
        if (sn_vec3_length(column) > UNIFORM_SCALE * fabsf(sn_vec3_at(undo, axis)))
            return pose;
    }
    pose.local.scale = sn_vec3_mul(pose.local.scale, undo);
    pose.compensation = sn_vec3_splat(1);
    return pose;
}

sn_affine sn_fbx_geometric_transform(const sn_fbx_object *model)
{
    return sn_affine_from_trs((sn_trs){sn_fbx_vector(model, "GeometricTranslation", 0),
                                       from_euler(sn_fbx_vector(model, "GeometricRotation", 0), 0),
                                       sn_fbx_vector(model, "GeometricScaling", 1)});
}

static bool is_ever_shown(const sn_fbx *fbx, const sn_fbx_object *model)
{
    bool is_shown = sn_fbx_number(model, "Visibility", 1) != 0;
    SN_FBX_FOR_MEMBERS (link, model, "AnimationCurveNode") {
        const sn_fbx_object *stack = link->object->owner ? link->object->owner->owner : NULL;
        sn_fbx_curve curve = {0};
        if (!stack || !sn_fbx_text_is(link->property, "Visibility") ||
            !sn_fbx_read_curves(fbx, stack, model, "Visibility", &curve, 1))
            continue;
        if (curve.varies)
            SN_IMPORTER_WARN(fbx->importer, "clips do not hide or show \"%.100s\"", model->name);
        is_shown |= curve.varies || sn_fbx_curve_at(&curve, 0) != 0;
    }
    return is_shown;
}

// Animators hide a skeleton to see its skin, and Blender then exports the skin below a hidden node.
bool sn_fbx_is_hidden(const sn_fbx *fbx, const sn_fbx_node *node)
{
    for (; node && node->model; node = node->parent) {
        if (!is_ever_shown(fbx, node->model))
            return true;
        if (sn_fbx_is_skinned(node->model) || sn_fbx_number(node->model, "Visibility Inheritance", 1) == 0 ||
            (node->parent && node->parent->model && sn_fbx_is(node->parent->model, "LimbNode")))
            break;
    }
    return false;
}

// A model's place relative to its parent, at rest or at a time in a clip.
#pragma once

#include "import/fbx/curve.h"

// FBX's InheritType.
typedef enum sn_fbx_inheritance {
    SN_FBX_SCALE_ALONG_OWN_AXES, // the parent's scale applies after this node's rotation, and so never shears
                                 // it
    SN_FBX_SCALE_AS_USUAL,
    SN_FBX_SCALE_COMPENSATED, // the parent's own scale moves this node and does not scale it, as with Maya's
                              // joints
} sn_fbx_inheritance;

enum { SN_FBX_TRANSLATION = 0, SN_FBX_ROTATION = 3, SN_FBX_SCALING = 6, SN_FBX_CURVE_COUNT = 9 };

typedef struct sn_fbx_node {
    const sn_fbx_object *model;       // NULL for one that Assimp made up
    const struct sn_fbx_node *parent; // or NULL
    sn_fbx_inheritance inheritance;
    int rotation_order;
    sn_quat pre_rotation, post_rotation;
    sn_vec3 rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
    sn_fbx_curve curves[SN_FBX_CURVE_COUNT]; // constant, until a clip's are read into a copy of the node
} sn_fbx_node;

// Applied in the order: scale, rotation, compensation, position.
typedef struct sn_fbx_pose {
    sn_trs local;
    sn_vec3 compensation; // undoes a parent's scale where that cannot be part of `local`; else ones
} sn_fbx_pose;

sn_fbx_node sn_fbx_node_of(const sn_fbx_object *model, const sn_fbx_node *parent);
bool sn_fbx_node_read_curves(sn_fbx_node *node, const sn_fbx *fbx, const sn_fbx_object *stack);

sn_fbx_pose sn_fbx_pose_at(const sn_fbx_node *node, double time);

// The same, with the parent's scale always in `compensation`, so that it changes smoothly with time.
sn_fbx_pose sn_fbx_split_pose_at(const sn_fbx_node *node, double time);

// Moves a model's own meshes, and not its children.
sn_affine sn_fbx_geometric_transform(const sn_fbx_object *model);

// Whether the file hides the model's meshes, and no clip shows them.
bool sn_fbx_is_hidden(const sn_fbx *fbx, const sn_fbx_node *node);

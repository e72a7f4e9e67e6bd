// The description that a model is built from: a scene as a file or a script gives it. Nothing in it is
// trusted; sn_model_create checks every index and number.
#pragma once

#include <sinew/animation/clip.h>
#include <sinew/core/error.h>
#include <sinew/model/model.h>

#include <stddef.h>

// Spring bones, in the scene's units. None of the numbers but `pull` may be negative.
typedef struct sn_source_spring {
    float stiffness; // a tip's acceleration towards the pose, for each radian that its bone has swung
    float damping;   // 1/s, of its motion against the pose
    float drag;      // 1/s, of its motion through the air
    sn_vec3 pull;    // an acceleration in the world
    float radius;
    bool collide;
} sn_source_spring;

typedef struct sn_source_node {
    const char *name; // NULL or "": "#" and its index
    int parent;       // any other node, or -1
    sn_trs local;
    const char *properties; // JSON, or NULL
    bool is_joint;          // even if no skin or clip uses it
    bool is_left_out;       // with all below it, as the nodes of another scene are
    const char
        *role; // one of sn_humanoid_role_name, or NULL. With no roles, a humanoid is found by its names
    const sn_source_spring *spring; // or NULL: it and all below it swing, and are joints
    sn_node_light light;
    sn_node_camera camera;
} sn_source_node;

typedef struct sn_source_skin {
    const int *nodes;
    const sn_affine *inverse_binds; // NULL: the vertices are in model space at the rest pose
    int node_count;
} sn_source_skin;

// Where a mesh's normals come from: its vertices, each triangle's own face, or the faces around each vertex.
typedef enum sn_source_normals { SN_NORMALS_GIVEN, SN_NORMALS_FLAT, SN_NORMALS_SMOOTH } sn_source_normals;

typedef struct sn_source_mesh {
    int node;
    int skin;     // or -1: the vertices are in the node's space
    int material; // or -1
    const sn_vertex *vertices;
    const sn_influences *influences; // with a skin: bones index its nodes; any order and any sum
    const uint32_t *indices;
    int vertex_count, triangle_count;
    sn_source_normals normals;
    const sn_morph_target *targets; // `vertices` are at weights of 0
    int target_count;
} sn_source_mesh;

typedef struct sn_model_source {
    const char *name;
    sn_trs root; // from the scene to metres and Y up; its scale is uniform
    const sn_source_node *nodes;
    const sn_source_skin *skins;
    const sn_source_mesh *meshes;
    const sn_material *materials;
    const sn_image *images;
    const sn_clip_def *clips; // a track's `joint` is a node. A clip with no name is "#" and its index
    const char *const *warnings;
    int node_count, skin_count, mesh_count, material_count, image_count, clip_count, warning_count;
    const sn_morph *morphs; // those of one node stand together. A name may be NULL
    int morph_count;
} sn_model_source;

// An empty scene.
sn_model_source sn_default_model_source(void);

// White, rough and opaque.
sn_material sn_default_material(void);

typedef struct sn_clip_rename {
    const char *from, *to;
} sn_clip_rename;

// Another model's clips: matched by joint name or, between different humanoid rigs, retargeted.
typedef struct sn_borrowed_clips {
    const sn_model *model;
    const sn_clip_rename *renames;
    int rename_count;
    bool only_renamed; // takes no clip but those in `renames`, which may keep their names
} sn_borrowed_clips;

typedef struct sn_model_options {
    float scale;
    float yaw;                   // radians about +Y, for a figure that was not made facing +Z
    const char *const *excluded; // nodes to leave out, with all below them
    const sn_borrowed_clips *borrowed;
    int excluded_count, borrowed_count;
} sn_model_options;

sn_model_options sn_default_model_options(void);

// Copies all that it needs. `options` may be NULL. Returns NULL with an error that names the cause.
sn_model *sn_model_create(const sn_model_source *source, const sn_model_options *options, sn_error *error);

// The same model with further options applied. `model` must outlive it.
sn_model *sn_model_create_variant(const sn_model *model, const sn_model_options *options, sn_error *error);

// A node's subtree as a model of its own, which `model` must outlive. The node is at the origin with its
// scale kept, so a body given the node's position and rotation in `model` shows it where it was.
sn_model *sn_model_create_part(const sn_model *model, int node, sn_error *error);

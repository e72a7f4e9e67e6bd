// The description that a model is built from: a scene as a file or a script gives it. Nothing in it is
// trusted; sn_model_create checks every index and number.
#pragma once

#include <sinew/core/error.h>
#include <sinew/model/model.h>

#include <stddef.h>

typedef struct sn_source_node {
    const char *name; // NULL or "": "#" and its index
    int parent;       // any other node, or -1
    sn_trs local;
    const char *properties; // JSON, or NULL
    bool is_joint;          // even if no skin or clip uses it
} sn_source_node;

typedef struct sn_source_skin {
    const int *nodes;
    const sn_affine *inverse_binds; // NULL: the vertices are in model space at the rest pose
    int node_count;
} sn_source_skin;

typedef struct sn_source_mesh {
    int node;
    int skin;     // or -1: the vertices are in the node's space
    int material; // or -1
    const sn_vertex *vertices;
    const sn_influences *influences; // with a skin: bones index its nodes; any order and any sum
    const uint32_t *indices;
    int vertex_count, triangle_count;
    bool has_normals; // else they are made: smooth across shared vertices
} sn_source_mesh;

typedef enum sn_source_channel { SN_SOURCE_POSITION, SN_SOURCE_ROTATION, SN_SOURCE_SCALE } sn_source_channel;
typedef enum sn_source_curve { SN_SOURCE_LINEAR, SN_SOURCE_STEP, SN_SOURCE_CUBIC } sn_source_curve;

typedef struct sn_source_track {
    int node;
    sn_source_channel channel;
    sn_source_curve curve;
    int key_count;
    const float *times;  // seconds, in order
    const float *values; // 3 a key, or 4 for a rotation. A cubic key has three such: in-tangent, value, out-tangent
} sn_source_track;

typedef struct sn_source_clip {
    const char *name; // NULL or "": "#" and its index
    float duration;   // seconds
    const sn_source_track *tracks;
    const sn_model_event *events;
    int track_count, event_count;
} sn_source_clip;

typedef struct sn_model_source {
    const char *name;
    sn_trs root; // from the scene to metres and Y up
    const sn_source_node *nodes;
    const sn_source_skin *skins;
    const sn_source_mesh *meshes;
    const sn_material *materials;
    const sn_image *images;
    const sn_source_clip *clips;
    const char *const *warnings;
    int node_count, skin_count, mesh_count, material_count, image_count, clip_count, warning_count;
} sn_model_source;

// An empty scene.
sn_model_source sn_model_source_default(void);

// White, rough and opaque.
sn_material sn_material_default(void);

typedef struct sn_clip_rename {
    const char *from, *to;
} sn_clip_rename;

// Another model's clips: matched by joint name or, between different humanoid rigs, retargeted.
typedef struct sn_borrowed_clips {
    const sn_model *model;
    const sn_clip_rename *renames;
    int rename_count;
} sn_borrowed_clips;

typedef struct sn_model_options {
    float scale;
    const char *const *excluded; // nodes to leave out, with all below them
    const sn_borrowed_clips *borrowed;
    int excluded_count, borrowed_count;
} sn_model_options;

sn_model_options sn_model_options_default(void);

// Copies all that it needs. `options` may be NULL. Returns NULL with an error that names the cause.
sn_model *sn_model_create(const sn_model_source *source, const sn_model_options *options, sn_error *error);

// A node's subtree as a model of its own, which `model` must outlive. The node is at the origin with its
// scale kept, so a body given the node's position and rotation in `model` shows it where it was.
sn_model *sn_model_create_part(const sn_model *model, int node, sn_error *error);

// A loaded model as plain, immutable data: read its fields, never write them.
//
// Model space is the file's scene with its root transforms, its units and the `scale` option applied:
// metres, Y up. The skeleton holds the joints alone. Nodes that never move, and uniform scales such as an
// exporter's 0.01, are folded into them, so a root joint's local space is model space and joints are at
// scale 1 unless the file stretches or animates them.
//
// Every mesh has one of two forms, whatever the file held:
//   static   `influences` is NULL and the vertices are in model space.
//   skinned  a vertex is the weighted sum of  joint_matrix[bone.joint] * bone.inverse_bind * vertex  over its
//            influences, where joint_matrix is in model space. A mesh parented to a joint has this form too.
// All meshes share one list of bones, so a character needs one palette of matrices.
#pragma once

#include <sinew/core/math.h>
#include <sinew/model/affine.h>
#include <sinew/model/humanoid.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sn_clip;
struct sn_clip_set;
struct sn_skeleton;

enum { SN_MAX_INFLUENCES = 8 };

typedef struct sn_image {
    int width, height;
    const uint8_t *pixels; // sRGB and straight alpha, 4 bytes each, rows from the top: uv (0, 0) is the first
} sn_image;

typedef enum sn_alpha_mode { SN_ALPHA_OPAQUE, SN_ALPHA_MASK, SN_ALPHA_BLEND } sn_alpha_mode;
typedef enum sn_wrap_mode { SN_WRAP_REPEAT, SN_WRAP_CLAMP, SN_WRAP_MIRROR } sn_wrap_mode;

// A material's images besides that of its base colour, as glTF defines them.
typedef enum sn_map_kind {
    SN_MAP_NORMAL,    // in tangent space, with green up
    SN_MAP_ROUGHNESS, // green multiplies the roughness, and blue the metalness
    SN_MAP_OCCLUSION, // red is the share of the sky's light that arrives
    SN_MAP_EMISSION,  // sRGB, unlike the others; multiplies `emissive`
    SN_MAP_COUNT
} sn_map_kind;

// All zero is none.
typedef struct sn_material_map {
    bool is_used;
    bool nearest;
    bool uses_second_uv;
    int image; // its index in the model's images
    sn_wrap_mode wrap[2];
    float uv_matrix[2][3]; // from the vertices' coordinates to the image's
    float strength;        // of a normal or an occlusion map
} sn_material_map;

// An image as it is, repeating, at the coordinates of the base colour.
sn_material_map sn_default_material_map(int image);

typedef struct sn_material {
    float color[4];    // linear; multiplies the image and the vertex colours
    float emissive[3]; // linear
    float metallic, roughness;
    int image; // the base colour's index in the model's images, or -1
    sn_wrap_mode wrap[2];
    sn_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool nearest; // magnify the image without filtering
    bool double_sided;
    bool unlit;
    sn_material_map maps[SN_MAP_COUNT];
    const char *name;       // the file's, or NULL
    const char *properties; // the file's custom properties as JSON, or NULL
    uint64_t tag;           // the caller's own
} sn_material;

typedef struct sn_vertex {
    sn_vec3 position;
    sn_vec3 normal;
    float uv[2];
    uint8_t color[4]; // linear; white where the file has none
    float second_uv[2];
    int8_t tangent[4]; // of 127, and then the sign of the bitangent; all zero where the file has none
} sn_vertex;

// Heaviest first, summing to 1. Unused places have bone 0 and weight 0.
typedef struct sn_influences {
    uint16_t bones[SN_MAX_INFLUENCES];
    float weights[SN_MAX_INFLUENCES];
} sn_influences;

typedef struct sn_bone {
    int joint;              // in the skeleton
    sn_affine inverse_bind; // from a mesh's vertices to the joint's space
    sn_affine rest;         // its matrix at the rest pose: the palette for drawing a model that has no pose
} sn_bone;

// A weight that changes the shape of a node's meshes. Morphs of different nodes may have the same name.
typedef struct sn_morph {
    const char *name; // the file's, or "#" and its index among the node's
    int node;
    float default_weight;
} sn_morph;

// What a weight of 1 adds to a vertex, before it is skinned.
typedef struct sn_morph_offset {
    uint32_t vertex;
    sn_vec3 position, normal;
} sn_morph_offset;

// What one morph does to one mesh. Only the vertices that it changes are listed.
typedef struct sn_morph_target {
    int morph;
    const sn_morph_offset *offsets;
    int offset_count;
} sn_morph_target;

// Triangles of one material. A node with several materials has several meshes.
typedef struct sn_mesh {
    int node;     // the node that holds it, and names it
    int material; // always valid
    int joint;    // the joint that it is parented to, as a sword or a helmet is; else -1
    int vertex_count, triangle_count;
    int influence_count; // the most that any vertex uses: 0 when static
    const sn_vertex *vertices;
    const sn_influences *influences; // one per vertex, or NULL
    const sn_vec3 *rest_positions;   // one per vertex: model space, at the rest pose
    const uint32_t *indices;         // three per triangle, anticlockwise
    sn_aabb bounds;                  // of rest_positions

    const sn_morph_target *targets; // `vertices` and `rest_positions` are at the default weights
    int target_count;
    const float *target_reaches; // metres: the farthest that each target moves a vertex, at the rest pose
    bool has_own_normals;        // else they were made from the triangles, and are made again when it morphs
} sn_mesh;

typedef enum sn_node_light_type {
    SN_NODE_LIGHT_NONE,
    SN_NODE_LIGHT_POINT,
    SN_NODE_LIGHT_SPOT,
    SN_NODE_LIGHT_DIRECTIONAL
} sn_node_light_type;

// As in glTF's KHR_lights_punctual. It shines along its node's -Z, and no scale changes it.
typedef struct sn_node_light {
    sn_node_light_type type;
    float color[3];                 // linear
    float intensity;                // candela, or lux for a directional one
    float range;                    // metres; 0 for no limit
    float inner_angle, outer_angle; // of a spot, in radians from its axis
} sn_node_light;

// It looks along its node's -Z.
typedef struct sn_node_camera {
    float fov;    // vertical, in radians; 0 when there is no camera, or an orthographic one
    float aspect; // width over height, or 0
    float height; // of an orthographic camera's view, in metres; otherwise 0
} sn_node_camera;

typedef struct sn_node {
    const char *name;       // the file's. Joints' are unique: a repeat gets "#" and its index added
    int parent;             // an earlier node, or -1
    int joint;              // the joint that it is, or -1
    sn_trs local;           // relative to its parent, at rest
    sn_affine rest;         // in model space, at rest
    const char *properties; // the file's custom properties as JSON, or NULL
    bool has_mesh;
    sn_node_light light;
    sn_node_camera camera;
} sn_node;

typedef struct sn_model_clip {
    const char *name;
    const struct sn_clip *clip;
} sn_model_clip;

// Spring bones that come with a model. The fields are those of sn_spring_def.
typedef struct sn_model_spring {
    int root;
    float hertz, damping, drag;
    sn_vec3 pull;
    float radius;
    bool collide;
} sn_model_spring;

typedef struct sn_model {
    const char *name; // its path, for messages

    const struct sn_skeleton *skeleton; // NULL when there are no joints
    const struct sn_clip_set *clip_set; // of `clips`, in their order; NULL when there are no joints
    const int *joint_nodes;             // the node of each joint
    const sn_transform *joint_rests;    // each joint in model space, at rest
    int joint_count;
    sn_humanoid humanoid;

    const sn_node *nodes;
    const sn_mesh *meshes;
    const sn_bone *bones;
    const sn_material *materials;
    const sn_image *images;
    const sn_model_clip *clips;
    const char *const *warnings; // whole sentences, without the model's name
    int node_count, mesh_count, bone_count, material_count, image_count, clip_count, warning_count;

    sn_aabb bounds; // of the meshes at rest; of the joints, when there is no mesh

    const sn_model_spring *springs; // none is below another
    int spring_count;

    struct sn_model_storage *storage; // private

    const sn_morph *morphs;
    int morph_count;
} sn_model;

// Nothing may use the model afterwards: no character, snapshot or part of it. NULL is allowed.
void sn_model_destroy(sn_model *model);

// Roughly the bytes that it holds.
size_t sn_model_size(const sn_model *model);

// Each returns an index, or -1. Of a joint and a mesh with one name, sn_model_find_node finds the joint.
int sn_model_find_node(const sn_model *model, const char *name);
int sn_model_find_mesh_node(const sn_model *model, const char *name); // the mesh, of those two
int sn_model_find_joint(const sn_model *model, const char *name);
int sn_model_find_clip(const sn_model *model, const char *name);
int sn_model_find_morph(const sn_model *model, const char *name); // the first of that name

// Whether a node is `ancestor` or lies below it.
bool sn_model_node_is_under(const sn_model *model, int node, int ancestor);

// A humanoid's turn from +Z about +Y, to the nearest quarter turn, since a rest pose may be a little twisted.
// 0 for any other model.
float sn_model_facing(const sn_model *model);

// Every joint in model space, `time` seconds into a clip as it was authored, root motion included. Time is
// clamped to the clip, and clip -1 is the rest pose. `joints` has room for joint_count. Returns false when
// out of memory.
bool sn_model_sample(const sn_model *model, int clip, float time, sn_affine *joints);

// Any node in model space, given every joint's matrix in model space.
sn_affine sn_model_node_matrix(const sn_model *model, int node, const sn_affine *joints);

// Where a mesh's vertex is in model space, given every joint's matrix in model space.
sn_vec3 sn_model_skin_vertex(const sn_model *model, const sn_mesh *mesh, int vertex, const sn_affine *joints);

// Every morph's weight, with `clip` and `time` as for sn_model_sample. `weights` has room for morph_count.
void sn_model_sample_morphs(const sn_model *model, int clip, float time, float *weights);

// sn_model_skin_vertex for each vertex of a mesh, after morphing. `weights` has one for each of the model's
// morphs, or is NULL for the defaults.
void sn_model_skin_mesh(const sn_model *model, const sn_mesh *mesh, const float *weights,
                        const sn_affine *joints, sn_vec3 *points);

// Writes a mesh's vertices at these weights, not yet skinned. The normals are not of unit length.
void sn_model_morph_mesh(const sn_model *model, const sn_mesh *mesh, const float *weights,
                         sn_vertex *vertices);

// All of a model's triangles in model space at the rest pose, for collision shapes.
typedef struct sn_model_triangles {
    sn_vec3 *points;   // one for each distinct position, so that neighbouring triangles share their edges
    uint32_t *indices; // three per triangle, anticlockwise; none names a point twice
    int point_count, triangle_count;
} sn_model_triangles;

// Returns false when out of memory.
bool sn_model_triangles_create(const sn_model *model, sn_model_triangles *triangles);
void sn_model_triangles_destroy(sn_model_triangles *triangles);

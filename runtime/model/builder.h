// A model under construction. The stages below run in order, each filling its part of `model`.
#pragma once

#include "model/arena.h"
#include "model/warnings.h"

#include <sinew/model/source.h>

struct sn_model_storage {
    sn_arena arena; // holds the model itself, and its source unless it shares that of `whole`
    sn_model_source source;
    sn_trs root;             // the source's, after the scale option and a part's placing
    const int *source_nodes; // by the model's node
    sn_clip_def *clip_defs;  // by clip, with tracks in the skeleton's space: what another model borrows
    sn_clip **clips;
    size_t clip_bytes;
    sn_skeleton *skeleton;
    struct sn_clip_set *clip_set;
    struct sn_joint_skin *skins; // by joint
    bool is_skinned;             // and not made mostly of rigid parts
    sn_warnings warnings;
    float yaw;          // all that options have turned it by
    int own_clip_count; // the clips after these are borrowed
    bool is_part;
};

// Scales uniformly, then rotates, then translates. Unlike a general sn_trs, two of these make a third.
typedef struct sn_similarity {
    sn_vec3 position;
    sn_quat rotation;
    float scale;
} sn_similarity;

// What is worked out for each node of the source.
typedef struct sn_node_plan {
    const char *name;
    sn_affine rest;      // in model space
    sn_similarity above; // from its parent's space to that of the nearest joint above it, or to model space
    float own_scale;     // the uniform part of a joint's rest scale, which is moved out of the skeleton
    int node;            // in the model, or -1 if it is left out
    int joint;           // the joint that it is, or -1
    int carrier;         // the joint that it is or lies nearest below, or -1
    bool is_bone;        // a joint of a rig, and not merely an object with keyframes
    bool is_kept, is_joint, is_ordered, swings;
} sn_node_plan;

typedef struct sn_model_builder {
    sn_model *model;
    struct sn_model_storage *storage;
    const sn_model_source *source;
    const sn_model_options *options;
    const sn_model *whole; // for a part or a variant: the model that it is made from
    int part_node;         // a part's root there, or -1
    sn_node_plan *plans;   // by source node
    int *order;            // source nodes, parents first
    int *morphs;           // by source morph: the model's, or -1 if it is left out
    sn_node *nodes;        // the model's, writable
    sn_model_clip *clips;  // likewise
    sn_arena *arena;       // lasts as long as the model
    sn_arena *scratch;     // lasts until it is built
    sn_error *error;
} sn_model_builder;

#define SN_BUILDER_WARN(builder, ...) \
    sn_warnings_add(&(builder)->storage->warnings, (builder)->arena, __VA_ARGS__)

bool sn_build_nodes(sn_model_builder *builder);
bool sn_build_skeleton(sn_model_builder *builder);
bool sn_build_morphs(sn_model_builder *builder);
bool sn_build_meshes(sn_model_builder *builder);
bool sn_build_humanoid(sn_model_builder *builder);
bool sn_build_clips(sn_model_builder *builder);
bool sn_graft_loose_parts(sn_model_builder *builder);
bool sn_build_outline(sn_model_builder *builder);
bool sn_build_springs(sn_model_builder *builder);
bool sn_build_borrowed_clips(sn_model_builder *builder);

// Whether this clip of `owner` is left out for a borrowed one of its name. The mannequin's clips give way, so
// that a new one in a later release cannot clash with a game's own.
bool sn_clip_gives_way(const sn_model_builder *builder, const sn_model *owner, const char *name);
bool sn_build_clip_set(sn_model_builder *builder);

static inline const sn_source_node *sn_source_of_joint(const sn_model_builder *builder, int joint)
{
    return &builder->source->nodes[builder->storage->source_nodes[builder->model->joint_nodes[joint]]];
}

// Each joint's skin, without its outline.
bool sn_measure_skins(sn_model_builder *builder);

// Counts the loose joints that belong on others. If there are any, `hosts` gets that joint, or -1, for each.
bool sn_find_hosts(sn_model_builder *builder, int *hosts, int *count);

// A joint's scale as the skeleton has it, given the file's.
sn_vec3 sn_plan_joint_scale(const sn_node_plan *plan, sn_vec3 scale);

// Adds a clip whose tracks name joints and live as long as the model.
bool sn_builder_add_clip(sn_model_builder *builder, const sn_clip_def *def);

// As sn_model_create, but takes over the arena that holds the source, also on failure, and copies nothing.
sn_model *sn_model_adopt(const sn_model_source *source, sn_arena *arena, const sn_model_options *options,
                         sn_error *error);

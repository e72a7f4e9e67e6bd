// The morphs' part in building a model's meshes and clips.
#pragma once

#include "model/builder.h"

#include <sinew/animation/clip_set.h>

// Moves the vertices to where the default weights put them.
bool sn_apply_default_weights(sn_model_builder *builder, sn_source_mesh *mesh);

// Gives a built mesh the targets of its source. `matrices` took each vertex of `placed` to the mesh's own.
// `placed` is `source` with its normals made, which may have given each corner a vertex of its own.
bool sn_build_targets(sn_model_builder *builder, const sn_source_mesh *source, const sn_source_mesh *placed,
                      const sn_affine *matrices, const sn_bone *bones, sn_mesh *mesh);

// Turns a source clip's morph tracks into those of the morphs that the model keeps.
bool sn_keep_morph_tracks(sn_model_builder *builder, sn_clip_def *def);

// Gives `def` the tracks of another model's clip, for the morphs of the same names.
bool sn_borrow_morph_tracks(sn_model_builder *builder, const sn_model *lender, const sn_clip_def *from,
                            sn_clip_def *def);

// The model's morphs for its clip set, or NULL when out of memory.
const sn_set_morph *sn_list_set_morphs(sn_model_builder *builder);

bool sn_models_share_a_morph(const sn_model *a, const sn_model *b);

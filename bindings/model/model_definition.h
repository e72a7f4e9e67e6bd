// Reads the table of a model that a script builds, into a source: what its joints, clips and meshes share.
#pragma once

#include <lua.h>

#include <sinew/model/source.h>

typedef struct model_definition {
    lua_State *L;
    int kept;          // a list of the buffers and strings that the source points to
    int joint_indices; // a table from each joint's name to its index
    int joint_count;
    sn_source_node *nodes; // the joints, then one for each mesh
} model_definition;

// What these two return lasts until the model is built. A NULL name gives NULL.
void *definition_new_array(const model_definition *self, size_t count, size_t item_size);
const char *definition_keep_name(const model_definition *self, const char *name);

int definition_check_joint(const model_definition *self, int index, const char *what);

void definition_read_clips(const model_definition *self, int table, sn_model_source *source);
void definition_read_meshes(const model_definition *self, int list, sn_model_source *source);

// Reads a mesh's table of morphs, and adds them to the source's.
void definition_read_targets(const model_definition *self, int table, const char *label, sn_source_mesh *mesh,
                             sn_model_source *source);

// Reads a clip's table of morph tracks. The meshes must have been read.
void definition_read_morph_tracks(const model_definition *self, int table, const char *label,
                                  const sn_model_source *source, sn_clip_def *clip);

// Reads a list of key times, and sets `count`.
const float *definition_read_times(const model_definition *self, int list, const char *label, int *count);

// Pushes the label of a part of something, for errors.
const char *push_part_label(lua_State *L, const char *whole, const char *part);

// Checks that a list has `count` values: as many as there are of `each`.
void check_one_for_each(lua_State *L, int list, const char *what, int count, const char *each);

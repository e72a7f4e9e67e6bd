// Some of a model's nodes as a rigid model of their own: what a body of a level is drawn with.
#pragma once

#include "model/arena.h"

#include <sinew/model/source.h>

// Describes the meshes of `nodes` at rest, seen from the position and rotation of the node `origin`. Each
// becomes one node of the piece, in order, and its triangles that have no three corners are dropped. The
// source shares the model's materials, images and vertices, so the model must outlive what is made of it.
// Copies of one mesh at one scale give equal sources, wherever they stand.
bool sn_describe_piece(const sn_model *model, int origin, const int *nodes, int node_count, sn_arena *arena,
                       sn_model_source *piece);

// Sets bit (1 << channel) of `channels[node]` for each sn_track_channel that changes during a clip.
void sn_model_find_keyed_nodes(const sn_model *model, int clip, uint8_t *channels);

// A node in model space during a clip. Only it and its ancestors are worked out, as a level may have a clip
// for each of hundreds of nodes.
sn_affine sn_model_place_node(const sn_model *model, int node, int clip, float time);

// If a clip turns a node under an uneven scale, so that its shape changes, the node above that has that
// scale. Else -1.
int sn_model_find_stretcher(const sn_model *model, int node, int clip);

// Gives a source's nodes their names, places and clips, once Assimp has given their hierarchy and meshes.
#pragma once

#include "import/fbx/node.h"

typedef struct sn_fbx_rig {
    const sn_fbx *fbx;
    sn_source_node *source_nodes; // writable, with room for twice as many
    sn_fbx_node *nodes;           // by source node, at rest
    int node_count;
    const sn_fbx_object **channels; // by the source's morph; NULL for one that clips leave alone
} sn_fbx_rig;

// The source's nodes come parents first, and have the names that Assimp knows them by, which this replaces.
bool sn_fbx_read_nodes(sn_fbx_rig *rig, const sn_fbx *fbx, sn_source_node *source_nodes);

// A node that undoes its parent's stretch gets another node above it, at the end of the source's, to do that.
bool sn_fbx_read_motion(const sn_fbx_rig *rig);

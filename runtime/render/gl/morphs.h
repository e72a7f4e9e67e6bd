// A frame's morphed vertices on the GPU. A morphed item has a key of its own, and so a vertex array of its
// own, whose positions and normals can be pointed here without disturbing the plain mesh.
#pragma once

#include "render/gl/frame.h"

void sn_upload_morphed(GLuint buffer, const sn_draw_list *list);

// The item's vertex array must be bound.
void sn_point_at_morphed(GLuint buffer, const sn_mesh_item *item);

static inline bool sn_is_morphed(const sn_mesh_item *item)
{
    return item->key.owner == SN_KEY_MORPHED_MESH;
}

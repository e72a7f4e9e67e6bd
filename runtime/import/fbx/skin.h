// What Assimp does not tell, or tells wrongly, of a model's skin.
#pragma once

#include "import/fbx/document.h"

// Finds the matrix from a model's space to that of a bone which skins it, as it was when they were bound.
bool sn_fbx_find_inverse_bind(const sn_fbx *fbx, const sn_fbx_object *model, const sn_fbx_object *bone,
                              sn_affine *matrix);

bool sn_fbx_is_skinned(const sn_fbx_object *model);

// Warns of what is not played as the file means it.
void sn_fbx_warn_of_skin(const sn_fbx *fbx, const sn_fbx_object *model);

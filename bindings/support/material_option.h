// The option `material` of bodies, characters, meshes and draw calls. presentation/ makes the materials.
#pragma once

#include "simulation/materials.h"
#include "support/options.h"

// sn_material_choice: a material, or a table of them by the names of meshes, with the one for the rest first.
// A list that it has read lasts as long as the stack.
extern const option_type OPTION_MATERIALS;

extern const option_type OPTION_ONE_MATERIAL; // sn_handle

// Raises an error if a list that has just been read names what the model lacks. `model` may be NULL.
void check_material_names(lua_State *L, const sn_material_choice *choice, const sn_model *model);

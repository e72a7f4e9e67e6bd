// Models as Lua values. The sn_model behind one is outside the heap and lasts as long as the game's model
// store, so the simulation and its snapshots may point to it.
#pragma once

#include <sinew/animation/clip_set.h>
#include <sinew/model/model.h>

#include "support/object.h"

extern const object_kind MODEL_KIND;

// A model's user values: the shapes made from it, each made once, and again when its file is saved.
enum { MODEL_SLOT_HULL = OBJECT_FIRST_SLOT, MODEL_SLOT_MESH, MODEL_SLOT_END };

// The value's model as it is now: saving its file gives the same value a new one.
const sn_model *check_model(lua_State *L, int index, const char *what);
// NULL unless the value is a model.
const sn_model *to_model(lua_State *L, int index);

// The events of the clips of the model at `index`, which last as long as the state. NULL if it has no joints.
sn_clip_events *model_clip_events(lua_State *L, int index);

// Pushes the value that holds a model, or nil and returns false.
bool push_model(lua_State *L, const sn_model *model);

// For the reloader. With `saved` these read the files on disk. Without it, they update a restored snapshot to
// the models of the last successful reload.
bool models_need_reload(lua_State *L, bool saved);
// Gives the new model to each model's value and to the objects that use it, and pushes a list of the files
// that changed. Raises an error if one cannot be loaded. Follow it with models_end_reload either way.
void models_reload(lua_State *L, bool saved);
void models_end_reload(lua_State *L, bool accepted);

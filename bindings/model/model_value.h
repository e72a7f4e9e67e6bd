// What the files that bind models share.
#pragma once

#include "model/model.h"
#include "model/model_store.h"

typedef struct model_value {
    model_entry *entry;
    const sn_model *model;
    sn_clip_events *events;
} model_value;

model_value *check_model_value(lua_State *L, int index, const char *what);

model_store *model_store_of(lua_State *L);

// Pushes an entry's value, which is made on first use. A NULL entry raises the error.
void push_model_entry(lua_State *L, model_entry *entry, const sn_error *error);

// Pushes the list of every model's value, oldest first.
void push_model_values(lua_State *L);

// Gives a value the model that its entry has now.
void model_value_refresh(lua_State *L, int index);

// Reads a script's table of joints, clips and meshes.
model_entry *check_model_definition(lua_State *L, int index);

// sinew.model
int model_new(lua_State *L);

// Gives each table in the list of nodes on top of the stack its light, sun, camera and materials.
void add_node_fixtures(lua_State *L, const sn_model *model);

// Likewise the clips that move it.
void add_node_clips(lua_State *L, const sn_model *model);

int model_piece(lua_State *L);
int model_place(lua_State *L);

// The index of the clip named by the string at `index`.
int check_clip(lua_State *L, int index, const sn_model *model);

// Pushes a file's custom properties, which may be NULL, as a table.
void push_properties(lua_State *L, const char *json);

// Pushes the value of some JSON, or nil.
void push_json(lua_State *L, const char *text);

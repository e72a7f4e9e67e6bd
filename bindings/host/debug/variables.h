// Values as the editor shows them: a line of text each, which may open into more.
#pragma once

#include "host/debug/inspection.h"

// Each answers a question.
int answer_scopes(lua_State *L);
int answer_variables(lua_State *L);

// Pushes the line of text for a value, and returns it.
const char *push_description(lua_State *L, int index);

// Gives a variable or an evaluation the value's type, and the reference that opens it if it has parts.
void add_type_and_reference(lua_State *L, int index, cJSON *object);

// Runs Lua from the editor as if it were written inside a call that is under way.
#pragma once

#include "host/debug/inspection.h"

// Answers a question.
int answer_evaluate(lua_State *L);

// Evaluates a breakpoint's condition from the hook of `L`, and leaves the game as it was. False if it fails.
bool evaluate_condition(instance *running, lua_State *L, const char *condition, bool *holds, sn_error *error);

// Likewise for the parts of a logpoint's message, which it joins in `text`.
bool evaluate_message(instance *running, lua_State *L, const char *parts, char *text, size_t size,
                      sn_error *error);

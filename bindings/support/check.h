// Reads arguments, or raises an error that gives the script's file and line. `what` names the argument in it:
// "main.lua:3: radius must be a number, not a string".
//
// Nothing here runs a metamethod. Errors jump past C clean-up, so check everything before acquiring anything.
#pragma once

#include <float.h>
#include <lua.h>

#include <sinew/core/error.h>
#include <sinew/core/math.h>

// Takes a printf format. The place is that of the nearest call in the game's own scripts.
_Noreturn void raise_error(lua_State *L, const char *format, ...) SN_PRINTF(2, 3);

// Whether a lua_Debug's short_src names a script inside the executable.
bool is_built_in_script(const char *source);

// Pushes "file:line: " for that place, or an empty string.
void push_script_location(lua_State *L);

// "`what` must be `expected`, not <the value at index>".
_Noreturn void raise_type_error(lua_State *L, int index, const char *what, const char *expected);

// Raises a runtime call's refusal: `check_success(L, sn_body_update(..., &error), &error);`
static inline void check_success(lua_State *L, bool succeeded, const sn_error *error)
{
    if (!succeeded)
        raise_error(L, "%s", error->message);
}

// Strings are not taken for numbers, nor numbers for strings. NaN and infinity are refused.
double check_number(lua_State *L, int index, const char *what);
_Noreturn void raise_not_a_float(lua_State *L, int index, const char *what);
static inline float check_float(lua_State *L, int index, const char *what)
{
    double value = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : (double)NAN;
    if (!(fabs(value) <= (double)FLT_MAX))
        raise_not_a_float(L, index, what);
    return (float)value;
}
float check_float_in(lua_State *L, int index, const char *what, float low, float high);
float opt_float(lua_State *L, int index, const char *what, float fallback);
int check_int_in(lua_State *L, int index, const char *what, int low, int high);
bool check_boolean(lua_State *L, int index, const char *what);
// Refuses a string with a zero byte in it.
const char *check_string(lua_State *L, int index, const char *what);
void check_function(lua_State *L, int index, const char *what);
void check_table(lua_State *L, int index, const char *what);
// Returns the length of a table that must be a list of at most `limit` values, with no other keys.
int check_list(lua_State *L, int index, const char *what, int limit);
// Returns the string's place among `names`, which end with NULL.
int check_choice(lua_State *L, int index, const char *what, const char *const *names);

// Reads a list of exactly `count` numbers. `form` shows what is expected, as in "{ low, high }".
void check_floats(lua_State *L, int index, const char *what, const char *form, float *out, int count);

// Ends a function that returns one number.
static inline int return_number(lua_State *L, double value)
{
    lua_pushnumber(L, value);
    return 1;
}

// Pushes the short decimal that the float stands for, so that a setting of 0.3 reads back as 0.3.
void push_float(lua_State *L, float value);
// Pushes a list of those.
void push_floats(lua_State *L, const float *values, int count);

// Pushes a zeroed block that the collector frees, for arrays that an error must not leak.
void *push_buffer(lua_State *L, size_t count, size_t item_size);

// Pushes a string, or if memory runs out returns false and pushes the error, for the caller to raise once it
// has freed the bytes.
bool try_push_bytes(lua_State *L, const void *bytes, size_t size);

// Reads a table of options into a struct. One row describes each option, and gives its errors and hints:
//
//     static const option LIGHT_OPTIONS[] = {
//         {"position", &OPTION_VEC3, offsetof(light_def, position), .required = true},
//         {"type", &OPTION_CHOICE, offsetof(light_def, type), LIGHT_TYPE_NAMES},
//         {0},
//     };
//     light_def def = default_light_def();
//     read_options(L, 1, "sinew.light", LIGHT_OPTIONS, &def);
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct option option;

// `value` points to the row's field. `index` is absolute, and the value there is nil only if `takes_nil`.
typedef struct option_type {
    void (*read)(lua_State *L, int index, const option *row, void *value);
    void (*push)(lua_State *L, const option *row, const void *value); // NULL if it is never a property
    bool takes_nil;                                                   // its property can be set to nil
} option_type;

struct option {
    const char *name;
    const option_type *type;
    size_t offset;
    const void *detail; // what the type says below
    bool required;
    bool fixed; // as a property, it can be read and not set
};

typedef struct option_range {
    float low, high;
} option_range;

extern const option_type OPTION_BOOLEAN; // bool
extern const option_type OPTION_FLOAT;   // float; detail: an option_range, or NULL
extern const option_type OPTION_INT;     // int; detail: an option_range, or NULL
extern const option_type OPTION_STRING;  // const char *, valid while the stack is
extern const option_type OPTION_CHOICE;  // an enum; detail: its names in order, ending with NULL
extern const option_type OPTION_VEC3;    // sn_vec3
extern const option_type OPTION_QUAT;    // sn_quat
extern const option_type OPTION_TABLE;   // a struct; detail: its rows, with offsets within it
// These three are an int: the value's place on the stack, for the caller to use. Start it at 0.
extern const option_type OPTION_ANY;
extern const option_type OPTION_ANY_TABLE;
extern const option_type OPTION_FUNCTION;

extern const option_range RANGE_NOT_NEGATIVE, RANGE_POSITIVE, RANGE_ZERO_TO_ONE;

// Reads the options that are present, in the order of the rows, and leaves their values on the stack. `what`
// names the table in errors. Any other key is an error.
void read_options(lua_State *L, int index, const char *what, const option *rows, void *def);

// The same, but the table may be nil or left out.
void opt_options(lua_State *L, int index, const char *what, const option *rows, void *def);

// The same as read_options, for a table that also holds a list, which is left to the caller.
void read_options_beside_list(lua_State *L, int index, const char *what, const option *rows, void *def);

// The Lua values that stand for things in the engine. An object_kind describes each type in tables.
//
// A kind with `destroy` is an engine object: it lives until :destroy(), belongs to the current owner, and has
// .alive, .name, .data and .character. A kind without is a plain value, such as a shape, that is collected.
#pragma once

#include <lauxlib.h>
#include <stdalign.h>

#include <sinew/core/handle.h>

#include "support/members.h"
#include "support/options.h"

typedef struct object_kind object_kind;

typedef struct object {
    uint32_t tag;          // tells it from other userdata
    uint16_t heard_events; // bit n is set while event n has a handler
    bool destroyed;
    const object_kind *kind;
    sn_handle handle;                   // null if the runtime has none for it
    alignas(8) unsigned char payload[]; // the kind's own, zeroed
} object;

// User values. An engine object's own start at OBJECT_FIRST_SLOT, and so do a plain value's.
enum { OBJECT_NAME = 1, OBJECT_DATA, OBJECT_CHARACTER, OBJECT_HANDLERS, OBJECT_FIRST_SLOT };

enum { OBJECT_TAG = 0x4f626a65, OBJECT_MAX_DEF_SIZE = 1024 };

// The hooks that take `index` find the object's Lua value there.
struct object_kind {
    const char *name;
    size_t payload_size;
    int slot_count; // its own user values

    const luaL_Reg *methods;     // each list ends with a NULL name, and may be NULL
    const property *properties;  // a setter runs only where the world may change
    const luaL_Reg *metamethods; // beyond __index, __newindex and __tostring
    const char *const *events;   // at most 16; gives it :on

    // Options that are properties too. Reading one describes the object into a zeroed struct of at most
    // OBJECT_MAX_DEF_SIZE bytes; setting one changes that field and updates. A row whose name is already a
    // member, or whose type cannot push, is passed over.
    const option *options;
    void (*describe)(lua_State *L, int index, void *def);
    void (*update)(lua_State *L, int index, const void *def);

    // Ends the runtime's side. Called once, already marked as destroyed.
    void (*destroy)(lua_State *L, int index);
    // For what the runtime can end by itself, as a joint goes with its body. May be NULL.
    bool (*exists)(lua_State *L, const object *self);
    // Called when heard_events has changed. May be NULL.
    void (*handlers_changed)(lua_State *L, int index);
    // For what only marks its place with an attachment: it is taken up, or let go. May be NULL.
    void (*attach)(lua_State *L, int index, sn_handle attachment, bool on);
};

// Makes the kind's metatable. Call it once for each state, before anything below.
void object_kind_register(lua_State *L, const object_kind *kind);
// Adds members that another file implements. Either list may be NULL.
void object_kind_extend(lua_State *L, const object_kind *kind, const luaL_Reg *methods,
                        const property *properties);

// Pushes a new value with a null handle. Make it before the runtime's side, so that running out of memory
// leaks nothing.
object *object_push_new(lua_State *L, const object_kind *kind);

// Brings an engine object into the game: the current owner adopts it and, unless the handle is null, it is
// kept and can be found by the handle. With a null handle, whoever makes it must keep it.
void object_activate(lua_State *L, int index, sn_handle handle);

// The same without an owner, for the value of something that the runtime made, such as a limb. It may be
// dead.
void object_register(lua_State *L, int index, sn_handle handle);

// Pushes the object with this handle, or nil and returns false. A destroyed one is found until the events
// that its end caused have been delivered.
bool object_push_by_handle(lua_State *L, const object_kind *kind, sn_handle handle);

// Call once after each step's events, to let go of destroyed objects that no event can name any more.
void objects_forget_destroyed(lua_State *L);

// NULL unless the value is of that kind, alive or not. A NULL kind matches any.
static inline object *to_object(lua_State *L, int index, const object_kind *kind)
{
    object *self = lua_touserdata(L, index);
    bool is_object = self && lua_rawlen(L, index) >= sizeof(object) && self->tag == OBJECT_TAG;
    return is_object && (!kind || self->kind == kind) ? self : NULL;
}
// Raises an error unless it is of that kind and alive. `what` is "self" for a method's own object.
object *check_object(lua_State *L, int index, const object_kind *kind, const char *what);
// For a method that changes the world: check_may_change, then check_object on the first argument.
object *check_self_to_change(lua_State *L, const object_kind *kind);

bool object_is_alive(lua_State *L, const object *self);

// What :destroy() does, without the check of the phase. Does nothing the second time.
void object_destroy(lua_State *L, int index);

// The options "name" and "data", to be kept in the object. A def holds one, and has OBJECT_LABEL_OPTIONS
// among its rows.
typedef struct object_labels {
    const char *name;
    int data;
} object_labels;

#define OBJECT_LABEL_OPTIONS(def_type, field)                                                \
    {"name", &OPTION_STRING, offsetof(def_type, field) + offsetof(object_labels, name)},     \
    {                                                                                        \
        "data", &OPTION_ANY_TABLE, offsetof(def_type, field) + offsetof(object_labels, data) \
    }

void object_set_labels(lua_State *L, int index, object_labels labels);

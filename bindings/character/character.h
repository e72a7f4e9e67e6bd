// Characters as Lua values.
#pragma once

#include <sinew/character/cast.h>
#include <sinew/character/character.h>

#include "support/object.h"

extern const object_kind ATTACHMENT_KIND, CHARACTER_KIND;

typedef enum character_event {
    CHARACTER_CONTACT,
    CHARACTER_SEPARATE,
    CHARACTER_FILTER,
    CHARACTER_STATE,
    CHARACTER_CLIP_EVENT,
    CHARACTER_LAND,
    CHARACTER_SETTLE,
    CHARACTER_POSE,
    CHARACTER_CRUSH,
    CHARACTER_STAGGER,
    CHARACTER_FALL,
} character_event;

// A character's user values.
enum {
    CHARACTER_SLOT_MODEL = OBJECT_FIRST_SLOT,
    CHARACTER_SLOT_MACHINE,
    CHARACTER_SLOT_GROUP,
    CHARACTER_SLOT_PARAMS,
    CHARACTER_SLOT_LAYERS,
    CHARACTER_SLOT_END,
};

// Unchecked: for a value that is known to be a character, as in a property's getter.
sn_character_id character_at(lua_State *L, int index);
sn_character_id check_character(lua_State *L, int index, const char *what);
// For a method that changes the world: the character at index 1.
sn_character_id check_character_to_change(lua_State *L);

// Pushes a character's value, or nil and returns false. A destroyed one is still found until its last events
// are delivered.
bool push_character(lua_State *L, sn_character_id character);

// The index of the joint named by the string at `index`. An unknown name raises an error with a hint.
int check_joint(lua_State *L, int index, const sn_model *model, const char *what);

// If it is a ragdoll, and the first of its model, says where that model fits badly.
void advise_on_ragdoll(lua_State *L, sn_character_id character);

// Calls a broken grip's handlers, and destroys its value.
void deliver_grip_break(lua_State *L, sn_grip_id grip);

// Calls the handlers of the cast's events.
void deliver_character_events(lua_State *L);

#pragma once

#include <sinew/physics/body.h>

#include "support/object.h"

extern const object_kind BODY_KIND;

typedef enum body_event {
    BODY_CONTACT,
    BODY_SEPARATE,
    BODY_ENTER,
    BODY_EXIT,
    BODY_FILTER,
    BODY_SLEEP,
    BODY_WAKE,
    BODY_LOST,
    BODY_IMPACT,
} body_event;

sn_body_id check_body(lua_State *L, int index, const char *what);

// Pushes a body's value, making one for a body that the runtime created. The body may be destroyed already,
// so the caller gives `owner`, from the event or from sn_body_owner.
void push_body(lua_State *L, sn_body_id body, uint64_t owner);

// The same, but pushes the character for a character's capsule.
void push_collider(lua_State *L, sn_body_id body, uint64_t owner);

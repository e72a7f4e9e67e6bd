// object:on(event, handler), and calling the handlers. An event is its place in its kind's `events`.
#pragma once

#include "support/object.h"

extern const object_kind SUBSCRIPTION_KIND;

// A subscription's user values.
enum {
    SUBSCRIPTION_TARGET = OBJECT_FIRST_SLOT,
    SUBSCRIPTION_HANDLER,
    SUBSCRIPTION_OWNER,
    SUBSCRIPTION_SLOT_END
};

// The method :on.
int object_on(lua_State *L);

// Ask first, to avoid making arguments for no one.
static inline bool object_hears(const object *self, int event)
{
    return (self->heard_events >> event) & 1;
}

// Calls each handler with the object at `index` and the arguments on top of the stack, which it pops.
// Handlers run oldest first, each under the owner that subscribed; one that is added meanwhile waits for the
// next event. Returns false if any returned false. Their errors pass through.
bool object_emit(lua_State *L, int index, int event, int argument_count);

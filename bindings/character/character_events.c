// Carries the cast's events to their Lua handlers.
#include "character/character.h"
#include "character/character_animation.h"
#include "physics/body.h"
#include "physics/physics_events.h"
#include "support/events.h"
#include "support/game.h"
#include "support/vectors.h"

// Pushes the object, or nil, and returns whether it is alive and has a handler for the event.
static bool push_listener(lua_State *L, const object_kind *kind, sn_handle handle, int event)
{
    if (!object_push_by_handle(L, kind, handle))
        return false;
    const object *self = lua_touserdata(L, -1);
    return object_hears(self, event) && object_is_alive(L, self);
}

static void tell_character(lua_State *L, const sn_character_event *event)
{
    bool begins = event->type == SN_CHARACTER_CONTACT;
    int heard = begins ? CHARACTER_CONTACT : CHARACTER_SEPARATE;
    if (!push_listener(L, &CHARACTER_KIND, event->character.handle, heard))
        return;
    int self = lua_gettop(L);
    push_collider(L, event->other, event->other_owner);
    if (begins)
        push_contact(L, event->point, event->normal, event->speed, event->impulse, event->other_part, 0);
    if (begins && !sn_owner_is_capsule(event->body_owner)) {
        push_body(L, event->body, event->body_owner);
        lua_setfield(L, -2, "limb");
    }
    object_emit(L, self, heard, begins ? 2 : 1);
}

// A body's contacts with a limb come from the world's events. Those with a capsule are delivered here.
static void tell_other_body(lua_State *L, const sn_character_event *event)
{
    bool begins = event->type == SN_CHARACTER_CONTACT;
    int heard = begins ? BODY_CONTACT : BODY_SEPARATE;
    if (!sn_owner_is_capsule(event->body_owner) || !push_listener(L, &BODY_KIND, event->other.handle, heard))
        return;
    int self = lua_gettop(L);
    push_character(L, event->character);
    if (begins)
        push_contact(L, event->point, sn_vec3_negate(event->normal), event->speed, event->impulse, 0,
                     event->other_part);
    object_emit(L, self, heard, begins ? 2 : 1);
}

static void tell_sensor(lua_State *L, const sn_character_event *event)
{
    int heard = event->type == SN_CHARACTER_ENTER ? BODY_ENTER : BODY_EXIT;
    if (!push_listener(L, &BODY_KIND, event->other.handle, heard))
        return;
    push_character(L, event->character);
    object_emit(L, -2, heard, 1);
}

// For an event that has no arguments.
static void announce(lua_State *L, const sn_character_event *event, int heard)
{
    if (push_listener(L, &CHARACTER_KIND, event->character.handle, heard))
        object_emit(L, -1, heard, 0);
}

static void deliver(lua_State *L, const sn_character_event *event)
{
    switch (event->type) {
    case SN_CHARACTER_STATE:
        advise_on_ragdoll(L, event->character);
        deliver_animation_event(L, event);
        break;
    case SN_CHARACTER_CLIP:
        deliver_animation_event(L, event);
        break;
    case SN_CHARACTER_CONTACT:
    case SN_CHARACTER_SEPARATE:
        tell_character(L, event);
        tell_other_body(L, event);
        break;
    case SN_CHARACTER_ENTER:
    case SN_CHARACTER_EXIT:
        tell_sensor(L, event);
        break;
    case SN_CHARACTER_LAND:
        if (!push_listener(L, &CHARACTER_KIND, event->character.handle, CHARACTER_LAND))
            break;
        lua_pushnumber(L, event->speed);
        object_emit(L, -2, CHARACTER_LAND, 1);
        break;
    case SN_CHARACTER_CRUSH:
        if (!push_listener(L, &CHARACTER_KIND, event->character.handle, CHARACTER_CRUSH))
            break;
        push_collider(L, event->other, event->other_owner);
        push_vec3(L, event->normal);
        object_emit(L, -3, CHARACTER_CRUSH, 2);
        break;
    case SN_CHARACTER_GRIP_BREAK:
        deliver_grip_break(L, event->grip);
        break;
    case SN_CHARACTER_SETTLE:
        announce(L, event, CHARACTER_SETTLE);
        break;
    case SN_CHARACTER_STAGGER:
        announce(L, event, CHARACTER_STAGGER);
        break;
    case SN_CHARACTER_FALL:
        announce(L, event, CHARACTER_FALL);
        break;
    }
}

void deliver_character_events(lua_State *L)
{
    int top = lua_gettop(L);
    uint32_t count;
    const sn_character_event *events = sn_cast_events(cast_of(L), &count);
    for (uint32_t i = 0; i < count; i++) {
        deliver(L, &events[i]);
        lua_settop(L, top);
    }
}

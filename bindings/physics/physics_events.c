#include "physics/physics_events.h"

#include <string.h>

#include <sinew/character/cast.h>
#include <sinew/physics/events.h>
#include <sinew/physics/world.h>

#include "physics/body.h"
#include "physics/joint.h"
#include "physics/open.h"
#include "physics/shape.h"
#include "support/events.h"
#include "support/game.h"
#include "support/vectors.h"

void push_contact(lua_State *L, sn_vec3 point, sn_vec3 normal, float speed, float impulse, uint32_t part,
                  uint32_t own_part)
{
    lua_createtable(L, 0, 8);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "body");
    push_vec3(L, point);
    lua_setfield(L, -2, "point");
    push_vec3(L, normal);
    lua_setfield(L, -2, "normal");
    lua_pushnumber(L, speed);
    lua_setfield(L, -2, "speed");
    lua_pushnumber(L, impulse);
    lua_setfield(L, -2, "impulse");
    set_part(L, "part", part);
    set_part(L, "own_part", own_part);
}

// Pushes the body, or nil, and returns whether it is alive and has a handler for the event.
static bool push_listener(lua_State *L, sn_body_id body, body_event event)
{
    if (!object_push_by_handle(L, &BODY_KIND, body.handle))
        return false;
    const object *self = lua_touserdata(L, -1);
    return object_hears(self, event) && object_is_alive(L, self);
}

static void tell_of_other(lua_State *L, body_event event, sn_body_id self, sn_body_id other, uint64_t owner)
{
    if (!push_listener(L, self, event))
        return;
    push_body(L, other, owner);
    object_emit(L, -2, event, 1);
}

static void tell_of_contact(lua_State *L, const sn_physics_event *event, bool is_a)
{
    if (!push_listener(L, is_a ? event->a : event->b, BODY_CONTACT))
        return;
    push_body(L, is_a ? event->b : event->a, is_a ? event->owner_b : event->owner_a);
    push_contact(L, event->point, is_a ? event->normal : sn_vec3_negate(event->normal), event->speed,
                 event->impulse, is_a ? event->part_b : event->part_a, is_a ? event->part_a : event->part_b);
    object_emit(L, -3, BODY_CONTACT, 2);
}

static void tell_of_impact(lua_State *L, const sn_physics_event *event)
{
    if (!push_listener(L, event->a, BODY_IMPACT))
        return;
    push_collider(L, event->b, event->owner_b);
    push_contact(L, event->point, event->normal, event->speed, event->impulse, event->part_b, event->part_a);
    object_emit(L, -3, BODY_IMPACT, 2);
}

static bool tell_body(lua_State *L, sn_body_id body, body_event event)
{
    if (!push_listener(L, body, event))
        return false;
    object_emit(L, -1, event, 0);
    return true;
}

static void report_crowding(lua_State *L, const sn_physics_event *event)
{
    if (game_of(L)->silent)
        return;
    push_collider(L, event->a, event->owner_a);
    sn_warn("more pairs of bodies overlap than there is memory for, so %s and others will pass through "
            "things; spread them out",
            luaL_tolstring(L, -1, NULL));
}

static void report_lost_body(lua_State *L, const sn_physics_event *event)
{
    if (tell_body(L, event->a, BODY_LOST) || game_of(L)->silent)
        return;
    push_collider(L, event->a, event->owner_a);
    sn_warn("%s fell out of the world and has been stopped; destroy it sooner, or in its \"lost\" event",
            luaL_tolstring(L, -1, NULL));
}

static void report_broken_joint(lua_State *L, const sn_physics_event *event)
{
    if (!object_push_by_handle(L, &JOINT_KIND, event->joint.handle))
        return;
    object_emit(L, -1, JOINT_BREAK, 0);
    object_destroy(L, -1);
}

static void deliver(lua_State *L, const sn_physics_event *event)
{
    bool has_capsule = sn_owner_is_capsule(event->owner_a) || sn_owner_is_capsule(event->owner_b);
    switch (event->type) {
    case SN_EVENT_CONTACT:
        if (has_capsule)
            break;
        tell_of_contact(L, event, true);
        tell_of_contact(L, event, false);
        break;
    case SN_EVENT_IMPACT:
        tell_of_impact(L, event);
        break;
    case SN_EVENT_SEPARATE:
        if (has_capsule)
            break;
        tell_of_other(L, BODY_SEPARATE, event->a, event->b, event->owner_b);
        tell_of_other(L, BODY_SEPARATE, event->b, event->a, event->owner_a);
        break;
    case SN_EVENT_ENTER:
    case SN_EVENT_EXIT:
        if (sn_handle_is_null(sn_owner_character(event->owner_b).handle))
            tell_of_other(L, event->type == SN_EVENT_ENTER ? BODY_ENTER : BODY_EXIT, event->a, event->b, 0);
        break;
    case SN_EVENT_WAKE:
    case SN_EVENT_SLEEP:
        tell_body(L, event->a, event->type == SN_EVENT_WAKE ? BODY_WAKE : BODY_SLEEP);
        break;
    case SN_EVENT_LOST:
        report_lost_body(L, event);
        break;
    case SN_EVENT_CROWDED:
        report_crowding(L, event);
        break;
    case SN_EVENT_JOINT_BREAK:
        report_broken_joint(L, event);
        break;
    }
}

void deliver_physics_events(lua_State *L)
{
    int top = lua_gettop(L);
    uint32_t count;
    const sn_physics_event *events = sn_world_events(world_of(L), &count);
    for (uint32_t i = 0; i < count; i++) {
        deliver(L, &events[i]);
        lua_settop(L, top);
    }
}

typedef struct filter_call {
    sn_body_id self, other;
    sn_vec3 normal;
    bool collides;
} filter_call;

// Bodies and characters both have the event, each under its own number.
static int ask_filter_handlers(lua_State *L)
{
    filter_call *call = lua_touserdata(L, 1);
    push_collider(L, call->self, sn_body_owner(world_of(L), call->self));
    const object *self = lua_touserdata(L, 2);
    for (int event = 0; self && self->kind->events[event]; event++) {
        if (strcmp(self->kind->events[event], "filter") != 0)
            continue;
        push_collider(L, call->other, sn_body_owner(world_of(L), call->other));
        push_vec3(L, call->normal);
        call->collides = object_emit(L, 2, event, 2);
    }
    return 0;
}

static bool filter_contact(void *user, sn_body_id self, sn_body_id other, sn_vec3 normal)
{
    filter_call call = {self, other, normal, .collides = true};
    call_in_step(user, ask_filter_handlers, &call);
    return call.collides;
}

void open_physics_events(lua_State *L)
{
    sn_world_set_filter(world_of(L), filter_contact, game_of(L));
}

// An object's OBJECT_HANDLERS holds a list of subscriptions for each event. A list is replaced and never
// edited, so that handlers may subscribe and cancel while it is being walked.
#include "support/events.h"

#include "core/assert.h"
#include "support/check.h"
#include "support/game.h"
#include "support/owner.h"

typedef struct subscription {
    int event;
    const object *target; // kept alive by the user value
} subscription;

static const subscription *subscription_of(const object *self)
{
    return (const subscription *)self->payload;
}

static void push_handlers(lua_State *L, int target)
{
    if (lua_getiuservalue(L, target, OBJECT_HANDLERS) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, target, OBJECT_HANDLERS);
}

// Replaces an event's list with its subscriptions that are still alive, and the one at `added` unless that is
// 0.
static void rebuild_list(lua_State *L, int target, int event, int added)
{
    int top = lua_gettop(L), count = 0;
    lua_newtable(L);
    int list = top + 1, handlers = top + 2, old_list = top + 3;
    push_handlers(L, target);
    int old_count = lua_rawgeti(L, handlers, event + 1) == LUA_TTABLE ? (int)lua_rawlen(L, old_list) : 0;
    for (int i = 1; i <= old_count; i++) {
        lua_rawgeti(L, old_list, i);
        if (((object *)lua_touserdata(L, -1))->destroyed)
            lua_pop(L, 1);
        else
            lua_rawseti(L, list, ++count);
    }
    if (added) {
        lua_pushvalue(L, added);
        lua_rawseti(L, list, ++count);
    }
    lua_pushvalue(L, list);
    lua_rawseti(L, handlers, event + 1);
    lua_settop(L, top);

    object *self = lua_touserdata(L, target);
    if (object_hears(self, event) == (count > 0))
        return;
    SN_ASSERT(event >= 0 && event < 8 * (int)sizeof self->heard_events);
    self->heard_events ^= (uint16_t)(1u << event);
    if (self->kind->handlers_changed)
        self->kind->handlers_changed(L, target);
    lua_settop(L, top);
}

static void destroy_subscription(lua_State *L, int index)
{
    lua_getiuservalue(L, index, SUBSCRIPTION_TARGET);
    if (object_is_alive(L, lua_touserdata(L, -1)))
        rebuild_list(L, lua_gettop(L), subscription_of(lua_touserdata(L, index))->event, 0);
    lua_pushnil(L);
    lua_setiuservalue(L, index, SUBSCRIPTION_HANDLER);
}

static int subscription_cancel(lua_State *L)
{
    if (!to_object(L, 1, &SUBSCRIPTION_KIND))
        check_object(L, 1, &SUBSCRIPTION_KIND, "self");
    check_may_change(L);
    object_destroy(L, 1);
    return 0;
}

static bool subscription_exists(lua_State *L, const object *self)
{
    return object_is_alive(L, subscription_of(self)->target);
}

const object_kind SUBSCRIPTION_KIND = {
    .name = "subscription",
    .payload_size = sizeof(subscription),
    .slot_count = SUBSCRIPTION_SLOT_END - OBJECT_FIRST_SLOT,
    .methods = (const luaL_Reg[]){{"cancel", subscription_cancel}, {0}},
    .destroy = destroy_subscription,
    .exists = subscription_exists,
};

int object_on(lua_State *L)
{
    const object *target = check_self_to_change(L, NULL);
    if (!target->kind->events)
        raise_type_error(L, 1, "self", "an object with events");
    lua_settop(L, 3);
    int event = check_choice(L, 2, lua_pushfstring(L, "%s event", target->kind->name), target->kind->events);
    check_function(L, 3, "the handler");

    object *self = object_push_new(L, &SUBSCRIPTION_KIND);
    int index = lua_gettop(L);
    *(subscription *)self->payload = (subscription){event, target};
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, index, SUBSCRIPTION_TARGET);
    lua_pushvalue(L, 3);
    lua_setiuservalue(L, index, SUBSCRIPTION_HANDLER);
    owner_push_current(L);
    lua_setiuservalue(L, index, SUBSCRIPTION_OWNER);
    rebuild_list(L, 1, event, index);
    object_activate(L, index, SN_HANDLE_NULL);
    return 1;
}

bool object_emit(lua_State *L, int index, int event, int argument_count)
{
    index = lua_absindex(L, index);
    int first_argument = lua_gettop(L) - argument_count + 1;
    const object *self = lua_touserdata(L, index);
    bool accepted = true;
    if (object_hears(self, event)) {
        luaL_checkstack(L, argument_count + LUA_MINSTACK, "an event");
        lua_getiuservalue(L, index, OBJECT_HANDLERS);
        lua_rawgeti(L, -1, event + 1);
        int list = lua_gettop(L);
        for (int i = 1; !self->destroyed && lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_settop(L, list)) {
            if (((object *)lua_touserdata(L, -1))->destroyed)
                continue;
            lua_getiuservalue(L, list + 1, SUBSCRIPTION_OWNER);
            lua_getiuservalue(L, list + 1, SUBSCRIPTION_HANDLER);
            lua_pushvalue(L, index);
            for (int argument = 0; argument < argument_count; argument++)
                lua_pushvalue(L, first_argument + argument);
            owner_call(L, list + 2, argument_count + 1, 1);
            accepted &= !lua_isboolean(L, -1) || lua_toboolean(L, -1);
        }
    }
    lua_settop(L, first_argument - 1);
    return accepted;
}

// physics.raycast, raycast_all, shapecast and overlap.
#include <sinew/character/cast.h>
#include <sinew/character/ragdoll.h>
#include <sinew/physics/query.h>
#include <sinew/physics/world.h>

#include "physics/body.h"
#include "physics/collision_filter.h"
#include "physics/open.h"
#include "physics/query.h"
#include "physics/shape.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

enum { MAX_EXCEPTIONS = 1 << 16, USUAL_RESULTS = 64 };

#define LONGEST_CAST (4 * SN_MAX_COORDINATE)

typedef struct query {
    sn_query_filter filter;
    int except; // a stack index, or 0
    const sn_world *world;
    const sn_cast *cast;
    sn_handle *except_characters;
    int except_character_count;
} query;

static bool accept_body(void *user, sn_body_id body, uint64_t tag)
{
    (void)tag;
    const query *self = user;
    uint64_t owner = sn_body_owner(self->world, body);
    if (owner == 0)
        return true;
    for (int i = 0; i < self->except_character_count; i++)
        if (sn_handle_equal(self->except_characters[i], sn_owner_character(owner).handle))
            return false;
    return !sn_cast_hides_from_queries(self->cast, owner);
}

// Destroyed objects are allowed: a projectile may outlive whoever threw it.
static void read_exceptions(lua_State *L, query *self)
{
    int count = check_list(L, self->except, "except", MAX_EXCEPTIONS);
    sn_body_id *bodies = push_buffer(L, count, sizeof *bodies);
    self->filter.except = bodies;
    self->except_characters = push_buffer(L, count, sizeof(sn_handle));
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, self->except, i);
        const object *item = to_object(L, -1, NULL);
        if (item && item->kind == &BODY_KIND)
            bodies[self->filter.except_count++].handle = item->handle;
        else if (item && item->kind == game_of(L)->character_kind)
            self->except_characters[self->except_character_count++] = item->handle;
        else
            raise_type_error(L, -1, "each entry of except", "a body or a character");
        lua_pop(L, 1);
    }
}

static void read_filter(lua_State *L, int index, query *self)
{
    static const option rows[] = {
        {"categories", &OPTION_CATEGORIES, offsetof(query, filter.categories)},
        {"except", &OPTION_ANY_TABLE, offsetof(query, except)},
        {"sensors", &OPTION_BOOLEAN, offsetof(query, filter.sensors)},
        {0},
    };
    *self = (query){.filter = sn_default_query_filter(), .world = world_of(L), .cast = cast_of(L)};
    self->filter.accept = accept_body;
    self->filter.user = self;
    opt_options(L, index, "a query's filter", rows, self);
    if (self->except)
        read_exceptions(L, self);
    // During the step the broad phase may not be changed, and already holds every body.
    if (game_of(L)->phase == PHASE_PLAY)
        sn_world_prepare_queries(world_of(L));
}

static void push_hit(lua_State *L, const sn_query_hit *hit)
{
    lua_createtable(L, 0, 4);
    push_collider(L, hit->body, sn_body_owner(world_of(L), hit->body));
    lua_setfield(L, -2, "body");
    push_vec3(L, hit->point);
    lua_setfield(L, -2, "point");
    push_vec3(L, hit->normal);
    lua_setfield(L, -2, "normal");
    lua_pushnumber(L, hit->distance);
    lua_setfield(L, -2, "distance");
    set_part(L, "part", hit->part);
}

static int return_hit(lua_State *L, bool found, const sn_query_hit *hit)
{
    if (found)
        push_hit(L, hit);
    else
        lua_pushnil(L);
    return 1;
}

// No two points of the world are further apart than LONGEST_CAST.
static float check_distance(lua_State *L, int index)
{
    return sn_minf(check_float_in(L, index, "distance", RANGE_NOT_NEGATIVE.low, RANGE_NOT_NEGATIVE.high),
                   LONGEST_CAST);
}

int physics_raycast(lua_State *L)
{
    sn_vec3 origin = check_position(L, 1, "origin"), direction = check_direction(L, 2, "direction");
    float distance = check_distance(L, 3);
    query self;
    read_filter(L, 4, &self);
    sn_query_hit hit;
    return return_hit(L, sn_world_raycast(self.world, origin, direction, distance, &self.filter, &hit), &hit);
}

static int physics_raycast_all(lua_State *L)
{
    sn_vec3 origin = check_position(L, 1, "origin"), direction = check_direction(L, 2, "direction");
    float distance = check_distance(L, 3);
    query self;
    read_filter(L, 4, &self);

    sn_query_hit usual[USUAL_RESULTS], *hits = usual;
    uint32_t capacity = USUAL_RESULTS, count;
    while ((count = sn_world_raycast_all(self.world, origin, direction, distance, &self.filter, hits,
                                         capacity)) > capacity) {
        capacity = count;
        hits = push_buffer(L, capacity, sizeof *hits);
    }
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        push_hit(L, &hits[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int physics_shapecast(lua_State *L)
{
    const sn_shape *shape = check_shape(L, 1, "shape");
    sn_transform start = check_transform(L, 2);
    sn_vec3 direction = check_direction(L, 4, "direction");
    float distance = check_distance(L, 5);
    query self;
    read_filter(L, 6, &self);
    sn_query_hit hit;
    return return_hit(
        L, sn_world_shapecast(self.world, shape, start, direction, distance, &self.filter, &hit), &hit);
}

static int physics_overlap(lua_State *L)
{
    if (lua_gettop(L) == 3 && lua_istable(L, 3) &&
        lua_rawlen(L, 3) == 0) { // a filter, with no rotation before it
        lua_pushnil(L);
        lua_insert(L, 3);
    }
    const sn_shape *shape = check_shape(L, 1, "shape");
    sn_transform transform = check_transform(L, 2);
    query self;
    read_filter(L, 4, &self);

    sn_body_id usual[USUAL_RESULTS], *bodies = usual;
    uint32_t capacity = USUAL_RESULTS, count;
    while ((count = sn_world_overlap(self.world, shape, transform, &self.filter, bodies, capacity)) >
           capacity) {
        capacity = count;
        bodies = push_buffer(L, capacity, sizeof *bodies);
    }
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        push_collider(L, bodies[i], sn_body_owner(self.world, bodies[i]));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

void open_queries(lua_State *L)
{
    static const luaL_Reg functions[] = {{"raycast", physics_raycast},
                                         {"raycast_all", physics_raycast_all},
                                         {"shapecast", physics_shapecast},
                                         {"overlap", physics_overlap},
                                         {0}};
    module_add(L, "physics", functions, NULL);
}

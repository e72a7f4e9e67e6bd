// sinew.navmesh, and the value that it returns.
#include "navigation/navmesh_value.h"

#include "character/character.h"
#include "game/scene.h"
#include "navigation/navmesh_store.h"
#include "navigation/open.h"
#include "navigation/points.h"
#include "physics/body.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

enum { MAX_BODIES = 1 << 20, MAX_LINKS = 4096 };

// Copies of the lists that it was given. The doors are an array of shut_door.
enum { NAVMESH_FROM = OBJECT_FIRST_SLOT, NAVMESH_LINKS, NAVMESH_DOORS, NAVMESH_SLOT_END };

typedef struct navmesh_options {
    sn_walker walker;
    float cell;
    int from, links, doors;
    object_labels labels;
} navmesh_options;

typedef struct navmesh_value {
    float cell;            // as it was given
    uint64_t scene_serial; // see scenes_serial
} navmesh_value;

// A door, where it was when the mesh was asked for.
typedef struct shut_door {
    sn_body_id body;
    sn_transform transform;
} shut_door;

static const option_range RANGE_SIZE = {0.01f, 1000}, RANGE_STEP = {0, 1000}, RANGE_SLOPE = {0.01f, 1.5f},
                          RANGE_CELL = {0.001f, 100};

#define WALKER(field) offsetof(navmesh_options, walker.field)

static const option NAVMESH_OPTIONS[] = {
    {"from", &OPTION_ANY, offsetof(navmesh_options, from), .required = true},
    {"radius", &OPTION_FLOAT, WALKER(radius), &RANGE_SIZE, .fixed = true},
    {"height", &OPTION_FLOAT, WALKER(height), &RANGE_SIZE, .fixed = true},
    {"step_height", &OPTION_FLOAT, WALKER(step_height), &RANGE_STEP, .fixed = true},
    {"max_slope", &OPTION_FLOAT, WALKER(max_slope), &RANGE_SLOPE, .fixed = true},
    {"cell", &OPTION_FLOAT, offsetof(navmesh_options, cell), &RANGE_CELL, .fixed = true},
    {"links", &OPTION_ANY_TABLE, offsetof(navmesh_options, links)},
    {"doors", &OPTION_ANY_TABLE, offsetof(navmesh_options, doors)},
    OBJECT_LABEL_OPTIONS(navmesh_options, labels),
    {0},
};

typedef struct link_options {
    sn_vec3 from, to;
    bool both_ways;
    int lift;
} link_options;

static const option LINK_OPTIONS[] = {
    {"from", &OPTION_VEC3, offsetof(link_options, from), .required = true},
    {"to", &OPTION_VEC3, offsetof(link_options, to), .required = true},
    {"both_ways", &OPTION_BOOLEAN, offsetof(link_options, both_ways)},
    {"lift", &OPTION_ANY, offsetof(link_options, lift)},
    {0},
};

static sn_nav_map *map_at(lua_State *L, int index)
{
    return sn_roster_find(&game_of(L)->navigation->maps, ((const object *)lua_touserdata(L, index))->handle);
}

static navmesh_value *value_at(lua_State *L, int index)
{
    return (navmesh_value *)((object *)lua_touserdata(L, index))->payload;
}

// Pops a list, and adds its items to another.
static void append_list(lua_State *L, int list)
{
    for (int i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++)
        lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
    lua_pop(L, 2);
}

static bool is_alive(lua_State *L, int index, const object_kind *kind)
{
    const object *self = to_object(L, index, kind);
    return self && object_is_alive(L, self);
}

// Pushes the list of bodies and the list of links that a mesh is made of now.
static void push_ingredients(lua_State *L, int index)
{
    int bodies = lua_gettop(L) + 1, links = bodies + 1, from = bodies + 2, item = bodies + 3;
    lua_newtable(L);
    lua_newtable(L);
    lua_getiuservalue(L, index, NAVMESH_LINKS);
    append_list(L, links);
    lua_getiuservalue(L, index, NAVMESH_FROM);
    for (int i = 1; lua_rawgeti(L, from, i) != LUA_TNIL; i++, lua_settop(L, from)) {
        if (is_alive(L, item, &SCENE_KIND)) {
            push_scene_ground(L, item);
            append_list(L, bodies);
            push_scene_links(L, item);
            append_list(L, links);
        } else if (is_alive(L, item, &BODY_KIND)) {
            lua_rawseti(L, bodies, (lua_Integer)lua_rawlen(L, bodies) + 1);
        }
    }
    lua_settop(L, links);
}

// Returns the lift of each.
static const sn_body_id *read_links(lua_State *L, int list, sn_survey *survey)
{
    survey->link_count = check_list(L, list, "links", MAX_LINKS);
    sn_nav_link *links = push_buffer(L, survey->link_count, sizeof *links);
    sn_body_id *lifts = push_buffer(L, survey->link_count, sizeof *lifts);
    for (int i = 0, top = lua_gettop(L); i < survey->link_count; i++, lua_settop(L, top)) {
        link_options link = {.both_ways = false};
        lua_rawgeti(L, list, i + 1);
        read_options(L, -1, "a link", LINK_OPTIONS, &link);
        links[i] = (sn_nav_link){sn_to_nav(link.from), sn_to_nav(link.to), link.both_ways};
        const object *lift = link.lift ? to_object(L, link.lift, &BODY_KIND) : NULL;
        if (link.lift && !lift)
            raise_type_error(L, link.lift, "a link's lift", "a body");
        lifts[i] = (sn_body_id){lift ? lift->handle : SN_HANDLE_NULL}; // it may have been destroyed since
    }
    survey->links = links;
    return lifts;
}

static void read_solids(lua_State *L, int list, const sn_body_id *doors, sn_survey *survey)
{
    int count = (int)lua_rawlen(L, list);
    sn_placed_shape *solids = push_buffer(L, count, sizeof *solids);
    for (int i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        sn_body_id body = check_body(L, -1, "each entry of from");
        sn_body_def def = sn_body_describe(world_of(L), body);
        bool is_solid = def.enabled && !def.sensor && def.type != SN_BODY_DYNAMIC;
        for (int door = 0; door < survey->door_count; door++)
            is_solid &= !sn_handle_equal(doors[door].handle, body.handle);
        if (is_solid)
            solids[survey->solid_count++] = (sn_placed_shape){def.shape, {def.position, def.rotation}};
    }
    survey->solids = solids;
}

static void check_links_meet_ground(lua_State *L, const sn_navmesh *mesh, const sn_survey *survey)
{
    for (int i = 0; i < survey->link_count; i++) {
        sn_nav_point from = survey->links[i].from, to = survey->links[i].to;
        if (!sn_navmesh_has_link(mesh, i))
            raise_error(
                L, "the link from (%g, %g, %g) to (%g, %g, %g) has an end that is not on ground to walk on",
                (double)from.x, (double)from.y, (double)from.z, (double)to.x, (double)to.y, (double)to.z);
    }
}

// Gives the value at `index` the mesh of its ingredients. A new value gets its map here.
static void bake(lua_State *L, int index, sn_walker walker)
{
    int top = lua_gettop(L);
    game *running = game_of(L);
    push_ingredients(L, index);
    sn_placed_shape door_shapes[SN_MAX_DOORS];
    sn_body_id doors[SN_MAX_DOORS];
    sn_survey survey = {walker, value_at(L, index)->cell, .doors = door_shapes};
    lua_getiuservalue(L, index, NAVMESH_DOORS);
    const shut_door *given = lua_touserdata(L, -1);
    for (size_t i = 0; i < lua_rawlen(L, -1) / sizeof *given; i++) {
        if (!sn_body_is_alive(running->world, given[i].body))
            continue;
        doors[survey.door_count] = given[i].body;
        door_shapes[survey.door_count++] =
            (sn_placed_shape){sn_body_shape(running->world, given[i].body), given[i].transform};
    }
    const sn_body_id *lifts = read_links(L, top + 2, &survey);
    read_solids(L, top + 1, doors, &survey);

    sn_error error;
    running->navmeshes = running->navmeshes ? running->navmeshes : navmesh_store_create();
    if (!running->navmeshes)
        raise_error(L, "out of memory");
    sn_navmesh *mesh = navmesh_store_get(running->navmeshes, &survey, running->folder, &error);
    check_success(L, mesh && sn_heap_admit(heap_of(L), sizeof(sn_nav_map), &error), &error);
    check_links_meet_ground(L, mesh, &survey);
    float cell = sn_survey_cell(&survey);
    if (survey.cell == 0 && cell > walker.radius)
        lua_warning(L,
                    lua_pushfstring(L,
                                    "the ground of a navmesh is so large that its cells are %d cm wide, and "
                                    "narrow passages may be lost: give it a smaller cell",
                                    (int)(100 * cell)),
                    0);

    object *self = lua_touserdata(L, index);
    if (sn_handle_is_null(self->handle))
        self->handle = sn_navigation_add_map(running->navigation);
    sn_nav_map_set_mesh(map_at(L, index), heap_of(L), mesh, &survey, doors, lifts);
    lua_settop(L, top);
}

// Of the scenes among its ingredients.
static uint64_t scenes_serial(lua_State *L, int index)
{
    uint64_t serial = 0;
    lua_getiuservalue(L, index, NAVMESH_FROM);
    for (int i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1))
        serial += to_object(L, -1, &SCENE_KIND) ? scene_export_count(L, -1) : 0;
    lua_pop(L, 2);
    return serial;
}

void navmeshes_reload(lua_State *L)
{
    const sn_roster *maps = &game_of(L)->navigation->maps;
    int index = lua_gettop(L) + 1;
    for (sn_handle map = sn_roster_next(maps, SN_HANDLE_NULL); !sn_handle_is_null(map);
         map = sn_roster_next(maps, map), lua_settop(L, index - 1)) {
        if (!object_push_by_handle(L, &NAVMESH_KIND, map) ||
            value_at(L, index)->scene_serial == scenes_serial(L, index))
            continue;
        value_at(L, index)->scene_serial = scenes_serial(L, index);
        bake(L, index, map_at(L, index)->walker);
    }
}

static void keep_ingredients(lua_State *L, int index, const navmesh_options *options)
{
    bool is_list = lua_istable(L, options->from);
    int count = is_list ? check_list(L, options->from, "from", MAX_BODIES) : 1;
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count; i++) {
        if (is_list)
            lua_rawgeti(L, options->from, i);
        else
            lua_pushvalue(L, options->from);
        if (!to_object(L, -1, &SCENE_KIND) && !to_object(L, -1, &BODY_KIND))
            raise_type_error(L, -1, is_list ? "each entry of from" : "from",
                             is_list ? "a body or a scene" : "a scene or a list of bodies");
        check_object(L, -1, NULL, "from");
        lua_rawseti(L, -2, i);
    }
    lua_setiuservalue(L, index, NAVMESH_FROM);

    lua_newtable(L);
    if (options->links && check_list(L, options->links, "links", MAX_LINKS) > 0) {
        lua_pushvalue(L, options->links);
        append_list(L, lua_gettop(L) - 1);
    }
    lua_setiuservalue(L, index, NAVMESH_LINKS);

    count = options->doors ? check_list(L, options->doors, "doors", SN_MAX_DOORS) : 0;
    shut_door *doors = push_buffer(L, count, sizeof *doors);
    for (int i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, options->doors, i + 1);
        doors[i].body = check_body(L, -1, "each entry of doors");
        doors[i].transform = sn_body_transform(world_of(L), doors[i].body);
    }
    lua_setiuservalue(L, index, NAVMESH_DOORS);
}

static int sinew_navmesh(lua_State *L)
{
    check_may_change(L);
    navmesh_options options = {.walker = {0.3f, 1.8f, -1, sn_default_character_def().controller.max_slope}};
    read_options(L, 1, "sinew.navmesh", NAVMESH_OPTIONS, &options);
    if (options.walker.step_height < 0)
        options.walker.step_height = options.walker.height * (0.35f / 1.8f); // as a controller's
    if (options.walker.step_height >= options.walker.height)
        raise_error(L, "step_height must be less than height");

    object *self = object_push_new(L, &NAVMESH_KIND);
    int index = lua_gettop(L);
    object_set_labels(L, index, options.labels);
    keep_ingredients(L, index, &options);
    *value_at(L, index) = (navmesh_value){options.cell, scenes_serial(L, index)};
    bake(L, index, options.walker);
    object_activate(L, index, self->handle);
    return 1;
}

sn_nav_goal check_goal(lua_State *L, int index, const char *what)
{
    sn_nav_goal goal = {.is_set = true};
    if (to_object(L, index, &CHARACTER_KIND)) {
        goal.character = check_character(L, index, what);
        goal.point = sn_character_transform(cast_of(L), goal.character).position;
    } else if (to_object(L, index, &BODY_KIND)) {
        goal.body = check_body(L, index, what);
        goal.point = sn_body_transform(world_of(L), goal.body).position;
    } else if (to_vec3(L, index) || lua_istable(L, index)) {
        goal.point = check_position(L, index, what);
    } else {
        raise_type_error(L, index, what, "a point, a body or a character");
    }
    return goal;
}

// A copy, so that asking changes nothing in the heap.
static sn_nav_map prepared_map(lua_State *L)
{
    check_object(L, 1, &NAVMESH_KIND, "self");
    sn_nav_map map = *map_at(L, 1);
    sn_nav_map_prepare(&map, world_of(L));
    return map;
}

static int navmesh_path(lua_State *L)
{
    check_object(L, 1, &NAVMESH_KIND, "self");
    sn_vec3 from = check_goal(L, 2, "the start").point, to = check_goal(L, 3, "the end").point;
    sn_nav_map map = prepared_map(L);
    sn_scratch *scratch = game_of(L)->context->scratch;
    // Most paths fit here. A longer one is found again, once Lua has made room for it.
    sn_nav_point few[64], *corners = few;
    int count = sn_nav_map_path(&map, scratch, from, to, corners, SN_COUNT_OF(few));
    if (count == SN_COUNT_OF(few)) {
        int capacity = sn_navmesh_polygon_count(map.mesh) + 2;
        corners = push_buffer(L, capacity, sizeof *corners);
        count = sn_nav_map_path(&map, scratch, from, to, corners, capacity);
    }
    if (count == 0)
        return lua_pushnil(L), 1;
    lua_createtable(L, count, 0);
    for (int i = 0; i < sn_maxi(count, 2); i++) {
        push_vec3(L, sn_from_nav(corners[sn_mini(i, count - 1)]));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int navmesh_nearest(lua_State *L)
{
    sn_nav_map map = prepared_map(L);
    sn_nav_spot spot = sn_nav_map_locate(&map, check_goal(L, 2, "the point").point);
    return spot.polygon ? return_vec3(L, sn_from_nav(spot.point)) : (lua_pushnil(L), 1);
}

static void describe_navmesh(lua_State *L, int index, void *def)
{
    *(navmesh_options *)def = (navmesh_options){map_at(L, index)->walker, map_at(L, index)->cell};
}

static void destroy_navmesh(lua_State *L, int index)
{
    sn_navigation_remove_map(game_of(L)->navigation, ((const object *)lua_touserdata(L, index))->handle);
}

const object_kind NAVMESH_KIND = {
    .name = "navmesh",
    .payload_size = sizeof(navmesh_value),
    .slot_count = NAVMESH_SLOT_END - OBJECT_FIRST_SLOT,
    .methods = (const luaL_Reg[]){{"path", navmesh_path}, {"nearest", navmesh_nearest}, {0}},
    .options = NAVMESH_OPTIONS,
    .describe = describe_navmesh,
    .destroy = destroy_navmesh,
};

void open_navmeshes(lua_State *L)
{
    object_kind_register(L, &NAVMESH_KIND);
    module_add(L, NULL, (const luaL_Reg[]){{"navmesh", sinew_navmesh}, {0}}, NULL);
}

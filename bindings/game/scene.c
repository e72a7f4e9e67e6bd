// sinew.scene. The work is done by scripts/scene.lua, on the public API. This gives its result the life of an
// engine object: a name, an owner, events, and a place in live editing.
#include "game/scene.h"

#include "core/hint.h"
#include "game/open.h"
#include "model/model.h"
#include "support/check.h"
#include "support/events.h"
#include "support/game.h"
#include "support/vectors.h"

enum { SCENE_LEVEL = OBJECT_FIRST_SLOT, SCENE_SLOT_END };
enum { SCENE_CHANGE, SCENE_FINISH };

static const char SCENES_KEY = 0; // a list of those that are alive

typedef struct scene_value {
    const sn_model *model; // the version of the file that it shows
    uint64_t export_count;
} scene_value;

typedef struct scene_options {
    sn_transform place;
    bool environment;
    float period;
    object_labels labels;
} scene_options;

static const option SCENE_OPTIONS[] = {
    {"position", &OPTION_VEC3, offsetof(scene_options, place.position)},
    {"rotation", &OPTION_QUAT, offsetof(scene_options, place.rotation)},
    {"environment", &OPTION_BOOLEAN, offsetof(scene_options, environment)},
    {"period", &OPTION_FLOAT, offsetof(scene_options, period), &(const option_range){0.001f, 1e6f}},
    OBJECT_LABEL_OPTIONS(scene_options, labels),
    {0},
};

typedef struct play_options {
    const char *clip;
    float speed, from;
    bool loop;
} play_options;

static const option PLAY_OPTIONS[] = {
    {"clip", &OPTION_STRING, offsetof(play_options, clip)},
    {"speed", &OPTION_FLOAT, offsetof(play_options, speed), &(const option_range){-1000, 1000}},
    {"from", &OPTION_FLOAT, offsetof(play_options, from), &RANGE_NOT_NEGATIVE},
    {"loop", &OPTION_BOOLEAN, offsetof(play_options, loop)},
    {0},
};

static scene_value *value_at(lua_State *L, int index)
{
    return (scene_value *)((object *)lua_touserdata(L, index))->payload;
}

static void push_field(lua_State *L, int index, const char *name)
{
    lua_getiuservalue(L, index, SCENE_LEVEL);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

// Calls a method of the script's level with the values on top of the stack. It returns its result, and then a
// refusal if it has one, which is raised here so that it names the game's line.
static void call_level(lua_State *L, int index, const char *method, int argument_count)
{
    index = lua_absindex(L, index);
    push_field(L, index, method);
    lua_getiuservalue(L, index, SCENE_LEVEL);
    lua_rotate(L, -argument_count - 2, 2);
    lua_call(L, argument_count + 1, 2);
    if (lua_isstring(L, -1))
        raise_error(L, "%s", lua_tostring(L, -1));
    lua_pop(L, 1);
}

static const sn_model *current_model(lua_State *L, int index)
{
    push_field(L, index, "model");
    const sn_model *model = check_model(L, -1, "model");
    lua_pop(L, 1);
    return model;
}

static int scene_find(lua_State *L)
{
    check_object(L, 1, &SCENE_KIND, "self");
    check_string(L, 2, "the node's name");
    lua_settop(L, 2);
    call_level(L, 1, "find", 1);
    return 1;
}

// Replaces a name at index 2 with its node.
static void check_node(lua_State *L)
{
    if (lua_istable(L, 2))
        return;
    if (lua_type(L, 2) != LUA_TSTRING)
        raise_type_error(L, 2, "the node", "a node or its name");
    lua_pushvalue(L, 2);
    call_level(L, 1, "find", 1);
    if (lua_istable(L, -1)) {
        lua_replace(L, 2);
        return;
    }
    const sn_model *model = value_at(L, 1)->model;
    sn_hint hint = sn_hint_for(lua_tostring(L, 2));
    push_field(L, 1, "by_name");
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        sn_hint_offer(&hint, check_string(L, -2, "a node's name"));
    raise_error(L, "%s has no node \"%.100s\"%s", model->name, hint.wrong, sn_hint_text(&hint));
}

static int scene_get(lua_State *L)
{
    check_object(L, 1, &SCENE_KIND, "self");
    check_string(L, 2, "the node's name");
    lua_settop(L, 2);
    check_node(L);
    return 1;
}

static int scene_all(lua_State *L)
{
    check_object(L, 1, &SCENE_KIND, "self");
    lua_settop(L, 2);
    if (!lua_isnil(L, 2))
        check_table(L, 2, "the properties to look for");
    call_level(L, 1, "all", 1);
    return 1;
}

static int scene_node_at(lua_State *L)
{
    check_object(L, 1, &SCENE_KIND, "self");
    lua_settop(L, 2);
    if (!lua_isnil(L, 2) && !lua_istable(L, 2) && !to_object(L, 2, NULL))
        raise_type_error(L, 2, "the argument of node_at", "a hit, a contact or a body");
    call_level(L, 1, "node_at", 1);
    return 1;
}

static int scene_locate(lua_State *L)
{
    check_object(L, 1, &SCENE_KIND, "self");
    lua_settop(L, 2);
    check_node(L);
    call_level(L, 1, "locate", 1);
    lua_rawgeti(L, -1, 1);
    lua_rawgeti(L, -2, 2);
    return 2;
}

static int scene_play(lua_State *L)
{
    check_self_to_change(L, &SCENE_KIND);
    lua_settop(L, 3);
    check_node(L);
    opt_options(L, 3, "scene:play", PLAY_OPTIONS, &(play_options){0});
    lua_settop(L, 3);
    call_level(L, 1, "play", 2);
    return 0;
}

static int scene_stop(lua_State *L)
{
    check_self_to_change(L, &SCENE_KIND);
    lua_settop(L, 2);
    check_node(L);
    call_level(L, 1, "stop", 1);
    return 0;
}

static int get_model(lua_State *L)
{
    push_field(L, 1, "model");
    return 1;
}

uint64_t scene_export_count(lua_State *L, int index)
{
    return value_at(L, index)->export_count;
}

void push_scene_ground(lua_State *L, int index)
{
    call_level(L, index, "ground", 0);
}

void push_scene_links(lua_State *L, int index)
{
    call_level(L, index, "links", 0);
}

static void destroy_scene(lua_State *L, int index)
{
    push_field(L, index, "scope");
    object_destroy(L, -1);
    push_registry_table(L, &SCENES_KEY, NULL);
    lua_newtable(L);
    for (int i = 1, kept = 0; lua_rawgeti(L, -2, i) != LUA_TNIL; i++) {
        if (lua_rawequal(L, -1, index))
            lua_pop(L, 1);
        else
            lua_rawseti(L, -2, ++kept);
    }
    lua_pop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &SCENES_KEY); // a new list, since scenes_reload may be walking the old
}

const object_kind SCENE_KIND = {
    .name = "scene",
    .payload_size = sizeof(scene_value),
    .slot_count = SCENE_SLOT_END - OBJECT_FIRST_SLOT,
    .methods = (const luaL_Reg[]){{"find", scene_find},
                                  {"get", scene_get},
                                  {"all", scene_all},
                                  {"node_at", scene_node_at},
                                  {"locate", scene_locate},
                                  {"play", scene_play},
                                  {"stop", scene_stop},
                                  {0}},
    .properties = (const property[]){{"model", get_model}, {0}},
    .events = (const char *const[]){"change", "finish", NULL},
    .destroy = destroy_scene,
};

void scenes_reload(lua_State *L)
{
    push_registry_table(L, &SCENES_KEY, NULL);
    int list = lua_gettop(L), scene = list + 1;
    for (int i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_settop(L, list)) {
        if (!object_is_alive(L, lua_touserdata(L, scene)) ||
            value_at(L, scene)->model == current_model(L, scene))
            continue;
        value_at(L, scene)->model = current_model(L, scene);
        value_at(L, scene)->export_count++;
        call_level(L, scene, "refresh", 0);
        object_emit(L, scene, SCENE_CHANGE, 1);
    }
    lua_settop(L, list - 1);
}

// Takes a node. Its upvalue is the scene.
static int report_finish(lua_State *L)
{
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    object_emit(L, -2, SCENE_FINISH, 1);
    return 0;
}

// Its upvalue is `require`, which a game may replace.
static int sinew_scene(lua_State *L)
{
    check_may_change(L);
    if (lua_type(L, 1) != LUA_TSTRING && !to_model(L, 1))
        raise_type_error(L, 1, "the first argument of sinew.scene", "a file's path or a model");
    lua_settop(L, 2);
    scene_options options = {SN_TRANSFORM_IDENTITY, .environment = true};
    opt_options(L, 2, "sinew.scene", SCENE_OPTIONS, &options);
    object_push_new(L, &SCENE_KIND);
    int scene = lua_gettop(L);
    object_set_labels(L, scene, options.labels);

    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushliteral(L, "sinew.scene");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "new");
    lua_pushvalue(L, 1);
    push_vec3(L, options.place.position);
    push_quat(L, options.place.rotation);
    lua_pushboolean(L, options.environment);
    lua_pushvalue(L, scene);
    lua_pushcclosure(L, report_finish, 1);
    if (options.period > 0)
        push_float(L, options.period);
    lua_call(L, options.period > 0 ? 6 : 5, 1);
    lua_setiuservalue(L, scene, SCENE_LEVEL);
    call_level(L, scene, "build", 0);
    value_at(L, scene)->model = current_model(L, scene);

    push_registry_table(L, &SCENES_KEY, NULL);
    lua_pushvalue(L, scene);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_settop(L, scene);
    object_activate(L, scene, SN_HANDLE_NULL);
    return 1;
}

void open_scenes(lua_State *L)
{
    object_kind_register(L, &SCENE_KIND);
    lua_pushliteral(L, "scene");
    lua_getglobal(L, "require");
    lua_pushcclosure(L, sinew_scene, 1);
    lua_rawset(L, -3);
}

#include "character/character_animation.h"

#include <sinew/animation/animator.h>
#include <sinew/character/warp.h>

#include "character/character.h"
#include "character/machine.h"
#include "character/machine_options.h"
#include "character/open.h"
#include "character/root_motion_option.h"
#include "support/check.h"
#include "support/events.h"
#include "support/game.h"

static const char PARAMS_METATABLE_KEY = 0;
static const object_kind LAYER_KIND;

static sn_animator *check_animator(lua_State *L, int index)
{
    return sn_character_animator(cast_of(L), check_character(L, index, "self"));
}

// `params` is a userdata whose one user value is the character. Its metatable is hidden from scripts.
static sn_animator *animator_of_params(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &PARAMS_METATABLE_KEY);
    if (lua_type(L, 1) != LUA_TUSERDATA || !lua_getmetatable(L, 1) || !lua_rawequal(L, -1, -2))
        raise_type_error(L, 1, "self", "a character's params");
    lua_getiuservalue(L, 1, 1);
    return check_animator(L, -1);
}

static int check_param(lua_State *L, const sn_animator *animator, int index)
{
    sn_error error;
    int param = sn_animator_find_param(animator, check_string(L, index, "a parameter's name"), &error);
    check_success(L, param >= 0, &error);
    return param;
}

static void push_param(lua_State *L, sn_param_def param)
{
    if (param.is_boolean)
        lua_pushboolean(L, param.value != 0);
    else
        lua_pushnumber(L, param.value);
}

static int params_index(lua_State *L)
{
    const sn_animator *animator = animator_of_params(L);
    push_param(L, sn_animator_param(animator, check_param(L, animator, 2)));
    return 1;
}

static int params_newindex(lua_State *L)
{
    check_may_change(L);
    sn_animator *animator = animator_of_params(L);
    int index = check_param(L, animator, 2);
    sn_param_def param = sn_animator_param(animator, index);
    double value = param.is_boolean ? check_boolean(L, 3, param.name) : check_number(L, 3, param.name);
    sn_error error;
    check_success(L, sn_animator_set_param(animator, index, value, &error), &error);
    return 0;
}

static int params_next(lua_State *L)
{
    lua_settop(L, 2);
    const sn_animator *animator = animator_of_params(L);
    int next = lua_isnil(L, 2) ? 0 : check_param(L, animator, 2) + 1;
    if (next == sn_animator_param_count(animator))
        return 0;
    lua_pushstring(L, sn_animator_param(animator, next).name);
    push_param(L, sn_animator_param(animator, next));
    return 2;
}

static int params_pairs(lua_State *L)
{
    lua_pushcfunction(L, params_next);
    lua_pushvalue(L, 1);
    return 2;
}

static int get_params(lua_State *L)
{
    if (lua_getiuservalue(L, 1, CHARACTER_SLOT_PARAMS) != LUA_TNIL)
        return 1;
    lua_newuserdatauv(L, 0, 1);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &PARAMS_METATABLE_KEY);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, CHARACTER_SLOT_PARAMS);
    return 1;
}

typedef struct layer_place {
    sn_animator *animator;
    int index;
} layer_place;

// Index 1 holds a layer, or a character, which means its base layer. A layer is looked up by name, so that
// its value stays valid when the state machine is redefined.
static layer_place check_layer(lua_State *L)
{
    if (!to_object(L, 1, &LAYER_KIND))
        return (layer_place){check_animator(L, 1), 0};
    lua_getiuservalue(L, 1, OBJECT_CHARACTER);
    sn_animator *animator = check_animator(L, -1);
    lua_getiuservalue(L, 1, OBJECT_NAME);
    sn_error error;
    int index = sn_animator_find_layer(animator, lua_tostring(L, -1), &error);
    check_success(L, index >= 0, &error);
    return (layer_place){animator, index};
}

static int get_state(lua_State *L)
{
    layer_place layer = check_layer(L);
    lua_pushstring(L, sn_animator_state(layer.animator, layer.index));
    return 1;
}

static int get_state_time(lua_State *L)
{
    layer_place layer = check_layer(L);
    lua_pushnumber(L, sn_animator_state_time(layer.animator, layer.index));
    return 1;
}

static int get_layer_name(lua_State *L)
{
    lua_getiuservalue(L, 1, OBJECT_NAME);
    return 1;
}

static int get_weight(lua_State *L)
{
    layer_place layer = check_layer(L);
    push_float(L, sn_animator_layer_weight(layer.animator, layer.index));
    return 1;
}

static int set_weight(lua_State *L)
{
    float weight = check_float(L, 3, "weight");
    layer_place layer = check_layer(L);
    sn_error error;
    check_success(L, sn_animator_set_layer_weight(layer.animator, layer.index, weight, &error), &error);
    return 0;
}

static const object_kind LAYER_KIND = {
    .name = "layer",
    .slot_count = 1, // any slot also gives it the user values for a name and a character
    .properties = (const property[]){{"name", get_layer_name},
                                     {"state", get_state},
                                     {"state_time", get_state_time},
                                     {"weight", get_weight, set_weight},
                                     {0}},
};

static int character_layer(lua_State *L)
{
    const sn_animator *animator = check_animator(L, 1);
    const char *name = check_string(L, 2, "a layer's name");
    sn_error error;
    check_success(L, sn_animator_find_layer(animator, name, &error) >= 0, &error);
    if (lua_getiuservalue(L, 1, CHARACTER_SLOT_LAYERS) == LUA_TNIL) {
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, 1, CHARACTER_SLOT_LAYERS);
    }
    int layers = lua_gettop(L);
    if (lua_getfield(L, layers, name) != LUA_TNIL)
        return 1;
    object_push_new(L, &LAYER_KIND);
    object_set_labels(L, -1, (object_labels){name});
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, OBJECT_CHARACTER);
    lua_pushvalue(L, -1);
    lua_setfield(L, layers, name);
    return 1;
}

static int get_animation_speed(lua_State *L)
{
    push_float(L, sn_animator_speed(check_animator(L, 1)));
    return 1;
}

static int set_animation_speed(lua_State *L)
{
    float speed = check_float(L, 3, "animation_speed");
    sn_error error;
    check_success(L, sn_animator_set_speed(check_animator(L, 1), speed, &error), &error);
    return 0;
}

static int character_trigger(lua_State *L)
{
    sn_animator *animator = sn_character_animator(cast_of(L), check_character_to_change(L));
    const char *name = check_string(L, 2, "a trigger's name");
    double seconds = lua_isnoneornil(L, 3) ? 0 : check_number(L, 3, "seconds");
    sn_error error;
    check_success(L, sn_animator_trigger(animator, name, seconds, &error), &error);
    return 0;
}

static void read_root_motion(lua_State *L, int index, const option *row, void *value)
{
    (void)row;
    sn_play_options *options = value;
    options->root_motion = check_root_motion(L, index, &options->root_parts) ? SN_CHOICE_YES : SN_CHOICE_NO;
}

static const option_type OPTION_ROOT_MOTION = {read_root_motion};

static const option PLAY_OPTIONS[] = {
    {"fade", &OPTION_FLOAT, offsetof(sn_play_options, fade), &RANGE_NOT_NEGATIVE},
    {"mode", &OPTION_CHOICE, offsetof(sn_play_options, mode), FADE_MODES},
    {"loop", &OPTION_BOOLEAN, offsetof(sn_play_options, loop)},
    {"speed", &OPTION_FLOAT, offsetof(sn_play_options, speed)},
    {"time", &OPTION_FLOAT, offsetof(sn_play_options, time), &RANGE_NOT_NEGATIVE},
    {"root_motion", &OPTION_ROOT_MOTION, 0},
    {"mirror", &OPTION_BOOLEAN, offsetof(sn_play_options, mirror)},
    {0},
};

static int character_play(lua_State *L)
{
    sn_animator *animator = sn_character_animator(cast_of(L), check_character_to_change(L));
    sn_error error;
    int clip = sn_clip_set_find(sn_animator_describe(animator).clips, check_string(L, 2, "clip"), &error);
    check_success(L, clip != SN_NO_CLIP, &error);
    sn_play_options options = sn_default_play_options();
    opt_options(L, 3, "character:play", PLAY_OPTIONS, &options);
    check_success(L, sn_animator_play(animator, clip, &options, &error), &error);
    return 0;
}

typedef struct warp_options {
    sn_warp_def def;
    int joint;
} warp_options;

static const option WARP_OPTIONS[] = {
    {"position", &OPTION_VEC3, offsetof(warp_options, def.position), .required = true},
    {"yaw", &OPTION_FLOAT, offsetof(warp_options, def.yaw)},
    {"joint", &OPTION_ANY, offsetof(warp_options, joint)},
    {"by", &OPTION_FLOAT, offsetof(warp_options, def.by), &RANGE_NOT_NEGATIVE, .required = true},
    {0},
};

static int character_warp(lua_State *L)
{
    sn_character_id character = check_character_to_change(L);
    warp_options options = {sn_default_warp_def()};
    options.def.yaw = NAN;
    read_options(L, 2, "character:warp", WARP_OPTIONS, &options);
    options.def.has_yaw = !isnan(options.def.yaw);
    if (options.joint)
        options.def.joint = check_joint(L, options.joint, sn_character_model(cast_of(L), character), "joint");
    sn_error error;
    check_success(L, sn_character_warp(cast_of(L), character, &options.def, &error), &error);
    return 0;
}

static int get_warping(lua_State *L)
{
    lua_pushboolean(L, sn_character_is_warping(cast_of(L), character_at(L, 1)));
    return 1;
}

static int character_playing(lua_State *L)
{
    layer_place layer = check_layer(L);
    enum { MOST = 16 };
    sn_playing_clip clips[MOST];
    int count = sn_animator_playing(layer.animator, layer.index, clips, MOST);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_createtable(L, 0, 3);
        lua_pushstring(L, clips[i].name);
        lua_setfield(L, -2, "clip");
        push_float(L, clips[i].time);
        lua_setfield(L, -2, "time");
        push_float(L, clips[i].weight);
        lua_setfield(L, -2, "weight");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

typedef struct question {
    sn_character_id character;
    int callback;
    bool answer;
} question;

static int ask_script(lua_State *L)
{
    question *asked = lua_touserdata(L, 1);
    if (push_character(L, asked->character) &&
        lua_getiuservalue(L, 2, CHARACTER_SLOT_MACHINE) == LUA_TUSERDATA &&
        push_machine_condition(L, 3, asked->callback)) {
        lua_pushvalue(L, 2);
        lua_call(L, 1, 1);
        asked->answer = lua_toboolean(L, -1);
    }
    return 0;
}

static bool condition_holds(void *user, sn_character_id character, int callback)
{
    question asked = {character, callback, false};
    return call_in_step(user, ask_script, &asked) && asked.answer;
}

static void call_state(lua_State *L, int self, const char *layer, const char *state, state_callback which)
{
    if (state && object_is_alive(L, lua_touserdata(L, self)) &&
        lua_getiuservalue(L, self, CHARACTER_SLOT_MACHINE) == LUA_TUSERDATA &&
        push_state_callback(L, lua_gettop(L), layer, state, which)) {
        lua_pushvalue(L, self);
        lua_call(L, 1, 0);
    }
    lua_settop(L, self);
}

// The event "state" is about the base layer only, as `.state` is.
void deliver_animation_event(lua_State *L, const sn_character_event *event)
{
    luaL_checkstack(L, LUA_MINSTACK, "an event");
    int self = lua_gettop(L) + 1;
    bool found = push_character(L, event->character);
    if (found && event->type == SN_CHARACTER_STATE) {
        call_state(L, self, event->layer, event->previous, STATE_ON_EXIT);
        call_state(L, self, event->layer, event->name, STATE_ON_ENTER);
        if (!event->layer && event->previous && object_hears(lua_touserdata(L, self), CHARACTER_STATE)) {
            lua_pushstring(L, event->name);
            lua_pushstring(L, event->previous);
            object_emit(L, self, CHARACTER_STATE, 2);
        }
    } else if (found && object_hears(lua_touserdata(L, self), CHARACTER_CLIP_EVENT)) {
        lua_pushstring(L, event->name);
        object_emit(L, self, CHARACTER_CLIP_EVENT, 1);
    }
    lua_settop(L, self - 1);
}

void open_character_animation(lua_State *L)
{
    static const luaL_Reg params_metamethods[] = {
        {"__index", params_index}, {"__newindex", params_newindex}, {"__pairs", params_pairs}, {0}};
    static const luaL_Reg methods[] = {{"trigger", character_trigger}, {"play", character_play},
                                       {"warp", character_warp},       {"playing", character_playing},
                                       {"layer", character_layer},     {0}};
    static const property properties[] = {{"params", get_params},
                                          {"warping", get_warping},
                                          {"state", get_state},
                                          {"state_time", get_state_time},
                                          {"animation_speed", get_animation_speed, set_animation_speed},
                                          {0}};
    push_new_metatable(L, "params");
    luaL_setfuncs(L, params_metamethods, 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &PARAMS_METATABLE_KEY);
    object_kind_register(L, &LAYER_KIND);
    object_kind_extend(L, &LAYER_KIND, (const luaL_Reg[]){{"playing", character_playing}, {0}}, NULL);
    object_kind_extend(L, &CHARACTER_KIND, methods, properties);
    sn_cast_set_condition_hook(cast_of(L), condition_holds, game_of(L));
}

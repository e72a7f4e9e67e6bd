#include "character/machine_options.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

#include "character/machine.h"
#include <sinew/character/balance.h>

#include "character/balance.h"
#include "character/ragdoll_options.h"
#include "character/root_motion_option.h"
#include "support/check.h"
#include "support/options.h"
#include "support/sorted_names.h"

const char *const FADE_MODES[] = {"crossfade", "inertial", NULL};
static const char *const COMPARISONS[] = {"<", "<=", ">", ">=", "==", "~=", NULL};

static void append(lua_State *L, int list)
{
    lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
}

static void *take(lua_State *L, const machine_reader *reader, int count, size_t item_size)
{
    void *items = push_buffer(L, (size_t)count + 1, item_size);
    append(L, reader->buffers);
    return items;
}

static const char **read_keys(lua_State *L, const machine_reader *reader, int table, const char *what,
                              int *count)
{
    *count = push_sorted_names(L, table, what);
    const char **names = take(L, reader, *count, sizeof *names);
    for (int i = 0; i < *count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i + 1);
        names[i] = lua_tostring(L, -1);
    }
    append(L, reader->buffers);
    return names;
}

static int push_field(lua_State *L, int table, const char *name)
{
    lua_pushstring(L, name);
    lua_rawget(L, table);
    return lua_gettop(L);
}

static int push_item(lua_State *L, int list, int place)
{
    lua_rawgeti(L, list, place);
    return lua_gettop(L);
}

static double check_param_value(lua_State *L, int index, const char *what)
{
    if (lua_isboolean(L, index))
        return lua_toboolean(L, index);
    if (lua_type(L, index) != LUA_TNUMBER)
        raise_type_error(L, index, what, "a number or a boolean");
    return check_number(L, index, what);
}

static void read_params(lua_State *L, machine_reader *reader, int table)
{
    const char **names = read_keys(L, reader, table, "params", &reader->def.param_count);
    sn_param_def *params = take(L, reader, reader->def.param_count, sizeof *params);
    for (int i = 0; i < reader->def.param_count; i++, lua_pop(L, 1)) {
        int value = push_field(L, table, names[i]);
        params[i] = (sn_param_def){names[i], check_param_value(L, value, names[i]), lua_isboolean(L, value)};
    }
    reader->def.params = params;
}

static void read_yes_or_no(lua_State *L, int index, const option *row, void *value)
{
    *(sn_choice *)value = check_boolean(L, index, row->name) ? SN_CHOICE_YES : SN_CHOICE_NO;
}

static void read_root_motion(lua_State *L, int index, const option *row, void *value)
{
    (void)row;
    sn_state_def *def = value;
    def->root_motion = check_root_motion(L, index, &def->root_parts) ? SN_CHOICE_YES : SN_CHOICE_NO;
}

static const option_type OPTION_YES_OR_NO = {read_yes_or_no};
static const option_type OPTION_ROOT_MOTION = {read_root_motion};

static sn_blend_point read_blend_point(lua_State *L, int index, bool in_2d)
{
    if (!lua_istable(L, index) || lua_rawlen(L, index) != 2)
        raise_error(L, "each point of this blend must be %s",
                    in_2d ? "{ { x, y }, clip }" : "{ value, clip }");
    float place[2] = {0};
    if (in_2d)
        check_floats(L, push_item(L, index, 1), "a point's place", "{ x, y }", place, 2);
    else
        place[0] = check_float(L, push_item(L, index, 1), "a point's place");
    sn_blend_point point = {place[0], place[1], check_string(L, push_item(L, index, 2), "a point's clip")};
    static const option rows[] = {{"mirror", &OPTION_BOOLEAN, offsetof(sn_blend_point, mirror)}, {0}};
    read_options_beside_list(L, index, "a point of a blend", rows, &point);
    return point;
}

static void read_blend(lua_State *L, const machine_reader *reader, int table, sn_blend_def *blend)
{
    typedef struct blend_options {
        int by;
        float smoothing;
    } blend_options;
    static const option rows[] = {
        {"by", &OPTION_ANY, offsetof(blend_options, by), .required = true},
        {"smoothing", &OPTION_FLOAT, offsetof(blend_options, smoothing), &RANGE_NOT_NEGATIVE},
        {0},
    };
    blend_options given = {0};
    read_options_beside_list(L, table, "blend", rows, &given);
    blend->smoothing = given.smoothing;
    if (!lua_istable(L, given.by))
        blend->by[0] = check_string(L, given.by, "by");
    else if (check_list(L, given.by, "by", 2) == 0)
        raise_error(L, "by must name one or two parameters");
    for (int i = 0; i < 2 && lua_istable(L, given.by) && i < (int)lua_rawlen(L, given.by); i++)
        blend->by[i] = check_string(L, push_item(L, given.by, i + 1), "a parameter in `by`");
    if (lua_rawlen(L, table) > SN_MAX_BLEND_CLIPS)
        raise_error(L, "a blend has at most %d clips", SN_MAX_BLEND_CLIPS);
    blend->point_count = (int)lua_rawlen(L, table);
    sn_blend_point *points = take(L, reader, blend->point_count, sizeof *points);
    for (int i = 0, top = lua_gettop(L); i < blend->point_count; i++, lua_settop(L, top))
        points[i] = read_blend_point(L, push_item(L, table, i + 1), blend->by[1] != NULL);
    blend->points = points;
}

typedef struct state_options {
    sn_state_def def;
    int speed, blend, ragdoll, get_up, balance, callbacks[2];
} state_options;

static const option STATE_OPTIONS[] = {
    {"clip", &OPTION_STRING, offsetof(state_options, def.clip)},
    {"loop", &OPTION_YES_OR_NO, offsetof(state_options, def.loop)},
    {"root_motion", &OPTION_ROOT_MOTION, offsetof(state_options, def)},
    {"mirror", &OPTION_BOOLEAN, offsetof(state_options, def.mirror)},
    {"speed", &OPTION_ANY, offsetof(state_options, speed)},
    {"blend", &OPTION_ANY_TABLE, offsetof(state_options, blend)},
    {"ragdoll", &OPTION_ANY_TABLE, offsetof(state_options, ragdoll)},
    {"get_up", &OPTION_ANY_TABLE, offsetof(state_options, get_up)},
    {"balance", &OPTION_ANY, offsetof(state_options, balance)},
    {"on_enter", &OPTION_FUNCTION, offsetof(state_options, callbacks[STATE_ON_ENTER])},
    {"on_exit", &OPTION_FUNCTION, offsetof(state_options, callbacks[STATE_ON_EXIT])},
    {0},
};

static const option RAGDOLL_OPTIONS[] = {SHARED_RAGDOLL_OPTIONS, {0}};

static const option GET_UP_OPTIONS[] = {
    {"face_up", &OPTION_STRING, offsetof(sn_state_def, face_up)},
    {"face_down", &OPTION_STRING, offsetof(sn_state_def, face_down)},
    {0},
};

static void read_ragdoll(lua_State *L, const machine_reader *reader, int index, sn_state_def *state)
{
    ragdoll_options *options = take(L, reader, 1, sizeof *options);
    *options = (ragdoll_options){.def = sn_default_ragdoll_def()};
    read_options(L, index, "ragdoll", RAGDOLL_OPTIONS, options);
    read_ragdoll_parts(L, options);
    sn_error error;
    check_success(L, sn_make_ragdoll_state(state, &options->def, &error), &error);
}

static void read_balance(lua_State *L, const machine_reader *reader, int index, sn_state_def *state)
{
    if (reader->layer[0])
        raise_error(L, "balance is for the states of the machine itself, and not for those of a layer");
    sn_balance_def *def = memset(take(L, reader, 1, sizeof *def), 0, sizeof *def);
    OPTION_BALANCE.read(L, index, &(option){.name = "balance"}, def);
    sn_error error;
    check_success(L, sn_make_balance_state(state, def, &error), &error);
}

static sn_state_def read_state(lua_State *L, machine_reader *reader, int states, const char *name,
                               int callbacks)
{
    snprintf(reader->part, sizeof reader->part, "state \"%.100s\", ", name);
    state_options given = {sn_default_state_def()};
    sn_state_def *def = &given.def;
    def->name = name;
    read_options(L, push_field(L, states, name), "a state", STATE_OPTIONS, &given);
    if (given.speed && lua_type(L, given.speed) == LUA_TSTRING)
        def->speed_param = check_string(L, given.speed, "speed");
    else if (given.speed)
        def->speed = check_float(L, given.speed, "speed");
    if (given.blend)
        read_blend(L, reader, given.blend, &def->blend);
    if (given.ragdoll && given.get_up)
        raise_error(L, "a state cannot have both ragdoll and get_up");
    if (given.ragdoll)
        read_ragdoll(L, reader, given.ragdoll, def);
    if (given.get_up)
        read_options(L, given.get_up, "get_up", GET_UP_OPTIONS, def);
    def->kind = given.ragdoll ? SN_STATE_RAGDOLL : (given.get_up ? SN_STATE_GET_UP : SN_STATE_ANIMATED);
    if (given.balance)
        read_balance(L, reader, given.balance, def);
    lua_newtable(L);
    for (int i = 0; i < 2; i++) {
        if (given.callbacks[i]) {
            lua_pushvalue(L, given.callbacks[i]);
            lua_rawseti(L, -2, i + 1);
        }
    }
    lua_setfield(L, callbacks, name);
    return *def;
}

// One name, or a list of them.
static const char **read_names(lua_State *L, const machine_reader *reader, int index, const char *what,
                               int *count)
{
    bool is_list = lua_istable(L, index);
    *count = is_list ? check_list(L, index, what, SN_MAX_STATES) : 1;
    const char **names = take(L, reader, *count, sizeof *names);
    for (int i = 0, top = lua_gettop(L); i < *count; i++, lua_settop(L, top))
        names[i] = check_string(L, is_list ? push_item(L, index, i + 1) : index, what);
    return names;
}

static sn_condition_def read_condition(lua_State *L, const machine_reader *reader, int index)
{
    if (lua_isfunction(L, index)) {
        lua_pushvalue(L, index);
        append(L, reader->conditions);
        return (sn_condition_def){.callback = (int)lua_rawlen(L, reader->conditions)};
    }
    if (!lua_istable(L, index) || lua_rawlen(L, index) != 3)
        raise_type_error(L, index, "when",
                         "a function, a comparison such as { \"speed\", \">\", 1 }, or a list of those");
    check_list(L, index, "a comparison", 3);
    sn_condition_def condition = {check_string(L, push_item(L, index, 1), "a comparison's parameter")};
    condition.comparison =
        (sn_comparison)check_choice(L, push_item(L, index, 2), "a comparison", COMPARISONS);
    condition.value = check_param_value(L, push_item(L, index, 3), "a comparison's value");
    return condition;
}

static void read_when(lua_State *L, const machine_reader *reader, int index, sn_transition_def *def)
{
    bool is_list = lua_istable(L, index) && lua_type(L, push_item(L, index, 1)) != LUA_TSTRING;
    def->condition_count = is_list ? check_list(L, index, "when", SN_MAX_CONDITIONS) : 1;
    sn_condition_def *conditions = take(L, reader, def->condition_count, sizeof *conditions);
    for (int i = 0, top = lua_gettop(L); i < def->condition_count; i++, lua_settop(L, top))
        conditions[i] = read_condition(L, reader, is_list ? push_item(L, index, i + 1) : index);
    def->conditions = conditions;
}

typedef struct transition_options {
    sn_transition_def def;
    int from, except, when, window;
} transition_options;

static const option TRANSITION_OPTIONS[] = {
    {"from", &OPTION_ANY, offsetof(transition_options, from), .required = true},
    {"to", &OPTION_STRING, offsetof(transition_options, def.to), .required = true},
    {"except", &OPTION_ANY, offsetof(transition_options, except)},
    {"when", &OPTION_ANY, offsetof(transition_options, when)},
    {"trigger", &OPTION_STRING, offsetof(transition_options, def.trigger)},
    {"at_end", &OPTION_BOOLEAN, offsetof(transition_options, def.at_end)},
    {"window", &OPTION_ANY, offsetof(transition_options, window)},
    {"fade", &OPTION_FLOAT, offsetof(transition_options, def.fade), &RANGE_NOT_NEGATIVE},
    {"mode", &OPTION_CHOICE, offsetof(transition_options, def.mode), FADE_MODES},
    {0},
};

static sn_transition_def read_transition(lua_State *L, machine_reader *reader, int list, int place)
{
    snprintf(reader->part, sizeof reader->part, "transition %d, ", place);
    transition_options given = {sn_default_transition_def()};
    sn_transition_def *def = &given.def;
    read_options(L, push_item(L, list, place), "a transition", TRANSITION_OPTIONS, &given);
    def->from = read_names(L, reader, given.from, "from", &def->from_count);
    if (def->from_count == 0)
        raise_error(L, "from must name a state, or be \"*\" for any");
    if (def->from_count == 1 && strcmp(def->from[0], "*") == 0)
        def->from_count = 0;
    if (given.except)
        def->except = read_names(L, reader, given.except, "except", &def->except_count);
    if (given.when)
        read_when(L, reader, given.when, def);
    if (given.window) {
        float window[2];
        check_floats(L, given.window, "window", "{ from, to }", window, 2);
        def->has_window = true;
        def->window[0] = window[0];
        def->window[1] = window[1];
    }
    return *def;
}

typedef struct layer_options {
    sn_layer_def def;
    int states, transitions, params, layers;
} layer_options;

static const option MACHINE_OPTIONS[] = {
    {"params", &OPTION_ANY_TABLE, offsetof(layer_options, params)},
    {"start", &OPTION_STRING, offsetof(layer_options, def.start)},
    {"states", &OPTION_ANY_TABLE, offsetof(layer_options, states), .required = true},
    {"transitions", &OPTION_ANY_TABLE, offsetof(layer_options, transitions)},
    {"layers", &OPTION_ANY_TABLE, offsetof(layer_options, layers)},
    {0},
};

static const option LAYER_OPTIONS[] = {
    {"name", &OPTION_STRING, offsetof(layer_options, def.name)},
    {"mask", &OPTION_STRING, offsetof(layer_options, def.mask)},
    {"additive", &OPTION_BOOLEAN, offsetof(layer_options, def.additive)},
    {"weight", &OPTION_FLOAT, offsetof(layer_options, def.weight), &RANGE_ZERO_TO_ONE},
    {"start", &OPTION_STRING, offsetof(layer_options, def.start)},
    {"states", &OPTION_ANY_TABLE, offsetof(layer_options, states), .required = true},
    {"transitions", &OPTION_ANY_TABLE, offsetof(layer_options, transitions)},
    {0},
};

static sn_layer_def read_graph(lua_State *L, machine_reader *reader, layer_options given)
{
    sn_layer_def def = given.def;
    luaL_checkstack(L, LUA_MINSTACK, "a state machine");
    lua_newtable(L);
    int callbacks = lua_gettop(L);
    const char **names = read_keys(L, reader, given.states, "states", &def.state_count);
    if (given.transitions)
        def.transition_count = check_list(L, given.transitions, "transitions", SN_MAX_TRANSITIONS);
    sn_state_def *states = take(L, reader, def.state_count, sizeof *states);
    sn_transition_def *transitions = take(L, reader, def.transition_count, sizeof *transitions);
    for (int i = 0; i < def.state_count; i++, lua_settop(L, callbacks))
        states[i] = read_state(L, reader, given.states, names[i], callbacks);
    for (int i = 0; i < def.transition_count; i++, lua_settop(L, callbacks))
        transitions[i] = read_transition(L, reader, given.transitions, i + 1);
    lua_setfield(L, reader->callbacks, def.name ? def.name : "");
    reader->part[0] = '\0';
    def.states = states;
    def.transitions = transitions;
    return def;
}

static sn_layer_def read_layer(lua_State *L, machine_reader *reader, int list, int place)
{
    snprintf(reader->layer, sizeof reader->layer, "layer %d, ", place);
    layer_options given = {sn_default_layer_def()};
    int table = push_item(L, list, place);
    read_options_beside_list(L, table, "a layer", LAYER_OPTIONS, &given);
    // The name may also come first, without a key.
    if (lua_rawlen(L, table) > (given.def.name ? 0u : 1u) || (!given.def.name && lua_rawlen(L, table) == 0))
        raise_error(L, "a layer needs one name, as in { name = \"upper\", ... }, and holds no list");
    if (!given.def.name)
        given.def.name = check_string(L, push_item(L, table, 1), "a layer's name");
    snprintf(reader->layer, sizeof reader->layer, "layer \"%.100s\", ", given.def.name);
    return read_graph(L, reader, given);
}

int read_machine(lua_State *L)
{
    machine_reader *reader = lua_touserdata(L, 2);
    for (int i = 0; i < 3; i++)
        lua_newtable(L);
    reader->conditions = 3;
    reader->callbacks = 4;
    reader->buffers = 5;
    layer_options given = {sn_default_layer_def()};
    read_options(L, 1, "sinew.state_machine", MACHINE_OPTIONS, &given);
    if (given.params)
        read_params(L, reader, given.params);
    int upper_count = given.layers ? check_list(L, given.layers, "layers", SN_MAX_LAYERS - 1) : 0;
    sn_layer_def *layers = take(L, reader, upper_count + 1, sizeof *layers);
    layers[0] = read_graph(L, reader, given);
    for (int i = 1, top = lua_gettop(L); i <= upper_count; i++, lua_settop(L, top))
        layers[i] = read_layer(L, reader, given.layers, i);
    reader->def.layers = layers;
    reader->def.layer_count = upper_count + 1;
    lua_settop(L, reader->buffers);
    return 3;
}

// sinew.input.
#include <stdio.h>
#include <string.h>

#include "core/array.h"
#include "game/open.h"
#include "render/overlays.h"
#include "render/utf8.h"
#include "simulation/controls.h"
#include "simulation/input_state.h"
#include "support/check.h"
#include "support/game.h"
#include "support/members.h"
#include "support/sorted_names.h"

static sn_input *input_of(lua_State *L)
{
    return sn_simulation_input(game_of(L)->simulation);
}

static const char *check_control_name(lua_State *L, int index, const char *what)
{
    const char *name = check_string(L, index, what);
    if (game_of(L)->overlays)
        sn_overlays_yield_key(game_of(L)->overlays, name);
    return name;
}

static sn_input_reading check_reading(lua_State *L)
{
    sn_input_reading reading;
    sn_error error;
    check_success(L, sn_input_read(input_of(L), check_control_name(L, 1, "name"), &reading, &error), &error);
    return reading;
}

static int return_pair(lua_State *L, sn_input_vector vector)
{
    push_float(L, vector.x);
    push_float(L, vector.y);
    return 2;
}

static int input_down(lua_State *L)
{
    lua_pushboolean(L, check_reading(L).down);
    return 1;
}

static int input_pressed(lua_State *L)
{
    lua_pushboolean(L, check_reading(L).pressed);
    return 1;
}

static int input_released(lua_State *L)
{
    lua_pushboolean(L, check_reading(L).released);
    return 1;
}

static int input_vector(lua_State *L)
{
    return return_pair(L, check_reading(L).vector);
}

static int input_value(lua_State *L)
{
    sn_input_vector vector = check_reading(L).vector;
    push_float(L, sn_minf(sqrtf(vector.x * vector.x + vector.y * vector.y), 1));
    return 1;
}

static int input_mouse(lua_State *L)
{
    return return_pair(L, sn_input_mouse(input_of(L)));
}

static int input_mouse_delta(lua_State *L)
{
    return return_pair(L, sn_input_mouse_delta(input_of(L)));
}

static int input_wheel(lua_State *L)
{
    sn_input_vector wheel = sn_input_wheel(input_of(L));
    return return_pair(L, (sn_input_vector){wheel.y, wheel.x});
}

static int input_text(lua_State *L)
{
    game_of(L)->reads_text = true;
    lua_pushstring(L, sn_input_text(input_of(L)));
    return 1;
}

static int input_any_pressed(lua_State *L)
{
    char name[SN_CONTROL_NAME_SIZE];
    sn_control control = sn_input_first_pressed(input_of(L));
    lua_pushstring(L, control != SN_CONTROL_NONE && sn_control_name(control, name) ? name : NULL);
    return 1;
}

static int input_pads(lua_State *L)
{
    lua_newtable(L);
    for (int pad = 1, count = 0; pad <= SN_MAX_PADS; pad++) {
        if (sn_input_pad_connected(input_of(L), pad)) {
            lua_pushinteger(L, pad);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

static int input_capture_mouse(lua_State *L)
{
    check_may_change(L);
    sn_input_capture_mouse(input_of(L), check_boolean(L, 1, "on"));
    return 0;
}

static int input_set_dead_zone(lua_State *L)
{
    check_may_change(L);
    sn_error error;
    check_success(L, sn_input_set_dead_zone(input_of(L), check_float(L, 1, "the dead zone"), &error), &error);
    return 0;
}

// The list of sources is on top of the stack. Each source stays on the stack, so that its string is not
// collected.
static void bind_action(lua_State *L, sn_input *input, const char *action)
{
    const char *sources[SN_MAX_ACTION_SOURCES];
    char what[96];
    snprintf(what, sizeof what, "the sources of \"%.40s\"", action);
    int count = 1;
    if (lua_type(L, -1) == LUA_TSTRING) {
        sources[0] = check_control_name(L, -1, what);
    } else {
        int list = lua_gettop(L);
        count = check_list(L, list, what, SN_MAX_ACTION_SOURCES);
        luaL_checkstack(L, count + LUA_MINSTACK, what);
        snprintf(what, sizeof what, "a source of \"%.40s\"", action);
        for (int i = 0; i < count; i++) {
            lua_rawgeti(L, list, i + 1);
            sources[i] = check_control_name(L, -1, what);
        }
    }
    sn_error error;
    check_success(L, sn_input_bind(input, action, sources, count, &error), &error);
}

// In order of name. Leaves them on the stack.
static int list_actions(lua_State *L, const char *names[SN_MAX_ACTIONS])
{
    int count = 0;
    luaL_checkstack(L, SN_MAX_ACTIONS + LUA_MINSTACK, "input.bind");
    for (lua_pushnil(L); next_in_order(L, 1); lua_copy(L, -2, -1)) {
        const char *name = check_string(L, -2, "the name of an action");
        if (count == SN_MAX_ACTIONS)
            raise_error(L, "a game may have at most %d actions", SN_MAX_ACTIONS);
        names[count++] = name;
    }
    return count;
}

static int input_bind(lua_State *L)
{
    check_may_change(L);
    check_table(L, 1, "input.bind's argument");
    const char *names[SN_MAX_ACTIONS];
    int count = list_actions(L, names);
    sn_input *draft = push_buffer(L, 1, sizeof *draft); // so that one bad source binds nothing
    *draft = *input_of(L);
    for (int i = 0, top = lua_gettop(L); i < count; i++) {
        lua_pushstring(L, names[i]);
        lua_rawget(L, 1);
        bind_action(L, draft, names[i]);
        lua_settop(L, top);
    }
    *input_of(L) = *draft;
    return 0;
}

static int input_sources(lua_State *L)
{
    const sn_input *input = input_of(L);
    const char *name = check_string(L, 1, "name");
    int action = sn_input_find_action(input, name);
    if (action < 0) {
        check_reading(L); // for its hint
        raise_error(L, "\"%s\" is not an action", name);
    }
    lua_newtable(L);
    for (int i = 0; i < input->actions[action].source_count; i++) {
        char source[SN_SOURCE_NAME_SIZE];
        sn_input_source_name(&input->actions[action].sources[i], source);
        lua_pushstring(L, source);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static void queue_events(lua_State *L, const sn_input_event *events, int count)
{
    game *self = game_of(L);
    sn_error error;
    for (int i = 0; i < count; i++)
        if (!sn_input_event_valid(&events[i]))
            raise_error(L, "the numbers are too large to be input");
    if (!self->divert_input)
        check_success(L, sn_input_queue_all(input_of(L), events, count, &error), &error);
    else if (!self->divert_input(self->divert_user, events, count))
        raise_error(L, "too much input is waiting for the next tick");
}

static int inject(lua_State *L, sn_input_event_type type, sn_input_vector value)
{
    check_may_change(L);
    sn_input_event events[4];
    sn_error error;
    int count = sn_input_injection(input_of(L), type, check_string(L, 1, "name"), value, events, &error);
    check_success(L, count > 0, &error);
    queue_events(L, events, count);
    return 0;
}

static int input_press(lua_State *L)
{
    return inject(L, SN_INPUT_PRESS, (sn_input_vector){0});
}

static int input_release(lua_State *L)
{
    return inject(L, SN_INPUT_RELEASE, (sn_input_vector){0});
}

static int input_set(lua_State *L)
{
    check_may_change(L);
    const char *name = check_string(L, 1, "name");
    float x = check_float(L, 2, "x"), y = opt_float(L, 3, "y", 0);
    const struct {
        const char *name;
        sn_input_event event;
    } pointers[] = {{"mouse", {SN_INPUT_POINTER, true, .x = x, .y = y}},
                    {"mouse_delta", {SN_INPUT_MOTION, true, .x = x, .y = y}},
                    {"wheel", {SN_INPUT_WHEEL, true, .x = y, .y = x}}};
    for (int i = 0; i < SN_COUNT_OF(pointers); i++) {
        if (strcmp(name, pointers[i].name) == 0 && sn_input_find_action(input_of(L), name) < 0) {
            queue_events(L, &pointers[i].event, 1);
            return 0;
        }
    }
    return inject(L, SN_INPUT_AXIS, (sn_input_vector){x, y});
}

static int input_type(lua_State *L)
{
    check_may_change(L);
    const char *text = check_string(L, 1, "text");
    size_t length = strlen(text);
    if (length >= SN_MAX_TEXT_PER_TICK || sn_utf8_first_invalid(text, length) < length)
        raise_error(L, "text must be valid UTF-8 of fewer than %d bytes", SN_MAX_TEXT_PER_TICK);
    enum { LONGEST_CHARACTER = 4, PIECE = SN_INPUT_TEXT_SIZE - LONGEST_CHARACTER };
    sn_input_event events[SN_MAX_TEXT_PER_TICK / PIECE + 1];
    int count = 0;
    for (size_t start = 0, end = 0; start < length; start = end) {
        while (end < length && end - start < PIECE)
            sn_utf8_next(text, length, &end);
        events[count] = (sn_input_event){SN_INPUT_TEXT, true};
        memcpy(events[count++].text, text + start, end - start);
    }
    queue_events(L, events, count);
    return 0;
}

void open_input(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"down", input_down},
        {"pressed", input_pressed},
        {"released", input_released},
        {"vector", input_vector},
        {"value", input_value},
        {"mouse", input_mouse},
        {"mouse_delta", input_mouse_delta},
        {"wheel", input_wheel},
        {"text", input_text},
        {"any_pressed", input_any_pressed},
        {"pads", input_pads},
        {"capture_mouse", input_capture_mouse},
        {"set_dead_zone", input_set_dead_zone},
        {"bind", input_bind},
        {"sources", input_sources},
        {"press", input_press},
        {"release", input_release},
        {"set", input_set},
        {"type", input_type},
        {0},
    };
    module_add(L, "input", functions, NULL);
}

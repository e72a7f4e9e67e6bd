#include "host/play/tunables.h"

#include "host/lua/state.h"
#include "host/play/host.h"
#include "host/play/open.h"
#include "support/check.h"
#include "support/color.h"
#include "support/members.h"

#include <stdio.h>
#include <string.h>

#define JOURNAL_KEY "tuned"

enum { NAME = 1, DEFAULT, LOW, HIGH }; // the arguments of sinew.tune

tunable *tunables_find(tunables *self, const char *name)
{
    for (int i = 0; i < self->all.count; i++)
        if (strcmp(self->all.items[i].plain.name, name) == 0)
            return &self->all.items[i];
    return NULL;
}

static tunable *find_or_add(tunables *self, sn_heap *heap, const char *name)
{
    tunable *found = tunables_find(self, name);
    if (found || self->all.count == SN_MAX_TUNABLES)
        return found;
    SN_ARRAY_PUSH(heap, &self->all, (tunable){0});
    found = &self->all.items[self->all.count - 1];
    snprintf(found->plain.name, sizeof found->plain.name, "%s", name);
    return found;
}

tunable *tunables_set(tunables *self, sn_heap *heap, const sn_tuning *change)
{
    tunable *changed = find_or_add(self, heap, change->name);
    if (changed) {
        changed->plain.tuned = change->value;
        changed->tuned_version = self->code_version;
    }
    return changed;
}

bool tunable_is_tuned(const tunable *self)
{
    return !sn_tuned_equal(sn_tunable_value(&self->plain), &self->plain.given);
}

// Restarting

void tunables_hand_on(const tunables *self, sn_journal *journal)
{
    for (int i = 0; i < self->all.count; i++) {
        const sn_tunable *plain = &self->all.items[i].plain;
        if (!tunable_is_tuned(&self->all.items[i]))
            continue;
        sn_tuning change = {.value = plain->tuned};
        memcpy(change.name, plain->name, sizeof change.name);
        uint8_t bytes[sizeof change + sizeof plain->given];
        sn_writer out = {.data = bytes, .capacity = sizeof bytes};
        sn_write_tuning(&out, &change);
        sn_write_tuned_value(&out, &plain->given);
        sn_journal_add_value(journal, 0, JOURNAL_KEY, bytes, out.size);
    }
}

// They are of version 0, so one whose default has been edited since is dropped.
static void take_over_values(lua_State *L)
{
    for (sn_reader in; host_recall(host_of(L), JOURNAL_KEY, &in);) {
        sn_tuning change;
        sn_tuned_value given;
        if (!sn_read_tuning(&in, &change) || !sn_read_tuned_value(&in, &given))
            raise_error(L, "the recording is damaged: a tuned value in it cannot be read");
        tunable *kept = tunables_set(host_of(L)->tunables, heap_of(L), &change);
        if (kept)
            kept->plain.given = given;
    }
}

// sinew.tune

static sn_tuned_value check_default(lua_State *L)
{
    int type = lua_type(L, DEFAULT);
    if (type == LUA_TNUMBER)
        return (sn_tuned_value){SN_TUNED_NUMBER, {check_number(L, DEFAULT, "the default")}};
    if (type == LUA_TBOOLEAN)
        return (sn_tuned_value){SN_TUNED_BOOLEAN, {lua_toboolean(L, DEFAULT)}};
    if (type != LUA_TSTRING && type != LUA_TTABLE)
        raise_type_error(L, DEFAULT, "the default", "a number, a boolean or a colour");

    check_color(L, DEFAULT, "the default");
    sn_tuned_value value = {lua_rawlen(L, DEFAULT) == 4 ? SN_TUNED_RGBA : SN_TUNED_RGB};
    if (type == LUA_TSTRING)
        sn_tuned_parse_color(lua_tostring(L, DEFAULT), &value);
    for (int i = 0; type == LUA_TTABLE && i < sn_tuned_part_count(value.kind); i++) {
        lua_rawgeti(L, DEFAULT, i + 1);
        value.parts[i] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    return value;
}

static sn_tunable check_arguments(lua_State *L)
{
    const char *name = check_string(L, NAME, "the name");
    if (!name[0] || strlen(name) >= SN_TUNABLE_NAME_SIZE || strpbrk(name, "\r\n"))
        raise_error(L, "the name must be one line of 1 to %d bytes", SN_TUNABLE_NAME_SIZE - 1);
    sn_tunable asked = {.given = check_default(L)};
    memcpy(asked.name, name, strlen(name) + 1);
    if (lua_isnoneornil(L, LOW) && lua_isnoneornil(L, HIGH))
        return asked;
    if (asked.given.kind != SN_TUNED_NUMBER)
        raise_error(L, "\"%s\" is not a number, so it takes no range", name);
    asked.low = check_number(L, LOW, "low");
    asked.high = check_number(L, HIGH, "high");
    if (asked.low >= asked.high)
        raise_error(L, "the range of \"%s\" must go from low to high, not from %g to %g", name, asked.low,
                    asked.high);
    return asked;
}

// Returns the name of the game's file that has called, or NULL if it is a console line.
static const char *find_caller(lua_State *L, lua_Debug *frame)
{
    for (int level = 1; lua_getstack(L, level, frame); level++)
        if (lua_getinfo(L, "Sl", frame) && frame->currentline > 0 && !is_built_in_script(frame->short_src))
            return frame->source[0] == '@' ? frame->source + 1 : NULL;
    return NULL;
}

// As for any value, a save that changes what the file gives it wins over the live one.
static void note_first_read(tunable *self, const sn_tunable *asked, uint32_t code_version)
{
    sn_tunable *plain = &self->plain;
    bool is_edited = self->tuned_version != code_version && plain->given.kind != SN_TUNED_NOTHING &&
                     !sn_tuned_equal(&plain->given, &asked->given);
    if (is_edited || sn_tuned_equal(&plain->tuned, &asked->given))
        plain->tuned = (sn_tuned_value){0};
    plain->given = asked->given;
    plain->low = plain->high = 0;
    self->is_offered = true;
    self->is_in_several_files = false;
    self->file[0] = '\0';
    self->read_version = code_version;
}

static void note_read(lua_State *L, tunable *self, const sn_tunable *asked)
{
    const host *running = host_of(L);
    if (self->read_version != running->tunables->code_version)
        note_first_read(self, asked, running->tunables->code_version);
    sn_tunable *plain = &self->plain;
    if (plain->given.kind != asked->given.kind)
        raise_error(L, "\"%s\" is tuned elsewhere as another kind of value: give this one its own name",
                    plain->name);
    if (plain->tuned.kind != asked->given.kind)
        plain->tuned = (sn_tuned_value){0};
    if (asked->low < asked->high) {
        plain->low = asked->low;
        plain->high = asked->high;
    }

    self->is_read_at_top_level |= script_state_of(L)->in_top_level;
    self->is_read_in_play |= running->ticking || game_of(L)->phase == PHASE_DRAW;
    plain->needs_restart = !self->is_read_at_top_level && !self->is_read_in_play;
    lua_Debug frame;
    const char *file = find_caller(L, &frame);
    if (file && !self->file[0]) {
        snprintf(self->file, sizeof self->file, "%s", file);
        self->line = frame.currentline;
    }
    self->is_in_several_files |= file && strcmp(file, self->file) != 0;
    if (file && frame.currentline == self->line) // the default may be worked out, even from a tuned value
        plain->given = asked->given;
}

// In the form that the default has.
static void push_value(lua_State *L, const sn_tuned_value *value)
{
    char text[SN_TUNED_TEXT_SIZE];
    lua_Integer whole;
    switch (lua_type(L, DEFAULT)) {
    case LUA_TNUMBER:
        if (lua_isinteger(L, DEFAULT) && floor(value->parts[0]) == value->parts[0] &&
            lua_numbertointeger(value->parts[0], &whole))
            lua_pushinteger(L, whole);
        else
            lua_pushnumber(L, value->parts[0]);
        break;
    case LUA_TBOOLEAN:
        lua_pushboolean(L, value->parts[0] != 0);
        break;
    case LUA_TSTRING:
        sn_tuned_format(value, text);
        lua_pushstring(L, text);
        break;
    default:
        lua_createtable(L, sn_tuned_part_count(value->kind), 0);
        for (int i = 0; i < sn_tuned_part_count(value->kind); i++) {
            lua_pushnumber(L, value->parts[i]);
            lua_rawseti(L, -2, i + 1);
        }
    }
}

static int tune(lua_State *L)
{
    sn_tunable asked = check_arguments(L);
    tunable *found = find_or_add(host_of(L)->tunables, heap_of(L), asked.name);
    if (!found)
        raise_error(L, "a game can tune up to %d values", SN_MAX_TUNABLES);
    note_read(L, found, &asked);
    sn_tuned_value tuned = found->plain.tuned;
    lua_settop(L, DEFAULT);
    if (tuned.kind != SN_TUNED_NOTHING)
        push_value(L, &tuned);
    return 1;
}

void open_tuning(lua_State *L)
{
    static const luaL_Reg functions[] = {{"tune", tune}, {0}};
    module_add(L, NULL, functions, NULL);
    take_over_values(L);
    host_of(L)->tunables->code_version = 1;
}

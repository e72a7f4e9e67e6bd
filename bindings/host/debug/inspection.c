#include "host/debug/inspection.h"

#include <string.h>

#include "support/check.h"
#include "support/hooks.h"

// The editor waits for an answer, even in a game that has switched script_timeout off.
static const double TIME_LIMIT = 2; // seconds

static const char THREAD_KEY = 0, VALUES_KEY = 1;

static void note_running(inspection *self, lua_State *thread)
{
    int count = self->running_count;
    if (count < MAX_RUNNING_COROUTINES && (count == 0 || self->running[count - 1] != thread))
        self->running[self->running_count++] = thread;
}

bool inspection_begin(inspection *self, instance *stopped_game, lua_State *L, lua_State *stopped)
{
    *self = (inspection){.instance = stopped_game};
    if (!sn_heap_admit(heap_of(L), ROOM_TO_BEGIN, NULL) || !lua_checkstack(L, 2) ||
        !(self->before = sn_snapshot_take(stopped_game->snapshots)))
        return false;
    note_running(self, stopped);
    for (const hook_scope *scope = hooks_innermost(); scope; scope = scope->outer)
        note_running(self, scope->thread);

    lua_gc(L, LUA_GCSTOP);
    self->L = lua_newthread(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &THREAD_KEY);
    watchdog_set_limit(self->L, TIME_LIMIT);
    return true;
}

void inspection_end(inspection *self)
{
    sn_snapshot_restore(self->instance->snapshots, self->before);
    sn_snapshot_release(self->instance->snapshots, self->before);
    sn_writer_free(&self->frames);
    self->before = NULL;
    hooks_refresh();
}

bool inspection_call(inspection *self, lua_CFunction function, void *data, sn_error *error)
{
    // These are outside the heap.
    game *scripts = &self->instance->game;
    host outside = *scripts->host;
    bool was_silent = scripts->silent;
    scripts->silent = true;
    scripts->host->journal = NULL;

    lua_pushcfunction(self->L, function);
    lua_pushlightuserdata(self->L, data);
    bool succeeded = script_call_hidden(self->L, 1, 0);
    *scripts->host = outside;
    scripts->silent = was_silent;
    if (succeeded)
        return true;
    const char *message = lua_tostring(self->L, -1), *traceback = strstr(message, "\nstack traceback:");
    sn_fail(error, "%.*s", (int)(traceback ? (size_t)(traceback - message) : strlen(message)), message);
    lua_pop(self->L, 1);
    return false;
}

int inspection_id_of_frame(inspection *self, call_frame frame)
{
    sn_write_bytes(&self->frames, &frame, sizeof frame);
    if (self->frames.failed)
        luaL_error(self->L, "not enough memory");
    lua_pushthread(frame.thread); // an evaluation may drop it, and collect garbage
    lua_xmove(frame.thread, self->L, 1);
    inspection_keep_value(self->L, -1);
    lua_pop(self->L, 1);
    return (int)(self->frames.size / sizeof frame);
}

call_frame inspection_frame(inspection *self, int id)
{
    if (id < 1 || (size_t)id > self->frames.size / sizeof(call_frame))
        luaL_error(self->L, "there is no frame %d", id);
    return ((const call_frame *)self->frames.data)[id - 1];
}

int inspection_keep_value(lua_State *L, int index)
{
    lua_pushvalue(L, index);
    push_registry_table(L, &VALUES_KEY, NULL);
    int id = (int)lua_rawlen(L, -1) + 1;
    lua_insert(L, -2);
    lua_rawseti(L, -2, id);
    lua_pop(L, 1);
    return id;
}

void inspection_push_value(lua_State *L, int id)
{
    push_registry_table(L, &VALUES_KEY, NULL);
    if (lua_rawgeti(L, -1, id) == LUA_TNIL)
        luaL_error(L, "there is no such variable");
    lua_remove(L, -2);
}

void check_frame(lua_State *L, call_frame frame, lua_Debug *record)
{
    if (!lua_getstack(frame.thread, frame.level, record) || !lua_checkstack(frame.thread, 2))
        luaL_error(L, "this call cannot be looked into");
}

bool is_game_source(const char *source)
{
    return source[0] == '@' && !is_built_in_script(source + 1);
}

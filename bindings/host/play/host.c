#include "host/play/host.h"

#include "host/lua/state.h"

#include "bindings.h"
#include "host/lua/modules.h"
#include "host/play/display.h"
#include "host/reload/reload.h"
#include "model/model_store.h"
#include "presentation/media.h"
#include "support/check.h"
#include "support/members.h"

#include <stdlib.h>

static sn_context *create_context(const options *given, sn_error *error)
{
    sn_context_def def = sn_default_context_def();
    if (given->threads != NOT_GIVEN)
        def.threads = (int)given->threads;
    if (given->simd != NOT_GIVEN)
        def.simd = (sn_simd)given->simd;
    return sn_context_create(&def, error);
}

static bool create_parts(host *self)
{
    sn_heap *heap = self->game.context->heap;
    self->game.simulation = sn_simulation_create(self->game.context);
    self->game.overlays = sn_overlays_create();
    self->game.media = media_store_create();
    self->settings = SN_HEAP_NEW(heap, game_settings, 1);
    *self->settings = (game_settings){.width = 1280,
                                      .height = 720,
                                      .max_ticks_per_frame = self->timestep.max_ticks_per_frame,
                                      .time_scale = 1};
    self->scripts = script_host_create(heap, self->mode == HOST_INTERACTIVE);
    self->snapshots = sn_snapshot_store_create(heap);
    if (!self->game.simulation || !self->game.overlays || !self->game.media || !self->scripts ||
        !self->snapshots)
        return false;
    self->game.world = sn_simulation_world(self->game.simulation);
    self->blank = sn_snapshot_take(self->snapshots);

    int64_t mib = self->options->history_mib;
    if (self->mode != HOST_INTERACTIVE || mib == 0)
        return self->blank != NULL;
    self->history =
        sn_history_create(self->snapshots, mib == NOT_GIVEN ? SN_DEFAULT_HISTORY_BUDGET : (size_t)mib << 20);
    return self->blank && self->history;
}

static void watch_file(void *user, const char *path)
{
    sources_watch(((host *)user)->scripts->sources, path);
}

host *host_create(host_mode mode, const game_files *files, const options *given, sn_error *error)
{
    host *self = calloc(1, sizeof *self);
    if (!self) {
        sn_fail(error, "there is not enough memory to start");
        return NULL;
    }
    self->game.host = self;
    self->game.watch_file = watch_file;
    self->game.alpha = 1;
    self->mode = mode;
    self->options = given;
    self->files = *files;
    self->seed = given->seed == NOT_GIVEN ? 0 : (uint64_t)given->seed;
    self->arguments = given->arguments;
    self->argument_count = given->argument_count;
    self->keeps_journal = mode == HOST_INTERACTIVE || given->record || given->replay;
    self->moment = NO_MOMENT;
    self->timestep = sn_default_timestep();
    self->slow_motion = 1;
    self->game.context = create_context(given, error);
    if (self->game.context && (create_parts(self) || sn_fail(error, "there is not enough memory to start")))
        return self;
    host_destroy(self);
    return NULL;
}

void host_destroy(host *self)
{
    display_close(self);
    sn_journal_free(&self->journal);
    sn_history_destroy(self->history);
    sn_snapshot_store_destroy(self->snapshots);
    if (self->scripts)
        script_host_destroy(self->scripts);
    media_store_destroy(self->game.media);
    if (self->game.overlays)
        sn_overlays_destroy(self->game.overlays);
    if (self->game.context)
        sn_context_destroy(self->game.context);
    model_store_destroy(self->game.models);
    free(self);
}

void host_set_files(host *self, const game_files *files)
{
    self->files = *files;
    snprintf(self->game.folder, sizeof self->game.folder, "%s", files->folder);
    modules_set_folder(self->game.L, files->folder);
}

static int open_api(lua_State *L)
{
    bindings_open(L);
    push_sinew_module(L);
    open_game(L);
    open_storage(L);
    open_tests(L);
    reload_install(L);
    host_set_files(host_of(L), &host_of(L)->files);
    return 0;
}

bool host_open_lua(host *self)
{
    sn_snapshot_restore(self->snapshots, self->blank);
    self->started = false;
    self->game.L = script_open(self->scripts, &self->game, self->seed);
    lua_pushcfunction(self->game.L, open_api);
    return script_call(self->game.L, 0, 0);
}

bool host_run_main(host *self)
{
    return modules_run_main(self->game.L, self->files.main_file);
}

bool push_callback(lua_State *L, const char *name)
{
    push_sinew_module(L);
    lua_pushstring(L, name);
    int type = lua_rawget(L, -2);
    lua_remove(L, -2);
    if (type == LUA_TFUNCTION)
        return true;
    if (type != LUA_TNIL)
        raise_error(L, "sinew.%s must be a function, not a %s", name, lua_typename(L, type));
    lua_pop(L, 1);
    return false;
}

void call_load_with(lua_State *L)
{
    if (push_callback(L, "load")) {
        lua_pushvalue(L, -2);
        lua_call(L, 1, 0);
    }
    lua_pop(L, 1);
}

static int call_load(lua_State *L)
{
    const host *self = host_of(L);
    lua_createtable(L, self->argument_count, 0);
    for (int i = 0; i < self->argument_count; i++) {
        lua_pushstring(L, self->arguments[i]);
        lua_rawseti(L, -2, i + 1);
    }
    call_load_with(L);
    return 0;
}

bool host_load(host *self)
{
    lua_pushcfunction(self->game.L, call_load);
    self->started = script_call(self->game.L, 0, 0);
    return self->started;
}

static int call_named(lua_State *L)
{
    if (push_callback(L, lua_touserdata(L, 1)))
        lua_call(L, 0, 0);
    return 0;
}

bool call_callback(lua_State *L, const char *name)
{
    lua_pushcfunction(L, call_named);
    lua_pushlightuserdata(L, (void *)name);
    return script_call(L, 1, 0);
}

static bool is_journalled(const host *self)
{
    return self->keeps_journal && self->moment != NO_MOMENT;
}

bool host_recall(host *self, const char *key, sn_reader *value)
{
    return is_journalled(self) && sn_journal_recall(&self->journal, self->moment, key, value);
}

void host_remember(host *self, const char *key, const void *data, size_t size)
{
    if (is_journalled(self))
        sn_journal_add_value(&self->journal, self->moment, key, data, size);
}

#include "host/play/instance.h"

#include <sinew/core/timestep.h>

#include "bindings.h"
#include "core/assert.h"
#include "host/lua/modules.h"
#include "host/lua/state.h"
#include "host/play/callbacks.h"
#include "host/play/open.h"
#include "host/reload/reload.h"
#include "model/model_store.h"
#include "navigation/navigation.h"
#include "navigation/navmesh_store.h"
#include "presentation/media.h"
#include "support/members.h"

#include <stdio.h>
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

static void watch_file(void *watched, const char *path)
{
    sources_watch(watched, path);
}

static bool create_parts(instance *self, bool live)
{
    sn_heap *heap = self->game.context->heap;
    self->game.simulation = sn_simulation_create(self->game.context);
    self->game.overlays = sn_overlays_create();
    self->game.media = media_store_create();
    self->host.settings = SN_HEAP_NEW(heap, game_settings, 1);
    *self->host.settings = (game_settings){.width = 1280,
                                           .height = 720,
                                           .max_ticks_per_frame = sn_default_timestep().max_ticks_per_frame,
                                           .time_scale = 1};
    self->host.tunables = SN_HEAP_NEW(heap, tunables, 1);
    self->scripts = script_host_create(heap, live);
    self->snapshots = sn_snapshot_store_create(heap);
    if (!self->game.simulation || !self->game.overlays || !self->game.media || !self->scripts ||
        !self->snapshots)
        return false;
    self->game.world = sn_simulation_world(self->game.simulation);
    self->game.navigation =
        sn_navigation_create(self->game.context, self->game.world, sn_simulation_cast(self->game.simulation));
    sn_overlays_set_navigation(self->game.overlays, self->game.navigation);
    self->game.watch_file = watch_file;
    self->game.watch_user = self->scripts->sources;
    self->blank = sn_snapshot_take(self->snapshots);
    return self->blank != NULL;
}

instance *instance_create(const game_files *files, const options *given, bool live, sn_error *error)
{
    instance *self = calloc(1, sizeof *self);
    if (!self) {
        sn_fail(error, "there is not enough memory to start");
        return NULL;
    }
    self->game.host = &self->host;
    self->game.alpha = 1;
    self->host.game_name = self->files.name;
    self->host.exit_code = NOT_GIVEN;
    self->files = *files;
    self->seed = given->seed == NOT_GIVEN ? 0 : (uint64_t)given->seed;
    self->arguments = given->arguments;
    self->argument_count = given->argument_count;
    self->game.context = create_context(given, error);
    if (self->game.context &&
        (create_parts(self, live) || sn_fail(error, "there is not enough memory to start")))
        return self;
    instance_destroy(self);
    return NULL;
}

void instance_destroy(instance *self)
{
    sn_snapshot_store_destroy(self->snapshots);
    if (self->scripts)
        script_host_destroy(self->scripts);
    media_store_destroy(self->game.media);
    if (self->game.overlays)
        sn_overlays_destroy(self->game.overlays);
    if (self->game.context)
        sn_context_destroy(self->game.context);
    model_store_destroy(self->game.models);
    navmesh_store_destroy(self->game.navmeshes);
    free(self);
}

void instance_set_files(instance *self, const game_files *files)
{
    self->files = *files;
    snprintf(self->game.folder, sizeof self->game.folder, "%s", files->folder);
    modules_set_folder(self->game.L, files->folder);
}

static int open_api(lua_State *L)
{
    instance *self = lua_touserdata(L, 1);
    bindings_open(L);
    push_sinew_module(L);
    open_game(L);
    open_storage(L);
    open_tests(L);
    modules_add_api(L);
    open_tuning(L);
    reload_install(L);
    instance_set_files(self, &self->files);
    return 0;
}

static bool call_protected(instance *self, lua_CFunction function)
{
    lua_pushcfunction(self->game.L, function);
    lua_pushlightuserdata(self->game.L, self);
    return script_call(self->game.L, 1, 0);
}

bool instance_open_lua(instance *self)
{
    SN_ASSERT(!self->host.ticking);
    sn_snapshot_restore(self->snapshots, self->blank);
    self->game.L = script_open(self->scripts, &self->game, self->seed);
    lua_pushcfunction(self->game.L, open_api);
    lua_pushlightuserdata(self->game.L, self);
    return script_call_hidden(self->game.L, 1, 0);
}

bool instance_run_main(instance *self)
{
    return modules_run_main(self->game.L, self->files.main_file);
}

static int call_load(lua_State *L)
{
    const instance *self = lua_touserdata(L, 1);
    lua_createtable(L, self->argument_count, 0);
    for (int i = 0; i < self->argument_count; i++) {
        lua_pushstring(L, self->arguments[i]);
        lua_rawseti(L, -2, i + 1);
    }
    call_load_with(L);
    return 0;
}

bool instance_load(instance *self)
{
    return call_protected(self, call_load);
}

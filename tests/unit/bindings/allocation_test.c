#include <sinew/physics/world.h>

#include "core/heap_faults.h"
#include "host/play/host.h"
#include "support/test.h"

#include <stdlib.h>

static bool load_and_tick(host *game_host)
{
    bool ok = host_load(game_host);
    for (int tick = 0; ok && tick < 3; tick++)
        ok = host_run_tick(game_host, game_host->game.L);
    return ok;
}

TEST(running_out_of_memory_anywhere_is_a_lua_error_and_leaves_the_world_valid)
{
    char path[SN_PATH_SIZE];
    snprintf(path, sizeof path, "%s/tests/unit/bindings/allocation_scene.lua", getenv("SINEW_SOURCE"));
    sn_error error = {""};
    options given;
    game_files files;
    assert_true(options_parse(&given, (const char *[]){"--threads", "1"}, 2, OPTIONS_ENGINE, &error));
    assert_true(find_game(&files, path, &error));
    host *game_host = host_create(HOST_TEST, &files, &given, &error);
    assert_true(host_open_lua(game_host) && host_run_main(game_host));
    sn_heap *heap = game_host->game.context->heap;
    sn_snapshot *before = sn_snapshot_take(game_host->snapshots);

    long successes = 0;
    for (bool ok = false; !ok; successes++) {
        sn_heap_refuse_after(heap, successes);
        ok = load_and_tick(game_host);
        sn_heap_refuse_after(heap, -1);
        if (!ok)
            assert_contains(lua_tostring(game_host->game.L, -1), "memory");
        sn_world *world = sn_simulation_world(game_host->game.simulation);
        sn_world_step(world, 1.0f / 60, NULL);
        if (!sn_world_validate(world, &error) || !sn_heap_validate(heap, &error))
            fail_msg("after %ld allocations: %s", successes, error.message);
        sn_snapshot_restore(game_host->snapshots, before);
    }
    assert_at_least((double)successes, 100);
    host_destroy(game_host);
}

int main(void)
{
    return RUN_TESTS(
        cmocka_unit_test(running_out_of_memory_anywhere_is_a_lua_error_and_leaves_the_world_valid));
}

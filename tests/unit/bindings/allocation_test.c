#include <sinew/physics/world.h>

#include "core/heap_faults.h"
#include "host/command/commands.h"
#include "host/play/instance.h"
#include "host/play/tick.h"
#include "support/test.h"

#include <stdlib.h>

static bool load_and_tick(instance *tested)
{
    bool ok = instance_load(tested);
    for (int tick = 0; ok && tick < 3; tick++)
        ok = tick_run(tested->game.L, NULL);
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
    instance *tested = instance_create(&files, &given, false, &error);
    assert_true(instance_open_lua(tested) && instance_run_main(tested));
    sn_heap *heap = tested->game.context->heap;
    sn_snapshot *before = sn_snapshot_take(tested->snapshots);

    long successes = 0;
    for (bool ok = false; !ok; successes++) {
        sn_heap_refuse_after(heap, successes);
        ok = load_and_tick(tested);
        sn_heap_refuse_after(heap, -1);
        if (!ok)
            assert_contains(lua_tostring(tested->game.L, -1), "memory");
        sn_world *world = sn_simulation_world(tested->game.simulation);
        sn_world_step(world, 1.0f / 60, NULL);
        if (!sn_world_validate(world, &error) || !sn_heap_validate(heap, &error))
            fail_msg("after %ld allocations: %s", successes, error.message);
        sn_snapshot_restore(tested->snapshots, before);
    }
    assert_at_least((double)successes, 100);
    instance_destroy(tested);
}

int main(void)
{
    return RUN_TESTS(
        cmocka_unit_test(running_out_of_memory_anywhere_is_a_lua_error_and_leaves_the_world_valid));
}

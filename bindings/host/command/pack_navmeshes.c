#include "host/command/pack_navmeshes.h"

#include <string.h>

#include "host/command/pack_format.h"
#include "host/play/instance.h"
#include "host/report.h"
#include "navigation/navmesh_store.h"

static void add_navmesh(void *archive, const char *path, const void *bytes, size_t size)
{
    pack_add_file(archive, path, bytes, size);
}

void pack_add_navmeshes(sn_writer *archive, const game_files *files, const options *given)
{
    sn_error error;
    instance *trial = instance_create(files, given, false, &error);
    const char *problem = error.message;
    if (trial) {
        trial->game.silent = true;
        trial->host.storage = STORAGE_IN_LUA;
        bool started = instance_open_lua(trial) && instance_run_main(trial) && instance_load(trial);
        problem = started ? NULL : lua_tostring(trial->game.L, -1);
        if (trial->game.navmeshes)
            navmesh_store_visit(trial->game.navmeshes, add_navmesh, archive);
    }
    if (problem)
        report("warning: the game did not start, so players may have to bake its navigation meshes: %.*s",
               (int)strcspn(problem, "\n"), problem);
    if (trial)
        instance_destroy(trial);
}

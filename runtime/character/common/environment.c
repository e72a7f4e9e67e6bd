#include "character/common/environment.h"
#include "core/assert.h"
#include <sinew/physics/world.h>

void sn_refresh_environment(sn_environment *env, float dt)
{
    SN_ASSERT(dt > 0);
    sn_world_def world = sn_world_describe(env->world);
    env->dt = dt;
    env->substeps = world.substeps;
    env->gravity = world.gravity;
}

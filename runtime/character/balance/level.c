#include "character/balance/level.h"
#include <sinew/physics/inspect.h>

static bool is_level(void *user, sn_body_id body, uint64_t tag)
{
    (void)tag;
    return sn_body_get_type(user, body) != SN_BODY_DYNAMIC && !sn_body_owner(user, body) &&
           !(sn_body_wants(user, body) & SN_WANT_FILTER);
}

sn_query_filter sn_level_filter(const sn_controller *controller, const sn_environment *env)
{
    sn_query_filter filter = sn_default_query_filter();
    filter.as_body = controller->body;
    filter.accept = is_level;
    filter.user = env->world;
    return filter;
}

bool sn_ray_to_level(const sn_controller *controller, const sn_environment *env, sn_vec3 origin, sn_vec3 way,
                     float distance, sn_query_hit *hit)
{
    sn_query_filter filter = sn_level_filter(controller, env);
    return sn_world_raycast(env->world, origin, way, distance, &filter, hit);
}

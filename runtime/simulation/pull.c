#include "simulation/pull.h"

#include <sinew/physics/body.h>
#include <sinew/physics/world.h>

#define CLOSING_RATE 12.0f      // of the gap, per second
#define MAX_CLOSING_SPEED 20.0f // m/s
#define RESPONSE 0.6f           // the part of the speed error removed in a tick: less than all, so it is soft

bool sn_pull_valid(const sn_pull *pull)
{
    return sn_vec3_length(pull->point) <= SN_MAX_COORDINATE &&
           sn_vec3_length(pull->target) <= SN_MAX_COORDINATE;
}

void sn_pull_apply(const sn_pull *pull, sn_simulation *simulation)
{
    sn_world *world = sn_simulation_world(simulation);
    sn_body_id body = {pull->body};
    if (sn_simulation_paused(simulation) || !sn_body_is_alive(world, body))
        return;
    sn_vec3 point = sn_transform_point(sn_body_transform(world, body), pull->point);
    sn_vec3 wanted = sn_vec3_scale(sn_vec3_sub(pull->target, point), CLOSING_RATE);
    sn_vec3 change = sn_vec3_sub(sn_vec3_clamp_length(wanted, MAX_CLOSING_SPEED),
                                 sn_body_point_velocity(world, body, point));
    float inverse_mass = sn_body_inverse_mass_at(world, body, point, sn_vec3_normalize(change));
    // A recording may hold any point, and an impulse that the body refuses is left out.
    if (inverse_mass > 0)
        sn_body_apply_impulse(world, body, sn_vec3_scale(change, RESPONSE / inverse_mass), &point, NULL);
}

#include "character/balance/carrying.h"

static const float HOISTING_TIME = 0.6f; // seconds, for a person
static const float BORNE = 0.3f;         // of a load's weight: with less on its hands, it is dragging it

float sn_take_up_load(sn_senses *senses, sn_anatomy *laden, float share)
{
    const sn_world *world = senses->env->world;
    if (!senses->is_held || sn_handle_is_null(senses->load.handle))
        return 0;
    float mass = sn_body_mass(world, senses->load), change = senses->env->dt / (HOISTING_TIME * laden->tempo);
    bool is_borne = -senses->pull.y > BORNE * mass * senses->gravity;
    share = sn_clampf(share + (is_borne ? change : -change), 0, 1);
    mass *= share;
    sn_vec3 arm = sn_vec3_sub(sn_body_center_of_mass(world, senses->load), senses->center);
    sn_vec3 velocity = sn_vec3_sub(sn_body_velocity(world, senses->load), senses->velocity);
    float part = mass / (laden->mass + mass);
    senses->center = sn_vec3_add_scaled(senses->center, arm, part);
    senses->velocity = sn_vec3_add_scaled(senses->velocity, velocity, part);
    senses->spin = sn_vec3_add_scaled(senses->spin, sn_vec3_cross(arm, velocity), part * laden->mass);
    senses->weight += mass * senses->gravity;
    senses->pull = sn_vec3_scale(senses->pull, 1 - share);
    senses->pull_torque = sn_vec3_scale(senses->pull_torque, 1 - share);
    laden->mass += mass;
    laden->trunk_inertia += mass * sn_vec3_length_squared(arm);
    senses->anatomy = laden;
    return share;
}

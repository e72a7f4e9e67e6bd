#include "character/ragdoll/settling.h"

// For a person; they scale with the character's tempo.
static const float STILL_SPEED = 0.09f, STIRRED_SPEED = 0.4f; // m/s
static const float SETTLE_TIME = 0.3f;

typedef struct body_motion {
    sn_vec3 velocity, drift; // of the centre of mass: in the world, and relative to its support
    float agitation;         // the limbs' root mean square speed relative to that support
} body_motion;

// Motion is measured against the ground for a whole ragdoll, and against the figure for a partial one.
// `belt` is the velocity of that ground's surface over its body.
static body_motion measure_motion(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                                  sn_vec3 belt)
{
    bool is_whole = sn_ragdoll_is_whole(ragdoll);
    sn_vec3 momentum = SN_VEC3_ZERO, relative_momentum = SN_VEC3_ZERO;
    float mass = 0, energy = 0;
    for (int i = 0; i < ragdoll->count; i++) {
        sn_limb *limb = &ragdoll->limbs[i];
        if (!sn_limb_is_free(ragdoll, i))
            continue;
        limb->velocity = sn_body_velocity(env->world, limb->body);
        sn_vec3 carried = figure->velocity;
        if (is_whole)
            carried = sn_body_point_velocity(env->world, ragdoll->footing.body,
                                             sn_body_transform(env->world, limb->body).position);
        sn_vec3 relative = sn_vec3_sub(limb->velocity, sn_vec3_add(carried, belt));
        mass += limb->mass;
        momentum = sn_vec3_add_scaled(momentum, limb->velocity, limb->mass);
        relative_momentum = sn_vec3_add_scaled(relative_momentum, relative, limb->mass);
        energy += limb->mass * sn_vec3_length_squared(relative);
    }
    return (body_motion){sn_vec3_scale(momentum, 1 / mass), sn_vec3_scale(relative_momentum, 1 / mass),
                         sqrtf(energy / mass)};
}

void sn_watch_settling(sn_ragdoll *ragdoll, const sn_environment *env, sn_figure *figure)
{
    sn_settling *settling = &ragdoll->settling;
    body_motion motion = measure_motion(ragdoll, env, figure, SN_VEC3_ZERO);
    if (sn_ragdoll_is_whole(ragdoll)) {
        figure->velocity = motion.velocity;
        // On a conveyor it either rides along, or is held back while the belt slides under it.
        sn_vec3 belt = sn_body_surface_velocity(env->world, ragdoll->footing.body, ragdoll->footing.normal);
        if (sn_vec3_distance(motion.drift, belt) < sn_vec3_length(motion.drift))
            motion = measure_motion(ragdoll, env, figure, belt);
    }

    // Motors may keep limbs moving for ever, so with strength only the body as a whole has to be still.
    float speed =
        (ragdoll->strength > 0 ? 0.5f * sn_vec3_length(motion.drift) : motion.agitation) / sn_tempo(figure);
    bool is_asleep = sn_ragdoll_is_limp(ragdoll) && !ragdoll->is_weightless &&
                     !sn_body_is_awake(env->world, ragdoll->limbs[0].body);
    settling->still_time =
        speed < STILL_SPEED && !ragdoll->is_weightless ? settling->still_time + env->dt : 0;
    bool was_settled = settling->settled;
    settling->settled = was_settled ? speed < STIRRED_SPEED
                                    : is_asleep || settling->still_time > SETTLE_TIME * sn_tempo(figure);
    settling->just_settled = settling->settled && !was_settled;
}

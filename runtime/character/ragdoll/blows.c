#include "character/ragdoll/blows.h"
#include "character/ragdoll/bodies.h"
#include "core/assert.h"

static const float MAX_LIMB_KICK = 9; // m/s that one limb may gain: the excess impulse passes to its parent

static int nearest_limb(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                        sn_vec3 point)
{
    int nearest = 0;
    float least = INFINITY;
    for (int i = 0; i < ragdoll->count; i++) {
        // The centre breaks the tie between limbs that both hold the point.
        sn_vec3 center = sn_body_transform(env->world, ragdoll->limbs[i].body).position;
        float distance = sn_vec3_distance(point, sn_nearest_on_limb(ragdoll, env, figure, i, point)) +
                         0.01f * sn_vec3_distance(point, center);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

static void push_all_limbs(const sn_ragdoll *ragdoll, const sn_environment *env, sn_vec3 impulse)
{
    float mass = 0;
    for (int i = 0; i < ragdoll->count; i++)
        mass += sn_limb_is_free(ragdoll, i) ? ragdoll->limbs[i].mass : 0;
    for (int i = 0; i < ragdoll->count; i++)
        SN_ON_BODY(env, ragdoll->limbs[i].body,
                   sn_body_apply_impulse(env->world, ragdoll->limbs[i].body,
                                         sn_vec3_scale(impulse, ragdoll->limbs[i].mass / mass), NULL,
                                         sn_refusal));
}

bool sn_strike_limbs(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                     const sn_blow *blow)
{
    if (!sn_ragdoll_is_active(ragdoll))
        return false;
    int limb = blow->has_point ? nearest_limb(ragdoll, env, figure, blow->point) : 0;
    if (!sn_limb_is_free(ragdoll, limb))
        return false;
    sn_vec3 left = blow->impulse, direction = sn_vec3_normalize(left);
    for (; blow->has_point && limb >= 0 && sn_limb_is_free(ragdoll, limb);
         limb = ragdoll->rig->limbs[limb].parent) {
        sn_body_id body = ragdoll->limbs[limb].body;
        sn_vec3 point = sn_nearest_on_limb(ragdoll, env, figure, limb, blow->point);
        float give = sn_body_inverse_mass_at(env->world, body, point, direction);
        sn_vec3 taken = sn_vec3_clamp_length(left, MAX_LIMB_KICK * sn_tempo(figure) / sn_maxf(give, 1e-9f));
        SN_ON_BODY(env, body, sn_body_apply_impulse(env->world, body, taken, &point, sn_refusal));
        left = sn_vec3_sub(left, taken);
    }
    push_all_limbs(ragdoll, env, left);
    return true;
}

// The capsule cannot rotate, so a knock gave it only linear velocity. This turns that into the response of a
// rigid body to an off-centre impulse, with the struck point keeping its speed. A blow to the shins then
// sweeps the legs away.
void sn_turn_with_knock(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                        const sn_knock *knock)
{
    SN_ASSERT(sn_ragdoll_is_whole(ragdoll));

    sn_vec3 center = sn_ragdoll_center_of_mass(ragdoll, env, figure);
    float inertia = ragdoll->limbs[0].inertia / figure->mass; // per kilogram
    float arm = knock->point.y - center.y;
    sn_vec3 linear = sn_vec3_scale(knock->change, 1 / (1 + arm * arm / inertia));
    sn_vec3 angular = sn_vec3_scale(sn_vec3_cross(sn_v3(0, arm, 0), linear), 1 / inertia);
    for (int i = 0; i < ragdoll->count; i++) {
        sn_body_id body = ragdoll->limbs[i].body;
        sn_vec3 offset = sn_vec3_sub(sn_body_transform(env->world, body).position, center);
        sn_vec3 change = sn_vec3_add(sn_vec3_sub(linear, knock->change), sn_vec3_cross(angular, offset));
        SN_ON_BODY(env, body, sn_body_add_velocity(env->world, body, change, angular, sn_refusal));
    }
}

float sn_impulse_since_step(const sn_ragdoll *ragdoll, const sn_environment *env)
{
    float impulse = 0;
    for (int i = 0; i < ragdoll->count; i++) {
        const sn_limb *limb = &ragdoll->limbs[i];
        if (sn_limb_is_free(ragdoll, i))
            impulse +=
                limb->mass * sn_vec3_distance(sn_body_velocity(env->world, limb->body), limb->velocity);
    }
    return impulse;
}

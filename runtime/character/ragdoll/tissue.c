#include "character/ragdoll/tissue.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/standing.h"
#include "character/rig/hulls.h"

// The rolling resistance of a viscoelastic body is its spin times the time that it takes to recover its shape
// (Brilliantov and Poeschel, "Rolling friction of a viscous sphere on a hard plane", 1998).
static const float RECOVERY_TIME = 0.25f; // s, for a person
static const float SLACK_ADDED = 0.6f;    // at rest, for the wider patch that slack flesh lies on
static const float MOST_ADDED = 0.9f;     // the ground cannot push from beyond the limb's radius
static const float LEAST_CHANGE = 0.1f;   // a change wakes the body, and a slighter one is not worth that
static const float PROPPED_SPEED = 0.3f;  // m/s, for a person
static const float END_ON = 0.6f; // the cosine of the widest angle from upright at which cloth buckles

void sn_watch_slump(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    const sn_footing *footing = &ragdoll->footing;
    sn_vec3 hips = sn_body_transform(env->world, ragdoll->limbs[0].body).position;
    bool is_low =
        sn_footing_is_ground(footing) && sn_vec3_dot(sn_vec3_sub(hips, footing->point), footing->normal) <
                                             0.5f * sn_standing_hips_height(ragdoll->rig, figure);
    ragdoll->is_slumped = sn_ragdoll_is_limp(ragdoll) && (ragdoll->is_slumped || is_low);
}

void sn_resist_rolling(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    bool is_on_ground = sn_footing_is_ground(&ragdoll->footing);
    float least = ragdoll->is_slumped ? SLACK_ADDED : 0;
    for (int i = 0; i < ragdoll->count; i++) {
        sn_limb *limb = &ragdoll->limbs[i];
        if (!sn_limb_is_free(ragdoll, i))
            continue;
        float spin = is_on_ground ? sn_vec3_length(sn_body_angular_velocity(env->world, limb->body)) : 0;
        float added = sn_minf(least + spin * RECOVERY_TIME * sn_tempo(figure), MOST_ADDED);
        added = LEAST_CHANGE * floorf(added / LEAST_CHANGE + 0.5f);
        // A limb that this has just stopped would roll again without it, and so never let the body sleep.
        if (added == limb->viscous_rolling || (added < limb->viscous_rolling && ragdoll->settling.settled))
            continue;
        // Only the change is applied, so that what a game has set on the limb is kept.
        sn_body_def def = sn_body_describe(env->world, limb->body);
        def.rolling_resistance = sn_maxf(def.rolling_resistance + added - limb->viscous_rolling, 0);
        sn_change_body(env, limb->body, &def);
        limb->viscous_rolling = added;
    }
}

static bool stands_on_hem(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                          int index)
{
    const sn_rig_limb *plan = &ragdoll->rig->limbs[index];
    const sn_limb *limb = &ragdoll->limbs[index];
    if (plan->corner_count == 0 || !sn_footing_is_ground(&ragdoll->footing))
        return false;
    sn_transform rest = sn_transform_mul(figure->model->joint_rests[plan->joint], plan->center);
    sn_transform place = sn_body_transform(env->world, limb->body);
    sn_vec3 down = sn_quat_unrotate(place.rotation, sn_v3(0, -1, 0)), corner = sn_limb_support(plan, down);
    sn_vec3 lowest = sn_transform_point(place, sn_vec3_scale(corner, figure->scale));
    sn_vec3 carried = sn_ground_velocity_at(env->world, &ragdoll->footing, place.position);
    return sn_transform_point(rest, corner).y < sn_hem_height(ragdoll->rig, index) &&
           sn_quat_rotate(rest.rotation, down).y < -END_ON &&
           sn_vec3_dot(sn_vec3_sub(lowest, ragdoll->footing.point), ragdoll->footing.normal) <
               0.03f * figure->height &&
           sn_vec3_distance(limb->velocity, carried) < PROPPED_SPEED * sn_tempo(figure);
}

void sn_buckle_cloth(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    bool is_limp = sn_ragdoll_is_limp(ragdoll);
    for (int i = 0; i < ragdoll->count; i++) {
        sn_limb *limb = &ragdoll->limbs[i];
        bool is_buckled = is_limp && (limb->is_buckled || stands_on_hem(ragdoll, env, figure, i));
        if (is_buckled != limb->is_buckled) {
            limb->is_buckled = is_buckled;
            sn_refit_hull(ragdoll, env, figure, i);
        }
    }
}

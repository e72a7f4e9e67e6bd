#include "character/ragdoll/tissue.h"

// The rolling resistance of a viscoelastic body is its spin times the time that it takes to recover its shape
// (Brilliantov and Poeschel, "Rolling friction of a viscous sphere on a hard plane", 1998).
static const float RECOVERY_TIME = 0.25f; // s, for a person
static const float MOST_ADDED = 0.9f;     // the ground cannot push from beyond the limb's radius
static const float LEAST_CHANGE = 0.1f;   // a change wakes the body, and a slighter one is not worth that

void sn_resist_rolling(sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    bool is_on_ground = sn_footing_is_ground(&ragdoll->footing);
    for (int i = 0; i < ragdoll->count; i++) {
        sn_limb *limb = &ragdoll->limbs[i];
        if (!sn_limb_is_free(ragdoll, i))
            continue;
        float spin = is_on_ground ? sn_vec3_length(sn_body_angular_velocity(env->world, limb->body)) : 0;
        float added = sn_minf(spin * RECOVERY_TIME * sn_tempo(figure), MOST_ADDED);
        added = LEAST_CHANGE * floorf(added / LEAST_CHANGE + 0.5f);
        if (added == limb->viscous_rolling)
            continue;
        // Only the change is applied, so that what a game has set on the limb is kept.
        sn_body_def def = sn_body_describe(env->world, limb->body);
        def.rolling_resistance = sn_maxf(def.rolling_resistance + added - limb->viscous_rolling, 0);
        sn_body_update(env->world, limb->body, &def, NULL);
        limb->viscous_rolling = added;
    }
}

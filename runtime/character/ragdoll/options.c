#include "character/ragdoll/options.h"

#include "core/assert.h"

#include <string.h>

// Its address marks a payload that holds a checked sn_ragdoll_def.
static const char PAYLOAD_TYPE[] = "sn_ragdoll_def";

sn_ragdoll_def sn_default_ragdoll_def(void)
{
    return (sn_ragdoll_def){.root = -1};
}

bool sn_check_ragdoll_options(const sn_ragdoll_def *def, sn_error *error)
{
    if (!(def->strength >= 0 && def->strength <= 1))
        return sn_fail(error, "strength must be from 0 to 1, not %g", def->strength);
    if (!(def->fade >= 0 && isfinite(def->fade) && def->gravity_delay >= 0 && isfinite(def->gravity_delay)))
        return sn_fail(error, "fade and gravity_delay must be seconds, and not negative");
    return true;
}

bool sn_make_ragdoll_state(sn_state_def *state, const sn_ragdoll_def *def, sn_error *error)
{
    if (def->root != -1 || def->fade != 0)
        return sn_fail(
            error,
            "a ragdoll state takes its root from the state's ragdoll.root, and its fade from the transition");
    if (!sn_check_ragdoll_options(def, error))
        return false;
    state->kind = SN_STATE_RAGDOLL;
    state->payload = (sn_state_payload){PAYLOAD_TYPE, def, sizeof *def};
    return true;
}

sn_ragdoll_def sn_ragdoll_of_state(const sn_animator_status *status)
{
    sn_ragdoll_def def = sn_default_ragdoll_def();
    if (status->payload.type == PAYLOAD_TYPE) {
        SN_ASSERT(status->payload.size == sizeof def);
        memcpy(&def, status->payload.bytes, sizeof def);
    } else {
        def.strength = status->ragdoll_strength;
        def.gravity_delay = status->ragdoll_gravity_delay;
    }
    def.root = status->ragdoll_root;
    def.fade = status->fade;
    return def;
}

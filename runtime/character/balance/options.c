#include "character/balance/options.h"
#include "character/rig/proportions.h"
#include <string.h>

static const float MAX_ASSIST = 10;

// Its address marks a payload that holds a checked sn_balance_def.
static const char PAYLOAD_TYPE[] = "sn_balance_def";

static bool check_options(const sn_balance_def *def, sn_error *error)
{
    return (def->assist >= 0 && def->assist <= MAX_ASSIST) ||
           sn_fail(error, "balance's assist must be from 0 to %g, not %g", MAX_ASSIST, def->assist);
}

static bool check_body(const sn_character_def *def, sn_error *error)
{
    sn_leg_def legs[SN_MAX_LEGS];
    if (!def->controller.enabled)
        return sn_fail(error, "balance needs a controller, and this character has none");
    return sn_find_legs(def->model, legs) > 0 ||
           sn_fail(error, "balance needs legs, and none were found in %s", def->model->name);
}

static sn_balance_def def_in(sn_state_payload payload, sn_balance_def otherwise)
{
    if (payload.type == PAYLOAD_TYPE)
        memcpy(&otherwise, payload.bytes, sizeof otherwise);
    return otherwise;
}

bool sn_check_balance(const sn_character_def *def, sn_error *error)
{
    if (!check_options(&def->balance, error) || (def->balance.enabled && !check_body(def, error)))
        return false;
    for (int i = 0; def->machine && i < sn_machine_state_count(def->machine); i++)
        if (def_in(sn_machine_state_payload(def->machine, i), (sn_balance_def){0}).enabled)
            return check_body(def, error) ||
                   sn_fail_within(error, "state machine \"%s\"", sn_machine_name(def->machine));
    return true;
}

bool sn_make_balance_state(sn_state_def *state, const sn_balance_def *def, sn_error *error)
{
    if (state->kind == SN_STATE_RAGDOLL)
        return sn_fail(error, "a state cannot have both ragdoll and balance");
    if (!check_options(def, error))
        return false;
    state->payload = (sn_state_payload){PAYLOAD_TYPE, def, sizeof *def};
    return true;
}

// A machine can be redefined under a character that cannot balance, which then goes without.
sn_balance_def sn_balance_in_state(const sn_character_def *def, const sn_animator_status *status)
{
    sn_balance_def found = def_in(status->payload, def->balance);
    found.enabled &= def->balance.enabled || check_body(def, NULL);
    return found;
}

#include "animation/payload.h"

#include <string.h>

const char *sn_payload_joint(const sn_state_payload *payload, size_t index)
{
    return (const char *)payload->bytes + payload->joints.offset + index * payload->joints.stride;
}

bool sn_check_payload(const sn_state_def *def, sn_error *error)
{
    if (def->payload.size > SN_MAX_PAYLOAD_SIZE)
        return sn_fail(error, "its payload can be at most %d bytes, not %zu", SN_MAX_PAYLOAD_SIZE,
                       def->payload.size);
    if (def->payload.size > 0 && !def->payload.bytes)
        return sn_fail(error, "its payload has a size but no bytes");
    for (size_t i = 0; i < def->payload.joints.count; i++) {
        size_t at = def->payload.joints.offset + i * def->payload.joints.stride;
        if (at >= def->payload.size || !memchr(sn_payload_joint(&def->payload, i), 0, def->payload.size - at))
            return sn_fail(error, "its payload does not hold all its joints' names");
    }
    if (!(def->ragdoll.strength >= 0 && def->ragdoll.strength <= 1))
        return sn_fail(error, "a ragdoll's strength must be from 0 to 1");
    if (!(def->ragdoll.gravity_delay >= 0 && isfinite(def->ragdoll.gravity_delay)))
        return sn_fail(error, "a ragdoll's gravity_delay must be 0 or more seconds");
    return true;
}

static bool same_payload(sn_state_payload a, sn_state_payload b)
{
    return a.type == b.type && a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

bool sn_payloads_differ(const sn_state *a, const sn_state *b)
{
    return a->kind != b->kind || !same_payload(a->payload, b->payload) ||
           a->ragdoll.root != b->ragdoll.root || a->ragdoll.strength != b->ragdoll.strength ||
           a->ragdoll.gravity_delay != b->ragdoll.gravity_delay;
}

void sn_report_payload(const sn_state *state, sn_animator_status *status)
{
    status->payload = state->payload;
    status->ragdoll_strength = state->ragdoll.strength;
    status->ragdoll_gravity_delay = state->ragdoll.gravity_delay;
}

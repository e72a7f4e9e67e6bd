// What a state carries for the animator's owner: its payload, and the numbers of sn_state_ragdoll. Animation
// passes these on, and nothing that it does depends on them.
#pragma once

#include "animation/graph.h"

#include <sinew/animation/animator.h>

const char *sn_payload_joint(const sn_state_payload *payload, size_t index);

bool sn_check_payload(const sn_state_def *def, sn_error *error);

// Whether the owner would be told anything different on entering the two states.
bool sn_payloads_differ(const sn_state *a, const sn_state *b);

void sn_report_payload(const sn_state *state, sn_animator_status *status);

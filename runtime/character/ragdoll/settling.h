// Tells when a ragdoll has come to rest. It only watches: what stops a body is the friction of its joints and
// of the ground.
#pragma once

#include "character/ragdoll/state.h"

// After the step, on any thread. It also sets the velocity of the figure of a whole ragdoll.
void sn_watch_settling(sn_ragdoll *ragdoll, const sn_environment *env, sn_figure *figure);

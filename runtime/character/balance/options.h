// Checking a definition of balance, and carrying one in a state of a machine.
#pragma once

#include <sinew/animation/animator.h>
#include <sinew/character/balance.h>

// Checks its own balance, and that it could balance in every state of its machine that asks for that.
bool sn_check_balance(const sn_character_def *def, sn_error *error);

// What holds in the animator's present state.
sn_balance_def sn_balance_in_state(const sn_character_def *def, const sn_animator_status *status);

// The option `balance`, which a character and a state of a machine share.
#pragma once

#include "support/options.h"

extern const option BALANCE_OPTIONS[];

// Its value is an sn_balance_def.
extern const option_type OPTION_BALANCE;

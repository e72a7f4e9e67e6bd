// What a body's joints to other things do to it, and what is on their other ends.
#pragma once

#include "character/balance/senses.h"

// Sets `tied_limbs`, `is_held`, `pull`, `pull_torque`, `load` and `overlooked`. The centre of mass and the
// ground must be known.
void sn_sense_pulls(sn_senses *senses, const sn_figure *figure);

// Judges how a stagger is going: whether it hangs, has lost its feet, has regained them or has landed.
#pragma once

#include "character/balance/stagger.h"

// The height of its hips, as a share of that in its clips.
float sn_hips_share(const sn_stagger *stagger, const sn_senses *senses);

bool sn_hangs(const sn_stagger *stagger, const sn_senses *senses);
bool sn_has_toppled(const sn_stagger *stagger, const sn_senses *senses);

// Once a tick, while it is up and while it falls. They set `outcome`.
void sn_judge_recovery(sn_stagger *stagger, const sn_senses *senses);
void sn_judge_fall(sn_stagger *stagger, const sn_senses *senses);

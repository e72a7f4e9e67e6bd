// The path of a foot through the air, and the ground that it comes down on.
#pragma once

#include "character/balance/stepping.h"

void sn_begin_swing(sn_stride *stride, const sn_senses *senses, int side, float duration);

// For a foot that a clip had already lifted: counts the part of the swing that is done.
void sn_join_swing(sn_stride *stride, const sn_senses *senses, int side);

// `landing` is horizontal, and may change on every tick. The foot stops short of a drop or an obstacle there.
void sn_advance_swing(sn_stride *stride, const sn_senses *senses, const sn_pendulum *pendulum, int side,
                      sn_vec3 landing);

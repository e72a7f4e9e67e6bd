// What the trunk, head and arms do in a stagger, and the whole body in a fall.
#pragma once

#include "character/balance/motors.h"

// Every limb follows the clips, loosely enough for a blow to show. `borne` is the share of its weight that
// the ground bears, which the muscles hold each limb up against.
void sn_follow_clips(sn_motor *motors, const sn_senses *senses, float borne);

// `alarm` is from 0 to 1, and `way` is the horizontal direction in which it is being thrown. The arms go out,
// or to a wall that is in reach, and the head stays level.
void sn_throw_arms_out(sn_motor *motors, const sn_senses *senses, float alarm, sn_vec3 way);

// An arm that it hangs by is stretched out overhead, whatever the clips do with it.
void sn_hang_by_arms(sn_motor *motors, const sn_senses *senses);

// The hands reach for the ground, the head draws away from it, and the knees give.
void sn_brace(sn_motor *motors, const sn_senses *senses, sn_vec3 way);

// After sn_brace: an arm that has landed on something only damps its own bending, as does the back. So they
// take energy out of the fall, and put none in. `yield_time` keeps the seconds for which each arm goes on
// doing so.
void sn_absorb_with_arms(sn_motor *motors, const sn_senses *senses, float yield_time[2]);

// Holds a load of this many newtons in both hands, at the waist unless the clips have them higher. At arm's
// length it would hang where the knees must swing. `share` fades that in, and `center` is its centre of mass.
void sn_carry_in_arms(sn_motor *motors, const sn_senses *senses, float share, float load, sn_vec3 center);

// In the air, the arms stay as they are while a wall is within their reach. Their push on it would start a
// tumble that nothing could stop.
void sn_spare_walls(sn_motor *motors, const sn_senses *senses);

// In a drop from a hang. To swing an arm down from overhead would turn the trunk the other way.
void sn_keep_arms_still(sn_motor *motors, const sn_senses *senses);

// Keeps a door, a lever or a drawer that is ahead of it far enough off to leave room for its feet.
void sn_keep_at_arms_length(sn_motor *motors, const sn_senses *senses);

// Keeps a load that is ahead of it and in both hands, such as a cart, out of the way of its knees.
void sn_hold_off(sn_motor *motors, const sn_senses *senses);

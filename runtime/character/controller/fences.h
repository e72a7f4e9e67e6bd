// Which side of the level a capsule is on, when it is put back under a body that physics has moved. Limbs
// reach under rails and between bars, where a capsule cannot follow.
#pragma once

#include "character/controller/mover.h"

// Whether the level is in the way of anyone who would stand upright at `point`, a point of the trunk.
bool sn_is_under_cover(const sn_mover *mover, sn_vec3 point);

// Whether the capsule's axis would cut the level on its way from `point` to the mover's position. A point
// that is under cover has no side, since the body can crawl out either way.
bool sn_is_fenced_off(const sn_mover *mover, sn_vec3 point);

// Moves it clear of the level, on the side of `point`. False, with nothing changed, if there is no room near.
bool sn_find_room_on_side(sn_mover *mover, sn_vec3 point);

// What a character grips with its body and not with a hand: a pack, a sack or a rider.
#pragma once

#include "character/records.h"

// The trunk and head have no fingers, and nor have the shoulders and hips: what they hold is strapped on.
// Returns the limb that it is strapped to, or -1 for any other joint.
int sn_strap_limb(const sn_character *character, int joint);

// The bodies of two characters as they were last merged, or null. Either may get new ones at any time.
typedef struct sn_merger {
    sn_body_id capsules[2], first_limbs[2];
} sn_merger;

// Makes each one's capsule pass through the other, or collide again. A capsule is much fatter than its
// character, and would keep a rider at arm's length from its bearer. To merge them, both must have limbs.
void sn_merge_capsules(sn_cast *cast, const sn_character *holder, const sn_character *other,
                       sn_merger *merger, bool merges);

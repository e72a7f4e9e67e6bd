// A character on its feet whose limbs are jointed to something: by a grip, or by a joint of the game's.
#pragma once

#include "character/controller/traction.h"
#include "character/pose/leaning.h"
#include "character/ragdoll/leash.h"
#include "character/ragdoll/tether.h"
#include "character/records.h"

// It lasts until the character stands straight again.
typedef struct sn_tethering {
    bool is_held; // it has anchors, and moves by `traction`
    sn_traction traction;
    uint64_t suspended; // the anchors that `leaning` knows of
    sn_vec3 load_torque;
    sn_leaning leaning;
    sn_leashes leashes; // that it got up on, for as long as any lasts
    bool has_partner;   // it is tied to a character that is on its feet, so crouching would shed no load
} sn_tethering;

// On any thread: whether sn_update_tethering has anything to do.
bool sn_may_be_tethered(const sn_cast *cast, const sn_character *character);

// At the start of a tick: gives physics the limbs that its ties need, and tells a get-up of its leashes.
void sn_lend_tied_limbs(sn_cast *cast, sn_character *character);

// At the start of a tick, once its ragdoll is settled for that tick.
void sn_update_tethering(sn_cast *cast, sn_character *character);

static inline bool sn_is_tethered(const sn_character *character)
{
    return character->tethering && character->tethering->is_held;
}

// Whether it has got up with a foot or its trunk tied fast. Balance could not step freely, so it waits for a
// blow.
bool sn_is_rooted(const sn_character *character);

// Whether its pose goes where its leashes are, and so does not pull on them: while it rises, or stands
// rooted.
bool sn_is_led(const sn_character *character);

// The stages of a tick, for a character that has `tethering`.
void sn_lean_on_tethers(const sn_cast *cast, sn_character *character);
void sn_yield_to_tethers(const sn_cast *cast, sn_character *character);
void sn_drive_tethers(const sn_cast *cast, sn_character *character);
void sn_read_tethers(const sn_cast *cast, sn_character *character);

// Whether a grip or a joint ties it to a character that passes this test. It must have limbs.
bool sn_is_tied_to_one_who(const sn_cast *cast, const sn_character *character,
                           bool (*is)(const sn_character *other));

// Handing a balancing character to physics when it is disturbed, and back when it has kept its feet.
#pragma once

#include "character/balance/flinch.h"
#include "character/balance/hazards.h"
#include "character/balance/stagger.h"
#include "character/records.h"

typedef struct sn_balance {
    sn_balance_def def; // that holds now: its state's, or else its own
    bool is_threatened; // it goes to physics at the start of the next tick
    bool is_emerging;   // its capsule has come back, and may still be on its way out of something
    bool is_hauled;     // something too light to be a burden has kept pulling as hard as one
    float haul;         // rises to 1 under such a pull, and falls to 0 without it
    sn_vec3 load_momentum;
    sn_lookout lookout;
    sn_flinch flinch;

    bool is_engaged; // `stagger` has its ragdoll
    bool was_steady; // as far as its events have told
    sn_stagger stagger;
    // The partial ragdoll to go back to, or NULL.
    sn_ragdoll_def *partial;

    // The pose that physics left it in, which fades out. It has no memory otherwise.
    sn_pose left_in;
    float fade_time;
} sn_balance;

// Staggering, or bracing for a fall.
static inline bool sn_is_balancing(const sn_character *character)
{
    return character->balance && character->balance->is_engaged;
}

// On its feet, with its whole body in physics.
static inline bool sn_is_staggering(const sn_character *character)
{
    return sn_is_balancing(character) && !character->balance->stagger.is_falling;
}

static inline bool sn_is_on_its_feet(const sn_character *character)
{
    return sn_is_staggering(character) || !sn_ragdoll_is_whole(character->ragdoll);
}

// A whole ragdoll on its way back to its clips.
static inline bool sn_is_rising(const sn_character *character)
{
    return character->recovery && !character->recovery->mask && !character->recovery->is_up;
}

// After it has opened a grip on purpose.
void sn_note_letting_go(const sn_cast *cast, const sn_character *character);

// After a change to its definition or its state.
void sn_configure_balance(sn_cast *cast, sn_character *character);
void sn_destroy_balance(sn_cast *cast, sn_character *character);

// Whether sn_update_balance has anything to do. On any thread.
bool sn_balance_needs_update(const sn_cast *cast, const sn_character *character);

// At the start of a tick, before its blows are dealt: goes to physics, or comes back.
void sn_update_balance(sn_cast *cast, sn_character *character);

// Offers a ragdoll that a script or a state starts to a staggering character. True if that is partial, and
// has been kept for when the stagger is over. A whole one takes the body over.
bool sn_defer_ragdoll(sn_cast *cast, sn_character *character, const sn_ragdoll_def *def);

// The same for the end of a ragdoll. True if it is staggering, which goes on.
bool sn_defer_recovery(sn_cast *cast, sn_character *character);

// Before its limbs are destroyed.
void sn_forget_stagger(sn_cast *cast, sn_character *character);

// For a change of model or size, once its ragdoll has new limbs.
void sn_resume_balance(sn_cast *cast, sn_character *character, bool is_falling);

// On any thread, once its feet are planted.
void sn_watch_balance(const sn_cast *cast, sn_character *character, const sn_surroundings *around);

// Before the step, for one that has limbs. Ice is ice to all of a whole ragdoll that has balance.
void sn_mind_ice(const sn_cast *cast, sn_character *character);

// After the step: sends its events, and notes whether a whole ragdoll is down.
void sn_report_balance(sn_cast *cast, sn_character *character);

// Keeps a stagger going, after a blow or a force on its limbs.
void sn_note_blow(sn_character *character);

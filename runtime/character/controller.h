// The character controller. The mover takes the capsule through the level. The capsule is also a dynamic body
// of the character's mass that touches only other dynamic bodies, so the solver decides who pushes whom, and
// what it does to the capsule is read back after the step.
#pragma once

#include "character/mover.h"

#include <sinew/character/character.h>

enum { SN_MAX_TOUCHES = 8, SN_MAX_PASSING = 4 };

typedef struct sn_character sn_character;

// A level body that the capsule touches. The solver never sees these, so the controller reports them.
typedef struct sn_touch {
    sn_body_id body;
    uint64_t tag;
    sn_vec3 point, normal;
    float speed;
} sn_touch;

typedef struct sn_touches {
    int count;
    sn_touch items[SN_MAX_TOUCHES];
} sn_touches;

typedef struct sn_controller {
    sn_mover_shape shape;
    sn_body_id body;
    float push_force;

    sn_footing footing;
    sn_body_id loaded; // the ground of the last step
    bool wedged;
    float rise_speed;        // m/s, in the air
    sn_vec3 knockback;       // horizontal m/s from blows, which the ground brakes
    sn_vec3 ground_velocity; // of what it stands on; kept while it flies
    sn_vec3 carried;         // how far the ground took it this tick
    float carried_turn;
    float step_lag; // how far a height that glides over stairs is above the real one
    float previous_step_lag;
    float landing_speed;   // negative unless it landed this tick
    sn_vec3 body_velocity; // what the capsule was given for this step

    // The solver does not see the level, so a capsule that is pressed against it has those axes locked.
    uint32_t bracing, locked_bracing; // SN_LOCK_ bits: as they should be, and as the body has them
    sn_vec3 braced_at;

    sn_touches touches, reported;
    sn_body_id passing[SN_MAX_PASSING]; // bodies that a contact filter let it into
} sn_controller;

// Fills in the sizes that `def` leaves to the model, and checks them all.
bool sn_controller_resolve(sn_character_def *def, sn_error *error);

// Makes the character's controller match its definition: creates, resizes or removes it.
void sn_controller_configure(sn_cast *cast, sn_character *character);
void sn_controller_destroy(sn_cast *cast, sn_character *character);

// After a teleport: leaves walls, finds the ground and brings the capsule along.
void sn_controller_place(sn_cast *cast, sn_character *character);

// After a slight horizontal teleport: it keeps its footing, and the next move sorts out the rest.
void sn_controller_nudge(sn_cast *cast, sn_character *character);

// A capsule that is switched on again starts at rest.
void sn_controller_set_active(sn_cast *cast, sn_character *character, bool active);

sn_surroundings_query sn_query_around(const sn_character *character, float reach);
void sn_skip_passing(const sn_controller *controller, sn_surroundings *around);

// Gathers what is within `reach` of the character's body.
void sn_gather_around(const sn_cast *cast, const sn_character *character, float reach,
                      sn_surroundings *around);

// Moves by `travel`, horizontal and in world space, and leaves the bodies nearby in `around`. It writes only
// to the character, but contact filters must run on the stepping thread: unless `may_filter` is set, it
// returns false with nothing changed when it meets one.
bool sn_controller_move(const sn_cast *cast, sn_character *character, sn_vec3 travel, bool may_filter,
                        sn_surroundings *around);

// Changes its velocity at once, as a blow does.
void sn_controller_knock(sn_character *character, sn_vec3 change);
void sn_controller_set_velocity(sn_character *character, sn_vec3 velocity);

// Before the step, on the stepping thread: sends the capsule to where the character has moved.
void sn_controller_drive(sn_cast *cast, sn_character *character);

// After the step, on any thread: takes on the pushes that the capsule was given.
void sn_controller_read(const sn_cast *cast, sn_character *character);

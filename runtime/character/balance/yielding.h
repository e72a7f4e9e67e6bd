// A wall, a car or a crowd that keeps coming cannot be leaned against, and leaves no room for a leg that
// trails. So it walks ahead of it.
#pragma once

#include "character/controller/controller.h"

#define SN_CREEP 1.0f        // m/s, for a person: a body that comes any faster is a blow
#define SN_PUSHER_SIGHT 0.3f // of its height, from the capsule

typedef struct sn_pusher {
    sn_vec3 way;   // horizontal, away from it; zero if there is none
    sn_vec3 point; // the nearest on it
    float speed;   // m/s that way, over the ground
    float gap;     // metres to the capsule
    float room;    // metres from the character's axis to the level, that way
    sn_body_type type;
    bool is_character;
} sn_pusher;

// The one of `around` that it must make way for soonest. On any thread.
sn_pusher sn_find_pusher(const sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                         const sn_surroundings *around, sn_vec3 ground_velocity);

// Whether a steady character that stands in its way must start to step.
bool sn_must_make_way(const sn_pusher *pusher, const sn_figure *figure);

// Whether it has been driven to a wall, where only the capsule can tell the game of a crush.
bool sn_is_cornered(const sn_pusher *pusher, const sn_figure *figure);

// Whether it would catch a leg that trailed for the whole of an easy step.
bool sn_is_close_behind(const sn_pusher *pusher, const sn_figure *figure);

// The nearest velocity to `wanted` that keeps it clear.
sn_vec3 sn_make_way(const sn_pusher *pusher, const sn_figure *figure, sn_vec3 wanted);

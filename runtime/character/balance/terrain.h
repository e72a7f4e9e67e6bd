// What the feet can see of the ground: where it bears a sole, where a step can land, and what is in the way.
#pragma once

#include "character/balance/senses.h"

// For a foot that has no contacts yet. False if no part of its sole is near the ground. One that
// `is_on_its_way` down may be higher.
bool sn_look_under_sole(const sn_senses *senses, int side, bool is_on_its_way, sn_query_hit *hit);

// From the lower end of a sole down to the ground, or INFINITY if that is more than a low step.
float sn_gap_under_sole(const sn_senses *senses, int side);

// Whether only its toes have ground under them, as at the edge of a stair. Nothing need have been sensed yet.
bool sn_is_on_toe_tips(const sn_senses *senses, int side);

// The part of a flat sole that has ground under it, in the sole's frame. On a stair that may be only its
// toes.
sn_aabb sn_borne_part(const sn_senses *senses, int side, sn_vec3 middle, sn_quat flat);

typedef struct sn_foothold {
    bool has_ground;
    sn_vec3 point, normal; // for the middle of the sole
} sn_foothold;

// The nearest place to a horizontal `landing` that is short of any drop or wall, and has the whole sole on
// one tread. `floor` is the height that it stands at.
sn_foothold sn_find_foothold(const sn_senses *senses, int side, sn_vec3 landing, float floor);

typedef struct sn_hurdle {
    float distance; // that the sole can go before it meets it; INFINITY if there is none
    float top;      // the Y that the sole must be over
} sn_hurdle;

// The first thing that a sole would meet, if its lowest point went level from the height of `middle`.
sn_hurdle sn_find_hurdle(const sn_senses *senses, int side, sn_vec3 middle, sn_vec3 travel);

// The Y of the highest ground just under a sole, or -INFINITY.
float sn_ground_under(const sn_senses *senses, int side, sn_vec3 middle, sn_vec3 way);

// How far the ground is below a place: negative if it is above, and `otherwise` if no leg could reach it.
float sn_drop_to(const sn_senses *senses, sn_vec3 place, float otherwise);

// The ground under the centre of mass, with its stairs smoothed into a ramp.
typedef struct sn_grade {
    float level; // Y
    float slope; // its rise for each metre
} sn_grade;

sn_grade sn_survey_grade(const sn_senses *senses, sn_vec3 way, float floor);

// The Y of the highest ground that a sole passes over in a horizontal move from `place`, whose own Y stands
// for ground that is out of a leg's reach.
float sn_highest_tread(const sn_senses *senses, int side, sn_vec3 place, sn_vec3 move);

// Slows a horizontal velocity to one at which a step takes one stair, and not two.
sn_vec3 sn_mind_the_grade(const sn_senses *senses, sn_vec3 velocity, float floor);

// Shortens a step from the ground at `from` to the horizontal place `to`, if it would skip a stair.
sn_vec3 sn_one_stair(const sn_senses *senses, sn_vec3 from, sn_vec3 to);

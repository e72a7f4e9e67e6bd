// A lean makes a pull, and a pull calls for more lean. So one that hauls what will not come has to be kept
// from leaning on it until its feet can no longer get back under it.
#pragma once

#include "character/balance/pendulum.h"
#include "character/balance/senses.h"

// The horizontal direction in which it strains against what holds it, or zero if it does not.
sn_vec3 sn_way_of_haul(const sn_senses *senses, sn_vec3 pull, sn_vec3 wanted_velocity);

// The share of its wanted velocity that it still steps for. It is 0 under as much `pull` as its feet can
// hold, so that it stands on both of them.
float sn_haul_pace(const sn_senses *senses, sn_vec3 pull, sn_vec3 way);

// Returns the pendulum's centre, no farther behind the centre of mass than its legs can trail.
sn_vec3 sn_limit_lean(const sn_senses *senses, const sn_pendulum *pendulum, sn_vec3 way);

// A lean puts the feet towards the load. Returns a landing that stops short of one that they would kick.
sn_vec3 sn_short_of_load(const sn_senses *senses, int side, sn_vec3 landing, float floor);

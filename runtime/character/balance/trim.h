// A steady force that the pendulum leaves out, such as wind or the drag of a sledge, acts as if the centre of
// mass lay elsewhere, and so leaves an error of velocity. The trim is the integral of that error.
#pragma once

#include "character/balance/pendulum.h"
#include "character/balance/senses.h"

typedef struct sn_trim {
    sn_vec3 offset;     // horizontal metres to add to the pendulum's centre
    sn_vec3 due;        // m/s: the wanted velocity, as late as legs take it up
    float pressed_time; // seconds for which it has been disturbed in every tick
} sn_trim;

// It works only while something holds the body or keeps on pushing it: a blow is no steady force.
// `quiet_time` is the seconds since the last disturbance. It `is_wandering` if it has to step under a load.
void sn_adjust_trim(sn_trim *trim, const sn_senses *senses, const sn_pendulum *pendulum, float quiet_time,
                    bool is_wandering);

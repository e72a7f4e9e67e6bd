// Turns frames of any length into a whole number of fixed ticks.
#pragma once

#include <stdbool.h>

typedef struct sn_timestep {
    double tick_rate;        // ticks per simulated second
    int max_ticks_per_frame; // time beyond this is dropped, so that a slow frame cannot cause a slower one
    double time_scale; // simulated seconds per real second; changes the number of ticks, never their length
    bool paused;
    double pending; // the part of a tick that has passed and not yet run, in [0, 1)
} sn_timestep;

// 60 Hz, at most 8 ticks a frame.
sn_timestep sn_default_timestep(void);

// How many ticks to run for a frame that took this many real seconds: none, one or many.
int sn_timestep_advance(sn_timestep *timestep, double frame_seconds);

// How far to draw between the last two ticks: 0 is the older, 1 the newer.
float sn_timestep_fraction(const sn_timestep *timestep);

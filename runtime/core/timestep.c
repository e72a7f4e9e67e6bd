#include <sinew/core/timestep.h>

#include <math.h>

// Frames of exactly 1/n of a tick must add up to one, although their sum may round to just below it.
#define ROUNDING_SLACK 1e-9

sn_timestep sn_default_timestep(void)
{
    return (sn_timestep){.tick_rate = 60, .max_ticks_per_frame = 8, .time_scale = 1};
}

int sn_timestep_advance(sn_timestep *timestep, double frame_seconds)
{
    double elapsed = frame_seconds * timestep->time_scale * timestep->tick_rate;
    if (timestep->paused || !(elapsed > 0) || isinf(elapsed))
        return 0;
    double due = timestep->pending + elapsed;
    double whole = floor(due + ROUNDING_SLACK);
    timestep->pending = due > whole ? due - whole : 0;
    return whole < timestep->max_ticks_per_frame ? (int)whole : timestep->max_ticks_per_frame;
}

float sn_timestep_fraction(const sn_timestep *timestep)
{
    return (float)timestep->pending;
}

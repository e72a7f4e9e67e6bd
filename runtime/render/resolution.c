#include "render/resolution.h"

#include "core/array.h"

#include <sinew/core/math.h>

#define BUDGET_SECONDS (1.0 / 30)

// Compiling a shader makes a frame or two late, which is no reason to change.
enum { LATE_FRAMES = 6, SPARE_FRAMES = 30 };

static const int ROWS[] = {360, 540, 720, 1080};

int sn_resolution_rows(const sn_resolution *resolution)
{
    return ROWS[resolution->level];
}

void sn_resolution_adapt(sn_resolution *resolution, double seconds)
{
    int larger = sn_mini(resolution->level + 1, SN_COUNT_OF(ROWS) - 1);
    double growth = (double)ROWS[larger] / ROWS[resolution->level];
    if (seconds > BUDGET_SECONDS)
        resolution->streak = sn_mini(resolution->streak, 0) - 1;
    else if (seconds * growth * growth < BUDGET_SECONDS)
        resolution->streak = sn_maxi(resolution->streak, 0) + 1;
    else
        resolution->streak = 0;

    if (resolution->streak == SPARE_FRAMES)
        *resolution = (sn_resolution){larger};
    else if (resolution->streak == -LATE_FRAMES)
        *resolution = (sn_resolution){sn_maxi(resolution->level - 1, 0)};
}

// What both ways of solving contact patches share.
#pragma once

#include "physics/solver/lanes.h"

// Points this far above the lowest do not draw the centre of friction, as a part of the patch's length.
#define CENTER_BAND 0.004f

#define OF_PATCH(field) SN_FLOAT_OFFSET(sn_patch, field)

// Of two points or more.
INLINE wide3 center_of_friction(const wide3 *anchors, const sn_wide *separations, int count)
{
    sn_wide lowest = splat(SN_UNUSED_SEPARATION), total = splat(0);
    for (int i = 0; i < count; i++)
        lowest = sn_wide_min(lowest, separations[i]);
    wide3 center = zero3(), length = sub(anchors[1], anchors[0]);
    sn_wide per_band = 1.0f / sn_wide_max(CENTER_BAND * sn_wide_sqrt(dot(length, length)), splat(1e-9f));
    for (int i = 0; i < count; i++) {
        sn_wide weight = sn_wide_max(1.0f - (separations[i] - lowest) * per_band, splat(0));
        center = add_scaled(center, anchors[i], weight);
        total = total + weight;
    }
    return scale(center, 1.0f / total);
}

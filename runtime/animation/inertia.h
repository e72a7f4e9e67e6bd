// How a pose differed from one that took over at once, and how fast that was changing. Both die away.
#pragma once

#include <sinew/animation/pose.h>

typedef struct sn_inertia {
    sn_pose_block *offsets; // a pose's worth of offsets, then one of their rates
    float duration, age;
} sn_inertia;

static inline bool sn_inertia_is_active(const sn_inertia *inertia)
{
    return inertia->age < inertia->duration;
}

// Fills in `offsets` from the difference now, and as it would be some `seconds` later.
void sn_inertia_measure(sn_inertia *inertia, const sn_pose_block *now, const sn_pose_block *soon,
                        int block_count, float seconds);

void sn_inertia_apply(const sn_inertia *inertia, sn_pose *pose);

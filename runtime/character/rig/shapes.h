// Fits a capsule to the part of a model's surface that each limb moves.
#pragma once

#include "character/rig/rig.h"

// The size and shape of a surface, in model space in the rest pose. Sums of these describe the union.
typedef struct sn_flesh {
    double area;
    double sum[3], products[3][3]; // of positions, weighted by area
} sn_flesh;

// Fills one for each joint: the skin that it moves or, for a bare skeleton, tubes around its bones.
void sn_measure_flesh(const sn_model *model, sn_flesh *flesh);
void sn_flesh_add(sn_flesh *flesh, const sn_flesh *more);

// Sets a limb's capsule. `flesh` is all that it moves.
void sn_fit_limb(sn_rig *rig, int index, const sn_flesh *flesh);

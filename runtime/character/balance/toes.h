// A foot is one rigid body, which rolls over its ball. Its toes bend only in the pose, to stay out of the
// ground.
#pragma once

#include "character/balance/senses.h"

typedef struct sn_toes {
    float bends[2]; // radians
} sn_toes;

void sn_plan_toes(sn_toes *toes, const sn_senses *senses);

// Once the figure's pose has been read from its limbs.
void sn_bend_toes(const sn_toes *toes, const sn_anatomy *anatomy, const sn_ragdoll *ragdoll,
                  const sn_environment *env, sn_figure *figure);

// Gathering a vertex's skin weights.
#pragma once

#include <sinew/model/model.h>

#define SN_TOO_MANY_INFLUENCES "some vertices have more than 8 weights; the lightest are dropped"

// Adds to a bone's weight, keeping the heaviest first. Returns false if a weight had to be dropped.
bool sn_influences_add(sn_influences *influences, uint16_t bone, float weight);

// Makes the weights sum to 1. Returns how many there are.
int sn_influences_normalize(sn_influences *influences);

// The weights of a character's morphs. Its clips animate them, unless the game holds one at a weight.
#pragma once

#include <sinew/character/character.h>

// Holds every morph of that name at a weight, from now until it is released. Usual weights are from 0 to 1.
bool sn_character_set_morph(sn_cast *cast, sn_character_id id, const char *name, float weight,
                            sn_error *error);

// Gives them back to the clips.
bool sn_character_release_morph(sn_cast *cast, sn_character_id id, const char *name, sn_error *error);

// Writes a weight for each of the model's morphs, `alpha` of the way from the previous tick to the latest.
void sn_character_morph_weights(const sn_cast *cast, sn_character_id id, float alpha, float *weights);

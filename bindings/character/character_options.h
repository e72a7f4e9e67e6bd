// The options of sinew.character, which are its properties too.
#pragma once

#include <sinew/character/character.h>

#include "simulation/appearance.h"
#include "support/object.h"

typedef struct character_options {
    sn_character_def def;
    sn_appearance look;
    object_labels labels;
    int model, machine; // stack indices, or 0 if not given
} character_options;

// A row may leave a buffer on the stack that the def points into.
extern const option CHARACTER_OPTIONS[];

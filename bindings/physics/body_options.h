// A body's options, which are also its properties.
#pragma once

#include "physics/body.h"
#include "simulation/appearance.h"

typedef struct body_options {
    sn_body_def def;
    sn_appearance look;
    int model; // a stack index, or 0
    object_labels labels;
} body_options;

extern const option BODY_OPTIONS[];

// A frame's lights, and the grid that says which of them reach where, as a table for lighting.glsl.
#pragma once

#include "render/gl/shadows.h"
#include "render/light_grid.h"

// All zero is a new one.
typedef struct sn_light_table {
    sn_light_grid grid;
    sn_buffer floats;
    sn_table table;
} sn_light_table;

void sn_light_table_upload(sn_light_table *lights, const sn_frame *frame, const sn_local_shadows *shadows);
void sn_light_table_free(sn_light_table *lights);

// Everything in one frame, as plain data. Filling it needs no OpenGL, and it never points into the heap,
// so it can be drawn again, or after a rewind.
//
// A frame:  sn_draw_list_begin;  the game's own drawing;  sn_draw_simulation;  sn_debugger_draw;
//           then sn_renderer_draw or sn_renderer_save_png, or nothing when there is no context.
#pragma once

#include "simulation/appearance.h"
#include "simulation/view.h"

#include <stddef.h>

struct sn_simulation;

typedef struct sn_draw_list sn_draw_list;

// NULL when memory has run out.
sn_draw_list *sn_draw_list_create(void);
void sn_draw_list_destroy(sn_draw_list *list);

// Empties the list for a picture of this size, in window units.
void sn_draw_list_begin(sn_draw_list *list, int width, int height);

// Adds the simulation's view, sky, bodies and characters, `alpha` of the way from the previous tick to the
// latest. It only reads the simulation.
void sn_draw_simulation(sn_draw_list *list, const struct sn_simulation *simulation, float alpha);

// Draws a draw list with what OpenGL 3.3 and OpenGL ES 3.0 (WebGL 2) share. Every call needs the context that
// was current at creation.
#pragma once

#include "render/draw_list.h"

#include <sinew/core/error.h>

typedef struct sn_renderer sn_renderer;

typedef enum sn_quality {
    SN_QUALITY_AUTO, // high, but low on a software renderer
    SN_QUALITY_LOW,
    SN_QUALITY_HIGH,
} sn_quality;

typedef struct sn_render_stats {
    int draw_calls;  // shadows and 2D included
    int instances;   // drawn in the main pass
    int culled;      // outside the view
    int sprites;     // particles, billboards and pieces of trails
    int shadow_maps; // that had to be drawn again
} sn_render_stats;

// Looks up one of the context's functions by name.
typedef void *sn_gl_finder(const char *name);

// `quality` is for the window: screenshots are always of high quality.
sn_renderer *sn_renderer_create(sn_gl_finder *find, sn_quality quality, sn_error *error);
void sn_renderer_destroy(sn_renderer *renderer);

// Draws into the window, whose size is given in pixels. Warns, once, if the driver fails.
void sn_renderer_draw(sn_renderer *renderer, const sn_draw_list *list, int pixel_width, int pixel_height);

// Draws off screen, at the list's size. Returns rows of RGB from the top, for the caller to free.
uint8_t *sn_renderer_capture(sn_renderer *renderer, const sn_draw_list *list, sn_error *error);

// The same picture, as a file.
bool sn_renderer_save_png(sn_renderer *renderer, const sn_draw_list *list, const char *path, sn_error *error);

// Takes the next thing that is wrong with a game's shaders, such as "water.glsl:3: ...". Each is given once.
// Meanwhile the last version of the shader that compiled is used.
bool sn_renderer_take_complaint(sn_renderer *renderer, sn_error *complaint);

// Of the latest picture.
sn_render_stats sn_renderer_stats(const sn_renderer *renderer);

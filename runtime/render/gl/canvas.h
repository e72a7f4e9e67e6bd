// Draws what is flat: lines in the world, and the text, rectangles and images over it.
#pragma once

#include "render/gl/atlas.h"
#include "render/gl/frame.h"

typedef struct sn_flat_vertex {
    float position[3]; // normalised device coordinates
    float uv[2];
    uint8_t color[4];
} sn_flat_vertex;

typedef struct sn_canvas {
    GLuint vertex_array, vertex_buffer;
    sn_atlas atlas;

    // The batch that is being gathered.
    const sn_frame *frame;
    sn_buffer vertices;
    unsigned variant;
    float width, height; // of the target, in pixels
    float scale;         // pixels in a window unit
} sn_canvas;

// The canvas may not move afterwards.
void sn_canvas_init(sn_canvas *canvas);
void sn_canvas_free(sn_canvas *canvas);

// Says what the bound target is. Call it before either of the two below.
void sn_canvas_begin(sn_canvas *canvas, const sn_frame *frame, int width, int height);

// Those that are on top go over the finished scene, and the others into it.
void sn_canvas_draw_lines(sn_canvas *canvas, bool on_top);
void sn_canvas_draw_flats(sn_canvas *canvas);

// For the two above. The corners go round the quad; a textured variant draws with the bound image.
void sn_canvas_add_quad(sn_canvas *canvas, const sn_flat_vertex corners[4], sn_color color);
// The ends are in normalised device coordinates, and the width is in window units.
void sn_canvas_add_line(sn_canvas *canvas, sn_vec3 from, sn_vec3 to, float width, sn_color color);
void sn_canvas_flush(sn_canvas *canvas);

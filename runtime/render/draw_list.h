// Everything in one frame, as plain data. Filling it needs no OpenGL, and it never points into the heap,
// so it can be drawn again, or after a rewind.
//
// A frame:  sn_draw_list_begin;  the game's own drawing;  sn_draw_simulation;  sn_overlays_draw;
//           then sn_renderer_draw or sn_renderer_save_png, or nothing when there is no context.
#pragma once

#include "render/font.h"
#include "simulation/appearance.h"
#include "simulation/view.h"

#include <sinew/collision/shape.h>
#include <sinew/model/model.h>

#include <stddef.h>

struct sn_simulation;

typedef struct sn_draw_list sn_draw_list;

// In window units, from the top left.
typedef struct sn_rect {
    float x, y, width, height;
} sn_rect;

typedef enum sn_align { SN_ALIGN_LEFT, SN_ALIGN_CENTER, SN_ALIGN_RIGHT } sn_align;

typedef struct sn_text_style {
    sn_font *font; // NULL for the default one; else it must outlive the list and the renderer
    float size;
    sn_color color;
    sn_align align; // of each line, about x
    float wrap;     // the width at which lines break; 0 for none
    bool shadow;    // a dark edge, to read against any background
} sn_text_style;

typedef struct sn_image_style {
    sn_rect source; // in the image's pixels
    sn_color tint;
    float rotation; // clockwise, about the centre
    bool nearest;   // no filtering, for pixel art
} sn_image_style;

typedef struct sn_line_style {
    sn_color color;
    float width; // window units
    bool on_top; // not hidden by what is in front of it
} sn_line_style;

// What is painted on a shape, so that its motion shows.
typedef enum sn_finish {
    SN_FINISH_PLAIN,
    SN_FINISH_MARKED, // softened edges on a box, and two tones on what rolls
    SN_FINISH_GRID,   // metre squares, fixed in the world
} sn_finish;

typedef struct sn_model_look {
    sn_affine transform; // from model space to the world
    sn_color tint;
    const sn_affine *joints;   // from each joint to the world; NULL for the rest pose
    const bool *hidden_meshes; // one for each mesh, or NULL
    bool around_eye; // the view is from inside it, so only its shadow shows until the view is set again
    const float *morph_weights;        // one for each of the model's morphs; NULL for the defaults
    const sn_appearances *appearances; // where the game's materials are; NULL to use none
    sn_material_choice materials;
} sn_model_look;

// A particle, a billboard, or a point of a trail.
typedef struct sn_sprite_item {
    sn_vec3 position;
    sn_vec3 streak; // the motion that it is drawn out over
    sn_vec2 size;   // metres
    float rotation; // clockwise
    float color[4]; // linear
    sn_rect source; // in shares of the image
} sn_sprite_item;

typedef struct sn_sprite_style {
    const sn_image *image; // NULL for a soft dot
    sn_blend blend;        // alpha or additive
    bool lit, nearest;
    bool upright; // it turns about Y alone
} sn_sprite_style;

// At a trail's first point and at its last.
typedef struct sn_trail_look {
    float widths[2];
    float colors[2][4]; // linear
} sn_trail_look;

// NULL when memory has run out.
sn_draw_list *sn_draw_list_create(void);
void sn_draw_list_destroy(sn_draw_list *list);

// Empties the list for a picture of this size, in window units.
void sn_draw_list_begin(sn_draw_list *list, int width, int height);

// Adds the simulation's view, sky, bodies, characters, lights and particles, `alpha` of the way from the
// previous tick to the latest. It only reads the simulation.
void sn_draw_simulation(sn_draw_list *list, const struct sn_simulation *simulation, float alpha);

void sn_draw_list_set_view(sn_draw_list *list, sn_view view);
void sn_draw_list_set_environment(sn_draw_list *list, const sn_environment *environment);
sn_view sn_draw_list_view(const sn_draw_list *list);
sn_rect sn_draw_list_area(const sn_draw_list *list);

// In the world, in any order. A model must outlive the list and the renderer; a shape need not.
void sn_draw_shape(sn_draw_list *list, const sn_shape *shape, sn_transform transform, sn_color color,
                   sn_finish finish);
// A tint that is not given is left out if the material has a colour or an image.
void sn_draw_shape_of(sn_draw_list *list, const sn_shape *shape, sn_transform transform,
                      sn_written_color tint, const sn_game_material *material);
void sn_draw_model(sn_draw_list *list, const sn_model *model, const sn_model_look *look);
void sn_draw_line(sn_draw_list *list, sn_vec3 from, sn_vec3 to, sn_line_style style);
void sn_draw_billboard(sn_draw_list *list, const sn_sprite_item *sprite, const sn_sprite_style *style);

// Returns the points, or NULL if it is not drawn. Set their positions, and end it before drawing more.
sn_sprite_item *sn_draw_trail_begin(sn_draw_list *list, int count, const sn_sprite_style *style);
void sn_draw_trail_end(sn_draw_list *list, const sn_trail_look *look);

void sn_sprite_color(sn_color color, float brightness, float linear[4]);

// Over the world, each over the one before. Text may be any bytes, and y is the top of its first line. An
// image must outlive the list and the renderer.
void sn_draw_rect(sn_draw_list *list, sn_rect rect, float corner_radius, sn_color color);
void sn_draw_text(sn_draw_list *list, const char *text, size_t length, float x, float y,
                  const sn_text_style *style);
void sn_draw_image(sn_draw_list *list, const sn_image *image, sn_rect rect, const sn_image_style *style);
void sn_draw_stroke(sn_draw_list *list, sn_vec2 from, sn_vec2 to, float width, sn_color color);
void sn_draw_triangle(sn_draw_list *list, sn_vec2 a, sn_vec2 b, sn_vec2 c, sn_color color);

// The matrix that scales, then applies the transform.
sn_affine sn_affine_place(sn_transform transform, sn_vec3 scale);

// White, 20 units, from the left, with a shadow.
sn_text_style sn_default_text_style(void);

// Gives a program the numbers and images of a surface, or of a game's shader.
#pragma once

#include "render/gl/frame.h"

// A mesh that is more see-through than this casts no shadow.
#define SN_LEAST_SHADOW_ALPHA 0.6f

// Makes the program for a surface current, with all that it reads. NULL if it cannot be drawn.
const sn_program *sn_use_surface(const sn_frame *frame, sn_shader shader, unsigned variant,
                                 const sn_surface *surface);

// Whether a surface's own shader can change the shape of its shadow.
bool sn_shader_shapes_shadow(const sn_surface *surface);

// The program must be current. Colours are decoded unless `as_srgb`. A uniform that is given no value is
// zero.
void sn_set_game_uniforms(const sn_frame *frame, const sn_program *program, const sn_uniforms *values,
                          bool as_srgb);

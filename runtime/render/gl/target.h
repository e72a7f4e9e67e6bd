// Pictures to draw into, off screen.
#pragma once

#include "render/gl/functions.h"

#include <stdbool.h>

typedef struct sn_target_def {
    int width, height;
    int samples;         // 0 for no anti-aliasing, and then its attachments are textures
    GLenum color_format; // 0 for none
    bool depth;
} sn_target_def;

// All zero is an empty one.
typedef struct sn_target {
    sn_target_def def;
    GLuint framebuffer, color, depth;
} sn_target;

// Binds the target and sets the viewport, remaking it if it differs from `def`. False when the driver
// refuses.
bool sn_target_bind(sn_target *target, sn_target_def def);
void sn_target_free(sn_target *target);

// Makes `copy` hold the depth of a target, and binds it to a texture unit. False when the driver refuses.
bool sn_target_copy_depth(const sn_target *source, sn_target *copy, int unit);

// Copies the stored colours, unconverted, over the whole of a framebuffer, which is left bound.
void sn_target_copy(const sn_target *source, GLuint framebuffer, int width, int height);

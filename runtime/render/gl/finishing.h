// Turns the drawn scene into the picture: resolves its samples, adds bloom, encodes it for the display, runs
// the game's effect, and enlarges it.
#pragma once

#include "render/gl/frame.h"
#include "render/gl/target.h"

enum { SN_MAX_BLOOM_LEVELS = 9 };

// All zero is a new one.
typedef struct sn_finishing {
    sn_target resolved, encoded, depth;
    sn_target bloom[SN_MAX_BLOOM_LEVELS];
} sn_finishing;

// Some vertex array must be bound, and blending and the depth test off. Leaves the framebuffer bound. False
// when the driver refuses a target.
bool sn_finish_scene(sn_finishing *finishing, const sn_frame *frame, const sn_target *scene,
                     GLuint framebuffer, int width, int height);
void sn_finishing_free(sn_finishing *finishing);

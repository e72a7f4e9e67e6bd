// Ambient occlusion: darkens the creases and contacts that little of the sky reaches, going by depth alone.
#pragma once

#include "render/gl/frame.h"
#include "render/gl/target.h"

// All zero is a new one.
typedef struct sn_occlusion {
    sn_target depth;    // a copy of the scene's, for shaders to read
    sn_target estimate; // noisy, at half size
} sn_occlusion;

// Call it after the opaque meshes. It leaves the scene bound, and unchanged if the driver refuses a target.
void sn_occlusion_apply(sn_occlusion *occlusion, const sn_frame *frame, sn_target *scene);
void sn_occlusion_free(sn_occlusion *occlusion);

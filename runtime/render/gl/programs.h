// The shader programs. Each variant is compiled when it is first used, since a software renderer takes a
// while over every one.
#pragma once

#include "render/cache.h"
#include "render/gl/functions.h"

#include <sinew/core/error.h>

typedef enum sn_shader {
    SN_SHADER_MESH,
    SN_SHADER_SHADOW,
    SN_SHADER_SKY,
    SN_SHADER_FLAT,
    SN_SHADER_OCCLUSION,
    SN_SHADER_SHADE,
    SN_SHADER_FINISH,
} sn_shader;

// Each is a preprocessor definition in the shaders. Opaque meshes are drawn in the order of these bits, which
// leaves the ground, mostly hidden by the rest, until last.
enum {
    SN_VARIANT_SKINNED = 1 << 0,
    SN_VARIANT_EIGHT_BONES = 1 << 1,
    SN_VARIANT_TEXTURED = 1 << 2,
    SN_VARIANT_CUT_OUT = 1 << 3,
    SN_VARIANT_BOX = 1 << 4,
    SN_VARIANT_ROLLING = 1 << 5,
    SN_VARIANT_GRID = 1 << 6,
    SN_VARIANT_HIGH_QUALITY = 1 << 7,
    SN_VARIANT_LINES = 1 << 8,
    SN_VARIANT_IN_SCENE = 1 << 9,
};

enum { SN_UNIT_IMAGE, SN_UNIT_SHADOWS, SN_UNIT_BONES, SN_UNIT_DEPTH };
enum { SN_FRAME_BINDING = 0, SN_MAX_CASCADES = 3 };

// The `Frame` block of common.glsl.
typedef struct sn_frame_uniforms {
    float view_projection[4][4], shadow_from_world[4][4];
    float cascade_offsets[SN_MAX_CASCADES][4], cascade_scales[SN_MAX_CASCADES][4];
    float eye[4], view_right[4], view_up[4], view_forward[4];
    float sun_direction[4], sun_color[4], sky_color[4], horizon_color[4];
    float ambient_above[4], ambient_below[4];
} sn_frame_uniforms;

typedef struct sn_program {
    GLuint id; // 0 when it failed to compile
    GLint base_color, surface, emissive, cascade;
} sn_program;

typedef struct sn_programs {
    sn_cache compiled;
    bool failed;
    sn_error failure; // the latest
} sn_programs;

void sn_programs_init(sn_programs *programs);
void sn_programs_free(sn_programs *programs);

// Makes a program current. NULL when it does not compile, which `failed` then records.
const sn_program *sn_use_program(sn_programs *programs, sn_shader shader, unsigned variant);

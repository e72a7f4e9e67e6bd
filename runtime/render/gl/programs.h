// The shader programs. Each variant is compiled when it is first used, since a software renderer takes a
// while over every one.
#pragma once

#include "render/cache.h"
#include "render/game_shader.h"
#include "render/gl/functions.h"
#include "simulation/materials.h"

#include <sinew/core/error.h>

typedef enum sn_shader {
    SN_SHADER_MESH,
    SN_SHADER_SHADOW,
    SN_SHADER_SPRITE,
    SN_SHADER_SKY,
    SN_SHADER_FLAT,
    SN_SHADER_OCCLUSION,
    SN_SHADER_SHADE,
    SN_SHADER_BLOOM,
    SN_SHADER_FINISH,
    SN_SHADER_EFFECT,
} sn_shader;

// Each is a preprocessor definition in the shaders. Opaque meshes are drawn in the order of these bits, which
// leaves the ground, mostly hidden by the rest, until last.
enum {
    SN_VARIANT_SKINNED = 1 << 0,
    SN_VARIANT_EIGHT_BONES = 1 << 1,
    SN_VARIANT_FIRST_LAYER = 1 << 2, // one for each of a surface's layers
    SN_VARIANT_TEXTURED = 1 << 6,    // which is the last of them
    SN_VARIANT_CUT_OUT = 1 << 7,
    SN_VARIANT_ADDITIVE = 1 << 8,
    SN_VARIANT_PHYSICAL = 1 << 9,
    SN_VARIANT_BOX = 1 << 10,
    SN_VARIANT_ROLLING = 1 << 11,
    SN_VARIANT_GRID = 1 << 12,
    SN_VARIANT_HIGH_QUALITY = 1 << 13,
    SN_VARIANT_LIGHTS = 1 << 14,
    SN_VARIANT_SKY_SHADOWS = 1 << 15,
    SN_VARIANT_SKY_IMAGE = 1 << 16,
    SN_VARIANT_BLOOM = 1 << 17,
    SN_VARIANT_FIRST_TONE = 1 << 18, // one for each sn_tone_mapping but the default
    SN_VARIANT_LINES = 1 << 21,
    SN_VARIANT_IN_SCENE = 1 << 22,
    SN_VARIANT_LIT = 1 << 23,
    SN_VARIANT_COARSE = 1 << 24,
    SN_VARIANT_BRIGHT = 1 << 25,
    SN_VARIANT_ENLARGE = 1 << 26,
};

// WebGL 2 promises each stage 16.
enum {
    SN_UNIT_IMAGE,
    SN_UNIT_FIRST_MAP,
    SN_UNIT_SHADOWS = SN_UNIT_FIRST_MAP + SN_MAP_COUNT,
    SN_UNIT_LOCAL_SHADOWS,
    SN_UNIT_LIGHTS,
    SN_UNIT_SKY,
    SN_UNIT_BLURRED_SKY,
    SN_UNIT_BONES,
    SN_UNIT_DEPTH,
    SN_UNIT_BLOOM,
    SN_UNIT_FIRST_OF_GAME,
};

enum { SN_FRAME_BINDING = 0, SN_MAX_CASCADES = 3, SN_SKY_DIRECTIONS = 32 };

// The `Frame` block of common.glsl.
typedef struct sn_frame_uniforms {
    float view_projection[4][4], shadow_from_world[4][4];
    float cascade_offsets[SN_MAX_CASCADES][4], cascade_scales[SN_MAX_CASCADES][4];
    float eye[4], view_right[4], view_up[4], view_forward[4], view_box[4];
    float sun_direction[4], sun_color[4], sky_color[4], horizon_color[4];
    float ambient_above[4], ambient_below[4];
    float sky_from_world[SN_SKY_DIRECTIONS][4][4], sky_region[4];
    float resolution[2], time, exposure;
    float ambient_strength, sky_rotation, bloom_strength, local_shadow_size;
} sn_frame_uniforms;

// One that a game's shader declares and uses.
typedef struct sn_game_uniform {
    char name[SN_UNIFORM_NAME_SIZE];
    GLint location;
    GLenum type;
} sn_game_uniform;

typedef struct sn_program {
    GLuint id; // 0 when it failed to compile
    GLint base_color, surface, emissive, layers, map_from_world;
    const sn_game_shader *game;
    sn_buffer game_uniforms; // sn_game_uniform
} sn_program;

typedef struct sn_programs {
    sn_cache compiled;
    bool failed;
    sn_error failure; // the latest, of the engine's own

    sn_cache said;        // the complaints that have been made, so that none is made twice
    sn_buffer complaints; // sn_error: about a game's shaders, for the game's author
} sn_programs;

void sn_programs_init(sn_programs *programs);
void sn_programs_free(sn_programs *programs);

// Makes a program current. NULL when it does not compile, which `failed` then records.
const sn_program *sn_use_program(sn_programs *programs, sn_shader shader, unsigned variant);

// The same, with the latest version of a game's shader that compiles. NULL when none does.
const sn_program *sn_use_game_program(sn_programs *programs, sn_shader shader, unsigned variant,
                                      const sn_game_shader *game);

void sn_programs_complain(sn_programs *programs, const sn_game_shader *game, const sn_error *complaint);

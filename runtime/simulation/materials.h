// The materials that a game makes, and the values that it gives to its shaders. They are part of the
// appearances: in the heap, and not hashed.
#pragma once

#include "core/color.h"

#include <sinew/core/handle.h>
#include <sinew/model/model.h>

// A file outside the heap. What these point to is replaced when the file is saved. NULL is none.
typedef const sn_image *const *sn_image_file;
typedef const struct sn_game_shader *const *sn_shader_file;
typedef const struct sn_sky *const *sn_sky_file;

enum { SN_MAX_UNIFORMS = 16, SN_MAX_UNIFORM_IMAGES = 4, SN_UNIFORM_NAME_SIZE = 32 };

typedef enum sn_uniform_kind {
    SN_UNIFORM_NUMBERS,
    SN_UNIFORM_BOOLEAN,
    SN_UNIFORM_COLOR, // sRGB
    SN_UNIFORM_IMAGE
} sn_uniform_kind;

typedef struct sn_uniform {
    char name[SN_UNIFORM_NAME_SIZE];
    sn_uniform_kind kind;
    int count; // of `numbers`
    float numbers[4];
    sn_image_file image;
} sn_uniform;

typedef struct sn_uniforms {
    int count;
    sn_uniform items[SN_MAX_UNIFORMS];
} sn_uniforms;

typedef enum sn_blend {
    SN_BLEND_OPAQUE, // these three are sn_alpha_mode's
    SN_BLEND_MASK,
    SN_BLEND_ALPHA,
    SN_BLEND_ADDITIVE,
    SN_BLEND_NOT_GIVEN
} sn_blend;

// With neither a colour nor an image, it takes what it leaves out from the mesh's own material. A number is
// left out by being negative.
typedef struct sn_game_material_def {
    sn_written_color color, emission;
    sn_image_file image, maps[SN_MAP_COUNT];
    float roughness, metallic;
    float emission_strength, normal_strength, cutoff;
    sn_vec2 tiling;
    sn_blend blend;
    bool unlit, double_sided, nearest, shadows;
    sn_shader_file shader;
} sn_game_material_def;

typedef struct sn_game_material {
    sn_game_material_def def;
    sn_uniforms uniforms;
} sn_game_material;

sn_game_material_def sn_default_game_material_def(void);

// Whether it hides the colour and the images of what it is put on.
static inline bool sn_game_material_replaces(const sn_game_material_def *def)
{
    return def->color.is_given || def->image;
}

enum { SN_MESH_NAME_SIZE = 128 };

typedef struct sn_named_materials {
    int count;
    bool is_checked; // against a model
    struct sn_named_material {
        char name[SN_MESH_NAME_SIZE]; // of a node, or of one of the file's materials
        sn_handle material;
    } items[];
} sn_named_materials;

// The materials that are put on a shape or a model. All zero is none.
typedef struct sn_material_choice {
    sn_handle all;
    sn_named_materials *by_name; // these come first
} sn_material_choice;

// The material for one of a model's meshes, or a null handle. A node's name also stands for all below it.
sn_handle sn_choose_material(const sn_material_choice *choice, const sn_model *model, const sn_mesh *mesh);

// For the `tag` of a model's material, to have its meshes drawn with a game's.
static inline uint64_t sn_material_tag(sn_handle material)
{
    return (uint64_t)material.generation << 32 | material.index;
}

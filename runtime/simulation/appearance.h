// How bodies, characters and the sky look, and the lights, materials and particles. It lives in the heap, so
// it rewinds with the rest, but nothing in the simulation depends on it and it is not hashed.
#pragma once

#include "core/color.h"
#include "core/roster.h"
#include "simulation/materials.h"

#include <sinew/core/handle.h>
#include <sinew/core/heap.h>
#include <sinew/core/math.h>

struct sn_model;
struct sn_simulation;

typedef struct sn_appearance {
    const struct sn_model *model; // a body's: drawn in place of its shape
    sn_color color;               // tints a model
    char color_text[10];          // as the script wrote it, if it wrote a string
    bool has_color;               // without one, the renderer picks by id and type
    bool visible;
    sn_material_choice materials; // its list is copied when the appearance is set
} sn_appearance;

// What a surface that faces a sun of strength 1 receives. A white one is then a little brighter than white.
#define SN_SUN_IRRADIANCE (1.2f * SN_PI)
#define SN_MAX_SUN_STRENGTH 100.0f

typedef enum sn_tone_mapping { SN_TONE_SOFT, SN_TONE_NEUTRAL, SN_TONE_FILMIC, SN_TONE_NONE } sn_tone_mapping;

// Simple lighting keeps most of a metal's colour in the sun, and lets the sky's light in everywhere.
typedef enum sn_lighting { SN_LIGHTING_AUTO, SN_LIGHTING_SIMPLE, SN_LIGHTING_PHYSICAL } sn_lighting;

typedef struct sn_environment {
    sn_vec3 sun_direction; // unit, towards the sun
    sn_color sun_color;
    float sun_strength; // 1 is a clear day
    sn_color sky_color, horizon_color;
    float ambient;      // light from the sky; 1 is a clear day
    float fog_distance; // metres at which half the horizon's colour is mixed in; 0 for no fog
    bool shadows;
    bool grid; // metre lines on static bodies that have no model
    sn_lighting lighting;
    bool has_had_lights;
    bool sky_shadows; // with physical lighting
    sn_sky_file sky_image;
    float sky_rotation; // radians about +Y
    float exposure;     // multiplies all light
    sn_tone_mapping tone_mapping;
    float bloom;
    sn_shader_file effect;
    sn_uniforms uniforms; // of the effect
} sn_environment;

static inline bool sn_environment_is_physical(const sn_environment *environment)
{
    if (environment->lighting == SN_LIGHTING_AUTO)
        return environment->has_had_lights || environment->sky_image;
    return environment->lighting == SN_LIGHTING_PHYSICAL;
}

// Looks by handle. An entry is matched by generation, so a destroyed object needs no clean-up.
typedef struct sn_appearance_table {
    struct sn_appearance_entry *entries;
    uint32_t count;
} sn_appearance_table;

typedef struct sn_appearances {
    sn_heap *heap;
    sn_appearance_table bodies, characters;
    sn_environment environment;
    sn_roster lights, materials, emitters;
    int particle_count; // in all the emitters' batches
    bool has_warned_of_particles;
} sn_appearances;

// Visible, with no colour or model of its own.
sn_appearance sn_default_appearance(void);
bool sn_appearance_is_default(const sn_appearance *look);
sn_environment sn_default_environment(void);

sn_appearances *sn_appearances_create(sn_heap *heap);
sn_appearances *sn_simulation_appearances(const struct sn_simulation *simulation);

// The default, for an object that was never given a look.
sn_appearance sn_body_appearance(const sn_appearances *appearances, sn_handle body);
sn_appearance sn_character_appearance(const sn_appearances *appearances, sn_handle character);

void sn_set_body_appearance(sn_appearances *appearances, sn_handle body, sn_appearance look);
void sn_set_character_appearance(sn_appearances *appearances, sn_handle character, sn_appearance look);

// What a draw list holds, for the code that fills it and the renderer that reads it.
#pragma once

#include "render/buffer.h"
#include "render/cache.h"
#include "render/draw_list.h"
#include "render/surface.h"

#include <sinew/character/ids.h>
#include <sinew/physics/ids.h>

// The owners in the keys of meshes. Models are kept until exit, so the address of one's mesh names it.
enum { SN_KEY_PRIMITIVE, SN_KEY_SHAPE_CONTENT, SN_KEY_MODEL_MESH, SN_KEY_MORPHED_MESH };

typedef enum sn_pattern { SN_PATTERN_NONE, SN_PATTERN_BOX, SN_PATTERN_ROLLING, SN_PATTERN_GRID } sn_pattern;

// One placed mesh, laid out as the vertex shader reads it.
typedef struct sn_instance {
    sn_affine transform;
    float color[4];   // linear; multiplies the material's
    float stretch;    // moves the mesh's upper half up and its lower half down: a capsule from a sphere
    float first_bone; // in the list's bones
} sn_instance;

typedef struct sn_mesh_item {
    sn_instance instance;
    const sn_mesh *mesh;
    sn_cache_key key;      // names the mesh for as long as the process runs
    const sn_model *model; // NULL for a shape
    sn_vec3 center;        // of a sphere around it, in the world
    float radius;
    sn_pattern pattern;
    bool closed; // a solid, whose back faces never show
    bool is_box;
    bool around_eye;
    bool is_loose;          // a character or a moving prop, which does not keep the sky's light out
    uint32_t surface;       // in the list's
    uint64_t pose_hash;     // of its bones and morphs
    uint32_t first_morphed; // with SN_KEY_MORPHED_MESH: where its own vertices begin in the list's
} sn_mesh_item;

typedef struct sn_light_item {
    sn_vec3 position, direction;
    sn_vec3 power; // its linear colour times its intensity
    float range, radius;
    float angle, inner_angle; // `angle` is pi for a point
    bool shadows;
} sn_light_item;

// Sprites that are drawn together: a billboard, a trail, or an emitter's particles.
typedef struct sn_sprite_group {
    size_t first, count;
    sn_sprite_style style;
    bool is_trail;
} sn_sprite_group;

typedef struct sn_line_item {
    sn_vec3 from, to;
    sn_line_style style;
} sn_line_item;

typedef enum sn_flat_kind {
    SN_FLAT_RECT,
    SN_FLAT_TEXT,
    SN_FLAT_IMAGE,
    SN_FLAT_STROKE,
    SN_FLAT_TRIANGLE
} sn_flat_kind;

typedef struct sn_flat_item {
    sn_flat_kind kind;
    sn_rect rect; // of text, only the corner
    union {
        struct {
            sn_color color;
            float radius;
        } fill;
        struct {
            size_t offset, length; // in the list's characters
            sn_text_style style;
        } text;
        struct {
            const sn_image *image;
            sn_image_style style;
        } picture;
        struct {
            sn_vec2 points[3]; // a stroke has two
            sn_color color;
            float width;
        } figure;
    };
} sn_flat_item;

struct sn_draw_list {
    int width, height;
    sn_view view;
    bool eye_is_inside; // of the meshes that are marked as around it
    sn_environment environment;
    double time; // the simulation's

    sn_buffer meshes;        // sn_mesh_item
    sn_buffer bones;         // sn_affine: applied to a skinned mesh before its instance's transform
    sn_buffer morphed;       // sn_vertex
    sn_buffer surfaces;      // sn_surface
    sn_buffer uniforms;      // sn_uniforms
    sn_buffer lights;        // sn_light_item
    sn_buffer sprites;       // sn_sprite_item
    sn_buffer sprite_groups; // sn_sprite_group
    sn_buffer lines;         // sn_line_item
    sn_buffer flats;         // sn_flat_item
    sn_buffer characters;    // char

    sn_buffer joints, hidden_meshes, morph_weights; // scratch for one character
    sn_cache shape_meshes;                          // sn_mesh
    uint32_t recent_surfaces[256];                  // by a hash of what names them; may be stale
    sn_font *default_font, *mono_font;
};

// A unit one for a primitive. It lasts until the list is next begun; NULL when memory has run out.
const sn_mesh *sn_draw_list_shape_mesh(sn_draw_list *list, const sn_shape *shape);

// Gives a model's item vertices of its own, unless its morphs are all at their defaults. `scale` is from
// model space to the world.
void sn_morph_item(sn_draw_list *list, sn_mesh_item *item, const float *weights, float scale);

static inline const sn_surface *sn_surface_of(const sn_draw_list *list, const sn_mesh_item *item)
{
    return (const sn_surface *)list->surfaces.items + item->surface;
}

// Parts of sn_draw_simulation, for a list that has its environment and time.
void sn_draw_lights(sn_draw_list *list, const struct sn_simulation *simulation, float alpha);
void sn_draw_particles(sn_draw_list *list, const struct sn_simulation *simulation);

// A lit capsule from one point to another, as thick as suits a bone of that length.
void sn_draw_rod(sn_draw_list *list, sn_vec3 from, sn_vec3 to, sn_color color);

// Where to draw a body, `alpha` of the way from the previous tick to the latest.
sn_transform sn_body_transform_at(const sn_world *world, sn_body_id body, float alpha);

// A character's joints in the world, valid until the next call; NULL when memory has run out.
const sn_affine *sn_draw_list_pose(sn_draw_list *list, const sn_cast *cast, sn_character_id character,
                                   float alpha);

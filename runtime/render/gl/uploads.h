// Meshes and images on the GPU. Each is uploaded when it is first drawn, and dropped when it has long gone
// unused.
#pragma once

#include "render/cache.h"
#include "render/gl/functions.h"
#include "render/sky.h"

#include <sinew/model/model.h>

// The locations in mesh_vertex.glsl.
enum {
    SN_ATTRIBUTE_POSITION,
    SN_ATTRIBUTE_NORMAL,
    SN_ATTRIBUTE_UV,
    SN_ATTRIBUTE_COLOR,
    SN_ATTRIBUTE_BONES,        // then weights, more bones and more weights
    SN_ATTRIBUTE_INSTANCE = 8, // three rows, the colour and the extras
    SN_ATTRIBUTE_SECOND_UV = 13,
    SN_ATTRIBUTE_TANGENT,
};

// Whether sampling gives linear values, for lighting, or the image's own, for normals and the like or for 2D.
typedef enum sn_image_use { SN_IMAGE_LIT, SN_IMAGE_DATA, SN_IMAGE_FLAT } sn_image_use;

typedef struct sn_uploads {
    sn_cache meshes, images;
    const sn_sky *sky; // the one that its two textures hold
    GLuint sky_textures[2];
    float anisotropy; // for all but 2D and unfiltered images
} sn_uploads;

void sn_uploads_init(sn_uploads *uploads);
void sn_uploads_free(sn_uploads *uploads);

// Call it once a frame.
void sn_uploads_age(sn_uploads *uploads);

// Binds the mesh's vertex array. Each returns false when memory has run out.
bool sn_bind_mesh(sn_uploads *uploads, sn_cache_key key, const sn_mesh *mesh);
bool sn_bind_image(sn_uploads *uploads, const sn_image *image, sn_image_use use, const sn_wrap_mode wrap[2],
                   bool nearest);

// To its own two texture units.
void sn_bind_sky(sn_uploads *uploads, const sn_sky *sky);

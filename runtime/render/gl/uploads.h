// Meshes and images on the GPU. Each is uploaded when it is first drawn, and dropped when it has long gone
// unused.
#pragma once

#include "render/cache.h"
#include "render/gl/functions.h"

#include <sinew/model/model.h>

// The locations in mesh_vertex.glsl.
enum {
    SN_ATTRIBUTE_POSITION,
    SN_ATTRIBUTE_NORMAL,
    SN_ATTRIBUTE_UV,
    SN_ATTRIBUTE_COLOR,
    SN_ATTRIBUTE_BONES,        // then weights, more bones and more weights
    SN_ATTRIBUTE_INSTANCE = 8, // three rows, the colour and the extras
    SN_ATTRIBUTE_COUNT = 13,
};

// Whether sampling gives linear values, for lighting, or the image's own, for 2D.
typedef enum sn_image_use { SN_IMAGE_LIT, SN_IMAGE_FLAT } sn_image_use;

typedef struct sn_uploads {
    sn_cache meshes, images;
} sn_uploads;

void sn_uploads_init(sn_uploads *uploads);
void sn_uploads_free(sn_uploads *uploads);

// Call it once a frame.
void sn_uploads_age(sn_uploads *uploads);

// Binds the mesh's vertex array. Each returns false when memory has run out.
bool sn_bind_mesh(sn_uploads *uploads, sn_cache_key key, const sn_mesh *mesh);
bool sn_bind_image(sn_uploads *uploads, const sn_image *image, sn_image_use use, const sn_wrap_mode wrap[2],
                   bool nearest);

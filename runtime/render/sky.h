// A panorama of the sky, and the blurred copies of it that light rough surfaces. It needs no OpenGL.
//
// The image is equirectangular, with -Z at its middle and +Y along its top. Texels are linear, in RGB9_E5.
#pragma once

#include <sinew/core/error.h>
#include <sinew/model/model.h>

// The layers are for a roughness of 0.2, 0.4 and so on. The last is also the irradiance, over pi.
enum { SN_SKY_LAYERS = 5, SN_SKY_BLUR_WIDTH = 96, SN_SKY_BLUR_HEIGHT = 48, SN_SKY_MAX_LEVELS = 14 };

typedef struct sn_sky_level {
    int width, height;
    uint32_t *texels; // rows from the top
} sn_sky_level;

typedef struct sn_sky {
    sn_sky_level levels[SN_SKY_MAX_LEVELS]; // mipmaps
    int level_count;
    uint32_t blurred[SN_SKY_LAYERS][SN_SKY_BLUR_HEIGHT][SN_SKY_BLUR_WIDTH];
} sn_sky;

sn_sky *sn_sky_from_image(const sn_image *image, sn_error *error);

// Radiance's .hdr, which can be brighter than white.
bool sn_sky_is_radiance_file(const uint8_t *bytes, size_t size);
sn_sky *sn_sky_decode_radiance(const uint8_t *bytes, size_t size, sn_error *error);

void sn_sky_destroy(sn_sky *sky);

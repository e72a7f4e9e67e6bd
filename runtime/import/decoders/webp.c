#include "import/decoders/decoders.h"

#include <sinew/model/model.h>

#include <stdlib.h>
#include <webp/decode.h>

const bool sn_has_decoders = true;

bool sn_webp_measure(const void *bytes, size_t size, int *width, int *height, sn_error *error)
{
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(bytes, size, &features) != VP8_STATUS_OK)
        return sn_fail(error, "it is damaged or cut short");
    *width = features.width;
    *height = features.height;
    return !features.has_animation ||
           sn_fail(error, "it is an animated WebP image, which Sinew does not read; save one frame");
}

bool sn_webp_decode(const void *bytes, size_t size, sn_image *image, sn_error *error)
{
    int width = 0, height = 0;
    if (!sn_webp_measure(bytes, size, &width, &height, error))
        return false;
    size_t pixel_bytes = (size_t)width * (size_t)height * 4;
    uint8_t *pixels = malloc(pixel_bytes);
    if (!pixels)
        return sn_fail(error, "there is no memory for it");
    if (!WebPDecodeRGBAInto(bytes, size, pixels, pixel_bytes, width * 4)) {
        free(pixels);
        return sn_fail(error, "it is damaged or cut short");
    }
    *image = (sn_image){width, height, pixels};
    return true;
}

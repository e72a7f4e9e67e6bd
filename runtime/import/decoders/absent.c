#include "import/decoders/decoders.h"

// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)
#pragma GCC diagnostic ignored "-Wunused-parameter"

const bool sn_has_decoders = false;

bool sn_draco_decode(const void *bytes, size_t size, sn_draco_mesh *mesh, sn_error *error)
{
    return sn_fail(error, "it is compressed by Draco, " SN_LACKING_DECODER);
}

void sn_draco_read_corners(const sn_draco_mesh *mesh, uint32_t *corners)
{
}

void sn_draco_free(sn_draco_mesh *mesh)
{
}

bool sn_draco_read_attribute(const sn_draco_mesh *mesh, uint32_t id, sn_element_layout layout, void *elements)
{
    return false;
}

bool sn_meshopt_decode(const sn_meshopt_stream *stream, void *elements, sn_error *error)
{
    return sn_fail(error, "it is compressed by meshopt, " SN_LACKING_DECODER);
}

bool sn_webp_measure(const void *bytes, size_t size, int *width, int *height, sn_error *error)
{
    return sn_webp_decode(bytes, size, NULL, error);
}

bool sn_webp_decode(const void *bytes, size_t size, struct sn_image *image, sn_error *error)
{
    return sn_fail(error, "it is compressed as WebP, " SN_LACKING_DECODER);
}
// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)

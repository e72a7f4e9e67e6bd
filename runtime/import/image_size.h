// What decoding an image would take, from its header alone.
#pragma once

#include <sinew/core/error.h>

#include <stddef.h>

// Fails, as sn_image_decode would, for a format or a size that is refused.
bool sn_image_measure(const void *bytes, size_t size, size_t *pixel_bytes, sn_error *error);

// What an image's header tells: its format, and what decoding it would take.
#pragma once

#include "platform/file.h"

bool sn_image_is_webp(const void *bytes, size_t size);
bool sn_image_is_tga(const void *bytes, size_t size);

// Fails unless stb_image is to read it, and names its format if that is a known one.
bool sn_image_check_format(const void *bytes, size_t size, sn_error *error);

// image.c. Fails, as sn_image_decode would, for a format or a size that is refused.
bool sn_image_measure(const void *bytes, size_t size, size_t *pixel_bytes, sn_error *error);

// image.c
bool sn_image_convert_to_png(const void *bytes, size_t size, sn_bytes *png, sn_error *error);

// Images from files: PNG, JPEG, BMP and TGA. The sinew command also reads WebP.
#pragma once

#include <sinew/core/error.h>
#include <sinew/model/limits.h>
#include <sinew/model/model.h>

#include <stddef.h>

// The error says what is wrong, and leaves naming the image to the caller.
bool sn_image_decode(const void *bytes, size_t size, sn_image *image, sn_error *error);

// The error names the file.
bool sn_image_load(const char *path, sn_image *image, sn_error *error);

// Frees the pixels of an image from either function above.
void sn_image_free(sn_image *image);

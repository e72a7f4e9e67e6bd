// The textures of a model that Assimp has read: finding their files, and what their pixels say about their
// use.
#pragma once

#include "import/convert/conversion.h"

typedef struct sn_image_table {
    sn_conversion *conversion;
    sn_image *images; // the source's, writable
    struct sn_image_entry *entries;
    int entry_count;
} sn_image_table;

// `most` counts the calls of the next two functions.
bool sn_image_table_begin(sn_image_table *table, sn_conversion *conversion, size_t most);

// An index in the source's images, or -1 with a warning.
int sn_image_table_find(sn_image_table *table, const char *name);

// An image with the colours of `base`, or white if that is -1, and an alpha from `opacity`: its own if it has
// one, or else its brightness.
int sn_image_table_mask(sn_image_table *table, int base, int opacity);

// Mask if it has holes, and two thirds of the rest are solid. One that is all clear is taken to be opaque.
sn_alpha_mode sn_image_alpha_mode(const sn_image *image);

// Whether it is on the whole the pale blue of a normal that points outwards.
bool sn_image_holds_normals(const sn_image *image);

bool sn_image_is_grey(const sn_image *image);

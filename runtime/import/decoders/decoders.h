// Draco, meshopt and WebP, each behind its own library. libsinew and the runtimes for players on Linux and
// the web link absent.c instead, in which every call fails: `sinew pack` converts such files.
#pragma once

#include <sinew/core/error.h>

#include <stddef.h>
#include <stdint.h>

struct sn_image;

extern const bool sn_has_decoders;

#define SN_LACKING_DECODER \
    "which this build of Sinew has no decoder for; export it without, or pack it with the sinew command"

// As glTF numbers them.
enum {
    SN_COMPONENT_BYTE = 5120,
    SN_COMPONENT_UNSIGNED_BYTE,
    SN_COMPONENT_SHORT,
    SN_COMPONENT_UNSIGNED_SHORT,
    SN_COMPONENT_UNSIGNED_INT = 5125,
    SN_COMPONENT_FLOAT
};

typedef struct sn_element_layout {
    int component_type;
    int width;
    bool normalized;
} sn_element_layout;

// 0 for an unknown type.
static inline size_t sn_component_size(int type)
{
    if (type == SN_COMPONENT_UNSIGNED_INT || type == SN_COMPONENT_FLOAT)
        return 4;
    if (type == SN_COMPONENT_SHORT || type == SN_COMPONENT_UNSIGNED_SHORT)
        return 2;
    return type == SN_COMPONENT_BYTE || type == SN_COMPONENT_UNSIGNED_BYTE ? 1 : 0;
}

typedef struct sn_draco_mesh {
    void *decoded;
    size_t vertex_count, triangle_count;
} sn_draco_mesh;

bool sn_draco_decode(const void *bytes, size_t size, sn_draco_mesh *mesh, sn_error *error);
void sn_draco_read_corners(const sn_draco_mesh *mesh, uint32_t *corners);
void sn_draco_free(sn_draco_mesh *mesh);

// Writes an element for each vertex. Fails if there is no such attribute, or it does not fit the layout.
bool sn_draco_read_attribute(const sn_draco_mesh *mesh, uint32_t id, sn_element_layout layout,
                             void *elements);

// The members of glTF's extension.
typedef struct sn_meshopt_stream {
    const uint8_t *bytes;
    size_t size, count, stride;
    const char *mode, *filter;
} sn_meshopt_stream;

// Writes count * stride bytes.
bool sn_meshopt_decode(const sn_meshopt_stream *stream, void *elements, sn_error *error);

bool sn_webp_measure(const void *bytes, size_t size, int *width, int *height, sn_error *error);

// The pixels are from malloc.
bool sn_webp_decode(const void *bytes, size_t size, struct sn_image *image, sn_error *error);

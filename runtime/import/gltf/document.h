// A glTF file being read: its JSON, checked access to it, and the parts decoded so far.
//
// Failure is sticky. The first fault sets the error and `failed`; the readers below then return their
// fallback, so a function reads all its fields and asks once, before it uses one as an index or a size.
#pragma once

#include "import/decoders/decoders.h"
#include "import/importer.h"

#include <cjson/cJSON.h>

typedef struct sn_gltf_list {
    const cJSON **items;
    int count;
    const char *noun; // "accessor"
} sn_gltf_list;

// An accessor's elements, with its stride, sparse values and normalisation applied.
typedef struct sn_gltf_values {
    const float *floats;      // count * width
    const uint32_t *integers; // likewise, for an accessor read as indices
    int count, width;
} sn_gltf_values;

// An accessor's elements as a decoder gave them, in its own type and with no gaps.
typedef struct sn_gltf_decompressed {
    const uint8_t *data;
    size_t count;
} sn_gltf_decompressed;

typedef struct sn_gltf {
    sn_importer *importer;
    sn_arena *scratch; // freed when the file has been read
    const cJSON *json;
    sn_gltf_list accessors, animations, buffers, views, images, materials, meshes, nodes, samplers, scenes,
        skins, textures;
    sn_span binary_chunk;             // of a .glb
    sn_span *buffer_bytes;            // by buffer; loaded on first use
    sn_span *view_bytes;              // by buffer view, if meshopt compresses it; decoded on first use
    sn_gltf_decompressed *from_draco; // by accessor
    sn_gltf_values *decoded;          // by accessor; decoded on first use
    struct sn_gltf_uv_rule *uv_rules; // by material, with the default one last
    struct sn_gltf_morphs *morphs;    // by node
    char place[64];                   // what is being read, for errors: "mesh 3"
    sn_error fault;                   // why it failed, unless for lack of memory
    bool failed;
} sn_gltf;

// Which texture coordinates a material's images use. The first set is transformed for the base colour.
typedef struct sn_gltf_uv_rule {
    int set;
    float matrix[2][3];
    int second_set; // or -1
} sn_gltf_uv_rule;

// A node's morphs, among the source's.
typedef struct sn_gltf_morphs {
    int first, count;
} sn_gltf_morphs;

// Returns false, always.
bool sn_gltf_fail(sn_gltf *gltf, const char *format, ...) SN_PRINTF(2, 3);

// Ends a part that only affects looks, and that began with no fault. One in it becomes a warning, which ends
// with `outcome`. Returns whether there was one.
bool sn_gltf_forgive(sn_gltf *gltf, const char *outcome);

// Returns an item of a list, and names it in the errors that follow.
const cJSON *sn_gltf_enter(sn_gltf *gltf, const sn_gltf_list *list, int index);

// Allocates from an arena, and fails the document if that does.
void *sn_gltf_allocate(sn_gltf *gltf, sn_arena *arena, size_t count, size_t size);
#define SN_GLTF_NEW(gltf, type, count) \
    ((type *)sn_gltf_allocate(gltf, (gltf)->importer->arena, (size_t)(count), sizeof(type)))
#define SN_GLTF_SCRATCH(gltf, type, count) \
    ((type *)sn_gltf_allocate(gltf, (gltf)->scratch, (size_t)(count), sizeof(type)))

// Each reads an optional member of `object`, which may itself be NULL. One of the wrong type is a fault.
const cJSON *sn_gltf_member(sn_gltf *gltf, const cJSON *object, const char *key); // of any type
const cJSON *sn_gltf_object(sn_gltf *gltf, const cJSON *object, const char *key);
const cJSON *sn_gltf_array(sn_gltf *gltf, const cJSON *object, const char *key);
const cJSON *sn_gltf_extension(sn_gltf *gltf, const cJSON *object, const char *name);
const char *sn_gltf_string(sn_gltf *gltf, const cJSON *object, const char *key, const char *fallback);
bool sn_gltf_boolean(sn_gltf *gltf, const cJSON *object, const char *key);
int sn_gltf_whole(sn_gltf *gltf, const cJSON *object, const char *key, int fallback); // not negative
float sn_gltf_number(sn_gltf *gltf, const cJSON *object, const char *key, float fallback);
bool sn_gltf_numbers(sn_gltf *gltf, const cJSON *object, const char *key, float *numbers, int count);
const char *sn_gltf_name(sn_gltf *gltf, const cJSON *object);   // a copy that outlives the document, or NULL
const char *sn_gltf_extras(sn_gltf *gltf, const cJSON *object); // likewise, as JSON
sn_gltf_list sn_gltf_list_of(sn_gltf *gltf, const cJSON *object, const char *key, const char *noun);

// An item of the array that is the member `key`.
float sn_gltf_number_of(sn_gltf *gltf, const cJSON *value, const char *key);

// Indices into a list, or -1 when absent or faulty.
int sn_gltf_index_of(sn_gltf *gltf, const cJSON *value, const sn_gltf_list *list);
int sn_gltf_index(sn_gltf *gltf, const cJSON *object, const char *key, const sn_gltf_list *list);
int sn_gltf_required_index(sn_gltf *gltf, const cJSON *object, const char *key, const sn_gltf_list *list);

// buffer.c. A faulty URI is told to `error` and does not fail the document: an image can be done without.
bool sn_gltf_is_data_uri(const char *uri);
bool sn_gltf_read_uri(sn_gltf *gltf, const char *uri, sn_span *bytes, sn_error *error);
bool sn_gltf_read_view(sn_gltf *gltf, int view, sn_span *bytes, size_t *stride);

// compression.c. The meshopt extension of a buffer view, or NULL if it has none or Sinew has no decoders.
const cJSON *sn_gltf_meshopt_of(sn_gltf *gltf, const cJSON *view);
sn_span sn_gltf_decode_meshopt(sn_gltf *gltf, const cJSON *extension, sn_span compressed);

// compression.c. Gives a primitive's accessors their elements from Draco, and returns its triangles' corners.
// Their integers are NULL if it is not compressed, or Sinew has no decoders.
sn_gltf_values sn_gltf_decode_draco(sn_gltf *gltf, const cJSON *primitive);

// accessor.c. Fails the document for a type that cannot be read.
sn_element_layout sn_gltf_layout_of(sn_gltf *gltf, const cJSON *accessor);

// accessor.c. `width` is the components that an element must have, or 0 for any. The values last as long
// as the document.
sn_gltf_values sn_gltf_read_floats(sn_gltf *gltf, int accessor, int width);
sn_gltf_values sn_gltf_read_indices(sn_gltf *gltf, int accessor);

// accessor.c. An attribute of a primitive or of a morph target. Its floats are NULL if it is absent.
sn_gltf_values sn_gltf_read_attribute(sn_gltf *gltf, const cJSON *attributes, const char *name, int width,
                                      int vertex_count);

// morphs.c. Gives a mesh the targets of its primitive, with morphs counted from the first of its node.
void sn_gltf_read_targets(sn_gltf *gltf, const cJSON *primitive, sn_source_mesh *mesh);

// fixtures.c
void sn_gltf_read_fixtures(sn_gltf *gltf, sn_source_node *nodes);

// The stages, in order. Each fills its part of the importer's source.
void sn_gltf_read_nodes(sn_gltf *gltf);
void sn_gltf_read_skins(sn_gltf *gltf);
void sn_gltf_read_materials(sn_gltf *gltf);
void sn_gltf_read_morphs(sn_gltf *gltf);
void sn_gltf_read_meshes(sn_gltf *gltf);
void sn_gltf_read_animations(sn_gltf *gltf);
void sn_gltf_read_vrm(sn_gltf *gltf);
void sn_gltf_read_instances(sn_gltf *gltf);

// From accessors to arrays of floats or indices.
#include "import/gltf/document.h"

#include <math.h>
#include <string.h>

// Elements in a buffer, all known to be inside it.
typedef struct elements {
    const uint8_t *data;
    size_t stride;
    sn_element_layout layout;
} elements;

// Where decoded elements go: one of the two.
typedef struct output {
    float *floats;
    uint32_t *integers;
} output;

static bool is_unsigned(int type)
{
    return type == SN_COMPONENT_UNSIGNED_BYTE || type == SN_COMPONENT_UNSIGNED_SHORT ||
           type == SN_COMPONENT_UNSIGNED_INT;
}

static int width_of(const char *type)
{
    static const struct {
        const char *name;
        int width;
    } types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcmp(type, types[i].name) == 0)
            return types[i].width;
    return 0;
}

static uint32_t load_bits(const uint8_t *data, int type)
{
    uint32_t bits = 0;
    for (size_t i = sn_component_size(type); i > 0; i--)
        bits = bits << 8 | data[i - 1];
    return bits;
}

static float to_float(uint32_t bits, sn_element_layout layout)
{
    float value;
    switch (layout.component_type) {
    case SN_COMPONENT_BYTE:
        value = (float)(int8_t)bits;
        return layout.normalized ? fmaxf(value / 127, -1) : value;
    case SN_COMPONENT_SHORT:
        value = (float)(int16_t)bits;
        return layout.normalized ? fmaxf(value / 32767, -1) : value;
    case SN_COMPONENT_UNSIGNED_BYTE:
        return layout.normalized ? (float)bits / 255 : (float)bits;
    case SN_COMPONENT_UNSIGNED_SHORT:
        return layout.normalized ? (float)bits / 65535 : (float)bits;
    case SN_COMPONENT_UNSIGNED_INT:
        return (float)bits;
    default:
        memcpy(&value, &bits, sizeof value);
        return value;
    }
}

static void decode_element(const elements *from, size_t index, output to, size_t place)
{
    size_t width = (size_t)from->layout.width, size = sn_component_size(from->layout.component_type);
    for (size_t i = 0; i < width; i++) {
        uint32_t bits = load_bits(from->data + index * from->stride + i * size, from->layout.component_type);
        if (to.floats)
            to.floats[place * width + i] = to_float(bits, from->layout);
        else
            to.integers[place * width + i] = bits;
    }
}

// `object` has a "bufferView" and perhaps a "byteOffset": an accessor, or a sparse one's indices or values.
static bool locate(sn_gltf *gltf, const cJSON *object, sn_element_layout layout, size_t count,
                   elements *found)
{
    int view = sn_gltf_required_index(gltf, object, "bufferView", &gltf->views);
    size_t offset = (size_t)sn_gltf_whole(gltf, object, "byteOffset", 0);
    size_t size = sn_component_size(layout.component_type) * (size_t)layout.width, stride;
    sn_span bytes;
    if (gltf->failed || !sn_gltf_read_view(gltf, view, &bytes, &stride))
        return false;
    if (stride == 0)
        stride = size;
    if (stride < size)
        return sn_gltf_fail(gltf, "its elements of %zu bytes overlap, at a stride of %zu", size, stride);
    size_t end = offset + (count ? (count - 1) * stride + size : 0);
    if (end > bytes.size)
        return sn_gltf_fail(gltf,
                            "it is out of bounds: its %zu elements end at byte %zu of a buffer view of %zu",
                            count, end, bytes.size);
    *found = (elements){bytes.data + offset, stride, layout};
    return true;
}

static void apply_sparse(sn_gltf *gltf, const cJSON *sparse, sn_element_layout value_layout, size_t total,
                         output to)
{
    const cJSON *index_object = sn_gltf_object(gltf, sparse, "indices");
    size_t count = (size_t)sn_gltf_whole(gltf, sparse, "count", 0);
    sn_element_layout index_layout = {sn_gltf_whole(gltf, index_object, "componentType", 0), 1, false};
    if (!is_unsigned(index_layout.component_type) || count > total)
        sn_gltf_fail(gltf, "its sparse indices are too many, or not unsigned integers");
    elements indices = {0}, values = {0};
    if (!locate(gltf, index_object, index_layout, count, &indices) ||
        !locate(gltf, sn_gltf_object(gltf, sparse, "values"), value_layout, count, &values))
        return;
    for (size_t i = 0; i < count; i++) {
        size_t place = load_bits(indices.data + i * indices.stride, index_layout.component_type);
        if (place >= total) {
            sn_gltf_fail(gltf, "its sparse index %zu is out of bounds: it has %zu elements", place, total);
            return;
        }
        decode_element(&values, i, to, place);
    }
}

sn_element_layout sn_gltf_layout_of(sn_gltf *gltf, const cJSON *accessor)
{
    const char *type = sn_gltf_string(gltf, accessor, "type", "");
    sn_element_layout layout = {sn_gltf_whole(gltf, accessor, "componentType", 0), width_of(type),
                                sn_gltf_boolean(gltf, accessor, "normalized")};
    if (layout.width == 0 || sn_component_size(layout.component_type) == 0)
        sn_gltf_fail(gltf, "type \"%.20s\" with component type %d cannot be read", type,
                     layout.component_type);
    return layout;
}

static void decode(sn_gltf *gltf, int index, bool as_indices)
{
    const cJSON *accessor = sn_gltf_enter(gltf, &gltf->accessors, index);
    const cJSON *sparse = sn_gltf_object(gltf, accessor, "sparse");
    sn_gltf_decompressed draco = gltf->from_draco[index];
    size_t count = draco.data ? draco.count : (size_t)sn_gltf_whole(gltf, accessor, "count", 0);
    sn_element_layout layout = sn_gltf_layout_of(gltf, accessor);
    if (as_indices && (layout.width != 1 || !is_unsigned(layout.component_type)))
        sn_gltf_fail(gltf, "it is used for indices, but does not hold single unsigned integers");

    // With no buffer view it is all zeros, and only the memory limit stands between its count and malloc.
    elements dense = {draco.data, sn_component_size(layout.component_type) * (size_t)layout.width, layout};
    if (!draco.data && sn_gltf_index(gltf, accessor, "bufferView", &gltf->views) >= 0)
        locate(gltf, accessor, layout, count, &dense);
    gltf->scratch->limit = sn_importer_memory_limit(gltf->importer);
    output to = {0};
    sn_gltf_values *values = &gltf->decoded[index];
    if (as_indices)
        values->integers = to.integers = SN_GLTF_SCRATCH(gltf, uint32_t, count);
    else
        values->floats = to.floats = SN_GLTF_SCRATCH(gltf, float, count *(size_t)layout.width);
    if (!to.floats && !to.integers)
        return;

    values->count = (int)count;
    values->width = layout.width;
    for (size_t i = 0; dense.data && i < count; i++)
        decode_element(&dense, i, to, i);
    if (sparse)
        apply_sparse(gltf, sparse, layout, count, to);
}

static sn_gltf_values read_once(sn_gltf *gltf, int accessor, bool as_indices)
{
    if (gltf->failed)
        return (sn_gltf_values){0};
    const sn_gltf_values *values = &gltf->decoded[accessor];
    if (as_indices ? !values->integers : !values->floats) {
        char place[sizeof gltf->place];
        memcpy(place, gltf->place, sizeof place);
        decode(gltf, accessor, as_indices);
        memcpy(gltf->place, place, sizeof place);
        if (gltf->failed) // the fault may be forgiven here, and not at the accessor's next use
            gltf->decoded[accessor] = (sn_gltf_values){0};
    }
    return gltf->failed ? (sn_gltf_values){0} : *values;
}

sn_gltf_values sn_gltf_read_floats(sn_gltf *gltf, int accessor, int width)
{
    sn_gltf_values values = read_once(gltf, accessor, false);
    if (gltf->failed || width == 0 || values.width == width)
        return values;
    sn_gltf_fail(gltf, "accessor %d has %d numbers to an element, where %d are needed", accessor,
                 values.width, width);
    return (sn_gltf_values){0};
}

sn_gltf_values sn_gltf_read_indices(sn_gltf *gltf, int accessor)
{
    return read_once(gltf, accessor, true);
}

sn_gltf_values sn_gltf_read_attribute(sn_gltf *gltf, const cJSON *attributes, const char *name, int width,
                                      int vertex_count)
{
    int accessor = sn_gltf_index(gltf, attributes, name, &gltf->accessors);
    sn_gltf_values values = accessor < 0 ? (sn_gltf_values){0} : sn_gltf_read_floats(gltf, accessor, width);
    if (!values.floats || values.count >= vertex_count)
        return values;
    sn_gltf_fail(gltf, "%s has %d elements for %d vertices", name, values.count, vertex_count);
    return (sn_gltf_values){0};
}

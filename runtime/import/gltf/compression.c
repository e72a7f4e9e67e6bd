// The extensions that compress buffer views (meshopt) and primitives (Draco).
#include "import/gltf/document.h"

enum { MESHOPT_BEST_RATIO = 1024 }; // its second vertex format spends two bits on 256 zero bytes

// What a decoder makes counts towards the memory that the file may take.
static void *allocate_decompressed(sn_gltf *gltf, size_t count, size_t size)
{
    sn_importer *importer = gltf->importer;
    if ((uint64_t)count * size > SN_MAX_MODEL_FILE_BYTES - importer->bytes_decompressed)
        sn_gltf_fail(gltf, "the model would be over %d MiB when decompressed", SN_MAX_MODEL_FILE_BYTES >> 20);
    if (gltf->failed)
        return NULL;
    importer->used_decoders = true;
    importer->bytes_decompressed += count * size;
    gltf->scratch->limit = sn_importer_memory_limit(importer);
    importer->arena->limit = gltf->scratch->limit + importer->pixel_bytes;
    return SN_GLTF_SCRATCH(gltf, uint8_t, count * size);
}

const cJSON *sn_gltf_meshopt_of(sn_gltf *gltf, const cJSON *view)
{
    if (!sn_has_decoders)
        return NULL;
    const cJSON *extension = sn_gltf_extension(gltf, view, "EXT_meshopt_compression");
    return extension ? extension : sn_gltf_extension(gltf, view, "KHR_meshopt_compression");
}

sn_span sn_gltf_decode_meshopt(sn_gltf *gltf, const cJSON *extension, sn_span compressed)
{
    sn_meshopt_stream stream = {.bytes = compressed.data, .size = compressed.size};
    stream.count = (size_t)sn_gltf_whole(gltf, extension, "count", 0);
    stream.stride = (size_t)sn_gltf_whole(gltf, extension, "byteStride", 0);
    stream.mode = sn_gltf_string(gltf, extension, "mode", "");
    stream.filter = sn_gltf_string(gltf, extension, "filter", "NONE");
    if ((uint64_t)stream.count * stream.stride > (uint64_t)stream.size * MESHOPT_BEST_RATIO)
        sn_gltf_fail(gltf, "it is damaged: %zu bytes cannot hold %zu elements", stream.size, stream.count);
    uint8_t *elements = allocate_decompressed(gltf, stream.count, stream.stride);
    sn_error error;
    if (elements && !sn_meshopt_decode(&stream, elements, &error))
        sn_gltf_fail(gltf, "%s", error.message);
    return gltf->failed ? (sn_span){0} : (sn_span){elements, stream.count * stream.stride};
}

// Draco's count of vertices is taken over the accessor's, which some exporters leave as it was before.
static void read_draco_attributes(sn_gltf *gltf, const sn_draco_mesh *mesh, const cJSON *ids,
                                  const cJSON *attributes)
{
    for (const cJSON *item = ids ? ids->child : NULL; item && !gltf->failed; item = item->next) {
        int id = sn_gltf_whole(gltf, ids, item->string, 0);
        int accessor = sn_gltf_index(gltf, attributes, item->string, &gltf->accessors);
        if (accessor < 0)
            continue;
        sn_element_layout layout = sn_gltf_layout_of(gltf, gltf->accessors.items[accessor]);
        uint8_t *elements = allocate_decompressed(
            gltf, mesh->vertex_count, sn_component_size(layout.component_type) * (size_t)layout.width);
        if (elements && !sn_draco_read_attribute(mesh, (uint32_t)id, layout, elements))
            sn_gltf_fail(gltf, "its Draco data has no %.40s that fits accessor %d", item->string, accessor);
        gltf->from_draco[accessor] = (sn_gltf_decompressed){elements, mesh->vertex_count};
        gltf->decoded[accessor] = (sn_gltf_values){0};
    }
}

sn_gltf_values sn_gltf_decode_draco(sn_gltf *gltf, const cJSON *primitive)
{
    const cJSON *extension =
        sn_has_decoders ? sn_gltf_extension(gltf, primitive, "KHR_draco_mesh_compression") : NULL;
    int view = extension ? sn_gltf_required_index(gltf, extension, "bufferView", &gltf->views) : -1;
    sn_span bytes;
    size_t stride;
    if (view < 0 || !sn_gltf_read_view(gltf, view, &bytes, &stride))
        return (sn_gltf_values){0};

    sn_draco_mesh mesh = {0};
    sn_error error;
    if (!sn_draco_decode(bytes.data, bytes.size, &mesh, &error))
        sn_gltf_fail(gltf, "%s", error.message);
    uint32_t *corners = allocate_decompressed(gltf, mesh.triangle_count, 3 * sizeof *corners);
    if (corners)
        sn_draco_read_corners(&mesh, corners);
    read_draco_attributes(gltf, &mesh, sn_gltf_object(gltf, extension, "attributes"),
                          sn_gltf_object(gltf, primitive, "attributes"));
    sn_gltf_values values = {
        .integers = corners, .count = corners ? (int)mesh.triangle_count * 3 : 0, .width = 1};
    sn_draco_free(&mesh);
    return values;
}

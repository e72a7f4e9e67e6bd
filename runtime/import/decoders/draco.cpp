extern "C" {
#include "import/decoders/decoders.h"
}

#include <draco/compression/decode.h>
#include <exception>

namespace
{

const draco::Mesh &mesh_of(const sn_draco_mesh *mesh)
{
    return *static_cast<const draco::Mesh *>(mesh->decoded);
}

template <typename Component>
bool convert(const draco::PointAttribute &attribute, size_t count, int width, void *elements)
{
    Component *next = static_cast<Component *>(elements);
    for (uint32_t i = 0; i < count; i++, next += width) {
        draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(i));
        if (value.value() >= attribute.size() ||
            !attribute.ConvertValue(value, static_cast<int8_t>(width), next))
            return false;
    }
    return true;
}

} // namespace

bool sn_draco_decode(const void *bytes, size_t size, sn_draco_mesh *mesh, sn_error *error)
{
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(static_cast<const char *>(bytes), size);
        auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!result.ok())
            return sn_fail(error, "Draco cannot read it: %.200s", result.status().error_msg());
        draco::Mesh *decoded = std::move(result).value().release();
        *mesh = {decoded, decoded->num_points(), decoded->num_faces()};
        return true;
    } catch (const std::exception &) {
        return sn_fail(error, "its Draco data is damaged, or needs more memory than there is");
    }
}

void sn_draco_read_corners(const sn_draco_mesh *mesh, uint32_t *corners)
{
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        for (draco::PointIndex corner : mesh_of(mesh).face(draco::FaceIndex(i)))
            *corners++ = corner.value();
}

void sn_draco_free(sn_draco_mesh *mesh)
{
    delete static_cast<draco::Mesh *>(mesh->decoded);
    *mesh = {};
}

bool sn_draco_read_attribute(const sn_draco_mesh *mesh, uint32_t id, sn_element_layout layout, void *elements)
{
    const draco::PointAttribute *attribute = mesh_of(mesh).GetAttributeByUniqueId(id);
    if (!attribute || attribute->num_components() < layout.width)
        return false;
    switch (layout.component_type) {
    case SN_COMPONENT_BYTE:
        return convert<int8_t>(*attribute, mesh->vertex_count, layout.width, elements);
    case SN_COMPONENT_UNSIGNED_BYTE:
        return convert<uint8_t>(*attribute, mesh->vertex_count, layout.width, elements);
    case SN_COMPONENT_SHORT:
        return convert<int16_t>(*attribute, mesh->vertex_count, layout.width, elements);
    case SN_COMPONENT_UNSIGNED_SHORT:
        return convert<uint16_t>(*attribute, mesh->vertex_count, layout.width, elements);
    case SN_COMPONENT_UNSIGNED_INT:
        return convert<uint32_t>(*attribute, mesh->vertex_count, layout.width, elements);
    default:
        return convert<float>(*attribute, mesh->vertex_count, layout.width, elements);
    }
}

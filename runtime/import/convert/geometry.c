#include "import/convert/conversion.h"

static bool is_identity(const sn_affine *transform)
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (transform->m[row][column] != (row == column))
                return false;
    return true;
}

static bool transform_targets(sn_source_mesh *mesh, const sn_affine *transform, sn_arena *arena)
{
    sn_morph_target *targets = SN_ARENA_NEW(arena, sn_morph_target, mesh->target_count);
    for (int i = 0; targets && i < mesh->target_count; i++) {
        targets[i] = mesh->targets[i];
        sn_morph_offset *offsets = SN_ARENA_NEW(arena, sn_morph_offset, targets[i].offset_count);
        if (!offsets)
            return false;
        for (int j = 0; j < targets[i].offset_count; j++) {
            sn_morph_offset offset = targets[i].offsets[j];
            sn_vec3 normal = mesh->vertices[offset.vertex].normal;
            offsets[j] =
                (sn_morph_offset){offset.vertex, sn_affine_direction(transform, offset.position),
                                  sn_vec3_sub(sn_affine_normal(transform, sn_vec3_add(normal, offset.normal)),
                                              sn_affine_normal(transform, normal))};
        }
        targets[i].offsets = offsets;
    }
    mesh->targets = targets;
    return targets != NULL;
}

bool sn_conversion_transform_mesh(sn_source_mesh *mesh, const sn_affine *transform, sn_arena *arena)
{
    if (is_identity(transform))
        return true;
    sn_vertex *vertices = SN_ARENA_NEW(arena, sn_vertex, mesh->vertex_count);
    uint32_t *indices = SN_ARENA_NEW(arena, uint32_t, 3 * (size_t)mesh->triangle_count);
    if (!vertices || !indices || !transform_targets(mesh, transform, arena))
        return false;
    for (int i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = mesh->vertices[i];
        vertices[i].position = sn_affine_point(transform, vertices[i].position);
        vertices[i].normal = sn_affine_normal(transform, vertices[i].normal);
    }
    bool is_mirror = sn_affine_determinant(transform) < 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        indices[i] = mesh->indices[is_mirror ? i - i % 3 + (3 - i % 3) % 3 : i];
    mesh->vertices = vertices;
    mesh->indices = indices;
    return true;
}

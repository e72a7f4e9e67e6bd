// The blend shapes of FBX as the morphs of Assimp's meshes.
#include "import/convert/conversion.h"

#include "core/hash.h"

uint64_t sn_conversion_hash_offsets(const sn_fbx_shapes *shapes, uint32_t point)
{
    uint64_t hash = 0;
    for (int i = 0; i < shapes->count; i++) {
        const sn_morph_offset *found = sn_fbx_offset_of(&shapes->items[i], point);
        if (found) {
            sn_morph_offset offset = {(uint32_t)i, found->position, found->normal};
            hash = SN_HASH_VALUE(hash, offset);
        }
    }
    return hash;
}

// Counts the vertices that a shape changes, and lists them if `offsets` is not NULL.
static int list_offsets(const sn_fbx_shape *shape, const uint32_t *points, const sn_source_mesh *mesh,
                        sn_morph_offset *offsets)
{
    int count = 0;
    for (int i = 0; i < mesh->vertex_count; i++) {
        const sn_morph_offset *found = sn_fbx_offset_of(shape, points[i]);
        if (found && offsets) {
            sn_vec3 normal = sn_vec3_normalize_or(mesh->vertices[i].normal, SN_VEC3_ZERO);
            sn_vec3 turned = sn_vec3_equal(found->normal, SN_VEC3_ZERO)
                                 ? normal
                                 : sn_vec3_normalize_or(sn_vec3_add(normal, found->normal), normal);
            offsets[count] = (sn_morph_offset){(uint32_t)i, found->position, sn_vec3_sub(turned, normal)};
        }
        count += found != NULL;
    }
    return count;
}

bool sn_conversion_read_targets(sn_arena *arena, const sn_fbx_shapes *shapes, const uint32_t *points,
                                sn_source_mesh *mesh)
{
    sn_morph_target *targets = SN_ARENA_NEW(arena, sn_morph_target, shapes->count);
    mesh->targets = targets;
    for (int i = 0; targets && i < shapes->count; i++) {
        sn_morph_offset *offsets =
            SN_ARENA_NEW(arena, sn_morph_offset, list_offsets(&shapes->items[i], points, mesh, NULL));
        if (!offsets)
            return false;
        targets[mesh->target_count++] =
            (sn_morph_target){i, offsets, list_offsets(&shapes->items[i], points, mesh, offsets)};
    }
    return targets != NULL;
}

static bool shift_targets(sn_arena *arena, sn_source_mesh *mesh, int first_morph)
{
    sn_morph_target *targets = SN_ARENA_NEW(arena, sn_morph_target, mesh->target_count);
    for (int i = 0; targets && i < mesh->target_count; i++) {
        targets[i] = mesh->targets[i];
        targets[i].morph += first_morph;
    }
    mesh->targets = targets;
    return targets != NULL;
}

bool sn_conversion_read_morphs(sn_conversion *conversion, const sn_fbx_shapes *by_node,
                               sn_source_mesh *meshes)
{
    sn_importer *importer = conversion->importer;
    sn_model_source *source = &importer->source;
    size_t total = 0;
    for (int node = 0; node < source->node_count; node++)
        total += (size_t)by_node[node].count;
    sn_morph *morphs = SN_ARENA_NEW(importer->arena, sn_morph, total);
    const sn_fbx_object **channels = conversion->rig.channels =
        SN_ARENA_NEW(importer->arena, const sn_fbx_object *, total);
    source->morphs = morphs;
    for (int node = 0, mesh = 0; morphs && channels && node < source->node_count; node++) {
        for (; mesh < source->mesh_count && meshes[mesh].node == node; mesh++)
            if (!shift_targets(importer->arena, &meshes[mesh], source->morph_count))
                return false;
        for (int i = 0; i < by_node[node].count; i++) {
            const sn_fbx_shape *shape = &by_node[node].items[i];
            if (shape->has_in_betweens)
                SN_IMPORTER_WARN(importer,
                                 "clips leave the morph \"%.100s\" alone, as it has in-between shapes",
                                 shape->channel->name);
            channels[source->morph_count] = shape->has_in_betweens ? NULL : shape->channel;
            morphs[source->morph_count++] = sn_fbx_morph_of(shape, node);
        }
    }
    return morphs && channels;
}

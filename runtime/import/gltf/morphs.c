// Morph targets: a node has one morph for each target of its mesh, which all of the mesh's primitives share.
#include "import/gltf/document.h"

#include <limits.h>

static sn_vec3 vec3_or_zero(const float *floats, int index)
{
    return floats ? ((const sn_vec3 *)floats)[index] : SN_VEC3_ZERO;
}

// Counts the vertices that the target changes, and lists them if `offsets` is not NULL.
static int list_offsets(const float *positions, const float *normals, int vertex_count,
                        sn_morph_offset *offsets)
{
    int count = 0;
    for (int i = 0; (positions || normals) && i < vertex_count; i++) {
        sn_morph_offset offset = {(uint32_t)i, vec3_or_zero(positions, i), vec3_or_zero(normals, i)};
        if (sn_vec3_equal(offset.position, SN_VEC3_ZERO) && sn_vec3_equal(offset.normal, SN_VEC3_ZERO))
            continue;
        if (offsets)
            offsets[count] = offset;
        count++;
    }
    return count;
}

void sn_gltf_read_targets(sn_gltf *gltf, const cJSON *primitive, sn_source_mesh *mesh)
{
    sn_gltf_list list = sn_gltf_list_of(gltf, primitive, "targets", "morph target");
    sn_morph_target *targets = SN_GLTF_NEW(gltf, sn_morph_target, list.count);
    mesh->targets = targets;
    for (int i = 0; i < list.count && !gltf->failed; i++) {
        int vertex_count = mesh->vertex_count;
        const float *positions =
            sn_gltf_read_attribute(gltf, list.items[i], "POSITION", 3, vertex_count).floats;
        const float *normals = sn_gltf_read_attribute(gltf, list.items[i], "NORMAL", 3, vertex_count).floats;
        sn_morph_offset *offsets =
            SN_GLTF_NEW(gltf, sn_morph_offset, list_offsets(positions, normals, vertex_count, NULL));
        targets[mesh->target_count++] =
            (sn_morph_target){i, offsets, list_offsets(positions, normals, vertex_count, offsets)};
    }
}

static int count_targets(sn_gltf *gltf, const cJSON *mesh)
{
    sn_gltf_list primitives = sn_gltf_list_of(gltf, mesh, "primitives", "primitive");
    int count = 0;
    for (int i = 0; i < primitives.count && !gltf->failed; i++)
        count = sn_maxi(count, cJSON_GetArraySize(sn_gltf_array(gltf, primitives.items[i], "targets")));
    return count;
}

static const cJSON *first_item(const cJSON *array)
{
    return cJSON_IsArray(array) ? array->child : NULL;
}

// Names are not part of glTF. Exporters put them in the extras of the mesh, or of its first primitive.
static const cJSON *first_name(sn_gltf *gltf, const cJSON *mesh)
{
    const cJSON *holders[] = {mesh, first_item(sn_gltf_array(gltf, mesh, "primitives"))}, *name = NULL;
    for (int i = 0; i < 2 && !name; i++)
        name = first_item(cJSON_GetObjectItemCaseSensitive(
            cJSON_GetObjectItemCaseSensitive(holders[i], "extras"), "targetNames"));
    return name;
}

static void read_node_morphs(sn_gltf *gltf, int index, sn_morph *morphs)
{
    const cJSON *node = sn_gltf_enter(gltf, &gltf->nodes, index);
    const cJSON *mesh = gltf->meshes.items[sn_gltf_index(gltf, node, "mesh", &gltf->meshes)];
    const cJSON *weights = sn_gltf_array(gltf, node, "weights");
    const cJSON *weight = first_item(weights ? weights : sn_gltf_array(gltf, mesh, "weights"));
    const cJSON *name = first_name(gltf, mesh);
    for (int i = 0; i < gltf->morphs[index].count && !gltf->failed; i++) {
        morphs[i] = (sn_morph){NULL, index, weight ? sn_gltf_number_of(gltf, weight, "weights") : 0};
        if (cJSON_IsString(name)) {
            morphs[i].name = sn_arena_string(gltf->importer->arena, name->valuestring);
            gltf->failed |= !morphs[i].name;
        }
        weight = weight ? weight->next : NULL;
        name = name ? name->next : NULL;
    }
}

void sn_gltf_read_morphs(sn_gltf *gltf)
{
    int *by_mesh = SN_GLTF_SCRATCH(gltf, int, gltf->meshes.count); // 1 + its targets, or 0 until counted
    gltf->morphs = SN_GLTF_SCRATCH(gltf, sn_gltf_morphs, gltf->nodes.count);
    int total = 0;
    for (int node = 0; node < gltf->nodes.count && !gltf->failed; node++) {
        int mesh = sn_gltf_index(gltf, sn_gltf_enter(gltf, &gltf->nodes, node), "mesh", &gltf->meshes);
        if (mesh < 0)
            continue;
        if (by_mesh[mesh] == 0)
            by_mesh[mesh] = 1 + count_targets(gltf, sn_gltf_enter(gltf, &gltf->meshes, mesh));
        gltf->morphs[node] = (sn_gltf_morphs){total, by_mesh[mesh] - 1};
        if (gltf->morphs[node].count > INT_MAX - total)
            sn_gltf_fail(gltf, "the model has too many morph targets");
        else
            total += gltf->morphs[node].count;
    }
    sn_morph *morphs = SN_GLTF_NEW(gltf, sn_morph, total);
    for (int node = 0; node < gltf->nodes.count && !gltf->failed; node++)
        if (gltf->morphs[node].count > 0)
            read_node_morphs(gltf, node, morphs + gltf->morphs[node].first);
    gltf->importer->source.morphs = morphs;
    gltf->importer->source.morph_count = total;
}

// EXT_mesh_gpu_instancing: each instance becomes a node of its own, below the one that held the mesh.
#include "import/gltf/document.h"

#include <string.h>

typedef struct instances {
    sn_gltf_values translations, rotations, scales;
    int count, first_node;
} instances;

static instances read_instances(sn_gltf *gltf, int node)
{
    const cJSON *extension =
        sn_gltf_extension(gltf, sn_gltf_enter(gltf, &gltf->nodes, node), "EXT_mesh_gpu_instancing");
    const cJSON *attributes = sn_gltf_object(gltf, extension, "attributes");
    instances read = {0};
    read.translations = sn_gltf_read_attribute(gltf, attributes, "TRANSLATION", 3, 0);
    read.rotations = sn_gltf_read_attribute(gltf, attributes, "ROTATION", 4, 0);
    read.scales = sn_gltf_read_attribute(gltf, attributes, "SCALE", 3, 0);
    read.count = sn_maxi(read.translations.count, sn_maxi(read.rotations.count, read.scales.count));
    return read;
}

static void copy_element(sn_gltf_values values, int index, void *to)
{
    if (index < values.count)
        memcpy(to, values.floats + (size_t)index * (size_t)values.width,
               (size_t)values.width * sizeof(float));
}

static void add_nodes(sn_gltf *gltf, const instances *by_node, int total)
{
    sn_model_source *source = &gltf->importer->source;
    sn_source_node *nodes = SN_GLTF_NEW(gltf, sn_source_node, total);
    for (int parent = 0; nodes && parent < gltf->nodes.count; parent++) {
        nodes[parent] = source->nodes[parent];
        for (int i = 0; i < by_node[parent].count; i++) {
            sn_source_node *node = &nodes[by_node[parent].first_node + i];
            *node = (sn_source_node){.parent = parent, .local = SN_TRS_IDENTITY};
            copy_element(by_node[parent].translations, i, &node->local.position);
            copy_element(by_node[parent].rotations, i, &node->local.rotation);
            copy_element(by_node[parent].scales, i, &node->local.scale);
        }
    }
    source->nodes = nodes;
    source->node_count = total;
}

// A skin places its own vertices, so such a mesh is shown once.
static int count_copies(const sn_source_mesh *mesh, const instances *by_node)
{
    return mesh->skin < 0 ? by_node[mesh->node].count : 0;
}

static void copy_meshes(sn_gltf *gltf, const instances *by_node)
{
    sn_model_source *source = &gltf->importer->source;
    int total = 0;
    for (int i = 0; i < source->mesh_count && total <= SN_MAX_MODEL_MESHES; i++)
        total += sn_maxi(count_copies(&source->meshes[i], by_node), 1);
    if (total > SN_MAX_MODEL_MESHES)
        sn_gltf_fail(gltf, "the model has more than %d meshes", SN_MAX_MODEL_MESHES);
    sn_source_mesh *meshes = SN_GLTF_NEW(gltf, sn_source_mesh, total), *next = meshes;
    for (int i = 0; meshes && i < source->mesh_count; i++) {
        const sn_source_mesh *mesh = &source->meshes[i];
        int count = count_copies(mesh, by_node);
        if (count == 0)
            *next++ = *mesh;
        else if (mesh->target_count > 0)
            SN_IMPORTER_WARN(gltf->importer, "the morphs of instanced meshes are ignored");
        for (int copy = 0; copy < count; copy++, next++) {
            *next = *mesh;
            next->node = by_node[mesh->node].first_node + copy;
            next->target_count = 0;
        }
    }
    source->meshes = meshes;
    source->mesh_count = total;
}

void sn_gltf_read_instances(sn_gltf *gltf)
{
    instances *by_node = SN_GLTF_SCRATCH(gltf, instances, gltf->nodes.count);
    int total = gltf->nodes.count;
    for (int node = 0; node < gltf->nodes.count && !gltf->failed; node++) {
        by_node[node] = read_instances(gltf, node);
        by_node[node].first_node = total;
        if (by_node[node].count > SN_MAX_MODEL_NODES - total)
            sn_gltf_fail(gltf, "with its instances, the model has more than %d nodes", SN_MAX_MODEL_NODES);
        else
            total += by_node[node].count;
    }
    if (gltf->failed || total == gltf->nodes.count)
        return;
    add_nodes(gltf, by_node, total);
    copy_meshes(gltf, by_node);
}

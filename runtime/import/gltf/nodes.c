// The hierarchy, the scene that is shown, and skins.
#include "import/gltf/document.h"

static sn_affine from_columns(const float *numbers)
{
    sn_affine affine;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            affine.m[row][column] = numbers[column * 4 + row];
    return affine;
}

static sn_trs read_transform(sn_gltf *gltf, const cJSON *node)
{
    float matrix[16] = {0}, t[3] = {0, 0, 0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    if (sn_gltf_numbers(gltf, node, "matrix", matrix, 16)) {
        sn_affine affine = from_columns(matrix);
        return sn_affine_to_trs(&affine);
    }
    sn_gltf_numbers(gltf, node, "translation", t, 3);
    sn_gltf_numbers(gltf, node, "rotation", r, 4);
    sn_gltf_numbers(gltf, node, "scale", s, 3);
    return (sn_trs){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}};
}

static void adopt_children(sn_gltf *gltf, sn_source_node *nodes, int parent)
{
    const cJSON *children = sn_gltf_array(gltf, sn_gltf_enter(gltf, &gltf->nodes, parent), "children");
    for (const cJSON *item = children ? children->child : NULL; item; item = item->next) {
        int child = sn_gltf_index_of(gltf, item, &gltf->nodes);
        if (child < 0)
            return;
        if (nodes[child].parent >= 0 && nodes[child].parent != parent)
            sn_gltf_fail(
                gltf,
                "its child, node %d, is also a child of node %d: the nodes have a cycle or a shared child",
                child, nodes[child].parent);
        nodes[child].parent = parent;
    }
}

// Bounded, because cycles are found only when the model is built.
static int root_of(const sn_source_node *nodes, int node)
{
    for (int depth = 0; depth <= SN_MAX_MODEL_DEPTH && nodes[node].parent >= 0; depth++)
        node = nodes[node].parent;
    return node;
}

// Of the trees of the nodes that an item of `list` has as its member `key`.
static void set_left_out(sn_gltf *gltf, sn_source_node *nodes, const sn_gltf_list *list, int index,
                         const char *key, bool is_left_out)
{
    const cJSON *indices = sn_gltf_array(gltf, sn_gltf_enter(gltf, list, index), key);
    for (const cJSON *item = indices ? indices->child : NULL; item; item = item->next) {
        int node = sn_gltf_index_of(gltf, item, &gltf->nodes);
        if (node >= 0)
            nodes[root_of(nodes, node)].is_left_out = is_left_out;
    }
}

// Keeps the default scene, and skeletons that the exporter put in no scene.
static void choose_scene(sn_gltf *gltf, sn_source_node *nodes)
{
    gltf->place[0] = '\0';
    int scene = sn_gltf_index(gltf, gltf->json, "scene", &gltf->scenes);
    if (gltf->scenes.count == 0)
        return;
    if (gltf->scenes.count > 1)
        SN_IMPORTER_WARN(gltf->importer, "only the default one of its %d scenes is read", gltf->scenes.count);
    for (int i = 0; i < gltf->nodes.count; i++)
        nodes[i].is_left_out = nodes[i].parent < 0;
    for (int i = 0; i < gltf->skins.count; i++)
        set_left_out(gltf, nodes, &gltf->skins, i, "joints", false);
    for (int i = 0; i < gltf->scenes.count; i++)
        set_left_out(gltf, nodes, &gltf->scenes, i, "nodes", true);
    set_left_out(gltf, nodes, &gltf->scenes, scene < 0 ? 0 : scene, "nodes", false);
}

void sn_gltf_read_nodes(sn_gltf *gltf)
{
    int count = gltf->nodes.count;
    if (count > SN_MAX_MODEL_NODES)
        sn_gltf_fail(gltf, "it has %d nodes, and the limit is %d", count, SN_MAX_MODEL_NODES);
    sn_source_node *nodes = SN_GLTF_NEW(gltf, sn_source_node, count);
    if (!nodes)
        return;
    for (int i = 0; i < count; i++) {
        const cJSON *node = sn_gltf_enter(gltf, &gltf->nodes, i);
        nodes[i].name = sn_gltf_name(gltf, node);
        nodes[i].parent = -1;
        nodes[i].local = read_transform(gltf, node);
        nodes[i].properties = sn_gltf_extras(gltf, node);
    }
    for (int i = 0; i < count; i++)
        adopt_children(gltf, nodes, i);
    choose_scene(gltf, nodes);
    sn_gltf_read_fixtures(gltf, nodes);
    gltf->importer->source.nodes = nodes;
    gltf->importer->source.node_count = count;
}

static sn_source_skin read_skin(sn_gltf *gltf, const cJSON *skin)
{
    const cJSON *joints = sn_gltf_array(gltf, skin, "joints");
    int count = cJSON_GetArraySize(joints);
    int accessor = sn_gltf_index(gltf, skin, "inverseBindMatrices", &gltf->accessors);
    sn_gltf_values matrices = accessor < 0 ? (sn_gltf_values){0} : sn_gltf_read_floats(gltf, accessor, 16);
    if (accessor >= 0 && matrices.count < count)
        sn_gltf_fail(gltf, "it has %d joints but %d inverse bind matrices", count, matrices.count);
    int *nodes = SN_GLTF_NEW(gltf, int, count);
    sn_affine *inverse_binds = SN_GLTF_NEW(gltf, sn_affine, count);
    if (gltf->failed)
        return (sn_source_skin){0};

    int i = 0;
    for (const cJSON *joint = joints ? joints->child : NULL; joint; joint = joint->next, i++) {
        nodes[i] = sn_gltf_index_of(gltf, joint, &gltf->nodes);
        inverse_binds[i] =
            matrices.floats ? from_columns(matrices.floats + (size_t)i * 16) : SN_AFFINE_IDENTITY;
    }
    return (sn_source_skin){nodes, inverse_binds, count};
}

void sn_gltf_read_skins(sn_gltf *gltf)
{
    sn_source_skin *skins = SN_GLTF_NEW(gltf, sn_source_skin, gltf->skins.count);
    for (int i = 0; i < gltf->skins.count && !gltf->failed; i++)
        skins[i] = read_skin(gltf, sn_gltf_enter(gltf, &gltf->skins, i));
    gltf->importer->source.skins = skins;
    gltf->importer->source.skin_count = gltf->skins.count;
}

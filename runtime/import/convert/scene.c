// Assimp's scene as a source: its nodes, and which nodes are joints.
#include "import/convert/conversion.h"

#include <cjson/cJSON.h>
#include <string.h>

#define BVH_END_SITE "EndSite_"

static bool entry_number(const struct aiMetadataEntry *entry, double *number)
{
    if (entry->mType == AI_INT32)
        *number = *(const int32_t *)entry->mData;
    else if (entry->mType == AI_UINT64)
        *number = (double)*(const uint64_t *)entry->mData;
    else if (entry->mType == AI_FLOAT)
        *number = *(const float *)entry->mData;
    else if (entry->mType == AI_DOUBLE)
        *number = *(const double *)entry->mData;
    else
        return false;
    return true;
}

// Assimp lists a node's custom properties among those of FBX's own that it has no use for.
static bool is_built_in_property(const char *key)
{
    static const char *const keys[] = {"UserProperties",       "IsNull",         "DefaultAttributeIndex",
                                       "InheritType",          "RotationActive", "ScalingMax",
                                       "ScalingMin",           "currentUVSet",   "MaxHandle",
                                       "lockInfluenceWeights", "filmboxTypeID"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static const char *read_properties(const struct aiMetadata *metadata, sn_arena *arena)
{
    cJSON *object = cJSON_CreateObject();
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const char *key = metadata->mKeys[i].data;
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        double number;
        if (!entry->mData || is_built_in_property(key))
            continue;
        if (entry_number(entry, &number))
            cJSON_AddNumberToObject(object, key, number);
        else if (entry->mType == AI_BOOL)
            cJSON_AddBoolToObject(object, key, *(const bool *)entry->mData);
        else if (entry->mType == AI_AISTRING)
            cJSON_AddStringToObject(object, key, ((const struct aiString *)entry->mData)->data);
        else if (entry->mType == AI_AIVECTOR3D)
            cJSON_AddItemToObject(object, key, cJSON_CreateFloatArray(entry->mData, 3));
    }
    char *text = object && object->child ? cJSON_PrintUnformatted(object) : NULL;
    const char *copy = text ? sn_arena_string(arena, text) : NULL;
    cJSON_free(text);
    cJSON_Delete(object);
    return copy;
}

static size_t count_nodes(const struct aiNode *node)
{
    size_t count = 1;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count += count_nodes(node->mChildren[i]);
    return count;
}

// FBX and OBJ have a root that Assimp makes up.
static void add_node(sn_conversion *conversion, const struct aiNode *node, int parent)
{
    bool is_made_up = !node->mParent && conversion->format != SN_CONVERT_BVH;
    int index = parent;
    if (!is_made_up || node->mNumMeshes > 0) {
        index = conversion->importer->source.node_count++;
        sn_affine local = is_made_up ? SN_AFFINE_IDENTITY : sn_affine_from_assimp(node->mTransformation);
        conversion->scene_nodes[index] = node;
        conversion->nodes[index] = (sn_source_node){
            .name = node->mName.data,
            .parent = parent,
            .local = sn_affine_to_trs(&local),
            .properties = read_properties(node->mMetaData, conversion->importer->arena),
        };
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(conversion, node->mChildren[i], index);
}

static bool read_nodes(sn_conversion *conversion)
{
    sn_importer *importer = conversion->importer;
    size_t count = count_nodes(conversion->scene->mRootNode);
    if (count > SN_MAX_MODEL_NODES)
        return sn_fail(importer->error, "it has %zu nodes, and the limit is %d", count, SN_MAX_MODEL_NODES);
    importer->source.nodes = conversion->nodes = SN_ARENA_NEW(importer->arena, sn_source_node, 2 * count);
    conversion->scene_nodes = SN_ARENA_NEW(importer->arena, const struct aiNode *, count);
    if (!conversion->nodes || !conversion->scene_nodes)
        return false;
    add_node(conversion, conversion->scene->mRootNode, -1);
    return conversion->format != SN_CONVERT_FBX ||
           sn_fbx_read_nodes(&conversion->rig, &conversion->fbx, conversion->nodes);
}

// Assimp does not say which nodes the file calls bones, so the ends of a skeleton are found from what is
// above them.
static void mark_joints(sn_conversion *conversion, int node_count)
{
    const sn_model_source *source = &conversion->importer->source;
    sn_source_node *nodes = conversion->nodes;
    for (int i = 0; i < source->skin_count; i++)
        for (int j = 0; j < source->skins[i].node_count; j++)
            nodes[source->skins[i].nodes[j]].is_joint = true;
    for (int i = 0; source->mesh_count == 0 && i < source->clip_count; i++)
        for (int j = 0; j < source->clips[i].track_count; j++)
            nodes[source->clips[i].tracks[j].joint].is_joint = true;
    for (int i = 0; i < node_count; i++) {
        int parent = nodes[i].parent < node_count ? nodes[i].parent : nodes[nodes[i].parent].parent;
        if (conversion->format == SN_CONVERT_BVH)
            nodes[i].is_joint = strncmp(nodes[i].name, BVH_END_SITE, strlen(BVH_END_SITE)) != 0;
        else if (parent >= 0 && conversion->scene_nodes[i]->mNumMeshes == 0)
            nodes[i].is_joint |= nodes[parent].is_joint;
    }
}

bool sn_conversion_read_scene(sn_conversion *conversion)
{
    sn_model_source *source = &conversion->importer->source;
    bool has_meshes = conversion->format != SN_CONVERT_BVH; // Assimp may make one up to show the skeleton
    if (!read_nodes(conversion) ||
        (has_meshes && (!sn_conversion_read_materials(conversion) || !sn_conversion_read_meshes(conversion))))
        return false;
    int node_count = source->node_count; // of Assimp's nodes
    if (conversion->format == SN_CONVERT_FBX)
        source->root = sn_fbx_root(&conversion->fbx);
    if (conversion->format == SN_CONVERT_FBX ? !sn_fbx_read_motion(&conversion->rig)
                                             : !sn_conversion_read_clips(conversion))
        return false;
    mark_joints(conversion, node_count);
    // Assimp drops an object that it cannot read, and says nothing.
    if (source->mesh_count == 0 && source->clip_count == 0 && conversion->scene->mNumMeshes == 0)
        SN_IMPORTER_WARN(conversion->importer, "Assimp found no mesh and no clip in it");
    return true;
}

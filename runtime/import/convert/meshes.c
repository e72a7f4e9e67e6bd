// Assimp's meshes as source meshes, each with a skin of its own.
#include "import/convert/conversion.h"

#include "core/hash.h"
#include "model/influences.h"

#include <string.h>

typedef struct mesh_arrays {
    sn_vertex *vertices;
    sn_influences *influences; // NULL without a skin
    uint32_t *indices;
    uint32_t *originals;     // Assimp's index of each vertex
    uint64_t *offset_hashes; // of its blend shapes, by that index
} mesh_arrays;

static uint8_t to_byte(float value)
{
    return (uint8_t)(sn_clampf(value, 0, 1) * 255 + 0.5f);
}

static sn_vertex read_vertex(const struct aiMesh *mesh, unsigned index)
{
    sn_vertex vertex = {.position = sn_vec3_from_assimp(mesh->mVertices[index]),
                        .color = {255, 255, 255, 255}};
    if (mesh->mNormals)
        vertex.normal = sn_vec3_from_assimp(mesh->mNormals[index]);
    if (mesh->mTextureCoords[0]) {
        vertex.uv[0] = mesh->mTextureCoords[0][index].x;
        vertex.uv[1] = 1 - mesh->mTextureCoords[0][index].y; // FBX and OBJ count from the bottom
    }
    if (mesh->mColors[0]) {
        struct aiColor4D color = mesh->mColors[0][index];
        memcpy(vertex.color,
               (uint8_t[]){to_byte(color.r), to_byte(color.g), to_byte(color.b), to_byte(color.a)}, 4);
    }
    return vertex;
}

static bool read_skin(sn_conversion *conversion, const struct aiMesh *mesh, sn_influences *influences,
                      sn_source_skin *skin)
{
    sn_importer *importer = conversion->importer;
    int *nodes = SN_ARENA_NEW(importer->arena, int, mesh->mNumBones);
    sn_affine *inverse_binds = SN_ARENA_NEW(importer->arena, sn_affine, mesh->mNumBones);
    if (!nodes || !inverse_binds)
        return false;
    *skin = (sn_source_skin){nodes, inverse_binds, (int)mesh->mNumBones};
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        nodes[i] = sn_conversion_find_node(conversion, bone->mName.data);
        inverse_binds[i] = sn_affine_from_assimp(bone->mOffsetMatrix);
        if (nodes[i] < 0)
            return sn_fail(importer->error, "a skin uses the bone \"%.100s\", which is not in the file",
                           bone->mName.data);
        bool all_kept = true;
        for (unsigned w = 0; w < bone->mNumWeights; w++)
            if (bone->mWeights[w].mVertexId < mesh->mNumVertices)
                all_kept &= sn_influences_add(&influences[bone->mWeights[w].mVertexId], (uint16_t)i,
                                              bone->mWeights[w].mWeight);
        if (!all_kept)
            SN_IMPORTER_WARN(importer, SN_TOO_MANY_INFLUENCES);
    }
    return true;
}

static uint64_t hash_vertex(const mesh_arrays *arrays, uint32_t index)
{
    uint64_t hash = SN_HASH_VALUE(arrays->offset_hashes[arrays->originals[index]], arrays->vertices[index]);
    return arrays->influences ? SN_HASH_VALUE(hash, arrays->influences[index]) : hash;
}

// Assimp gives each corner its own vertex, and its step for joining them does not compare their weights.
// Vertices with the same 64-bit hash are taken to be the same.
static bool join_identical_vertices(sn_source_mesh *mesh, const mesh_arrays *arrays, sn_arena *arena)
{
    size_t slot_count = 2 * (size_t)mesh->vertex_count + 1;
    uint32_t *slots = SN_ARENA_NEW(arena, uint32_t, slot_count); // 1 + a kept vertex, or 0
    uint32_t *kept_as = SN_ARENA_NEW(arena, uint32_t, mesh->vertex_count);
    if (!slots || !kept_as)
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < (uint32_t)mesh->vertex_count; i++) {
        uint64_t hash = hash_vertex(arrays, i);
        size_t slot = hash % slot_count;
        while (slots[slot] != 0 && hash_vertex(arrays, slots[slot] - 1) != hash)
            slot = (slot + 1) % slot_count;
        if (slots[slot] == 0) {
            arrays->vertices[kept] = arrays->vertices[i];
            arrays->originals[kept] = i;
            if (arrays->influences)
                arrays->influences[kept] = arrays->influences[i];
            slots[slot] = ++kept;
        }
        kept_as[i] = slots[slot] - 1;
    }
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++)
        arrays->indices[i] = kept_as[arrays->indices[i]];
    mesh->vertex_count = (int)kept;
    return true;
}

static int read_triangles(sn_importer *importer, const struct aiMesh *mesh, uint32_t *indices)
{
    int count = 0;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const unsigned *corners = mesh->mFaces[i].mIndices;
        if (mesh->mFaces[i].mNumIndices != 3)
            SN_IMPORTER_WARN(importer, "points and lines are ignored");
        else if (corners[0] < mesh->mNumVertices && corners[1] < mesh->mNumVertices &&
                 corners[2] < mesh->mNumVertices)
            memcpy(indices + (size_t)count++ * 3, corners, 3 * sizeof *indices);
    }
    return count;
}

static bool read_mesh(sn_conversion *conversion, const struct aiMesh *from, sn_source_skin *skins,
                      sn_source_mesh *mesh)
{
    sn_importer *importer = conversion->importer;
    mesh_arrays arrays = {0};
    arrays.vertices = SN_ARENA_NEW(importer->arena, sn_vertex, from->mNumVertices);
    arrays.indices = SN_ARENA_NEW(importer->arena, uint32_t, (size_t)from->mNumFaces * 3);
    arrays.originals = SN_ARENA_NEW(importer->arena, uint32_t, from->mNumVertices);
    arrays.offset_hashes = SN_ARENA_NEW(importer->arena, uint64_t, from->mNumVertices);
    if (!arrays.vertices || !arrays.indices || !arrays.originals || !arrays.offset_hashes)
        return false;
    int skin = from->mNumBones > 0 ? importer->source.skin_count++ : -1;
    if (skin >= 0) {
        arrays.influences = SN_ARENA_NEW(importer->arena, sn_influences, from->mNumVertices);
        if (!arrays.influences || !read_skin(conversion, from, arrays.influences, &skins[skin]))
            return false;
    }
    for (unsigned i = 0; i < from->mNumVertices; i++) {
        arrays.vertices[i] = read_vertex(from, i);
        arrays.originals[i] = i;
        arrays.offset_hashes[i] = sn_conversion_hash_offsets(from, i);
    }
    *mesh = (sn_source_mesh){
        .skin = skin,
        .material = from->mMaterialIndex < conversion->scene->mNumMaterials ? (int)from->mMaterialIndex : -1,
        .vertices = arrays.vertices,
        .influences = arrays.influences,
        .indices = arrays.indices,
        .vertex_count = (int)from->mNumVertices,
        .triangle_count = read_triangles(importer, from, arrays.indices),
        .normals = from->mNormals ? SN_NORMALS_GIVEN : SN_NORMALS_FLAT,
    };
    return join_identical_vertices(mesh, &arrays, importer->arena) &&
           sn_conversion_read_targets(importer->arena, from, arrays.originals, mesh);
}

bool sn_conversion_read_meshes(sn_conversion *conversion)
{
    const struct aiScene *scene = conversion->scene;
    sn_model_source *source = &conversion->importer->source;
    size_t use_count = 0;
    for (int node = 0; node < source->node_count; node++)
        use_count += conversion->scene_nodes[node]->mNumMeshes;
    sn_source_mesh *read = SN_ARENA_NEW(conversion->importer->arena, sn_source_mesh, scene->mNumMeshes);
    sn_source_skin *skins = SN_ARENA_NEW(conversion->importer->arena, sn_source_skin, scene->mNumMeshes);
    sn_source_mesh *uses = SN_ARENA_NEW(conversion->importer->arena, sn_source_mesh, use_count);
    if (!read || !skins || !uses)
        return false;
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (!read_mesh(conversion, scene->mMeshes[i], skins, &read[i]))
            return false;
    for (int node = 0; node < source->node_count; node++) {
        for (unsigned i = 0; i < conversion->scene_nodes[node]->mNumMeshes; i++) {
            uses[source->mesh_count] = read[conversion->scene_nodes[node]->mMeshes[i]];
            uses[source->mesh_count++].node = node;
        }
    }
    source->meshes = uses;
    source->skins = skins;
    return sn_conversion_read_morphs(conversion, uses);
}

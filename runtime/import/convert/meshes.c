// Assimp's meshes as source meshes, each with a skin of its own.
#include "import/convert/conversion.h"

#include "core/color.h"
#include "core/hash.h"
#include "import/convert/polygon.h"
#include "import/fbx/skin.h"
#include "model/influences.h"

#include <string.h>

typedef struct mesh_arrays {
    sn_vertex *vertices;
    sn_influences *influences; // NULL without a skin
    uint32_t *indices;
    uint32_t *points;        // of an FBX geometry, by vertex, if it has blend shapes
    uint64_t *offset_hashes; // of those shapes, by vertex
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
        struct aiColor4D color = mesh->mColors[0][index]; // sRGB, unlike glTF's
        float linear[4];
        sn_color_to_linear(
            (sn_color){sn_clampf(color.r, 0, 1), sn_clampf(color.g, 0, 1), sn_clampf(color.b, 0, 1), color.a},
            linear);
        for (int i = 0; i < 4; i++)
            vertex.color[i] = to_byte(linear[i]);
    }
    return vertex;
}

static void read_weights(sn_importer *importer, const struct aiMesh *mesh, sn_influences *influences)
{
    bool all_kept = true;
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        for (unsigned w = 0; w < bone->mNumWeights; w++)
            if (bone->mWeights[w].mVertexId < mesh->mNumVertices)
                all_kept &= sn_influences_add(&influences[bone->mWeights[w].mVertexId], (uint16_t)i,
                                              bone->mWeights[w].mWeight);
    }
    if (!all_kept)
        SN_IMPORTER_WARN(importer, SN_TOO_MANY_INFLUENCES);
}

// Only FBX has skins.
static bool read_skin(sn_conversion *conversion, const struct aiMesh *mesh, const sn_fbx_object *model,
                      sn_source_skin *skin)
{
    sn_importer *importer = conversion->importer;
    int *nodes = SN_ARENA_NEW(importer->arena, int, mesh->mNumBones);
    sn_affine *inverse_binds = SN_ARENA_NEW(importer->arena, sn_affine, mesh->mNumBones);
    if (!nodes || !inverse_binds)
        return false;
    *skin = (sn_source_skin){nodes, inverse_binds, (int)mesh->mNumBones};
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const sn_fbx_object *bone = sn_fbx_object_named(&conversion->fbx, mesh->mBones[i]->mName.data);
        while (nodes[i] < conversion->rig.node_count && conversion->rig.nodes[nodes[i]].model != bone)
            nodes[i]++;
        if (!bone || nodes[i] == conversion->rig.node_count)
            return sn_fail(importer->error, "a skin uses the bone \"%.100s\", which is not in the file",
                           bone ? bone->name : mesh->mBones[i]->mName.data);
        if (!sn_fbx_find_inverse_bind(&conversion->fbx, model, bone, &inverse_binds[i]))
            return sn_fail(importer->error, "the skin of \"%.100s\" has no bind pose for the bone \"%.100s\"",
                           model->name, bone->name);
    }
    return true;
}

static uint64_t hash_vertex(const mesh_arrays *arrays, uint32_t index)
{
    uint64_t hash = SN_HASH_VALUE(arrays->offset_hashes[index], arrays->vertices[index]);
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
            arrays->points[kept] = arrays->points[i];
            arrays->offset_hashes[kept] = arrays->offset_hashes[i];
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

static bool is_polygon(const struct aiMesh *mesh, const struct aiFace *face)
{
    for (unsigned i = 0; i < face->mNumIndices; i++)
        if (face->mIndices[i] >= mesh->mNumVertices)
            return false;
    return face->mNumIndices >= 3;
}

// Sets the arrays' indices, and returns how many triangles they make, or -1 when out of memory.
static int read_triangles(sn_importer *importer, const struct aiMesh *mesh, mesh_arrays *arrays)
{
    size_t count = 0, most_corners = 0;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices < 3)
            SN_IMPORTER_WARN(importer, "points and lines are ignored");
        count += is_polygon(mesh, face) ? face->mNumIndices - 2 : 0;
        most_corners = face->mNumIndices > most_corners ? face->mNumIndices : most_corners;
    }
    sn_polygon_corner *corners = SN_ARENA_NEW(importer->arena, sn_polygon_corner, most_corners);
    uint32_t *next = arrays->indices = SN_ARENA_NEW(importer->arena, uint32_t, 3 * count);
    if (!corners || !next)
        return -1;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (is_polygon(mesh, face)) {
            sn_triangulate(arrays->vertices, face->mIndices, face->mNumIndices, corners, next);
            next += 3 * (size_t)(face->mNumIndices - 2);
        }
    }
    return (int)count;
}

static bool read_mesh(sn_conversion *conversion, const struct aiMesh *from, sn_fbx_shapes shapes,
                      sn_source_mesh *mesh)
{
    sn_importer *importer = conversion->importer;
    mesh_arrays arrays = {0};
    arrays.vertices = SN_ARENA_NEW(importer->arena, sn_vertex, from->mNumVertices);
    arrays.points = SN_ARENA_NEW(importer->arena, uint32_t, from->mNumVertices);
    arrays.offset_hashes = SN_ARENA_NEW(importer->arena, uint64_t, from->mNumVertices);
    if (!arrays.vertices || !arrays.points || !arrays.offset_hashes)
        return false;
    if (from->mNumBones > 0) {
        arrays.influences = SN_ARENA_NEW(importer->arena, sn_influences, from->mNumVertices);
        if (!arrays.influences)
            return false;
        read_weights(importer, from, arrays.influences);
    }
    for (unsigned i = 0; i < from->mNumVertices; i++)
        arrays.vertices[i] = read_vertex(from, i);
    if (shapes.count > 0 &&
        !sn_fbx_match_points(&shapes, arrays.vertices, from->mNumVertices, arrays.points)) {
        SN_IMPORTER_WARN(importer, "some blend shapes do not fit their mesh, and so do nothing");
        shapes.count = 0;
    }
    for (unsigned i = 0; i < from->mNumVertices; i++)
        arrays.offset_hashes[i] = sn_conversion_hash_offsets(&shapes, arrays.points[i]);
    int triangle_count = read_triangles(importer, from, &arrays);
    if (triangle_count < 0)
        return false;
    *mesh = (sn_source_mesh){
        .skin = -1,
        .material = from->mMaterialIndex < conversion->scene->mNumMaterials ? (int)from->mMaterialIndex : -1,
        .vertices = arrays.vertices,
        .influences = arrays.influences,
        .indices = arrays.indices,
        .vertex_count = (int)from->mNumVertices,
        .triangle_count = triangle_count,
        .normals = from->mNormals ? SN_NORMALS_GIVEN : SN_NORMALS_FLAT,
    };
    return join_identical_vertices(mesh, &arrays, importer->arena) &&
           sn_conversion_read_targets(importer->arena, &shapes, arrays.points, mesh);
}

static bool has_unweighted_vertices(const sn_source_mesh *mesh)
{
    for (int i = 0; mesh->influences && i < mesh->vertex_count; i++)
        if (mesh->influences[i].weights[0] == 0)
            return true;
    return !mesh->influences;
}

// Models that share a mesh each place and bind it in their own way.
static bool fit_to_model(sn_conversion *conversion, const struct aiMesh *from, const sn_fbx_object *model,
                         sn_source_mesh *mesh, sn_source_skin *skins)
{
    sn_fbx_warn_of_skin(&conversion->fbx, model);
    if (sn_fbx_is_skinned(model) && has_unweighted_vertices(mesh))
        SN_IMPORTER_WARN(conversion->importer,
                         "some vertices of \"%.100s\" have no weights, and may be misplaced", model->name);
    if (mesh->influences) {
        mesh->skin = conversion->importer->source.skin_count++;
        if (!read_skin(conversion, from, model, &skins[mesh->skin]))
            return false;
    }
    sn_affine transform = sn_fbx_geometric_transform(model);
    return sn_conversion_transform_mesh(mesh, &transform, conversion->importer->arena);
}

// Assimp drops NURBS, and a mesh that it cannot read, and says nothing.
static bool has_surface(const sn_fbx_object *model)
{
    static const char *const types[] = {"Mesh", "Nurbs", "NurbsSurface", "TrimNurbsSurface", "Patch"};
    SN_FBX_FOR_MEMBERS (geometry, model, "Geometry")
        for (size_t i = 0; i < sizeof types / sizeof *types; i++)
            if (sn_fbx_is(geometry->object, types[i]))
                return true;
    return false;
}

typedef struct mesh_lists {
    sn_source_mesh *read; // by Assimp's mesh, on first use
    sn_source_mesh *uses;
    sn_source_skin *skins;
    sn_fbx_shapes *shapes; // by node
} mesh_lists;

static bool read_meshes_of_node(sn_conversion *conversion, int node, const mesh_lists *lists)
{
    const struct aiNode *holder = conversion->scene_nodes[node];
    const sn_fbx_object *model =
        conversion->format == SN_CONVERT_FBX ? conversion->rig.nodes[node].model : NULL;
    if (holder->mNumMeshes == 0) {
        if (model && has_surface(model))
            SN_IMPORTER_WARN(conversion->importer, "Assimp found no triangles in \"%.100s\"",
                             conversion->nodes[node].name);
        return true;
    }
    if (model && sn_fbx_is_hidden(&conversion->fbx, &conversion->rig.nodes[node])) {
        SN_IMPORTER_WARN(conversion->importer,
                         "the mesh \"%.100s\" is hidden in the file, and so is left out",
                         conversion->nodes[node].name);
        return true;
    }
    if (!sn_fbx_read_shapes(&conversion->fbx, model, &lists->shapes[node]))
        return false;
    for (unsigned i = 0; i < holder->mNumMeshes; i++) {
        const struct aiMesh *from = conversion->scene->mMeshes[holder->mMeshes[i]];
        sn_source_mesh *read = &lists->read[holder->mMeshes[i]];
        if (!read->vertices && !read_mesh(conversion, from, lists->shapes[node], read))
            return false;
        sn_source_mesh *mesh = &lists->uses[conversion->importer->source.mesh_count++];
        *mesh = *read;
        mesh->node = node;
        if (model && !fit_to_model(conversion, from, model, mesh, lists->skins))
            return false;
    }
    return true;
}

bool sn_conversion_read_meshes(sn_conversion *conversion)
{
    sn_arena *arena = conversion->importer->arena;
    sn_model_source *source = &conversion->importer->source;
    size_t use_count = 0;
    for (int node = 0; node < source->node_count; node++)
        use_count += conversion->scene_nodes[node]->mNumMeshes;
    mesh_lists lists = {0};
    lists.read = SN_ARENA_NEW(arena, sn_source_mesh, conversion->scene->mNumMeshes);
    source->meshes = lists.uses = SN_ARENA_NEW(arena, sn_source_mesh, use_count);
    source->skins = lists.skins = SN_ARENA_NEW(arena, sn_source_skin, use_count);
    lists.shapes = SN_ARENA_NEW(arena, sn_fbx_shapes, source->node_count);
    if (!lists.read || !lists.uses || !lists.skins || !lists.shapes)
        return false;
    for (int node = 0; node < source->node_count; node++)
        if (!read_meshes_of_node(conversion, node, &lists))
            return false;
    return sn_conversion_read_morphs(conversion, lists.shapes, lists.uses);
}

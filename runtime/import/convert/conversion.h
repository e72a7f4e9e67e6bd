// One file's way through Assimp. All of this runs in the child process, which ends without freeing Assimp's
// scene.
#pragma once

#include "import/convert/convert.h"
#include "import/convert/record.h"
#include "import/fbx/rig.h"
#include "import/fbx/shapes.h"

#include <assimp/scene.h>

typedef struct sn_conversion {
    sn_importer *importer;
    sn_span file;
    sn_convert_format format;
    sn_record_file *files; // those that the model has named so far
    int file_count;
    const struct aiScene *scene;
    const struct aiNode **scene_nodes; // by source node
    sn_source_node *nodes;             // the source's, writable
    uint32_t assimp_version;
    sn_fbx fbx; // this and the rig are for FBX alone
    sn_fbx_rig rig;
} sn_conversion;

// assimp.c: loads the library, and sets `scene`.
bool sn_conversion_import(sn_conversion *conversion);

// assimp.c: reads a file that the model names, and adds it to `files`.
bool sn_conversion_read_file(sn_conversion *conversion, const char *name, sn_span *bytes, sn_error *error);

// scene.c: fills the importer's source, through the stages below. Assimp's clips are those of BVH.
bool sn_conversion_read_scene(sn_conversion *conversion);
bool sn_conversion_read_materials(sn_conversion *conversion);
bool sn_conversion_read_meshes(sn_conversion *conversion);
bool sn_conversion_read_clips(sn_conversion *conversion);

// morphs.c: the blend shapes of FBX. A mesh's targets count their morphs from 0 until
// sn_conversion_read_morphs has listed those of each node. `points` has the geometry's point for each vertex.
// `meshes` are in the order of their nodes.
uint64_t sn_conversion_hash_offsets(const sn_fbx_shapes *shapes, uint32_t point);
bool sn_conversion_read_targets(sn_arena *arena, const sn_fbx_shapes *shapes, const uint32_t *points,
                                sn_source_mesh *mesh);
bool sn_conversion_read_morphs(sn_conversion *conversion, const sn_fbx_shapes *by_node,
                               sn_source_mesh *meshes);

// geometry.c: applies an FBX model's geometric transform to copies of a mesh's arrays.
bool sn_conversion_transform_mesh(sn_source_mesh *mesh, const sn_affine *transform, sn_arena *arena);

static inline sn_vec3 sn_vec3_from_assimp(struct aiVector3D v)
{
    return sn_v3(v.x, v.y, v.z);
}

static inline sn_affine sn_affine_from_assimp(struct aiMatrix4x4 m)
{
    return (sn_affine){{{m.a1, m.a2, m.a3, m.a4}, {m.b1, m.b2, m.b3, m.b4}, {m.c1, m.c2, m.c3, m.c4}}};
}

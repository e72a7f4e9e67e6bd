// The blend shapes of FBX as morphs. Assimp gives each as a whole copy of its mesh, and no default weights.
#include "import/convert/conversion.h"

#include "core/hash.h"

#include <string.h>

static sn_vec3 difference(const struct aiVector3D *shape, const struct aiVector3D *base, unsigned vertex)
{
    return shape && base ? sn_vec3_sub(sn_vec3_from_assimp(shape[vertex]), sn_vec3_from_assimp(base[vertex]))
                         : SN_VEC3_ZERO;
}

// Returns whether the shape changes the vertex.
static bool read_offset(const struct aiMesh *mesh, unsigned shape_index, unsigned vertex,
                        sn_morph_offset *offset)
{
    const struct aiAnimMesh *shape = mesh->mAnimMeshes[shape_index];
    if (vertex >= shape->mNumVertices)
        return false;
    offset->position = difference(shape->mVertices, mesh->mVertices, vertex);
    offset->normal = difference(shape->mNormals, mesh->mNormals, vertex);
    return !sn_vec3_equal(offset->position, SN_VEC3_ZERO) || !sn_vec3_equal(offset->normal, SN_VEC3_ZERO);
}

uint64_t sn_conversion_hash_offsets(const struct aiMesh *from, unsigned vertex)
{
    uint64_t hash = 0;
    for (unsigned i = 0; i < from->mNumAnimMeshes; i++) {
        sn_morph_offset offset = {i};
        if (read_offset(from, i, vertex, &offset))
            hash = SN_HASH_VALUE(hash, offset);
    }
    return hash;
}

// Counts the vertices that a shape changes, and lists them if `offsets` is not NULL.
static int list_offsets(const struct aiMesh *from, unsigned shape, const uint32_t *originals,
                        int vertex_count, sn_morph_offset *offsets)
{
    int count = 0;
    for (int i = 0; i < vertex_count; i++) {
        sn_morph_offset offset = {(uint32_t)i};
        if (!read_offset(from, shape, originals[i], &offset))
            continue;
        if (offsets)
            offsets[count] = offset;
        count++;
    }
    return count;
}

bool sn_conversion_read_targets(sn_arena *arena, const struct aiMesh *from, const uint32_t *originals,
                                sn_source_mesh *mesh)
{
    sn_morph_target *targets = SN_ARENA_NEW(arena, sn_morph_target, from->mNumAnimMeshes);
    mesh->targets = targets;
    for (unsigned i = 0; targets && i < from->mNumAnimMeshes; i++) {
        sn_morph_offset *offsets =
            SN_ARENA_NEW(arena, sn_morph_offset, list_offsets(from, i, originals, mesh->vertex_count, NULL));
        if (!offsets)
            return false;
        targets[mesh->target_count++] =
            (sn_morph_target){(int)i, offsets, list_offsets(from, i, originals, mesh->vertex_count, offsets)};
    }
    return targets != NULL;
}

// Assimp splits a mesh by material, and gives each piece all of its shapes.
static const struct aiMesh *mesh_with_most_shapes(const sn_conversion *conversion, int node)
{
    static const struct aiMesh none;
    const struct aiMesh *most = &none;
    for (unsigned i = 0; i < conversion->scene_nodes[node]->mNumMeshes; i++) {
        const struct aiMesh *mesh = conversion->scene->mMeshes[conversion->scene_nodes[node]->mMeshes[i]];
        most = mesh->mNumAnimMeshes > most->mNumAnimMeshes ? mesh : most;
    }
    return most;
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

// `meshes` are the source's, in the order of their nodes.
bool sn_conversion_read_morphs(sn_conversion *conversion, sn_source_mesh *meshes)
{
    sn_model_source *source = &conversion->importer->source;
    size_t total = 0;
    for (int node = 0; node < source->node_count; node++)
        total += mesh_with_most_shapes(conversion, node)->mNumAnimMeshes;
    sn_morph *morphs = SN_ARENA_NEW(conversion->importer->arena, sn_morph, total);
    source->morphs = morphs;
    for (int node = 0; morphs && node < source->node_count; node++) {
        for (unsigned i = 0; i < conversion->scene_nodes[node]->mNumMeshes; i++)
            if (!shift_targets(conversion->importer->arena, meshes++, source->morph_count))
                return false;
        const struct aiMesh *mesh = mesh_with_most_shapes(conversion, node);
        for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++)
            morphs[source->morph_count++] = (sn_morph){mesh->mAnimMeshes[i]->mName.data, node};
    }
    return morphs != NULL;
}

// A channel is named for its node, followed by "*" and a number.
static bool animates(const struct aiMeshMorphAnim *channel, const char *node)
{
    const char *name = channel->mName.data, *star = strrchr(name, '*');
    size_t length = star ? (size_t)(star - name) : strlen(name);
    return strlen(node) == length && memcmp(name, node, length) == 0;
}

// Where a file gives a clip no span, Assimp takes it from the keys of nodes alone. Without any, the duration
// is negative and the times are far off.
static double first_tick(const struct aiAnimation *animation)
{
    double first = 0;
    for (unsigned i = 0, found = 0; animation->mDuration < 0 && i < animation->mNumMorphMeshChannels; i++) {
        const struct aiMeshMorphAnim *channel = animation->mMorphMeshChannels[i];
        if (channel->mNumKeys > 0 && (found++ == 0 || channel->mKeys[0].mTime < first))
            first = channel->mKeys[0].mTime;
    }
    return first;
}

// A key holds the weights of only those shapes that have a key at its time.
static bool read_track(sn_arena *arena, const struct aiMeshMorphAnim *channel, unsigned shape, double start,
                       double ticks_per_second, sn_morph_track *track)
{
    float *times = SN_ARENA_NEW(arena, float, channel->mNumKeys);
    float *values = SN_ARENA_NEW(arena, float, channel->mNumKeys);
    *track = (sn_morph_track){.times = times, .values = values};
    for (unsigned k = 0; times && values && k < channel->mNumKeys; k++) {
        const struct aiMeshMorphKey *key = &channel->mKeys[k];
        unsigned i = 0;
        while (i < key->mNumValuesAndWeights && key->mValues[i] != shape)
            i++;
        if (i < key->mNumValuesAndWeights) {
            times[track->key_count] = (float)((key->mTime - start) / ticks_per_second);
            values[track->key_count++] = (float)key->mWeights[i];
        }
    }
    return times && values;
}

// Keys count the file's channels, and Assimp does not say which shapes make up one channel. It gives a shape
// a weight of 1 only if it is alone in its channel, or that channel is at 100%.
static bool has_in_between_shapes(const struct aiMesh *mesh)
{
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++)
        if (mesh->mAnimMeshes[i]->mWeight != 1)
            return true;
    return false;
}

bool sn_conversion_read_morph_tracks(sn_conversion *conversion, const struct aiAnimation *animation,
                                     double ticks_per_second, sn_clip_def *clip)
{
    sn_importer *importer = conversion->importer;
    int morph_count = animation->mNumMorphMeshChannels > 0 ? importer->source.morph_count : 0;
    sn_morph_track *tracks = SN_ARENA_NEW(importer->arena, sn_morph_track, morph_count);
    clip->morph_tracks = tracks;
    for (int morph = 0, first = 0; tracks && morph < morph_count; morph++) {
        int node = importer->source.morphs[morph].node;
        first = importer->source.morphs[first].node == node ? first : morph;
        const char *name = conversion->nodes[node].name;
        unsigned c = 0;
        while (c < animation->mNumMorphMeshChannels && !animates(animation->mMorphMeshChannels[c], name))
            c++;
        if (c == animation->mNumMorphMeshChannels)
            continue;
        if (has_in_between_shapes(mesh_with_most_shapes(conversion, node))) {
            SN_IMPORTER_WARN(importer,
                             "clips leave the morphs of \"%.100s\" alone, as it has in-between shapes", name);
            continue;
        }
        sn_morph_track *track = &tracks[clip->morph_track_count];
        if (!read_track(importer->arena, animation->mMorphMeshChannels[c], (unsigned)(morph - first),
                        first_tick(animation), ticks_per_second, track))
            return false;
        track->morph = morph;
        clip->morph_track_count += track->key_count > 0;
        if (animation->mDuration < 0 && track->key_count > 0)
            clip->duration = sn_maxf(clip->duration, track->times[track->key_count - 1]);
    }
    return tracks != NULL;
}

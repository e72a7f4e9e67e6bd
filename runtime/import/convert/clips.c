// The animation of a BVH file as a clip, in seconds.
#include "import/convert/conversion.h"
#include "import/convert/library.h"

#include <math.h>
#include <string.h>

typedef struct clip_reader {
    sn_arena *arena;
    sn_track *tracks;
    sn_clip_def clip;
    double ticks_per_second;
    size_t rotation_key_size;
} clip_reader;

typedef struct track_keys {
    float *times, *values;
} track_keys;

// Its arrays are NULL when out of memory.
static track_keys add_track(clip_reader *reader, int node, sn_track_channel channel, unsigned count)
{
    track_keys keys = {SN_ARENA_NEW(reader->arena, float, count), NULL};
    if (keys.times)
        keys.values =
            SN_ARENA_NEW(reader->arena, float, (size_t)count *(channel == SN_TRACK_ROTATION ? 4 : 3));
    if (count > 0)
        reader->tracks[reader->clip.track_count++] =
            (sn_track){node, channel, SN_TRACK_LINEAR, (int)count, keys.times, keys.values};
    return keys;
}

static bool read_vectors(clip_reader *reader, int node, sn_track_channel channel,
                         const struct aiVectorKey *from, unsigned count)
{
    track_keys keys = add_track(reader, node, channel, count);
    for (unsigned i = 0; keys.values && i < count; i++) {
        keys.times[i] = (float)(from[i].mTime / reader->ticks_per_second);
        ((sn_vec3 *)keys.values)[i] = sn_vec3_from_assimp(from[i].mValue);
    }
    return keys.values != NULL;
}

static bool read_rotations(clip_reader *reader, int node, const struct aiQuatKey *from, unsigned count)
{
    track_keys keys = add_track(reader, node, SN_TRACK_ROTATION, count);
    for (unsigned i = 0; keys.values && i < count; i++) {
        const struct aiQuatKey *key = (const void *)((const char *)from + i * reader->rotation_key_size);
        keys.times[i] = (float)(key->mTime / reader->ticks_per_second);
        ((sn_quat *)keys.values)[i] = (sn_quat){key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w};
    }
    return keys.values != NULL;
}

// A BVH file has a channel for each joint, in order, which tells apart joints of one name.
static int find_target(const sn_conversion *conversion, const char *name, int previous)
{
    for (int i = previous + 1; i < conversion->importer->source.node_count; i++)
        if (strcmp(conversion->nodes[i].name, name) == 0)
            return i;
    return -1;
}

static bool read_clip(sn_conversion *conversion, const struct aiAnimation *animation, sn_clip_def *clip)
{
    clip_reader reader = {.arena = conversion->importer->arena,
                          .rotation_key_size = sn_assimp_rotation_key_size(conversion->assimp_version)};
    reader.ticks_per_second = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25;
    reader.clip.tracks = reader.tracks =
        SN_ARENA_NEW(reader.arena, sn_track, (size_t)animation->mNumChannels * 3);
    reader.clip.duration = sn_maxf((float)(animation->mDuration / reader.ticks_per_second), 0);
    if (isinf(reader.ticks_per_second) && animation->mDuration > 0)
        return sn_fail(conversion->importer->error, "its frame time is 0");
    int node = -1;
    for (unsigned i = 0; reader.tracks && i < animation->mNumChannels; i++) {
        const struct aiNodeAnim *channel = animation->mChannels[i];
        node = find_target(conversion, channel->mNodeName.data, node);
        if (node >= 0 &&
            (!read_vectors(&reader, node, SN_TRACK_POSITION, channel->mPositionKeys,
                           channel->mNumPositionKeys) ||
             !read_rotations(&reader, node, channel->mRotationKeys, channel->mNumRotationKeys) ||
             !read_vectors(&reader, node, SN_TRACK_SCALE, channel->mScalingKeys, channel->mNumScalingKeys)))
            return false;
    }
    *clip = reader.clip;
    return reader.tracks != NULL;
}

bool sn_conversion_read_clips(sn_conversion *conversion)
{
    sn_model_source *source = &conversion->importer->source;
    sn_clip_def *clips =
        SN_ARENA_NEW(conversion->importer->arena, sn_clip_def, conversion->scene->mNumAnimations);
    source->clips = clips;
    for (unsigned i = 0; clips && i < conversion->scene->mNumAnimations; i++)
        if (!read_clip(conversion, conversion->scene->mAnimations[i], &clips[source->clip_count++]))
            return false;
    return clips != NULL;
}

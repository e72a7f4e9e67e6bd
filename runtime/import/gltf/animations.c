// Animations: each channel that moves a node becomes one track.
#include "import/gltf/document.h"

#include <string.h>

static int find_word(const char *word, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

static const float *keep(sn_gltf *gltf, sn_gltf_values values)
{
    size_t count = (size_t)values.count * (size_t)values.width;
    float *copy = SN_GLTF_NEW(gltf, float, count);
    return copy ? memcpy(copy, values.floats, count * sizeof *copy) : NULL;
}

static sn_gltf_values read_sampler_floats(sn_gltf *gltf, const cJSON *sampler, const char *key, int width)
{
    return sn_gltf_read_floats(gltf, sn_gltf_required_index(gltf, sampler, key, &gltf->accessors), width);
}

static void read_keys(sn_gltf *gltf, const cJSON *sampler, sn_gltf_values times, sn_track *track)
{
    static const char *const curves[] = {
        [SN_TRACK_LINEAR] = "LINEAR", [SN_TRACK_STEP] = "STEP", [SN_TRACK_CUBIC] = "CUBICSPLINE"};
    const char *interpolation = sn_gltf_string(gltf, sampler, "interpolation", "LINEAR");
    int curve = find_word(interpolation, curves, 3);
    if (curve < 0)
        sn_gltf_fail(gltf, "\"%.40s\" is not an interpolation", interpolation);
    sn_gltf_values values =
        read_sampler_floats(gltf, sampler, "output", track->channel == SN_TRACK_ROTATION ? 4 : 3);
    int per_key = curve == SN_TRACK_CUBIC ? 3 : 1;
    if (values.count % per_key != 0 || values.count / per_key != times.count)
        sn_gltf_fail(gltf, "a %s sampler has %d times but %d values", interpolation, times.count,
                     values.count);
    if (gltf->failed)
        return;
    track->curve = (sn_track_curve)curve;
    track->key_count = times.count;
    track->times = keep(gltf, times);
    track->values = keep(gltf, values);
}

// Returns whether it is a track. One that is not, a morph target's, still counts towards the duration.
static bool read_channel(sn_gltf *gltf, const cJSON *channel, const sn_gltf_list *samplers, sn_track *track,
                         float *duration)
{
    static const char *const paths[] = {
        [SN_TRACK_POSITION] = "translation", [SN_TRACK_ROTATION] = "rotation", [SN_TRACK_SCALE] = "scale"};
    const cJSON *target = sn_gltf_object(gltf, channel, "target");
    int node = sn_gltf_index(gltf, target, "node", &gltf->nodes);
    int path = find_word(sn_gltf_string(gltf, target, "path", ""), paths, 3);
    int sampler = sn_gltf_required_index(gltf, channel, "sampler", samplers);
    if (gltf->failed)
        return false;
    sn_gltf_values times = read_sampler_floats(gltf, samplers->items[sampler], "input", 1);
    if (times.count > 0 && times.floats[times.count - 1] > *duration)
        *duration = times.floats[times.count - 1];
    if (node < 0 || path < 0 || times.count == 0)
        return false;
    *track = (sn_track){.joint = node, .channel = (sn_track_channel)path};
    read_keys(gltf, samplers->items[sampler], times, track);
    return true;
}

static sn_clip_def read_animation(sn_gltf *gltf, const cJSON *animation)
{
    sn_gltf_list channels = sn_gltf_list_of(gltf, animation, "channels", "channel");
    sn_gltf_list samplers = sn_gltf_list_of(gltf, animation, "samplers", "sampler");
    sn_track *tracks = SN_GLTF_NEW(gltf, sn_track, channels.count);
    sn_clip_def clip = {.name = sn_gltf_name(gltf, animation), .tracks = tracks};
    for (int i = 0; i < channels.count && !gltf->failed; i++)
        clip.track_count +=
            read_channel(gltf, channels.items[i], &samplers, &tracks[clip.track_count], &clip.duration);
    return clip;
}

void sn_gltf_read_animations(sn_gltf *gltf)
{
    sn_clip_def *clips = SN_GLTF_NEW(gltf, sn_clip_def, gltf->animations.count);
    for (int i = 0; i < gltf->animations.count && !gltf->failed; i++)
        clips[i] = read_animation(gltf, sn_gltf_enter(gltf, &gltf->animations, i));
    gltf->importer->source.clips = clips;
    gltf->importer->source.clip_count = gltf->animations.count;
}

// Animations: each channel that moves a node becomes one track, and a channel of weights one for each morph.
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

static const char *const CURVES[] = {
    [SN_TRACK_LINEAR] = "LINEAR", [SN_TRACK_STEP] = "STEP", [SN_TRACK_CUBIC] = "CUBICSPLINE"};

static sn_track_curve read_curve(sn_gltf *gltf, const cJSON *sampler)
{
    const char *interpolation = sn_gltf_string(gltf, sampler, "interpolation", "LINEAR");
    int curve = find_word(interpolation, CURVES, 3);
    if (curve < 0)
        sn_gltf_fail(gltf, "\"%.40s\" is not an interpolation", interpolation);
    return curve < 0 ? SN_TRACK_LINEAR : (sn_track_curve)curve;
}

static void read_keys(sn_gltf *gltf, const cJSON *sampler, sn_gltf_values times, sn_track *track)
{
    sn_track_curve curve = read_curve(gltf, sampler);
    sn_gltf_values values =
        read_sampler_floats(gltf, sampler, "output", track->channel == SN_TRACK_ROTATION ? 4 : 3);
    int per_key = curve == SN_TRACK_CUBIC ? 3 : 1;
    if (values.count % per_key != 0 || values.count / per_key != times.count)
        sn_gltf_fail(gltf, "a %s sampler has %d times but %d values", CURVES[curve], times.count,
                     values.count);
    if (gltf->failed)
        return;
    track->curve = curve;
    track->key_count = times.count;
    track->times = keep(gltf, times);
    track->values = keep(gltf, values);
}

// Returns whether it is a track. One that is not still counts towards the duration.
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

// The node whose weights a channel animates, or -1.
static int morphed_node(sn_gltf *gltf, const cJSON *channel)
{
    const cJSON *target = sn_gltf_object(gltf, channel, "target");
    bool has_weights = strcmp(sn_gltf_string(gltf, target, "path", ""), "weights") == 0;
    return has_weights ? sn_gltf_index(gltf, target, "node", &gltf->nodes) : -1;
}

// The output has a row of all the node's weights for each key, or three for a cubic key. Returns how many
// tracks it wrote.
static int read_weights(sn_gltf *gltf, const cJSON *sampler, sn_gltf_morphs morphs, sn_morph_track *tracks)
{
    sn_track_curve curve = read_curve(gltf, sampler);
    sn_gltf_values times = read_sampler_floats(gltf, sampler, "input", 1);
    sn_gltf_values values = read_sampler_floats(gltf, sampler, "output", 0);
    size_t rows = (size_t)times.count * (curve == SN_TRACK_CUBIC ? 3 : 1), width = (size_t)morphs.count;
    if (gltf->failed || rows == 0)
        return 0;
    if ((size_t)values.count * (size_t)values.width != rows * width) {
        SN_IMPORTER_WARN(
            gltf->importer,
            "%s: a channel of weights is left out, as it has %d times but %d values for %d morph targets",
            gltf->place, times.count, values.count, morphs.count);
        return 0;
    }
    const float *kept_times = keep(gltf, times);
    float *columns = SN_GLTF_NEW(gltf, float, rows *width);
    for (size_t morph = 0; columns && morph < width; morph++, columns += rows) {
        for (size_t row = 0; row < rows; row++)
            columns[row] = values.floats[row * width + morph];
        tracks[morph] = (sn_morph_track){morphs.first + (int)morph, curve, times.count, kept_times, columns};
    }
    return morphs.count;
}

static void read_morph_tracks(sn_gltf *gltf, const sn_gltf_list *channels, const sn_gltf_list *samplers,
                              sn_clip_def *clip)
{
    size_t capacity = 0;
    for (int i = 0; i < channels->count && !gltf->failed; i++) {
        int node = morphed_node(gltf, channels->items[i]);
        capacity += node < 0 ? 0 : (size_t)gltf->morphs[node].count;
    }
    sn_morph_track *tracks = SN_GLTF_NEW(gltf, sn_morph_track, capacity);
    clip->morph_tracks = tracks;
    for (int i = 0; i < channels->count && !gltf->failed; i++) {
        int node = morphed_node(gltf, channels->items[i]);
        int sampler = sn_gltf_required_index(gltf, channels->items[i], "sampler", samplers);
        if (node >= 0 && sampler >= 0)
            clip->morph_track_count += read_weights(gltf, samplers->items[sampler], gltf->morphs[node],
                                                    tracks + clip->morph_track_count);
    }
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
    read_morph_tracks(gltf, &channels, &samplers, &clip);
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

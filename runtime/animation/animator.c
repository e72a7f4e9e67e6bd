// What a game tells an animator and asks of it.
#include "animation/animator.h"

#include "animation/skeleton.h"
#include "core/hash.h"

static const double MAX_PARAM = 1e30;

sn_animator_def sn_animator_describe(const sn_animator *animator)
{
    return animator->def;
}

sn_play_options sn_default_play_options(void)
{
    return (sn_play_options){.fade = SN_DEFAULT_FADE, .loop = true, .speed = 1};
}

static bool check_speed(float speed, sn_error *error)
{
    return fabsf(speed) <= SN_MAX_PLAY_SPEED ||
           sn_fail(error, "speed must be from %g to %g", -SN_MAX_PLAY_SPEED, SN_MAX_PLAY_SPEED);
}

bool sn_animator_play(sn_animator *animator, int clip, const sn_play_options *options, sn_error *error)
{
    if (clip < 0 || clip >= animator->def.clips->clip_count)
        return sn_fail(error, "there is no clip %d", clip);
    if (!(options->fade >= 0 && isfinite(options->fade)))
        return sn_fail(error, "fade must be 0 or more seconds");
    if (!(options->time >= 0 && isfinite(options->time)))
        return sn_fail(error, "time must be 0 or more seconds");
    if (!check_speed(options->speed, error) || !sn_check_root_parts(options->root_parts, error))
        return false;
    bool is_first = animator->played.clip == SN_NO_CLIP && !(animator->graph && animator->has_stepped);
    if (!animator->graph) {
        if (!animator->played.options.then_resume)
            animator->resume = animator->played;
        animator->layers[0].time = animator->layers[0].last_time = 0;
    }
    animator->played = (sn_played_clip){clip, *options};
    float fade = is_first ? 0 : options->fade;
    animator->next_cut |= fade == 0;
    sn_playhead_start(animator, 0, fade, options->mode);
    return true;
}

float sn_animator_speed(const sn_animator *animator)
{
    return animator->speed;
}

bool sn_animator_set_speed(sn_animator *animator, float speed, sn_error *error)
{
    if (!check_speed(speed, error))
        return false;
    animator->speed = speed;
    return true;
}

void sn_animator_set_stride_rate(sn_animator *animator, float rate)
{
    animator->stride_rate = sn_clampf(rate, 1 / SN_MAX_PLAY_SPEED, SN_MAX_PLAY_SPEED);
}

static int refuse_without_machine(const char *name, const char *what, sn_error *error)
{
    sn_fail(error, "\"%s\" is not %s: there is no state machine", name, what);
    return SN_NONE;
}

int sn_animator_find_param(const sn_animator *animator, const char *name, sn_error *error)
{
    const sn_graph *graph = animator->graph;
    if (!graph)
        return refuse_without_machine(name, "a parameter", error);
    return sn_name_find(SN_NAME_LIST(graph->params, graph->param_count), name, "a parameter", error);
}

int sn_animator_param_count(const sn_animator *animator)
{
    return animator->graph ? animator->graph->param_count : 0;
}

sn_param_def sn_animator_param(const sn_animator *animator, int param)
{
    sn_param_def def = animator->graph->params[param];
    def.value = animator->params[param];
    return def;
}

bool sn_animator_set_param(sn_animator *animator, int param, double value, sn_error *error)
{
    if (param < 0 || param >= sn_animator_param_count(animator))
        return sn_fail(error, "there is no parameter %d", param);
    const sn_param_def *def = &animator->graph->params[param];
    if (!(fabs(value) <= MAX_PARAM))
        return sn_fail(error, "parameter \"%s\" must be from %g to %g", def->name, -MAX_PARAM, MAX_PARAM);
    animator->params[param] = def->is_boolean ? value != 0 : value;
    return true;
}

bool sn_animator_trigger(sn_animator *animator, const char *name, double seconds, sn_error *error)
{
    if (!animator->graph)
        return refuse_without_machine(name, "a trigger", error) != SN_NONE;
    if (!(seconds >= 0))
        return sn_fail(error, "a trigger lasts 0 or more seconds");
    const sn_name_array *names = &animator->graph->triggers;
    int index =
        sn_name_find(SN_NAME_LIST(names->items, names->count), name, "a trigger of any transition", error);
    if (index == SN_NONE)
        return false;
    sn_trigger *trigger = &animator->triggers[index];
    *trigger = (sn_trigger){trigger->seconds_left > seconds ? trigger->seconds_left : seconds, .set = true};
    return true;
}

int sn_animator_find_layer(const sn_animator *animator, const char *name, sn_error *error)
{
    const sn_graph *graph = animator->graph;
    if (!graph)
        return refuse_without_machine(name, "a layer", error);
    return sn_name_find(SN_NAME_LIST(graph->layers, graph->layer_count), name, "a layer", error);
}

float sn_animator_layer_weight(const sn_animator *animator, int layer)
{
    return animator->layers[layer].weight;
}

bool sn_animator_set_layer_weight(sn_animator *animator, int layer, float weight, sn_error *error)
{
    if (layer < 0 || layer >= animator->layer_count)
        return sn_fail(error, "there is no layer %d", layer);
    if (!(weight >= 0 && weight <= 1))
        return sn_fail(error, "a layer's weight must be from 0 to 1");
    animator->layers[layer].weight = weight;
    return true;
}

const char *sn_animator_state(const sn_animator *animator, int layer)
{
    if (animator->graph)
        return sn_layer_state(animator, layer)->name;
    return animator->played.clip == SN_NO_CLIP ? NULL
                                               : animator->def.clips->clips[animator->played.clip].name;
}

double sn_animator_state_time(const sn_animator *animator, int layer)
{
    return animator->layers[layer].time;
}

int sn_animator_layer_count(const sn_animator *animator)
{
    return animator->layer_count;
}

sn_layer_report sn_animator_layer_report(const sn_animator *animator, int layer)
{
    const sn_layer *self = &animator->layers[layer];
    const sn_voice *top = &self->mixer.voices[self->mixer.voice_count - 1];
    bool fading = top->age < top->fade;
    return (sn_layer_report){.name = animator->graph ? animator->graph->layers[layer].name : NULL,
                             .previous = fading ? self->left : NULL,
                             .fade = fading ? top->age / top->fade : 1};
}

int sn_animator_playing(const sn_animator *animator, int layer, sn_playing_clip *clips, int capacity)
{
    return sn_mixer_playing(&animator->layers[layer].mixer, clips, capacity);
}

uint64_t sn_animator_hash(const sn_animator *animator, uint64_t seed)
{
    double own[] = {animator->speed, animator->stride_rate, animator->played.clip, animator->resume.clip};
    seed = SN_HASH_VALUE(seed, own);
    seed = sn_hash_bytes(seed, animator->params, (size_t)sn_animator_param_count(animator) * sizeof(double));
    for (int i = 0; animator->graph && i < animator->graph->triggers.count; i++) {
        double trigger[] = {animator->triggers[i].set, animator->triggers[i].seconds_left};
        seed = SN_HASH_VALUE(seed, trigger);
    }
    for (int i = 0; i < animator->layer_count; i++) {
        const sn_layer *layer = &animator->layers[i];
        const sn_playhead *head = &layer->playhead;
        double numbers[] = {layer->state,  layer->time,    layer->weight,  head->cycle,
                            head->seconds, head->place[0], head->place[1], head->heard};
        seed = sn_mixer_hash(&layer->mixer, SN_HASH_VALUE(seed, numbers));
    }
    return seed;
}

size_t sn_animator_size(const sn_animator *animator)
{
    size_t size = sizeof *animator + animator->block_size;
    size_t mask_size = (size_t)animator->def.clips->skeleton->block_count * SN_POSE_LANES * sizeof(float);
    for (int i = 0; i < animator->layer_count; i++)
        size += sn_mixer_heap_size(&animator->layers[i].mixer) + (animator->layers[i].mask ? mask_size : 0);
    return size;
}

// Making an animator, and moving it to other clips or another graph with its place kept by name.
#include "animation/animator.h"
#include "animation/payload.h"
#include "animation/skeleton.h"

#include <string.h>

static bool state_fits(const sn_graph *graph, const sn_state *state, const sn_clip_set *clips,
                       sn_error *error)
{
    for (int i = 0; i < state->space.point_count; i++)
        if (sn_clip_set_find(clips, graph->clips.items[state->space.points[i].clip], error) == SN_NO_CLIP)
            return false;
    if (state->face_down != SN_NONE &&
        sn_clip_set_find(clips, graph->clips.items[state->face_down], error) == SN_NO_CLIP)
        return false;
    for (size_t i = 0; i < state->payload.joints.count; i++)
        if (sn_skeleton_find(clips->skeleton, sn_payload_joint(&state->payload, i), error) == SN_NO_JOINT)
            return false;
    return !state->ragdoll.root ||
           sn_skeleton_find(clips->skeleton, state->ragdoll.root, error) != SN_NO_JOINT;
}

static bool layer_fits(const sn_graph *graph, const sn_graph_layer *layer, const sn_clip_set *clips,
                       sn_error *error)
{
    if (layer->mask && sn_skeleton_find(clips->skeleton, layer->mask, error) == SN_NO_JOINT)
        return sn_fail_within(error, "mask");
    for (int i = 0; i < layer->state_count; i++)
        if (!state_fits(graph, &layer->states[i], clips, error))
            return sn_fail_within(error, "state \"%s\"", layer->states[i].name);
    return true;
}

bool sn_graph_fits(const sn_graph *graph, const sn_clip_set *clips, sn_error *error)
{
    for (int i = 0; i < graph->layer_count; i++)
        if (!layer_fits(graph, &graph->layers[i], clips, error))
            return i > 0 && sn_fail_within(error, "layer \"%s\"", graph->layers[i].name);
    return true;
}

static void leave_machine(sn_animator *animator)
{
    if (!animator->def.machine)
        return;
    if (animator->next_user)
        animator->next_user->previous_user = animator->previous_user;
    *(animator->previous_user ? &animator->previous_user->next_user : &animator->def.machine->first_user) =
        animator->next_user;
    animator->next_user = animator->previous_user = NULL;
}

static void join_machine(sn_animator *animator, sn_machine *machine)
{
    if (!machine)
        return;
    animator->next_user = machine->first_user;
    if (machine->first_user)
        machine->first_user->previous_user = animator;
    machine->first_user = animator;
}

static void allocate_block(sn_animator *animator)
{
    const sn_graph none = {.layer_count = 1};
    const sn_graph *graph = animator->graph ? animator->graph : &none;
    size_t params = (size_t)graph->param_count * sizeof(double);
    size_t triggers = (size_t)graph->triggers.count * sizeof(sn_trigger);
    size_t clips = (size_t)(graph->clips.count + graph->clips.count % 2) * sizeof(int);
    animator->layer_count = graph->layer_count;
    animator->block_size = params + triggers + clips + (size_t)graph->layer_count * sizeof(sn_layer);
    char *block = sn_heap_alloc(animator->heap, animator->block_size);
    animator->params = (double *)block;
    animator->triggers = (sn_trigger *)(block + params);
    animator->clips = (int *)(block + params + triggers);
    animator->layers = (sn_layer *)(block + params + triggers + clips);
}

static void free_block(sn_animator *animator)
{
    for (int i = 0; i < animator->layer_count; i++) {
        sn_heap_free(animator->heap, animator->layers[i].mask);
        sn_mixer_settle(&animator->layers[i].mixer, animator->heap);
    }
    sn_heap_free(animator->heap, animator->params);
}

// A parameter that is still at its old default takes the new one.
static void carry_values(sn_animator *animator, const sn_animator *old)
{
    const sn_graph *graph = animator->graph;
    for (int i = 0; i < graph->clips.count; i++)
        animator->clips[i] = sn_clip_set_find(animator->def.clips, graph->clips.items[i], NULL);
    for (int i = 0; i < graph->param_count; i++) {
        int was = sn_animator_find_param(old, graph->params[i].name, NULL);
        bool kept = was != SN_NONE && old->params[was] != old->graph->params[was].value &&
                    old->graph->params[was].is_boolean == graph->params[i].is_boolean;
        animator->params[i] = kept ? old->params[was] : graph->params[i].value;
    }
    for (int i = 0; i < graph->triggers.count && old->graph; i++) {
        const sn_name_array *names = &old->graph->triggers;
        int was =
            sn_name_find(SN_NAME_LIST(names->items, names->count), graph->triggers.items[i], NULL, NULL);
        if (was != SN_NONE)
            animator->triggers[i] = old->triggers[was];
    }
}

static int carry_clip(const sn_animator *animator, const sn_animator *old, int clip)
{
    return clip == SN_NO_CLIP ? clip
                              : sn_clip_set_find(animator->def.clips, old->def.clips->clips[clip].name, NULL);
}

static float *make_mask(const sn_animator *animator, const char *root)
{
    const sn_skeleton *skeleton = animator->def.clips->skeleton;
    float *mask = SN_HEAP_NEW(animator->heap, float, skeleton->block_count *SN_POSE_LANES);
    int count;
    const int *joints = sn_skeleton_subtree(skeleton, sn_skeleton_find(skeleton, root, NULL), &count);
    for (int i = 0; i < count; i++)
        mask[joints[i]] = 1;
    return mask;
}

// Moves the old layer's mixer, buffers and all.
static void carry_mixer(sn_animator *animator, sn_layer *layer, sn_animator *old, sn_layer *was)
{
    sn_mixer fresh = layer->mixer;
    if (was->mixer.set != fresh.set || was->mixer.additive != fresh.additive) {
        sn_mixer_settle(&was->mixer, old->heap);
        sn_voice *voice = sn_mixer_top(&was->mixer);
        for (int i = 0; i < voice->clip_count; i++) {
            voice->clips[i].clip = (int16_t)carry_clip(animator, old, voice->clips[i].clip);
            voice->clip_count = voice->clips[i].clip == SN_NO_CLIP ? 0 : voice->clip_count;
        }
        animator->next_cut = true;
    }
    layer->mixer = was->mixer;
    layer->mixer.set = fresh.set;
    layer->mixer.additive = fresh.additive;
    was->mixer = fresh;
}

// A state that now plays one clip of another length is as many seconds into it.
static void keep_time(sn_animator *animator, int index, const sn_animator *old, sn_voice before)
{
    sn_layer *layer = &animator->layers[index];
    sn_playhead_refresh(animator, index);
    const sn_voice *voice = sn_mixer_top(&layer->mixer);
    bool same = voice->clip_count == before.clip_count;
    for (int i = 0; i < voice->clip_count && same; i++)
        same = voice->clips[i].clip == before.clips[i].clip;
    animator->next_cut |= !same;
    const sn_state *state = sn_layer_state(animator, index);
    if (voice->clip_count != 1 || before.clip_count != 1 || (state && state->space.point_count > 1))
        return;
    float was = old->def.clips->clips[before.clips[0].clip].duration;
    float duration = animator->def.clips->clips[voice->clips[0].clip].duration;
    if (was == duration || duration == 0)
        return;
    double cycle = layer->playhead.cycle;
    cycle = (before.loop ? cycle - floor(cycle) : cycle) * was / duration;
    layer->playhead.cycle = voice->loop || cycle < 1 ? cycle : 1;
    layer->playhead.finished &= cycle >= 1;
    sn_playhead_refresh(animator, index);
}

static void carry_layer(sn_animator *animator, int index, sn_animator *old, int old_index)
{
    sn_layer *layer = &animator->layers[index], *was = &old->layers[old_index];
    const sn_state *old_state = sn_layer_state(old, old_index);
    sn_voice before = *sn_mixer_top(&was->mixer);
    carry_mixer(animator, layer, old, was);
    bool kept = !animator->graph && !old_state;
    if (animator->graph && old_state) {
        const sn_graph_layer *graph = &animator->graph->layers[index];
        int state =
            sn_name_find(SN_NAME_LIST(graph->states, graph->state_count), old_state->name, NULL, NULL);
        kept = state != SN_NONE;
        layer->state = kept ? state : layer->state;
        layer->announced = kept && was->announced;
        const char *left = was->announced ? old_state->name : was->left;
        layer->left =
            layer->announced ? NULL : sn_name_pool_add(&animator->def.machine->names, old->heap, left);
        if (was->weight != old->graph->layers[old_index].weight)
            layer->weight = was->weight;
        animator->next_entered |= index == 0 && sn_payloads_differ(old_state, sn_layer_state(animator, 0));
    }
    if (kept) {
        layer->time = was->time;
        layer->last_time = was->last_time;
        layer->playhead = was->playhead;
        layer->playhead.lead = SN_NO_CLIP;
        keep_time(animator, index, old, before);
        return;
    }
    if (index == 0) {
        animator->played.clip = animator->resume.clip = SN_NO_CLIP;
        animator->fade = SN_DEFAULT_FADE;
        animator->next_entered = true;
    }
    sn_playhead_start(animator, index, animator->has_stepped ? SN_DEFAULT_FADE : 0, SN_FADE_CROSSFADE);
}

static void bind_layer(sn_animator *animator, int index, sn_animator *old)
{
    const sn_graph_layer none = {.weight = 1, .start = SN_NONE};
    const sn_graph_layer *graph = animator->graph ? &animator->graph->layers[index] : &none;
    animator->layers[index] = (sn_layer){
        .state = graph->start,
        .weight = graph->weight,
        .mask = graph->mask ? make_mask(animator, graph->mask) : NULL,
        .mixer = {animator->def.clips, graph->additive, .voice_count = 1},
    };
    int old_index = index == 0 ? 0 : sn_animator_find_layer(old, graph->name, NULL);
    if (old_index != SN_NONE && old->layers)
        carry_layer(animator, index, old, old_index);
    else
        sn_playhead_start(animator, index, 0, SN_FADE_CROSSFADE);
}

void sn_animator_bind(sn_animator *animator, sn_animator_def def)
{
    if (def.machine != animator->def.machine) {
        leave_machine(animator);
        join_machine(animator, def.machine);
    }
    sn_animator old = *animator;
    animator->def = def;
    animator->graph = def.machine ? def.machine->graph : NULL;
    animator->played.clip = carry_clip(animator, &old, old.played.clip);
    animator->resume.clip = carry_clip(animator, &old, old.resume.clip);
    allocate_block(animator);
    if (animator->graph)
        carry_values(animator, &old);
    for (int i = 0; i < animator->layer_count; i++)
        bind_layer(animator, i, &old);
    free_block(&old);
}

bool sn_animator_update(sn_animator *animator, const sn_animator_def *def, sn_error *error)
{
    if (!def->clips)
        return sn_fail(error, "an animator needs a clip set");
    if (!sn_check_root_parts(def->root_parts, error))
        return false;
    if (def->machine && !sn_graph_fits(def->machine->graph, def->clips, error))
        return sn_fail_within(error, "state machine \"%s\"", def->machine->name);
    size_t layers = def->machine ? (size_t)def->machine->graph->layer_count : 1;
    if (!sn_heap_admit(animator->heap, sizeof *animator + layers * sizeof(sn_layer), error))
        return false;
    sn_animator_bind(animator, *def);
    return true;
}

sn_animator *sn_animator_create(sn_heap *heap, const sn_animator_def *def, sn_error *error)
{
    sn_animator *animator = SN_HEAP_NEW(heap, sn_animator, 1);
    *animator = (sn_animator){
        .heap = heap, .speed = 1, .stride_rate = 1, .played = {SN_NO_CLIP}, .resume = {SN_NO_CLIP}};
    if (sn_animator_update(animator, def, error))
        return animator;
    sn_heap_free(heap, animator);
    return NULL;
}

void sn_animator_destroy(sn_animator *animator)
{
    if (!animator)
        return;
    leave_machine(animator);
    free_block(animator);
    sn_heap_free(animator->heap, animator);
}

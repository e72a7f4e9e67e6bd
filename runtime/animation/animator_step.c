// An animator's step: moving its clocks on, and reporting what happened.
#include "animation/animator.h"
#include "animation/payload.h"
#include "core/prefetch.h"

static bool has_moved(const sn_layer *layer)
{
    return layer->passage.from != layer->passage.to;
}

bool sn_animator_advance(sn_animator *animator, double dt)
{
    bool has_events = false;
    animator->dt = (float)dt;
    for (int i = 0; i < animator->layer_count; i++) {
        sn_layer *layer = &animator->layers[i];
        double seconds = dt * animator->speed - layer->spent;
        layer->spent = 0;
        layer->last_time = layer->time;
        layer->time += fabs(seconds);
        sn_playhead_advance(animator, i, seconds);
        has_events |=
            has_moved(layer) && sn_clip_events_pass(animator->def.events, layer->passage, NULL, NULL);
    }
    return has_events;
}

typedef struct audience {
    const sn_animator_hooks *hooks;
    const char *layer;
} audience;

static void tell(void *user, const char *name)
{
    const audience *to = user;
    to->hooks->notify(to->hooks->user, &(sn_animator_event){SN_ANIMATOR_CLIP_EVENT, to->layer, name});
}

void sn_report_layer(const sn_animator *animator, int layer, const sn_animator_hooks *hooks)
{
    audience to = {hooks, animator->graph ? animator->graph->layers[layer].name : NULL};
    if (hooks && hooks->notify && has_moved(&animator->layers[layer]))
        sn_clip_events_pass(animator->def.events, animator->layers[layer].passage, tell, &to);
}

void sn_animator_report(const sn_animator *animator, const sn_animator_hooks *hooks)
{
    for (int i = 0; i < animator->layer_count; i++)
        sn_report_layer(animator, i, hooks);
}

void sn_animator_step(sn_animator *animator, double dt, const sn_animator_hooks *hooks)
{
    sn_animator_choose(animator, dt, hooks);
    if (sn_animator_advance(animator, dt))
        sn_animator_report(animator, hooks);
}

void sn_animator_prefetch(const sn_animator *animator, bool to_advance)
{
    const sn_layer *base = animator->layers;
    const char *end = to_advance ? (const char *)&base->mixer.voices[1] : (const char *)&base->passage;
    sn_prefetch_range(animator->params, end);
}

sn_animator_status sn_animator_get_status(const sn_animator *animator)
{
    const sn_state *state = sn_layer_state(animator, 0);
    sn_animator_status status = {
        .entered = animator->entered,
        .cut = animator->cut,
        .has_clip = sn_layer_has_clip(animator, 0),
        .finished = animator->layers[0].playhead.finished,
        .fade = animator->fade,
        .ragdoll_root = SN_NO_JOINT,
    };
    if (!state)
        return status;
    status.kind = state->kind;
    sn_report_payload(state, &status);
    if (state->ragdoll.root)
        status.ragdoll_root = sn_skeleton_find(animator->def.clips->skeleton, state->ragdoll.root, NULL);
    return status;
}

// Runs an animator's state machine: which transition each layer takes, if any.
#include "animation/animator.h"

#include <string.h>

static const double ROUNDING = 1e-6; // seconds

static inline bool compare(double value, sn_comparison comparison, double other)
{
    switch (comparison) {
    case SN_COMPARE_LESS:
        return value < other;
    case SN_COMPARE_LESS_EQUAL:
        return value <= other;
    case SN_COMPARE_GREATER:
        return value > other;
    case SN_COMPARE_GREATER_EQUAL:
        return value >= other;
    case SN_COMPARE_EQUAL:
        return value == other;
    case SN_COMPARE_NOT_EQUAL:
        return value != other;
    }
    return false;
}

// A window that one step has jumped clean over is open for the next.
static bool is_in_window(const sn_layer *layer, const double window[2])
{
    return layer->time >= window[0] - ROUNDING &&
           (layer->time <= window[1] + ROUNDING || layer->last_time < window[0] - ROUNDING);
}

static bool is_at_end(const sn_layer *layer)
{
    return layer->playhead.finished || layer->playhead.wrapped;
}

// A clip that ends in the middle of a step is left in that step, so that the next clip gets the rest of it.
static double time_to_end(const sn_animator *animator, int index)
{
    return sn_playhead_time_to_end(animator, index, (double)animator->dt * animator->speed);
}

static bool is_about_to_end(const sn_animator *animator, int index, const sn_transition *transition)
{
    const sn_state *to = &animator->graph->layers[index].states[transition->to];
    bool resumes = sn_layer_has_stand_in(animator, index) && !animator->played.options.loop;
    return to->kind == SN_STATE_ANIMATED && to->space.point_count > 0 && !resumes &&
           time_to_end(animator, index) != 0;
}

static void play_out(sn_animator *animator, int index, const sn_animator_hooks *hooks)
{
    double seconds = time_to_end(animator, index);
    if (seconds == 0)
        return;
    sn_playhead_advance(animator, index, seconds);
    sn_report_layer(animator, index, hooks);
    animator->layers[index].spent = (float)seconds;
    if (index == 0) {
        animator->played_out = sn_mixer_root_motion(&animator->layers[0].mixer);
        animator->has_played_out = true;
    }
}

// The hooks come last, since they cost the most.
static inline bool is_open(const sn_animator *animator, int index, const sn_transition *transition,
                           const sn_animator_hooks *hooks)
{
    const sn_layer *layer = &animator->layers[index];
    if (!sn_transition_leaves(transition, layer->state) ||
        (transition->trigger != SN_NONE && !animator->triggers[transition->trigger].set) ||
        (transition->at_end && !is_at_end(layer) && !is_about_to_end(animator, index, transition)) ||
        (transition->has_window && !is_in_window(layer, transition->window)))
        return false;
    for (int i = 0; i < transition->condition_count; i++) {
        const sn_condition *condition = &transition->conditions[i];
        bool holds =
            condition->param != SN_NONE
                ? compare(animator->params[condition->param], condition->comparison, condition->value)
                : hooks && hooks->condition && hooks->condition(hooks->user, condition->callback);
        if (!holds)
            return false;
    }
    return true;
}

static void announce(sn_animator *animator, int index, const sn_animator_hooks *hooks)
{
    sn_layer *layer = &animator->layers[index];
    sn_animator_event event = {SN_ANIMATOR_STATE, animator->graph->layers[index].name,
                               sn_layer_state(animator, index)->name, layer->left};
    layer->announced = true;
    animator->entered |= index == 0;
    if (hooks && hooks->notify)
        hooks->notify(hooks->user, &event);
}

static void take(sn_animator *animator, int index, const sn_transition *transition, bool face_up,
                 bool is_down)
{
    sn_layer *layer = &animator->layers[index];
    const sn_state *from = sn_layer_state(animator, index);
    const sn_state *to = &animator->graph->layers[index].states[transition->to];
    bool stands_up = (from->kind == SN_STATE_RAGDOLL && !from->ragdoll.root &&
                      (to->kind != SN_STATE_RAGDOLL || to->ragdoll.root)) ||
                     (is_down && to->kind == SN_STATE_GET_UP);
    float fade = stands_up ? 0 : transition->fade;
    if (transition->trigger != SN_NONE)
        animator->triggers[transition->trigger].used = true;
    if (index == 0) {
        animator->played.clip = SN_NO_CLIP;
        animator->fade = transition->fade;
        animator->cut |=
            fade == 0 && (stands_up || to->kind == SN_STATE_ANIMATED || to->space.point_count > 0);
    }
    layer->state = transition->to;
    layer->left = from->name;
    layer->time = layer->last_time = 0;
    layer->playhead.face_down = !face_up;
    sn_playhead_start(animator, index, fade, transition->mode);
}

static void choose(sn_animator *animator, int index, const sn_animator_hooks *hooks)
{
    const sn_graph_layer *graph = &animator->graph->layers[index];
    if (!animator->layers[index].announced)
        announce(animator, index, hooks);
    for (int i = 0; i < graph->transition_count; i++) {
        const sn_transition *transition = &graph->transitions[i];
        if (!is_open(animator, index, transition, hooks))
            continue;
        bool face_up = true;
        if (graph->states[transition->to].kind == SN_STATE_GET_UP && hooks && hooks->can_get_up &&
            !hooks->can_get_up(hooks->user, &face_up))
            continue;
        if (transition->at_end && !is_at_end(&animator->layers[index]))
            play_out(animator, index, hooks);
        take(animator, index, transition, face_up, hooks && hooks->is_down);
        announce(animator, index, hooks);
        return;
    }
}

// Every layer sees a trigger before it is used up. One that a hook sets meanwhile waits for the next step.
static void run_machine(sn_animator *animator, double dt, const sn_animator_hooks *hooks)
{
    int trigger_count = animator->graph->triggers.count;
    for (int i = 0; i < trigger_count; i++)
        animator->triggers[i].seen = animator->triggers[i].set;
    for (int layer = 0; layer < animator->layer_count; layer++)
        choose(animator, layer, hooks);
    for (int i = 0; i < trigger_count; i++) {
        sn_trigger *trigger = &animator->triggers[i];
        trigger->seconds_left -= trigger->seen ? dt : 0;
        if (trigger->used || (trigger->seen && trigger->seconds_left < -ROUNDING))
            *trigger = (sn_trigger){0};
    }
}

static bool has_played_clip_ended(const sn_animator *animator)
{
    const sn_played_clip *played = &animator->played;
    return played->clip != SN_NO_CLIP && !played->options.loop &&
           (animator->graph || (played->options.then_resume && animator->resume.clip != SN_NO_CLIP)) &&
           (animator->layers[0].playhead.finished || time_to_end(animator, 0) != 0);
}

static void resume_after_played_clip(sn_animator *animator, const sn_animator_hooks *hooks)
{
    play_out(animator, 0, hooks);
    sn_played_clip ended = animator->played;
    animator->played = animator->resume;
    animator->resume.clip = SN_NO_CLIP;
    animator->cut |= ended.options.fade == 0;
    if (!animator->graph)
        animator->layers[0].time = 0;
    sn_playhead_start(animator, 0, ended.options.fade, ended.options.mode);
}

void sn_animator_choose(sn_animator *animator, double dt, const sn_animator_hooks *hooks)
{
    animator->entered = animator->next_entered;
    animator->cut = animator->next_cut || !animator->has_stepped;
    animator->next_entered = animator->next_cut = animator->has_played_out = animator->lacks_room = false;
    animator->dt = (float)dt;
    // The first state begins with the parameters that were set after the animator was made.
    for (int i = 0; i < animator->layer_count && !animator->has_stepped; i++)
        if (animator->graph && !sn_layer_has_stand_in(animator, i) &&
            animator->layers[i].playhead.to_mark == 0)
            sn_playhead_start(animator, i, 0, SN_FADE_CROSSFADE);
    animator->has_stepped = true;
    for (int i = 0; i < animator->layer_count; i++)
        if (sn_mixer_lacks_room(&animator->layers[i].mixer))
            sn_mixer_make_room(&animator->layers[i].mixer, animator->heap);
    if (has_played_clip_ended(animator))
        resume_after_played_clip(animator, hooks);
    if (animator->graph)
        run_machine(animator, dt, hooks);
}

bool sn_animator_fall_back(sn_animator *animator, const sn_animator_hooks *hooks)
{
    if (!animator->graph || !animator->layers[0].left || sn_layer_state(animator, 0)->kind != SN_STATE_GET_UP)
        return false;
    const sn_graph_layer *graph = &animator->graph->layers[0];
    for (int i = 0; i < graph->state_count; i++) {
        const sn_state *state = &graph->states[i];
        if (state->kind != SN_STATE_RAGDOLL || state->ragdoll.root ||
            strcmp(state->name, animator->layers[0].left) != 0)
            continue;
        take(animator, 0, &(sn_transition){.to = i, .trigger = SN_NONE}, true, false);
        announce(animator, 0, hooks);
        return true;
    }
    return false;
}

static bool might_hold(void *user, int callback)
{
    (void)user, (void)callback;
    return true;
}

bool sn_animator_must_choose(const sn_animator *animator)
{
    static const sn_animator_hooks unasked = {.condition = might_hold};
    if (animator->entered || animator->cut || animator->next_entered || animator->next_cut ||
        !animator->has_stepped || animator->has_played_out || animator->lacks_room ||
        has_played_clip_ended(animator))
        return true;
    const sn_graph *graph = animator->graph;
    if (!graph)
        return false;
    for (int i = 0; i < graph->triggers.count; i++)
        if (animator->triggers[i].set)
            return true;
    for (int i = 0; i < animator->layer_count; i++) {
        const sn_layer *layer = &animator->layers[i];
        if (!layer->announced)
            return true;
        for (int k = 0; k < graph->layers[i].transition_count; k++)
            if (is_open(animator, i, &graph->layers[i].transitions[k], &unasked))
                return true;
    }
    return false;
}

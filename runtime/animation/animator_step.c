// An animator's tick: choosing transitions, and stacking the layers into a pose.
#include "animation/animator.h"
#include "animation/kernels.h"
#include "animation/skeleton.h"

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

// The hooks come last, since they cost the most.
static inline bool is_open(const sn_animator *animator, const sn_layer *layer,
                           const sn_transition *transition, const sn_animator_hooks *hooks)
{
    if (!sn_transition_leaves(transition, layer->state) ||
        (transition->trigger != SN_NONE && !animator->triggers[transition->trigger].set) ||
        (transition->at_end && !layer->playhead.finished && !layer->playhead.wrapped) ||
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

static void take(sn_animator *animator, int index, const sn_transition *transition, bool face_up)
{
    sn_layer *layer = &animator->layers[index];
    const sn_state *from = sn_layer_state(animator, index);
    const sn_state *to = &animator->graph->layers[index].states[transition->to];
    bool stands_up = from->kind == SN_STATE_RAGDOLL && !from->ragdoll.root &&
                     (to->kind != SN_STATE_RAGDOLL || to->ragdoll.root);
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
        if (!is_open(animator, &animator->layers[index], transition, hooks))
            continue;
        bool face_up = true;
        if (graph->states[transition->to].kind == SN_STATE_GET_UP && hooks && hooks->can_get_up &&
            !hooks->can_get_up(hooks->user, &face_up))
            continue;
        take(animator, index, transition, face_up);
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
    return animator->played.clip != SN_NO_CLIP && animator->layers[0].playhead.finished &&
           (animator->graph || (animator->played.options.then_resume && animator->resume.clip != SN_NO_CLIP));
}

static void resume_after_played_clip(sn_animator *animator)
{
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
    animator->next_entered = animator->next_cut = false;
    // The first state begins with the parameters that were set after the animator was made.
    for (int i = 0; i < animator->layer_count && !animator->has_stepped; i++)
        if (animator->graph && (i > 0 || animator->played.clip == SN_NO_CLIP))
            sn_playhead_start(animator, i, 0, SN_FADE_CROSSFADE);
    animator->has_stepped = true;
    if (has_played_clip_ended(animator))
        resume_after_played_clip(animator);
    if (animator->graph)
        run_machine(animator, dt, hooks);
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
        !animator->has_stepped || has_played_clip_ended(animator))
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
            if (is_open(animator, layer, &graph->layers[i].transitions[k], &unasked))
                return true;
    }
    return false;
}

static bool has_moved(const sn_layer *layer)
{
    return layer->passage.from != layer->passage.to;
}

bool sn_animator_advance(sn_animator *animator, double dt)
{
    double seconds = dt * animator->speed;
    bool has_events = false;
    for (int i = 0; i < animator->layer_count; i++) {
        sn_layer *layer = &animator->layers[i];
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

void sn_animator_report(const sn_animator *animator, const sn_animator_hooks *hooks)
{
    for (int i = 0; i < animator->layer_count && hooks && hooks->notify; i++) {
        audience to = {hooks, animator->graph ? animator->graph->layers[i].name : NULL};
        if (has_moved(&animator->layers[i]))
            sn_clip_events_pass(animator->def.events, animator->layers[i].passage, tell, &to);
    }
}

void sn_animator_step(sn_animator *animator, double dt, const sn_animator_hooks *hooks)
{
    sn_animator_choose(animator, dt, hooks);
    if (sn_animator_advance(animator, dt))
        sn_animator_report(animator, hooks);
}

static void apply_layer(const sn_layer *layer, sn_pose *pose)
{
    sn_pose_block blocks[SN_MAX_POSE_BLOCKS];
    sn_pose own = {pose->skeleton, blocks, NULL, pose->simd};
    float weight = layer->weight * sn_mixer_evaluate(&layer->mixer, &own);
    if (weight == 0)
        return;
    if (layer->mixer.additive)
        SN_WIDE_PICK(pose->simd, sn_kernel_add)(pose, blocks, weight, layer->mask);
    else
        sn_pose_blend(pose, pose, &own, weight, layer->mask);
}

void sn_animator_evaluate(const sn_animator *animator, sn_pose *pose)
{
    const sn_layer *base = &animator->layers[0];
    float coverage = base->weight * sn_mixer_evaluate(&base->mixer, pose);
    if (coverage == 0) {
        sn_pose_set_rest(pose);
    } else if (coverage < 1) {
        sn_pose rest = sn_rest_pose(pose->skeleton, pose->simd);
        sn_pose_blend(pose, &rest, pose, coverage, NULL);
    }
    for (int i = 1; i < animator->layer_count; i++)
        if (animator->layers[i].weight > 0)
            apply_layer(&animator->layers[i], pose);
}

sn_animator_motion sn_animator_get_motion(const sn_animator *animator)
{
    sn_animator_motion motion = sn_mixer_motion(&animator->layers[0].mixer);
    motion.stride_velocity = sn_vec3_scale(motion.stride_velocity, animator->speed);
    return motion;
}

sn_root_motion sn_animator_root_motion(const sn_animator *animator)
{
    return sn_mixer_root_motion(&animator->layers[0].mixer);
}

void sn_animator_prefetch(const sn_animator *animator, bool to_advance)
{
    const sn_layer *base = animator->layers;
    const char *end = to_advance ? (const char *)&base->mixer.voices[1] : (const char *)&base->passage;
    for (const char *line = (const char *)animator->params; line < end + SN_CACHE_LINE - 1;
         line += SN_CACHE_LINE)
        __builtin_prefetch(line);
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
    status.ragdoll_strength = state->ragdoll.strength;
    status.ragdoll_gravity_delay = state->ragdoll.gravity_delay;
    if (state->ragdoll.root)
        status.ragdoll_root = sn_skeleton_find(animator->def.clips->skeleton, state->ragdoll.root, NULL);
    return status;
}

// Checks a machine's definition and builds its graph.
#include "animation/graph.h"

#include "animation/payload.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct builder {
    sn_machine *machine;
    sn_graph *graph;
    sn_error *error;
} builder;

static void *take(const builder *work, int count, size_t item_size)
{
    sn_heap *heap = work->machine->heap;
    void *block = sn_heap_alloc(heap, (size_t)count * item_size + 1);
    SN_ARRAY_PUSH(heap, &work->graph->blocks, block);
    return block;
}

static const char *keep_name(const builder *work, const char *name)
{
    return sn_name_pool_add(&work->machine->names, work->machine->heap, name);
}

static bool keep_payload(const builder *work, sn_state_payload *payload)
{
    if (payload->size == 0) {
        payload->bytes = NULL;
        return true;
    }
    if (!sn_heap_admit(work->machine->heap, payload->size, work->error))
        return false;
    payload->bytes = memcpy(take(work, 1, payload->size), payload->bytes, payload->size);
    return true;
}

static int index_of_name(const builder *work, sn_name_array *names, const char *name)
{
    int index = sn_name_find(SN_NAME_LIST(names->items, names->count), name, NULL, NULL);
    if (index != SN_NONE)
        return index;
    SN_ARRAY_PUSH(work->machine->heap, names, keep_name(work, name));
    return names->count - 1;
}

static bool check_count(int count, int low, int high, const char *what, sn_error *error)
{
    return (count >= low && count <= high) ||
           sn_fail(error, "there must be from %d to %d %s, not %d", low, high, what, count);
}

// Every item of the list from `first` on has a name, and no two the same.
static bool check_names(sn_name_list list, int first, const char *what, sn_error *error)
{
    for (int i = first; i < list.count; i++) {
        const char *name = sn_name_at(list, i);
        if (!name || !*name)
            return sn_fail(error, "each %s needs a name", what);
        if (sn_name_find(list, name, NULL, NULL) != i)
            return sn_fail(error, "two %ss are named \"%s\"", what, name);
    }
    return true;
}

// A NULL name gives SN_NONE.
static bool find_param(const builder *work, const char *name, int *param)
{
    sn_name_list params = SN_NAME_LIST(work->graph->params, work->graph->param_count);
    *param = name ? sn_name_find(params, name, "a parameter", work->error) : SN_NONE;
    return !name || *param != SN_NONE;
}

static bool build_params(const builder *work, const sn_machine_def *def)
{
    if (!check_count(def->param_count, 0, SN_MAX_PARAMS, "parameters", work->error) ||
        !check_names(SN_NAME_LIST(def->params, def->param_count), 0, "parameter", work->error))
        return false;
    work->graph->params = take(work, def->param_count, sizeof(sn_param_def));
    for (int i = 0; i < def->param_count; i++) {
        sn_param_def param = def->params[i];
        if (!isfinite(param.value))
            return sn_fail(work->error, "parameter \"%s\" must be finite", param.name);
        param.name = keep_name(work, param.name);
        param.value = param.is_boolean ? param.value != 0 : param.value;
        work->graph->params[work->graph->param_count++] = param;
    }
    return true;
}

static bool build_space(const builder *work, sn_state *state, const sn_blend_def *def)
{
    if (!check_count(def->point_count, 1, SN_MAX_BLEND_CLIPS, "clips in a blend", work->error) ||
        !find_param(work, def->by[0], &state->by[0]) || !find_param(work, def->by[1], &state->by[1]))
        return false;
    if (!(def->smoothing >= 0 && isfinite(def->smoothing)))
        return sn_fail(work->error, "a blend's smoothing must be 0 or more seconds");
    state->smoothing = def->smoothing;
    sn_blend_space *space = &state->space;
    space->points = take(work, def->point_count, sizeof *space->points);
    space->triangles = def->by[1] ? take(work, 2 * def->point_count, sizeof *space->triangles) : NULL;
    for (int i = 0; i < def->point_count; i++) {
        sn_blend_point point = def->points[i];
        if (!point.clip || !isfinite(point.x) || !isfinite(point.y))
            return sn_fail(work->error, "point %d of the blend needs a finite place and a clip", i + 1);
        space->points[space->point_count++] =
            (sn_space_point){point.x, def->by[1] ? point.y : 0,
                             index_of_name(work, &work->graph->clips, point.clip), point.mirror};
    }
    return sn_blend_space_build(space, work->error);
}

static bool check_state(const sn_state_def *def, bool in_base, sn_error *error)
{
    bool blends = def->blend.point_count != 0 || def->blend.by[0];
    if (def->kind != SN_STATE_ANIMATED && !in_base)
        return sn_fail(error, "ragdoll and get_up states belong in the machine itself, not in a layer");
    if (blends && !def->blend.by[0])
        return sn_fail(error, "its blend needs `by`, the parameter to blend by");
    if (def->clip && blends)
        return sn_fail(error, "it has both a clip and a blend");
    if ((def->face_up || def->face_down) && (def->clip || blends))
        return sn_fail(error, "it has get_up clips, so it cannot have a clip or a blend too");
    if (!(fabsf(def->speed) <= SN_MAX_PLAY_SPEED))
        return sn_fail(error, "speed must be from %g to %g", -SN_MAX_PLAY_SPEED, SN_MAX_PLAY_SPEED);
    return sn_check_root_parts(def->root_parts, error) && sn_check_payload(def, error);
}

static bool build_state(const builder *work, sn_state *state, const sn_state_def *def)
{
    bool gets_up = def->kind == SN_STATE_GET_UP;
    *state = (sn_state){
        .name = keep_name(work, def->name),
        .kind = def->kind,
        .by = {SN_NONE, SN_NONE},
        .face_down = SN_NONE,
        .loop = !gets_up && def->loop != SN_CHOICE_NO,
        .root_motion = gets_up ? SN_CHOICE_YES : def->root_motion,
        .root_parts = def->root_parts,
        .mirror = def->mirror,
        .speed = def->speed,
        .ragdoll = def->ragdoll,
        .payload = def->payload,
    };
    state->ragdoll.root = keep_name(work, def->ragdoll.root);
    if (!keep_payload(work, &state->payload))
        return false;
    if (!find_param(work, def->speed_param, &state->speed_param))
        return false;
    if (def->blend.by[0])
        return build_space(work, state, &def->blend);
    sn_blend_point only = {.clip = def->clip};
    if (gets_up && !only.clip)
        only.clip = def->face_up ? def->face_up : def->face_down;
    if (gets_up && def->face_down)
        state->face_down = index_of_name(work, &work->graph->clips, def->face_down);
    return !only.clip || build_space(work, state, &(sn_blend_def){.points = &only, .point_count = 1});
}

static int find_state(const sn_graph_layer *layer, const char *name, sn_error *error)
{
    return sn_name_find(SN_NAME_LIST(layer->states, layer->state_count), name, "a state", error);
}

static void set_source(sn_transition *transition, int state, bool leaves)
{
    unsigned bit = 1u << (state % 8);
    uint8_t *byte = &transition->from[state / 8];
    *byte = (uint8_t)(leaves ? *byte | bit : *byte & ~bit);
}

static bool set_sources(sn_transition *transition, const sn_graph_layer *layer, const char *const *names,
                        int count, bool leaves, sn_error *error)
{
    for (int i = 0; i < count; i++) {
        int state = find_state(layer, names[i], error);
        if (state == SN_NONE)
            return sn_fail_within(error, leaves ? "from" : "except");
        set_source(transition, state, leaves);
    }
    return true;
}

static bool build_conditions(const builder *work, sn_transition *transition, const sn_transition_def *def)
{
    if (!check_count(def->condition_count, 0, SN_MAX_CONDITIONS, "conditions", work->error))
        return false;
    transition->conditions = take(work, def->condition_count, sizeof(sn_condition));
    for (int i = 0; i < def->condition_count; i++) {
        sn_condition_def from = def->conditions[i];
        sn_condition *condition = &transition->conditions[transition->condition_count++];
        *condition = (sn_condition){SN_NONE, from.comparison, from.value, from.callback};
        if (!find_param(work, from.param, &condition->param))
            return sn_fail_within(work->error, "when");
        if (!isfinite(from.value))
            return sn_fail(work->error, "a condition's value must be finite");
    }
    return true;
}

static bool build_transition(const builder *work, const sn_graph_layer *layer, sn_transition *transition,
                             const sn_transition_def *def)
{
    if (!(def->fade >= 0 && isfinite(def->fade)))
        return sn_fail(work->error, "fade must be 0 or more seconds");
    if (def->has_window && !(def->window[0] >= 0 && def->window[0] <= def->window[1]))
        return sn_fail(work->error, "window must be { from, to }, with 0 <= from <= to");
    *transition = (sn_transition){
        .from = take(work, (layer->state_count + 7) / 8, 1),
        .to = find_state(layer, def->to, work->error),
        .trigger = def->trigger ? index_of_name(work, &work->graph->triggers, def->trigger) : SN_NONE,
        .at_end = def->at_end,
        .has_window = def->has_window,
        .window = {def->window[0], def->window[1]},
        .fade = def->fade,
        .mode = def->mode,
    };
    if (transition->to == SN_NONE)
        return sn_fail_within(work->error, "to");
    for (int state = 0; state < layer->state_count && def->from_count == 0; state++)
        set_source(transition, state, state != transition->to);
    return set_sources(transition, layer, def->from, def->from_count, true, work->error) &&
           set_sources(transition, layer, def->except, def->except_count, false, work->error) &&
           build_conditions(work, transition, def);
}

static void stop_looping_at_ends(sn_graph_layer *layer, const sn_layer_def *def)
{
    for (int i = 0; i < layer->transition_count; i++)
        for (int state = 0; state < layer->state_count && layer->transitions[i].at_end; state++)
            if (sn_transition_leaves(&layer->transitions[i], state) &&
                def->states[state].loop != SN_CHOICE_YES)
                layer->states[state].loop = false;
}

static bool build_layer(const builder *work, sn_graph_layer *layer, const sn_layer_def *def)
{
    sn_error *error = work->error;
    bool is_base = layer == work->graph->layers;
    if (!check_count(def->state_count, 1, SN_MAX_STATES, "states", error) ||
        !check_count(def->transition_count, 0, SN_MAX_TRANSITIONS, "transitions", error) ||
        !check_names(SN_NAME_LIST(def->states, def->state_count), 0, "state", error))
        return false;
    if (!(def->weight >= 0 && def->weight <= 1))
        return sn_fail(error, "weight must be from 0 to 1");
    if (is_base && (def->name || def->mask || def->additive))
        return sn_fail(error, "the base layer has no name or mask, and is not additive");
    size_t size = (size_t)def->state_count * sizeof(sn_state) +
                  (size_t)def->transition_count * (sizeof(sn_transition) + (size_t)def->state_count / 8);
    if (!sn_heap_admit(work->machine->heap, size, error))
        return false;
    *layer = (sn_graph_layer){
        .name = keep_name(work, def->name),
        .mask = keep_name(work, def->mask),
        .additive = def->additive,
        .weight = def->weight,
        .states = take(work, def->state_count, sizeof(sn_state)),
        .transitions = take(work, def->transition_count, sizeof(sn_transition)),
        .state_count = def->state_count,
        .transition_count = def->transition_count,
    };
    for (int i = 0; i < def->state_count; i++)
        if (!check_state(&def->states[i], is_base, error) ||
            !build_state(work, &layer->states[i], &def->states[i]))
            return sn_fail_within(error, "state \"%s\"", def->states[i].name);
    if (!def->start && def->state_count > 1)
        return sn_fail(error, "`start` must name the first state, since there are several");
    layer->start = def->start ? find_state(layer, def->start, error) : 0;
    if (layer->start == SN_NONE)
        return sn_fail_within(error, "start");
    for (int i = 0; i < def->transition_count; i++)
        if (!build_transition(work, layer, &layer->transitions[i], &def->transitions[i]))
            return sn_fail_within(error, "transition %d", i + 1);
    stop_looping_at_ends(layer, def);
    return true;
}

static bool build_layers(const builder *work, const sn_machine_def *def)
{
    if (!check_count(def->layer_count, 1, SN_MAX_LAYERS, "layers, the base included", work->error) ||
        !check_names(SN_NAME_LIST(def->layers, def->layer_count), 1, "layer", work->error))
        return false;
    work->graph->layers = take(work, def->layer_count, sizeof(sn_graph_layer));
    work->graph->layer_count = def->layer_count;
    for (int i = 0; i < def->layer_count; i++)
        if (!build_layer(work, &work->graph->layers[i], &def->layers[i]))
            return i > 0 && sn_fail_within(work->error, "layer \"%s\"", def->layers[i].name);
    return true;
}

static void warn_of_unreachable(const sn_machine *machine, const sn_graph_layer *layer,
                                const sn_machine_def *def)
{
    bool reached[SN_MAX_STATES] = {0};
    int queue[SN_MAX_STATES] = {layer->start};
    reached[layer->start] = true;
    for (int next = 0, count = 1; next < count; next++) {
        for (int i = 0; i < layer->transition_count; i++) {
            const sn_transition *transition = &layer->transitions[i];
            if (!reached[transition->to] && sn_transition_leaves(transition, queue[next])) {
                reached[transition->to] = true;
                queue[count++] = transition->to;
            }
        }
    }
    for (int state = 0; state < layer->state_count; state++) {
        if (reached[state])
            continue;
        char message[sizeof(sn_error)];
        snprintf(message, sizeof message,
                 "state machine \"%s\": state \"%s\" is unreachable: no transitions lead to it from \"%s\"",
                 machine->name, layer->states[state].name, layer->states[layer->start].name);
        def->warn(def->warn_user, message);
    }
}

sn_graph *sn_graph_create(sn_machine *machine, const sn_machine_def *def, sn_error *error)
{
    builder work = {machine, SN_HEAP_NEW(machine->heap, sn_graph, 1), error};
    if (!build_params(&work, def) || !build_layers(&work, def)) {
        sn_graph_destroy(machine->heap, work.graph);
        return NULL;
    }
    for (int i = 0; i < def->layer_count && def->warn; i++)
        warn_of_unreachable(machine, &work.graph->layers[i], def);
    return work.graph;
}

void sn_graph_destroy(sn_heap *heap, sn_graph *graph)
{
    if (!graph)
        return;
    for (int i = 0; i < graph->blocks.count; i++)
        sn_heap_free(heap, graph->blocks.items[i]);
    SN_ARRAY_FREE(heap, &graph->blocks);
    SN_ARRAY_FREE(heap, &graph->clips);
    SN_ARRAY_FREE(heap, &graph->triggers);
    sn_heap_free(heap, graph);
}

// The inside of a machine. A graph is one checked definition, with its names turned into indices.
#pragma once

#include "animation/blend_space.h"
#include "animation/names.h"
#include "core/array.h"

enum { SN_NONE = -1 };

#define SN_MAX_PLAY_SPEED 1e4f

typedef struct sn_state {
    const char *name;
    sn_state_kind kind;
    sn_blend_space space; // one point for a plain clip; none if it plays nothing
    int by[2];            // parameters, or SN_NONE
    float smoothing;
    int face_down; // a get-up state's other clip
    bool loop;
    sn_choice root_motion;
    sn_root_parts root_parts;
    bool mirror;
    float speed;
    int speed_param;
    sn_state_ragdoll ragdoll;
    sn_state_payload payload;
} sn_state;

typedef struct sn_condition {
    int param; // SN_NONE for a callback
    sn_comparison comparison;
    double value;
    int callback;
} sn_condition;

typedef struct sn_transition {
    uint8_t *from; // a bit for each state
    int to, trigger;
    sn_condition *conditions;
    int condition_count;
    bool at_end, has_window;
    double window[2];
    float fade;
    sn_fade_mode mode;
} sn_transition;

typedef struct sn_graph_layer {
    const char *name, *mask;
    bool additive;
    float weight;
    int start;
    sn_state *states;
    sn_transition *transitions;
    int state_count, transition_count;
} sn_graph_layer;

typedef SN_ARRAY(const char *) sn_name_array;

typedef struct sn_graph {
    sn_graph_layer *layers;
    sn_param_def *params;
    int layer_count, param_count;
    sn_name_array clips, triggers;
    SN_ARRAY(void *) blocks; // everything else that it holds in the heap
} sn_graph;

struct sn_machine {
    sn_heap *heap;
    const char *name;
    sn_name_pool names; // of every definition that it has had, since events may still point to them
    sn_graph *graph;
    struct sn_animator *first_user;
};

static inline bool sn_check_root_parts(sn_root_parts parts, sn_error *error)
{
    return ((unsigned)parts.travel | (unsigned)parts.turn | (unsigned)parts.lift) <= SN_ROOT_POSE ||
           sn_fail(error, "each part of root motion must be one of sn_root_use");
}

// The graph's names are kept in the machine's pool.
sn_graph *sn_graph_create(sn_machine *machine, const sn_machine_def *def, sn_error *error);
void sn_graph_destroy(sn_heap *heap, sn_graph *graph);

static inline bool sn_transition_leaves(const sn_transition *transition, int state)
{
    return (transition->from[state / 8] >> (state % 8)) & 1;
}

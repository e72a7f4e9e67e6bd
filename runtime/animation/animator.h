// The inside of an animator. Each layer has a state, a playhead that says where the state is in its clips,
// and a mixer that fades between what the playhead has played.
#pragma once

#include "animation/clip_events.h"
#include "animation/graph.h"
#include "animation/mixer.h"

#define SN_DEFAULT_FADE 0.15f

// A clip given to sn_animator_play.
typedef struct sn_played_clip {
    int clip; // or SN_NO_CLIP
    sn_play_options options;
} sn_played_clip;

typedef struct sn_playhead {
    // The phase that its clips share. Where they step it counts strides, with a footfall at each whole
    // number.
    double cycle;
    double seconds;  // the clock of those that keep their own time, as an idle among walks does
    double place[2]; // in the blend space
    double heard;    // how far, in cycles, the events already reported run ahead of `cycle`
    int lead;        // the clip whose events were last reported, or SN_NO_CLIP
    bool is_lead_mirrored;
    bool face_down;
    bool moved;    // since it started
    bool finished; // it does not loop, and is at its end
    bool wrapped;  // it looped in the last step

    bool takes_lift; // its lift moves the body, whatever its options say
    int8_t to_mark;  // the way that `cycle` goes to reach `mark`; 0 without a mark
    double mark;     // the cycle that a warp aims at
} sn_playhead;

typedef struct sn_layer {
    int state;        // SN_NONE without a machine
    bool announced;   // the state's entry has been reported
    const char *left; // the state before, or NULL
    double time, last_time;
    float weight;
    float spent; // seconds of the coming advance that went on playing out the state before
    float *mask; // a weight for each lane, or NULL
    sn_playhead playhead;
    sn_passage passage; // whose events the last step passed
    sn_mixer mixer;
} sn_layer;

typedef struct sn_trigger {
    double seconds_left;
    bool set, seen, used;
} sn_trigger;

// What every tick reads comes first.
struct sn_animator {
    const sn_graph *graph; // or NULL

    // These four are one block, in this order.
    double *params;
    sn_trigger *triggers;
    int *clips; // the set's index of each clip that the graph names
    sn_layer *layers;
    int layer_count;

    // What the last step did to the base layer, and what has happened to it since.
    bool entered, cut, next_entered, next_cut;
    bool has_stepped;
    bool lacks_room;     // some mixer does, for its windings
    bool has_played_out; // the last step began with the end of the base layer's clip before
    float fade;
    float dt; // of the last step

    float speed, stride_rate;
    sn_animator_def def;
    sn_played_clip played; // stands in for the base layer's state
    sn_played_clip resume; // without a machine, what it replaced

    sn_root_motion played_out; // of that end

    sn_heap *heap;
    size_t block_size;
    sn_animator *next_user, *previous_user; // of the machine
};

// Whether the clips and their skeleton have everything that the graph names.
bool sn_graph_fits(const sn_graph *graph, const sn_clip_set *clips, sn_error *error);

// Moves to a definition that fits. The old graph and clips must still be there.
void sn_animator_bind(sn_animator *animator, sn_animator_def def);

// NULL without a machine.
static inline const sn_state *sn_layer_state(const sn_animator *animator, int layer)
{
    return animator->graph ? &animator->graph->layers[layer].states[animator->layers[layer].state] : NULL;
}

// Whether a clip given to sn_animator_play takes the place of the layer's state.
static inline bool sn_layer_has_stand_in(const sn_animator *animator, int layer)
{
    return layer == 0 && animator->played.clip != SN_NO_CLIP;
}

// Whether the layer's state, or a clip in its place, has anything of its own to play.
static inline bool sn_layer_has_clip(const sn_animator *animator, int layer)
{
    return sn_layer_has_stand_in(animator, layer) ||
           (animator->graph && sn_layer_state(animator, layer)->space.point_count > 0);
}

// Starts the layer's state, or the clip that stands in for it, and fades to it.
void sn_playhead_start(sn_animator *animator, int layer, float fade, sn_fade_mode mode);

// Makes the top voice play what the layer's definition now says, from the same place.
void sn_playhead_refresh(sn_animator *animator, int layer);

// The seconds until the layer's clip ends or loops, if that is well before `seconds` have passed; else 0.
// Both are negative when time runs backwards.
double sn_playhead_time_to_end(const sn_animator *animator, int layer, double seconds);

// The base layer's cycle when its heaviest clip is `time` seconds in: the next such, if it loops.
bool sn_playhead_cycle_at(const sn_animator *animator, double time, double *cycle, sn_error *error);

// Cycles a second, of the base layer.
double sn_playhead_rate(const sn_animator *animator);

// Tells the hooks of the events in a layer's passage.
void sn_report_layer(const sn_animator *animator, int layer, const sn_animator_hooks *hooks);

// Moves the playhead and its mixer on, and notes the layer's passage.
void sn_playhead_advance(sn_animator *animator, int layer, double seconds);

// A state machine: the graph that animators share. It names clips and joints, so it serves any model that has
// them. It lives in the heap, and can be redefined under the animators that use it.
#pragma once

#include <sinew/core/error.h>
#include <sinew/core/heap.h>

#include <stdbool.h>
#include <stddef.h>

enum {
    SN_MAX_LAYERS = 16, // the base included
    SN_MAX_PARAMS = 256,
    SN_MAX_STATES = 1024, // in a layer
    SN_MAX_TRANSITIONS = 4096,
    SN_MAX_CONDITIONS = 32, // on a transition
    SN_MAX_BLEND_CLIPS = 64,
};

typedef enum sn_choice { SN_CHOICE_DEFAULT, SN_CHOICE_NO, SN_CHOICE_YES } sn_choice;

// What becomes of one part of a clip's root motion.
typedef enum sn_root_use { SN_ROOT_DEFAULT, SN_ROOT_MOVE, SN_ROOT_DISCARD, SN_ROOT_POSE } sn_root_use;

// These apply where root motion is on. By default travel and turn move the body, and lift stays in the pose.
typedef struct sn_root_parts {
    sn_root_use travel; // over the ground
    sn_root_use turn;   // about Y
    sn_root_use lift;   // along Y
} sn_root_parts;

typedef struct sn_param_def {
    const char *name;
    double value;
    bool is_boolean; // held as 0 or 1
} sn_param_def;

typedef struct sn_blend_point {
    float x, y;
    const char *clip;
    bool mirror; // swaps left and right
} sn_blend_point;

typedef struct sn_blend_def {
    const char *by[2]; // parameters; the second is NULL in one dimension
    const sn_blend_point *points;
    int point_count;
    float smoothing; // seconds that the blend takes to catch up with its parameters; 0 is at once
} sn_blend_def;

// The animator only tells these apart. What happens to the body is up to its owner.
typedef enum sn_state_kind { SN_STATE_ANIMATED, SN_STATE_RAGDOLL, SN_STATE_GET_UP } sn_state_kind;

// Bytes that a state carries for the animator's owner, who finds them in sn_animator_status. The machine
// keeps a copy and never interprets it. A redefinition that changes any byte, padding included, counts as
// entering the state again.
typedef struct sn_state_payload {
    const void *type; // any address by which the owner recognises its own payloads
    const void *bytes;
    size_t size;
    // Names within the bytes, `stride` bytes apart, of joints that a skeleton must have to use the machine.
    struct {
        size_t offset, stride, count;
    } joints;
} sn_state_payload;

enum { SN_MAX_PAYLOAD_SIZE = 4096 };

typedef struct sn_state_ragdoll {
    // Passed on in sn_animator_status. Every other option of a ragdoll travels in the payload: see
    // sn_make_ragdoll_state.
    float strength;
    float gravity_delay;

    const char *root; // a joint, or NULL for the whole body
} sn_state_ragdoll;

// A state plays a clip or a blend. With neither, a ragdoll or get-up state keeps what was playing, a state of
// an upper layer adds nothing, and any other shows the rest pose.
typedef struct sn_state_def {
    const char *name;
    sn_state_kind kind;
    const char *clip;
    sn_blend_def blend;
    sn_choice loop;        // by default it loops, unless it has an at_end exit or gets up
    sn_choice root_motion; // by default the animator's setting; getting up always moves the root
    float speed;
    const char *speed_param; // multiplies `speed`; or NULL
    sn_state_ragdoll ragdoll;
    const char *face_up, *face_down; // a get-up state's clips; either stands in for the other
    sn_state_payload payload;
    sn_root_parts root_parts; // where `root_motion` is SN_CHOICE_YES
    bool mirror;              // swaps left and right; a mirrored point of its blend is swapped back
} sn_state_def;

typedef enum sn_comparison {
    SN_COMPARE_LESS,
    SN_COMPARE_LESS_EQUAL,
    SN_COMPARE_GREATER,
    SN_COMPARE_GREATER_EQUAL,
    SN_COMPARE_EQUAL,
    SN_COMPARE_NOT_EQUAL,
} sn_comparison;

typedef struct sn_condition_def {
    const char *param; // NULL: ask the animator's `condition` hook about `callback`
    sn_comparison comparison;
    double value;
    int callback;
} sn_condition_def;

typedef enum sn_fade_mode { SN_FADE_CROSSFADE, SN_FADE_INERTIAL } sn_fade_mode;

typedef struct sn_transition_def {
    const char *const *from; // none: any state but `to` and those in `except`
    const char *const *except;
    const sn_condition_def *conditions;
    int from_count, except_count, condition_count;
    const char *to;
    const char *trigger; // or NULL
    bool at_end;
    bool has_window;
    double window[2]; // seconds of the state
    float fade;       // seconds
    sn_fade_mode mode;
} sn_transition_def;

typedef struct sn_layer_def {
    const char *name; // NULL for the base
    const char *mask; // the joint whose subtree it moves, or NULL for all
    bool additive; // adds how its clips differ from their first pose; a clip of one pose, from the rest pose
    float weight;
    const char *start; // may be NULL if there is one state
    const sn_state_def *states;
    const sn_transition_def *transitions; // the first that matches wins
    int state_count, transition_count;
} sn_layer_def;

typedef struct sn_machine_def {
    const sn_param_def *params;
    const sn_layer_def *layers; // the first is the base
    int param_count, layer_count;
    void (*warn)(void *user, const char *message); // told of unreachable states; may be NULL
    void *warn_user;
} sn_machine_def;

typedef struct sn_machine sn_machine;

sn_state_def sn_default_state_def(void);
sn_transition_def sn_default_transition_def(void);
sn_layer_def sn_default_layer_def(void);

// Copies the definition. Clips and joints are checked when an animator takes the machine.
sn_machine *sn_machine_create(sn_heap *heap, const char *name, const sn_machine_def *def, sn_error *error);

// Its animators keep their state, time, parameters and triggers by name; one whose state is gone goes to the
// start. Refused, with nothing changed, if the definition is wrong or does not fit one of their models.
bool sn_machine_redefine(sn_machine *machine, const sn_machine_def *def, sn_error *error);

// No animator may still use it.
void sn_machine_destroy(sn_machine *machine);

const char *sn_machine_name(const sn_machine *machine);

// Of the base layer. A payload's bytes last until the machine is redefined or destroyed.
int sn_machine_state_count(const sn_machine *machine);
sn_state_payload sn_machine_state_payload(const sn_machine *machine, int state);

// An animator: one character's place in its clips and its state machine. It lives in the heap and holds no
// pose. Each tick, call sn_animator_step on one thread, then sn_animator_evaluate on any.
#pragma once

#include <sinew/animation/clip_set.h>
#include <sinew/animation/machine.h>

typedef struct sn_animator sn_animator;

typedef struct sn_animator_def {
    const sn_clip_set *clips;
    const sn_clip_events *events; // of the same set; or NULL
    sn_machine *machine;          // or NULL: the rest pose until sn_animator_play
    bool root_motion;
    sn_root_parts root_parts;
} sn_animator_def;

sn_animator *sn_animator_create(sn_heap *heap, const sn_animator_def *def, sn_error *error);
void sn_animator_destroy(sn_animator *animator);
sn_animator_def sn_animator_describe(const sn_animator *animator);

// Takes other clips (a reloaded model, whose skeleton may differ), another machine or another root motion
// setting. State, time and parameters are kept by name.
bool sn_animator_update(sn_animator *animator, const sn_animator_def *def, sn_error *error);

typedef enum sn_animator_event_type { SN_ANIMATOR_STATE, SN_ANIMATOR_CLIP_EVENT } sn_animator_event_type;

// Its strings live as long as the machine or the clip events that they came from.
typedef struct sn_animator_event {
    sn_animator_event_type type;
    const char *layer;    // NULL for the base
    const char *name;     // of the state entered, or of the clip's event
    const char *previous; // the state left; NULL when the machine starts
} sn_animator_event;

// Each may be NULL. They may read the animator and set its parameters and triggers, but not destroy it.
typedef struct sn_animator_hooks {
    void *user;
    bool (*condition)(void *user, int callback);
    // Asked last, before a transition to a get-up state. Returns whether there is room to stand.
    bool (*can_get_up)(void *user, bool *face_up);
    void (*notify)(void *user, const sn_animator_event *event);
    bool is_down; // physics has the owner's whole body, whatever the state, so a transition to get up cuts
} sn_animator_hooks;

// Takes at most one transition in each layer, then advances the clocks by `dt` seconds and reports events.
// It may allocate from the heap. `hooks` may be NULL.
void sn_animator_step(sn_animator *animator, double dt, const sn_animator_hooks *hooks);

// The same step in parts, for a crowd. Any thread may run the first, and the third, which allocate nothing
// and call no hook. Each returns whether the part after it has anything to do.
bool sn_animator_must_choose(const sn_animator *animator);
void sn_animator_choose(sn_animator *animator, double dt, const sn_animator_hooks *hooks);
bool sn_animator_advance(sn_animator *animator, double dt);
void sn_animator_report(const sn_animator *animator, const sn_animator_hooks *hooks);

// After sn_animator_choose: takes a machine from a state that gets up back to the whole-body ragdoll state
// that it came from. False, with nothing changed, if it is in no such state.
bool sn_animator_fall_back(sn_animator *animator, const sn_animator_hooks *hooks);

// What the last step means for the body, in model space.
typedef struct sn_animator_motion {
    sn_root_motion root; // the parts that move the body
    // The velocity over the ground at which the feet would not slide, at a stride rate of 1.
    sn_vec3 stride_velocity;
    float contacts[SN_MAX_FEET]; // for each of sn_clip_set_feet: 1 planted, 0 in the air
    float swings[SN_MAX_FEET];   // likewise: how far it has yet to go over the ground before it lands
} sn_animator_motion;

// None of these changes the animator. sn_animator_evaluate writes local transforms alone.
void sn_animator_evaluate(const sn_animator *animator, sn_pose *pose);
sn_animator_motion sn_animator_get_motion(const sn_animator *animator);
sn_root_motion sn_animator_root_motion(const sn_animator *animator); // quicker, where the feet do not matter

// Whether a clip's lift decided the body's height in the last step, in place of gravity.
bool sn_animator_is_lifting(const sn_animator *animator);

// sn_animator_evaluate, to be called once after each step. It also notes which way round it blended the
// joints whose clips are nearly half a turn apart, so that they do not flip when the other way becomes the
// shorter.
void sn_animator_evaluate_and_track(sn_animator *animator, sn_pose *pose);

// Writes a weight for each morph of the clip set. A layer changes only the morphs that its clips animate,
// whatever its mask.
void sn_animator_evaluate_morphs(const sn_animator *animator, float *weights);

// In a loop over a crowd: starts fetching what will be read to choose, or to advance and evaluate.
void sn_animator_prefetch(const sn_animator *animator, bool to_advance);

// The base layer, after a step.
typedef struct sn_animator_status {
    sn_state_kind kind;
    bool entered;  // the step took a transition or started the machine, or the state was redefined
    bool cut;      // the pose does not follow on from the last step's: it has no velocity
    bool has_clip; // the state plays something of its own
    bool finished; // a clip that does not loop is at its end
    // The seconds that the last transition asked for. A transition out of a whole-body ragdoll state cuts,
    // since only the owner has the pose to fade from.
    float fade;
    float ragdoll_strength, ragdoll_gravity_delay;
    int ragdoll_root;         // SN_NO_JOINT for the whole body
    sn_state_payload payload; // the state's; its bytes last until the machine is redefined or destroyed
} sn_animator_status;

sn_animator_status sn_animator_get_status(const sn_animator *animator);

typedef struct sn_play_options {
    float fade; // seconds; the first clip played has none
    sn_fade_mode mode;
    bool loop;
    float speed;
    float time; // seconds into the clip
    sn_choice root_motion;
    bool then_resume;         // when it ends, fade back to the clip that it replaced
    sn_root_parts root_parts; // where `root_motion` is SN_CHOICE_YES
    bool mirror;              // swaps left and right
} sn_play_options;

sn_play_options sn_default_play_options(void);

// With a machine, the clip stands in for the current state's until it ends or a transition is taken.
bool sn_animator_play(sn_animator *animator, int clip, const sn_play_options *options, sn_error *error);

// Multiplies the passing of time, fades included; a negative speed plays clips backwards.
float sn_animator_speed(const sn_animator *animator);
bool sn_animator_set_speed(sn_animator *animator, float speed, sn_error *error);

// Multiplies the speed of the base layer's walking clips alone, to match their stride to the real speed.
void sn_animator_set_stride_rate(sn_animator *animator, float rate);

// Parameters and layers are found by name: -1, with an error, if there is none. An index lasts until the
// machine is redefined or replaced. Layer 0 is the base.
int sn_animator_find_param(const sn_animator *animator, const char *name, sn_error *error);
int sn_animator_param_count(const sn_animator *animator);
sn_param_def sn_animator_param(const sn_animator *animator, int param);
bool sn_animator_set_param(sn_animator *animator, int param, double value, sn_error *error);

// Unused, the trigger expires once a step has looked at it and `seconds` have passed.
bool sn_animator_trigger(sn_animator *animator, const char *name, double seconds, sn_error *error);

int sn_animator_find_layer(const sn_animator *animator, const char *name, sn_error *error);
float sn_animator_layer_weight(const sn_animator *animator, int layer);
bool sn_animator_set_layer_weight(sn_animator *animator, int layer, float weight, sn_error *error);

// A layer's state; without a machine, the clip being played, or NULL. And the seconds since it began.
const char *sn_animator_state(const sn_animator *animator, int layer);
double sn_animator_state_time(const sn_animator *animator, int layer);

// The clips that a layer is playing, newest first, for overlays. Returns how many it wrote.
typedef struct sn_playing_clip {
    const char *name;
    float time, weight;
} sn_playing_clip;

int sn_animator_playing(const sn_animator *animator, int layer, sn_playing_clip *clips, int capacity);

// The base included.
int sn_animator_layer_count(const sn_animator *animator);

typedef struct sn_layer_report {
    const char *name;     // NULL for the base
    const char *previous; // the state that it is fading from, or NULL
    float fade;           // how much of that fade is done: 1 when there is none
} sn_layer_report;

sn_layer_report sn_animator_layer_report(const sn_animator *animator, int layer);

// Folds all of the animator's state into `seed`. It depends on no address.
uint64_t sn_animator_hash(const sn_animator *animator, uint64_t seed);

// The heap bytes that it holds.
size_t sn_animator_size(const sn_animator *animator);

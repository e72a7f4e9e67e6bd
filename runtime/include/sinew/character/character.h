// A character: an animated model that walks through the world in an upright capsule. Vectors are in world
// space. Given an id that is not alive, a function that reads returns zeros and one that writes is refused.
#pragma once

#include <sinew/animation/machine.h>
#include <sinew/character/ids.h>
#include <sinew/core/error.h>
#include <sinew/core/math.h>
#include <sinew/model/model.h>
#include <sinew/physics/ids.h>

#include <stdbool.h>
#include <stdint.h>

enum { SN_MAX_LEGS = 8, SN_MAX_LIMBS = 64 };

// With the SN_WANT_ bits of a body: the cast's pose hook is called for this character.
enum { SN_WANT_POSE = 1 << 16 };

typedef struct sn_controller_def {
    bool enabled;         // false: no capsule and no gravity
    float radius, height; // metres, tip to tip; 0 takes it from the model
    float step_height;    // the highest ledge it walks onto; negative takes it from the height
    float max_slope;      // radians: the steepest ground it stands on
    float push_force;     // N: the most it leans on a body with; negative takes it from the mass
} sn_controller_def;

// Joints by index. The foot need not be below the shin in the skeleton.
typedef struct sn_leg_def {
    int thigh, shin, foot;
} sn_leg_def;

typedef struct sn_feet_def {
    bool enabled;     // plant the feet on the ground
    bool lock;        // hold a foot still while it is down
    bool match_speed; // play clips at the rate that suits the real speed
    int leg_count;    // 0 finds the legs
    sn_leg_def legs[SN_MAX_LEGS];
} sn_feet_def;

// See balance.h.
typedef struct sn_balance_def {
    bool enabled;
    bool brace;   // whether it breaks a fall with its arms, or goes limp
    float assist; // the most outside help, as a share of its weight
} sn_balance_def;

struct sn_clip_events;
struct sn_limb_override;

typedef struct sn_character_def {
    const sn_model *model;                    // must have joints, and outlive the character
    struct sn_machine *machine;               // or NULL, to play clips directly
    const struct sn_clip_events *clip_events; // of the model's clips, or NULL; must outlive the character
    sn_vec3 position;                         // of the feet
    sn_quat rotation;                         // the capsule stays upright whatever it is
    float scale;
    float mass; // kg
    sn_controller_def controller;
    sn_feet_def feet;
    bool root_motion;                              // whether the clips' travel and turning move it
    bool hitboxes;                                 // whether limbs exist for queries while it is animated
    const struct sn_limb_override *limb_overrides; // copied; see ragdoll.h
    int limb_override_count;
    uint64_t category, ignores; // as for a body
    uint32_t group;
    uint32_t wants;      // SN_WANT_CONTACT, SN_WANT_FILTER and SN_WANT_POSE
    uint64_t tag;        // the caller's own; comes back in events, and is the tag of the capsule
    float crouch;        // the capsule's lowered height in metres, or 0 to stand as soon as there is room
    float gravity_scale; // of the capsule; a ragdoll's limbs fall as other bodies do
    sn_root_parts root_parts; // where `root_motion` is on
    bool springs;             // whether the spring bones that come with its model swing
    sn_balance_def balance;
} sn_character_def;

sn_character_def sn_default_character_def(void);

// One that is created inside something is pushed out.
sn_character_id sn_character_create(sn_cast *cast, const sn_character_def *def, sn_error *error);

// Destroys its capsule and limbs and lets go of its attachments. Does nothing when it is already gone.
void sn_character_destroy(sn_cast *cast, sn_character_id id);
bool sn_character_is_alive(const sn_cast *cast, sn_character_id id);

// Every option, as it is now, with what was taken from the model filled in.
sn_character_def sn_character_describe(const sn_cast *cast, sn_character_id id);

// Changes whichever options differ from sn_character_describe. A new position teleports it, ragdoll and all.
bool sn_character_update(sn_cast *cast, sn_character_id id, const sn_character_def *def, sn_error *error);

// A short way to change the position and rotation alone.
bool sn_character_place(sn_cast *cast, sn_character_id id, sn_transform place, sn_error *error);

uint64_t sn_character_tag(const sn_cast *cast, sn_character_id id);
const sn_model *sn_character_model(const sn_cast *cast, sn_character_id id);
sn_transform sn_character_transform(const sn_cast *cast, sn_character_id id);
float sn_character_yaw(const sn_cast *cast, sn_character_id id); // about +Y; 0 faces +Z
sn_vec3 sn_character_velocity(const sn_cast *cast, sn_character_id id);
// What collision left of its own walking in the last tick, without its momentum or the motion of its ground.
sn_vec3 sn_character_walk_velocity(const sn_cast *cast, sn_character_id id);
bool sn_character_is_grounded(const sn_cast *cast, sn_character_id id);
bool sn_character_is_crouched(const sn_cast *cast, sn_character_id id);  // lower than it stands
sn_body_id sn_character_ground(const sn_cast *cast, sn_character_id id); // null in the air
sn_vec3 sn_character_ground_normal(const sn_cast *cast, sn_character_id id);
sn_body_id sn_character_capsule(const sn_cast *cast, sn_character_id id); // null without a controller

// Its state machine, parameters and clips.
struct sn_animator *sn_character_animator(const sn_cast *cast, sn_character_id id);

// These three apply to the next tick only. `velocity` is made horizontal, and adds to root motion.
bool sn_character_move(sn_cast *cast, sn_character_id id, sn_vec3 velocity, sn_error *error);
// Turns towards a direction at `rate` rad/s, or at once if that is infinite. A zero direction does nothing.
bool sn_character_face(sn_cast *cast, sn_character_id id, sn_vec3 direction, float rate, sn_error *error);
bool sn_character_jump(sn_cast *cast, sn_character_id id, float speed, sn_error *error);

// As sn_character_move, for walking that has inertia: a velocity that is set later in the tick replaces it.
bool sn_character_move_with_momentum(sn_cast *cast, sn_character_id id, sn_vec3 velocity, sn_error *error);

// Replaces its momentum, which the ground brakes. The velocity includes the walking that it is doing, so
// setting what sn_character_velocity gave changes nothing.
bool sn_character_set_velocity(sn_cast *cast, sn_character_id id, sn_vec3 velocity, sn_error *error);

// Replaces the Y of its velocity alone. A speed above the present one takes it off the ground.
bool sn_character_set_vertical_speed(sn_cast *cast, sn_character_id id, float speed, sn_error *error);

// Knocks the capsule back. It goes to the limb nearest `point` instead if the character is a ragdoll, or
// becomes one before the next step. A NULL point is the centre of mass.
bool sn_character_apply_impulse(sn_cast *cast, sn_character_id id, sn_vec3 impulse, const sn_vec3 *point,
                                sn_error *error);

// A joint in the world, after IK and physics.
sn_transform sn_character_joint(const sn_cast *cast, sn_character_id id, int joint);

// Shows or hides the meshes of a node of the model and of all below it.
bool sn_character_set_visible(sn_cast *cast, sn_character_id id, int node, bool visible, sn_error *error);
bool sn_character_is_node_visible(const sn_cast *cast, sn_character_id id, int node);

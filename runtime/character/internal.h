// The cast and its characters, as this layer's files see them.
//
// A character is the unit of parallel work: a job writes to its own character alone and only reads the world.
// Whatever changes the world or the heap, or calls a hook, runs on the stepping thread in the order of ids.
#pragma once

#include "character/controller.h"
#include "character/proportions.h"
#include "character/rig.h"
#include "character/roster.h"
#include "character/upright.h"

#include <sinew/animation/animator.h>
#include <sinew/character/cast.h>

#define SN_MAX_CHARACTER_SPEED 500.0f // m/s

enum { SN_MAX_CHARACTERS = 1 << 20, SN_MAX_BLOWS = 4 };

typedef struct sn_blow {
    sn_vec3 impulse, point;
    bool has_point;
} sn_blow;

// What the game has asked of the next tick.
typedef struct sn_orders {
    sn_vec3 velocity;
    bool facing, jumping;
    float yaw, turn_rate;
    float jump_speed;
    int blow_count;
    sn_blow blows[SN_MAX_BLOWS];
} sn_orders;

// What the last step's collisions did to the capsule.
typedef struct sn_knock {
    sn_vec3 change; // of velocity
    sn_vec3 point, normal;
    float impulse; // of the hardest new contact, which gave `point`; else 0
} sn_knock;

struct sn_character {
    sn_character_id id;
    sn_character_def def; // as given: sizes that come from the model are still unset, and the place is stale
    float height;
    sn_transform transform, previous;
    sn_quat last_rotation; // as the last tick left it, so that a rotation set since is still drawn smoothly
    sn_vec3 velocity, wanted_velocity;
    float pose_lag, previous_pose_lag; // the part of the pose's height that only smooths out stairs
    sn_knock knock;
    sn_orders orders;

    sn_animator *animator;
    sn_animator_motion motion;
    void *pose_memory; // of both poses, which trade their local transforms every tick
    sn_pose pose;
    sn_pose previous_pose; // local transforms alone
    bool is_cut;           // this tick's pose does not follow on from the last
    bool is_deferred;      // the rest of this tick's posing needs the stepping thread

    // Each is NULL until it is needed.
    sn_controller *controller;
    sn_rig *rig;
    struct sn_limbs *limbs;
    struct sn_recovery *recovery;
    struct sn_feet *feet;
    bool *hidden_nodes;

    SN_ARRAY(struct sn_goal *) goals;
    SN_ARRAY(struct sn_spring *) springs;
    SN_ARRAY(struct sn_attachment *) attachments;
    SN_ARRAY(sn_body_id) parting; // bodies that it let go of, which pass through it until they are clear
};

// A character's stay in a sensor.
typedef struct sn_visit {
    sn_character_id character;
    sn_body_id sensor;
    uint64_t tag, sensor_tag;
    int parts; // its bodies that are inside
    bool reported;
} sn_visit;

typedef SN_ARRAY(sn_character_event) sn_character_events;

struct sn_cast {
    const sn_context *context;
    sn_heap *heap;
    sn_world *world;
    sn_roster characters, goals, springs, attachments;
    SN_ARRAY(uint8_t) needs; // by slot: the later stages of this tick that each character takes part in
    SN_ARRAY(sn_rig *) rigs; // those without overrides, which characters share

    float dt;
    int substeps;
    sn_vec3 gravity_vector;
    float gravity; // along Y
    bool stepping;
    bool has_viewpoint;
    sn_vec3 viewpoint;

    sn_pose_hook *pose_hook;
    sn_condition_hook *condition_hook;
    void *pose_user, *condition_user;

    sn_character_events events, pending; // of the last tick, and for the next
    SN_ARRAY(sn_visit) visits;
};

static inline sn_character *sn_find_character(const sn_cast *cast, sn_character_id id)
{
    return sn_roster_find(&cast->characters, id.handle);
}

// NULL, with an error, if it is gone or the cast is in the middle of a tick.
sn_character *sn_character_to_change(sn_cast *cast, sn_character_id id, sn_error *error);
bool sn_check_joint(const sn_model *model, int joint, const char *what, sn_error *error);

uint64_t sn_capsule_owner(sn_character_id id);
uint64_t sn_limb_owner(sn_character_id id, int joint);

bool sn_is_whole_ragdoll(const sn_character *character);

static inline bool sn_has_capsule(const sn_character *character)
{
    return character->controller && !sn_is_whole_ragdoll(character);
}

static inline sn_vec3 sn_velocity_over_ground(const sn_character *character)
{
    return character->controller ? sn_vec3_sub(character->velocity, character->controller->ground_velocity)
                                 : character->velocity;
}

// Falls take longer for a bigger body: the ratio of its times, and of its speeds, to a person's.
static inline float sn_tempo(const sn_character *character)
{
    return sqrtf(character->height / 1.8f);
}

static inline sn_vec3 sn_model_to_world(const sn_character *character, sn_vec3 point)
{
    return sn_transform_point(character->transform, sn_vec3_scale(point, character->def.scale));
}

static inline sn_vec3 sn_world_to_model(const sn_character *character, sn_vec3 point)
{
    return sn_vec3_scale(sn_transform_unpoint(character->transform, point), 1 / character->def.scale);
}

// placement.c
float sn_yaw_of(sn_quat rotation);
void sn_turn_character(sn_character *character, float angle);
sn_vec3 sn_inside_world(sn_vec3 position);
void sn_teleport_character(sn_cast *cast, sn_character *character, sn_transform to);
void sn_apply_collision_options(const sn_character *character, sn_body_def *body);

// posing.c. Poses made by sn_create_pose are freed with sn_heap_free(pose.local).
sn_pose sn_create_pose(const sn_cast *cast, const sn_model *model, bool with_model);
sn_pose sn_scratch_pose(const sn_cast *cast, const sn_model *model, sn_scratch *scratch);
sn_transform sn_placed_joint(sn_transform place, float scale, const sn_pose *pose, int joint);
sn_transform sn_world_joint(const sn_character *character, int joint);
// Both move the whole of a pose, and leave its model space stale.
void sn_shift_roots(sn_pose *pose, sn_vec3 shift);
void sn_tilt_roots(sn_pose *pose, sn_quat tilt);
// The joint of `to` that has the name of a joint of `from`, or -1.
int sn_same_joint(const sn_model *from, int joint, const sn_model *to);

// How the bones were moving in the last tick. `before` is scratch memory, which the caller releases.
typedef struct sn_bone_motion {
    const sn_character *character;
    sn_pose before;
    sn_transform place_before;
    sn_vec3 drift; // what the character's velocity has beyond the change of its place
    float dt;
} sn_bone_motion;

typedef struct sn_twist {
    sn_vec3 linear, angular;
} sn_twist;

sn_bone_motion sn_measure_bone_motion(const sn_cast *cast, const sn_character *character);
sn_twist sn_bone_twist(const sn_bone_motion *motion, int joint, sn_vec3 point_in_joint);

// events.c
void sn_queue_event(sn_cast *cast, const sn_character *character, sn_character_event event);
void sn_report_character_touches(sn_cast *cast, sn_character *character);
void sn_end_touches(sn_cast *cast, sn_character *character);
void sn_translate_world_events(sn_cast *cast);

// goal.c, spring.c and attachment.c. Each `rebind` follows joints by name into the character's new model, and
// ends what has lost its joint.
void sn_solve_goals(sn_character *character);
void sn_rebind_goals(sn_cast *cast, sn_character *character, const sn_model *old);
void sn_destroy_goals(sn_cast *cast, sn_character *character);

void sn_swing_springs(const sn_cast *cast, sn_character *character);
void sn_move_springs(sn_character *character, sn_transform motion);
void sn_rebind_springs(sn_cast *cast, sn_character *character, const sn_model *old);
void sn_destroy_springs(sn_cast *cast, sn_character *character);

void sn_drive_attachments(sn_cast *cast, sn_character *character);
void sn_place_attachments(sn_cast *cast, sn_character *character);
void sn_ignore_attachments(sn_cast *cast, const sn_character *character, sn_body_id part);
void sn_rebind_attachments(sn_cast *cast, sn_character *character, const sn_model *old);
void sn_destroy_attachments(sn_cast *cast, sn_character *character);

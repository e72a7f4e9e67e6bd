// The records of a cast and its characters. Only the files of this folder see them, and not the parts below
// it.
//
// A character is the unit of parallel work: a job writes to its own character alone and only reads the world.
// Whatever changes the world or the heap, or calls a hook, runs on the stepping thread in the order of ids.
#pragma once

#include "character/common/parting.h"
#include "character/controller/controller.h"
#include "character/pose/foot_state.h"
#include "character/pose/ik_goal.h"
#include "character/pose/spring_bones.h"
#include "character/ragdoll/blows.h"
#include "character/ragdoll/recovery.h"
#include "character/rig/cache.h"
#include "character/warping.h"
#include "core/roster.h"
#include <sinew/animation/animator.h>
#include <sinew/character/cast.h>

enum { SN_MAX_CHARACTERS = 1 << 20, SN_MAX_BLOWS = 4 };

// What the game has asked of the next tick.
typedef struct sn_orders {
    sn_vec3 velocity;
    bool has_momentum; // a velocity that is written replaces that one too
    bool facing, jumping;
    float yaw, turn_rate;
    float jump_speed;
    int blow_count;
    sn_blow blows[SN_MAX_BLOWS];
} sn_orders;

typedef struct sn_character {
    sn_character_id id;
    sn_character_def def; // as given: sizes that come from the model are still unset, and the place is stale
    sn_figure figure;
    sn_knock knock;
    sn_quat last_rotation; // as the last tick left it, so that a rotation set since is still drawn smoothly
    sn_orders orders;

    sn_animator *animator;
    sn_animator_motion motion;
    void *pose_memory; // of the figure's two poses, which trade their local transforms every tick
    bool is_deferred;  // the rest of this tick's posing needs the stepping thread
    bool is_warping;
    bool awaits_leaders;     // its goals are to be solved again after this step
    bool is_machine_ragdoll; // a state of its machine started the ragdoll, so leaving that state ends it
    bool keeps_limbs;        // a game has asked for them while it balances
    bool is_down;            // a whole ragdoll that has reached the ground
    bool is_pinned; // it was told to get up under too much weight, and settles again once that is gone
    float hoist;    // from 0 to 1: see sn_hoist_load

    // Each is NULL until it is needed.
    sn_controller *controller;
    sn_rig *rig;
    sn_ragdoll *ragdoll;
    sn_recovery *recovery;
    struct sn_balance *balance;
    sn_feet *feet;
    struct sn_tethering *tethering;
    sn_warp *warp;
    struct sn_morph_weight *morphs;
    sn_pose_block *unsolved; // the pose before its goals, if any of them has a leader
    bool *hidden_nodes;

    SN_ARRAY(sn_goal *) goals;
    SN_ARRAY(sn_spring *) springs;
    SN_ARRAY(struct sn_attachment *) attachments;
    SN_ARRAY(struct sn_grip *) grips;
    SN_ARRAY(sn_body_id) parting; // bodies that it let go of, which pass through it until they are clear
} sn_character;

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
    sn_environment env;
    sn_roster characters, goals, springs, attachments, grips;
    SN_ARRAY(uint8_t) needs; // by slot: the later stages of this tick that each character takes part in
    sn_rig_cache rigs;
    sn_partings partings;

    bool has_warned; // see sn_environment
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

// Gives it a rig, if it has none yet.
void sn_need_rig(sn_cast *cast, sn_character *character);

static inline bool sn_wants_hitboxes(const sn_character *character)
{
    return character->def.hitboxes || character->keeps_limbs || character->grips.count > 0 ||
           sn_is_getting_up(character->recovery);
}

// Whether it has a controller whose capsule is in the world.
static inline bool sn_has_capsule(const sn_character *character)
{
    return character->controller && !sn_ragdoll_is_whole(character->ragdoll);
}

// A cast is all the characters of one world. Its state lives in the context's heap, and the same calls give
// the same bits for every thread count and SIMD path. One tick is:
//
//     sn_cast_before_physics(cast, dt);
//     sn_world_step(world, dt, NULL);
//     sn_cast_after_physics(cast, dt);
#pragma once

#include <sinew/character/ids.h>
#include <sinew/core/context.h>
#include <sinew/core/error.h>
#include <sinew/core/math.h>
#include <sinew/physics/ids.h>

#include <stdbool.h>
#include <stdint.h>

// The context and the world must outlive the cast. It uses bodies' `owner` and `assembly`: leave the owner 0
// on others.
sn_cast *sn_cast_create(const sn_context *context, sn_world *world);
void sn_cast_destroy(sn_cast *cast);

// Machines choose, clips play, controllers move, feet and IK bend the pose, and the pose drives its bodies.
void sn_cast_before_physics(sn_cast *cast, float dt);

// Bodies drive poses, springs swing, attachments are placed and the events are gathered.
void sn_cast_after_physics(sn_cast *cast, float dt);

uint32_t sn_cast_count(const sn_cast *cast);

// Visits the characters in a fixed order: start from a null id, and stop at one.
sn_character_id sn_cast_next(const sn_cast *cast, sn_character_id after);

// A digest of every character's place, motion, animator and pose.
uint64_t sn_cast_hash(const sn_cast *cast);

// Checks every internal invariant, slowly, and names the first that is broken.
bool sn_cast_validate(const sn_cast *cast, sn_error *error);

// Where detail matters, usually the camera: spring bones far from it rest. Without one, none do.
void sn_cast_set_viewpoint(sn_cast *cast, sn_vec3 point);

struct sn_pose;

// Called on the stepping thread between blending and IK, for characters that have SN_WANT_POSE.
typedef void sn_pose_hook(void *user, sn_character_id character, struct sn_pose *pose);
void sn_cast_set_pose_hook(sn_cast *cast, sn_pose_hook *hook, void *user);

// Answers a machine's condition that has a `callback`, on the stepping thread. Without one, none holds.
typedef bool sn_condition_hook(void *user, sn_character_id character, int callback);
void sn_cast_set_condition_hook(sn_cast *cast, sn_condition_hook *hook, void *user);

typedef enum sn_character_event_type {
    SN_CHARACTER_STATE,    // layer, name, previous; previous is NULL for the first state
    SN_CHARACTER_CLIP,     // layer, name
    SN_CHARACTER_LAND,     // speed
    SN_CHARACTER_SEPARATE, // body, other
    SN_CHARACTER_CONTACT,  // body, other, point, normal, speed, impulse
    SN_CHARACTER_EXIT,     // other is the sensor
    SN_CHARACTER_ENTER,    // other is the sensor
    SN_CHARACTER_SETTLE,
    SN_CHARACTER_CRUSH, // body, other, point, normal: `other` leaves the capsule no room
    SN_CHARACTER_STAGGER,
    SN_CHARACTER_FALL,
    SN_CHARACTER_GRIP_BREAK, // grip, which is already destroyed
} sn_character_event_type;

// Contacts are those of the capsule and of the limbs. When two characters meet, each has an event. A sensor
// is entered once, by the character as a whole. Every contact and enter has its separate and exit, even
// after the character is destroyed.
typedef struct sn_character_event {
    sn_character_event_type type;
    sn_character_id character; // may be dead by now
    uint64_t tag;              // the character's
    const char *layer;         // NULL for the base machine
    const char *name, *previous;
    sn_body_id body; // the capsule or the limb
    uint64_t body_owner;
    sn_body_id other;
    uint64_t other_tag, other_owner;
    sn_vec3 point;       // world space
    sn_vec3 normal;      // unit, towards the character
    float speed;         // of approach, m/s
    float impulse;       // N s
    uint32_t other_part; // of a contact, as in sn_shape_hit
    sn_grip_id grip;
} sn_character_event;

// The events of the last tick. The array and its strings stay as they are until the next tick.
const sn_character_event *sn_cast_events(const sn_cast *cast, uint32_t *count);

// What a body's `owner` says about it. These hold for dead bodies too, so they suit the world's events.
sn_character_id sn_owner_character(uint64_t owner); // null unless it is a capsule or a limb
bool sn_owner_is_capsule(uint64_t owner);
int sn_owner_joint(uint64_t owner); // a limb's joint in the skeleton, or -1

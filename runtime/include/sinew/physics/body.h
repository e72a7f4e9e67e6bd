// Rigid bodies. Vectors are in world space unless they say otherwise. Given an id that is not alive,
// a function that reads returns zeros and one that writes is refused. Writing wakes the body.
#pragma once

#include <sinew/collision/shape.h>
#include <sinew/core/error.h>
#include <sinew/core/math.h>
#include <sinew/physics/ids.h>

#include <stdbool.h>
#include <stdint.h>

typedef enum sn_body_type { SN_BODY_STATIC, SN_BODY_KINEMATIC, SN_BODY_DYNAMIC } sn_body_type;

// What a body is pushed by and pushes. Sensors and queries see it in every case.
typedef enum sn_body_contacts {
    SN_CONTACTS_ALL,
    SN_CONTACTS_DYNAMIC, // only dynamic bodies: for a mover that handles the level itself
    SN_CONTACTS_NONE,    // a hitbox
} sn_body_contacts;

// World axes along or about which a dynamic body cannot move.
enum {
    SN_LOCK_X = 1 << 0,
    SN_LOCK_Y = 1 << 1,
    SN_LOCK_Z = 1 << 2,
    SN_LOCK_RX = 1 << 3,
    SN_LOCK_RY = 1 << 4,
    SN_LOCK_RZ = 1 << 5,
    SN_LOCK_ROTATION = SN_LOCK_RX | SN_LOCK_RY | SN_LOCK_RZ,
    SN_LOCK_2D = SN_LOCK_Z | SN_LOCK_RX | SN_LOCK_RY,
};

// What a body asks to be told; see events.h.
enum {
    SN_WANT_CONTACT = 1 << 0, // contact and separate, when either of the two asks
    SN_WANT_SENSOR = 1 << 1,  // enter and exit, when the sensor asks
    SN_WANT_SLEEP = 1 << 2,   // sleep and wake
    SN_WANT_FILTER = 1 << 3,  // calls of the world's contact filter
    SN_WANT_IMPACT = 1 << 4,  // blows that it takes
};

typedef struct sn_body_def {
    const sn_shape *shape; // the body keeps a reference; a mesh or height field cannot be dynamic
    sn_body_type type;
    sn_vec3 position; // of the shape's origin
    sn_quat rotation;
    sn_vec3 velocity; // of the centre of mass
    sn_vec3 angular_velocity;
    float density;                         // kg/m^3, used when mass is 0
    float mass;                            // kg, or 0 to take it from the density
    float min_inertia;                     // kg m^2: no axis has less, which steadies thin limbs
    float friction;                        // a pair uses sqrt(a * b)
    float restitution;                     // 0 to 1; a pair uses the larger
    float linear_damping, angular_damping; // 1/s
    float gravity_scale;
    float sleep_speed; // m/s at its farthest point: an island sleeps once all of it has long been slower
    uint64_t category; // bits that say what it is
    uint64_t ignores;  // it passes through bodies whose category has one of these bits
    uint32_t group;    // bodies that share a group other than 0 never collide
    uint32_t assembly; // unless they also share an assembly other than 0, as the limbs of a ragdoll do
    sn_body_contacts contacts;
    uint32_t locks; // SN_LOCK_ bits
    uint32_t wants; // SN_WANT_ bits
    bool sensor;    // notices other bodies, sensors aside, without touching them
    bool can_sleep;
    bool bullet;    // also swept against moving bodies and sensors
    bool enabled;   // false takes it out of the simulation and of queries, and suspends its joints
    uint64_t tag;   // the caller's own; comes back in events and query results
    uint64_t owner; // a second number of the caller's, say for what it is part of; comes back in events
    // The torque against rolling and spinning is at most this, times the normal force, times the rolling
    // radius. A pair uses the larger.
    float rolling_resistance;
    sn_vec3 surface_velocity; // in the body's axes: friction drags what it touches along, as on a conveyor
    sn_vec3 mass_offset;      // in the body's axes: moves the centre of mass, and the inertia with it
    float impact_speed;       // m/s: slower blows give it no SN_EVENT_IMPACT
} sn_body_def;

sn_body_def sn_default_body_def(void);

sn_body_id sn_body_create(sn_world *world, const sn_body_def *def, sn_error *error);

// Destroys its joints too, and wakes what it touched. Does nothing when the body is already gone.
void sn_body_destroy(sn_world *world, sn_body_id id);
bool sn_body_is_alive(const sn_world *world, sn_body_id id);

// Every option, as it is now. When `mass` is set, `density` is the one that follows from it.
sn_body_def sn_body_describe(const sn_world *world, sn_body_id id);

// Changes whichever options differ from sn_body_describe; a new position or rotation teleports.
// A change of damping, `sleep_speed`, `impact_speed`, `wants`, `tag` or `owner` alone does not wake the body.
bool sn_body_update(sn_world *world, sn_body_id id, const sn_body_def *def, sn_error *error);

// Short ways to the options that are read or written every tick.
uint64_t sn_body_tag(const sn_world *world, sn_body_id id);
uint64_t sn_body_owner(const sn_world *world, sn_body_id id);
uint32_t sn_body_wants(const sn_world *world, sn_body_id id);
const sn_shape *sn_body_shape(const sn_world *world, sn_body_id id);
sn_body_type sn_body_get_type(const sn_world *world, sn_body_id id);
sn_transform sn_body_transform(const sn_world *world, sn_body_id id);
sn_vec3 sn_body_velocity(const sn_world *world, sn_body_id id);
sn_vec3 sn_body_angular_velocity(const sn_world *world, sn_body_id id);
bool sn_body_teleport(sn_world *world, sn_body_id id, sn_transform transform, sn_error *error);
bool sn_body_set_velocity(sn_world *world, sn_body_id id, sn_vec3 velocity, sn_error *error);
bool sn_body_set_angular_velocity(sn_world *world, sn_body_id id, sn_vec3 velocity, sn_error *error);
bool sn_body_add_velocity(sn_world *world, sn_body_id id, sn_vec3 linear, sn_vec3 angular, sn_error *error);

// Where it was before the last step, to draw between ticks. After a teleport, where it is now.
sn_transform sn_body_previous_transform(const sn_world *world, sn_body_id id);

// Gives a kinematic body the velocity that takes it to `target` in a next step of dt seconds. It
// arrives exactly, and then stops.
bool sn_body_move_to(sn_world *world, sn_body_id id, sn_transform target, float dt, sn_error *error);

// Where a step of dt seconds is about to take it, if nothing is in the way: exact for kinematic bodies.
sn_transform sn_body_predict(const sn_world *world, sn_body_id id, float dt);

// The mass it has, or would have if it were dynamic; 0 for a mesh or height field without a given mass.
float sn_body_mass(const sn_world *world, sn_body_id id);
sn_vec3 sn_body_center_of_mass(const sn_world *world, sn_body_id id);
sn_mat3 sn_body_inertia(const sn_world *world, sn_body_id id); // world axes, about the centre of mass
sn_vec3 sn_body_point_velocity(const sn_world *world, sn_body_id id, sn_vec3 point);

// What `surface_velocity` adds to that where the surface has this unit normal, in world axes.
sn_vec3 sn_body_surface_velocity(const sn_world *world, sn_body_id id, sn_vec3 normal);

// The change of speed at `point` along a unit `direction` for each N s applied there, in 1/kg: the
// inverse of the effective mass, and 0 for a body that cannot be pushed that way.
float sn_body_inverse_mass_at(const sn_world *world, sn_body_id id, sn_vec3 point, sn_vec3 direction);

// These leave static and kinematic bodies alone. Forces and torques act during the next step only.
// A NULL point is the centre of mass.
bool sn_body_apply_impulse(sn_world *world, sn_body_id id, sn_vec3 impulse, const sn_vec3 *point,
                           sn_error *error);
bool sn_body_apply_angular_impulse(sn_world *world, sn_body_id id, sn_vec3 impulse, sn_error *error);
bool sn_body_apply_force(sn_world *world, sn_body_id id, sn_vec3 force, const sn_vec3 *point,
                         sn_error *error);
bool sn_body_apply_torque(sn_world *world, sn_body_id id, sn_vec3 torque, sn_error *error);

typedef struct sn_push {
    sn_vec3 linear, angular;
    const sn_vec3 *point; // where `linear` acts, or NULL
    bool is_impulse;      // otherwise they are a force and a torque
} sn_push;

// Whether those four would accept a push if the body were dynamic. It changes nothing.
bool sn_body_check_push(sn_world *world, sn_body_id id, const sn_push *push, sn_error *error);

// A force that is as steady as gravity: it neither wakes the body nor keeps it awake.
bool sn_body_apply_load(sn_world *world, sn_body_id id, sn_vec3 force, sn_vec3 point, sn_error *error);

// A static body is never awake. Either change applies to the body's whole island.
bool sn_body_is_awake(const sn_world *world, sn_body_id id);
bool sn_body_set_awake(sn_world *world, sn_body_id id, bool awake, sn_error *error);

// Makes two bodies pass through each other, or collide again. It ends when either is destroyed.
bool sn_body_ignore(sn_world *world, sn_body_id a, sn_body_id b, bool ignore, sn_error *error);
// Makes an exception to the `contacts` of two bodies for each other, or ends it, as destroying either does.
// One must be dynamic, and whatever else makes them pass through each other still holds.
bool sn_body_admit(sn_world *world, sn_body_id a, sn_body_id b, bool admit, sn_error *error);

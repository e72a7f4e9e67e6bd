// What a body on its feet can tell about itself at the start of a tick. Vectors are in world space.
#pragma once

#include "character/balance/anatomy.h"
#include "character/ragdoll/tether.h"
#include <sinew/physics/inspect.h>
#include <sinew/physics/query.h>

#define SN_ICE 0.1f // ground of less friction than this gives no assist, and no step can stop a slide on it

static inline bool sn_is_on_ice(const sn_footing *footing, const sn_environment *env)
{
    return sn_footing_is_ground(footing) && sn_body_is_alive(env->world, footing->body) &&
           sn_body_describe(env->world, footing->body).friction < SN_ICE;
}

#define SN_BURDEN 0.25f // of its mass: anything lighter it carries as a character without balance does

#define SN_IMMOVABLE 3.0f // of its mass: anything heavier is no load, but part of the level

// What bears on a limb from below.
typedef struct sn_underfoot {
    bool is_touching;
    float load;     // N, in the last step
    float friction; // of the ground's own surface
    sn_vec3 point, normal, velocity;
    sn_body_id body;
} sn_underfoot;

typedef struct sn_foot_sense {
    sn_transform sole;
    sn_vec3 hip, ankle;
    sn_transform animated; // the sole, as the clips have it
    sn_underfoot ground;
    bool is_pinned; // to something that does not move, so that it cannot step
    // If it stood flat with its toes where they are: its ankle and its sole. Then the radians by which its
    // heel must rise for the leg to reach it.
    sn_vec3 flat_ankle;
    sn_quat flat;
    float heel_lift;
    sn_aabb borne; // the part of its sole that has ground under it
    sn_vec3 slip;  // horizontal m/s of its sole over the ground
} sn_foot_sense;

// All that is tied to it, as one mass.
typedef struct sn_load {
    float mass;               // 0 unless all of it is loose
    sn_vec3 offset, velocity; // of its centre of mass, from those of the body
    float propping;           // N that something else bears of it, or presses on it with
    int wearer;               // the limb of the trunk or head that it is tied to, or -1
    bool is_in_both_hands, is_against_it;
    bool is_mounted; // it moves, but is jointed to something fixed, as a door or a lever is
    bool is_stood_on;
    sn_links obstacles; // its bodies, if it is loose and in its hands, and its legs can strike it
    bool is_someone;    // its left hand holds a character
} sn_load;

typedef struct sn_senses {
    const sn_anatomy *anatomy;
    const sn_ragdoll *ragdoll;
    const sn_environment *env;
    float gravity; // m/s^2, and never zero
    float weight;  // N

    sn_transform limbs[SN_MAX_LIMBS];
    sn_vec3 center, velocity; // of the centre of mass
    sn_vec3 spin;             // angular momentum about it
    sn_twist pelvis;
    sn_vec3 trunk_spin;        // rad/s: the mean angular velocity of all but the legs
    sn_vec3 lean;              // the rotation vector that takes the animated trunk to the real one
    sn_vec3 left, up, forward; // the pelvis's own axes
    sn_quat heading;           // the way that the figure faces

    sn_transform animated_pelvis;
    sn_vec3 animated_center;
    float animated_floor;
    float animated_hands; // metres from that pelvis up to the lower hand

    sn_foot_sense feet[2];
    sn_underfoot ground; // under all its feet together
    uint64_t tied_limbs; // a bit for each that has a joint to something else
    bool is_held;        // something fixed, heavy or pulling hard is on such a joint
    sn_load load;
    sn_links overlooked; // what goes along with it, and so is no ground to step on
    sn_vec3 pull;        // N, of those joints and of what is on them
    sn_vec3 pull_torque; // about the centre of mass
} sn_senses;

// The figure must have its animated pose.
void sn_sense(sn_senses *senses, const sn_anatomy *anatomy, const sn_ragdoll *ragdoll,
              const sn_environment *env, const sn_figure *figure);

// A ray that passes through every character, and through what is `overlooked`.
bool sn_probe(const sn_senses *senses, sn_vec3 origin, sn_vec3 direction, float distance, sn_query_hit *hit);

// Whether anything but its own body pressed on a limb in the last step.
bool sn_limb_is_pressed(const sn_senses *senses, int limb);

// A sole's rotation when it lies on ground of this normal, and points as `sole` does.
sn_quat sn_lying_flat(sn_quat sole, sn_vec3 normal);

// The radians by which a planted foot's heel must rise for its leg to reach a hip here.
float sn_heel_lift(const sn_senses *senses, int side, sn_vec3 hip);

static inline bool sn_holds_on_ice(const sn_senses *senses)
{
    return senses->is_held && senses->ground.is_touching && senses->ground.friction < SN_ICE;
}

// Where a limb's joint is.
static inline sn_vec3 sn_joint_place(const sn_senses *senses, int limb)
{
    return sn_transform_point(senses->limbs[limb], senses->ragdoll->limbs[limb].frame.position);
}

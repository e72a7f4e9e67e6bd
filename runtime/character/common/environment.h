// What the parts of every character share: memory, the physics world and the current timestep.
//
// A game can destroy a character's bodies and joints through their ids, and can send a pose out of the world.
// So a call that changes one of them may be refused: make it through SN_ON_BODY or SN_ON_JOINT.
#pragma once

#include <sinew/core/context.h>
#include <sinew/core/math.h>
#include <sinew/physics/body.h>
#include <sinew/physics/joint.h>

typedef struct sn_environment {
    const sn_context *context;
    sn_heap *heap;
    sn_world *world;
    float dt; // seconds: of this tick, or between ticks of the last
    int substeps;
    sn_vec3 gravity;  // m/s^2
    bool stepping;    // a stage of the tick is running
    bool *has_warned; // of a refusal, which would otherwise be told of on every tick
    struct sn_partings *partings;
} sn_environment;

// Sets the timestep, and reads the world's gravity and substeps.
void sn_refresh_environment(sn_environment *env, float dt);

// On the stepping thread: warns that the world has refused a change, if it is the first.
void sn_report_refusal(const sn_environment *env, const sn_error *error);

// Make a call that changes a body or a joint, and is given `sn_refusal` as its error. One that the game has
// destroyed is left out. Any other refusal is reported.
#define SN_ON_BODY(env, body, call) SN_UNLESS_GONE(env, sn_body_is_alive((env)->world, body), call)
#define SN_ON_JOINT(env, joint, call) SN_UNLESS_GONE(env, sn_joint_is_alive((env)->world, joint), call)
#define SN_UNLESS_GONE(env, is_alive, call)     \
    do {                                        \
        sn_error sn_refusal[1];                 \
        if (!(call) && (is_alive))              \
            sn_report_refusal(env, sn_refusal); \
    } while (0)

// These do the same for sn_body_update, sn_joint_update and sn_joint_create, and the last draws on the heap's
// reserve.
void sn_change_body(const sn_environment *env, sn_body_id body, const sn_body_def *def);
void sn_change_joint(const sn_environment *env, sn_joint_id joint, const sn_joint_def *def);
sn_joint_id sn_make_joint(const sn_environment *env, const sn_joint_def *def);

// Makes two bodies pass through each other, or collide again. Either may be gone.
void sn_set_passing(const sn_environment *env, sn_body_id a, sn_body_id b, bool passes);

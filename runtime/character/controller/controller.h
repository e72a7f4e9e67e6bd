// The character controller. The mover takes the capsule through the level. The capsule is also a dynamic body
// of the character's mass that touches only other dynamic bodies, so the solver decides who pushes whom, and
// what it does to the capsule is read back after the step.
#pragma once

#include "character/common/environment.h"
#include "character/common/figure.h"
#include "character/controller/squeeze.h"

#include <sinew/character/character.h>

enum { SN_MAX_TOUCHES = 8, SN_MAX_PASSING = 4 };

#define SN_PLACING_SNAP 0.05f // of the radius: one that is placed this near to ground stands on it

// A level body that the capsule touches. The solver never sees these, so the controller reports them.
typedef struct sn_touch {
    sn_body_id body;
    uint64_t tag;
    sn_vec3 point, normal;
    float speed;
} sn_touch;

typedef struct sn_touches {
    int count;
    sn_touch items[SN_MAX_TOUCHES];
} sn_touches;

typedef struct sn_controller {
    sn_mover_shape shape;
    sn_mover_shape grown; // what it is waiting for room to become; zero otherwise
    bool is_outgrowing;   // that is larger than it has stood before, and not just the end of a crouch
    bool has_waited;      // it found no room at first, so it must not jump to where there is some
    float standing_height;
    sn_body_id body;
    float push_force, gravity_scale;

    sn_footing footing;
    sn_body_id loaded;       // the body that bore its weight in the last step
    bool wedged;             // see sn_mover
    bool stuck;              // it has no footing, and yet cannot fall
    bool is_newly_placed;    // it has not moved since it was created or teleported
    float rise_speed;        // m/s, in the air
    sn_vec3 knockback;       // horizontal m/s from blows, which the ground brakes
    sn_vec3 walked;          // horizontal m/s that its own walking achieved in the last tick
    sn_vec3 written_walk;    // the part of that which the game has since written into `knockback`
    sn_vec3 written_axes;    // 1 along each axis whose speed the game has changed since then, or 0
    sn_vec3 ground_velocity; // of what it stands on; kept while it flies
    sn_vec3 carried;         // how far the ground took it this tick
    float carried_turn;
    float step_lag; // metres from the real height up to one that is smoothed over stairs
    float previous_step_lag;
    float landing_speed;   // negative unless it landed this tick
    sn_vec3 body_velocity; // m/s that the capsule body was given for this step

    // The solver does not see the level, so a capsule that is pressed against it has those axes locked.
    uint32_t bracing, locked_bracing; // SN_LOCK_ bits: those wanted, and those set on the body
    sn_vec3 braced_at;

    sn_squeeze squeeze;
    sn_crusher obstacle; // what leaves it no room in this tick; its body is null otherwise
    bool was_crushed;    // in the tick before

    sn_touches touches, reported;
    sn_body_id passing[SN_MAX_PASSING]; // bodies that a contact filter let it into
} sn_controller;

// Fills in the sizes that `def` leaves to the model, and checks them all.
bool sn_controller_resolve(sn_character_def *def, sn_error *error);

// Makes the capsule match a resolved definition. A controller starts as zeroed heap memory, and gets its body
// from the first call. `active` is false while a whole ragdoll stands in for it.
void sn_controller_configure(sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                             const sn_character_def *def, bool active);
void sn_controller_destroy(sn_controller *controller, const sn_environment *env);

// Sets `shape` to as much of the definition's size as is sure to fit, or to all of it unless `must_fit`.
// Returns the old shape, for the caller to release once the body has let go of it.
sn_mover_shape sn_choose_shape(sn_controller *controller, sn_heap *heap, const sn_character_def *def,
                               bool must_fit);
void sn_release_mover_shape(sn_heap *heap, sn_mover_shape *shape);

// On the stepping thread, while it has a `grown` shape: takes that shape if there is room.
void sn_controller_grow(sn_controller *controller, const sn_environment *env, sn_figure *figure);

// Records the level body that the mover is deepest in, if any, as the obstacle.
void sn_note_obstacle(sn_controller *controller, const sn_mover *mover);

// After a teleport: leaves walls, finds the ground and brings the capsule along.
void sn_controller_place(sn_controller *controller, const sn_environment *env, sn_figure *figure);

// After a slight horizontal teleport: it keeps its footing, and the next move resolves any overlap.
void sn_controller_nudge(const sn_controller *controller, const sn_environment *env, const sn_figure *figure);

// Adds the capsule to the world or takes it out. It starts again with no velocity.
void sn_controller_set_active(sn_controller *controller, const sn_environment *env, sn_figure *figure,
                              bool active);
void sn_teleport_capsule(const sn_controller *controller, const sn_environment *env, sn_vec3 center);

// Both are for what is within `reach` of the capsule or, if `controller` is NULL, of the figure's axis.
sn_surroundings_query sn_query_around(const sn_controller *controller, const sn_figure *figure, float reach);
void sn_gather_around(const sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                      float reach, sn_surroundings *around);

// Drops the bodies that a contact filter has let the capsule into.
void sn_skip_passing(const sn_controller *controller, sn_surroundings *around);

typedef struct sn_move_order {
    sn_vec3 travel; // metres in this tick, world space; Y counts only if it `lifts`
    bool jumps;
    float jump_speed; // m/s, or 0
    float reach;      // metres around the capsule that the caller needs in `around`
    bool may_filter;  // contact filters may be called, which only the stepping thread may do
    bool lifts;       // an animation decides its height, in place of gravity
} sn_move_order;

// Moves the figure for one tick, and leaves the bodies nearby in `around`. It only reads the world. Returns
// false, with the figure unmoved, if it meets a contact filter that it may not call.
bool sn_controller_move(sn_controller *controller, const sn_environment *env, sn_figure *figure,
                        const sn_move_order *order, sn_surroundings *around);

// Changes its velocity at once, as a blow does.
void sn_controller_knock(sn_controller *controller, sn_vec3 change);

// Both take a velocity in the world, in place of the figure's. Writing the figure's own changes nothing.
// The first returns whether it changed the horizontal part.
bool sn_controller_set_velocity(sn_controller *controller, const sn_figure *figure, sn_vec3 velocity);
void sn_controller_set_vertical_speed(sn_controller *controller, const sn_figure *figure, float speed);

// A velocity that the game wrote includes its walking. If it walks on, this keeps that from counting twice.
void sn_discount_walking(sn_controller *controller, sn_vec3 walk);

// The ground has just changed its velocity from `before`. A speed that the game wrote is one in the world, so
// it stays as written, whether the ground's was set first or last.
void sn_keep_written_velocity(sn_controller *controller, sn_vec3 before);

// For a teleport onto ground: it is carried at once, and momentum that matches the ground is not added to
// that.
void sn_board(sn_controller *controller, sn_vec3 ground_velocity);

// `speed` is upwards, relative to the ground.
void sn_leave_ground(sn_controller *controller, float speed);
sn_vec3 sn_velocity_of_ground(const sn_environment *env, const sn_footing *footing);

// Before the step, on the stepping thread: sends the capsule to where the figure has moved.
void sn_controller_drive(sn_controller *controller, const sn_environment *env, const sn_figure *figure);

// After the step, on any thread: moves the figure as the capsule was pushed. Returns the knockback that this
// added, in m/s.
sn_vec3 sn_controller_read(sn_controller *controller, const sn_environment *env, sn_figure *figure);

// Two parts of that. Whether anything but its ground touched the capsule in the last step; and moving the
// figure as far as the level allows, which returns the normal of the wall that it met, or zero.
bool sn_is_pressed(const sn_controller *controller, const sn_environment *env);
sn_vec3 sn_controller_shove(sn_controller *controller, const sn_environment *env, sn_figure *figure,
                            sn_vec3 shove);

static inline sn_mover sn_controller_mover(const sn_controller *controller, const sn_figure *figure,
                                           const sn_surroundings *around)
{
    return (sn_mover){.around = around,
                      .shape = &controller->shape,
                      .position = figure->transform.position,
                      .footing = controller->footing,
                      .wedged = controller->wedged};
}

// `controller` may be NULL.
static inline sn_vec3 sn_velocity_over_ground(const sn_controller *controller, const sn_figure *figure)
{
    return controller ? sn_vec3_sub(figure->velocity, controller->ground_velocity) : figure->velocity;
}

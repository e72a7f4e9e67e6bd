// The inside of a world, and what its parts call of each other. Bodies and joints go by their slot's index.
#pragma once

#include <sinew/physics/events.h>
#include <sinew/physics/world.h>

#include "collision/broad_phase.h"
#include "core/pool.h"
#include "physics/graph.h"
#include "physics/records.h"

#define SN_CONTACT_MARGIN 0.01f  // metres: contacts are made this far ahead even of bodies at rest
#define SN_MAX_LOOKAHEAD 2.0f    // metres a step; what is faster is left to continuous collision
#define SN_MIN_BOUNCE_SPEED 0.3f // m/s: slower things come to rest
#define SN_TOUCH_DISTANCE 0.001f

typedef SN_ARRAY(sn_physics_event) sn_event_array;

struct sn_world {
    const sn_context *context;
    sn_heap *heap;
    sn_world_def def;
    float dt; // of the last step
    uint32_t steps;
    bool is_stepping;
    sn_contact_filter *filter;
    void *filter_user;
    sn_broad_phase *broad_phase;

    sn_pool body_pool;
    SN_ARRAY(sn_body) bodies;
    SN_ARRAY(sn_body_mark) marks;
    sn_u32_array awake;
    sn_u32_array refreshed;
    uint32_t sleeping_islands;

    // The active pairs come first: all that have an awake body, and some that had one a step ago.
    SN_ARRAY(sn_pair) pairs;
    int active_pairs;
    sn_graph pair_graph; // a link's value is the pair's place
    SN_ARRAY(sn_patch) patches;
    uint32_t free_patch;
    uint32_t pairs_with_patches;
    bool has_been_crowded;
    bool may_have_embedded; // some body's mark says so

    sn_pool joint_pool;
    uint32_t joints_made;
    SN_ARRAY(sn_joint) joints;
    sn_graph joint_graph;  // a link's value is the joint
    sn_graph admit_graph;  // pairs that collide whatever their `contacts`
    sn_graph shield_graph; // pairs that never collide; the value is the joint that says so, or SN_NONE

    sn_event_array events, pending_events;
};

// A patch or a joint that the solver will work on.
typedef struct sn_constraint {
    uint32_t item;
    int32_t a, b; // the solver's bodies; -1 for one that does not move
    uint8_t kind; // constraints of one kind are put side by side
    uint16_t features;
} sn_constraint;

// A joint's kind is 0 for a plain ball joint, and else its type plus one.
static inline sn_joint_type sn_joint_type_of(const sn_constraint *joint)
{
    return joint->kind ? (sn_joint_type)(joint->kind - 1) : SN_JOINT_BALL;
}

typedef struct sn_constraint_list {
    sn_constraint *items;
    int count;
} sn_constraint_list;

// A dynamic body and a kinematic one whose fattened boxes overlap.
typedef struct sn_encounter {
    uint32_t body, kinematic;
} sn_encounter;

// What the stages of one step hand on, in scratch memory.
typedef struct sn_step {
    sn_world *world;
    const sn_context *context; // for the solver: the world's, or one worker's share of it
    float dt;
    sn_constraint_list contacts, joints;
    sn_constraint_list bouncy; // those of the contacts that have restitution
    // The solver's bodies: the awake list, then a copy of a kinematic body for each constraint on it, so that
    // any number of those can be solved at once.
    uint32_t *bodies;
    int body_count;
    int awake_count;  // of those, the ones that are no copies; a refined tier has fewer than the world
    sn_vec3 *swerves; // by body, or NULL: the acceleration of a copy. See sn_find_swerves
    // By awake body, if there are joints: whether it has one or is in a machine, and the sum of each iterated
    // joint's last force times its lever, in N m.
    bool *is_jointed;
    float *strains;
    uint32_t *watched_links;
    int watched_count;
    sn_encounter *encounters;
    int encounter_count;
    uint32_t *bullets; // that have moved
    int bullet_count;
    struct sn_approach *approaches;
    int approach_count;
    struct sn_push_out *push_outs; // by awake body, from index -1; NULL if none is embedded
    struct sn_overlap *overlaps;
    int overlap_count;
    const int32_t *islands; // see sn_find_islands
    int refinement;         // how often the substep is halved
    bool may_recoil;        // some contact has SN_PATCH_MAY_RECOIL
    struct sn_solver_body *solved;
} sn_step;

static inline sn_body_id sn_id_of(const sn_world *world, uint32_t body)
{
    return body == SN_NONE ? (sn_body_id){0} : (sn_body_id){{body, world->bodies.items[body].generation}};
}

// NULL unless it is alive.
static inline sn_body *sn_find_body(const sn_world *world, sn_body_id id)
{
    return sn_pool_is_live(&world->body_pool, id.handle) ? &world->bodies.items[id.handle.index] : NULL;
}

static inline sn_transform sn_pose_of(const sn_body *body)
{
    return (sn_transform){body->position, body->rotation};
}

static inline sn_vec3 sn_previous_center(const sn_body *body)
{
    return sn_transform_point(body->previous, body->local_center);
}

// Without turning it.
static inline void sn_shift_body(sn_body *body, sn_vec3 shift)
{
    body->position = sn_vec3_add(body->position, shift);
    body->center = sn_vec3_add(body->center, shift);
}

static inline bool sn_is_awake(const sn_world *world, uint32_t body)
{
    return body != SN_NONE && world->marks.items[body].awake_index >= 0;
}

static inline sn_pair *sn_pair_at_link(const sn_world *world, uint32_t link)
{
    return &world->pairs.items[world->pair_graph.links.items[link].value];
}

static inline float sn_patch_separation(const sn_patch *patch)
{
    return sn_minf(sn_minf(patch->points[0].separation, patch->points[1].separation),
                   sn_minf(patch->points[2].separation, patch->points[3].separation));
}

static inline uint32_t sn_odometer_units(float distance)
{
    return (uint32_t)(sn_clampf(distance, 0, 128) * (1 / SN_ODOMETER_UNIT));
}

// world.c
bool sn_check_idle(const sn_world *world, sn_error *error);
void sn_report(sn_world *world, sn_physics_event event, uint32_t a, uint32_t b);

// body.c
// NULL, with the cause, if the body is gone or the world is stepping.
sn_body *sn_writable_body(sn_world *world, sn_body_id id, sn_error *error);
void sn_disable_body(sn_world *world, uint32_t body);

// body_check.c
bool sn_check_body_def(const sn_body_def *def, sn_error *error);
bool sn_check_pose(sn_transform pose, sn_error *error);
bool sn_refuse_vector(sn_vec3 v, float limit, const char *what, sn_error *error);
static inline bool sn_check_vector(sn_vec3 v, float limit, const char *what, sn_error *error)
{
    return (fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit) ||
           sn_refuse_vector(v, limit, what, error);
}
bool sn_check_range(float value, float low, float high, const char *what, sn_error *error);

// mass.c
void sn_weigh_body(sn_body *body);
// Zero along locked axes, and for a body that is not dynamic.
sn_vec3 sn_inverse_mass(const sn_body *body);
sn_mat3 sn_inverse_inertia(const sn_body *body, sn_vec3 moments);
// Stops what the body's type and locks forbid, and holds it to the speed limit.
void sn_restrict_velocity(sn_body *body);

// bounds.c
// Updates how far the body will get in the next step. True if it needs a new fattened box, which is then
// written.
bool sn_look_ahead(const sn_world *world, uint32_t body, sn_aabb *fat);
void sn_move_proxy(sn_world *world, uint32_t body, sn_aabb fat);
// Both of those, after its pose or velocity was set.
void sn_refit_body(sn_world *world, uint32_t body);
void sn_add_proxy(sn_world *world, uint32_t body);

// pairs.c
// Whether categories, groups and joints let the two meet.
bool sn_may_meet(const sn_world *world, uint32_t a, uint32_t b);
// And whether they make contacts, or one senses the other.
bool sn_may_pair(const sn_world *world, uint32_t a, uint32_t b);
void sn_add_new_pairs(sn_world *world);
// For two bodies that met in the last step, though their boxes may be apart. Makes it if need be.
sn_pair *sn_pair_in_passing(sn_world *world, uint32_t a, uint32_t b);
void sn_destroy_pair(sn_world *world, uint32_t link);
void sn_activate_pair(sn_world *world, uint32_t link);
void sn_deactivate_pair(sn_world *world, uint32_t link);
// Has every pair of the body looked at anew, and wakes what it touches if asked to.
void sn_disturb_pairs(sn_world *world, uint32_t body, bool wake);
// Drops the pairs that the body may no longer have, and looks for those that it now may.
void sn_refilter_pairs(sn_world *world, uint32_t body);
void sn_shield_changed(sn_world *world, uint32_t a, uint32_t b);

// patches.c
// Makes a patch of each manifold, with the impulses of the pair's present ones.
void sn_make_patches(const sn_world *world, const sn_pair *pair, const sn_shape_pair *shapes,
                     const sn_pair_contact *contact, sn_patch *patches);
int sn_count_patches(const sn_world *world, const sn_pair *pair);
// The pair has that many already.
void sn_store_patches(const sn_world *world, sn_pair *pair, const sn_patch *patches, int count);
void sn_resize_patches(sn_world *world, sn_pair *pair, int count);
float sn_pair_separation(const sn_world *world, const sn_pair *pair);
void sn_forget_contact_impulses(sn_world *world, uint32_t body);

// footholds.c
// Swaps points that bore load in the old patch into a new one of four points, in place of some that bore
// none.
void sn_keep_footholds(const sn_body *a, const sn_body *b, const sn_patch *old, sn_patch *patch);

// rockers.c
// Sets a new patch's levers ahead if a body rocks on it. If so, it serves for one step only.
bool sn_lead_rockers(const sn_world *world, const sn_pair *pair, sn_patch *patch);

// drag.c
// Gives a new patch its rolling resistance and surface velocity.
void sn_add_drag(const sn_body *a, const sn_body *b, sn_patch *patch);
// Keeps awake what the patch conveys, and returns its SN_PATCH_ features.
uint8_t sn_apply_drag(sn_world *world, const sn_pair *pair, const sn_patch *patch);

// overlaps.c
// For a body that may have been put inside another.
void sn_suspect_overlap(sn_world *world, uint32_t body);
// Whether the two will be drawn apart if their parts are interlocked.
bool sn_may_be_unsnagged(const sn_world *world, const sn_pair *pair);
// Before the solver, and after it but before the bodies move.
void sn_hide_overlaps(sn_step *step);
void sn_part_overlaps(const sn_step *step);

// impacts.c
// Before the solver, and after it but before the bodies move.
void sn_note_approaches(sn_step *step);
void sn_report_impacts(const sn_step *step);

// course.c
// The most that turning by this rotation vector changes the space that a body takes up.
float sn_sweep_of_turn(const sn_body *body, sn_vec3 turn);
// Describes the pair's shapes and how they will move. `course` must outlive what is returned. The
// margin and travel are the screening's.
sn_shape_pair sn_plot_course(const sn_step *step, const sn_pair *pair, float margin, float travel,
                             sn_course *course);
// Whether the dynamic body of a pair with the ground has no joints, and no contacts but that pair's.
bool sn_is_left_alone(const sn_world *world, const sn_pair *pair);
// Sets the course's `stray`, if the pair is a surface and a body that only it can push.
void sn_allow_flight(const sn_step *step, const sn_pair *pair, const sn_shape_pair *shapes,
                     sn_course *course);
// Forecasts hold only until a body's first bounce. Draws back the later ones, of the pairs at these places.
void sn_cancel_late_forecasts(const sn_step *step, const uint32_t *places, int count);

// floors.c
// The floors of other ground that may hide edges or sides of this pair's. Returns how many, of SN_MAX_FLOORS.
int sn_find_other_floors(const sn_world *world, const sn_pair *pair, bool is_only_ground, sn_floor *floors);
bool sn_find_patch_floor(const sn_world *world, const sn_pair *pair, const sn_patch *patch, sn_vec3 origin,
                         sn_floor *floor);

// contacts.c
void sn_update_manifolds(sn_step *step);

// constraints.c
void sn_list_constraints(sn_step *step);
bool sn_ask_filter(const sn_world *world, uint32_t a, uint32_t b, sn_vec3 towards_a);

// motion.c
void sn_move_bodies(sn_step *step);
// Whether a shift and a turn, both in metres, take it a good part of its own width.
bool sn_is_fast(const sn_body *body, sn_vec3 shift, float turn);

// continuous.c
// Takes a fast body back to its first impact with a static one. Unless `is_serial`, it returns false, and
// does nothing, when that needs the contact filter.
bool sn_sweep_body(const sn_world *world, uint32_t body, bool is_serial);
// Leaves a bullet, or a body that was knocked off its course, touching the first moving body that it met.
void sn_sweep_among_movers(sn_world *world, uint32_t body);
// Whether a centre went into the other body in the last step, as seen from that.
bool sn_center_enters(const sn_body *mover, const sn_body *other);
// Whether the body ran into the kinematic one, or was overtaken by it. The contact filter is not asked.
bool sn_hits_kinematic(const sn_world *world, uint32_t body, uint32_t kinematic);
// If so, it goes along with the kinematic one from the impact on. Returns whether it was moved.
bool sn_stop_at_kinematic(const sn_world *world, uint32_t body, uint32_t kinematic);

// kinematics.c
// A contact's levers are fixed for the step, so friction would take the rider of a turning body along the
// tangent. The contact's copy of that body is therefore accelerated, to follow the arc.
void sn_find_swerves(sn_step *step);
// Once all bodies have moved. The strays are those that have left the boxes by which their pairs were found.
void sn_sweep_against_kinematics(const sn_step *step, const uint32_t *strays, int stray_count);
// Against the kinematic bodies that it has pairs with, after it was moved once more.
void sn_sweep_lifted_body(sn_world *world, uint32_t body);
// A small body that a blow sets spinning can slip its contact with a dynamic one. If its centre has gone into
// a far wider one, that stops it as kinematic ground would.
void sn_stop_at_wider_bodies(sn_world *world, uint32_t body);

// trails.c
// Where a body's centre was at a fraction of the last step.
sn_vec3 sn_center_on_trail(const sn_world *world, const sn_body *body, float time);
// When in the last step it was knocked off its course; 0 if it was not, or if one knock does not explain it.
float sn_time_of_knock(const sn_world *world, const sn_body *body);
// When a first met b after `*time`, leaving out their turning. The normal points towards a.
bool sn_trails_meet(const sn_world *world, const sn_body *a, const sn_body *b, float *time, sn_vec3 *normal);
// Visits, by index, the bodies whose fattened boxes lie along the trail or the straight way between its ends,
// until the visitor returns false. Only a bullet visits moving bodies that are there by the hundred.
bool sn_visit_along_trail(const sn_world *world, const sn_body *body, sn_proxy_kind kinds,
                          sn_proxy_visitor *visit, void *user);

// surfaces.c
// Lifts each body whose centre has been pressed through a triangle, or into a kinematic solid, back out.
void sn_hold_above_surfaces(const sn_step *step);
// The share of the way at which a point passes the front of a triangle, or 1. All is in the surface's frame.
float sn_cross_surface(const sn_shape *surface, sn_vec3 from, sn_vec3 to, sn_vec3 *normal);

// touches.c
void sn_report_touches(sn_step *step);

// islands.c
// For each of the step's bodies, the lowest of its island. The first call in a step works them out.
const int32_t *sn_find_islands(sn_step *step);

// sleep.c
void sn_wake_body(sn_world *world, uint32_t body);
void sn_join_awake(sn_world *world, uint32_t body);
void sn_leave_awake(sn_world *world, uint32_t body);
void sn_put_island_to_sleep(sn_world *world, uint32_t body);
void sn_put_resting_islands_to_sleep(sn_step *step);

// joint_options.c
void sn_keep_joint_def(sn_heap *heap, sn_joint *joint, const sn_joint_def *def);
void sn_free_joint_def(sn_heap *heap, sn_joint *joint);
sn_joint_def sn_def_of_joint(const sn_joint *joint);

// joint.c, joint_tuning.c
void sn_remove_joint(sn_world *world, uint32_t joint);
void sn_break_overloaded_joints(sn_step *step);
// How a wheel's steering turns b's frame. The identity for other joints.
sn_quat sn_steering(const sn_joint_def *def);
void sn_tune_joint(const sn_world *world, sn_joint *joint);
// Converts its tuning and impulses from the substep of one refinement to that of another.
void sn_refine_joint(const sn_world *world, sn_joint *joint, int from, int to);
// Also forgets its impulses, as if it were new.
void sn_restart_joint(const sn_world *world, sn_joint *joint);
void sn_tune_all_joints(sn_world *world);

// What kinematic ground needs beyond static ground: it carries its riders round, and bodies are swept against
// it only once it has moved too. What counts is a body's speed as the ground sees it, so a rider is slow, and
// a body at rest may be fast.
#include "collision/part_pairs.h"
#include "core/jobs.h"
#include "core/scratch.h"
#include "physics/world.h"

#define FAR_WIDER 1.5f

enum { GRAIN = 64 };
enum { MAX_ROUNDS = 3 }; // for the faces of a corner

// Along the normal it depends on the curve of the ground, unless the rider moves as one with it.
static sn_vec3 swerve_under(const sn_body *rider, const sn_body *ground, sn_vec3 normal)
{
    sn_vec3 spin = ground->angular_velocity, velocity = sn_vec3_sub(rider->velocity, ground->velocity);
    sn_vec3 carried = sn_vec3_cross(spin, sn_vec3_sub(rider->center, ground->center)),
            swerve = sn_vec3_cross(spin, velocity);
    float slip =
        sn_vec3_distance_squared(rider->angular_velocity, spin) / (sn_vec3_length_squared(spin) + 1e-12f) +
        sn_vec3_distance_squared(velocity, carried) / (sn_vec3_length_squared(carried) + 1e-12f);
    return sn_vec3_add_scaled(swerve, normal, -sn_minf(slip, 1) * sn_vec3_dot(swerve, normal));
}

void sn_find_swerves(sn_step *step)
{
    const sn_world *world = step->world;
    if (step->body_count == step->awake_count)
        return;
    for (const sn_constraint *at = step->contacts.items, *end = at + step->contacts.count; at < end; at++) {
        int32_t copy = sn_maxi(at->a, at->b);
        if (copy < step->awake_count)
            continue;
        const sn_body *ground = &world->bodies.items[step->bodies[copy]],
                      *rider = &world->bodies.items[step->bodies[sn_mini(at->a, at->b)]];
        const sn_patch *patch = &world->patches.items[at->item];
        // A forecast has the levers of its impact already.
        if (sn_patch_separation(patch) > SN_TOUCH_DISTANCE || patch->source.time > 0 ||
            sn_vec3_equal(ground->angular_velocity, SN_VEC3_ZERO))
            continue;
        if (!step->swerves)
            step->swerves = SN_SCRATCH_NEW_ZEROED(world->context->scratch, sn_vec3, step->body_count);
        step->swerves[copy] = swerve_under(rider, ground, patch->normal);
    }
}

typedef struct screening {
    const sn_step *step;
    bool *hits; // by encounter
} screening;

// The last step of a kinematic body.
typedef struct passage {
    const sn_body *body;
    sn_placement before, after;
    sn_vec3 turn;
} passage;

// About its rotation vector.
static inline sn_vec3 last_turn(const sn_body *body)
{
    sn_quat turn = sn_quat_mul(body->rotation, sn_quat_inverse(body->previous.rotation));
    return sn_vec3_scale(sn_v3(turn.x, turn.y, turn.z), copysignf(2, turn.w));
}

static bool note_part(void *is_near, uint32_t part)
{
    (void)part;
    *(bool *)is_near = true;
    return false;
}

// Whether the body is fast as the ground sees it, and comes near one of its parts. Of one with joints only
// the centre is held out, which may then be near enough to creep in.
static bool needs_sweep(const sn_world *world, uint32_t index, const passage *ground)
{
    const sn_body *body = &world->bodies.items[index];
    sn_vec3 from = sn_unplace_point(&ground->before, sn_previous_center(body)),
            to = sn_unplace_point(&ground->after, body->center);
    sn_vec3 way = sn_vec3_sub(to, from);
    if (sn_graph_first(&world->joint_graph, index) == SN_NONE &&
        !sn_is_fast(body, sn_place_vector(&ground->after, way),
                    sn_sweep_of_turn(body, sn_vec3_sub(last_turn(body), ground->turn))))
        return false;
    // The ground's turn bends the way.
    float reach = body->max_extent + 0.5f * sn_vec3_length(way) * sn_vec3_length(ground->turn);
    bool is_near = false;
    sn_shape_query_parts(ground->body->shape, sn_aabb_grow(sn_aabb_include((sn_aabb){from, from}, to), reach),
                         note_part, &is_near);
    return is_near;
}

static void screen_encounters(void *data, int begin, int end, int worker)
{
    (void)worker;
    const screening *self = data;
    const sn_world *world = self->step->world;
    passage ground = {0};
    for (int i = begin; i < end; i++) {
        sn_encounter at = self->step->encounters[i];
        const sn_body *other = &world->bodies.items[at.kinematic];
        self->hits[i] = false;
        if (!sn_is_awake(world, at.body))
            continue;
        if (other != ground.body)
            ground = (passage){other, sn_placement_from(other->previous),
                               sn_placement_from(sn_pose_of(other)), last_turn(other)};
        self->hits[i] =
            needs_sweep(world, at.body, &ground) && sn_hits_kinematic(world, at.body, at.kinematic);
    }
}

// Being stopped by one, or lifted out of it, may have put the body through another.
static void stop_at_others(const sn_world *world, uint32_t index, uint32_t last)
{
    bool is_moved = true;
    for (int round = 0; is_moved && round < MAX_ROUNDS; round++) {
        is_moved = false;
        SN_FOR_EACH (end, &world->pair_graph, index) {
            uint32_t other = sn_graph_other(&world->pair_graph, end);
            if (other != last && world->marks.items[other].is_kinematic &&
                sn_stop_at_kinematic(world, index, other)) {
                last = other;
                is_moved = true;
            }
        }
    }
}

// The level has the last word, so what is crushed against it lets the kinematic body through.
static void stop(sn_world *world, uint32_t index, uint32_t kinematic)
{
    const sn_body *body = &world->bodies.items[index];
    sn_transform planned = sn_pose_of(body);
    if (!sn_stop_at_kinematic(world, index, kinematic))
        return;
    stop_at_others(world, index, kinematic);
    sn_sweep_body(world, index, true);
    sn_vec3 turn = sn_quat_to_rotation_vector(sn_quat_mul(body->rotation, sn_quat_inverse(planned.rotation)));
    world->marks.items[index].odometer +=
        sn_odometer_units(sn_vec3_distance(sn_transform_point(planned, body->local_center), body->center) +
                          sn_vec3_length(turn) * body->turn_reach);
    sn_disturb_pairs(world, index, false);
    sn_refit_body(world, index);
}

void sn_sweep_lifted_body(sn_world *world, uint32_t body)
{
    SN_FOR_EACH (end, &world->pair_graph, body) {
        uint32_t other = sn_graph_other(&world->pair_graph, end);
        if (world->marks.items[other].is_kinematic)
            stop(world, body, other);
    }
}

void sn_stop_at_wider_bodies(sn_world *world, uint32_t body)
{
    const sn_body *mover = &world->bodies.items[body];
    if (sn_graph_first(&world->joint_graph, body) != SN_NONE)
        return;
    SN_FOR_EACH (end, &world->pair_graph, body) {
        uint32_t index = sn_graph_other(&world->pair_graph, end);
        const sn_body *other = &world->bodies.items[index];
        if (world->marks.items[index].is_dynamic && other->max_extent > FAR_WIDER * mover->max_extent &&
            sn_center_enters(mover, other))
            stop(world, body, index);
    }
}

typedef struct stray {
    sn_world *world;
    uint32_t body;
} stray;

static bool meet_on_trail(void *user, uint32_t other)
{
    const stray *self = user;
    if (self->world->marks.items[other].is_kinematic)
        stop(self->world, self->body, other);
    return true;
}

void sn_sweep_against_kinematics(const sn_step *step, const uint32_t *strays, int stray_count)
{
    sn_world *world = step->world;
    screening self = {step, SN_SCRATCH_NEW(world->context->scratch, bool, step->encounter_count)};
    sn_jobs_for(world->context->jobs, step->encounter_count, GRAIN, screen_encounters, &self);
    for (int i = 0; i < step->encounter_count; i++)
        if (self.hits[i])
            stop(world, step->encounters[i].body, step->encounters[i].kinematic);
    for (int i = 0; i < stray_count; i++) {
        const sn_body *body = &world->bodies.items[strays[i]];
        if (body->type == SN_BODY_DYNAMIC && !body->sensor)
            sn_visit_along_trail(world, body, SN_PROXY_MOVING, meet_on_trail, &(stray){world, strays[i]});
    }
}

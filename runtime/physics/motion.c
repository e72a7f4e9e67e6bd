// Takes the solver's results back to the bodies, and follows them with their fattened boxes.
#include "collision/shape/shape.h"
#include "core/jobs.h"
#include "core/prefetch.h"
#include "core/scratch.h"
#include "physics/solver/solver.h"

#define SMALL_REACH 0.05f // metres from the centre: a smaller body must be slower to sleep

enum { GRAIN = 64 };

typedef enum chore { NOTHING, NEW_BOX, SERIAL_SWEEP, LOST } chore;

typedef struct motion {
    const sn_step *step;
    uint8_t *chores; // by place in the awake list
    sn_aabb *boxes;
    bool *may_pierce; // likewise
    uint32_t *strays;
    int stray_count;
} motion;

static void take_pose(sn_body *body, const sn_solver_body *solved)
{
    body->previous = sn_pose_of(body);
    body->previous_velocity = body->velocity;
    if (body->has_target) {
        body->position = body->target.position;
        body->rotation = body->target.rotation;
        body->center = sn_transform_point(body->target, body->local_center);
        body->velocity = body->angular_velocity = SN_VEC3_ZERO;
        body->has_target = false;
        return;
    }
    body->center = sn_vec3_add(body->center, solved->shift);
    if (!sn_vec3_equal(solved->spin, SN_VEC3_ZERO))
        body->rotation = sn_quat_normalize(sn_quat_mul(solved->turn, body->rotation));
    body->position = sn_vec3_sub(body->center, sn_quat_rotate(body->rotation, body->local_center));
    body->velocity = solved->velocity;
    body->angular_velocity = solved->angular_velocity;
    body->force = body->torque = SN_VEC3_ZERO;
}

static chore finish(const sn_world *world, uint32_t index, sn_aabb *fat)
{
    const sn_body *body = &world->bodies.items[index];
    if (!(sn_vec3_largest(sn_vec3_abs(body->position)) <= world->def.extent))
        return LOST;
    return sn_look_ahead(world, index, fat) ? NEW_BOX : NOTHING;
}

// Under gravity, the speeds of a scale model go as the root of its size.
static float sleep_speed_of(const sn_body *body)
{
    return body->max_extent < SMALL_REACH ? body->sleep_speed * sqrtf(body->max_extent / SMALL_REACH)
                                          : body->sleep_speed;
}

// Whether it may have gone where no contact was made for it. What is merely slowed stays on its way.
static bool is_knocked(const sn_step *step, const sn_body *body, sn_vec3 shift)
{
    float least = body->restitution > 0 ? 0.1f * body->min_extent
                                        : sn_maxf(0.25f * body->min_extent, SN_CONTACT_MARGIN);
    sn_vec3 planned = sn_vec3_scale(body->previous_velocity, step->dt);
    if (sn_vec3_distance_squared(shift, planned) < least * least)
        return false;
    sn_vec3 leaving = sn_vec3_scale(body->velocity, step->dt);
    float along =
        sn_clampf(sn_vec3_dot(leaving, planned) / sn_maxf(sn_vec3_length_squared(planned), 1e-12f), 0, 1);
    return sn_vec3_distance_squared(leaving, sn_vec3_scale(planned, along)) > least * least &&
           (body->restitution > 0 || sn_vec3_length_squared(leaving) > sn_vec3_length_squared(planned));
}

// A plank that slides is thin only across its way.
bool sn_is_fast(const sn_body *body, sn_vec3 shift, float turn)
{
    if (sn_vec3_length(shift) + turn <= 0.5f * body->min_extent)
        return false;
    if (body->shape->type != SN_SHAPE_BOX && body->shape->type != SN_SHAPE_CYLINDER)
        return true;
    sn_vec3 own = sn_vec3_abs(sn_quat_unrotate(body->rotation, shift));
    return sn_vec3_largest(sn_vec3_add_scaled(own, body->shape->convex.half, -0.5f)) + turn > 0;
}

static chore move_body(const sn_step *step, int place, sn_aabb *fat)
{
    const sn_world *world = step->world;
    uint32_t index = step->bodies[place];
    sn_body *body = &world->bodies.items[index];
    const sn_solver_body *solved = &step->solved[place];
    float shift = sn_vec3_length(solved->shift), spin = sn_vec3_length(solved->spin);
    float speed =
        sn_vec3_length(solved->velocity) + sn_vec3_length(solved->angular_velocity) * body->max_extent;
    if (!isfinite(shift + spin + speed + solved->turn.w))
        return LOST;
    take_pose(body, solved);
    if (speed > SN_MAX_SPEED || sn_vec3_length_squared(body->angular_velocity) > SN_MAX_SPEED * SN_MAX_SPEED)
        sn_restrict_velocity(body);

    float travel = shift + spin * body->turn_reach;
    world->marks.items[index].odometer += sn_odometer_units(travel) + 1;
    body->turn_odometer += sn_odometer_units(spin * body->turn_reach);
    float pace = sn_maxf(speed, 0.5f * (shift + spin * body->max_extent) / step->dt);
    bool is_still = body->can_sleep && pace <= (body->type == SN_BODY_DYNAMIC ? sleep_speed_of(body) : 0);
    body->still_time = is_still ? body->still_time + step->dt : 0;

    if (body->type != SN_BODY_DYNAMIC || body->sensor)
        return body->bullet ? SERIAL_SWEEP : finish(world, index, fat);
    sn_vec3 fall = sn_vec3_scale(world->def.gravity, body->gravity_scale * step->dt);
    body->is_supported = fabsf(sn_vec3_dot(sn_vec3_sub(body->velocity, body->previous_velocity), fall)) <
                         0.5f * sn_vec3_length_squared(fall);
    if (travel < 0.1f * body->min_extent && !body->bullet)
        return finish(world, index, fat);
    if (body->bullet || is_knocked(step, body, solved->shift) ||
        (sn_is_fast(body, solved->shift, sn_sweep_of_turn(body, solved->spin)) &&
         !sn_sweep_body(world, index, false)))
        return SERIAL_SWEEP;
    return finish(world, index, fat);
}

// Whether it has gone farther than it is thick.
static bool may_pierce(const sn_body *body, const sn_solver_body *solved)
{
    return sn_vec3_length_squared(solved->shift) > 4 * body->min_extent * body->min_extent &&
           body->type == SN_BODY_DYNAMIC && !body->sensor && !body->bullet;
}

static void move_range(void *data, int begin, int end, int worker)
{
    (void)worker;
    const motion *self = data;
    for (int place = begin; place < end; place++) {
        if (place + 4 < end)
            sn_prefetch(&self->step->world->bodies.items[self->step->bodies[place + 4]],
                        offsetof(sn_body, target));
        self->chores[place] = (uint8_t)move_body(self->step, place, &self->boxes[place]);
        self->may_pierce[place] = may_pierce(&self->step->world->bodies.items[self->step->bodies[place]],
                                             &self->step->solved[place]);
    }
}

// It stays where it last was inside the world.
static void lose(sn_world *world, uint32_t index)
{
    sn_body *body = &world->bodies.items[index];
    body->position = body->previous.position;
    body->rotation = body->previous.rotation;
    body->center = sn_transform_point(body->previous, body->local_center);
    body->velocity = body->angular_velocity = body->force = body->torque = SN_VEC3_ZERO;
    sn_disable_body(world, index);
    SN_FOR_EACH (end, &world->joint_graph, index)
        sn_restart_joint(world, &world->joints.items[sn_graph_value(&world->joint_graph, end)]);
    sn_report(world, (sn_physics_event){SN_EVENT_LOST}, index, SN_NONE);
}

static void sweep_in_turn(sn_step *step, uint32_t index)
{
    const sn_body *body = &step->world->bodies.items[index];
    if (body->bullet)
        step->bullets[step->bullet_count++] = index;
    if (body->type != SN_BODY_DYNAMIC || body->sensor)
        return;
    sn_sweep_among_movers(step->world, index);
    sn_sweep_body(step->world, index, true);
}

static void give_new_box(motion *self, int place)
{
    sn_world *world = self->step->world;
    uint32_t index = self->step->bodies[place];
    sn_vec3 center = world->bodies.items[index].center;
    if (!sn_aabb_contains(sn_broad_phase_boxes(world->broad_phase)[index], (sn_aabb){center, center}))
        self->strays[self->stray_count++] = index;
    sn_move_proxy(world, index, self->boxes[place]);
}

void sn_move_bodies(sn_step *step)
{
    sn_world *world = step->world;
    int count = world->awake.count;
    motion self = {step, SN_SCRATCH_NEW(world->context->scratch, uint8_t, count),
                   SN_SCRATCH_NEW(world->context->scratch, sn_aabb, count),
                   SN_SCRATCH_NEW(world->context->scratch, bool, count),
                   SN_SCRATCH_NEW(world->context->scratch, uint32_t, count)};
    sn_jobs_for(world->context->jobs, count, GRAIN, move_range, &self);

    step->bullets = SN_SCRATCH_NEW(world->context->scratch, uint32_t, count);
    bool is_any_left = false;
    for (int place = 0; place < count; place++) {
        if (self.chores[place] == NEW_BOX)
            give_new_box(&self, place);
        is_any_left |= self.chores[place] > NEW_BOX;
    }
    for (int place = 0; place < count && is_any_left; place++) {
        uint32_t body = step->bodies[place];
        if (self.chores[place] == SERIAL_SWEEP) {
            sweep_in_turn(step, body);
            self.chores[place] = (uint8_t)finish(world, body, &self.boxes[place]);
            if (self.chores[place] == NEW_BOX)
                give_new_box(&self, place);
        }
        if (self.chores[place] == LOST)
            lose(world, body);
    }
    for (int place = 0; place < count; place++)
        if (self.may_pierce[place] && self.chores[place] != LOST)
            sn_stop_at_wider_bodies(world, step->bodies[place]);
    sn_sweep_against_kinematics(step, self.strays, self.stray_count);
    sn_hold_above_surfaces(step);
}

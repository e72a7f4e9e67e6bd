// Continuous collision. Forecast contacts stop most fast bodies inside the solver; one that still went into
// or through something is put back where it first touched, with its velocity, and meets it in the next step.
#include "physics/world.h"

#define CENTER_CLEARANCE 0.5f // of a body's least half extent
#define STALLED 1e-3f         // of a step

enum { MAX_SLIDES = 3 }; // for the faces of a corner

typedef struct sweeping {
    const sn_world *world;
    uint32_t index;
    const sn_body *body;
    sn_sweep sweep;
    float start, fraction; // of the step: when the search begins, and the first impact so far
    uint32_t other;        // of that impact
    bool is_serial;
    sn_vec3 normal; // of that impact, out of the other body
} sweeping;

static sn_sweep sweep_of(const sn_body *body)
{
    return (sn_sweep){body->local_center, sn_previous_center(body), body->center, body->previous.rotation,
                      body->rotation};
}

// The spin turns back with the body. A rod's fast roll would else become a swing, with far more energy.
static void put_at(sn_body *body, sn_transform pose)
{
    if (sn_vec3_smallest(body->moments) < sn_vec3_largest(body->moments) && !(body->locks & SN_LOCK_ROTATION))
        body->angular_velocity =
            sn_quat_rotate(pose.rotation, sn_quat_unrotate(body->rotation, body->angular_velocity));
    body->position = pose.position;
    body->rotation = pose.rotation;
    body->center = sn_transform_point(pose, body->local_center);
}

static const sn_pair *pair_with(const sweeping *self, uint32_t other)
{
    uint32_t link = sn_graph_find(&self->world->pair_graph, self->index, other);
    return link == SN_NONE ? NULL : sn_pair_at_link(self->world, link);
}

// False if the contact filter would have to be asked, and may not be.
static bool take_impact(sweeping *self, uint32_t other, float fraction, sn_vec3 normal)
{
    const sn_world *world = self->world;
    if ((self->body->wants | world->bodies.items[other].wants) & SN_WANT_FILTER) {
        const sn_pair *pair = pair_with(self, other);
        if (!self->is_serial || (pair && (pair->flags & SN_PAIR_PASSING)) ||
            !sn_ask_filter(world, self->index, other, normal))
            return self->is_serial;
    }
    self->fraction = fraction;
    self->other = other;
    self->normal = normal;
    return true;
}

static bool try_sweep(void *user, uint32_t index)
{
    sweeping *self = user;
    const sn_body *other = &self->world->bodies.items[index];
    if (other->sensor || !sn_may_pair(self->world, self->index, index))
        return true;
    sn_sweep sweep = sweep_of(other);
    sn_impact impact;
    return !sn_shape_time_of_impact(self->body->shape, &self->sweep, other->shape, &sweep, self->fraction,
                                    &impact) ||
           take_impact(self, index, impact.fraction, impact.normal);
}

// The share of the way at which a point enters a body, taken where that is now, or 1.
static float entry_of(const sn_body *other, sn_vec3 from, sn_vec3 to, sn_vec3 *normal)
{
    if (!sn_shape_is_solid(other->shape)) {
        sn_transform pose = sn_pose_of(other);
        float share = sn_cross_surface(other->shape, sn_transform_unpoint(pose, from),
                                       sn_transform_unpoint(pose, to), normal);
        *normal = sn_quat_rotate(pose.rotation, *normal);
        return share;
    }
    sn_vec3 way = sn_vec3_sub(to, from);
    sn_ray ray = {from, sn_vec3_normalize_or(way, SN_VEC3_Y), sn_vec3_length(way)};
    sn_shape_hit hit;
    if (ray.length == 0 || !sn_shape_raycast(other->shape, sn_pose_of(other), ray, &hit))
        return 1;
    *normal = hit.normal;
    return hit.distance / ray.length;
}

static bool try_center(void *user, uint32_t index)
{
    sweeping *self = user;
    const sn_body *other = &self->world->bodies.items[index];
    if (other->sensor || !sn_may_pair(self->world, self->index, index))
        return true;
    sn_vec3 normal = SN_VEC3_ZERO;
    float share = entry_of(other, self->sweep.center_start, self->body->center, &normal);
    return share >= self->fraction || take_impact(self, index, share, normal);
}

// Its joints would be torn open by all that a body lost of its step. So one that has joints keeps its turn
// and its way along what it meets, and only its centre is held out. Contacts do the rest in the next step.
// It meets the kinematic body, or the static ones for SN_NONE.
static bool slide_center(sweeping *self, sn_body *mover, uint32_t kinematic)
{
    sn_vec3 start = self->sweep.center_start;
    for (int slides = 0; slides <= MAX_SLIDES; slides++) {
        self->fraction = 1;
        if (kinematic != SN_NONE)
            try_center(self, kinematic);
        else if (!sn_visit_along_trail(self->world, mover, SN_PROXY_STATIC, try_center, self))
            return false;
        if (self->fraction == 1)
            return true;
        float depth = (1 - self->fraction) * sn_vec3_dot(sn_vec3_sub(start, mover->center), self->normal);
        sn_shift_body(mover, sn_vec3_scale(self->normal, depth + CENTER_CLEARANCE * mover->min_extent));
    }
    sn_shift_body(mover, sn_vec3_sub(start, mover->center));
    return true;
}

// The centre of a compound may be outside it.
static bool may_slide(const sn_world *world, uint32_t body)
{
    const sn_body *mover = &world->bodies.items[body];
    SN_FOR_EACH (end, &world->joint_graph, body)
        return !mover->bullet && mover->shape->type != SN_SHAPE_COMPOUND;
    return false;
}

bool sn_sweep_body(const sn_world *world, uint32_t body, bool is_serial)
{
    sn_body *mover = &world->bodies.items[body];
    sweeping self = {world, body, mover, sweep_of(mover), 0, 1, SN_NONE, is_serial};
    if (may_slide(world, body))
        return slide_center(&self, mover, SN_NONE);
    if (!sn_visit_along_trail(world, mover, SN_PROXY_STATIC, try_sweep, &self))
        return false;
    // One that cannot start would be held there in every step, while its speed grew.
    if (self.fraction < STALLED && sn_shape_is_convex(mover->shape))
        return slide_center(&self, mover, SN_NONE);
    if (self.fraction < 1)
        put_at(mover, sn_sweep_transform(&self.sweep, self.fraction));
    return true;
}

// Whether the solver has kept the two apart.
static bool is_in_hand(const sn_world *world, const sn_pair *pair)
{
    for (uint32_t at = pair ? pair->patch : SN_NONE; at != SN_NONE; at = world->patches.items[at].next)
        if (!world->patches.items[at].source.is_missed || world->patches.items[at].step_impulse > 0)
            return true;
    return false;
}

static bool try_trail(void *user, uint32_t index)
{
    sweeping *self = user;
    const sn_world *world = self->world;
    const sn_body *other = &world->bodies.items[index];
    float time = self->start;
    sn_vec3 normal;
    if (!other->sensor && sn_may_pair(world, self->index, index) &&
        !is_in_hand(world, pair_with(self, index)) &&
        sn_trails_meet(world, self->body, other, &time, &normal) && time < self->fraction)
        take_impact(self, index, time, normal);
    return true;
}

// From the impact on it goes along with the other body, so that they still touch when the step ends.
static void sweep_knocked(sweeping *self, sn_body *mover)
{
    const sn_world *world = self->world;
    self->start = sn_time_of_knock(world, mover);
    sn_visit_along_trail(world, mover, SN_PROXY_MOVING, try_trail, self);
    if (self->other == SN_NONE)
        return;
    const sn_body *other = &world->bodies.items[self->other];
    sn_vec3 offset = sn_vec3_sub(sn_center_on_trail(world, mover, self->fraction),
                                 sn_center_on_trail(world, other, self->fraction));
    sn_shift_body(mover, sn_vec3_sub(sn_vec3_add(other->center, offset), mover->center));
}

// Puts the mover where it was at the impact, as seen from the other body.
static void carry_from_impact(const sweeping *self, sn_body *mover, sn_transform other_met)
{
    sn_transform met = sn_sweep_transform(&self->sweep, self->fraction);
    sn_transform carried = sn_transform_mul(sn_pose_of(&self->world->bodies.items[self->other]),
                                            sn_transform_relative(other_met, met));
    put_at(mover, (sn_transform){carried.position, sn_quat_normalize(carried.rotation)});
}

// As for a knocked body, but of two bullets neither takes the other along.
static void sweep_bullet(sweeping *self, sn_body *mover)
{
    const sn_world *world = self->world;
    sn_visit_along_trail(world, mover, SN_PROXY_MOVING, try_sweep, self);
    // What has swept past it may have left its box behind.
    SN_FOR_EACH (end, &world->pair_graph, self->index) {
        uint32_t other = sn_graph_other(&world->pair_graph, end);
        if (sn_is_awake(world, other))
            try_sweep(self, other);
    }
    if (self->other == SN_NONE)
        return;
    sn_body *other = &world->bodies.items[self->other];
    sn_sweep other_sweep = sweep_of(other);
    sn_transform other_met = sn_sweep_transform(&other_sweep, self->fraction);
    if (other->bullet && other->type == SN_BODY_DYNAMIC && sn_is_awake(world, self->other))
        put_at(other, other_met);
    carry_from_impact(self, mover, other_met);
}

void sn_sweep_among_movers(sn_world *world, uint32_t body)
{
    sn_body *mover = &world->bodies.items[body];
    sweeping self = {world, body, mover, sweep_of(mover), 0, 1, SN_NONE, true};
    sn_vec3 planned = mover->center;
    if (mover->bullet)
        sweep_bullet(&self, mover);
    else
        sweep_knocked(&self, mover);
    if (self.other == SN_NONE)
        return;
    world->marks.items[body].odometer += sn_odometer_units(sn_vec3_distance(planned, mover->center));
    sn_disturb_pairs(world, body, false);
    sn_refit_body(world, self.other);
}

// Where a point would be if it had gone along with the body in the last step.
static sn_vec3 carried_by(const sn_body *body, sn_vec3 point)
{
    return sn_transform_point(sn_pose_of(body), sn_transform_unpoint(body->previous, point));
}

bool sn_center_enters(const sn_body *mover, const sn_body *other)
{
    sn_vec3 normal;
    return entry_of(other, carried_by(other, sn_previous_center(mover)), mover->center, &normal) < 1;
}

bool sn_hits_kinematic(const sn_world *world, uint32_t body, uint32_t kinematic)
{
    const sn_body *mover = &world->bodies.items[body], *other = &world->bodies.items[kinematic];
    if (may_slide(world, body))
        return sn_center_enters(mover, other);
    sn_sweep sweep = sweep_of(mover), other_sweep = sweep_of(other);
    sn_impact impact;
    return sn_shape_time_of_impact(mover->shape, &sweep, other->shape, &other_sweep, 1, &impact);
}

bool sn_stop_at_kinematic(const sn_world *world, uint32_t body, uint32_t kinematic)
{
    sn_body *mover = &world->bodies.items[body];
    const sn_body *other = &world->bodies.items[kinematic];
    sweeping self = {world, body, mover, sweep_of(mover), 0, 1, SN_NONE, true};
    if (may_slide(world, body)) {
        self.sweep.center_start = carried_by(other, self.sweep.center_start);
        slide_center(&self, mover, kinematic);
        return self.other != SN_NONE;
    }
    try_sweep(&self, kinematic);
    if (self.other == SN_NONE)
        return false;
    sn_sweep other_sweep = sweep_of(other);
    carry_from_impact(&self, mover, sn_sweep_transform(&other_sweep, self.fraction));
    return true;
}

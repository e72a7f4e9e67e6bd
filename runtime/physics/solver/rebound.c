#include "physics/solver/rebound.h"

#define TOGETHER 1e-3f // metres: points that are this near when the first one strikes, strike with it
#define SETTLED 1e-6f  // of the impulse: what is left over would spin a body that lands flat

enum { ITERATIONS = 64 };

// The spin that a moment gives. The inertia has turned with the body since the step began, unless axes are
// locked, which are the world's, or it is a rod, whose axes swing with it.
static sn_vec3 turn_by(const sn_blow *self, int side, sn_vec3 moment)
{
    const sn_solver_body *body = self->bodies[side];
    const float *m = body->inverse_inertia;
    if (self->indices[side] < 0)
        return SN_VEC3_ZERO;
    const sn_step *step = self->solver->step;
    bool is_locked = step->world->bodies.items[step->bodies[self->indices[side]]].locks & SN_LOCK_ROTATION;
    bool is_rod =
        self->solver->body_blocks[self->indices[side] / SN_LANES].rods >> self->indices[side] % SN_LANES & 1;
    sn_quat turn = is_locked || is_rod ? SN_QUAT_IDENTITY : body->turn;
    sn_mat3 inverse = {{m[0], m[3], m[4]}, {m[3], m[1], m[5]}, {m[4], m[5], m[2]}};
    return sn_quat_rotate(turn, sn_mat3_apply(inverse, sn_quat_unrotate(turn, moment)));
}

static sn_vec3 anchor_on(const sn_blow *self, int side, sn_vec3 anchor)
{
    return side ? sn_vec3_add(anchor, self->patch->center_offset) : anchor;
}

// Of b's point, seen from a's.
static sn_vec3 relative_velocity(const sn_blow *self, sn_vec3 anchor)
{
    const sn_solver_body *a = self->bodies[0], *b = self->bodies[1];
    return sn_vec3_sub(sn_vec3_add(sn_vec3_add(b->velocity, self->patch->surface_velocity),
                                   sn_vec3_cross(b->angular_velocity, anchor_on(self, 1, anchor))),
                       sn_vec3_add(a->velocity, sn_vec3_cross(a->angular_velocity, anchor)));
}

static float separation_now(const sn_blow *self, int point)
{
    const sn_solver_body *a = self->bodies[0], *b = self->bodies[1];
    sn_vec3 anchor = self->patch->points[point].anchor;
    sn_vec3 moved = sn_vec3_sub(sn_vec3_add(b->shift, sn_vec3_cross(b->spin, anchor_on(self, 1, anchor))),
                                sn_vec3_add(a->shift, sn_vec3_cross(a->spin, anchor)));
    return self->patch->points[point].separation + sn_vec3_dot(moved, self->patch->normal);
}

// Zero where locked axes leave the point next to no freedom: it could get away only at a wild speed along the
// others.
static float mass_at(const sn_blow *self, sn_vec3 anchor, sn_vec3 direction)
{
    float inverse = 0, a = self->bodies[0]->lightness, b = self->bodies[1]->lightness;
    for (int side = 0; side < 2; side++) {
        sn_vec3 lever = sn_vec3_cross(anchor_on(self, side, anchor), direction);
        inverse += sn_vec3_dot(direction, sn_vec3_mul(self->bodies[side]->inverse_mass, direction)) +
                   sn_vec3_dot(lever, turn_by(self, side, lever));
    }
    return inverse > SN_LEAST_GIVE * (a > 0 && b > 0 ? sn_minf(a, b) : a + b) ? 1 / inverse : 0;
}

static void add_to_lane(sn_lane_floats *to, int lane, sn_vec3 v)
{
    to[0][lane] += v.x;
    to[1][lane] += v.y;
    to[2][lane] += v.z;
}

// It goes into the free velocity too, or it would be carried into the next substep like a resting load.
static void apply_impulse(const sn_blow *self, sn_vec3 anchor, sn_vec3 on_b)
{
    for (int side = 0; side < 2; side++) {
        int32_t index = self->indices[side];
        if (index < 0)
            continue;
        sn_solver_body *body = self->bodies[side];
        sn_vec3 impulse = side ? on_b : sn_vec3_negate(on_b);
        sn_vec3 linear = sn_vec3_mul(body->inverse_mass, impulse);
        sn_vec3 angular = turn_by(self, side, sn_vec3_cross(anchor_on(self, side, anchor), impulse));
        body->velocity = sn_vec3_add(body->velocity, linear);
        body->angular_velocity = sn_vec3_add(body->angular_velocity, angular);
        add_to_lane(self->solver->body_blocks[index / SN_LANES].free_velocity, index % SN_LANES, linear);
        add_to_lane(self->solver->body_blocks[index / SN_LANES].free_angular_velocity, index % SN_LANES,
                    angular);
    }
}

// The speed that forces add to the approach in one substep.
static float pull_together(const sn_blow *self)
{
    sn_vec3 kicks[2] = {0};
    for (int side = 0; side < 2; side++) {
        if (self->indices[side] < 0)
            continue;
        const sn_body_block *block = &self->solver->body_blocks[self->indices[side] / SN_LANES];
        int lane = self->indices[side] % SN_LANES;
        kicks[side] = sn_v3(block->kick[0][lane], block->kick[1][lane], block->kick[2][lane]);
    }
    return sn_vec3_dot(sn_vec3_sub(kicks[0], kicks[1]), self->patch->normal);
}

// When and how fast a point will strike. Stored speeds lag half a substep behind positions.
typedef struct arrival {
    float time; // INFINITY if it does not bounce within the reach
    float speed;
    float approach; // as stored
} arrival;

static arrival arrival_of(const sn_blow *self, int point)
{
    float approach =
        -sn_vec3_dot(relative_velocity(self, self->patch->points[point].anchor), self->patch->normal);
    if (approach < SN_MIN_BOUNCE_SPEED)
        return (arrival){INFINITY};
    float pull = pull_together(self), gap = sn_maxf(separation_now(self, point), 0);
    if (gap > (approach + pull) * self->reach + SN_CLOSED_GAP)
        return (arrival){INFINITY};
    float inward = approach + pull / 2,
          speed = sqrtf(sn_maxf(inward * inward + 2 * pull / self->solver->h * gap, 0));
    return (arrival){gap > 0 ? 2 * gap / (inward + speed) : 0, speed, approach};
}

typedef struct rebound {
    float targets[SN_MANIFOLD_MAX_POINTS]; // parting speeds; 0 for a point that does not bounce
    sn_vec3 center;                        // of those that do
    int count;
    float impulses[SN_MANIFOLD_MAX_POINTS], load;
    sn_vec3 grip;
} rebound;

static void reach_targets(const sn_blow *self, rebound *result)
{
    const sn_patch *patch = self->patch;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        float changed = 0;
        for (int i = 0; i < patch->point_count; i++) {
            if (result->targets[i] <= 0)
                continue;
            sn_vec3 anchor = patch->points[i].anchor;
            float shortfall =
                result->targets[i] - sn_vec3_dot(relative_velocity(self, anchor), patch->normal);
            float change = sn_maxf(shortfall * mass_at(self, anchor, patch->normal), -result->impulses[i]);
            result->impulses[i] += change;
            result->load += change;
            changed += fabsf(change);
            apply_impulse(self, anchor, sn_vec3_scale(patch->normal, change));
        }
        sn_vec3 slip = sn_vec3_reject(relative_velocity(self, result->center), patch->normal),
                old = result->grip;
        sn_vec3 grip = sn_vec3_add_scaled(old, slip, -mass_at(self, result->center, sn_vec3_normalize(slip)));
        result->grip = sn_vec3_clamp_length(grip, patch->friction * result->load);
        apply_impulse(self, result->center, sn_vec3_sub(result->grip, old));
        if (changed + sn_vec3_distance(result->grip, old) <= SETTLED * result->load)
            break;
    }
}

// The impulses' work if the bodies kept these velocities. The mean of before and after is the energy gained.
static float work_of(const sn_blow *self, const rebound *result)
{
    float work = sn_vec3_dot(result->grip, relative_velocity(self, result->center));
    for (int i = 0; i < self->patch->point_count; i++)
        work += result->impulses[i] *
                sn_vec3_dot(self->patch->normal, relative_velocity(self, self->patch->points[i].anchor));
    return work;
}

// Newton's rule can create energy: with friction, or when locked axes keep the points from all parting at
// their own speeds. The impulses are then cut back until they return the share of the energy that the
// restitution stands for.
static void forbid_gain(const sn_blow *self, float work_before, rebound *result)
{
    float work_after = work_of(self, result);
    if (work_after <=
        sn_maxf(-1.001f * work_before, work_before) + 3 * fabsf(pull_together(self)) * result->load)
        return;
    float excess =
        1 - sn_clampf((1 + self->patch->restitution) * work_before / (work_before - work_after), 0, 1);
    apply_impulse(self, result->center, sn_vec3_scale(result->grip, -excess));
    for (int i = 0; i < self->patch->point_count; i++)
        apply_impulse(self, self->patch->points[i].anchor,
                      sn_vec3_scale(self->patch->normal, -excess * result->impulses[i]));
    result->load *= 1 - excess;
}

// Moves the bodies by their velocities, forwards to the impact or back from it.
static void coast(const sn_blow *self, float time)
{
    for (int side = 0; side < 2 && time != 0; side++) {
        sn_solver_body *body = self->bodies[side];
        sn_vec3 turn = sn_vec3_scale(body->angular_velocity, time);
        body->shift = sn_vec3_add_scaled(body->shift, body->velocity, time);
        body->spin = sn_vec3_add(body->spin, turn);
        body->turn = sn_quat_mul(sn_quat_from_rotation_vector(turn), body->turn);
    }
}

float sn_time_of_blow(const sn_blow *self)
{
    float first = INFINITY;
    for (int i = 0; i < self->patch->point_count; i++)
        first = sn_minf(first, arrival_of(self, i).time);
    return first;
}

float sn_speed_of_blow(const sn_blow *self)
{
    arrival first = {INFINITY};
    for (int i = 0; i < self->patch->point_count; i++) {
        arrival at = arrival_of(self, i);
        first = at.time < first.time ? at : first;
    }
    return first.speed;
}

float sn_rebound(const sn_blow *self)
{
    const sn_patch *patch = self->patch;
    float first = sn_time_of_blow(self);
    rebound result = {0};
    for (int i = 0; i < patch->point_count; i++) {
        arrival at = arrival_of(self, i);
        if (at.time < INFINITY && (at.time - first) * at.speed <= TOGETHER)
            result.targets[i] = (1 + patch->restitution) * at.speed - at.approach;
        result.center = sn_vec3_add_scaled(result.center, patch->points[i].anchor, result.targets[i] > 0);
        result.count += result.targets[i] > 0;
    }
    if (result.count == 0)
        return 0;
    result.center = sn_vec3_scale(result.center, 1 / (float)result.count);
    coast(self, first);
    sn_solver_body before[2] = {*self->bodies[0], *self->bodies[1]};
    reach_targets(self, &result);
    forbid_gain(self, work_of(&(sn_blow){.patch = self->patch, .bodies = {&before[0], &before[1]}}, &result),
                &result);
    coast(self, -first);
    return result.load;
}

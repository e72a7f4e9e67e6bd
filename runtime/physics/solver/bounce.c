// Restitution, by Newton's rule, before the substep in which two bodies would meet. Going over the
// patches until none closes fast lets a knock travel down a row of balls. Few patches bounce, so this is
// scalar.
#include "physics/solver/solver.h"

#define MIN_BOUNCE_SPEED 0.3f // m/s: slower things come to rest

enum { MAX_SWEEPS = 32, SWEEP_BUDGET = 4096, ITERATIONS = 12 };

typedef struct impact {
    const sn_solver *solver;
    sn_patch *patch;
    int32_t indices[2];
    sn_solver_body *bodies[2];
} impact;

static sn_vec3 turn_by(const sn_solver_body *body, sn_vec3 moment)
{
    const float *m = body->inverse_inertia;
    return sn_mat3_apply((sn_mat3){{m[0], m[3], m[4]}, {m[3], m[1], m[5]}, {m[4], m[5], m[2]}}, moment);
}

static sn_vec3 anchor_on(const impact *self, int side, sn_vec3 anchor)
{
    return side ? sn_vec3_add(anchor, self->patch->center_offset) : anchor;
}

// Of b's point, seen from a's.
static sn_vec3 relative_velocity(const impact *self, sn_vec3 anchor)
{
    const sn_solver_body *a = self->bodies[0], *b = self->bodies[1];
    return sn_vec3_sub(sn_vec3_add(sn_vec3_add(b->velocity, self->patch->surface_velocity),
                                   sn_vec3_cross(b->angular_velocity, anchor_on(self, 1, anchor))),
                       sn_vec3_add(a->velocity, sn_vec3_cross(a->angular_velocity, anchor)));
}

static float separation_now(const impact *self, int point)
{
    const sn_solver_body *a = self->bodies[0], *b = self->bodies[1];
    sn_vec3 anchor = self->patch->points[point].anchor;
    sn_vec3 moved = sn_vec3_sub(sn_vec3_add(b->shift, sn_vec3_cross(b->spin, anchor_on(self, 1, anchor))),
                                sn_vec3_add(a->shift, sn_vec3_cross(a->spin, anchor)));
    return self->patch->points[point].separation + sn_vec3_dot(moved, self->patch->normal);
}

// Zero where locked axes leave the point next to no freedom: it could get away only at a wild speed along the
// others.
static float mass_at(const impact *self, sn_vec3 anchor, sn_vec3 direction)
{
    float inverse = 0, a = self->bodies[0]->lightness, b = self->bodies[1]->lightness;
    for (int side = 0; side < 2; side++) {
        sn_vec3 lever = sn_vec3_cross(anchor_on(self, side, anchor), direction);
        inverse += sn_vec3_dot(direction, sn_vec3_mul(self->bodies[side]->inverse_mass, direction)) +
                   sn_vec3_dot(lever, turn_by(self->bodies[side], lever));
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
static void apply_impulse(const impact *self, sn_vec3 anchor, sn_vec3 on_b)
{
    for (int side = 0; side < 2; side++) {
        int32_t index = self->indices[side];
        if (index < 0)
            continue;
        sn_solver_body *body = self->bodies[side];
        sn_vec3 impulse = side ? on_b : sn_vec3_negate(on_b);
        sn_vec3 linear = sn_vec3_mul(body->inverse_mass, impulse);
        sn_vec3 angular = turn_by(body, sn_vec3_cross(anchor_on(self, side, anchor), impulse));
        body->velocity = sn_vec3_add(body->velocity, linear);
        body->angular_velocity = sn_vec3_add(body->angular_velocity, angular);
        add_to_lane(self->solver->body_blocks[index / SN_LANES].free_velocity, index % SN_LANES, linear);
        add_to_lane(self->solver->body_blocks[index / SN_LANES].free_angular_velocity, index % SN_LANES,
                    angular);
    }
}

// The speed that forces add to the approach in one substep.
static float pull_together(const impact *self)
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

// The parting speed for a point, or 0 if it does not bounce now. The bodies turn back up to a substep early,
// so this is the speed that they would have on coming back to this gap. Stored speeds lag half a substep
// behind positions.
static float rebound_speed(const impact *self, int point)
{
    float approach =
        -sn_vec3_dot(relative_velocity(self, self->patch->points[point].anchor), self->patch->normal);
    if (approach < MIN_BOUNCE_SPEED)
        return 0;
    float h = self->solver->h, pull = pull_together(self), gap = sn_maxf(separation_now(self, point), 0);
    if (gap > (approach + pull) * h)
        return 0;
    float fall = 2 * pull / h * gap, inward = approach + pull / 2, e = self->patch->restitution;
    float outward_squared = e * e * (inward * inward + fall) - fall;
    return outward_squared > 0 ? sqrtf(outward_squared) + pull / 2 : 0;
}

typedef struct rebound {
    float targets[SN_MANIFOLD_MAX_POINTS]; // parting speeds; 0 for a point that does not bounce
    sn_vec3 center;                        // of those that do
    int count;
    float impulses[SN_MANIFOLD_MAX_POINTS], load;
    sn_vec3 grip;
} rebound;

static void reach_targets(const impact *self, rebound *result)
{
    const sn_patch *patch = self->patch;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        for (int i = 0; i < patch->point_count; i++) {
            if (result->targets[i] <= 0)
                continue;
            sn_vec3 anchor = patch->points[i].anchor;
            float shortfall =
                result->targets[i] - sn_vec3_dot(relative_velocity(self, anchor), patch->normal);
            float change = sn_maxf(shortfall * mass_at(self, anchor, patch->normal), -result->impulses[i]);
            result->impulses[i] += change;
            result->load += change;
            apply_impulse(self, anchor, sn_vec3_scale(patch->normal, change));
        }
        sn_vec3 slip = sn_vec3_reject(relative_velocity(self, result->center), patch->normal),
                old = result->grip;
        if (result->count == 1 && (patch->friction == 0 || sn_vec3_length_squared(slip) < 1e-10f))
            break;
        sn_vec3 grip = sn_vec3_add_scaled(old, slip, -mass_at(self, result->center, sn_vec3_normalize(slip)));
        result->grip = sn_vec3_clamp_length(grip, patch->friction * result->load);
        apply_impulse(self, result->center, sn_vec3_sub(result->grip, old));
    }
}

// The impulses' work if the bodies kept these velocities. The mean of before and after is the energy gained.
static float work_of(const impact *self, const rebound *result)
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
static void forbid_gain(const impact *self, float work_before, rebound *result)
{
    float work_after = work_of(self, result);
    if (work_after <= sn_maxf(-1.001f * work_before, work_before) + fabsf(pull_together(self)) * result->load)
        return;
    float excess =
        1 - sn_clampf((1 + self->patch->restitution) * work_before / (work_before - work_after), 0, 1);
    apply_impulse(self, result->center, sn_vec3_scale(result->grip, -excess));
    for (int i = 0; i < self->patch->point_count; i++)
        apply_impulse(self, self->patch->points[i].anchor,
                      sn_vec3_scale(self->patch->normal, -excess * result->impulses[i]));
    result->load *= 1 - excess;
}

static bool bounce(const impact *self)
{
    sn_patch *patch = self->patch;
    rebound result = {0};
    for (int i = 0; i < patch->point_count; i++) {
        result.targets[i] = rebound_speed(self, i);
        result.center = sn_vec3_add_scaled(result.center, patch->points[i].anchor, result.targets[i] > 0);
        result.count += result.targets[i] > 0;
    }
    if (result.count == 0)
        return false;
    result.center = sn_vec3_scale(result.center, 1 / (float)result.count);
    sn_solver_body before[2] = {*self->bodies[0], *self->bodies[1]};
    reach_targets(self, &result);
    forbid_gain(self, work_of(&(impact){.patch = patch, .bodies = {&before[0], &before[1]}}, &result),
                &result);
    patch->bounce_impulse += result.load;
    return result.load > 0;
}

void sn_bounce(const sn_solver *solver)
{
    const sn_step *step = solver->step;
    sn_solver_body ground = {0};
    bool any_bounced = step->bouncy.count > 0;
    for (int sweep = 0; any_bounced && sweep < sn_clampi(SWEEP_BUDGET / step->bouncy.count, 1, MAX_SWEEPS);
         sweep++) {
        any_bounced = false;
        for (int n = 0; n < step->bouncy.count; n++) {
            const sn_constraint *at = &step->bouncy.items[n];
            impact self = {
                solver,
                &step->world->patches.items[at->item],
                {at->a, at->b},
                {at->a < 0 ? &ground : &step->solved[at->a], at->b < 0 ? &ground : &step->solved[at->b]}};
            any_bounced |= bounce(&self);
        }
    }
}

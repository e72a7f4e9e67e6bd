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
    return sn_vec3_sub(
        sn_vec3_add(b->velocity, sn_vec3_cross(b->angular_velocity, anchor_on(self, 1, anchor))),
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

static float mass_at(const impact *self, sn_vec3 anchor, sn_vec3 direction)
{
    float inverse = 0, least = 0;
    for (int side = 0; side < 2; side++) {
        sn_vec3 lever = sn_vec3_cross(anchor_on(self, side, anchor), direction);
        least += 0.01f * sn_vec3_largest(self->bodies[side]->inverse_mass); // against a locked axis
        inverse += sn_vec3_dot(direction, sn_vec3_mul(self->bodies[side]->inverse_mass, direction)) +
                   sn_vec3_dot(lever, turn_by(self->bodies[side], lever));
    }
    return inverse > 1e-30f ? 1 / sn_maxf(inverse, least) : 0;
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

static bool bounce(const impact *self)
{
    sn_patch *patch = self->patch;
    float targets[SN_MANIFOLD_MAX_POINTS], impulses[SN_MANIFOLD_MAX_POINTS] = {0}, count = 0, load = 0;
    sn_vec3 center = SN_VEC3_ZERO, grip = SN_VEC3_ZERO;
    for (int i = 0; i < patch->point_count; i++) {
        targets[i] = rebound_speed(self, i);
        center = sn_vec3_add_scaled(center, patch->points[i].anchor, targets[i] > 0);
        count += (float)(targets[i] > 0);
    }
    if (count == 0)
        return false;
    center = sn_vec3_scale(center, 1 / count);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        for (int i = 0; i < patch->point_count; i++) {
            if (targets[i] <= 0)
                continue;
            sn_vec3 anchor = patch->points[i].anchor;
            float shortfall = targets[i] - sn_vec3_dot(relative_velocity(self, anchor), patch->normal);
            float change = sn_maxf(shortfall * mass_at(self, anchor, patch->normal), -impulses[i]);
            impulses[i] += change;
            load += change;
            apply_impulse(self, anchor, sn_vec3_scale(patch->normal, change));
        }
        sn_vec3 slip = sn_vec3_reject(relative_velocity(self, center), patch->normal), old = grip;
        if (count == 1 && (patch->friction == 0 || sn_vec3_length_squared(slip) < 1e-10f))
            break;
        grip = sn_vec3_add_scaled(grip, slip, -mass_at(self, center, sn_vec3_normalize(slip)));
        grip = sn_vec3_clamp_length(grip, patch->friction * load);
        apply_impulse(self, center, sn_vec3_sub(grip, old));
    }
    patch->bounce_impulse += load;
    return load > 0;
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

// Restitution, before the substep in which two bodies would meet. Going over the patches until none closes
// fast lets a knock travel down a row of balls. Few patches bounce, so this is scalar.
#include "collision/contact/contact.h"
#include "physics/solver/rebound.h"

#define FLUSH 0.99999f // cosine

enum { MAX_SWEEPS = 32, SWEEP_BUDGET = 4096, MAX_PIECES = 16 };

// The patches of one body on flush pieces of static ground, which must bounce as one or it would spin.
typedef struct landing {
    sn_patch *patches[MAX_PIECES];
    int count;
    sn_manifold_point points[MAX_PIECES * SN_MANIFOLD_MAX_POINTS]; // from the body's centre
    int point_count;
} landing;

static void join_landing(landing *self, sn_patch *patch, bool body_is_b)
{
    self->patches[self->count++] = patch;
    for (int i = 0; i < patch->point_count; i++)
        self->points[self->point_count++] =
            (sn_manifold_point){sn_vec3_add_scaled(patch->points[i].anchor, patch->center_offset, body_is_b),
                                patch->points[i].separation};
}

static void find_landing(const sn_blow *self, int side, landing *found)
{
    const sn_world *world = self->solver->step->world;
    uint32_t body = self->solver->step->bodies[self->indices[side]];
    SN_FOR_EACH (end, &world->pair_graph, body) {
        const sn_pair *pair = sn_pair_at_link(world, end / 2);
        bool is_b = pair->b == body;
        if ((pair->flags & (SN_PAIR_BOUNCY | SN_PAIR_PASSING)) != SN_PAIR_BOUNCY ||
            world->bodies.items[is_b ? pair->a : pair->b].type != SN_BODY_STATIC)
            continue;
        for (uint32_t at = pair->patch; at != SN_NONE && found->count < MAX_PIECES;
             at = world->patches.items[at].next) {
            sn_blow other = *self;
            other.patch = &world->patches.items[at];
            other.indices[is_b] = self->indices[side];
            other.bodies[is_b] = self->bodies[side];
            other.indices[!is_b] = -1;
            other.bodies[!is_b] = self->bodies[!side];
            float alignment = sn_vec3_dot(other.patch->normal, self->patch->normal) * (is_b == side ? 1 : -1);
            if (other.patch != self->patch && alignment > FLUSH && sn_time_of_blow(&other) < INFINITY)
                join_landing(found, other.patch, is_b);
        }
    }
}

static bool bounce_patch(const sn_blow *self)
{
    if (sn_time_of_blow(self) == INFINITY)
        return false;
    int side = self->indices[0] < 0;
    landing found;
    found.count = found.point_count = 0;
    join_landing(&found, self->patch, side);
    if (self->indices[!side] < 0)
        find_landing(self, side, &found);
    sn_patch whole = *self->patch;
    if (found.count > 1) {
        sn_manifold outline = {.normal = whole.normal};
        sn_reduce_points(found.points, found.point_count, &outline);
        whole.point_count = outline.point_count;
        for (int i = 0; i < outline.point_count; i++) {
            whole.points[i].anchor =
                sn_vec3_add_scaled(outline.points[i].offset, whole.center_offset, (float)-side);
            whole.points[i].separation = outline.points[i].separation;
        }
    }
    sn_blow merged = *self;
    merged.patch = &whole;
    float speed = sn_speed_of_blow(self), load = sn_rebound(&merged);
    for (int i = 0; i < found.count && load > 0; i++) {
        found.patches[i]->bounce_impulse += load / (float)found.count;
        found.patches[i]->bounce_speed = sn_maxf(found.patches[i]->bounce_speed, speed);
    }
    return load > 0;
}

void sn_bounce(const sn_solver *solver, float reach)
{
    const sn_step *step = solver->step;
    sn_solver_body ground = {0};
    bool any_bounced = step->bouncy.count > 0;
    for (int sweep = 0; any_bounced && sweep < sn_clampi(SWEEP_BUDGET / step->bouncy.count, 1, MAX_SWEEPS);
         sweep++) {
        any_bounced = false;
        for (int n = 0; n < step->bouncy.count; n++) {
            const sn_constraint *at = &step->bouncy.items[n];
            sn_blow self = {
                solver,
                &step->world->patches.items[at->item],
                {at->a, at->b},
                {at->a < 0 ? &ground : &step->solved[at->a], at->b < 0 ? &ground : &step->solved[at->b]},
                reach};
            any_bounced |= bounce_patch(&self);
        }
    }
}

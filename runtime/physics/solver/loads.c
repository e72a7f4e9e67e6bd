// Passes each body's weight down through its supports, to find how stiff they must be. It goes by masses and
// not by the solver's impulses, because those come a step too late for a thin body, and jump at every knock.
#include "core/scratch.h"
#include "physics/solver/refinement.h"

#define MOST_SAG 0.02f  // of the thinner body's thickness
#define MOST_DENT 0.25f // likewise, for a moment, under a blow
#define MOST_LEAN 0.4f  // of the compliance at which a tower buckles under its own weight
#define LEAST_RISE 0.3f // the cosine from the vertical down to which a contact bears weight
// A patch gives this many times as much as one spring on its bodies' masses, as each point also turns them.
#define PATCH_GIVE 2.0f
// The solver damps the rocking of a load at a rate that goes as the contact's frequency over the ratio of
// masses. This many radians a second for each unit of that ratio still it within a second or so.
#define RINGING 4.0f

typedef struct support {
    const sn_patch *patch;
    int32_t lower; // -1 for what does not move
    int32_t next;  // under the same body, or -1
    float gap;
} support;

typedef struct bearer {
    float load;      // its own weight and its share of what is above, N
    float moment;    // that load times its height over the body's centre
    float blow;      // twice the kinetic energy that its supports must take in this step, J
    float tipping;   // Dunkerley's sum down the worst column so far: it buckles when the stiffness is no more
    int32_t first;   // of its supports, or -1
    int32_t burdens; // supports on it whose load has not come down yet; -1 once it is queued
} bearer;

typedef struct descent {
    const sn_step *step;
    sn_vec3 up;
    float gravity;
    support *supports;
    bearer *bearers;
    int32_t *queue;
    int queued;
} descent;

static const sn_body *body_at(const descent *self, int32_t place)
{
    return &self->step->world->bodies.items[self->step->bodies[place]];
}

// Half the width of the patch in its narrower direction, roughly. The first two points are its farthest
// apart, and the others lie to either side.
static float half_width(const sn_patch *patch)
{
    sn_vec3 length = sn_vec3_sub(patch->points[1].anchor, patch->points[0].anchor);
    sn_vec3 across = sn_vec3_sub(patch->points[2].anchor, patch->points[3].anchor);
    return 0.25f * sn_vec3_length(sn_vec3_cross(sn_vec3_normalize(length), across));
}

static void enqueue(descent *self, int32_t place)
{
    self->bearers[place].burdens = -1;
    self->queue[self->queued++] = place;
}

static void list_supports(descent *self, sn_constraint_list contacts)
{
    const sn_step *step = self->step;
    for (int i = 0; i < contacts.count; i++) {
        const sn_constraint *at = &contacts.items[i];
        const sn_patch *patch = &step->world->patches.items[at->item];
        float rise = sn_vec3_dot(patch->normal, self->up);
        int32_t upper = rise > 0 ? at->b : at->a, lower = rise > 0 ? at->a : at->b;
        if (fabsf(rise) < LEAST_RISE || upper < 0)
            continue;
        self->supports[i] = (support){patch, lower, self->bearers[upper].first, sn_patch_separation(patch)};
        self->bearers[upper].first = i;
        if (lower >= 0)
            self->bearers[lower].burdens++;
    }
}

// Twice the energy that is left when a falling load has taken up the body that it lands on in this step.
static float blow_on(const descent *self, const sn_body *upper, const sn_body *lower, float load, float gap)
{
    float speed = sn_vec3_dot(sn_vec3_sub(lower->velocity, upper->velocity), self->up);
    float mass = load / self->gravity;
    return speed * self->step->dt > sn_maxf(gap, 0) ? mass * mass * speed * speed / (mass + lower->mass) : 0;
}

// Returns the stiffness that the support needs.
static float bear(descent *self, const sn_body *upper, const bearer *above, float share, const support *at)
{
    const sn_body *lower = at->lower < 0 ? NULL : body_at(self, at->lower);
    float give = PATCH_GIVE * (1 / upper->mass + (lower ? 1 / lower->mass : 0));
    float half_thickness = lower ? sn_minf(upper->min_extent, lower->min_extent) : upper->min_extent;
    float drop = lower ? sn_maxf(sn_vec3_dot(sn_vec3_sub(upper->center, lower->center), self->up), 0)
                       : 2 * upper->min_extent;
    float load = share * above->load, moment = share * above->moment, blow = share * above->blow, tipping = 0;
    // No stiffness keeps a body from tipping about a point or an edge.
    if (at->patch->point_count > 2) {
        float lever = sn_maxf(half_width(at->patch), half_thickness);
        tipping = above->tipping + (moment + load * drop / 2) * give / (lever * lever);
    }
    if (lower) {
        bearer *below = &self->bearers[at->lower];
        below->load += load;
        below->blow += blow + blow_on(self, upper, lower, load, at->gap);
        below->moment += moment + load * drop;
        below->tipping = sn_maxf(below->tipping, tipping);
    }
    float ringing = RINGING * load * give / self->gravity, dent = MOST_DENT * 2 * half_thickness;
    return sn_maxf(sn_maxf(load * give / (MOST_SAG * 2 * half_thickness), tipping / MOST_LEAN),
                   sn_maxf(ringing * ringing, blow * give / (dent * dent)));
}

// The nearest supports share the load equally. Those beyond are contacts with what is under them in turn.
static float pass_down(descent *self, int32_t place)
{
    const sn_body *body = body_at(self, place);
    bearer *above = &self->bearers[place];
    above->load += body->mass * self->gravity * fabsf(body->gravity_scale);
    float reach = INFINITY, count = 0, need = 0;
    for (int32_t i = above->first; i >= 0; i = self->supports[i].next)
        reach =
            sn_minf(reach, sn_maxf(self->supports[i].gap, 0) + sn_minf(body->min_extent, SN_TOUCH_DISTANCE));
    for (int32_t i = above->first; i >= 0; i = self->supports[i].next)
        count += self->supports[i].gap <= reach;
    for (int32_t i = above->first; i >= 0; i = self->supports[i].next) {
        const support *at = &self->supports[i];
        if (at->gap <= reach)
            need = sn_maxf(need, bear(self, body, above, 1 / count, at));
        if (at->lower >= 0 && self->bearers[at->lower].burdens > 0 && --self->bearers[at->lower].burdens == 0)
            enqueue(self, at->lower);
    }
    return need;
}

void sn_find_needed_stiffness(const sn_step *step, sn_constraint_list contacts, float *needs)
{
    sn_scratch *scratch = step->world->context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    int count = step->awake_count;
    sn_vec3 gravity = step->world->def.gravity;
    descent self = {step,
                    sn_vec3_negate(sn_vec3_normalize(gravity)),
                    sn_vec3_length(gravity),
                    SN_SCRATCH_NEW(scratch, support, contacts.count),
                    SN_SCRATCH_NEW(scratch, bearer, count),
                    SN_SCRATCH_NEW(scratch, int32_t, count)};
    for (int i = 0; i < count; i++)
        self.bearers[i] = (bearer){.first = -1};
    list_supports(&self, contacts);

    // From the top down. Bodies that bear each other in a ring are then taken in their order.
    int done = 0;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < count; i++) {
            const bearer *at = &self.bearers[i];
            if (at->first >= 0 && (round == 0 ? at->burdens == 0 : at->burdens > 0))
                enqueue(&self, i);
            for (; done < self.queued; done++)
                needs[self.queue[done]] = pass_down(&self, self.queue[done]);
        }
    }
    sn_scratch_release(scratch, mark);
}

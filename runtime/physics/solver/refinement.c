// Chooses each island's refinement. See refinement.h.
#include "physics/solver/refinement.h"

#include "core/scratch.h"
#include "physics/solver/solver.h"

// A change of stiffness stirs what was at rest, so an island keeps its refinement while the need is within
// this factor.
#define HYSTERESIS 2.0f

// Work is contacts times substeps. Each EASY_WORK of it lets an island sag by the usual amount once more, so
// a large heap is refined only if it is badly in need. MOST_WORK takes about ten milliseconds a step.
enum { EASY_WORK = 1 << 13, MOST_WORK = 1 << 17 };
enum { JOINT_WORK = 4 }; // contacts

#define WELD_GIVE 1e-4f    // of a body's thickness
enum { MANY_JOINTS = 64 }; // fewer always make a machine

// An island with more contacts than this changes slowly, and is weighed only now and then.
enum { MANY_CONTACTS = 256, STEPS_BETWEEN_WEIGHINGS = 16 };

#define STIRRING 0.01f // m/s: an island in which nothing is so fast has no blow to recoil from

typedef struct island {
    int contacts; // of bodies that have no joints
    int work;     // of a substep
    float need;
    int8_t lowest, highest; // of its bodies' last refinements
    bool has_several, has_joints, has_soft_welds, is_weighed, may_recoil;
} island;

typedef struct census {
    sn_step *step;
    const int32_t *roots;
    island *islands;  // by root
    bool *is_jointed; // by body; index -1 is for what does not move
} census;

static island *island_of(const census *self, const sn_constraint *constraint)
{
    return &self->islands[self->roots[sn_maxi(constraint->a, constraint->b)]];
}

static bool is_loose(const census *self, int32_t place)
{
    return place >= 0 && place < self->step->awake_count && !self->is_jointed[place];
}

// A load stands still for a moment at the bottom of its dent, so the last step counts too.
static bool is_stirring(const sn_body *body)
{
    return sn_vec3_length_squared(body->velocity) + sn_vec3_length_squared(body->previous_velocity) >
           STIRRING * STIRRING;
}

static void count_members(const census *self)
{
    sn_step *step = self->step;
    for (int i = 0; i < step->body_count; i++) {
        int8_t last = step->world->marks.items[step->bodies[i]].refinement;
        island *at = &self->islands[self->roots[i]];
        if (self->roots[i] == i) {
            *at = (island){.lowest = last, .highest = last};
        } else if (i < step->awake_count) {
            at->lowest = last < at->lowest ? last : at->lowest;
            at->highest = last > at->highest ? last : at->highest;
            at->has_several = true;
        }
    }
}

static void count_constraints(census self)
{
    sn_constraint_list joints = self.step->joints, contacts = self.step->contacts;
    for (const sn_constraint *joint = joints.items; joint < joints.items + joints.count; joint++) {
        island *at = island_of(&self, joint);
        at->work += JOINT_WORK;
        at->has_joints = self.is_jointed[joint->a] = self.is_jointed[joint->b] = true;
    }
    for (sn_constraint *contact = contacts.items; contact < contacts.items + contacts.count; contact++) {
        island *at = island_of(&self, contact);
        at->contacts += !at->has_joints || is_loose(&self, contact->a) || is_loose(&self, contact->b);
        if (!at->has_several && !at->has_joints)
            contact->features |= SN_PATCH_OF_LONER;
    }
}

// A wall with too many loops for a machine is iterated. Its joints are then springs, and if they are soft it
// buckles.
static void weigh_welds(const census *self)
{
    const sn_step *step = self->step;
    const sn_world *world = step->world;
    for (const sn_constraint *at = step->joints.items; at < step->joints.items + step->joints.count; at++) {
        if (!(at->features & SN_JOINT_HAS_LOCK) || island_of(self, at)->work < JOINT_WORK * MANY_JOINTS)
            continue;
        island *of = island_of(self, at);
        // Only iteration leaves an impulse on the point constraint.
        float force = sn_vec3_length(world->joints.items[at->item].impulses.pin) *
                      (float)world->def.substeps / step->dt;
        if (force == 0)
            continue;
        int32_t dynamic = at->a >= 0 && at->a < step->awake_count ? at->a : at->b;
        const sn_body *body = &world->bodies.items[step->bodies[dynamic]];
        of->need = sn_maxf(of->need, force / (body->mass * body->min_extent * WELD_GIVE));
        of->has_soft_welds = true;
    }
}

static bool is_due(const sn_world *world, const island *self)
{
    return self->has_soft_welds ||
           (self->contacts > 0 &&
            (self->contacts <= MANY_CONTACTS || world->steps % STEPS_BETWEEN_WEIGHINGS == 0 ||
             self->lowest != self->highest || self->lowest == SN_UNWEIGHED));
}

static void weigh(const census *self)
{
    const sn_step *step = self->step;
    sn_scratch *scratch = step->world->context->scratch;
    bool is_any_due = false;
    for (int i = 0; i < step->body_count; i++)
        if (self->roots[i] == i)
            is_any_due |= self->islands[i].is_weighed = is_due(step->world, &self->islands[i]);
    if (!is_any_due)
        return;
    sn_constraint_list contacts = {SN_SCRATCH_NEW(scratch, sn_constraint, step->contacts.count)};
    for (int i = 0; i < step->contacts.count; i++) {
        sn_constraint contact = step->contacts.items[i];
        island *at = island_of(self, &contact);
        if (!at->is_weighed)
            continue;
        at->work += sn_is_contact_working(step, &contact);
        // A jointed body's weight may go through its joints, so it counts as ground.
        contact.a = is_loose(self, contact.a) ? contact.a : -1;
        contact.b = is_loose(self, contact.b) ? contact.b : -1;
        contacts.items[contacts.count++] = contact;
    }
    float *needs = SN_SCRATCH_NEW_ZEROED(scratch, float, step->body_count);
    sn_find_needed_stiffness(step, contacts, needs);
    for (int i = 0; i < step->awake_count; i++)
        self->islands[self->roots[i]].need = sn_maxf(self->islands[self->roots[i]].need, needs[i]);
}

static uint8_t choose(const sn_step *step, const island *self)
{
    if (!self->is_weighed)
        return self->contacts > 0 ? (uint8_t)self->highest : 0;
    int substeps = step->world->def.substeps;
    float frequency = 2 * SN_PI * SN_CONTACT_STIFFNESS * (float)substeps / step->dt;
    float stiffness = frequency * frequency, work = (float)self->work * (float)substeps;
    uint8_t level = 0;
    for (; 2 * substeps << level <= SN_MAX_REFINED_SUBSTEPS; level++) {
        float slack = level < self->highest ? HYSTERESIS : 1;
        work *= 2;
        if (slack * self->need <= stiffness * (1 + work / EASY_WORK) || work > slack * MOST_WORK)
            break;
        stiffness *= 4;
    }
    return level;
}

// A joint's impulses cannot be scaled with the contacts'. In a large heap, no one scale suits all of those.
static void mark_recoils(const census *self, const uint8_t *levels)
{
    sn_step *step = self->step;
    for (int i = 0; i < step->body_count; i++) {
        island *at = &self->islands[self->roots[i]];
        if (!at->may_recoil && at->has_several && !at->has_joints &&
            (at->contacts <= MANY_CONTACTS || levels[i] > 0) &&
            is_stirring(&step->world->bodies.items[step->bodies[i]]))
            step->may_recoil = at->may_recoil = true;
    }
    for (int i = 0; step->may_recoil && i < step->contacts.count; i++)
        if (island_of(self, &step->contacts.items[i])->may_recoil)
            step->contacts.items[i].features |= SN_PATCH_MAY_RECOIL;
}

const uint8_t *sn_choose_refinements(sn_step *step)
{
    if (step->contacts.count == 0 && step->joints.count < MANY_JOINTS)
        return NULL;
    sn_scratch *scratch = step->world->context->scratch;
    const int32_t *roots = sn_find_islands(step);
    uint8_t *levels = SN_SCRATCH_NEW(scratch, uint8_t, step->body_count);
    size_t mark = sn_scratch_mark(scratch);
    census self = {step, roots, SN_SCRATCH_NEW(scratch, island, step->body_count),
                   SN_SCRATCH_NEW_ZEROED(scratch, bool, step->body_count + 1) + 1};
    count_members(&self);
    count_constraints(self);
    weigh_welds(&self);
    weigh(&self);
    bool is_any_refined = false;
    for (int i = 0; i < step->body_count; i++) {
        levels[i] = roots[i] == i ? choose(step, &self.islands[i]) : levels[roots[i]];
        // Writing a mark takes it out of the other threads' caches.
        const island *of = &self.islands[roots[i]];
        int8_t level = (int8_t)levels[i];
        if (of->lowest != level || of->highest != level || i >= step->awake_count)
            step->world->marks.items[step->bodies[i]].refinement = level;
        is_any_refined |= levels[i] > 0;
    }
    mark_recoils(&self, levels);
    sn_scratch_release(scratch, mark);
    return is_any_refined ? levels : NULL;
}

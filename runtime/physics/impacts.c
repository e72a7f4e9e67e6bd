// Impact events. A blow is a contact point that closes fast when a step begins, and that the step stops. Each
// point counts by itself, so a crate that topples about an edge strikes the floor that it never left. A
// bounce is a blow in any case, also if a fall or a knock within the step brought it about.
#include "core/scratch.h"
#include "physics/solver/solver.h"

// A patch as it was before the solver.
typedef struct sn_approach {
    const sn_pair *pair;
    const sn_patch *patch;
    float speeds[SN_MANIFOLD_MAX_POINTS]; // zero where no blow can begin
    float gaps[SN_MANIFOLD_MAX_POINTS];
} sn_approach;

typedef struct velocity {
    sn_vec3 linear, angular;
} velocity;

static velocity velocity_before(const sn_step *step, uint32_t index)
{
    const sn_body *body = &step->world->bodies.items[index];
    return (velocity){body->velocity, body->angular_velocity};
}

static velocity velocity_after(const sn_step *step, uint32_t index)
{
    int32_t place = step->world->marks.items[index].awake_index;
    return place < 0 ? (velocity){0}
                     : (velocity){step->solved[place].velocity, step->solved[place].angular_velocity};
}

static float closing_speed(const sn_patch *patch, int point, velocity a, velocity b)
{
    sn_vec3 anchor = patch->points[point].anchor;
    sn_vec3 on_a = sn_vec3_add(a.linear, sn_vec3_cross(a.angular, anchor));
    sn_vec3 on_b = sn_vec3_add(b.linear, sn_vec3_cross(b.angular, sn_vec3_add(anchor, patch->center_offset)));
    return sn_vec3_dot(sn_vec3_sub(on_a, on_b), patch->normal);
}

static float least_heard(const sn_body *body)
{
    return body->wants & SN_WANT_IMPACT ? body->impact_speed : INFINITY;
}

// True if any point closes faster than `least`.
static bool measure_approach(const sn_step *step, float least, sn_approach *self)
{
    const sn_patch *patch = self->patch;
    float h = step->dt / (float)step->world->def.substeps;
    // A resting body closes by what gravity adds in a substep, at the most.
    least = sn_maxf(least, sn_vec3_length(step->world->def.gravity) * h);
    bool is_any_fast = false;
    for (int i = 0; i < patch->point_count; i++) {
        float speed = closing_speed(patch, i, velocity_before(step, self->pair->a),
                                    velocity_before(step, self->pair->b));
        self->gaps[i] = sn_maxf(patch->points[i].separation, 0);
        // The last step may have slowed the point to just close its gap. That is the end of an old blow.
        bool is_slowed = patch->impulses[i] > 0 && patch->approach_speed > speed;
        self->speeds[i] = speed > least && !is_slowed ? speed : 0;
        is_any_fast |= self->speeds[i] > 0;
    }
    return is_any_fast;
}

void sn_note_approaches(sn_step *step)
{
    const sn_world *world = step->world;
    step->approaches =
        SN_SCRATCH_NEW(world->context->scratch, sn_approach, step->watched_count * SN_PAIR_MAX_MANIFOLDS);
    for (int i = 0; i < step->watched_count; i++) {
        const sn_pair *pair = sn_pair_at_link(world, step->watched_links[i]);
        if (pair->patch == SN_NONE || (pair->flags & SN_PAIR_PASSING))
            continue;
        float least =
            sn_minf(least_heard(&world->bodies.items[pair->a]), least_heard(&world->bodies.items[pair->b]));
        for (uint32_t patch = pair->patch; least < INFINITY && patch != SN_NONE;
             patch = world->patches.items[patch].next) {
            sn_approach *next = &step->approaches[step->approach_count];
            *next = (sn_approach){pair, &world->patches.items[patch]};
            world->patches.items[patch].bounce_speed = 0;
            step->approach_count += measure_approach(step, least, next) || (pair->flags & SN_PAIR_BOUNCY);
        }
    }
}

static bool is_struck(const sn_step *step, const sn_approach *self, int point)
{
    float before = self->speeds[point];
    if (before == 0 || self->patch->step_impulse <= 0)
        return false;
    float after = closing_speed(self->patch, point, velocity_after(step, self->pair->a),
                                velocity_after(step, self->pair->b));
    return self->patch->impulses[point] > 0 || (self->gaps[point] <= before * step->dt && after < before / 2);
}

// The point that was due to arrive first, or else the nearest.
static int first_point(const sn_approach *self)
{
    int first = 0;
    for (int i = 1; i < self->patch->point_count; i++)
        if (self->gaps[i] * sn_maxf(self->speeds[first], SN_MIN_BOUNCE_SPEED) <
            self->gaps[first] * sn_maxf(self->speeds[i], SN_MIN_BOUNCE_SPEED))
            first = i;
    return first;
}

// Adds a patch to its pair's blow, whose speed is that of the fastest point and whose place is the middle of
// the points that were struck.
static void add_to_blow(const sn_step *step, const sn_approach *self, sn_physics_event *blow)
{
    const sn_patch *patch = self->patch;
    const sn_body *a = &step->world->bodies.items[self->pair->a];
    sn_vec3 sum = SN_VEC3_ZERO;
    float count = 0, fastest = 0;
    for (int i = 0; i < patch->point_count; i++) {
        if (!is_struck(step, self, i))
            continue;
        sum = sn_vec3_add(sum, patch->points[i].anchor);
        fastest = sn_maxf(fastest, self->speeds[i]);
        count++;
    }
    if (count == 0 && patch->bounce_speed > 0) {
        sum = patch->points[first_point(self)].anchor;
        fastest = patch->bounce_speed;
        count = 1;
    }
    blow->impulse += count > 0 ? patch->step_impulse : 0;
    if (fastest > blow->speed) {
        blow->speed = fastest;
        blow->point = sn_vec3_add_scaled(
            sn_vec3_add_scaled(a->center, a->velocity, patch->source.time * step->dt), sum, 1 / count);
        blow->normal = sn_vec3_negate(patch->normal);
        blow->part_a = sn_part_number(a->shape, patch->source.parts[0]);
        blow->part_b = sn_part_number(step->world->bodies.items[self->pair->b].shape, patch->source.parts[1]);
    }
}

void sn_report_impacts(const sn_step *step)
{
    sn_world *world = step->world;
    for (int i = 0; i < step->approach_count;) {
        const sn_pair *pair = step->approaches[i].pair;
        sn_physics_event blow = {SN_EVENT_IMPACT};
        for (; i < step->approach_count && step->approaches[i].pair == pair; i++)
            add_to_blow(step, &step->approaches[i], &blow);
        if (blow.speed > least_heard(&world->bodies.items[pair->a]))
            sn_report(world, blow, pair->a, pair->b);
        uint32_t part_a = blow.part_a;
        blow.part_a = blow.part_b;
        blow.part_b = part_a;
        blow.normal = sn_vec3_negate(blow.normal);
        if (blow.speed > least_heard(&world->bodies.items[pair->b]))
            sn_report(world, blow, pair->b, pair->a);
    }
}

// The narrow phase. Only pairs that are due get a new manifold: the others are still apart, or have moved so
// little that the solver's own account of their separation serves.
#include "collision/geometry.h"
#include "core/jobs.h"
#include "core/scratch.h"
#include "physics/world.h"

#define MAX_REUSE 0.004f // metres that two bodies may move on one manifold

enum { GRAIN = 32, PREFETCH_AHEAD = 3 };

// Patches that did not fit where the pair's old ones were.
typedef struct outcome {
    int count; // -1 if they did fit
    const sn_patch *patches;
} outcome;

typedef struct narrow_phase {
    const sn_step *step;
    const uint32_t *places; // of the pairs that are due
    outcome *outcomes;
} narrow_phase;

// Each old point's impulse goes to the nearest new point, so that the load carries over even when a point
// does not.
static void inherit_impulses(const sn_patch *old, sn_patch *patch)
{
    for (int i = 0; i < old->point_count; i++) {
        int nearest = 0;
        float least = INFINITY;
        for (int j = 0; j < patch->point_count; j++) {
            float distance = sn_vec3_distance_squared(old->points[i].anchor, patch->points[j].anchor);
            nearest = distance < least ? j : nearest;
            least = sn_minf(distance, least);
        }
        patch->impulses[nearest] += old->impulses[i];
    }
    patch->friction_impulse = sn_vec3_add(patch->friction_impulse, old->friction_impulse);
    patch->twist_impulse += old->twist_impulse;
}

static void inherit_patches(const sn_world *world, const sn_pair *pair, sn_patch *patches, int count)
{
    for (uint32_t index = pair->patch; index != SN_NONE; index = world->patches.items[index].next) {
        const sn_patch *old = &world->patches.items[index];
        sn_patch *heir = NULL;
        float best = 0.9f;
        for (int n = 0; n < count; n++) {
            sn_patch *at = &patches[n];
            float alignment = sn_vec3_dot(at->normal, old->normal);
            heir = alignment > best ? at : heir;
            best = sn_maxf(alignment, best);
        }
        if (heir)
            inherit_impulses(old, heir);
    }
}

static void make_patch(const sn_body *a, const sn_body *b, const sn_manifold *manifold, sn_patch *patch)
{
    *patch = (sn_patch){.normal = manifold->normal,
                        .friction = sqrtf(a->friction * b->friction),
                        .center_offset = sn_vec3_sub(a->center, b->center),
                        .restitution = sn_maxf(a->restitution, b->restitution),
                        .point_count = manifold->point_count};
    sn_vec3 origin = sn_vec3_sub(a->position, a->center);
    for (int i = 0; i < SN_MANIFOLD_MAX_POINTS; i++) {
        bool is_used = i < manifold->point_count;
        patch->points[i].anchor = sn_vec3_add(origin, manifold->points[is_used ? i : 0].offset);
        patch->points[i].separation = is_used ? manifold->points[i].separation : SN_UNUSED_SEPARATION;
    }
}

static void summarize(sn_pair *pair, const sn_patch *patches, int count)
{
    pair->point_count = (uint8_t)(count > 0 ? patches->point_count | (count > 1 ? 0x80 : 0) : 0);
}

// Returns the number of patches, and sets when the pair is next due.
static int collide(const sn_step *step, sn_pair *pair, sn_patch *patches)
{
    const sn_world *world = step->world;
    const sn_body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    const sn_body_mark *mark_a = &world->marks.items[pair->a], *mark_b = &world->marks.items[pair->b];
    // The last relaxing pass already looks a substep into the next step.
    float horizon = step->dt * (1.05f + 1 / (float)world->def.substeps);
    sn_vec3 motion =
        sn_vec3_clamp_length(sn_vec3_scale(sn_vec3_sub(a->velocity, b->velocity), horizon), SN_MAX_LOOKAHEAD);
    float turn = sn_vec3_length(a->angular_velocity) * a->turn_reach +
                 sn_vec3_length(b->angular_velocity) * b->turn_reach;
    float margin = SN_CONTACT_MARGIN + sn_minf(turn * step->dt, SN_MAX_LOOKAHEAD / 2);
    // Seams are between things that stand still, and between dynamic bodies the check would cost more than it
    // gives.
    bool may_graze = !(mark_a->is_dynamic && mark_b->is_dynamic);
    sn_shape_pair shapes = {a->shape,
                            b->shape,
                            sn_pose_of(a),
                            sn_pose_of(b),
                            margin + sn_vec3_length(motion),
                            may_graze ? motion : SN_VEC3_ZERO};
    sn_pair_contact contact;
    sn_collide_pair(&shapes, &pair->cache, &contact);

    int count = 0;
    for (const sn_manifold *at = contact.manifolds; at < contact.manifolds + contact.count; at++)
        if (sn_manifold_separation(at) <= margin + sn_maxf(sn_vec3_dot(motion, at->normal), 0))
            make_patch(a, b, at, &patches[count++]);
    float thinnest =
        sn_minf(mark_a->is_dynamic ? a->min_extent : INFINITY, mark_b->is_dynamic ? b->min_extent : INFINITY);
    float leeway = count > 0 ? sn_minf(0.04f * thinnest, MAX_REUSE) : contact.gap - SN_CONTACT_MARGIN / 2;
    pair->due = mark_a->odometer + mark_b->odometer + sn_odometer_units(leeway);
    return count;
}

static int count_patches(const sn_world *world, const sn_pair *pair)
{
    if (!(pair->point_count & 0x80))
        return pair->patch != SN_NONE;
    int count = 0;
    for (uint32_t patch = pair->patch; patch != SN_NONE; patch = world->patches.items[patch].next)
        count++;
    return count;
}

static void store_patches(const sn_world *world, sn_pair *pair, const sn_patch *patches, int count)
{
    summarize(pair, patches, count);
    for (uint32_t index = pair->patch; index != SN_NONE; index = world->patches.items[index].next) {
        uint32_t next = world->patches.items[index].next;
        world->patches.items[index] = *patches++;
        world->patches.items[index].next = next;
    }
}

static void prefetch_pair(const sn_world *world, const sn_pair *pair)
{
    const sn_body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    const void *lines[] = {a, &a->center, &a->friction, b, &b->center, &b->friction};
    for (int i = 0; i < SN_COUNT_OF(lines); i++)
        __builtin_prefetch(lines[i]);
    if (pair->patch != SN_NONE)
        sn_prefetch_patch(&world->patches.items[pair->patch]);
}

static void update_pairs(void *data, int begin, int end, int worker)
{
    const narrow_phase *self = data;
    const sn_world *world = self->step->world;
    for (int i = begin; i < end; i++) {
        if (i + PREFETCH_AHEAD < end)
            prefetch_pair(world, &world->pairs.items[self->places[i + PREFETCH_AHEAD]]);
        sn_pair *pair = &world->pairs.items[self->places[i]];
        sn_patch patches[SN_PAIR_MAX_MANIFOLDS];
        int count = collide(self->step, pair, patches);
        if (count > 0)
            inherit_patches(world, pair, patches, count);
        self->outcomes[i].count = -1;
        if (count == count_patches(world, pair)) {
            store_patches(world, pair, patches, count);
            continue;
        }
        sn_patch *kept = SN_SCRATCH_NEW(world->context->worker_scratch[worker], sn_patch, count);
        for (int k = 0; k < count; k++)
            kept[k] = patches[k];
        self->outcomes[i] = (outcome){count, kept};
    }
}

// Also drops the pairs whose boxes have parted, and sets aside those that have gone to sleep.
static int list_due_pairs(sn_world *world, uint32_t *places)
{
    const sn_body_mark *marks = world->marks.items;
    const sn_aabb *boxes = sn_broad_phase_boxes(world->broad_phase);
    uint16_t now = (uint16_t)world->steps;
    int count = 0;
    for (int i = 0; i < world->active_pairs;) {
        const sn_pair *pair = &world->pairs.items[i];
        const sn_body_mark *a = &marks[pair->a], *b = &marks[pair->b];
        bool is_due = (int32_t)(a->odometer_ahead + b->odometer_ahead - pair->due) > 0;
        if (((a->moved_at == now) | (b->moved_at == now)) &&
            !sn_boxes_meet(&boxes[pair->a], &boxes[pair->b])) {
            sn_destroy_pair(world, pair->link);
        } else if ((a->awake_index & b->awake_index) < 0 &&
                   !(is_due && (pair->flags & (SN_PAIR_SENSOR | SN_PAIR_WATCHED)) != SN_PAIR_SENSOR)) {
            sn_deactivate_pair(world, pair->link);
        } else {
            places[count] = (uint32_t)i;
            count += is_due & !(pair->flags & SN_PAIR_SENSOR);
            i++;
        }
    }
    return count;
}

static void attach(sn_world *world, sn_pair *pair, outcome found)
{
    sn_resize_patches(world, pair, found.count);
    store_patches(world, pair, found.patches, found.count);
    if (found.count == 0)
        pair->flags &= (uint8_t)~SN_PAIR_PASSING;
    // Something has been put inside a sleeper.
    if (sn_pair_separation(world, pair) < -SN_CONTACT_MARGIN) {
        sn_wake_body(world, pair->a);
        sn_wake_body(world, pair->b);
    }
}

void sn_update_manifolds(sn_step *step)
{
    sn_world *world = step->world;
    const sn_context *context = world->context;
    size_t mark = sn_scratch_mark(context->scratch), worker_marks[SN_MAX_THREADS];
    for (int i = 0; i < context->threads; i++)
        worker_marks[i] = sn_scratch_mark(context->worker_scratch[i]);

    uint32_t *places = SN_SCRATCH_NEW(context->scratch, uint32_t, world->active_pairs);
    int count = list_due_pairs(world, places);
    narrow_phase self = {step, places, SN_SCRATCH_NEW(context->scratch, outcome, count)};
    sn_jobs_for(context->jobs, count, GRAIN, update_pairs, &self);
    for (int i = 0; i < count; i++) {
        if (self.outcomes[i].count >= 0)
            attach(world, &world->pairs.items[places[i]], self.outcomes[i]);
    }

    for (int i = 0; i < context->threads; i++)
        sn_scratch_release(context->worker_scratch[i], worker_marks[i]);
    sn_scratch_release(context->scratch, mark);
}

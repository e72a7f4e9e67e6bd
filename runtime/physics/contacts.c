// The narrow phase. Only pairs that are due get a new manifold: the others are still apart, or have moved so
// little that the solver's own account of their separation serves.
#include "collision/geometry.h"
#include "core/jobs.h"
#include "core/prefetch.h"
#include "core/scratch.h"
#include "physics/screen.h"

#include <string.h>

#define MAX_REUSE 0.004f // metres that two bodies may move on one manifold

enum { GRAIN = 32 };

typedef struct outcome {
    int count; // of patches that did not fit where the pair's old ones were; -1 if they did fit
    bool is_on_ground, is_forecast; // said of new patches
    bool is_flown_past;
    const sn_patch *patches;
    float margin, travel; // as asked
} outcome;

typedef struct request {
    float margin, travel;
    int floor_count;
    const sn_floor *floors;
} request;

typedef struct narrow_phase {
    const sn_step *step;
    const uint32_t *places; // of the pairs that are due
    outcome *outcomes;
    request *requests;      // for the second look at pairs beside seams
    const uint8_t *grounds; // see list_due_pairs
    int counted;            // the bodies that were awake then
} narrow_phase;

// The pair needs no look until its bodies have moved this far.
static void put_off(const sn_world *world, sn_pair *pair, float leeway)
{
    pair->due = world->marks.items[pair->a].odometer + world->marks.items[pair->b].odometer +
                sn_odometer_units(leeway);
}

static float reuse_distance(const sn_body *a, const sn_body *b)
{
    float thinnest = sn_minf(a->type == SN_BODY_DYNAMIC ? a->min_extent : INFINITY,
                             b->type == SN_BODY_DYNAMIC ? b->min_extent : INFINITY);
    return sn_minf(0.04f * thinnest, MAX_REUSE);
}

// The most that the bodies have moved against each other since the patch was made.
static float slip_since(const sn_body *a, const sn_body *b, const sn_patch *patch)
{
    return sn_vec3_distance(sn_vec3_sub(a->center, b->center), patch->center_offset) +
           (float)(a->turn_odometer + b->turn_odometer - patch->turned) * SN_ODOMETER_UNIT;
}

// A blow can press thin bodies past each other's middles, and the shortest way out is then the wrong one. So
// they keep the patch by which they came together, until it has pushed them back.
static bool is_crushed(const sn_world *world, const sn_pair *pair)
{
    if (pair->point_count < 3 || (pair->point_count & SN_MORE_PATCHES))
        return false;
    const sn_body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    float middles = a->min_extent + b->min_extent;
    return middles < SN_CONTACT_MARGIN && sn_pair_separation(world, pair) < -0.5f * middles &&
           slip_since(a, b, &world->patches.items[pair->patch]) < SN_CONTACT_MARGIN;
}

// Bodies that travel together, as in a swaying tower or on a lift, run up their odometers but can keep their
// patches. That holds for a face on a face: edges that only just meet part with the least slip.
static bool keeps_patches(const sn_world *world, sn_pair *pair, float coming_travel)
{
    if (coming_travel > MAX_REUSE || (pair->point_count & ~SN_MORE_PATCHES) < 3 ||
        (pair->flags & SN_PAIR_STALE))
        return false;
    const sn_body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    float leeway = reuse_distance(a, b) - slip_since(a, b, &world->patches.items[pair->patch]);
    if (leeway < coming_travel)
        return false;
    put_off(world, pair, leeway);
    return true;
}

static outcome take_contact(const sn_world *world, sn_pair *pair, const sn_shape_pair *shapes,
                            const sn_pair_contact *contact, int worker)
{
    sn_patch patches[SN_PAIR_MAX_MANIFOLDS];
    bool do_fit = contact->count == sn_count_patches(world, pair);
    // The caller's own thread uses the shared memory, whose pages the solver needs in any case.
    sn_scratch *scratch = worker == 0 ? world->context->scratch : world->context->worker_scratch[worker];
    sn_patch *made = do_fit ? patches : SN_SCRATCH_NEW(scratch, sn_patch, contact->count);
    sn_make_patches(world, pair, shapes, contact, made);
    bool may_rock = world->bodies.items[pair->a].may_rock || world->bodies.items[pair->b].may_rock;
    for (int i = 0; may_rock && i < contact->count; i++)
        if (sn_lead_rockers(world, pair, &made[i]))
            put_off(world, pair, 0);
    if (do_fit)
        sn_store_patches(world, pair, made, contact->count);
    bool is_met = contact->count > 0;
    return (outcome){do_fit ? -1 : contact->count, is_met && shapes->ground, is_met && contact->is_forecast,
                     contact->is_flown_past, made};
}

static outcome collide(const sn_step *step, sn_pair *pair, const request *asked, int worker)
{
    const sn_world *world = step->world;
    sn_course course;
    sn_shape_pair shapes = sn_plot_course(step, pair, asked->margin, asked->travel, &course);
    sn_allow_flight(step, pair, &shapes, &course);
    shapes.keeps_conflicts = world->may_have_embedded && sn_may_be_unsnagged(world, pair);
    shapes.floors = asked->floors;
    shapes.floor_count = asked->floor_count;
    sn_pair_contact contact;
    sn_collide_pair(&shapes, &contact);
    for (int k = 0; k < 3; k++)
        pair->axis[k] = (int16_t)(sn_clampf(sn_vec3_at(contact.axis, k), -1, 1) * INT16_MAX);
    pair->flags = (uint8_t)(contact.is_forecast ? pair->flags | SN_PAIR_STALE : pair->flags & ~SN_PAIR_STALE);
    float leeway = contact.count > 0
                       ? reuse_distance(&world->bodies.items[pair->a], &world->bodies.items[pair->b])
                       : contact.gap - SN_CONTACT_MARGIN / 2;
    put_off(world, pair, contact.is_forecast ? 0 : leeway);
    outcome found = take_contact(world, pair, &shapes, &contact, worker);
    found.margin = asked->margin;
    found.travel = asked->travel;
    return found;
}

SN_FETCHES void prefetch_pair(const sn_world *world, const sn_pair *pair)
{
    __builtin_prefetch(&world->bodies.items[pair->a].turn_odometer);
    __builtin_prefetch(&world->bodies.items[pair->b].turn_odometer);
    __builtin_prefetch(&world->bodies.items[pair->a].gravity_scale);
    __builtin_prefetch(&world->bodies.items[pair->b].gravity_scale);
    __builtin_prefetch(&world->bodies.items[pair->a].is_supported);
    __builtin_prefetch(&world->bodies.items[pair->b].is_supported);
    if (pair->patch != SN_NONE)
        sn_prefetch(&world->patches.items[pair->patch], sizeof(sn_patch));
}

static void update_batch(const sn_step *step, const uint32_t *places, int count, outcome *outcomes,
                         int worker)
{
    const sn_world *world = step->world;
    sn_screening screened;
    SN_WIDE_PICK(world->context->simd, sn_screen_pairs)(step, places, count, &screened);
    uint64_t near = 0;
    for (int i = 0; i < count; i++) {
        sn_pair *pair = &world->pairs.items[places[i]];
        put_off(world, pair, screened.gap[i] - SN_CONTACT_MARGIN / 2);
        outcomes[i] = (outcome){-(pair->patch == SN_NONE)};
        near |= (uint64_t)(screened.gap[i] <= screened.needed[i]) << i;
    }
    for (uint64_t left = near; left;)
        prefetch_pair(world, &world->pairs.items[places[sn_pop_bit(&left)]]);
    while (near) {
        int i = sn_pop_bit(&near);
        sn_pair *pair = &world->pairs.items[places[i]];
        outcomes[i].count = -1;
        if (!keeps_patches(world, pair, screened.travel[i]) && !is_crushed(world, pair))
            outcomes[i] = collide(step, pair, &(request){screened.margin[i], screened.travel[i]}, worker);
    }
}

static void update_pairs(void *data, int begin, int end, int worker)
{
    const narrow_phase *self = data;
    for (int first = begin; first < end; first += SN_SCREEN_BATCH)
        update_batch(self->step, self->places + first, sn_mini(end - first, SN_SCREEN_BATCH),
                     self->outcomes + first, worker);
}

// Also drops the pairs whose boxes have parted, and sets aside those that have gone to sleep. Counts each
// awake body's pairs with the ground, up to 2, and lists the encounters.
static int list_due_pairs(sn_step *step, uint32_t *places, uint8_t *grounds)
{
    sn_world *world = step->world;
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
            if (!(a->is_dynamic & b->is_dynamic)) {
                uint8_t *ground_count = &grounds[(a->is_dynamic ? a : b)->awake_index];
                *ground_count = *ground_count ? 2 : 1;
                if ((a->is_kinematic | b->is_kinematic) && !(pair->flags & SN_PAIR_SENSOR))
                    step->encounters[step->encounter_count++] =
                        a->is_dynamic ? (sn_encounter){pair->a, pair->b} : (sn_encounter){pair->b, pair->a};
            }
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
    sn_store_patches(world, pair, found.patches, found.count);
    if (found.count == 0)
        pair->flags &= (uint8_t)~SN_PAIR_PASSING;
    // Something has been put inside a sleeper.
    if (sn_pair_separation(world, pair) < -SN_CONTACT_MARGIN) {
        sn_wake_body(world, pair->a);
        sn_wake_body(world, pair->b);
    }
}

// A body that was to fly past the ground needs its contacts after all, if something else has now met it.
static void check_flight(const sn_step *step, sn_pair *pair, outcome *found)
{
    if (sn_is_left_alone(step->world, pair))
        return;
    *found = collide(step, pair, &(request){found->margin, found->travel}, 0);
    if (found->count >= 0)
        attach(step->world, pair, *found);
}

static void level_pairs(void *data, int begin, int end, int worker)
{
    const narrow_phase *self = data;
    for (int i = begin; i < end; i++)
        self->outcomes[i] =
            collide(self->step, &self->step->world->pairs.items[self->places[i]], &self->requests[i], worker);
}

// Most bodies are near only one piece of ground, and knowing it spares them a walk over their pairs.
static bool is_only_ground(const narrow_phase *self, const sn_pair *pair)
{
    const sn_body_mark *marks = self->step->world->marks.items;
    int32_t place = marks[marks[pair->a].is_dynamic ? pair->a : pair->b].awake_index;
    return place >= 0 && place < self->counted && self->grounds[place] <= 1;
}

static bool may_have_seam(const narrow_phase *self, const sn_pair *pair)
{
    const sn_world *world = self->step->world;
    return !is_only_ground(self, pair) ||
           world->bodies.items[world->marks.items[pair->a].is_dynamic ? pair->b : pair->a].shape->type ==
               SN_SHAPE_COMPOUND;
}

// Only now is it known which floors each body has. A pair that lies under one of them gets a second look.
static void level_seams(const narrow_phase *first, const int *grounded, int grounded_count)
{
    sn_world *world = first->step->world;
    sn_scratch *scratch = world->context->scratch;
    uint32_t *places = SN_SCRATCH_NEW(scratch, uint32_t, grounded_count);
    narrow_phase self = {first->step, places, SN_SCRATCH_NEW(scratch, outcome, grounded_count),
                         SN_SCRATCH_NEW(scratch, request, grounded_count)};
    int count = 0;
    for (const int *at = grounded; at < grounded + grounded_count; at++) {
        sn_floor floors[SN_MAX_FLOORS];
        const sn_pair *pair = &world->pairs.items[first->places[*at]];
        int floor_count = sn_find_other_floors(world, pair, is_only_ground(first, pair), floors);
        if (floor_count == 0)
            continue;
        sn_floor *kept = SN_SCRATCH_NEW(scratch, sn_floor, floor_count);
        memcpy(kept, floors, (size_t)floor_count * sizeof *floors);
        places[count] = first->places[*at];
        self.requests[count++] =
            (request){first->outcomes[*at].margin, first->outcomes[*at].travel, floor_count, kept};
    }
    sn_jobs_for(world->context->jobs, count, GRAIN, level_pairs, &self);
    for (int i = 0; i < count; i++)
        if (self.outcomes[i].count >= 0)
            attach(world, &world->pairs.items[places[i]], self.outcomes[i]);
}

void sn_update_manifolds(sn_step *step)
{
    sn_world *world = step->world;
    const sn_context *context = world->context;
    step->encounters = SN_SCRATCH_NEW(context->scratch, sn_encounter, world->active_pairs);
    sn_scratch_marks marks = sn_scratch_mark_all(context);

    uint32_t *places = SN_SCRATCH_NEW(context->scratch, uint32_t, world->active_pairs);
    int awake_count = world->awake.count;
    uint8_t *grounds = SN_SCRATCH_NEW_ZEROED(context->scratch, uint8_t, awake_count + 1) + 1;
    int count = list_due_pairs(step, places, grounds);
    narrow_phase self = {step, places,  SN_SCRATCH_NEW(context->scratch, outcome, count),
                         NULL, grounds, awake_count};
    sn_jobs_for(context->jobs, count, GRAIN, update_pairs, &self);
    int *grounded = SN_SCRATCH_NEW(context->scratch, int, count), grounded_count = 0, forecast_count = 0;
    uint32_t *forecasts = SN_SCRATCH_NEW(context->scratch, uint32_t, count);
    for (int i = 0; i < count; i++)
        if (self.outcomes[i].count >= 0)
            attach(world, &world->pairs.items[places[i]], self.outcomes[i]);
    for (int i = 0; i < count; i++) {
        if (self.outcomes[i].is_flown_past)
            check_flight(step, &world->pairs.items[places[i]], &self.outcomes[i]);
        if (self.outcomes[i].is_on_ground && may_have_seam(&self, &world->pairs.items[places[i]]))
            grounded[grounded_count++] = i;
        if (self.outcomes[i].is_forecast)
            forecasts[forecast_count++] = places[i];
    }
    level_seams(&self, grounded, grounded_count);
    sn_cancel_late_forecasts(step, forecasts, forecast_count);

    sn_scratch_release_all(context, &marks);
}

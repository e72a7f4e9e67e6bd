// Bodies are put in bins by their centres, and slabs are runs of bins. See slabs.h.
#include "physics/solver/slabs.h"

#include "core/scratch.h"

#include <string.h>

#define LEAST_WIDTH 1e-3f // metres, of all the bins together
// Of a bin. Stacks are built at round numbers, and a body on the edge of a bin would keep changing its slab.
#define BIN_OFFSET 0.38f
// An axis must be this much better than an earlier one, so that a symmetric stack keeps to one.
#define PREFERENCE 1.1f

enum { BINS = 2048 };
enum { LEAST_MEMBERS = 128 }; // with fewer, too many lanes of a slab's blocks would be unused
enum { AHEAD = 16 };          // bodies

typedef uint16_t body_bins[4]; // along each axis

typedef struct axis {
    int members[BINS];
    uint16_t reaches[BINS]; // the farthest bin to which a constraint leads from this one
    uint16_t slabs[BINS];
    int slab_count, most_members;
} axis;

static sn_vec3 *read_centers(const sn_step *step, sn_aabb *bounds)
{
    const sn_body *bodies = step->world->bodies.items;
    sn_vec3 *centers = SN_SCRATCH_NEW(step->context->scratch, sn_vec3, step->awake_count);
    bounds->min = bounds->max = bodies[step->bodies[0]].center;
    for (int i = 0; i < step->awake_count; i++) {
        if (i + AHEAD < step->awake_count)
            __builtin_prefetch(&bodies[step->bodies[i + AHEAD]].center);
        centers[i] = bodies[step->bodies[i]].center;
        *bounds = (sn_aabb){sn_vec3_min(bounds->min, centers[i]), sn_vec3_max(bounds->max, centers[i])};
    }
    return centers;
}

// The bins are fixed in the world, so that what is at rest keeps its slabs. They are numbered the other way
// in every second step: passes that always ran one way would push a stack that way, and prolong its swaying.
static void bin_bodies(const sn_step *step, body_bins *bins)
{
    size_t mark = sn_scratch_mark(step->context->scratch);
    sn_aabb bounds;
    const sn_vec3 *centers = read_centers(step, &bounds);
    int reversal = step->world->steps % 2 ? BINS - 1 : 0;
    for (int k = 0; k < 3; k++) {
        float low = sn_vec3_at(bounds.min, k), width = sn_vec3_at(bounds.max, k) - low;
        int exponent;
        (void)frexpf(sn_maxf(width, LEAST_WIDTH) / (BINS - 2), &exponent);
        float per_metre = ldexpf(1, -exponent), first = floorf(low * per_metre);
        for (int i = 0; i < step->awake_count; i++)
            bins[i][k] =
                (uint16_t)((int)(sn_vec3_at(centers[i], k) * per_metre - first + BIN_OFFSET) ^ reversal);
    }
    sn_scratch_release(step->context->scratch, mark);
}

// A copy of a kinematic body has only the one constraint, and goes with the body at its other end.
static void find_reaches(const sn_step *step, sn_constraint_list list, body_bins *bins, axis *axes)
{
    for (int i = 0; i < list.count; i++) {
        const sn_constraint *at = &list.items[i];
        int32_t first = sn_mini(at->a, at->b), second = sn_maxi(at->a, at->b);
        if (first < 0)
            continue;
        if (second >= step->awake_count)
            memcpy(bins[second], bins[first], sizeof *bins);
        for (int k = 0; k < 3; k++) {
            uint16_t *reach = &axes[k].reaches[sn_mini(bins[first][k], bins[second][k])];
            *reach = (uint16_t)sn_maxi(*reach, sn_maxi(bins[first][k], bins[second][k]));
        }
    }
}

// A slab ends once it has all that the slab before reaches.
static void cut_axis(axis *self)
{
    int members = 0, reach = 0, owed = 0;
    self->slab_count = 1;
    for (int bin = 0; bin < BINS; bin++) {
        if (bin > owed && members >= LEAST_MEMBERS && self->members[bin] > 0) {
            self->slab_count++;
            members = 0;
            owed = reach;
        }
        self->slabs[bin] = (uint16_t)(self->slab_count - 1);
        members += self->members[bin];
        reach = sn_maxi(reach, self->reaches[bin]);
        self->most_members = sn_maxi(self->most_members, members);
    }
}

// Writes the slab of each body. The slabs that it returns have no items yet.
static sn_slabs choose_slabs(const sn_step *step, const sn_constraint_list lists[2], uint16_t *of_body)
{
    sn_scratch *scratch = step->context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    body_bins *bins = SN_SCRATCH_NEW_ZEROED(scratch, body_bins, step->body_count);
    axis *axes = SN_SCRATCH_NEW_ZEROED(scratch, axis, 3);
    bin_bodies(step, bins);
    for (int list = 0; list < 2; list++)
        find_reaches(step, lists[list], bins, axes);
    for (int i = 0; i < step->body_count; i++)
        for (int k = 0; k < 3; k++)
            axes[k].members[bins[i][k]]++;
    int best = 0;
    for (int k = 0; k < 3; k++) {
        cut_axis(&axes[k]);
        best = PREFERENCE * (float)axes[k].most_members < (float)axes[best].most_members ? k : best;
    }
    for (int i = 0; i < step->body_count; i++)
        of_body[i] = axes[best].slabs[bins[i][best]];
    sn_slabs slabs = {NULL, axes[best].slab_count, axes[best].most_members};
    sn_scratch_release(scratch, mark);
    return slabs;
}

static void deal_members(const sn_step *step, const uint16_t *of_body, sn_slabs slabs)
{
    for (int i = 0; i < step->body_count; i++)
        slabs.items[of_body[i]].member_count++;
    for (sn_slab *slab = slabs.items; slab < slabs.items + slabs.count; slab++) {
        slab->members = SN_SCRATCH_NEW(step->context->scratch, int32_t, slab->member_count);
        slab->member_count = 0;
    }
    for (int i = 0; i < step->body_count; i++) {
        sn_slab *slab = &slabs.items[of_body[i]];
        slab->members[slab->member_count++] = i;
    }
}

static int slab_of(const uint16_t *of_body, sn_constraint constraint)
{
    return sn_mini(of_body[constraint.a], of_body[constraint.b]);
}

static void deal_list(sn_scratch *scratch, const uint16_t *of_body, sn_constraint_list all, int list,
                      sn_slabs slabs)
{
    for (int i = 0; i < all.count; i++)
        slabs.items[slab_of(of_body, all.items[i])].lists[list].count++;
    for (sn_slab *slab = slabs.items; slab < slabs.items + slabs.count; slab++)
        slab->lists[list] =
            (sn_constraint_list){SN_SCRATCH_NEW(scratch, sn_constraint, slab->lists[list].count)};
    for (int i = 0; i < all.count; i++) {
        sn_constraint_list *part = &slabs.items[slab_of(of_body, all.items[i])].lists[list];
        part->items[part->count++] = all.items[i];
    }
}

sn_slabs sn_cut_into_slabs(const sn_step *step, const sn_constraint_list lists[2], int most_members)
{
    sn_scratch *scratch = step->context->scratch;
    uint16_t *of_body = SN_SCRATCH_NEW(scratch, uint16_t, step->body_count + 1) + 1;
    of_body[-1] = UINT16_MAX;
    sn_slabs slabs = choose_slabs(step, lists, of_body);
    if (slabs.most_members > most_members)
        return (sn_slabs){0};
    slabs.items = SN_SCRATCH_NEW_ZEROED(scratch, sn_slab, slabs.count);
    deal_members(step, of_body, slabs);
    for (int list = 0; list < 2; list++)
        deal_list(scratch, of_body, lists[list], list, slabs);
    return slabs;
}

// See recoil.h.
#include "physics/solver/recoil.h"

#include "physics/solver/contacts.h"

// A dent must open again, so slowly that gravity keeps the load down.
#define RECOVERY_RATE 10.0f // times its depth, each second
#define MOST_RECOVERY 0.05f // m/s
// In m/s, of the greatest load. What parts more slowly is only trembling, and would tremble the more if its
// support were taken away.
#define TREMOR 0.05f

INLINE void measure_work(contact_block *block, int count, int lane, float *works, float *loads)
{
    sn_wide parting[SN_MANIFOLD_MAX_POINTS], work = splat(0), load = splat(0);
    measure_parting(block, count, lane, gather_velocity(block->head.a + lane),
                    gather_velocity(block->head.b + lane), parting);
    UNROLLED (i, count) {
        sn_wide allowed = sn_wide_clamp(get(block->points[i].separation, lane) * -RECOVERY_RATE, splat(0),
                                        splat(MOST_RECOVERY));
        work = work + get(block->points[i].impulse, lane) * (parting[i] - allowed);
        load = load + get(block->points[i].impulse, lane);
    }
    put(works, lane, work);
    put(loads, lane, load);
}

static inline void add_to_sum(sn_recoil *sum, float work, float load)
{
    sum->work += work;
    sum->load = sn_maxf(sum->load, load);
}

// Neighbouring lanes are mostly of one island, and are added up before they go to memory.
static inline void add_to_sums(const struct sn_recoiling_block *of, const float *works, const float *loads)
{
    int count = of->block->count;
    if (of->is_of_one_island && count == SN_LANES) {
        float work = works[0], load = loads[0];
#pragma GCC unroll 8
        for (int lane = 1; lane < SN_LANES; lane++) {
            work += works[lane];
            load = sn_maxf(load, loads[lane]);
        }
        add_to_sum(of->sums[0], work, load);
        return;
    }
    for (int lane = 0; lane < count;) {
        sn_recoil *sum = of->sums[lane];
        float work = works[lane], load = loads[lane];
        for (lane++; lane < count && of->sums[lane] == sum; lane++) {
            work += works[lane];
            load = sn_maxf(load, loads[lane]);
        }
        if (sum)
            add_to_sum(sum, work, load);
    }
}

// Returns whether any island's contacts work.
static bool sum_work(const sn_recoils *self)
{
    for (int i = 0; i < self->island_count; i++)
        self->sums[self->islands[i]] = (sn_recoil){0};
    for (const struct sn_recoiling_block *at = self->blocks; at < self->blocks + self->block_count; at++) {
        contact_block *block = (contact_block *)at->block;
        if (block->head.is_dozing)
            continue;
        sn_lane_floats works, loads;
        EACH_LANE (lane)
            WITH_POINT_COUNT(block, measure_work, lane, works, loads);
        add_to_sums(at, works, loads);
    }
    bool is_any_working = false;
    for (int i = 0; i < self->island_count; i++) {
        sn_recoil *sum = &self->sums[self->islands[i]];
        sum->work -= TREMOR * sum->load;
        is_any_working |= sum->work > 0;
    }
    return is_any_working;
}

static sn_vec3 in_lane(sn_lane_floats *vector, int lane)
{
    return sn_v3(vector[0][lane], vector[1][lane], vector[2][lane]);
}

// What the contacts have added to a body's velocity in this substep.
static void find_gain(const sn_solver *solver, int32_t place, sn_vec3 *linear, sn_vec3 *angular)
{
    sn_body_block *block = &solver->body_blocks[place / SN_LANES];
    const sn_solver_body *body = &solver->step->solved[place];
    *linear = sn_vec3_sub(body->velocity, in_lane(block->free_velocity, place % SN_LANES));
    *angular = sn_vec3_sub(body->angular_velocity, in_lane(block->free_angular_velocity, place % SN_LANES));
}

static float energy_of_gain(const sn_solver *solver, int32_t place)
{
    const sn_body *body = &solver->step->world->bodies.items[solver->step->bodies[place]];
    sn_vec3 linear, angular;
    find_gain(solver, place, &linear, &angular);
    angular = sn_quat_unrotate(body->principal, sn_quat_unrotate(body->rotation, angular));
    return body->mass * sn_vec3_length_squared(linear) +
           sn_vec3_dot(angular, sn_vec3_mul(body->moments, angular));
}

// The share of the impulses to take back.
static float excess_of(const sn_recoil *sum)
{
    return sum && sum->work > 0 && sum->energy > 0 ? sn_minf(sum->work / sum->energy, 1) : 0;
}

static void ease_lane(contact_block *block, int lane, float excess)
{
    float kept = 1 - excess;
    for (int i = 0; i < block->head.kind; i++) {
        block->step_impulse[lane] -= excess * block->points[i].impulse[lane];
        block->points[i].impulse[lane] *= kept;
    }
    block->slide_impulses[0][lane] *= kept;
    block->slide_impulses[1][lane] *= kept;
    block->twist_impulse[lane] *= kept;
    for (int k = 0; k < 3 && (block->head.features & SN_PATCH_RESISTS_ROLLING); k++)
        drag_of(block)->rolling_impulse[k][lane] *= kept;
}

// The last pass has stored the block already.
static void ease_patch(sn_patch *patch, float excess)
{
    float kept = 1 - excess;
    for (int i = 0; i < patch->point_count; i++) {
        patch->step_impulse -= excess * patch->impulses[i];
        patch->impulses[i] *= kept;
    }
    patch->friction_impulse = sn_vec3_scale(patch->friction_impulse, kept);
    patch->rolling_impulse = sn_vec3_scale(patch->rolling_impulse, kept);
    patch->twist_impulse *= kept;
}

static void ease_body(const sn_solver *solver, int32_t place, float excess)
{
    sn_solver_body *body = &solver->step->solved[place];
    sn_vec3 linear, angular;
    find_gain(solver, place, &linear, &angular);
    body->velocity = sn_vec3_add_scaled(body->velocity, linear, -excess);
    body->angular_velocity = sn_vec3_add_scaled(body->angular_velocity, angular, -excess);
}

void SN_WIDE_NAME(sn_absorb_recoils)(const sn_solver *solver, const sn_recoils *self)
{
    if (self->block_count == 0 || !sum_work(self))
        return;
    const int32_t *end = self->bodies + self->body_count;
    for (const int32_t *place = self->bodies; place < end; place++)
        if (self->sums[self->roots[*place]].work > 0)
            self->sums[self->roots[*place]].energy += energy_of_gain(solver, *place);
    for (const int32_t *place = self->bodies; place < end; place++)
        if (self->sums[self->roots[*place]].work > 0)
            ease_body(solver, *place, excess_of(&self->sums[self->roots[*place]]));
    for (const struct sn_recoiling_block *at = self->blocks; at < self->blocks + self->block_count; at++) {
        contact_block *block = (contact_block *)at->block;
        for (int lane = 0; lane < block->head.count; lane++) {
            float excess = excess_of(at->sums[lane]);
            if (excess > 0 && solver->substep + 1 < solver->substeps)
                ease_lane(block, lane, excess);
            else if (excess > 0)
                ease_patch(&solver->step->world->patches.items[block->head.items[lane]], excess);
        }
    }
}

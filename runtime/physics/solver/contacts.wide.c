// The solver's passes over contact patches. See contacts.h.
#include "physics/solver/contacts.h"

// A point's share is cautious, so all sweeps but the last go further. Under 2, they still converge.
#define OVERSHOOT 1.5f

#define NEVER 1e6f // substeps

enum { SWEEPS = 3, FETCHES = 6 };

// A pass over one block is a long chain of operations, each waiting for the one before. So two blocks go
// through its stages in turn, and the processor overlaps their waits. This is what a stage leaves the next.
typedef struct progress {
    contact_block *block;
    twist a, b;
    sn_wide errors[SN_MANIFOLD_MAX_POINTS], stiff[SN_MANIFOLD_MAX_POINTS], shares[SN_MANIFOLD_MAX_POINTS];
    sn_wide changes[SN_MANIFOLD_MAX_POINTS]; // of the points' impulses
    wide3 friction;                          // likewise: along the two tangents, and about the normal
} progress;

#define EACH_IN(at, group, size) for (progress * (at) = (group); (at) < (group) + (size); (at)++)

static size_t block_size(int kind, unsigned features)
{
    return size_without_drag(kind) + (features & PATCH_DRAGS ? sizeof(contact_drag) : 0);
}

// To b, and the opposite to a.
INLINE void apply_impulse(contact_block *block, int lane, wide3 force, wide3 torque_a, wide3 torque_b,
                          twist *a, twist *b)
{
    a->linear = sub(a->linear, mul(get3(block->inverse_mass_a, lane), force));
    b->linear = add(b->linear, mul(get3(block->inverse_mass_b, lane), force));
    a->angular = sub(a->angular, apply(get6(block->inverse_inertia_a, lane), torque_a));
    b->angular = add(b->angular, apply(get6(block->inverse_inertia_b, lane), torque_b));
}

INLINE void apply_normal(contact_block *block, int count, int lane, const sn_wide *impulses, twist *a,
                         twist *b)
{
    sn_wide total = impulses[0];
    wide3 torque = scale(get3(block->points[0].lever, lane), impulses[0]);
    UNROLLED (i, count - 1) {
        total = total + impulses[i + 1];
        torque = add_scaled(torque, get3(block->points[i + 1].lever, lane), impulses[i + 1]);
    }
    apply_impulse(block, lane, scale(get3(block->normal, lane), total), torque,
                  add_scaled(torque, get3(block->lever_offset, lane), total), a, b);
}

INLINE void apply_friction(contact_block *block, int count, int lane, wide3 impulses, twist *a, twist *b)
{
    wide3 force = add_scaled(scale(get3(block->tangents[0], lane), impulses.x),
                             get3(block->tangents[1], lane), impulses.y);
    wide3 torque_a = cross(get3(block->center_a, lane), force),
          torque_b = cross(get3(block->center_b, lane), force);
    if (count > 1) {
        wide3 turn = scale(get3(block->normal, lane), impulses.z);
        torque_a = add(torque_a, turn);
        torque_b = add(torque_b, turn);
    }
    apply_impulse(block, lane, force, torque_a, torque_b, a, b);
}

INLINE void apply_rolling(contact_block *block, int lane, wide3 impulse, twist *a, twist *b)
{
    a->angular = sub(a->angular, apply(get6(block->inverse_inertia_a, lane), impulse));
    b->angular = add(b->angular, apply(get6(block->inverse_inertia_b, lane), impulse));
}

INLINE void warm_start_lanes(contact_block *block, int count, int lane)
{
    fetch_next(block, count, lane, 0, 3);
    twist a = gather_velocity(block->head.a + lane), b = gather_velocity(block->head.b + lane);
    sn_wide impulses[SN_MANIFOLD_MAX_POINTS];
    UNROLLED (i, count)
        impulses[i] = get(block->points[i].impulse, lane);
    fetch_next(block, count, lane, 1, 3);
    apply_normal(block, count, lane, impulses, &a, &b);
    fetch_next(block, count, lane, 2, 3);
    apply_friction(block, count, lane,
                   (wide3){get(block->slide_impulses[0], lane), get(block->slide_impulses[1], lane),
                           get(block->twist_impulse, lane)},
                   &a, &b);
    if (block->head.features & SN_PATCH_RESISTS_ROLLING)
        apply_rolling(block, lane, get3(drag_of(block)->rolling_impulse, lane), &a, &b);
    scatter_velocity(block->head.a + lane, a);
    scatter_velocity(block->head.b + lane, b);
}

// The rows ask for: error + stiff * change + the coupled changes of the others = 0, with no impulse below
// zero.
INLINE void sweep_points(progress *rows, int count, int lane)
{
    contact_block *block = rows->block;
    const sn_wide *errors = rows->errors, *stiff = rows->stiff, *shares = rows->shares;
    sn_wide changes[SN_MANIFOLD_MAX_POINTS];
    int sweeps = count > 1 ? SWEEPS : 1;
    UNROLLED (sweep, sweeps) {
        bool is_first = sweep == 0;
        int known = is_first ? 0 : count;
        sn_wide next[SN_MANIFOLD_MAX_POINTS];
        UNROLLED (i, count) {
            sn_wide error = errors[i];
            UNROLLED (j, known)
                error =
                    error +
                    changes[j] *
                        (i == j ? stiff[i] : get(coupling(block, count, sn_maxi(i, j), sn_mini(i, j)), lane));
            sn_wide step = error * (shares[i] * (sweep < sweeps - 1 ? -OVERSHOOT : -1));
            next[i] = sn_wide_max(is_first ? step : (sn_wide)(changes[i] + step),
                                  -get(block->points[i].impulse, lane));
        }
        UNROLLED (i, count)
            changes[i] = next[i];
    }
    UNROLLED (i, count) {
        rows->changes[i] = changes[i];
        put(block->points[i].impulse, lane, get(block->points[i].impulse, lane) + changes[i]);
    }
}

INLINE sn_wide load_of(contact_block *block, int count, int lane)
{
    sn_wide load = get(block->points[0].impulse, lane);
    UNROLLED (i, count - 1)
        load = load + get(block->points[i + 1].impulse, lane);
    return load;
}

INLINE void set_up_points(progress *rows, int count, int lane, float h, bool is_relaxing, bool is_last)
{
    contact_block *block = rows->block;
    sn_wide errors[SN_MANIFOLD_MAX_POINTS], *stiff = rows->stiff, *shares = rows->shares;
    measure_parting(block, count, lane, rows->a, rows->b, errors);
    sn_wide sinking = load_of(block, count, lane) * get(block->jam_give, lane);
    UNROLLED (i, count) {
        // A point that is still apart may close its gap in this substep, and no more.
        contact_point *at = &block->points[i];
        sn_wide separation = get(at->separation, lane), bias = sn_wide_max(separation, splat(0)) * (1 / h);
        stiff[i] = get(at->inverse_mass, lane);
        shares[i] = get(at->share, lane);
        // What it would meet in the next substep is for the next step, which may find another normal.
        if (is_last)
            bias = sn_wide_select(sn_wide_greater(get(at->impulse, lane), splat(0)), bias,
                                  bias + sn_wide_max(separation - SN_CLOSED_GAP, splat(0)) * (NEVER / h));
        if (!is_relaxing) {
            sn_mask is_apart = sn_wide_greater(separation, splat(0));
            sn_wide give = sn_wide_select(is_apart, splat(0), get(at->give, lane));
            bias =
                sn_wide_select(is_apart, bias,
                               sn_wide_max(get(block->rate, lane) * separation, splat(-SN_MAX_PUSH_SPEED))) +
                give * get(at->impulse, lane);
            stiff[i] = stiff[i] + give;
            shares[i] = sn_wide_select(is_apart, shares[i], shares[i] * get(block->mass_scale, lane));
        }
        rows->errors[i] = errors[i] + (bias + sinking);
    }
}

INLINE wide3 solve_friction(contact_block *block, int count, int lane, sn_wide load, const twist *a,
                            const twist *b)
{
    wide3 slip = sub(add(b->linear, cross(b->angular, get3(block->center_b, lane))),
                     add(a->linear, cross(a->angular, get3(block->center_a, lane))));
    sn_wide speed_0 = dot(get3(block->tangents[0], lane), slip),
            speed_1 = dot(get3(block->tangents[1], lane), slip);
    if (block->head.features & SN_PATCH_CONVEYS) {
        speed_0 = speed_0 + get(drag_of(block)->surface_speeds[0], lane);
        speed_1 = speed_1 + get(drag_of(block)->surface_speeds[1], lane);
    }
    sn_wide friction = get(block->friction, lane), twist_change = splat(0);
    if (count > 1) {
        sn_wide old = get(block->twist_impulse, lane), limit = splat(0);
        UNROLLED (i, count)
            limit = limit + get(block->points[i].impulse, lane) * get(block->points[i].radius, lane);
        limit = limit * friction;
        sn_wide speed = dot(get3(block->normal, lane), sub(b->angular, a->angular));
        sn_wide impulse = sn_wide_clamp(old - get(block->twist_mass, lane) * speed, -limit, limit);
        put(block->twist_impulse, lane, impulse);
        twist_change = impulse - old;
        speed_0 = speed_0 + get(block->slide_per_twist[0], lane) * twist_change;
        speed_1 = speed_1 + get(block->slide_per_twist[1], lane) * twist_change;
    }
    fetch_next(block, count, lane, 5, FETCHES);
    wide3 mass = get3(block->slide_mass, lane);
    sn_wide old_0 = get(block->slide_impulses[0], lane), old_1 = get(block->slide_impulses[1], lane);
    sn_wide first = old_0 - (mass.x * speed_0 + mass.y * speed_1),
            second = old_1 - (mass.y * speed_0 + mass.z * speed_1);
    // Cut short, the impulse that would stop the slip leans towards the direction of most mass, and would
    // steer what slides. So the step is then taken along the slip itself.
    sn_wide most = friction * load, slip_mass = get(block->slip_mass, lane);
    sn_mask sticks = sn_wide_less(first * first + second * second, most * most);
    first = sn_wide_select(sticks, first, old_0 - slip_mass * speed_0);
    second = sn_wide_select(sticks, second, old_1 - slip_mass * speed_1);
    sn_wide grip = shortening(first * first + second * second, most);
    first = first * grip;
    second = second * grip;
    put(block->slide_impulses[0], lane, first);
    put(block->slide_impulses[1], lane, second);
    return (wide3){first - old_0, second - old_1, twist_change};
}

// Where the limit cuts the impulse that would stop all turning, what is left of it need not oppose the
// turning, unless the inertia is the same about every axis. So the step is then taken along the spin itself.
INLINE void solve_rolling(contact_block *block, int lane, sn_wide load, twist *a, twist *b)
{
    wide3 old = get3(drag_of(block)->rolling_impulse, lane), spin = sub(b->angular, a->angular);
    sn_wide limit = load * get(drag_of(block)->rolling_lever, lane);
    wide3 stopping = sub(old, apply(get6(drag_of(block)->rolling_mass, lane), spin));
    symmetric of_a = get6(block->inverse_inertia_a, lane), of_b = get6(block->inverse_inertia_b, lane);
    sn_wide least_inertia =
        inverse_or_zero(of_a.xx + of_a.yy + of_a.zz + of_b.xx + of_b.yy + of_b.zz, splat(0));
    wide3 slowing = sub_scaled(old, spin, least_inertia);
    wide3 impulse = sn_wide_vec3_select(sn_wide_less(dot(stopping, stopping), limit * limit), stopping,
                                        scale(slowing, shortening(dot(slowing, slowing), limit)));
    put3(drag_of(block)->rolling_impulse, lane, impulse);
    apply_rolling(block, lane, sub(impulse, old), a, b);
}

INLINE void measure_separations(contact_block *block, int count, int lane)
{
    sn_wide parted[SN_MANIFOLD_MAX_POINTS];
    measure_parting(block, count, lane, gather_movement(block->head.a + lane),
                    gather_movement(block->head.b + lane), parted);
    UNROLLED (i, count)
        put(block->points[i].separation, lane, get(block->points[i].first_separation, lane) + parted[i]);
}

// `second` is of the same kind, or NULL.
INLINE void solve_lanes(contact_block *first, int count, contact_block *second, int lane, float h,
                        bool is_relaxing, bool is_last)
{
    progress group[2];
    group[0].block = first;
    group[1].block = second;
    int size = second ? 2 : 1;
    EACH_IN (at, group, size) {
        fetch_next(at->block, count, lane, 0, FETCHES);
        if (is_relaxing)
            measure_separations(at->block, count, lane);
        at->a = gather_velocity(at->block->head.a + lane);
        at->b = gather_velocity(at->block->head.b + lane);
        fetch_next(at->block, count, lane, 1, FETCHES);
        set_up_points(at, count, lane, h, is_relaxing, is_last);
    }
    EACH_IN (at, group, size) {
        fetch_next(at->block, count, lane, 2, FETCHES);
        sweep_points(at, count, lane);
    }
    EACH_IN (at, group, size) {
        fetch_next(at->block, count, lane, 3, FETCHES);
        apply_normal(at->block, count, lane, at->changes, &at->a, &at->b);
    }
    EACH_IN (at, group, size) {
        contact_block *block = at->block;
        sn_wide load = load_of(block, count, lane);
        if (block->head.features & SN_PATCH_RESISTS_ROLLING)
            solve_rolling(block, lane, load, &at->a, &at->b);
        fetch_next(block, count, lane, 4, FETCHES);
        at->friction = solve_friction(block, count, lane, load, &at->a, &at->b);
        if (is_relaxing)
            put(block->step_impulse, lane, get(block->step_impulse, lane) + load);
    }
    EACH_IN (at, group, size) {
        twist a = at->a, b = at->b;
        apply_friction(at->block, count, lane, at->friction, &a, &b);
        scatter_velocity(at->block->head.a + lane, a);
        scatter_velocity(at->block->head.b + lane, b);
    }
}

static void warm_start(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    // A bounce moves its bodies.
    for (int i = begin; i < end && solver->step->bouncy.count > 0; i++)
        EACH_LANE (lane)
            WITH_POINT_COUNT((contact_block *)blocks[i], measure_separations, lane);
    for (int i = begin; i < end; i++)
        EACH_LANE (lane)
            WITH_POINT_COUNT((contact_block *)blocks[i], warm_start_lanes, lane);
}

// Whether every point is free of load, and would need twice this time to meet.
INLINE bool stays_apart(contact_block *block, int count, int lane, float time, float least_gap)
{
    sn_wide parting[SN_MANIFOLD_MAX_POINTS], nearest = splat(SN_UNUSED_SEPARATION);
    if (sn_mask_bits(sn_wide_greater(load_of(block, count, lane), splat(0))))
        return false;
    measure_parting(block, count, lane, gather_velocity(block->head.a + lane),
                    gather_velocity(block->head.b + lane), parting);
    UNROLLED (i, count)
        nearest = sn_wide_min(nearest, get(block->points[i].separation, lane) +
                                           sn_wide_min(parting[i], splat(0)) * (2 * time));
    return !sn_mask_bits(sn_wide_less(nearest, splat(least_gap)));
}

// A thin body has contacts with many beyond its neighbours. In a refined island, a block of those is left out
// of the passes until the next look. It is the whole block that decides, so that all SIMD paths agree.
static void doze_if_apart(const sn_solver *solver, contact_block *block)
{
    float time = solver->h * (float)solver->doze_substeps;
    float fall = sn_vec3_length(solver->step->world->def.gravity) * time * time;
    block->head.is_dozing = true;
    EACH_LANE (lane)
        block->head.is_dozing &= WITH_POINT_COUNT(block, stays_apart, lane, time, fall);
}

// The block after the one at `index`, if it can go along with that.
static contact_block *partner_of(sn_block *const *blocks, int index, int end)
{
    sn_block *next = index + 1 < end ? blocks[index + 1] : NULL;
    return next && next->kind == blocks[index]->kind && !next->starts_color && !next->is_dozing
               ? (contact_block *)next
               : NULL;
}

static void solve(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++) {
        if (blocks[i]->is_dozing)
            continue;
        contact_block *block = (contact_block *)blocks[i], *partner = partner_of(blocks, i, end);
        EACH_LANE (lane)
            WITH_POINT_COUNT(block, solve_lanes, partner, lane, solver->h, false, false);
        i += partner != NULL;
    }
}

static void relax(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    bool is_looking = solver->doze_substeps > 1 && (solver->substep + 1) % solver->doze_substeps == 0;
    for (int i = begin; i < end; i++) {
        if (blocks[i]->is_dozing && !is_looking)
            continue;
        contact_block *block = (contact_block *)blocks[i], *partner = partner_of(blocks, i, end);
        EACH_LANE (lane)
            WITH_POINT_COUNT(block, solve_lanes, partner, lane, solver->h, true,
                             solver->substep + 1 == solver->substeps);
        i += partner != NULL;
        if (is_looking)
            doze_if_apart(solver, block);
        if (is_looking && partner)
            doze_if_apart(solver, partner);
    }
}

const sn_constraint_kernels SN_WIDE_NAME(sn_contact_kernels) = {
    block_size, SN_WIDE_NAME(sn_prepare_contacts), warm_start, solve, relax, SN_WIDE_NAME(sn_store_contacts)};

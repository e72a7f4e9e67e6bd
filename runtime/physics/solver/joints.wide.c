// The solver's passes over joints. See joints.h.
#include "physics/solver/joints.h"

#define STRETCHED 0.012f // metres

// How a pass treats errors: pushed back softly, or, when relaxing, left alone.
typedef struct softness {
    sn_wide rate, mass_scale, impulse_scale, push_speed, inverse_h;
} softness;

// One joint's progress through a pass: what it has applied, and the relative spin that has led to.
typedef struct progress {
    wide3 force, torque, spin;
} progress;

static size_t block_size(int kind, unsigned features)
{
    (void)features;
    return kind ? sizeof(joint_block) : sizeof(pin_block);
}

INLINE void pay_what_is_owed(joint_block *block, int lane, twist *a, twist *b)
{
    apply_to_bodies(&block->base, lane, get3(block->owed_force, lane), get3(block->base.owed_torque_a, lane),
                    get3(block->base.owed_torque_b, lane), a, b);
}

INLINE softness softness_of(const sn_solver *solver, joint_block *block, int lane, bool is_relaxing)
{
    softness soft = {get(block->rate, lane), get(block->mass_scale, lane), get(block->impulse_scale, lane),
                     get(block->base.push_speed, lane), splat(1 / solver->h)};
    if (!is_relaxing)
        return soft;
    // A flexible weld is a spring: it has had its turn, and keeps the motion that it gave.
    sn_wide is_springy = is_type(&block->base.head, SN_JOINT_FIXED) ? get(block->is_springy, lane) : splat(0);
    return (softness){splat(0), 1.0f - is_springy, splat(0), soft.push_speed, soft.inverse_h};
}

// What softness adds to the impulse that would take away `excess` rigidly, given the impulse that is already
// `held`.
INLINE wide3 softening(wide3 excess, wide3 held, const softness *soft)
{
    return sub_scaled(scale(excess, 1.0f - soft->mass_scale), held, soft->impulse_scale);
}

// One side of a limit, with `room` left before it is reached at `speed`. Returns the change of its impulse.
INLINE sn_wide solve_limit(float *impulse, int lane, sn_wide room, sn_wide speed, sn_wide mass,
                           sn_wide push_speed, const softness *soft)
{
    sn_mask is_free = sn_wide_greater(room, splat(0));
    sn_wide old = get(impulse, lane), bias = sn_wide_select(is_free, room * soft->inverse_h,
                                                            sn_wide_max(room * soft->rate, -push_speed));
    sn_wide kept = sn_wide_select(is_free, old, old - old * soft->impulse_scale);
    sn_wide total =
        sn_wide_max(kept - sn_wide_select(is_free, mass, mass * soft->mass_scale) * (speed + bias), splat(0));
    put(impulse, lane, total);
    return total - old;
}

INLINE void add_torque(joint_block *block, int lane, wide3 torque, progress *so_far)
{
    so_far->torque = add(so_far->torque, torque);
    so_far->spin = add(so_far->spin, apply(get6(block->w, lane), torque));
}

// Takes `excess` from a torque that is held to a limit.
INLINE void solve_bounded(joint_block *block, int lane, sn_lane_floats *impulse, wide3 excess, sn_wide limit,
                          progress *so_far)
{
    wide3 old = get3(impulse, lane), total = sub(old, excess);
    total = scale(total, shortening(dot(total, total), limit));
    put3(impulse, lane, total);
    add_torque(block, lane, sub(total, old), so_far);
}

INLINE void solve_turning(joint_block *block, int lane, const softness *soft, bool is_relaxing,
                          progress *so_far)
{
    unsigned features = block->base.head.features;
    if ((features & SN_JOINT_HAS_MUSCLE) && !is_relaxing) {
        wide3 held = get3(block->spring, lane);
        wide3 give = add_scaled(scale(held, get(block->spring_compliance, lane)),
                                apply(get6(block->w, lane), held), get(block->spring_scale, lane) - 1.0f);
        wide3 excess = solve_by(get6(block->muscle_factors, lane),
                                add(add(so_far->spin, get3(block->muscle_bias, lane)), give));
        solve_bounded(block, lane, block->spring, excess, get(block->max_spring_impulse, lane), so_far);
    }
    if (features & SN_JOINT_HAS_FRICTION)
        solve_bounded(block, lane, block->friction,
                      solve_by(get6(block->friction_factors, lane), so_far->spin),
                      get(block->max_friction_impulse, lane), so_far);
    if (features & SN_JOINT_HAS_SWING) {
        wide3 axis = get3(block->swing_axis, lane);
        sn_wide mass = inverse_or_zero(dot(axis, apply(get6(block->w, lane), axis)), splat(0));
        sn_wide change = solve_limit(block->swing_impulse, lane, get(block->swing_room, lane),
                                     dot(axis, so_far->spin), mass, soft->push_speed * PUSH_TURN, soft);
        add_torque(block, lane, scale(axis, change), so_far);
    }
}

// Returns the change of the impulse on the axis.
INLINE sn_wide solve_axis(joint_block *block, int lane, sn_wide speed, const softness *soft, bool is_relaxing)
{
    const sn_block *head = &block->base.head;
    sn_wide lightness = get(block->axis_inverse_mass, lane), mass = inverse_or_zero(lightness, splat(0));
    sn_wide at = get(block->coordinate, lane), added = splat(0);
    if (!has_three_free_axes(head) && !is_relaxing) {
        sn_wide old = get(block->spring[0], lane), limit = get(block->max_spring_impulse, lane);
        sn_wide give =
            (get(block->spring_scale, lane) - 1.0f) * lightness + get(block->spring_compliance, lane);
        sn_wide bias = get(block->spring_rate, lane) * (at - get(block->target[0], lane)) -
                       get(block->target_velocity[0], lane);
        sn_wide total = sn_wide_clamp(
            old - (speed + bias + give * old) * inverse_or_zero(lightness + give, splat(0)), -limit, limit);
        put(block->spring[0], lane, total);
        added = total - old;
    }
    sn_wide old = get(block->motor_impulse, lane), limit = get(block->max_motor_impulse, lane);
    sn_wide total = sn_wide_clamp(old - mass * (speed + lightness * added - get(block->motor_speed, lane)),
                                  -limit, limit);
    put(block->motor_impulse, lane, total);
    added = added + (total - old);

    sn_wide push_speed = soft->push_speed * (has_linear_axis(head) ? 1 : PUSH_TURN);
    added = added + solve_limit(block->lower_impulse, lane, at - get(block->lower, lane),
                                speed + lightness * added, mass, push_speed, soft);
    return added - solve_limit(block->upper_impulse, lane, get(block->upper, lane) - at,
                               -(speed + lightness * added), mass, push_speed, soft);
}

// The impulses that the pin and the lock hold for their own sake, and not to cancel those of later parts.
INLINE twist own_impulses(joint_block *block, int lane)
{
    const sn_block *head = &block->base.head;
    twist total = total_impulse(block, lane);
    wide3 lock = get3(block->lock, lane);
    if (head->features & SN_JOINT_HAS_AXIS) {
        sn_wide on_axis = axis_impulse(block, lane);
        wide3 torque = get3(block->axis_torque, lane);
        total.linear = sub_scaled(total.linear, get3(block->axis_force, lane), on_axis);
        total.angular = sub_scaled(total.angular, torque, on_axis);
        lock =
            sub_scaled(lock, has_linear_axis(head) ? torque : sub(torque, get3(block->axis, lane)), on_axis);
    }
    return (twist){add(total.linear, apply_columns(block->h, lane, total.angular)), lock};
}

// Each part sees the earlier ones as rigid, and their softness is added last. Otherwise a long lever would
// multiply what one part gives way by into far more than the next can take back.
INLINE void solve_parts(joint_block *block, int lane, wide3 slip, wide3 pin_excess, const softness *soft,
                        bool is_relaxing, progress *so_far)
{
    const sn_block *head = &block->base.head;
    twist own = is_relaxing ? (twist){zero3(), zero3()} : own_impulses(block, lane);
    wide3 first_spin = so_far->spin, lock_excess = zero3();
    so_far->spin = sub(first_spin, apply_transposed(block->g, lane, pin_excess));
    solve_turning(block, lane, soft, is_relaxing, so_far);
    if (head->features & SN_JOINT_HAS_LOCK) {
        lock_excess = solve_lock(block, lane,
                                 add(so_far->spin, bias_of(get3(block->lock_error, lane), soft->rate,
                                                           soft->push_speed * PUSH_TURN)));
        so_far->torque = sub(so_far->torque, lock_excess);
    }
    so_far->force = sub(sub(zero3(), pin_excess), apply_columns(block->h, lane, so_far->torque));

    twist on_axis = {zero3(), zero3()};
    if (head->features & SN_JOINT_HAS_AXIS) {
        wide3 axis = get3(block->axis, lane);
        sn_wide speed = dot(axis, has_linear_axis(head) ? slip : first_spin) +
                        dot(get3(block->speed_per_force, lane), so_far->force) +
                        dot(get3(block->speed_per_torque, lane), so_far->torque);
        sn_wide change = solve_axis(block, lane, speed, soft, is_relaxing);
        so_far->force = add_scaled(so_far->force, get3(block->axis_force, lane), change);
        so_far->torque = add_scaled(so_far->torque, get3(block->axis_torque, lane), change);
        *(has_linear_axis(head) ? &on_axis.linear : &on_axis.angular) = scale(axis, change);
    }
    so_far->force = add(so_far->force, softening(pin_excess, own.linear, soft));
    if (head->features & SN_JOINT_HAS_LOCK) {
        wide3 give = softening(lock_excess, own.angular, soft);
        so_far->force = sub(so_far->force, apply_columns(block->h, lane, give));
        so_far->torque = add(so_far->torque, give);
        put3(block->lock, lane, add(get3(block->lock, lane), sub(so_far->torque, on_axis.angular)));
    }
    put3(block->base.pin, lane, add(get3(block->base.pin, lane), sub(so_far->force, on_axis.linear)));
}

// Holds back what this pass would add beyond a joint's strength, and marks the joint. Returns the lanes that
// are whole.
INLINE sn_wide snap(joint_block *block, int lane, progress *so_far)
{
    wide3 force = total_impulse(block, lane).linear;
    sn_wide strength = get(block->strength, lane), borne = shortening(dot(force, force), strength);
    sn_wide is_whole = sn_wide_select(sn_wide_less(borne, splat(1)), splat(0), splat(1));
    so_far->force = scale(so_far->force, borne);
    so_far->torque = scale(so_far->torque, borne);
    put(block->strength, lane, strength * is_whole);
    return is_whole;
}

// To a joint that has snapped, both bodies are immovable.
INLINE void let_go(pin_block *block, int lane, sn_wide is_whole)
{
    for (int i = 0; i < 6; i++) {
        put(block->inverse_inertia_a[i], lane, get(block->inverse_inertia_a[i], lane) * is_whole);
        put(block->inverse_inertia_b[i], lane, get(block->inverse_inertia_b[i], lane) * is_whole);
    }
    put3(block->inverse_mass_a, lane, scale(get3(block->inverse_mass_a, lane), is_whole));
    put3(block->inverse_mass_b, lane, scale(get3(block->inverse_mass_b, lane), is_whole));
}

INLINE void solve_lanes(const sn_solver *solver, joint_block *full, int lane, bool is_relaxing, bool is_owing)
{
    pin_block *block = &full->base;
    if (is_relaxing)
        SN_WIDE_NAME(sn_place_joints)(full, lane, false);
    twist a = gather_velocity(block->head.a + lane), b = gather_velocity(block->head.b + lane);
    if (is_owing)
        pay_what_is_owed(full, lane, &a, &b);
    softness soft = softness_of(solver, full, lane, is_relaxing);
    wide3 slip = slip_of(block, lane, a, b);
    wide3 wrong = is_relaxing ? slip : add(slip, bias_of(get3(block->gap, lane), soft.rate, soft.push_speed));

    progress so_far = {.torque = zero3(), .spin = sub(a.angular, b.angular)};
    solve_parts(full, lane, slip, solve_pin(full, lane, wrong), &soft, is_relaxing, &so_far);
    sn_wide is_whole = splat(1);
    if (block->head.features & SN_JOINT_CAN_BREAK)
        is_whole = snap(full, lane, &so_far);
    apply_to_bodies(block, lane, so_far.force,
                    add(cross(get3(block->anchor_a, lane), so_far.force), so_far.torque),
                    add(cross(get3(block->anchor_b, lane), so_far.force), so_far.torque), &a, &b);
    scatter_velocity(block->head.a + lane, a);
    scatter_velocity(block->head.b + lane, b);
    if (block->head.features & SN_JOINT_CAN_BREAK)
        let_go(block, lane, is_whole);
    if (is_relaxing) {
        wide3 force =
            has_linear_axis(&block->head) ? total_impulse(full, lane).linear : get3(block->pin, lane);
        put3(block->pin_sum, lane, add(get3(block->pin_sum, lane), force));
    }
}

static void warm_start(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    (void)solver;
    for (int i = begin; i < end; i++) {
        if (!blocks[i]->kind) {
            SN_WIDE_NAME(sn_warm_start_balls)((pin_block *)blocks[i]);
            continue;
        }
        EACH_LANE (lane) {
            twist a = gather_velocity(blocks[i]->a + lane), b = gather_velocity(blocks[i]->b + lane);
            pay_what_is_owed((joint_block *)blocks[i], lane, &a, &b);
            scatter_velocity(blocks[i]->a + lane, a);
            scatter_velocity(blocks[i]->b + lane, b);
        }
    }
}

static void solve_joints(const sn_solver *solver, joint_block *block, bool is_owing)
{
    EACH_LANE (lane)
        solve_lanes(solver, block, lane, false, is_owing);
}

INLINE void solve_block(const sn_solver *solver, pin_block *block, bool is_owing)
{
    if (block->head.kind)
        solve_joints(solver, (joint_block *)block, is_owing);
    else
        SN_WIDE_NAME(sn_solve_balls)(block, solver->joint_softness, is_owing);
}

static void solve(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        solve_block(solver, (pin_block *)blocks[i], solver->substep > 0);
}

static bool is_stretched(pin_block *block)
{
    unsigned stretched = 0;
    EACH_LANE (lane) {
        wide3 gap = get3(block->gap, lane);
        stretched |= sn_mask_bits(sn_wide_greater(dot(gap, gap), splat(STRETCHED * STRETCHED))) << lane;
    }
    return !is_type(&block->head, SN_JOINT_DISTANCE) && (stretched & ((1U << block->head.count) - 1));
}

static void tighten(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        if (is_stretched((pin_block *)blocks[i]))
            solve_block(solver, (pin_block *)blocks[i], false);
}

static void relax(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        if (blocks[i]->kind)
            EACH_LANE (lane)
                solve_lanes(solver, (joint_block *)blocks[i], lane, true, false);
        else
            SN_WIDE_NAME(sn_relax_balls)((pin_block *)blocks[i]);
}

const sn_constraint_kernels SN_WIDE_NAME(sn_joint_kernels) = {
    block_size, SN_WIDE_NAME(sn_prepare_joints), warm_start, solve,
    relax,      SN_WIDE_NAME(sn_store_joints),   tighten,    true};

// Copies joints into blocks, and their impulses back.
#include "physics/solver/joints.h"

INLINE void load_parts(joint_block *block, int lane, float *const *joints)
{
    load_four(joints, OF_TUNING(lower), lane, block->lower, block->upper, block->motor_speed,
              block->max_motor_impulse);
    load_four(joints, OF_TUNING(spring_scale), lane, block->spring_scale, block->spring_compliance,
              block->spring_rate, block->max_spring_impulse);
    put4(block->target, lane, gather(joints, OF_TUNING(target)));
    load_vector(joints, OF_TUNING(target_velocity), lane, block->target_velocity,
                block->max_friction_impulse);
    load_vector(joints, OF_IMPULSES(lock), lane, block->lock, block->swing_impulse);
    load_vector(joints, OF_IMPULSES(spring), lane, block->spring, block->motor_impulse);
    load_vector(joints, OF_IMPULSES(friction), lane, block->friction, block->coordinate);
    sn_wide_quat limits = gather(joints, OF_IMPULSES(lower));
    put(block->lower_impulse, lane, limits.x);
    put(block->upper_impulse, lane, limits.y);
    put(block->strength, lane, limits.z);
}

// The damping of a spring that is given by its stiffness depends on the mass that it moves.
static void tune_by_stiffness(joint_block *block, int lane, float *const *joints, float h)
{
    pin_block *base = &block->base;
    sn_wide_quat given = gather(joints, OF_TUNING(spring_stiffness));
    bool is_weld = is_type(&base->head, SN_JOINT_FIXED);
    sn_wide mass;
    if (is_weld)
        mass = trace(get6(base->pin_factors, lane)) * (1.0f / 3);
    else if (has_three_free_axes(&base->head))
        mass = 3.0f * inverse_or_zero(trace(get6(block->w, lane)), splat(0));
    else
        mass = inverse_or_zero(get(block->axis_inverse_mass, lane), splat(0));
    implicit_spring spring = spring_of_stiffness(given.x, given.y, mass, h);
    sn_mask is_given = sn_wide_greater(given.x, splat(0));
    sn_wide give = mass / (mass + spring.slope);
    float *targets[] = {is_weld ? block->rate : block->spring_rate,
                        is_weld ? block->impulse_scale : block->spring_compliance,
                        is_weld ? block->mass_scale : block->spring_scale};
    sn_wide values[] = {spring.rate, 1.0f / spring.slope, splat(1)};
    if (is_weld) {
        values[1] = give;
        values[2] = 1.0f - give;
    }
    for (int i = 0; i < 3; i++)
        put(targets[i], lane, sn_wide_select(is_given, values[i], get(targets[i], lane)));
    SN_WIDE_NAME(sn_place_joints)(block, lane, true);
}

INLINE void prepare_lanes(const sn_solver *solver, pin_block *block, int lane)
{
    float *joints[SN_WIDTH];
    list_joints(solver, &block->head, lane, joints);
    wide3 center_a, center_b;
    sn_wide_quat rotation_a = gather_poses(solver, joints, false, &center_a),
                 rotation_b = gather_poses(solver, joints, true, &center_b);
    sn_wide_quat anchor_a = gather(joints, OF_TUNING(anchor_a)),
                 anchor_b = gather(joints, OF_TUNING(anchor_b));
    put3(block->center_offset, lane, sub(center_a, center_b));
    put3(block->first_anchor_a, lane, sn_wide_quat_rotate(rotation_a, first3(anchor_a)));
    put3(block->first_anchor_b, lane, sn_wide_quat_rotate(rotation_b, first3(anchor_b)));

    inverse_mass a = gather_inverse_mass(block->head.a + lane), b = gather_inverse_mass(block->head.b + lane);
    put3(block->inverse_mass_a, lane, a.linear);
    put3(block->inverse_mass_b, lane, b.linear);
    put6(block->inverse_inertia_a, lane, a.angular);
    put6(block->inverse_inertia_b, lane, b.angular);
    load_vector(joints, OF_IMPULSES(pin), lane, block->pin, block->push_speed);
    put3(block->pin_sum, lane, zero3());

    if (!block->head.kind) {
        fetch_ahead(&block->head, sizeof *block, lane, 0, 2);
        wide3 lever_a = get3(block->first_anchor_a, lane), lever_b = get3(block->first_anchor_b, lane);
        put3(block->anchor_a, lane, lever_a);
        put3(block->anchor_b, lane, lever_b);
        put3(block->gap, lane, add(get3(block->center_offset, lane), sub(lever_a, lever_b)));
        fetch_ahead(&block->head, sizeof *block, lane, 1, 2);
        factor_ball(block, lane);
        return;
    }
    joint_block *full = (joint_block *)block;
    put4(full->first_frame_a, lane, sn_wide_quat_mul(rotation_a, gather(joints, OF_TUNING(frame_a))));
    put4(full->first_frame_b, lane, sn_wide_quat_mul(rotation_b, gather(joints, OF_TUNING(frame_b))));
    put(full->length, lane, anchor_a.w);
    put(full->swing_limit, lane, anchor_b.w);
    load_four(joints, OF_TUNING(rate), lane, full->rate, full->mass_scale, full->impulse_scale,
              full->is_springy);
    load_parts(full, lane, joints);
    SN_WIDE_NAME(sn_place_joints)(full, lane, true);
    if (block->head.features & SN_JOINT_HAS_STIFFNESS)
        tune_by_stiffness(full, lane, joints, solver->h);
}

void SN_WIDE_NAME(sn_prepare_joints)(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        EACH_LANE (lane)
            prepare_lanes(solver, (pin_block *)blocks[i], lane);
}

INLINE void store_lanes(const sn_solver *solver, pin_block *block, int lane)
{
    sn_joint unused;
    float *joints[SN_WIDTH];
    list_joints(solver, &block->head, lane, joints);
    for (int i = 0; i < SN_WIDTH; i++)
        joints[i] = lane + i < block->head.count ? joints[i] : (float *)&unused;
    scatter(joints, OF_IMPULSES(pin), get3(block->pin, lane), next_push_speed(get(block->push_speed, lane)));
    scatter(joints, OF_IMPULSES(force), scale(get3(block->pin_sum, lane), splat(1 / solver->step->dt)),
            splat(0));
    if (!block->head.kind)
        return;
    joint_block *full = (joint_block *)block;
    scatter(joints, OF_IMPULSES(lock), get3(full->lock, lane), get(full->swing_impulse, lane));
    scatter(joints, OF_IMPULSES(spring), get3(full->spring, lane), get(full->motor_impulse, lane));
    scatter(joints, OF_IMPULSES(friction), get3(full->friction, lane), get(full->coordinate, lane));
    scatter(joints, OF_IMPULSES(torque), scale(total_impulse(full, lane).angular, splat(1 / solver->h)),
            splat(0));
    scatter(
        joints, OF_IMPULSES(lower),
        (wide3){get(full->lower_impulse, lane), get(full->upper_impulse, lane), get(full->strength, lane)},
        splat(0));
}

void SN_WIDE_NAME(sn_store_joints)(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        EACH_LANE (lane)
            store_lanes(solver, (pin_block *)blocks[i], lane);
}

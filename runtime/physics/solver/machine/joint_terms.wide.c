// From where a joint's bodies are, and how they turn, to the speeds that its terms ask for.
#include "physics/solver/machine/kernels.h"

// Radians in a substep. Between these the arc of an anchor is allowed for less and less, as no velocity can
// keep a joint whole through a quarter turn.
#define FOLLOWED_TURN 1.0f
#define LOST_TURN 1.5f
#define SLIGHT_PUSH 10.0f  // times the tolerance
#define TWIST_OVERRUN 0.2f // radians past its limits within which a twist is not wrapped round

INLINE void point_rows(sn_joint_link *joint, int lane, sn_part part, wide3 axis)
{
    EACH_ROW (row, &joint->base)
        if (row->part == part)
            put3(row->direction, lane, row == joint->limits[1] ? scale(axis, splat(-1)) : axis);
}

INLINE void place_angle(sn_joint_link *joint, int lane, const frames *now)
{
    sn_wide angle = twist_angle(now), last = get(joint->angle, lane),
            followed = last + wrap_angle(angle - last);
    wide3 axis = now->z_b;
    if (joint->base.holds[SN_ANGULAR].reach == SN_HOLDS_NOTHING) {
        sn_wide lower = get(joint->lower, lane), upper = get(joint->upper, lane);
        sn_mask is_near = sn_wide_less(sn_wide_max(lower - followed, followed - upper), splat(TWIST_OVERRUN));
        followed =
            sn_wide_select(sn_mask_and(is_near, sn_wide_less(upper, splat(SN_NO_LIMIT))), followed, angle);
        axis = twist_axis(now);
    }
    put(joint->angle, lane, followed);
    point_rows(joint, lane, SN_ANGULAR, axis);
}

INLINE void place_turning(sn_joint_link *joint, int lane, sn_wide_quat turn_a, sn_wide_quat turn_b)
{
    frames now = frames_at(sn_wide_quat_mul(turn_a, get4(joint->first_frames[0], lane)),
                           sn_wide_quat_mul(turn_b, get4(joint->first_frames[1], lane)));
    sn_hold *hold = &joint->base.holds[SN_ANGULAR];
    if (hold->reach == SN_HOLDS_ACROSS) {
        put3(hold->free_axis, lane, now.z_b);
        put3(hold->error, lane, cross(now.z_b, now.z_a));
    } else if (joint->type == SN_JOINT_FIXED || joint->type == SN_JOINT_SLIDER) {
        put3(hold->error, lane, misalignment(&now));
        return;
    }
    place_angle(joint, lane, &now);
    if (joint->swing) {
        wide3 axis;
        put(joint->swing_room, lane, get(joint->swing_limit, lane) - swing_angle(&now, &axis));
        put3(joint->swing->direction, lane, axis);
    }
    if (joint->muscle) {
        put3(hold->error, lane,
             sn_wide_quat_rotate(now.b, turn_from_target(&now, get4(joint->target, lane))));
        put3(joint->muscle_velocity, lane, sn_wide_quat_rotate(now.b, get3(joint->target_velocity, lane)));
    }
}

// Returns the part of the gap that is an error. A slider acts on b where a's anchor is.
INLINE wide3 place_sliding(sn_joint_link *joint, int lane, wide3 gap, sn_wide_quat turn_b)
{
    sn_machine_link *link = &joint->base;
    wide3 axis = normalize(gap);
    if (joint->type != SN_JOINT_DISTANCE) {
        axis = sn_wide_quat_rotate(turn_b, get3(joint->first_slide_axis, lane));
        put3(link->levers[1], lane, add(get3(link->levers[1], lane), gap));
    }
    put3(link->holds[SN_LINEAR].free_axis, lane, axis);
    put(joint->offset, lane,
        dot(gap, axis) - (joint->type == SN_JOINT_DISTANCE ? get(joint->length, lane) : splat(0)));
    point_rows(joint, lane, SN_LINEAR, axis);
    return reject(gap, axis);
}

INLINE bool slides(const sn_joint_link *joint)
{
    return joint->type == SN_JOINT_DISTANCE || joint->base.holds[SN_LINEAR].reach == SN_HOLDS_ACROSS;
}

void SN_WIDE_NAME(sn_place_joint_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                       int lane)
{
    (void)solver;
    (void)batch;
    sn_joint_link *joint = (sn_joint_link *)link;
    float *const *a = link->head.a + lane, *const *b = link->head.b + lane;
    sn_wide_quat turn_a = gather(a, OF_BODY(turn)), turn_b = gather(b, OF_BODY(turn));
    wide3 lever_a = sn_wide_quat_rotate(turn_a, get3(joint->first_levers[0], lane)),
          lever_b = sn_wide_quat_rotate(turn_b, get3(joint->first_levers[1], lane));
    wide3 gap = add(add(get3(joint->center_offset, lane), sub(lever_a, lever_b)),
                    sub(first3(gather(a, OF_BODY(shift))), first3(gather(b, OF_BODY(shift)))));
    if (link->is_in_chain)
        put(joint->is_kinked, lane, splat(0));
    put3(link->levers[0], lane, lever_a);
    put3(link->levers[1], lane, lever_b);
    put3(link->holds[SN_LINEAR].error, lane, slides(joint) ? place_sliding(joint, lane, gap, turn_b) : gap);
    if (joint->type != SN_JOINT_DISTANCE && (link->head.features & ~(SN_JOINT_CAN_BREAK | SN_JOINT_MAY_JAM)))
        place_turning(joint, lane, turn_a, turn_b);
    SN_WIDE_NAME(sn_set_drift)(link, lane);
}

// A body that turns for a substep takes a vector round an arc. Its chord over the substep is spin x vector,
// plus `shortfall` times that, plus `bend` times spin x (spin x vector).
typedef struct arc {
    wide3 spin;
    sn_wide shortfall, bend;
} arc;

INLINE arc arc_of(sn_batch *batch, sn_machine_link *link, int lane, int side, float h)
{
    wide3 spin = link->nodes[side] >= 0 ? get3(batch->nodes[link->nodes[side]].assumed_spin, lane)
                                        : scale(get3(link->drift[SN_ANGULAR], lane), splat(side ? -1 : 1));
    sn_wide squared = sn_wide_min(dot(spin, spin) * (h * h), splat(LOST_TURN * LOST_TURN));
    sn_wide fade = sn_wide_min((LOST_TURN * LOST_TURN - squared) *
                                   (1 / (LOST_TURN * LOST_TURN - FOLLOWED_TURN * FOLLOWED_TURN)),
                               splat(1));
    return (arc){spin, fade * squared * (-1.0f / 6 + squared * (1.0f / 120)),
                 fade * h * (0.5f + squared * (-1.0f / 24 + squared * (1.0f / 720)))};
}

INLINE wide3 curvature(arc path, wide3 vector)
{
    wide3 tangent = cross(path.spin, vector);
    return add_scaled(scale(tangent, path.shortfall), cross(path.spin, tangent), path.bend);
}

// What the gap gains over the substep beyond the link's motion, as a speed.
INLINE wide3 gap_curvature(sn_joint_link *joint, int lane, arc a, arc b, float h, sn_wide trust)
{
    sn_machine_link *link = &joint->base;
    wide3 bend = sub(curvature(a, get3(link->levers[0], lane)), curvature(b, get3(link->levers[1], lane)));
    if (!slides(joint))
        return bend;
    wide3 motion = scale(get3(link->motion[SN_LINEAR], lane), trust),
          axis = get3(link->holds[SN_LINEAR].free_axis, lane);
    if (joint->type != SN_JOINT_DISTANCE)
        return sub_scaled(bend, cross(b.spin, motion), 2.0f * b.bend);
    put3(joint->assumed_swing, lane, reject(motion, axis));
    // A step across a rope lengthens it, by Pythagoras.
    wide3 across = reject(add(motion, bend), axis);
    sn_wide length = rope_length(joint, lane);
    sn_wide step = sn_wide_min(dot(across, across) * (h * h), 0.5f * length * length);
    return add_scaled(bend, axis, step / (h * (length + sn_wide_sqrt(length * length - step))));
}

// `gain` is the speed at which the room grows by itself. A push has to be followed by a relaxing pass, so a
// slight one waits for the last substep, which has one.
INLINE void aim_limit(const sn_solver *solver, sn_batch *batch, sn_joint_link *joint, sn_row *row, int lane,
                      sn_wide room, sn_wide gain)
{
    sn_wide target = closing_speed(solver, batch, row, lane, room), push = splat(0);
    sn_mask is_rod = sn_wide_less(get(row->least, lane), splat(0));
    if (!batch->is_relaxing) {
        sn_wide most = get(joint->push_speed, lane) * (row->part == SN_ANGULAR ? PUSH_TURN : 1);
        push = sn_wide_clamp(room * (-RECOVERY / solver->h), -most, most);
        sn_mask pushes = sn_mask_and(
            sn_mask_not(is_rod),
            sn_wide_greater(push,
                            splat(is_last_substep(solver) ? 0 : SLIGHT_PUSH * tolerance_of(row->part))));
        batch->has_pushed |= (lanes_where(pushes, lane) & used_lanes(batch)) != 0;
        target = sn_wide_select(pushes, push, target);
    }
    put(row->target, lane, sn_wide_select(is_rod, push, target) - gain);
}

INLINE void aim_rows(const sn_solver *solver, sn_batch *batch, sn_joint_link *joint, int lane, wide3 bend)
{
    bool is_linear = slides(joint);
    sn_wide at = get(is_linear ? joint->offset : joint->angle, lane);
    sn_wide gain = is_linear ? dot(bend, get3(joint->base.holds[SN_LINEAR].free_axis, lane)) : splat(0);
    if (joint->limits[0]) {
        aim_limit(solver, batch, joint, joint->limits[0], lane, at - get(joint->lower, lane), gain);
        aim_limit(solver, batch, joint, joint->limits[1], lane,
                  sn_wide_select(has_no_play(joint, lane), splat(SN_NO_LIMIT), get(joint->upper, lane) - at),
                  -gain);
    }
    if (joint->swing)
        aim_limit(solver, batch, joint, joint->swing, lane, get(joint->swing_room, lane), splat(0));
    if (joint->motor)
        put(joint->motor->target, lane,
            get(joint->motor_speed, lane) - (joint->motor->part == SN_LINEAR ? gain : splat(0)));
    if (joint->spring)
        put(joint->spring->target, lane,
            get(joint->target_velocity[0], lane) - gain -
                get(joint->spring_rates[joint->spring->part], lane) * (at - get(joint->target[0], lane)));
}

void SN_WIDE_NAME(sn_aim_joint_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                     int lane)
{
    sn_joint_link *joint = (sn_joint_link *)link;
    float h = solver->h;
    wide3 bends[2] = {zero3(), zero3()};
    if (!batch->is_relaxing) {
        arc a = arc_of(batch, link, lane, 0, h), b = arc_of(batch, link, lane, 1, h);
        bends[SN_LINEAR] = gap_curvature(
            joint, lane, a, b, h, get(batch->has_solved ? batch->follows_arcs : batch->is_consistent, lane));
        if (link->holds[SN_ANGULAR].reach == SN_HOLDS_ACROSS) {
            wide3 axis = get3(link->holds[SN_ANGULAR].free_axis, lane);
            bends[SN_ANGULAR] = cross(axis, sub(curvature(a, axis), curvature(b, axis)));
        }
    }
    sn_wide rate = splat(batch->is_relaxing ? 0 : -RECOVERY / h), push_speed = get(joint->push_speed, lane);
    for (int part = 0; part < 2; part++) {
        sn_hold *hold = &link->holds[part];
        put3(joint->bends[part], lane, bends[part]);
        if (hold->reach != SN_HOLDS_NOTHING)
            put3(hold->aim, lane,
                 sub(bias_of(get3(hold->error, lane), rate, push_speed * (part ? PUSH_TURN : 1)),
                     bends[part]));
        else if (joint->flex[part])
            put3(joint->flex[part]->target, lane,
                 sub(scale(get3(hold->error, lane), -get(joint->spring_rates[part], lane)), bends[part]));
    }
    if (joint->muscle)
        put3(joint->muscle->target, lane,
             sub_scaled(get3(joint->muscle_velocity, lane), get3(link->holds[SN_ANGULAR].error, lane),
                        get(joint->spring_rates[SN_ANGULAR], lane)));
    aim_rows(solver, batch, joint, lane, bends[SN_LINEAR]);
}

INLINE sn_mask is_astray(wide3 spin, wide3 assumed, sn_wide most)
{
    wide3 miss = sub(spin, assumed);
    return sn_wide_greater(dot(miss, miss) * sn_wide_max(dot(spin, spin), dot(assumed, assumed)),
                           most * most);
}

unsigned SN_WIDE_NAME(sn_find_stray_arcs)(const sn_solver *solver, sn_batch *batch, float tolerance)
{
    unsigned astray = 0;
    EACH_MACHINE (lane, batch) {
        sn_wide most = splat(tolerance / solver->h);
        unsigned lanes = 0;
        EACH_NODE (node, batch)
            lanes |= lanes_where(
                is_astray(get3(node->solved[SN_ANGULAR], lane), get3(node->assumed_spin, lane), most), lane);
        for (int i = 0; i < batch->link_count && batch->has_bundles; i++) {
            sn_joint_link *joint = (sn_joint_link *)batch->links[i];
            if (batch->links[i]->is_patch || !joint->sway)
                continue;
            wide3 swing = reject(get3(joint->base.motion[SN_LINEAR], lane),
                                 get3(joint->base.holds[SN_LINEAR].free_axis, lane));
            sn_wide length = rope_length(joint, lane);
            lanes |=
                lanes_where(is_astray(swing, get3(joint->assumed_swing, lane), most * length * length), lane);
        }
        astray |= lanes & lanes_where(sn_wide_greater(get(batch->follows_arcs, lane), splat(0)), lane);
    }
    return astray & used_lanes(batch);
}

void SN_WIDE_NAME(sn_begin_joint_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                       int lane)
{
    if (((sn_joint_link *)link)->sway && !batch->is_relaxing)
        SN_WIDE_NAME(sn_begin_sway)(solver, batch, link, lane);
    SN_WIDE_NAME(sn_aim_joint_link)(solver, batch, link, lane);
    SN_WIDE_NAME(sn_guess_demands)(batch, link, lane);
}

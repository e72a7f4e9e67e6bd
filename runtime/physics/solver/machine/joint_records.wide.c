// Copies joints into links, with the slopes that their options come to, and their impulses back.
#include "physics/solver/machine/kernels.h"

// Slopes of what is rigid, as multiples of the whole machine's mass. Rounding leaves a loop a little too long
// or short for itself, and the force that this locks in grows with the slope. So a loop is only as stiff as
// lets each joint give two micrometres under the weight of the whole.
#define TREE_RIGIDITY 1e6f
#define LOOP_RIGIDITY 250.0f
// Friction's memory makes up for a slope that is far less, with which Newton's method needs half the solves.
#define FRICTION_RIGIDITY 0.5f
// A taut loop, such as a bridge, would ring for ever on perfect pins. So those of a closed loop have a real
// pin's friction: a coefficient of 0.15, on a radius that is a fiftieth of the way to the nearer centre of
// mass.
#define PIN_FRICTION (0.15f / 50)
// No slope is more than this times the lightest body, which leaves that four digits of a double.
#define WIDEST_RANGE 1e12f

INLINE sn_wide rigid_slope(sn_batch *batch, int lane, sn_part part, float rigidity)
{
    return sn_wide_min(sn_wide_min(rigidity * get(batch->masses[part], lane), splat(1e24f)),
                       WIDEST_RANGE * get(batch->lightest[part], lane));
}

INLINE symmetric inverse_of(symmetric m, sn_wide size)
{
    symmetric factors = factor(sum_of(m, isotropic(2 * SINGULAR * size)), SINGULAR * size);
    sn_wide zero = splat(0), one = splat(1);
    wide3 x = solve_by(factors, (wide3){one, zero, zero}), y = solve_by(factors, (wide3){zero, one, zero});
    return (symmetric){x.x, y.y, factors.zz, x.y, x.z, y.z};
}

// m less G' A G, for the columns of G.
INLINE symmetric less_congruent(symmetric m, symmetric a, const wide3 g[3])
{
    wide3 x = apply(a, g[0]), y = apply(a, g[1]), z = apply(a, g[2]);
    return (symmetric){m.xx - dot(g[0], x), m.yy - dot(g[1], y), m.zz - dot(g[2], z),
                       m.xy - dot(g[0], y), m.xz - dot(g[0], z), m.yz - dot(g[1], z)};
}

// What a spring's frequency refers to: the joint's two bodies, with nothing else on them.
typedef struct pair_masses {
    symmetric response; // of the anchors to a force, with the bodies free to turn
    symmetric point;    // its inverse
    symmetric parts[2]; // against sliding with no turning, and against turning about the anchor
} pair_masses;

INLINE void weigh_pair(sn_joint_link *joint, int lane, pair_masses *masses)
{
    sn_machine_link *link = &joint->base;
    inverse_mass a = gather_inverse_mass(link->head.a + lane), b = gather_inverse_mass(link->head.b + lane);
    wide3 g[3], of_b[3], linear = add(a.linear, b.linear);
    symmetric k = sum_of(anchor_response(a.angular, get3(link->levers[0], lane), g),
                         anchor_response(b.angular, get3(link->levers[1], lane), of_b));
    k = (symmetric){k.xx + linear.x, k.yy + linear.y, k.zz + linear.z, k.xy, k.xz, k.yz};
    symmetric turning = sum_of(a.angular, b.angular);
    for (int i = 0; i < 3; i++)
        g[i] = add(g[i], of_b[i]);
    masses->response = k;
    masses->point = masses->parts[SN_LINEAR] = inverse_of(k, trace(k));
    masses->parts[SN_ANGULAR] = inverse_of(less_congruent(turning, masses->point, g), trace(turning));
    if (link->holds[SN_LINEAR].reach == SN_HOLDS_ACROSS) {
        wide3 rows[3] = {{g[0].x, g[1].x, g[2].x}, {g[0].y, g[1].y, g[2].y}, {g[0].z, g[1].z, g[2].z}};
        masses->parts[SN_LINEAR] =
            inverse_of(less_congruent(k, inverse_of(turning, trace(turning)), rows), trace(k));
    }
}

// A wheel's suspension carries its share of the chassis.
static sn_wide sprung_masses(const sn_world *world, float *const *records)
{
    float masses[SN_WIDTH];
    for (int i = 0; i < SN_WIDTH; i++) {
        uint32_t chassis = ((const sn_joint *)records[i])->b;
        masses[i] = 0;
        if (chassis == SN_NONE || !world->marks.items[chassis].is_dynamic)
            continue;
        int wheels = 0;
        SN_FOR_EACH (end, &world->joint_graph, chassis)
            wheels += end % 2 == 1 &&
                      world->joints.items[sn_graph_value(&world->joint_graph, end)].type == SN_JOINT_WHEEL;
        masses[i] = world->bodies.items[chassis].mass / (float)wheels;
    }
    return get(masses, 0);
}

typedef struct loading {
    const sn_solver *solver;
    sn_batch *batch;
    sn_joint_link *joint;
    float *records[SN_WIDTH];
    pair_masses masses;
    sn_wide rigid[2];
} loading;

// How a spring's slope follows from a mass: that mass times `per_mass`, plus `fixed`.
typedef struct spring_tuning {
    sn_wide per_mass, fixed, rate;
} spring_tuning;

INLINE spring_tuning tune(const loading *self, spring_tuning by_frequency, sn_wide mass)
{
    if (!(self->joint->base.head.features & SN_JOINT_HAS_STIFFNESS))
        return by_frequency;
    sn_wide_quat given = gather(self->records, OF_TUNING(spring_stiffness));
    implicit_spring spring = spring_of_stiffness(given.x, given.y, mass, self->solver->h);
    sn_mask is_given = sn_wide_greater(given.x, splat(0));
    return (spring_tuning){sn_wide_select(is_given, splat(0), by_frequency.per_mass),
                           sn_wide_select(is_given, spring.slope, by_frequency.fixed),
                           sn_wide_select(is_given, spring.rate, by_frequency.rate)};
}

// Also writes its bound, which is zero in a lane with no spring.
INLINE spring_tuning tune_spring(const loading *self, sn_wide mass, sn_wide *bound)
{
    sn_wide_quat spring = gather(self->records, OF_TUNING(spring_scale)),
                 given = gather(self->records, OF_TUNING(spring_stiffness));
    *bound = spring.w;
    return tune(self, (spring_tuning){given.z, inverse_or_zero(spring.y, splat(0)), spring.z}, mass);
}

INLINE sn_wide where_bounded(sn_wide bound, sn_wide slope)
{
    return sn_wide_select(sn_wide_greater(bound, splat(0)), slope, splat(0));
}

INLINE void load_motor(sn_row *row, int lane, sn_wide slope, sn_wide bound, sn_wide impulse)
{
    put(row->stiffness, lane, where_bounded(bound, slope));
    put(row->least, lane, -bound);
    put(row->most, lane, bound);
    put(row->impulse, lane, impulse);
}

INLINE void load_limit(sn_row *row, int lane, sn_wide slope, sn_wide impulse)
{
    put(row->stiffness, lane, slope);
    put(row->most, lane, splat(INFINITY));
    put(row->impulse, lane, impulse);
}

INLINE void load_bundle(sn_bundle *bundle, int lane, symmetric stiffness, sn_wide bound, wide3 impulse,
                        sn_wide mass)
{
    put6(bundle->stiffness, lane, scaled_matrix(stiffness, where_bounded(bound, splat(1))));
    put(bundle->bound, lane, bound);
    put(bundle->mass, lane, mass);
    put3(bundle->impulse, lane, impulse);
}

// The most that it resists turning by, as an impulse.
INLINE sn_wide pin_friction(sn_joint_link *joint, int lane)
{
    if (!joint->rubs)
        return splat(0);
    sn_wide lever = splat(INFINITY);
    for (int side = 0; side < 2; side++)
        if (joint->base.nodes[side] >= 0)
            lever = sn_wide_min(lever, length_of(get3(joint->base.levers[side], lane)));
    return PIN_FRICTION * lever * get(joint->pull, lane);
}

INLINE void load_rows(const loading *self, int lane)
{
    sn_joint_link *joint = self->joint;
    sn_machine_link *link = &joint->base;
    EACH_ROW (row, link) {
        wide3 direction = get3(row->direction, lane);
        put(row->mass, lane,
            joint->type == SN_JOINT_DISTANCE
                ? mass_of(dot(direction, apply(self->masses.response, direction)))
                : dot(direction, apply(self->masses.parts[row->part], direction)));
    }
    if (joint->limits[0]) {
        sn_wide_quat impulses = gather(self->records, OF_IMPULSES(lower));
        sn_wide slope = self->rigid[joint->limits[0]->part];
        sn_mask is_rod = has_no_play(joint, lane);
        load_limit(joint->limits[0], lane, slope, impulses.x);
        load_limit(joint->limits[1], lane, sn_wide_select(is_rod, splat(0), slope), impulses.y);
        put(joint->limits[0]->least, lane, sn_wide_select(is_rod, splat(-INFINITY), splat(0)));
    }
    if (joint->swing)
        load_limit(joint->swing, lane, self->rigid[SN_ANGULAR], gather(self->records, OF_IMPULSES(lock)).w);
    if (joint->motor) {
        sn_wide_quat motor = gather(self->records, OF_TUNING(lower));
        put(joint->motor_speed, lane, motor.z);
        if (joint->type == SN_JOINT_HINGE)
            motor.w = motor.w +
                      sn_wide_select(sn_wide_equal(motor.z, splat(0)), pin_friction(joint, lane), splat(0));
        load_motor(joint->motor, lane, rigid_slope(self->batch, lane, joint->motor->part, TREE_RIGIDITY),
                   motor.w, gather(self->records, OF_IMPULSES(spring)).w);
    }
    if (joint->spring) {
        sn_wide mass = get(joint->spring->mass, lane), bound;
        if (joint->type == SN_JOINT_WHEEL)
            mass = sn_wide_max(mass, sprung_masses(self->solver->step->world, self->records));
        spring_tuning spring = tune_spring(self, mass, &bound);
        put(joint->spring_rates[joint->spring->part], lane, spring.rate);
        load_motor(joint->spring, lane,
                   sn_wide_min(spring.per_mass * mass + spring.fixed,
                               rigid_slope(self->batch, lane, joint->spring->part, TREE_RIGIDITY)),
                   bound, gather(self->records, OF_IMPULSES(spring)).x);
    }
}

INLINE symmetric stiffness_of(spring_tuning spring, symmetric mass, sn_wide most)
{
    symmetric stiffness = sum_of(scaled_matrix(mass, spring.per_mass), isotropic(spring.fixed));
    return scaled_matrix(stiffness,
                         sn_wide_min(most / sn_wide_max(trace(stiffness), splat(1e-30f)), splat(1)));
}

INLINE void load_bundles(const loading *self, int lane)
{
    sn_joint_link *joint = self->joint;
    symmetric masses[2] = {self->masses.point, self->masses.parts[SN_ANGULAR]};
    sn_wide means[2] = {trace(masses[SN_LINEAR]) * (1.0f / 3), trace(masses[SN_ANGULAR]) * (1.0f / 3)};
    if (joint->muscle) {
        sn_wide bound;
        spring_tuning spring = tune_spring(self, means[SN_ANGULAR], &bound);
        put(joint->spring_rates[SN_ANGULAR], lane, spring.rate);
        load_bundle(joint->muscle, lane,
                    stiffness_of(spring, masses[SN_ANGULAR],
                                 rigid_slope(self->batch, lane, SN_ANGULAR, TREE_RIGIDITY)),
                    bound, first3(gather(self->records, OF_IMPULSES(spring))), means[SN_ANGULAR]);
    }
    if (joint->friction)
        load_bundle(joint->friction, lane,
                    isotropic(rigid_slope(self->batch, lane, SN_ANGULAR, FRICTION_RIGIDITY)),
                    gather(self->records, OF_TUNING(target_velocity)).w + pin_friction(joint, lane),
                    first3(gather(self->records, OF_IMPULSES(friction))), means[SN_ANGULAR]);
    for (int part = 0; part < 2 && joint->flex[part]; part++) {
        sn_wide_quat soft = gather(self->records, OF_TUNING(rate));
        spring_tuning spring = tune(self, (spring_tuning){soft.y / soft.z, splat(0), soft.x}, means[part]);
        put(joint->spring_rates[part], lane, spring.rate);
        load_bundle(joint->flex[part], lane, stiffness_of(spring, masses[part], self->rigid[part]),
                    splat(SN_NO_BOUND), zero3(), means[part]);
    }
    if (joint->sway)
        load_bundle(joint->sway, lane, isotropic(splat(0)), splat(SN_NO_BOUND), zero3(),
                    mass_of(trace(self->masses.response)));
}

INLINE void load_geometry(const loading *self, int lane)
{
    sn_joint_link *joint = self->joint;
    wide3 centers[2];
    for (int side = 0; side < 2; side++) {
        sn_wide_quat rotation = gather_poses(self->solver, self->records, side, &centers[side]);
        sn_wide_quat anchor = gather(self->records, side ? OF_TUNING(anchor_b) : OF_TUNING(anchor_a));
        put3(joint->first_levers[side], lane, sn_wide_quat_rotate(rotation, first3(anchor)));
        put(side ? joint->swing_limit : joint->length, lane, anchor.w);
        put4(joint->first_frames[side], lane,
             sn_wide_quat_mul(rotation,
                              gather(self->records, side ? OF_TUNING(frame_b) : OF_TUNING(frame_a))));
        if (side == 1 && joint->base.holds[SN_LINEAR].reach == SN_HOLDS_ACROSS)
            put3(joint->first_slide_axis, lane,
                 sn_wide_quat_rotate(rotation, first3(gather(self->records, OF_TUNING(slide_axis)))));
    }
    put3(joint->center_offset, lane, sub(centers[0], centers[1]));
    sn_wide_quat limits = gather(self->records, OF_TUNING(lower));
    put(joint->lower, lane, limits.x);
    put(joint->upper, lane, limits.y);
    put(joint->angle, lane, gather(self->records, OF_IMPULSES(friction)).w);
    put(joint->push_speed, lane, gather(self->records, OF_IMPULSES(pin)).w);
    put(joint->strength, lane, gather(self->records, OF_IMPULSES(lower)).z);
    if (joint->spring || joint->muscle) {
        put4(joint->target, lane, gather(self->records, OF_TUNING(target)));
        put3(joint->target_velocity, lane, first3(gather(self->records, OF_TUNING(target_velocity))));
    }
}

INLINE void load_strain(const loading *self, int lane)
{
    sn_joint_link *joint = self->joint;
    for (int side = 0; side < 2; side++) {
        if (joint->base.nodes[side] < 0)
            continue;
        sn_wide_quat axes = get4(self->batch->nodes[joint->base.nodes[side]].axes, lane);
        wide3 lever = sn_wide_quat_rotate(sn_wide_quat_inverse(axes), get3(joint->base.levers[side], lane));
        wide3 squares = mul(lever, lever);
        put3(joint->reaches[side], lane,
             (wide3){sn_wide_sqrt(squares.y + squares.z), sn_wide_sqrt(squares.z + squares.x),
                     sn_wide_sqrt(squares.x + squares.y)});
    }
    sn_wide pull = length_of(first3(gather(self->records, OF_IMPULSES(force)))) * self->solver->h;
    put(joint->pull, lane, pull);
    add_strain(self->batch, joint, lane, pull);
}

INLINE void check_consistency(sn_batch *batch, sn_machine_link *link, int lane)
{
    for (int part = 0; part < 2; part++) {
        sn_hold *hold = &link->holds[part];
        if (hold->reach == SN_HOLDS_NOTHING)
            continue;
        wide3 slip = reject(get3(link->motion[part], lane), get3(hold->free_axis, lane));
        put(batch->is_consistent, lane,
            sn_wide_select(sn_wide_less(length_of(slip), splat(10 * tolerance_of(part))),
                           get(batch->is_consistent, lane), splat(0)));
    }
}

void SN_WIDE_NAME(sn_prepare_joint_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                         int lane)
{
    loading self;
    self.solver = solver;
    self.batch = batch;
    self.joint = (sn_joint_link *)link;
    list_joints(solver, &link->head, lane, self.records);
    for (int part = 0; part < 2; part++) {
        self.rigid[part] = rigid_slope(batch, lane, part, batch->has_loops ? LOOP_RIGIDITY : TREE_RIGIDITY);
        if (link->holds[part].reach != SN_HOLDS_NOTHING)
            put(link->holds[part].slope, lane, self.rigid[part]);
    }
    load_geometry(&self, lane);
    SN_WIDE_NAME(sn_place_joint_link)(solver, batch, link, lane);
    SN_WIDE_NAME(sn_measure_link)(link, lane);
    load_strain(&self, lane);
    check_consistency(batch, link, lane);
    if (link->row_count + link->bundle_count == 0)
        return;
    weigh_pair(self.joint, lane, &self.masses);
    load_rows(&self, lane);
    load_bundles(&self, lane);
}

INLINE sn_wide row_result(sn_row *row, int lane)
{
    return row ? within_bounds(row, lane, get(row->impulse, lane)) : splat(0);
}

INLINE wide3 bundle_result(sn_bundle *bundle, int lane)
{
    return bundle ? within_bound(bundle, lane, get3(bundle->impulse, lane)) : zero3();
}

// A machine needs no warm start for its holds, so those are stored as zero.
void SN_WIDE_NAME(sn_store_joint_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                       int lane)
{
    (void)batch;
    sn_joint_link *joint = (sn_joint_link *)link;
    sn_joint unused;
    float *records[SN_WIDTH];
    list_joints(solver, &link->head, lane, records);
    for (int i = 0; i < SN_WIDTH; i++)
        records[i] = lane + i < link->head.count ? records[i] : (float *)&unused;
    sn_wide zero = splat(0), rate = splat(1 / solver->step->dt);
    scatter(records, OF_IMPULSES(pin), zero3(), next_push_speed(get(joint->push_speed, lane)));
    scatter(records, OF_IMPULSES(force), scale(get3(joint->sum[SN_LINEAR], lane), rate), zero);
    scatter(records, OF_IMPULSES(torque), scale(get3(joint->sum[SN_ANGULAR], lane), rate), zero);
    scatter(records, OF_IMPULSES(lock), zero3(), row_result(joint->swing, lane));
    scatter(records, OF_IMPULSES(spring),
            joint->spring ? (wide3){row_result(joint->spring, lane), zero, zero}
                          : bundle_result(joint->muscle, lane),
            row_result(joint->motor, lane));
    scatter(records, OF_IMPULSES(friction), bundle_result(joint->friction, lane), get(joint->angle, lane));
    scatter(records, OF_IMPULSES(lower),
            (wide3){row_result(joint->limits[0], lane), row_result(joint->limits[1], lane),
                    get(joint->strength, lane)},
            zero);
}

// Copies bodies into the solver's layout.
#include "physics/solver/lanes.h"

#define STRAIN_MARGIN 0.8f
#define OF_RECORD(field) SN_FLOAT_OFFSET(sn_body, field)

// The bodies of SN_WIDTH lanes.
typedef struct sources {
    float *records[SN_WIDTH];
    sn_mask is_dynamic;
    sn_mask turns_freely; // it is dynamic, with no joint and no lock on its rotation
    sn_wide strain;
    unsigned locks; // of any lane
} sources;

typedef struct matrix {
    wide3 x, y, z; // columns
} matrix;

INLINE wide3 transform(matrix m, wide3 v)
{
    return add_scaled(add_scaled(scale(m.x, v.x), m.y, v.y), m.z, v.z);
}

INLINE wide3 zero_unless(sn_mask mask, wide3 v)
{
    return sn_wide_vec3_select(mask, v, zero3());
}

INLINE wide3 gather3(const sources *from, int offset)
{
    return first3(gather(from->records, offset));
}

// `first` is a place among the step's bodies.
INLINE void list_sources(const sn_step *step, int first, sources *from)
{
    static const sn_body padding = {.type = SN_BODY_STATIC};
    float grades[SN_WIDTH], strains[SN_WIDTH];
    from->locks = 0;
    for (int i = 0, place = first; i < SN_WIDTH; i++, place++) {
        const sn_body *body =
            place < step->body_count ? &step->world->bodies.items[step->bodies[place]] : &padding;
        bool is_jointed = step->is_jointed && place < step->awake_count && step->is_jointed[place];
        from->records[i] = (float *)body;
        from->locks |= body->locks;
        grades[i] = body->type != SN_BODY_DYNAMIC                    ? 0
                    : is_jointed || (body->locks & SN_LOCK_ROTATION) ? 1
                                                                     : 2;
        strains[i] = is_jointed ? step->strains[place] : 0;
    }
    from->is_dynamic = sn_wide_greater(get(grades, 0), splat(0));
    from->turns_freely = sn_wide_greater(get(grades, 0), splat(1));
    from->strain = get(strains, 0);
}

// As sn_inverse_inertia, for bodies with no locks.
INLINE matrix invert_inertia(const sources *from, sn_wide_quat q, wide3 moments, sn_mask is_uneven)
{
    sn_wide zero = splat(0), first = sn_wide_select(from->is_dynamic, 1.0f / moments.x, zero);
    matrix even = {{first, zero, zero}, {zero, first, zero}, {zero, zero, first}};
    if (!sn_mask_bits(is_uneven))
        return even;
    sn_wide xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z, xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    sn_wide wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    wide3 x = {1.0f - 2.0f * (yy + zz), 2.0f * (xy + wz), 2.0f * (xz - wy)},
          y = {2.0f * (xy - wz), 1.0f - 2.0f * (xx + zz), 2.0f * (yz + wx)},
          z = {2.0f * (xz + wy), 2.0f * (yz - wx), 1.0f - 2.0f * (xx + yy)};
    matrix scaled = {scale(x, first), scale(y, 1.0f / moments.y), scale(z, 1.0f / moments.z)};
    return (matrix){sn_wide_vec3_select(is_uneven, transform(scaled, (wide3){x.x, y.x, z.x}), even.x),
                    sn_wide_vec3_select(is_uneven, transform(scaled, (wide3){x.y, y.y, z.y}), even.y),
                    sn_wide_vec3_select(is_uneven, transform(scaled, (wide3){x.z, y.z, z.z}), even.z)};
}

static void set_lane(sn_lane_floats *to, int lane, sn_vec3 v)
{
    to[0][lane] = v.x;
    to[1][lane] = v.y;
    to[2][lane] = v.z;
}

// Few bodies have locks, so those are taken one at a time.
static void apply_locks(const sources *from, wide3 moments, wide3 *linear, matrix *angular)
{
    wide3 *results[] = {linear, &angular->x, &angular->y, &angular->z};
    sn_lane_vec3s lanes[4], given;
    put3(given, 0, moments);
    for (int k = 0; k < 4; k++)
        put3(lanes[k], 0, *results[k]);
    for (int i = 0; i < SN_WIDTH; i++) {
        const sn_body *body = (const sn_body *)from->records[i];
        if (!body->locks)
            continue;
        sn_mat3 inverse = sn_inverse_inertia(body, sn_v3(given[0][i], given[1][i], given[2][i]));
        sn_vec3 values[] = {sn_inverse_mass(body), inverse.x, inverse.y, inverse.z};
        for (int k = 0; k < 4; k++)
            set_lane(lanes[k], i, values[k]);
    }
    for (int k = 0; k < 4; k++)
        *results[k] = get3(lanes[k], 0);
}

// No force may add more than the speed limit in a substep. An overflow would spread through contacts and
// shared lanes.
INLINE wide3 kick_from(wide3 acceleration, float h)
{
    wide3 kick = scale(acceleration, splat(h));
    sn_wide low = splat(-SN_MAX_SPEED), high = splat(SN_MAX_SPEED);
    return (wide3){sn_wide_clamp(kick.x, low, high), sn_wide_clamp(kick.y, low, high),
                   sn_wide_clamp(kick.z, low, high)};
}

INLINE sn_wide fall_along(float gravity, sn_wide gravity_scale, sn_wide lightness)
{
    return sn_wide_select(sn_wide_greater(lightness, splat(0)), gravity * gravity_scale, splat(0));
}

INLINE void load_forces(const sn_solver *solver, const sources *from, wide3 linear, matrix angular,
                        sn_body_block *block, int lane)
{
    float h = solver->h;
    sn_vec3 gravity = solver->step->world->def.gravity;
    wide3 options = gather3(from, OF_RECORD(linear_damping)); // and angular_damping, and gravity_scale
    wide3 fall = {fall_along(gravity.x, options.z, linear.x), fall_along(gravity.y, options.z, linear.y),
                  fall_along(gravity.z, options.z, linear.z)};
    put3(block->kick, lane, kick_from(add(fall, mul(linear, gather3(from, OF_RECORD(force)))), h));
    put3(block->angular_kick, lane, kick_from(transform(angular, gather3(from, OF_RECORD(torque))), h));
    put(block->retained, lane, sn_wide_select(from->is_dynamic, 1.0f / (1.0f + h * options.x), splat(1)));
    put(block->angular_retained, lane,
        sn_wide_select(from->is_dynamic, 1.0f / (1.0f + h * options.y), splat(1)));
}

// A machine finds the gyroscopic torque itself. Iterated joints go without: they use the inertia that the
// body had when the step began, and with that mismatch the torque would do work.
INLINE void load_tumbling(sn_mask tumbles, sn_wide_quat axes, wide3 moments, sn_body_block *block, int lane)
{
    sn_wide one = splat(1), largest = sn_wide_max(moments.x, sn_wide_max(moments.y, moments.z));
    put3(block->axes, lane, zero_unless(tumbles, first3(axes)));
    put(block->axes[3], lane, sn_wide_select(tumbles, axes.w, one));
    put3(block->moments, lane,
         sn_wide_vec3_select(tumbles, scale(moments, 1.0f / largest), (wide3){one, one, one}));
    block->any_tumbles |= sn_mask_bits(tumbles) != 0;
}

INLINE void load_solved(const sources *from, sn_solver_body *solved, inverse_mass inverse,
                        sn_body_block *block, int lane)
{
    float *rows[SN_WIDTH];
    for (int i = 0; i < SN_WIDTH; i++) {
        const sn_body *body = (const sn_body *)from->records[i];
        rows[i] = (float *)&solved[i];
        solved[i].shift = solved[i].spin = SN_VEC3_ZERO;
        solved[i].unused_3 = solved[i].unused_4 = 0;
        solved[i].turn = SN_QUAT_IDENTITY;
        solved[i].velocity = body->velocity;
        solved[i].angular_velocity = body->angular_velocity;
        solved[i].unused_1 = solved[i].unused_2 = 0;
    }
    symmetric m = inverse.angular;
    scatter(rows, OF_BODY(inverse_mass), inverse.linear, m.xx);
    scatter(rows, OF_BODY(inverse_mass) + 4, (wide3){m.yy, m.zz, m.xy}, m.xz);
    scatter(rows, OF_BODY(inverse_mass) + 8, (wide3){m.yz, inverse.unlocked, splat(0)}, splat(0));
    put3(block->free_velocity, lane, gather3(from, OF_RECORD(velocity)));
    put3(block->free_angular_velocity, lane, gather3(from, OF_RECORD(angular_velocity)));
}

INLINE void load_lanes(const sn_solver *solver, int first, sn_body_block *block, int lane)
{
    sources from;
    list_sources(solver->step, first, &from);
    // Iterated joints need the steadying that machine/nodes.wide.c describes too.
    sn_wide least = STRAIN_MARGIN * from.strain * solver->h * solver->h;
    wide3 moments = gather3(&from, OF_RECORD(moments));
    moments =
        (wide3){sn_wide_max(moments.x, least), sn_wide_max(moments.y, least), sn_wide_max(moments.z, least)};
    sn_mask is_uneven = sn_mask_and(
        from.is_dynamic,
        sn_mask_not(sn_mask_and(sn_wide_equal(moments.x, moments.y), sn_wide_equal(moments.x, moments.z))));
    sn_wide_quat axes = sn_wide_quat_mul(gather(from.records, OF_RECORD(rotation)),
                                         gather(from.records, OF_RECORD(principal)));
    sn_wide lightness =
        sn_wide_select(from.is_dynamic, 1.0f / gather(from.records, OF_RECORD(mass)).x, splat(0));
    wide3 linear = {lightness, lightness, lightness};
    matrix angular = invert_inertia(&from, axes, moments, is_uneven);
    if (from.locks)
        apply_locks(&from, moments, &linear, &angular);
    symmetric inertia = {angular.x.x, angular.y.y, angular.z.z, angular.x.y, angular.x.z, angular.y.z};
    load_solved(&from, &solver->step->solved[first], (inverse_mass){linear, inertia, lightness}, block, lane);
    load_forces(solver, &from, linear, angular, block, lane);
    load_tumbling(sn_mask_and(from.turns_freely, is_uneven), axes, moments, block, lane);
}

// Each substep then has the velocity of its middle.
static void load_swerves(const sn_solver *solver, int first, int last)
{
    const sn_step *step = solver->step;
    for (int place = first; place < last; place++) {
        if (sn_vec3_equal(step->swerves[place], SN_VEC3_ZERO))
            continue;
        sn_body_block *block = &solver->body_blocks[place / SN_LANES];
        sn_vec3 kick = sn_vec3_scale(step->swerves[place], solver->h),
                *velocity = &step->solved[place].velocity;
        *velocity = sn_vec3_add_scaled(*velocity, kick, -0.5f);
        set_lane(block->kick, place % SN_LANES, kick);
        set_lane(block->free_velocity, place % SN_LANES, *velocity);
    }
}

void SN_WIDE_NAME(sn_load_body_blocks)(const sn_solver *solver, int begin, int end)
{
    const sn_step *step = solver->step;
    int last = sn_mini(end * SN_LANES, step->body_count);
    for (int i = begin; i < end; i++) {
        for (int place = (i + 1) * SN_LANES; place < sn_mini((i + 2) * SN_LANES, last); place++)
            sn_prefetch(&step->world->bodies.items[step->bodies[place]], offsetof(sn_body, previous));
        solver->body_blocks[i].any_tumbles = false;
        solver->body_blocks[i].rods = 0;
        EACH_LANE (lane)
            load_lanes(solver, i * SN_LANES + lane, &solver->body_blocks[i], lane);
    }
    if (step->swerves)
        load_swerves(solver, begin * SN_LANES, last);
}

// Contact patches, eight to a block. Each point has a row along the normal; the patch as a whole has two rows of
// sliding friction at its centre and one of twisting friction. Levers are fixed for the step, and separations
// follow the bodies' movement to first order, which is exact for whatever rolls.
#include "physics/solver/lanes.h"

#define MAX_PUSH_SPEED 3.0f // m/s at which overlaps are pushed apart
#define CENTER_BAND 0.005f  // metres: points this far above the lowest no longer draw the centre of friction

// An impulse along a direction at a point turns the bodies by `turn`, and their turning moves the point by `lever`.
typedef struct row {
    sn_lane_vec3s lever_a, lever_b, turn_a, turn_b;
} row;

typedef struct point {
    row row;
    sn_lane_floats mass, first_separation, separation, impulse;
    sn_lane_floats radius; // from the centre of friction
} point;

typedef struct contact_block {
    sn_block head;
    sn_lane_vec3s normal, inverse_mass_a, inverse_mass_b;
    sn_lane_floats rate, mass_scale, impulse_scale;
    sn_lane_floats friction, step_impulse, approach_speed;
    sn_lane_vec3s tangents[2];
    row slides[2];
    sn_lane_floats slide_mass[3], slide_impulses[2]; // the mass is a symmetric 2 by 2
    sn_lane_vec3s twist_turn_a, twist_turn_b;
    sn_lane_floats twist_mass, twist_impulse;
    point points[]; // as many as the block's kind
} contact_block;

#define OF_PATCH(field) SN_FLOAT_OFFSET(sn_patch, field)

static size_t block_size(int kind)
{
    return sizeof(contact_block) + (size_t)kind * sizeof(point);
}

INLINE void list_patches(const sn_solver *solver, const sn_block *head, int lane, float *rows[SN_WIDTH])
{
    for (int i = 0; i < SN_WIDTH; i++)
        rows[i] = (float *)&solver->step->world->patches.items[head->items[lane + i]];
}

// Returns the row's inverse mass.
INLINE sn_wide prepare_row(row *to, int lane, wide3 direction, wide3 anchor_a, wide3 anchor_b, const inverse_mass *a, const inverse_mass *b)
{
    wide3 lever_a = cross(anchor_a, direction), lever_b = cross(anchor_b, direction);
    wide3 turn_a = apply(a->angular, lever_a), turn_b = apply(b->angular, lever_b);
    put3(to->lever_a, lane, lever_a);
    put3(to->lever_b, lane, lever_b);
    put3(to->turn_a, lane, turn_a);
    put3(to->turn_b, lane, turn_b);
    return dot(direction, mul(add(a->linear, b->linear), direction)) + dot(lever_a, turn_a) + dot(lever_b, turn_b);
}

// The part of b's speed away from a, or of its movement, that comes from turning.
INLINE sn_wide turning_speed(row *of, int lane, wide3 a, wide3 b)
{
    return dot(get3(of->lever_b, lane), b) - dot(get3(of->lever_a, lane), a);
}

INLINE void turn_bodies(row *by, int lane, sn_wide impulse, twist *a, twist *b)
{
    a->angular = sub_scaled(a->angular, get3(by->turn_a, lane), impulse);
    b->angular = add_scaled(b->angular, get3(by->turn_b, lane), impulse);
}

INLINE void push_bodies(contact_block *block, int lane, wide3 impulse, twist *a, twist *b)
{
    a->linear = sub(a->linear, mul(get3(block->inverse_mass_a, lane), impulse));
    b->linear = add(b->linear, mul(get3(block->inverse_mass_b, lane), impulse));
}

INLINE void prepare_friction(contact_block *block, int lane, float *const *patches, wide3 center, wide3 offset, const inverse_mass *a, const inverse_mass *b)
{
    // For bodies locked to the XY plane, this makes one tangent lie in it and the other stand on it.
    wide3 normal = get3(block->normal, lane);
    wide3 first = normalize(sn_wide_vec3_select(sn_wide_less(sn_wide_abs(normal.z), splat(0.7f)), (wide3){normal.y, -normal.x, splat(0)},
                                                (wide3){splat(0), normal.z, -normal.y}));
    wide3 second = cross(normal, first);
    put3(block->tangents[0], lane, first);
    put3(block->tangents[1], lane, second);
    sn_wide k00 = prepare_row(&block->slides[0], lane, first, center, add(center, offset), a, b);
    sn_wide k11 = prepare_row(&block->slides[1], lane, second, center, add(center, offset), a, b);
    sn_wide k01 = dot(first, mul(add(a->linear, b->linear), second)) + dot(get3(block->slides[0].lever_a, lane), get3(block->slides[1].turn_a, lane)) +
                  dot(get3(block->slides[0].lever_b, lane), get3(block->slides[1].turn_b, lane));
    sn_wide size = inverse_or_zero(k00 + k11, splat(0));
    k00 = k00 * size + 1e-5f;
    k11 = k11 * size + 1e-5f;
    k01 = k01 * size;
    sn_wide inverse = size / (k00 * k11 - k01 * k01);
    put3(block->slide_mass, lane, (wide3){k11 * inverse, -k01 * inverse, k00 * inverse});

    wide3 turn_a = apply(a->angular, normal), turn_b = apply(b->angular, normal);
    put3(block->twist_turn_a, lane, turn_a);
    put3(block->twist_turn_b, lane, turn_b);
    put(block->twist_mass, lane, inverse_or_zero(dot(normal, add(turn_a, turn_b)), splat(0)));

    sn_wide_quat impulses = gather(patches, OF_PATCH(friction_impulse));
    put(block->slide_impulses[0], lane, dot(first3(impulses), first));
    put(block->slide_impulses[1], lane, dot(first3(impulses), second));
    put(block->twist_impulse, lane, block->head.kind > 1 ? impulses.w : splat(0));
}

INLINE void prepare_softness(const sn_solver *solver, contact_block *block, int lane, const inverse_mass *a, const inverse_mass *b)
{
    // Against what cannot move a contact can be stiffer, as it has no second body to overshoot with.
    sn_mask is_grounded = sn_wide_equal(sn_wide_min(dot(a->linear, a->linear), dot(b->linear, b->linear)), splat(0));
    sn_softness ground = solver->ground_softness, other = solver->contact_softness;
    put(block->rate, lane, sn_wide_select(is_grounded, splat(ground.rate), splat(other.rate)));
    put(block->mass_scale, lane, sn_wide_select(is_grounded, splat(ground.mass_scale), splat(other.mass_scale)));
    put(block->impulse_scale, lane, sn_wide_select(is_grounded, splat(ground.impulse_scale), splat(other.impulse_scale)));
}

INLINE void prepare_lanes(const sn_solver *solver, contact_block *block, int lane)
{
    float *patches[SN_WIDTH];
    list_patches(solver, &block->head, lane, patches);
    inverse_mass a = gather_inverse_mass(block->head.a + lane), b = gather_inverse_mass(block->head.b + lane);
    twist velocity_a = gather_velocity(block->head.a + lane), velocity_b = gather_velocity(block->head.b + lane);
    sn_wide_quat surface = gather(patches, OF_PATCH(normal));
    wide3 normal = first3(surface), offset = first3(gather(patches, OF_PATCH(center_offset)));
    put3(block->normal, lane, normal);
    put(block->friction, lane, surface.w);
    put3(block->inverse_mass_a, lane, a.linear);
    put3(block->inverse_mass_b, lane, b.linear);
    prepare_softness(solver, block, lane, &a, &b);

    int count = block->head.kind;
    sn_wide impulses[4], lowest = splat(SN_UNUSED_SEPARATION), approach = splat(-SN_UNUSED_SEPARATION);
    sn_wide_gather4((const float *const *)patches, OF_PATCH(impulses), impulses);
    sn_wide closing = dot(normal, sub(velocity_a.linear, velocity_b.linear));
    wide3 anchors[SN_MANIFOLD_MAX_POINTS];
    for (int i = 0; i < count; i++) {
        point *at = &block->points[i];
        sn_wide_quat place = gather(patches, OF_PATCH(points) + 4 * i);
        anchors[i] = first3(place);
        put(at->mass, lane, inverse_or_zero(prepare_row(&at->row, lane, normal, anchors[i], add(anchors[i], offset), &a, &b), splat(0)));
        put(at->first_separation, lane, place.w);
        put(at->separation, lane, place.w);
        put(at->impulse, lane, impulses[i]);
        lowest = sn_wide_min(lowest, place.w);
        approach = sn_wide_max(approach, closing - turning_speed(&at->row, lane, velocity_a.angular, velocity_b.angular));
    }
    put(block->approach_speed, lane, approach);
    put(block->step_impulse, lane, splat(0));

    wide3 center = zero3();
    sn_wide total = splat(0);
    for (int i = 0; i < count; i++) {
        sn_wide weight = sn_wide_max(1.0f - (get(block->points[i].separation, lane) - lowest) * (1 / CENTER_BAND), splat(0));
        center = add_scaled(center, anchors[i], weight);
        total = total + weight;
    }
    center = scale(center, 1.0f / total);
    for (int i = 0; i < count; i++)
        put(block->points[i].radius, lane, sn_wide_sqrt(dot(sub(anchors[i], center), sub(anchors[i], center))));
    prepare_friction(block, lane, patches, center, offset, &a, &b);
}

INLINE void apply_slide(contact_block *block, int lane, sn_wide first, sn_wide second, twist *a, twist *b)
{
    turn_bodies(&block->slides[0], lane, first, a, b);
    turn_bodies(&block->slides[1], lane, second, a, b);
    push_bodies(block, lane, add_scaled(scale(get3(block->tangents[0], lane), first), get3(block->tangents[1], lane), second), a, b);
}

INLINE void apply_twist(contact_block *block, int lane, sn_wide impulse, twist *a, twist *b)
{
    a->angular = sub_scaled(a->angular, get3(block->twist_turn_a, lane), impulse);
    b->angular = add_scaled(b->angular, get3(block->twist_turn_b, lane), impulse);
}

INLINE void warm_start_lanes(contact_block *block, int lane)
{
    twist a = gather_velocity(block->head.a + lane), b = gather_velocity(block->head.b + lane);
    sn_wide total = splat(0);
    for (point *at = block->points; at < block->points + block->head.kind; at++) {
        turn_bodies(&at->row, lane, get(at->impulse, lane), &a, &b);
        total = total + get(at->impulse, lane);
    }
    push_bodies(block, lane, scale(get3(block->normal, lane), total), &a, &b);
    apply_slide(block, lane, get(block->slide_impulses[0], lane), get(block->slide_impulses[1], lane), &a, &b);
    apply_twist(block, lane, get(block->twist_impulse, lane), &a, &b);
    scatter_velocity(block->head.a + lane, a);
    scatter_velocity(block->head.b + lane, b);
}

INLINE void solve_friction(contact_block *block, int lane, sn_wide load, sn_wide twist_load, twist *a, twist *b)
{
    sn_wide friction = get(block->friction, lane);
    if (block->head.kind > 1) {
        sn_wide old = get(block->twist_impulse, lane), limit = friction * twist_load;
        sn_wide speed = dot(get3(block->normal, lane), sub(b->angular, a->angular));
        sn_wide impulse = sn_wide_clamp(old - get(block->twist_mass, lane) * speed, -limit, limit);
        put(block->twist_impulse, lane, impulse);
        apply_twist(block, lane, impulse - old, a, b);
    }
    wide3 slip = sub(b->linear, a->linear), mass = get3(block->slide_mass, lane);
    sn_wide speed_0 = dot(get3(block->tangents[0], lane), slip) + turning_speed(&block->slides[0], lane, a->angular, b->angular);
    sn_wide speed_1 = dot(get3(block->tangents[1], lane), slip) + turning_speed(&block->slides[1], lane, a->angular, b->angular);
    sn_wide old_0 = get(block->slide_impulses[0], lane), old_1 = get(block->slide_impulses[1], lane);
    sn_wide first = old_0 - (mass.x * speed_0 + mass.y * speed_1), second = old_1 - (mass.y * speed_0 + mass.z * speed_1);
    sn_wide grip = shortening(first * first + second * second, friction * load);
    first = first * grip;
    second = second * grip;
    put(block->slide_impulses[0], lane, first);
    put(block->slide_impulses[1], lane, second);
    apply_slide(block, lane, first - old_0, second - old_1, a, b);
}

INLINE void update_separations(contact_block *block, int lane)
{
    twist a = gather_movement(block->head.a + lane), b = gather_movement(block->head.b + lane);
    sn_wide parting = dot(get3(block->normal, lane), sub(b.linear, a.linear));
    for (point *at = block->points; at < block->points + block->head.kind; at++)
        put(at->separation, lane, get(at->first_separation, lane) + (parting + turning_speed(&at->row, lane, a.angular, b.angular)));
}

INLINE void solve_lanes(const sn_solver *solver, contact_block *block, int lane, bool is_relaxing)
{
    if (is_relaxing)
        update_separations(block, lane);
    twist a = gather_velocity(block->head.a + lane), b = gather_velocity(block->head.b + lane);
    wide3 normal = get3(block->normal, lane);
    sn_wide parting = dot(normal, sub(b.linear, a.linear));
    sn_wide lightness = dot(normal, mul(add(get3(block->inverse_mass_a, lane), get3(block->inverse_mass_b, lane)), normal));
    sn_wide added = splat(0), load = splat(0), twist_load = splat(0), inverse_h = splat(1 / solver->h);
    for (point *at = block->points; at < block->points + block->head.kind; at++) {
        // A point that is still apart may close its gap in this substep, and no more.
        sn_wide separation = get(at->separation, lane), old = get(at->impulse, lane), mass = get(at->mass, lane), kept = old;
        sn_wide bias = sn_wide_max(separation, splat(0)) * inverse_h;
        if (!is_relaxing) {
            sn_mask is_apart = sn_wide_greater(separation, splat(0));
            bias = sn_wide_select(is_apart, bias, sn_wide_max(get(block->rate, lane) * separation, splat(-MAX_PUSH_SPEED)));
            mass = sn_wide_select(is_apart, mass, mass * get(block->mass_scale, lane));
            kept = sn_wide_select(is_apart, old, old - old * get(block->impulse_scale, lane));
        }
        sn_wide speed = (parting + bias) + turning_speed(&at->row, lane, a.angular, b.angular);
        sn_wide impulse = sn_wide_max(kept - mass * speed, splat(0)), change = impulse - old;
        put(at->impulse, lane, impulse);
        turn_bodies(&at->row, lane, change, &a, &b);
        parting = parting + lightness * change;
        added = added + change;
        load = load + impulse;
        twist_load = twist_load + impulse * get(at->radius, lane);
    }
    push_bodies(block, lane, scale(normal, added), &a, &b);
    solve_friction(block, lane, load, twist_load, &a, &b);
    if (is_relaxing)
        put(block->step_impulse, lane, get(block->step_impulse, lane) + load);
    scatter_velocity(block->head.a + lane, a);
    scatter_velocity(block->head.b + lane, b);
}

static void store_block(const sn_solver *solver, contact_block *block)
{
    for (int lane = 0; lane < block->head.count; lane++) {
        sn_patch *patch = &solver->step->world->patches.items[block->head.items[lane]];
        for (int i = 0; i < patch->point_count; i++) {
            patch->points[i].separation = block->points[i].separation[lane];
            patch->impulses[i] = block->points[i].impulse[lane];
        }
        float first = block->slide_impulses[0][lane], second = block->slide_impulses[1][lane], slide[3];
        for (int axis = 0; axis < 3; axis++)
            slide[axis] = block->tangents[0][axis][lane] * first + block->tangents[1][axis][lane] * second;
        patch->friction_impulse = sn_v3(slide[0], slide[1], slide[2]);
        patch->twist_impulse = block->twist_impulse[lane];
        patch->step_impulse = block->step_impulse[lane] + patch->bounce_impulse;
        patch->bounce_impulse = 0;
        patch->approach_speed = block->approach_speed[lane];
    }
}

static void prepare(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        EACH_LANE(lane) prepare_lanes(solver, (contact_block *)blocks[i], lane);
}

static void warm_start(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    (void)solver;
    for (int i = begin; i < end; i++)
        EACH_LANE(lane) warm_start_lanes((contact_block *)blocks[i], lane);
}

static void solve(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        EACH_LANE(lane) solve_lanes(solver, (contact_block *)blocks[i], lane, false);
}

static void relax(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        EACH_LANE(lane) solve_lanes(solver, (contact_block *)blocks[i], lane, true);
}

static void store(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        store_block(solver, (contact_block *)blocks[i]);
}

const sn_constraint_kernels SN_WIDE_NAME(sn_contact_kernels) = {block_size, prepare, warm_start, solve, relax, store};

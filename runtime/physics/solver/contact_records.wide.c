// Makes blocks of contact patches, and copies their impulses back. See contacts.h.
#include "physics/solver/contacts.h"
#include "physics/solver/patch_maths.h"

typedef struct sources {
    float *patches[SN_WIDTH];
    inverse_mass a, b;
    wide3 normal, offset;
    sn_wide compliance; // impulse_scale over mass_scale
    wide3 anchors[SN_MANIFOLD_MAX_POINTS];
} sources;

INLINE void prepare_softness(const sn_solver *solver, contact_block *block, int lane, sources *from)
{
    // Against what cannot move a contact can be stiffer, as it has no second body to overshoot with.
    sn_mask is_grounded = sn_wide_equal(
        sn_wide_min(dot(from->a.linear, from->a.linear), dot(from->b.linear, from->b.linear)), splat(0));
    sn_softness ground = solver->ground_softness, other = solver->contact_softness;
    put(block->rate, lane, sn_wide_select(is_grounded, splat(ground.rate), splat(other.rate)));
    put(block->mass_scale, lane,
        sn_wide_select(is_grounded, splat(ground.mass_scale), splat(other.mass_scale)));
    from->compliance = sn_wide_select(is_grounded, splat(ground.impulse_scale / ground.mass_scale),
                                      splat(other.impulse_scale / other.mass_scale));
}

// Along a locked axis nothing gives, and the impulse would grow until its rounding error threw or spun the
// body. So unless one of the bodies is free enough, this much is taken to give as well.
INLINE sn_wide give_if_jammed(const sources *from, sn_wide actual)
{
    sn_wide a = from->a.unlocked, b = from->b.unlocked, lesser = sn_wide_min(a, b);
    sn_wide heavier = sn_wide_select(sn_wide_greater(lesser, splat(0)), lesser, a + b);
    return sn_wide_select(sn_wide_less(actual, SN_LEAST_GIVE * heavier), SN_LEAST_GIVE * (a + b), splat(0));
}

INLINE sn_mask lanes_with(const contact_block *block, int lane, int feature)
{
    float has[SN_WIDTH] = {0};
    for (int i = 0; (block->head.features & feature) && i < SN_WIDTH; i++)
        has[i] = (float)(block->head.lane_features[lane + i] & feature);
    return sn_wide_greater(get(has, 0), splat(0));
}

INLINE void prepare_points(contact_block *block, int count, int lane, sources *from)
{
    wide3 normal = from->normal, lever_offset = cross(from->offset, normal);
    put3(block->lever_offset, lane, lever_offset);
    twist a = gather_velocity(block->head.a + lane), b = gather_velocity(block->head.b + lane);
    sn_wide parting = dot(normal, sub(b.linear, a.linear)) + dot(lever_offset, b.angular),
            slowest = splat(SN_UNUSED_SEPARATION);
    sn_wide lightness = dot(normal, mul(add(from->a.linear, from->b.linear), normal));
    put(block->jam_give, lane, give_if_jammed(from, lightness));
    lightness = lightness + get(block->jam_give, lane);
    sn_wide impulses[4], is_used[4], sums[4];
    sn_wide_gather4((const float *const *)from->patches, OF_PATCH(impulses), impulses);
    wide3 levers[4];
    UNROLLED (i, count) {
        contact_point *at = &block->points[i];
        fetch_next(block, count, lane, i + 1, count + 3);
        sn_wide_quat place = gather(from->patches, OF_PATCH(points) + 4 * i);
        from->anchors[i] = first3(place);
        levers[i] = cross(from->anchors[i], normal);
        put3(at->lever, lane, levers[i]);
        put(at->first_separation, lane, place.w);
        put(at->separation, lane, place.w);
        put(at->impulse, lane, impulses[i]);
        slowest = sn_wide_min(slowest, dot(levers[i], sub(b.angular, a.angular)));
        is_used[i] = sn_wide_select(sn_wide_less(place.w, splat(SN_UNUSED_SEPARATION)), splat(1), splat(0));

        wide3 turn_a = apply(from->a.angular, levers[i]),
              turn_b = apply(from->b.angular, add(levers[i], lever_offset));
        sn_wide common = lightness + dot(lever_offset, turn_b);
        wide3 turn = add(turn_a, turn_b);
        sums[i] = common + dot(levers[i], turn);
        put(at->inverse_mass, lane, sums[i]);
        UNROLLED (j, i) {
            sn_wide link = (common + dot(levers[j], turn)) * is_used[i];
            put(coupling(block, count, i, j), lane, link);
            sums[i] = sums[i] + sn_wide_abs(link);
            sums[j] = sums[j] + sn_wide_abs(link);
        }
    }
    // The points' springs act side by side. So each is sized for its share of the mass: sized for all that it
    // meets by itself, they would together pass the stable frequency, and a load on top would rock for ever.
    // A body that is alone has no such load.
    sn_mask is_alone = lanes_with(block, lane, SN_PATCH_OF_LONER);
    UNROLLED (i, count) {
        contact_point *at = &block->points[i];
        put(at->share, lane, inverse_or_zero(sums[i], splat(0)));
        put(at->give, lane,
            sn_wide_select(is_alone, get(at->inverse_mass, lane), sums[i]) * from->compliance);
    }
    put(block->approach_speed, lane, -(parting + slowest));
}

INLINE wide3 find_center(contact_block *block, int count, int lane, const sources *from)
{
    if (count == 1)
        return from->anchors[0];
    sn_wide separations[SN_MANIFOLD_MAX_POINTS];
    UNROLLED (i, count)
        separations[i] = get(block->points[i].separation, lane);
    wide3 center = center_of_friction(from->anchors, separations, count);
    UNROLLED (i, count) {
        wide3 arm = sub(from->anchors[i], center);
        put(block->points[i].radius, lane, sn_wide_sqrt(dot(arm, arm)));
    }
    return center;
}

INLINE void prepare_friction(contact_block *block, int count, int lane, const sources *from)
{
    // For bodies locked to the XY plane, this makes one tangent lie in it and the other stand on it.
    wide3 normal = from->normal;
    wide3 first = normalize(sn_wide_vec3_select(sn_wide_less(sn_wide_abs(normal.z), splat(0.7f)),
                                                (wide3){normal.y, -normal.x, splat(0)},
                                                (wide3){splat(0), normal.z, -normal.y}));
    wide3 second = cross(normal, first), center_a = find_center(block, count, lane, from),
          center_b = add(center_a, from->offset);
    put3(block->tangents[0], lane, first);
    put3(block->tangents[1], lane, second);
    put3(block->center_a, lane, center_a);
    put3(block->center_b, lane, center_b);

    wide3 linear = add(from->a.linear, from->b.linear);
    wide3 lever_a0 = cross(center_a, first), lever_b0 = cross(center_b, first),
          lever_a1 = cross(center_a, second), lever_b1 = cross(center_b, second);
    wide3 turn_a0 = apply(from->a.angular, lever_a0), turn_b0 = apply(from->b.angular, lever_b0);
    wide3 turn_a1 = apply(from->a.angular, lever_a1), turn_b1 = apply(from->b.angular, lever_b1);
    fetch_next(block, count, lane, count + 2, count + 3);
    sn_wide k00 = dot(first, mul(linear, first)) + dot(lever_a0, turn_a0) + dot(lever_b0, turn_b0);
    sn_wide k11 = dot(second, mul(linear, second)) + dot(lever_a1, turn_a1) + dot(lever_b1, turn_b1);
    sn_wide size = inverse_or_zero(k00 + k11, splat(0));
    sn_wide k01 = (dot(first, mul(linear, second)) + dot(lever_a0, turn_a1) + dot(lever_b0, turn_b1)) * size;
    // The determinant over the trace is within half of the give in the stiffest direction.
    sn_wide give = give_if_jammed(from, k00 * size * k11 - k01 * k01 * (k00 + k11)) * size + 1e-5f;
    k00 = k00 * size + give;
    k11 = k11 * size + give;
    sn_wide inverse = size / (k00 * k11 - k01 * k01);
    put3(block->slide_mass, lane, (wide3){k11 * inverse, -k01 * inverse, k00 * inverse});
    sn_wide spread = 0.5f * (k00 - k11);
    put(block->slip_mass, lane, size / (0.5f * (k00 + k11) + sn_wide_sqrt(spread * spread + k01 * k01)));

    sn_wide_quat impulses = gather(from->patches, OF_PATCH(friction_impulse));
    put(block->slide_impulses[0], lane, dot(first3(impulses), first));
    put(block->slide_impulses[1], lane, dot(first3(impulses), second));
    put(block->twist_impulse, lane, count > 1 ? impulses.w : splat(0));
    if (count > 1) {
        put(block->twist_mass, lane,
            inverse_or_zero(dot(normal, add(apply(from->a.angular, normal), apply(from->b.angular, normal))),
                            splat(0)));
        put(block->slide_per_twist[0], lane, dot(normal, add(turn_a0, turn_b0)));
        put(block->slide_per_twist[1], lane, dot(normal, add(turn_a1, turn_b1)));
    }
}

// The inverse of a matrix that locked axes may have made singular.
INLINE symmetric invert_with_give(symmetric k)
{
    sn_wide size = inverse_or_zero(k.xx + k.yy + k.zz, splat(0));
    k = (symmetric){k.xx * size + 1e-3f, k.yy * size + 1e-3f, k.zz * size + 1e-3f,
                    k.xy * size,         k.xz * size,         k.yz * size};
    wide3 x = {k.xx, k.xy, k.xz}, y = {k.xy, k.yy, k.yz}, z = {k.xz, k.yz, k.zz};
    wide3 first = cross(y, z), second = cross(z, x), third = cross(x, y);
    sn_wide by = size / dot(x, first);
    return (symmetric){first.x * by, second.y * by, third.z * by, first.y * by, first.z * by, second.z * by};
}

static void prepare_drag(contact_block *block, int lane, float *const *patches)
{
    sn_wide_quat drag = gather(patches, OF_PATCH(surface_velocity));
    for (int i = 0; i < 2; i++)
        put(drag_of(block)->surface_speeds[i], lane, dot(first3(drag), get3(block->tangents[i], lane)));
    symmetric a = get6(block->inverse_inertia_a, lane), b = get6(block->inverse_inertia_b, lane);
    put(drag_of(block)->rolling_lever, lane, drag.w);
    put6(drag_of(block)->rolling_mass, lane,
         invert_with_give(
             (symmetric){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz}));
    put3(drag_of(block)->rolling_impulse, lane, first3(gather(patches, OF_PATCH(rolling_impulse))));
}

INLINE void prepare_lanes(contact_block *block, int count, const sn_solver *solver, int lane)
{
    sources from;
    fetch_next(block, count, lane, 0, count + 3);
    for (int i = 0; i < SN_WIDTH; i++)
        from.patches[i] = (float *)&solver->step->world->patches.items[block->head.items[lane + i]];
    from.a = gather_inverse_mass(block->head.a + lane);
    from.b = gather_inverse_mass(block->head.b + lane);
    sn_wide_quat surface = gather(from.patches, OF_PATCH(normal));
    from.normal = first3(surface);
    from.offset = first3(gather(from.patches, OF_PATCH(center_offset)));
    put3(block->normal, lane, from.normal);
    put(block->friction, lane, surface.w);
    put3(block->inverse_mass_a, lane, from.a.linear);
    put3(block->inverse_mass_b, lane, from.b.linear);
    put6(block->inverse_inertia_a, lane, from.a.angular);
    put6(block->inverse_inertia_b, lane, from.b.angular);
    put(block->step_impulse, lane, splat(0));
    prepare_softness(solver, block, lane, &from);
    prepare_points(block, count, lane, &from);
    fetch_next(block, count, lane, count + 1, count + 3);
    prepare_friction(block, count, lane, &from);
    if (block->head.features & PATCH_DRAGS)
        prepare_drag(block, lane, from.patches);
}

void SN_WIDE_NAME(sn_prepare_contacts)(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        EACH_LANE (lane)
            WITH_POINT_COUNT((contact_block *)blocks[i], prepare_lanes, solver, lane);
}

static void store_block(const sn_solver *solver, contact_block *block)
{
    for (int lane = 0; lane < block->head.count; lane++) {
        sn_patch *patch = &solver->step->world->patches.items[block->head.items[lane]];
        for (int i = 0; i < patch->point_count; i++) {
            patch->points[i].separation = block->points[i].separation[lane];
            patch->impulses[i] = block->points[i].impulse[lane];
        }
        float first = block->slide_impulses[0][lane], second = block->slide_impulses[1][lane];
        sn_lane_vec3s *t = block->tangents;
        patch->friction_impulse = sn_v3(t[0][0][lane] * first + t[1][0][lane] * second,
                                        t[0][1][lane] * first + t[1][1][lane] * second,
                                        t[0][2][lane] * first + t[1][2][lane] * second);
        patch->twist_impulse = block->twist_impulse[lane];
        if (block->head.features & SN_PATCH_RESISTS_ROLLING)
            patch->rolling_impulse =
                sn_v3(drag_of(block)->rolling_impulse[0][lane], drag_of(block)->rolling_impulse[1][lane],
                      drag_of(block)->rolling_impulse[2][lane]);
        patch->step_impulse = block->step_impulse[lane] + patch->bounce_impulse;
        patch->bounce_impulse = 0;
        patch->approach_speed = block->approach_speed[lane];
    }
}

void SN_WIDE_NAME(sn_store_contacts)(const sn_solver *solver, sn_block *const *blocks, int begin, int end)
{
    for (int i = begin; i < end; i++)
        store_block(solver, (contact_block *)blocks[i]);
}

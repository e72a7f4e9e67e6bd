// A contact patch as a link. It has the rows of contacts.h, with slopes that suit the whole machine's mass
// and not that of the light part which touches.
#include "physics/solver/machine/kernels.h"
#include "physics/solver/patch_maths.h"

// As a multiple of the machine's mass. Stiffer points would share a load by the rounding of their heights.
#define CONTACT_RIGIDITY 10.0f
#define FRICTION_RIGIDITY 0.3f // its memory makes up for being less
#define FRICTION_SLACK 0.05f   // of a bound: a change that can wait for the next pass
#define CONTACT_RECOVERY 0.1f  // the part of an overlap that a substep takes back

// Friction is bounded by the load that the points had in the last solve. Returns the bound on sliding.
INLINE sn_wide bound_friction(sn_patch_link *patch, int lane)
{
    sn_wide load = splat(0), moment = splat(0), friction = get(patch->friction, lane);
    for (int i = 0; i < patch->point_count; i++) {
        sn_wide impulse = sn_wide_max(get(patch->base.rows[i].impulse, lane), splat(0));
        load = load + impulse;
        moment = moment + impulse * get(patch->radii[i], lane);
    }
    put(patch->slide->bound, lane, friction * load);
    if (patch->twist) {
        put(patch->twist->least, lane, -friction * moment);
        put(patch->twist->most, lane, friction * moment);
    }
    if (patch->roll)
        put(patch->roll->bound, lane, get(patch->rolling_lever, lane) * load);
    return friction * load;
}

unsigned SN_WIDE_NAME(sn_bound_frictions)(sn_batch *batch, float tolerance)
{
    unsigned misfits = 0, stale = 0;
    EACH_LINK (link, batch) {
        for (int lane = 0; lane < batch->count && link->is_patch; lane += SN_WIDTH) {
            sn_bundle *slide = ((sn_patch_link *)link)->slide;
            sn_wide old = get(slide->bound, lane), bound = bound_friction((sn_patch_link *)link, lane),
                    demand = length_of(get3(slide->demand, lane));
            sn_wide change = sn_wide_abs(sn_wide_min(demand, bound) - sn_wide_min(demand, old));
            sn_wide allowed = LINEAR_TOLERANCE * get(slide->mass, lane) + FRICTION_SLACK * bound;
            stale |= lanes_where(sn_wide_greater(change, allowed), lane);
            misfits |= lanes_where(sn_wide_greater(change, tolerance * allowed), lane);
        }
    }
    batch->is_friction_stale = stale & used_lanes(batch);
    return misfits & used_lanes(batch);
}

INLINE void load_friction(sn_bundle *bundle, int lane, symmetric stiffness, wide3 impulse, sn_wide mass)
{
    put6(bundle->stiffness, lane, stiffness);
    put3(bundle->impulse, lane, impulse);
    put(bundle->mass, lane, mass);
}

INLINE void prepare_friction(sn_patch_link *patch, int lane, float *const *records, wide3 normal,
                             sn_wide machine_mass)
{
    sn_machine_link *link = &patch->base;
    inverse_mass a = gather_inverse_mass(link->head.a + lane), b = gather_inverse_mass(link->head.b + lane);
    sn_wide slope = FRICTION_RIGIDITY * machine_mass, widest = splat(0),
            mass = mass_of(a.unlocked + b.unlocked), inertia = mass_of(trace(a.angular) + trace(b.angular));
    for (int i = 0; i < patch->point_count; i++) {
        put(link->rows[i].mass, lane, mass);
        widest = sn_wide_max(widest, get(patch->radii[i], lane));
    }
    sn_wide_quat impulses = gather(records, OF_PATCH(friction_impulse));
    load_friction(patch->slide, lane,
                  deflate(isotropic(slope), normal, slope * (NEARLY_ALL / dot(normal, normal))),
                  scale(reject(first3(impulses), normal), splat(-1)), mass);
    if (link->head.features & (SN_PATCH_CONVEYS | SN_PATCH_RESISTS_ROLLING)) {
        sn_wide_quat drag = gather(records, OF_PATCH(surface_velocity));
        put3(patch->slide->target, lane, first3(drag));
        put(patch->rolling_lever, lane, drag.w);
    }
    if (patch->twist) {
        put3(patch->twist->direction, lane, scale(normal, splat(-1)));
        put(patch->twist->stiffness, lane, slope * widest * widest);
        put(patch->twist->impulse, lane, impulses.w);
        put(patch->twist->mass, lane, inertia);
    }
    if (patch->roll)
        load_friction(
            patch->roll, lane,
            isotropic(slope * sn_wide_min(dot(get3(link->levers[0], lane), get3(link->levers[0], lane)),
                                          dot(get3(link->levers[1], lane), get3(link->levers[1], lane)))),
            scale(first3(gather(records, OF_PATCH(rolling_impulse))), splat(-1)), inertia);
}

// Returns 0 in the lanes whose patch is absent, and else 1. See padding.c.
INLINE sn_wide list_records(const sn_solver *solver, const sn_machine_link *link, int lane, float **records)
{
    static const sn_patch far_away = {.normal = {0, 1, 0},
                                      .points = {{.separation = SN_UNUSED_SEPARATION},
                                                 {.separation = SN_UNUSED_SEPARATION},
                                                 {.separation = SN_UNUSED_SEPARATION},
                                                 {.separation = SN_UNUSED_SEPARATION}}};
    float is_present[SN_WIDTH];
    for (int i = 0; i < SN_WIDTH; i++) {
        uint32_t item = link->head.items[lane + i];
        records[i] = (float *)(item == SN_NONE ? &far_away : &solver->step->world->patches.items[item]);
        is_present[i] = item == SN_NONE ? 0 : 1;
    }
    return get(is_present, 0);
}

void SN_WIDE_NAME(sn_prepare_patch_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                         int lane)
{
    sn_patch_link *patch = (sn_patch_link *)link;
    float *records[SN_WIDTH];
    sn_wide machine_mass = get(batch->masses[SN_LINEAR], lane) * list_records(solver, link, lane, records);
    sn_wide_quat surface = gather(records, OF_PATCH(normal));
    wide3 anchors[SN_MANIFOLD_MAX_POINTS];
    sn_wide separations[SN_MANIFOLD_MAX_POINTS];
    for (int i = 0; i < SN_MANIFOLD_MAX_POINTS; i++) {
        sn_wide_quat point = gather(records, OF_PATCH(points) + 4 * i);
        anchors[i] = first3(point);
        separations[i] = point.w;
    }
    wide3 center = patch->point_count > 1 ? center_of_friction(anchors, separations, patch->point_count)
                                          : anchors[0],
          push = scale(first3(surface), splat(-1));
    put3(link->levers[0], lane, center);
    put3(link->levers[1], lane, add(center, first3(gather(records, OF_PATCH(center_offset)))));
    for (int side = 0; side < 2; side++)
        put3(patch->first_levers[side], lane, get3(link->levers[side], lane));
    put(patch->friction, lane, surface.w);
    sn_wide impulses[SN_MANIFOLD_MAX_POINTS];
    sn_wide_gather4((const float *const *)records, OF_PATCH(impulses), impulses);
    for (int i = 0; i < patch->point_count; i++) {
        sn_row *row = &link->rows[i];
        wide3 arm = sub(anchors[i], center);
        put3(row->direction, lane, push);
        put3(row->lever, lane, cross(arm, push));
        put(row->stiffness, lane, CONTACT_RIGIDITY * machine_mass);
        put(row->most, lane, splat(INFINITY));
        put(row->impulse, lane, impulses[i]);
        put(patch->radii[i], lane, length_of(arm));
        put(patch->first_separations[i], lane, separations[i]);
        put(patch->separations[i], lane, separations[i]);
    }
    prepare_friction(patch, lane, records, first3(surface), machine_mass);
    SN_WIDE_NAME(sn_set_drift)(link, lane);
    SN_WIDE_NAME(sn_measure_link)(link, lane);
    sn_wide slowest = speed_of_row(link, &link->rows[0], lane);
    for (int i = 1; i < patch->point_count; i++)
        slowest = sn_wide_min(slowest, speed_of_row(link, &link->rows[i], lane));
    put(patch->approach_speed, lane, -slowest);
}

// Two nodes must push each other at one point, or their machine would lose spin. So as they move, the levers
// are made to meet again, mostly on the body that is harder to turn.
INLINE void join_levers(sn_batch *batch, sn_patch_link *patch, int lane, wide3 gap)
{
    sn_machine_link *link = &patch->base;
    wide3 a = get3(batch->nodes[link->nodes[0]].moments, lane),
          b = get3(batch->nodes[link->nodes[1]].moments, lane);
    sn_wide of_a = a.x + a.y + a.z, share = of_a / (of_a + (b.x + b.y + b.z));
    put3(link->levers[0], lane, sub_scaled(get3(patch->first_levers[0], lane), gap, share));
    put3(link->levers[1], lane, add_scaled(get3(patch->first_levers[1], lane), gap, 1.0f - share));
}

// Separations follow the bodies' movement, by the mean of the first levers and the present ones.
void SN_WIDE_NAME(sn_place_patch_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                       int lane)
{
    (void)solver;
    sn_patch_link *patch = (sn_patch_link *)link;
    twist a = gather_movement(link->head.a + lane), b = gather_movement(link->head.b + lane);
    if (link->nodes[0] >= 0 && link->nodes[1] >= 0)
        join_levers(batch, patch, lane, sub(a.linear, b.linear));
    wide3 levers[2];
    for (int side = 0; side < 2; side++)
        levers[side] =
            scale(add(get3(patch->first_levers[side], lane), get3(link->levers[side], lane)), splat(0.5f));
    wide3 shift = sub(add(a.linear, cross(a.angular, levers[0])), add(b.linear, cross(b.angular, levers[1])));
    for (int i = 0; i < patch->point_count; i++)
        put(patch->separations[i], lane,
            get(patch->first_separations[i], lane) + dot(get3(link->rows[i].direction, lane), shift) +
                dot(get3(link->rows[i].lever, lane), sub(a.angular, b.angular)));
}

void SN_WIDE_NAME(sn_begin_patch_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                       int lane)
{
    sn_patch_link *patch = (sn_patch_link *)link;
    float rate = batch->is_relaxing ? 0 : CONTACT_RECOVERY / solver->h;
    for (int i = 0; i < patch->point_count; i++) {
        sn_wide separation = get(patch->separations[i], lane),
                push = sn_wide_min(-rate * separation, splat(SN_MAX_PUSH_SPEED));
        if (lanes_where(sn_wide_greater(push, splat(LINEAR_TOLERANCE)), lane) & used_lanes(batch))
            batch->has_pushed = true;
        put(link->rows[i].target, lane,
            sn_wide_select(sn_wide_less(separation, splat(0)), push,
                           closing_speed(solver, batch, &link->rows[i], lane, separation)));
    }
    bound_friction(patch, lane);
    SN_WIDE_NAME(sn_guess_demands)(batch, link, lane);
}

void SN_WIDE_NAME(sn_tally_patch_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                       int lane)
{
    (void)solver;
    sn_patch_link *patch = (sn_patch_link *)link;
    sn_wide sum = get(patch->step_impulse, lane);
    for (sn_row *row = link->rows; row < link->rows + patch->point_count; row++)
        sum = sum + (get(row->impulse, lane) - (batch->is_relaxing ? get(row->memory, lane) : splat(0)));
    put(patch->step_impulse, lane, sum);
}

static sn_vec3 opposite_in_lane(sn_lane_floats *vector, int lane)
{
    return sn_v3(0 - vector[0][lane], 0 - vector[1][lane], 0 - vector[2][lane]);
}

void SN_WIDE_NAME(sn_store_patch_link)(const sn_solver *solver, sn_batch *batch, sn_machine_link *link,
                                       int first_lane)
{
    (void)batch;
    const sn_patch_link *solved = (sn_patch_link *)link;
    for (int lane = first_lane; lane < sn_mini(first_lane + SN_WIDTH, link->head.count); lane++) {
        if (link->head.items[lane] == SN_NONE)
            continue;
        sn_patch *patch = &solver->step->world->patches.items[link->head.items[lane]];
        for (int i = 0; i < patch->point_count; i++) {
            patch->points[i].separation = solved->separations[i][lane];
            patch->impulses[i] = sn_maxf(link->rows[i].impulse[lane], 0);
        }
        patch->friction_impulse = opposite_in_lane(solved->slide->impulse, lane);
        patch->twist_impulse = solved->twist ? solved->twist->impulse[lane] : 0;
        if (solved->roll)
            patch->rolling_impulse = opposite_in_lane(solved->roll->impulse, lane);
        patch->step_impulse = sn_maxf(solved->step_impulse[lane], 0) + patch->bounce_impulse;
        patch->bounce_impulse = 0;
        patch->approach_speed = solved->approach_speed[lane];
    }
}

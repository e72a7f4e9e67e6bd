// Long, thin bodies in contact. A contact's levers and inertia are those of the start of the step. If a rod
// swings meanwhile, its fast spin about its own axis looks to them like a swing, which has a thousand times
// the energy, and so stopping it creates energy.
//
// So a rod's angular velocity is solved in axes that swing with it. In those its length and its inertia do
// stand still, and there is next to no gyroscopic torque. Afterwards the swing is put back.
#include "collision/geometry.h"
#include "physics/solver/solver.h"

#define ROD_INERTIA 0.125f // the most that a rod's least moment is of its greatest
// A stouter body, such as a skittle, counts while it spins fast: its precession would carry it into the
// ground.
#define STOUT_INERTIA 0.75f
#define ROUND_INERTIA 0.99f // the least that its middle moment is of its greatest
#define FAST_TURN 0.25f     // radians a step

static bool is_rod(const sn_step *step, int place, sn_vec3 moments)
{
    float least = sn_vec3_smallest(moments);
    if (least <= ROD_INERTIA)
        return true;
    return sn_vec3_length_squared(step->solved[place].angular_velocity) * step->dt * step->dt >
               FAST_TURN * FAST_TURN &&
           least <= STOUT_INERTIA && moments.x + moments.y + moments.z - least - 1 >= ROUND_INERTIA;
}

static bool has_only_contacts(const sn_world *world, uint32_t body)
{
    SN_FOR_EACH (end, &world->joint_graph, body)
        return false;
    SN_FOR_EACH (end, &world->pair_graph, body)
        if (sn_pair_at_link(world, end / 2)->patch != SN_NONE)
            return true;
    return false;
}

sn_rods sn_take_rods(const sn_solver *solver, int begin, int end, int32_t *places)
{
    const sn_step *step = solver->step;
    sn_rods rods = {places};
    for (int first = begin * SN_LANES; first < end * SN_LANES && step->contacts.count > 0;
         first += SN_LANES) {
        sn_body_block *block = &solver->body_blocks[first / SN_LANES];
        sn_lane_floats *moments = block->moments;
        for (int lane = 0; block->any_tumbles && lane < SN_LANES; lane++) {
            if (!is_rod(step, first + lane, sn_v3(moments[0][lane], moments[1][lane], moments[2][lane])) ||
                !has_only_contacts(step->world, step->bodies[first + lane]))
                continue;
            moments[0][lane] = moments[1][lane] = moments[2][lane] = 1;
            block->rods |= (uint8_t)(1U << lane);
            rods.places[rods.count++] = first + lane;
        }
    }
    return rods;
}

// Twice the energy.
static float energy_of(const sn_body *body, sn_quat axes, sn_vec3 spin)
{
    sn_vec3 local = sn_quat_unrotate(axes, spin);
    return sn_vec3_dot(local, sn_vec3_mul(body->moments, local));
}

static void swing_rod(const sn_body *body, sn_solver_body *solved)
{
    sn_quat axes = sn_quat_mul(body->rotation, body->principal);
    sn_vec3 length = sn_quat_rotate(axes, sn_axis_vector(sn_largest_axis(sn_vec3_negate(body->moments)), 1));
    sn_vec3 roll = sn_vec3_scale(length, sn_vec3_dot(solved->spin, length));
    sn_quat swing = sn_quat_from_rotation_vector(sn_vec3_sub(solved->spin, roll)),
            twist = sn_quat_from_rotation_vector(roll);
    // The precession of a symmetric top. A flat rod is not quite one, so its energy is then set right.
    float ratio = sn_vec3_smallest(body->moments) / sn_vec3_largest(body->moments);
    sn_vec3 spin =
        sn_quat_rotate(sn_quat_from_rotation_vector(sn_vec3_scale(roll, ratio)), solved->angular_velocity);
    float energy = energy_of(body, sn_quat_mul(twist, axes), spin);
    if (energy > 0)
        spin = sn_vec3_scale(spin, sqrtf(energy_of(body, axes, solved->angular_velocity) / energy));
    solved->angular_velocity = sn_quat_rotate(swing, spin);
    solved->turn = sn_quat_mul(swing, twist);
}

void sn_swing_rods(const sn_step *step, sn_rods rods)
{
    for (int i = 0; i < rods.count; i++)
        swing_rod(&step->world->bodies.items[step->bodies[rods.places[i]]], &step->solved[rods.places[i]]);
}

// Copies bodies into the solver's layout.
#include "core/prefetch.h"
#include "physics/solver/solver.h"

#define STRAIN_MARGIN 0.8f

static void set_lane(sn_lane_floats *to, int lane, sn_vec3 v)
{
    to[0][lane] = v.x;
    to[1][lane] = v.y;
    to[2][lane] = v.z;
}

// No force may add more than the speed limit in a substep. An overflow would spread through contacts and
// shared lanes.
static sn_vec3 kick_from(sn_vec3 acceleration, float h)
{
    sn_vec3 limit = sn_vec3_splat(SN_MAX_SPEED);
    return sn_vec3_min(sn_vec3_max(sn_vec3_scale(acceleration, h), sn_vec3_negate(limit)), limit);
}

static void load_body(const sn_solver *solver, const sn_body *body, int place, sn_solver_body *solved,
                      sn_body_block *block, int lane)
{
    float h = solver->h;
    bool is_dynamic = body->type == SN_BODY_DYNAMIC;
    sn_vec3 inverse_mass = sn_inverse_mass(body);
    bool is_jointed =
        solver->step->is_jointed && place < solver->step->awake_count && solver->step->is_jointed[place];
    // Iterated joints need the steadying that machine/nodes.wide.c describes too.
    float strain = is_jointed ? solver->step->strains[place] : 0;
    sn_vec3 moments = sn_vec3_max(body->moments, sn_vec3_splat(STRAIN_MARGIN * strain * h * h));
    sn_mat3 inverse = sn_inverse_inertia(body, moments);
    *solved = (sn_solver_body){
        .velocity = body->velocity,
        .angular_velocity = body->angular_velocity,
        .turn = SN_QUAT_IDENTITY,
        .inverse_mass = inverse_mass,
        .inverse_inertia = {inverse.x.x, inverse.y.y, inverse.z.z, inverse.x.y, inverse.x.z, inverse.y.z},
        .lightness = is_dynamic ? 1 / body->mass : 0};
    sn_vec3 gravity = sn_vec3_scale(solver->step->world->def.gravity, body->gravity_scale);
    gravity = sn_v3(inverse_mass.x > 0 ? gravity.x : 0, inverse_mass.y > 0 ? gravity.y : 0,
                    inverse_mass.z > 0 ? gravity.z : 0);
    set_lane(block->free_velocity, lane, body->velocity);
    set_lane(block->free_angular_velocity, lane, body->angular_velocity);
    set_lane(block->kick, lane, kick_from(sn_vec3_add(gravity, sn_vec3_mul(inverse_mass, body->force)), h));
    set_lane(block->angular_kick, lane, kick_from(sn_mat3_apply(inverse, body->torque), h));
    block->retained[lane] = is_dynamic ? 1 / (1 + h * body->linear_damping) : 1;
    block->angular_retained[lane] = is_dynamic ? 1 / (1 + h * body->angular_damping) : 1;

    // A machine finds the gyroscopic torque itself. Iterated joints go without: they use the inertia that the
    // body had when the step began, and with that mismatch the torque would do work.
    bool tumbles = is_dynamic && !is_jointed && !(body->locks & SN_LOCK_ROTATION) &&
                   (moments.x != moments.y || moments.x != moments.z);
    sn_quat axes = tumbles ? sn_quat_mul(body->rotation, body->principal) : SN_QUAT_IDENTITY;
    set_lane(block->axes, lane, sn_quat_vector(axes));
    block->axes[3][lane] = axes.w;
    set_lane(block->moments, lane,
             tumbles ? sn_vec3_scale(moments, 1 / sn_vec3_largest(moments)) : SN_VEC3_ONE);
    block->any_tumbles |= tumbles;
}

void sn_load_body_blocks(const sn_solver *solver, int begin, int end)
{
    static const sn_body padding = {.type = SN_BODY_STATIC};
    const sn_step *step = solver->step;
    for (int i = begin; i < end; i++) {
        for (int place = (i + 1) * SN_LANES; place < sn_mini((i + 2) * SN_LANES, step->body_count); place++)
            sn_prefetch(&step->world->bodies.items[step->bodies[place]], offsetof(sn_body, target));
        solver->body_blocks[i].any_tumbles = false;
        for (int lane = 0, place = i * SN_LANES; lane < SN_LANES; lane++, place++)
            load_body(solver,
                      place < step->body_count ? &step->world->bodies.items[step->bodies[place]] : &padding,
                      place, &step->solved[place], &solver->body_blocks[i], lane);
    }
}

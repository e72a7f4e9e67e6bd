#include "character/ragdoll/bodies.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/ragdoll/tissue.h"
#include "character/rig/hulls.h"
#include "core/assert.h"

// The least radius of gyration, as a fraction of a limb's length. A thin limb would spin about its axis too
// freely for the solver to pass torque through it.
static const float MIN_GYRATION = 0.3f;
// The least inertia of a limb, as a fraction of that of all the limbs it carries. With less, a waist between
// two strong motors oscillates.
static const float MIN_LOAD_SHARE = 0.15f;
static const float MIN_MASS_SHARE = 0.002f; // of the mass, for each limb, when overrides have used it all

sn_transform sn_limb_center(const sn_ragdoll *ragdoll, const sn_figure *figure, int index)
{
    SN_ASSERT(index >= 0 && index < ragdoll->count);
    sn_transform center = ragdoll->rig->limbs[index].center;
    return (sn_transform){sn_vec3_scale(center.position, figure->scale), center.rotation};
}

sn_transform sn_posed_limb(const sn_ragdoll *ragdoll, const sn_figure *figure, int index)
{
    sn_transform body = sn_transform_mul(sn_world_joint(figure, ragdoll->rig->limbs[index].joint),
                                         sn_limb_center(ragdoll, figure, index));
    return (sn_transform){body.position, sn_quat_normalize(body.rotation)};
}

sn_vec3 sn_ragdoll_center_of_mass(const sn_ragdoll *ragdoll, const sn_environment *env,
                                  const sn_figure *figure)
{
    sn_vec3 sum = SN_VEC3_ZERO, origin = figure->transform.position;
    float mass = 0;
    for (int i = 0; i < ragdoll->count; i++) {
        sn_vec3 offset = sn_vec3_sub(sn_body_transform(env->world, ragdoll->limbs[i].body).position, origin);
        sum = sn_vec3_add_scaled(sum, offset, ragdoll->limbs[i].mass);
        mass += ragdoll->limbs[i].mass;
    }
    return sn_vec3_add_scaled(origin, sum, 1 / mass);
}

// The mass that overrides have not fixed.
static float shared_mass(const sn_rig *rig, const sn_figure *figure)
{
    float shared = figure->mass;
    for (int i = 0; i < rig->limb_count; i++)
        shared -= rig->limbs[i].fixed_mass;
    return sn_maxf(shared, MIN_MASS_SHARE * (float)rig->limb_count * figure->mass);
}

sn_vec3 sn_posed_center_of_mass(const sn_rig *rig, const sn_figure *figure)
{
    sn_vec3 sum = SN_VEC3_ZERO;
    float shared = shared_mass(rig, figure), total = 0;
    for (const sn_rig_limb *plan = rig->limbs; plan < rig->limbs + rig->limb_count; plan++) {
        float mass = plan->fixed_mass + plan->share * shared;
        sn_transform joint = sn_placed_joint(SN_TRANSFORM_IDENTITY, 1, &figure->pose, plan->joint);
        sum = sn_vec3_add_scaled(sum, sn_transform_point(joint, plan->center.position), mass);
        total += mass;
    }
    return sn_model_to_world(figure, sn_vec3_scale(sum, 1 / total));
}

static void distribute_mass(sn_ragdoll *ragdoll, const sn_figure *figure)
{
    const sn_rig *rig = ragdoll->rig;
    float scale = figure->scale, shared = shared_mass(rig, figure);
    for (int i = 0; i < rig->limb_count; i++) {
        const sn_rig_limb *plan = &rig->limbs[i];
        float mass = ragdoll->limbs[i].mass = plan->fixed_mass + plan->share * shared;
        float gyration = MIN_GYRATION * plan->length * scale;
        sn_vec3 center = sn_transform_point(rig->model->joint_rests[plan->joint], plan->center.position);
        for (int above = i; above >= 0; above = rig->limbs[above].parent) {
            float arm =
                scale * sn_vec3_distance(center, rig->model->joint_rests[rig->limbs[above].joint].position);
            ragdoll->limbs[above].inertia += mass * (arm * arm + gyration * gyration);
            ragdoll->limbs[above].moment += mass * sn_maxf(arm, gyration);
        }
    }
}

static void apply_identity(const sn_figure *figure, sn_body_def *body)
{
    sn_apply_identity(&figure->identity, body);
    body->wants |= SN_WANT_CONTACT | (figure->identity.wants & SN_WANT_FILTER);
}

static float least_inertia(const sn_ragdoll *ragdoll, int index, float length)
{
    const sn_limb *limbs = ragdoll->limbs;
    float load = index > 0 ? limbs[index].inertia : 0, gyration = MIN_GYRATION * length;
    for (int i = 1; index == 0 && i < ragdoll->count; i++)
        load = sn_maxf(load, limbs[i].inertia);
    return sn_maxf(limbs[index].mass * gyration * gyration, MIN_LOAD_SHARE * load);
}

// A hull is that of the skin in the figure's pose, which the joints with no limb keep while it is limp. NULL
// if the limb is a capsule, or if a clip has shrunk its skin to nothing.
static sn_shape *create_hull(const sn_ragdoll *ragdoll, sn_heap *heap, const sn_figure *figure, int index)
{
    sn_vec3 corners[SN_HULL_CORNERS];
    const sn_rig *rig = ragdoll->rig;
    float hem = ragdoll->limbs[index].is_buckled ? sn_hem_height(rig, index) : -INFINITY;
    int count =
        rig->limbs[index].corner_count > 0 ? sn_find_hull(rig, index, &figure->pose, hem, corners) : 0;
    for (int i = 0; i < count; i++)
        corners[i] = sn_vec3_scale(corners[i], figure->scale);
    return count > 0 ? sn_shape_create_hull(heap, corners, count, NULL) : NULL;
}

// A body's origin is its centre of mass, whatever its shape.
static void give_shape(sn_body_def *def, sn_shape *shape)
{
    def->shape = shape;
    def->mass_offset = sn_vec3_negate(sn_shape_mass_properties(shape).center);
}

static sn_shape *create_shape(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                              int index)
{
    const sn_rig *rig = ragdoll->rig;
    float radius = sn_maxf(rig->limbs[index].radius * figure->scale, 1e-3f);
    float length = sn_maxf(rig->limbs[index].length * figure->scale, 2 * radius);
    sn_error error;
    sn_shape *shape = create_hull(ragdoll, env->heap, figure, index);
    if (!shape)
        shape = sn_shape_create_capsule(env->heap, radius, length, &error);
    if (!shape)
        sn_report_refusal(env, &error);
    return shape;
}

void sn_reshape_limb(const sn_limb *limb, const sn_environment *env, sn_shape *shape, float friction)
{
    if (!shape)
        return;
    sn_body_def def = sn_body_describe(env->world, limb->body);
    give_shape(&def, shape);
    def.friction = friction;
    sn_change_body(env, limb->body, &def);
    sn_shape_release(env->heap, shape);
}

void sn_refit_hull(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, int index)
{
    const sn_limb *limb = &ragdoll->limbs[index];
    sn_heap_open_reserve(env->heap);
    sn_reshape_limb(limb, env, create_hull(ragdoll, env->heap, figure, index),
                    sn_body_describe(env->world, limb->body).friction);
    sn_heap_close_reserve(env->heap);
}

void sn_restore_limb(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure, int index)
{
    sn_heap_open_reserve(env->heap);
    sn_reshape_limb(&ragdoll->limbs[index], env, create_shape(ragdoll, env, figure, index), SN_SKIN_FRICTION);
    sn_heap_close_reserve(env->heap);
}

static sn_body_id create_hitbox(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                                int index)
{
    const sn_rig_limb *plan = &ragdoll->rig->limbs[index];
    sn_heap_open_reserve(env->heap);
    sn_shape *shape = create_shape(ragdoll, env, figure, index);
    sn_transform place = sn_posed_limb(ragdoll, figure, index);
    sn_body_def def = sn_default_body_def();
    apply_identity(figure, &def);
    give_shape(&def, shape);
    def.type = SN_BODY_KINEMATIC;
    def.contacts = SN_CONTACTS_NONE;
    def.position = place.position;
    def.rotation = place.rotation;
    def.mass = ragdoll->limbs[index].mass;
    def.min_inertia = least_inertia(ragdoll, index, sn_maxf(plan->length, 2 * plan->radius) * figure->scale);
    def.friction = SN_SKIN_FRICTION;
    def.linear_damping = def.angular_damping = 0;
    def.rolling_resistance = SN_FLESH_ROLLING_RESISTANCE;
    def.sleep_speed *= sn_tempo(figure);
    // The limbs of a character in a group still collide with each other.
    def.assembly = figure->identity.character.handle.index + 1;
    def.owner = sn_limb_owner(figure->identity.character, plan->joint);
    sn_error error;
    sn_body_id body = sn_body_create(env->world, &def, &error);
    if (sn_handle_is_null(body.handle))
        sn_report_refusal(env, &error);
    sn_heap_close_reserve(env->heap);
    sn_shape_release(env->heap, shape);
    return body;
}

sn_ragdoll *sn_ragdoll_create(const sn_environment *env, const sn_figure *figure, const sn_rig *rig)
{
    SN_ASSERT(rig->model == figure->model);
    sn_ragdoll *ragdoll =
        sn_heap_alloc(env->heap, sizeof(sn_ragdoll) + (size_t)rig->limb_count * sizeof(sn_limb));
    ragdoll->rig = rig;
    ragdoll->count = rig->limb_count;
    distribute_mass(ragdoll, figure);
    for (int i = 0; i < ragdoll->count; i++) {
        sn_body_id body = ragdoll->limbs[i].body = create_hitbox(ragdoll, env, figure, i);

        for (int k = 0; k < i; k++)
            if (rig->limbs[i].overlaps >> k & 1)
                sn_set_passing(env, body, ragdoll->limbs[k].body, true);
    }
    return ragdoll;
}

void sn_ragdoll_destroy(sn_ragdoll *ragdoll, const sn_environment *env)
{
    for (int i = 0; i < ragdoll->count; i++)
        sn_body_destroy(env->world, ragdoll->limbs[i].body);
    sn_heap_free(env->heap, ragdoll->held.local);
    sn_heap_free(env->heap, ragdoll->parts);
    sn_heap_free(env->heap, ragdoll);
}

void sn_ragdoll_refresh(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    for (int i = 0; i < ragdoll->count; i++) {
        sn_body_def def = sn_body_describe(env->world, ragdoll->limbs[i].body);
        apply_identity(figure, &def);
        sn_change_body(env, ragdoll->limbs[i].body, &def);
    }
}

void sn_ragdoll_teleport(const sn_ragdoll *ragdoll, const sn_environment *env, sn_transform motion)
{
    for (int i = 0; i < ragdoll->count; i++) {
        sn_body_id body = ragdoll->limbs[i].body;
        sn_body_def def = sn_body_describe(env->world, body);
        def.position = sn_transform_point(motion, def.position);
        def.rotation = sn_quat_normalize(sn_quat_mul(motion.rotation, def.rotation));
        def.enabled = true; // it may have fallen out of the world
        sn_change_body(env, body, &def);
    }
}

void sn_send_limb(const sn_limb *limb, const sn_environment *env, sn_transform from, float fall)
{
    sn_vec3 velocity =
        sn_raised(sn_vec3_scale(sn_vec3_sub(limb->target.position, from.position), 1 / env->dt), -fall);
    sn_vec3 spin = sn_vec3_scale(sn_tick_turn(from.rotation, limb->target.rotation), 1 / env->dt);
    SN_ON_BODY(env, limb->body, sn_body_set_velocity(env->world, limb->body, velocity, sn_refusal));
    SN_ON_BODY(env, limb->body, sn_body_set_angular_velocity(env->world, limb->body, spin, sn_refusal));
}

void sn_set_weightless(sn_ragdoll *ragdoll, const sn_environment *env, bool is_weightless)
{
    ragdoll->is_weightless = is_weightless;
    for (int i = 0; i < ragdoll->count; i++) {
        sn_body_def def = sn_body_describe(env->world, ragdoll->limbs[i].body);
        def.gravity_scale = is_weightless || (ragdoll->anchors >> i & 1) ? 0 : 1;
        sn_change_body(env, ragdoll->limbs[i].body, &def);
    }
}

sn_vec3 sn_nearest_on_limb(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                           int index, sn_vec3 point)
{
    const sn_rig_limb *plan = &ragdoll->rig->limbs[index];
    float radius = plan->radius * figure->scale;
    float half = 0.5f * plan->length * figure->scale - radius;
    sn_transform body = sn_body_transform(env->world, ragdoll->limbs[index].body);
    sn_vec3 local = sn_transform_unpoint(body, point), core = sn_v3(0, sn_clampf(local.y, -half, half), 0);
    return sn_transform_point(body,
                              sn_vec3_add(core, sn_vec3_clamp_length(sn_vec3_sub(local, core), radius)));
}

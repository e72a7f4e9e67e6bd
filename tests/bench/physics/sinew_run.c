// Sinew's harness, at default settings. See harness.h. SINEW_BROAD_PHASE and SINEW_SIMD choose others, and
// SINEW_PROFILE prints the mean time of each stage.
#define PEER "sinew"
#include "harness.h"

#include <sinew/character/cast.h>
#include <sinew/character/character.h>
#include <sinew/model/source.h>
#include <sinew/physics/body.h>
#include <sinew/physics/joint.h>
#include <sinew/physics/query.h>
#include <sinew/physics/world.h>

static sn_world *world;
static sn_body_id *ids;
static sn_shape **shapes;
static sn_cast *characters; // NULL if the scene has none
static sn_character_id *walkers;
static sn_error error;
static int steps_left;

static sn_vec3 vec(V3 v)
{
    return sn_v3(v.x, v.y, v.z);
}

static sn_quat quat(Q4 q)
{
    return (sn_quat){q.v.x, q.v.y, q.v.z, q.w};
}

static sn_shape *cook_boxes(sn_heap *heap, const SceneShape *h)
{
    int count = h->point_count / 2;
    sn_shape_child *children = ALLOCATE(sn_shape_child, count);
    for (int i = 0; i < count; i++)
        children[i] =
            (sn_shape_child){sn_shape_create_box(heap, sn_vec3_scale(vec(h->points[2 * i]), 2), &error),
                             {vec(h->points[2 * i + 1]), SN_QUAT_IDENTITY}};
    sn_shape *compound = sn_shape_create_compound(heap, children, count, &error);
    free(children);
    return compound;
}

static sn_shape *cook(sn_heap *heap, const SceneShape *h)
{
    const sn_vec3 *points = (const sn_vec3 *)h->points;
    switch (h->type) {
    case SPHERE:
        return sn_shape_create_sphere(heap, h->radius, &error);
    case BOX:
        return sn_shape_create_box(heap, sn_vec3_scale(vec(h->half), 2), &error);
    case CAPSULE:
        return sn_shape_create_capsule(heap, h->radius, 2 * (h->half.y + h->radius), &error);
    case CYLINDER:
        return sn_shape_create_cylinder(heap, h->radius, 2 * h->half.y, &error);
    case BOXES:
        return cook_boxes(heap, h);
    case HULL:
        return sn_shape_create_hull(heap, points, h->point_count, &error);
    default:
        return sn_shape_create_mesh(heap, points, h->point_count, (const uint32_t *)h->indices,
                                    h->triangle_count, &error);
    }
}

static sn_body_id add_body(const SceneBody *b, const sn_shape *shape, bool can_sleep)
{
    sn_body_def def = sn_default_body_def();
    def.shape = shape;
    def.type = b->dynamic ? SN_BODY_DYNAMIC : (v3_length(b->spin) > 0 ? SN_BODY_KINEMATIC : SN_BODY_STATIC);
    def.angular_velocity = vec(b->spin);
    def.position = vec(b->start.p);
    def.rotation = quat(b->start.q);
    def.velocity = vec(b->start.v);
    def.density = b->density;
    def.friction = b->friction;
    def.restitution = b->restitution;
    def.bullet = b->ccd;
    def.group = (uint32_t)b->group;
    def.locks = b->upright ? SN_LOCK_ROTATION : 0;
    def.can_sleep = can_sleep;
    sn_body_id id = sn_body_create(world, &def, &error);
    require(!sn_handle_is_null(id.handle), error.message);
    return id;
}

// The scene's angles are b's relative to a, and Sinew's the other way round.
static void add_joint(const SceneJoint *j)
{
    static const sn_joint_type types[] = {SN_JOINT_BALL, SN_JOINT_CONE, SN_JOINT_HINGE, SN_JOINT_WHEEL};
    sn_joint_def def = sn_default_joint_def(types[j->type]);
    def.a = ids[j->b];
    def.b = ids[j->a];
    def.frame_a = (sn_transform){vec(j->in_b.p), quat(j->in_b.q)};
    def.frame_b = (sn_transform){vec(j->in_a.p), quat(j->in_a.q)};
    def.limited = j->type != BALL;
    def.lower = j->lower;
    def.upper = j->upper;
    def.swing = j->swing;
    if (j->type == WHEEL) {
        def.up = sn_quat_unrotate(def.frame_b.rotation, SN_VEC3_Y);
        def.lower = -WHEEL_TRAVEL;
        def.upper = WHEEL_TRAVEL;
        def.spring = (sn_joint_spring){WHEEL_HERTZ, WHEEL_DAMPING};
        def.motor = (sn_joint_motor){j->speed, WHEEL_TORQUE};
    }
    require(!sn_handle_is_null(sn_joint_create(world, &def, &error).handle), error.message);
}

// A controller belongs to a character, so the time includes the rest of its tick, for a model of one joint.
static void add_characters(const sn_context *context, const Scene *s)
{
    sn_model_source source = sn_default_model_source();
    source.nodes =
        &(sn_source_node){"root", -1, {SN_VEC3_ZERO, SN_QUAT_IDENTITY, SN_VEC3_ONE}, .is_joint = true};
    source.node_count = 1;
    sn_character_def def = sn_default_character_def();
    def.model = sn_model_create(&source, NULL, &error);
    require(def.model != NULL, error.message);
    def.controller.radius = WALKER_RADIUS;
    def.controller.height = WALKER_HEIGHT;
    def.controller.step_height = WALKER_STEP;
    def.group = 1; // they pass through each other, as Jolt's do
    characters = sn_cast_create(context, world);
    walkers = ALLOCATE(sn_character_id, s->walker_count);
    for (int i = 0; i < s->walker_count; i++) {
        def.position = vec(s->walkers[i].feet);
        walkers[i] = sn_character_create(characters, &def, &error);
        require(!sn_handle_is_null(walkers[i].handle), error.message);
    }
}

static void peer_create(const Scene *s, int threads)
{
    const char *simd = getenv("SINEW_SIMD"), *broad_phase = getenv("SINEW_BROAD_PHASE");
    sn_context_def context_def = sn_default_context_def();
    context_def.threads = threads;
    for (sn_simd path = SN_SIMD_SCALAR; simd && path < SN_SIMD_COUNT; path++)
        context_def.simd = strcmp(simd, sn_simd_name(path)) == 0 ? path : context_def.simd;
    sn_context *context = sn_context_create(&context_def, &error);
    require(context != NULL, error.message);
    sn_world_def def = sn_default_world_def();
    def.gravity = sn_v3(0, GRAVITY, 0);
    if (broad_phase && strcmp(broad_phase, "tree") != 0)
        def.broad_phase = strcmp(broad_phase, "sweep") == 0 ? SN_BROAD_PHASE_SWEEP : SN_BROAD_PHASE_GRID;
    world = sn_world_create(context, &def, &error);

    shapes = ALLOCATE(sn_shape *, s->shape_count);
    for (int i = 0; i < s->shape_count; i++) {
        shapes[i] = cook(context->heap, &s->shapes[i]);
        require(shapes[i] != NULL, error.message);
    }
    ids = ALLOCATE(sn_body_id, s->body_count);
    for (int i = 0; i < s->body_count; i++)
        ids[i] = add_body(&s->bodies[i], shapes[s->bodies[i].shape], s->sleep);
    for (int i = 0; i < s->joint_count; i++)
        add_joint(&s->joints[i]);
    if (s->walker_count && s->walkers[0].body < 0)
        add_characters(context, s);
    sn_world_prepare_queries(world);
    steps_left = s->steps;
}

static void peer_step(void)
{
    static sn_step_profile sum;
    static int steps;
    sn_step_profile last;
    if (characters)
        sn_cast_before_physics(characters, DT);
    sn_world_step(world, DT, &last);
    if (characters)
        sn_cast_after_physics(characters, DT);
    sum.broad_phase_ms += last.broad_phase_ms;
    sum.narrow_phase_ms += last.narrow_phase_ms;
    sum.solver_ms += last.solver_ms;
    sum.continuous_ms += last.continuous_ms;
    steps++;
    if (--steps_left == 0 && getenv("SINEW_PROFILE"))
        printf(" broad_ms=%.3f narrow_ms=%.3f solver_ms=%.3f motion_ms=%.3f pairs=%u contacts=%u",
               sum.broad_phase_ms / steps, sum.narrow_phase_ms / steps, sum.solver_ms / steps,
               sum.continuous_ms / steps, sn_world_get_stats(world).pairs,
               sn_world_get_stats(world).contacts);
}

static int peer_awake(void)
{
    return (int)sn_world_get_stats(world).awake;
}

static State peer_state(int body)
{
    sn_transform t = sn_body_transform(world, ids[body]);
    sn_vec3 v = sn_body_velocity(world, ids[body]);
    return (State){{t.position.x, t.position.y, t.position.z},
                   {{t.rotation.x, t.rotation.y, t.rotation.z}, t.rotation.w},
                   {v.x, v.y, v.z}};
}

static void peer_place(int body, const State *state)
{
    sn_body_teleport(world, ids[body], (sn_transform){vec(state->p), quat(state->q)}, NULL);
    sn_body_set_angular_velocity(world, ids[body], SN_VEC3_ZERO, NULL);
    peer_set_velocity(body, state->v);
}

static void peer_set_velocity(int body, V3 velocity)
{
    sn_body_set_velocity(world, ids[body], vec(velocity), NULL);
}

static void peer_walk(int walker, V3 velocity)
{
    sn_character_move(characters, walkers[walker], vec(velocity), NULL);
}

static V3 peer_feet(int walker)
{
    sn_vec3 feet = sn_character_transform(characters, walkers[walker]).position;
    return v3(feet.x, feet.y, feet.z);
}

static float peer_ray(const SceneQuery *ray)
{
    float length = v3_length(ray->delta);
    sn_vec3 direction = sn_vec3_scale(vec(ray->delta), 1 / length);
    sn_query_hit hit;
    return sn_world_raycast(world, vec(ray->origin), direction, length, NULL, &hit) ? hit.distance / length
                                                                                    : -1;
}

static float peer_cast(const SceneQuery *cast)
{
    float length = v3_length(cast->delta);
    sn_transform start = {vec(cast->origin), quat(cast->q)};
    sn_vec3 direction = sn_vec3_scale(vec(cast->delta), 1 / length);
    sn_query_hit hit;
    return sn_world_shapecast(world, shapes[cast->shape], start, direction, length, NULL, &hit)
               ? hit.distance / length
               : -1;
}

static int peer_overlap(const SceneQuery *query)
{
    sn_body_id found[64];
    sn_transform place = {vec(query->origin), quat(query->q)};
    return (int)sn_world_overlap(world, shapes[query->shape], place, NULL, found,
                                 sizeof found / sizeof *found);
}

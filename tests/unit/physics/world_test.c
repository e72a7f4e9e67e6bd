// A world that is used at random: it stays valid, its events balance, and it has one hash however it is run.
#include <sinew/physics/body.h>
#include <sinew/physics/events.h>
#include <sinew/physics/inspect.h>
#include <sinew/physics/joint.h>
#include <sinew/physics/query.h>
#include <sinew/physics/world.h>

#include "physics/screen.h"
#include "support/test.h"

#include <string.h>

enum { BODIES = 90, SHAPES = 6, MOST_BODIES = 4096 };

typedef struct scene {
    sn_context *context;
    sn_world *world;
    sn_random random;
    sn_shape *shapes[SHAPES];
    sn_body_id bodies[BODIES];
    uint64_t serial;
    bool (*is_touching)[MOST_BODIES]; // by tag
} scene;

static bool chance(scene *self, int one_in)
{
    return sn_random_index(&self->random, one_in) == 0;
}

static void roll_options(scene *self, sn_body_def *def)
{
    def->shape = self->shapes[sn_random_index(&self->random, SHAPES)];
    def->type = chance(self, 6) ? (sn_body_type)sn_random_index(&self->random, 2) : SN_BODY_DYNAMIC;
    def->restitution = chance(self, 4) ? 0.6f : 0;
    def->locks = chance(self, 6) ? (uint32_t)sn_random_index(&self->random, 64) : 0;
    def->sensor = chance(self, 12);
    def->bullet = chance(self, 8);
    def->enabled = !chance(self, 15);
    def->group = chance(self, 8);
}

static sn_body_id spawn(scene *self)
{
    sn_body_def def = sn_default_body_def();
    roll_options(self, &def);
    def.position = sn_vec3_add(sn_random_vec3(&self->random, 2), sn_v3(0, 3, 0));
    def.rotation = sn_random_rotation(&self->random);
    def.velocity = sn_random_vec3(&self->random, def.bullet ? 40 : 1);
    def.wants = SN_WANT_CONTACT | SN_WANT_SENSOR;
    def.tag = ++self->serial;
    return sn_body_create(self->world, &def, NULL);
}

static scene open_scene(int threads, sn_simd simd, sn_broad_phase_type broad_phase, uint64_t seed)
{
    scene self = {test_context_with(threads, simd), .random = {seed},
                  .is_touching = test_calloc(MOST_BODIES, MOST_BODIES)};
    sn_world_def def = sn_default_world_def();
    def.broad_phase = broad_phase;
    def.extent = 30;
    self.world = sn_world_create(self.context, &def, NULL);
    sn_heap *heap = self.context->heap;
    sn_vec3 points[12];
    float heights[81];
    for (int i = 0; i < 81; i++) {
        points[i % 12] = sn_random_vec3(&self.random, 0.4f);
        heights[i] = i < 9 || i > 71 || i % 9 % 8 == 0 ? 4 : sn_random_range(&self.random, 0, 0.3f);
    }
    self.shapes[0] = sn_shape_create_sphere(heap, 0.3f, NULL);
    self.shapes[1] = sn_shape_create_box(heap, sn_v3(0.5f, 0.3f, 0.8f), NULL);
    self.shapes[2] = sn_shape_create_capsule(heap, 0.15f, 0.8f, NULL);
    self.shapes[3] = sn_shape_create_cylinder(heap, 0.3f, 0.4f, NULL);
    self.shapes[4] = sn_shape_create_hull(heap, points, 12, NULL);
    self.shapes[5] =
        sn_shape_create_prism(heap, (sn_vec2[]){{0, 0}, {0.6f, 0}, {0.2f, 0.2f}, {0, 0.6f}}, 4, 0.3f, NULL);
    sn_body_def ground = sn_default_body_def();
    ground.type = SN_BODY_STATIC;
    ground.shape = sn_shape_create_heightfield(heap, heights, 9, 9, 1, NULL);
    sn_body_create(self.world, &ground, NULL);
    for (int i = 0; i < BODIES; i++)
        self.bodies[i] = spawn(&self);
    return self;
}

static void close_scene(scene *self)
{
    test_free(self->is_touching);
    sn_context_destroy(self->context);
}

static void join(scene *self, sn_body_id a, sn_body_id b)
{
    sn_joint_def def = sn_default_joint_def((sn_joint_type)sn_random_index(&self->random, SN_JOINT_CONE + 1));
    def.a = a;
    def.b = b;
    sn_vec3 anchor = sn_body_transform(self->world, a).position;
    if (!sn_joint_def_place(self->world, &def, anchor, anchor, sn_random_direction(&self->random), NULL))
        return;
    def.limited = chance(self, 2);
    def.lower = -0.5f;
    def.upper = 0.5f;
    def.motor = (sn_joint_motor){1, chance(self, 3) ? 50 : 0};
    def.spring.hertz = chance(self, 3) ? 3 : 0;
    def.friction = chance(self, 3) ? 2 : 0;
    def.break_force = chance(self, 2) ? 5000 : 0;
    sn_joint_create(self->world, &def, NULL);
}

static void meddle(scene *self)
{
    sn_body_id *body = &self->bodies[sn_random_index(&self->random, BODIES)];
    sn_body_id other = self->bodies[sn_random_index(&self->random, BODIES)];
    sn_body_def def = sn_body_describe(self->world, *body);
    sn_transform place = {sn_vec3_add(def.position, sn_random_vec3(&self->random, 0.3f)), def.rotation};
    switch (sn_random_index(&self->random, 8)) {
    case 0:
        sn_body_destroy(self->world, *body);
        *body = spawn(self);
        break;
    case 1:
        roll_options(self, &def);
        assert_true(sn_body_update(self->world, *body, &def, NULL));
        break;
    case 2:
        sn_body_teleport(self->world, *body, place, NULL);
        break;
    case 3:
        sn_body_move_to(self->world, *body, place, 1.0f / 60, NULL);
        break;
    case 4:
        sn_body_set_awake(self->world, *body, chance(self, 2), NULL);
        break;
    case 5:
        sn_body_ignore(self->world, *body, other, chance(self, 2), NULL);
        break;
    case 6:
        sn_body_apply_impulse(self->world, *body, sn_random_vec3(&self->random, 200), &place.position, NULL);
        break;
    default:
        join(self, *body, other);
    }
}

// Checks that each pair's events alternate, and returns a digest of them.
static uint64_t step(scene *self)
{
    sn_world_step(self->world, 1.0f / 60, NULL);
    uint32_t count;
    uint64_t digest = sn_world_hash(self->world);
    const sn_physics_event *events = sn_world_events(self->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const sn_physics_event *at = &events[i];
        digest = sn_hash_mix(digest + at->tag_a * 64 + at->tag_b * 8 + at->type);
        // Whatever leaves the world must have flown there, and not blown up.
        if (at->type == SN_EVENT_LOST)
            assert_at_least(sn_vec3_length(sn_body_transform(self->world, at->a).position), 25);
        bool begins = at->type == SN_EVENT_CONTACT || at->type == SN_EVENT_ENTER;
        if (!begins && at->type != SN_EVENT_SEPARATE && at->type != SN_EVENT_EXIT)
            continue;
        assert_int_not_equal(self->is_touching[at->tag_a][at->tag_b], begins);
        self->is_touching[at->tag_a][at->tag_b] = self->is_touching[at->tag_b][at->tag_a] = begins;
    }
    return digest;
}

TEST(a_world_stays_valid_and_every_begin_has_its_end)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        scene self = open_scene(1, sn_simd_best(), SN_BROAD_PHASE_TREE, seed);
        for (int i = 0; i < 400; i++) {
            sn_error error = {""};
            if (i % 200 < 120)
                meddle(&self);
            sn_world_validate(self.world, &error);
            step(&self);
            sn_world_validate(self.world, &error);
            assert_string_equal(error.message, "");
        }
        for (int i = 0; i < BODIES; i++)
            sn_body_destroy(self.world, self.bodies[i]);
        step(&self);
        assert_null(memchr(self.is_touching, true, (size_t)MOST_BODIES * MOST_BODIES));
        assert_int_equal(sn_world_get_stats(self.world).joints + sn_world_get_stats(self.world).pairs, 0);
        close_scene(&self);
    }
}

static uint64_t run(int threads, sn_simd simd, sn_broad_phase_type broad_phase)
{
    scene self = open_scene(threads, simd, broad_phase, 9);
    uint64_t digest = 0;
    for (int i = 0; i < 150; i++) {
        meddle(&self);
        digest = sn_hash_mix(digest + step(&self));
    }
    close_scene(&self);
    return digest;
}

TEST(threads_simd_paths_and_broad_phases_give_one_hash)
{
    uint64_t expected = run(1, SN_SIMD_SCALAR, SN_BROAD_PHASE_TREE);
    for (sn_simd simd = SN_SIMD_SSE2; simd < SN_SIMD_COUNT; simd++)
        if (sn_simd_available(simd))
            assert_int_equal(run(1, simd, SN_BROAD_PHASE_TREE), expected);
    assert_int_equal(run(2, sn_simd_best(), SN_BROAD_PHASE_SWEEP), expected);
    assert_int_equal(run(8, sn_simd_best(), SN_BROAD_PHASE_GRID), expected);
}

TEST(queries_find_what_trying_every_body_finds)
{
    scene self = open_scene(1, sn_simd_best(), SN_BROAD_PHASE_TREE, 5);
    sn_query_filter filter = sn_default_query_filter();
    filter.except = &(sn_body_id){{0, 1}}; // the ground
    filter.except_count = 1;
    for (int trial = 0; trial < 200; trial++) {
        meddle(&self);
        if (trial % 8 == 7)
            step(&self);
        sn_ray ray = {.origin = sn_vec3_add(sn_random_vec3(&self.random, 3), sn_v3(0, 2, 0)), .length = 6};
        ray.direction = sn_random_direction(&self.random);
        sn_transform start = {ray.origin, sn_random_rotation(&self.random)};
        const sn_shape *shape = self.shapes[trial % SHAPES];
        float nearest_ray = INFINITY, nearest_cast = INFINITY;
        uint32_t overlaps = 0;
        for (int i = 0; i < BODIES; i++) {
            sn_body_def def = sn_body_describe(self.world, self.bodies[i]);
            sn_transform at = {def.position, def.rotation};
            sn_shape_hit hit;
            if (!def.enabled || def.sensor)
                continue;
            overlaps += sn_shape_overlap(shape, start, def.shape, at);
            nearest_ray =
                sn_shape_raycast(def.shape, at, ray, &hit) ? sn_minf(nearest_ray, hit.distance) : nearest_ray;
            nearest_cast = sn_shape_cast(shape, start, ray.direction, 6, def.shape, at, &hit)
                               ? sn_minf(nearest_cast, hit.distance)
                               : nearest_cast;
        }
        sn_query_hit hit = {.distance = INFINITY};
        sn_world_raycast(self.world, ray.origin, ray.direction, 6, &filter, &hit);
        assert_true(hit.distance == nearest_ray);
        hit.distance = INFINITY;
        sn_world_shapecast(self.world, shape, start, ray.direction, 6, &filter, &hit);
        assert_true(hit.distance == (overlaps ? 0 : nearest_cast));
        assert_int_equal(sn_world_overlap(self.world, shape, start, &filter, NULL, 0), overlaps);
    }
    close_scene(&self);
}

TEST(the_screen_never_takes_two_bodies_for_farther_apart_than_they_are)
{
    scene self = open_scene(1, sn_simd_best(), SN_BROAD_PHASE_TREE, 6);
    int screened_out = 0;
    for (int i = 0; i < 60; i++) {
        step(&self);
        for (uint32_t place = 0; place < (uint32_t)self.world->pairs.count; place++) {
            const sn_pair *pair = &self.world->pairs.items[place];
            const sn_body *a = &self.world->bodies.items[pair->a], *b = &self.world->bodies.items[pair->b];
            sn_screening found;
            SN_WIDE_PICK(sn_simd_best(), sn_screen_pairs)
            (&(sn_step){.world = self.world, .dt = 1.0f / 60}, &place, 1, &found);
            if (found.gap[0] <= found.needed[0])
                continue;
            sn_closest_points closest;
            assert_false(sn_shape_distance(a->shape, sn_pose_of(a), b->shape, sn_pose_of(b),
                                           found.gap[0] - 1e-5f, &closest));
            screened_out++;
        }
    }
    assert_at_least(screened_out, 1000);
    close_scene(&self);
}

TEST(more_overlaps_than_memory_can_hold_are_reported_once_and_survived)
{
    sn_context_def limits = sn_default_context_def();
    limits.heap_limit = 8 << 20;
    sn_context *context = sn_context_create(&limits, NULL);
    sn_world_def world_def = sn_default_world_def();
    sn_world *world = sn_world_create(context, &world_def, NULL);
    sn_body_def def = sn_default_body_def();
    def.shape = sn_shape_create_sphere(context->heap, 1, NULL);
    for (int i = 0; i < 2000; i++) {
        def.type = i % 2 ? SN_BODY_DYNAMIC : SN_BODY_STATIC;
        assert_true(sn_body_is_alive(world, sn_body_create(world, &def, NULL)));
    }
    int reports = 0;
    for (int i = 0; i < 3; i++) {
        sn_world_step(world, 1.0f / 60, NULL);
        uint32_t count;
        const sn_physics_event *events = sn_world_events(world, &count);
        for (uint32_t k = 0; k < count; k++)
            reports += events[k].type == SN_EVENT_CROWDED;
        assert_in_range(sn_world_get_stats(world).pairs, 1000, 8 << 10);
        assert_true(sn_world_validate(world, NULL));
    }
    assert_int_equal(reports, 1);
    sn_context_destroy(context);
}

TEST(a_body_lists_the_joints_that_name_it)
{
    scene self = open_scene(1, sn_simd_best(), SN_BROAD_PHASE_TREE, 7);
    for (int i = 1; i < 6; i++)
        join(&self, self.bodies[i % 2 ? 0 : i], self.bodies[i % 2 ? i : 0]);
    join(&self, self.bodies[1], self.bodies[2]);
    sn_joint_id joints[4];
    assert_int_equal(sn_body_joints(self.world, self.bodies[0], joints, 4), 5);
    for (int i = 0; i < 4; i++) {
        sn_joint_def def = sn_joint_describe(self.world, joints[i]);
        assert_true(sn_handle_equal(def.a.handle, self.bodies[0].handle) ||
                    sn_handle_equal(def.b.handle, self.bodies[0].handle));
    }
    close_scene(&self);
}

TEST(a_joint_keeps_its_options_and_gives_their_memory_back)
{
    scene self = open_scene(1, sn_simd_best(), SN_BROAD_PHASE_TREE, 7);
    sn_joint_def def = sn_default_joint_def(SN_JOINT_HINGE);
    def.a = self.bodies[0];
    size_t used[2];
    for (int round = 0; round < 2; round++) {
        sn_joint_id id = sn_joint_create(self.world, &def, NULL);
        sn_joint_def changed = def;
        changed.spring.hertz = 3;
        changed.motor = (sn_joint_motor){2, 50, true};
        assert_true(sn_joint_update(self.world, id, &changed, NULL));
        changed.drive.hertz = 4;
        assert_true(sn_joint_set_drive(self.world, id, &changed.drive, NULL));
        sn_joint_def kept = sn_joint_describe(self.world, id);
        assert_true(kept.spring.hertz == 3 && kept.drive.hertz == 4 && kept.motor.speed == 2 &&
                    kept.motor.max_force == 50 && kept.motor.is_fitted);
        assert_true(sn_joint_update(self.world, id, &def, NULL));
        assert_true(sn_joint_describe(self.world, id).spring.hertz == 0);
        sn_joint_destroy(self.world, id);
        used[round] = sn_heap_used(self.context->heap);
    }
    assert_int_equal(used[1], used[0]);
    close_scene(&self);
}

// Puts the ball on the shelf, and gives it time to fall through.
static bool bears(sn_world *world, sn_body_id ball)
{
    assert_true(sn_body_teleport(world, ball, (sn_transform){{0, 1, 0}, SN_QUAT_IDENTITY}, NULL));
    assert_true(sn_body_set_velocity(world, ball, SN_VEC3_ZERO, NULL));
    for (int i = 0; i < 20; i++)
        sn_world_step(world, 1.0f / 60, NULL);
    assert_true(sn_world_validate(world, NULL));
    return sn_body_transform(world, ball).position.y > 0.9f;
}

static void a_hitbox_is_solid_only_to_a_body_that_it_admits(void **state)
{
    (void)state;
    sn_context *context = test_context();
    sn_world_def world_def = sn_default_world_def();
    sn_world *world = sn_world_create(context, &world_def, NULL);
    sn_body_def hitbox = sn_default_body_def(), def = sn_default_body_def();
    hitbox.type = SN_BODY_KINEMATIC;
    hitbox.contacts = SN_CONTACTS_NONE;
    hitbox.shape = sn_shape_create_box(context->heap, sn_v3(4, 1, 4), NULL);
    def.shape = sn_shape_create_sphere(context->heap, 0.5f, NULL);
    sn_body_id shelf = sn_body_create(world, &hitbox, NULL), ball = sn_body_create(world, &def, NULL);
    assert_false(bears(world, ball));

    assert_true(sn_body_admit(world, shelf, ball, true, NULL));
    assert_true(bears(world, ball));
    sn_body_id stranger = sn_body_create(world, &def, NULL);
    assert_true(sn_body_ignore(world, ball, stranger, true, NULL));
    assert_false(bears(world, stranger));
    assert_true(sn_body_ignore(world, shelf, ball, true, NULL));
    assert_false(bears(world, ball));
    assert_true(sn_body_ignore(world, shelf, ball, false, NULL));
    assert_true(bears(world, ball));

    // It is not counted, has no order, and wakes what rests on it when it ends.
    assert_true(sn_body_admit(world, ball, shelf, true, NULL));
    assert_true(sn_body_set_awake(world, ball, false, NULL));
    assert_true(sn_body_admit(world, ball, shelf, false, NULL));
    sn_world_step(world, 1.0f / 60, NULL);
    assert_true(sn_body_velocity(world, ball).y < -0.1f);
    assert_false(bears(world, ball));

    assert_true(sn_body_admit(world, shelf, ball, true, NULL));
    sn_body_destroy(world, ball);
    assert_false(bears(world, sn_body_create(world, &def, NULL)));
    sn_error error;
    assert_false(sn_body_admit(world, shelf, ball, true, &error));
    assert_non_null(strstr(error.message, "destroyed"));
    assert_false(sn_body_admit(world, shelf, shelf, true, &error));
    assert_non_null(strstr(error.message, "itself"));
    sn_context_destroy(context);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(a_world_stays_valid_and_every_begin_has_its_end),
                     cmocka_unit_test(threads_simd_paths_and_broad_phases_give_one_hash),
                     cmocka_unit_test(queries_find_what_trying_every_body_finds),
                     cmocka_unit_test(a_body_lists_the_joints_that_name_it),
                     cmocka_unit_test(a_hitbox_is_solid_only_to_a_body_that_it_admits),
                     cmocka_unit_test(a_joint_keeps_its_options_and_gives_their_memory_back),
                     cmocka_unit_test(more_overlaps_than_memory_can_hold_are_reported_once_and_survived),
                     cmocka_unit_test(the_screen_never_takes_two_bodies_for_farther_apart_than_they_are));
}

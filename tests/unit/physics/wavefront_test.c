// Islands that are large enough to be solved slab by slab.
#include <sinew/physics/body.h>
#include <sinew/physics/joint.h>
#include <sinew/physics/world.h>

#include "core/scratch.h"
#include "physics/solver/slabs.h"
#include "physics/solver/wavefront.h"
#include "support/test.h"

#define DT (1.0f / 60)
#define PITCH 0.25f // metres between the knots of the net

enum { SIDE = 100, KNOTS = SIDE * SIDE };

static sn_world *open_world(sn_context *context, sn_body_type floor_type, float friction)
{
    sn_world_def world_def = sn_default_world_def();
    sn_world *world = sn_world_create(context, &world_def, NULL);
    sn_body_def def = sn_default_body_def();
    def.type = floor_type;
    def.shape = sn_shape_create_box(context->heap, sn_v3(400, 2, 400), NULL);
    def.position.y = -1;
    def.velocity.x = floor_type == SN_BODY_KINEMATIC ? 1 : 0;
    def.friction = friction;
    sn_body_create(world, &def, NULL);
    return world;
}

// Up to the solver.
static sn_step begin_step(sn_world *world)
{
    sn_step step = {.world = world, .context = world->context, .dt = DT};
    world->dt = DT;
    sn_add_new_pairs(world);
    sn_update_manifolds(&step);
    sn_list_constraints(&step);
    return step;
}

static void check_slabs(const sn_step *step, sn_slabs slabs)
{
    int *of_body = SN_SCRATCH_NEW(step->context->scratch, int, step->body_count), members = 0, contacts = 0;
    for (int i = 0; i < step->body_count; i++)
        of_body[i] = -1;
    for (int slab = 0; slab < slabs.count; slab++) {
        assert_in_range(slabs.items[slab].member_count, 1, slabs.most_members);
        for (int i = 0; i < slabs.items[slab].member_count; i++, members++) {
            assert_int_equal(of_body[slabs.items[slab].members[i]], -1);
            of_body[slabs.items[slab].members[i]] = slab;
        }
    }
    for (int slab = 0; slab < slabs.count; slab++) {
        sn_constraint_list list = slabs.items[slab].lists[1];
        for (const sn_constraint *at = list.items; at < list.items + list.count; at++, contacts++) {
            assert_true(at->a < 0 || of_body[at->a] == slab || of_body[at->a] == slab + 1);
            assert_true(at->b < 0 || of_body[at->b] == slab || of_body[at->b] == slab + 1);
        }
    }
    assert_int_equal(members, step->body_count);
    assert_int_equal(contacts, step->contacts.count);
}

TEST(no_constraint_reaches_beyond_the_next_slab)
{
    for (int round = 0; round < 6; round++) {
        sn_context *context = test_context();
        sn_world *world = open_world(context, round < 3 ? SN_BODY_STATIC : SN_BODY_KINEMATIC, 0);
        sn_random random = {(uint64_t)round + 1};
        sn_shape *small = sn_shape_create_sphere(context->heap, 0.3f, NULL),
                 *large = sn_shape_create_sphere(context->heap, 2, NULL);
        sn_vec3 size = sn_vec3_add(sn_v3(2, 2, 2), sn_axis_vector(round % 3, 30));
        sn_body_def def = sn_default_body_def();
        for (int i = 0; i < 3000; i++) {
            def.shape = i % 1000 ? small : large;
            def.position = sn_vec3_mul(size, sn_vec3_add(sn_random_vec3(&random, 1), sn_v3(0, 1, 0)));
            sn_body_create(world, &def, NULL);
        }
        sn_step step = begin_step(world);
        sn_constraint_list lists[2] = {{0}, step.contacts};
        for (; world->steps <= 2; world->steps++) {
            sn_slabs slabs = sn_cut_into_slabs(&step, lists, step.body_count);
            assert_at_least(slabs.count, 10);
            check_slabs(&step, slabs);
            assert_int_equal(sn_cut_into_slabs(&step, lists, slabs.most_members - 1).count, 0);
        }
        sn_context_destroy(context);
    }
}

// Each leans on a moving floor with one end, and spins.
static sn_step scatter_rods(sn_context *context)
{
    sn_world *world = open_world(context, SN_BODY_KINEMATIC, 0.6f);
    sn_random random = {5};
    sn_body_def def = sn_default_body_def();
    def.shape = sn_shape_create_capsule(context->heap, 0.02f, 0.5f, NULL);
    for (int i = 0; i < SN_LEAST_WAVEFRONT_CONSTRAINTS; i++) {
        int row = i / 128;
        def.position = sn_v3((float)row, 0.24f, (float)(i % 128));
        def.rotation = sn_quat_from_rotation_vector(sn_random_vec3(&random, 0.15f));
        def.angular_velocity = sn_random_vec3(&random, 1);
        sn_body_create(world, &def, NULL);
    }
    return begin_step(world);
}

// With one contact to a body, the order within a pass does not matter.
TEST(a_wavefront_gives_separate_bodies_exactly_what_whole_passes_do)
{
    sn_context *contexts[2] = {test_context_with(3, sn_simd_best()), test_context()};
    sn_step all = scatter_rods(contexts[0]), half = scatter_rods(contexts[1]);
    assert_int_equal(all.contacts.count, SN_LEAST_WAVEFRONT_CONSTRAINTS);
    sn_solve(&all);
    half.contacts.count /= 2;
    for (int round = 0; round < 2; round++, half.contacts.items += half.contacts.count) {
        sn_solve(&half);
        for (const sn_constraint *at = half.contacts.items; at < half.contacts.items + half.contacts.count;
             at++) {
            assert_memory_equal(&all.solved[at->a], &half.solved[at->a], sizeof *all.solved);
            assert_memory_equal(&all.solved[at->b], &half.solved[at->b], sizeof *all.solved);
            assert_memory_equal(&all.world->patches.items[at->item], &half.world->patches.items[at->item],
                                offsetof(sn_patch, source));
        }
    }
    sn_context_destroy(contexts[0]);
    sn_context_destroy(contexts[1]);
}

static void tie(sn_world *world, sn_body_id a, sn_body_id b, sn_vec3 halfway)
{
    sn_joint_def def = sn_default_joint_def(SN_JOINT_BALL);
    def.a = a;
    def.b = b;
    def.frame_a.position = halfway;
    def.frame_b.position = sn_vec3_negate(halfway);
    sn_joint_create(world, &def, NULL);
}

// A net lies on ice, and its knots start out of place and in all directions. Returns the hash.
static uint64_t shake_net(int threads, sn_simd simd)
{
    sn_context *context = test_context_with(threads, simd);
    sn_world *world = open_world(context, SN_BODY_STATIC, 0);
    sn_random random = {3};
    sn_body_id *knots = test_calloc(KNOTS, sizeof *knots);
    sn_body_def def = sn_default_body_def();
    def.shape = sn_shape_create_sphere(context->heap, 0.1f, NULL);
    def.linear_damping = 0;
    sn_vec3 drift = SN_VEC3_ZERO;
    for (int i = 0; i < KNOTS; i++) {
        int row = i / SIDE;
        def.position = sn_v3((float)row * PITCH, 0.1f, (float)(i % SIDE) * PITCH);
        def.position.x += sn_random_range(&random, -0.004f, 0.004f);
        def.velocity = sn_vec3_mul(sn_random_vec3(&random, 0.5f), sn_v3(1, 0, 1));
        drift = sn_vec3_add_scaled(drift, def.velocity, 1.0f / KNOTS);
        knots[i] = sn_body_create(world, &def, NULL);
        if (row > 0)
            tie(world, knots[i - SIDE], knots[i], sn_v3(PITCH / 2, 0, 0));
        if (i % SIDE > 0)
            tie(world, knots[i - 1], knots[i], sn_v3(0, 0, PITCH / 2));
    }
    for (int i = 0; i < 3; i++)
        sn_world_step(world, DT, NULL);

    // Left to themselves, knots would by now be up to 50 mm farther apart, and 12 mm into the ice.
    for (int i = 0; i < KNOTS; i++) {
        sn_vec3 position = sn_body_transform(world, knots[i]).position;
        drift = sn_vec3_add_scaled(drift, sn_body_velocity(world, knots[i]), -1.0f / KNOTS);
        assert_near(position.y, 0.1, 0.001);
        if (i >= SIDE)
            assert_near(sn_vec3_distance(position, sn_body_transform(world, knots[i - SIDE]).position), PITCH,
                        0.003);
    }
    assert_near(hypotf(drift.x, drift.z), 0, 1e-5);
    uint64_t hash = sn_world_hash(world);
    test_free(knots);
    sn_context_destroy(context);
    return hash;
}

TEST(a_great_net_holds_and_keeps_its_momentum_with_one_hash_however_it_is_run)
{
    uint64_t expected = shake_net(1, sn_simd_best());
    assert_int_equal(shake_net(2, SN_SIMD_SCALAR), expected);
    assert_int_equal(shake_net(32, sn_simd_best()), expected);
}

int main(void)
{
    return RUN_TESTS(
        cmocka_unit_test(no_constraint_reaches_beyond_the_next_slab),
        cmocka_unit_test(a_wavefront_gives_separate_bodies_exactly_what_whole_passes_do),
        cmocka_unit_test(a_great_net_holds_and_keeps_its_momentum_with_one_hash_however_it_is_run));
}

// Manifolds of convex shapes that barely touch, against GJK and EPA, which pair_test.c holds to a search.
#include "collision/contact/contact.h"
#include "collision/shapes.h"

static sn_heap *heap;

static sn_pair_contact collide(placed a, placed b)
{
    sn_pair_contact contact;
    sn_collide_pair(&(sn_shape_pair){a.shape, b.shape, a.at, b.at, 0.01f}, &contact);
    return contact;
}

// With its normal in world axes.
static sn_separation separation_of(placed a, placed b)
{
    sn_separation found = sn_convex_separation(
        &(sn_convex_pair){&a.shape->convex, &b.shape->convex, sn_placement_between(a.at, b.at)});
    found.normal = sn_quat_rotate(a.at.rotation, found.normal);
    return found;
}

// A regular polygon about the Y axis, one metre thick.
static sn_shape *prism(int sides, float radius)
{
    sn_vec3 points[SN_HULL_MAX_VERTICES];
    for (int i = 0; i < 2 * sides; i++) {
        float angle = 2 * SN_PI * (float)(i % sides) / (float)sides;
        points[i] = sn_v3(radius * cosf(angle), i < sides ? -0.5f : 0.5f, radius * sinf(angle));
    }
    return sn_shape_create_hull(heap, points, 2 * sides, NULL);
}

// Kinds 0 to 3 are shape types; then come a prism of many sides and a hull of the most corners.
static placed random_convex(sn_random *random, int kind)
{
    placed made = random_placed(heap, random, (sn_shape_type)(kind < 4 ? kind : 0), 0.1f);
    sn_vec3 points[SN_HULL_MAX_VERTICES];
    for (int i = 0; i < SN_HULL_MAX_VERTICES; i++)
        points[i] = sn_vec3_scale(sn_random_direction(random), 0.5f);
    if (kind == 4)
        made.shape = prism(5 + sn_random_index(random, 60), 0.4f);
    if (kind == 5)
        made.shape = sn_shape_create_hull(heap, points, SN_HULL_MAX_VERTICES, NULL);
    return made;
}

TEST(the_deepest_point_of_a_slight_overlap_is_as_deep_as_the_overlap)
{
    sn_random random = {1};
    for (int kinds = 0; kinds < 2 * 36; kinds++) {
        placed a = random_convex(&random, kinds % 6), b = random_convex(&random, kinds / 6 % 6);
        for (int trial = 0; trial < 100; trial++) {
            a.at.rotation = sn_random_rotation(&random);
            b.at = (sn_transform){sn_vec3_scale(sn_random_direction(&random), 2.5f),
                                  sn_random_rotation(&random)};
            // Coming in from the side brings edges and faces together as often as corners.
            sn_shape_hit hit;
            sn_vec3 heading = sn_vec3_normalize(sn_vec3_sub(a.at.position, b.at.position));
            if (!sn_shape_cast(b.shape, b.at, heading, 3, a.shape, a.at, &hit))
                continue;
            b.at.position = sn_vec3_add_scaled(b.at.position, heading,
                                               hit.distance + sn_random_range(&random, 0.001f, 0.006f));
            sn_separation truth = separation_of(a, b);
            sn_pair_contact contact = collide(a, b);
            if (truth.distance > 0)
                continue;
            assert_int_equal(contact.count, 1);
            sn_vec3 normal = contact.manifolds->normal;
            assert_near(sn_manifold_separation(contact.manifolds), truth.distance, 0.002);
            // A face that is nearly level with the true normal may stand in for it.
            if (sn_vec3_dot(normal, truth.normal) < SN_FACING)
                assert_near(-reach_along(a, normal) - reach_along(b, sn_vec3_negate(normal)), truth.distance,
                            7e-4);
            if (contact.manifolds->point_count == 1)
                assert_near(contact.manifolds->points[0].separation, truth.distance, 7e-4);
        }
    }
}

TEST(shapes_that_are_apart_report_a_gap_along_their_axis)
{
    sn_random random = {2};
    for (int trial = 0; trial < 36 * 8; trial++) {
        placed a = random_convex(&random, trial % 6), b = random_convex(&random, trial / 6 % 6);
        b.at.position = sn_vec3_scale(sn_random_direction(&random), 1.1f);
        sn_pair_contact contact = collide(a, b);
        if (contact.count > 0)
            continue;
        sn_vec3 axis = sn_quat_rotate(a.at.rotation, contact.axis);
        assert_at_most(contact.gap, separation_of(a, b).distance + 1e-5);
        assert_near(-reach_along(a, axis) - reach_along(b, sn_vec3_negate(axis)), contact.gap, 1e-4);
    }
}

// A quarter of the turns are square, so that sides, caps and edges are parallel.
static sn_quat any_turn(sn_random *random)
{
    return sn_random_index(random, 4) > 0
               ? sn_random_rotation(random)
               : sn_quat_axis_angle(sn_axis_vector(sn_random_index(random, 3), 1), SN_PI / 2);
}

TEST(the_closed_forms_for_a_cylinder_agree_with_gjk)
{
    sn_random random = {5};
    for (int trial = 0; trial < 6000; trial++) {
        sn_convex cylinder = {SN_CONVEX_CYLINDER};
        cylinder.half.x = cylinder.half.z = sn_random_range(&random, 0.1f, 0.8f);
        cylinder.half.y = sn_random_range(&random, 0.05f, 0.8f);
        sn_vec3 corners[3] = {sn_random_vec3(&random, 1), sn_random_vec3(&random, 1),
                              sn_random_vec3(&random, 1)};
        sn_convex triangle = {.type = SN_CONVEX_TRIANGLE, .corners = corners};
        sn_shape *solid = random_placed(heap, &random, (sn_shape_type)(trial % 6 % CONVEX_TYPES), 0).shape;
        sn_transform at = {sn_vec3_scale(sn_random_direction(&random), 4), any_turn(&random)};
        sn_convex_pair pair = {&cylinder, trial % 6 == 5 ? &triangle : &solid->convex, sn_placement_from(at)};
        sn_separation far = sn_convex_separation(&pair);
        // Part of the way straight in, so that the nearest points are not always a rim's.
        pair.b_in_a.origin = sn_vec3_scale(at.position, 1 - 0.95f * far.distance / 4);
        far = sn_convex_separation(&pair);
        pair.b_in_a.origin = sn_vec3_add_scaled(pair.b_in_a.origin, far.normal,
                                                sn_random_range(&random, -0.004f, 0.02f) - far.distance);
        sn_separation truth = sn_convex_separation(&pair), found = sn_contact_separation(&pair);
        assert_near(found.distance, truth.distance, 2e-5);
        assert_near(sn_convex_gap_along(&pair, found.normal), found.distance, 1e-4);
        assert_at_most(fabsf(found.point_a.y), cylinder.half.y + 2e-5f);
        assert_at_most(hypotf(found.point_a.x, found.point_a.z), cylinder.half.x + 2e-5f);
        if (trial % 6 != 5)
            assert_near(height_over((placed){solid, {pair.b_in_a.origin, at.rotation}}, found.point_b), 0,
                        0.003);
        sn_shape_release(heap, solid);
    }
}

// Whatever rounding does to their common edges.
TEST(equal_boxes_face_to_face_meet_at_four_corners)
{
    sn_random random = {3};
    for (int trial = 0; trial < 2000; trial++) {
        float size = powf(10, sn_random_range(&random, -1.5f, 1.5f));
        placed a = {sn_shape_create_box(heap, sn_v3(size, 0.3f * size, 2 * size), NULL),
                    {SN_VEC3_ZERO, sn_random_rotation(&random)}},
               b = a;
        b.at.position = sn_quat_rotate(a.at.rotation, sn_v3(0, 0.2999f * size, 0));
        sn_pair_contact contact = collide(a, b);
        assert_int_equal(contact.count, 1);
        assert_int_equal(contact.manifolds->point_count, 4);
        unsigned corners = 0;
        for (int i = 0; i < 4; i++) {
            sn_vec3 point = sn_quat_unrotate(a.at.rotation, contact.manifolds->points[i].offset);
            assert_near(fabsf(point.x), size / 2, 1e-4 * size);
            assert_near(fabsf(point.z), size, 1e-4 * size);
            corners |= 1U << ((point.x > 0) + 2 * (point.z > 0));
        }
        assert_int_equal(corners, 15);
    }
}

static float area_across_y(sn_vec3 a, sn_vec3 b, sn_vec3 c)
{
    return fabsf(sn_vec3_cross(sn_vec3_sub(b, a), sn_vec3_sub(c, a)).y) / 2;
}

// Four points, chosen as far apart as they can be, span at least half of a convex figure.
TEST(the_patch_of_two_flat_faces_lies_on_both_and_spans_half_of_their_overlap)
{
    sn_random random = {4};
    for (int trial = 0; trial < 60; trial++) {
        placed a = {prism(3 + trial % 7, sn_random_range(&random, 0.4f, 1)), SN_TRANSFORM_IDENTITY};
        placed b = {prism(3 + trial / 7, sn_random_range(&random, 0.4f, 1)),
                    {sn_v3(sn_random_range(&random, -0.4f, 0.4f), 0.999f, 0),
                     sn_quat_axis_angle(SN_VEC3_Y, (float)trial)}};
        float overlap = 0;
        for (int row = -20; row < 20; row++) {
            for (int column = -20; column < 20; column++) {
                sn_vec3 point = sn_v3((float)row / 20, 0.4995f, (float)column / 20);
                overlap += height_over(a, point) < 0 && height_over(b, point) < 0 ? 1.0f / 400 : 0;
            }
        }
        sn_manifold patch = collide(a, b).manifolds[0];
        float area = 0;
        for (int i = 0; i < patch.point_count; i++) {
            assert_at_most(
                sn_maxf(height_over(a, patch.points[i].offset), height_over(b, patch.points[i].offset)),
                1e-4);
            assert_near(patch.points[i].separation, -0.001, 1e-5);
            area +=
                i < 2 ? 0
                      : area_across_y(patch.points[0].offset, patch.points[1].offset, patch.points[i].offset);
        }
        assert_at_least(area, overlap / 2);
    }
}

int main(void)
{
    heap = sn_heap_create(SN_HEAP_DEFAULT_LIMIT, NULL);
    return RUN_TESTS(
        cmocka_unit_test(the_deepest_point_of_a_slight_overlap_is_as_deep_as_the_overlap),
        cmocka_unit_test(shapes_that_are_apart_report_a_gap_along_their_axis),
        cmocka_unit_test(the_closed_forms_for_a_cylinder_agree_with_gjk),
        cmocka_unit_test(equal_boxes_face_to_face_meet_at_four_corners),
        cmocka_unit_test(the_patch_of_two_flat_faces_lies_on_both_and_spans_half_of_their_overlap));
}

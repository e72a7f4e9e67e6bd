// The short cuts for shapes that tumble over triangles, against their true distances.
#include "collision/contact/contact.h"
#include "collision/shapes.h"

#define STRAY 0.0015f

static sn_heap *heap;

static sn_shape *rough_ground(sn_random *random)
{
    enum { SIDE = 12 };
    float heights[SIDE * SIDE], roughness = sn_random_range(random, 0, 0.15f);
    for (int i = 0; i < SIDE * SIDE; i++)
        heights[i] = sn_random_range(random, -roughness, roughness);
    return sn_shape_create_heightfield(heap, heights, SIDE, SIDE, 0.7f, NULL);
}

static float distance_between(placed a, placed b)
{
    sn_closest_points closest;
    return sn_shape_distance(a.shape, a.at, b.shape, b.at, 5, &closest) ? closest.distance : 5;
}

static placed on_course(placed start, sn_vec3 motion, const sn_course *course, float time)
{
    sn_quat turn = sn_quat_from_rotation_vector(sn_vec3_scale(course->spins[0], time));
    sn_vec3 swing = sn_vec3_sub(course->pivots[0], sn_quat_rotate(turn, course->pivots[0]));
    sn_vec3 travel = sn_vec3_add(swing, sn_travel_by(motion, course->sag, time));
    return (placed){start.shape,
                    {sn_vec3_add(start.at.position, travel), sn_quat_mul(turn, start.at.rotation)}};
}

TEST(a_shape_that_is_said_to_fly_past_keeps_its_distance)
{
    sn_random random = {1};
    int flights = 0, grazes = 0;
    for (int trial = 0; trial < 1500; trial++) {
        placed ground = {rough_ground(&random), SN_TRANSFORM_IDENTITY};
        placed flier = random_placed(heap, &random, (sn_shape_type)(trial % CONVEX_TYPES), 1);
        flier.at.position.y = 2;
        sn_shape_hit hit;
        assert_true(sn_shape_cast(flier.shape, flier.at, sn_v3(0, -1, 0), 4, ground.shape, ground.at, &hit));
        flier.at.position.y -= hit.distance - sn_random_range(&random, 0.002f, 0.06f);
        sn_vec3 motion = sn_vec3_mul(sn_random_vec3(&random, 0.2f), sn_v3(1, 0.2f, 1));
        sn_course course = {sn_random_vec3(&random, 0.02f),
                            {sn_random_vec3(&random, 0.5f)},
                            {sn_random_vec3(&random, 0.05f)},
                            .tolerance = 0.005f,
                            .near = 0.01f,
                            .stray = STRAY};
        course.turn =
            sn_vec3_length(course.spins[0]) * (flier.shape->max_extent + sn_vec3_length(course.pivots[0]));
        course.travel = sn_vec3_length(motion) + course.turn;
        sn_pair_contact contact;
        sn_collide_pair(&(sn_shape_pair){flier.shape, ground.shape, flier.at, ground.at, 0.01f + course.turn,
                                         motion, &course, SN_GROUND_B},
                        &contact);
        if (!contact.is_flown_past)
            continue;
        float least = INFINITY;
        for (int i = 0; i <= 25; i++)
            least =
                sn_minf(least, distance_between(on_course(flier, motion, &course, (float)i / 25), ground));
        assert_int_equal(contact.count, 0);
        assert_at_least(least, 0.9 * STRAY);
        flights++;
        grazes += least < 0.01f;
    }
    assert_at_least(flights, 150);
    assert_at_least(grazes, 10);
}

TEST(where_two_edges_are_nearest_the_border_axis_is_theirs)
{
    sn_random random = {2};
    int crossings = 0;
    for (int trial = 0; trial < 4000; trial++) {
        const sn_convex *solid =
            &random_placed(heap, &random, trial % 2 ? SN_SHAPE_BOX : SN_SHAPE_HULL, 0).shape->convex;
        sn_vec3 middle = sn_vec3_scale(sn_random_direction(&random), 1.2f), corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = sn_vec3_add(middle, sn_random_vec3(&random, 1));
        sn_convex_pair pair = {solid, &(sn_convex){.type = SN_CONVEX_TRIANGLE, .corners = corners},
                               SN_IDENTITY_PLACEMENT};
        sn_separation truth = sn_convex_separation(&pair), found = sn_border_axis(&pair);
        assert_at_most(found.distance, truth.distance + 1e-5);
        if (truth.distance < 0.001f || sn_vec3_dot(truth.normal, sn_triangle_normal(corners)) > -0.1f ||
            sn_convex_feature(solid, truth.normal).kind != SN_FEATURE_LINE ||
            sn_convex_feature(pair.b, sn_vec3_negate(truth.normal)).kind != SN_FEATURE_LINE)
            continue;
        // The edge that passes over a side is the nearest only when the two are close.
        sn_vec3 closing = sn_vec3_scale(truth.normal, 1e-4f - truth.distance);
        for (int k = 0; k < 3; k++)
            corners[k] = sn_vec3_add(corners[k], closing);
        assert_near(sn_border_axis(&pair).distance, 1e-4, 1e-5);
        crossings++;
    }
    assert_at_least(crossings, 100);
}

int main(void)
{
    heap = sn_heap_create(SN_HEAP_DEFAULT_LIMIT, NULL);
    return RUN_TESTS(cmocka_unit_test(a_shape_that_is_said_to_fly_past_keeps_its_distance),
                     cmocka_unit_test(where_two_edges_are_nearest_the_border_axis_is_theirs));
}

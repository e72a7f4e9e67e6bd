#include "character/controller/terrain.h"
#include "support/test.h"

enum { COLUMNS = 9, ROWS = 7, TRIALS = 2000 };

static const sn_vec3 DOWN = {0, -1, 0};

static sn_neighbour rough_ground(sn_heap *heap, sn_random *random)
{
    float heights[COLUMNS * ROWS];
    for (int i = 0; i < COLUMNS * ROWS; i++)
        heights[i] = sn_random_range(random, -0.2f, 0.2f);
    return (sn_neighbour){.shape = sn_shape_create_heightfield(heap, heights, COLUMNS, ROWS, 0.7f, NULL),
                          .transform = {{3, -2, 5}, SN_QUAT_IDENTITY}};
}

static sn_vec3 point_above(const sn_neighbour *terrain, sn_random *random)
{
    return sn_vec3_add(terrain->transform.position,
                       sn_v3(sn_random_range(random, -3, 3), 2, sn_random_range(random, -2.3f, 2.3f)));
}

TEST(the_ground_under_a_point_is_where_a_ray_hits)
{
    sn_heap *heap = sn_heap_create(SN_HEAP_DEFAULT_LIMIT, NULL);
    sn_random random = {1};
    sn_neighbour terrain = rough_ground(heap, &random);
    for (int trial = 0; trial < TRIALS; trial++) {
        sn_vec3 point = point_above(&terrain, &random);
        sn_surface ground;
        sn_shape_hit hit;
        bool is_hit = sn_shape_raycast(terrain.shape, terrain.transform, (sn_ray){point, DOWN, 5}, &hit);
        assert_int_equal(sn_terrain_under(&terrain, point, &ground), is_hit);
        if (!is_hit)
            continue;
        assert_near(ground.distance, hit.distance, 1e-5);
        assert_vec3_near(ground.point, hit.point, 1e-5);
        assert_vec3_near(ground.normal, hit.normal, 1e-5);
    }
    sn_heap_destroy(heap);
}

TEST(a_sphere_rests_where_a_cast_stops)
{
    sn_heap *heap = sn_heap_create(SN_HEAP_DEFAULT_LIMIT, NULL);
    sn_random random = {2};
    sn_neighbour terrain = rough_ground(heap, &random);
    int answered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        sn_vec3 center = point_above(&terrain, &random);
        float radius = sn_random_range(&random, 0.05f, 0.8f);
        sn_surface ground;
        sn_shape_hit hit;
        if (!sn_terrain_under_sphere(&terrain, center, radius, 0, &ground))
            continue;
        answered++;
        sn_shape *sphere = sn_shape_create_sphere(heap, radius, NULL);
        assert_true(sn_shape_cast(sphere, (sn_transform){center, SN_QUAT_IDENTITY}, DOWN, 5, terrain.shape,
                                  terrain.transform, &hit));
        assert_near(ground.distance, hit.distance, 3e-4); // a cast stops up to 0.2 mm short
        assert_vec3_near(sn_vec3_add_scaled(ground.point, ground.normal, radius),
                         sn_vec3_add_scaled(center, DOWN, ground.distance), 1e-5);
        assert_false(sn_terrain_under_sphere(&terrain, center, radius, 0.99999f, &ground));
        sn_shape_release(heap, sphere);
    }
    assert_true(answered > TRIALS / 2);
    sn_heap_destroy(heap);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(the_ground_under_a_point_is_where_a_ray_hits),
                     cmocka_unit_test(a_sphere_rests_where_a_cast_stops));
}

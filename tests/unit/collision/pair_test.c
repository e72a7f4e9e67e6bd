// Every kind of pair and query, against the brute-force answers of shapes.h.
#include <sinew/collision/collide_2d.h>

#include "collision/manifold.h"
#include "collision/part_pairs.h"
#include "collision/raycast.h"
#include "collision/shapes.h"

static sn_heap *heap;

static sn_pair_contact collide(placed a, placed b, float margin)
{
    sn_pair_contact contact;
    sn_collide_pair(&(sn_shape_pair){a.shape, b.shape, a.at, b.at, margin}, &contact);
    return contact;
}

static placed shifted(placed shape, sn_vec3 direction, float distance)
{
    shape.at.position = sn_vec3_add_scaled(shape.at.position, direction, distance);
    return shape;
}

static bool overlaps(placed a, placed b)
{
    return sn_shape_overlap(a.shape, a.at, b.shape, b.at);
}

TEST(depth_and_distance_of_convex_pairs_match_a_search_over_directions)
{
    sn_random random = {1};
    for (int trial = 0; trial < 16 * CONVEX_TYPES * CONVEX_TYPES; trial++) {
        placed a = random_placed(heap, &random, (sn_shape_type)(trial % CONVEX_TYPES), 0.6f);
        placed b = random_placed(heap, &random, (sn_shape_type)(trial / CONVEX_TYPES % CONVEX_TYPES), 0.1f);
        float searched = search_separation(a, b);
        sn_penetration inside;
        sn_closest_points closest;
        if (sn_shape_penetration(a.shape, a.at, b.shape, b.at, &inside)) {
            // The way out that it gives works, and the search finds none shorter.
            assert_near(reach_along(b, inside.normal) + reach_along(a, sn_vec3_negate(inside.normal)),
                        inside.depth, 2e-4);
            assert_at_most(inside.depth, -searched + 2e-4);
            assert_in_range(inside.point_count, 1, 4);
        } else {
            assert_true(sn_shape_distance(a.shape, a.at, b.shape, b.at, 10, &closest));
            assert_at_least(closest.distance, searched - 1e-5);
            assert_near(sn_vec3_distance(closest.point_a, closest.point_b), closest.distance, 1e-4);
            assert_near(height_over(a, closest.point_a), 0, 1e-4);
            assert_near(height_over(b, closest.point_b), 0, 1e-4);
        }
    }
}

// A point on one part of a compound may be inside another, and one that is still apart may be on an inner
// sphere of a tilted capsule.
static void assert_on_surface(placed shape, sn_vec3 point, float separation)
{
    if (sn_shape_is_solid(shape.shape))
        assert_at_most(height_over(shape, point), 0.006);
    if (sn_shape_is_convex(shape.shape) && separation <= 0)
        assert_at_least(height_over(shape, point), -0.006);
}

TEST(shapes_pressed_together_have_contacts_on_both_surfaces)
{
    sn_random random = {2};
    for (int trial = 0; trial < 60 * SOLID_TYPES * ALL_TYPES; trial++) {
        placed a = random_placed(heap, &random, (sn_shape_type)(trial % SOLID_TYPES), 0.2f);
        placed b = random_placed(heap, &random, (sn_shape_type)(trial / SOLID_TYPES % ALL_TYPES), 0.1f);
        sn_vec3 down = sn_quat_rotate(b.at.rotation, sn_v3(0, -1, 0));
        sn_shape_hit hit;
        a = shifted(a, down, -4);
        if (!sn_shape_cast(a.shape, a.at, down, 8, b.shape, b.at, &hit))
            continue;
        assert_false(overlaps(shifted(a, down, hit.distance), b));
        a = shifted(shifted(a, down, hit.distance), hit.normal, -0.004f);
        assert_true(overlaps(a, b));

        sn_pair_contact contact = trial % 2 ? collide(a, b, 0.01f) : collide(b, a, 0.01f);
        float deepest = INFINITY;
        for (const sn_manifold *at = contact.manifolds; at < contact.manifolds + contact.count; at++) {
            deepest = sn_minf(deepest, sn_manifold_separation(at));
            assert_near(sn_vec3_length(at->normal), 1, 1e-4);
            for (int i = 0; i < at->point_count; i++) {
                sn_vec3 point = sn_vec3_add((trial % 2 ? a : b).at.position, at->points[i].offset);
                assert_on_surface(a, point, at->points[i].separation);
                assert_on_surface(b, point, at->points[i].separation);
            }
        }
        assert_at_most(deepest, 0);
        assert_at_least(deepest, -0.0065);
    }
}

static bool deepen(void *user, const sn_part_pair *pair)
{
    *(float *)user = sn_maxf(*(float *)user, -sn_convex_separation(&pair->convex).distance);
    return true;
}

static float deepest_part(placed a, placed b)
{
    float depth = 0;
    sn_visit_part_pairs(&(sn_part_search){a.shape, b.shape, a.at, b.at, 0, SN_VEC3_ZERO, deepen, &depth});
    return depth;
}

TEST(the_way_out_of_a_compound_or_a_surface_leads_clear)
{
    sn_random random = {3};
    int overlapping = 0;
    for (int trial = 0; trial < 5 * SOLID_TYPES * 3; trial++) {
        placed a = random_placed(heap, &random, (sn_shape_type)(trial % SOLID_TYPES), 0.3f);
        placed b =
            random_placed(heap, &random, (sn_shape_type)(SN_SHAPE_COMPOUND + trial / SOLID_TYPES % 3), 0.1f);
        sn_penetration inside;
        assert_int_equal(sn_shape_penetration(a.shape, a.at, b.shape, b.at, &inside), overlaps(a, b));
        if (!overlaps(a, b))
            continue;
        overlapping++;
        // The nearest free place may be a pocket, where it touches several parts.
        placed moved = shifted(a, inside.normal, inside.depth);

        assert_at_most(deepest_part(moved, b), 2e-4);
        assert_true(overlaps(shifted(a, inside.normal, 0.98f * inside.depth), b));
    }
    assert_at_least(overlapping, 50);
}

TEST(a_box_that_swallows_a_whole_terrain_leaves_it_straight_up)
{
    static float heights[65 * 65];
    for (int i = 0; i < 65 * 65; i++)
        heights[i] = 0.1f * (float)(i % 3);
    placed box = {sn_shape_create_box(heap, sn_v3(100, 4, 100), NULL), {{0, 1, 0}, SN_QUAT_IDENTITY}};
    placed field = {sn_shape_create_heightfield(heap, heights, 65, 65, 1, NULL), SN_TRANSFORM_IDENTITY};
    sn_penetration inside;
    assert_true(sn_shape_penetration(box.shape, box.at, field.shape, field.at, &inside));
    assert_near(inside.normal.y, 1, 1e-6);
    assert_near(inside.depth, 1.2, 1e-4);
}

// Steps along the ray by the height over the solid, which never oversteps.
static float march(placed solid, sn_ray ray)
{
    float distance = 0;
    for (int i = 0; i < 2000 && distance < ray.length; i++) {
        float height = height_over(solid, sn_vec3_add_scaled(ray.origin, ray.direction, distance));
        if (height < 2e-6f)
            return distance;
        distance += height;
    }
    return INFINITY;
}

static float intersect_triangles(placed surface, sn_ray ray)
{
    sn_triangle triangles[32];
    sn_shape_get_triangles(surface.shape, triangles, NULL);
    sn_vec3 origin = sn_transform_unpoint(surface.at, ray.origin),
            back = sn_quat_unrotate(surface.at.rotation, sn_vec3_negate(ray.direction));
    float nearest = INFINITY;
    for (int i = 0; i < 32; i++) {
        const sn_vec3 *at = triangles[i].vertices;
        sn_mat3 basis = {sn_vec3_sub(at[1], at[0]), sn_vec3_sub(at[2], at[0]), back};
        sn_vec3 found = sn_mat3_apply(sn_mat3_inverse(basis), sn_vec3_sub(origin, at[0]));
        if (sn_vec3_smallest(found) >= 0 && found.x + found.y <= 1)
            nearest = sn_minf(nearest, found.z);
    }
    return nearest;
}

TEST(rays_hit_where_marching_does)
{
    sn_random random = {4};
    for (int trial = 0; trial < 150 * ALL_TYPES; trial++) {
        placed target = random_placed(heap, &random, (sn_shape_type)(trial % ALL_TYPES), 0.3f);
        sn_ray ray = {.direction = sn_random_direction(&random), .length = 10};
        ray.origin = sn_vec3_add_scaled(sn_random_vec3(&random, 0.4f), ray.direction, -4);
        bool is_solid = sn_shape_is_solid(target.shape);
        float expected = is_solid ? march(target, ray) : intersect_triangles(target, ray);
        sn_shape_hit hit;
        assert_int_equal(sn_shape_raycast(target.shape, target.at, ray, &hit), isfinite(expected) != 0);
        if (!isfinite(expected))
            continue;
        assert_near(hit.distance, expected, 1e-3);
        assert_at_most(sn_vec3_distance(hit.point, target.at.position), target.shape->radius + 1e-5f);
        assert_false(sn_ray_passes_by(&ray, target.shape, target.at.position));
        assert_at_most(sn_vec3_dot(hit.normal, ray.direction), 0);
        if (sn_shape_is_convex(target.shape)) {
            assert_near(reach_along(target, hit.normal), sn_vec3_dot(hit.point, hit.normal), 1e-4);
            ray.origin = sn_transform_point(target.at, sn_shape_mass_properties(target.shape).center);
            assert_false(sn_shape_raycast(target.shape, target.at, ray, &hit));
        }
    }
}

static float distance_between(placed a, placed b)
{
    sn_closest_points closest;
    assert_true(sn_shape_distance(a.shape, a.at, b.shape, b.at, 20, &closest));
    return closest.distance;
}

TEST(a_cast_stops_just_short_of_the_first_touch_however_far_it_may_go)
{
    sn_random random = {9};
    int hits = 0, trials = 12 * SOLID_TYPES * ALL_TYPES;
    for (int trial = 0; trial < trials; trial++) {
        placed a = random_placed(heap, &random, (sn_shape_type)(trial % SOLID_TYPES), 0.8f);
        placed b = random_placed(heap, &random, (sn_shape_type)(trial / SOLID_TYPES % ALL_TYPES), 0.3f);
        sn_vec3 direction = sn_random_direction(&random);
        a = shifted(a, direction, -6);
        sn_shape_hit hit, again;
        bool is_hit = sn_shape_cast(a.shape, a.at, direction, 12, b.shape, b.at, &hit);
        // Each step is as long as the gap, which cannot overstep.
        float clear = 0, gap = 1;
        for (int i = 0; i < 300 && gap > 2e-4f && clear < 12; i++) {
            gap = distance_between(shifted(a, direction, clear), b);
            clear += gap;
            if (gap < 5e-5f)
                assert_true(is_hit && hit.distance < clear);
        }
        if (!is_hit)
            continue;
        hits++;
        placed stopped = shifted(a, direction, hit.distance);
        assert_near(distance_between(stopped, b), 1.4e-4, 0.6e-4);
        assert_false(overlaps(stopped, b));
        assert_true(overlaps(shifted(stopped, hit.normal, -1e-3f), b));
        if (sn_shape_is_convex(b.shape))
            assert_near(reach_along(b, hit.normal), sn_vec3_dot(hit.point, hit.normal), 1e-4);
        assert_true(sn_shape_cast(a.shape, a.at, direction, hit.distance, b.shape, b.at, &again));
        assert_memory_equal(&again, &hit, sizeof hit);
    }
    assert_true(hits > trials / 4 && hits < trials);
}

TEST(a_spinning_shape_is_stopped_before_it_sinks_in)
{
    sn_random random = {5};
    int impacts = 0;
    for (int trial = 0; trial < 20 * SOLID_TYPES * SOLID_TYPES; trial++) {
        placed a = random_placed(heap, &random, (sn_shape_type)(trial % SOLID_TYPES), 0.3f);
        placed b = random_placed(heap, &random, (sn_shape_type)(trial / SOLID_TYPES % SOLID_TYPES), 0.1f);
        sn_vec3 direction = sn_random_direction(&random);
        sn_quat turned =
            sn_quat_mul(sn_quat_from_rotation_vector(sn_random_vec3(&random, 0.6f)), a.at.rotation);
        sn_sweep moving = {SN_VEC3_ZERO, shifted(a, direction, -4).at.position,
                           shifted(a, direction, 4).at.position, a.at.rotation, turned};
        sn_sweep still = {SN_VEC3_ZERO, b.at.position, b.at.position, b.at.rotation, b.at.rotation};
        sn_impact impact = {.fraction = 1};
        if (sn_shape_time_of_impact(a.shape, &moving, b.shape, &still, 1, &impact)) {
            sn_closest_points closest;
            assert_true(sn_shape_distance(a.shape, sn_sweep_transform(&moving, impact.fraction), b.shape,
                                          b.at, 0.003f, &closest));
            impacts++;
        }
        for (int i = 0; i <= 40; i++) {
            sn_penetration inside = {0};
            sn_shape_penetration(a.shape, sn_sweep_transform(&moving, impact.fraction * (float)i / 40),
                                 b.shape, b.at, &inside);
            assert_at_most(inside.depth, 0.03);
        }
    }
    assert_at_least(impacts, 500);
}

static sn_figure_2d random_figure(sn_random *random, int count, sn_vec2 *points)
{
    sn_vec3 center = sn_random_vec3(random, 0.8f);
    float radius = sn_random_range(random, 0.2f, 1.5f), angle = 7 * center.z, winding = center.z < 0 ? -1 : 1;
    for (int i = 0; i < count; i++) {
        angle += winding * sn_random_range(random, 0.5f, 1) * 2 * SN_PI / (float)count;
        points[i] = (sn_vec2){center.x + radius * sn_cosf(angle), center.y + radius * sn_sinf(angle)};
    }
    return (sn_figure_2d){points, count, count == 1 ? radius : 0};
}

static float reach_2d(const sn_figure_2d *figure, float x, float y)
{
    float farthest = -INFINITY;
    for (int i = 0; i < figure->count; i++)
        farthest = sn_maxf(farthest, figure->points[i].x * x + figure->points[i].y * y + figure->radius);
    return farthest;
}

TEST(the_translation_in_a_plane_is_the_least_over_all_directions)
{
    sn_random random = {6};
    for (int trial = 0; trial < 720; trial++) {
        sn_vec2 points_a[6], points_b[6];
        sn_figure_2d a = random_figure(&random, 1 + trial % 6, points_a),
                     b = random_figure(&random, 1 + trial / 6 % 6, points_b);
        assert_true(sn_figure_2d_check(&a, NULL));
        float least = INFINITY;
        for (int i = 0; i < 2000; i++) {
            float x = cosf((float)i * SN_PI / 1000), y = sinf((float)i * SN_PI / 1000);
            least = sn_minf(least, reach_2d(&b, x, y) + reach_2d(&a, -x, -y));
        }
        sn_penetration_2d found;
        if (!sn_collide_2d(&a, &b, &found)) {
            assert_at_most(least, 0.006);
            continue;
        }
        assert_at_most(found.depth, least + 1e-5);
        assert_near(reach_2d(&b, found.normal.x, found.normal.y) +
                        reach_2d(&a, -found.normal.x, -found.normal.y),
                    found.depth, 1e-5);
    }
    const sn_vec2 dart[] = {{0, 0}, {2, 1}, {0, 2}, {1, 1}};
    assert_false(sn_figure_2d_check(&(sn_figure_2d){dart, 4}, NULL));
}

int main(void)
{
    heap = sn_heap_create(SN_HEAP_DEFAULT_LIMIT, NULL);
    return RUN_TESTS(cmocka_unit_test(depth_and_distance_of_convex_pairs_match_a_search_over_directions),
                     cmocka_unit_test(shapes_pressed_together_have_contacts_on_both_surfaces),
                     cmocka_unit_test(the_way_out_of_a_compound_or_a_surface_leads_clear),
                     cmocka_unit_test(a_box_that_swallows_a_whole_terrain_leaves_it_straight_up),
                     cmocka_unit_test(rays_hit_where_marching_does),
                     cmocka_unit_test(a_cast_stops_just_short_of_the_first_touch_however_far_it_may_go),
                     cmocka_unit_test(a_spinning_shape_is_stopped_before_it_sinks_in),
                     cmocka_unit_test(the_translation_in_a_plane_is_the_least_over_all_directions));
}

#include "collision/shape/shape.h"
#include "collision/shapes.h"

static sn_heap *heap;
static sn_error error;

TEST(mass_properties_agree_with_a_sum_over_a_grid)
{
    sn_random random = {3};
    for (int type = 0; type < CONVEX_TYPES; type++) {
        placed part = random_placed(heap, &random, (sn_shape_type)type, 0.5f);
        sn_shape *moved = sn_shape_create_compound(heap, &(sn_shape_child){part.shape, part.at}, 1, NULL);
        sn_mass_properties mass = sn_shape_mass_properties(moved), sum = {0};
        sn_aabb box = sn_shape_local_bounds(moved);
        sn_vec3 cell = sn_vec3_scale(sn_aabb_size(box), 1.0f / 32);
        float volume = cell.x * cell.y * cell.z;
        for (int i = 0; i < 32 * 32 * 32; i++) {
            sn_vec3 steps = {(float)(i & 31) + 0.5f, (float)(i >> 5 & 31) + 0.5f, (float)(i >> 10) + 0.5f};
            sn_vec3 point = sn_vec3_add(box.min, sn_vec3_mul(steps, cell)),
                    arm = sn_vec3_sub(point, mass.center);
            if (height_over(part, point) > 0)
                continue;
            sum.volume += volume;
            sum.center = sn_vec3_add_scaled(sum.center, point, volume / mass.volume);
            sum.inertia = sn_mat3_add(sum.inertia, sn_mat3_scale(sn_offset_inertia(arm), volume));
        }
        assert_near(mass.volume, sum.volume, 0.01 * sum.volume);
        assert_vec3_near(mass.center, sum.center, 0.01);
        float tolerance = 0.02f * (sum.inertia.x.x + sum.inertia.y.y + sum.inertia.z.z) / 3;
        assert_vec3_near(mass.inertia.x, sum.inertia.x, tolerance);
        assert_vec3_near(mass.inertia.y, sum.inertia.y, tolerance);
        assert_vec3_near(mass.inertia.z, sum.inertia.z, tolerance);
    }
}

TEST(a_turned_lattice_of_points_gives_a_hull_with_six_faces)
{
    sn_random random = {4};
    for (int trial = 0; trial < 40; trial++) {
        sn_transform place = {.rotation = trial ? sn_random_rotation(&random) : SN_QUAT_IDENTITY};
        sn_vec3 points[125];
        for (int i = 0; i < 125; i++) {
            int shuffled = (i * 37 + trial) % 125, column = shuffled / 5 % 5, layer = shuffled / 25;
            points[i] = sn_transform_point(
                place, sn_v3((float)(shuffled % 5), (float)column * 0.5f, (float)layer * 0.25f));
        }
        sn_shape *hull = sn_shape_create_hull(heap, points, 125, &error);
        assert_int_equal(hull->convex.hull->vertex_count, 8);
        assert_int_equal(hull->convex.hull->face_count, 6);
        assert_near(hull->mass.volume, 8, 1e-4);
    }
}

TEST(a_hull_is_closed_and_holds_its_cloud)
{
    static sn_vec3 points[2000];
    sn_random random = {5};
    for (int trial = 0; trial < 60; trial++) {
        int count = trial < 55 ? 4 + trial * 2 : 2000;
        sn_vec3 stretch = {1, trial % 3 ? 1 : 0.01f, trial % 5 ? 1 : 30};
        for (int i = 0; i < count; i++)
            points[i] =
                sn_vec3_mul(stretch, trial % 2 ? sn_random_direction(&random) : sn_random_vec3(&random, 1));
        const sn_polytope *hull = sn_shape_create_hull(heap, points, count, &error)->convex.hull;
        assert_int_equal(hull->vertex_count - hull->edge_count + hull->face_count, 2);
        for (int i = 0; i < count; i++) {
            float height;
            sn_polytope_separating_face(hull, &points[i], 1, &height);
            // Past the vertex limit, 128 points spread over a sphere leave gaps about 5% deep.
            assert_at_most(height, stretch.z * (hull->vertex_count == SN_HULL_MAX_VERTICES ? 0.06 : 1e-4));
        }
    }
}

TEST(a_prism_has_the_volume_of_its_polygon)
{
    sn_random random = {6};
    for (int trial = 0; trial < 50; trial++) {
        sn_vec2 star[200];
        int count = 3 + trial * 4 % 197;
        float area = 0;
        for (int i = 0; i < count; i++) {
            float angle = (trial % 2 ? -2 : 2) * SN_PI * (float)i / (float)count,
                  radius = trial % 5 ? sn_random_range(&random, 0.3f, 2) : 1;
            star[i] = (sn_vec2){radius * sn_cosf(angle), radius * sn_sinf(angle)};
        }
        for (int i = 0; i < count; i++)
            area += (star[i].x * star[(i + 1) % count].y - star[i].y * star[(i + 1) % count].x) / 2;
        assert_near(sn_shape_mass_properties(sn_shape_create_prism(heap, star, count, 0.5f, &error)).volume,
                    fabsf(area) / 2, 1e-3);
    }
}

TEST(bad_shapes_are_refused_by_their_cause)
{
    const sn_vec3 flat[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}},
                  line[] = {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {3, 3, 3}};
    assert_null(sn_shape_create_hull(heap, flat, 4, &error));
    assert_contains(error.message, "flat");
    assert_null(sn_shape_create_hull(heap, line, 4, &error));
    assert_contains(error.message, "collinear");
    assert_null(sn_shape_create_box(heap, sn_v3(1, 0, 1), &error));
    assert_contains(error.message, "height must be positive");
    assert_null(sn_shape_create_mesh(heap, flat, 4, (uint32_t[]){0, 1, 4}, 1, &error));
    assert_contains(error.message, "index 5");
    assert_null(sn_shape_create_prism(heap, (sn_vec2[]){{0, 0}, {1, 1}, {1, 0}, {0, 1}}, 4, 1, &error));
    assert_contains(error.message, "crosses itself");
}

TEST(triangles_without_area_are_dropped)
{
    const sn_vec3 points[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {2, 0, 0}};
    const uint32_t indices[] = {0, 2, 3, 1, 1, 2, 0, 1, 2};
    assert_int_equal(sn_shape_triangle_count(sn_shape_create_mesh(heap, points, 4, indices, 3, &error)), 1);
    assert_null(sn_shape_create_mesh(heap, points, 4, indices, 2, &error));
    assert_contains(error.message, "area");
}

TEST(a_height_field_and_its_mesh_agree_on_neighbours)
{
    sn_random for_field = {7}, for_mesh = {7};
    const sn_shape *field = random_placed(heap, &for_field, SN_SHAPE_HEIGHTFIELD, 0).shape;
    const sn_shape *mesh = random_placed(heap, &for_mesh, SN_SHAPE_MESH, 0).shape;
    for (uint32_t edge = 0; edge < 96; edge++) {
        sn_vec3 a = SN_VEC3_ZERO, b = SN_VEC3_ZERO;
        assert_int_equal(sn_surface_wing(field, edge / 3, (int)edge % 3, &a),
                         sn_surface_wing(mesh, edge / 3, (int)edge % 3, &b));
        assert_vec3_near(a, b, 0);
    }
}

int main(void)
{
    heap = sn_heap_create(SN_HEAP_DEFAULT_LIMIT, NULL);
    return RUN_TESTS(cmocka_unit_test(mass_properties_agree_with_a_sum_over_a_grid),
                     cmocka_unit_test(a_turned_lattice_of_points_gives_a_hull_with_six_faces),
                     cmocka_unit_test(a_hull_is_closed_and_holds_its_cloud),
                     cmocka_unit_test(a_prism_has_the_volume_of_its_polygon),
                     cmocka_unit_test(bad_shapes_are_refused_by_their_cause),
                     cmocka_unit_test(triangles_without_area_are_dropped),
                     cmocka_unit_test(a_height_field_and_its_mesh_agree_on_neighbours));
}

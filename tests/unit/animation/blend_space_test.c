#include "animation/blend_space.h"
#include "support/test.h"

typedef struct layout {
    sn_space_point points[SN_MAX_BLEND_CLIPS];
    uint8_t triangles[2 * SN_MAX_BLEND_CLIPS][3];
    sn_blend_space space;
} layout;

static void build(layout *self, int count)
{
    self->space = (sn_blend_space){self->points, count, .triangles = self->triangles};
    assert_true(sn_blend_space_build(&self->space, NULL));
}

// Fills in every point's weight, and returns the place that they average to.
static sn_vec3 weigh(const layout *self, sn_vec3 place, float weights[SN_MAX_BLEND_CLIPS])
{
    sn_blend_share shares[SN_MAX_BLEND_SHARES];
    int count = sn_blend_space_weigh(&self->space, place.x, place.y, shares);
    sn_vec3 mean = SN_VEC3_ZERO;
    for (int i = 0; i < SN_MAX_BLEND_CLIPS; i++)
        weights[i] = 0;
    for (int i = 0; i < count; i++) {
        sn_space_point point = self->points[shares[i].point];
        assert_true(shares[i].weight > 0);
        weights[shares[i].point] = shares[i].weight;
        mean = sn_vec3_add_scaled(mean, sn_v3(point.x, point.y, 1), shares[i].weight);
    }
    assert_near(mean.z, 1, 1e-6);
    return sn_v3(mean.x, mean.y, 0);
}

static sn_vec3 place_of(const layout *self, int point)
{
    return sn_v3(self->points[point].x, self->points[point].y, 0);
}

// Any mix of the points is inside their hull, so its weights must lead back to it.
static void check_interpolates(const layout *self, sn_random *random)
{
    float weights[SN_MAX_BLEND_CLIPS];
    int count = self->space.point_count;
    for (int i = 0; i < count; i++) {
        weigh(self, place_of(self, i), weights);
        assert_near(weights[i], 1, 1e-5);
    }
    for (int i = 0; i < 200; i++) {
        sn_vec3 place = place_of(self, sn_random_index(random, count));
        for (int k = 0; k < 2; k++) {
            sn_vec3 other = place_of(self, sn_random_index(random, count));
            place = sn_vec3_lerp(place, other, sn_random_range(random, 0, 1));
        }
        assert_vec3_near(weigh(self, place, weights), place, 1e-5);
    }
}

TEST(scattered_points_reproduce_every_place_inside_their_hull)
{
    sn_random random = {1};
    for (int count = 2; count <= SN_MAX_BLEND_CLIPS; count += 1 + count / 8) {
        layout self;
        for (int i = 0; i < count; i++) {
            sn_vec3 place = sn_random_vec3(&random, 3);
            self.points[i] = (sn_space_point){place.x, place.y};
        }
        build(&self, count);
        check_interpolates(&self, &random);
    }
}

TEST(rings_of_directions_have_no_gaps_or_jumps_inside_or_out)
{
    sn_random random = {2};
    for (int variant = 0; variant < 4; variant++) {
        layout self;
        int count = 0;
        for (int i = 0; i < (variant < 2 ? 8 : 16); i++) {
            float radius = i < 8 ? 2 : 1, angle = (float)i * SN_PI / 4;
            self.points[count++] = (sn_space_point){radius * sn_cosf(angle), radius * sn_sinf(angle)};
        }
        if (variant % 2)
            self.points[count++] = (sn_space_point){0, 0};
        build(&self, count);
        check_interpolates(&self, &random);
        float before[SN_MAX_BLEND_CLIPS], now[SN_MAX_BLEND_CLIPS];
        weigh(&self, SN_VEC3_ZERO, before);
        for (int step = 1; step < 10000; step++) {
            float radius = (float)step * 3e-4f, angle = (float)step * 3e-3f;
            weigh(&self, sn_v3(radius * sn_cosf(angle), radius * sn_sinf(angle), 0), now);
            for (int i = 0; i < count; i++) {
                assert_near(now[i], before[i], 0.03);
                before[i] = now[i];
            }
        }
    }
}

TEST(a_full_grid_is_bilinear_and_clamps_at_its_edges)
{
    layout self = {{{4, 1}, {0, 0}, {1, 0}, {0, 1}, {4, 0}, {1, 1}}};
    build(&self, 6);
    float weights[SN_MAX_BLEND_CLIPS];
    weigh(&self, sn_v3(2, 0.25f, 0), weights);
    const double expected[] = {0, 2.0 / 3 * 0.75, 1.0 / 3 * 0.75, 0, 2.0 / 3 * 0.25, 1.0 / 3 * 0.25};
    for (int i = 0; i < 6; i++)
        assert_near(weights[i], expected[i], 1e-6);
    assert_vec3_near(weigh(&self, sn_v3(9, 0.5f, 0), weights), sn_v3(4, 0.5f, 0), 1e-6);
}

TEST(points_on_a_slanted_line_blend_along_it)
{
    layout self = {{{2, -2}, {0, 0}, {1, -1}}};
    build(&self, 3);
    float weights[SN_MAX_BLEND_CLIPS];
    assert_vec3_near(weigh(&self, sn_v3(2, -1, 0), weights), sn_v3(1.5f, -1.5f, 0), 1e-6);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(scattered_points_reproduce_every_place_inside_their_hull),
                     cmocka_unit_test(rings_of_directions_have_no_gaps_or_jumps_inside_or_out),
                     cmocka_unit_test(a_full_grid_is_bilinear_and_clamps_at_its_edges),
                     cmocka_unit_test(points_on_a_slanted_line_blend_along_it));
}

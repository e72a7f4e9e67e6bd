#include "character/controller/half_spaces.h"
#include "support/test.h"

enum { MOST_SPACES = 6 };

// Dykstra's projections, which are slow and converge on the same point.
static sn_vec3 project_in_turn(const sn_half_space *spaces, int count)
{
    sn_vec3 point = SN_VEC3_ZERO;
    float pushes[MOST_SPACES] = {0};
    for (int step = 0; step < 3000 * count; step++) {
        const sn_half_space *space = &spaces[step % count];
        float push = sn_maxf(space->depth - sn_vec3_dot(space->normal, point), -pushes[step % count]);
        pushes[step % count] += push;
        point = sn_vec3_add_scaled(point, space->normal, push);
    }
    return point;
}

TEST(the_nearest_point_is_the_one_that_projections_converge_on)
{
    sn_random random = {1};
    for (int trial = 0; trial < 300; trial++) {
        sn_half_space spaces[MOST_SPACES];
        sn_vec3 inside = sn_random_vec3(&random, 1), found;
        int count = 1 + trial % MOST_SPACES;
        for (int i = 0; i < count; i++) {
            sn_vec3 normal = sn_random_direction(&random);
            spaces[i] =
                (sn_half_space){normal, sn_vec3_dot(normal, inside) - sn_random_range(&random, 0.05f, 0.3f)};
        }
        assert_true(sn_nearest_in_half_spaces(spaces, count, &found));
        assert_vec3_near(found, project_in_turn(spaces, count), 1e-3);
    }
}

TEST(walls_that_leave_no_gap_have_no_answer)
{
    const sn_half_space spaces[] = {{{1, 0, 0}, 0.1f}, {{-1, 0, 0}, 0.1f}};
    sn_vec3 found;
    assert_false(sn_nearest_in_half_spaces(spaces, 2, &found));
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(the_nearest_point_is_the_one_that_projections_converge_on),
                     cmocka_unit_test(walls_that_leave_no_gap_have_no_answer));
}

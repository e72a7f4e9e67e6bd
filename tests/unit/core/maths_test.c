#include "support/test.h"

TEST(own_functions_agree_with_the_c_library)
{
    sn_random random = {1};
    for (int i = 0; i < 20000; i++) {
        double x = sn_random_range(&random, -100, 100), y = sn_random_range(&random, -3, 3),
               positive = fabs(x) + 1e-9;
        assert_near(sn_sin(x), sin(x), 1e-15);
        assert_near(sn_cos(x), cos(x), 1e-15);
        assert_near(sn_atan2(y, x), atan2(y, x), 2e-15);
        assert_near(sn_asin(y / 3), asin(y / 3), 2e-15);
        assert_near(sn_exp(x) / exp(x), 1, 2e-15);
        assert_near(sn_log(positive), log(positive), 4e-15);
        assert_near(sn_pow(positive, y) / pow(positive, y), 1, 1e-14);
    }
    assert_near(sn_pow(2, 10), 1024, 0);
    assert_near(sn_pow(-3, 3), -27, 0);
}

static sn_quat about(int axis, float angle)
{
    return sn_quat_axis_angle(sn_v3(axis == 0, axis == 1, axis == 2), angle);
}

TEST(euler_angles_go_both_ways_in_all_twelve_orders_and_at_gimbal_lock)
{
    static const char *const names[] = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx",
                                        "xyx", "xzx", "yxy", "yzy", "zxz", "zyz"};
    sn_random random = {2};
    for (int trial = 0; trial < 12 * 200; trial++) {
        sn_euler_order order;
        assert_true(sn_euler_order_parse(names[trial % 12], &order));
        sn_vec3 angles = sn_random_vec3(&random, SN_PI);
        int kind = trial / 12 % 4;
        if (kind < 2)
            angles.y = order.first == order.third ? (float)kind * SN_PI : ((float)kind - 0.5f) * SN_PI;
        sn_quat expected =
            sn_quat_mul(sn_quat_mul(about(order.first, angles.x), about(order.second, angles.y)),
                        about(order.third, angles.z));
        assert_quat_near(sn_quat_from_euler(angles, order), expected, 1e-6);
        sn_vec3 back = sn_quat_to_euler(expected, order);
        assert_quat_near(sn_quat_from_euler(back, order), expected, 1e-5);
        if (kind < 2)
            assert_near(back.z, 0, 0);
    }
}

TEST(slerp_takes_the_short_way_at_an_even_rate_whatever_the_signs)
{
    sn_random random = {3};
    for (int trial = 0; trial < 4000; trial++) {
        sn_quat from = sn_random_rotation(&random);
        sn_vec3 axis = sn_random_direction(&random);
        float angle = sn_random_range(&random, 0, trial % 4 < 2 ? 3.1f : 1e-3f),
              t = sn_random_range(&random, 0, 1);
        sn_quat to = sn_quat_scale(sn_quat_mul(sn_quat_axis_angle(axis, angle), from), trial % 2 ? -1 : 1);
        assert_quat_near(sn_quat_slerp(from, to, t), sn_quat_mul(sn_quat_axis_angle(axis, angle * t), from),
                         2e-6);
    }
}

TEST(the_turn_between_directions_works_for_tiny_and_opposite_ones)
{
    sn_random random = {4};
    for (int trial = 0; trial < 900; trial++) {
        sn_vec3 from = sn_random_direction(&random),
                nudge = sn_random_vec3(&random, trial % 3 == 0 ? 2 : 1e-3f);
        sn_vec3 to = trial % 3 == 2 ? sn_vec3_negate(from) : sn_vec3_normalize(sn_vec3_add(from, nudge));
        assert_vec3_near(sn_quat_rotate(sn_quat_between(from, to), from), to, 1e-5);
        assert_vec3_near(sn_quat_rotate(sn_quat_look(to, SN_VEC3_Y), SN_VEC3_Z), to, 1e-5);
    }
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(own_functions_agree_with_the_c_library),
                     cmocka_unit_test(euler_angles_go_both_ways_in_all_twelve_orders_and_at_gimbal_lock),
                     cmocka_unit_test(slerp_takes_the_short_way_at_an_even_rate_whatever_the_signs),
                     cmocka_unit_test(the_turn_between_directions_works_for_tiny_and_opposite_ones));
}

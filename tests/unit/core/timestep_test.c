#include <sinew/core/timestep.h>

#include "support/test.h"

TEST(ticks_keep_time_at_any_frame_rate_and_time_scale)
{
    static const double rates[] = {10, 30, 59.94, 60, 144, 1000};
    for (int i = 0; i < 2 * SN_COUNT_OF(rates); i++) {
        sn_timestep timestep = sn_default_timestep();
        timestep.time_scale = i % 2 ? 0.25 : 1;
        int ticks = 0;
        for (int frame = 0; frame < 5000; frame++)
            ticks += sn_timestep_advance(&timestep, 1 / rates[i / 2]);
        assert_near(ticks + (double)sn_timestep_fraction(&timestep),
                    5000 / rates[i / 2] * 60 * timestep.time_scale, 1e-3);
    }
}

TEST(a_stall_is_dropped_and_a_pause_runs_nothing)
{
    sn_timestep timestep = sn_default_timestep();
    assert_int_equal(sn_timestep_advance(&timestep, 10), 8);
    assert_int_equal(sn_timestep_advance(&timestep, 1.0 / 60), 1);
    timestep.paused = true;
    assert_int_equal(sn_timestep_advance(&timestep, 1), 0);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(ticks_keep_time_at_any_frame_rate_and_time_scale),
                     cmocka_unit_test(a_stall_is_dropped_and_a_pause_runs_nothing));
}

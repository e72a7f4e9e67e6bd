#include "support/test.h"

#include <sinew/core/timestep.h>

#include "simulation/controls.h"
#include "simulation/input_state.h"

#include <string.h>

static sn_heap *heap;
static sn_input *input;

static int set_up(void **state)
{
    (void)state;
    heap = sn_heap_create(1 << 20, NULL);
    input = sn_input_create(heap);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    sn_heap_destroy(heap);
    return 0;
}

static void send(sn_input_event_type type, const char *name, float x, float y)
{
    sn_input_event event = {.type = (uint8_t)type, .control = sn_control_find(name), .x = x, .y = y};
    assert_true(sn_input_queue(input, &event, NULL));
}

static sn_input_reading read_input(const char *name)
{
    sn_input_reading reading;
    assert_true(sn_input_read(input, name, &reading, NULL));
    return reading;
}

static void bind(const char *action, const char *first, const char *second)
{
    assert_true(sn_input_bind(input, action, (const char *const[]){first, second}, 2, NULL));
}

// Sends taps of 5 ms, `gap_ms` apart, to a game that ticks at 30 Hz.
static void count_taps(double frame_rate, int gap_ms)
{
    sn_timestep timestep = sn_default_timestep();
    timestep.tick_rate = 30;
    int sent = 0, presses = 0, releases = 0;
    for (int frame = 1; frame <= 25 * frame_rate; frame++) {
        for (; sent < 200; sent++) {
            int due_ms = sent / 2 * gap_ms + sent % 2 * 5;
            if (due_ms > frame * 1000 / frame_rate)
                break;
            send(sent % 2 ? SN_INPUT_RELEASE : SN_INPUT_PRESS, "space", 0, 0);
        }
        for (int ticks = sn_timestep_advance(&timestep, 1 / frame_rate); ticks > 0; ticks--) {
            sn_input_latch(input);
            presses += read_input("jump").pressed;
            releases += read_input("jump").released;
        }
    }
    assert_int_equal(presses, 100);
    assert_int_equal(releases, 100);
}

TEST(every_tap_is_seen_by_exactly_one_tick_at_any_frame_rate)
{
    bind("jump", "space", "pad:a");
    count_taps(120, 200);
    count_taps(10, 200);
    count_taps(10, 10); // three taps to a tick
}

TEST(an_action_is_down_while_any_source_is)
{
    bind("jump", "space", "pad:a");
    send(SN_INPUT_PRESS, "space", 0, 0);
    sn_input_latch(input);
    assert_true(read_input("jump").pressed);
    send(SN_INPUT_PRESS, "pad2:a", 0, 0);
    sn_input_latch(input);
    assert_false(read_input("jump").pressed);
    assert_false(read_input("pad1:a").down);
    send(SN_INPUT_RELEASE, "space", 0, 0);
    sn_input_latch(input);
    assert_true(read_input("jump").down && !read_input("jump").released);
    send(SN_INPUT_RELEASE, "pad2:a", 0, 0);
    sn_input_latch(input);
    assert_true(!read_input("jump").down && read_input("jump").released);
}

TEST(a_vector_is_never_longer_than_one)
{
    bind("move", "wasd", "pad:left_stick");
    send(SN_INPUT_PRESS, "w", 0, 0);
    send(SN_INPUT_PRESS, "a", 0, 0);
    sn_input_latch(input);
    assert_near(read_input("move").vector.x, -sqrt(0.5), 1e-6);
    assert_near(read_input("move").vector.y, sqrt(0.5), 1e-6);

    sn_random random = {1};
    for (int i = 0; i < 1000; i++) {
        sn_vec3 stick = sn_random_vec3(&random, 1);
        send(SN_INPUT_AXIS, "pad1:left_stick", stick.x, stick.y);
        sn_input_latch(input);
        sn_input_vector v = read_input("move").vector;
        assert_at_most((double)v.x * v.x + (double)v.y * v.y, 1);
    }
}

TEST(a_stick_rises_from_zero_at_the_dead_zone)
{
    const float travel[] = {0.19f, 0.6f, 1}, expected[] = {0, 0.5f, 1};
    for (int i = 0; i < 3; i++) {
        send(SN_INPUT_AXIS, "pad1:right_stick", 0.6f * travel[i], -0.8f * travel[i]);
        sn_input_latch(input);
        assert_near(read_input("pad:right_stick").vector.x, 0.6f * expected[i], 1e-6);
        assert_near(read_input("pad:right_stick").vector.y, -0.8f * expected[i], 1e-6);
    }
}

TEST(losing_focus_releases_the_players_keys_but_not_a_scripts)
{
    send(SN_INPUT_PRESS, "w", 0, 0);
    send(SN_INPUT_PRESS, "mouse:left", 0, 0);
    assert_true(sn_input_inject(input, SN_INPUT_PRESS, "d", (sn_input_vector){0, 0}, NULL));
    sn_input_latch(input);
    send(SN_INPUT_FOCUS_LOST, "", 0, 0);
    sn_input_latch(input);
    assert_true(read_input("w").released && read_input("mouse:left").released);
    assert_true(read_input("d").down);
}

TEST(unplugging_a_controller_releases_only_its_buttons)
{
    send(SN_INPUT_PRESS, "pad1:a", 0, 0);
    send(SN_INPUT_PRESS, "pad2:b", 0, 0);
    sn_input_latch(input);
    assert_true(sn_input_queue(input, &(sn_input_event){.type = SN_INPUT_PAD, .control = 2}, NULL));
    sn_input_latch(input);
    assert_true(read_input("pad:a").down && read_input("pad:b").released);
}

TEST(every_name_leads_back_to_its_control)
{
    int named = 0;
    char name[SN_CONTROL_NAME_SIZE];
    for (int control = 0; control < SN_CONTROL_COUNT; control++) {
        if (sn_control_name((sn_control)control, name)) {
            assert_int_equal(sn_control_find(name), control);
            named++;
        }
    }
    assert_at_least(named, 104 + 5 + 5 * 25);
}

TEST(a_wrong_name_gets_a_hint_and_changes_nothing)
{
    sn_error error;
    bind("jump", "space", "pad:a");
    assert_false(sn_input_bind(input, "jump", (const char *const[]){"x", "spcae"}, 2, &error));
    assert_contains(error.message, "did you mean \"space\"");
    assert_false(sn_input_bind(input, "jump", (const char *const[]){"lshift"}, 1, &error));
    assert_contains(error.message, "did you mean \"left_shift\"");
    send(SN_INPUT_PRESS, "space", 0, 0);
    sn_input_latch(input);
    assert_true(read_input("jump").down);
    assert_false(sn_input_read(input, "jmup", &(sn_input_reading){0}, &error));
    assert_contains(error.message, "did you mean \"jump\"");
}

TEST(an_action_that_is_unbound_is_unknown_and_the_others_stay)
{
    bind("jump", "space", "pad:a");
    bind("fire", "f", "pad:b");
    sn_input_unbind(input, "jump");
    send(SN_INPUT_PRESS, "f", 0, 0);
    sn_input_latch(input);
    sn_input_reading reading;
    assert_false(sn_input_read(input, "jump", &reading, NULL));
    assert_true(read_input("fire").pressed);
}

TEST(a_dead_zone_out_of_range_is_refused)
{
    assert_true(sn_input_set_dead_zone(input, 0.5f, NULL));
    assert_false(sn_input_set_dead_zone(input, 1, NULL));
    assert_near(sn_input_dead_zone(input), 0.5, 0);
}

#define WITH_INPUT(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    return RUN_TESTS(
        WITH_INPUT(every_tap_is_seen_by_exactly_one_tick_at_any_frame_rate),
        WITH_INPUT(an_action_is_down_while_any_source_is), WITH_INPUT(a_vector_is_never_longer_than_one),
        WITH_INPUT(a_stick_rises_from_zero_at_the_dead_zone),
        WITH_INPUT(losing_focus_releases_the_players_keys_but_not_a_scripts),
        WITH_INPUT(unplugging_a_controller_releases_only_its_buttons),
        WITH_INPUT(an_action_that_is_unbound_is_unknown_and_the_others_stay),
        WITH_INPUT(a_dead_zone_out_of_range_is_refused), WITH_INPUT(every_name_leads_back_to_its_control),
        WITH_INPUT(a_wrong_name_gets_a_hint_and_changes_nothing));
}

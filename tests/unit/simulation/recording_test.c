#include "support/test.h"

#include "simulation/recording.h"

#include <sinew/simulation/simulation.h>

#include <string.h>

enum { MOMENTS = 12 };

static void play_moment(sn_journal *journal, sn_recorder *recorder, uint64_t moment, sn_random *random)
{
    sn_journal_cut(journal, moment);
    sn_journal_begin(journal, moment);
    for (int i = sn_random_index(random, 3); i > 0; i--) {
        sn_input_event event = {.type = SN_INPUT_AXIS, .injected = true, .text = "move"};
        event.x = sn_random_range(random, -1, 1);
        sn_journal_add_input(journal, moment, &event);
    }
    if (moment % 4 == 0)
        sn_journal_add_value(journal, moment, "storage:best", "12", 2);
    if (moment % 5 == 0)
        sn_journal_add_pull(journal, moment, &(sn_pull){.body = {3, 1}, .target = {1, 2, 3}});
    if (moment % 3 == 0)
        sn_journal_add_tuning(journal, moment, &(sn_tuning){"tint", {SN_TUNED_RGB, {1, 0.5, 0}}});
    sn_journal_set_digest(journal, moment, sn_digest_of(sn_random_bits(random)));
    sn_recorder_add(recorder, journal, moment);
}

// Plays, rewinds, and plays on differently.
static sn_writer record(sn_journal *journal)
{
    sn_recorder recorder = {0};
    sn_random random = {5};
    sn_recorder_start(&recorder, 77, (const char *const[]){"level 2", ""}, 2);
    for (uint64_t moment = 0; moment < MOMENTS + 3; moment++)
        play_moment(journal, &recorder, moment, &random);
    for (uint64_t moment = 6; moment < MOMENTS; moment++)
        play_moment(journal, &recorder, moment, &random);
    sn_recorder_finish(&recorder);
    return recorder.pending;
}

static void assert_same_moment(const sn_journal *a, const sn_journal *b, uint64_t moment)
{
    size_t count_a, count_b;
    const sn_journal_entry *of_a = sn_journal_entries(a, moment, &count_a);
    const sn_journal_entry *of_b = sn_journal_entries(b, moment, &count_b);
    assert_int_equal(count_a, count_b);
    assert_int_equal(sn_journal_digest(a, moment), sn_journal_digest(b, moment));
    for (size_t i = 0; i < count_a; i++) {
        assert_int_equal(of_a[i].kind, of_b[i].kind);
        assert_int_equal(of_a[i].size, of_b[i].size);
        assert_memory_equal(sn_journal_stored(a, &of_a[i]).data, sn_journal_stored(b, &of_b[i]).data,
                            of_a[i].size);
    }
}

TEST(a_recording_holds_the_timeline_that_was_played_last)
{
    sn_journal journal = {0};
    sn_writer file = record(&journal);
    sn_recording recording;
    assert_true(sn_recording_read(&recording, file.data, file.size, NULL));
    assert_true(recording.finished);
    assert_int_equal(recording.simulation_version, SN_SIMULATION_VERSION);
    assert_int_equal(recording.seed, 77);
    assert_int_equal(recording.argument_count, 2);
    assert_string_equal(recording.arguments[0], "level 2");
    assert_int_equal(sn_journal_length(&recording.journal), MOMENTS);
    for (uint64_t moment = 0; moment < MOMENTS; moment++)
        assert_same_moment(&journal, &recording.journal, moment);
    sn_recording_free(&recording);
    sn_writer_free(&file);
    sn_journal_free(&journal);
}

TEST(every_beginning_of_a_recording_is_usable_once_the_game_has_loaded)
{
    sn_journal journal = {0};
    sn_writer file = record(&journal);
    bool loaded = false;
    for (size_t size = 0; size < file.size; size++) {
        sn_recording recording;
        bool read = sn_recording_read(&recording, file.data, size, NULL);
        assert_true(read || !loaded);
        loaded = read;
        if (read) {
            assert_false(recording.finished);
            assert_same_moment(&journal, &recording.journal, 0);
            sn_recording_free(&recording);
        }
    }
    assert_true(loaded);
    sn_writer_free(&file);
    sn_journal_free(&journal);
}

TEST(no_flipped_bit_goes_unnoticed)
{
    sn_journal journal = {0};
    sn_writer file = record(&journal);
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        sn_recording recording;
        file.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        if (sn_recording_read(&recording, file.data, file.size, NULL)) {
            // Only the length of the closing record can be mistaken for a cut, which loses no tick.
            assert_int_equal(bit / 8, file.size - 8);
            assert_false(recording.finished);
            sn_recording_free(&recording);
        }
        file.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    sn_writer_free(&file);
    sn_journal_free(&journal);
}

TEST(values_come_back_once_each_in_the_order_asked)
{
    sn_journal journal = {0};
    sn_reader value;
    sn_journal_begin(&journal, 0);
    sn_journal_begin(&journal, 1);
    sn_journal_add_value(&journal, 1, "a", "later", 5);
    sn_journal_add_value(&journal, 0, "a", "1", 1);
    sn_journal_add_value(&journal, 0, "a", "2", 1);
    assert_false(sn_journal_recall(&journal, 0, "a", &value));
    sn_journal_begin(&journal, 0);
    assert_false(sn_journal_recall(&journal, 0, "b", &value));
    assert_true(sn_journal_recall(&journal, 0, "a", &value) && value.data[0] == '1');
    assert_true(sn_journal_recall(&journal, 0, "a", &value) && value.data[0] == '2');
    assert_false(sn_journal_recall(&journal, 0, "a", &value));
    sn_journal_free(&journal);
}

TEST(malformed_entries_are_refused)
{
    sn_journal journal = {0};
    const uint8_t no_such_control[] = {SN_INPUT_PRESS, 0xff, 0x7f};
    const uint8_t no_such_pad[] = {SN_INPUT_PAD, 9, 0, 0, 0, 0, 0, 0, 0, 0};
    const uint8_t not_a_number[] = {SN_INPUT_MOTION, 0, 0, 0, 0xc0, 0x7f, 0, 0, 0, 0};
    assert_false(sn_journal_add_stored(&journal, 0, SN_ENTRY_INPUT, (sn_reader){no_such_control, 3}));
    assert_false(sn_journal_add_stored(&journal, 0, SN_ENTRY_INPUT, (sn_reader){no_such_pad, 10}));
    assert_false(sn_journal_add_stored(&journal, 0, SN_ENTRY_INPUT, (sn_reader){not_a_number, 10}));
    assert_false(sn_journal_add_stored(&journal, 0, SN_ENTRY_PULL, (sn_reader){not_a_number, 10}));
    assert_false(sn_journal_add_stored(&journal, 0, SN_ENTRY_VALUE, (sn_reader){(const uint8_t *)"key", 3}));
    assert_int_equal(journal.entries.size, 0);
}

TEST(a_malformed_tuning_is_refused)
{
    static const struct {
        const char *bytes;
        size_t size;
    } MALFORMED[] = {
        {"\0\0", 2},                       // no name
        {"a", 1},                          // a name with no end
        {"a\0\5", 3},                      // no such kind
        {"a\0\1\0", 4},                    // a number cut short
        {"a\0\0\0", 4},                    // a byte too many
        {"a\0\1\0\0\0\0\0\0\xf8\x7f", 11}, // not a number
        {"a\0\2\0\0\0\0\0\0\0\x40", 11},   // a boolean of 2
    };
    sn_journal journal = {0};
    for (size_t i = 0; i < sizeof MALFORMED / sizeof *MALFORMED; i++) {
        sn_reader stored = {(const uint8_t *)MALFORMED[i].bytes, MALFORMED[i].size};
        assert_false(sn_journal_add_stored(&journal, 0, SN_ENTRY_TUNING, stored));
    }
    assert_true(
        sn_journal_add_stored(&journal, 0, SN_ENTRY_TUNING, (sn_reader){(const uint8_t *)"a\0\0", 3}));
    sn_journal_free(&journal);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(a_recording_holds_the_timeline_that_was_played_last),
                     cmocka_unit_test(every_beginning_of_a_recording_is_usable_once_the_game_has_loaded),
                     cmocka_unit_test(no_flipped_bit_goes_unnoticed),
                     cmocka_unit_test(values_come_back_once_each_in_the_order_asked),
                     cmocka_unit_test(malformed_entries_are_refused),
                     cmocka_unit_test(a_malformed_tuning_is_refused));
}

#include "support/test.h"

#include "core/array.h"
#include "render/overlays/tools.h"

#include <stdio.h>
#include <string.h>

static sn_overlays *open_console(void)
{
    sn_overlays *overlays = sn_overlays_create();
    sn_overlays_show(overlays, SN_OVERLAY_CONSOLE, true);
    return overlays;
}

static void press(sn_overlays *overlays, const char *name)
{
    assert_true(sn_overlays_key(overlays, &(sn_key){name}));
}

static void assert_entered(sn_overlays *overlays, const char *expected)
{
    char text[SN_CONSOLE_LINE_SIZE];
    press(overlays, "return");
    assert_int_equal(sn_overlays_take_wish(overlays, text), SN_CONSOLE_RUN);
    assert_string_equal(text, expected);
}

// The oracle keeps the line as a list of whole characters.
TEST(editing_moves_and_deletes_whole_characters)
{
    static const char *const CHARACTERS[] = {"a", "é", "✓", "😀"};
    static const char *const KEYS[] = {"left", "right", "backspace", "delete"};
    enum { STEPS = 600 };
    sn_overlays *overlays = open_console();
    sn_random random = {7};
    const char *line[STEPS + 1];
    int length = 0, cursor = 0;
    for (int step = 0; step < STEPS; step++) {
        int choice = sn_random_index(&random, 8);
        if (choice >= SN_COUNT_OF(KEYS)) {
            memmove(line + cursor + 1, line + cursor, (size_t)(length++ - cursor) * sizeof *line);
            sn_overlays_type(overlays, line[cursor++] = CHARACTERS[choice - SN_COUNT_OF(KEYS)]);
            continue;
        }
        press(overlays, KEYS[choice]);
        bool goes_back = choice % 2 == 0, deletes = choice >= 2;
        if (cursor == (goes_back ? 0 : length))
            continue;
        cursor += goes_back ? -1 : !deletes;
        if (deletes)
            memmove(line + cursor, line + cursor + 1, (size_t)(--length - cursor) * sizeof *line);
    }
    char expected[SN_CONSOLE_LINE_SIZE] = "";
    for (int i = 0; i < length; i++)
        snprintf(expected + strlen(expected), 5, "%s", line[i]);
    assert_at_least(length, 50);
    assert_entered(overlays, expected);
    sn_overlays_destroy(overlays);
}

TEST(text_that_is_too_long_or_not_utf8_leaves_the_line_alone)
{
    static char pasted[SN_CONSOLE_LINE_SIZE];
    memset(pasted, 'x', sizeof pasted - 1);
    sn_overlays *overlays = open_console();
    sn_overlays_type(overlays, "a");
    sn_overlays_type(overlays, pasted);
    sn_overlays_type(overlays, "\xff");
    assert_entered(overlays, "a");
    sn_overlays_type(overlays, pasted);
    assert_entered(overlays, pasted);
    sn_overlays_destroy(overlays);
}

TEST(history_keeps_the_latest_lines_once_each)
{
    sn_overlays *overlays = open_console();
    for (int i = 0; i < 2 * (SN_HISTORY_LINES + 50); i++) {
        char line[16];
        snprintf(line, sizeof line, "%d", i / 2);
        sn_overlays_type(overlays, line);
        assert_entered(overlays, line);
    }
    for (int i = 0; i < 2 * SN_HISTORY_LINES; i++)
        press(overlays, "up");
    press(overlays, "down");
    assert_entered(overlays, "51");
    sn_overlays_destroy(overlays);
}

TEST(completion_adds_what_all_choices_share_in_whole_characters)
{
    sn_overlays *overlays = open_console();
    sn_overlays_type(overlays, ":tune g");
    sn_overlays_complete(overlays, strlen(":tune "), "gravité\ngravitè\n");
    assert_entered(overlays, ":tune gravit");
    sn_overlays_destroy(overlays);
}

TEST(the_scrollback_keeps_the_latest_whole_lines)
{
    static sn_scrollback lines;
    char line[16];
    for (int i = 0; i < 100000; i++)
        sn_scrollback_add(&lines, SN_TEXT_OUTPUT, line, (size_t)snprintf(line, sizeof line, "é%06d\n", i));
    assert_int_equal(lines.size % strlen(line), 0);
    assert_memory_equal(lines.text + lines.size - strlen(line), line, strlen(line));
    int count = (int)(lines.size / strlen(line));
    assert_int_equal(sn_row_count(lines.text, lines.size, 7), count);
    assert_int_equal(sn_row_count(lines.text, lines.size, 3), 3 * count);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(editing_moves_and_deletes_whole_characters),
                     cmocka_unit_test(text_that_is_too_long_or_not_utf8_leaves_the_line_alone),
                     cmocka_unit_test(history_keeps_the_latest_lines_once_each),
                     cmocka_unit_test(completion_adds_what_all_choices_share_in_whole_characters),
                     cmocka_unit_test(the_scrollback_keeps_the_latest_whole_lines));
}

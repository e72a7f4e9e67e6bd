#include "render/overlays/line_editor.h"

#include "core/array.h"
#include "core/assert.h"

#include <ctype.h>
#include <string.h>

typedef enum place { PREVIOUS_CHARACTER, NEXT_CHARACTER, PREVIOUS_WORD, NEXT_WORD, START, END } place;

// The keys of text fields, and those of shells.
static const struct {
    const char *name;
    bool control, deletes;
    place to;
} KEYS[] = {
    {"left", .to = PREVIOUS_CHARACTER},
    {"right", .to = NEXT_CHARACTER},
    {"home", .to = START},
    {"end", .to = END},
    {"left", .control = true, .to = PREVIOUS_WORD},
    {"right", .control = true, .to = NEXT_WORD},
    {"a", .control = true, .to = START},
    {"e", .control = true, .to = END},
    {"backspace", .deletes = true, .to = PREVIOUS_CHARACTER},
    {"delete", .deletes = true, .to = NEXT_CHARACTER},
    {"backspace", .control = true, .deletes = true, .to = PREVIOUS_WORD},
    {"delete", .control = true, .deletes = true, .to = NEXT_WORD},
    {"w", .control = true, .deletes = true, .to = PREVIOUS_WORD},
    {"u", .control = true, .deletes = true, .to = START},
    {"k", .control = true, .deletes = true, .to = END},
};

static bool is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static bool is_in_word(char byte)
{
    return (byte & 0x80) || byte == '_' || isalnum((unsigned char)byte);
}

static size_t find(const sn_line_editor *editor, place wanted)
{
    const char *text = editor->text;
    size_t at = editor->cursor;
    switch (wanted) {
    case PREVIOUS_CHARACTER:
        while (at > 0 && is_continuation(text[--at]))
            continue;
        return at;
    case NEXT_CHARACTER:
        while (text[at] && is_continuation(text[++at]))
            continue;
        return at;
    case PREVIOUS_WORD:
        while (at > 0 && !is_in_word(text[at - 1]))
            at--;
        while (at > 0 && is_in_word(text[at - 1]))
            at--;
        return at;
    case NEXT_WORD:
        while (text[at] && !is_in_word(text[at]))
            at++;
        while (is_in_word(text[at]))
            at++;
        return at;
    default:
        return wanted == START ? 0 : strlen(text);
    }
}

bool sn_line_replace(sn_line_editor *editor, size_t from, const char *text, size_t length)
{
    SN_ASSERT(from <= editor->cursor && editor->cursor <= strlen(editor->text));
    size_t tail = strlen(editor->text + editor->cursor) + 1;
    if (from + length + tail > sizeof editor->text)
        return false;
    memmove(editor->text + from + length, editor->text + editor->cursor, tail);
    memcpy(editor->text + from, text, length);
    editor->cursor = from + length;
    return true;
}

static char *earlier_line(sn_line_editor *editor, int steps_back)
{
    return steps_back == 0 ? editor->draft
                           : editor->history[(editor->history_count - steps_back) % SN_HISTORY_LINES];
}

static void recall(sn_line_editor *editor, int steps_back)
{
    if (steps_back < 0 || steps_back > sn_mini(editor->history_count, SN_HISTORY_LINES))
        return;
    if (editor->steps_back == 0)
        memcpy(editor->draft, editor->text, sizeof editor->text);
    memcpy(editor->text, earlier_line(editor, steps_back), sizeof editor->text);
    editor->steps_back = steps_back;
    editor->cursor = strlen(editor->text);
}

void sn_line_edit(sn_line_editor *editor, const sn_key *key)
{
    if (strcmp(key->name, "up") == 0 || strcmp(key->name, "down") == 0)
        recall(editor, editor->steps_back + (key->name[0] == 'u' ? 1 : -1));
    for (int i = 0; i < SN_COUNT_OF(KEYS); i++) {
        if (strcmp(key->name, KEYS[i].name) != 0 || key->control != KEYS[i].control)
            continue;
        size_t from = editor->cursor, to = find(editor, KEYS[i].to);
        editor->cursor = KEYS[i].deletes && from > to ? from : to;
        if (KEYS[i].deletes)
            sn_line_replace(editor, from < to ? from : to, "", 0);
    }
}

void sn_line_enter(sn_line_editor *editor)
{
    bool is_repeat = editor->history_count > 0 && strcmp(editor->text, earlier_line(editor, 1)) == 0;
    if (editor->text[0] && !is_repeat)
        memcpy(editor->history[editor->history_count++ % SN_HISTORY_LINES], editor->text,
               sizeof editor->text);
    editor->text[0] = '\0';
    editor->cursor = 0;
    editor->steps_back = 0;
}

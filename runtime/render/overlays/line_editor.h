// One line of UTF-8 text with a cursor, and the lines that were entered before it.
#pragma once

#include "render/overlays.h"

enum { SN_HISTORY_LINES = 100 };

// All zero is empty.
typedef struct sn_line_editor {
    char text[SN_CONSOLE_LINE_SIZE];
    size_t cursor; // in bytes, always between two characters

    char history[SN_HISTORY_LINES][SN_CONSOLE_LINE_SIZE]; // by count, modulo the length
    int history_count;
    int steps_back;                   // how far Up has gone
    char draft[SN_CONSOLE_LINE_SIZE]; // the line that Up has put aside
} sn_line_editor;

// Replaces the text between `from` and the cursor. Returns false, changing nothing, if it would not fit.
bool sn_line_replace(sn_line_editor *editor, size_t from, const char *text, size_t length);

// Moves, deletes or recalls. Any other key does nothing.
void sn_line_edit(sn_line_editor *editor, const sn_key *key);

// Adds the line to the history, and empties it.
void sn_line_enter(sn_line_editor *editor);

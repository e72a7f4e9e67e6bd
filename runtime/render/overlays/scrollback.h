// What has been printed lately, and how it falls into rows of a monospaced font.
#pragma once

#include "render/overlays.h"

enum { SN_SCROLLBACK_SIZE = 1 << 17 };

// All zero is empty. When it is full, the older half goes.
typedef struct sn_scrollback {
    char text[SN_SCROLLBACK_SIZE];
    uint8_t roles[SN_SCROLLBACK_SIZE]; // the sn_text_role of each byte
    size_t size;
} sn_scrollback;

// The text may be any bytes. Tabs become spaces. Another role starts a new line.
void sn_scrollback_add(sn_scrollback *lines, sn_text_role role, const char *text, size_t length);

// Returns where the row that starts at `start` ends, and gives where the next one starts.
size_t sn_row_end(const char *text, size_t size, size_t start, int columns, size_t *next);

int sn_row_count(const char *text, size_t size, int columns);

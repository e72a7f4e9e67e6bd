// The terminal that started the process: lines from standard input, and Ctrl-C.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

// Reads standard input. Start from all zero.
typedef struct sn_line_reader {
    char *buffer;
    size_t size, capacity;
    size_t consumed; // by the lines already returned
    bool ended;      // no more bytes will come
} sn_line_reader;

// Returns the next line without its ending, valid until the next call. NULL means that no whole line came
// within `seconds`, that a signal did, or that the input is used up.
char *sn_read_line(sn_line_reader *reader, double seconds);

// True when the input has ended and its last line has been returned.
bool sn_line_reader_finished(const sn_line_reader *reader);
void sn_line_reader_free(sn_line_reader *reader);

bool sn_is_terminal(FILE *stream);

// A signal may cut it short. In a browser it lasts until the next frame, however long was asked, and only
// then does the page draw or hear its player.
void sn_sleep(double seconds);

// From now on a write to a pipe that nobody reads fails, and does not kill.
void sn_survive_broken_pipes(void);

enum { SN_FATAL_INTERRUPTS = 3 };

// From now on Ctrl-C, or a request to terminate, calls `handler` as a signal handler. If the process is
// still there at the third, it is killed.
void sn_on_interrupt(void (*handler)(int count));
bool sn_interrupted(void);

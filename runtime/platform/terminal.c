#include "platform/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 4096, FATAL_INTERRUPTS = 3 };

// A signal handler has no argument to carry these in.
static volatile sig_atomic_t interrupts;
static void (*interrupt_handler)(int count);

static char *take_line(sn_line_reader *reader)
{
    if (reader->consumed == reader->size)
        return NULL;
    char *line = reader->buffer + reader->consumed;
    char *end = memchr(line, '\n', reader->size - reader->consumed);
    if (!end && !reader->ended)
        return NULL;
    reader->consumed = end ? (size_t)(end + 1 - reader->buffer) : reader->size;
    if (!end)
        end = reader->buffer + reader->size;
    if (end > line && end[-1] == '\r')
        end--;
    *end = '\0';
    return line;
}

// Leaves room for one more read and a terminator.
static bool make_room(sn_line_reader *reader)
{
    if (reader->consumed > 0) {
        reader->size -= reader->consumed;
        memmove(reader->buffer, reader->buffer + reader->consumed, reader->size);
        reader->consumed = 0;
    }
    if (reader->capacity - reader->size > READ_SIZE)
        return true;
    size_t capacity = 2 * (reader->capacity + READ_SIZE);
    char *grown = realloc(reader->buffer, capacity);
    if (!grown)
        return false;
    reader->buffer = grown;
    reader->capacity = capacity;
    return true;
}

// Returns false when nothing came in time.
static bool read_more(sn_line_reader *reader, double seconds)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, (int)(seconds * 1000)) <= 0)
        return false;
    if (!make_room(reader)) {
        reader->consumed = reader->size;
        reader->ended = true;
        return false;
    }
    ssize_t count = read(STDIN_FILENO, reader->buffer + reader->size, READ_SIZE);
    if (count > 0)
        reader->size += (size_t)count;
    else if (count == 0 || (errno != EINTR && errno != EAGAIN))
        reader->ended = true;
    return true;
}

char *sn_read_line(sn_line_reader *reader, double seconds)
{
    char *line = take_line(reader);
    while (!line && !reader->ended && read_more(reader, seconds))
        line = take_line(reader);
    return line;
}

bool sn_line_reader_finished(const sn_line_reader *reader)
{
    return reader->ended && reader->consumed == reader->size;
}

void sn_line_reader_free(sn_line_reader *reader)
{
    free(reader->buffer);
    *reader = (sn_line_reader){0};
}

bool sn_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

void sn_sleep(double seconds)
{
    if (seconds > 0)
        poll(NULL, 0, (int)(seconds * 1000));
}

void sn_survive_file_size_limit(void)
{
    signal(SIGXFSZ, SIG_IGN);
}

static void on_signal(int number)
{
    interrupts = interrupts + 1;
    if (interrupts >= FATAL_INTERRUPTS) {
        signal(number, SIG_DFL);
        raise(number);
    }
    interrupt_handler(interrupts); // NOLINT(bugprone-signal-handler): its contract makes it safe
}

void sn_on_interrupt(void (*handler)(int count))
{
    interrupt_handler = handler;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool sn_interrupted(void)
{
    return interrupts > 0;
}

#include "platform/terminal.h"

#include "platform/descriptor.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 4096 };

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
    if (!make_room(reader)) {
        reader->consumed = reader->size;
        reader->ended = true;
        return false;
    }
    size_t count;
    reader->ended =
        !sn_descriptor_read_within(STDIN_FILENO, seconds, reader->buffer + reader->size, READ_SIZE, &count);
    reader->size += count;
    return count > 0 || reader->ended;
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

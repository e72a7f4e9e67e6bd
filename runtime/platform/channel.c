// Output is captured in files and not pipes, so that printing never blocks, and no thread has to drain it.
#include "platform/channel.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "platform/descriptor.h"
#include "platform/file.h"
#include "platform/terminal.h"

enum { READ_SIZE = 16384 };

// Copies of the three standard streams as they were.
static int original[3];

// A fatal error's last words would otherwise stay in the file.
static void pass_on_errors(int number)
{
    char buffer[1024];
    lseek(STDERR_FILENO, 0, SEEK_SET);
    for (ssize_t count; (count = read(STDERR_FILENO, buffer, sizeof buffer)) > 0;)
        if (write(original[STDERR_FILENO], buffer, (unsigned)count) < 0)
            break;
    signal(number, SIG_DFL);
    raise(number);
}

static bool replace(int stream, FILE *file)
{
    if (!file)
        return false;
    original[stream] = sn_descriptor_copy(stream);
    bool replaced = original[stream] >= 0 && sn_descriptor_redirect(stream, fileno(file));
    fclose(file);
    return replaced;
}

bool sn_channel_open(sn_error *error)
{
    if (!replace(STDIN_FILENO, fopen(SN_NULL_DEVICE, "r")) ||
        !replace(STDOUT_FILENO, sn_temporary_stream()) || !replace(STDERR_FILENO, sn_temporary_stream()))
        return sn_fail(error, "cannot take over standard input and output: %s", strerror(errno));
    sn_survive_broken_pipes();
    signal(SIGABRT, pass_on_errors);
    return true;
}

bool sn_channel_read(sn_writer *bytes, double seconds)
{
    char buffer[READ_SIZE];
    size_t count;
    bool is_open = sn_descriptor_read_within(original[STDIN_FILENO], seconds, buffer, sizeof buffer, &count);
    if (count > 0)
        sn_write_bytes(bytes, buffer, count);
    return is_open;
}

bool sn_channel_write(const void *bytes, size_t size)
{
    return sn_descriptor_write(original[STDOUT_FILENO], bytes, size);
}

void sn_channel_take_captured(sn_captured stream, sn_writer *bytes)
{
    FILE *file = stream == SN_CAPTURED_OUTPUT ? stdout : stderr;
    fflush(file);
    char buffer[READ_SIZE];
    if (lseek(fileno(file), 0, SEEK_END) <= 0)
        return;
    lseek(fileno(file), 0, SEEK_SET);
    for (ssize_t count; (count = read(fileno(file), buffer, sizeof buffer)) > 0;)
        sn_write_bytes(bytes, buffer, (size_t)count);
    if (lseek(fileno(file), 0, SEEK_SET) != 0 || ftruncate(fileno(file), 0) != 0)
        bytes->failed = true;
}

void sn_channel_complain(const char *text)
{
    sn_descriptor_write(original[STDERR_FILENO], text, strlen(text));
}

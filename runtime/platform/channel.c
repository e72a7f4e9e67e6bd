// Output is captured in files and not pipes, so that printing never blocks, and no thread has to drain it.
#include "platform/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "platform/file.h"

enum { READ_SIZE = 16384 };

// Copies of the three standard streams as they were.
static int original[3];

// A fatal error's last words would otherwise stay in the file.
static void pass_on_errors(int number)
{
    char buffer[1024];
    lseek(STDERR_FILENO, 0, SEEK_SET);
    for (ssize_t count; (count = read(STDERR_FILENO, buffer, sizeof buffer)) > 0;)
        if (write(original[STDERR_FILENO], buffer, (size_t)count) < 0)
            break;
    signal(number, SIG_DFL);
    raise(number);
}

static bool replace(int stream, FILE *file)
{
    if (!file)
        return false;
    original[stream] = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    bool replaced = original[stream] >= 0 && fcntl(fileno(file), F_SETFL, O_APPEND) == 0 &&
                    dup2(fileno(file), stream) >= 0;
    fclose(file);
    return replaced;
}

bool sn_channel_open(sn_error *error)
{
    if (!replace(STDIN_FILENO, fopen("/dev/null", "r")) || !replace(STDOUT_FILENO, tmpfile()) ||
        !replace(STDERR_FILENO, tmpfile()))
        return sn_fail(error, "cannot take over standard input and output: %s", strerror(errno));
    signal(SIGPIPE, SIG_IGN);
    signal(SIGABRT, pass_on_errors);
    return true;
}

bool sn_channel_read(sn_writer *bytes, double seconds)
{
    struct pollfd input = {.fd = original[STDIN_FILENO], .events = POLLIN};
    if (poll(&input, 1, (int)(seconds * 1000)) <= 0)
        return true;
    char buffer[READ_SIZE];
    ssize_t count = read(input.fd, buffer, sizeof buffer);
    if (count > 0)
        sn_write_bytes(bytes, buffer, (size_t)count);
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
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
    off_t at = 0;
    for (ssize_t count; (count = pread(fileno(file), buffer, sizeof buffer, at)) > 0; at += count)
        sn_write_bytes(bytes, buffer, (size_t)count);
    if (at > 0 && ftruncate(fileno(file), 0) != 0)
        bytes->failed = true;
}

void sn_channel_complain(const char *text)
{
    sn_descriptor_write(original[STDERR_FILENO], text, strlen(text));
}

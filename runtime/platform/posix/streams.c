#include "platform/descriptor.h"
#include "platform/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

bool sn_descriptor_read_within(int file, double seconds, void *data, size_t capacity, size_t *count)
{
    *count = 0;
    if (poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, (int)(seconds * 1000)) <= 0)
        return true;
    ssize_t got = read(file, data, capacity);
    *count = got > 0 ? (size_t)got : 0;
    return got > 0 || (got < 0 && (errno == EINTR || errno == EAGAIN));
}

int sn_descriptor_copy(int file)
{
    return fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

bool sn_descriptor_redirect(int stream, int file)
{
    return fcntl(file, F_SETFL, O_APPEND) == 0 && dup2(file, stream) >= 0;
}

bool sn_is_terminal(FILE *stream)
{
#ifdef __EMSCRIPTEN__ // which calls the browser's console one
    (void)stream;
    return false;
#else
    return isatty(fileno(stream));
#endif
}

void sn_survive_broken_pipes(void)
{
    signal(SIGPIPE, SIG_IGN);
}

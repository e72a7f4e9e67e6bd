#include "platform/child_reply.h"

#include "core/system.h"
#include "platform/posix/address_space.h"
#include "platform/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// The simulation's heap and the sanitizers reserve far more address space than any cap, so the cap is on
// growth.
static void confine(const sn_child_task *task)
{
    int nothing = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; nothing >= 0 && stream <= STDERR_FILENO; stream++)
        dup2(nothing, stream);
    const int signals[] = {SIGINT, SIGTERM, SIGPIPE, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        signal(signals[i], SIG_DFL);

    size_t in_use = sn_address_space_in_use();
    if (in_use > 0)
        setrlimit(RLIMIT_AS, &(struct rlimit){in_use + task->memory, in_use + task->memory});
    setrlimit(RLIMIT_CPU, &(struct rlimit){(rlim_t)task->seconds, (rlim_t)task->seconds + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

// _exit, because the parent's buffered output and exit handlers are not the child's to run.
static _Noreturn void be_child(const sn_child_task *task, int output)
{
    output = fcntl(output, F_DUPFD, STDERR_FILENO + 1); // the parent may have had a standard stream closed
    confine(task);
    _exit(sn_child_answer(task->run, task->user, output));
}

static bool read_all(int file, void *data, size_t size, double deadline)
{
    for (size_t done = 0; done < size;) {
        double left = deadline - sn_clock_seconds();
        int ready =
            left > 0 ? poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, (int)(left * 1000) + 1) : 0;
        ssize_t count = ready > 0 ? read(file, (char *)data + done, size - done) : ready;
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

static void show_progress_until_ready(const sn_child_task *task, int input, double deadline)
{
    enum { MILLISECONDS_BETWEEN_LOOKS = 200 };
    double start = sn_clock_seconds();
    while (task->progress && sn_clock_seconds() < deadline &&
           poll(&(struct pollfd){.fd = input, .events = POLLIN}, 1, MILLISECONDS_BETWEEN_LOOKS) <= 0)
        sn_child_show_progress(task, start);
    sn_progress_clear();
}

// Returns whether the child answered in full, with a result or an error.
static bool receive(const sn_child_task *task, int input, double deadline, sn_child_reply *reply,
                    sn_bytes *result)
{
    show_progress_until_ready(task, input, deadline);
    if (!read_all(input, reply, sizeof *reply, deadline))
        return false;
    sn_child_make_room(task, reply, result);
    return !result->data || read_all(input, result->data, result->size, deadline);
}

static bool explain_silence(const sn_child_task *task, int status, bool is_late, sn_error *error)
{
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (is_late || signal == SIGXCPU)
        return sn_fail(error, "%s took more than %d s over it", task->name, task->seconds);
    if (signal == SIGINT || signal == SIGTERM)
        return sn_fail(error, "%s was interrupted", task->name);
    if (signal != 0)
        return sn_fail(error, "%s crashed on it (%s)", task->name, strsignal(signal));
    return sn_fail(error, "%s stopped without an answer", task->name);
}

bool sn_child_run(const sn_child_task *task, sn_bytes *result, sn_error *error)
{
    int ends[2];
    if (pipe(ends) != 0)
        return sn_fail(error, "cannot start %s: %s", task->name, strerror(errno));
    pid_t child = fork();
    if (child < 0)
        sn_fail(error, "cannot start %s: %s", task->name, strerror(errno));
    if (child == 0) {
        close(ends[0]);
        be_child(task, ends[1]);
    }
    close(ends[1]);

    *result = (sn_bytes){0};
    sn_child_reply reply;
    double deadline = sn_clock_seconds() + task->seconds * SN_CHILD_CLOCK_ALLOWANCE;
    bool answered = child > 0 && receive(task, ends[0], deadline, &reply, result);
    bool is_late = !answered && sn_clock_seconds() >= deadline;
    close(ends[0]);
    if (child < 0)
        return false;
    if (is_late)
        kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;

    if (answered && reply.succeeded)
        return true;
    sn_bytes_free(result);
    return answered ? sn_fail(error, "%s", reply.error.message)
                    : explain_silence(task, status, is_late, error);
}

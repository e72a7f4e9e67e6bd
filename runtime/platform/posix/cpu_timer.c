// For systems with no timer on a thread's clock. The process's timer runs at least as fast, and its signal
// may come to any thread: it is passed on to the timed one, which looks at its own clock.
#include "platform/cpu_timer.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>

enum { LOOKS_PER_PERIOD = 2 };

static void (*volatile on_period)(void);
static pthread_t timed;
static double period, due;

static double seconds_used(void)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static void interrupt_if_due(void (*interrupt)(void))
{
    double used = seconds_used();
    if (used < due)
        return;
    due = due + period > used ? due + period : used;
    interrupt();
}

static void handle_signal(int number)
{
    int saved = errno;
    void (*interrupt)(void) = on_period;
    if (interrupt && pthread_equal(pthread_self(), timed))
        interrupt_if_due(interrupt);
    else if (interrupt)
        pthread_kill(timed, number);
    errno = saved;
}

bool sn_cpu_timer_start(double period_seconds, void (*interrupt)(void))
{
    sn_cpu_timer_stop();
    timed = pthread_self();
    period = period_seconds;
    due = seconds_used() + period;
    on_period = interrupt;
    long microseconds = (long)(period / LOOKS_PER_PERIOD * 1e6);
    struct timeval interval = {microseconds / 1000000, (suseconds_t)(microseconds % 1000000)};
    struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_RESTART};
    return sigaction(SIGPROF, &action, NULL) == 0 &&
           setitimer(ITIMER_PROF, &(struct itimerval){interval, interval}, NULL) == 0;
}

void sn_cpu_timer_stop(void)
{
    if (on_period)
        setitimer(ITIMER_PROF, &(struct itimerval){{0}}, NULL);
    on_period = NULL;
}

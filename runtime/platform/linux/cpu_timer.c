#include "platform/cpu_timer.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid // the name in the manual, which glibc lacks before 2.41
#endif

static void (*volatile on_period)(void);
static timer_t timer;

static void handle_signal(int number)
{
    (void)number;
    void (*interrupt)(void) = on_period;
    if (interrupt)
        interrupt();
}

bool sn_cpu_timer_start(double period_seconds, void (*interrupt)(void))
{
    sn_cpu_timer_stop();
    struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM};
    event.sigev_notify_thread_id = gettid();
    if (sigaction(SIGVTALRM, &action, NULL) != 0 ||
        timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
        return false;
    on_period = interrupt;
    time_t seconds = (time_t)period_seconds;
    struct timespec period = {seconds, (long)((period_seconds - (double)seconds) * 1e9)};
    return timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL) == 0;
}

void sn_cpu_timer_stop(void)
{
    if (on_period)
        timer_delete(timer);
    on_period = NULL;
}

// A thread that wakes each period, and looks at how much processor time the other has used.
#include "platform/cpu_timer.h"

#include "platform/windows/interrupt.h"

#include <stdint.h>

static struct {
    HANDLE timed, thread, stop;
    double period;
    void (*interrupt)(void);
} timer;

static double seconds_of(FILETIME time)
{
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 1e-7;
}

static double seconds_used(void)
{
    FILETIME created, ended, kernel = {0}, user = {0};
    GetThreadTimes(timer.timed, &created, &ended, &kernel, &user);
    return seconds_of(kernel) + seconds_of(user);
}

// It looks twice a period, because waits are rounded up to the system's tick. It catches up by a period at
// most.
static DWORD WINAPI keep_time(void *unused)
{
    (void)unused;
    double due = seconds_used() + timer.period;
    while (WaitForSingleObject(timer.stop, (DWORD)(timer.period * 500) + 1) == WAIT_TIMEOUT) {
        double used = seconds_used();
        if (used < due)
            continue;
        due = due + timer.period > used ? due + timer.period : used;
        sn_interrupt_thread(timer.timed, timer.interrupt);
    }
    return 0;
}

bool sn_cpu_timer_start(double period_seconds, void (*interrupt)(void))
{
    sn_cpu_timer_stop();
    timer.period = period_seconds;
    timer.interrupt = interrupt;
    timer.timed = sn_this_thread();
    timer.stop = CreateEventA(NULL, TRUE, FALSE, NULL);
    timer.thread = timer.timed && timer.stop ? CreateThread(NULL, 0, keep_time, NULL, 0, NULL) : NULL;
    return timer.thread != NULL;
}

void sn_cpu_timer_stop(void)
{
    if (!timer.thread)
        return;
    SetEvent(timer.stop);
    WaitForSingleObject(timer.thread, INFINITE);
    CloseHandle(timer.thread);
    CloseHandle(timer.stop);
    CloseHandle(timer.timed);
    timer.thread = NULL;
}

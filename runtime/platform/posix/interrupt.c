#include "platform/terminal.h"

#include <poll.h>
#include <signal.h>

// A signal handler has no argument to carry these in.
static volatile sig_atomic_t interrupts;
static void (*interrupt_handler)(int count);

void sn_sleep(double seconds)
{
    if (seconds > 0)
        poll(NULL, 0, (int)(seconds * 1000));
}

static void on_signal(int number)
{
    interrupts = interrupts + 1;
    if (interrupts >= SN_FATAL_INTERRUPTS) {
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

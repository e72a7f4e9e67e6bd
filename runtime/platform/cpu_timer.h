// Interrupts a thread at intervals of the processor time it uses. A thread that sleeps or waits is left
// alone.
#pragma once

#include <stdbool.h>

// Starts the process's one timer on the calling thread. `interrupt` runs as a signal handler does: that
// thread stands still wherever it was. False if the system refuses a timer. In a browser it never runs.
bool sn_cpu_timer_start(double period_seconds, void (*interrupt)(void));
void sn_cpu_timer_stop(void);

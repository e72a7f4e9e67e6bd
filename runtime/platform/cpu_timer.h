// Interrupts a thread at intervals of the processor time it uses. A thread that sleeps or waits is left
// alone.
#pragma once

#include <stdbool.h>

// Starts the process's one timer on the calling thread. `interrupt` runs in a signal handler on that thread.
bool sn_cpu_timer_start(double period_seconds, void (*interrupt)(void));
void sn_cpu_timer_stop(void);

// Nothing can interrupt a page's thread. The browser itself offers to stop a page that hangs.
#include "platform/cpu_timer.h"

bool sn_cpu_timer_start(double period_seconds, void (*interrupt)(void))
{
    (void)period_seconds, (void)interrupt;
    return true;
}

void sn_cpu_timer_stop(void)
{
}

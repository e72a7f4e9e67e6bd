// Leaving the page is the request to terminate. It can only arrive while the program sleeps.
#include "platform/terminal.h"

#include "platform/web/library.h"

static bool is_leaving;

void sn_sleep(double seconds)
{
    (void)seconds;
    is_leaving = is_leaving || !sn_page_await_frame();
}

// No script is running then, so a handler would have nothing to stop.
void sn_on_interrupt(void (*handler)(int count))
{
    (void)handler;
}

bool sn_interrupted(void)
{
    return is_leaving;
}

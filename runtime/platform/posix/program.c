#include "platform/program.h"

#include <signal.h>

// A write past the limit on file sizes then fails like one to a full disk, and does not kill.
void sn_program_start(void)
{
    signal(SIGXFSZ, SIG_IGN);
}

// A desktop keeps its programs' standard error in its log.
void sn_program_alert(const char *title, const char *message)
{
    (void)title, (void)message;
}

#include "platform/progress.h"

#include "core/system.h"
#include "platform/terminal.h"

#include <stdarg.h>

#define SECONDS_BEFORE_SHOWING 1.0
#define SECONDS_BETWEEN_CHANGES 0.1
#define ERASE_LINE "\r\033[K"

// A line that wrapped could not be erased.
enum { LINE_SIZE = 80 };

// Static, as the terminal that they describe is.
static bool is_shown;
static double last_change;

void sn_progress_show(double start, const char *format, ...)
{
    double now = sn_clock_seconds();
    if (now - start < SECONDS_BEFORE_SHOWING || now - last_change < SECONDS_BETWEEN_CHANGES)
        return;
    last_change = now;
    if (!sn_is_terminal(stderr))
        return;
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, ERASE_LINE "%s", line);
    is_shown = true;
}

void sn_progress_clear(void)
{
    if (is_shown)
        fputs(ERASE_LINE, stderr);
    is_shown = false;
}

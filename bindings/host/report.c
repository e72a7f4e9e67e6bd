#include "host/report.h"

#include "platform/progress.h"

#include <stdarg.h>
#include <stdio.h>

void report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sn_progress_clear();
    fflush(stdout);
    fputs("sinew: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

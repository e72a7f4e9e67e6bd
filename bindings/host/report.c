#include "host/report.h"

#include "platform/progress.h"
#include "render/overlays.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// They belong to the process, like the two streams that they copy.
static sn_overlays *console;
static char latest[1024];

void echo_to_console(sn_overlays *overlays)
{
    console = overlays;
}

void echo_output(const char *text, size_t size)
{
    if (console)
        sn_overlays_print(console, SN_TEXT_OUTPUT, text, size);
}

void write_output(const char *text, size_t size)
{
    sn_progress_clear();
    fwrite(text, 1, size, stdout);
    echo_output(text, size);
}

static SN_PRINTF(2, 0) void print_to(FILE *stream, const char *format, va_list arguments)
{
    char text[2 * SN_CONSOLE_LINE_SIZE];
    va_list again;
    va_copy(again, arguments);
    vsnprintf(text, sizeof text, format, again);
    va_end(again);
    if (console)
        sn_overlays_print(console, stream == stdout ? SN_TEXT_OUTPUT : SN_TEXT_REPORT, text, strlen(text));
    vfprintf(stream, format, arguments);
}

void print_output(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_to(stdout, format, arguments);
    va_end(arguments);
}

void report_piece(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_to(stderr, format, arguments);
    va_end(arguments);
}

const char *last_report(void)
{
    return latest;
}

void report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(latest, sizeof latest, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    sn_progress_clear();
    fflush(stdout);
    fputs("sinew: ", stderr);
    print_to(stderr, format, arguments);
    va_end(arguments);
    report_piece("\n");
}

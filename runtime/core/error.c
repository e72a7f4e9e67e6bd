#include <sinew/core/error.h>

#include "core/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool sn_fail(sn_error *error, const char *format, ...)
{
    if (!error)
        return false;
    sn_error result; // the arguments may include the old message
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.message, sizeof result.message, format, arguments);
    va_end(arguments);
    memcpy(error->message, result.message, strlen(result.message) + 1);
    return false;
}

bool sn_fail_within(sn_error *error, const char *format, ...)
{
    if (!error)
        return false;
    sn_error context;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context.message, sizeof context.message, format, arguments);
    va_end(arguments);
    return sn_fail(error, "%s: %s", context.message, error->message);
}

void sn_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("sinew: warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void sn_fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("sinew: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

#include "model/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void sn_warnings_add(sn_warnings *warnings, sn_arena *arena, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    if (warnings->count == SN_MAX_MODEL_WARNINGS)
        return;
    for (int i = 0; i < warnings->count; i++)
        if (strcmp(warnings->texts[i], text) == 0)
            return;
    const char *copy = sn_arena_string(arena, text);
    if (copy)
        warnings->texts[warnings->count++] = copy;
}

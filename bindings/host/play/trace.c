#include "host/play/trace.h"

#include "core/system.h"

#include <errno.h>
#include <string.h>

bool trace_open(trace *self, const char *path, sn_error *error)
{
    self->file = fopen(path, "w");
    if (!self->file)
        return sn_fail(error, "cannot write the trace %s: %s", path, strerror(errno));
    self->origin = sn_clock_seconds();
    fputs("{\"traceEvents\":[\n{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":1,\"args\":{\"name\":"
          "\"sinew\"}}",
          self->file);
    return true;
}

void trace_span(trace *self, const char *name, double start, double end)
{
    if (!self || !self->file)
        return;
    // In whole nanoseconds, so that spans that share an end still nest, and no locale can reach the output.
    long long from = (long long)((start - self->origin) * 1e9),
              length = (long long)((end - self->origin) * 1e9) - from;
    fprintf(self->file,
            ",\n{\"name\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%lld.%03lld,\"dur\":%lld.%03lld}",
            name, from / 1000, from % 1000, length / 1000, length % 1000);
}

bool trace_close(trace *self)
{
    if (!self->file)
        return true;
    fputs("\n]}\n", self->file);
    bool written = !ferror(self->file);
    return fclose(self->file) == 0 && written;
}

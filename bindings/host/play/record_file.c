#include "host/play/record_file.h"

#include "host/report.h"

#include <errno.h>
#include <string.h>

#define MAX_RECORDING_SIZE ((size_t)512 << 20)

bool record_file_start(record_file *self, const char *path, uint64_t seed, const char *const *arguments,
                       int argument_count, sn_error *error)
{
    if (argument_count > SN_MAX_RECORDED_ARGUMENTS)
        return sn_fail(error, "a recording holds up to %d arguments", SN_MAX_RECORDED_ARGUMENTS);
    self->path = path;
    sn_recorder_start(&self->recorder, seed, arguments, argument_count);
    return true;
}

static bool keep_earlier(record_file *self)
{
    char path[SN_PATH_SIZE];
    sn_path_unused(path, self->path, ".old");
    if (!sn_file_rename(self->path, path))
        return false;
    memcpy(self->earlier, path, sizeof path);
    return true;
}

static bool write_pending(record_file *self)
{
    if (!self->file) {
        if (sn_file_kind_of(self->path) == SN_FILE_REGULAR && !keep_earlier(self))
            return false;
        self->file = fopen(self->path, "wb");
    }
    sn_writer *pending = &self->recorder.pending;
    size_t size = pending->size;
    pending->size = 0;
    return self->file && !pending->failed && fwrite(pending->data, 1, size, self->file) == size &&
           fflush(self->file) == 0;
}

static void flush(record_file *self)
{
    if (self->failed || write_pending(self))
        return;
    self->failed = true;
    report("cannot write the recording %s: %s", self->path, strerror(errno));
    if (self->file) // Windows cannot replace a file that is open
        fclose(self->file);
    self->file = NULL;
    if (self->earlier[0] && sn_file_rename(self->earlier, self->path))
        report("the file that was there before is unchanged");
}

void record_file_add(record_file *self, const sn_journal *journal, uint64_t moment)
{
    if (self->failed)
        return;
    sn_recorder_add(&self->recorder, journal, moment);
    flush(self);
}

bool record_file_finish(record_file *self)
{
    if (self->file) {
        sn_recorder_finish(&self->recorder);
        flush(self);
        if (self->file)
            fclose(self->file);
        if (!self->failed && self->earlier[0])
            remove(self->earlier);
    }
    sn_writer_free(&self->recorder.pending);
    return !self->failed;
}

bool record_file_read(sn_recording *recording, const char *path, sn_error *error)
{
    sn_bytes bytes = {0};
    bool read = sn_file_read(path, MAX_RECORDING_SIZE, &bytes, error) &&
                sn_recording_read(recording, bytes.data, bytes.size, error);
    sn_bytes_free(&bytes);
    if (!read)
        return sn_fail_within(error, "cannot replay %s", path);
    if (!recording->finished)
        report("%s was not finished: it is cut short after %llu ticks, which will be replayed", path,
               (unsigned long long)sn_journal_length(&recording->journal) - 1);
    return true;
}

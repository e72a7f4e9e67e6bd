#include "simulation/recording.h"

#include <sinew/simulation/simulation.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <stdlib.h>
#include <string.h>

static const char magic[8] = {'S', 'I', 'N', 'E', 'W', 'R', 'E', 'C'};

// Beside the journal's own kinds of entry.
enum { RECORD_START = 'S', RECORD_SIMULATION = 'N', RECORD_MOMENT = 'M', RECORD_CUT = 'C', RECORD_END = 'E' };

// The whole of the last record but its check.
static const uint8_t end_record[] = {RECORD_END, 3, 'E', 'N', 'D'};

enum { CHECK_SIZE = 4, DIGEST_SIZE = 4, VERSION_SIZE = 4 };

// From version 3 on, the checks cover the version too, so that damage cannot turn one into another.
static uint32_t first_seed(uint64_t version)
{
    return version >= 3 ? (uint32_t)version : 0;
}

static void write_record(sn_recorder *recorder, int kind, const void *payload, size_t size)
{
    sn_writer *out = &recorder->pending;
    size_t start = out->size;
    sn_write_fixed(out, (uint64_t)kind, 1);
    sn_write_varint(out, size);
    sn_write_bytes(out, payload, size);
    if (out->failed)
        return;
    // Each check is seeded with the one before, so a record that is missing or out of place is noticed too.
    recorder->check = XXH32(out->data + start, out->size - start, recorder->check);
    sn_write_fixed(out, recorder->check, CHECK_SIZE);
}

static void write_number_record(sn_recorder *recorder, int kind, uint64_t value, int size)
{
    uint8_t digits[sizeof value];
    sn_writer payload = {.data = digits, .capacity = sizeof digits};
    sn_write_fixed(&payload, value, size);
    write_record(recorder, kind, digits, payload.size);
}

void sn_recorder_start(sn_recorder *recorder, uint64_t seed, const char *const *arguments, int argument_count)
{
    sn_write_bytes(&recorder->pending, magic, sizeof magic);
    sn_write_fixed(&recorder->pending, SN_RECORDING_VERSION, VERSION_SIZE);
    recorder->check = first_seed(SN_RECORDING_VERSION);

    sn_writer payload = {0};
    sn_write_fixed(&payload, seed, sizeof seed);
    for (int i = 0; i < argument_count; i++)
        sn_write_bytes(&payload, arguments[i], strlen(arguments[i]) + 1);
    recorder->pending.failed |= payload.failed;
    write_record(recorder, RECORD_START, payload.data, payload.size);
    sn_writer_free(&payload);
    write_number_record(recorder, RECORD_SIMULATION, SN_SIMULATION_VERSION, VERSION_SIZE);
}

void sn_recorder_add(sn_recorder *recorder, const sn_journal *journal, uint64_t moment)
{
    if (moment < recorder->length) {
        write_number_record(recorder, RECORD_CUT, moment, sizeof moment);
        recorder->length = moment;
    }
    for (; recorder->length <= moment; recorder->length++) {
        size_t count;
        const sn_journal_entry *entries = sn_journal_entries(journal, recorder->length, &count);
        for (size_t i = 0; i < count; i++) {
            sn_reader stored = sn_journal_stored(journal, &entries[i]);
            write_record(recorder, entries[i].kind, stored.data, stored.size);
        }
        write_number_record(recorder, RECORD_MOMENT, sn_journal_digest(journal, recorder->length),
                            DIGEST_SIZE);
    }
}

void sn_recorder_finish(sn_recorder *recorder)
{
    write_record(recorder, RECORD_END, end_record + 2, sizeof end_record - 2);
}

static bool read_start(sn_recording *recording, sn_reader payload)
{
    recording->seed = sn_read_fixed(&payload, sizeof recording->seed);
    if (payload.failed || (payload.size > 0 && payload.data[payload.size - 1] != '\0'))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < payload.size; i++)
        count += payload.data[i] == '\0';
    if (count > SN_MAX_RECORDED_ARGUMENTS)
        return false;

    // One block: the pointers, then the text that they point to.
    recording->arguments = malloc((count + 1) * sizeof(char *) + payload.size);
    if (!recording->arguments)
        return false;
    char *text = memcpy(recording->arguments + count + 1, payload.data, payload.size);
    for (size_t i = 0; i < count; i++, text += strlen(text) + 1)
        recording->arguments[i] = text;
    recording->argument_count = (int)count;
    return true;
}

static bool read_record(sn_recording *recording, int kind, sn_reader payload)
{
    sn_journal *journal = &recording->journal;
    uint64_t moment = sn_journal_length(journal);
    if (recording->finished || (kind == RECORD_START) != !recording->arguments)
        return false;
    if (kind != RECORD_START && (kind == RECORD_SIMULATION) != (recording->simulation_version == 0))
        return false;
    switch (kind) {
    case RECORD_START:
        return read_start(recording, payload);
    case RECORD_SIMULATION:
        recording->simulation_version = (uint32_t)sn_read_fixed(&payload, VERSION_SIZE);
        return !payload.failed && recording->simulation_version != 0;
    case RECORD_MOMENT:
        sn_journal_begin(journal, moment);
        sn_journal_set_digest(journal, moment, (uint32_t)sn_read_fixed(&payload, DIGEST_SIZE));
        return !payload.failed;
    case RECORD_CUT: {
        uint64_t length = sn_read_fixed(&payload, sizeof length);
        sn_journal_cut(journal, length);
        return !payload.failed && length < moment;
    }
    case RECORD_END:
        recording->finished = true;
        return true;
    default:
        return sn_journal_add_stored(journal, moment, kind, payload);
    }
}

static bool ends_with_end_record(sn_reader in)
{
    size_t size = sizeof end_record + CHECK_SIZE;
    return in.size >= size && memcmp(in.data + in.size - size, end_record, sizeof end_record) == 0;
}

// Returns the first record that is damaged, or NULL.
static const uint8_t *read_records(sn_recording *recording, sn_reader in, uint32_t check)
{
    // In a finished file, a record that runs past the end has a damaged length; otherwise it was being
    // written.
    bool whole = ends_with_end_record(in);
    while (in.size > 0) {
        const uint8_t *start = in.data;
        int kind = (int)sn_read_fixed(&in, 1);
        uint64_t size = sn_read_varint(&in);
        const uint8_t *payload = sn_read_bytes(&in, size);
        check = XXH32(start, (size_t)(in.data - start), check);
        uint64_t stored_check = sn_read_fixed(&in, CHECK_SIZE);
        if (in.failed)
            return whole || recording->finished ? start : NULL;
        if (stored_check != check ||
            !read_record(recording, kind, (sn_reader){.data = payload, .size = (size_t)size}))
            return start;
    }
    return NULL;
}

static bool read_recording(sn_recording *recording, const uint8_t *bytes, size_t size, sn_error *error)
{
    sn_reader in = {.data = bytes, .size = size};
    const uint8_t *start = sn_read_bytes(&in, sizeof magic);
    uint64_t version = sn_read_fixed(&in, VERSION_SIZE);
    if (in.failed || memcmp(start, magic, sizeof magic) != 0)
        return sn_fail(error, "it is not a Sinew recording");
    if (version < 1 || version > SN_RECORDING_VERSION)
        return sn_fail(error, "the recording is of version %llu, and this Sinew reads versions 1 to %d",
                       (unsigned long long)version, SN_RECORDING_VERSION);
    if (version == 1) // it has no record of the simulation's version
        recording->simulation_version = 1;

    const uint8_t *damaged = read_records(recording, in, first_seed(version));
    uint64_t length = sn_journal_length(&recording->journal);
    if (sn_journal_failed(&recording->journal))
        return sn_fail(error, "there is not enough memory for the recording");
    if (damaged)
        return sn_fail(error, "the recording is damaged at byte %zu", (size_t)(damaged - bytes));
    if (length == 0)
        return sn_fail(error, "the recording is damaged: it ends before the game has loaded");

    // Drop the entries of a moment that was never closed.
    sn_journal_begin(&recording->journal, length);
    sn_journal_cut(&recording->journal, length);
    return true;
}

bool sn_recording_read(sn_recording *recording, const void *bytes, size_t size, sn_error *error)
{
    *recording = (sn_recording){0};
    if (read_recording(recording, bytes, size, error))
        return true;
    sn_recording_free(recording);
    return false;
}

void sn_recording_free(sn_recording *recording)
{
    free(recording->arguments);
    sn_journal_free(&recording->journal);
    *recording = (sn_recording){0};
}

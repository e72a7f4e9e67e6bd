// Recordings: the input as it is, and again with its checks made right, so that the reader gets past them.
// What is accepted is fed to a simulation.
#include "fuzz.h"

#include "simulation/recording.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <sinew/physics/body.h>

#include <stdlib.h>

enum { HEADER_SIZE = 12, CHECK_SIZE = 4, MOST_TICKS = 32 };

static void play(const sn_journal *journal)
{
    sn_context_def def = sn_default_context_def();
    def.threads = 1;
    sn_context *context = sn_context_create(&def, NULL);
    sn_simulation *simulation = sn_simulation_create(context);
    sn_body_def ball = sn_default_body_def();
    ball.shape = sn_shape_create_sphere(context->heap, 1, NULL);
    sn_body_create(sn_simulation_world(simulation), &ball, NULL);
    for (uint64_t moment = 1; moment < sn_journal_length(journal) && moment <= MOST_TICKS; moment++) {
        sn_journal_feed(journal, moment, simulation);
        sn_simulation_begin_tick(simulation);
        sn_simulation_step(simulation);
        sn_simulation_end_tick(simulation);
    }
    sn_context_destroy(context);
}

static void read_and_play(const uint8_t *data, size_t size)
{
    sn_recording recording;
    sn_error error = {""};
    if (!sn_recording_read(&recording, data, size, &error)) {
        if (!error.message[0])
            abort();
        return;
    }
    sn_reader value;
    sn_journal_recall(&recording.journal, 0, "stats", &value);
    play(&recording.journal);
    sn_recording_free(&recording);
}

static void write_with_right_checks(sn_writer *out, sn_reader in)
{
    const uint8_t *header = sn_read_bytes(&in, HEADER_SIZE);
    sn_write_bytes(out, header, HEADER_SIZE);
    uint8_t version = header[HEADER_SIZE - sizeof(uint32_t)];
    for (uint32_t check = version >= 3 ? version : 0;;) {
        const uint8_t *start = in.data;
        sn_read_fixed(&in, 1);
        sn_read_bytes(&in, sn_read_varint(&in));
        size_t size = (size_t)(in.data - start);
        sn_read_bytes(&in, CHECK_SIZE);
        if (in.failed)
            return;
        check = XXH32(start, size, check);
        sn_write_bytes(out, start, size);
        sn_write_fixed(out, check, CHECK_SIZE);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_and_play(data, size);
    if (size < HEADER_SIZE)
        return 0;
    sn_writer mended = {0};
    write_with_right_checks(&mended, (sn_reader){.data = data, .size = size});
    read_and_play(mended.data, mended.size);
    sn_writer_free(&mended);
    return 0;
}

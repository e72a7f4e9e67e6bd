// One run of a game, from the options to the exit code.
#include "core/hash.h"
#include "core/system.h"
#include "host/play/display.h"
#include "host/play/loop.h"
#include "host/play/problem.h"
#include "host/play/timeline.h"
#include "platform/terminal.h"

#include <time.h>

// The first Ctrl-C lets the tick end, so that the game quits in a state that is fit to be saved.
static void on_interrupt(int count)
{
    if (count > 1)
        watchdog_interrupt();
}

static uint64_t random_seed(void)
{
    uint64_t entropy = (uint64_t)time(NULL) << 32 ^ (uint64_t)(sn_clock_seconds() * 1e9);
    return sn_hash_mix(entropy) >> 1; // so that --seed takes it
}

// A long run must not end by finding that it has nowhere to write.
static bool check_destination(const char *path, sn_error *error)
{
    char folder[SN_PATH_SIZE];
    sn_path_folder(folder, path);
    if (sn_file_kind_of(folder) != SN_FILE_FOLDER)
        return sn_fail(error, "cannot write %s: there is no folder %s", path, folder);
    return sn_file_kind_of(path) != SN_FILE_FOLDER || sn_fail(error, "cannot write %s: it is a folder", path);
}

static bool load_replay(host *self, sn_recording *replay, sn_error *error)
{
    if (!record_file_read(replay, self->options->replay, error))
        return false;
    self->journal = replay->journal;
    replay->journal = (sn_journal){0};
    self->checking = true;
    self->foreign = replay->simulation_version != SN_SIMULATION_VERSION;
    if (self->foreign)
        report("%s was recorded with simulation version %u, and this is version %d: its inputs will play, "
               "but its hashes cannot be checked",
               self->options->replay, replay->simulation_version, SN_SIMULATION_VERSION);
    if (self->options->seed == NOT_GIVEN)
        self->seed = replay->seed;
    if (self->argument_count == 0) {
        self->arguments = (const char *const *)replay->arguments;
        self->argument_count = replay->argument_count;
    }
    return true;
}

static bool prepare(host *self, sn_recording *replay, sn_error *error)
{
    const options *given = self->options;
    if (given->seed == NOT_GIVEN && !given->headless)
        self->seed = random_seed();
    return (!given->screenshot || check_destination(given->screenshot, error)) &&
           (!given->record || check_destination(given->record, error)) &&
           (!given->replay || load_replay(self, replay, error)) &&
           (!given->record || record_file_start(&self->recording, given->record, self->seed, self->arguments,
                                                self->argument_count, error)) &&
           (!given->frames || sn_folder_create(given->frames, error)) &&
           (!given->trace || trace_open(&self->trace, given->trace, error));
}

static bool tell_game_it_is_quitting(host *self)
{
    if (call_callback(self->game.L, "quitting"))
        return true;
    problem error;
    problem_take(&error, self->game.L);
    problem_report(&error);
    return false;
}

// Returns false if anything went wrong.
static bool run(host *self)
{
    timeline_restart(self);
    loop_run(self);
    if (!self->started)
        return false;
    const char *screenshot = self->options->screenshot;
    bool saved = !screenshot || display_save_frame(self, 1, screenshot);
    return self->started && tell_game_it_is_quitting(self) && saved;
}

static bool close_files(host *self)
{
    bool traced = trace_close(&self->trace);
    if (!traced)
        report("cannot write all of the trace %s", self->options->trace);
    return record_file_finish(&self->recording) && traced;
}

static exit_code final_code(const host *self, bool succeeded)
{
    if (self->diverged)
        return EXIT_DIVERGED;
    if (sn_interrupted())
        return EXIT_INTERRUPTED;
    return succeeded || self->exit_code != EXIT_OK ? (exit_code)self->exit_code : EXIT_ERROR;
}

exit_code play(const game_files *files, const options *given, bool packed)
{
    sn_error error;
    sn_recording replay = {0};
    host_mode mode = packed                               ? HOST_PACKED
                     : given->headless && !given->console ? HOST_BATCH
                                                          : HOST_INTERACTIVE;
    host *self = host_create(mode, files, given, &error);
    if (!self) {
        report("%s", error.message);
        return EXIT_ERROR;
    }
    sn_on_interrupt(on_interrupt);
    bool prepared = prepare(self, &replay, &error);
    if (!prepared)
        report("%s", error.message);
    bool succeeded = prepared && run(self);
    succeeded &= close_files(self);
    exit_code code = final_code(self, succeeded);
    host_destroy(self);
    sn_recording_free(&replay);
    return code;
}

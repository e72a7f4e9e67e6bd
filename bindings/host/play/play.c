#include "host/play/play.h"

#include "core/hash.h"
#include "core/system.h"
#include "host/lua/profiler.h"
#include "host/play/callbacks.h"
#include "host/play/frames.h"
#include "host/play/loop.h"
#include "host/report.h"
#include "platform/terminal.h"

#include <time.h>

// Owns the pieces of a run. Only this file sees them all: each is handed those that it needs.
typedef struct run {
    const options *options;
    supervisor *supervisor; // or NULL
    instance *instance;
    sn_recording replay; // owns the replay's arguments
    trace trace;
    profiler *profiler; // or NULL
    display display;
    player player;
    input_log inputs;
    run_control control;
    timeline timeline;
} run;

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

// Checked at the start, so that a long run does not fail at its end for want of a folder.
static bool check_destination(const char *path, sn_error *error)
{
    char folder[SN_PATH_SIZE];
    sn_path_folder(folder, path);
    if (sn_file_kind_of(folder) != SN_FILE_FOLDER)
        return sn_fail(error, "cannot write %s: there is no folder %s", path, folder);
    return sn_file_kind_of(path) != SN_FILE_FOLDER || sn_fail(error, "cannot write %s: it is a folder", path);
}

static void connect_pieces(run *self, run_mode mode)
{
    const options *given = self->options;
    game *running = &self->instance->game;
    running->host->storage = given->replay ? STORAGE_READ_ONLY : STORAGE_ON_DISK;
    self->display =
        (display){.game = running, .options = given, .trace = &self->trace, .offscreen = given->headless};
    self->inputs.is_kept = mode == RUN_INTERACTIVE || given->record || given->replay;
    self->control = (run_control){.game = running, .mode = mode, .slow_motion = 1};
    self->timeline = (timeline){
        .instance = self->instance,
        .control = &self->control,
        .inputs = &self->inputs,
        .player = &self->player,
        .trace = &self->trace,
        .window = given->headless ? NULL : &self->display,
        .is_watched = !given->headless || given->screenshot || given->console || given->frames,
        .outlasts_replay = given->ticks != NOT_GIVEN,
    };
}

static bool create_history(run *self, sn_error *error)
{
    int64_t mib = self->options->history_mib;
    if (self->control.mode != RUN_INTERACTIVE || mib == 0)
        return true;
    size_t budget = mib == NOT_GIVEN                 ? SN_DEFAULT_HISTORY_BUDGET
                    : (uint64_t)mib > SIZE_MAX >> 20 ? SIZE_MAX
                                                     : (size_t)mib << 20;
    self->timeline.history = sn_history_create(self->instance->snapshots, budget);
    return self->timeline.history || sn_fail(error, "there is not enough memory to start");
}

static bool load_replay(run *self, sn_error *error)
{
    if (!record_file_read(&self->replay, self->options->replay, error))
        return false;
    if (sn_journal_has_tunings(&self->replay.journal))
        script_host_make_live(self->instance->scripts);
    input_log_start_replay(&self->inputs, &self->replay, self->options->replay);
    if (self->options->seed == NOT_GIVEN)
        self->instance->seed = self->replay.seed;
    if (self->instance->argument_count == 0) {
        self->instance->arguments = (const char *const *)self->replay.arguments;
        self->instance->argument_count = self->replay.argument_count;
    }
    return true;
}

static bool start_recording(run *self, sn_error *error)
{
    const instance *recorded = self->instance;
    return record_file_start(&self->inputs.recording, self->options->record, recorded->seed,
                             recorded->arguments, recorded->argument_count, error);
}

static bool prepare(run *self, sn_error *error)
{
    const options *given = self->options;
    if (given->seed == NOT_GIVEN && !given->headless)
        self->instance->seed = random_seed();
    return create_history(self, error) &&
           (!given->screenshot || check_destination(given->screenshot, error)) &&
           (!given->record || check_destination(given->record, error)) &&
           (!given->replay || load_replay(self, error)) && (!given->record || start_recording(self, error)) &&
           (!given->frames || sn_folder_create(given->frames, error)) &&
           (!given->profile || (self->profiler = profiler_start(given->profile, error))) &&
           (!given->trace || trace_open(&self->trace, given->trace, error));
}

static bool tell_game_it_is_quitting(lua_State *L)
{
    if (call_callback(L, "quitting"))
        return true;
    problem error;
    problem_take(&error, L);
    problem_report(&error);
    return false;
}

// Returns false if anything went wrong.
static bool run_game(run *self)
{
    supervisor *watcher = self->supervisor;
    if (watcher) {
        watcher->timeline = &self->timeline;
        watcher->display = &self->display;
    }
    timeline_restart(&self->timeline);
    loop_run(&self->timeline, &self->display, self->options, watcher);
    if (watcher)
        watcher->has_ended = true;
    if (!run_is_loaded(&self->control))
        return false;
    const char *screenshot = self->options->screenshot;
    bool saved = !screenshot || frame_save(&self->display, &self->control, timeline_playback(&self->timeline),
                                           1, screenshot);
    return run_is_loaded(&self->control) && tell_game_it_is_quitting(self->instance->game.L) && saved;
}

static bool close_files(run *self)
{
    bool traced = trace_close(&self->trace);
    if (!traced)
        report("cannot write all of the trace %s", self->options->trace);
    bool profiled = profiler_finish(self->profiler);
    if (!profiled)
        report("cannot write all of the profile %s", self->options->profile);
    return record_file_finish(&self->inputs.recording) && traced && profiled;
}

static exit_code final_code(const run *self, bool succeeded)
{
    if (self->inputs.replay == REPLAY_DIVERGED)
        return EXIT_DIVERGED;
    if (sn_interrupted())
        return EXIT_INTERRUPTED;
    int asked = self->instance->host.exit_code;
    if (asked != NOT_GIVEN && asked != EXIT_OK)
        return (exit_code)asked;
    return succeeded ? EXIT_OK : EXIT_ERROR;
}

static void destroy_pieces(run *self)
{
    if (self->supervisor)
        self->supervisor->timeline = NULL;
    echo_to_console(NULL);
    display_close(&self->display);
    sn_journal_free(&self->inputs.journal);
    sn_history_destroy(self->timeline.history);
    instance_destroy(self->instance);
    sn_recording_free(&self->replay);
}

static exit_code play_in_mode(const game_files *files, const options *given, run_mode mode,
                              supervisor *watcher)
{
    sn_error error;
    run self = {.options = given,
                .supervisor = watcher,
                .instance = instance_create(files, given, mode == RUN_INTERACTIVE, &error)};
    if (!self.instance) {
        report("%s", error.message);
        return EXIT_ERROR;
    }
    connect_pieces(&self, mode);
    echo_to_console(self.instance->game.overlays);
    sn_on_interrupt(on_interrupt);
    bool prepared = prepare(&self, &error);
    if (!prepared)
        report("%s", error.message);
    bool succeeded = prepared && run_game(&self);
    succeeded &= close_files(&self);
    exit_code code = final_code(&self, succeeded);
    destroy_pieces(&self);
    return code;
}

exit_code play(const game_files *files, const options *given, bool packed)
{
    run_mode mode = packed ? RUN_PACKED : given->headless && !given->console ? RUN_BATCH : RUN_INTERACTIVE;
    return play_in_mode(files, given, mode, NULL);
}

exit_code play_supervised(const game_files *files, const options *given, supervisor *watcher)
{
    return play_in_mode(files, given, RUN_INTERACTIVE, watcher);
}

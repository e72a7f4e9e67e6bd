#include "host/play/timeline.h"

#include "core/system.h"
#include "host/play/display.h"
#include "host/play/problem.h"
#include "host/reload/reload.h"
#include "platform/terminal.h"

#include <inttypes.h>

static void finish(host *self, exit_code code)
{
    self->quitting = true;
    self->exit_code = (int)code;
}

static void pause_until_saved(host *self)
{
    self->resumes_on_save |= !self->paused;
    self->paused = true;
}

static void stop_for(host *self, const problem *error, const char *advice)
{
    if (self->mode == HOST_INTERACTIVE) {
        problem_show(error, self->game.overlays, advice);
        sn_overlays_mark(self->game.overlays, SN_MARK_ERROR, (int64_t)host_tick(self));
        pause_until_saved(self);
        self->quitting = false;
        self->exit_code = EXIT_OK;
        return;
    }
    // A player has no terminal to read the message in, so their window stays to show it.
    problem_show(error, self->game.overlays, "The game has stopped. Close the window to leave.");
    self->started = false;
    self->paused = true;
    self->exit_code = EXIT_ERROR;
    self->quitting = self->options->headless;
}

void timeline_fail(host *self)
{
    problem error;
    problem_take(&error, self->game.L);
    stop_for(self, &error, "Fix it and save: the game goes on from here.");
}

void timeline_dismiss_error(host *self)
{
    sn_overlays_clear_error(self->game.overlays);
    self->draw_failed = false;
}

void timeline_set_paused(host *self, bool paused)
{
    if (!self->started)
        return;
    self->paused = paused;
    self->resumes_on_save = false;
    if (!paused)
        timeline_dismiss_error(self);
}

void timeline_resume(host *self)
{
    timeline_dismiss_error(self);
    self->paused &= !self->resumes_on_save;
    self->resumes_on_save = false;
}

// Recordings

static void report_divergence(host *self, uint64_t moment)
{
    if (moment == 0)
        report("the replay diverges before tick 0: the game loads differently than when it was recorded");
    else
        report("the replay diverges at tick %" PRIu64, moment - 1);
    sn_overlays_toast(self->game.overlays, "The replay diverges here");
    self->checking = false;
    self->diverged = true;
    self->paused = true;
    if (self->mode != HOST_INTERACTIVE)
        finish(self, EXIT_DIVERGED);
}

// Checks the moment against the recording that is being replayed, and adds it to the one being made.
static void close_moment(host *self, bool succeeded)
{
    uint64_t moment = self->moment;
    self->moment = NO_MOMENT;
    if (!self->checking && !self->recording.path)
        return;
    uint32_t expected = sn_journal_digest(&self->journal, moment);
    uint32_t digest = succeeded ? sn_digest_of(sn_simulation_hash(self->game.simulation)) : 0;
    bool is_last = moment + 1 == sn_journal_length(&self->journal);
    bool quits_early = self->quitting && !is_last;
    if (self->checking && !self->foreign && succeeded && ((expected && digest != expected) || quits_early))
        report_divergence(self, moment);
    if (!self->checking || self->foreign)
        sn_journal_set_digest(&self->journal, moment, digest);
    if (self->recording.path && (succeeded || moment > 0) && (!self->game.silent || digest != expected))
        record_file_add(&self->recording, &self->journal, moment);
}

// Ticks

// Lets history see what a console line or a save has done.
static void keep_edits(host *self)
{
    if (self->history && (self->edited || self->recoded))
        sn_history_keep_edit(self->history, host_tick(self), host_tick_rate(self));
    self->edited = self->recoded = false;
}

// The journal's input plays on until it runs out or the player gives some.
static void open_moment(host *self)
{
    uint64_t moment = self->keeps_journal ? host_tick(self) + 1 : 0;
    bool pulling = self->pull.body.generation != 0 && sn_pull_valid(&self->pull);
    bool has_new_input = !self->game.silent && (self->player.took_over || pulling);
    bool is_new = !self->keeps_journal || moment >= sn_journal_length(&self->journal) || has_new_input;
    if (is_new) {
        sn_journal_cut(&self->journal, moment);
        if (self->history)
            sn_history_forget_after(self->history, host_tick(self));
        self->checking = false;
    }
    sn_journal_begin(&self->journal, moment);
    if (is_new)
        player_commit(&self->player, sn_simulation_input(self->game.simulation), &self->journal, moment);
    else
        player_discard(&self->player);
    if (is_new && pulling)
        sn_journal_add_pull(&self->journal, moment, &self->pull);
    if (sn_journal_failed(&self->journal))
        sn_fatal("there is no memory left for the journal of inputs");
    sn_journal_feed(&self->journal, moment, self->game.simulation);
    self->moment = moment;
}

// On failure the heap holds half a tick.
static bool run_tick(host *self, problem *error)
{
    double start = sn_clock_seconds();
    keep_edits(self);
    if (self->history)
        sn_history_before_tick(self->history, host_tick(self), host_tick_rate(self));
    double kept = sn_clock_seconds();
    if (self->history)
        trace_span(&self->trace, "history", start, kept);

    open_moment(self);
    bool succeeded = host_run_tick(self, self->game.L);
    close_moment(self, succeeded);
    if (!succeeded) {
        problem_take(error, self->game.L);
        return false;
    }
    self->profile.history_ms = (float)(1000 * (kept - start));
    if (self->history)
        sn_history_after_tick(self->history, sn_clock_seconds() - kept);
    if (self->display || self->options->screenshot || self->options->console || self->options->frames)
        sn_overlays_observe(self->game.overlays, self->game.simulation);
    return true;
}

static bool run_silently_to(host *self, uint64_t tick, problem *error)
{
    bool succeeded = true;
    self->game.silent = true;
    while (succeeded && host_tick(self) < tick && !sn_interrupted())
        succeeded = run_tick(self, error);
    self->game.silent = false;
    return succeeded;
}

// Applies files, all or none of them.
static bool apply_files(host *self, reload_source source, problem *error)
{
    sn_snapshot *before = sn_snapshot_take(self->snapshots);
    if (!before) {
        *error = (problem){.text = "there is not enough memory to reload safely"};
        return false;
    }
    bool applied = reload_apply(self->game.L, source);
    if (!applied) {
        problem_take(error, self->game.L);
        sn_snapshot_restore(self->snapshots, before);
    }
    sn_snapshot_release(self->snapshots, before);
    return applied;
}

// Code is in the heap, so going back brought old code back.
static void apply_todays_code(host *self)
{
    if (!reload_is_needed(self->game.L, RELOAD_ACCEPTED))
        return;
    problem error;
    self->game.silent = true;
    self->recoded = apply_files(self, RELOAD_ACCEPTED, &error);
    self->game.silent = false;
    if (!self->recoded)
        problem_show(&error, self->game.overlays,
                     "Today's code does not fit this tick, which keeps its old code.");
}

// Leaves the heap at the start of `tick`. If a tick on the way fails, it stops at the start of that one, and
// returns false.
static bool go_to(host *self, uint64_t tick, problem *error)
{
    bool arrived = true;
    for (;; arrived = false) {
        self->edited = self->recoded = false;
        sn_history_restore(self->history, tick);
        if (run_silently_to(self, tick, error))
            break;
        tick = host_tick(self);
    }
    apply_todays_code(self);
    return arrived;
}

static bool can_go_back(const host *self)
{
    uint64_t first;
    return self->started && self->history && sn_history_first_tick(self->history, &first);
}

static void undo_failed_tick(host *self, problem *error)
{
    if (sn_interrupted()) {
        self->quitting = true;
    } else if (can_go_back(self)) {
        go_to(self, host_tick(self), error);
        stop_for(self, error, "The tick has been undone. Fix it and save: the game goes on from here.");
    } else {
        stop_for(self, error, "Fix it and save: with no history, the game starts again.");
        self->started = false;
    }
}

static void notice_end_of_replay(host *self)
{
    if (!self->checking || host_tick(self) < timeline_last_tick(self))
        return;
    self->checking = false;
    report("the replay %s all its %" PRIu64 " ticks",
           self->foreign ? "has played" : "matches the recording, through", host_tick(self));
    sn_overlays_toast(self->game.overlays, "The recording ends here");
    self->paused |= self->options->ticks == NOT_GIVEN;
}

bool timeline_advance(host *self)
{
    problem error;
    if (!self->started)
        return false;
    bool had_diverged = self->diverged;
    if (!run_tick(self, &error)) {
        undo_failed_tick(self, &error);
        return false;
    }
    sn_overlays_profile(self->game.overlays, &self->profile);
    notice_end_of_replay(self);
    return !self->quitting && self->diverged == had_diverged;
}

uint64_t timeline_first_tick(const host *self)
{
    uint64_t first;
    return can_go_back(self) && sn_history_first_tick(self->history, &first) ? first : host_tick(self);
}

uint64_t timeline_last_tick(const host *self)
{
    uint64_t length = sn_journal_length(&self->journal);
    return self->keeps_journal && length > host_tick(self) ? length - 1 : host_tick(self);
}

sn_playback timeline_playback(const host *self)
{
    return (sn_playback){.first_tick = (int64_t)timeline_first_tick(self),
                         .last_tick = (int64_t)timeline_last_tick(self),
                         .tick = (int64_t)host_tick(self),
                         .tick_rate = (float)host_tick_rate(self),
                         .speed = (float)self->slow_motion,
                         .paused = self->paused};
}

void timeline_seek(host *self, uint64_t tick)
{
    if (self->edited && self->started)
        keep_edits(self);
    uint64_t now = host_tick(self), first = timeline_first_tick(self), last = timeline_last_tick(self);
    tick = tick < first ? first : tick > last ? last : tick;
    if (!can_go_back(self) || tick == now)
        return;
    double start = sn_clock_seconds();
    timeline_dismiss_error(self);
    player_discard(&self->player);

    problem error;
    bool is_on_the_way = tick > now && !self->recoded && sn_history_nearest(self->history, tick) <= now;
    if (is_on_the_way ? !run_silently_to(self, tick, &error) : !go_to(self, tick, &error))
        undo_failed_tick(self, &error);
    trace_span(&self->trace, "seek", start, sn_clock_seconds());
}

// Starting

static bool load_game(host *self)
{
    sn_journal_begin(&self->journal, 0);
    self->moment = 0;
    bool loaded = host_open_lua(self) && host_run_main(self);
    if (!self->options->headless && (loaded || self->mode != HOST_BATCH) && !display_open_window(self))
        finish(self, EXIT_ERROR);
    loaded = loaded && (self->exit_code == EXIT_ERROR && self->quitting ? true : host_load(self));
    close_moment(self, loaded);
    return loaded;
}

static bool start(host *self)
{
    lua_State *old_state = self->game.L;
    sn_snapshot *old_game = self->started ? sn_snapshot_take(self->snapshots) : NULL;
    bool loaded = load_game(self);
    script_host_end_start(self->scripts, loaded);
    if (loaded) {
        if (self->history)
            sn_history_clear(self->history);
        self->edited = true;
        keep_edits(self); // the first snapshot is the slow one, and loading hides it
        player_discard(&self->player);
        timeline_dismiss_error(self);
        notice_end_of_replay(self);
    } else if (old_game) {
        problem error;
        problem_take(&error, self->game.L);
        problem_show(&error, self->game.overlays, "The game could not start again, and goes on as it was.");
        sn_snapshot_restore(self->snapshots, old_game);
        self->game.L = old_state;
        self->started = true;
    } else {
        bool no_window = self->quitting && self->exit_code == EXIT_ERROR;
        problem error;
        problem_take(&error, self->game.L);
        stop_for(self, &error, "Fix it and save: the game will start.");
        self->quitting |= no_window;
    }
    sn_snapshot_release(self->snapshots, old_game);
    return loaded;
}

bool timeline_restart(host *self)
{
    if (self->checking)
        return start(self);
    sn_journal old_journal = self->journal;
    self->journal = (sn_journal){0};
    bool started = start(self);
    sn_journal_free(started ? &old_journal : &self->journal);
    if (!started)
        self->journal = old_journal;
    return started;
}

bool timeline_rerun(host *self)
{
    uint64_t tick = host_tick(self);
    self->checking = false;
    self->game.silent = true;
    bool started = start(self);
    self->game.silent = false;
    problem error;
    if (!started || run_silently_to(self, tick, &error))
        return started;
    undo_failed_tick(self, &error);
    return false;
}

// Saves

static bool apply_saved_files(host *self)
{
    if (!reload_is_needed(self->game.L, RELOAD_SAVED))
        return true;
    problem error;
    double start = sn_clock_seconds();
    if (!apply_files(self, RELOAD_SAVED, &error)) {
        problem_show(&error, self->game.overlays, "The save has changed nothing. Fix it and save again.");
        return false;
    }
    trace_span(&self->trace, "reload", start, sn_clock_seconds());
    self->edited = true;
    self->checking = false;
    sn_overlays_mark(self->game.overlays, SN_MARK_RELOAD, (int64_t)host_tick(self));
    sn_overlays_toast(self->game.overlays, "Reloaded");
    if (self->recording.path && host_tick(self) > 0)
        report(
            "the recording holds no code: if this edit changes earlier ticks, :rerun to record them again");
    return true;
}

void timeline_reload(host *self)
{
    if (self->started ? apply_saved_files(self) : timeline_restart(self))
        timeline_resume(self);
}

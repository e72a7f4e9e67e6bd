#include "host/play/timeline.h"

#include <string.h>

#include "core/assert.h"
#include "core/hash.h"
#include "core/system.h"
#include "host/play/tick.h"
#include "host/play/tuning.h"
#include "host/reload/reload.h"
#include "host/report.h"
#include "platform/terminal.h"

static sn_overlays *overlays_of(const timeline *self)
{
    return self->instance->game.overlays;
}

// Replays

static void end_moment(timeline *self, bool succeeded)
{
    if (input_log_end_moment(self->inputs, &self->instance->game, succeeded))
        return;
    sn_overlays_toast(overlays_of(self), "The replay diverges here");
    run_hold(self->control, PAUSE_ON);
    if (self->control->mode != RUN_INTERACTIVE)
        self->instance->host.exit_code = EXIT_DIVERGED;
}

static void notice_end_of_replay(timeline *self)
{
    if (!input_log_finish_replay(self->inputs, timeline_tick(self)))
        return;
    sn_overlays_toast(overlays_of(self), "The recording ends here");
    if (!self->outlasts_replay)
        run_hold(self->control, PAUSE_ON);
}

// Ticks

void timeline_note_edit(timeline *self)
{
    self->heap = HEAP_EDITED;
}

// Takes a snapshot of a heap that running the journal again would not give.
static void keep_edits(timeline *self)
{
    if (self->history && self->heap != HEAP_AS_PLAYED) {
        self->last_edit = timeline_tick(self);
        sn_history_keep_edit(self->history, self->last_edit, instance_tick_rate(self->instance));
    }
    self->heap = HEAP_AS_PLAYED;
}

// On failure the heap holds half a tick.
static bool run_tick(timeline *self, problem *error)
{
    game *running = &self->instance->game;
    double start = sn_clock_seconds();
    keep_edits(self);
    if (self->history)
        sn_history_before_tick(self->history, timeline_tick(self), instance_tick_rate(self->instance));
    double kept = sn_clock_seconds();
    if (self->history)
        trace_span(self->trace, "history", start, kept);

    if (input_log_begin_tick(self->inputs, running, self->player, &self->pull) && self->history)
        sn_history_forget_after(self->history, timeline_tick(self));
    bool succeeded = tick_run(running->L, self->trace);
    end_moment(self, succeeded);
    if (!succeeded) {
        problem_take(error, running->L);
        return false;
    }
    tuning_catch_up(self->instance, &self->inputs->journal);
    running->host->profile.history_ms = (float)(1000 * (kept - start));
    if (self->history) {
        running->host->profile.history_bytes = sn_snapshot_store_bytes(self->instance->snapshots);
        sn_history_after_tick(self->history, sn_clock_seconds() - kept);
    }
    if (self->is_watched)
        sn_overlays_observe(running->overlays, running->simulation);
    return true;
}

static bool run_silently_to(timeline *self, uint64_t tick, problem *error)
{
    bool succeeded = true;
    self->instance->game.silent = true;
    tuning_catch_up(self->instance,
                    &self->inputs->journal); // a snapshot may be older than a change at its tick
    while (succeeded && timeline_tick(self) < tick && !sn_interrupted())
        succeeded = run_tick(self, error);
    self->instance->game.silent = false;
    return succeeded;
}

// Applies files, all or none of them. The outcome is the reloader's report, or its error.
static bool apply_files(timeline *self, reload_source source, problem *outcome)
{
    sn_snapshot *before = sn_snapshot_take(self->instance->snapshots);
    if (!before) {
        *outcome = (problem){.text = "there is not enough memory to reload safely"};
        return false;
    }
    tuning_note_save(self->instance);
    bool applied = reload_apply(self->instance->game.L, source);
    problem_take(outcome, self->instance->game.L);
    if (applied)
        tuning_drop_unused(self->instance);
    else
        sn_snapshot_restore(self->instance->snapshots, before);
    sn_snapshot_release(self->instance->snapshots, before);
    return applied;
}

// Code is in the heap, so restoring a snapshot also restores the code of that time.
static void apply_todays_code(timeline *self)
{
    if (!reload_is_needed(self->instance->game.L, RELOAD_ACCEPTED))
        return;
    problem error;
    self->instance->game.silent = true;
    bool applied = apply_files(self, RELOAD_ACCEPTED, &error);
    self->instance->game.silent = false;
    if (applied)
        self->heap = HEAP_RECODED;
    else
        problem_show(&error, overlays_of(self),
                     "Today's code does not fit this tick, which keeps its old code.");
}

// Leaves the heap at the start of `tick`. If a tick on the way fails, it stops at the start of that one, and
// returns false.
static bool go_to(timeline *self, uint64_t tick, problem *error)
{
    SN_ASSERT(self->history);
    bool arrived = true;
    for (;; arrived = false) {
        self->heap = HEAP_AS_PLAYED;
        sn_history_restore(self->history, tick);
        if (run_silently_to(self, tick, error))
            break;
        tick = timeline_tick(self);
    }
    apply_todays_code(self);
    return arrived;
}

static bool can_go_back(const timeline *self)
{
    uint64_t first;
    return run_is_loaded(self->control) && self->history && sn_history_first_tick(self->history, &first);
}

static void undo_failed_tick(timeline *self, problem *error)
{
    if (sn_interrupted()) {
        host_quit(&self->instance->host);
    } else if (can_go_back(self)) {
        go_to(self, timeline_tick(self), error);
        if (!self->is_abandoning)
            run_fail(self->control, error,
                     "The tick has been undone. Fix it and save: the game goes on from here.");
    } else {
        if (!self->is_abandoning)
            run_fail(self->control, error, "Fix it and save: with no history, the game starts again.");
        self->control->load = GAME_UNLOADED;
    }
}

bool timeline_advance(timeline *self)
{
    problem error;
    if (!run_is_loaded(self->control))
        return false;
    bool was_checked = self->inputs->replay == REPLAY_CHECKED;
    if (!run_tick(self, &error)) {
        undo_failed_tick(self, &error);
        return false;
    }
    sn_overlays_profile(overlays_of(self), &self->instance->host.profile);
    notice_end_of_replay(self);
    bool diverged = was_checked && self->inputs->replay == REPLAY_DIVERGED;
    return !host_is_quitting(&self->instance->host) && !diverged;
}

uint64_t timeline_first_tick(const timeline *self)
{
    uint64_t first;
    return can_go_back(self) && sn_history_first_tick(self->history, &first) ? first : timeline_tick(self);
}

uint64_t timeline_last_tick(const timeline *self)
{
    return input_log_last_tick(self->inputs, timeline_tick(self));
}

sn_playback timeline_playback(const timeline *self)
{
    return (sn_playback){.first_tick = (int64_t)timeline_first_tick(self),
                         .last_tick = (int64_t)timeline_last_tick(self),
                         .tick = (int64_t)timeline_tick(self),
                         .tick_rate = (float)instance_tick_rate(self->instance),
                         .speed = (float)self->control->slow_motion,
                         .paused = run_is_paused(self->control)};
}

void timeline_seek(timeline *self, uint64_t tick)
{
    if (self->heap == HEAP_EDITED && run_is_loaded(self->control))
        keep_edits(self);
    uint64_t now = timeline_tick(self), first = timeline_first_tick(self), last = timeline_last_tick(self);
    tick = tick < first ? first : tick > last ? last : tick;
    if (!can_go_back(self) || tick == now)
        return;
    double start = sn_clock_seconds();
    run_dismiss_error(self->control);
    player_discard(self->player);

    problem error;
    bool is_on_the_way =
        tick > now && self->heap != HEAP_RECODED && sn_history_nearest(self->history, tick) <= now;
    if (is_on_the_way ? !run_silently_to(self, tick, &error) : !go_to(self, tick, &error))
        undo_failed_tick(self, &error);
    trace_span(self->trace, "seek", start, sn_clock_seconds());
}

void timeline_return_to(timeline *self, uint64_t tick)
{
    if (self->heap == HEAP_EDITED)
        keep_edits(self);
    run_dismiss_error(self->control);
    player_discard(self->player);
    problem error;
    go_to(self, tick, &error);
}

void timeline_rehearse(timeline *self, uint64_t tick)
{
    problem error;
    run_silently_to(self, tick, &error);
}

// Starting

// The window would not open, or the main file called sinew.quit(1).
static bool has_given_up(const timeline *self)
{
    return self->instance->host.exit_code == EXIT_ERROR;
}

// False if a script fails, with its message on the stack.
static bool load_game(timeline *self)
{
    input_log_begin_load(self->inputs, &self->instance->game);
    self->control->load = GAME_UNLOADED;
    bool succeeded = instance_open_lua(self->instance) && instance_run_main(self->instance);
    if (self->window && !display_open_window(self->window))
        self->instance->host.exit_code = EXIT_ERROR;
    if (succeeded && !has_given_up(self)) {
        succeeded = instance_load(self->instance);
        self->control->load = succeeded ? GAME_LOADED : GAME_UNLOADED;
    }
    end_moment(self, succeeded);
    return succeeded;
}

static void begin_history(timeline *self)
{
    if (self->history)
        sn_history_clear(self->history);
    self->heap = HEAP_EDITED;
    keep_edits(self); // the first snapshot copies every page, so take it while the game is still loading
}

static bool start(timeline *self)
{
    game *running = &self->instance->game;
    sn_snapshot_store *snapshots = self->instance->snapshots;
    lua_State *old_state = running->L;
    load_state old_load = self->control->load;
    sn_snapshot *old_game = run_is_loaded(self->control) ? sn_snapshot_take(snapshots) : NULL;
    bool loaded = load_game(self);
    script_host_end_start(self->instance->scripts, loaded);
    problem error;
    if (loaded) {
        begin_history(self);
        tuning_catch_up(self->instance, &self->inputs->journal);
        player_discard(self->player);
        run_dismiss_error(self->control);
        notice_end_of_replay(self);
    } else if (old_game) {
        problem_take(&error, running->L);
        if (!self->is_abandoning)
            problem_show(&error, running->overlays, "The game could not start again, and goes on as it was.");
        sn_snapshot_restore(snapshots, old_game);
        running->L = old_state;
        self->control->load = old_load;
    } else {
        bool gave_up = has_given_up(self);
        problem_take(&error, running->L);
        if (!self->is_abandoning)
            run_fail(self->control, &error, "Fix it and save: the game will start.");
        if (gave_up)
            running->host->exit_code = EXIT_ERROR;
    }
    sn_snapshot_release(snapshots, old_game);
    return loaded;
}

bool timeline_restart(timeline *self)
{
    if (input_log_is_replaying(self->inputs))
        return start(self);
    sn_journal old_journal = self->inputs->journal;
    self->inputs->journal = (sn_journal){0};
    if (run_is_loaded(self->control))
        tunables_hand_on(self->instance->host.tunables, &self->inputs->journal);
    bool started = start(self);
    sn_journal_free(started ? &old_journal : &self->inputs->journal);
    if (!started)
        self->inputs->journal = old_journal;
    return started;
}

void timeline_load_again(timeline *self)
{
    start(self);
}

bool timeline_rerun(timeline *self)
{
    uint64_t tick = timeline_tick(self);
    input_log_stop_replay(self->inputs);
    self->instance->game.silent = true;
    bool started = start(self);
    self->instance->game.silent = false;
    problem error;
    if (!started || run_silently_to(self, tick, &error))
        return started;
    undo_failed_tick(self, &error);
    return false;
}

// Saved files

static void show_report(const timeline *self, const char *text)
{
    sn_overlays_toast(overlays_of(self), text);
    for (const char *line = text; *line != '\0'; line += strspn(line, "\n")) {
        int length = (int)strcspn(line, "\n");
        report("%.*s", length, line);
        line += length;
    }
}

static bool apply_saved_files(timeline *self)
{
    if (!reload_is_needed(self->instance->game.L, RELOAD_SAVED))
        return true;
    problem outcome;
    double start = sn_clock_seconds();
    if (!apply_files(self, RELOAD_SAVED, &outcome)) {
        problem_show(&outcome, overlays_of(self), "The save has changed nothing. Fix it and save again.");
        return false;
    }
    if (outcome.text[0] == '\0') // the game does not use the file, or has written it itself
        return true;
    trace_span(self->trace, "reload", start, sn_clock_seconds());
    self->heap = HEAP_EDITED;
    input_log_stop_replay(self->inputs);
    sn_overlays_mark(overlays_of(self), SN_MARK_RELOAD, (int64_t)timeline_tick(self));
    show_report(self, outcome.text);
    if (self->inputs->recording.path && timeline_tick(self) > 0)
        report(
            "the recording holds no code: if this edit changes earlier ticks, :rerun to record them again");
    return true;
}

void timeline_reload(timeline *self)
{
    if (run_is_loaded(self->control) ? apply_saved_files(self) : timeline_restart(self))
        run_resume(self->control);
}

// Tuned values

bool timeline_tune(timeline *self, const sn_tuning *change)
{
    problem outcome;
    bool changed = tuning_change(self->instance, &self->inputs->journal, change, &outcome);
    uint64_t warnings = sn_hash_string(0, outcome.text);
    if (!changed) {
        report("\"%s\" stays as it was: %s", change->name, outcome.text);
        outcome.text[strcspn(outcome.text, "\n")] = '\0';
        sn_overlays_toast(overlays_of(self), outcome.text);
        return false;
    }
    if (outcome.text[0] && warnings != self->tuning_warnings)
        show_report(self, outcome.text);
    self->tuning_warnings = warnings;
    if (self->history)
        sn_history_forget_after(self->history, timeline_tick(self));
    input_log_amend(self->inputs, timeline_tick(self));
    return true;
}

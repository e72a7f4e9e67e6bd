#include "host/play/stepper.h"

#include "core/system.h"
#include "host/play/frames.h"
#include "platform/progress.h"
#include "platform/terminal.h"

#include <inttypes.h>

static uint64_t tick_limit(const stepper *self)
{
    return self->options->ticks == NOT_GIVEN ? UINT64_MAX : (uint64_t)self->options->ticks;
}

bool stepper_is_over(const stepper *self)
{
    const timeline *line = self->timeline;
    return host_is_quitting(&line->instance->host) || sn_interrupted() ||
           (run_is_loaded(line->control) && timeline_tick(line) >= tick_limit(self));
}

// Runs a tick. False if the game has stopped or has paused in it.
static bool advance(timeline *line)
{
    bool was_paused = run_is_paused(line->control);
    return timeline_advance(line) && run_is_paused(line->control) == was_paused;
}

// Stops short of tick `end`. False if the game has stopped.
static bool run_due_ticks(stepper *self, double seconds, uint64_t end)
{
    timeline *line = self->timeline;
    const game_settings *settings = line->instance->host.settings;
    self->timestep.tick_rate = instance_tick_rate(line->instance);
    self->timestep.max_ticks_per_frame = settings->max_ticks_per_frame;
    self->timestep.time_scale = settings->time_scale * line->control->slow_motion;
    for (int due = sn_timestep_advance(&self->timestep, seconds); due > 0 && timeline_tick(line) < end; due--)
        if (!advance(line))
            return false;
    return true;
}

void stepper_run_due(stepper *self, double seconds)
{
    run_due_ticks(self, seconds, tick_limit(self));
}

// False if sinew.draw fails in this frame, or the file cannot be written.
static bool save_numbered_frame(stepper *self, float alpha)
{
    timeline *line = self->timeline;
    load_state before = line->control->load;
    char path[SN_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%06" PRIu64 ".png", self->options->frames, ++self->frames_saved);
    if (frame_save(self->display, line->control, timeline_playback(line), alpha, path))
        return line->control->load == before;
    line->instance->host.exit_code = EXIT_ERROR;
    return false;
}

// False if the game has stopped.
static bool run_headless_frame(stepper *self, uint64_t end)
{
    const options *given = self->options;
    timeline *line = self->timeline;
    if (given->fps == 0 && !given->frames)
        return advance(line);
    if (!run_due_ticks(self, 1 / (given->fps > 0 ? given->fps : instance_tick_rate(line->instance)), end))
        return false;
    float alpha = sn_timestep_fraction(&self->timestep);
    return given->frames ? save_numbered_frame(self, alpha) : frame_draw(self->display, line->control, alpha);
}

void stepper_run_headless_frame(stepper *self)
{
    run_headless_frame(self, tick_limit(self));
}

static void show_progress(const timeline *line, double start, uint64_t end)
{
    if (input_log_is_replaying(line->inputs) && timeline_last_tick(line) < end)
        end = timeline_last_tick(line);
    if (end == UINT64_MAX)
        sn_progress_show(start, "tick %" PRIu64 "; Ctrl-C stops", timeline_tick(line));
    else
        sn_progress_show(start, "tick %" PRIu64 " of %" PRIu64, timeline_tick(line), end);
}

void stepper_run_until(stepper *self, uint64_t end)
{
    timeline *line = self->timeline;
    double start = sn_clock_seconds();
    end = end < tick_limit(self) ? end : tick_limit(self);
    while (run_is_loaded(line->control) && !stepper_is_over(self) && timeline_tick(line) < end &&
           (line->instance->game.window ? timeline_advance(line) : run_headless_frame(self, end)))
        show_progress(line, start, end);
    sn_progress_clear();
}

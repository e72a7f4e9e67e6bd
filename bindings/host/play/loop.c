#include "host/play/loop.h"

#include "core/system.h"
#include "host/play/console.h"
#include "host/play/display.h"
#include "host/play/timeline.h"
#include "host/reload/reload.h"
#include "platform/progress.h"
#include "platform/terminal.h"
#include "platform/window.h"
#include "presentation/audio.h"

#include <inttypes.h>

// A window that the driver does not hold back, such as a hidden one, still leaves the processor some rest.
#define SHORTEST_FRAME_WITH_VSYNC (1.0 / 500)
#define SHORTEST_FRAME (1.0 / 120)
// How long an idle console waits for a line before it looks for Ctrl-C again.
#define IDLE_SECONDS 0.25

static uint64_t tick_limit(const host *self)
{
    return self->options->ticks == NOT_GIVEN ? UINT64_MAX : (uint64_t)self->options->ticks;
}

static bool is_over(const host *self)
{
    return self->quitting || sn_interrupted() || (self->started && host_tick(self) >= tick_limit(self));
}

// Runs the ticks that are due after a frame of this length, up to tick `end`. False if the game has stopped.
static bool run_due_ticks(host *self, double seconds, uint64_t end)
{
    self->timestep.tick_rate = host_tick_rate(self);
    self->timestep.max_ticks_per_frame = self->settings->max_ticks_per_frame;
    self->timestep.time_scale = self->settings->time_scale * self->slow_motion;
    bool was_paused = self->paused;
    for (int due = sn_timestep_advance(&self->timestep, seconds); due > 0 && host_tick(self) < end; due--)
        if (!timeline_advance(self) || self->paused != was_paused)
            return false;
    return true;
}

// Without a window

static bool save_numbered_frame(host *self, float alpha)
{
    char path[SN_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%06" PRIu64 ".png", self->options->frames, ++self->frames_saved);
    if (display_save_frame(self, alpha, path))
        return true;
    self->quitting = true;
    self->exit_code = EXIT_ERROR;
    return false;
}

// Runs one frame, or one tick if nothing is drawn. False if the game has stopped.
static bool run_headless_frame(host *self, uint64_t end)
{
    const options *given = self->options;
    bool was_paused = self->paused;
    if (given->fps == 0 && !given->frames)
        return timeline_advance(self) && self->paused == was_paused;
    if (!run_due_ticks(self, 1 / (given->fps > 0 ? given->fps : host_tick_rate(self)), end))
        return false;
    bool had_failed = self->draw_failed;
    float alpha = sn_timestep_fraction(&self->timestep);
    if (!given->frames)
        display_call_draw(self, alpha);
    else if (!save_numbered_frame(self, alpha))
        return false;
    return self->draw_failed == had_failed;
}

static void show_progress(const host *self, double start, uint64_t end)
{
    if (self->checking && timeline_last_tick(self) < end)
        end = timeline_last_tick(self);
    if (end == UINT64_MAX)
        sn_progress_show(start, "tick %" PRIu64 "; Ctrl-C stops", host_tick(self));
    else
        sn_progress_show(start, "tick %" PRIu64 " of %" PRIu64, host_tick(self), end);
}

static void run_until(host *self, uint64_t end)
{
    double start = sn_clock_seconds();
    end = end < tick_limit(self) ? end : tick_limit(self);
    while (self->started && !is_over(self) && host_tick(self) < end &&
           (self->game.window ? timeline_advance(self) : run_headless_frame(self, end)))
        show_progress(self, start, end);
    sn_progress_clear();
}

void loop_step(host *self, uint64_t count)
{
    run_until(self, host_tick(self) + count);
}

static void run_headless_console(host *self, console *input)
{
    self->paused = true;
    self->resumes_on_save = false;
    while (!is_over(self)) {
        bool is_running = self->started && !self->paused;
        if (!console_read(input, self, is_running ? 0 : IDLE_SECONDS) && is_running)
            run_headless_frame(self, tick_limit(self));
        self->quitting |= console_has_ended(input);
        fflush(stdout);
    }
}

// With a window

static void obey_tools(host *self, double seconds)
{
    sn_playback playback = timeline_playback(self);
    sn_overlays_request request =
        sn_overlays_update(self->game.overlays, self->game.simulation, &playback, (float)seconds);
    self->pull = (sn_pull){request.pulled_body, request.pulled_point, request.pull_target};
    if (request.speed > 0)
        self->slow_motion = request.speed;
    if (request.pause || request.play)
        timeline_set_paused(self, !request.play);
    if (!request.seek)
        return;
    // Whoever goes back to look at something, and then saves, wants to see it play out.
    self->resumes_on_save |= request.tick < playback.tick;
    if (request.tick == playback.tick + 1)
        timeline_advance(self);
    else
        timeline_seek(self, request.tick < 0 ? 0 : (uint64_t)request.tick);
}

static void run_window_frame(host *self, console *input, double seconds)
{
    display_read_events(self);
    if (self->mode == HOST_INTERACTIVE && reload_poll(self->game.L))
        timeline_reload(self);
    while (self->options->console && !is_over(self) && console_read(input, self, 0))
        continue;
    if (self->mode == HOST_INTERACTIVE)
        obey_tools(self, seconds);
    if (!self->paused && !is_over(self))
        run_due_ticks(self, seconds, tick_limit(self));
    audio_update(&self->game, self->paused);
    display_show_frame(self, self->paused ? 1 : sn_timestep_fraction(&self->timestep));
    fflush(stdout);
}

static void run_window(host *self, console *input)
{
    double shortest = sn_window_has_vsync(self->game.window) ? SHORTEST_FRAME_WITH_VSYNC : SHORTEST_FRAME;
    for (double previous = sn_clock_seconds(); !is_over(self);) {
        double start = sn_clock_seconds();
        run_window_frame(self, input, start - previous);
        sn_sleep(start + shortest - sn_clock_seconds());
        previous = start;
    }
}

void loop_run(host *self)
{
    console input = {0};
    fflush(stdout);
    if (self->game.window)
        run_window(self, &input);
    else if (self->options->console)
        run_headless_console(self, &input);
    else if (!self->paused)
        run_until(self, UINT64_MAX);
    console_free(&input);
}

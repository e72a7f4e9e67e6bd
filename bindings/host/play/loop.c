#include "host/play/loop.h"

#include "core/system.h"
#include "host/play/console.h"
#include "host/play/frames.h"
#include "host/play/tuner.h"
#include "host/play/window_input.h"
#include "host/reload/reload.h"
#include "platform/terminal.h"
#include "presentation/audio.h"
#include "presentation/rumble.h"

// Frames are at least this long, so that a window that vsync does not hold back, such as a hidden one, does
// not spin.
#define SHORTEST_FRAME_WITH_VSYNC (1.0 / 500)
#define SHORTEST_FRAME (1.0 / 120)
// How long an idle console waits for a line before it looks for Ctrl-C again.
#define IDLE_SECONDS 0.25
// How often a game without a window looks for the save that will mend it.
#define SAVE_POLL_SECONDS 0.05

// The console's lines, from standard input.
typedef struct prompt {
    console console;
    sn_line_reader reader;
    bool is_shown; // for the line that is awaited
} prompt;

// Waits up to `seconds` for a line, and carries it out. False if none came.
static bool read_line(prompt *input, double seconds)
{
    if (!input->is_shown && sn_is_terminal(stdin) && sn_is_terminal(stderr))
        fputs("> ", stderr);
    char *text = sn_read_line(&input->reader, seconds);
    input->is_shown = text == NULL;
    if (text)
        console_run_line(&input->console, text);
    return text != NULL;
}

static void run_headless_console(stepper *steps, prompt *input)
{
    run_control *control = steps->timeline->control;
    control->pause = PAUSE_ON;
    while (!stepper_is_over(steps)) {
        bool is_running = run_is_loaded(control) && !run_is_paused(control);
        if (!read_line(input, is_running ? 0 : IDLE_SECONDS) && is_running)
            stepper_run_headless_frame(steps);
        if (sn_line_reader_finished(&input->reader))
            host_quit(control->game->host);
        fflush(stdout);
    }
}

// Unlike a console's, this game plays from the start, and takes saves as they come.
static void run_headless_supervised(stepper *steps, supervisor *watcher)
{
    run_control *control = steps->timeline->control;
    for (bool is_idle = false; !stepper_is_over(steps);) {
        watcher->before_frame(watcher, is_idle ? SAVE_POLL_SECONDS : 0);
        if (control->pause == PAUSE_ON) // a replay has ended or diverged
            return;
        if (reload_poll(control->game->L))
            timeline_reload(steps->timeline);
        is_idle = !run_is_loaded(control) || run_is_paused(control);
        if (!is_idle && !stepper_is_over(steps))
            stepper_run_headless_frame(steps);
    }
}

bool loop_keep_window(timeline *line, display *screen, bool draws)
{
    game *held = &line->instance->game;
    if (!held->window)
        return true;
    window_input_read(screen->window, screen->events, &(input_route){.player = line->player});
    display_follow_settings(screen, true);
    audio_update(held, true);
    rumble_update(held, screen->events, true);
    if (draws && held->phase == PHASE_PLAY) { // else the world, or the frame, is half made
        display_draw_nothing(screen);
        display_show_drawn(screen, 1);
    }
    return !sn_events_quit_requested(screen->events);
}

static void read_window(timeline *line, display *screen)
{
    game *running = &line->instance->game;
    bool paused = run_is_paused(line->control);
    input_route route = {.overlays = line->control->mode == RUN_PACKED ? NULL : running->overlays,
                         .player = line->player,
                         .listening = !paused && !input_log_is_replaying(line->inputs)};
    window_input_read(screen->window, screen->events, &route);
    if (sn_events_quit_requested(screen->events))
        host_quit(running->host);
    display_follow_settings(screen, paused);
    window_input_read_size(screen->window, &route);
}

static void obey_overlays(timeline *line, double seconds)
{
    const game *running = &line->instance->game;
    run_control *control = line->control;
    tuner_obey_panel(line);
    sn_playback playback = timeline_playback(line);
    sn_overlays_request request =
        sn_overlays_update(running->overlays, running->simulation, &playback, (float)seconds);
    line->pull = (sn_pull){request.pulled_body, request.pulled_point, request.pull_target};
    if (request.write_tuned && run_is_loaded(control))
        tuner_write(line);
    if (request.speed > 0)
        control->slow_motion = request.speed;
    if (request.pause || request.play)
        run_set_paused(control, !request.play);
    if (request.rerun && timeline_rerun(line))
        run_resume(control);
    if (!request.seek)
        return;
    // Whoever goes back to look at something, and then saves, wants to see it play out.
    if (request.tick < playback.tick && run_is_paused(control))
        control->pause = PAUSE_UNTIL_SAVE;
    if (request.tick == playback.tick + 1)
        timeline_advance(line);
    else
        timeline_seek(line, request.tick < 0 ? 0 : (uint64_t)request.tick);
}

static void run_window_frame(stepper *steps, prompt *input, double seconds)
{
    timeline *line = steps->timeline;
    run_control *control = line->control;
    read_window(line, steps->display);
    if (control->mode == RUN_INTERACTIVE && reload_poll(control->game->L))
        timeline_reload(line);
    while (steps->options->console && !stepper_is_over(steps) && read_line(input, 0))
        continue;
    console_serve_window(&input->console);
    if (control->mode == RUN_INTERACTIVE)
        obey_overlays(line, seconds);
    if (!run_is_paused(control) && !stepper_is_over(steps))
        stepper_run_due(steps, seconds);
    audio_update(control->game, run_is_paused(control));
    rumble_update(control->game, steps->display->events, run_is_paused(control));
    float alpha = run_is_paused(control) ? 1 : sn_timestep_fraction(&steps->timestep);
    frame_draw(steps->display, control, alpha);
    display_show_drawn(steps->display, alpha);
    fflush(stdout);
}

static void run_window(stepper *steps, prompt *input, supervisor *watcher)
{
    double shortest =
        sn_window_has_vsync(steps->display->window) ? SHORTEST_FRAME_WITH_VSYNC : SHORTEST_FRAME;
    for (double previous = sn_clock_seconds(); !stepper_is_over(steps);) {
        if (watcher)
            watcher->before_frame(watcher, 0);
        double start = sn_clock_seconds();
        run_window_frame(steps, input, start - previous);
        sn_sleep(start + shortest - sn_clock_seconds());
        previous = start;
    }
}

void loop_run(timeline *line, display *screen, const options *given, supervisor *watcher)
{
    stepper steps = {
        .timeline = line, .display = screen, .options = given, .timestep = sn_default_timestep()};
    prompt input = {
        .console = {.timeline = line, .control = line->control, .stepper = &steps, .display = screen}};
    fflush(stdout);
    if (line->instance->game.window)
        run_window(&steps, &input, watcher);
    else if (watcher)
        run_headless_supervised(&steps, watcher);
    else if (given->console)
        run_headless_console(&steps, &input);
    else if (!run_is_paused(line->control))
        stepper_run_until(&steps, UINT64_MAX);
    sn_line_reader_free(&input.reader);
}

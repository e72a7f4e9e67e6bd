#include "host/play/display.h"

#include "core/system.h"
#include "host/play/timeline.h"
#include "platform/events.h"
#include "platform/window.h"
#include "render/renderer.h"
#include "simulation/controls.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct display {
    sn_draw_list *list;
    sn_window *window; // off screen, in a run without a window that takes screenshots
    sn_renderer *renderer;
    sn_events *events;
    game_settings applied; // to the window
} display;

static display *display_of(host *self)
{
    if (!self->display) {
        self->display = calloc(1, sizeof *self->display);
        if (!self->display || !(self->display->list = sn_draw_list_create()))
            sn_fatal("there is no memory left to draw with");
    }
    return self->display;
}

static const char *title_of(const host *self)
{
    return self->settings->title[0] ? self->settings->title : self->files.name;
}

static bool open_graphics(host *self, sn_error *error)
{
    display *shown = display_of(self);
    sn_window_def def = sn_default_window_def();
    def.title = title_of(self);
    def.width = self->settings->width;
    def.height = self->settings->height;
    def.offscreen = self->options->headless || self->mode == HOST_TEST;
    def.fullscreen = self->options->fullscreen && !def.offscreen;
    shown->applied = *self->settings;
    if (!shown->window)
        shown->window = sn_window_open(&def, error);
    int quality = self->options->quality;
    if (shown->window && !shown->renderer)
        shown->renderer =
            sn_renderer_create(quality == NOT_GIVEN ? SN_QUALITY_AUTO : (sn_quality)quality, error);
    return shown->renderer != NULL;
}

bool display_open_window(host *self)
{
    sn_error error;
    if (self->game.window)
        return true;
    if (!open_graphics(self, &error)) {
        report("%s", error.message);
        return false;
    }
    self->display->events = sn_events_open();
    if (!self->display->events)
        sn_fatal("there is no memory left to read input with");
    self->game.window = self->display->window;
    return true;
}

void display_close(host *self)
{
    display *shown = self->display;
    if (!shown)
        return;
    sn_events_close(shown->events);
    if (shown->renderer)
        sn_renderer_destroy(shown->renderer);
    if (shown->window)
        sn_window_close(shown->window);
    sn_draw_list_destroy(shown->list);
    free(shown);
    self->display = NULL;
    self->game.window = NULL;
}

static bool is_held(const host *self, const char *key)
{
    return self->player.held[sn_control_find(key)].x != 0;
}

static bool toggles_fullscreen(const host *self, const sn_input_event *event)
{
    return event->type == SN_INPUT_PRESS && event->control == sn_control_find("return") &&
           (is_held(self, "left_alt") || is_held(self, "right_alt"));
}

// Returns true when the event was for the developer's tools, and is not for the game.
static bool offer_to_tools(host *self, const sn_input_event *event)
{
    sn_overlays *tools = self->game.overlays;
    char name[SN_CONTROL_NAME_SIZE];
    switch (event->type) {
    case SN_INPUT_PRESS:
    case SN_INPUT_RELEASE:
        // The game hears every release, so that a key that it saw go down can never stick.
        return sn_control_name(event->control, name) &&
               sn_overlays_button(tools, name, event->type == SN_INPUT_PRESS) &&
               event->type == SN_INPUT_PRESS;
    case SN_INPUT_MOTION:
        return sn_overlays_mouse_move(tools, self->player.pointer.x, self->player.pointer.y, event->x,
                                      event->y);
    case SN_INPUT_WHEEL:
        return sn_overlays_wheel(tools, event->y);
    default:
        return false;
    }
}

static void follow_settings(host *self)
{
    display *shown = self->display;
    const game_settings *wanted = self->settings;
    if (strcmp(wanted->title, shown->applied.title) != 0)
        sn_window_set_title(shown->window, title_of(self));
    if (wanted->width != shown->applied.width || wanted->height != shown->applied.height)
        sn_window_set_size(shown->window, wanted->width, wanted->height);
    shown->applied = *wanted;

    bool wants_mouse = sn_input_mouse_captured(sn_simulation_input(self->game.simulation));
    sn_events_capture_mouse(wants_mouse && !self->paused && !sn_overlays_wants_pointer(self->game.overlays));
}

void display_read_events(host *self)
{
    display *shown = self->display;
    bool listening = !self->paused && !self->checking;
    for (sn_input_event event; sn_events_poll(shown->events, &event);) {
        if (toggles_fullscreen(self, &event))
            sn_window_set_fullscreen(shown->window, !sn_window_is_fullscreen(shown->window));
        else if (self->mode == HOST_PACKED || !offer_to_tools(self, &event))
            player_add(&self->player, &event, listening);
    }
    self->quitting |= sn_events_quit_requested(shown->events);
    follow_settings(self);

    // SDL sends no event for the size that a window opens with.
    int width, height;
    sn_window_size(shown->window, &width, &height);
    sn_input_event resize = {.type = SN_INPUT_RESIZE, .x = (float)width, .y = (float)height};
    if (resize.x != self->player.viewport.x || resize.y != self->player.viewport.y)
        player_add(&self->player, &resize, listening);
}

// A tick that moved nothing leaves nothing to interpolate.
static float usable_alpha(const host *self, float alpha)
{
    return sn_simulation_stepped(self->game.simulation) ? alpha : 1;
}

static void begin_list(host *self)
{
    sn_input_vector viewport = sn_input_viewport(sn_simulation_input(self->game.simulation));
    int width = (int)fminf(viewport.x, MAX_WINDOW_SIZE), height = (int)fminf(viewport.y, MAX_WINDOW_SIZE);
    if (self->game.window)
        sn_window_size(self->game.window, &width, &height);
    sn_draw_list_begin(display_of(self)->list, width, height);
}

bool display_draw_game(host *self, lua_State *L, float alpha)
{
    double start = sn_clock_seconds();
    begin_list(self);
    game *scripts = &self->game;
    scripts->phase = PHASE_DRAW;
    scripts->draw_list = self->display->list;
    scripts->alpha = usable_alpha(self, alpha);
    script_set_drawing(L, true);
    bool drawn = call_callback(L, "draw");
    script_set_drawing(L, false);
    scripts->phase = PHASE_PLAY;
    scripts->draw_list = NULL;
    scripts->alpha = 1;
    trace_span(&self->trace, "draw", start, sn_clock_seconds());
    return drawn;
}

void display_call_draw(host *self, float alpha)
{
    if (!self->started || self->draw_failed) {
        begin_list(self);
    } else if (!display_draw_game(self, self->game.L, alpha)) {
        self->draw_failed = true;
        timeline_fail(self);
    }
}

static void add_world_and_tools(host *self, float alpha)
{
    sn_draw_list *list = self->display->list;
    sn_draw_simulation(list, self->game.simulation, usable_alpha(self, alpha));
    sn_overlays_draw(self->game.overlays, list, self->game.simulation, usable_alpha(self, alpha));
}

void display_show_frame(host *self, float alpha)
{
    double start = sn_clock_seconds();
    display *shown = self->display;
    int width, height;
    display_call_draw(self, alpha);
    add_world_and_tools(self, alpha);
    sn_window_pixel_size(shown->window, &width, &height);
    sn_renderer_draw(shown->renderer, shown->list, width, height);
    double drawn = sn_clock_seconds();
    sn_window_present(shown->window);
    trace_span(&self->trace, "render", start, drawn);
    trace_span(&self->trace, "present", drawn, sn_clock_seconds());
}

bool display_save_drawn(host *self, float alpha, const char *path, sn_error *error)
{
    if (!self->game.window) { // whose frames do this
        sn_playback playback = timeline_playback(self);
        sn_overlays_update(self->game.overlays, self->game.simulation, &playback, 0);
    }
    add_world_and_tools(self, alpha);
    return open_graphics(self, error) &&
           sn_renderer_save_png(self->display->renderer, self->display->list, path, error);
}

bool display_save_frame(host *self, float alpha, const char *path)
{
    sn_error error;
    display_call_draw(self, alpha);
    if (display_save_drawn(self, alpha, path, &error))
        return true;
    report("cannot save a screenshot: %s", error.message);
    return false;
}

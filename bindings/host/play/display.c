#include "host/play/display.h"

#include "core/assert.h"
#include "core/system.h"
#include "host/lua/script.h"
#include "host/play/callbacks.h"
#include "host/report.h"
#include "platform/events.h"
#include "platform/window.h"
#include "render/renderer.h"

#include <math.h>
#include <string.h>

static const char *title_of(const host *from)
{
    return from->settings->title[0] ? from->settings->title : from->game_name;
}

static bool open_graphics(display *self, sn_error *error)
{
    self->applied = *self->game->host->settings;
    sn_window_def def = sn_default_window_def();
    def.title = title_of(self->game->host);
    def.width = self->applied.width;
    def.height = self->applied.height;
    def.offscreen = self->offscreen;
    def.fullscreen = self->options->fullscreen && !def.offscreen;
    if (!self->window)
        self->window = sn_window_open(&def, error);
    int quality = self->options->quality;
    if (self->window && !self->renderer)
        self->renderer = sn_renderer_create(
            sn_window_find_gl_function, quality == NOT_GIVEN ? SN_QUALITY_AUTO : (sn_quality)quality, error);
    return self->renderer != NULL;
}

bool display_open_window(display *self)
{
    sn_error error;
    if (self->game->window)
        return true;
    if (!open_graphics(self, &error)) {
        report("%s", error.message);
        return false;
    }
    self->events = sn_events_open();
    if (!self->events)
        sn_fatal("there is no memory left to read input with");
    self->game->window = self->window;
    return true;
}

void display_close(display *self)
{
    sn_events_close(self->events);
    if (self->renderer)
        sn_renderer_destroy(self->renderer);
    if (self->window)
        sn_window_close(self->window);
    if (self->list)
        sn_draw_list_destroy(self->list);
    self->game->window = NULL;
    *self = (display){0};
}

// Frames can outnumber ticks, so a game that reads text on every tick does not on every frame.
static void follow_wish_for_text(display *self)
{
    const double LINGER_SECONDS = 1;
    double now = sn_clock_seconds();
    if (self->game->reads_text)
        self->text_wanted_until = now + LINGER_SECONDS;
    self->game->reads_text = false;
    sn_events_want_text(self->events, now < self->text_wanted_until ||
                                          sn_overlays_is_shown(self->game->overlays, SN_OVERLAY_CONSOLE));
}

void display_follow_settings(display *self, bool paused)
{
    const game_settings *wanted = self->game->host->settings;
    if (strcmp(wanted->title, self->applied.title) != 0)
        sn_window_set_title(self->window, title_of(self->game->host));
    if (wanted->width != self->applied.width || wanted->height != self->applied.height)
        sn_window_set_size(self->window, wanted->width, wanted->height);
    self->applied = *wanted;

    bool wants_mouse = sn_input_mouse_captured(sn_simulation_input(self->game->simulation));
    sn_events_capture_mouse(wants_mouse && !paused && !sn_overlays_wants_pointer(self->game->overlays));
    follow_wish_for_text(self);
}

// If the last tick did not step, as in a paused game, there is nothing to interpolate.
static float usable_alpha(const display *self, float alpha)
{
    return sn_simulation_stepped(self->game->simulation) ? alpha : 1;
}

void display_draw_nothing(display *self)
{
    sn_input_vector viewport = sn_input_viewport(sn_simulation_input(self->game->simulation));
    int width = (int)fminf(viewport.x, MAX_WINDOW_SIZE), height = (int)fminf(viewport.y, MAX_WINDOW_SIZE);
    if (self->game->window)
        sn_window_size(self->game->window, &width, &height);
    if (!self->list && !(self->list = sn_draw_list_create()))
        sn_fatal("there is no memory left to draw with");
    sn_draw_list_begin(self->list, width, height);
}

bool display_draw_game(display *self, lua_State *L, float alpha)
{
    SN_ASSERT(self->game->phase == PHASE_PLAY);
    double start = sn_clock_seconds();
    display_draw_nothing(self);
    game *scripts = self->game;
    scripts->phase = PHASE_DRAW;
    scripts->draw_list = self->list;
    scripts->alpha = usable_alpha(self, alpha);
    script_set_drawing(L, true);
    bool drawn = call_callback(L, "draw");
    script_set_drawing(L, false);
    scripts->phase = PHASE_PLAY;
    scripts->draw_list = NULL;
    scripts->alpha = 1;
    trace_span(self->trace, "draw", start, sn_clock_seconds());
    return drawn;
}

static void fill_tuning_panel(const display *self)
{
    const tunables *offered = self->game->host->tunables;
    int rows = 0;
    for (int i = 0; i < offered->all.count; i++)
        if (offered->all.items[i].is_offered)
            sn_overlays_set_tunable(self->game->overlays, rows++, &offered->all.items[i].plain);
    sn_overlays_set_tunable(self->game->overlays, rows, NULL);
}

static void add_world_and_overlays(display *self, float alpha)
{
    SN_ASSERT(self->list);
    if (sn_overlays_is_shown(self->game->overlays, SN_OVERLAY_TUNING))
        fill_tuning_panel(self);
    sn_draw_simulation(self->list, self->game->simulation, usable_alpha(self, alpha));
    sn_overlays_draw(self->game->overlays, self->list, self->game->simulation, usable_alpha(self, alpha));
}

static void report_shader_problems(const display *self)
{
    sn_error complaint;
    while (self->renderer && sn_renderer_take_complaint(self->renderer, &complaint)) {
        report("%s", complaint.message);
        if (self->game->window)
            sn_overlays_toast(self->game->overlays, complaint.message);
    }
}

void display_show_drawn(display *self, float alpha)
{
    SN_ASSERT(self->game->window && self->renderer);
    double start = sn_clock_seconds();
    int width, height;
    add_world_and_overlays(self, alpha);
    sn_window_pixel_size(self->window, &width, &height);
    sn_renderer_draw(self->renderer, self->list, width, height);
    report_shader_problems(self);
    double drawn = sn_clock_seconds();
    sn_window_present(self->window);
    trace_span(self->trace, "render", start, drawn);
    trace_span(self->trace, "present", drawn, sn_clock_seconds());
}

bool display_save_drawn(display *self, const sn_playback *playback, float alpha, const char *path,
                        sn_error *error)
{
    if (!self->game->window) // with a window, the main loop updates the overlays
        sn_overlays_update(self->game->overlays, self->game->simulation, playback, 0);
    add_world_and_overlays(self, alpha);
    bool saved = open_graphics(self, error) && sn_renderer_save_png(self->renderer, self->list, path, error);
    report_shader_problems(self);
    return saved;
}

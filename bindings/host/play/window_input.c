#include "host/play/window_input.h"

#include "simulation/controls.h"

static bool is_held(const player *devices, const char *key)
{
    return devices->held[sn_control_find(key)].x != 0;
}

static bool toggles_fullscreen(const player *devices, const sn_input_event *event)
{
    return event->type == SN_INPUT_PRESS && event->control == sn_control_find("return") &&
           (is_held(devices, "left_alt") || is_held(devices, "right_alt"));
}

// Returns true when the event was for the overlays, and is not for the game.
static bool offer_to_overlays(const input_route *route, const sn_input_event *event)
{
    char name[SN_CONTROL_NAME_SIZE];
    switch (event->type) {
    case SN_INPUT_PRESS:
    case SN_INPUT_RELEASE:
        // The game hears every release, so that a key that it saw go down can never stick.
        return sn_control_name(event->control, name) &&
               sn_overlays_button(route->overlays, name, event->type == SN_INPUT_PRESS) &&
               event->type == SN_INPUT_PRESS;
    case SN_INPUT_MOTION:
        return sn_overlays_mouse_move(route->overlays, route->player->pointer.x, route->player->pointer.y,
                                      event->x, event->y);
    case SN_INPUT_WHEEL:
        return sn_overlays_wheel(route->overlays, event->y);
    default:
        return false;
    }
}

void window_input_read(sn_window *window, sn_events *events, const input_route *route)
{
    for (sn_input_event event; sn_events_poll(events, &event);) {
        if (toggles_fullscreen(route->player, &event))
            sn_window_set_fullscreen(window, !sn_window_is_fullscreen(window));
        else if (!route->overlays || !offer_to_overlays(route, &event))
            player_add(route->player, &event, route->listening);
    }
}

void window_input_read_size(sn_window *window, const input_route *route)
{
    int width, height;
    sn_window_size(window, &width, &height);
    sn_input_event resize = {.type = SN_INPUT_RESIZE, .x = (float)width, .y = (float)height};
    if (resize.x != route->player->viewport.x || resize.y != route->player->viewport.y)
        player_add(route->player, &resize, route->listening);
}
